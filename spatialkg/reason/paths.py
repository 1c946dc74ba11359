"""Searches along the asserted constraints of a network whose labels are in D41.

A D41 label is a conjunction of atoms (connected, shares a part, part, interior part, and the converses
of the last two) and negated atoms. An atom follows only along a path that goes down to parts, takes at
most one step sideways, and goes up to wholes, and on a map few regions lie along such paths. The atoms
that follow are a scenario unless a constraint denies one of them. So the network is consistent exactly
if none does, and a path with the constraint that denies it is a conflict.
"""

from typing import NamedTuple

from spatialkg.reason import rcc
from spatialkg.reason.adjacency import APART, EITHER, KINDS, UP, Adjacency, Memberships
from spatialkg.reason.calculus import RCC8
from spatialkg.reason.kernels import Kernel, subroutine
from spatialkg.reason.lookup_tables import Array

__all__ = [
    "NOTHING",
    "STRENGTHS",
    "Laws",
    "Search",
    "Trace",
    "admit_arcs",
    "fill_row",
    "find_denial",
    "list_connected",
    "narrow",
]

NOTHING = -1
STRENGTHS = 4
"""Connected to, sharing a part with, part of, interior part of: each implies those before it."""

_ATOM = {name: 1 << position for position, name in enumerate(RCC8.algebra.atoms)}
_CONNECTED, _SHARES_PART, _PART = _ATOM["connected"], _ATOM["shares_part"], _ATOM["part"]
_HAS_PART, _INTERIOR_PART = _ATOM["has_part"], _ATOM["interior_part"]
_SAME = _CONNECTED | _SHARES_PART | _PART | _HAS_PART
_ANY = rcc.ANY
_NO_CEILING = 2**31 - 1


class Laws(NamedTuple):
    """RCC8 by look-up. A set of atoms is a bit mask too."""

    compose: Array
    converse: Array
    asserts: Array
    """By label: the atoms that it implies."""
    denies: Array
    """By label: the atoms that it rules out."""
    holds: Array
    """By atoms: the label of their conjunction."""
    chain: Array
    """``chain[atoms, label]``: the atoms that their composition implies."""


class Trace(NamedTuple):
    """What a search from one region has reached, and its steps, each of which gained an atom."""

    atoms: Array
    """By region: the atoms that hold from the origin to it."""
    regions: Array
    counts: Array
    """The numbers of regions and of steps."""
    steps: Array
    """A row per step: its region, its atoms, the step before it and the slot of the arc between."""


class Search(NamedTuple):
    """A network with room to search it."""

    laws: Laws
    adjacency: Adjacency
    seats: Memberships
    labels: Array
    """By slot. A constraint is switched off by making its labels universal."""
    height: Array
    forward: Trace
    backward: Trace
    first_seat: Array
    """``first_seat[group, strength]`` starts a list of the seats that ``forward`` has reached."""
    next_seat: Array
    culprit: Array
    """After a conflict: a region of ``forward``, the slot of an arc from it or NOTHING, and its end."""


@subroutine
def _reach(search: Search, trace: Trace, origin: int, descend: bool, ceiling: int) -> None:
    """Trace the wholes of ``origin``, or with ``descend`` all that is connected to it, up to a height."""
    start, targets = search.adjacency
    atoms, regions, counts, steps = trace
    labels, chain, height = search.labels, search.laws.chain, search.height
    for position in range(counts[0]):
        atoms[regions[position]] = 0
    needed = _CONNECTED if descend else _PART
    regions[0] = steps[0, 0] = origin
    atoms[origin] = steps[0, 1] = _SAME
    reached = taken = 1
    step = 0
    while step < taken:
        bucket, held = KINDS * steps[step, 0], steps[step, 1]
        inside = descend and held & _HAS_PART != 0
        first, last = (bucket, bucket + KINDS) if inside else (bucket + UP, bucket + APART)
        for slot in range(start[first], start[last]):
            gained, region = chain[held, labels[slot]], targets[slot]
            if gained & needed and gained & ~atoms[region] and height[region] <= ceiling:
                if not atoms[region]:
                    regions[reached] = region
                    reached += 1
                atoms[region] |= gained
                steps[taken, 0], steps[taken, 1] = region, gained
                steps[taken, 2], steps[taken, 3] = step, slot
                taken += 1
        step += 1
    counts[0], counts[1] = reached, taken


@subroutine
def _reach_forward(search: Search, origin: int, descend: bool, ceiling: int) -> None:
    """Trace from ``origin``, and list the reached members of each separation by strength."""
    trace, seats = search.forward, search.seats
    listed = trace.counts[0] if len(seats.group) else 0
    for position in range(listed):
        region = trace.regions[position]
        for seat in range(seats.start[region], seats.start[region + 1]):
            for strength in range(STRENGTHS):
                search.first_seat[seats.group[seat], strength] = NOTHING
    _reach(search, trace, origin, descend, ceiling)
    for position in range(trace.counts[0] if len(seats.group) else 0):
        region = trace.regions[position]
        held = trace.atoms[region]
        strength = 3 if held & _INTERIOR_PART else 2 if held & _PART else 1 if held & _SHARES_PART else 0
        for seat in range(seats.start[region], seats.start[region + 1]):
            search.next_seat[seat] = search.first_seat[seats.group[seat], strength]
            search.first_seat[seats.group[seat], strength] = seat


