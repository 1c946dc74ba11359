"""Settles an RCC8 network's non-distributive labels, those outside D41, against its sparse core.

The atoms that follow from the core give every pair a least base relation. Only a label outside D41 that
lacks its pair's least relation needs a decision, and then only among the nearest relations above it. A Horn
label has at most one, so H8 takes no search. Where choices lead to a dead end, the constraints involved
join a subnetwork, which is solved on a matrix of its own before the next attempt.
"""

from collections.abc import Mapping
from functools import cache

from spatialkg.reason import rcc
from spatialkg.reason.calculus import RCC8, bits
from spatialkg.reason.constraints import Constraint
from spatialkg.reason.deadline import Deadline
from spatialkg.reason.dense import SEARCH_REGIONS, DenseNetwork
from spatialkg.reason.lookup_tables import tables
from spatialkg.reason.sparse import SparseNetwork, laws, least

__all__ = ["Settling"]

# After so many attempts, or with so many pending labels to a region, the whole network goes on the matrix.
_ATTEMPTS = 8
_PENDING_PER_REGION = 1.0

_WAYS = 16


class Settling:
    """A search over ``pending``, the constraints outside D41, in a sparse network that is consistent."""

    def __init__(self, network: SparseNetwork, pending: list[int]) -> None:
        self._network = network
        self.pending = pending
        self.bases: dict[int, int] = {}
        """After a success: a base relation for each pending constraint, which together fit the core."""
        self._position = 0

    def conflict(self, deadline: Deadline) -> set[int] | None:
        """Some constraints that are inconsistent, if any are. The network is left as it was."""
        network, table = self._network, self._network.table
        fits_a_matrix = table.size <= SEARCH_REGIONS.maximum and not table.separations
        attempts = _ATTEMPTS if len(self.pending) <= _PENDING_PER_REGION * table.size else 0
        subnetwork: set[int] = set()
        while self.pending:
            whole = fits_a_matrix and not attempts
            if whole:
                subnetwork = {*network.in_force(), *self.pending}
            if subnetwork and not self._solve_densely(sorted(subnetwork), deadline):
                return subnetwork
            if whole:
                break
            with network.relabelled({index: network.label(index) for index in self.pending}):
                blocked, forced = self._attempt(subnetwork, deadline)
            if forced:
                return blocked
            if not blocked:
                break
            subnetwork |= blocked
            attempts -= 1
        return None

    def tightened(self, deadline: Deadline) -> dict[int, int]:
        """For each pending constraint, the D41 hull of those of its base relations that the core allows."""
        network, changed = self._network, True
        with network.relabelled({index: network.label(index) for index in self.pending}):
            while changed:
                changed = False
                for index in self.pending:
                    deadline.check()
                    source, target, label = network.table.edge(index)
                    known = network.relation(source, target)
                    if (tight := int(network.table.tables.hull[label & known])) != known:
                        network.relabel(index, tight)
                        changed = True
            return {index: network.label(index) for index in self.pending}

    def loosened(self) -> dict[int, int]:
        """For each pending constraint, a largest D41 part of its label that holds its base relation."""
        cases = {index: _parts(self._network.table.edge(index).label) for index in self.pending}
        return {
            index: next(case for case in cases[index] if case & self.bases[index]) for index in self.pending
        }

    def varied(self, cases: Mapping[int, int]) -> dict[int, int]:
        """From D41 parts that fit the core, others that do: each label's next, where one can be had."""
        network = self._network
        with network.relabelled(cases):
            for index, case in cases.items():
                constraint = network.table.edge(index)
                every = _parts(constraint.label)
                network.relabel(index, rcc.ANY)
                turn = every.index(case) + 1
                options = (constraint._replace(label=other) for other in every[turn:] + every[:turn])
                network.relabel(index, next(each.label for each in options if network.obstacle(each) is None))
            return {index: network.label(index) for index in cases}

    def cases(self, constraints: set[int]) -> list[dict[int, int]]:
        """The ways to give D41 parts to the first few pending ones of some constraints, so that they fit."""
        network = self._network
        ways: list[dict[int, int]] = [{}]
        for index in sorted(constraints.intersection(self.pending)):
            if len(ways) > _WAYS:
                break
            constraint, earlier, ways = network.table.edge(index), ways, []
            for way in earlier:
                with network.relabelled(way):
                    parts = (constraint._replace(label=part) for part in _parts(constraint.label))
                    ways += [way | {index: part.label} for part in parts if network.obstacle(part) is None]
        return ways

    def _solve_densely(self, subnetwork: list[int], deadline: Deadline) -> bool:
        """Solve some constraints by themselves, and note the least scenario of the result."""
        table, _ = self._network.table.excerpt(subnetwork)
        SEARCH_REGIONS.check(table.size)
        dense = DenseNetwork(table)
        if not (dense.close(deadline) and dense.solve(deadline)):
            return False
        bases = dict(
            zip(subnetwork, least()[dense.labels[table.sources, table.targets]].tolist(), strict=True)
        )
        self.bases |= {index: bases[index] for index in self.pending if index in bases}
        return True

    def _attempt(self, subnetwork: set[int], deadline: Deadline) -> tuple[set[int], bool]:
        """Keep to the subnetwork's solution, and satisfy the other labels without ever going back.

        Returns the constraints behind the dead ends, and whether those came about without any choice.
        """
        network, blocked = self._network, set()
        chosen = subnetwork.intersection(self.pending)
        for index in sorted(chosen):
            core = network.obstacle(network.table.edge(index)._replace(label=self.bases[index]))
            if core is None:
                network.relabel(index, self.bases[index])
            blocked |= core or set()
        if blocked:
            return blocked, False
        reasons: dict[int, set[int]] = {}
        satisfied = 0
        while satisfied < len(self.pending):
            deadline.check()
            self._position %= len(self.pending)
            index = self.pending[self._position]
            source, target, label = network.table.edge(index)
            base = self.bases[index] = network.least(source, target)
            if base & label or index in blocked:
                self._position += 1
                satisfied += 1
                continue
            reason = reasons.setdefault(index, set())
            for atom in RCC8.algebra.atoms.values():
                if atom & base:
                    reason |= network.obstacle(Constraint(source, target, rcc.ANY ^ atom)) or set()
            options = []
            for option in _nearest_above(base, label):
                core = network.obstacle(Constraint(source, target, option))
                reason |= core or set()
                options += [option] if core is None else []
            if options:
                network.relabel(index, network.label(index) & options[0])
                chosen |= {index} if options[1:] else set()
                satisfied = 0
                continue
            core = _grounds(index, reasons)
            if chosen.isdisjoint(core):
                return core, True
            blocked |= core
        return blocked, False


def _grounds(index: int, reasons: dict[int, set[int]]) -> set[int]:
    """A constraint with its reasons, and theirs."""
    found, unopened = {index}, [index]
    while unopened:
        fresh = reasons.get(unopened.pop(), set()) - found
        found |= fresh
        unopened += fresh
    return found


@cache
def _parts(label: int) -> tuple[int, ...]:
    """The largest D41 labels within a label."""
    return _widest(
        [part for part in sorted(set(tables(RCC8.algebra).hull.tolist())) if part | label == label]
    )


def _widest(labels: list[int]) -> tuple[int, ...]:
    return tuple(a for a in labels if not any(a != b and a | b == b for b in labels))


def _at_least(label: int) -> int:
    return int(laws().holds[laws().asserts[label]])


@cache
def _nearest_above(base: int, label: int) -> tuple[int, ...]:
    """The lowest base relations of ``label`` above ``base``, each as the label of its atoms."""
    return _widest([_at_least(1 << bit) for bit in bits(label & _at_least(base))])
