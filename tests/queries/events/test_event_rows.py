"""Which rows a document gives, and where each is put."""

from dataclasses import replace
from datetime import date

import pytest

from spatialkg import SpatialGraph
from spatialkg.extract.annotation import Stance
from spatialkg.extract.time.periods import read_period
from spatialkg.geometry.geodesy import distance_m
from tests.kg.notation import Note, add, day, entry


def cells(note, *names, **filters):
    return [tuple(row[name] for name in names) for row in add(SpatialGraph(), note).events(**filters)]


def amended(note, **fields):
    """With other values for its last event."""
    *others, last = note.annotation.events
    return replace(note.annotation, events=(*others, replace(last, **fields)))


def spot(reference, km, direction, lat, lon):
    """An event at a farm that is measured from a town, and so near that town too."""
    note = Note().rlink("farm", reference, direction=direction, distance_m=km * 1000.0).event("burn", "farm")
    places = (
        replace(each, lat=lat, lon=lon, uncertainty_m=9000.0) if each.span.text == "farm" else each
        for each in note.annotation.places
    )
    note.annotation = replace(note.annotation, places=tuple(places))
    return amended(note, places=(2, 1), near=(1,))


def test_a_row_has_the_columns_of_the_interface_first():
    note = Note("n1").at("Amina", "reach", "Lahore", "NNY", day("2021-05-03"))
    (row,) = add(SpatialGraph(), note).events()
    assert list(row.items())[:14] == [
        *{"document": "n1", "what": "reach", "who": "Amina", "place": "Lahore"}.items(),
        *{"lat": entry("Lahore").lat, "lon": entry("Lahore").lon}.items(),
        ("uncertainty_m", pytest.approx(entry("Lahore").radius_km * 1000, abs=1)),
        *{"admin2": "Lahore District", "admin1": "Punjab", "country": "Pakistan"}.items(),
        *{"start": date(2021, 5, 3), "end": date(2021, 5, 3), "certainty": "certYES"}.items(),
        ("quote", "Amina reach Lahore."),
    ]


def test_an_undated_event_takes_the_date_of_its_document_and_says_so():
    note = Note(date="2021-06-02").event("flood", "Oslo", period=read_period("2021-05")).event("burn", "Lima")
    assert cells(note, "start", "end", "dated_as", "dated_by") == [
        (date(2021, 5, 1), date(2021, 5, 31), "2021-05", "text"),
        (date(2021, 6, 2), date(2021, 6, 2), "2021-06-02", "document"),
    ]
    assert cells(Note().event("burn", "Lima"), "start", "dated_by") == [(None, None)]


def test_a_common_noun_gives_a_row_that_names_its_town():
    note = Note().link("market", "IN", "Kisumu").link("stall", "IN", "market").event("burn", "stall")
    assert cells(note, "place", "place_noun", "admin1", "lat") == [
        ("Kisumu", "stall", "Kisumu County", entry("Kisumu").lat)
    ]


def test_nested_places_are_one_row_and_places_apart_are_two():
    note = Note().mention("Kenya", "Lima").event("flood", "Kisumu")
    assert cells(amended(note, places=(0, 1, 2)), "place") == [("Lima",), ("Kisumu",)]


def test_a_lake_in_a_town_is_counted_there():
    note = Note().link("river", "IN", "Kisumu")
    note.event("flood", "river")
    text = note.annotation.document.text
    one_sentence = replace(note.annotation.sentences[0], end=len(text) - 1, text=text[:-1])
    note.annotation = replace(note.annotation, sentences=(one_sentence,))
    assert cells(note, "place", "admin1", "placed_by") == [("Kisumu", "Kisumu County", "text")]


def test_a_measured_spot_is_one_row_at_its_own_position():
    assert cells(spot("Lima", 30, "N", -11.77, -77.03), "place", "lat", "lon", "country", "is_near") == [
        ("30 km N of Lima", -11.77, -77.03, "Peru", False)
    ]


def test_a_distant_spot_is_in_the_state_under_it():
    far = spot("Chicago", 200, "N", 43.6, -87.9)
    assert cells(far, "admin1", "country") == [("Wisconsin", "United States")]
    assert cells(far, "what", place="Illinois") == []
    assert cells(far, "what", place="Wisconsin") == [("burn",)]


def test_an_event_near_a_town_is_in_its_county_but_not_in_the_town():
    note = Note().event("crash", "Naivasha", near=True)
    assert cells(note, "place", "is_near", "uncertainty_m", "admin1") == [
        ("Naivasha", True, 25_000, "Nakuru County")
    ]
    assert cells(note, "what", place="Naivasha") == []


def test_plans_and_denials_give_no_row_and_hearsay_is_probable():
    note = Note()
    for stance in Stance:
        note.event(stance.value, "Oslo", stance=stance)
    assert cells(note, "what", "certainty") == [("asserted", "certYES"), ("reported", "probYES")]
    assert cells(Note().event("march", "Oslo", stance=Stance.PLANNED), "what", incidents=True) == []


def test_an_event_is_named_by_its_whole_verb():
    note = Note().at("Amina", "bear", "Oslo", "?YY", born=True).event("break out", "Lima")
    word = note.annotation.events[-1].span
    verb = replace(word, end=word.start + len("break"), text="break")
    assert cells(amended(note, span=verb, lemma="break"), "what") == [("birth",), ("break out",)]


