"""What the gazetteer's generalised shapes tell, coarse as they are."""

from typing import NamedTuple

from spatialkg.gazetteer import Entry, Gazetteer
from spatialkg.geometry.geodesy import Point, rough_km

__all__ = ["gap_km", "shares_across"]

_SAMPLES = 150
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
    return {"N": north, "S": 1 - north, "E": east, "W": 1 - east}


def gap_km(a: Entry, b: Entry, gazetteer: Gazetteer) -> float | None:
    """Roughly how far apart two places' edges are."""
    first, second = ([point for ring in _rings(entry, gazetteer) for point in ring] for entry in (a, b))
    if first and second:
        first, second = (points[:: len(points) // _SAMPLES + 1] for points in (first, second))
        return min(rough_km(p, q) for p in first for q in second)
    return rough_km(a.point, b.point) - a.radius_km - b.radius_km if a.point and b.point else None


def _rings(entry: Entry, gazetteer: Gazetteer) -> list[list[Point]]:
    """The outer rings of an entry's polygons."""
    shape = gazetteer.shape(entry)
    if shape is None or "Polygon" not in shape["type"]:
        return []
    polygons = shape["coordinates"] if shape["type"] == "MultiPolygon" else [shape["coordinates"]]
    return [[(corner[1], corner[0]) for corner in polygon[0]] for polygon in polygons]
