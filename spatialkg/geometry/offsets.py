"""Where a place lies that is at a stated distance, and perhaps bearing, from another."""

import math

from spatialkg.geometry.geodesy import Point, destination

__all__ = ["offset_position"]


def offset_position(
    origin: Point, bearing: float | None, half_sector: float, metres: float, error_m: float
) -> tuple[Point, float]:
    """The likeliest point, and the radius in metres of the circle about it that holds all possible ones.

    The bearing may be off by ``half_sector`` degrees either way, and the distance by ``error_m``. Without a
    bearing, the point is the origin.

    >>> (lat, lon), radius = offset_position((0, 0), 90, 22.5, 10_000, 2_000)
    >>> round(lon, 3), round(radius)
    (0.09, 4719)
    """
    farthest = metres + error_m
    if bearing is None:
        return origin, farthest
    # The law of cosines gives the distance to the far corner of the sector.
    squared = metres**2 + farthest**2 - 2 * metres * farthest * math.cos(math.radians(half_sector))
    return destination(origin, bearing, metres), math.sqrt(max(squared, 0))
