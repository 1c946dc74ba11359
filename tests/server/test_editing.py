"""A correction is what the graph holds, and touches nothing else."""

from dataclasses import replace

import pytest

from spatialkg import SpatialGraph
from spatialkg.errors import InputError
from spatialkg.extract.annotation import Certainty, Form, Signal, SignalType, Span
from spatialkg.extract.positions import estimate_positions
from spatialkg.geometry.geodesy import rough_km
from spatialkg.server.editing import checked, merged
from tests.kg.notation import GAZETTEER, Note, add, entry


def changed(annotation, layer, index, **fields):
    records = list(getattr(annotation, layer))
    records[index] = replace(records[index], **fields)
    return replace(annotation, **{layer: tuple(records)})


def grounded(annotation, index, name):
    place = entry(name)
    return changed(annotation, "places", index, gazref=place.gazref, lat=place.lat, lon=place.lon, type="PPL")


@pytest.fixture
def stored():
    """The bridge is placed by its link, and the farm by a guess that is centred on Nakuru."""
    note = Note().rlink("bridge", "Kisumu", direction="E", distance_m=19312.128, signals=(0,))
    annotation = note.mention("farm", "Nakuru", "Paris").event("lies", "Kenya", "12 miles").annotation
    start = annotation.document.text.index("12 miles")
    signal = Signal(Span.of(annotation.document.text, start, start + 8), SignalType.DISTANCE)
    annotation = grounded(grounded(replace(annotation, signals=(signal,)), 1, "Kisumu"), 3, "Nakuru")
    centre = annotation.places[3]
    return estimate_positions(
        changed(annotation, "places", 2, lat=centre.lat, lon=centre.lon, uncertainty_m=1e5)
    )


def test_correcting_one_place_leaves_the_estimates_of_others(stored):
    edited = grounded(stored, 4, "Lyon")
    assert stored.places[0].lat and checked(edited, stored, GAZETTEER) == edited


def test_estimates_follow_the_places_that_they_rest_on(stored):
    bridge, _, farm, *_ = checked(grounded(grounded(stored, 1, "Lyon"), 3, "Oslo"), stored, GAZETTEER).places
    assert rough_km((bridge.lat, bridge.lon), entry("Lyon").point) == pytest.approx(19.3, abs=0.3)
    assert (farm.lat, farm.lon) == entry("Oslo").point


def test_a_corrected_distance_outranks_the_words_of_its_signal(stored):
    bridge = checked(changed(stored, "rlinks", 0, distance_m=1e5), stored, GAZETTEER).places[0]
    assert rough_km((bridge.lat, bridge.lon), entry("Kisumu").point) == pytest.approx(100, abs=1)


def test_an_estimate_goes_with_its_link(stored):
    places = checked(replace(stored, rlinks=()), stored, GAZETTEER).places
    assert places[0].lat is None and places[1:] == stored.places[1:]


@pytest.mark.parametrize("antecedent", [None, 0])
def test_namesakes_with_their_own_positions_are_two_places(antecedent):
    note = Note().mention("camp", "camp")
    graph, edited = add(SpatialGraph(), note), changed(note.annotation, "places", 1, antecedent=antecedent)
    for index in (0, 1):
        edited = changed(edited, "places", index, form=Form.NAM, lat=1.0 + index, lon=30.0)
    graph.correct(edited)
    assert sorted(place.lat for place in graph.snapshot.places_named("camp")) == [1, 2]


def test_a_label_that_a_user_gives_in_reported_speech_is_not_hedged():
    note = Note().at("Ann", "was", "Oslo", "Yy?", speaker="police")
    graph = add(SpatialGraph(), note)
    graph.correct(changed(note.annotation, "locations", 0, during=Certainty.CERT_YES))
    rows = graph.query(
        f"SELECT ?a ?c {{ [] skg:place <{entry('Oslo').iri}>; skg:anchor ?a; skg:certainty ?c }}"
    )
    found = {tuple(term.rpartition("#")[2] for term in row) for row in rows}
    assert found == {("before", "probYES"), ("during", "certYES")}


def test_an_edit_of_a_sentence_that_has_gone_is_not_dropped_in_silence():
    before = Note().link("mill", "IN", "Lyon").annotation
    with pytest.raises(InputError, match="no longer has “mill is IN Lyon"):
        merged(Note().mention("Oslo").annotation, before, replace(before, links=()))
