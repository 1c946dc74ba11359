import pytest

from spatialkg.errors import InputError
from spatialkg.queries.engine import Engine
from spatialkg.queries.evaluate import evaluate
from tests.queries.stores import web_server

RESULTS = b'{"head": {"vars": ["x"]}, "results": {"bindings": [{"x": {"type": "literal", "value": "far"}}]}}'


@pytest.fixture
def elsewhere():
    def respond(request):
        if request.command == "GET":
            return 200, {"Content-Type": "text/turtle"}, b'<urn:a> <urn:p> "far" .'
        return 200, {"Content-Type": "application/sparql-results+json"}, RESULTS

    with web_server(respond) as served:
        yield served


SERVICES = [
    "SELECT * { SERVICE <URL> { ?s ?p ?x } }",
    "select*{service silent<URL>{?s?p?x}}",
    "SELECT * { SERVICESILENT<URL> { ?s ?p ?x } }",
    "PREFIX e: <URL> SELECT * { SERVICEe: { ?s ?p ?x } }",
    "SELECT * { VALUES ?u { <URL> } LATERAL { SERVICE ?u { ?s ?p ?x } } }",
    "SELECT * { FILTER EXISTS { SERVICE <URL> { ?s ?p ?x } } }",
    "SELECT * { FILTER(1<2)SERVICE#>\n<URL> { ?s ?p ?x } }",
    "SELECT * { ?a skg:named trueSERVICE<URL> { ?s ?p ?x } }",
    "SELECT * { # a comment\rSERVICE <URL> { ?s ?p ?x } }",
]


@pytest.mark.parametrize("query", SERVICES)
def test_service_is_refused_however_it_is_written(sample, elsewhere, query):
    url, log = elsewhere
    text = query.replace("URL", url)
    with pytest.raises(InputError):
        evaluate(sample, text)
    with pytest.raises(InputError):
        Engine(sample.rdf, sample.prefixes).run(text)
    assert not log
    list(Engine(sample.rdf, sample.prefixes, allow_network=True).run(text))
    assert log, "left to itself, the engine does follow it"


@pytest.mark.parametrize(
    "query", ["LOAD <URL>", "SELECT * FROM <URL> { ?s ?p ?o }", "ASK FROM NAMED <URL> {}"]
)
def test_nothing_is_fetched(sample, elsewhere, query):
    url, log = elsewhere
    with pytest.raises(InputError, match="refused"):
        evaluate(sample, query.replace("URL", url))
    assert not log


def test_the_network_is_reached_when_that_is_asked_for(sample, elsewhere):
    url, _ = elsewhere
    assert evaluate(sample, f"SELECT ?x {{ SERVICE <{url}> {{ ?s ?p ?x }} }}", allow_network=True) == [
        ("far",)
    ]
    query = f"SELECT ?x FROM <{url}> FROM graph:gazetteer {{ <urn:a> ?p ?x . [] rdfs:label 'Kenya' }}"
    assert evaluate(sample, query, allow_network=True) == [("far",)]


def test_the_words_service_and_from_are_harmless_elsewhere(sample):
    query = """PREFIX service: <urn:service/>  # SERVICE <urn:a> {}
        SELECT ?service ?from { BIND ("FROM <x> SERVICE" AS ?service) BIND (service:service AS ?from) }"""
    assert evaluate(sample, query) == [("FROM <x> SERVICE", "urn:service/service")]


def test_from_picks_among_the_stores_own_graphs(sample):
    query = "ASK FROM graph:{} {{ ?x geo:sfWithin <https://sws.geonames.org/192950/> }}"
    assert evaluate(sample, query.format("gazetteer")) and not evaluate(sample, query.format("disputes"))


def test_relation_is_exact_for_places_and_unbound_for_anything_else(sample):
    query = "SELECT (skg:relation(?a, ?b) AS ?r) {{ ?a rdfs:label '{}' . ?b rdfs:label '{}' }}"
    assert evaluate(sample, query.format("ward", "clinic")) == [("TPP NTPP",)]
    assert evaluate(sample, query.format("Kenya", "Kenya")) == [("EQ",)]
    assert evaluate(sample, query.format("depot", "Italy")) == [("DC EC PO TPP NTPP TPPI NTPPI EQ",)]
    assert evaluate(sample, query.format("villagers", "Kenya")) == [(None,)]
    with pytest.raises(InputError, match="takes two places"):
        evaluate(sample, "SELECT (skg:relation(1) AS ?r) {}")


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("SELECT ?a {\n ?a rdfs:label 'ward' ; geo:sfDisjoint ?b }\n\n LIMIT many", "line 4: .*LIMIT many"),
        ("ASK { FILTER (geof:nearness(1)) }", "no function geof:nearness"),
        ("ASK { ?s ?p '\udcff' }", "not valid SPARQL"),
    ],
)
def test_what_the_engine_refuses_is_an_input_error(sample, query, message):
    with pytest.raises(InputError, match=message):
        evaluate(sample, query)


@pytest.mark.parametrize(
    "query", ["ASK { FILTER (1" + "+1" * 900 + ") }", "ASK { " + "{} UNION " * 450 + "{} }"], ids="+|"
)
def test_a_query_just_inside_the_limits_is_answered(sample, query):
    assert evaluate(sample, query)
