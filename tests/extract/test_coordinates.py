from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spatialkg.extract.coordinates import find_coordinates, parse_coordinates


def found(text):
    return [(place.span.text, place.lat, place.lon) for place in find_coordinates(text)]


@pytest.mark.parametrize(
    "written",
    [
        "38°30'N 87°45'W",
        "38° 30′ 00″ N, 87° 45′ 00″ W",
        "38°30′00″N87°45′00″W",
        "38º30’N / 87º45’W",
        "38d30m00sN 87d45m00sW",
        "38 30 00 N 87 45 00 W",
        "38:30:00N 87:45:00W",
        "38-30-00N 087-45-00W",
        "383000 N 0874500 W",
        "3830N08745W",
        "38.5N 87.75W",
        "38.5° north, 87.75° west",
        "38,5° N 87,75° W",
        "87°45'W 38°30'N",
        "N 38° 30.000 W 87° 45.000",
        "N38.5 W87.75",
        "38°30'N\n87°45'W",
        "38 degrees 30 minutes north, 87 degrees 45 minutes west",
        "38.5°N latitude and 87.75°W longitude",
        "latitude 38.5 north, longitude 87.75 west",
        "LATITUDE 38.5 NORTH, LONGITUDE 87.75 WEST",
        "lat: 38.5, long: -87.75",
        "lon=-87.75 lat=38.5",
        "38.5000, -87.7500",
        "38.5000 −87.7500",
        "38°30', -87°45'",
    ],
)
def test_each_notation_gives_the_same_point(written):
    assert found(f"The site ({written}) is dry.") == [(written, 38.5, -87.75)]


@pytest.mark.parametrize(
    "text", ["GPS: -1.3, 36.8", "Its coordinates are -1.3, 36.8.", "Nairobi (-1.30, 36.80)"]
)
def test_a_rough_pair_counts_when_the_words_before_it_call_it_a_position(text):
    assert [point[1:] for point in found(text)] == [(-1.3, 36.8)]


@pytest.mark.parametrize(
    "text",
    [
        "It cost 12.50, 13.75 and then more.",
        "Shares closed at 12.50, 13.75 and 14.10.",
        "Smoking (1.25, 3.45) was a risk.",
        "The weights were 0.1234, 0.5678.",
        "Readings: 10.1234, 11.5678, 12.9012, 13.3456",
        "Highs of 20°, 25° are due.",
        "It was 20.55°, 25.25°C.",
        "She lives at 1200 S 1300 E in Salt Lake City.",
        "Take 95 North and 10 East.",
        "Version 10.2.1234, 10.2.5678",
        "His position changed in 1.5, 2.5 and 3.5 years.",
        "95°N 10°E",
        "45°N 190°E",
        "38°75'N 87°45'W",
        "38.5°30'N 87°45'W",
        "38°N 45°S",
        "Flight 33T 123456 was late.",
        "33X 0500000 4649776",
    ],
)
def test_other_figures_and_points_off_the_globe_are_not_coordinates(text):
    assert found(text) == []


# Zone 33's central meridian is 15°E; the others are the Washington Monument and Ben Nevis.
@pytest.mark.parametrize(
    ("written", "kind", "point"),
    [
        ("33T 0500000 4649776", "UTM", (42, 15)),
        ("UTM zone 33S 500000mE 5350224mN", "UTM", (-42, 15)),
        ("33S 500000 3873043", "UTM", (35, 15)),
        ("18S UJ 23480 06470", "GRID", (38.8894, -77.0353)),
        ("18SUJ2348006470", "GRID", (38.8894, -77.0353)),
        ("NN 166 712", "GRID", (56.7969, -5.0036)),
    ],
)
def test_grid_references_become_latitude_and_longitude(written, kind, point):
    (place,) = find_coordinates(f"Meet at grid reference {written}.")
    assert (place.span.text, place.type) == (written, kind)
    assert (place.lat, place.lon) == pytest.approx(point, abs=0.002)


