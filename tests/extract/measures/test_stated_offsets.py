import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spatialkg.extract.annotation import Span
from spatialkg.extract.measures.stated_offsets import find_offsets, resultant


def read(text, names=()):
    return [(one.span.text, *one.direction_and_metres) for one in find_offsets(text, 0, len(text), names)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("5 km north of Yei", [("5 km north", "N", 5000)]),
        ("5 km by road to the north of Yei", [("5 km by road to the north", "N", 5000)]),
        ("12 km SSE Nakuru", [("12 km SSE", "SSE", 12000)]),
        ("12 km from Nakuru, to the west", [("12 km", None, 12000), ("west", "W", None)]),
        ("3 km N, 4 km E of Voi", [("3 km N, 4 km E", "NE", pytest.approx(5000))]),
        ("in northern Kenya", []),
    ],
)
def test_a_distance_joins_its_direction_and_legs_add_up(text, expected):
    assert read(text) == expected


def test_a_compass_word_in_a_name_is_no_direction():
    assert read("9 km from North Bay", [Span(10, 19, "North Bay")]) == [("9 km", None, 9000)]


@given(st.floats(1, 1e5), st.floats(1, 1e5))
def test_legs_at_right_angles_make_a_hypotenuse(north, west):
    bearing, length = resultant([(0, north), (270, west)])
    assert length == pytest.approx(math.hypot(north, west))
    assert bearing == pytest.approx(360 - math.degrees(math.atan2(west, north)))
