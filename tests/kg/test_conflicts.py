from dataclasses import replace

import pytest

from spatialkg import SpatialGraph
from spatialkg.kg.build.pipeline import trial
from spatialkg.kg.claims import Origin
from spatialkg.kg.claims.claimset import Assertion, ClaimSet
from spatialkg.reason import rcc
from tests.kg.notation import Note, add, iri, quads, region, rows, table, values, within


def disputed(graph):
    return values(graph, "SELECT ?q { ?c skg:disputed true; skg:quote ?q }")


def test_a_claim_against_the_gazetteer_is_kept_but_poisons_nothing():
    graph = add(
        SpatialGraph(), Note().link("Marseille", "IN", "Italy", 0.99).link("hotel", "IN", "Marseille", 0.6)
    )
    assert disputed(graph) == ["Marseille is IN Italy."]
    assert "France" in within(graph, "hotel")
    assert "Italy" not in within(graph, "hotel")
    (conflict,) = graph.snapshot.conflicts()
    assert [claim.origin for claim in conflict.claims] == [Origin.TEXT, Origin.GAZETTEER]
    assert conflict.disputed == {conflict.claims[0].iri}


def test_the_less_confident_claim_yields():
    graph = add(
        SpatialGraph(), Note().link("clinic", "IN", "Uganda", 0.6).link("clinic", "IN", "Kisumu", 0.9)
    )
    assert disputed(graph) == ["clinic is IN Uganda."]
    assert "Kenya" in within(graph, "clinic")


def test_in_a_near_tie_every_side_is_disputed():
    note = (
        Note()
        .link("clinic", "IN", "Kenya", 0.9)
        .link("clinic", "IN", "Peru", 0.88)
        .link("clinic", "IN", "Spain", 0.89)
    )
    graph = add(SpatialGraph(), note.link("ward", "IN", "clinic", 0.5))
    assert len(disputed(graph)) == 3
    assert within(graph, "ward") == ["clinic"]
    assert len({claim for conflict in graph.snapshot.conflicts() for claim in conflict.disputed}) == 3


def test_more_documents_outweigh_a_tie_and_removing_one_restores_it():
    graph = add(SpatialGraph(), table("one", "a NTPP b"), table("two", "a DC b"))
    assert disputed(graph) == ["a DC b", "a NTPP b"]
    add(graph, table("three", "b NTPPI a"))
    assert (disputed(graph), within(graph, "a")) == (["a DC b"], ["b"])
    graph.remove("three")
    assert (disputed(graph), within(graph, "a")) == (["a DC b", "a NTPP b"], [])


def test_structured_input_outranks_any_number_of_texts():
    notes = (Note(id).link("Brooklyn", "IN", "Queens", 1.0) for id in "abc")
    graph = add(SpatialGraph(), *notes, table("table", "Brooklyn EC Queens"))
    assert disputed(graph) == ["Brooklyn is IN Queens."] * 3
    assert values(graph, "SELECT ?l { ?x rdfs:label 'Brooklyn'; geo:sfTouches/rdfs:label ?l }") == ["Queens"]


def test_a_conflict_across_documents_names_a_minimal_set():
    graph = add(
        SpatialGraph(), table("one", "a TPP b", "x TPP a"), table("two", "b TPP c"), table("three", "a DC c")
    )
    (conflict,) = graph.snapshot.conflicts()
    assert sorted(claim.quote for claim in conflict.claims) == ["a DC c", "a TPP b", "b TPP c"]
    members = values(graph, "SELECT ?q { ?c a skg:Conflict; skg:involves/skg:quote ?q }")
    assert members == ["a DC c", "a TPP b", "b TPP c"]


def test_a_place_cannot_be_apart_from_itself():
    assert disputed(add(SpatialGraph(), table("t", "a DC a", "b EQ b"))) == ["a DC a"]


def test_polygons_that_do_not_meet_refute_a_claim_of_another_file():
    inside = Assertion(region("town"), region("a"), rcc.NTPP, "measured", measured=True)
    polygons = ClaimSet("map", "map", (inside,), mapped=tuple(map(region, ["a", "b", "town"])))
    graph = add(SpatialGraph(), table("claims", "farm TPP town", "farm EC b"), table("more", "farm TPP town"))
    assert disputed(graph) == []
    add(graph, polygons)
    assert disputed(graph) == ["farm EC b"]
    (conflict,) = graph.snapshot.conflicts()
    assert any(claim.document == "map" and claim.relations == rcc.DC for claim in conflict.claims)
    assert graph.snapshot.separation(region("farm").iri, region("b").iri) == rcc.DC


def test_a_correction_outranks_the_gazetteer_but_untouched_claims_do_not():
    note = Note().link("Lyon", "IN", "Spain").mention("Marseille", "Italy")
    graph = add(SpatialGraph(), note, Note("other").link("hotel", "IN", "Marseille"))
    before = quads(graph)
    added = replace(note.annotation.links[0], source=2, target=3)
    graph.correct(replace(note.annotation, links=(*note.annotation.links, added)))
    assert "Italy" in within(graph, "hotel")
    assert "France" not in within(graph, "hotel")
    assert disputed(graph) == ["Lyon is IN Spain."]
    assert graph.snapshot.separation(iri("France"), iri("Italy")) == rcc.EC
    assert rows(graph, "SELECT ?q { ?c skg:source skg:correction; skg:quote ?q }") == [
        ("Marseille and Italy.",)
    ]
    graph.revert("note")
    assert quads(graph) == before


@pytest.mark.parametrize("on_disk", [False, True])
def test_a_trial_finds_conflicts_with_a_store_and_leaves_it_alone(tmp_path, on_disk):
    graph = add(SpatialGraph(tmp_path if on_disk else None), table("one", "a TPP b"))
    before = quads(graph)
    (conflict,) = trial([table("two", "a DC b")], on=graph.snapshot).conflicts()
    assert [claim.document for claim in conflict.claims] == ["one", "two"]
    assert (quads(graph), graph.snapshot.conflicts()) == (before, [])
