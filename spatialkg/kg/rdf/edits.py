"""Changes to the RDF store, gathered so that they can be loaded in bulk."""

from collections.abc import Container, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from io import BytesIO
from math import ceil

from pyoxigraph import DefaultGraph, NamedNode, Quad, RdfFormat, Store, parse

from spatialkg.kg.compact import CompactDataset, repeated
from spatialkg.kg.quads import in_pieces

__all__ = ["BATCH", "Edits"]

BATCH = 950_000
"""The most triples in one load, short of the million at which Oxigraph splits it. Few loads are best: each
adds a file that look-ups must try, and the files that these are merged into are not compressed.

The syntax is TriG because N-Quads would be split, into one file for every two cores."""
_BULK = 10_000
"""From this many triples on, writing new files is faster than a transaction."""


class Edits:
    """Deletions and insertions. Look-ups see the store as of the last ``flush``, in which deletions go first.

    If ``eager``, insertions may be flushed at any time, which only a private copy of a store can allow.
    """

    def __init__(self, rdf: Store, *, eager: bool) -> None:
        self.rdf, self._eager = rdf, eager
        self._deleted: list[Quad] = []
        self._withdrawn: list[Quad] = []
        self._dropped: list[NamedNode] = []
        self._lines, self._count = BytesIO(), 0
        self._loader = ThreadPoolExecutor(1)
        self._loading: Future[None] | None = None
        self.batches = 0
        """About how many files each index has gained."""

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

    def delete_repeated(self, subject: str, terms: Container[NamedNode], graph: NamedNode) -> None:
        """Delete those of a subject's triples of some properties that are repeated in a graph."""
        for quad in self.find(subject, None, None, graph):
            if quad.predicate in terms:
                self._deleted += quad, Quad(quad.subject, quad.predicate, quad.object)

    def drop(self, graph: NamedNode) -> None:
        """Delete a graph."""
        self._dropped.append(graph)

    def insert(self, lines: str | bytes) -> None:
        """Add TriG, which has a triple on each line."""
        data = lines.encode() if isinstance(lines, str) else lines
        count = data.count(b"\n")
        most = BATCH if self.batches else BATCH // 2  # A load takes 700 bytes of memory for each triple.
        if self._eager and self._count and self._count + count > most:
            self._start()
        self._lines.write(data)
        self._count += count

    def extend(self, parts: Iterable[str]) -> None:
        """Add TriG that may be too many for one batch."""
        for piece in in_pieces(parts):
            self.insert(piece)

    def replace(self, graph: NamedNode, term: NamedNode | None, lines: str) -> None:
        """Turn the triples that are repeated in a graph, all or of a property, into ``lines``."""
        wanted = {quad.triple for quad in parse(lines, RdfFormat.TRIG, lenient=True)}
        present = {quad.triple: quad for quad in self.find(None, term, None, graph)}
        self._withdrawn += [quad for triple, quad in present.items() if triple not in wanted]
        self.insert(repeated("".join(f"{triple} .\n" for triple in wanted - present.keys()), graph))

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
        bulk = self._count >= _BULK
        self.batches += ceil(self._count / BATCH) if bulk else 0
        changes = self._dropped, self._withdrawn, self._deleted, self._lines.getvalue()
        self._loading = self._loader.submit(self._apply, *changes, bulk=bulk)
        self._dropped, self._withdrawn, self._deleted = [], [], []
        self._lines, self._count = BytesIO(), 0

    def _apply(
        self,
        dropped: list[NamedNode],
        withdrawn: list[Quad],
        deleted: list[Quad],
        lines: bytes,
        *,
        bulk: bool,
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
        (self.rdf.bulk_load if bulk else self.rdf.load)(lines, RdfFormat.TRIG, lenient=True)

    def _remove_from_union(self, quads: list[Quad]) -> None:
        """Delete triples that have left a graph, unless they are repeated in another."""
        for subject, term, value, _ in quads:
            if len(list(self.rdf.quads_for_pattern(subject, term, value))) < 2:
                self.rdf.remove(Quad(subject, term, value))
