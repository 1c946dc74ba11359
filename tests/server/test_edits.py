"""The editor's changes and its offsets, as the browser computes them, against plain Python."""

from functools import cache

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from spatialkg.extract.formats.jsonl import from_json, to_json
from tests.kg.notation import Note

one_tab = settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])

NOTE = Note().link("barn", "IN", "farm").link("shed", "EC", "barn").at("Ann", "left", "barn", "Y?N")
NOTE = NOTE.rlink("well", "farm", direction="N").link("barn", "DC", "well")


@pytest.fixture
def module(page, home):
    page.goto(home)
    return cache(lambda name: page.evaluate_handle("(path) => import(path)", f"/static/{name}.js"))


def stated(annotation):
    """The links and locations, by where their places begin rather than by index."""
    start = [place.span.start for place in annotation.places]
    links = {(start[each.source], start[each.target]) for each in annotation.links + annotation.rlinks}
    return links | {(start[each.place_index],) for each in annotation.locations}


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
    before = NOTE.annotation
    script = """({ added, removed }, [annotation, indexes]) => {
        for (const index of indexes) annotation = removed(annotation, { layer: "places", index });
        return added(annotation, "places", { start: 5, end: 7, text: "is" })[0];
    }"""
    after = from_json(
        module("editor/edits").evaluate(script, [to_json(before), sorted(deleted, reverse=True)])
    )
    gone = {before.places[index].span.start for index in deleted}
    assert stated(after) == {starts for starts in stated(before) if gone.isdisjoint(starts)}
    words = [place.span.text for place in after.places]
    firsts = [
        index if place.antecedent is None else place.antecedent for index, place in enumerate(after.places)
    ]
    assert firsts == [words.index(word) for word in words]
