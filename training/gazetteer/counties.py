"""Counties and states as people use their names, which is not always as councils do.

A ``county`` row of ``data/counties.tsv`` is a ceremonial or traditional county, by code or, if GeoNames has
none, by name. Its ``members`` are authorities that lie in it, and places in it are also said to be in its
``doubtful`` counties. A ``region`` row is a historic county or a former region: its ``members`` lie inside
it, its ``doubtful`` counties may reach into it, and the country's others do not. In these lists, a member's
code stands for its county.
"""

import re
from collections.abc import Iterator

from spatialkg.gazetteer.entry import LARGE_CITY, Kind, NameKind, Trait
from spatialkg.gazetteer.spelling import fold
from spatialkg.gazetteer.writer import Record
from spatialkg.geometry.geodesy import rough_km
from spatialkg.reason import rcc
from spatialkg.reason.calculus import RCC8
from training.gazetteer.atlas import Atlas, short_name
from training.gazetteer.geonames import measure
from training.gazetteer.sources import POLITICS, table

__all__ = ["add_counties"]

_AREAS = (Kind.REGION, Kind.DISTRICT)
_CITY_SHARE = 0.8
"""A division is a city's own if the city has this share of the people in its towns."""
_SURROUNDING_TOWNS = 12
_CITY_STATE_KM = 70
_NAMESAKE_STATE_KM = 400


def add_counties(atlas: Atlas) -> None:
    """Apply the table, and leave open whether a city that governs itself is in the division around it."""
    rows = table("counties.tsv")
    for region in atlas.of_kind(Kind.COUNTY):
        if region.name.endswith(" Planning Region"):  # These cut across Connecticut's counties.
            region.kind = Kind.DISTRICT
    listed = [(_county(atlas, row), row) for row in rows if row["kind"] == "county"]
    counties = atlas.of_kind(Kind.COUNTY)
    for county, row in listed:
        for host in _counties(atlas, row["doubtful"]):
            _may_reach_into(county, host)
    for row in rows:
        if row["kind"] == "region":
            _region(atlas, row, counties)
    for guest, host in (*_independent_cities(atlas, counties), *_city_states(atlas)):
        _may_reach_into(guest, host)
    for guest, host in POLITICS["split_from"].items():
        _may_reach_into(atlas.codes[guest], atlas.codes[host])


def _may_reach_into(guest: Record, host: Record) -> None:
    label = guest.links.get(host.gazref, rcc.DISCRETE) | rcc.PO | rcc.PROPER_PART
    guest.links[host.gazref], host.links[guest.gazref] = label, RCC8.converse(label)


def _counties(atlas: Atlas, codes: str) -> list[Record]:
    return [atlas.ancestor(atlas.codes[code], Kind.COUNTY) for code in codes.split()]


def _county(atlas: Atlas, row: dict[str, str]) -> Record:
    """Put the members under their county, as its districts."""
    members = [atlas.codes[code] for code in row["members"].split()]
    county = atlas.codes.get(row["names"]) or _area(atlas, row["names"], members)
    county.kind = Kind.COUNTY
    for twin in _namesakes(atlas, county.name, county):
        county.prominence = max(county.prominence, twin.prominence)
        atlas.merge(twin, county)
    for member in members:
        county.parent, member.parent, member.kind = member.parent, county.gazref, Kind.DISTRICT
        towns = atlas.towns_in.get(member, [])
        atlas.towns_in[county] += towns
        for town in towns:
            town.certain += 1
    if members:
        prominence = county.prominence
        atlas.outlines.pop(county, None)
        measure(county, atlas.towns_in[county])
        county.prominence = max(county.prominence, prominence)
    return county


def _namesakes(atlas: Atlas, name: str, nearby: Record) -> list[Record]:
    """The regions and districts that another source has under the same name."""
    near = atlas.namesakes_near(name, nearby.point, 250)
    return [
        each
        for each in near
        if each.kind in _AREAS
        and each is not nearby
        and fold(each.name) == fold(name)
        and each not in atlas.towns_in
    ]


