"""Fitting a CRF with CRFsuite, alone or with data from another domain (SpatialML, section 6.3)."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import pycrfsuite

from spatialkg.extract.classifiers.crf import CRF, Features

__all__ = ["Example", "Method", "Penalty", "adapt", "combine", "fit_crf"]

Example = tuple[Features, Sequence[str]]
"""A sequence's features and its tags."""

_Table = Mapping[str, Mapping[str, float]]
_SOURCE, _TARGET = "\0source ", "\0target "


class Method(StrEnum):
    """How data from a source domain helps with a target domain."""

    MERGE = "merge"
    """One model is fitted to both."""
    COMBINE = "combine"
    """A model is fitted to each, and their scores are averaged."""
    AUGMENT = "augment"
    """Each feature has a shared weight and one for each domain (Daumé III, 2007)."""


@dataclass(frozen=True, slots=True)
class Penalty:
    """The elastic net's coefficients, and the most steps of L-BFGS."""

    l1: float = 0.05
    l2: float = 0.05
    steps: int = 50


def fit_crf(examples: Iterable[Example], penalty: Penalty | None = None) -> CRF:
    """The CRF of most penalised likelihood."""
    penalty = penalty or Penalty()
    trainer = pycrfsuite.Trainer("lbfgs", verbose=False)
    trainer.set_params(
        {
            "c1": penalty.l1,
            "c2": penalty.l2,
            "max_iterations": penalty.steps,
            "feature.possible_transitions": True,
        }
    )
    # CRFsuite gives its weights back as lines of text, so it is shown numbers and none of the user's words.
    numbers: dict[str, bytes] = defaultdict(lambda: b"%d" % len(numbers))
    for features, tags in examples:
        trainer.append([[numbers[name] for name in names] for names in features], tags)
    with TemporaryDirectory() as folder:
        path = str(Path(folder, "model"))
        trainer.train(path)
        with pycrfsuite.Tagger().open(path) as tagger:
            fitted = tagger.info()
    names = list(numbers)
    return CRF(
        _summed((before, {tag: weight}) for (before, tag), weight in fitted.transitions.items()),
        _summed((names[int(at)], {tag: weight}) for (at, tag), weight in fitted.state_features.items()),
    )


def adapt(source: Iterable[Example], target: Iterable[Example], method: Method) -> CRF:
    """A CRF for the target domain."""
    if method is Method.MERGE:
        return fit_crf(chain(source, target))
    if method is Method.COMBINE:
        return combine(fit_crf(source), fit_crf(target))
    both = fit_crf(chain(_augmented(source, _SOURCE), _augmented(target, _TARGET)))
    rows = (item for item in both.weights.items() if not item[0].startswith(_SOURCE))
    return CRF(both.transitions, _summed((name.removeprefix(_TARGET), row) for name, row in rows))


def combine(first: CRF, second: CRF) -> CRF:
    """The normalised geometric mean of two models' distributions, which is again a CRF."""
    return CRF(
        _summed(chain(first.transitions.items(), second.transitions.items()), 0.5),
        _summed(chain(first.weights.items(), second.weights.items()), 0.5),
    )


def _augmented(examples: Iterable[Example], domain: str) -> Iterator[Example]:
    for features, tags in examples:
        yield [[*names, *(domain + name for name in names)] for names in features], tags


def _summed(rows: Iterable[tuple[str, Mapping[str, float]]], scale: float = 1.0) -> _Table:
    table: dict[str, dict[str, float]] = {}
    for name, row in rows:
        total = table.setdefault(name, {})
        for tag, weight in row.items():
            total[tag] = total.get(tag, 0.0) + scale * weight
    return table
