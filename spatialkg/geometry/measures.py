"""Measures, on the WGS 84 ellipsoid, of geometries whose edges are straight in longitude and latitude."""

from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from typing import Any

import numpy as np
import shapely
from geographiclib.geodesic import Geodesic
from numpy.typing import NDArray

__all__ = ["area_m2", "buffered", "least_distance_m", "length_m", "simple_parts"]

_Array = NDArray[np.float64]

_RADIUS = Geodesic.WGS84.a
_SQUARED_ECCENTRICITY = Geodesic.WGS84.f * (2 - Geodesic.WGS84.f)
_STEP = 0.1
"""In degrees: an edge this short is within a few metres of its geodesic, and of its chord."""
_MOST_STEPS = 100_000
_CANDIDATES = 16


@cache
def _earth() -> Any:
    """GeographicLib's geodesics, compiled, and for many points at once."""
    from pyproj import Geod

    return Geod(ellps="WGS84")


def simple_parts(geometry: shapely.Geometry) -> list[shapely.Geometry]:
    """The points, lines and polygons of a geometry, but for the empty ones."""
    if not hasattr(geometry, "geoms"):
        return [] if geometry.is_empty else [geometry]
    return [simple for part in geometry.geoms for simple in simple_parts(part)]


def _densified(geometry: shapely.Geometry, step: float = _STEP) -> shapely.Geometry:
    return shapely.segmentize(geometry, max(step, geometry.length / _MOST_STEPS))


def _strokes(geometry: shapely.Geometry) -> list[_Array]:
    """The coordinates of each point, line and ring."""
    parts = (shapely.get_rings(p) if p.geom_type == "Polygon" else [p] for p in simple_parts(geometry))
    return [shapely.get_coordinates(stroke) for strokes in parts for stroke in strokes]


def length_m(geometry: shapely.Geometry) -> float:
    """The length of its lines and rings."""
    return float(sum(_earth().line_length(*stroke.T.tolist()) for stroke in _strokes(_densified(geometry))))


def area_m2(geometry: shapely.Geometry) -> float:
    """The area of its polygons."""
    polygons = shapely.union_all([part for part in simple_parts(geometry) if part.geom_type == "Polygon"])
    # In the cylindrical equal-area projection, from the authalic latitude (Snyder 1987, formula 3-12).
    e = np.sqrt(_SQUARED_ECCENTRICITY)

    def equal_area(degrees: _Array) -> _Array:
        sine = np.sin(np.radians(degrees[:, 1]))
        q = (1 - e * e) * (sine / (1 - (e * sine) ** 2) + np.arctanh(e * sine) / e)
        return np.column_stack((np.radians(degrees[:, 0]), q / 2))

    return float(shapely.transform(_densified(polygons), equal_area).area * _RADIUS**2)


def buffered(geometry: shapely.Geometry, metres: float) -> shapely.Geometry:
    """A buffer, drawn in the azimuthal equidistant projection about the centroid."""
    if geometry.is_empty:
        return geometry
    centre = shapely.get_coordinates(geometry.centroid)

    def flat(degrees: _Array) -> _Array:
        azimuth, _, radius = _earth().inv(*centre.repeat(len(degrees), 0).T.tolist(), *degrees.T.tolist())
        return np.column_stack((np.sin(np.radians(azimuth)) * radius, np.cos(np.radians(azimuth)) * radius))

    def round_again(xy: _Array) -> _Array:
        polar = np.degrees(np.arctan2(*xy.T)).tolist(), np.hypot(*xy.T).tolist()
        lon, lat, _ = _earth().fwd(*centre.repeat(len(xy), 0).T.tolist(), *polar)
        # Longitudes stay continuous, and so pass 180 degrees where the buffer crosses the antimeridian.
        return np.column_stack((centre[0, 0] + (np.array(lon) - centre[0, 0] + 180) % 360 - 180, lat))

    grown = shapely.transform(_densified(geometry), flat).buffer(metres)
    return grown if grown.is_empty else shapely.transform(grown, round_again)


