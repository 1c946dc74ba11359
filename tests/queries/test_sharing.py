"""Documents that other processes help to read give what they give here."""

import os
import time

import psutil
import pytest

from spatialkg import SpatialGraph
from spatialkg.check import check
from spatialkg.extract.readers.worker import Worker
from spatialkg.kg.store import open_store
from spatialkg.queries import sharing
from spatialkg.queries.sharing import shared_out, texts_of
from tests.kg.notation import Note, add

TOWNS = ["Lyon", "Kisumu", "Lima", "Osaka", "Oslo", "Turin"]


@pytest.fixture
def graph(tmp_path):
    notes = (
        Note(town).link(town, "IN", "Spain").rlink("mill", town, direction="N").event("burn", "mill")
        for town in TOWNS
    )
    return add(SpatialGraph(tmp_path / "s.kg"), *notes)


def share_all(monkeypatch):
    monkeypatch.setattr(sharing, "_BATCH", 1)
    monkeypatch.setattr(sharing, "_FOR_A_PROCESS", 1)
    monkeypatch.setattr("spatialkg.extract.readers.parallel.usable_cores", lambda: 2)


def wait_for_a_helper(monkeypatch):
    """Nothing is read here until a helper has answered for a batch, or failed."""
    calls, call, done = [], Worker.call, sharing.Future.done

    def counted(worker, function, *arguments):
        try:
            found = call(worker, function, *arguments)
        except Exception as error:
            calls.append(error)
            raise
        calls.extend(found)
        return found

    def done_after_a_call(future):
        while not calls:
            time.sleep(0.02)
        return done(future)

    monkeypatch.setattr(Worker, "call", counted)
    monkeypatch.setattr(sharing.Future, "done", done_after_a_call)
    return calls


def naming(records):
    return lambda text: (records.contents(text).id, os.getpid())


def test_results_come_in_order_and_no_process_is_left(graph, monkeypatch):
    share_all(monkeypatch)
    wait_for_a_helper(monkeypatch)
    ids, pids = zip(*shared_out(graph.snapshot, naming, texts_of(graph.snapshot)), strict=True)
    assert list(ids) == sorted(TOWNS)
    (helper,) = set(pids) - {os.getpid()}
    assert not psutil.pid_exists(helper)


def test_a_state_that_is_no_longer_current_is_read_here(graph, monkeypatch):
    share_all(monkeypatch)
    calls = wait_for_a_helper(monkeypatch)
    with open_store(graph.path) as earlier:
        add(graph, Note("later").mention("Quito"))
        found = list(shared_out(earlier, naming, texts_of(earlier)))
    assert found == [(town, os.getpid()) for town in sorted(TOWNS)]
    assert "no longer" in str(calls[0])


@pytest.mark.parametrize("answer", [lambda graph: graph.events().rows, lambda graph: check(graph.snapshot)])
def test_events_and_conflicts_are_the_same_with_help(graph, monkeypatch, answer):
    alone = answer(graph)
    share_all(monkeypatch)
    calls = wait_for_a_helper(monkeypatch)
    assert answer(graph) == alone
    assert alone and not isinstance(calls[0], Exception)
