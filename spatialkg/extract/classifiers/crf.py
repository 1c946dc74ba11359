"""A linear-chain conditional random field that marks spans. It is saved as JSON and run with numpy."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from spatialkg.errors import InputError

__all__ = ["CRF", "Features", "Stretch", "parts_of", "tags_of"]

Features = Sequence[Sequence[str]]
"""The names of the features that hold at each position of a sequence."""

_Floats = NDArray[np.float64]
_FORMAT = "spatialkg crf 1"
_PARTS = "BSIE"
"""A position begins a span, is all of it, is inside it, or ends it."""
_LARGEST_WEIGHT = 100
_LEAST = 0.3
"""To mark a span raises the expected F if its probability is over about half of F."""


@dataclass(frozen=True, slots=True)
class Stretch:
    """A run of positions of one kind; ``end`` is exclusive."""

    kind: str
    first: int
    end: int
    confidence: float = 1.0


def parts_of(length: int) -> str:
    """The part that each position plays in a span of this length."""
    return "S" if length == 1 else "B" + "I" * (length - 2) + "E"


def tags_of(stretches: Sequence[Stretch], length: int) -> list[str]:
    """The tag of each position. A stretch that overlaps an earlier one is left out.

    >>> tags_of([Stretch("NAM", 1, 3), Stretch("NOM", 3, 4)], 4)
    ['O', 'B-NAM', 'E-NAM', 'S-NOM']
    """
    tags = ["O"] * length
    for one in stretches:
        if set(tags[one.first : one.end]) == {"O"}:
            tags[one.first : one.end] = [f"{part}-{one.kind}" for part in parts_of(one.end - one.first)]
    return tags


@dataclass(frozen=True)
class CRF:
    """The weight of each tag after each tag, and of each tag under each feature. A missing weight is 0."""

    transitions: Mapping[str, Mapping[str, float]]
    weights: Mapping[str, Mapping[str, float]]

    @classmethod
    def load(cls, path: Path) -> "CRF":
        """Read a saved model. Raises ``InputError`` for any other file."""
        try:
            saved = json.loads(path.read_bytes())
            crf = cls(saved["transitions"], saved["weights"])
            tables = crf._emissions, crf._steps
            if saved["format"] == _FORMAT and all((abs(table) < _LARGEST_WEIGHT).all() for table in tables):
                return crf
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            pass
        raise InputError("not a place tagger saved by this version of 'spatialkg train'", path)

    def save(self, path: Path, smallest: float = 0.001) -> None:
        """Write the weights, leaving out those that are nearer to 0 than ``smallest``."""
        transitions, weights = (
            {
                name: kept
                for name, row in sorted(table.items())
                if (kept := {tag: round(weight, 3) for tag, weight in row.items() if abs(weight) >= smallest})
            }
            for table in (self.transitions, self.weights)
        )
        saved = {"format": _FORMAT, "transitions": transitions, "weights": weights}
        path.write_text(json.dumps(saved, separators=(",", ":")) + "\n", encoding="ascii")

    @cached_property
    def kinds(self) -> tuple[str, ...]:
        """The kinds of span that it knows."""
        tags = {tag for table in (self.transitions, self.weights) for row in table.values() for tag in row}
        return tuple(sorted({tag[2:] for tag in tags - {"O"}}))

    def find(self, features: Features, least: float = _LEAST) -> list[Stretch]:
        """The spans more probable than ``least``, in order. Of two that overlap, the likelier stays."""
        if not features or not self.kinds:
            return []
        taken = np.zeros(len(features), bool)
        kept = []
        for one in sorted(self._stretches(features, least), key=lambda one: -one.confidence):
            if not taken[one.first : one.end].any():
                taken[one.first : one.end] = True
                kept.append(one)
        return sorted(kept, key=lambda one: one.first)

    def _stretches(self, features: Features, least: float) -> Iterator[Stretch]:
        """Given the input, the tags form a Markov chain, so a span's probability is a product along it."""
        marginals, onward = self._posterior(features)
        steps = np.exp(self._steps)
        for number, kind in enumerate(self.kinds):
            begin, single, inside, end = range(1 + number * len(_PARTS), 1 + (number + 1) * len(_PARTS))
            for first in np.flatnonzero(marginals[:, single] > least).tolist():
                yield Stretch(kind, first, first + 1, float(marginals[first, single]))
            for first in np.flatnonzero(marginals[:, begin] > least).tolist():
                chance, tag = float(marginals[first, begin]), begin
                for last in range(first + 1, len(marginals)):
                    following = steps[tag] * onward[last]
                    following *= chance / following.sum()
                    if following[end] > least:
                        yield Stretch(kind, first, last + 1, float(following[end]))
                    if (chance := float(following[inside])) <= least:
                        break
                    tag = inside

    def _posterior(self, features: Features) -> tuple[_Floats, _Floats]:
        """For each position and tag: its probability, and the relative weight of all paths on from there."""
        row_of = self._rows.get
        rows: list[int] = []
        starts = []
        for names in features:
            starts.append(len(rows))
            rows += [0, *filter(None, map(row_of, names))]
        scores = np.add.reduceat(self._emissions[rows], starts)
        odds, steps = np.exp(scores - scores.max(axis=1, keepdims=True)), np.exp(self._steps)
        forward, backward = odds.copy(), np.ones_like(odds)
        for index in range(1, len(odds)):
            reached = forward[index - 1] @ steps * odds[index]
            forward[index] = reached / reached.sum()
            onward = steps @ (odds[-index] * backward[-index])
            backward[-index - 1] = onward / onward.sum()
        both = forward * backward
        return both / both.sum(axis=1, keepdims=True), odds * backward

    @cached_property
    def _tags(self) -> tuple[str, ...]:
        """O, then the four tags of each kind."""
        return ("O", *(f"{part}-{kind}" for kind in self.kinds for part in _PARTS))

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {name: row for row, name in enumerate(self.weights, 1)}

    @cached_property
    def _emissions(self) -> _Floats:
        """A row of zeros, then a row for each feature."""
        return self._matrix([{}, *self.weights.values()])

    @cached_property
    def _steps(self) -> _Floats:
        return self._matrix([self.transitions.get(tag, {}) for tag in self._tags])

    def _matrix(self, rows: Sequence[Mapping[str, float]]) -> _Floats:
        return np.array([[row.get(tag, 0.0) for tag in self._tags] for row in rows], np.float64)
