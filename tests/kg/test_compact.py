"""Triples that several sources give, as those sources come and go. The oracle is a build from nothing."""

from collections import Counter
from dataclasses import replace

import pytest

from spatialkg import SpatialGraph
from spatialkg.kg.claims.claimset import Assertion, Identity, Referent, Region
from spatialkg.reason import rcc
from tests.kg.notation import Note, add, day, table

ZONE = Region("zone", "urn:example:zone")


def note(id):
    return (
        Note(id)
        .link("clinic", "IN", "Reykjavík")
        .link("Reykjavík", "IN", "Iceland")
        .link("Marseille", "IN", "Italy")
        .at("Amina", "arrive", "clinic", "NnY", day("2021-05-03"))
        .at("Amina", "be", "Iceland", "?Y?")
        .order(0, "<", 1)
    )


def held(graph):
    """The union of the graphs and their quads, which must have the same triples."""
    dataset = graph.snapshot.dataset
    union, quads = {quad.triple for quad in dataset.triples()}, Counter(dataset.quads())
    assert {quad.triple for quad in quads} == union
    return quads


@pytest.mark.parametrize("leaving", ["one", "first.csv"])
def test_what_two_sources_say_outlasts_one_of_them(leaving):
    alias = Identity(Referent(iri="https://example.org/a"), Referent(iri="urn:example:alias"))
    rows = "a NTPP b", "b NTPP Paris", "a NTPP Paris", "Paris NTPP France"
    sources = {id: note(id) for id in ("one", "two")}
    sources |= {id: table(id, *rows, identities=(alias,)) for id in ("first.csv", "second.csv")}
    graph = add(SpatialGraph(base="urn:mine:"), *sources.values())
    assert set(held(graph).values()) == {1}
    assert len(list(graph.query("SELECT * { ?place owl:sameAs <urn:example:alias> }"))) == 1
    graph.remove(leaving)
    del sources[leaving]
    assert held(graph) == held(add(SpatialGraph(base="urn:mine:"), *sources.values()))


@pytest.mark.parametrize(
    "pattern",
    [
        "?node a skg:Document",
        "?node a skg:Entity",
        "?node a skg:Event",
        "?node a skg:RelationClaim",
        "?node a time:ProperInterval",
        "?node a skg:Place; skg:document []",
    ],
)
def test_a_documents_node_that_a_table_takes_for_a_place_outlasts_either(pattern):
    text = note("note")
    graph = add(SpatialGraph(), text)
    alone = held(graph)
    node = min(str(row["node"]) for row in graph.query(f"SELECT ?node {{ {pattern} }}"))
    assertion = Assertion(Region("Amina", node), ZONE, rcc.PROPER_PART, "in the zone", 1)
    zones = replace(table("zones"), assertions=(assertion,))
    both = held(add(SpatialGraph(), zones, text))
    assert held(add(graph, zones)) == both
    graph.remove("zones")
    assert held(graph) == alone
    add(graph, zones).remove("note")
    assert held(graph) == held(add(SpatialGraph(), zones))
    assert held(add(graph, text)) == both
