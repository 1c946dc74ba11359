"""Complete reasoning over one table of constraints, by the method that its calculus and labels call for."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from typing import NamedTuple, Self

import numpy as np

from spatialkg.reason.calculus import RCC8
from spatialkg.reason.constraints import Constraint, ConstraintTable, Pairs
from spatialkg.reason.deadline import Deadline
from spatialkg.reason.dense import DenseNetwork
from spatialkg.reason.lookup_tables import Array
from spatialkg.reason.settling import Settling
from spatialkg.reason.sparse import SparseNetwork, least

__all__ = ["MatrixSolver", "RegionSolver", "RelationQuery", "Solver", "solver_for"]

_VARIATIONS = 4


class RelationQuery(NamedTuple):
    """The relation of ``source`` to ``target`` or, if that is None, to each region."""

    source: int
    target: int | None
    deadline: Deadline


class Solver(ABC):
    """A table that has been decided. Its methods take it to be consistent."""

    core: set[int] | None
    """Some constraints that are inconsistent, if any are. They need not be a minimal set."""

    def __init__(self, table: ConstraintTable, deadline: Deadline) -> None:
        self.table = table
        self._nondistributive = table.nondistributive()

    def relations(self, question: RelationQuery) -> Array:
        """The exact answer to a question.

        A base relation that is not ruled out, and that no solution so far has shown, is put to the test.
        Either outcome is made to settle as many others as it can.
        """
        allowed = self._allowed(question)
        if not self._nondistributive:
            return allowed
        possible, witnesses = np.zeros_like(allowed), self._witnessed(question)
        while (doubtful := allowed & ~possible).any():
            question.deadline.check()
            if (witnessed := next(witnesses, None)) is not None:
                possible |= witnessed
                continue
            position = int(doubtful.argmax())
            base = 1 << doubtful.item(position).bit_length() - 1
            test = Constraint(question.source, position if question.target is None else question.target, base)
            trial = type(self)(self.table.plus(test), question.deadline)
            if trial.core is None:
                possible |= self._witnessed_by(trial, base, question)
                possible[position] |= base
            else:
                allowed &= self._allowed_by_cases(trial.core, question)
                allowed[position] &= self.table.calculus.complement(base)
        return allowed

    @abstractmethod
    def premises(self, denial: Constraint, deadline: Deadline) -> set[int] | None:
        """Some constraints that rule out a further one if the whole table does. None says it does not."""

    @abstractmethod
    def scenario(self, deadline: Deadline) -> Pairs:
        """A base relation for each pair."""

    @abstractmethod
    def _allowed(self, question: RelationQuery) -> Array:
        """Labels that hold all the possible base relations, and no others if every label is distributive."""

    def _allowed_by_cases(self, core: set[int], question: RelationQuery) -> Array:
        """Such labels again, after a closer look at some constraints that have ruled a relation out."""
        return self._allowed(question)

    @abstractmethod
    def _witnessed(self, question: RelationQuery) -> Iterator[Array]:
        """Labels that hold only possible base relations, from one family of solutions after another."""

    @abstractmethod
    def _witnessed_by(self, trial: Self, base: int, question: RelationQuery) -> Array:
        """Such labels, from the solution of a test of one base relation."""


def solver_for(table: ConstraintTable, deadline: Deadline) -> Solver:
    """Decide a table."""
    return (RegionSolver if table.calculus.algebra is RCC8.algebra else MatrixSolver)(table, deadline)


class MatrixSolver(Solver):
    """For any algebra: path consistency, and backtracking while some label is not Horn."""

    def __init__(self, table: ConstraintTable, deadline: Deadline) -> None:
        super().__init__(table, deadline)
        self._network = DenseNetwork(table)
        closed = self._network.close(deadline)
        self._closure = self._network.labels.copy()
        self.core = None if closed and self._network.solve(deadline) else set(range(len(table)))

    def scenario(self, deadline: Deadline) -> Pairs:
        for row in range(self.table.size):
            self._network.instantiate(row, 0, deadline)
        return Pairs.of(self._network.labels, omit=0)

    def premises(self, denial: Constraint, deadline: Deadline) -> set[int] | None:
        return set(range(len(self.table)))

    def _allowed(self, question: RelationQuery) -> Array:
        return _cells(self._closure, question)

    def _witnessed(self, question: RelationQuery) -> Iterator[Array]:
        yield self._witnessed_by(self, 0, question)

    def _witnessed_by(self, trial: Self, base: int, question: RelationQuery) -> Array:
        trial._network.instantiate(question.source, base, question.deadline)
        return _cells(trial._network.labels, question)


def _cells(matrix: Array, question: RelationQuery) -> Array:
    return np.array(matrix[question.source, slice(None) if question.target is None else [question.target]])


class RegionSolver(Solver):
    """For RCC8: paths for the labels in D41, and a search that settles the others against them."""

    def __init__(self, table: ConstraintTable, deadline: Deadline) -> None:
        super().__init__(table, deadline)
        self._network = SparseNetwork(table)
        self._settling = Settling(self._network, self._nondistributive)
        self._tight: dict[int, int] | None = None
        self._variations: list[dict[int, int]] = []
        self.core = self._network.conflict(deadline) or self._settling.conflict(deadline)

    def informative(self, deadline: Deadline) -> Pairs:
        """The pairs that cannot be disconnected."""
        with self._network.relabelled(self._tightened(deadline)):
            pairs = self._network.connected(deadline)
        if self._nondistributive:
            keys = pairs.sources * self.table.size + pairs.targets
            for source, target, label in map(self.table.edge, self._nondistributive):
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
        if core is not None or (hull == denial.label and not self._nondistributive):
            return core
        parts = [denial._replace(label=base) for base in RCC8.relations.values() if base & denial.label]
        cores = [core for core in map(self._network.obstacle, parts) if core is not None]
        if len(cores) == len(parts):
            return set().union(*cores)
        core = RegionSolver(self.table.plus(denial), deadline).core if self._nondistributive else None
        return None if core is None else core - {len(self.table)}

    def _allowed(self, question: RelationQuery) -> Array:
        return self._under(self._tightened(question.deadline), question)

    def _allowed_by_cases(self, core: set[int], question: RelationQuery) -> Array:
        with self._network.relabelled(self._tightened(question.deadline)):
            answers = [self._under(case, question) for case in self._settling.cases(core)]
        allowed: Array = np.bitwise_or.reduce(answers)
        return allowed

    def _witnessed(self, question: RelationQuery) -> Iterator[Array]:
        settling, variations = self._settling, self._variations
        for turn in range(_VARIATIONS):
            if turn == len(variations):
                variations.append(settling.varied(variations[-1]) if turn else settling.loosened())
            yield self._under(variations[turn], question)

    def _witnessed_by(self, trial: Self, base: int, question: RelationQuery) -> Array:
        return self._under(trial._settling.loosened(), question)

    def _under(self, labels: Mapping[int, int], question: RelationQuery) -> Array:
        """The answer if some constraints outside D41 had D41 labels."""
        with self._network.relabelled(labels):
            if question.target is None:
                return self._network.row(question.source)
            return np.array([self._network.relation(question.source, question.target)], dtype=np.uint8)

    def _tightened(self, deadline: Deadline) -> dict[int, int]:
        if self._tight is None:
            self._tight = self._settling.tightened(deadline)
        return self._tight
