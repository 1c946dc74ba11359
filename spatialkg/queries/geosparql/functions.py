"""The functions of GeoSPARQL 1.1. They replace pyoxigraph's, which read only CRS84 and no GML.

Relations are tested in the plane of longitude and latitude, and measures are on the WGS 84 ellipsoid.
As SPARQL has it, a call with unfit arguments leaves its result unbound.
"""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

import shapely
from pyoxigraph import Literal, NamedNode
from shapely import Geometry

from spatialkg.geometry.measures import area_m2, buffered, least_distance_m, length_m, simple_parts
from spatialkg.geometry.shapes import in_system
from spatialkg.ontology.terms import GEO, GEOF, SF, UOM, XSD
from spatialkg.queries.geosparql.literals import CRS84, drawing_of, geometry_of, wkt_literal
from spatialkg.queries.geosparql.units_of_measure import DEGREES, METRES, SQUARE_METRES

__all__ = ["AGGREGATE_FUNCTIONS", "FUNCTIONS"]

_Function = Callable[..., Literal | None]
_Unit = NamedNode | Literal

_PATTERNS = {
    "ehOverlap": "T*T***T**",
    "ehCovers": "T*TFT*FF*",
    "ehCoveredBy": "TFF*TFT**",
    "ehInside": "TFF*FFT**",
    "ehContains": "T*TFF*FF*",
    "rcc8eq": "TFFFTFFFT",
    "rcc8dc": "FFTFFTTTT",
    "rcc8ec": "FFTFTTTTT",
    "rcc8po": "TTTTTTTTT",
    "rcc8tppi": "TTTFTTFFT",
    "rcc8tpp": "TFFTTFTTT",
    "rcc8ntpp": "TFFTFFTTT",
    "rcc8ntppi": "TTTFFTFFT",
}
"""Relations by their DE-9IM patterns, from the standard's tables."""


def _concave_hull(geometry: Geometry) -> Geometry:
    return shapely.concave_hull(geometry, ratio=0.3)


def _perimeter(geometry: Geometry) -> Geometry:
    return shapely.GeometryCollection([p for p in simple_parts(geometry) if p.geom_type == "Polygon"])


_PROPERTIES: dict[str, Callable[..., Any]] = {
    "sfEquals": shapely.equals,
    "sfDisjoint": shapely.disjoint,
    "sfIntersects": shapely.intersects,
    "sfTouches": shapely.touches,
    "sfCrosses": shapely.crosses,
    "sfWithin": lambda part, whole: shapely.contains(whole, part),  # Only a first argument's index is used.
    "sfContains": shapely.contains,
    "sfOverlaps": shapely.overlaps,
    "ehEquals": shapely.equals,
    "ehDisjoint": shapely.disjoint,
    "ehMeet": shapely.touches,
    **{name: partial(shapely.relate_pattern, pattern=pattern) for name, pattern in _PATTERNS.items()},
    "dimension": shapely.get_dimensions,
    "isEmpty": shapely.is_empty,
    "is3D": shapely.has_z,
    "isMeasured": shapely.has_m,
    "coordinateDimension": shapely.get_coordinate_dimension,
    "spatialDimension": lambda geometry: 2 + shapely.has_z(geometry),
    "numGeometries": shapely.get_num_geometries,
    **{
        f"{extreme.__name__}{axis}": lambda geometry, extreme=extreme, column=column: extreme(
            shapely.get_coordinates(geometry, include_z=geometry.has_z)[:, column]
        )
        for extreme in (min, max)
        for column, axis in enumerate("XYZ")
    },
}
"""Functions from geometries to one of NumPy's scalars."""

_CONSTRUCTIONS: dict[str, Callable[..., Geometry]] = {
    "boundary": shapely.boundary,
    "boundingCircle": shapely.minimum_bounding_circle,
    "centroid": shapely.centroid,
    "concaveHull": _concave_hull,
    "convexHull": shapely.convex_hull,
    "envelope": shapely.envelope,
    "intersection": shapely.intersection,
    "union": shapely.union,
    "difference": shapely.difference,
    "symDifference": shapely.symmetric_difference,
}


def _property(operation: Callable[..., Any]) -> _Function:
    return lambda *literals: Literal(operation(*map(geometry_of, literals)).item())


def _construction(operation: Callable[..., Geometry]) -> _Function:
    return lambda *literals: wkt_literal(operation(*map(geometry_of, literals)))


def _relate(first: Literal, second: Literal, pattern: Literal) -> Literal:
    return Literal(bool(shapely.relate_pattern(geometry_of(first), geometry_of(second), pattern.value)))


