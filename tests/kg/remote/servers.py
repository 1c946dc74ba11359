"""Fixtures that start real triplestores on 127.0.0.1, or skip the test where one is not installed."""

import os
import shutil
import socket
import subprocess
import sysconfig
import time
from contextlib import contextmanager
from dataclasses import dataclass, field

import pytest
import requests
from requests.auth import HTTPDigestAuth

VIRTUOSO_ROWS = 100
"""The cap on rows: low, so that small graphs need paging."""

VIRTUOSO_INI = """
[Database]
DatabaseFile = virtuoso.db
ErrorLogFile = virtuoso.log
LockFile = virtuoso.lck
TransactionFile = virtuoso.trx
xa_persistent_file = virtuoso.pxa
TempStorage = TempDatabase
[TempDatabase]
DatabaseFile = temp.db
TransactionFile = temp.trx
[Parameters]
ServerPort = 127.0.0.1:{sql}
DisableUnixSocket = 1
NumberOfBuffers = 20000
MaxDirtyBuffers = 12000
MaxSortedTopRows = {rows}
[HTTPServer]
ServerPort = 127.0.0.1:{http}
ServerRoot = .
DavRoot = DAV
ServerThreads = 10
[SPARQL]
ResultSetMaxRows = {rows}
"""


@dataclass(frozen=True)
class Server:
    query_url: str
    update_url: str
    graph_store_url: str
    credentials: dict = field(default_factory=dict)

    def load(self, turtle, graph):
        auth = HTTPDigestAuth(*self.credentials.values()) if self.credentials else None
        headers = {"Content-Type": "text/turtle"}
        response = requests.put(
            self.graph_store_url,
            turtle.encode(),
            params={"graph": graph},
            headers=headers,
            auth=auth,
            timeout=60,
        )
        response.raise_for_status()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def program(name, how):
    path = shutil.which(
        name, path=os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", "")])
    )
    return path or pytest.skip(f"{name} is not installed ({how})")


@contextmanager
def running(command, folder, url):
    with (folder / "output.txt").open("wb") as output:
        process = subprocess.Popen(command, cwd=folder, stdout=output, stderr=output)
    try:
        deadline = time.monotonic() + 180
        while not answers(url):
            assert process.poll() is None and time.monotonic() < deadline, (folder / "output.txt").read_text()
            time.sleep(0.1)
        yield
    finally:
        process.kill()
        process.wait()


def answers(url):
    try:
        return requests.get(url, {"query": "ASK {}"}, timeout=60).ok
    except requests.ConnectionError:
        return False


@contextmanager
def oxigraph(folder):
    """Its default graph is a graph of its own, which stays empty."""
    command, address = program("oxigraph", "pip install oxigraph"), f"127.0.0.1:{free_port()}"
    server = Server(*(f"http://{address}/{path}" for path in ("query", "update", "store")))
    with running([command, "serve", "--bind", address], folder, server.query_url):
        yield server


@contextmanager
def virtuoso(folder, rows=VIRTUOSO_ROWS):
    """Its default graph is the union of all graphs, and writing needs Digest credentials."""
    command, port = program("virtuoso-t", "Debian's package virtuoso-opensource-7-bin"), free_port()
    (folder / "virtuoso.ini").write_text(VIRTUOSO_INI.format(sql=free_port(), http=port, rows=rows))
    urls = (f"http://127.0.0.1:{port}/{path}" for path in ("sparql", "sparql-auth", "sparql-graph-crud-auth"))
    server = Server(
        *urls, {"SPATIALKG_USER": "dba", "SPATIALKG_PASSWORD": "dba"}
    )  # A new database's default.
    with running([command, "+foreground", "+configfile", "virtuoso.ini"], folder, server.query_url):
        yield server


@pytest.fixture(scope="session")
def oxigraph_server(tmp_path_factory):
    with oxigraph(tmp_path_factory.mktemp("oxigraph")) as server:
        yield server


@pytest.fixture(scope="session")
def virtuoso_server(tmp_path_factory):
    with virtuoso(tmp_path_factory.mktemp("virtuoso")) as server:
        yield server


@pytest.fixture(params=["oxigraph", "virtuoso"])
def triplestore(request, monkeypatch):
    """Each server in turn, with its credentials in the environment."""
    server = request.getfixturevalue(f"{request.param}_server")
    for name, value in server.credentials.items():
        monkeypatch.setenv(name, value)
    return server
