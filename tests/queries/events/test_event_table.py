"""Filters, counts and data frames."""

import random
import sys
from collections import Counter
from datetime import date, timedelta

import pytest

from spatialkg import SpatialGraph
from spatialkg.errors import InputError, MissingExtraError
from spatialkg.extract.time.periods import read_period
from tests.kg.notation import Note, add, day


@pytest.fixture(scope="module")
def graph():
    return add(
        SpatialGraph(),
        Note("a", columns=(("deaths", "3"), ("code", "007")))
        .at("Amina Otieno", "attack", "Kisumu", "?Y?", day("2021-01-03"))
        .at("Omar", "kill", "Kisumu", "?Y?", day("2021-01-03")),
        Note("b", columns=(("deaths", ""),)).event("flooding", "Lahore", period=day("2021-02-28")),
        Note("c").event("broke", "Amritsar", subject="Fire", period=read_period("2021")),
        Note("d").event("crash", "Houston"),
    )


def documents(graph, **filters):
    return "".join(dict.fromkeys(row["document"] for row in graph.events(**filters)))


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({"place": "Africa"}, "a"),
        ({"place": "asia"}, "bc"),
        ({"place": "USA"}, "d"),
        ({"place": "East Africa"}, "a"),
        ({"place": "Punjab, India"}, "c"),
        ({"place": "Norway"}, ""),
        ({"start": "2021-02"}, "bc"),
        ({"end": "2021-02"}, "abc"),
        ({"start": "2021-01-04", "end": "27 February 2021"}, "c"),
        ({"who": "Dr Otieno"}, "a"),
        ({"who": "Zed"}, ""),
        ({"what": "floods"}, "b"),
        ({"what": "Attacked"}, "a"),
        ({"what": "fire"}, "c"),
        ({"what": "kill", "who": "Amina"}, ""),
    ],
)
def test_filters(graph, filters, expected):
    assert documents(graph, **filters) == expected


@pytest.mark.parametrize(
    ("filters", "message"),
    [
        ({"place": "Keyna"}, "did you mean 'Kenya'"),
        ({"place": "Zorbiaqx"}, "has a place called"),
        ({"start": "03/04/2021"}, "could be two"),
        ({"start": "2022", "end": "2021"}, "after the end"),
        ({"what": "?"}, "not a word"),
    ],
)
def test_a_bad_filter_is_refused(graph, filters, message):
    with pytest.raises(InputError, match=message):
        graph.events(**filters)


def test_notes_tell_what_a_filter_left_out_or_read_twice(graph):
    assert graph.events(start="2021").notes == ("rows without a date are left out: 1",)
    (note,) = graph.events(place="Punjab").notes
    assert "Punjab, India" in note and "Punjab, Pakistan" in note


def test_counts_give_events_and_documents_and_keep_namesakes_apart(graph):
    assert [tuple(row.values()) for row in graph.events().count("admin1", "Month")] == [
        ("Kisumu County", "2021-01", 2, 1),
        ("Punjab (India)", None, 1, 1),
        ("Punjab (Pakistan)", "2021-02", 1, 1),
        ("Texas", None, 1, 1),
    ]


def test_counts_by_week_participant_and_a_column_of_the_record(graph):
    table = graph.events()
    assert [row["week"] for row in table.count("week")] == ["2020-W53", "2021-W08", None]
    assert [row["who"] for row in table.count("who")] == ["Amina Otieno", "Omar", None]
    assert table.count("deaths")[0] == {"deaths": "3", "events": 2, "documents": 1}
    with pytest.raises(InputError, match="did you mean 'admin1'"):
        table.count("admin_1")


def test_counts_agree_with_a_tally_of_what_was_put_in():
    generator, countries = random.Random(1), {"Oslo": "Norway", "Bergen": "Norway", "Cusco": "Peru"}
    facts = [
        (generator.choice(list(countries)), date(2020, 11, 1) + timedelta(generator.randrange(120)))
        for _ in range(40)
    ]
    notes = (Note(f"n{n}").event("burn", town, period=day(str(on))) for n, (town, on) in enumerate(facts))
    counts = add(SpatialGraph(), *notes).events(start="2020-12").count("country", "month")
    assert {(row["country"], row["month"]): row["events"] for row in counts} == Counter(
        (countries[town], f"{on:%Y-%m}") for town, on in facts if on >= date(2020, 12, 1)
    )


def test_data_frames_have_dates_numbers_and_points(graph):
    frame = graph.events().to_geopandas()
    assert list(frame["start"].dt.month[:3]) == [1, 1, 2]
    assert frame["deaths"].sum() == 6 and frame["code"][0] == "007"
    assert frame.crs.to_epsg() == 4326 and list(frame.geometry.y) == list(frame["lat"])
    assert list(graph.events(place="Norway").to_pandas().columns) == list(graph.events().columns)


def test_a_missing_library_names_its_extra(graph, monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(MissingExtraError, match="'geo'"):
        graph.events().to_pandas()
