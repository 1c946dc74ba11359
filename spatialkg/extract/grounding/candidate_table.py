"""The candidates of a stretch of a document, and their features. Training and inference both use this.

A candidate is supported by the candidates of the other senses, each in proportion to its probability in
the round before: support(c, relation, weighting) = sum over a of relation(c, a) * weighting(c, a) * P(a).
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np
import numpy.typing as npt

from spatialkg.extract.generic_words import is_generic_name, is_local_name
from spatialkg.extract.grounding.candidates import (
    KINDS,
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
_COSINES = tuple(math.cos(km / EARTH_RADIUS_KM) for km in _DISTANCES_KM)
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
        joined = [other for sense in own for other in sense.followers[:2]]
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
        owners = np.repeat(np.arange(len(senses)), sizes)
        ranks = np.arange(len(owners)) - (np.cumsum(sizes) - sizes)[owners]
        keys = np.concatenate([each.keys for each in described])
        named = np.concatenate([each.features for each in described])
        own = np.concatenate([named, _cue_features(senses, owners, keys, named[:, 0])], axis=1)
        vectors = np.concatenate([each.vectors for each in described])
        return cls(senses, owners, ranks, own, keys, vectors, _weightings(senses))

    @property
    def starts(self) -> Keys:
        """The first row of each sense."""
        return np.searchsorted(self.owners, np.arange(len(self.senses)))

    def likeliest(self, probabilities: Floats) -> npt.NDArray[np.bool_]:
        """Which rows are among the dozen likeliest of their sense, or "none of these"."""
        order = np.lexsort((-probabilities, self.owners))
        kept = self.keys[:, Column.KIND] == NOTHING
        kept[order[np.arange(len(order)) - self.starts[self.owners] < _KEPT]] = True
        return np.asarray(kept)

    def only(self, rows: npt.NDArray[np.bool_]) -> "CandidateTable":
        """The table with fewer rows."""
        arrays = {name: getattr(self, name)[rows] for name in ("owners", "ranks", "own", "keys", "vectors")}
        return replace(self, **arrays)

    def features(self, probabilities: Floats) -> Floats:
        """The values of ``FEATURES``, given the probabilities of the round before."""
        real = self.keys[:, Column.KIND] != NOTHING
        anchors = np.flatnonzero(real & self.likeliest(probabilities) & (probabilities > _LEAST_SUPPORT))
        weights = self.weightings[:, self.owners[anchors]] * probabilities[anchors, None]
        support = (self._relations(anchors) @ weights[self.owners]).transpose(2, 0, 1)
        support *= real[:, None]
        anywhere, nearby, *joined = support
        share = anywhere / (weights[:, :, 0].sum(axis=1)[self.owners, None] + 0.5)
        well_known = np.clip(self.own[:, :1] - 1, 0, 2) / 2
        columns = (
            *(_faint(anywhere), np.minimum(anywhere, 1), np.log1p(anywhere), share, share * well_known),
            *(_faint(nearby), np.minimum(nearby, 1), *(np.sqrt(np.minimum(each, 1)) for each in joined)),
        )
        return np.concatenate([self.own, *columns], axis=1)

    def _relations(self, anchors: Keys) -> Floats:
        """For each row, each of ``_RELATIONS``, and each anchor: whether it holds."""
        mine = self.keys.T[:, :, None]
        theirs = np.where(self.keys[anchors] == NOTHING, NOTHING - 1, self.keys[anchors]).T[:, None, :]
        levels = (Column.COUNTY, Column.STATE, Column.COUNTRY)
        cosines = self.vectors @ self.vectors[anchors].T * (theirs[Column.LOCAL] == 1)
        related = np.empty((len(self.keys), len(_RELATIONS), len(anchors)), np.float32)
        holds = mine[Column.SELF] == theirs[Column.COUNTY]
        for level in (Column.STATE, Column.COUNTRY):
            holds |= mine[Column.SELF] == theirs[level]
        planes = (
            *(mine[level] == theirs[Column.SELF] for level in levels),
            holds,
            *(mine[level] == theirs[level] for level in (*levels[1:], Column.CONTINENT, Column.FAMILY)),
            *(cosines > cosine for cosine in _COSINES),
        )
        for at, plane in enumerate(planes):
            related[:, at] = plane
        return related


def _faint(support: Floats) -> Floats:
    """Rises from 0 to 1 on a log scale, so that even an unlikely neighbour counts."""
    return np.asarray(np.log1p(np.minimum(support, 1) * 30) / np.float32(math.log(31)))


def _cue_features(senses: Sequence[Sense], owners: Keys, keys: Keys, prominence: Floats) -> Floats:
    followers = {other for sense in senses for other in sense.followers}
    cues = np.array(
        [
            (
                *(
                    each.dateline,
                    bool(each.definition),
                    bool(each.followers),
                    each in followers,
                    bool(each.nouns),
                ),
                *(is_local_name(each.name), not each.marked, " " in each.name, is_generic_name(each.name)),
            )
            for each in senses
        ]
    )
    dateline, defined, followed, follows, noun, local, unmarked, words, generic = cues[owners].T
    kinds = keys[:, Column.KIND]
    fits = np.zeros((2, len(senses), len(KINDS)), bool)
    for at, sense in enumerate(senses):
        for cue, fitting in enumerate((sense.nouns, sense.definition)):
            for kind in fitting:
                fits[cue, at, KINDS.index(kind)] = True
    none = kinds == NOTHING
    by_noun, by_definition = fits[:, owners, kinds] & ~none
    minor = np.clip(2 - prominence, 0, 2) / 2 * ~none
    wide = (kinds == KINDS.index(Kind.STATE)) | (kinds == KINDS.index(Kind.COUNTRY))
    columns = (
        *(by_noun & (kinds == KINDS.index(Kind.STATE)), by_noun & (kinds >= KINDS.index(Kind.ISLAND))),
        *(by_noun, noun & ~by_noun & ~none, by_definition, defined & ~by_definition & ~none),
        *(minor * dateline, minor * defined, minor * followed, wide & follows),
        *(none & cue for cue in (none, local, followed, defined, unmarked, words, generic)),
    )
    return np.array(columns, np.float32).T


def _weightings(senses: Sequence[Sense]) -> Floats:
    count = len(senses)
    index = {sense: at for at, sense in enumerate(senses)}
    weightings = np.zeros((count, count, 5), np.float32)
    anywhere, nearby, following, previous, dateline = weightings.transpose(2, 0, 1)
    anywhere[:] = 1
    # Twenty mentions show what a name is near, however often it recurs.
    spans = np.array(
        sorted((each.span.start, at) for at, sense in enumerate(senses) for each in sense.mentions[:20])
    )
    for step in range(1, _NEIGHBOURS + 1):
        (left, a), (right, b) = spans[:-step].T, spans[step:].T
        np.maximum.at(nearby, (a, b), np.exp((left - right) / _NEARBY_CHARACTERS))
    nearby[:] = np.maximum(nearby, nearby.T)
    for at, sense in enumerate(senses):
        dateline[:, at] = sense.dateline
        for other in sense.followers:
            if other in index:
                following[at, index[other]] = previous[index[other], at] = 1
    # Senses of one name were told apart by the text, so they must not draw each other together.
    names = np.array([fold(sense.name) for sense in senses])
    weightings[:, :, :2][names[:, None] == names] = 0
    weightings[np.arange(count), np.arange(count)] = 0
    weightings[:, :, :2] *= np.array([_reliability(sense) for sense in senses], np.float32)[:, None]
    return weightings


def _reliability(sense: Sense) -> float:
    demonym = sense.matches and sense.matches[0].kind is NameKind.DEMONYM
    return (1 if sense.marked else _UNMARKED_WEIGHT) * (_DEMONYM_WEIGHT if demonym else 1)
