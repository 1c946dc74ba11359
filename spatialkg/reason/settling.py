"""Settles an RCC8 network's odd labels, those outside D41, against its sparse core.

The atoms that follow from the core give every pair a least base relation. Only an odd label that lacks
its pair's least relation needs a decision, and then only among the nearest relations above it. A Horn
label has at most one, so H8 takes no search. Otherwise a dead end jumps back to the latest decision
that it rests on (Prosser 1993).
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from spatialkg.reason import rcc
from spatialkg.reason.calculus import RCC8, bits
from spatialkg.reason.constraints import Constraint
from spatialkg.reason.deadline import Deadline
from spatialkg.reason.sparse import SparseNetwork, laws

__all__ = ["Settling", "TooManyDeadEndsError"]


class TooManyDeadEndsError(Exception):
    """The labels interact so much that the dense search will do better."""


def _at_least(label: int) -> int:
    return int(laws().holds[laws().asserts[label]])


@cache
def _nearest_above(base: int, label: int) -> tuple[int, ...]:
    """The lowest base relations of ``label`` above ``base``, each as the label of its atoms."""
    above = [_at_least(1 << bit) for bit in bits(label & _at_least(base))]
    return tuple(a for a in above if not any(a != b and a | b == b for b in above))


@dataclass
class _Decision:
    index: int
    before: int
    base: int
    options: list[int]
    core: set[int]


class Settling:
    """A search over the odd constraints that are switched on in a consistent sparse network."""

    def __init__(self, network: SparseNetwork, odd: list[int]) -> None:
        self._network = network
        self.odd = odd
        self.bases: dict[int, int] = {}
        """After a success: a base relation for each odd constraint, which together fit the core."""
        self._position = 0

    def conflict(self, deadline: Deadline, dead_ends: float = np.inf) -> set[int] | None:
        """Some constraints that are inconsistent, if any are. The network is left as it was."""
        network = self._network
        decisions: list[_Decision] = []
        try:
            while (index := self._unsatisfied(deadline)) is not None:
                options = _nearest_above(self.bases[index], network.table.edge(index).label)
                decisions.append(
                    _Decision(index, network.label(index), self.bases[index], [*options], {index})
                )
                while (core := self._advance(decisions[-1])) is not None:
                    decisions.pop()
                    while decisions and decisions[-1].index not in core:
                        self._undo(decisions.pop())
                    if not decisions:
                        return core
                    decisions[-1].core |= core
                    self._undo(decisions[-1])
                    if (dead_ends := dead_ends - 1) < 0:
                        raise TooManyDeadEndsError
            return None
        finally:
            while decisions:
                self._undo(decisions.pop())

    def _unsatisfied(self, deadline: Deadline) -> int | None:
        """An odd constraint that lacks its pair's least relation, looking on from the last one found."""
        for _ in self.odd:
            deadline.check()
            self._position %= len(self.odd)
            index = self.odd[self._position]
            source, target, label = self._network.table.edge(index)
            self.bases[index] = self._network.least(source, target)
            if not self.bases[index] & label:
                return index
            self._position += 1
        return None

    def _advance(self, decision: _Decision) -> set[int] | None:
        """Take the next option that fits. If none is left, return the constraints that they all failed on."""
        network = self._network
        source, target, _ = network.table.edge(decision.index)
        while decision.options:
            option = decision.options.pop(0)
            core = network.obstacle(Constraint(source, target, option))
            if core is None:
                network.relabel(decision.index, decision.before & option)
                return None
            decision.core |= core
        for atom in RCC8.algebra.atoms.values():
            if atom & decision.base:
                decision.core |= network.obstacle(Constraint(source, target, rcc.ANY ^ atom)) or set()
        return decision.core

    def _undo(self, decision: _Decision) -> None:
        self._network.relabel(decision.index, decision.before)
