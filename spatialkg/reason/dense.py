"""A network as a full matrix: algebraic closure, and complete search over the algebra's Horn labels."""

import numpy as np

from spatialkg.files.limits import Limit
from spatialkg.reason import propagation
from spatialkg.reason.constraints import MATRIX_REGIONS, ConstraintTable
from spatialkg.reason.deadline import Deadline
from spatialkg.reason.kernels import expect
from spatialkg.reason.lookup_tables import Array
from spatialkg.reason.propagation import PAUSED, SOLVED, STATE_CELLS, URGENCIES, Agenda, Backtracking, Matrix

__all__ = ["SEARCH_REGIONS", "DenseNetwork"]

SEARCH_REGIONS = Limit(5_000, "regions", "the part of a network that takes a search")

# The work between looks at the clock.
_ROWS_PER_CALL = 1024
_PAIRS_PER_CALL = 2048
_STEPS_PER_CALL = 25

_STEPS_PER_WORD = 8
_SWEEPS = 8


class DenseNetwork:
    """The matrix of a table, which ``close``, ``solve`` and ``instantiate`` narrow in turn."""

    def __init__(self, table: ConstraintTable) -> None:
        MATRIX_REGIONS.check(table.size)
        self._table = table.unfolded()
        size, tables = table.size, table.tables
        # Long rows are padded to whole vectors.
        unit = 8 if size <= 32 else 64
        stride = -(-size // unit) * unit
        cells = np.full((size, stride), tables.universal, dtype=tables.dtype)
        cells[:, size:] = 0
        self.labels = cells[:, :size]
        np.fill_diagonal(self.labels, table.calculus.identity)
        lost = np.zeros(stride, dtype=tables.dtype)
        self._matrix = Matrix(
            stride=stride,
            cells=cells.reshape(-1),
            words=cells.reshape(-1).view(np.uint64),
            width=8 * cells.itemsize,
            ones=np.ones(8, dtype=tables.dtype).view(np.uint64)[0],
            converse=tables.converse,
            images=tables.images.reshape(-1),
            lost=lost,
            lost_words=lost.view(np.uint64),
            partly_lost=lost.copy().view(np.uint64),
            columns=np.empty(stride + 1, dtype=np.int64),
        )

    def close(self, deadline: Deadline) -> bool:
        """Enforce path consistency; False if a label becomes empty."""
        table, tables = self._table, self._table.tables
        labels = table.binary_labels
        hulls = tables.hull[labels]
        outside = hulls != labels
        # A distributive label is visited in each sweep. Any other may change a whole row, cell by cell.
        rows_struck = _SWEEPS * len(table) + table.size * int(outside.sum())
        expect(_STEPS_PER_WORD * len(self._matrix.lost_words) * rows_struck)
        if not self._close_distributive(hulls, deadline):
            return False
        if not outside.any():
            return True
        agenda = self._agenda(trail=0)
        rows = np.column_stack(
            [table.sources[outside], table.targets[outside], labels[outside].astype(np.int64)]
        )
        if not propagation.impose(self._matrix, agenda, rows):
            return False
        while (outcome := propagation.propagate(self._matrix, agenda, _PAIRS_PER_CALL)) == PAUSED:
            deadline.check()
        return outcome == SOLVED

    def solve(self, deadline: Deadline) -> bool:
        """Narrow a closed matrix until all its labels are Horn; False if the network is inconsistent.

        Only the constraints' own cells need deciding, as compositions of Horn labels are Horn.
        """
        table, horn = self._table, self._table.tables.horn
        pairs = np.column_stack([table.sources, table.targets]).astype(np.int64)[~horn[table.binary_labels]]
        settled = horn[self.labels[pairs[:, 0], pairs[:, 1]]].all()
        return bool(settled) or self._search(pairs, table.tables.horn_part, deadline)

    def instantiate(self, row: int, wanted: int, deadline: Deadline) -> None:
        """Narrow a row of a solved matrix to base relations, to ``wanted`` first. The matrix stays solved."""
        tables, columns = self._table.tables, np.flatnonzero(np.bitwise_count(self.labels[row]) > 1)
        part = np.where(tables.labels & wanted, tables.labels & wanted, tables.base_part)
        self._search(np.column_stack([np.full_like(columns, row), columns]), part, deadline)

    def _close_distributive(self, labels: Array, deadline: Deadline) -> bool:
        table, size = self._table, self._table.size
        said = labels != table.tables.universal
        sources, targets, labels = table.sources[said], table.targets[said], labels[said]
        rows, neighbours = np.concatenate([sources, targets]), np.concatenate([targets, sources])
        cells = rows.astype(np.int64) * self._matrix.stride + neighbours
        np.bitwise_and.at(self._matrix.cells, cells, np.concatenate([labels, table.tables.converse[labels]]))
        start = np.bincount(rows + 1, minlength=size + 1).cumsum()
        neighbours = neighbours[np.argsort(rows.astype(np.uint16), kind="stable")].astype(np.int64)
        changed, seen = np.zeros((2, size + 1), dtype=np.int64)
        order, progress = np.arange(size), True
        while progress and self._matrix.cells[cells].all():
            progress = False
            for first in range(0, size, _ROWS_PER_CALL):
                deadline.check()
                batch = order[first : first + _ROWS_PER_CALL]
                progress |= propagation.sweep(self._matrix, batch, start, neighbours, changed, seen)
            order = order[::-1].copy()
        return bool(self.labels.min(initial=1))

    def _agenda(self, trail: int) -> Agenda:
        # Most of these arrays' pages are never touched, and so take no memory.
        pairs, breadth = self._table.size**2 // 2, self._table.tables.breadth
        heads, tails = np.zeros((2, URGENCIES), dtype=np.int64)
        return Agenda(
            state=np.zeros(STATE_CELLS, dtype=np.int64),
            urgency=np.minimum(URGENCIES * (1 - breadth / breadth[-1]), URGENCIES - 1).astype(np.uint8),
            rings=np.empty((URGENCIES, 1 << pairs.bit_length()), dtype=np.int32),
            heads=heads,
            tails=tails,
            waiting=np.zeros(len(self._matrix.cells), dtype=np.uint8),
            trail=np.empty(trail, dtype=np.int64),
        )

    def _search(self, pairs: Array, part: Array, deadline: Deadline) -> bool:
        matrix, size, tables = self._matrix, self._table.size, self._table.tables
        SEARCH_REGIONS.check(size)
        expect(_STEPS_PER_WORD * len(matrix.words) * 2 * len(pairs))  # Each pair has two branches.
        bases = len(tables.algebra.bases)
        agenda = self._agenda(trail=size**2 * bases // 2)
        decisions = np.empty((len(pairs) * bases, 3), dtype=np.int64)
        search = Backtracking(pairs, part, tables.breadth, np.ones(size + 1), decisions)
        while (outcome := propagation.backtrack(matrix, agenda, search, _STEPS_PER_CALL)) == PAUSED:
            deadline.check()
        return outcome == SOLVED
