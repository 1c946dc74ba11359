import numpy as np
import pytest
import shapely
from pyproj import Geod

from spatialkg.geometry.measures import area_m2, least_distance_m, length_m

EARTH = Geod(ellps="WGS84")


def sampled(geometry, count):
    if geometry.length == 0:
        return shapely.get_coordinates(geometry)
    return shapely.get_coordinates(shapely.segmentize(geometry, geometry.length / count))


@pytest.mark.parametrize("seed", range(30))
def test_the_distance_is_the_least_between_any_two_points(seed):
    random = np.random.default_rng(seed)
    size, centre = 10 ** random.uniform(-3, 1), random.uniform((-150, -70), (150, 70))
    kinds = [shapely.MultiPoint, shapely.LineString]
    a, b = (
        kinds[random.integers(2)](centre + size * (random.uniform(-1, 1, (3, 2)) + side))
        for side in (0, (2.2, 0))
    )
    one, other = sampled(a, 150), sampled(b, 150)
    pairs = np.repeat(one, len(other), 0), np.tile(other, (len(one), 1))
    least = EARTH.inv(*pairs[0].T, *pairs[1].T)[2].min()
    assert least * 0.995 <= least_distance_m(a, b) <= least * 1.000001
    assert least_distance_m(a, b) == pytest.approx(least_distance_m(b, a))


@pytest.mark.parametrize(
    ("first", "second", "ends"),
    [
        ("POINT(179.9 0)", "LINESTRING(-179.9 -5, -179.9 5)", (179.9, 0, -179.9, 0)),
        ("POINT(10.03 60.00001)", "LINESTRING(0 60, 40 60)", (10.03, 60.00001, 10.03, 60)),
        ("POINT(0 89)", "LINESTRING(180 80, 180 89)", (0, 89, 180, 89)),
        (
            "POINT(0 0)",
            "POLYGON((-9 -9, 9 -9, 9 9, -9 9, -9 -9), (-2 -1, 2 -1, 2 3, -2 3, -2 -1))",
            (0, 0, 0, -1),
        ),
        ("LINESTRING(0 10, 90 10)", "LINESTRING(0 20, 90 20)", (0, 10, 0, 20)),
    ],
)
def test_distances_across_the_antimeridian_a_pole_and_a_hole(first, second, ends):
    distance = least_distance_m(shapely.from_wkt(first), shapely.from_wkt(second))
    assert distance == pytest.approx(EARTH.inv(*ends)[2], rel=1e-4)


def test_edges_follow_parallels_and_not_great_circles():
    box = shapely.box(0, 50, 40, 60)
    area, perimeter = EARTH.geometry_area_perimeter(shapely.segmentize(box, 0.01))
    assert (area_m2(box), length_m(box)) == pytest.approx((area, perimeter), rel=1e-6)