@subroutine
def _rival(search: Search, seat: int) -> int:
    """Of the members separated from the one at ``seat``, that which the origin is most strongly in."""
    seats = search.seats
    region, exempt = seats.region[seat], seats.exempt
    for strength in range(STRENGTHS - 1, -1, -1):
        other_seat = search.first_seat[seats.group[seat], strength]
        while other_seat != NOTHING:
            other: int = seats.region[other_seat]
            size = len(search.height)
            key = seat * size + other if region < other else other_seat * size + region
            low, high = 0, len(exempt)
            while low < high:
                middle = (low + high) >> 1
                low, high = (middle + 1, high) if exempt[middle] < key else (low, middle)
            if other != region and (low == len(exempt) or exempt[low] != key):
                return other
            other_seat = search.next_seat[other_seat]
    return NOTHING


@subroutine
def _across(search: Search, region: int, slot: int) -> int:
    """The relation of the origin to the end of an arc from a reached region."""
    laws = search.laws
    label: int = laws.compose[laws.holds[search.forward.atoms[region]], search.labels[slot]]
    return label


@subroutine
def _telling_slots(search: Search, region: int, descend: bool) -> tuple[int, int]:
    """The arcs from a reached region that can deny an atom: all from a part, else those to outsiders."""
    start, bucket = search.adjacency.start, KINDS * region
    inside = descend and search.forward.atoms[region] & _HAS_PART != 0
    return start[bucket if inside else bucket + EITHER], start[bucket + KINDS]


@subroutine
def _blame(search: Search, region: int, slot: int, end: int) -> None:
    search.culprit[0], search.culprit[1], search.culprit[2] = region, slot, end


@subroutine
def _probe(search: Search, source: int, target: int, label: int, descend: bool) -> int:
    """Narrow ``label`` by the paths that leave ``source`` by atoms and come down to ``target``.

    With ``descend`` that finds every atom between the two, and every denial but "has (interior) part".
    """
    laws, forward, backward, seats = search.laws, search.forward, search.backward, search.seats
    _reach_forward(search, source, descend, _NO_CEILING)
    _reach(search, backward, target, False, _NO_CEILING)
    for position in range(backward.counts[0]):
        whole = backward.regions[position]
        down = laws.converse[laws.holds[backward.atoms[whole]]]
        label &= laws.compose[laws.holds[forward.atoms[whole]], down]
        if not label:
            _blame(search, whole, NOTHING, whole)
            return 0
    for position in range(backward.counts[0]):
        whole = backward.regions[position]
        down = laws.converse[laws.holds[backward.atoms[whole]]]
        for seat in range(seats.start[whole], seats.start[whole + 1]):
            region, slot = _rival(search, seat), seats.slot[seats.group[seat]]
            if region != NOTHING:
                label &= laws.compose[_across(search, region, slot), down]
                if not label:
                    _blame(search, region, slot, whole)
                    return 0
    for position in range(forward.counts[0]):
        region = forward.regions[position]
        first, last = _telling_slots(search, region, descend)
        for slot in range(first, last):
            whole = search.adjacency.target[slot]
            if backward.atoms[whole]:
                down = laws.converse[laws.holds[backward.atoms[whole]]]
                label &= laws.compose[_across(search, region, slot), down]
                if not label:
                    _blame(search, region, slot, whole)
                    return 0
    return label


@subroutine
def _narrow(search: Search, source: int, target: int, label: int, exact: bool) -> int:
    """What is left of a D41 label: if not ``exact``, only enough to tell whether anything is.

    Parts are searched only where that takes them, and from the lower side if either will do.
    """
    laws, probed = search.laws, False
    for turn in range(2):
        lower = search.height[source] + turn <= search.height[target]
        descend = (
            exact or laws.asserts[label] & _PART != 0 or (lower and laws.denies[label] & _SHARES_PART != 0)
        )
        if descend or (turn and not probed):
            probed = True
            left = _probe(search, source, target, label, descend)
            if not left:
                return 0
            if exact:
                label = left
        source, target, label = target, source, laws.converse[label]
    return label


@Kernel
def narrow(search: Search, source: int, target: int, label: int, exact: bool) -> int:
    """The part of a D41 label that can be added, or, if not ``exact``, any label if some part can.

    If none can, ``culprit`` says why.
    """
    return _narrow(search, source, target, label, exact)


@Kernel
def admit_arcs(search: Search, rows: Array, mentioned: Array) -> int:
    """Switch on constraints, as rows of source, target, label and two slots, until one does not fit.

    Returns how many did. A region that is not yet ``mentioned`` by any can be put anywhere.
    """
    for row in range(len(rows)):
        source, target, label = rows[row, 0], rows[row, 1], rows[row, 2]
        if label != _ANY:
            free = not (mentioned[source] and mentioned[target])
            if not label or not (free or _narrow(search, source, target, label, False)):
                return row
            search.labels[rows[row, 3]], search.labels[rows[row, 4]] = label, search.laws.converse[label]
            mentioned[source] = mentioned[target] = True
    return len(rows)


