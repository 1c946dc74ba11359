"""`build` as users run it, with real processes and real faults."""

import json
import os
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress

import pytest
from click.testing import CliRunner

from spatialkg import SpatialGraph
from spatialkg.cli import group
from tests.kg.notation import quads

TOWNS = ["Kisumu", "Nairobi", "Mombasa", "Kampala", "Lyon", "Toronto"]
MANY = 600
"""Enough documents that a build can be caught halfway."""
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits")


def write(name, count, words="The clinic is in {}."):
    with open(name, "w") as file:  # noqa: PTH123
        for number in range(count):
            text = f"{words.format(TOWNS[number % len(TOWNS)])} It treated {number} people."
            print(json.dumps({"id": str(number), "text": text}), file=file)


def run(*arguments, **options):
    return CliRunner().invoke(group, list(arguments), **options)


def start(*arguments, **options):
    return subprocess.Popen(
        [sys.executable, "-m", "spatialkg", *arguments], stderr=subprocess.PIPE, text=True, **options
    )


def tagged_so_far():
    with (
        suppress(sqlite3.Error),
        closing(sqlite3.connect("file:spatial.kg/pending.sqlite?mode=ro", uri=True)) as db,
    ):
        return db.execute("SELECT count(*) FROM bodies").fetchone()[0]
    return 0


def await_tagging(process, count):
    while tagged_so_far() < count:
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.01)


def from_nothing(tagger, *paths):
    graph = SpatialGraph(tagger=tagger)
    graph.build(paths)
    return quads(graph)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("first.jsonl", 2)
    return tmp_path


def test_a_text_yields_containment_and_whereabouts(folder):
    (folder / "note.txt").write_text("The clinic is in Kisumu. Amina Otieno arrived in Kisumu on Monday.")
    result = run("build", "note.txt")
    assert (result.exit_code, result.stdout) == (0, "")
    assert "0 conflicts" in result.stderr
    assert SpatialGraph("spatial.kg").query(
        """ASK { ?x rdfs:label "clinic"; geo:sfWithin/rdfs:label "Kenya".
                 ?f a skg:LocationFact; skg:entity/rdfs:label "Amina Otieno"; skg:place/rdfs:label "Kenya";
                    skg:anchor skg:after; skg:certainty skg:certYES }"""
    )


def test_unchanged_documents_are_skipped_and_changed_ones_replaced(tagger):
    run("build", "first.jsonl")
    version = SpatialGraph("spatial.kg").snapshot.version
    assert "0 documents (2 unchanged)" in run("build", "./first.jsonl").stderr
    assert SpatialGraph("spatial.kg").snapshot.version == version
    write("first.jsonl", 2, "The farm is in {}.")
    assert "Built 2 documents in" in run("build", ".").stderr
    assert quads(SpatialGraph("spatial.kg")) == from_nothing(tagger, "first.jsonl")


def test_an_unreadable_document_is_named_and_the_rest_are_built(folder):
    (folder / "bad.jsonl").write_text('{"id": "good", "text": "Peru."}\n{broken\n')
    (folder / "bad.csv").write_text("subject,relation,object\na,insde,b\n")
    result = run("build", "bad.jsonl", "bad.csv", "missing.txt", "first.jsonl")
    assert result.exit_code == 2
    assert all(place in result.stderr for place in ("bad.jsonl:2", "bad.csv:2", "missing.txt"))
    assert len(SpatialGraph("spatial.kg").documents()) == 3


def test_conflicts_are_counted_and_the_status_is_0(folder):
    (folder / "claims.csv").write_text("subject,relation,object\nq1,NTPP,q2\nq1,DC,q2\n")
    result = run("build", "claims.csv")
    assert result.exit_code == 0
    assert "1 conflict " in result.stderr


def test_a_bad_base_is_refused_before_anything_is_written(folder):
    result = run("build", "first.jsonl", "--base", "no scheme")
    assert (result.exit_code, (folder / "spatial.kg").exists()) == (2, False)


@posix
@pytest.mark.parametrize("fault", ["SIGKILL", "SIGINT"])
def test_a_stopped_build_loses_nothing_and_resumes(folder, tagger, fault):
    run("build", "first.jsonl")
    before = quads(SpatialGraph("spatial.kg"))
    write("many.jsonl", MANY)
    with start(
        "build", "many.jsonl", preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    ) as process:
        await_tagging(process, 5)
        assert quads(SpatialGraph("spatial.kg")) == before
        process.send_signal(getattr(signal, fault))
        assert "Traceback" not in process.stderr.read()
    assert process.returncode == {"SIGKILL": -9, "SIGINT": 130}[fault]
    assert quads(SpatialGraph("spatial.kg")) == before
    done = tagged_so_far()
    assert f"({done} resumed)" in run("build", "many.jsonl").stderr
    assert quads(SpatialGraph("spatial.kg")) == from_nothing(tagger, "first.jsonl", "many.jsonl")
    assert not list(folder.glob("spatial.kg/pending*"))


