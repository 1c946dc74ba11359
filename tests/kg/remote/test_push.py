import shutil

import pytest

from spatialkg import SpatialGraph
from spatialkg.kg.remote.connection import RemoteError
from spatialkg.kg.remote.endpoint import Endpoint
from spatialkg.kg.remote.push import PushReport, push
from spatialkg.kg.remote.writers import GraphStoreWriter, UpdateWriter
from spatialkg.queries.remote import ask_remotely
from tests.kg.notation import Note, add, table
from tests.queries.stores import AWKWARD, web_server


@pytest.fixture
def graph(tmp_path):
    """A store under a base of its own."""
    graph = SpatialGraph(tmp_path / "store", base=f"https://example.org/{tmp_path.name}/")
    with add(graph, Note("a").link(AWKWARD, "IN", "barn"), table("b", "x DC y", "z NTPP x")):
        yield graph


def held(server, base):
    """The labels and the number of triples under a base, but for the manifest."""
    query = f"""SELECT ?g ?s ?p ?o {{ GRAPH ?g {{ ?s ?p ?o }}
        FILTER (STRSTARTS(STR(?g), "{base}") && ?g != <{base}graph/pushed>) }}"""
    return summary((p, o) for _, _, p, o in Endpoint(server.query_url).select_all(query, "gspo"))


def summary(pairs):
    pairs = list(pairs)
    return len(pairs), sorted(o.value for p, o in pairs if p.value.endswith("#label"))


def stored(graph):
    return summary((quad.predicate, quad.object) for quad in graph.snapshot.rdf)


@pytest.mark.parametrize("protocol", ["graph_store", "update"])
def test_pushing_again_mirrors_changes_and_touches_nothing_else(graph, triplestore, protocol):
    base, options = graph.snapshot.base, {protocol: getattr(triplestore, f"{protocol}_url")}
    first = push(graph.path, triplestore.query_url, **options)
    assert held(triplestore, base) == stored(graph) and first.triples == len(graph.snapshot.rdf)
    assert push(graph.path, triplestore.query_url, **options) == PushReport(
        0, first.written, 0, first.triples
    )

    graph.remove("a")
    triplestore.load("<urn:a> <urn:b> <urn:c> .", f"{base}document/not-ours")
    second = push(graph.path, triplestore.query_url, **options)
    assert second.deleted == 1 and second.unchanged >= 1
    count, labels = stored(graph)
    assert held(triplestore, base) == (count + 1, labels)


def test_a_graph_that_was_damaged_there_is_written_again(graph, oxigraph_server):
    push(graph.path, oxigraph_server.query_url, update=oxigraph_server.update_url)
    oxigraph_server.load("<urn:a> <urn:b> <urn:c> .", graph.snapshot.graphs.accepted.value)
    assert push(graph.path, oxigraph_server.query_url, update=oxigraph_server.update_url).written == 1
    assert held(oxigraph_server, graph.snapshot.base) == stored(graph)


def test_another_stores_graphs_are_replaced_only_on_request(graph, oxigraph_server, tmp_path):
    url, base = oxigraph_server.query_url, graph.snapshot.base
    push(graph.path, url, update=oxigraph_server.update_url)
    with add(SpatialGraph(tmp_path / "other", base=base), Note("c").mention("shed")) as other:
        with pytest.raises(RemoteError, match="another store"):
            push(other.path, url, update=oxigraph_server.update_url)
        assert held(oxigraph_server, base) == stored(graph)
        push(other.path, url, update=oxigraph_server.update_url, replace=True)
        assert held(oxigraph_server, base) == stored(other)


def test_a_store_made_anew_at_the_same_path_is_another_store(graph, oxigraph_server):
    url, base, before = oxigraph_server.query_url, graph.snapshot.base, stored(graph)
    push(graph.path, url, update=oxigraph_server.update_url)
    graph.close()
    shutil.rmtree(graph.path)
    add(SpatialGraph(graph.path, base=base), Note("c").mention("shed")).close()
    with pytest.raises(RemoteError, match="another store"):
        push(graph.path, url, update=oxigraph_server.update_url)
    assert held(oxigraph_server, base) == before


@pytest.mark.parametrize("copied", [False, True])
def test_a_new_base_withdraws_the_stores_old_graphs_but_not_its_originals(
    graph, triplestore, copied, tmp_path
):
    old, before, options = graph.snapshot.base, stored(graph), {"graph_store": triplestore.graph_store_url}
    new = old.replace("example.org", "example.net")
    push(graph.path, triplestore.query_url, **options)
    path = shutil.copytree(graph.path, tmp_path / "copy") if copied else graph.path
    with add(SpatialGraph(path, base=new), Note("c").mention("shed")) as rebased:
        push(path, triplestore.query_url, **options)
        assert held(triplestore, new) == stored(rebased)
    assert held(triplestore, old) == (before if copied else (0, []))


def test_the_full_closure_lets_a_triplestore_answer_disjointness(graph, triplestore):
    def apart():
        query = "ASK { ?a rdfs:label 'z' ; geo:sfDisjoint/rdfs:label 'y' }"
        options = {"scoped": True, "base": graph.snapshot.base, "entailment": "none"}
        return bool(ask_remotely(triplestore.query_url, query, **options).outcome)

    for closure in (True, False):
        push(graph.path, triplestore.query_url, graph_store=triplestore.graph_store_url, full_closure=closure)
        assert apart() == closure


def test_writes_that_go_astray_are_found_by_counting(graph, oxigraph_server):
    with (
        web_server(lambda request: (204, {}, b"")) as (url, _),
        pytest.raises(RemoteError, match="counts 0 triples"),
    ):
        push(graph.path, oxigraph_server.query_url, graph_store=url)


@pytest.mark.parametrize(("writer", "size"), [(UpdateWriter, 12_000), (GraphStoreWriter, 50_001)])
def test_a_large_graph_goes_in_batches(triplestore, writer, size):
    url = triplestore.update_url if writer is UpdateWriter else triplestore.graph_store_url
    writer(url).replace("urn:large", (f"<urn:s{n % 100}> <urn:p> <urn:o{n // 100}> .\n" for n in range(size)))
    assert Endpoint(triplestore.query_url).count("SELECT ?s { GRAPH <urn:large> { ?s ?p ?o } }") == size
    writer(url).delete("urn:large")
    writer(url).delete("urn:large")
    assert not Endpoint(triplestore.query_url).count("SELECT ?s { GRAPH <urn:large> { ?s ?p ?o } }")


def test_a_wrong_password_is_named(graph, virtuoso_server, monkeypatch):
    monkeypatch.setenv("SPATIALKG_USER", "dba")
    monkeypatch.setenv("SPATIALKG_PASSWORD", "not-it")
    with pytest.raises(RemoteError, match="refuses the credentials"):
        push(graph.path, virtuoso_server.query_url, update=virtuoso_server.update_url)
