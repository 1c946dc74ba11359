import logging
import os
import subprocess
import sys
from contextlib import closing

import pytest

from spatialkg.errors import InputError
from spatialkg.extract.languages import primary_language
from spatialkg.extract.readers.worker import Worker, WorkerDiedError


def test_results_errors_and_warnings_come_back_from_another_process(caplog):
    with closing(Worker()) as worker:
        assert worker.call(os.getpid) != os.getpid()
        assert worker.call(print, "this is no answer") is None
        with pytest.raises(InputError):
            worker.call(primary_language, "no language at all")
        worker.call(logging.getLogger("spatialkg.test").warning, "%(id)s is odd", {"id": "note"})
        assert caplog.messages == ["note is odd"]


def test_a_worker_that_dies_or_is_closed_says_so():
    with closing(Worker()) as worker, pytest.raises(WorkerDiedError):
        worker.call(os._exit, 1)
    with pytest.raises(WorkerDiedError):
        worker.call(os.getpid)


def test_a_busy_worker_leaves_when_its_parent_is_killed():
    busy = "import time; print('busy', flush=True); time.sleep(300)"
    script = f"from {Worker.__module__} import Worker; Worker().call(exec, {busy!r})"
    with subprocess.Popen([sys.executable, "-c", script], stderr=subprocess.PIPE) as parent:
        assert parent.stderr.readline().strip() == b"busy"
        parent.kill()
        # The worker shares the pipe, which therefore ends only when it does.
        assert parent.communicate(timeout=60)[1] == b""
