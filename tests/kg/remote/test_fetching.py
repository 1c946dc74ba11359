import json
from urllib.parse import parse_qs

import pytest
from pyoxigraph import QueryResultsFormat, RdfFormat, Store

from spatialkg.kg.remote.connection import RemoteError
from spatialkg.kg.remote.fetching import read_triples
from spatialkg.ontology.terms import GEO
from tests.queries.stores import web_server

PREDICATES = ["urn:meets", GEO.hasGeometry.value, GEO.asWKT.value]
CHAIN = "".join(f"<urn:r{n}> <urn:meets> <urn:r{n + 1}> ; <urn:other> 1 .\n" for n in range(250))
SHAPE = f'<urn:r0> {GEO.hasGeometry} [ {GEO.asWKT} "POLYGON((0 0,1 0,1 1,0 0))"^^{GEO.wktLiteral} ] .'


def test_every_triple_is_read_once_with_its_geometry(triplestore):
    triplestore.load(CHAIN + SHAPE, "urn:chain")
    triplestore.load("<urn:r0> <urn:meets> <urn:r1>, <urn:r9> .", "urn:more")
    assert len(list(read_triples(triplestore.query_url, ["urn:meets"]))) == 251
    store = Store()
    store.extend(read_triples(triplestore.query_url, PREDICATES, graphs=["urn:chain"]))
    ((wkt,),) = store.query(f"SELECT ?wkt {{ <urn:r0> {GEO.hasGeometry}/{GEO.asWKT} ?wkt }}")
    assert len(store) == 252 and wkt.datatype == GEO.wktLiteral and wkt.value.startswith("POLYGON")


def capped(turtle, rows, reach=10**6):
    """Answers from a default graph, silently keeping to ``rows`` rows, and to the first ``reach`` in all."""
    store = Store()
    store.load(turtle, RdfFormat.TURTLE)

    def respond(request):
        (query,) = parse_qs(request.body.decode())["query"]
        answer = json.loads(store.query(query).serialize(format=QueryResultsFormat.JSON))
        offset = int(query.partition("OFFSET")[2] or 0)
        del answer["results"]["bindings"][rows if offset < reach else 0 :]
        return 200, {}, json.dumps(answer).encode()

    return web_server(respond)


def test_a_cap_that_is_not_announced_is_paged_past():
    with capped(CHAIN, 100) as (url, _):
        assert len(set(read_triples(url, PREDICATES))) == 250


@pytest.mark.parametrize(
    ("turtle", "reach", "message"),
    [(CHAIN, 200, "counts 250 rows, but gave 200"), (CHAIN + SHAPE, 999, "blank nodes")],
    ids="ab",
)
def test_what_cannot_be_read_in_full_is_an_error(turtle, reach, message):
    with capped(turtle, 100, reach) as (url, _), pytest.raises(RemoteError, match=message):
        list(read_triples(url, PREDICATES))


@pytest.mark.parametrize(
    "body",
    [b"<html>Welcome</html>", b"{}", b'{"results": {"bindings": 3}}', b'{"results": {"bindings": [3]}}'],
)
def test_a_page_that_is_no_endpoint_is_named(body):
    with web_server(lambda request: (200, {}, body)) as (url, _), pytest.raises(RemoteError, match=url):
        list(read_triples(url, PREDICATES))
