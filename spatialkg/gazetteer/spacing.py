"""Which places two names mean, when one is said to lie at some distance from the other."""

import math

from spatialkg.gazetteer.entry import DIVISIONS, SETTLEMENTS, Kind
from spatialkg.gazetteer.namesakes import FAMOUS, HAMLET, LISTED, WELL_KNOWN, Namesake, Namesakes
from spatialkg.gazetteer.nesting import Nesting, Standing
from spatialkg.geometry.geodesy import rough_km

__all__ = ["adjoin", "space"]

_LOCAL_KM = 300
"""Namesakes seldom lie within this distance of each other by chance."""

_NEIGHBOURING_KM = 100
_SLACK_KM = 10
_MOST = 60


def space(located: Namesakes, reference: Namesakes, km: float) -> Nesting:
    """The readings of "``located`` is ``km`` from ``reference``". Only a short distance tells anything.

    If every bearer of one name is far from every bearer of the other, a much-used name is an unlisted place.

    >>> from spatialkg.gazetteer import Gazetteer
    >>> names = map(Gazetteer().namesakes, ["Cambridge", "Kitchener"])
    >>> space(*names, km=20).pairs[0][0].country
    'CA'
    """
    if km > _LOCAL_KM or not (located and reference):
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
    if fitting:
        return Nesting(Standing.CONFIRMED, tuple(fitting))
    likely = (found for (a, b), found in apart.items() if a in located.likely and b in reference.likely)
    remote = min(likely, default=math.inf) > _LOCAL_KM and min(apart.values(), default=0) > 3 * (
        km + _SLACK_KM
    )
    if km <= _NEIGHBOURING_KM and remote:
        if _may_be_unlisted(located):
            return Nesting(Standing.NEW_PART)
        if _may_be_unlisted(reference):
            return Nesting(Standing.NEW_WHOLE)
    return Nesting(Standing.OPEN)


def adjoin(first: Namesakes, second: Namesakes) -> Nesting:
    """The readings of "``first`` borders ``second``" for towns, whose borders the gazetteer lacks."""
    towns = all(name and _is_a_town(name) for name in (first, second))
    return space(first, second, _SLACK_KM) if towns else Nesting(Standing.OPEN)


def _is_a_town(name: Namesakes) -> bool:
    return name.ranked[0].entry.kind in SETTLEMENTS and all(
        each.entry.kind not in LISTED for each in name.likely
    )


def _plausible(name: Namesakes) -> list[Namesake]:
    """A division is at no one distance, and a hamlet is not what a well-known name means."""
    least = HAMLET if name.well_known else 0
    towns = (each for each in name.ranked if each.entry.kind not in DIVISIONS)
    return [each for each in towns if each in name.likely or (each.called and each.prominence >= least)][
        :_MOST
    ]


def _is_only_a_county(name: Namesakes) -> bool:
    """Whether the name is a town's, and its container lists nothing by it but a county."""
    return name.settled and not name.kinds and all(each.entry.kind is Kind.COUNTY for each in name.ranked)


def _may_be_unlisted(name: Namesakes) -> bool:
    if name.dominant and name.ranked[0].prominence >= FAMOUS:
        return False
    much_used = name.bearers > 1 and name.rarity(name.ranked[0]) < WELL_KNOWN
    return not name.settled and (much_used or not name.plain)
