"""An RCC8 network's constraints by region, laid out for the searches in ``paths``.

Constraint ``c`` has two arcs: ``2c`` from its source, and ``2c + 1`` from its target. Labels are kept by
arc, apart from the layout, so a constraint is switched off by making its label universal.
"""

from typing import NamedTuple

import numpy as np

from spatialkg.reason import rcc
from spatialkg.reason.constraints import ConstraintTable
from spatialkg.reason.kernels import Kernel
from spatialkg.reason.tables import Array

__all__ = ["APART", "KINDS", "ODD", "UP", "Adjacency", "Memberships", "arrange", "heights", "memberships"]

# A region's arcs are sorted by kind. An odd label, one outside D41, may be narrowed to anything, so
# its arcs lie where both UP..ODD (the wholes of a region) and ODD..APART (what is outside it) find them.
_OTHER, UP, ODD, APART, KINDS = range(5)


class Adjacency(NamedTuple):
    """The arcs of kind ``k`` from region ``r`` are at ``start[KINDS * r + k]`` up to the next start."""

    start: Array
    arc: Array
    target: Array


class Memberships(NamedTuple):
    """The separations that hold each region. A seat is one region's place in one separation."""

    start: Array
    """The seats of region ``r`` are ``start[r]`` up to ``start[r + 1]``."""
    region: Array
    group: Array
    """By seat: its separation, counted among separations."""
    arc: Array
    """By group: the arc that holds its label."""
    exempt: Array
    """Sorted keys ``seat * size + region`` of the exempt pairs, from the lower region's seat."""


def arrange(table: ConstraintTable) -> Adjacency:
    """Sort the arcs of a table's constraints by region and kind, and then by index."""
    labels = table.tables.labels
    odd = table.tables.hull != labels
    kinds = np.select(
        [odd, labels | rcc.PART == rcc.PART, labels | rcc.DISCRETE == rcc.DISCRETE], [ODD, UP, APART]
    )
    kinds[[0, rcc.ANY]] = KINDS
    start = np.zeros(KINDS * table.size + 2, dtype=np.int32)
    adjacency = Adjacency(start, np.empty(2 * len(table), np.int32), np.empty(2 * len(table), np.int32))
    _sort_arcs(
        table.sources, table.targets, table.binary_labels, kinds, kinds[table.tables.converse], adjacency
    )
    return adjacency


@Kernel
def _sort_arcs(
    sources: Array, targets: Array, labels: Array, kinds: Array, back_kinds: Array, out: Adjacency
) -> None:
    start = out.start
    for index in range(len(labels)):
        if kinds[labels[index]] != KINDS:
            start[KINDS * sources[index] + kinds[labels[index]] + 2] += 1
            start[KINDS * targets[index] + back_kinds[labels[index]] + 2] += 1
    for bucket in range(2, len(start)):
        start[bucket] += start[bucket - 1]
    for arc in range(2 * len(labels)):
        source, target, kind = sources[arc >> 1], targets[arc >> 1], kinds[labels[arc >> 1]]
        if arc & 1:
            source, target, kind = target, source, back_kinds[labels[arc >> 1]]
        if kind != KINDS:
            bucket = KINDS * source + kind + 1
            out.arc[start[bucket]] = arc
            out.target[start[bucket]] = target
            start[bucket] += 1


def heights(adjacency: Adjacency, size: int) -> Array:
    """For each region, the length of the longest chain of parts below it. Equal regions count as one."""
    height, leader, *scratch = np.zeros((8, size), dtype=np.int32)
    found, low, cursor, calls, stack, order = scratch
    _measure(adjacency, height, leader, found, low, cursor, calls, stack, order)
    by_region: Array = height[leader]
    return by_region


@Kernel
def _measure(
    adjacency: Adjacency,
    height: Array,
    leader: Array,
    found: Array,
    low: Array,
    cursor: Array,
    calls: Array,
    stack: Array,
    order: Array,
) -> None:
    """Tarjan's strong components over the UP arcs, then longest paths between their leaders."""
    start, target, size = adjacency.start, adjacency.target, len(height)
    clock = stacked = finished = 0
    for root in range(size):
        calls[0] = root
        depth = 0 if found[root] else 1
        while depth:
            region = calls[depth - 1]
            if not found[region]:
                clock += 1
                found[region] = low[region] = clock
                cursor[region] = start[KINDS * region + UP]
                stack[stacked] = region
                stacked += 1
            if cursor[region] < start[KINDS * region + ODD]:
                whole = target[cursor[region]]
                if found[whole]:
                    if low[whole] < low[region]:
                        low[region] = low[whole]
                    cursor[region] += 1
                else:
                    calls[depth] = whole
                    depth += 1
                continue
            depth -= 1
            while low[region] == found[region]:
                stacked -= 1
                member = stack[stacked]
                leader[member], low[member], order[finished] = region, size + 1, member
                finished += 1
    for position in range(size - 1, -1, -1):
        region = order[position]
        for slot in range(start[KINDS * region + UP], start[KINDS * region + ODD]):
            part, whole = leader[region], leader[target[slot]]
            if part != whole and height[whole] <= height[part]:
                height[whole] = height[part] + 1


def memberships(table: ConstraintTable) -> Memberships:
    """Index a table's separations by member."""
    separations, none = table.separations.values(), np.empty(0, np.int64)
    count = len(separations)
    seats = np.sort(
        np.concatenate([none, *(s.regions * count + group for group, s in enumerate(separations))])
    )
    region, group = np.divmod(seats, count or 1)
    exempt = [none]
    for number, separation in enumerate(separations):
        lower, upper = np.sort(separation.exempt_pairs).T
        exempt.append(seats.searchsorted(lower * count + number) * table.size + upper)
    start = np.bincount(region + 1, minlength=table.size + 1).cumsum(dtype=np.int32)
    arcs = 2 * np.array(list(table.separations), dtype=np.int32)
    return Memberships(
        start, region.astype(np.int32), group.astype(np.int32), arcs, np.sort(np.concatenate(exempt))
    )
