"""Path consistency and backtracking on a full matrix of labels, for algebras of up to 16 base relations.

The rule is M[i, k] &= M[i, j] ∘ M[j, k] (Mackworth 1977). It is applied to all of row i at once, a
64-bit word of labels at a time and without branches, which compiles to vector instructions.
"""

from typing import NamedTuple

import numpy as np

from spatialkg.reason.kernels import Kernel, subroutine
from spatialkg.reason.lookup_tables import Array

__all__ = [
    "PAUSED",
    "SOLVED",
    "STATE_CELLS",
    "URGENCIES",
    "Agenda",
    "Backtracking",
    "Matrix",
    "backtrack",
    "impose",
    "propagate",
    "sweep",
]

SOLVED, FAILED, PAUSED = range(3)
URGENCIES = 8

_TRAILED, _DEPTH, _SIDE, _MIDDLE, _END, _FAILURES, _RESTARTED_AT, _LAST_FAILED, STATE_CELLS = range(9)

# Each failure counts for a little more than the one before, so that old ones fade.
_INFLATION = 1.02
_RESCALE_AT = 1e100
_FIRST_RUN = 100


class Matrix(NamedTuple):
    """A square matrix whose rows are padded with zeros to whole words, and its algebra."""

    stride: int
    cells: Array
    words: Array
    """The same memory as ``cells``."""
    width: int
    """The bits of a cell."""
    ones: np.uint64
    """A word with 1 in each cell."""
    converse: Array
    images: Array
    """``images[label * width + base]`` is their composition."""
    lost: Array
    """Room for what a row is about to lose, by cell and by word; for half of that work; and for columns."""
    lost_words: Array
    partly_lost: Array
    columns: Array


class Agenda(NamedTuple):
    """The pairs whose change is still to be propagated, tight labels first, and how to undo changes."""

    state: Array
    urgency: Array
    """By label: its ring. The highest goes first, and a pair is at most once in each."""
    rings: Array
    heads: Array
    tails: Array
    waiting: Array
    """By cell above the diagonal: 1 + its highest ring, or 0."""
    trail: Array
    """``i << 32 | j << 16 | label`` before each change; empty if nothing is to be undone."""


class Backtracking(NamedTuple):
    """A search that narrows some pairs until each label is its own ``part``."""

    pairs: Array
    part: Array
    breadth: Array
    weights: Array
    """By region: how much it took part in failures. One more holds the weight of the next failure."""
    decisions: Array
    """A row per level: the pair, the label still to try there, and the length of the trail before."""


@subroutine
def _strike(out: Array, labels: Array, through: Array, images: Array, shift: int, ones: np.uint64) -> None:
    """out = labels without the images of the eight base relations of ``through`` from ``shift`` on."""
    i0, i1, i2, i3 = images[0], images[1], images[2], images[3]
    i4, i5, i6, i7 = images[4], images[5], images[6], images[7]
    for word in range(len(out)):
        bits = through[word] >> shift
        low = (bits & ones) * i0 | (bits >> 1 & ones) * i1 | (bits >> 2 & ones) * i2 | (bits >> 3 & ones) * i3
        high = (bits >> 4 & ones) * i4 | (bits >> 5 & ones) * i5 | (bits >> 6 & ones) * i6
        out[word] = labels[word] & ~(low | high | (bits >> 7 & ones) * i7)


@subroutine
def _find_lost(matrix: Matrix, i: int, j: int) -> None:
    count, first = len(matrix.lost_words), matrix.cells[i * matrix.stride + j] * matrix.width
    row, through = matrix.words[i * count : i * count + count], matrix.words[j * count : j * count + count]
    if matrix.width > 8:
        _strike(matrix.partly_lost, row, through, matrix.images[first + 8 :], 8, matrix.ones)
        row = matrix.partly_lost
    _strike(matrix.lost_words, row, through, matrix.images[first:], 0, matrix.ones)


@Kernel
def sweep(matrix: Matrix, order: Array, start: Array, neighbours: Array, changed: Array, seen: Array) -> bool:
    """Narrow each row in ``order`` through its neighbours' rows, without mirroring; True if any changed.

    With distributive labels the closure is the intersection over all paths of constraints, which is
    where repeated sweeps end. ``changed`` and ``seen`` stamp each row's last change and last visit.
    """
    count, lost, progress = len(matrix.lost_words), matrix.lost_words, False
    clock = seen[-1]
    for i in order:
        clock += 1
        row = matrix.words[i * count : i * count + count]
        for j in neighbours[start[i] : start[i + 1]]:
            if changed[j] >= seen[i]:
                _find_lost(matrix, i, j)
                anything = lost[0]
                for word in range(count):
                    anything |= lost[word]
                if anything:
                    for word in range(count):
                        row[word] ^= lost[word]
                    changed[i], progress = clock, True
        seen[i] = clock
    seen[-1] = clock
    return progress


@subroutine
def _assign(matrix: Matrix, agenda: Agenda, i: int, j: int, label: int) -> None:
    cell, mirror = i * matrix.stride + j, j * matrix.stride + i
    if len(agenda.trail):
        agenda.trail[agenda.state[_TRAILED]] = i << 32 | j << 16 | matrix.cells[cell]
        agenda.state[_TRAILED] += 1
    matrix.cells[cell], matrix.cells[mirror] = label, matrix.converse[label]
    ring, upper = agenda.urgency[label], cell if i < j else mirror
    if agenda.waiting[upper] <= ring:
        agenda.waiting[upper] = ring + 1
        agenda.rings[ring, agenda.tails[ring] & agenda.rings.shape[1] - 1] = (
            i << 16 | j if i < j else j << 16 | i
        )
        agenda.tails[ring] += 1


