"""Airports that have an IATA code, under the names that people give them."""

import csv
import re
from pathlib import Path

from spatialkg.gazetteer.entry import LARGE_CITY, SETTLEMENTS, Kind, NameKind
from spatialkg.gazetteer.writer import Record
from training.gazetteer.atlas import Atlas
from training.gazetteer.localities import put_in_state

__all__ = ["add_airports"]

_CLASS_WORDS = re.compile(
    r" (?:International|Intercontinental|Regional|Municipal|County|National)(?= Airport$)"
)
_SERVED_KM = 80


def add_airports(atlas: Atlas, sources: Path) -> None:
    """Add each airport, or only its names if it has an entry."""
    with (sources / "pypi/airportsdata/airports.csv").open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["iata"] and row["country"] in atlas.codes]
    rows = [row for row in rows if " " in row["name"]]
    points = [(round(float(row["lat"]), 3), round(float(row["lon"]), 3)) for row in rows]
    for row, point, towns in zip(rows, points, atlas.nearest_towns(points, 4), strict=True):
        name, short = row["name"], _CLASS_WORDS.sub("", row["name"])
        served = (
            each for each in atlas.namesakes_near(row["city"], point, _SERVED_KM) if each.kind in SETTLEMENTS
        )
        city = max(served, key=lambda each: each.prominence, default=None)
        twins = atlas.namesakes_near(short.removeprefix(f"{row['city']} "), point, 3)
        record = next((each for each in twins if each.kind is Kind.FACILITY), None)
        if record is None:
            record = Record(f"icao:{row['icao']}", name, Kind.FACILITY, point, 0, _prominence(name, city), 3)
            put_in_state(atlas, record, atlas.codes[row["country"]], row["subd"], towns)
            atlas.add(record)
        _name(atlas, record, row, short)
        if "International" in name or (city and city.population >= LARGE_CITY):
            _take_code(atlas, record, row["iata"])


def _prominence(name: str, city: Record | None) -> float:
    """A city's main airport is about a thirtieth as well known as the city."""
    if "International" not in name:
        return 3.0
    return min(5.4, max(4.0, city.prominence - 1.5)) if city else 4.0


def _name(atlas: Atlas, airport: Record, row: dict[str, str], short: str) -> None:
    """Name it by its code, its city, and the person whom it honours: "Boston Logan Airport"."""
    city, international = row["city"], "International" in row["name"]
    atlas.name(airport, [row["name"], short], NameKind.SHORT)
    atlas.name(airport, [f"{row['iata']} Airport", city and f"{city} Airport"], NameKind.ALTERNATE)
    own = short.removeprefix(f"{city} ").removesuffix("Airport").strip()
    if not (city and own and short.endswith(" Airport")):
        return
    atlas.name(airport, [f"{own} Airport"], NameKind.SHORT)
    if international and short.startswith(f"{city} ") and not atlas.namesakes(own):
        atlas.name(airport, [own], NameKind.ALTERNATE)
    if international and city not in own:
        surname = own.split()[-1]
        atlas.name(airport, [f"{city} {own} Airport", f"{city} {surname} Airport"], NameKind.SHORT)
        if len(surname) > 3 and not _is_a_city(atlas, surname, row["country"]):
            atlas.name(airport, [f"{surname} Airport"], NameKind.SHORT)


def _is_a_city(atlas: Atlas, name: str, country: str) -> bool:
    called = (each for each, how in atlas.namesakes(name).items() if how is NameKind.PRIMARY)
    return any(each.prominence > 5.3 and atlas.country_code(each) == country for each in called)


def _take_code(atlas: Atlas, airport: Record, code: str) -> None:
    """GeoNames lists an airport's code among the names of its city."""
    for city in atlas.namesakes_near(code, airport.point, _SERVED_KM):
        if city.kind in SETTLEMENTS and atlas.namesakes(code)[city] is NameKind.CODE:
            atlas.unname(city, code)
    atlas.name(airport, [code], NameKind.CODE)
