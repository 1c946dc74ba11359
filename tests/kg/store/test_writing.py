import json
import shutil
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from spatialkg import InputError, SpatialGraph
from spatialkg.errors import StoreError
from spatialkg.kg.claims.claimset import Assertion, Identity, Referent, Region
from spatialkg.kg.rdf import edits
from spatialkg.kg.store import open_store, store_version
from spatialkg.kg.store.writing import revising
from spatialkg.reason import rcc
from tests.kg.notation import Note, add, iri, quads, rich_graph, table, values

CLINIC = Note("a").link("clinic", "IN", "Kisumu").annotation


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def generations(folder):
    return len(list(folder.glob("generation-*")))


@pytest.mark.parametrize("batch", [edits.BATCH, 100])
def test_a_store_on_disk_holds_what_one_in_memory_does(rich, tmp_path, monkeypatch, batch):
    monkeypatch.setattr(edits, "BATCH", batch)
    monkeypatch.setattr(edits, "_BULK", batch // 2)
    rich_graph(SpatialGraph(tmp_path / "new" / "store"))
    assert quads(SpatialGraph(tmp_path / "new" / "store")) == quads(rich)


def test_a_reader_keeps_its_snapshot_and_a_new_one_sees_the_change(tmp_path):
    add(SpatialGraph(tmp_path), CLINIC)
    with open_store(tmp_path) as old:
        with revising(tmp_path) as revision:
            revision.remove(old.documents()[0].iri)
            assert len(SpatialGraph(tmp_path).documents()) == 1
        assert store_version(tmp_path) != old.version
        assert (len(old.rdf) > 0, old.annotation(old.documents()[0].iri)) == (True, CLINIC)
        assert (quads(SpatialGraph(tmp_path)), generations(tmp_path)) == (set(), 2)
    add(SpatialGraph(tmp_path), CLINIC)
    assert generations(tmp_path) == 1


def test_one_graph_object_leaves_no_old_generation_behind(tmp_path):
    graph = add(SpatialGraph(tmp_path), CLINIC)
    graph.snapshot.conflicts()
    graph.remove("a")
    assert generations(tmp_path) == 1


@pytest.mark.parametrize("on_disk", [False, True])
def test_a_change_that_fails_leaves_nothing_behind(tmp_path, on_disk):
    graph = add(SpatialGraph(tmp_path if on_disk else None), CLINIC)
    before = quads(graph)
    with pytest.raises(InputError, match="not a relation"):
        add(graph, Note("a").mention("Peru"), table("bad", "a INSIDE b"))
    assert (quads(graph), len(graph.documents()), generations(tmp_path)) == (before, 1, on_disk)
    assert quads(add(graph, Note("b"))) == quads(add(SpatialGraph(), CLINIC, Note("b")))


def test_a_second_writer_gives_up_after_its_wait(tmp_path):
    with revising(tmp_path), pytest.raises(StoreError, match="another build"):
        add(SpatialGraph(tmp_path, wait=0), CLINIC)


def test_a_newer_format_is_refused_untouched(tmp_path):
    add(SpatialGraph(tmp_path), CLINIC)
    manifest = tmp_path / "store.json"
    manifest.write_text(json.dumps({**json.loads(manifest.read_text()), "format": 99}))
    (tmp_path / "writer.lock").unlink(missing_ok=True)
    before = files(tmp_path)
    for attempt in (SpatialGraph, open_store, lambda path: revising(path).__enter__()):
        with pytest.raises(StoreError, match="format 99"):
            attempt(tmp_path)
    assert files(tmp_path) == before


def test_a_folder_that_holds_other_things_is_not_made_a_store(tmp_path):
    (tmp_path / "thesis.txt").write_text("mine")
    with pytest.raises(StoreError, match=r"thesis\.txt"):
        add(SpatialGraph(tmp_path), CLINIC)
    assert list(files(tmp_path)) == [tmp_path / "thesis.txt"]


@pytest.mark.parametrize("damage", ["manifest", "no manifest", "ledger"])
def test_a_damaged_store_is_an_error_and_is_not_swept_away(tmp_path, damage):
    add(SpatialGraph(tmp_path), CLINIC).close()
    if damage == "no manifest":
        (tmp_path / "store.json").unlink()
    else:
        next(tmp_path.rglob("store.json" if damage == "manifest" else "ledger.sqlite")).write_text("[" * 200)
    before = files(tmp_path)
    with pytest.raises(StoreError):
        add(SpatialGraph(tmp_path), CLINIC)
    assert files(tmp_path) == before


def test_reading_neither_creates_nor_changes_a_store(tmp_path):
    assert (SpatialGraph(tmp_path / "none").documents(), list(tmp_path.iterdir())) == ([], [])
    add(SpatialGraph(tmp_path), CLINIC)
    before = files(tmp_path)
    assert quads(SpatialGraph(tmp_path))
    assert files(tmp_path) == before


def test_a_store_can_be_moved_and_holds_no_absolute_path(tmp_path):
    before = quads(add(SpatialGraph(tmp_path / "here"), CLINIC))
    shutil.move(tmp_path / "here", tmp_path / "there ?#%")
    assert quads(add(SpatialGraph(tmp_path / "there ?#%"), CLINIC)) == before
    assert not any(str(tmp_path).encode() in content for content in files(tmp_path).values())


def test_a_new_base_is_remembered_and_keeps_documents_and_corrections(tmp_path):
    base = "https://example.org/"
    add(SpatialGraph(tmp_path), CLINIC).correct(replace(CLINIC, links=()))
    add(SpatialGraph(tmp_path, base=base), Note("b"))
    expected = add(SpatialGraph(base=base), CLINIC, Note("b"), Note("c"))
    expected.correct(replace(CLINIC, links=()))
    assert quads(add(SpatialGraph(tmp_path), Note("c"))) == quads(expected)


def test_a_store_made_with_another_gazetteer_is_derived_again(tmp_path):
    before = quads(add(SpatialGraph(tmp_path), CLINIC))
    with closing(sqlite3.connect(next(tmp_path.rglob("ledger.sqlite")))) as db:
        db.executescript("UPDATE settings SET value = 'older' WHERE name = 'gazetteer'; DELETE FROM places")
    graph = add(SpatialGraph(tmp_path))
    assert (quads(graph), len(graph.snapshot.places_named("Kenya"))) == (before, 1)


def test_a_correction_lasts_as_long_as_its_text(tmp_path):
    graph = add(SpatialGraph(tmp_path), CLINIC)
    graph.correct(replace(CLINIC, links=()))
    dated = replace(CLINIC, document=replace(CLINIC.document, date="2021"))
    assert add(graph, dated).annotation("a") == replace(dated, links=())
    other = Note("a").link("farm", "IN", "Peru").annotation
    assert (add(graph, other).annotation("a"), graph.documents()[0].corrected) == (other, False)
    with pytest.raises(InputError, match="another text"):
        graph.correct(CLINIC)
    assert add(graph, CLINIC).annotation("a").links == ()


def test_a_store_of_format_1_opens_and_can_be_changed(tmp_path):
    with zipfile.ZipFile(Path(__file__).with_name("format-1.zip")) as archive:
        archive.extractall(tmp_path)
    graph = SpatialGraph(tmp_path)
    query = "SELECT ?l { ?x geo:sfWithin/rdfs:label 'Iceland'; skg:document []; rdfs:label ?l }"
    assert "clinic" in values(graph, query)
    assert graph.snapshot.conflicts()[0].claims[0].quote == "Reykjavík is IN Malta."
    assert graph.documents()[-1].corrected
    assert "clinic" in values(add(graph, Note("new").link("hut", "IN", "Iceland")), query)
    assert "hut" in values(graph, query)


CRASH = """
import itertools, os, sys
from spatialkg import SpatialGraph
from spatialkg.kg.ledger import folder
syncs = itertools.count(1)
folder._sync = lambda path: next(syncs) == int(sys.argv[2]) and os._exit(9)
SpatialGraph(sys.argv[1]).remove("a")
"""


@pytest.mark.parametrize(("step", "committed"), [(1, False), (4, False), (5, True)])
def test_a_crash_while_committing_leaves_the_old_graph_or_the_new(tmp_path, step, committed):
    before = quads(add(SpatialGraph(tmp_path), CLINIC))
    assert subprocess.run([sys.executable, "-c", CRASH, tmp_path, str(step)], check=False).returncode == 9
    assert quads(SpatialGraph(tmp_path)) == (set() if committed else before)
    assert (quads(add(SpatialGraph(tmp_path), CLINIC)), generations(tmp_path)) == (before, 1)


def test_an_alias_that_two_files_give_stays_until_both_have_gone():
    def aliasing(id):
        same = Identity(Referent(iri=iri("Kisumu")), Referent(iri="https://example.org/kisumu"))
        return table(id, "a TPP,NTPP Kisumu", identities=(same,))

    graph = add(SpatialGraph(), aliasing("first"), aliasing("second"))
    for id, graphs in (("first", 1), ("second", 0)):
        graph.remove(id)
        assert len(list(graph.query("SELECT ?g { GRAPH ?g { ?a owl:sameAs ?b } }"))) == graphs
        assert bool(graph.query("ASK { ?a owl:sameAs ?b }")) == bool(graphs)


def test_a_place_that_a_table_cites_before_its_document_comes_is_then_described_by_that():
    note = Note("note").link("clinic", "IN", "Kisumu")
    (clinic,) = add(SpatialGraph(), note).snapshot.places_named("clinic")
    assertion = Assertion(Region("ward"), Region("hospital", iri=clinic.iri), rcc.PART, "ward in hospital", 1)
    citing = replace(table("wards"), assertions=(assertion,))
    graph = add(add(SpatialGraph(), citing), note)
    assert quads(graph) == quads(add(SpatialGraph(), note, citing))
    graph.remove("note")
    assert quads(graph) == quads(add(SpatialGraph(), citing))
