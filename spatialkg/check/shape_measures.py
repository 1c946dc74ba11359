"""What the gazetteer's generalised shapes tell, coarse as they are."""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from spatialkg.gazetteer import Entry, Gazetteer
from spatialkg.geometry.geodesy import Point, rough_km

__all__ = ["gap_km", "shares_across"]

_SAMPLES = 60
_LEAST_SHARE_OF_BODY = 0.05
_STRAIT_DEGREES = 3


class _Box(NamedTuple):
    south: float
    west: float
    north: float
    east: float

    @classmethod
    def around(cls, points: list[Point]) -> "_Box":
        lats, lons = zip(*points, strict=True)
        return cls(min(lats), min(lons), max(lats), max(lons))

    @property
    def area(self) -> float:
        return (self.north - self.south) * (self.east - self.west)

    def gap(self, other: "_Box") -> float:
        return max(
            self.south - other.north, other.south - self.north, self.west - other.east, other.west - self.east
        )


def shares_across(point: Point, region: Entry, gazetteer: Gazetteer) -> dict[str, float]:
    """How far ``point`` is across the main body of ``region``, from 0 to 1, toward each cardinal point.

    That is the mean of its share of the way across, and of the share of the area that lies behind it.
    Large islands belong to the body of Japan; Alaska is too far from that of its country. There is no
    answer for a point off the body, or a region without a shape.
    """
    rings = sorted(_rings(region, gazetteer), key=lambda ring: -_Box.around(ring).area)
    if not rings or not (main := _Box.around(rings[0])).area:
        return {}
    parts = [
        ring
        for ring in rings
        if (box := _Box.around(ring)).area >= main.area * _LEAST_SHARE_OF_BODY
        and box.gap(main) < _STRAIT_DEGREES
    ]
    body = _Box.around([corner for ring in parts for corner in ring])
    north = (point[0] - body.south) / (body.north - body.south)
    east = (point[1] - body.west) / (body.east - body.west)
    if not (0 <= north <= 1 and 0 <= east <= 1):
        return {}
    turned = [[(lon, lat) for lat, lon in ring] for ring in parts]
    north, east = (north + _share_below(parts, point[0])) / 2, (east + _share_below(turned, point[1])) / 2
    return {"N": north, "S": 1 - north, "E": east, "W": 1 - east}


def gap_km(a: Entry, b: Entry, gazetteer: Gazetteer) -> float | None:
    """Roughly how far apart two places' edges are, if both have a position."""
    first, second = _lines(a, gazetteer), _lines(b, gazetteer)
    if first and second:
        return min(_gap_to_lines(_samples(first), second), _gap_to_lines(_samples(second), first))
    if (between_circles := a.gap_km(b)) is None:
        return None
    for lines, other in ((first, b), (second, a)):
        if lines and other.point:
            return max(0.0, _gap_to_lines([other.point], lines) - other.radius_km)
    return max(0.0, between_circles)


def _share_below(rings: list[list[Point]], limit: float) -> float:
    """The share of the rings' area whose first coordinate is below ``limit``, by the shoelace formula."""

    def area(ring: list[Point], most: float) -> float:
        return abs(sum((min(p[0], most) + min(q[0], most)) * (q[1] - p[1]) for p, q in pairwise(ring)))

    return sum(area(ring, limit) for ring in rings) / (sum(area(ring, math.inf) for ring in rings) or 1)


def _samples(lines: list[list[Point]]) -> list[Point]:
    points = [point for line in lines for point in line]
    return points[:: len(points) // _SAMPLES + 1]


def _gap_to_lines(points: list[Point], lines: list[list[Point]]) -> float:
    """The gap from the lines to whichever point is nearest to them."""
    corners = _samples(lines)
    point = min(points, key=lambda each: min(rough_km(each, corner) for corner in corners))
    return min(rough_km(point, foot) for line in lines for foot in _feet(point, line))


def _feet(point: Point, line: list[Point]) -> Iterator[Point]:
    """The point of each of a line's segments that is nearest to ``point``."""
    shrink = math.cos(math.radians(point[0])) ** 2
    for (lat, lon), end in pairwise(line):
        north, east = end[0] - lat, end[1] - lon
        along = (point[0] - lat) * north + ((point[1] - lon + 180) % 360 - 180) * east * shrink
        share = min(1.0, max(0.0, along / (north**2 + east**2 * shrink or 1)))
        yield lat + share * north, lon + share * east


def _lines(entry: Entry, gazetteer: Gazetteer) -> list[list[Point]]:
    """An entry's outer rings, or its course if it is a river."""
    shape = gazetteer.shape(entry)
    if shape is None or "LineString" not in shape["type"]:
        return _rings(entry, gazetteer)
    lines = shape["coordinates"] if shape["type"] == "MultiLineString" else [shape["coordinates"]]
    return [[(corner[1], corner[0]) for corner in line] for line in lines]


def _rings(entry: Entry, gazetteer: Gazetteer) -> list[list[Point]]:
    """The outer rings of an entry's polygons."""
    shape = gazetteer.shape(entry)
    if shape is None or "Polygon" not in shape["type"]:
        return []
    polygons = shape["coordinates"] if shape["type"] == "MultiPolygon" else [shape["coordinates"]]
    return [[(corner[1], corner[0]) for corner in polygon[0]] for polygon in polygons]