def test_several_coordinates_are_found_in_order():
    assert found("From 10°N 20°E to 11°S, 21°W.") == [("10°N 20°E", 10, 20), ("11°S, 21°W", -11, -21)]


def test_a_whole_value_needs_no_cue():
    place = parse_coordinates(" (0.5,  -3.0) ")
    assert (place.lat, place.lon) == (0.5, -3)
    assert parse_coordinates("at 0.5, -3.0") is None


@given(st.integers(-90 * 3600, 90 * 3600), st.integers(-180 * 3600, 180 * 3600), st.booleans())
def test_any_point_written_in_seconds_is_read_back(lat, lon, compact):
    def write(seconds, width, letters):
        size, letter = abs(seconds), letters[seconds < 0]
        parts = size // 3600, size // 60 % 60, size % 60
        return (f"%0{width}d%02d%02d {letter}" if compact else f"%d°%d′%d″{letter}") % parts

    (place,) = find_coordinates(f"At {write(lat, 2, 'NS')} {write(lon, 3, 'EW')}.")
    assert (place.lat, place.lon) == pytest.approx((lat / 3600, lon / 3600), abs=1e-6)


PIECES = [
    *"0159.,-−°'\":/ \nNSEWdms٣ſ²",
    *(
        "38",
        "087",
        "3830",
        "500000",
        "4649776",
        "12.3456",
        "33T ",
        "00X",
        "UJ",
        "NGR TQ",
        "lat",
        "lon",
        "north",
        "GPS",
    ),
]


@settings(max_examples=1000)
@given(st.lists(st.sampled_from(PIECES), max_size=24).map("".join))
def test_any_text_gives_disjoint_spans_on_the_globe(text):
    places = find_coordinates(text)
    assert all(one.span.end <= other.span.start for one, other in pairwise(places))
    for place in places:
        assert text[place.span.start : place.span.end] == place.span.text
        assert abs(place.lat) <= 90
        assert abs(place.lon) <= 180


@pytest.mark.parametrize(
    ("text", "points"),
    [
        ("The sensor is at POINT (12.4964 41.9028) on the roof.", [(41.9028, 12.4964)]),
        ("SRID=4326;POINT(151.2 -33.9)", [(-33.9, 151.2)]),
        ("<http://www.opengis.net/def/crs/EPSG/0/4326> POINT(41.9028 12.4964)", [(41.9028, 12.4964)]),
        ('The feed gave "coordinates": [2.3522, 48.8566] for the stall.', [(48.8566, 2.3522)]),
        ('{"coordinates": [[36.82, -1.29], [39.66, -4.04]]}', [(-1.29, 36.82), (-4.04, 39.66)]),
        ("<coordinates>-122.08,37.42</coordinates>", [(37.42, -122.08)]),
        ("Longitude/latitude: 12.4964, 41.9028", [(41.9028, 12.4964)]),
        ("Position (lng, lat): -0.12, 51.5", [(51.5, -0.12)]),
        ("It fell at 12.4964, 41.9028 (lon/lat).", [(41.9028, 12.4964)]),
        ("Latitude/longitude: 12.4964, 41.9028", [(12.4964, 41.9028)]),
        ("Coordinates: [48.8566, 2.3522]", [(48.8566, 2.3522)]),
        ("We met at Lookout Point (41.9028, 12.4964).", [(41.9028, 12.4964)]),
        ("WE MET AT LOOKOUT POINT (41.9028, 12.4964).", [(41.9028, 12.4964)]),
        (
            "Lon/lat: 12.4964, 41.9028. The next was at 48.8566, 2.3522.",
            [(41.9028, 12.4964), (48.8566, 2.3522)],
        ),
    ],
)
def test_longitude_comes_first_where_the_text_says_so(text, points):
    assert [(place.lat, place.lon) for place in find_coordinates(text)] == points
