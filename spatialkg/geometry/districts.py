"""Which of many polygons hold a place that is known by a point and a radius."""

import math
from collections.abc import Hashable, Mapping
from functools import cached_property
from typing import Generic, TypeVar

import numpy as np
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
        self._outlines = outlines

    @cached_property
    def _polygons(self) -> np.ndarray:
        # In an array of strings, every outline would take as much memory as the longest.
        polygons: np.ndarray = shapely.from_wkt(np.array(list(self._outlines.values()), dtype=object))
        shapely.prepare(polygons)
        return polygons

    @cached_property
    def _areas(self) -> dict[K, float]:
        return dict(zip(self._keys, shapely.area(self._polygons).tolist(), strict=True))

    @cached_property
    def _tree(self) -> shapely.STRtree:
        return shapely.STRtree(self._polygons)

    def area(self, key: K) -> float:
        """A polygon's area in square degrees; 0 for a key that has none."""
        return self._areas.get(key, 0.0)

    def holding(self, point: Point, radius_m: float = 0.0) -> list[K]:
        """The polygons that hold a point and are no smaller than the circle about it, the smallest first."""
        lat, lon = point
        least = math.pi * (radius_m / _METRES_A_DEGREE) ** 2 / max(math.cos(math.radians(lat)), 1e-6)
        around = np.sort(self._tree.query(shapely.Point(lon, lat)))
        inside = (self._keys[at] for at in around[shapely.contains_xy(self._polygons[around], lon, lat)])
        return sorted((key for key in inside if self.area(key) >= least), key=self.area)
