"""What maps cost to build at two sizes, one ten times the other: python -m benchmarks.polygons [MAP ...]

Each map is built in a process of its own, after a tiny one. Its memory is what that adds to the peak.
"""

import argparse
import json
import resource
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import shapely

from spatialkg import SpatialGraph

REPEATS = 3
Features = Iterator[tuple[shapely.Geometry, dict[str, str]]]


def wiggly(radius: float, vertices: int) -> shapely.Polygon:
    angles = np.linspace(0, 2 * np.pi, vertices, endpoint=False)
    radii = radius * (1 + 0.02 * np.sin(angles * vertices / 10))
    return shapely.Polygon(np.column_stack([radii * np.cos(angles), radii * np.sin(angles)]))


def river(vertices: int) -> np.ndarray:
    """A seeded random walk from south to north."""
    walk = np.random.default_rng(0).normal(size=vertices).cumsum() / vertices**0.5
    return np.column_stack([0.3 * walk, np.linspace(-1, 1, vertices)])


def bank(line: np.ndarray, side: float) -> shapely.Polygon:
    return shapely.Polygon([*line, (side, 1), (side, -1)])


def nested(vertices: int) -> Features:
    """Three wiggly polygons, one inside the other."""
    return ((wiggly(radius, vertices), {}) for radius in (1, 2, 3))


def banks(vertices: int) -> Features:
    """Two polygons that share a wiggly border, and one that they make up."""
    line = river(vertices)
    return ((shape, {}) for shape in (bank(line, -2), bank(line, 2), shapely.box(-2, -1, 2, 1)))


def slivers(vertices: int) -> Features:
    """Two banks whose border was rounded for one of them, and a wider one with the same rounded border."""
    line = river(vertices)
    rounded = np.column_stack([line[:, 0].round(4), line[:, 1]])
    return ((shape, {}) for shape in (bank(line, -2), bank(rounded, 2), bank(rounded, -3)))


def overlap(vertices: int) -> Features:
    """Three wiggly polygons that overlap."""
    return ((shapely.transform(wiggly(1, vertices), lambda xy, x=x: xy + x), {}) for x in (0, 0.3, 0.6))


def districts(vertices: int) -> Features:
    """A wiggly country cut into districts, one for every hundred of its vertices."""
    country = wiggly(1, vertices)
    seats = shapely.multipoints(np.random.default_rng(0).uniform(-1, 1, (vertices // 100, 2)))
    cells = shapely.get_parts(shapely.voronoi_polygons(seats))
    for shape in (country, *shapely.intersection(cells, country)):
        if not shape.is_empty:
            yield shape, {}


def wells(vertices: int) -> Features:
    """A wiggly country, and a point that is said to be in it for every hundred of its vertices."""
    yield wiggly(1, vertices), {}
    for point in shapely.points(np.random.default_rng(0).uniform(-0.73, 0.73, (vertices // 100, 2))):
        yield point, {"within": "Zone 0"}


MAPS = {each.__name__: each for each in (nested, banks, slivers, overlap, districts, wells)}


def write(features: Features, path: Path) -> Path:
    rows = [
        {"type": "Feature", "properties": {"name": f"Zone {n}", **said}, "geometry": shape.__geo_interface__}
        for n, (shape, said) in enumerate(features)
    ]
    path.write_text(json.dumps({"type": "FeatureCollection", "features": rows}))
    return path


def seconds(path: Path) -> float:
    with SpatialGraph() as graph:
        start = time.process_time()
        graph.build([path])
        return time.process_time() - start


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000


def cost(tiny: Path, path: Path) -> tuple[float, float]:
    seconds(tiny)
    before = peak_megabytes()
    first = seconds(path)
    megabytes = peak_megabytes() - before
    return min(first, *(seconds(path) for _ in range(REPEATS - 1))), megabytes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("maps", nargs="*", metavar="MAP", help=", ".join(MAPS))
    parser.add_argument("--vertices", type=int, default=10_000, help="of the smaller size")
    options = parser.parse_args()
    sizes = options.vertices, 10 * options.vertices
    print("| Map | CPU s | Ten times the size | Ratio | MB | Ten times the size |\n|---|---|---|---|---|---|")
    processes = ProcessPoolExecutor(1, get_context("forkserver"), max_tasks_per_child=1)
    with TemporaryDirectory() as folder, processes:
        for name in options.maps or MAPS:
            tiny, *paths = (
                write(MAPS[name](size), Path(folder, f"{size}.geojson")) for size in (500, *sizes)
            )
            (small, little), (large, much) = (processes.submit(cost, tiny, path).result() for path in paths)
            row = f"{small:.2f} | {large:.2f} | {large / small:.1f} | {little:.0f} | {much:.0f}"
            print(f"| {name} | {row} |", flush=True)


if __name__ == "__main__":
    main()
