import pytest

from spatialkg import SpatialGraph
from spatialkg.extract.annotation import Document
from spatialkg.extract.record_position import record_position


@pytest.mark.parametrize(
    "columns",
    [
        {"Lat": "-0.5", "Long": "34,75"},
        {"_gps_latitude": "0°30′S", "_gps_longitude": "34°45′E"},
        {"lat": "(0.5)", "lon": "34.75"},
        {"Coordinates": "-0.5, 34.75"},
        {"geometry": "POINT (34.75 -0.5)"},
    ],
)
def test_a_position_is_read_however_its_columns_give_it(columns):
    assert record_position(columns.items())[:2] == (-0.5, 34.75)


@pytest.mark.parametrize(
    "columns",
    [
        {"lat": "0", "lon": "0"},
        {"lat": "95", "lon": "3"},
        {"lat": "5", "lon": ""},
        {"start_lat": "1", "start_lon": "1", "end_lat": "2", "end_lon": "2"},
        {"position": "3"},
    ],
)
def test_a_doubtful_position_is_none(columns):
    assert record_position(columns.items()) is None


@pytest.mark.parametrize(("lat", "lon", "country"), [("42.98", "-81.25", "CA"), ("51.5", "-0.1", "GB")])
def test_a_records_position_chooses_among_namesakes(tagger, lat, lon, country):
    document = Document("1", "A fire broke out in London.", columns=(("lat", lat), ("lon", lon)))
    assert [place.country for place in tagger.annotate(document).places] == [country]


def test_the_unlisted_place_of_a_records_event_gets_its_position(tagger):
    columns = (("lat", "-0.12"), ("lon", "34.8"))
    document = Document("1", "A fire broke out at a school in Kisumu.", columns=columns)
    school, kisumu = tagger.annotate(document).places
    assert (school.lat, school.lon, school.uncertainty_m) == (-0.12, 34.8, 100)
    assert kisumu.lon != 34.8


def test_a_records_columns_are_properties_of_its_document():
    graph = SpatialGraph()
    graph.add(Document("1", "Oslo.", columns=(("Deaths (est.)", "3"), ("> <", "x"), ("note", ""))))
    assert list(map(tuple, graph.query("SELECT ?n ?x { ?d column:Deaths_est ?n; column:_ ?x }"))) == [
        ("3", "x")
    ]
    assert not graph.query("ASK { ?d column:note ?n }")
