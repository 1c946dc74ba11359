"""A small store with something of every kind in it, for the tests of queries, the endpoint and push."""

from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from spatialkg import SpatialGraph
from spatialkg.extract.annotation import EntityKind
from tests.kg.notation import Note, add, day

AWKWARD = '=HYPERLINK("x") \\u0041 <b> } # $place \u00e9\U0001f30d'


def notes():
    return [
        Note("clinic", date="2021-05-04", url="https://example.org/clinic")
        .link("clinic", "IN", "Kisumu")
        .link("ward", "IN", "clinic")
        .link("market", "DC", "clinic")
        .rlink("depot", "Kisumu", direction="E", distance_m=8047.0)
        .at("Amina Otieno", "reached", "Kisumu", "N?Y", day("2021-05-03"))
        .at("Amina Otieno", "visited", "Kampala", "?Y?", day("2021-06-10"), speaker="Okello"),
        Note("floods", date="2021-05-12")
        .mention("Mombasa", "Uganda")
        .at("villagers", "left", "Mombasa", "Y?N", kind=EntityKind.GROUP),
        Note("wrong").link("Marseille", "IN", "Italy"),
        Note(AWKWARD).link(AWKWARD, "IN", "Mombasa"),
    ]


@pytest.fixture(scope="session")
def sample_store(tmp_path_factory):
    """The store's folder. Tests must not change it."""
    path = tmp_path_factory.mktemp("queries") / "sample.kg"
    add(SpatialGraph(path), *notes()).close()
    return path


@pytest.fixture(scope="session")
def sample(sample_store):
    """A snapshot of the store."""
    with SpatialGraph(sample_store) as graph:
        yield graph.snapshot


NAMED = [
    ("apart", {"place": "clinic"}),
    ("around", {"place": "Kisumu"}),
    ("borders", {"place": "Kenya"}),
    ("containing", {"place": "ward"}),
    ("containing", {"place": AWKWARD}),
    ("disputed", {}),
    ("documents", {"place": "Kenya"}),
    ("documents-per-week", {}),
    ("documents-per-week", {"level": "country"}),
    ("documents-per-week", {"place": "Africa"}),
    ("inside", {"place": "kenya"}),
    ("inside", {"place": "https://sws.geonames.org/192950/"}),
    ("relation", {"first": "clinic", "second": "Kenya"}),
    ("was-in", {"entity": "Amina Otieno", "place": "Uganda", "at": "2021"}),
    ("where-was", {"entity": "Amina Otieno"}),
    ("where-was", {"entity": "Amina Otieno", "at": "2021-05-03"}),
    ("who-was-in", {"place": "Kenya"}),
    ("who-was-in", {"place": "Africa", "at": "2021-06"}),
    ("why", {"subject": "ward", "place": "Kenya"}),
    ("why", {"subject": "Kenya", "place": "Kisumu"}),
    ("why", {"subject": "Amina Otieno", "place": "Kenya"}),
]
"""Calls of the named queries that have answers in the store."""


@contextmanager
def web_server(respond):
    """A server on 127.0.0.1 that logs its requests. ``respond(request)`` gives status, headers and body."""
    log = []

    class Handler(BaseHTTPRequestHandler):
        def handle_any(self):
            self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            log.append(self)
            status, headers, body = respond(self)
            self.send_response(status)
            for name, value in (headers | {"Content-Length": len(body)}).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

        do_GET = do_POST = do_PUT = do_DELETE = handle_any

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/", log
        server.shutdown()
