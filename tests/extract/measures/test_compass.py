import pytest

from spatialkg.extract.measures import POINTS, bearing_of, find_headings, point_at, point_name


@pytest.mark.parametrize("point", POINTS)
def test_every_point_is_read_in_every_spelling(point):
    name = point_name(point)
    spaced = name.replace("-", " ").replace("he", "h e").replace("hw", "h w")
    for written in (name, name.upper(), spaced, spaced.replace(" ", "-"), point, ".".join(point) + "."):
        (heading,) = find_headings(f"It is {written} of Yei.")
        assert (heading.point, heading.span.text) == (point, written)


@pytest.mark.parametrize("point", POINTS)
def test_a_bearing_names_its_nearest_point(point):
    assert point_at(bearing_of(point) - 11) == point_at(bearing_of(point) + 11) == point


def test_northern_is_adjectival_and_due_north_is_exact():
    found = find_headings("northern Kenya, northwards, due north")
    assert [(h.adjectival, h.due) for h in found] == [(True, False), (False, False), (False, True)]


@pytest.mark.parametrize(
    "text", ["Omaha, NE", "Harry S. Truman", "the U.S. of old", "Northampton", "at least"]
)
def test_initials_and_parts_of_words_are_no_headings(text):
    assert find_headings(text) == []


def test_opposite_words_do_not_combine():
    assert [heading.point for heading in find_headings("a north-south road")] == ["N", "S"]
