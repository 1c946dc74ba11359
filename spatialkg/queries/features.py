"""The solutions of a query as GeoJSON (RFC 7946): a feature for each."""

import json
import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

import shapely
from pyoxigraph import Literal, NamedNode, QuerySolutions, Store

from spatialkg.errors import InputError
from spatialkg.ontology.terms import GEO, RDF, XSD
from spatialkg.queries.geosparql.literals import drawing_of
from spatialkg.queries.geosparql.vocabulary import GEOMETRY_DATATYPES

__all__ = ["geojson"]

_NUMBERS = {XSD.integer: int, XSD.decimal: float, XSD.double: float, XSD.float: float}
_AXES = (("lon", "lat"), ("long", "lat"), ("lng", "lat"), ("longitude", "latitude"))


def geojson(solutions: QuerySolutions, store: Store | None) -> Iterator[str]:
    """A feature collection, in pieces. Every variable is a property, but for the geometry that is drawn.

    A solution is drawn by its first geometry literal, or else by ``?lat`` and ``?lon``, or else where
    ``store`` puts the first place in it. Otherwise its geometry is null.
    """
    names = [variable.value for variable in solutions.variables]
    yield '{"type": "FeatureCollection", "generator": "spatialkg", "features": ['
    for number, solution in enumerate(solutions):
        row = dict(zip(names, solution, strict=True))
        column = next((name for name, term in row.items() if _is_geometry(term)), None)
        literal = row.pop(column) if column else None
        properties = {name: _value(term) for name, term in row.items()}
        geometry = _mapping(literal) if column else _point(properties) or _mapping(_place(row, store))
        feature = {"type": "Feature", "geometry": geometry, "properties": properties}
        yield ("," if number else "") + "\n" + json.dumps(feature, ensure_ascii=False)
    yield "\n]}\n"


def _is_geometry(term: object) -> bool:
    return isinstance(term, Literal) and term.datatype in GEOMETRY_DATATYPES


def _value(term: object) -> object:
    if not isinstance(term, Literal):
        return term.value if isinstance(term, NamedNode) else None if term is None else str(term)
    if term.datatype in _NUMBERS:
        with suppress(ValueError, OverflowError):
            if math.isfinite(number := _NUMBERS[term.datatype](term.value)):
                return number
    return term.value in ("true", "1") if term.datatype == XSD.boolean else term.value


def _mapping(literal: object) -> Any:
    if not isinstance(literal, Literal):
        return None
    try:
        geometry = drawing_of(literal).geometry
    except InputError as error:
        raise InputError(f"{literal.value[:60]!r} is {error}") from error
    return None if geometry.is_empty else json.loads(shapely.to_geojson(shapely.orient_polygons(geometry)))


def _point(properties: Mapping[str, object]) -> Any:
    for axes in _AXES:
        position = [properties.get(axis) for axis in axes]
        if all(isinstance(value, int | float) for value in position):
            return {"type": "Point", "coordinates": position}
    return None


def _place(row: Mapping[str, object], store: Store | None) -> object:
    """The WKT of the first place in a row, if it has a position. A later place is never drawn for it."""
    if store is None:
        return None
    for term in row.values():
        if isinstance(term, NamedNode) and any(store.quads_for_pattern(term, RDF.type, GEO.Feature)):
            geometries = (quad.object for quad in store.quads_for_pattern(term, GEO.hasGeometry, None))
            quads = (
                q
                for g in geometries
                if isinstance(g, NamedNode)
                for q in store.quads_for_pattern(g, GEO.asWKT, None)
            )
            return next((quad.object for quad in quads), None)
    return None
