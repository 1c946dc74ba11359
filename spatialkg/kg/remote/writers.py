"""The two standard ways to replace a graph in a triplestore. Triples are lines of N-Triples."""

from collections.abc import Iterable, Iterator
from typing import Protocol

from spatialkg.kg.remote.connection import Connection
from spatialkg.kg.remote.endpoint import Endpoint

__all__ = ["GraphStoreWriter", "UpdateWriter", "Writer"]


class Writer(Protocol):
    """Changes one named graph at a time."""

    def replace(self, graph: str, triples: Iterable[str]) -> None:
        """Make these the graph's only triples."""

    def delete(self, graph: str) -> None:
        """Remove the graph, if it is there."""


def _batches(triples: Iterable[str], most: int, characters: int) -> Iterator[str]:
    batch: list[str] = []
    size = 0
    for triple in triples:
        if batch and (len(batch) == most or size + len(triple) > characters):
            yield "".join(batch)
            batch, size = [], 0
        batch.append(triple)
        size += len(triple)
    if batch:
        yield "".join(batch)


class GraphStoreWriter:
    """Writes by the SPARQL 1.1 Graph Store HTTP Protocol."""

    def __init__(self, url: str) -> None:
        self._connection = Connection(url)

    def replace(self, graph: str, triples: Iterable[str]) -> None:
        method = "PUT"
        for batch in _batches(triples, 50_000, 4_000_000):
            # N-Triples is Turtle, and Turtle is the format that the protocol's servers all read.
            self._connection.send(method, batch.encode(), {"Content-Type": "text/turtle"}, {"graph": graph})
            method = "POST"

    def delete(self, graph: str) -> None:
        self._connection.send("DELETE", parameters={"graph": graph}, absent_ok=True)


class UpdateWriter:
    """Writes by SPARQL 1.1 Update, in batches that are small enough for Virtuoso's compiler."""

    def __init__(self, url: str) -> None:
        self._endpoint = Endpoint(url)

    def replace(self, graph: str, triples: Iterable[str]) -> None:
        self.delete(graph)
        for batch in _batches(triples, 1_000, 500_000):
            self._endpoint.update(f"INSERT DATA {{ GRAPH <{graph}> {{\n{batch}}} }}")

    def delete(self, graph: str) -> None:
        self._endpoint.update(f"DROP SILENT GRAPH <{graph}>")
