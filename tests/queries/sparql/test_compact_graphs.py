"""The oracle is the engine's own GRAPH and FROM, on a copy in which every triple is in its named graph."""

import random
from collections import Counter

import pytest

from spatialkg import SpatialGraph
from spatialkg.queries.engine import Dataset, Engine
from spatialkg.queries.sparql.parser import parse_query
from tests.kg.notation import Note, add, rich_graph


@pytest.fixture(scope="module")
def snapshot():
    return add(rich_graph(SpatialGraph()), Note("wrong").link("Marseille", "IN", "Italy")).snapshot


def answer(source, snapshot, text):
    query = parse_query(text, snapshot.prefixes)
    is_chosen = query.default_graphs or query.named_graphs
    dataset = Dataset(query.default_graphs, query.named_graphs) if is_chosen else None
    outcome = Engine(source, snapshot.prefixes, dataset).solve(query.body)
    if query.form == "ASK":
        return bool(outcome)
    return Counter(map(tuple, outcome)), query.form == "SELECT" and outcome.variables


def agree(snapshot, text):
    text = text.replace("<note>", f"<{next(each.iri for each in snapshot.documents() if each.id == 'note')}>")
    found = answer(snapshot.dataset, snapshot, text)
    assert found == answer(snapshot.rdf, snapshot, text), text
    return found


def test_the_graphs_hold_each_triple_of_the_union_once(snapshot):
    union = Counter(quad.triple for quad in snapshot.dataset.triples())
    assert Counter(quad.triple for quad in snapshot.dataset.quads()) == union
    assert len(snapshot.triples) < 1.3 * len(union), "few are repeated"


@pytest.mark.parametrize("graph", ["?g", "<note>", "graph:gazetteer", "graph:accepted", "graph:inferred"])
@pytest.mark.parametrize(
    "group",
    [
        "?s ?p ?o",
        "?s a ?o",
        "?s a skg:Fact, ?o",
        "?s geo:sfWithin ?o",
        "?s rdfs:label 'Italy'; ?p ?o",
        "?s ?p ?s",
        "?s a ?o OPTIONAL { ?s rdfs:label ?p }",
        "?s a ?o MINUS { ?s rdfs:label ?p }",
        "?s a ?o FILTER NOT EXISTS { ?s skg:subject ?p }",
        "OPTIONAL { ?s skg:quote ?o }",
        "BIND (1 AS ?o)",
        "",
        "{ ?s skg:wasIn ?o } UNION { ?s skg:origin ?o }",
        "?s skg:wasIn|^skg:entity|rdfs:label ?o",
        "?s !(rdf:type|^skg:document) 'Italy'",
        "?s geo:sfWithin+ ?o",
        "?s geo:sfWithin* ?o",
        "?s rdfs:label ?p; geo:sfWithin?/skg:probablyWithin? ?o",
        "?s prov:wasDerivedFrom* ?o . ?s a skg:RelationFact",
        "SELECT ?o (COUNT(*) AS ?s) { [] a ?o } GROUP BY ?o",
        "?s a ?o GRAPH ?h { ?s geo:sfWithin ?p }",
    ],
)
def test_a_group_has_the_solutions_that_it_has_in_real_graphs(snapshot, graph, group):
    agree(snapshot, f"SELECT * {{ GRAPH {graph} {{ {group} }} }}")


@pytest.mark.parametrize(
    "text",
    [
        "SELECT * { GRAPH graph:disputes { ?s ?p ?o } }",
        "SELECT * { ?d dcterms:identifier 'note' GRAPH ?d { ?s ?p ?o } }",
        "SELECT * { ?s rdfs:label 'Italy' OPTIONAL { GRAPH ?g { ?o ?p ?s } } }",
        "SELECT * { ?s geo:sfWithin ?o FILTER EXISTS { GRAPH graph:inferred { ?s geo:sfWithin ?o } } }",
        "SELECT * { VALUES ?g { graph:accepted <note> } GRAPH ?g { ?s a ?o } }",
        "SELECT * { GRAPH <note> { <note> a skg:Document } }",
        "SELECT * FROM <note> FROM graph:accepted { <note> a skg:Document }",
        "SELECT * FROM graph:inferred { ?s ?p ?o }",
        "SELECT * FROM graph:accepted FROM <note> { ?s rdfs:label ?l OPTIONAL { ?s geo:sfWithin ?o } }",
        "SELECT * FROM graph:accepted FROM graph:gazetteer { ?s geo:sfWithin+ ?o }",
        "SELECT * FROM graph:accepted { ?s geo:sfWithin? ?o }",
        "SELECT * FROM <note> FROM NAMED graph:inferred { ?s rdfs:label ?l GRAPH ?g { ?s ?p ?o } }",
        "SELECT * FROM NAMED <note> { { ?s ?p ?o } UNION { GRAPH ?g { ?s a ?o } } }",
        "SELECT * FROM NAMED <note> { OPTIONAL { GRAPH graph:inferred { ?s ?p ?o } } }",
        "CONSTRUCT { ?s a ?g } { GRAPH ?g { ?s skg:origin [] } }",
        "DESCRIBE ?s FROM <note> { ?s a skg:Entity }",
    ],
)
def test_graphs_are_joined_and_chosen_as_real_ones_are(snapshot, text):
    assert agree(snapshot, text)[0]


def test_a_repeated_path_that_is_tied_down_needs_no_copy_of_the_whole_dataset():
    snapshot = add(SpatialGraph(), Note("note").link("clinic", "IN", "Italy")).snapshot
    text = "SELECT * { GRAPH graph:gazetteer { ?s rdfs:label 'Italy'; geo:sfWithin* ?o } }"
    assert answer(snapshot.dataset, snapshot, text)[0].total() > 1
    assert "whole" not in vars(snapshot.dataset)


def test_any_pattern_made_from_a_quad_finds_what_it_finds_in_real_graphs(snapshot):
    rng, quads = random.Random(0), sorted(snapshot.rdf, key=str)
    kinds = {(quad.predicate, quad.graph_name): quad for quad in quads}
    for quad in kinds.values():
        s, p, o, g = (rng.choice([f"?{name}", term, term]) for name, term in zip("spog", quad, strict=True))
        assert agree(snapshot, f"SELECT * {{ GRAPH {g} {{ {s} {p} {o} }} }}")[0]
        agree(snapshot, f"ASK {{ GRAPH {rng.choice(quads).graph_name} {{ {s} {p} {o} }} }}")
