"""Stores of older formats. One project is zipped in each, without Oxigraph's files."""

import json
import zipfile
from pathlib import Path

import pytest
from pyoxigraph import parse

from spatialkg import SpatialGraph
from spatialkg.errors import StoreError
from spatialkg.kg.ledger.folder import FORMAT, Folder
from tests.kg.building.habits import STORE, on_disk, run, texts, write, write_rows
from tests.kg.notation import quads, values

SAME = "SELECT ?l { ?a owl:sameAs [] ; rdfs:label ?l }"


@pytest.fixture(autouse=True, params=[1, 2])
def project(tmp_path, monkeypatch, request):
    monkeypatch.chdir(tmp_path)
    with zipfile.ZipFile(Path(__file__).with_name(f"format-{request.param}-project.zip")) as archive:
        archive.extractall(tmp_path)


def manifest():
    return json.loads(Path(STORE, "store.json").read_text())


def unlinked():
    """The texts whose links the user deleted."""
    graph = SpatialGraph(STORE)
    annotations = (graph.annotation(each.iri) for each in graph.documents() if each.corrected)
    return sorted(each.document.text.split(".")[0] for each in annotations if not each.links)


@pytest.mark.parametrize("writable", [True, False])
def test_it_is_read_whole_and_keeps_its_format(monkeypatch, writable):
    def refuse(folder, wait):
        raise StoreError("read-only")

    if not writable:
        monkeypatch.setattr(Folder, "locked", refuse)
    before, graph = manifest(), SpatialGraph(STORE)
    assert (len(graph.documents()), unlinked()) == (12, ["The clinic is in Kisumu", "The mill is in Porto"])
    assert set(values(graph, SAME)) == {"Amina Otieno"}
    assert graph.snapshot.places_named("Zorbwick")[0].lat == 0.5
    run("verify", "The farm is in France.", "--store", STORE)
    assert "Marseille is in Italy" in run("check", "--store", STORE, status=1).stdout
    assert "Mombasa" in run("where", "Amina Otieno", "--store", STORE).stdout
    run("export", "graph.ttl")
    assert (manifest(), len(list(Path(STORE).glob("generation-*")))) == (before, 1 + writable)


def test_it_is_read_without_a_gazetteer_that_has_gone():
    Path("own.gaz").unlink()
    assert SpatialGraph(STORE).snapshot.places_named("Zorbwick")[0].lat == 0.5


@pytest.mark.parametrize("read_first", [False, True])
def test_a_build_upgrades_it_with_every_document_correction_declaration_and_date(read_first):
    before = texts() if read_first else None
    assert "Kept 1 document" not in run("build", ".").stderr
    graph = SpatialGraph(STORE)
    assert (manifest()["format"], len(list(Path(STORE).glob("generation-*")))) == (FORMAT, 1)
    assert (len(graph.documents()), before or texts()) == (11, texts()), "only the export goes"
    assert unlinked() == ["The clinic is in Kisumu", "The mill is in Porto"]
    assert set(values(graph, SAME)) == {"Amina Otieno"}
    assert graph.annotation("texts/trip.txt").document.date == "2021-05-05"
    graph.add_text("The tower is in Riga.", id="dormant")
    assert "The tower is in Riga" in unlinked()


def test_files_that_changed_before_the_upgrade_are_followed():
    Path("texts").rename("notes")
    write("notes/clinic.txt", "It rained.", Path("notes/clinic.txt").read_text())
    write_rows("rows.jsonl", ["The mill is in Porto.", "The school is in Oslo."])
    report = SpatialGraph(STORE).build(".")
    assert (report.gone, len(texts()), unlinked()) == (0, 8, ["It rained", "The mill is in Porto"])
    assert set(values(SpatialGraph(STORE), SAME)) == {"Amina Otieno"}
    assert SpatialGraph(STORE).annotation("notes/trip.txt").document.date == "2021-05-05"


@pytest.mark.parametrize("project", [2], indirect=True)
def test_triples_are_in_the_graphs_that_format_2_wrote_out():
    written = {q.triple: q.graph_name for q in parse(path=next(Path(STORE).glob("*/quads.nq")))}
    shared = [quad for quad in SpatialGraph(STORE).snapshot.rdf if quad.triple in written]
    assert len(shared) > 0.8 * len(written), "but for what the gazetteer and the rules have changed"
    assert [quad for quad in shared if quad.graph_name != written[quad.triple]] == []


def test_the_upgraded_graph_is_that_of_its_annotations():
    graph, expected = SpatialGraph(STORE), SpatialGraph(gazetteers=["own.gaz"])
    graph.remove(*(each.iri for each in graph.documents() if each.structured or each.corrected))
    expected.add(*(graph.annotation(each.iri) for each in graph.documents()))
    assert (quads(graph), on_disk("mill is in")) == (quads(expected), [])
