"""A network as a full matrix: algebraic closure, and complete search over the algebra's Horn labels."""

import numpy as np

from spatialkg.limits import Limit
from spatialkg.reason.constraints import MATRIX_REGIONS, ConstraintTable
from spatialkg.reason.deadline import Deadline
from spatialkg.reason.kernels import expect
from spatialkg.reason.propagation import (
    DEPTH,
    PAUSED,
    SOLVED,
    Agenda,
    Backtracking,
    Matrix,
    backtrack,
    propagate,
)
from spatialkg.reason.tables import Array

__all__ = ["SEARCH_REGIONS", "DenseNetwork"]

SEARCH_REGIONS = Limit(2_000, "regions", "a network that is searched as a full matrix")

_ROWS_PER_CALL = 64
_STEPS_PER_CALL = 100
_FIRST_RUN = 2
_RUN_GROWTH = 1.5
_RING = 1 << 12


class DenseNetwork:
    """The matrix of a table, which its methods narrow in place."""

    def __init__(self, table: ConstraintTable) -> None:
        MATRIX_REGIONS.check(table.size)
        size, tables, algebra = table.size, table.tables, table.calculus.algebra
        expect(2 * size**3)
        unit = 8 if size <= 32 else 64
        stride, width = -(-size // unit) * unit, 8 * tables.dtype.itemsize
        cells = np.zeros((size, stride), dtype=tables.dtype)
        self.labels = cells[:, :size]
        _fill(self.labels, table)
        self._table = table
        lost = np.zeros(stride, dtype=tables.dtype)
        self._matrix = Matrix(
            size=size,
            stride=stride,
            cells=cells.reshape(-1),
            converse=tables.converse,
            images=tables.images.reshape(-1),
            bits=1 << np.arange(width, dtype=tables.dtype),
            silent=algebra.silent,
            lost=lost,
            lost_words=lost.view(np.int64),
            partly_lost=np.zeros_like(lost),
        )
        none = np.empty(0, dtype=np.int64)
        state = np.zeros(DEPTH + 1, dtype=np.int64)
        state[3] = size
        self._agenda = Agenda(state, none, np.arange(size), np.ones(size, dtype=bool), none)

    def close(self, deadline: Deadline) -> bool:
        """Enforce path consistency; False if a label becomes empty."""
        if not self.labels.all():
            return False
        while (outcome := propagate(self._matrix, self._agenda, _ROWS_PER_CALL)) == PAUSED:
            deadline.check()
        return outcome == SOLVED

    def solve(self, deadline: Deadline) -> bool:
        """Narrow a closed matrix until all its labels are Horn; False if the network is inconsistent.

        Only the constraints' own cells need deciding, as compositions of Horn labels are Horn.
        """
        table = self._table
        cells = table.sources.astype(np.int64) * self._matrix.stride + table.targets
        cells = cells[~table.tables.horn[self._matrix.cells[cells]]]
        return not len(cells) or self._search(cells, table.tables.horn_part, deadline)

    def instantiate(self, deadline: Deadline) -> None:
        """Narrow a solved matrix to base relations. It stays Horn, so no row is ever taken back."""
        size, stride = self._matrix.size, self._matrix.stride
        for row in range(size):
            self._search(row * stride + np.arange(row + 1, size), self._table.tables.base_part, deadline)

    def _search(self, cells: Array, part: Array, deadline: Deadline) -> bool:
        """Backtrack in runs of growing length, so that what failed in one is decided first in the next."""
        matrix, tables = self._matrix, self._table.tables
        SEARCH_REGIONS.check(matrix.size)
        expect(len(cells) * matrix.size**2)
        bases = len(tables.algebra.bases)
        trail = np.empty(matrix.size**2 * bases // 2, dtype=np.int64)
        agenda = self._agenda._replace(
            state=np.zeros_like(self._agenda.state), pairs=np.empty(_RING, np.int64), trail=trail
        )
        failures = np.ones(len(matrix.cells), dtype=np.float32)
        decisions = np.empty((len(cells) * bases, 3), dtype=np.int64)
        search = Backtracking(cells, part, tables.breadth, failures, decisions)
        calls: float = _FIRST_RUN
        while True:
            for call in range(int(calls)):
                deadline.check()
                if (outcome := backtrack(matrix, agenda, search, _STEPS_PER_CALL, call == 0)) != PAUSED:
                    return outcome == SOLVED
            calls *= _RUN_GROWTH


def _fill(matrix: Array, table: ConstraintTable) -> None:
    matrix[:] = table.calculus.universal
    for separation in table.separations.values():
        ends = separation.exempt_pairs.T
        exempt = matrix[ends[0], ends[1]]
        matrix[np.ix_(separation.regions, separation.regions)] &= separation.label
        matrix[ends[0], ends[1]] = matrix[ends[1], ends[0]] = exempt
    np.fill_diagonal(matrix, table.calculus.identity)
    said = table.labels != table.calculus.universal
    sources, targets, labels = table.sources[said], table.targets[said], table.labels[said]
    np.bitwise_and.at(matrix, (sources, targets), labels)
    np.bitwise_and.at(matrix, (targets, sources), table.tables.converse[labels])
