import pickle
from dataclasses import replace

from spatialkg import SpatialGraph
from spatialkg.kg.store.preparation import prepare
from spatialkg.kg.store.writing import revising
from tests.kg.notation import add, quads, table
from tests.queries.stores import notes


def put_prepared(path, *items):
    with revising(path) as revision:
        for item in items:
            sent = pickle.dumps(prepare(item, revision.base, revision.gazetteer))
            revision.offer(pickle.loads(sent), None, anonymous=False)
    return SpatialGraph(path)


def test_documents_prepared_elsewhere_give_the_same_store(tmp_path):
    items = [*(note.annotation for note in notes()), table("rows", "a TPP,NTPP Kenya")]
    graph, expected = put_prepared(tmp_path / "s.kg", *items), add(SpatialGraph(), *items)
    assert (quads(graph), graph.documents()) == (quads(expected), expected.documents())
    assert graph.annotation("clinic") == items[0]


def test_a_prepared_document_keeps_its_corrections(tmp_path):
    annotation = notes()[0].annotation
    graph = add(SpatialGraph(tmp_path / "s.kg"), annotation)
    graph.correct(replace(annotation, links=()))
    before = quads(graph)
    graph = put_prepared(tmp_path / "s.kg", annotation)
    assert (quads(graph), graph.annotation("clinic").links) == (before, ())