@Kernel
def impose(matrix: Matrix, agenda: Agenda, rows: Array) -> bool:
    """Intersect cells with rows of source, target and label; False if one becomes empty."""
    for row in range(len(rows)):
        i, j = rows[row, 0], rows[row, 1]
        label = rows[row, 2] & matrix.cells[i * matrix.stride + j]
        if not label:
            return False
        if label != matrix.cells[i * matrix.stride + j]:
            _assign(matrix, agenda, i, j, label)
    return True


@subroutine
def _propagate(matrix: Matrix, agenda: Agenda, pairs: int) -> int:
    heads, tails, lost, columns = agenda.heads, agenda.tails, matrix.lost, matrix.columns
    per_word = 8 if matrix.width == 8 else 4
    while pairs:
        pairs -= 1
        ring = URGENCIES - 1
        while heads[ring] == tails[ring]:
            heads[ring] = tails[ring] = 0
            if not ring:
                return SOLVED
            ring -= 1
        pair = agenda.rings[ring, heads[ring] & agenda.rings.shape[1] - 1]
        heads[ring] += 1
        i, j = pair >> 16, pair & 0xFFFF
        turns = 2 if agenda.waiting[i * matrix.stride + j] else 0
        agenda.waiting[i * matrix.stride + j] = 0
        for _ in range(turns):
            _find_lost(matrix, i, j)
            count = 0
            for word in range(len(matrix.lost_words)):
                if matrix.lost_words[word]:
                    for k in range(word * per_word, word * per_word + per_word):
                        columns[count] = k
                        count += lost[k] != 0
            for k in columns[:count]:
                label = matrix.cells[i * matrix.stride + k] - lost[k]
                if not label:
                    agenda.state[_SIDE], agenda.state[_MIDDLE], agenda.state[_END] = i, j, k
                    return FAILED
                _assign(matrix, agenda, i, k, label)
            i, j = j, i
    return PAUSED


@Kernel
def propagate(matrix: Matrix, agenda: Agenda, pairs: int) -> int:
    """Work off the agenda, pausing after so many pairs."""
    return _propagate(matrix, agenda, pairs)


@subroutine
def _undo(matrix: Matrix, agenda: Agenda, length: int) -> None:
    """Restore the labels as they were at a length of the trail. All that waits was changed since."""
    for position in range(agenda.state[_TRAILED] - 1, length - 1, -1):
        entry = agenda.trail[position]
        i, j, label = entry >> 32, entry >> 16 & 0xFFFF, entry & 0xFFFF
        cell, mirror = i * matrix.stride + j, j * matrix.stride + i
        matrix.cells[cell], matrix.cells[mirror] = label, matrix.converse[label]
        agenda.waiting[cell] = agenda.waiting[mirror] = 0
    agenda.state[_TRAILED] = length
    for ring in range(URGENCIES):
        agenda.heads[ring] = agenda.tails[ring] = 0


@subroutine
def _choose(matrix: Matrix, search: Backtracking, last_failed: int) -> int:
    """The undecided pair that failed last (Lecoutre et al. 2009), or else has most weight for its breadth."""
    chosen, best = -1, -1.0
    for pair in range(len(search.pairs)):
        i, j = search.pairs[pair, 0], search.pairs[pair, 1]
        label = matrix.cells[i * matrix.stride + j]
        if search.part[label] != label:
            if pair == last_failed:
                return pair
            weight = search.weights[i] * search.weights[j]
            if weight > best * search.breadth[label]:
                chosen, best = pair, weight / search.breadth[label]
    return chosen


@Kernel
def backtrack(matrix: Matrix, agenda: Agenda, search: Backtracking, steps: int) -> int:
    """Go on with a search for so many steps. Each tries a label's part and, if that fails, the rest.

    It starts afresh whenever the failures have grown by half, with the weights that they left.
    """
    state, decisions, weights = agenda.state, search.decisions, search.weights
    for _ in range(steps):
        if state[_DEPTH] and state[_FAILURES] > 1.5 * state[_RESTARTED_AT] + _FIRST_RUN:
            _undo(matrix, agenda, decisions[0, 2])
            state[_DEPTH], state[_RESTARTED_AT] = 0, state[_FAILURES]
        pair = _choose(matrix, search, state[_LAST_FAILED] - 1)
        if pair < 0:
            return SOLVED
        label = matrix.cells[search.pairs[pair, 0] * matrix.stride + search.pairs[pair, 1]]
        choice, depth = search.part[label], state[_DEPTH]
        decisions[depth, 0], decisions[depth, 1], decisions[depth, 2] = pair, label ^ choice, state[_TRAILED]
        state[_DEPTH] += 1
        while True:
            i, j = search.pairs[pair, 0], search.pairs[pair, 1]
            _assign(matrix, agenda, i, j, choice)
            if _propagate(matrix, agenda, -1) == SOLVED:
                break
            if not state[_DEPTH]:
                return FAILED
            state[_FAILURES] += 1
            state[_LAST_FAILED] = state[_LAST_FAILED] or pair + 1
            for region in (i, j, state[_SIDE], state[_MIDDLE], state[_END]):
                weights[region] += weights[-1]
            weights[-1] *= _INFLATION
            if weights[-1] > _RESCALE_AT:
                for region in range(len(weights)):
                    weights[region] = 1 + weights[region] / _RESCALE_AT**0.5
            state[_DEPTH] -= 1
            pair, choice = decisions[state[_DEPTH], 0], decisions[state[_DEPTH], 1]
            _undo(matrix, agenda, decisions[state[_DEPTH], 2])
        if state[_LAST_FAILED] == pair + 1 or not state[_DEPTH]:
            state[_LAST_FAILED] = 0
    return PAUSED
