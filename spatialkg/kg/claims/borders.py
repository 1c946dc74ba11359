"""When a place lay in another country than today's."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from functools import cache

from spatialkg.extract.annotation import Granularity, Period
from spatialkg.files.data import read_toml
from spatialkg.gazetteer import Gazetteer
from spatialkg.gazetteer.entry import DIVISIONS, SETTLEMENTS, Entry, Kind
from spatialkg.gazetteer.nesting import lies_in
from spatialkg.reason import rcc

__all__ = ["Holding", "holdings", "part_named", "periods_held"]

_LEVELS = (*DIVISIONS[1:], *sorted(SETTLEMENTS))


@dataclass(frozen=True, slots=True)
class Holding:
    """The ``parts`` of a country that another once held; all of it, if there are none."""

    periods: tuple[Period, ...]
    parts: tuple[str, ...]


def periods_held(gazetteer: Gazetteer, place: Entry, holder: str) -> list[Period]:
    """When the country with the ISO code ``holder`` held, or may have held, some of a place abroad.

    >>> gazetteer = Gazetteer()
    >>> [len(periods_held(gazetteer, gazetteer.dominant(town), "DE")) for town in ("Strasbourg", "Lyon")]
    [3, 0]
    """
    found = holdings().get((holder, place.country or ""), ())
    return [period for each in found if _takes_in(gazetteer, each, place) for period in each.periods]


@cache
def holdings() -> dict[tuple[str, str], list[Holding]]:
    """The rows of borders.toml, by the codes of the former holder and of today's."""
    found = defaultdict(list)
    for holder, rows in read_toml(__package__, "borders.toml").items():
        for row in rows:
            holding = Holding(tuple(map(_period, row["years"].split())), tuple(row.get("parts", ())))
            for country in row["now"].split():
                found[holder, country].append(holding)
    return dict(found)


def part_named(gazetteer: Gazetteer, name: str, country: str | None) -> Entry | None:
    """The widest division of a country that bears a name, or else the town."""
    entries = (match.entry for match in gazetteer.lookup(name))
    listed = (each for each in entries if each.country == country and each.kind in _LEVELS)
    return min(listed, key=lambda each: _LEVELS.index(each.kind), default=None)


def _takes_in(gazetteer: Gazetteer, holding: Holding, place: Entry) -> bool:
    if not holding.parts or place.kind is Kind.COUNTRY:
        return not holding.parts
    parts = filter(None, (part_named(gazetteer, name, place.country) for name in holding.parts))
    return any(_may_share_land(gazetteer, place, part) for part in parts)


def _may_share_land(gazetteer: Gazetteer, place: Entry, part: Entry) -> bool:
    """A town is where it is listed. Of a region, or a town of unknown county, only its reach tells."""
    is_placed = place.county if part.kind is Kind.COUNTY else place.state
    if place.kind in SETTLEMENTS and is_placed:
        return place == part or lies_in(gazetteer, place, part)
    return bool(gazetteer.label(place, part) & rcc.SHARES_PART)


def _period(years: str) -> Period:
    first, last = years.split("-")
    end = datetime(int(last) + 1, 1, 1) if last else None
    return Period(datetime(int(first or 1), 1, 1), end, Granularity.YEAR)
