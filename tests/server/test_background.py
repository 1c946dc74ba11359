import math
import multiprocessing
import time
from types import SimpleNamespace

import pytest

from spatialkg.errors import StoreError
from spatialkg.server.background import BackgroundTask, OutOfTimeError
from spatialkg.server.workbench import Workbench
from tests.server.tasks import dying, endless, refusing


def test_a_task_that_hangs_is_ended_and_its_results_stand(monkeypatch):
    others = set(multiprocessing.active_children())
    results = BackgroundTask("the work", endless, 600).results()
    assert next(results) == "first"
    monkeypatch.setattr("spatialkg.server.background.time", SimpleNamespace(monotonic=lambda: math.inf))
    with pytest.raises(OutOfTimeError, match="the work was stopped at its time limit of 10 minutes"):
        next(results)
    assert set(multiprocessing.active_children()) <= others


@pytest.mark.parametrize(("work", "message"), [(refusing, "no good"), (dying, "stopped before its end")])
def test_a_failure_is_told(work, message):
    with pytest.raises(StoreError, match=message):
        list(BackgroundTask("the work", work, 600).results())


def test_a_reading_that_ran_out_of_time_is_never_taken_for_the_whole(graph):
    bench = Workbench(graph.path, seconds=0)
    while bench.conflicts()["partial"] or bench.events({})["partial"]:
        time.sleep(0.05)
    assert "'spatialkg check' gives all" in bench.conflicts()["stopped"]
    assert "'spatialkg events' gives all" in bench.events({})["stopped"]
    with pytest.raises(StoreError, match="time limit"):
        bench.events_file({}, "csv")


def test_the_files_of_a_build_that_ran_out_of_time_can_be_built_again(tmp_path):
    def built(bench):
        bench.build([bench.upload("a.txt", b"The clinic is in Kisumu.")])
        while bench.progress()["running"]:
            time.sleep(0.05)
        return bench.progress()

    (error,) = built(Workbench(tmp_path / "s.kg", seconds=0))["errors"]
    assert "time limit" in error and (tmp_path / "s.kg.files" / "a.txt").exists()
    assert built(Workbench(tmp_path / "s.kg"))["account"].startswith("Built 1 document")
