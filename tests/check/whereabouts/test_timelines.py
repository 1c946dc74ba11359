import csv
import io
from dataclasses import replace
from datetime import date, timedelta
from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree
from shapely.geometry import shape

from spatialkg import SpatialGraph
from spatialkg.check.whereabouts import where
from spatialkg.errors import InputError
from spatialkg.extract.annotation import Stance
from spatialkg.extract.time.periods import read_period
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


def test_a_death_ends_a_track_and_a_lifespan_is_no_step_of_the_story():
    note = (
        Note()
        .at("Jan", "bear", "Bremen", "NYy", read_period("1790"), born=True)
        .at("Jan", "die", "Turin", "yYy", read_period("1851"), died=True)
        .at("Jan", "study", "Antwerp", "yYy")
        .at("Jan", "reach", "Rome", "NNY", read_period("1820"))
        .order(1, "<", 2)
    )
    graph = add(SpatialGraph(), note)
    assert places(graph.where("Jan")) == [["Bremen", "Antwerp", "Rome", "Turin"]]
    assert str(graph.where("Jan")).endswith("In the end: died (1851)")
    assert places(graph.where("Jan", at="1830")) == [["Rome"]]
    assert not graph.where("Jan", at="1860")


@pytest.mark.parametrize("written", ["2021-05-03", "2021", None])
def test_the_present_tense_is_when_its_document_was_written(written):
    note = Note(date=written).at("Karl", "be", "Milan", "YYY", present=True)
    note.at("Karl", "study", "Bremen", "yYy", read_period("1981"))
    assert add(SpatialGraph(), note).where("Karl").tracks[0].last_seen().place.label == "Milan"


@pytest.mark.parametrize("ids", list(permutations("abc")))
def test_events_of_one_day_go_by_what_connects_them(ids):
    steps = ("leave", "Leeds", "YyN"), ("reach", "York", "NNY"), ("leave", "York", "YyN")
    notes = (Note(id).at("Ann", *step, day("2021-05-03")) for id, step in zip(ids, steps, strict=True))
    (track,) = add(SpatialGraph(), *notes).where("Ann", merge=True).tracks
    assert [(each.claim.event.label, each.place.label) for each in track.sightings] == [
        step[:2] for step in steps
    ]


@pytest.mark.parametrize("ids", ["ab", "ba"])
def test_other_ties_go_by_the_times_of_the_documents(ids):
    early = Note(ids[0], date="2021-05-03T09:00").at("Ann", "be", "York", "YYY", present=True)
    late = Note(ids[1], date="2021-05-03T17:00").at("Ann", "be", "Leeds", "YYY", present=True)
    before = Note("c").at("Ann", "reach", "Leeds", "NNY", day("2021-05-01"))
    graph = add(SpatialGraph(), early, late, before)
    assert places(graph.where("Ann", merge=True)) == [["Leeds", "York", "Leeds"]]


def test_a_plan_is_listed_but_is_no_move():
    note = journey().at("Amina Otieno", "fly", "Oslo", "nny", day("2021-06-01"), stance=Stance.PLANNED)
    timeline = add(SpatialGraph(), note).where("Otieno")
    assert "planned: to Oslo" in str(timeline)
    assert timeline.tracks[0].last_seen().place.label == "Kampala"
    assert not any("Oslo" in each["properties"]["name"] for each in timeline.to_geojson()["features"])


def test_a_town_with_its_country_is_one_stop():
    town = Note().at("Ann", "leave", "Vienna", "YyN").mention("Austria").annotation
    country = replace(town.locations[0], place_index=1, during=town.locations[0].before)
    timeline = add(SpatialGraph(), replace(town, locations=(*town.locations, country))).where("Ann")
    assert [each["place"] for each in timeline.to_json()["tracks"][0]["sightings"]] == ["Vienna"]
    assert len(timeline.to_geojson()["features"]) == 1


def test_merging_a_surname_does_not_join_different_people():
    names = {"John Smith": "Lima", "J. Smith": "Quito", "Mary Smith": "Oslo", "Smith": "Rome"}
    graph = add(SpatialGraph(), *(Note(name).at(name, "reach", town, "NNY") for name, town in names.items()))
    tracks = graph.where("Smith", merge=True).tracks
    assert {each.name: len(each.sightings) for each in tracks} == {
        "John Smith": 2,
        "Mary Smith": 1,
        "Smith": 1,
    }


