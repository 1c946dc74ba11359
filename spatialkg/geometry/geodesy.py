"""Distances and bearings on the WGS84 ellipsoid. A point is (latitude, longitude) in degrees."""

import math

from geographiclib.geodesic import Geodesic

__all__ = ["EARTH_RADIUS_KM", "Point", "bearing", "destination", "distance_m", "rough_km", "unit_vector"]

Point = tuple[float, float]

EARTH_RADIUS_KM = 6371.0088
"""The mean radius, for the spherical approximations."""


def distance_m(a: Point, b: Point) -> float:
    """The length in metres of the shortest path between two points.

    >>> round(distance_m((0, 179.5), (0, -179.5)))
    111319
    """
    return float(Geodesic.WGS84.Inverse(*a, *b, Geodesic.DISTANCE)["s12"])


def bearing(a: Point, b: Point) -> float:
    """The direction in which the shortest path leaves ``a``: degrees clockwise from north, in [0, 360).

    >>> bearing((0, 10), (0, 5))
    270.0
    """
    return (float(Geodesic.WGS84.Inverse(*a, *b, Geodesic.AZIMUTH)["azi1"]) + 360) % 360


def destination(a: Point, bearing: float, distance_m: float) -> Point:
    """The point reached by leaving ``a`` on ``bearing`` and going straight for ``distance_m``."""
    end = Geodesic.WGS84.Direct(*a, bearing, distance_m)
    return end["lat2"], end["lon2"]


def unit_vector(point: Point) -> tuple[float, float, float]:
    """The point on the unit sphere: means and dot products of these are safe at the antimeridian."""
    lat, lon = math.radians(point[0]), math.radians(point[1])
    return math.cos(lat) * math.cos(lon), math.cos(lat) * math.sin(lon), math.sin(lat)


def rough_km(a: Point, b: Point) -> float:
    """The distance in kilometres on a sphere: within 0.6% of ``distance_m``, and far cheaper."""
    return 2 * EARTH_RADIUS_KM * math.asin(min(1.0, math.dist(unit_vector(a), unit_vector(b)) / 2))
