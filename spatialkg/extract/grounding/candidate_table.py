"""The candidates of a stretch of a document, and their features. Training and inference both use this.

A candidate is supported by the candidates of the other senses, each in proportion to its probability in
the round before: support(c, relation, weighting) = sum over a of relation(c, a) * weighting(c, a) * P(a).
"""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import islice

import numpy as np
import numpy.typing as npt

from spatialkg.extract.generic_words import is_generic_name, is_local_name
from spatialkg.extract.grounding.candidates import (
    KIND_CODES,
    NAME_FEATURES,
    NOTHING,
    Candidates,
    Column,
    Floats,
    Keys,
)
from spatialkg.extract.grounding.senses import Sense
from spatialkg.gazetteer import Kind, NameKind
from spatialkg.gazetteer.spelling import fold
from spatialkg.geometry.geodesy import EARTH_RADIUS_KM
from spatialkg.values import value

__all__ = ["FEATURES", "OWN_FEATURES", "CandidateTable", "blocks", "softmax_by_sense"]

_DISTANCES_KM = (20, 70, 200, 600)
_COSINES = np.array([[math.cos(km / EARTH_RADIUS_KM)] for km in _DISTANCES_KM], np.float32)
_LEVELS = [Column.COUNTY, Column.STATE, Column.COUNTRY]
_SHARED = [Column.STATE, Column.COUNTRY, Column.CONTINENT, Column.FAMILY]
# The keys of a row, and those of an anchor, that are equal: "holds it" is any of three pairs.
_MINE = np.array([*_LEVELS, *[Column.SELF] * 3, *_SHARED])
_THEIRS = np.array([*[Column.SELF] * 3, *_LEVELS, *_SHARED])
_RELATIONS = (
    *("in its county", "in its state", "in its country", "holds it", "same state", "same country"),
    *("same continent", "same family"),
    *(f"within {km} km" for km in _DISTANCES_KM),
)
_SUPPORTS = (
    *("faint", "any", "many", "share", "share, if well known"),
    *("faint nearby", "nearby", "next", "previous", "dateline"),
)
_CUES = (
    "fits as a state",
    "fits as a feature",
    "fits the noun",
    "misfits the noun",
    "fits the definition",
    "misfits the definition",
)
_MINOR = ("minor dateline", "minor and defined", "minor and followed", "wide and follows")
_NONE = (
    "none",
    "none, local name",
    "none, followed",
    "none, defined",
    "none, unmarked",
    "none, words",
    "none, generic",
)
OWN_FEATURES = (*NAME_FEATURES, *_CUES, *_MINOR, *_NONE)
FEATURES = (*OWN_FEATURES, *(f"{relation}: {support}" for support in _SUPPORTS for relation in _RELATIONS))

_BLOCK = 60
_RECURRING = 12
_NEIGHBOURS = 5
_STEPS = np.arange(1, _NEIGHBOURS + 1)
_NEARBY_CHARACTERS = 150
_UNMARKED_WEIGHT = 0.7
_DEMONYM_WEIGHT = 0.6
_LEAST_SUPPORT = 0.01
_KEPT = 12


def blocks(senses: Sequence[Sense]) -> Iterator[tuple[list[Sense], int]]:
    """Stretches of senses that are grounded together, which keeps the work linear in a long document.

    Each comes with its count; after that many come more senses that are only its context.
    """
    size = math.ceil(len(senses) / math.ceil(len(senses) / _BLOCK)) if senses else 1
    recurring = sorted(senses, key=lambda sense: -len(sense.mentions))[:_RECURRING]
    for start in range(0, len(senses), size):
        own = list(senses[start : start + size])
        joined = [other for sense in own for other in islice(sense.followers, 2)]
        around = senses[max(0, start - _NEIGHBOURS) : start + size + _NEIGHBOURS]
        yield list(dict.fromkeys([*own, *joined, *around, *recurring])), len(own)


def softmax_by_sense(scores: npt.NDArray[np.floating], starts: Keys, owners: Keys) -> Floats:
    """The paper's Pr(G | M): scores normalised within each sense, whose rows begin at ``starts``."""
    odds = np.exp(scores - np.maximum.reduceat(scores, starts)[owners])
    probabilities: Floats = odds / np.add.reduceat(odds, starts)[owners]
    return probabilities


