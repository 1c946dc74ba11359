import pytest

from spatialkg.errors import InputError
from spatialkg.kg.remote.connection import RemoteError
from spatialkg.kg.remote.push import push
from spatialkg.queries.evaluate import evaluate
from spatialkg.queries.library import named_query
from spatialkg.queries.remote import ask_remotely
from spatialkg.queries.results import collect
from tests.queries.stores import NAMED, web_server

RIVAL = """@prefix geo: <http://www.opengis.net/ont/geosparql#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
<urn:atlantis> rdfs:label "Atlantis" ; geo:sfWithin <https://sws.geonames.org/192950/> ."""


@pytest.fixture
def pushed(triplestore, sample_store):
    push(sample_store, triplestore.query_url, graph_store=triplestore.graph_store_url)
    triplestore.load(RIVAL, "urn:someone-else")
    return triplestore.query_url


def remotely(url, text, **options):
    return collect(ask_remotely(url, text, **options).outcome)


def test_the_named_queries_have_the_same_answers_at_a_triplestore(sample, pushed):
    for name, values in NAMED:
        if "reasoner" not in named_query(name).summary:
            text = named_query(name).bind(values)
            run = ask_remotely(pushed, text, scoped=True)
            assert collect(run.outcome) == evaluate(sample, text), (name, values)
            assert ["2 steps" in each for each in run.notices] == [True] * (name == "why")


def test_an_answer_past_the_cap_comes_whole_and_in_order(sample, pushed):
    text = (
        "SELECT DISTINCT ?a ?b { ?a skg:sharesPartWith|geo:sfIntersects ?b } ORDER BY DESC(STR(?a)) STR(?b)"
    )
    assert len(evaluate(sample, text)) > 100
    assert remotely(pushed, text, scoped=True) == evaluate(sample, text)


def test_other_queries_are_sent_as_written(sample, pushed):
    assert remotely(pushed, "ASK FROM graph:gazetteer { ?x rdfs:label 'Kenya' }")
    assert not remotely(pushed, "ASK FROM graph:accepted { ?x rdfs:label 'Kenya' }")
    assert remotely(pushed, "SELECT ?l { GRAPH ?g { <urn:atlantis> rdfs:label ?l } } LIMIT 5") == [
        ("Atlantis",)
    ]


def test_an_answer_that_is_cut_and_cannot_be_paged_is_an_error(virtuoso_server):
    with pytest.raises(RemoteError, match="cut the answer at 100 rows"):
        remotely(virtuoso_server.query_url, "SELECT * { ?s ?p ?o } LIMIT 150")
    with pytest.raises(InputError, match="only SELECT"):
        remotely(virtuoso_server.query_url, "CONSTRUCT WHERE { ?s ?p ?o }")


@pytest.mark.parametrize("name", ["apart", "relation", "was-in"])
def test_a_query_that_needs_the_reasoner_is_not_sent(name):
    with web_server(None) as (url, log), pytest.raises(InputError, match="needs spatialkg's reasoner"):
        ask_remotely(url, named_query(name).bind(dict(NAMED)[name]), scoped=True)
    assert not log


def test_a_wrong_base_is_named_with_those_that_were_pushed(pushed):
    for text, scoped in (named_query("disputed").bind(), True), ("ASK FROM graph:accepted {?s ?p ?o}", False):
        with pytest.raises(RemoteError, match=r"no graphs under the base .*/wrong/: give --base"):
            remotely(pushed, text, scoped=scoped, base="https://example.org/wrong/")
