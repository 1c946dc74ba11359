"""An RCC8 network's constraints by region, laid out for the searches in ``paths``.

Constraint ``c`` has two arcs: ``2c`` from its source, and ``2c + 1`` from its target. Each has a slot in
its region's list. Regions are renumbered so that a whole and its parts lie together in memory, which
makes the searches of a large map ten times as fast as in a random order.
"""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from spatialkg.reason import rcc
from spatialkg.reason.calculus import RCC8
from spatialkg.reason.constraints import ConstraintTable
from spatialkg.reason.kernels import Kernel
from spatialkg.reason.lookup_tables import Array, tables

__all__ = ["APART", "EITHER", "KINDS", "UP", "Adjacency", "Layout", "Memberships", "lay_out", "memberships"]

# A region's arcs are sorted by kind. A label outside D41 may be narrowed to anything, so its arcs lie where
# both UP..EITHER (the wholes of a region) and EITHER..APART (what is outside it) find them.
_OTHER, UP, EITHER, APART, KINDS = range(5)


class Adjacency(NamedTuple):
    """The arcs of kind ``k`` from region ``r`` have the slots from ``start[KINDS * r + k]`` on."""

    start: Array
    target: Array


@dataclass(frozen=True)
class Layout:
    """A table's arcs. ``adjacency`` and ``height`` are in the new numbering."""

    adjacency: Adjacency
    slots: Array
    """By constraint: the slots of its two arcs. Those that say nothing of a pair have slots of no region."""
    number: Array
    """By region: its new number."""
    height: Array
    """The length of the longest chain of parts below each region. Equal regions count as one."""


class Memberships(NamedTuple):
    """The separations that hold each region. A seat is one region's place in one separation."""

    start: Array
    """The seats of region ``r`` are ``start[r]`` up to ``start[r + 1]``."""
    region: Array
    group: Array
    """By seat: its separation, counted among separations."""
    slot: Array
    """By group: the slot that holds its label."""
    exempt: Array
    """Sorted keys ``seat * size + region`` of the exempt pairs, from the lower region's seat."""


def lay_out(table: ConstraintTable) -> Layout:
    """Renumber a table's regions, and sort its arcs by region, kind and index."""
    number, height = _numbering(table)
    # The row of a separation names region 0, which an empty network lacks.
    sources, targets = (number[ends] if table.size else ends for ends in (table.sources, table.targets))
    return Layout(*_arrange(table.size, sources, targets, table.binary_labels), number, height)


def _numbering(table: ConstraintTable) -> tuple[Array, Array]:
    """Each region's new number, and the heights in that order."""
    labels = table.binary_labels
    nested = (_kinds() == UP).any(axis=1)[labels]
    wholes, _ = _arrange(table.size, table.sources[nested], table.targets[nested], labels[nested])
    leader, order, *scratch = np.zeros((7, table.size), dtype=np.int32)
    _find_equals(wholes, leader, order, *scratch)
    height, number = np.zeros((2, table.size), dtype=np.int32)
    parent, extent = np.zeros((2, table.size), dtype=np.int32)
    _tour(wholes, leader, order, height, parent, extent, number)
    height[number] = height[leader]
    return number, height


@cache
def _kinds() -> Array:
    """By label: the kinds of its two arcs, or KINDS for none."""
    rcc8 = tables(RCC8.algebra)
    part, discrete = (rcc8.labels | label == label for label in (rcc.PART, rcc.DISCRETE))
    kinds = np.select([rcc8.hull != rcc8.labels, part, discrete], [EITHER, UP, APART], _OTHER)
    kinds[[0, rcc.ANY]] = KINDS
    return np.column_stack([kinds, kinds[rcc8.converse]])


def _arrange(size: int, sources: Array, targets: Array, labels: Array) -> tuple[Adjacency, Array]:
    adjacency = Adjacency(np.zeros(KINDS * size + 3, np.int32), np.empty(2 * len(labels), np.int32))
    slots = np.empty_like(adjacency.target)
    _sort_arcs(sources, targets, labels, _kinds(), adjacency, slots)
    return adjacency, slots.reshape(-1, 2)


@Kernel
def _sort_arcs(
    sources: Array, targets: Array, labels: Array, kinds: Array, out: Adjacency, slots: Array
) -> None:
    """A counting sort, in which ``slots`` first holds each arc's bucket."""
    start = out.start
    for arc in range(len(slots)):
        region, kind = targets[arc >> 1] if arc & 1 else sources[arc >> 1], kinds[labels[arc >> 1], arc & 1]
        slots[arc] = len(start) - 3 if kind == KINDS else KINDS * region + kind
        start[slots[arc] + 2] += 1
    for bucket in range(2, len(start)):
        start[bucket] += start[bucket - 1]
    for arc in range(len(slots)):
        bucket = slots[arc] + 1
        slots[arc] = start[bucket]
        start[bucket] += 1
    for arc in range(len(slots)):
        out.target[slots[arc]] = sources[arc >> 1] if arc & 1 else targets[arc >> 1]


@Kernel
def _find_equals(
    adjacency: Adjacency,
    leader: Array,
    order: Array,
    found: Array,
    low: Array,
    cursor: Array,
    calls: Array,
    stack: Array,
) -> None:
    """Tarjan's strong components over the UP arcs: each region's leader, and an order with wholes first."""
    start, target, size = adjacency.start, adjacency.target, len(leader)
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
            if cursor[region] < start[KINDS * region + EITHER]:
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


@Kernel
def _tour(
    adjacency: Adjacency,
    leader: Array,
    order: Array,
    height: Array,
    parent: Array,
    extent: Array,
    number: Array,
) -> None:
    """Find the leaders' heights, hang each region under one whole, and number that forest in preorder."""
    start, target = adjacency
    for position in range(len(order) - 1, -1, -1):
        region = order[position]
        parent[region] = region
        for slot in range(start[KINDS * region + UP], start[KINDS * region + EITHER]):
            part, whole = leader[region], leader[target[slot]]
            if part != whole:
                parent[region] = target[slot]
                if height[whole] <= height[part]:
                    height[whole] = height[part] + 1
        extent[region] += 1
        if parent[region] != region:
            extent[parent[region]] += extent[region]
    # Once a region has its number, its extent gives way to the next number that is free below it.
    free = 0
    for region in order:
        if parent[region] == region:
            number[region] = free
            free += extent[region]
        else:
            number[region] = extent[parent[region]]
            extent[parent[region]] += extent[region]
        extent[region] = number[region] + 1


def memberships(table: ConstraintTable, layout: Layout) -> Memberships:
    """Index a table's separations by member, in the layout's numbering."""
    count, number = len(table.separations), layout.number.astype(np.int64)
    groups, none = list(enumerate(table.separations.values())), np.empty(0, np.int64)
    seats = np.sort(np.concatenate([none, *(number[each.regions] * count + group for group, each in groups)]))
    exempt = [none]
    for group, separation in groups:
        lower, upper = np.sort(number[separation.exempt_pairs]).T
        exempt.append(seats.searchsorted(lower * count + group) * table.size + upper)
    region, group_of = np.array(np.divmod(seats, count or 1), dtype=np.int32)
    start = np.bincount(region + 1, minlength=table.size + 1).cumsum(dtype=np.int32)
    return Memberships(
        start, region, group_of, layout.slots[list(table.separations), 0], np.sort(np.concatenate(exempt))
    )
