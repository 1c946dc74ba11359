"""The true RCC8 relations between polygons, with a tolerance for slivers.

Boundaries that were drawn or rounded apart leave thin gaps and overlaps. One that is narrower than the
pair's tolerance is taken to be no gap or overlap: 0.2% of the narrower polygon's width (twice its area
over its perimeter), and at most 0.001 degrees, or about 100 m.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import shapely

from spatialkg.files.limits import Limit
from spatialkg.geometry.shapes import Shape
from spatialkg.reason import rcc
from spatialkg.reason.calculus import RCC8

__all__ = ["Measurement", "connected_pairs", "measure", "measure_thin"]

_SHARE_OF_WIDTH = 0.002
_WIDEST_DEGREES, _WIDEST_METRES = 0.001, 100.0
_PAIRS = Limit(2_000_000, "pairs of polygons that touch or overlap", "a file")
_BATCH = 256


@dataclass(frozen=True, slots=True)
class Measurement:
    """The base relation of two polygons as drawn, and with slivers ignored."""

    exact: int
    tolerant: int

    @property
    def relations(self) -> int:
        """What can be said of the two without contradicting them."""
        return self.exact | self.tolerant


def measure(a: Shape, b: Shape) -> Measurement:
    """The relation of one polygon to another."""
    return _measure(a.geometry, b.geometry, min(_tolerance(a), _tolerance(b)))


def connected_pairs(
    shapes: Sequence[Shape], asserted: Mapping[tuple[int, int], int]
) -> dict[tuple[int, int], int]:
    """The base relation of each pair ``i < j`` of polygons that is not DC. Together they are consistent.

    A sliver counts after all where ``asserted`` says that it does, or where a third polygon shows it.
    """
    geometries = np.array([shape.geometry for shape in shapes], dtype=object)
    tolerances = np.array([_tolerance(shape) for shape in shapes])
    relations: dict[tuple[int, int], int] = {}
    as_drawn: dict[tuple[int, int], int] = {}
    for i, j in _candidates(geometries, tolerances):
        found = _measure(geometries[i], geometries[j], min(tolerances[i], tolerances[j]))
        said = asserted.get((i, j), found.relations)
        relations[i, j] = found.exact if found.exact & said and not found.tolerant & said else found.tolerant
        if relations[i, j] != found.exact:
            as_drawn[i, j] = found.exact
    _restore_real_slivers(relations, as_drawn)
    return {pair: label for pair, label in relations.items() if label != rcc.DC}


def measure_thin(thin: Shape, polygon: Shape) -> int | None:
    """What is certain of a point or a line and a polygon; None if it is too near the boundary to tell.

    A point may only mark a place that has an extent, so it tells no more than that the place shares a part
    with the polygon, or is not within it.
    """
    line, area, margin = thin.geometry, polygon.geometry, _tolerance(polygon)
    shapely.prepare(area)
    if _closer(area.boundary, line, margin):
        inside = shapely.intersects(line, shapely.buffer(area, -margin))
        outside = not shapely.covers(shapely.buffer(area, margin), line)
    else:
        inside, outside = shapely.intersects(area, line), not shapely.covers(area, line)
    if thin.dimension == 0:
        if inside:
            return rcc.SHARES_PART ^ rcc.PART if outside else rcc.SHARES_PART
        return rcc.ANY ^ rcc.PART if outside else None
    if not _closer(area, line, margin):
        return rcc.DC
    if inside:
        if outside:
            return rcc.PO
        return rcc.PART if shapely.covers(area, line) else rcc.PART | rcc.PO
    return None


def _closer(a: shapely.Geometry, b: shapely.Geometry, distance: float) -> bool:
    """Whether two geometries come within a distance. Unprepared, GEOS compares every pair of their edges."""
    shapely.prepare(a)
    return bool(shapely.dwithin(a, b, distance))


def _tolerance(shape: Shape) -> float:
    width = 2 * shape.geometry.area / shape.geometry.length
    in_degrees = max(map(abs, shape.geometry.bounds)) <= 360
    return float(min(_SHARE_OF_WIDTH * width, _WIDEST_DEGREES if in_degrees else _WIDEST_METRES))


def _candidates(geometries: np.ndarray, tolerances: np.ndarray) -> Iterator[tuple[int, int]]:
    """The pairs that are no farther apart than their tolerance."""
    tree = shapely.STRtree(geometries)
    found, count = [], 0
    for start in range(0, len(geometries), _BATCH):
        batch = slice(start, start + _BATCH)
        first, second = tree.query(geometries[batch], "dwithin", distance=tolerances[batch])
        later = first + start < second
        found.append(np.column_stack([first[later] + start, second[later]]))
        count += len(found[-1])
        _PAIRS.check(count)
    return iter(sorted((i, j) for pairs in found for i, j in pairs.tolist()))


def _measure(a: shapely.Geometry, b: shapely.Geometry, tolerance: float) -> Measurement:
    exact = _base_relation(shapely.relate(a, b))
    if exact & (rcc.EC | rcc.EQ):
        return Measurement(exact, exact)
    if exact == rcc.DC:
        return Measurement(exact, rcc.EC if _closer(a, b, tolerance) else exact)

    def sliver(part: shapely.Geometry) -> bool:
        return bool(part.area <= part.length * tolerance and shapely.buffer(part, -tolerance / 2).is_empty)

    def within(inner: shapely.Geometry, outer: shapely.Geometry) -> bool:
        return inner.area <= outer.area * 1.01 and sliver(shapely.difference(inner, outer))

    if exact == rcc.PO and sliver(shapely.intersection(a, b)):
        return Measurement(exact, rcc.EC)
    a_in_b, b_in_a = bool(exact & rcc.PART) or within(a, b), bool(exact & rcc.HAS_PART) or within(b, a)
    if a_in_b == b_in_a:
        return Measurement(exact, rcc.EQ if a_in_b else rcc.PO)
    if exact & (rcc.NTPP | rcc.NTPPI) and not _closer(a.boundary, b.boundary, tolerance):
        return Measurement(exact, exact)
    return Measurement(exact, rcc.TPP if a_in_b else rcc.TPPI)


def _base_relation(matrix: str) -> int:
    """From the DE-9IM matrix of two polygons, whose rows and columns are interior, boundary, exterior."""
    interiors, a_outside_b, boundaries, b_outside_a = (matrix[cell] != "F" for cell in (0, 2, 4, 6))
    if not interiors:
        return rcc.EC if boundaries else rcc.DC
    if a_outside_b == b_outside_a:
        return rcc.PO if a_outside_b else rcc.EQ
    part = rcc.TPP if boundaries else rcc.NTPP
    return RCC8.converse(part) if a_outside_b else part


def _restore_real_slivers(
    relations: dict[tuple[int, int], int], as_drawn: dict[tuple[int, int], int]
) -> None:
    """Go back to the drawn relation of pairs until no triangle is impossible.

    Closed triangles make a network of base relations consistent (Renz and Nebel 1999), and the drawn
    relations are consistent, so this ends.
    """
    masks: defaultdict[int, dict[int, int]] = defaultdict(dict)

    def record(i: int, j: int) -> None:
        masks[i][j] = relations[i, j]
        masks[j][i] = RCC8.converse(masks[i][j])

    def possible(i: int, j: int) -> bool:
        thirds = (masks[i].keys() | masks[j].keys()) - {i, j}
        return all(
            masks[i][j] & RCC8.compose(masks[i].get(k, rcc.DC), masks[k].get(j, rcc.DC)) for k in thirds
        )

    for pair in relations if as_drawn else ():
        record(*pair)
    while real := [pair for pair in as_drawn if not possible(*pair)]:
        for pair in real:
            relations[pair] = as_drawn.pop(pair)
            record(*pair)
