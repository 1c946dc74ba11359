"""The editor's changes and its offsets, as the browser computes them, against plain Python."""

from dataclasses import replace
from functools import cache

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from spatialkg.extract.annotation import Link, LinkType, Signal, Span
from spatialkg.extract.formats.codec import REFERENCES
from spatialkg.extract.formats.jsonl import from_json, to_json
from tests.kg.notation import Note

one_tab = settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])

NOTE = Note().link("barn", "IN", "farm").link("shed", "EC", "barn").at("Ann", "left", "barn", "Y?N")
NOTE = NOTE.rlink("well", "farm", direction="N").link("barn", "DC", "well")
NOTE = NOTE.at("Bob", "saw", "well", "?Y?", speaker="Ann", near=True).order(0, "<", 1).event("burnt", "shed")
BEFORE = replace(
    NOTE.annotation,
    denied_links=(Link(2, 1, LinkType.IN, signals=(0,)),),
    signals=(Signal(Span.of(NOTE.annotation.document.text, 8, 10)),),
)


@pytest.fixture
def module(page, home):
    page.goto(home)
    module = cache(lambda name: page.evaluate_handle("(path) => import(path)", f"/static/{name}.js"))
    module("editor/records").evaluate("({ useReferences }, table) => useReferences(table)", REFERENCES)
    return module


def stated(annotation):
    """All that is said, each thing with the offsets of the places that it rests on."""
    start = [place.span.start for place in annotation.places]
    events, names = annotation.events, [entity.name for entity in annotation.entities]
    links = annotation.links + annotation.rlinks + annotation.denied_links

    def at(*indexes):
        return frozenset(start[index] for index in indexes)

    return {
        *(("link", at(each.source, each.target)) for each in links),
        *((names[each.entity_index], at(each.place_index)) for each in annotation.locations),
        *((each.lemma, at(*each.places)) for each in events),
        *(("near", at(*each.near)) for each in events if each.near),
        *(
            ("order", at(*events[each.first].places, *events[each.second].places))
            for each in annotation.order
        ),
    }


@one_tab
@given(st.text("a🌍é\n𝒜字", min_size=1), st.data())
def test_offsets_count_code_points(module, text, data):
    start = data.draw(st.integers(0, len(text) - 1))
    end = data.draw(st.integers(start + 1, len(text)))
    script = """({ Characters }, [text, start, end]) => {
        const characters = new Characters(text);
        return characters.find(characters.slice(start, end), start);
    }"""
    found = module("reading/offsets").evaluate(script, [text, start, end])
    assert found == {"start": start, "end": end, "text": text[start:end]}


@one_tab
@given(st.sets(st.integers(0, len(NOTE.annotation.places) - 1)))
def test_deleting_and_adding_places_leaves_the_rest_as_it_was(module, deleted):
    before = BEFORE
    script = """async ({ removed }, [annotation, indexes]) => {
        const { added } = await import("/static/editor/records.js");
        for (const index of indexes) annotation = removed(annotation, { layer: "places", index });
        return added(annotation, "places", { start: 5, end: 7, text: "is" })[0];
    }"""
    after = from_json(
        module("editor/edits").evaluate(script, [to_json(before), sorted(deleted, reverse=True)])
    )
    gone = {before.places[index].span.start for index in deleted}
    assert stated(after) == {each for each in stated(before) if gone.isdisjoint(each[1])}
    assert len(after.signals) == len(after.denied_links)
    words = [place.span.text for place in after.places]
    firsts = [
        index if place.antecedent is None else place.antecedent for index, place in enumerate(after.places)
    ]
    assert firsts == [words.index(word) for word in words]
