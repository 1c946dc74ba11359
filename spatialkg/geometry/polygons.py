"""The true RCC8 relations between polygons, with a tolerance for slivers.

Boundaries that were drawn or rounded apart leave thin gaps and overlaps. One that is narrower than the
pair's tolerance is taken to be no gap or overlap: 0.2% of the narrower polygon's width (twice its area
over its perimeter), and at most 0.001 degrees, or about 100 m.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely

from spatialkg.files.limits import Limit
from spatialkg.geometry.shapes import Shape
from spatialkg.reason import rcc
from spatialkg.reason.calculus import RCC8

__all__ = ["Measurement", "Outline", "connected_pairs", "measure", "measure_thin"]

_SHARE_OF_WIDTH = 0.002
_WIDEST_DEGREES, _WIDEST_METRES = 0.001, 100.0
_PAIRS = Limit(2_000_000, "pairs of polygons that touch or overlap", "a file")
_FEW_VERTICES = 200
_SAMPLES = (np.mgrid[:12, :12].reshape(2, -1).T + 0.5) / 12
"""A grid in the unit square."""


@dataclass(frozen=True, slots=True)
class Measurement:
    """The base relation of two polygons as drawn, and with slivers ignored."""

    exact: int
    tolerant: int

    @property
    def relations(self) -> int:
        """What can be said of the two without contradicting them."""
        return self.exact | self.tolerant


class Outline:
    """A polygon with indexes of its edges, so that comparing a small shape with it need not read them all."""

    def __init__(self, shape: Shape) -> None:
        # Its own geometry, so that the indexes last no longer than it does.
        self.geometry = _indexed(shapely.force_2d(shape.geometry))
        self.area: float = self.geometry.area
        self.tolerance = _tolerance(shape)
        self.vertices = int(shapely.get_num_coordinates(self.geometry))

    @cached_property
    def boundary(self) -> shapely.Geometry:
        """Its rings."""
        return _indexed(self.geometry.boundary)

    @cached_property
    def margins(self) -> tuple[shapely.Geometry, shapely.Geometry]:
        """It, shrunk and grown by its tolerance."""
        shrunk, grown = (_indexed(self.geometry.buffer(sign * self.tolerance)) for sign in (-1, 1))
        return shrunk, grown

    def around(self, other: "Outline") -> shapely.Geometry:
        """A shape that is the same as it near another, and perhaps much smaller."""
        if self.vertices > _FEW_VERTICES + 10 * other.vertices:
            window = other.geometry.bounds + other.tolerance * np.array([-1, -1, 1, 1])
            # Clipping is ten times as fast as an overlay, but promises no valid result.
            with suppress(shapely.GEOSException):
                if (piece := shapely.clip_by_rect(self.geometry, *window)).is_valid:
                    return piece
        return self.geometry

    def sides(self, points: np.ndarray, margin: float) -> np.ndarray:
        """For each row of coordinates: 1 if it is inside by more than a margin, -1 if outside, or else 0."""
        clear = ~shapely.dwithin(self.boundary, shapely.points(points), margin)
        sides: np.ndarray = np.where(shapely.contains_xy(self.geometry, points), 1, -1) * clear
        return sides


def measure(a: Shape, b: Shape) -> Measurement:
    """The relation of one polygon to another."""
    return _measure(Outline(a), Outline(b))


def connected_pairs(
    shapes: Sequence[Shape], asserted: Mapping[tuple[int, int], int]
) -> dict[tuple[int, int], int]:
    """The base relation of each pair ``i < j`` of polygons that is not DC. Together they are consistent.

    A sliver counts after all where ``asserted`` says that it does, or where a third polygon shows it.
    """
    relations: dict[tuple[int, int], int] = {}
    as_drawn: dict[tuple[int, int], int] = {}
    for (i, j), found in sorted(_measurements(shapes)):
        said = asserted.get((i, j), found.relations)
        relations[i, j] = found.exact if found.exact & said and not found.tolerant & said else found.tolerant
        if relations[i, j] != found.exact:
            as_drawn[i, j] = found.exact
    _restore_real_slivers(relations, as_drawn)
    return {pair: label for pair, label in relations.items() if label != rcc.DC}


def measure_thin(thin: Shape, polygon: Outline) -> int | None:
    """What is certain of a point or a line and a polygon; None if it is too near the boundary to tell.

    A point may only mark a place that has an extent, so it tells no more than that the place shares a part
    with the polygon, or is not within it.
    """
    line, area, margin = thin.geometry, polygon.geometry, polygon.tolerance
    if thin.dimension == 0:
        sides = polygon.sides(shapely.get_coordinates(line), margin)
        if 1 in sides:
            return rcc.SHARES_PART ^ rcc.PART if -1 in sides else rcc.SHARES_PART
        return rcc.ANY ^ rcc.PART if -1 in sides else None
    if not shapely.dwithin(area, line, margin):
        return rcc.DC
    shrunk, grown = polygon.margins if shapely.dwithin(polygon.boundary, line, margin) else (area, area)
    if not shapely.intersects(shrunk, line):
        return None
    if not shapely.covers(grown, line):
        return rcc.PO
    return rcc.PART if shapely.covers(area, line) else rcc.PART | rcc.PO


def _indexed(geometry: shapely.Geometry) -> shapely.Geometry:
    """A geometry that GEOS indexes when it is a predicate's first argument, in place of trying every edge."""
    shapely.prepare(geometry)
    return geometry


