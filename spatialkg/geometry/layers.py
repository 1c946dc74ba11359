"""Layers of features, from GeoJSON, Shapefiles and GeoPackages."""

import logging
import math
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

from spatialkg.errors import InputError, MissingExtraError
from spatialkg.files.text import parse_json, read_text
from spatialkg.geometry.shapes import Shape, shape_of_geojson, shape_of_wkb

__all__ = ["LAYER_SUFFIXES", "LayerFeature", "layer_columns", "read_geojson", "read_layers"]

_log = logging.getLogger(__name__)

LAYER_SUFFIXES = (".shp", ".gpkg")
# GDAL goes by content, and some of its formats point at other files and at the network.
_SIGNATURES = (b"\0\0\x27\x0a", b"SQLite format 3\0")


@dataclass(frozen=True, slots=True)
class LayerFeature:
    """A feature's shape, in longitude and latitude if its system is known, and its properties."""

    shape: Shape | None
    properties: dict[str, Any]
    id: object = None


def read_geojson(stream: BinaryIO, source: object, encoding: str) -> list[LayerFeature]:
    """The features of a FeatureCollection, or a lone Feature or geometry."""
    text = read_text(stream, source, encoding)
    document = parse_json(text, source) if text.strip() else {"features": []}
    if not isinstance(document, dict) or not isinstance(document.get("features", []), list):
        raise InputError("not GeoJSON: expected a FeatureCollection", source)
    lone = document if document.get("type") == "Feature" else {"geometry": document}
    crs = _member(_member(document, "crs"), "properties").get("name")
    features = []
    for number, member in enumerate(document.get("features", [lone]), 1):
        try:
            if not isinstance(member, dict) or member.keys().isdisjoint({"geometry", "properties"}):
                raise InputError('it has no "geometry"')
            shape = shape_of_geojson(member.get("geometry"), crs and str(crs))
        except InputError as error:
            raise InputError(f"feature {number}: {error.cause}", source) from None
        features.append(LayerFeature(shape, _member(member, "properties"), member.get("id")))
    return features


def read_layers(path: Path) -> Iterator[list[LayerFeature]]:
    """The layer of a Shapefile, or each of a GeoPackage's that has geometries. Needs the extra ``geo``."""
    with _opened(path) as (pyogrio, names):
        layers = [pyogrio.raw.read(path.absolute(), name, datetime_as_string=True) for name in names]
    for description, _, geometries, columns in layers:
        if path.suffix.lower() == ".shp" and not columns:
            raise InputError("its .dbf file, which names its features, is missing", path)
        values = {name: column.tolist() for name, column in zip(description["fields"], columns, strict=True)}
        features = list(_features(geometries, values, description["crs"], path))
        if not all(feature.shape.on_earth for feature in features if feature.shape):
            _log.warning("%s: its coordinate system is unknown, so its features are not put on the map", path)
        yield features


def layer_columns(path: Path) -> list[list[str]]:
    """The names of the columns of each layer that ``read_layers`` gives."""
    with _opened(path) as (pyogrio, names):
        return [list(pyogrio.read_info(path.absolute(), name)["fields"]) for name in names]


@contextmanager
def _opened(path: Path) -> Iterator[tuple[Any, list[str]]]:
    """The library, and the names of the layers that have geometries. Its errors become ``InputError``."""
    try:
        import pyogrio
        from pyogrio.errors import DataLayerError, DataSourceError
    except ImportError:
        raise MissingExtraError("Reading Shapefiles and GeoPackages", "geo") from None
    with path.open("rb") as file:
        if not file.read(16).startswith(_SIGNATURES):
            raise InputError("it is neither a Shapefile nor a GeoPackage", path)
    try:
        with warnings.catch_warnings(action="ignore"):  # GDAL's, about heights and newer versions.
            yield pyogrio, [name for name, geometry in pyogrio.list_layers(path.absolute()) if geometry]
    except (DataSourceError, DataLayerError, UnicodeError) as error:
        cause = "its .shx file is missing" if ".shx" in str(error) else f"it cannot be read: {error}"
        raise InputError(cause, path) from None


def _features(
    geometries: Sequence[bytes | None], columns: dict[str, list[Any]], crs: str | None, path: Path
) -> Iterator[LayerFeature]:
    for index, geometry in enumerate(geometries):
        try:
            shape = shape_of_wkb(geometry, crs) if geometry else None
        except InputError as error:
            raise InputError(f"feature {index + 1}: {error.cause}", path) from None
        yield LayerFeature(shape, {name: _plain(values[index]) for name, values in columns.items()})


def _plain(value: object) -> object:
    """A column of whole numbers comes as floats if one is missing."""
    if isinstance(value, float):
        return None if math.isnan(value) else int(value) if value.is_integer() else value
    return value


def _member(value: dict[str, Any], key: str) -> dict[str, Any]:
    member = value.get(key)
    return member if isinstance(member, dict) else {}