@Kernel
def find_denial(search: Search, origins: Array) -> int:
    """The position of the first origin with a constraint that denies an atom which follows, or NOTHING."""
    start, targets = search.adjacency
    denies, labels, height, seats = search.laws.denies, search.labels, search.height, search.seats
    atoms = search.forward.atoms
    for position in range(len(origins)):
        origin = origins[position]
        descend = seats.start[origin] < seats.start[origin + 1]
        ceiling = _NO_CEILING if descend else NOTHING
        # A part is no higher than its whole, and contact is looked for from the lower side alone.
        for slot in range(start[KINDS * origin], start[KINDS * origin + KINDS]):
            denied, end = denies[labels[slot]], targets[slot]
            # A region in the interior of its own part is found at the NTPP arc of that cycle.
            idle = search.laws.asserts[labels[slot]] & _HAS_PART != 0 and denied & _PART == 0
            if denied & _INTERIOR_PART and height[end] >= height[origin] and not idle:
                descend |= denied & _SHARES_PART != 0
                if height[end] > ceiling:
                    ceiling = height[end]
        if ceiling == NOTHING:
            continue
        _reach_forward(search, origin, descend, ceiling)
        for slot in range(start[KINDS * origin], start[KINDS * origin + KINDS]):
            if atoms[targets[slot]] & denies[labels[slot]]:
                _blame(search, targets[slot], slot, origin)
                return position
        for seat in range(seats.start[origin], seats.start[origin + 1]):
            region, slot = _rival(search, seat), seats.slot[seats.group[seat]]
            if region != NOTHING and atoms[region] & denies[labels[slot]]:
                _blame(search, region, slot, origin)
                return position
    return NOTHING


@subroutine
def _separate(search: Search, region: int) -> int:
    """What the atoms that were reached and the separations say of the origin's relation to a region."""
    seats = search.seats
    label: int = search.laws.holds[search.forward.atoms[region]]
    for seat in range(seats.start[region], seats.start[region + 1]):
        rival = _rival(search, seat)
        if rival != NOTHING:
            label &= _across(search, rival, seats.slot[seats.group[seat]])
    return label


@Kernel
def fill_row(search: Search, origin: int, row: Array, queue: Array, queued: Array) -> None:
    """The relation of ``origin`` to every region.

    Composition distributes over intersection in D41, so that is the intersection over all paths, which
    relaxation finds as it finds shortest paths.
    """
    start, targets = search.adjacency
    _reach_forward(search, origin, True, _NO_CEILING)
    head = tail = 0
    for region in range(len(row)):
        row[region] = _separate(search, region)
        queued[region] = row[region] != _ANY
        if queued[region]:
            queue[tail] = region
            tail += 1
    while head < tail:
        via = queue[head % len(queue)]
        head += 1
        queued[via] = False
        for slot in range(start[KINDS * via], start[KINDS * via + KINDS]):
            end, allowed = targets[slot], search.laws.compose[row[via], search.labels[slot]]
            if row[end] & ~allowed:
                row[end] &= allowed
                if not queued[end]:
                    queued[end] = True
                    queue[tail % len(queue)] = end
                    tail += 1


@Kernel
def list_connected(search: Search, origin: int, names: Array, row: Array, keys: Array) -> tuple[int, int]:
    """Write ``(lower * size + upper) << 8 | label`` for the connected pairs of each region from ``origin``.

    Regions are written by their ``names``. A pair comes twice, with what ``_probe`` finds from either
    side. Stops when ``keys`` may run out, and returns the next origin and the number of keys.
    """
    start, targets = search.adjacency
    laws, atoms, regions, size = search.laws, search.forward.atoms, search.forward.regions, len(row)
    written = 0
    while origin < size and written + size <= len(keys):
        _reach_forward(search, origin, True, _NO_CEILING)
        count = search.forward.counts[0]
        for position in range(count):
            row[regions[position]] = _separate(search, regions[position])
        for position in range(count):
            first, last = _telling_slots(search, regions[position], True)
            for slot in range(first, last):
                if atoms[targets[slot]]:
                    row[targets[slot]] &= _across(search, regions[position], slot)
        # Denials pass down to parts. Wholes were reached after their parts going up, and before going down.
        changed, sweep = True, 0
        while changed:
            changed, sweep = False, sweep + 1
            for position in range(count):
                part = regions[count - 1 - position if sweep & 1 else position]
                for slot in range(start[KINDS * part + UP], start[KINDS * part + APART]):
                    if atoms[targets[slot]]:
                        allowed = laws.compose[row[targets[slot]], laws.converse[search.labels[slot]]]
                        changed |= row[part] & ~allowed != 0
                        row[part] &= allowed
        for position in range(1, count):
            source, target, label = names[origin], names[regions[position]], row[regions[position]]
            if source < target:
                keys[written] = (source * size + target) << 8 | label
            else:
                keys[written] = (target * size + source) << 8 | laws.converse[label]
            written += 1
        origin += 1
    return origin, written
