"""Filters that leave documents unread keep all that they would keep of the whole table."""

import pytest

from spatialkg import SpatialGraph
from spatialkg.kg.records import Records
from spatialkg.queries.events import EventTable
from spatialkg.queries.events.selection import Selector
from spatialkg.queries.events.tabulation import rows_of
from tests.kg.notation import Note, add

TEXTS = {
    "point": "A truck overturned at 43.6°N, 89.9°W.",
    "offset": "A bus crashed 200 km north of Denver on Friday.",
    "near": "Amina Otieno was arrested near Naivasha.",
    "unlisted": "A fire broke out in Zorbleton, Ohio.",
    "island": "A ferry sank off Borneo. Omar Said landed on Hispaniola.",
}


@pytest.fixture(scope="module")
def graph(tagger):
    graph = SpatialGraph(tagger=tagger)
    graph.build("examples/events/zones.geojson")
    for id, text in TEXTS.items():
        graph.add_text(text, id=id, date="2024-04-02")
    return add(
        graph,
        Note("a", columns=(("country", "Peru"), ("lat", ""), ("lon", ""))).event("burn", "Lima"),
        Note("by-region", columns=(("country", "Norway"),)).event("burn", "camp"),
        Note("by-point", columns=(("lat", "-0.3"), ("lon", "35.6"))).event("raid", "camp"),
        Note("by-names").mention("Lahore").event("burn", "camp"),
        Note("nested").link("market", "IN", "Kisumu").at("Amina Otieno", "visit", "market", "?Y?"),
        Note("z", columns=(("deaths", "3"),)).event("flood", "Osaka"),
    )


@pytest.mark.parametrize(
    "filters",
    [
        *({"place": name} for name in ("Wisconsin", "Wyoming", "Ohio", "Zorbleton", "Norway", "Pakistan")),
        *(
            {"place": name}
            for name in ("Kenya", "Nakuru County", "Rift zone", "Lake zone", "East Africa", "Asia")
        ),
        {"who": "Otieno"},
        {"who": "Otieno", "place": "Kisumu"},
    ],
    ids=str,
)
def test_the_rows_and_columns_are_those_of_reading_every_document(graph, filters):
    whole = EventTable(*Selector(graph.snapshot, filters).select(rows_of(graph.snapshot)))
    table = graph.events(**filters)
    assert table.rows
    assert (table.columns, table.rows) == (whole.columns, whole.rows)


def test_documents_about_other_places_and_people_are_not_read(graph, monkeypatch):
    read, contents = [], Records.contents
    monkeypatch.setattr(Records, "contents", lambda *given: read.append(found := contents(*given)) or found)
    graph.events(place="Ohio", who="Otieno")
    assert [each.id for each in read] == ["a", "z"]  # For their columns.


def test_a_misspelt_filter_is_refused(graph):
    with pytest.raises(TypeError, match="no filter 'plcae'"):
        graph.events(plcae="Kenya")
