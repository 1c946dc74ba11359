"""Admits ranked constraints, strongest first, and sets aside the weakest of each conflict."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from spatialkg.reason.calculus import RCC8
from spatialkg.reason.constraints import ConstraintTable
from spatialkg.reason.deadline import Deadline
from spatialkg.reason.explanation import minimal_conflict
from spatialkg.reason.network import Network
from spatialkg.reason.settling import Settling
from spatialkg.reason.solvers import solver_for
from spatialkg.reason.sparse import SparseNetwork

__all__ = ["MARGIN", "Admission", "Rank", "Waiver", "admit"]

MARGIN = 0.05
"""Scores of one tier that differ by no more than this are in a near tie."""

_Conflict = tuple[int, ...]


class Rank(NamedTuple):
    """How far a constraint is trusted: by ``tier``, then by ``score``. Higher is stronger."""

    tier: tuple[int, ...]
    score: float = 1.0


class Waiver(NamedTuple):
    """A pair that a separation gave up, because stronger constraints connect it."""

    constraint: int
    pair: tuple[int, int]
    conflict: _Conflict


@dataclass(frozen=True)
class Admission:
    """A consistent network, and what was set aside to make it so."""

    network: Network
    """It has the same indexes as the one given. The disputed constraints say nothing in it."""
    disputes: Mapping[int, _Conflict]
    """For each disputed constraint, a minimal conflict that holds it."""
    waived: tuple[Waiver, ...] = ()


def admit(network: Network, ranks: Sequence[Rank], *, margin: float = MARGIN) -> Admission:
    """Keep each constraint, strongest first and then by index, that fits those kept before it.

    One that does not fit is disputed. So are the members of its conflicts that are in a near tie with
    it, unless it conflicts with clearly stronger constraints alone. A weaker constraint must fit both
    sides of a tie. A separation is never disputed: it gives up single pairs.

    >>> from spatialkg.reason import Constraint, rcc
    >>> claims = Network(2, [Constraint(0, 1, rcc.PART), Constraint(0, 1, rcc.DISCRETE)])
    >>> admit(claims, [Rank((1,), 0.6), Rank((1,), 0.9)]).disputes
    {0: (0, 1)}
    """
    if len(ranks) != len(network):
        raise ValueError("each constraint needs one rank")
    if network.is_consistent():
        return Admission(network, {})
    contest = _Contest(network.table, ranks, margin, Deadline(network.time_limit))
    order = sorted(range(len(ranks)), key=ranks.__getitem__, reverse=True)
    outcome = contest.decide(order)
    disputes = outcome.defeated | outcome.challengers | outcome.incumbents
    if outcome.incumbents:
        # The rest were tested against one side of each tie. Now the other side takes its place.
        out = outcome.defeated.keys() | outcome.incumbents.keys()
        outcome = contest.decide([index for index in order if index not in out])
        disputes = outcome.defeated | outcome.challengers | outcome.incumbents | disputes
    table = outcome.table.without(disputes)
    return Admission(
        Network.from_table(table, network.time_limit), dict(sorted(disputes.items())), tuple(outcome.waived)
    )


class _Contest:
    """Rounds of admission over one table.

    A round tests each constraint against the D41 core. A conflict that this cannot see, which is any
    conflict outside RCC8, is found in what the round kept, and the next round knows of it.
    """

    def __init__(self, table: ConstraintTable, ranks: Sequence[Rank], margin: float, deadline: Deadline):
        self.table, self.deadline = table, deadline
        self._ranks, self._margin = ranks, margin
        self.known: defaultdict[int, list[_Conflict]] = defaultdict(list)
        """Conflicts from earlier rounds, by their weakest member."""

    def decide(self, order: list[int]) -> "_Round":
        while True:
            outcome = _Round(self, order)
            found = list(outcome.remaining_conflicts())
            if not found:
                return outcome
            for conflict in found:
                self.known[self.weakest(conflict)].append(conflict)

    def weakest(self, conflict: _Conflict) -> int:
        return min(reversed(conflict), key=self._ranks.__getitem__)

    def near_tie(self, index: int, other: int) -> bool:
        (tier, score), (other_tier, other_score) = self._ranks[index], self._ranks[other]
        close = round(abs(score - other_score), 9) <= self._margin
        return tier == other_tier and close and other != index and other not in self.table.separations


class _Round:
    def __init__(self, contest: _Contest, order: list[int]) -> None:
        self._contest, self._deadline = contest, contest.deadline
        self.table = table = contest.table
        self.defeated: dict[int, _Conflict] = {}
        self.challengers: dict[int, _Conflict] = {}
        self.incumbents: dict[int, _Conflict] = {}
        """The sides of near ties: an incumbent came first, and stays in for the rest of the round."""
        self.waived: list[Waiver] = []
        self._on = np.zeros(len(table), dtype=bool)
        self._sparse = SparseNetwork(table) if table.calculus.algebra is RCC8.algebra else None
        if self._sparse:
            self._sparse.clear()
        special = contest.known.keys() | table.separations.keys()
        stops = [position for position, index in enumerate(order) if index in special]
        indexes, position = np.array(order, dtype=np.int64), 0
        for stop in (*stops, len(order)):
            while position <= stop and position < len(order):
                plain = indexes[position:stop]
                count = self._sparse.admit(plain, self._deadline) if self._sparse else len(plain)
                self._on[plain[:count]] = True
                position += count + 1
                if position <= len(order):
                    self._weigh(order[position - 1])

    def remaining_conflicts(self) -> Iterator[_Conflict]:
        """Conflicts among what was kept. The weakest member of each is switched off to find the next."""
        pending = [index for index in self.table.nondistributive() if self._on[index]]
        settling = Settling(self._sparse, pending) if self._sparse else None
        while True:
            if settling:
                settling.pending = [index for index in settling.pending if self._on[index]]
                core = settling.conflict(self._deadline)
            else:
                off = np.flatnonzero(~self._on).tolist()
                core = solver_for(self.table.without(off), self._deadline).core
            if core is None:
                return
            conflict = minimal_conflict(self.table, [i for i in core if self._on[i]], self._deadline)
            yield conflict
            self._switch(self._contest.weakest(conflict), False)

    def _weigh(self, index: int) -> None:
        if index in self.table.separations:
            self._separate(index)
            return
        conflicts: list[_Conflict] = []
        rivals: dict[int, _Conflict] = {}
        while conflict := self._conflict(index):
            conflicts.append(conflict)
            near = [other for other in conflict if self._contest.near_tie(index, other)]
            if not near:
                self.defeated[index] = conflict
                break
            for other in near:
                rivals[other] = conflict
                self._switch(other, False)
        for other in rivals:
            self._switch(other, True)
        if not conflicts:
            self._switch(index, True)
        elif index not in self.defeated:
            self.challengers[index] = conflicts[0]
            for other, conflict in rivals.items():
                self.incumbents.setdefault(other, conflict)

    def _conflict(self, index: int) -> _Conflict | None:
        """A minimal conflict of a constraint with those that are on."""
        self._deadline.check()
        if self._sparse:
            core = self._sparse.obstacle(self._sparse.widened(index))
            if core is not None:
                return minimal_conflict(self.table, core | {index}, self._deadline)
        return next(self._known_conflicts(index), None)

    def _known_conflicts(self, index: int) -> Iterator[_Conflict]:
        for conflict in self._contest.known.get(index, ()):
            in_force = all(self._on[other] for other in conflict if other != index)
            if in_force and (not self.waived or self._is_inconsistent(conflict)):
                yield conflict

    def _is_inconsistent(self, conflict: _Conflict) -> bool:
        return bool(solver_for(self.table.excerpt(conflict)[0], self._deadline).core)

    def _separate(self, index: int) -> None:
        assert self._sparse
        self._switch(index, True)
        for core, pair in self._sparse.denials(self.table.separations[index].regions, self._deadline):
            self._waive(index, pair, minimal_conflict(self.table, core, self._deadline))
        for conflict in self._known_conflicts(index):
            excerpt, regions = self.table.excerpt(conflict)
            for ends in excerpt.separations[conflict.index(index)].pairs():
                self._waive(index, (regions.item(ends[0]), regions.item(ends[1])), conflict)

    def _waive(self, index: int, pair: tuple[int, int], conflict: _Conflict) -> None:
        assert self._sparse
        self._sparse.exempt(index, pair)
        self.table = self._sparse.table
        self.waived.append(Waiver(index, (min(pair), max(pair)), conflict))

    def _switch(self, index: int, on: bool) -> None:
        self._on[index] = on
        if self._sparse:
            self._sparse.switch(index, on)
