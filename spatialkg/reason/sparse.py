"""The part of an RCC8 network that lies in D41, which is reasoned with along paths and needs no matrix."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache

import numpy as np

from spatialkg.reason import paths, rcc
from spatialkg.reason.adjacency import arrange, heights, memberships
from spatialkg.reason.calculus import RCC8
from spatialkg.reason.constraints import LISTED_PAIRS, Constraint, ConstraintTable, Pairs
from spatialkg.reason.deadline import Deadline
from spatialkg.reason.kernels import expect
from spatialkg.reason.paths import NOTHING, STRENGTHS, Laws, Search, Trace
from spatialkg.reason.tables import Array, tables

__all__ = ["SparseNetwork", "laws", "least"]

_BATCH = 2048  # Searches between looks at the clock.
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
        self.hulls = table.tables.hull[table.binary_labels]
        """By constraint: the label that it starts with."""
        for index, separation in table.separations.items():
            self.hulls[index] = separation.label
        self.labels = np.stack([self.hulls, table.tables.converse[self.hulls]], axis=1)
        """By constraint: its current label, and the converse."""
        adjacency, seats = arrange(table), memberships(table)
        self._search = Search(
            laws=laws(),
            adjacency=adjacency,
            seats=seats,
            labels=self.labels.reshape(-1),
            height=heights(adjacency, table.size),
            forward=_trace(table.size),
            backward=_trace(table.size),
            first_seat=np.full((len(seats.arc), STRENGTHS), NOTHING, dtype=np.int32),
            next_seat=np.empty_like(seats.group),
            culprit=np.empty(3, dtype=np.int64),
        )

    def label(self, index: int) -> int:
        """A constraint's current label."""
        return int(self.labels[index, 0])

    def relabel(self, index: int, label: int) -> None:
        """Change a label: of a constraint in D41, to its own or the universal one; of another, to any."""
        self.labels[index] = label, RCC8.converse(label)

    @contextmanager
    def relabelled(self, labels: Mapping[int, int]) -> Iterator[None]:
        """Give some constraints other labels for a while, and then their earlier ones again."""
        rows, values = list(labels), list(labels.values())
        before = self.labels[rows]
        self.labels[rows, 0], self.labels[rows, 1] = values, laws().converse[values]
        try:
            yield
        finally:
            self.labels[rows] = before

    def exempt(self, index: int, pair: tuple[int, int]) -> None:
        """Let a separation say nothing of a pair."""
        self.table = self.table.exempting(index, pair)
        self._search = self._search._replace(seats=memberships(self.table))

    def conflict(self, deadline: Deadline) -> set[int] | None:
        """Some constraints that are inconsistent, if any are."""
        if not self.labels.all():
            return {int(self.labels[:, 0].argmin())}
        return next((core for core, _ in self.denials(np.arange(self.table.size), deadline)), None)

    def denials(self, regions: Array, deadline: Deadline) -> Iterator[tuple[set[int], tuple[int, int]]]:
        """The conflicts at some regions, each with the pair denied. Mend each before asking for the next."""
        position = 0
        while position < len(regions):
            deadline.check()
            found = paths.find_denial(self._search, regions[position : position + _BATCH])
            position += _BATCH if found == NOTHING else found
            if found != NOTHING:
                region, arc, origin = self._search.culprit.tolist()
                yield {arc >> 1, *_path(self._search.forward, region)}, (origin, region)

    def admit(self, order: Array, mentioned: Array, deadline: Deadline) -> int:
        """Switch on constraints in order until one does not fit; return how many were."""
        table = self.table
        for first in range(0, len(order), _BATCH):
            deadline.check()
            batch = order[first : first + _BATCH]
            rows = np.column_stack([batch, table.sources[batch], table.targets[batch], self.hulls[batch]])
            count = paths.admit_arcs(self._search, rows, mentioned)
            if count < len(batch):
                return first + count
        return len(order)

    def allows(self, constraint: Constraint) -> bool:
        """Whether a D41 constraint can be added."""
        return paths.narrow(self._search, *constraint, False) != 0

    def obstacle(self, constraint: Constraint) -> set[int] | None:
        """Some constraints that rule out a further D41 one, if any do."""
        if not constraint.label:
            return set()
        if self.allows(constraint):
            return None
        region, arc, whole = self._search.culprit.tolist()
        core = _path(self._search.forward, region) | _path(self._search.backward, whole)
        return core if arc == NOTHING else core | {arc >> 1}

    def relation(self, source: int, target: int) -> int:
        """The exact relation of two regions."""
        return int(paths.narrow(self._search, source, target, rcc.ANY, True))

    def least(self, source: int, target: int) -> int:
        """The base relation of two regions in the scenario that has only the atoms which follow."""
        if self._search.height[source] > self._search.height[target]:
            return RCC8.converse(self.least(target, source))
        # Asked for DC, the search goes down from the source alone, and leaves every atom in its trace.
        self.allows(Constraint(source, target, rcc.DC))
        return int(least()[laws().holds[self._search.forward.atoms[target]]])

    def row(self, origin: int) -> Array:
        """The exact relation of a region to each region."""
        size = self.table.size
        row = np.empty(size, dtype=np.uint8)
        paths.fill_row(self._search, origin, row, np.empty(size, np.int32), np.empty(size, bool))
        return row

    def connected(self, deadline: Deadline) -> Pairs:
        """The pairs that cannot be disconnected, with their exact relations."""
        size = self.table.size
        expect(10 * _STEPS_PER_CONSTRAINT * len(self.table))
        row, buffer = np.empty(size, dtype=np.uint8), np.empty(2 * size + (1 << 12) * min(size, 64), np.int64)
        batches, origin, total = [buffer[:0]], 0, 0
        while origin < size:
            deadline.check()
            origin, count = paths.list_connected(self._search, origin, row, buffer)
            batches.append(buffer[:count].copy())
            total += count
            LISTED_PAIRS.check(total / 2)
        keys = np.concatenate(batches)
        del batches
        keys.sort()
        sources, targets = np.divmod(keys[::2] >> 8, size or 1)
        labels = keys[::2].astype(np.uint8) & keys[1::2].astype(np.uint8)
        return Pairs(sources, targets, labels)


def _trace(size: int) -> Trace:
    # A step gains at least one of the six atoms, and the first gains "connected".
    steps = np.empty((len(RCC8.algebra.atoms) * size, 4), dtype=np.int32)
    return Trace(np.zeros(size, np.uint8), np.empty(size, np.int64), np.zeros(2, np.int64), steps)


def _path(trace: Trace, region: int) -> set[int]:
    """The constraints by which a trace reached a region, and gained all its atoms there."""
    constraints, covered, steps = set(), 0, trace.steps.data
    for step in np.flatnonzero(trace.steps[: trace.counts[1], 0] == region)[::-1].tolist():
        if steps[step, 1] & ~covered:
            covered |= steps[step, 1]
            while step:
                constraints.add(steps[step, 3] >> 1)
                step = steps[step, 2]
    return constraints