@value
class CandidateTable:
    """A row for each candidate of each sense, in order. A sense's last row is "none of these"."""

    senses: Sequence[Sense]
    owners: Keys
    """Each row's sense."""
    starts: Keys
    """The first row of each sense."""
    ranks: Keys
    """Each row's index in its sense's matches; the count of them for "none of these"."""
    own: Floats
    """The values of ``OWN_FEATURES``."""
    keys: Keys
    vectors: Floats
    weightings: Floats
    """For each pair of senses: whether anywhere, nearby, next, previous, or the dateline."""

    @classmethod
    def of(cls, senses: Sequence[Sense], candidates: Callable[[Sense], Candidates]) -> "CandidateTable":
        """The table of all the candidates of ``senses``."""
        described = [candidates(sense) for sense in senses]
        sizes = np.array([len(each.keys) for each in described])
        owners, starts = np.arange(len(senses)).repeat(sizes), sizes.cumsum() - sizes
        ranks = np.arange(len(owners)) - starts[owners]
        keys = np.concatenate([each.keys for each in described])
        named = np.concatenate([each.features for each in described])
        own = np.concatenate([named, _cue_features(senses, owners, keys, named[:, 0])], axis=1)
        vectors = np.concatenate([each.vectors for each in described])
        return cls(senses, owners, starts, ranks, own, keys, vectors, _weightings(senses))

    def likeliest(self, probabilities: Floats) -> npt.NDArray[np.bool_]:
        """Which rows are among the dozen likeliest of their sense, or "none of these"."""
        among_first = np.arange(len(self.owners)) - self.starts[self.owners] < _KEPT
        if among_first.all():
            return among_first
        kept: npt.NDArray[np.bool_] = self.keys[:, Column.KIND] == NOTHING
        kept[np.lexsort((-probabilities, self.owners))[among_first]] = True
        return kept

    def only(self, rows: npt.NDArray[np.bool_]) -> "CandidateTable":
        """The table with fewer rows."""
        owners = self.owners[rows]
        starts = owners.searchsorted(np.arange(len(self.senses)))
        kept = self.ranks[rows], self.own[rows], self.keys[rows], self.vectors[rows]
        return CandidateTable(self.senses, owners, starts, *kept, self.weightings)

    def features(self, probabilities: Floats) -> Floats:
        """The values of ``FEATURES``, given the probabilities of the round before."""
        features = np.zeros((len(self.own), len(FEATURES)), np.float32)
        features[:, : len(OWN_FEATURES)] = self.own
        if len(self.senses) > 1:
            features[:, len(OWN_FEATURES) :] = self._supports(probabilities)
        return features

    def _supports(self, probabilities: Floats) -> Floats:
        """For each row, each of ``_SUPPORTS`` by each of ``_RELATIONS``."""
        real = self.keys[:, Column.KIND] != NOTHING
        (anchors,) = (real & self.likeliest(probabilities) & (probabilities > _LEAST_SUPPORT)).nonzero()
        weights = self.weightings.take(self.owners[anchors], axis=1) * probabilities[anchors, None]
        support = (self._relations(anchors) @ weights.take(self.owners, axis=0)).transpose(2, 0, 1).copy()
        anywhere, capped = support[0], np.minimum(support, 1)
        share = anywhere / (weights[:, :, 0].sum(axis=1)[self.owners, None] + 0.5)
        well_known = _unit_ramp(self.own[:, :1] - 1)
        # It rises from 0 to 1 on a log scale, so that even an unlikely neighbour counts.
        faint = np.log1p(capped[:2] * 30) / np.float32(math.log(31))
        columns = (
            *(faint[0], capped[0], np.log1p(anywhere), share, share * well_known),
            *(faint[1], capped[1], *np.sqrt(capped[2:])),
        )
        return np.concatenate(columns, axis=1)

    def _relations(self, anchors: Keys) -> Floats:
        """For each row, each of ``_RELATIONS``, and each anchor: whether it holds."""
        theirs = self.keys[anchors].T
        theirs[theirs == NOTHING] = NOTHING - 1
        equal = self.keys.take(_MINE, axis=1)[:, :, None] == theirs.take(_THEIRS, axis=0)
        equal[:, 5] |= equal[:, 3] | equal[:, 4]
        cosines = self.vectors @ (self.vectors[anchors].T * (theirs[Column.LOCAL] == 1))
        planes = equal[:, :3], equal[:, 5:], cosines[:, None] > _COSINES
        related: Floats = np.concatenate(planes, axis=1).astype(np.float32)
        return related


