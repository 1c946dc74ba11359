"""Distances and compass points in running text."""

from spatialkg.extract.measures.compass import (
    POINTS,
    Heading,
    bearing_of,
    find_headings,
    point_at,
    point_name,
)
from spatialkg.extract.measures.distances import Distance, find_distances

__all__ = [
    "POINTS",
    "Distance",
    "Heading",
    "bearing_of",
    "find_distances",
    "find_headings",
    "point_at",
    "point_name",
]
