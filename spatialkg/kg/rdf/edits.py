"""Changes to the RDF store, gathered so that they can be loaded in bulk."""

from collections.abc import Container, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from io import BytesIO

from pyoxigraph import DefaultGraph, NamedNode, Quad, RdfFormat, Store

from spatialkg.kg.compact import CompactDataset, repeated
from spatialkg.ontology.terms import OWL

__all__ = ["Edits"]

_BATCH = 120_000_000
"""Bytes of N-Quads that are loaded in the background. Few loads are best: Oxigraph compresses the files
that a load writes, but not those that it merges them into, which are twice as large."""
_BULK = 2_000_000
"""From this many bytes on, writing new files is faster than a transaction."""


class Edits:
    """Deletions and insertions. Look-ups see the store as of the last ``flush``, in which deletions go first.

    If ``eager``, insertions may be flushed at any time, which only a private copy of a store can allow.
    """

    def __init__(self, rdf: Store, *, eager: bool) -> None:
        self.rdf, self._eager = rdf, eager
        self._deleted: list[Quad] = []
        self._withdrawn: list[Quad] = []
        self._dropped: list[NamedNode] = []
        self._lines = BytesIO()
        self._loader = ThreadPoolExecutor(1)
        self._loading: Future[None] | None = None
        self.batches = 0
        """How many loads were in bulk."""

    def find(
        self,
        subject: str | None,
        term: NamedNode | None = None,
        object: str | None = None,
        graph: NamedNode | DefaultGraph | None = None,
    ) -> list[Quad]:
        """The stored quads that match a pattern of IRIs. In no one ``graph``, a triple may come twice."""
        first, last = (None if each is None else NamedNode(each) for each in (subject, object))
        return list(self.rdf.quads_for_pattern(first, term, last, graph))

    def objects(self, subject: str, term: NamedNode) -> list[str]:
        """The IRIs that a property leads to."""
        found = self.find(subject, term, None, DefaultGraph())
        return [quad.object.value for quad in found if isinstance(quad.object, NamedNode)]

    def subjects(self, term: NamedNode, object: str) -> list[str]:
        """The IRIs that a property leads from."""
        found = self.find(None, term, object, DefaultGraph())
        return [quad.subject.value for quad in found if isinstance(quad.subject, NamedNode)]

    def delete(
        self, subject: str, terms: Container[NamedNode] | None = None, object: str | None = None
    ) -> None:
        """Delete a subject's triples from whatever graph: all, or of some properties, or to an object."""
        found = self.find(subject, None, object)
        self._deleted += found if terms is None else [quad for quad in found if quad.predicate in terms]

    def drop(self, graph: NamedNode) -> None:
        """Delete a graph."""
        self._dropped.append(graph)

    def insert(self, lines: str | bytes) -> None:
        """Add N-Quads."""
        self._lines.write(lines.encode() if isinstance(lines, str) else lines)
        if self._eager and self._lines.tell() > _BATCH:
            self._start()

    def extend(self, parts: Iterable[str]) -> None:
        """Add N-Quads that may be too many for one batch."""
        for lines in parts:
            self.insert(lines)

    def replace(self, graph: NamedNode, term: NamedNode | None, lines: str) -> None:
        """Turn the triples that are repeated in a graph, all or of a property, into ``lines``."""
        wanted = set(lines.split("\n")) - {""}
        present = {f"{quad.triple} .": quad for quad in self.find(None, term, None, graph)}
        self._withdrawn += [quad for line, quad in present.items() if line not in wanted]
        self.insert(repeated("".join(f"{line}\n" for line in wanted - present.keys()), graph))

    def flush(self) -> None:
        """Apply everything."""
        self._start()
        self.wait()

    def wait(self) -> None:
        """Wait for the load that is under way."""
        loading, self._loading = self._loading, None
        if loading:
            loading.result()

    def close(self) -> None:
        """Stop loading, and let go of the store, which has no other way to be closed."""
        self._loader.shutdown()
        del self.rdf

    def _start(self) -> None:
        self.wait()
        changes = self._dropped, self._withdrawn, self._deleted, self._lines.getvalue()
        self._loading = self._loader.submit(self._apply, *changes)
        self._dropped, self._withdrawn, self._deleted, self._lines = [], [], [], BytesIO()

    def _apply(
        self, dropped: list[NamedNode], withdrawn: list[Quad], deleted: list[Quad], lines: bytes
    ) -> None:
        for graph in dropped:
            quads = list(CompactDataset(self.rdf).quads(graph))
            self.rdf.remove_graph(graph)
            self._remove_from_union(quads)
        for quad in withdrawn:
            self.rdf.remove(quad)
        self._remove_from_union(withdrawn)
        for quad in deleted:
            self.rdf.remove(quad)
        bulk = len(lines) >= _BULK
        self.batches += bulk
        (self.rdf.bulk_load if bulk else self.rdf.load)(lines, RdfFormat.N_QUADS, lenient=True)

    def _remove_from_union(self, quads: list[Quad]) -> None:
        """Delete triples that have left a graph. Only a declaration can be in a second one."""
        for subject, term, value, _ in quads:
            if term != OWL.sameAs or len(list(self.rdf.quads_for_pattern(subject, term, value))) < 2:
                self.rdf.remove(Quad(subject, term, value))