def least_distance_m(first: shapely.Geometry, second: shapely.Geometry) -> float:
    """The shortest geodesic between two geometries, neither of which is empty.

    >>> round(least_distance_m(shapely.Point(0, 60), shapely.MultiPoint([(1.5, 60), (0, 61)])))
    83698
    """
    if isinstance(first, shapely.Point) and isinstance(second, shapely.Point):
        return float(_earth().inv(*shapely.get_coordinates([first, second]).ravel().tolist())[2])
    if first.intersects(second):
        return 0.0
    # Short edges that do not cross are nearest at an end of one of them.
    one, other = _outline(first), _outline(second)
    searches = [(a, b) for a, b in ((one, other), (other, one)) if b.has_edges] or [(one, other)]
    return min(target.distance_from(source.vertices) for source, target in searches)


def _in_space(degrees: _Array) -> _Array:
    """Earth-centred coordinates, in metres."""
    lon, lat = np.radians(degrees[..., 0]), np.radians(degrees[..., 1])
    normal = _RADIUS / np.sqrt(1 - _SQUARED_ECCENTRICITY * np.sin(lat) ** 2)
    across = normal * np.cos(lat)
    return np.stack(
        (across * np.cos(lon), across * np.sin(lon), normal * (1 - _SQUARED_ECCENTRICITY) * np.sin(lat)), -1
    )


def _foot(points: _Array, starts: _Array, ends: _Array) -> tuple[_Array, _Array]:
    """For each point, how far along an edge's chord it is nearest, from 0 to 1, and how near."""
    start = _in_space(starts)
    chord, offset = _in_space(ends) - start, _in_space(points) - start
    along = ((offset * chord).sum(-1) / np.maximum((chord * chord).sum(-1), 1e-12)).clip(0, 1)[..., None]
    return along, np.linalg.norm(offset - along * chord, axis=-1)


@dataclass(frozen=True)
class _Outline:
    """Short edges, in degrees. A point is an edge of no length."""

    vertices: _Array
    starts: _Array
    ends: _Array
    has_edges: bool

    @cached_property
    def _index(self) -> Any:
        from scipy.spatial import KDTree

        return KDTree(_in_space((self.starts + self.ends) / 2))

    def distance_from(self, points: _Array) -> float:
        """Chords choose a few pairs of a point and an edge, which are then measured by their geodesics."""
        if len(points) * len(self.starts) <= _MOST_STEPS or len(self.starts) <= _CANDIDATES:
            near = np.tile(np.arange(len(self.starts)), (len(points), 1))
        else:
            near = self._index.query(_in_space(points), _CANDIDATES)[1]
        _, chords = _foot(points[:, None], self.starts[near], self.ends[near])
        rows, columns = np.unravel_index(chords.argsort(axis=None)[:_CANDIDATES], chords.shape)
        points, starts, ends = points[rows], self.starts[near[rows, columns]], self.ends[near[rows, columns]]
        for _ in range(3):  # An edge is not quite its chord, but a small part of it is.
            along, span = _foot(points, starts, ends)[0], ends - starts
            starts, ends = (starts + span * (along + side).clip(0, 1) for side in (-0.05, 0.05))
        feet = starts + (ends - starts) * _foot(points, starts, ends)[0]
        return float(min(_earth().inv(*points.T.tolist(), *feet.T.tolist())[2]))


@lru_cache(maxsize=64)
def _outline(geometry: shapely.Geometry) -> _Outline:
    # Edges of like length, so that the nearest one is among those with the nearest midpoints.
    usual = geometry.length / shapely.get_num_coordinates(geometry)
    strokes = _strokes(_densified(geometry, min(_STEP, 2 * usual) or _STEP))
    return _Outline(
        np.concatenate(strokes),
        np.concatenate([stroke[: max(len(stroke) - 1, 1)] for stroke in strokes]),
        np.concatenate([stroke[min(len(stroke) - 1, 1) :] for stroke in strokes]),
        geometry.length > 0,
    )
