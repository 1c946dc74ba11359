"""The Python interface: a graph of places and whereabouts, on disk or in memory."""

from spatialkg.graph.interface import SpatialGraph

__all__ = ["SpatialGraph"]
