import json

import pytest
import rdflib

from spatialkg import InputError
from spatialkg.errors import LimitError
from spatialkg.extract.formats.spatialml import from_spatialml
from spatialkg.files.limits import Limit
from spatialkg.kg.rdf import export
from tests.kg.notation import iri

GEO = rdflib.Namespace("http://www.opengis.net/ont/geosparql#")


@pytest.mark.parametrize("extension", ["ttl", "nt", "jsonld", "rdf"])
def test_rdflib_reads_the_same_triples_in_every_syntax(rich, tmp_path, extension):
    rich.export(tmp_path / f"out.{extension}")
    graph = rdflib.Graph().parse(tmp_path / f"out.{extension}")
    assert len(graph) == len(rich.snapshot.rdf)
    assert set(graph) == set(rich.to_rdflib())
    assert not any(isinstance(node, rdflib.BNode) for node in graph.all_nodes())


@pytest.mark.parametrize("extension", ["nq", "TRIG"])
def test_quad_syntaxes_keep_the_named_graphs(rich, tmp_path, extension):
    rich.export(tmp_path / f"out.{extension}")
    dataset = rdflib.Dataset()
    dataset.parse(tmp_path / f"out.{extension}")
    sizes = {str(graph.identifier): len(graph) for graph in dataset.graphs() if len(graph)}
    assert sizes.keys() == {name.value for name in rich.snapshot.rdf.named_graphs()}
    assert sum(sizes.values()) == len(rich.snapshot.rdf)


def test_the_full_closure_adds_disjointness_and_absences_once(rich):
    disjoint = rdflib.URIRef(iri("Reykjavík")), GEO.sfDisjoint, rdflib.URIRef(iri("Malta"))
    assert disjoint not in rich.to_rdflib()
    closed = rich.to_rdflib(full_closure=True)
    assert disjoint in closed
    assert len(closed) == len([*rich.snapshot.rdf, *export.unstored_quads(rich.snapshot)])
    assert closed.query("ASK { [] skg:absentFrom/rdfs:label 'Iceland'; skg:absenceCertainty skg:certNO }")


@pytest.mark.parametrize("limit", ["CLOSURE_PLACES", "CLOSURE_QUADS"])
def test_an_export_that_fails_leaves_the_older_file(rich, tmp_path, monkeypatch, limit):
    monkeypatch.setattr(export, limit, Limit(3, "things", "a test"))
    (tmp_path / "out.nt").write_text("older")
    with pytest.raises(LimitError):
        rich.export(tmp_path / "out.nt", full_closure=True)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["older"]


def test_annotations_are_exported_as_corrected(rich, tmp_path):
    rich.export(tmp_path / "out.geojson")
    assert json.loads((tmp_path / "out.geojson").read_text(encoding="utf-8"))["features"]
    export.export(rich.snapshot, tmp_path / "out.xml", "spatialml", corrected_only=True)
    (annotation,) = from_spatialml((tmp_path / "out.xml").read_bytes())
    assert annotation.links == rich.annotation("note").links


def test_an_unknown_extension_is_refused(rich, tmp_path):
    with pytest.raises(InputError, match=r"\.ttl"):
        rich.export(tmp_path / "out.txt")
    assert not list(tmp_path.iterdir())
