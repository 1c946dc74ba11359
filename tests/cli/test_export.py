import pytest
import rdflib
from click.testing import CliRunner

from spatialkg import SpatialGraph
from spatialkg.cli import group
from tests.kg.notation import Note, add


@pytest.fixture(autouse=True)
def graph(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return add(SpatialGraph("spatial.kg"), Note().link("clinic", "IN", "Malta"))


def export(*arguments):
    return CliRunner().invoke(group, ["export", *arguments])


def test_a_file_and_standard_output_hold_the_graph(graph):
    assert export("out.rdf").exit_code == 0
    assert len(rdflib.Graph().parse("out.rdf")) == len(graph.snapshot.rdf)
    assert len(rdflib.Graph().parse(data=export("-").stdout, format="turtle")) == len(graph.snapshot.rdf)


@pytest.mark.parametrize(
    "arguments",
    [
        ["out.txt"],
        ["out.ttl", "--format", "n4"],
        ["no/out.ttl"],
        ["out.ttl", "--store", "no"],
        ["out.kml", "--full-closure"],
        ["out.ttl", "--corrected"],
    ],
)
def test_bad_use_writes_nothing(tmp_path, arguments):
    assert export(*arguments).exit_code == 2
    assert [path.name for path in tmp_path.iterdir()] == ["spatial.kg"]
