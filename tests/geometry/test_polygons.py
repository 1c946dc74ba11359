from itertools import combinations

import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from shapely import LineString, MultiPoint, Point, box

from spatialkg.geometry.polygons import Outline, connected_pairs, measure, measure_thin
from spatialkg.geometry.shapes import Shape
from spatialkg.reason import Constraint, Network, rcc
from spatialkg.reason.calculus import RCC8

SQUARE = Shape(box(0, 0, 1, 1))
SLIVER = 1e-5


@pytest.mark.parametrize(
    ("bounds", "exact", "tolerant"),
    [
        ((2, 0, 3, 1), "DC", "DC"),
        ((1 + SLIVER, 0, 2, 1), "DC", "EC"),
        ((1, 1, 2, 2), "EC", "EC"),
        ((1 - SLIVER, 0, 2, 1), "PO", "EC"),
        ((0.99, 0, 2, 1), "PO", "PO"),
        ((-SLIVER, 0.2, 0.5, 0.5), "PO", "TPP"),
        ((SLIVER, 0.2, 0.5, 0.5), "NTPP", "TPP"),
        ((0.2, 0.2, 0.5, 0.5), "NTPP", "NTPP"),
        ((SLIVER, 0, 1 + SLIVER, 1), "PO", "EQ"),
        ((0, 0, 2, 2), "TPPI", "TPPI"),
        ((-1, -1, 2, 2), "NTPPI", "NTPPI"),
    ],
)
@pytest.mark.parametrize("edge", [10, 0.01])
def test_slivers_are_ignored_and_real_overlaps_are_not_however_many_the_vertices(
    bounds, exact, tolerant, edge
):
    found = measure(Shape(box(*bounds)), Shape(SQUARE.geometry.segmentize(edge)))
    assert (found.exact, found.tolerant) == (RCC8.mask(exact), RCC8.mask(tolerant))


def test_the_tolerance_shrinks_with_the_polygons():
    assert measure(Shape(box(0, 0, 1e-4, 1e-4)), Shape(box(1.1e-4, 0, 2e-4, 1e-4))).tolerant == rcc.DC


def test_a_polygon_in_a_hole_is_outside():
    ring = Shape(box(-1, -1, 2, 2).difference(box(0, 0, 1, 1)))
    assert measure(SQUARE, ring).tolerant == rcc.EC


def test_a_sliver_counts_if_it_is_asserted_or_holds_a_third_polygon():
    pair = [SQUARE, Shape(box(1 - SLIVER, 0, 2, 1))]
    assert connected_pairs(pair, {}) == {(0, 1): rcc.EC}
    assert connected_pairs(pair, {(0, 1): rcc.PO}) == {(0, 1): rcc.PO}
    speck = Shape(box(1 - SLIVER * 0.6, 0.5, 1 - SLIVER * 0.4, 0.5 + SLIVER))
    assert connected_pairs([*pair, speck], {})[0, 1] == rcc.PO


def test_a_point_or_line_on_the_boundary_tells_nothing():
    assert measure_thin(Shape(Point(1, 0.5)), Outline(SQUARE)) is None
    assert measure_thin(Shape(LineString([(1, 0), (1, 1)])), Outline(SQUARE)) is None
    assert measure_thin(Shape(LineString([(0.5, 0.5), (3, 3)])), Outline(SQUARE)) == rcc.PO
    assert not rcc.NTPP & measure_thin(Shape(Point(5, 5)), Outline(SQUARE))


@pytest.mark.parametrize(
    ("thin", "expected"),
    [
        (MultiPoint([(0.5, 0.5), (1 + SLIVER, 0.5)]), rcc.SHARES_PART),
        (MultiPoint([(0.5, 0.5), (2, 0.5)]), rcc.SHARES_PART ^ rcc.PART),
        (LineString([(0.2, 0.5), (0.8, 0.5)]), rcc.PART),
        (LineString([(0.5, 0.5), (1 + SLIVER, 0.5)]), rcc.PART | rcc.PO),
        (LineString([(1 - SLIVER, 0.5), (2, 0.5)]), None),
        (LineString([(1.1, 0.5), (2, 0.5)]), rcc.DC),
    ],
)
def test_only_what_is_clear_of_the_boundary_counts_of_a_point_or_line(thin, expected):
    assert measure_thin(Shape(thin), Outline(SQUARE)) == expected


EDGES = st.tuples(st.integers(0, 3), st.sampled_from([0, 0, 0.0003, -0.0003, 0.0007])).map(sum)
SIDES = st.tuples(EDGES, EDGES).map(sorted).filter(lambda ends: ends[0] != ends[1])
BOXES = st.tuples(SIDES, SIDES).map(lambda s: Shape(box(s[0][0], s[1][0], s[0][1], s[1][1])))


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(BOXES, min_size=2, max_size=7))
def test_measured_relations_are_consistent_however_the_slivers_fall(shapes):
    found = connected_pairs(shapes, {})
    pairs = list(combinations(range(len(shapes)), 2))
    assert all(found.get((i, j), rcc.DC) & measure(shapes[i], shapes[j]).relations for i, j in pairs)
    assert Network(
        len(shapes), [Constraint(i, j, found.get((i, j), rcc.DC)) for i, j in pairs]
    ).is_consistent()


def test_the_edges_of_nested_polygons_are_compared_through_an_index(monkeypatch):
    prepared, dwithin = [], shapely.dwithin
    monkeypatch.setattr(
        shapely, "dwithin", lambda a, *rest: prepared.append(shapely.is_prepared(a)) or dwithin(a, *rest)
    )
    inner, outer = (Shape(shapely.Point(0, 0).buffer(radius)) for radius in (1, 2))
    assert (measure(inner, outer).relations, prepared) == (rcc.NTPP, [True])
