"""The CPU time to build a store of three nested polygons with wiggly outlines, as their vertices grow."""

import json
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import shapely

from spatialkg import SpatialGraph


def feature(radius: int, vertices: int) -> dict:
    angles = np.linspace(0, 2 * np.pi, vertices, endpoint=False)
    radii = radius * (1 + 0.02 * np.sin(angles * vertices / 10))
    outline = shapely.Polygon(np.column_stack([radii * np.cos(angles), radii * np.sin(angles)]))
    return {
        "type": "Feature",
        "properties": {"name": f"Zone {radius}"},
        "geometry": outline.__geo_interface__,
    }


def seconds(vertices: int) -> float:
    with TemporaryDirectory() as folder, SpatialGraph() as graph:
        path = Path(folder, "zones.geojson")
        path.write_text(json.dumps({"features": [feature(radius, vertices) for radius in (1, 2, 3)]}))
        start = time.process_time()
        graph.build([path])
        return time.process_time() - start


if __name__ == "__main__":
    seconds(100)
    for vertices in (10_000, 100_000):
        print(f"{vertices:,} vertices: {min(seconds(vertices) for _ in range(3)):.2f} s")
