import pytest

from spatialkg.geometry.geodesy import distance_m


def located(tagger, text):
    """The places that a link puts at an offset."""
    tagged = tagger.tag(text)
    return [tagged.places[rlink.target] for rlink in tagged.rlinks]


@pytest.mark.parametrize(
    ("text", "point", "within_km"),
    [
        ("Kenya: 20 km E of Voi, under stones", (-3.39, 38.74), 5),
        ("10 km N of Nakuru, Kenya", (-0.21, 36.07), 4),
        ("a pond 4 mi. NE of Ames, Iowa", (42.075, -93.565), 3),
        ("The camp is 12 km SSE Nakuru.", (-0.407, 36.11), 3),
        ("3 mi. N., 2 mi. E., Ft. Morgan, Colorado", (40.294, -103.762), 2),
        ("3 miles north, 2 miles east of Fort Morgan, Colorado", (40.294, -103.762), 2),
        ("The mine is 6 miles north and 8 miles west of Elko, Nevada.", (40.92, -115.915), 2),
    ],
)
def test_a_locality_string_gives_a_position(tagger, text, point, within_km):
    (place,) = located(tagger, text)
    assert distance_m((place.lat, place.lon), point) < 1000 * within_km


@pytest.mark.parametrize(
    "text",
    [
        "PERU: Cusco, 8 km N of Pisac",
        "Arizona, Cochise County, 6 miles west of Willcox",
        "Tanzania, 30 km north of Dodoma",
        "Canada, Ontario, 5 km south of Sudbury",
        "BOLIVIA: Santa Cruz, 12 km SW of Samaipata, on bark",
    ],
)
def test_a_heading_is_not_the_thing_at_the_offset(tagger, text):
    (place,) = located(tagger, text)
    assert place.gazref is None and place.span.text[0].isdigit()
