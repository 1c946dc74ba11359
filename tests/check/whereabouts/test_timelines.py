from datetime import date, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree
from shapely.geometry import shape

from spatialkg import SpatialGraph
from spatialkg.errors import InputError
from tests.kg.notation import Note, add, day

KML = {"k": "http://www.opengis.net/kml/2.2"}


def journey(id="note"):
    return (
        Note(id)
        .at("Amina Otieno", "reach", "Kampala", "NNY", day("2021-05-07"))
        .at("Amina Otieno", "leave", "Nairobi", "YyN", day("2021-05-02"))
        .at("Amina Otieno", "reach", "Kisumu", "NNY", day("2021-05-03"))
    )


@pytest.fixture(scope="module")
def graph():
    return add(SpatialGraph(), journey())


def places(timeline):
    return [[each.place.label for each in timeline.shown(track)] for track in timeline.tracks]


@pytest.mark.parametrize("name", ["Amina Otieno", "otieno", "Amina", "Dr. Otieno"])
def test_any_form_of_the_name_gives_the_sightings_by_date(graph, name):
    assert places(graph.where(name)) == [["Nairobi", "Kisumu", "Kampala"]]


@pytest.mark.parametrize("name", ["Peter Otieno", "tieno", "%", "", "https://example.org/nobody"])
def test_another_name_gives_an_empty_timeline(graph, name):
    assert not graph.where(name)


def test_an_iri_names_an_entity(graph):
    (iri,) = graph.where("Otieno").tracks[0].entities
    assert places(graph.where(iri)) == places(graph.where("Otieno"))


@pytest.mark.parametrize(
    ("at", "expected"),
    [
        ("2021-05-01", []),
        ("2021-05-03", ["Kisumu"]),
        ("5 May 2021", ["Kisumu"]),
        ("2021-05-07", ["Kisumu", "Kampala"]),
        ("2022", ["Kampala"]),
    ],
)
def test_a_stay_lasts_until_the_next_move(graph, at, expected):
    assert places(graph.where("Otieno", at=at)) == [expected]


def test_an_undated_move_ends_a_stay_at_an_unknown_time():
    note = Note().at("Ann", "reach", "Lima", "NNY", day("2021-05-03")).at("Ann", "reach", "Quito", "NNY")
    assert not add(SpatialGraph(), note).where("Ann", at="2021-05-09")


def test_an_ambiguous_date_is_refused(graph):
    with pytest.raises(InputError, match="03/05/2021"):
        graph.where("Otieno", at="03/05/2021")


def test_the_order_of_events_overrides_that_of_the_text():
    note = Note().at("Ann", "reach", "Lima", "NNY").at("Ann", "reach", "Quito", "NNY").order(1, "<", 0)
    assert places(add(SpatialGraph(), note).where("Ann")) == [["Quito", "Lima"]]


def test_namesakes_are_apart_until_merged_or_declared_the_same():
    other = Note("other").at("Amina Otieno", "visit", "Eldoret", "nYn", day("2021-05-05"))
    graph, whole = add(SpatialGraph(), journey(), other), [["Nairobi", "Kisumu", "Eldoret", "Kampala"]]
    assert len(graph.where("Otieno").tracks) == 2
    assert places(graph.where("Otieno", merge=True)) == whole
    graph.declare_same("Amina Otieno", "Amina Otieno")
    assert places(graph.where("Otieno")) == whole


@settings(max_examples=15)
@given(st.permutations(range(4)))
def test_the_last_place_does_not_depend_on_the_order_of_telling(days):
    towns, note = ("Lima", "Quito", "Bogotá", "Caracas"), Note()
    for number in days:
        note.at("Ann", "reach", towns[number], "NNY", day(str(date(2021, 5, 1) + timedelta(number))))
    assert add(SpatialGraph(), note).where("Ann").tracks[0].last_seen().place.label == "Caracas"


def test_the_geojson_track_joins_the_stops_in_order(graph):
    features = graph.where("Otieno").to_geojson()["features"]
    nairobi, kisumu, kampala, *legs = (list(shape(each["geometry"]).coords) for each in features)
    assert nairobi[0] == pytest.approx((36.8, -1.3), abs=0.1)
    assert legs == [nairobi + kisumu, kisumu + kampala]


def test_a_place_without_coordinates_is_drawn_at_its_container():
    note = Note().link("clinic", "IN", "Kisumu").at("Ann", "work", "clinic", "yYy")
    (point,) = add(SpatialGraph(), note).where("Ann").to_geojson()["features"]
    assert point["geometry"]["coordinates"] == pytest.approx((34.76, -0.1), abs=0.1)
    assert point["properties"]["uncertainty_m"] > 0


def test_kml_has_time_spans_and_keeps_markup_as_text():
    note = Note().at("<b>Ann</b> Lee", "reach", "Lima", "NNY", day("2021-05-03"))
    root = etree.fromstring(add(SpatialGraph(), note).where("Lee").to_kml().encode())
    assert root.findtext(".//k:TimeSpan/k:begin", namespaces=KML) == "2021-05-03T00:00:00"
    assert root.findtext(".//k:Folder/k:name", namespaces=KML) == "&lt;b&gt;Ann&lt;/b&gt; Lee"