def test_everyone_is_exported_without_the_common_nouns_that_cannot_be_placed():
    note = Note().link("shores", "IN", "Brazil").link("clinic", "IN", "Kisumu")
    note.at("Ann", "reach", "shores", "NNY").at("=Tom", "reach", "clinic", "NNY").at(
        "Ann", "see", "Lima", "yYy"
    )
    timeline = where(add(SpatialGraph(), note).snapshot)
    rows = list(csv.DictReader(io.StringIO(timeline.to_csv())))
    assert sorted((row["entity"], row["place"]) for row in rows) == [("'=Tom", "clinic"), ("Ann", "Lima")]
    assert {each["properties"]["place"] for each in timeline.to_geojson()["features"]} == {"Lima", "clinic"}


def test_an_open_period_is_shown_and_found_on_its_open_side():
    since = replace(read_period("1990"), end=None, throughout=True)
    until = replace(read_period("1985"), start=None, throughout=True)
    graph = add(
        SpatialGraph(), Note().at("Ann", "live", "Lima", "YYY", since).at("Ann", "live", "Oslo", "yYn", until)
    )
    sightings = graph.where("Ann").to_json()["tracks"][0]["sightings"]
    assert [each["time"] for each in sightings] == ["until 1985", "since 1990"]
    assert places(graph.where("Ann", at="2005")) == [["Lima"]]


@pytest.mark.parametrize("date", ["0001-01-01", "9999-12-31"])
def test_the_first_and_the_last_day_of_the_calendar_are_dates_like_any_other(date):
    note = Note(date=date).at("Ann", "be", "Lima", "YYY", present=True)
    graph = add(SpatialGraph(), note.at("Ann", "be", "Peru", "yYy", read_period(date)))
    for at in (date, date[:7], date[:4]):
        timeline = graph.where("Ann", at=at)
        assert [each["time"] for each in timeline.to_json()["tracks"][0]["sightings"]] == [date, date]
        assert date in str(timeline)
        assert graph.query(name="where-was", parameters={"entity": "Ann", "at": at})
    assert graph.verify(f"Ann was in Lima on {date}")
    assert graph.conflicts() == []


def test_a_stay_with_a_stated_end_does_not_go_on():
    stay = replace(read_period("from 1831 to 1839"), throughout=True)
    graph = add(SpatialGraph(), Note().at("Karl", "live", "Linz", "yYy", stay))
    assert graph.where("Karl", at="1835")
    assert not graph.where("Karl", at="1845")


def test_being_in_one_of_two_places_ends_a_stay_and_starts_none():
    told = Note().at("Ann", "reach", "Lima", "NNY").at("Ann", "be", "Rome", "???").mention("Pisa").annotation
    either = replace(told.events[1], places=(1, 2))
    graph = add(SpatialGraph(), replace(told, events=(told.events[0], either)))
    assert graph.where("Ann").tracks[0].last_seen() is None
    assert "maybe at Pisa, Italy" in str(graph.where("Ann"))
    assert "improbable" in str(graph.verify("Ann is in Lima"))
    assert "probable" not in str(graph.verify("Ann is in Pisa"))


def test_a_records_other_columns_are_in_every_format():
    row = Note("a", columns=(("severity", "high"), ("Place", "=pier"))).at("Ann", "reach", "Lima", "NNY")
    timeline = add(SpatialGraph(), row, Note("b").at("Bob", "reach", "Quito", "NNY")).where()
    rows = list(csv.DictReader(io.StringIO(timeline.to_csv())))
    assert [(each["place"], each["severity"], each["record_Place"]) for each in rows] == [
        ("Lima", "high", "'=pier"),
        ("Quito", "", ""),
    ]
    assert timeline.to_json()["tracks"][0]["sightings"][0]["columns"] == {
        "severity": "high",
        "Place": "=pier",
    }
    feature = timeline.to_geojson()["features"][0]
    assert (feature["type"], feature["properties"]["severity"]) == ("Feature", "high")
    assert '<Data name="severity">' in timeline.to_kml()
