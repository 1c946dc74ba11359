"""Path consistency and backtracking on a dense matrix of labels, for any algebra of up to 16 base relations.

The rule is M[i, k] &= M[i, j] ∘ M[j, k] (Mackworth 1977), applied to a whole row i at once in code
without branches, which compiles to vector instructions. Two silent labels compose to the universal one,
so every triangle that can narrow anything has a side that is not silent, and only those need be pivots.
"""

from typing import NamedTuple

from spatialkg.reason.kernels import Kernel, subroutine
from spatialkg.reason.tables import Array

__all__ = [
    "DEPTH",
    "FAILED",
    "PAUSED",
    "SOLVED",
    "Agenda",
    "Backtracking",
    "Matrix",
    "backtrack",
    "propagate",
]

SOLVED, FAILED, PAUSED = range(3)

# Cells of ``Agenda.state``.
_PAIRS_HEAD, _PAIRS_TAIL, _ROWS_HEAD, _ROWS_TAIL, _TRAILED, _SIDE, _MIDDLE, _END, DEPTH = range(9)


class Matrix(NamedTuple):
    """A square matrix whose rows are padded to a multiple of eight bytes, and its algebra."""

    size: int
    stride: int
    cells: Array
    converse: Array
    images: Array
    """``images[label, base]``, padded to a multiple of eight bases."""
    bits: Array
    silent: int
    lost: Array
    """Room for what a row is about to lose, and two more views of it."""
    lost_words: Array
    partly_lost: Array


class Agenda(NamedTuple):
    """What has changed and is still to be propagated, and how to undo it."""

    state: Array
    pairs: Array
    """A ring of cells, of a power of two in length."""
    rows: Array
    """A ring of rows, each of which stands for all its cells."""
    row_waits: Array
    trail: Array
    """``cell << 16 | label`` before each change; empty if nothing is to be undone."""


class Backtracking(NamedTuple):
    """A search that narrows some cells until each is its own ``part``."""

    cells: Array
    part: Array
    breadth: Array
    """By label: how loose it is."""
    failures: Array
    """By cell: how often it was in a triangle that failed."""
    decisions: Array
    """A row per level: the cell, the label still to try there, and the length of the trail before."""


@subroutine
def _strike(out: Array, labels: Array, through: Array, images: Array, bits: Array) -> None:
    """out = labels without the images of eight base relations of ``through``."""
    b0, b1, b2, b3, b4, b5, b6, b7 = bits[0], bits[1], bits[2], bits[3], bits[4], bits[5], bits[6], bits[7]
    i0, i1, i2, i3 = images[0], images[1], images[2], images[3]
    i4, i5, i6, i7 = images[4], images[5], images[6], images[7]
    for k in range(len(out)):
        label = through[k]
        out[k] = labels[k] & ~(
            i0 * (label & b0 != 0)
            | i1 * (label & b1 != 0)
            | i2 * (label & b2 != 0)
            | i3 * (label & b3 != 0)
            | i4 * (label & b4 != 0)
            | i5 * (label & b5 != 0)
            | i6 * (label & b6 != 0)
            | i7 * (label & b7 != 0)
        )


@subroutine
def _assign(matrix: Matrix, agenda: Agenda, i: int, k: int, label: int) -> None:
    state, cell = agenda.state, i * matrix.stride + k
    if len(agenda.trail):
        agenda.trail[state[_TRAILED]] = cell << 16 | matrix.cells[cell]
        state[_TRAILED] += 1
    matrix.cells[cell] = label
    matrix.cells[k * matrix.stride + i] = matrix.converse[label]
    if state[_PAIRS_TAIL] - state[_PAIRS_HEAD] < len(agenda.pairs):
        agenda.pairs[state[_PAIRS_TAIL] & len(agenda.pairs) - 1] = i << 16 | k
        state[_PAIRS_TAIL] += 1
        return
    for row in (i, k):
        if not agenda.row_waits[row]:
            agenda.row_waits[row] = True
            agenda.rows[state[_ROWS_TAIL] % matrix.size] = row
            state[_ROWS_TAIL] += 1


