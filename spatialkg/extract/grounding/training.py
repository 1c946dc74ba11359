"""Fitting the disambiguator to grounded annotations."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import repeat

import numpy as np
import numpy.typing as npt
from scipy.optimize import minimize

from spatialkg.errors import InputError
from spatialkg.extract.annotation import Annotation, Place
from spatialkg.extract.grounding.candidate_table import (
    FEATURES,
    OWN_FEATURES,
    CandidateTable,
    blocks,
    softmax_by_sense,
)
from spatialkg.extract.grounding.candidates import Floats, describer
from spatialkg.extract.grounding.model import ROUNDS, Model
from spatialkg.extract.grounding.senses import Sense, find_senses
from spatialkg.gazetteer import Gazetteer
from spatialkg.geometry.geodesy import rough_km

__all__ = ["fit"]

_TOLERANCES_KM = (30, 161)
"""Where no candidate has the gold id, those within the first of these distances that finds any are right."""


@dataclass(frozen=True, slots=True)
class _Example:
    table: CandidateTable
    right: list[frozenset[int]]
    """For each sense, the ranks that are right."""
    weights: list[float]
    """For each sense; zero where it has no gold answer."""


def fit(
    annotations: Iterable[Annotation],
    gazetteer: Gazetteer,
    *,
    weights: Iterable[float] | None = None,
    from_scratch: bool = False,
    penalty: float = 1.0,
) -> Model:
    """Fit a disambiguator to the named places that have a ``gazref``, a ``geonameid`` or coordinates.

    A gold place that no candidate fits teaches it to leave a name ungrounded. The L2 ``penalty`` draws
    the weights towards the shipped model's, so a few documents adapt it; ``from_scratch`` draws them to
    zero. ``weights`` says how much each annotation counts. Raises ``InputError`` if there is no gold.
    """
    describe = describer(gazetteer)
    examples = []
    for annotation, weight in zip(annotations, repeat(1.0) if weights is None else weights, strict=False):
        hidden = [Place(place.span, place.form) for place in annotation.places]
        for senses, count in blocks(find_senses(gazetteer, annotation.document, hidden, ())):
            right = [_right_ranks(sense, annotation.places, gazetteer) for sense in senses]
            counts = [
                weight * len(sense.mentions) ** 0.5 if at < count and right[at] and sense.matches else 0
                for at, sense in enumerate(senses)
            ]
            if any(counts):
                examples.append(_Example(CandidateTable.of(senses, describe), right, counts))
    if not examples:
        raise InputError("no named place has both a gold grounding and a namesake in the gazetteer")
    zeros = tuple(np.zeros(len(FEATURES if at else OWN_FEATURES), np.float32) for at in range(ROUNDS))
    model = Model(())
    for prior in zeros if from_scratch else Model.load().weights:
        model = replace(model, weights=(*model.weights, _fit_round(examples, model, prior, penalty)))
    return model


def _right_ranks(sense: Sense, places: Sequence[Place], gazetteer: Gazetteer) -> frozenset[int]:
    golds = (places[mention.index] for mention in sense.mentions if mention.index is not None)
    for gold in golds:
        gazref = gold.gazref or (gold.geonameid and f"geonames:{gold.geonameid}")
        entries = [match.entry for match in sense.matches]
        if exact := frozenset(rank for rank, entry in enumerate(entries) if entry.gazref == gazref):
            return exact
        cited = gazetteer.entry(gazref) if gazref else None
        if point := (cited and cited.point) if gold.lat is None or gold.lon is None else (gold.lat, gold.lon):
            distances = [rough_km(point, entry.point) if entry.point else np.inf for entry in entries]
            # Sources differ most about the points of the widest places.
            distances = [
                km / max(1, entry.radius_km / 100) for km, entry in zip(distances, entries, strict=True)
            ]
            near = (frozenset(at for at, km in enumerate(distances) if km <= most) for most in _TOLERANCES_KM)
            return next(filter(None, near), frozenset({len(entries)}))
    return frozenset()


def _fit_round(examples: list[_Example], earlier: Model, prior: Floats, penalty: float) -> Floats:
    """Maximise the probability of the right rows, on features made by the ``earlier`` rounds."""
    matrices, rights, sizes, weights = [], [], [], []
    for example in examples:
        table, features = example.table, example.table.own
        if earlier.weights:
            table, probabilities = earlier.infer(table)
            features = table.features(probabilities)
        ends = [*table.starts[1:], len(table.owners)]
        for start, end, ranks, weight in zip(table.starts, ends, example.right, example.weights, strict=True):
            if weight and (right := np.isin(table.ranks[start:end], list(ranks))).any():
                matrices.append(features[start:end].copy())
                rights.append(right)
                sizes.append(end - start)
                weights.append(weight)
    features, is_right = np.concatenate(matrices), np.concatenate(rights)
    owners = np.repeat(np.arange(len(sizes)), sizes)
    starts, counts = np.cumsum(sizes) - sizes, np.array(weights)

    def loss(theta: npt.NDArray[np.float64]) -> tuple[float, npt.NDArray[np.float64]]:
        probabilities = softmax_by_sense((features @ theta.astype(np.float32)).astype(float), starts, owners)
        mass = np.add.reduceat(probabilities * is_right, starts) + 1e-300
        errors = probabilities * (1 - is_right / mass[owners]) * counts[owners]
        drift = theta - prior
        value = penalty / 2 * drift @ drift - counts @ np.log(mass)
        return float(value), penalty * drift + errors.astype(np.float32) @ features

    best = minimize(loss, prior.astype(float), jac=True, method="L-BFGS-B", options={"maxiter": 250})
    return np.asarray(best.x, np.float32)
