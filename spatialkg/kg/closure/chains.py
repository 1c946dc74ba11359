"""The shortest chain of constraints that composes to a connection: the premises of most inferences.

One search from a region serves all its pairs, where the reasoner would explain each pair on its own.
"""

from collections.abc import Iterable
from typing import NamedTuple

from spatialkg.reason import rcc
from spatialkg.reason.calculus import RCC8

__all__ = ["Chain", "Chains"]


class Chain(NamedTuple):
    """The chain ``start`` and then the constraint ``last``, leading to ``end`` and composing to ``label``."""

    start: "Chain | None"
    last: int
    end: int
    label: int
    length: int

    def constraints(self) -> tuple[int, ...]:
        """The indexes of its constraints."""
        found, chain = [self.last], self
        while chain.start:
            chain = chain.start
            found.append(chain.last)
        return tuple(dict.fromkeys(found))


class Chains:
    """The chains of a network. Ask about one source after another, as only the last search is kept."""

    def __init__(self, constraints: Iterable[tuple[int, int, int]]) -> None:
        self._steps: dict[int, dict[int, list[tuple[int, int]]]] = {}
        for index, (source, target, label) in enumerate(constraints):
            if not label & rcc.DC:
                self._steps.setdefault(source, {}).setdefault(label, []).append((target, index))
                self._steps.setdefault(target, {}).setdefault(RCC8.converse(label), []).append(
                    (source, index)
                )
        self._source: int | None = None
        self._found: dict[tuple[int, int], Chain] = {}

    def shortest(self, source: int, target: int, label: int) -> Chain | None:
        """The shortest chain from ``source`` to ``target`` that composes to just ``label``, if any."""
        if source != self._source:
            self._source, self._found = source, self._search(source)
        return self._found.get((target, label))

    def _search(self, source: int) -> dict[tuple[int, int], Chain]:
        found: dict[tuple[int, int], Chain] = {}
        queue: list[Chain | None] = [None]
        for chain in queue:
            end, so_far, length = chain[2:] if chain else (source, rcc.EQ, 0)
            for step, others in self._steps.get(end, {}).items():
                label = RCC8.compose(so_far, step)
                for other, index in () if label & rcc.DC else others:
                    if other != source and (other, label) not in found:
                        found[other, label] = Chain(chain, index, other, label, length + 1)
                        queue.append(found[other, label])
        return found
