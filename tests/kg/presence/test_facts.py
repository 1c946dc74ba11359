from dataclasses import replace
from datetime import datetime

import pytest

from spatialkg import SpatialGraph
from spatialkg.extract.annotation import Granularity, Period, Stance
from tests.kg.notation import Note, add, day, quads, rows, values


def facts(graph, anchor):
    query = f"SELECT ?l ?c {{ ?f skg:anchor skg:{anchor}; skg:place/rdfs:label ?l; skg:certainty ?c }}"
    found = rows(graph, query)
    assert len(found) == len(dict(found))
    return dict(found)


def test_yes_goes_up_to_containers_and_leads_back_to_its_sentence():
    graph = add(
        SpatialGraph(), Note().link("clinic", "IN", "Kisumu").at("Amina Otieno", "arrive", "clinic", "N?Y")
    )
    assert facts(graph, "after") == dict.fromkeys(
        ["clinic", "Kisumu", "Kisumu County", "Kenya", "Africa"], "certYES"
    )
    assert facts(graph, "during") == {}
    fact = """?f a skg:LocationFact; skg:entity/rdfs:label "Amina Otieno"; skg:place/rdfs:label "Kenya";
              skg:anchor skg:after; skg:certainty skg:certYES"""
    assert values(graph, f"SELECT ?q {{ {fact}; prov:wasDerivedFrom/skg:quote ?q }}") == [
        "Amina Otieno arrive clinic."
    ]
    assert len(values(graph, f"SELECT ?q {{ {fact}; prov:wasDerivedFrom+/skg:quote ?q }}")) == 2


def test_no_is_stored_only_where_it_is_stated():
    note = Note().at("Amina", "leave", "Kenya", "??n").link("clinic", "IN", "Kisumu")
    assert facts(add(SpatialGraph(), note), "after") == {"Kenya": "probNO"}


def places_of(graph, term):
    return set(values(graph, f"SELECT ?l {{ ?x skg:{term}/rdfs:label ?l }}"))


KISUMU = {"Kisumu", "Kisumu County", "Kenya", "Africa"}


@pytest.mark.parametrize(
    ("stance", "expected"),
    [("asserted", KISUMU), ("reported", KISUMU), ("planned", set()), ("denied", set())],
)
def test_the_plain_properties_are_closed_upwards_for_what_happened(stance, expected):
    note = Note().event("raid", "Kisumu", stance=Stance(stance))
    note.at("Amina", "be", "Kisumu", "?N?" if stance == "denied" else "?Y?", stance=Stance(stance))
    graph = add(SpatialGraph(), note)
    assert places_of(graph, "wasIn") == places_of(graph, "tookPlaceIn") == expected
    assert values(graph, "SELECT ?s { ?e skg:lemma 'raid'; skg:stance ?s }") == [stance]
    graph.remove("note")
    assert quads(graph) == set()


def test_what_is_near_a_town_is_not_in_it_but_probably_in_its_district():
    graph = add(SpatialGraph(), Note().at("Amina", "hide", "Kisumu", "?Y?", near=True))
    assert places_of(graph, "wasIn") == places_of(graph, "tookPlaceIn") == KISUMU - {"Kisumu"}
    assert places_of(graph, "tookPlaceNear") == {"Kisumu"}
    assert facts(graph, "during") == dict.fromkeys(KISUMU - {"Kisumu"}, "probYES")


def test_what_is_near_a_country_is_in_nothing():
    assert not places_of(add(SpatialGraph(), Note().event("sink", "Kenya", near=True)), "tookPlaceIn")


@pytest.mark.parametrize(("metres", "expected"), [(20_000, KISUMU - {"Kisumu"}), (400_000, set())])
def test_a_site_close_to_a_town_is_probably_in_its_district(metres, expected):
    note = Note().rlink("farm", "Kisumu", direction="N", distance_m=metres).event("burn", "farm")
    assert places_of(add(SpatialGraph(), note), "tookPlaceIn") == {"farm", *expected}


def test_an_event_follows_a_container_from_another_document():
    graph = add(SpatialGraph(), Note("a").event("raid", "Kisumu"), Note("b").link("Kenya", "IN", "zone"))
    assert "zone" in places_of(graph, "tookPlaceIn")
    graph.remove("b")
    assert places_of(graph, "tookPlaceIn") == KISUMU


def test_an_open_period_lacks_one_bound_and_the_present_takes_the_documents_day():
    since = Period(datetime(1990, 1, 1), None, Granularity.YEAR)
    note = (
        Note(date="2021-05-03T09:00")
        .event("rain", "Kenya", period=since)
        .event("flood", "Peru", present=True)
    )
    query = """SELECT ?l ?start ?end { ?e skg:lemma ?l; time:hasTime ?t.
               ?t time:hasBeginning/time:inXSDDateTime ?start
               OPTIONAL { ?t time:hasEnd/time:inXSDDateTime ?end } }"""
    assert rows(add(SpatialGraph(), note), query) == [
        ("flood", "2021-05-03T00:00:00", "2021-05-04T00:00:00"),
        ("rain", "1990-01-01T00:00:00", None),
    ]


def test_an_inference_is_no_surer_than_its_weakest_premise():
    graph = add(SpatialGraph(), Note().at("Amina", "live", "Houston", "yY?"))
    assert set(facts(graph, "before").values()) == {"probYES"}
    during = facts(graph, "during")
    assert (during["Texas"], during["Harris County"]) == ("certYES", "probYES")


def test_a_doubtful_grounding_makes_the_containers_only_probable():
    annotation = Note().at("Amina", "live", "Kisumu", "?Y?").annotation
    graph = add(SpatialGraph(), replace(annotation, places=(replace(annotation.places[0], confidence=0.3),)))
    during = facts(graph, "during")
    assert (during["Kisumu"], during["Kenya"]) == ("certYES", "probYES")


def test_reported_speech_is_at_most_probable_and_names_its_speaker():
    graph = add(SpatialGraph(), Note().at("Amina", "arrive", "Kenya", "N?Y", speaker="police"))
    assert (facts(graph, "before")["Kenya"], facts(graph, "after")["Kenya"]) == ("probNO", "probYES")
    assert values(graph, "SELECT DISTINCT ?l { ?f skg:event/skg:speaker/rdfs:label ?l }") == ["police"]


def test_a_container_from_another_document_comes_and_goes():
    graph = add(SpatialGraph(), Note("a").at("Amina", "live", "Kisumu", "?Y?"))
    add(graph, Note("b").link("Kenya", "IN", "zone"))
    assert facts(graph, "during")["zone"] == "certYES"
    graph.remove("b")
    assert "zone" not in facts(graph, "during")


def test_an_event_has_an_owl_time_interval():
    graph = add(SpatialGraph(), Note().at("Amina", "live", "Kenya", "?Y?", day("2021-05-03")))
    query = """SELECT ?unit ?start ?end { ?e a skg:Event; time:hasTime ?t. ?t skg:granularity ?unit;
               time:hasBeginning/time:inXSDDateTime ?start; time:hasEnd/time:inXSDDateTime ?end }"""
    assert rows(graph, query) == [("unitDay", "2021-05-03T00:00:00", "2021-05-04T00:00:00")]
