from dataclasses import replace

from spatialkg import SpatialGraph
from tests.kg.notation import Note, add, day, rows, values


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


def test_no_goes_down_to_the_parts_that_the_document_mentions():
    note = Note().at("Amina", "leave", "Kenya", "??n").link("clinic", "IN", "Kisumu")
    graph = add(SpatialGraph(), note, Note("other").mention("Nairobi"))
    assert facts(graph, "after") == dict.fromkeys(["Kenya", "Kisumu", "clinic"], "probNO")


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
