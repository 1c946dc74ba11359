"""Which of many polygons hold a place that is known by a point and a radius."""

import math
from collections.abc import Hashable, Mapping
from typing import Generic, TypeVar

import shapely

from spatialkg.geometry.geodesy import EARTH_RADIUS_KM, Point

__all__ = ["Districts"]

K = TypeVar("K", bound=Hashable)

_METRES_A_DEGREE = math.radians(EARTH_RADIUS_KM * 1000)


class Districts(Generic[K]):
    """Polygons in longitude and latitude, as WKT by their keys.

    >>> ward, county = "POLYGON((0 0, .1 0, .1 .1, 0 0))", "POLYGON((0 0, 1 0, 1 1, 0 0))"
    >>> districts = Districts({"county": county, "ward": ward})
    >>> districts.holding((0.02, 0.05)), districts.holding((0.02, 0.05), radius_m=20_000)
    (['ward', 'county'], ['county'])
    """

    def __init__(self, outlines: Mapping[K, str]) -> None:
        self._keys = list(outlines)
        self._polygons = shapely.from_wkt(list(outlines.values()))
        self._areas = shapely.area(self._polygons)
        self._area_of = dict(zip(self._keys, self._areas.tolist(), strict=True))
        self._tree = shapely.STRtree(self._polygons)
        shapely.prepare(self._polygons)

    def area(self, key: K) -> float:
        """A polygon's area in square degrees; 0 for a key that has none."""
        return float(self._area_of.get(key, 0))

    def holding(self, point: Point, radius_m: float = 0.0) -> list[K]:
        """The polygons that hold a point and are no smaller than the circle about it, the smallest first."""
        lat, lon = point
        least = math.pi * (radius_m / _METRES_A_DEGREE) ** 2 / max(math.cos(math.radians(lat)), 1e-6)
        around = self._tree.query(shapely.Point(lon, lat))
        inside = around[
            shapely.contains_xy(self._polygons[around], lon, lat) & (self._areas[around] >= least)
        ]
        return [self._keys[at] for at in sorted(inside.tolist(), key=lambda at: (self._areas[at], at))]