@posix
@pytest.mark.parametrize("size", [0, 60_000, 250_000])
def test_a_full_disk_is_an_error_that_loses_nothing(folder, size):
    import resource

    run("build", "first.jsonl")
    before = quads(SpatialGraph("spatial.kg"))
    write("many.jsonl", 12)
    with start(
        "build", "many.jsonl", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))
    ) as process:
        assert "cannot write the store" in process.stderr.read()
    assert process.returncode == 2
    assert quads(SpatialGraph("spatial.kg")) == before
    assert run("build", "many.jsonl").exit_code == 0
    assert len(SpatialGraph("spatial.kg").documents()) == 14


def test_two_builds_at_once_both_count(tagger):
    write("second.jsonl", 5, "The farm is in {}.")
    with start("build", "first.jsonl") as one, start("build", "second.jsonl") as other:
        assert (one.wait(), other.wait()) == (0, 0)
    assert quads(SpatialGraph("spatial.kg")) == from_nothing(tagger, "first.jsonl", "second.jsonl")


@posix
def test_a_cluster_that_loses_a_worker_builds_the_same_graph(tagger):
    distributed = pytest.importorskip("distributed")
    write("many.jsonl", MANY)
    local = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    }
    with distributed.LocalCluster(n_workers=0, **local) as cluster:
        command = [
            sys.executable,
            "-m",
            "distributed.cli.dask_worker",
            cluster.scheduler_address,
            "--host",
            "127.0.0.1",
        ]
        options = ["--nthreads", "1", "--no-nanny", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        workers = [subprocess.Popen([*command, *options], stderr=subprocess.DEVNULL) for _ in range(2)]
        try:
            cluster.wait_for_workers(2, timeout=120)
            with start("build", "many.jsonl", "--scheduler", cluster.scheduler_address) as process:
                await_tagging(process, 5)
                workers[0].kill()
                assert tagged_so_far() < MANY
                assert f"Built {MANY} documents" in process.stderr.read()
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()
    assert quads(SpatialGraph("spatial.kg")) == from_nothing(tagger, "many.jsonl")


def test_files_are_keyed_alike_from_any_directory_and_after_a_move(folder, monkeypatch):
    def run_in(directory, *arguments):
        monkeypatch.chdir(folder / directory)
        assert run(*arguments).exit_code == 0
        return sorted(each.source for each in SpatialGraph(arguments[-1]).documents())

    for directory, town in (("project", "Lyon"), ("project/b", "Kisumu")):
        (folder / directory).mkdir()
        (folder / directory / "notes.txt").write_text(f"The clinic is in {town}.")
    both = ["b/notes.txt", "notes.txt"]
    run_in("project", "build", "notes.txt", "--store", "s")
    assert run_in("project/b", "build", "notes.txt", "--store", "../s") == both
    assert run_in(".", "build", "project", "--base", "urn:x:", "--store", "project/s") == both
    (folder / "project").rename(folder / "moved")
    assert run_in("moved/b", "build", "..", "--store", "../s") == both
    assert run_in("moved/b", "remove", "notes.txt", "--store", "../s") == ["notes.txt"]


def test_a_store_that_is_moved_alone_still_knows_its_files(folder):
    run("build", "first.jsonl")
    (folder / "archive").mkdir()
    (folder / "spatial.kg").rename("archive/old.kg")
    assert "(2 unchanged)" in run("build", "first.jsonl", "--store", "archive/old.kg").stderr


@pytest.mark.parametrize(
    "text",
    [
        "Lyon is in Uganda.",
        "Lyon lies 5 km north of Paris.",
        "Sydney is the capital of Australia.",
        "Peru is dry.",
    ],
)
def test_the_conflicts_that_are_counted_are_those_that_check_reports(folder, text):
    (folder / "note.txt").write_text(text)
    summary = run("build", "note.txt").stderr
    assert (
        f"and {len(run('check', '--store', 'spatial.kg', '--format', 'json').stdout.splitlines())} conflict"
        in summary
    )


def test_a_large_store_is_not_checked_unasked(folder, monkeypatch):
    monkeypatch.setattr("spatialkg.cli.store_summary._CHECKED_DOCUMENTS", 1)
    assert "(for conflicts, see 'spatialkg check --store')" in run("build", "first.jsonl").stderr


def test_serve_does_not_make_a_store_at_a_mistyped_path(folder):
    result = run("serve", "--store", "nwes.kg")
    assert (result.exit_code, (folder / "nwes.kg").exists()) == (2, False)
    assert "no store at nwes.kg" in result.stderr
