"""GeoSPARQL functions that pyoxigraph lacks, or has for polygons or points alone.

Geometries are WKT literals in CRS84, and measures are on the WGS 84 ellipsoid. As SPARQL has it, a
call with unfit arguments leaves its result unbound.
"""

import math
from collections.abc import Callable
from functools import lru_cache
from itertools import pairwise

import shapely
from pyoxigraph import Literal, NamedNode
from shapely import Geometry

from spatialkg.geometry.geodesy import bearing, destination, distance_m
from spatialkg.ontology.terms import GEO, GEOF
from spatialkg.queries.engine import Function

__all__ = ["FUNCTIONS"]

_CRS84 = "<http://www.opengis.net/def/crs/OGC/1.3/CRS84>"
_OGC, _QUDT = "http://www.opengis.net/def/uom/OGC/1.0/", "http://qudt.org/vocab/unit/"
_METRES = {
    _OGC + "metre": 1.0,
    _OGC + "meter": 1.0,
    _OGC + "kilometre": 1000.0,
    _OGC + "kilometer": 1000.0,
    _QUDT + "M": 1.0,
    _QUDT + "KiloM": 1000.0,
    _QUDT + "FT": 0.3048,
    _QUDT + "MI": 1609.344,
    _QUDT + "MI_N": 1852.0,
}
_METRE = NamedNode(_OGC + "metre")


@lru_cache(maxsize=1024)
def _shape(wkt: Literal) -> Geometry:
    return shapely.from_wkt(wkt.value.strip().removeprefix(_CRS84))


def _literal(shape: Geometry) -> Literal:
    return Literal(shapely.to_wkt(shape, rounding_precision=7), datatype=GEO.wktLiteral)


def _points(shape: Geometry) -> list[tuple[float, float]]:
    return [(lat, lon) for lon, lat in shapely.get_coordinates(shape).tolist()]


def _distance(first: Literal, second: Literal, unit: NamedNode = _METRE) -> Literal:
    """The geodesic between the two points that are nearest in longitude and latitude."""
    a, b = _shape(first), _shape(second)
    turn = 360 * round((sum(a.bounds[::2]) - sum(b.bounds[::2])) / 720)  # The short way round the Earth.
    shapes = [b, shapely.transform(b, lambda xy: xy + (turn, 0))] if turn else [b]  # noqa: RUF005
    metres = min(distance_m(*_points(shapely.shortest_line(a, shape))) for shape in shapes)
    return Literal(metres / _METRES[unit.value])


def _length(wkt: Literal, unit: NamedNode = _METRE) -> Literal:
    shape = _shape(wkt)
    lines = shapely.get_parts(shape.boundary if shapely.get_dimensions(shape) == 2 else shape)
    metres = sum((distance_m(a, b) for line in lines for a, b in pairwise(_points(line))), 0.0)
    return Literal(metres / _METRES[unit.value])


def _flattened(shape: Geometry) -> tuple[Geometry, tuple[float, float]]:
    """A shape in metres, in the azimuthal equidistant projection about its centroid; and that centroid."""
    (centre,) = _points(shape.centroid)
    polar = [(distance_m(centre, point), math.radians(bearing(centre, point))) for point in _points(shape)]
    flat = [(radius * math.sin(angle), radius * math.cos(angle)) for radius, angle in polar]
    return shapely.transform(shape, lambda xy: xy * 0 + flat), centre


def _buffer(wkt: Literal, radius: Literal, unit: NamedNode = _METRE) -> Literal:
    flat, centre = _flattened(_shape(wkt))
    grown = flat.buffer(float(radius.value) * _METRES[unit.value])
    points = [
        destination(centre, math.degrees(math.atan2(x, y)), math.hypot(x, y)) for y, x in _points(grown)
    ]
    # Longitudes stay continuous, and so pass 180 degrees where the buffer crosses the antimeridian.
    unwrapped = [(centre[1] + (lon - centre[1] + 180) % 360 - 180, lat) for lat, lon in points]
    return _literal(shapely.transform(grown, lambda xy: xy * 0 + unwrapped))


def _construction(operation: Callable[..., Geometry]) -> Function:
    return lambda *geometries: _literal(operation(*map(_shape, geometries)))


def _bound(index: int) -> Function:
    return lambda wkt: Literal(float(_shape(wkt).bounds[index]))


FUNCTIONS: dict[NamedNode, Function] = {
    GEOF.distance: _distance,
    GEOF.metricDistance: _distance,
    GEOF.length: _length,
    GEOF.metricLength: _length,
    GEOF.buffer: _buffer,
    GEOF.metricBuffer: _buffer,
    GEOF.asWKT: _construction(lambda shape: shape),
    GEOF.boundary: _construction(shapely.boundary),
    GEOF.intersection: _construction(shapely.intersection),
    GEOF.union: _construction(shapely.union),
    GEOF.difference: _construction(shapely.difference),
    GEOF.symDifference: _construction(shapely.symmetric_difference),
    **{GEOF[name]: _bound(index) for index, name in enumerate(("minX", "minY", "maxX", "maxY"))},
}
