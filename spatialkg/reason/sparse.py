"""The part of an RCC8 network that lies in D41, which is reasoned with along paths and needs no matrix."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache, cached_property
from typing import Any

import numpy as np

from spatialkg.reason import paths, rcc
from spatialkg.reason.adjacency import lay_out, memberships
from spatialkg.reason.calculus import RCC8
from spatialkg.reason.constraints import LISTED_PAIRS, Constraint, ConstraintTable, Pairs
from spatialkg.reason.deadline import Deadline
from spatialkg.reason.kernels import expect
from spatialkg.reason.lookup_tables import Array, tables
from spatialkg.reason.paths import NOTHING, STRENGTHS, Laws, Search, Trace

__all__ = ["SparseNetwork", "laws", "least"]

_BATCH = 2048  # Searches between looks at the clock.
_FIRST_BATCH = 128
_STEPS_PER_CONSTRAINT = 100  # About what checking one takes on a map.


@cache
def laws() -> Laws:
    """RCC8's laws, as the path searches read them."""
    rcc8 = tables(RCC8.algebra)
    atoms = np.array(list(RCC8.algebra.atoms.values()), dtype=np.uint8)
    weights = 1 << np.arange(len(atoms), dtype=np.uint8)
    shared = rcc8.labels[:, None] & atoms
    asserts, denies = (shared == rcc8.labels[:, None]) @ weights, (shared == 0) @ weights
    chosen = np.arange(1 << len(atoms))[:, None] & weights
    holds = np.bitwise_and.reduce(np.where(chosen, atoms, rcc.ANY), axis=1)
    return Laws(rcc8.compose, rcc8.converse, asserts, denies, holds, asserts[rcc8.compose[holds]])


@cache
def least() -> Array:
    """By Horn label: the base relation that has only the atoms which the label implies."""
    asserts, by_atoms = laws().asserts, np.zeros_like(laws().holds)
    bases = list(RCC8.relations.values())
    by_atoms[asserts[bases]] = bases
    by_label: Array = by_atoms[asserts]
    return by_label


