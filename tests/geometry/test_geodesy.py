import pytest
from hypothesis import given
from hypothesis import strategies as st

from spatialkg.geometry.geodesy import bearing, destination, distance_m, rough_km

POINTS = st.tuples(st.floats(-80, 80), st.floats(-180, 180))


def test_the_quarter_meridian_has_its_wgs84_length():
    assert distance_m((0, 0), (90, 0)) == pytest.approx(10_001_965.729, abs=0.001)


def test_the_short_way_crosses_the_antimeridian():
    assert distance_m((0, 179.5), (0, -179.5)) == pytest.approx(111_319.49, abs=0.01)
    assert bearing((0, 179.5), (0, -179.5)) == 90
    assert bearing((0, -179.5), (0, 179.5)) == 270


@given(POINTS, POINTS)
def test_bearing_and_distance_lead_to_the_other_point(a, b):
    assert 0 <= bearing(a, b) < 360
    assert distance_m(destination(a, bearing(a, b), distance_m(a, b)), b) < 0.001


@given(POINTS, POINTS)
def test_the_rough_distance_is_within_its_stated_error(a, b):
    assert rough_km(a, b) == pytest.approx(distance_m(a, b) / 1000, rel=0.006, abs=1e-6)
