from collections import Counter

import pytest
import rdflib
from pyoxigraph import RdfFormat, Store

from spatialkg.queries.engine import Dataset, Engine
from spatialkg.queries.evaluate import evaluate
from spatialkg.queries.sparql import graphs
from spatialkg.queries.sparql.parser import parse_query

DATA = "@prefix : <urn:> . :g { :a :p :b, :c . :b :q :d } :h { :a :p :d . :x :r :g } :i { :z :z :z }"


@pytest.fixture(scope="module")
def store():
    store = Store()
    store.load(DATA, RdfFormat.TRIG)
    return store


def ours(store, text, dataset=None):
    solutions = Engine(store, {}, dataset).solve(parse_query(text, {"": "urn:"}).body)
    return Counter(tuple(term and term.value for term in row) for row in solutions)


@pytest.mark.parametrize(
    "group",
    [
        "SELECT (COUNT(*) AS ?n) { ?s :p ?o }",
        "SELECT ?s (COUNT(*) AS ?n) { ?s :p ?o } GROUP BY ?s",
        "SELECT ?o { ?s :p ?o } ORDER BY ?o LIMIT 1",
        "?s :p ?o { SELECT ?s (COUNT(*) AS ?n) { ?s :p ?other } GROUP BY ?s }",
        "?s :p ?o OPTIONAL { SELECT DISTINCT ?n { ?x :q ?n } }",
        "?s :p ?o MINUS { ?x :q ?y }",
        "?s :p ?o OPTIONAL { ?n :r ?g }",
        "VALUES ?n { 1 }",
        "GRAPH ?n { ?s :q ?o }",
    ],
)
def test_a_group_is_evaluated_in_each_graph_by_itself(store, group, monkeypatch):
    monkeypatch.setattr(graphs, "_BRANCHES", 2)
    reference, expected = rdflib.Dataset().parse(data=DATA, format="trig"), Counter()
    for graph in ("urn:g", "urn:h", "urn:i"):
        text = f"SELECT ?g ?s ?o ?n {{ GRAPH <{graph}> {{ {group} }} }}"
        for g, *row in reference.query(text, initNs={"": "urn:"}):
            if g is None or str(g) == graph:
                expected[(graph, *(None if term is None else str(term) for term in row))] += 1
    assert ours(store, f"SELECT ?g ?s ?o ?n {{ GRAPH ?g {{ {group} }} }}") == expected


def test_only_the_datasets_named_graphs_are_tried(store):
    text = "SELECT ?g ?n { GRAPH ?g { SELECT (COUNT(*) AS ?n) { ?s :p ?o } } }"
    assert ours(store, text, Dataset(named=("urn:h",))) == {("urn:h", "1"): 1}
    assert not ours(store, text, Dataset(default=("urn:h",)))


@pytest.mark.parametrize("pattern", ["?s ?p ?o", "?s skg:discreteFrom ?o"])
def test_a_stores_graphs_are_counted_apart_with_their_entailed_triples(sample, pattern):
    inner = f"SELECT ?g ?n {{ GRAPH ?g {{ SELECT (COUNT(*) AS ?n) {{ {pattern} }} }} FILTER (?n > 0) }}"
    outer = f"SELECT ?g (COUNT(*) AS ?n) {{ GRAPH ?g {{ {pattern} }} }} GROUP BY ?g"
    assert sorted(evaluate(sample, inner)) == sorted(evaluate(sample, outer)) != []