def _tolerance(shape: Shape) -> float:
    width = 2 * shape.geometry.area / shape.geometry.length
    in_degrees = max(map(abs, shape.geometry.bounds)) <= 360
    return float(min(_SHARE_OF_WIDTH * width, _WIDEST_DEGREES if in_degrees else _WIDEST_METRES))


def _measurements(shapes: Sequence[Shape]) -> Iterator[tuple[tuple[int, int], Measurement]]:
    """The pairs ``i < j`` that are no farther apart than their tolerance, with their relations."""
    neighbours, count = [], 0
    for large, smaller in _smaller_neighbours(shapes):
        neighbours.append((large, smaller))
        count += len(smaller)
        _PAIRS.check(count)
    for large, smaller in neighbours:
        outline = Outline(shapes[large])
        for small in smaller:
            pair = (outline, Outline(shapes[small]))
            yield (
                ((large, small), _measure(*pair))
                if large < small
                else ((small, large), _measure(*pair[::-1]))
            )


def _smaller_neighbours(shapes: Sequence[Shape]) -> Iterator[tuple[int, list[int]]]:
    """Each polygon with those of fewer vertices that come within their tolerance of it, if any do."""
    geometries = np.array([shape.geometry for shape in shapes], dtype=object)
    tolerances = np.array([_tolerance(shape) for shape in shapes])
    ranks = shapely.get_num_coordinates(geometries).argsort(kind="stable").argsort()
    boxes = shapely.box(*(shapely.bounds(geometries) + np.outer(tolerances, [-1, -1, 1, 1])).T)
    tree = shapely.STRtree(geometries)
    for large in ranks.argsort()[::-1].tolist():
        others = tree.query(boxes[large])
        others = others[ranks[others] < ranks[large]]
        margins = np.minimum(tolerances[others], tolerances[large])
        near = others[shapely.dwithin(_indexed(geometries[large]), geometries[others], margins)]
        shapely.destroy_prepared(geometries[large])
        if len(near):
            yield large, near.tolist()


def _measure(a: Outline, b: Outline) -> Measurement:
    if a.vertices < b.vertices:
        found = _measure(b, a)
        return Measurement(RCC8.converse(found.exact), RCC8.converse(found.tolerant))
    tolerance = min(a.tolerance, b.tolerance)
    exact = _base_relation(shapely.relate(a.geometry, b.geometry))
    if exact & (rcc.EC | rcc.EQ):
        return Measurement(exact, exact)
    if exact == rcc.DC:
        return Measurement(exact, rcc.EC if shapely.dwithin(a.geometry, b.geometry, tolerance) else exact)

    def within(inner: Outline, outer: Outline) -> bool:
        return inner.area <= outer.area * 1.01 and _is_sliver(inner, outer, -1, tolerance)

    if exact == rcc.PO and _is_sliver(b, a, 1, tolerance):
        return Measurement(exact, rcc.EC)
    a_in_b, b_in_a = bool(exact & rcc.PART) or within(a, b), bool(exact & rcc.HAS_PART) or within(b, a)
    if a_in_b == b_in_a:
        return Measurement(exact, rcc.EQ if a_in_b else rcc.PO)
    if exact & (rcc.NTPP | rcc.NTPPI) and not shapely.dwithin(a.boundary, b.boundary, tolerance):
        return Measurement(exact, exact)
    return Measurement(exact, rcc.TPP if a_in_b else rcc.TPPI)


def _is_sliver(polygon: Outline, other: Outline, side: int, tolerance: float) -> bool:
    """Whether the part of a polygon that is inside another (1), or outside it (-1), is too thin to count."""
    if polygon.vertices + other.vertices > _FEW_VERTICES and _has_room(polygon, other, side, tolerance):
        return False
    part = (shapely.intersection if side > 0 else shapely.difference)(polygon.geometry, other.around(polygon))
    return bool(part.area <= part.length * tolerance and shapely.buffer(part, -tolerance / 2).is_empty)


def _has_room(polygon: Outline, other: Outline, side: int, margin: float) -> bool:
    """Whether a sample finds a point well within that part, which spares cutting it out."""
    low, high = np.reshape(polygon.geometry.bounds, (2, 2))
    points = low + _SAMPLES * (high - low)
    points = points[shapely.contains_xy(polygon.geometry, points)]
    points = points[shapely.contains_xy(other.geometry, points) == (side > 0)]
    return any(polygon.sides(point, margin) and other.sides(point, margin) for point in points[:, None])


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
