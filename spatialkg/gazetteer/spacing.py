"""Which places two names mean, when one is said to lie at some distance from the other."""

import math
from itertools import islice

from spatialkg.gazetteer.entry import DIVISIONS, SETTLEMENTS, Entry, Kind
from spatialkg.gazetteer.namesakes import FAMOUS, HAMLET, LISTED, WELL_KNOWN, Namesake, Namesakes
from spatialkg.gazetteer.nesting import Nesting, Standing
from spatialkg.geometry.geodesy import rough_km

__all__ = ["adjoin", "beside", "is_wild_miss", "space"]

_LOCAL_KM = 300
"""Namesakes seldom lie within this distance of each other by chance."""

_NEIGHBOURING_KM = 100
_SLACK_KM = 10
_OVERSEAS_KM = 3000
_MOST = 60
_GROSS_ERROR = 6
_KM_PER_INHABITANT = 0.03
"""A town is located from landmarks up to so far away: 300 km for 10,000 people."""


def space(located: Namesakes, reference: Namesakes, km: float) -> Nesting:
    """The readings of "``located`` is ``km`` from ``reference``". Only a short distance confirms one.

    If all the places of one name are far from all those of the other, a much-used name is an unlisted place.

    >>> from spatialkg.gazetteer import Gazetteer
    >>> names = map(Gazetteer().namesakes, ["Cambridge", "Kitchener"])
    >>> space(*names, km=20).pairs[0][0].country
    'CA'
    """
    if not (located and reference):
        return Nesting(Standing.OPEN)
    if _is_only_a_county(located):
        return Nesting(Standing.NEW_PART)
    apart = {
        (a, b): rough_km(a.entry.point, b.entry.point)
        for a in _plausible(located)
        for b in _plausible(reference)
        if a != b and a.entry.point and b.entry.point
    }
    fitting = [
        (a.entry, b.entry)
        for (a, b), found in apart.items()
        if abs(found - km) <= km / 2 + _SLACK_KM + b.entry.radius_km
        and (a in located.likely or b in reference.likely or km <= _NEIGHBOURING_KM / 2)
    ]
    if fitting and km <= _LOCAL_KM:
        return Nesting(Standing.CONFIRMED, tuple(fitting))
    if fitting or min(apart.values(), default=math.inf) <= 3 * (km + _SLACK_KM):
        return Nesting(Standing.OPEN)
    gap = min(_gap_km(a.entry, b.entry) for a in located.likely for b in reference.likely)
    remote = km <= _NEIGHBOURING_KM and gap > _LOCAL_KM
    for name, standing in ((located, Standing.NEW_PART), (reference, Standing.NEW_WHOLE)):
        unlisted = (remote and _is_much_used(name)) or _is_beyond_reach(name, name.ranked[0], gap, km)
        if unlisted and not name.settled:
            return Nesting(standing)
    return Nesting(Standing.OPEN)


def beside(located: Namesakes, reference: Namesakes) -> Nesting:
    """The readings under which a place neighbours the one that it is located from, at whatever offset."""
    if not (located and reference) or (located.dominant and located.ranked[0].prominence >= FAMOUS):
        return Nesting(Standing.OPEN)
    pairs = tuple(
        (a.entry, b.entry)
        for a in _plausible(located)
        for b in _plausible(reference)
        if b in reference.likely
        and a.entry.kind in SETTLEMENTS
        and a.entry.point
        and b.entry.point
        and 0 < rough_km(a.entry.point, b.entry.point) <= _NEIGHBOURING_KM
    )
    return Nesting(Standing.CONFIRMED if pairs else Standing.OPEN, pairs)


def is_wild_miss(name: Namesakes, place: Namesake, other: Entry, km: float = 0) -> bool:
    """Whether ``place`` is too little known for a writer to locate it from ``other``, ``km`` away or less."""
    gap = _gap_km(place.entry, other)
    farthest = _LOCAL_KM if 0 < km <= _NEIGHBOURING_KM else _OVERSEAS_KM + _GROSS_ERROR * km
    has_nearer_namesake = not name.settled and _is_much_used(name) and gap > farthest
    return has_nearer_namesake or _is_beyond_reach(name, place, gap, km)


def _is_beyond_reach(name: Namesakes, place: Namesake, gap: float, km: float) -> bool:
    if name.settled or gap <= _LOCAL_KM / 2 + _GROSS_ERROR * km:
        return False
    if not (place.called and name.fits(place)):
        return True
    landmark = place.prominence >= (WELL_KNOWN + FAMOUS) / 2 or place.entry.kind is Kind.COUNTRY
    return not landmark and gap > _KM_PER_INHABITANT * 10 ** name.rarity(place)


def _gap_km(a: Entry, b: Entry) -> float:
    return a.gap_km(b) or 0


def adjoin(first: Namesakes, second: Namesakes) -> Nesting:
    """The readings of "``first`` borders ``second``" for towns, whose borders the gazetteer lacks."""
    if not all(name and _is_a_town(name) for name in (first, second)):
        return Nesting(Standing.OPEN)
    spacing = space(first, second, _SLACK_KM)
    far_apart = _gap_km(first.ranked[0].entry, second.ranked[0].entry) > _LOCAL_KM
    unlisted = far_apart and _is_much_used(first) and not first.settled
    return Nesting(Standing.NEW_PART) if spacing.standing is Standing.OPEN and unlisted else spacing


def _is_a_town(name: Namesakes) -> bool:
    return name.ranked[0].entry.kind in SETTLEMENTS and all(
        each.entry.kind not in LISTED for each in name.likely
    )


def _plausible(name: Namesakes) -> list[Namesake]:
    """A division is at no one distance, and a hamlet is not what a well-known name means."""
    least = HAMLET if name.well_known else 0
    towns = (each for each in name.ranked if each.entry.kind not in DIVISIONS)
    meant = (each for each in towns if each in name.likely or (each.called and each.prominence >= least))
    return list(islice(meant, _MOST))


def _is_only_a_county(name: Namesakes) -> bool:
    """Whether the name is a town's, and its container lists nothing by it but a county."""
    return name.settled and not name.kinds and all(each.entry.kind is Kind.COUNTY for each in name.ranked)


def _is_much_used(name: Namesakes) -> bool:
    """Whether some place that the gazetteer lacks is likely to bear the name."""
    first = name.ranked[0]
    if first.entry.kind in LISTED or (name.dominant and first.prominence >= FAMOUS):
        return False
    return not name.plain or (name.frequency > 1 and name.rarity(first) < WELL_KNOWN)