def _distance(first: Literal, second: Literal, unit: _Unit = UOM.metre) -> Literal | None:
    a, b = geometry_of(first), geometry_of(second)
    if a.is_empty or b.is_empty:
        return None
    return Literal(a.distance(b) if unit.value in DEGREES else least_distance_m(a, b) / METRES[unit.value])


def _length(part: Callable[[Geometry], Geometry], literal: Literal, unit: _Unit = UOM.metre) -> Literal:
    geometry = part(geometry_of(literal))
    return Literal(geometry.length if unit.value in DEGREES else length_m(geometry) / METRES[unit.value])


def _area(literal: Literal, unit: _Unit = UOM.metre) -> Literal:
    geometry = geometry_of(literal)
    return Literal(geometry.area if unit.value in DEGREES else area_m2(geometry) / SQUARE_METRES[unit.value])


def _buffer(literal: Literal, radius: Literal, unit: _Unit = UOM.metre) -> Literal:
    geometry, size = geometry_of(literal), float(radius.value)
    if unit.value in DEGREES:
        return wkt_literal(geometry.buffer(size))
    return wkt_literal(buffered(geometry, size * METRES[unit.value]))


def _geometry_n(literal: Literal, position: Literal) -> Literal | None:
    """Parts count from 1."""
    index = int(position.value) - 1
    part = shapely.get_geometry(drawing_of(literal).geometry, index) if index >= 0 else None
    return None if part is None else wkt_literal(part)


def _as_gml(literal: Literal, profile: Literal | None = None) -> Literal:
    from spatialkg.geometry.gml import to_gml

    return Literal(to_gml(drawing_of(literal).geometry, CRS84), datatype=GEO.gmlLiteral)


def _system(literal: Literal) -> Literal:
    name = drawing_of(literal).declared or CRS84
    code = re.fullmatch(r"(?:EPSG:)?(\d+)", name)
    return Literal(f"http://www.opengis.net/def/crs/EPSG/0/{code[1]}" if code else name, datatype=XSD.anyURI)


def _type(literal: Literal) -> Literal:
    return Literal(SF[drawing_of(literal).geometry.geom_type].value, datatype=XSD.anyURI)


_OTHERS: dict[str, _Function] = {
    "relate": _relate,
    "geometryN": _geometry_n,
    "geometryType": _type,
    "getSRID": _system,
    "isSimple": lambda literal: Literal(drawing_of(literal).geometry.is_simple),
    "transform": lambda literal, system: wkt_literal(
        in_system(drawing_of(literal).geometry, system.value), system.value
    ),
    "asGML": _as_gml,
    "asWKT": lambda literal: wkt_literal(drawing_of(literal).geometry),
    "asGeoJSON": lambda literal: Literal(
        shapely.to_geojson(drawing_of(literal).geometry), datatype=GEO.geoJSONLiteral
    ),
}
_MEASURES: dict[str, _Function] = {
    "distance": _distance,
    "length": partial(_length, lambda geometry: geometry),
    "perimeter": partial(_length, _perimeter),
    "area": _area,
    "buffer": _buffer,
}

FUNCTIONS: dict[NamedNode, _Function] = {
    **{GEOF[name]: _property(operation) for name, operation in _PROPERTIES.items()},
    **{GEOF[name]: _construction(operation) for name, operation in _CONSTRUCTIONS.items()},
    **{GEOF[name]: function for name, function in (_OTHERS | _MEASURES).items()},
    **{GEOF[f"metric{name.title()}"]: function for name, function in _MEASURES.items()},
}


class _Aggregate:
    """A construction from all the geometries of a group, as pyoxigraph accumulates it."""

    def __init__(self, operation: Callable[[Geometry], Geometry]) -> None:
        self._operation = operation
        self._literals: list[Literal] = []

    def accumulate(self, literal: Literal) -> None:
        self._literals.append(literal)

    def finish(self) -> Literal:
        return wkt_literal(
            self._operation(shapely.GeometryCollection(list(map(geometry_of, self._literals))))
        )


AGGREGATE_FUNCTIONS: dict[NamedNode, Callable[[], Any]] = {
    GEOF[f"agg{name}"]: partial(_Aggregate, operation)
    for name, operation in {
        "BoundingBox": shapely.envelope,
        "BoundingCircle": shapely.minimum_bounding_circle,
        "Centroid": shapely.centroid,
        "ConcaveHull": _concave_hull,
        "ConvexHull": shapely.convex_hull,
        "Union": shapely.union_all,
    }.items()
}
