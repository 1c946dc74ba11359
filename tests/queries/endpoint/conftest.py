import re
import subprocess
import sys
from contextlib import contextmanager

import pytest


@contextmanager
def serving(store, *options):
    command = [sys.executable, "-m", "spatialkg", "serve", "--store", str(store), "--port", "0", *options]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield re.search(r"http://\S+/sparql", process.stderr.readline())[0], process
        finally:
            process.terminate()


@pytest.fixture(scope="session")
def serve():
    """Runs the real command, and gives the endpoint's URL and the process."""
    return serving


@pytest.fixture(scope="session")
def url(sample_store):
    with serving(
        sample_store, "--timeout", "2", "--max-answer", "1", "--allow-origin", "http://localhost:3000"
    ) as (address, _):
        yield address
