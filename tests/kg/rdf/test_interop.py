import shutil

import networkx
import pytest

from spatialkg import SpatialGraph
from tests.kg.notation import add, iri, table

needs_java = pytest.mark.skipif(not shutil.which("java"), reason="HermiT needs Java")


def test_an_rdflib_dataset_answers_over_the_union(rich):
    dataset = rich.to_rdflib(named_graphs=True)
    assert dataset.query("ASK { ?x rdfs:label 'clinic'; geo:sfWithin/rdfs:label 'Iceland' }")
    assert dataset.query("ASK { GRAPH ?d { ?d a skg:Document } }")


def test_networkx_has_places_entities_and_both_kinds_of_edge(rich):
    graph = rich.to_networkx()
    (clinic,) = (node for node, label in graph.nodes(data="label") if label == "clinic")
    assert graph[clinic][iri("Iceland")]["sfWithin"] == {"relation": "sfWithin", "origin": "inferred"}
    assert graph.nodes[iri("Reykjavík")]["lat"] == pytest.approx(64.1, abs=0.1)
    visits = {
        (graph.nodes[who]["label"], edge["certainty"])
        for who, _, edge in graph.in_edges(clinic, data=True)
        if edge["relation"] == "at"
    }
    assert visits == {("Amina", "probNO"), ("Amina", "probYES")}
    assert "clinic" in "".join(networkx.generate_graphml(graph))


@needs_java
def test_hermit_finds_the_ontology_and_a_graph_consistent(rich):
    owlready2 = pytest.importorskip("owlready2")
    ontology = rich.to_owlready2()
    owlready2.sync_reasoner(ontology.world, debug=0)
    assert list(ontology.world.inconsistent_classes()) == []
    assert "clinic" in {place.label.first() for place in ontology.Place.instances()}


@needs_java
def test_hermit_would_notice_a_contradiction():
    owlready2 = pytest.importorskip("owlready2")
    ontology = add(SpatialGraph(), table("t", "a TPP b")).to_owlready2()
    ontology.world["https://example.org/a"].is_a.append(ontology.Event)
    with pytest.raises(owlready2.OwlReadyInconsistentOntologyError):
        owlready2.sync_reasoner(ontology.world, debug=0)
