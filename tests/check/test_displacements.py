import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spatialkg.check import Outcome
from spatialkg.check.displacements import Displacement, Footprint, Offset, agreement
from spatialkg.extract.measures import POINTS, bearing_of, find_distances, point_at
from spatialkg.geometry.geodesy import destination

SUPPORTED, REFUTED, UNKNOWN = Outcome.SUPPORTED, Outcome.REFUTED, Outcome.UNKNOWN


def offset(point=None, distance=None):
    return Offset(point, find_distances(distance)[0] if distance else None)


def seen(bearing, km, origin=(10, 20), **footprint):
    return Displacement(Footprint(destination(origin, bearing, km * 1000), **footprint), Footprint(origin))


@pytest.mark.parametrize(
    ("bearing", "outcome"), [(226, SUPPORTED), (314, SUPPORTED), (320, UNKNOWN), (5, REFUTED)]
)
def test_west_covers_45_degrees_either_side_and_only_the_other_half_refutes_it(bearing, outcome):
    assert seen(bearing, 100).judge(offset("W")) is outcome


def test_a_distance_makes_the_direction_stricter():
    assert seen(75, 100).judge(offset("N")) is UNKNOWN
    assert seen(75, 100).judge(offset("N", "100 km")) is REFUTED


@pytest.mark.parametrize(
    ("distance", "outcome"),
    [
        ("87 km", SUPPORTED),
        ("about 84 km", SUPPORTED),
        ("141 km", UNKNOWN),
        ("180 km", REFUTED),
        ("70 km", REFUTED),
        ("less than 105 km", SUPPORTED),
        ("less than 80 km", REFUTED),
        ("more than 80 km", SUPPORTED),
        ("more than 200 km", REFUTED),
        ("a few km", REFUTED),
        ("50 to 150 km", SUPPORTED),
    ],
)
def test_a_distance_of_100_km_may_be_rounded_or_given_by_road(distance, outcome):
    assert seen(0, 100).judge(offset(distance=distance)) is outcome


def test_directions_cross_the_antimeridian():
    apia_from_suva = Displacement(Footprint((-13.8, -171.8)), Footprint((-18.1, 178.4)))
    assert apia_from_suva.judge(offset("E", "1,150 km")) is SUPPORTED
    assert apia_from_suva.judge(offset("W")) is REFUTED


def test_the_way_over_the_pole_does_not_make_a_place_northern():
    beijing_from_new_york = Displacement(Footprint((39.9, 116.4)), Footprint((40.7, -74.0)))
    assert beijing_from_new_york.judge(offset("N")) is not SUPPORTED
    assert beijing_from_new_york.judge(offset("E")) is not REFUTED


def test_an_uncertain_position_decides_only_what_holds_of_all_of_it():
    assert seen(0, 30, uncertainty_m=40_000).judge(offset("S")) is UNKNOWN
    assert seen(0, 300, uncertainty_m=40_000).judge(offset("S")) is REFUTED


def test_a_place_has_no_direction_from_its_own_point():
    assert Displacement(Footprint((1, 1)), Footprint((1, 1))).judge(offset("N")) is UNKNOWN


def test_a_statement_bears_out_only_what_it_states():
    assert agreement(offset("N", "5 miles"), offset("N", "8 km")) is SUPPORTED
    assert agreement(offset("N"), offset("N", "8 km")) is UNKNOWN
    assert agreement(offset(distance="8 km"), offset("S")) is UNKNOWN
    assert agreement(offset("N", "5 miles"), offset("S")) is REFUTED
    assert agreement(offset("N", "5 miles"), offset("N", "80 km")) is REFUTED


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.floats(-60, 60), st.floats(-180, 180), st.sampled_from(POINTS), st.integers(2, 900))
def test_a_true_offset_is_supported_and_its_opposite_refuted_anywhere(lat, lon, point, km):
    separation = seen(bearing_of(point), km, (lat, lon))
    assert separation.judge(offset(point, f"{km} km")) is SUPPORTED
    assert separation.judge(offset(point_at(bearing_of(point) + 180))) is REFUTED
    assert separation.judge(offset(point, f"{3 * km} km")) is REFUTED
