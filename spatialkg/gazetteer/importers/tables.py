"""Users' own places: a table, or features with the same fields as properties."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import shapely

from spatialkg.errors import InputError
from spatialkg.files.headers import match_columns
from spatialkg.files.tables import TableRow, read_table
from spatialkg.gazetteer.entry import Kind, NameKind
from spatialkg.gazetteer.extent import extent_of
from spatialkg.gazetteer.importers.division_index import DivisionIndex
from spatialkg.gazetteer.importers.kinds import KIND_OF_WORD, RADII_KM
from spatialkg.gazetteer.keys import NUMBERED_SOURCES
from spatialkg.gazetteer.spelling import LONGEST_NAME, fold
from spatialkg.gazetteer.writer import Record, checked_point
from spatialkg.geometry.labelling import labelling_of
from spatialkg.geometry.layers import LAYER_SUFFIXES, LayerFeature, read_geojson, read_layers

__all__ = ["read_places"]

_COLUMNS = {
    "name": ("place name", "place", "label", "title", "site name", "site", "toponym", "shape name", "city"),
    "id": ("code", "key", "identifier"),
    "geonameid": ("geonames id", "geonames"),
    "lat": ("latitude", "y"),
    "lon": ("longitude", "lng", "long", "x"),
    "aliases": ("alias", "alternate names", "alternative names", "other names", "alt names", "aka"),
    "kind": ("type", "category", "feature type"),
    "country": ("country code", "iso", "iso2", "iso3"),
    "state": ("province", "region", "admin1"),
    "county": ("district", "admin2"),
    "population": ("pop",),
}
_GEOJSON_SUFFIXES = (".geojson", ".json")
_TEXT_FIELDS = ("name", "id", "aliases", "kind", "country", "state", "county")
_PROMINENCE = 5.5
"""Users list the places that their texts are about, so these outrank all namesakes but large cities."""


@dataclass(frozen=True, slots=True)
class _Place:
    texts: Mapping[str, str]
    geometry: shapely.Geometry | None
    population: int | None
    geonameid: int | None


def read_places(
    path: Path, divisions: DivisionIndex, keys: set[str], encoding: str, name_column: str | None = None
) -> Iterator[Record]:
    """A record for each row or feature, keyed ``STEM:ID``. ``keys`` collects the keys given so far."""
    source = re.sub(r"\W+", "-", path.stem.lower())
    source += "-table" if source in (*NUMBERED_SOURCES, "icao", "spatialkg") else ""
    columns = _COLUMNS | ({"name": (name_column,)} if name_column else {})
    items: Iterable[LayerFeature | TableRow] = (
        _features(path, encoding, name_column)
        if path.suffix.lower() in (*_GEOJSON_SUFFIXES, *LAYER_SUFFIXES)
        else read_table(path, columns, required=("name",), encoding=encoding)
    )
    for number, item in enumerate(items, 1):
        try:
            place = _of_row(item) if isinstance(item, TableRow) else _of_feature(item)
            record = _record(source, place, divisions)
            if record.gazref in keys and place.texts["id"] and not record.names_only:
                raise InputError(f"the id {place.texts['id']!r} is used twice")
        except InputError as error:
            if isinstance(item, TableRow):
                raise item.error(error.cause) from None
            raise InputError(f"feature {number}: {error.cause}", path) from None
        keys.add(record.gazref)
        yield record


def _features(path: Path, encoding: str, name_column: str | None) -> Iterator[LayerFeature]:
    """The features of all layers, each with its name under the key "name"."""
    with path.open("rb") as file:
        is_json = path.suffix.lower() in _GEOJSON_SUFFIXES
        layers = [read_geojson(file, path, encoding)] if is_json else list(read_layers(path))
    for layer in layers:
        is_named = not name_column and any("name" in match_columns(f.properties, _COLUMNS) for f in layer)
        try:
            key = None if is_named else labelling_of(layer, name_column).name
        except InputError as error:
            raise InputError(error.cause, path) from None
        for feature in layer:
            named = {"name": feature.properties.get(key)} if key else {}
            yield replace(feature, properties=named | feature.properties | named)


def _of_row(row: TableRow) -> _Place:
    lat, lon = row.number("lat"), row.number("lon")
    if (lat is None) != (lon is None):
        raise InputError("it has only one of latitude and longitude")
    # "NA" is Namibia, and Nan is a town.
    texts = {
        field: row[field] if field == "name" or row[field] == "NA" else row.optional(field) or ""
        for field in _TEXT_FIELDS
    }
    texts["aliases"] = row.optional("aliases") or ""
    point = None if lat is None or lon is None else shapely.Point(checked_point(lat, lon)[::-1])
    return _Place(texts, point, row.count("population"), row.count("geonameid"))


def _of_feature(feature: LayerFeature) -> _Place:
    values = list(feature.properties.values())
    fields = {"id": feature.id} | {
        field: values[at] for field, at in match_columns(feature.properties, _COLUMNS).items()
    }
    texts = {field: _text(fields.get(field)) for field in _TEXT_FIELDS}
    drawn = feature.shape.geometry if feature.shape else None
    if feature.shape and not feature.shape.on_earth:
        west, south, east, north = feature.shape.geometry.bounds
        checked_point(south, west)
        checked_point(north, east)
        raise InputError("its coordinate system is unknown")
    return _Place(texts, drawn, *(_whole(field, fields.get(field)) for field in ("population", "geonameid")))


def _text(value: object) -> str:
    parts = value if isinstance(value, list) else [] if value is None else [value]
    return ";".join(str(part).strip() for part in parts).encode(errors="replace").decode()


def _whole(field: str, value: Any) -> int | None:
    try:
        return None if value in (None, "") else int(float(value))
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"{field} is not a number: {value!r}") from None


def _record(source: str, place: _Place, divisions: DivisionIndex) -> Record:
    texts, geometry, population = place.texts, place.geometry, place.population or 0
    name = " ".join(texts["name"].split())
    if not fold(name) or len(name) > LONGEST_NAME:
        raise InputError(f"a name is needed, of at most {LONGEST_NAME} characters")
    if not (0 <= population < 10**12 and 0 <= (place.geonameid or 0) < 10**12):
        raise InputError("the population or GeoNames id is out of range")
    usual = Kind.DISTRICT if geometry and geometry.area else Kind.TOWN if population else Kind.FACILITY
    kind = KIND_OF_WORD.get(texts["kind"].lower(), usual)
    record = Record(
        "", name, kind, None, population, max(_PROMINENCE, math.log10(population + 1)), RADII_KM[kind]
    )
    record.names = [(alias, NameKind.PRIMARY) for alias in re.split("[;|]", texts["aliases"])]
    if geometry:
        record.point, radius = extent_of(geometry)
        if geometry.geom_type != "Point":
            record.radius_km, record.shape = round(radius, 2), geometry.__geo_interface__
    divisions.situate(record, divisions.by_names(texts["country"], texts["state"], texts["county"]), geometry)
    where = (
        "{:.3f},{:.3f}".format(*record.point) if record.point else (record.parent or "").rpartition(":")[2]
    )
    local = texts["id"] or f"{fold(name)}@{where}"
    record.gazref = f"geonames:{place.geonameid}" if place.geonameid else f"{source}:{local}"
    record.names_only = divisions.gazetteer.entry(record.gazref) is not None
    return record