def _unit_ramp(values: Floats) -> Floats:
    """Rises from 0 to 1 as the values go from 0 to 2."""
    ramp: Floats = np.minimum(np.maximum(values, 0), 2) * np.float32(0.5)
    return ramp


def _cue_features(senses: Sequence[Sense], owners: Keys, keys: Keys, prominence: Floats) -> Floats:
    """The values of ``_CUES``, ``_MINOR`` and ``_NONE``."""
    present = dict.fromkeys(senses).keys()
    followers = {other for sense in senses for other in present & sense.followers.keys()}
    tables = [
        _cues_by_kind(
            (each.nouns, each.definition),
            (each.dateline, bool(each.followers), each in followers, each.marked),
            _wording(each.name),
        )
        for each in senses
    ]
    features: Floats = np.array(tables)[owners, keys[:, Column.KIND]]
    features[:, len(_CUES) : len(_CUES) + 3] *= _unit_ramp(2 - prominence[:, None])
    return features


@lru_cache(16_384)
def _wording(name: str) -> tuple[bool, bool, bool]:
    return is_local_name(name), " " in name, is_generic_name(name)


@lru_cache(1_024)
def _cues_by_kind(
    fitting: tuple[frozenset[Kind], frozenset[Kind]], position: tuple[bool, ...], wording: tuple[bool, ...]
) -> Floats:
    """A sense's cue features for the least known candidate of each kind, and last for "none of these"."""
    (nouns, definition), (dateline, followed, follows, marked), (local, words, generic) = (
        fitting,
        position,
        wording,
    )
    table = np.zeros((len(KIND_CODES) + 1, len(_CUES) + len(_MINOR) + len(_NONE)), np.float32)
    table[:NOTHING, : -len(_NONE)] = [
        (
            *(kind in nouns and kind is Kind.STATE, kind in nouns and code >= KIND_CODES[Kind.ISLAND]),
            *(kind in nouns, bool(nouns) and kind not in nouns),
            *(kind in definition, bool(definition) and kind not in definition),
            *(dateline, bool(definition), followed, follows and kind in (Kind.STATE, Kind.COUNTRY)),
        )
        for kind, code in KIND_CODES.items()
    ]
    table[NOTHING, -len(_NONE) :] = True, local, followed, bool(definition), not marked, words, generic
    return table


def _weightings(senses: Sequence[Sense]) -> Floats:
    count = len(senses)
    weightings = np.zeros((count, count, 5), np.float32)
    if count == 1:
        return weightings
    index = {sense: at for at, sense in enumerate(senses)}
    anywhere, nearby, following, previous, dateline = weightings.transpose(2, 0, 1)
    # Twenty mentions show what a name is near, however often it recurs.
    mentions = [(each.span.start, at) for at, sense in enumerate(senses) for each in sense.mentions[:20]]
    starts, owners = np.array(sorted(mentions)).T
    later = np.minimum(np.arange(len(mentions))[:, None] + _STEPS, len(mentions) - 1)
    closeness = np.exp((starts[:, None] - starts[later]) / _NEARBY_CHARACTERS).astype(np.float32)
    before = np.zeros((count, count), np.float32)
    np.maximum.at(before.ravel(), (owners[:, None] * count + owners[later]).ravel(), closeness.ravel())
    for at, sense in enumerate(senses):
        if sense.dateline:
            dateline[:, at], dateline[at, at] = 1, 0
        for other in index.keys() & sense.followers.keys():
            following[at, index[other]] = previous[index[other], at] = 1
    # Senses of one name were told apart by the text, so they must not draw each other together.
    names = np.array([fold(sense.name) for sense in senses])
    anywhere[:] = (names[:, None] != names) * np.array(list(map(_reliability, senses)), np.float32)
    nearby[:] = np.maximum(before, before.T) * anywhere
    return weightings


def _reliability(sense: Sense) -> float:
    demonym = sense.matches and sense.matches[0].kind is NameKind.DEMONYM
    return (1 if sense.marked else _UNMARKED_WEIGHT) * (_DEMONYM_WEIGHT if demonym else 1)
