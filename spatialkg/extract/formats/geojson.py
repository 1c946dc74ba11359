"""Places and RLINKs as a GeoJSON FeatureCollection (RFC 7946)."""

import math
from collections.abc import Iterable
from typing import Any, TextIO

from spatialkg.extract.annotation import Annotation
from spatialkg.extract.formats.jsonl import dumps
from spatialkg.extract.formats.map_features import MapFeature, Position, features

__all__ = ["record", "write"]


def write(annotations: Iterable[Annotation], out: TextIO) -> None:
    """Write one collection, a feature a line."""
    out.write('{"type": "FeatureCollection", "features": [')
    separator = "\n"
    for annotation in annotations:
        for feature in features(annotation):
            out.write(separator + dumps(record(feature)))
            separator = ",\n"
    out.write("\n]}\n")


def record(feature: MapFeature) -> dict[str, Any]:
    """A feature as a GeoJSON object."""
    properties = {"name": feature.name, **feature.properties}
    return {"type": "Feature", "geometry": _geometry(feature.positions), "properties": properties}


def _geometry(positions: tuple[Position, ...]) -> dict[str, Any]:
    if len(positions) == 1:
        return {"type": "Point", "coordinates": positions[0]}
    start, end = positions
    if not 180 < abs(end[0] - start[0]) < 360:
        return {"type": "LineString", "coordinates": positions}
    # RFC 7946, 3.1.9: a line that crosses the antimeridian is cut there.
    edge = math.copysign(180, start[0])
    lat = start[1] + (end[1] - start[1]) * (edge - start[0]) / (end[0] + 2 * edge - start[0])
    return {"type": "MultiLineString", "coordinates": [(start, (edge, lat)), ((-edge, lat), end)]}
