"""The point and radius that sum up a geometry, or a scatter of points."""

import numpy as np
import numpy.typing as npt
import shapely

from spatialkg.geometry.geodesy import EARTH_RADIUS_KM, Point

__all__ = ["centre_of", "extent_of", "kilometres_from", "unit_vectors"]

Floats = npt.NDArray[np.float64]


def unit_vectors(points: npt.ArrayLike) -> Floats:
    """``geodesy.unit_vector`` of each row of latitude and longitude."""
    lat, lon = np.radians(np.asarray(points, dtype=float).reshape(-1, 2)).T
    return np.column_stack([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)])


def kilometres_from(centre: Point, points: npt.ArrayLike) -> Floats:
    """The distance on a sphere from ``centre`` to each point."""
    cosines = unit_vectors(points) @ unit_vectors(centre)[0]
    distances: Floats = EARTH_RADIUS_KM * np.arccos(np.clip(cosines, -1, 1))
    return distances


def centre_of(points: npt.ArrayLike, weights: npt.ArrayLike | None = None) -> Point:
    """The mean of some points on the sphere."""
    x, y, z = np.average(unit_vectors(points), axis=0, weights=weights)  # type: ignore[arg-type]
    return float(np.degrees(np.arctan2(z, np.hypot(x, y)))), float(np.degrees(np.arctan2(y, x)))


def extent_of(geometry: shapely.Geometry) -> tuple[Point, float]:
    """A central point of a geometry in longitude and latitude, and the kilometres to its farthest vertex.

    An area's point is its centroid, and a line's is the vertex nearest to its centroid.
    """
    parts = shapely.get_parts(geometry)
    parts = parts[~shapely.is_empty(parts)]
    centroids = shapely.get_coordinates(shapely.centroid(parts))[:, ::-1]
    sizes = (
        shapely.area(parts) * np.cos(np.radians(centroids[:, 0])) if geometry.area else shapely.length(parts)
    )
    centre = centre_of(centroids, sizes if sizes.any() else None)
    vertices = shapely.get_coordinates(geometry)[:, ::-1]
    if not geometry.area:
        lat, lon = vertices[kilometres_from(centre, vertices).argmin()]
        centre = float(lat), float(lon)
    return centre, float(kilometres_from(centre, vertices).max())
