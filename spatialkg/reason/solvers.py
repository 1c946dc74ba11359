"""Complete reasoning over one table of constraints, by the method that its calculus and labels call for."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping

import numpy as np

from spatialkg.reason.calculus import RCC8
from spatialkg.reason.constraints import Constraint, ConstraintTable, Pairs
from spatialkg.reason.deadline import Deadline
from spatialkg.reason.dense import DenseNetwork
from spatialkg.reason.settling import Settling
from spatialkg.reason.sparse import SparseNetwork, least
from spatialkg.reason.tables import Array

__all__ = ["MatrixSolver", "RegionSolver", "Solver", "odd_constraints", "solver_for"]

_VARIATIONS = 4


class Solver(ABC):
    """A table that has been decided. Its methods take it to be consistent."""

    table: ConstraintTable
    core: set[int] | None
    """Some constraints that are inconsistent, if any are. They need not be a minimal set."""

    def relations(self, source: int, target: int | None, deadline: Deadline) -> Array:
        """The exact relation of ``source`` to ``target``, or to each region.

        A base relation that is not ruled out, and that no solution so far has shown, is put to the test.
        """
        allowed = self._allowed(source, target, deadline)
        if self._allows_only_the_possible():
            return allowed
        possible, witnesses = np.zeros_like(allowed), self._possible(source, target, 0, deadline)
        while (doubtful := allowed & ~possible).any():
            deadline.check()
            if (witnessed := next(witnesses, None)) is not None:
                possible |= witnessed
                continue
            position = int(doubtful.argmax())
            base = 1 << doubtful.item(position).bit_length() - 1
            test = Constraint(source, position if target is None else target, base)
            trial = solver_for(self.table.plus(test), deadline)
            if trial.core is None:
                possible |= next(trial._possible(source, target, base, deadline))
                possible[position] |= base
            else:
                allowed[position] ^= base
                allowed &= self._allowed_by_cases(trial.core, source, target, deadline)
        return allowed

    def premises(self, denial: Constraint, deadline: Deadline) -> set[int] | None:
        """Some constraints that rule out a further one, if any do."""
        core = solver_for(self.table.plus(denial), deadline).core
        return None if core is None else core - {len(self.table)}

    @abstractmethod
    def scenario(self, deadline: Deadline) -> Pairs:
        """A base relation for each pair."""

    @abstractmethod
    def _allowed(self, source: int, target: int | None, deadline: Deadline) -> Array:
        """Labels that hold all the possible base relations."""

    def _allowed_by_cases(self, core: set[int], source: int, target: int | None, deadline: Deadline) -> Array:
        """Such labels again, from a closer look at some constraints that have ruled a relation out."""
        return self._allowed(source, target, deadline)

    @abstractmethod
    def _allows_only_the_possible(self) -> bool: ...

    @abstractmethod
    def _possible(self, source: int, target: int | None, wanted: int, deadline: Deadline) -> Iterator[Array]:
        """Labels that hold only possible base relations, from one family of solutions after another.

        Where there is a choice, those that show the base relation ``wanted`` are of most use.
        """


def solver_for(table: ConstraintTable, deadline: Deadline) -> Solver:
    """Decide a table."""
    return (RegionSolver if table.calculus.algebra is RCC8.algebra else MatrixSolver)(table, deadline)


def odd_constraints(table: ConstraintTable) -> list[int]:
    """The constraints whose labels are outside the distributive subalgebra."""
    odd = table.tables.hull != table.tables.labels
    indexes: list[int] = np.flatnonzero(odd[table.binary_labels]).tolist()
    return indexes


class MatrixSolver(Solver):
    """For any algebra: path consistency, and backtracking while some label is not Horn."""

    def __init__(self, table: ConstraintTable, deadline: Deadline) -> None:
        self.table = table
        self._network = DenseNetwork(table)
        closed = self._network.close(deadline)
        self._closure = self._network.labels.copy()
        self.core = None if closed and self._network.solve(deadline) else set(range(len(table)))

    def scenario(self, deadline: Deadline) -> Pairs:
        for row in range(self.table.size):
            self._network.instantiate(row, 0, deadline)
        return Pairs.of(self._network.labels, omit=0)

    def _allowed(self, source: int, target: int | None, deadline: Deadline) -> Array:
        return _cells(self._closure, source, target).copy()

    def _allows_only_the_possible(self) -> bool:
        return not odd_constraints(self.table)

    def _possible(self, source: int, target: int | None, wanted: int, deadline: Deadline) -> Iterator[Array]:
        self._network.instantiate(source, wanted, deadline)
        yield _cells(self._network.labels, source, target)


def _cells(matrix: Array, source: int, target: int | None) -> Array:
    row: Array = matrix[source]
    return row if target is None else row[target : target + 1]


class RegionSolver(Solver):
    """For RCC8: paths for the labels in D41, and a search that settles the others against them."""

    def __init__(self, table: ConstraintTable, deadline: Deadline) -> None:
        self.table = table
        self._network = SparseNetwork(table)
        self._settling = Settling(self._network, odd_constraints(table))
        self._tight: dict[int, int] | None = None
        self._variations: list[dict[int, int]] = []
        self.core = self._network.conflict(deadline) or self._settling.conflict(deadline)

    def informative(self, deadline: Deadline) -> Pairs:
        """The pairs that cannot be disconnected."""
        with self._network.relabelled(self._tightened(deadline)):
            pairs = self._network.connected(deadline)
        if self._settling.odd:
            keys = pairs.sources * self.table.size + pairs.targets
            for source, target, label in map(self.table.edge, self._settling.odd):
                key = min(source, target) * self.table.size + max(source, target)
                found = slice(keys.searchsorted(key), keys.searchsorted(key, "right"))
                pairs.labels[found] &= label if source < target else RCC8.converse(label)
        return pairs

    def scenario(self, deadline: Deadline) -> Pairs:
        with self._network.relabelled(self._settling.bases):
            pairs = self._network.connected(deadline)
        return Pairs(pairs.sources, pairs.targets, least()[pairs.labels])

    def premises(self, denial: Constraint, deadline: Deadline) -> set[int] | None:
        hull = int(self.table.tables.hull[denial.label])
        core = self._network.obstacle(denial._replace(label=hull))
        if core is not None or (hull == denial.label and not self._settling.odd):
            return core
        parts = [denial._replace(label=base) for base in RCC8.relations.values() if base & denial.label]
        cores = [core for core in map(self._network.obstacle, parts) if core is not None]
        if len(cores) == len(parts):
            return set().union(*cores)
        return super().premises(denial, deadline) if self._settling.odd else None

    def _allowed(self, source: int, target: int | None, deadline: Deadline) -> Array:
        return self._relations_under(self._tightened(deadline), source, target)

    def _allowed_by_cases(self, core: set[int], source: int, target: int | None, deadline: Deadline) -> Array:
        with self._network.relabelled(self._tightened(deadline)):
            cases = self._settling.cases(core)
            allowed: Array = np.bitwise_or.reduce(
                [self._relations_under(case, source, target) for case in cases]
            )
        return allowed

    def _allows_only_the_possible(self) -> bool:
        return not self._settling.odd

    def _possible(self, source: int, target: int | None, wanted: int, deadline: Deadline) -> Iterator[Array]:
        for turn in range(_VARIATIONS):
            if turn == len(self._variations):
                self._variations.append(
                    self._settling.varied(self._variations[-1]) if turn else self._settling.loosened()
                )
            yield self._relations_under(self._variations[turn], source, target)

    def _relations_under(self, labels: Mapping[int, int], source: int, target: int | None) -> Array:
        with self._network.relabelled(labels):
            if target is None:
                return self._network.row(source)
            return np.array([self._network.relation(source, target)], dtype=np.uint8)

    def _tightened(self, deadline: Deadline) -> dict[int, int]:
        """D41 labels for the odd constraints, without the base relations that the core rules out."""
        if self._tight is None:
            self._tight = self._tighten(deadline)
        return self._tight

    def _tighten(self, deadline: Deadline) -> dict[int, int]:
        network, changed = self._network, True
        with self._network.relabelled({index: network.label(index) for index in self._settling.odd}):
            while changed:
                changed = False
                for index in self._settling.odd:
                    deadline.check()
                    source, target, label = self.table.edge(index)
                    known = network.relation(source, target)
                    if (tight := int(self.table.tables.hull[label & known])) != known:
                        network.relabel(index, tight)
                        changed = True
            return {index: network.label(index) for index in self._settling.odd}