@subroutine
def _revise(matrix: Matrix, agenda: Agenda, i: int, j: int) -> bool:
    """Narrow row ``i`` through ``j``; False if a label becomes empty."""
    stride, lost, width = matrix.stride, matrix.lost, len(matrix.bits)
    row, through = (
        matrix.cells[i * stride : i * stride + stride],
        matrix.cells[j * stride : j * stride + stride],
    )
    images = matrix.images[row[j] * width : row[j] * width + width]
    if width > 8:
        _strike(matrix.partly_lost, row, through, images[8:], matrix.bits[8:])
    _strike(lost, matrix.partly_lost if width > 8 else row, through, images, matrix.bits)
    per_word = 64 // width
    for word in range(len(matrix.lost_words)):
        if matrix.lost_words[word]:
            for k in range(word * per_word, word * per_word + per_word):
                if lost[k]:
                    if lost[k] == row[k]:
                        agenda.state[_SIDE], agenda.state[_MIDDLE], agenda.state[_END] = i, j, k
                        return False
                    _assign(matrix, agenda, i, k, row[k] ^ lost[k])
    return True


@subroutine
def _propagate(matrix: Matrix, agenda: Agenda, rows: int) -> int:
    state = agenda.state
    while True:
        while state[_PAIRS_HEAD] < state[_PAIRS_TAIL]:
            pair = agenda.pairs[state[_PAIRS_HEAD] & len(agenda.pairs) - 1]
            state[_PAIRS_HEAD] += 1
            i, j = pair >> 16, pair & 0xFFFF
            if not (_revise(matrix, agenda, i, j) and _revise(matrix, agenda, j, i)):
                return FAILED
        if state[_ROWS_HEAD] == state[_ROWS_TAIL]:
            return SOLVED
        if not rows:
            return PAUSED
        rows -= 1
        j = agenda.rows[state[_ROWS_HEAD] % matrix.size]
        state[_ROWS_HEAD] += 1
        agenda.row_waits[j] = False
        for i in range(matrix.size):
            pivot = i != j and matrix.cells[j * matrix.stride + i] & matrix.silent != matrix.silent
            if pivot and not _revise(matrix, agenda, i, j):
                return FAILED


@Kernel
def propagate(matrix: Matrix, agenda: Agenda, rows: int) -> int:
    """Work off the agenda, pausing after so many of its rows."""
    return _propagate(matrix, agenda, rows)


@subroutine
def _undo(matrix: Matrix, agenda: Agenda, length: int) -> None:
    state = agenda.state
    state[_PAIRS_HEAD] = state[_PAIRS_TAIL] = 0
    while state[_ROWS_HEAD] < state[_ROWS_TAIL]:
        agenda.row_waits[agenda.rows[state[_ROWS_HEAD] % matrix.size]] = False
        state[_ROWS_HEAD] += 1
    while state[_TRAILED] > length:
        state[_TRAILED] -= 1
        cell, label = agenda.trail[state[_TRAILED]] >> 16, agenda.trail[state[_TRAILED]] & 0xFFFF
        matrix.cells[cell] = label
        matrix.cells[cell % matrix.stride * matrix.stride + cell // matrix.stride] = matrix.converse[label]


@Kernel
def backtrack(matrix: Matrix, agenda: Agenda, search: Backtracking, steps: int, restart: bool) -> int:
    """Go on with a search for so many steps, from its first decision if it is to ``restart``.

    It takes the cell with the least breadth per failure (Boussemart et al. 2004), tries the label's
    part, and then the rest.
    """
    state, decisions, stride = agenda.state, search.decisions, matrix.stride
    if restart and state[DEPTH]:
        _undo(matrix, agenda, decisions[0, 2])
        state[DEPTH] = 0
    for _ in range(steps):
        cell, best = -1, 0.0
        for candidate in search.cells:
            label = matrix.cells[candidate]
            if search.part[label] != label and search.failures[candidate] > best * search.breadth[label]:
                cell, best = candidate, search.failures[candidate] / search.breadth[label]
        if cell < 0:
            return SOLVED
        choice = search.part[matrix.cells[cell]]
        depth = state[DEPTH]
        decisions[depth, 0], decisions[depth, 1] = cell, matrix.cells[cell] ^ choice
        decisions[depth, 2] = state[_TRAILED]
        state[DEPTH] += 1
        while True:
            _assign(matrix, agenda, cell // stride, cell % stride, choice)
            if _propagate(matrix, agenda, -1) == SOLVED:
                break
            i, j, k = state[_SIDE], state[_MIDDLE], state[_END]
            for a, b in ((i, j), (j, k), (i, k)):
                search.failures[a * stride + b] += 1
                search.failures[b * stride + a] += 1
            if not state[DEPTH]:
                return FAILED
            state[DEPTH] -= 1
            cell, choice = decisions[state[DEPTH], 0], decisions[state[DEPTH], 1]
            _undo(matrix, agenda, decisions[state[DEPTH], 2])
    return PAUSED