class SparseNetwork:
    """A table's constraints, each widened to D41. Their labels can be changed in place.

    Except for ``conflict``, every method takes the current labels to be consistent.
    """

    def __init__(self, table: ConstraintTable) -> None:
        expect(_STEPS_PER_CONSTRAINT * len(table) + 10 * table.size)
        self.table = table
        self._hulls = table.tables.hull[table.binary_labels]
        for index, separation in table.separations.items():
            self._hulls[index] = separation.label
        self._layout = layout = lay_out(table)
        self._number, self._slots = layout.number, layout.slots
        self._labels = np.empty(2 * len(table), dtype=np.uint8)
        self._relabel(slice(None), self._hulls)
        self._mentioned = np.ones(table.size, dtype=bool)
        seats = memberships(table, layout)
        self._search = Search(
            laws=laws(),
            adjacency=layout.adjacency,
            seats=seats,
            labels=self._labels,
            height=layout.height,
            forward=_trace(table.size),
            backward=_trace(table.size),
            first_seat=np.full((len(seats.slot), STRENGTHS), NOTHING, dtype=np.int32),
            next_seat=np.empty_like(seats.group),
            culprit=np.empty(3, dtype=np.int64),
        )

    def widened(self, index: int) -> Constraint:
        """A constraint with the D41 label that it starts with."""
        return self.table.edge(index)._replace(label=self._hulls.item(index))

    def label(self, index: int) -> int:
        """A constraint's current label."""
        return int(self._labels[self._slots[index, 0]])

    def in_force(self) -> list[int]:
        """The constraints whose current labels say something."""
        indexes: list[int] = np.flatnonzero(self._labels[self._slots[:, 0]] != rcc.ANY).tolist()
        return indexes

    def relabel(self, index: int, label: int) -> None:
        """Give a non-distributive constraint another D41 label."""
        self._relabel(index, label)

    @contextmanager
    def relabelled(self, labels: Mapping[int, int]) -> Iterator[None]:
        """Give some non-distributive constraints other labels for the length of a block."""
        indexes = list(labels)
        before = self._labels[self._slots[indexes, 0]]
        self._relabel(indexes, list(labels.values()))
        try:
            yield
        finally:
            self._relabel(indexes, before)

    def clear(self) -> None:
        """Switch every constraint off."""
        self._labels[:], self._mentioned[:] = rcc.ANY, False

    def switch(self, index: int, on: bool) -> None:
        """Switch a constraint on or off, unchecked."""
        self._relabel(index, self._hulls[index] if on else rcc.ANY)
        separation = self.table.separations.get(index)
        self._mentioned[self._number[separation.regions if separation else [*self.table.edge(index)[:2]]]] = (
            True
        )

    def admit(self, order: Array, deadline: Deadline) -> int:
        """Switch on constraints in order until one does not fit; return how many were."""
        first, length = 0, _FIRST_BATCH
        while first < len(order):
            deadline.check()
            batch = order[first : first + length]
            ends = self._number[self.table.sources[batch]], self._number[self.table.targets[batch]]
            rows = np.column_stack([*ends, self._hulls[batch], self._slots[batch]]).astype(np.int64)
            count = paths.admit_arcs(self._search, rows, self._mentioned)
            if count < len(batch):
                return first + count
            first, length = first + count, min(2 * length, _BATCH)
        return len(order)

    def exempt(self, index: int, pair: tuple[int, int]) -> None:
        """Let a separation say nothing of a pair."""
        self.table = self.table.exempting(index, pair)
        self._search = self._search._replace(seats=memberships(self.table, self._layout))

    def conflict(self, deadline: Deadline) -> set[int] | None:
        """Some constraints that are inconsistent, if any are."""
        if not self._hulls.all():
            return {int(self._hulls.argmin())}
        return next((core for core, _ in self.denials(None, deadline)), None)

    def denials(
        self, regions: Array | None, deadline: Deadline
    ) -> Iterator[tuple[set[int], tuple[int, int]]]:
        """The conflicts at some regions or all, each with its pair. Mend each before asking for the next."""
        origins = np.arange(self.table.size) if regions is None else self._number[regions].astype(np.int64)
        position = 0
        while position < len(origins):
            deadline.check()
            found = paths.find_denial(self._search, origins[position : position + _BATCH])
            position += _BATCH if found == NOTHING else found
            if found != NOTHING:
                end, slot, origin = self._search.culprit.tolist()
                core = self._constraints([slot, *_path(self._search.forward, end)])
                yield core, (self._names.item(origin), self._names.item(end))

    def obstacle(self, constraint: Constraint) -> set[int] | None:
        """Some constraints that rule out a further D41 one, if any do."""
        if not constraint.label:
            return set()
        if self._narrow(*constraint, exact=False):
            return None
        region, slot, whole = self._search.culprit.tolist()
        slots = [*_path(self._search.forward, region), *_path(self._search.backward, whole)]
        return self._constraints(slots if slot == NOTHING else [*slots, slot])

    def relation(self, source: int, target: int) -> int:
        """The exact relation of two regions."""
        return self._narrow(source, target, rcc.ANY, exact=True)

    def least(self, source: int, target: int) -> int:
        """The base relation of two regions in the scenario that has only the atoms which follow."""
        if self._layout.height[self._number[source]] > self._layout.height[self._number[target]]:
            return RCC8.converse(self.least(target, source))
        # Asked for DC, the search goes down from the source alone, and leaves every atom in its trace.
        self._narrow(source, target, rcc.DC, exact=False)
        return int(least()[laws().holds[self._search.forward.atoms[self._number[target]]]])

    def row(self, origin: int) -> Array:
        """The exact relation of a region to each region."""
        size = self.table.size
        row = np.empty(size, dtype=np.uint8)
        paths.fill_row(
            self._search, self._number.item(origin), row, np.empty(size, np.int32), np.empty(size, bool)
        )
        by_region: Array = row[self._number]
        return by_region

    def connected(self, deadline: Deadline) -> Pairs:
        """The pairs that cannot be disconnected, with their exact relations."""
        size = self.table.size
        expect(4 * _STEPS_PER_CONSTRAINT * len(self.table))
        row, buffer = np.empty(size, dtype=np.uint8), np.empty(2 * size + (1 << 12) * min(size, 64), np.int64)
        batches, origin, total = [buffer[:0]], 0, 0
        while origin < size:
            deadline.check()
            origin, count = paths.list_connected(self._search, origin, self._names, row, buffer)
            batches.append(buffer[:count].copy())
            total += count
            LISTED_PAIRS.check(total / 2)
        keys = np.concatenate(batches)
        del batches
        keys.sort()
        sources, targets = np.divmod(keys[::2] >> 8, size or 1)
        labels = keys[::2].astype(np.uint8) & keys[1::2].astype(np.uint8)
        return Pairs(sources, targets, labels)

    def _narrow(self, source: int, target: int, label: int, *, exact: bool) -> int:
        return paths.narrow(self._search, self._number.item(source), self._number.item(target), label, exact)

    def _relabel(self, indexes: Any, labels: Any) -> None:
        self._labels[self._slots[indexes, 0]] = labels
        self._labels[self._slots[indexes, 1]] = laws().converse[labels]

    def _constraints(self, slots: list[int]) -> set[int]:
        return set((self._arcs[slots] >> 1).tolist())

    @cached_property
    def _arcs(self) -> Array:
        return _inverse(self._slots.reshape(-1))

    @cached_property
    def _names(self) -> Array:
        return _inverse(self._number)


def _inverse(permutation: Array) -> Array:
    inverse = np.empty_like(permutation)
    inverse[permutation] = np.arange(len(permutation), dtype=permutation.dtype)
    return inverse


def _trace(size: int) -> Trace:
    # A step gains at least one of the six atoms, and the first gains "connected".
    steps = np.empty((len(RCC8.algebra.atoms) * size, 4), dtype=np.int32)
    return Trace(np.zeros(size, np.uint8), np.empty(size, np.int64), np.zeros(2, np.int64), steps)


def _path(trace: Trace, region: int) -> Iterator[int]:
    """The slots of the arcs by which a trace reached a region, and gained all its atoms there."""
    covered, steps = 0, trace.steps.data
    for step in np.flatnonzero(trace.steps[: trace.counts[1], 0] == region)[::-1].tolist():
        if steps[step, 1] & ~covered:
            covered |= steps[step, 1]
            while step:
                yield steps[step, 3]
                step = steps[step, 2]