def test_where_someone_is_from_is_no_event():
    note = Note().event("from", "Oslo")
    note.annotation = amended(note, lemma="be")
    assert cells(note.event("crash", "Lima"), "place") == [("Lima",)]


def test_an_unlocated_place_takes_the_region_of_its_record_or_else_of_its_document():
    columns = ("Country", "Kenya"), ("admin1", "Turkana")
    names = "place", "admin1", "placed_by", "certainty"
    assert cells(Note(columns=columns).event("burn", "camp"), *names, "record_Country") == [
        ("camp", "Turkana", "record", "probYES", "Kenya")
    ]
    assert cells(Note().mention("Kisumu").event("burn", "camp"), *names) == [
        ("camp", "Kisumu County", "document", "probYES")
    ]
    assert cells(Note().mention("Kisumu", "Oslo").event("burn", "camp"), "country", "lat") == [(None, None)]


def test_the_coordinates_of_a_record_place_its_main_event_only_if_they_fit():
    def note(lat, lon):
        return Note(columns=(("latitude", lat), ("longitude", lon))).event("burn", "Kisumu")

    assert cells(note("-0.09", "34.77").event("flee", "Oslo"), "lat", "admin1") == [
        (-0.09, "Kisumu County"),
        (entry("Oslo").lat, "Oslo"),
    ]
    assert cells(note("59.9", "10.7"), "lat") == [(entry("Kisumu").lat,)]


def test_an_incident_is_the_dated_event_of_its_lead_sentence():
    note = Note(date="2021-06-02").event("kill", "Lima").event("explode", "Lima", period=day("2021-05-30"))
    note.event("come", "Oslo", period=day("2021-05-01"))
    assert cells(note, "what", "is_main") == [("explode", True), ("kill", False), ("come", False)]
    assert cells(note, "what", incidents=True, what="kill") == [("explode",)]


def test_a_report_without_an_event_is_noted_and_is_still_an_incident():
    note = Note("bare", date="2021-06-02").mention("Kenya", "Kisumu")
    table = add(SpatialGraph(), note).events()
    assert not table and "1 (bare)" in table.notes[0]
    assert cells(note, "what", "place", "start", "certainty", incidents=True) == [
        (None, "Kisumu", date(2021, 6, 2), "probYES")
    ]


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("under water on Friday in", [(None, "Kisumu", date(2021, 5, 28), "text", "probYES")]),
        ("would be under water on Friday in", []),
        ("under water in 1990 in", []),
    ],
)
def test_recent_news_of_a_place_is_a_row_though_no_event_was_found(words, expected):
    note = Note(date="2021-06-02").event(words, "Kisumu", subject="Streets")
    bare = replace(note.annotation, events=())
    assert cells(bare, "what", "place", "start", "dated_by", "certainty") == expected


def test_a_date_that_no_event_has_is_that_of_the_report():
    note = Note(date="2021-06-02").event("burn", "Kisumu", subject="Date of incident 27 May. A car")
    assert cells(note, "start", "dated_by") == [(date(2021, 5, 27), "text")]


def test_a_dated_record_with_coordinates_is_a_row_whatever_its_text_names():
    note = Note(date="2021-06-02", columns=(("lat", "43.6"), ("lon", "-89.9"))).mention("road")
    assert cells(note, "lat", "admin1", "placed_by") == [(43.6, "Wisconsin", "record")]


def test_a_users_polygons_are_a_level():
    graph = SpatialGraph()
    graph.build("examples/events/zones.geojson")
    point = ("lat", "-0.3"), ("lon", "35.6")
    add(
        graph,
        Note("a").link("market", "IN", "Kisumu").event("burn", "market"),
        Note("b").event("crash", "Naivasha", near=True),
        Note("c").event("flood", "Lima"),
        Note("d", columns=point).event("raid", "Kisumu"),
    )
    assert [row["zones"] for row in graph.events()] == ["Lake zone", "Rift zone", None, "Rift zone"]
    assert [row["document"] for row in graph.events(place="rift zone")] == ["b", "d"]
    assert [row["documents"] for row in graph.events().count("zones")] == [1, 2, 1]


@pytest.mark.parametrize(
    "text",
    [
        "A fire broke out at a camp at 43.6°N, 89.9°W.",
        "A truck overturned at 43.6°N, 89.9°W.",
        "A bus crashed in Wisconsin (43.6°N, 89.9°W).",
    ],
)
def test_coordinates_in_a_report_are_its_position(tagger, text):
    graph = SpatialGraph(tagger=tagger)
    graph.add_text(text, date="2024-04-02")
    assert {(row["lat"], row["lon"], row["admin1"]) for row in graph.events()} == {(43.6, -89.9, "Wisconsin")}


def test_prose_gives_one_row_at_a_measured_spot(tagger):
    graph = SpatialGraph(tagger=tagger)
    graph.add_text("A bus crashed 35 km northwest of Herat on Friday.", date="2024-04-02")
    (row,) = graph.events()
    assert (row["admin1"], row["start"]) == ("Herat", date(2024, 3, 29))
    assert distance_m((row["lat"], row["lon"]), entry("Herat").point) == pytest.approx(35_000, rel=0.01)
