import json
import shutil
import subprocess

import pytest
import requests
from rdflib import RDF, RDFS, Graph, Literal, Namespace, URIRef
from rdflib.plugins.stores.sparqlstore import SPARQLStore
from SPARQLWrapper import GET, JSON, POST, POSTDIRECTLY, URLENCODED, SPARQLWrapper

from spatialkg.kg.identifiers import DEFAULT_BASE

SELECT = """SELECT ?name {
    [] rdfs:label 'ward' ; skg:discreteFrom/rdfs:label ?name FILTER (CONTAINS(?name, 'Rhô')) }"""
CONSTRUCT = "CONSTRUCT WHERE { ?x rdfs:label 'Kenya' }"
KENYA, ITALY = URIRef("https://sws.geonames.org/192950/"), URIRef("https://sws.geonames.org/3175395/")
GEO = Namespace("http://www.opengis.net/ont/geosparql#")
SD = Namespace("http://www.w3.org/ns/sparql-service-description#")


def get(url, query, accept="*/*", **fields):
    return requests.get(url, {"query": query, **fields}, headers={"Accept": accept}, timeout=60)


@pytest.mark.parametrize(("method", "body"), [(GET, URLENCODED), (POST, URLENCODED), (POST, POSTDIRECTLY)])
def test_sparqlwrapper_gets_entailed_answers_by_all_three_operations(url, method, body):
    client = SPARQLWrapper(url, returnFormat=JSON)
    client.setMethod(method)
    client.setRequestMethod(body)
    client.setQuery(SELECT)
    (row,) = client.queryAndConvert()["results"]["bindings"]
    assert row["name"]["value"] == "Bouches-du-Rhône"


@pytest.mark.parametrize("method", ["GET", "POST", "POST_FORM"])
def test_rdflib_uses_the_endpoint_as_a_store(url, method):
    graph = Graph(SPARQLStore(url, method=method))
    assert graph.value(KENYA, RDFS.label) == Literal("Kenya")
    assert ITALY in set(graph.objects(KENYA, GEO.sfDisjoint))
    assert len(graph.query(CONSTRUCT)) == 1 and len(graph) > 1000


@pytest.mark.skipif(not shutil.which("curl"), reason="curl is not installed")
def test_curl_gets_csv(url):
    command = [
        "curl",
        "-sSf",
        "--noproxy",
        "*",
        "-H",
        "Accept: text/csv",
        "--data-urlencode",
        f"query={SELECT}",
        url,
    ]
    assert (
        subprocess.run(command, capture_output=True, check=True).stdout.decode()
        == "name\r\nBouches-du-Rhône\r\n"
    )


@pytest.mark.parametrize(
    ("query", "accept", "media_type", "start"),
    [
        (SELECT, "", "application/sparql-results+json", '{"head"'),
        (SELECT, "application/json", "application/json", '{"head"'),
        (SELECT, "text/csv;q=0.5, application/sparql-results+xml", "application/sparql-results+xml", "<?xml"),
        (SELECT, "TEXT/*, text/csv;q=0", "text/tab-separated-values", "?name\n"),
        ("ASK {}", "text/csv;q=x, text/turtle, */*;q=0.1", "application/sparql-results+json", '{"head"'),
        (CONSTRUCT, "*/*", "text/turtle", "@prefix"),
        (CONSTRUCT, "application/ld+json", "application/ld+json", '[{"@id"'),
        (f"DESCRIBE <{KENYA}>", "application/n-triples", "application/n-triples", f"<{KENYA}>"),
    ],
)
def test_the_format_is_negotiated(url, query, accept, media_type, start):
    response = get(url, query, accept)
    assert response.headers["Content-Type"].partition(";")[0] == media_type and response.text.startswith(
        start
    )


def test_dataset_parameters_override_from(url):
    gazetteer, accepted = (f"{DEFAULT_BASE}graph/{name}" for name in ("gazetteer", "accepted"))
    query = "ASK FROM graph:accepted { ?x rdfs:label 'Kenya' }"
    assert not get(url, query).json()["boolean"]
    assert get(url, query, **{"default-graph-uri": [accepted, gazetteer]}).json()["boolean"]
    graphs = get(
        url, "SELECT DISTINCT ?g { GRAPH ?g { ?s ?p ?o } }", "text/csv", **{"named-graph-uri": accepted}
    )
    assert graphs.text.split() == ["g", accepted] and "what is stored" in graphs.headers["X-SpatialKG-Notice"]


def test_a_bare_get_describes_the_service(url):
    description = Graph().parse(url)
    service = description.value(None, RDF.type, SD.Service)
    assert description.value(service, SD.endpoint) == URIRef(url)
    assert (service, SD.extensionFunction, URIRef("https://w3id.org/spatialkg#relation")) in description


def test_geosparql_functions_work_on_stored_geometries(url):
    query = """ASK { [] rdfs:label 'Kisumu' ; geo:hasGeometry/geo:asWKT ?a .
        [] rdfs:label 'Mombasa' ; geo:hasGeometry/geo:asWKT ?b
        FILTER (ABS(geof:metricDistance(?a, ?b) - 7e5) < 2e4) }"""
    assert get(url, query).json()["boolean"]


def test_the_named_queries_are_listed_and_run(url):
    queries = url.replace("sparql", "queries")
    assert "inside" in [query["name"] for query in requests.get(queries, timeout=60).json()]
    assert "Uganda" in json.dumps(requests.get(f"{queries}/borders?place=Kenya", timeout=60).json())
    assert [requests.get(f"{queries}/{name}", timeout=60).status_code for name in ("borders", "x")] == [
        400,
        404,
    ]


@pytest.mark.parametrize(
    ("method", "arguments", "status", "message"),
    [
        ("GET", {"params": {"query": "SELECT"}}, 400, "line 1"),
        ("GET", {"params": {"query": ["ASK {}", "ASK {}"]}}, 400, "exactly one"),
        ("GET", {"params": "query=%ff"}, 400, "cannot be read"),
        ("GET", {"params": {"query": "ASK {}", "default-graph-uri": "no iri"}}, 400, "not a valid IRI"),
        ("GET", {"params": {"query": "ASK {}", "default-graph-uri": "urn:elsewhere"}}, 400, "refused"),
        ("GET", {"params": {"query": "ASK { SERVICE <urn:elsewhere> {} }"}}, 400, "SERVICE is refused"),
        ("GET", {"params": {"query": "ASK {}", "entailment": "some"}}, 400, "must be one of"),
        ("GET", {"params": {"query": CONSTRUCT}, "headers": {"Accept": "text/csv"}}, 406, "text/turtle"),
        ("GET", {"params": {"query": "SELECT * { ?a ?b ?c . ?d ?e ?f }"}}, 422, "at most 1,000,000 bytes"),
        ("POST", {"data": {"query": "DROP ALL"}}, 400, "Update is refused"),
        ("POST", {"data": {"update": "DROP ALL"}}, 403, "Update is refused"),
        (
            "POST",
            {"data": "DROP ALL", "headers": {"Content-Type": "application/sparql-update"}},
            403,
            "Update",
        ),
        ("POST", {"data": "ASK {}", "headers": {"Content-Type": "text/plain"}}, 415, "sparql-query"),
        ("PUT", {"data": {"query": "ASK {}"}}, 405, ""),
    ],
)
def test_a_bad_request_gets_its_status_and_its_cause(url, method, arguments, status, message):
    response = requests.request(method, url, timeout=60, **arguments)
    assert (response.status_code, message in response.text) == (status, True), response.text