def _area(atlas: Atlas, names: str, parts: list[Record]) -> Record:
    """The region of this name, which is made if no source has it."""
    name = names.partition(";")[0]
    record = next(iter(_namesakes(atlas, name, parts[0])), None)
    if record is None:
        record = atlas.add(Record(f"spatialkg:{fold(name)}", name, Kind.REGION))
        measure(record, [town for part in parts for town in atlas.towns_in[part]])
        record.prominence = min(record.prominence, 5.2)
    record.prominence = max(record.prominence, 4.8)
    record.parent, record.certain = _common_parent(atlas, parts).gazref, 0
    record.links, record.setting, record.traits = {}, {}, record.traits & Trait.NOTABLE
    atlas.name(record, names.split(";"), NameKind.PRIMARY)
    return record


def _common_parent(atlas: Atlas, parts: list[Record]) -> Record:
    return next(
        each for each in atlas.lineage(parts[0]) if all(each in atlas.lineage(part) for part in parts)
    )


def _region(atlas: Atlas, row: dict[str, str], counties: list[Record]) -> None:
    members, doubtful = _counties(atlas, row["members"]), _counties(atlas, row["doubtful"])
    region = _area(atlas, row["names"], members + doubtful)
    region.kind, holder = Kind.REGION, atlas.records[region.parent]
    region.links = {each.gazref: rcc.DISCRETE for each in counties if holder in atlas.lineage(each)}
    region.links |= {each.gazref: rcc.ANY for each in doubtful}
    region.links |= {each.gazref: rcc.HAS_PROPER_PART for each in members}


def _own_city(atlas: Atlas, division: Record) -> Record | None:
    """The city whose name a division bears, if the division is little more than it."""
    towns = [town for town in atlas.towns_in.get(division, []) if town.kind is not Kind.NEIGHBOURHOOD]
    city = max(towns, key=lambda town: town.population, default=None)
    if city is None or city.population < _CITY_SHARE * sum(town.population for town in towns):
        return None
    named = division in atlas.namesakes(city.name) or city in atlas.namesakes(short_name(division.name))
    return city if named else None


def _independent_cities(atlas: Atlas, counties: list[Record]) -> Iterator[tuple[Record, Record]]:
    """Each city that is a county of its own, with the counties around it."""
    for county in counties:
        pattern = POLITICS["independent_cities"].get(atlas.country_code(county))
        if pattern and re.fullmatch(pattern, county.name) and (city := _own_city(atlas, county)):
            (towns,) = atlas.nearest_towns([city.point], len(atlas.towns_in[county]) + _SURROUNDING_TOWNS)
            around = dict.fromkeys(atlas.ancestor(town, Kind.COUNTY) for town in towns)
            hosts = (each for each in around if each and each is not county)
            yield from ((county, host) for host in hosts if host.parent == county.parent)


def _city_states(atlas: Atlas) -> Iterator[tuple[Record, Record]]:
    """Each city that is a state of its own, with the state that is named after it: Kyiv and Kyiv Oblast."""
    for state in atlas.of_kind(Kind.STATE):
        towns = atlas.towns_in.get(state, [])
        city = max(towns, key=lambda town: town.population, default=None)
        if city is None or city.population < LARGE_CITY or state.radius_km > _CITY_STATE_KM:
            continue
        names = (city.name, *(f"{city.name} {word}" for word in ("Oblast", "Region", "Province")))
        for host in dict.fromkeys(each for name in names for each in atlas.namesakes(name)):
            rival = host.kind is Kind.STATE and host is not state and host.parent == state.parent
            if rival and host.point and rough_km(host.point, city.point) < _NAMESAKE_STATE_KM:
                atlas.name(host, names[1:], NameKind.PRIMARY)
                yield state, host
