"""A store as a file: RDF in six syntaxes, or its annotations in the formats that ``tag`` writes."""

import io
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import BinaryIO, cast

from pyoxigraph import NamedNode, Quad, RdfFormat, serialize

from spatialkg.errors import InputError
from spatialkg.files.drafts import replacing
from spatialkg.files.limits import Limit
from spatialkg.kg.presence.absences import Absences
from spatialkg.kg.snapshot import Snapshot
from spatialkg.ontology.properties import PROPERTIES
from spatialkg.ontology.terms import PREFIXES
from spatialkg.reason import rcc

__all__ = ["CLOSURE_PLACES", "CLOSURE_QUADS", "RDF_FORMATS", "export", "format_of", "unstored_quads", "write"]

CLOSURE_PLACES = Limit(2_000, "places", "a store whose full closure is listed")
CLOSURE_QUADS = Limit(10_000_000, "unstored triples", "a full closure")

RDF_FORMATS = {
    "turtle": RdfFormat.TURTLE,
    "ntriples": RdfFormat.N_TRIPLES,
    "nquads": RdfFormat.N_QUADS,
    "trig": RdfFormat.TRIG,
    "jsonld": RdfFormat.JSON_LD,
    "rdfxml": RdfFormat.RDF_XML,
}
_WITH_GRAPHS = ("nquads", "trig")
_EXTENSIONS = {
    ".ttl": "turtle",
    ".nt": "ntriples",
    ".nq": "nquads",
    ".trig": "trig",
    ".jsonld": "jsonld",
    ".json": "jsonld",
    ".rdf": "rdfxml",
    ".owl": "rdfxml",
    ".xml": "rdfxml",
    ".jsonl": "jsonl",
    ".spatialml": "spatialml",
    ".geojson": "geojson",
    ".kml": "kml",
    ".gml": "gml",
    ".tei": "tei",
}


class _KeepingReturns:
    """Escapes carriage returns, which an XML parser would otherwise read as line feeds."""

    def __init__(self, out: BinaryIO) -> None:
        self._out, self.flush = out, out.flush

    def write(self, data: bytes) -> int:
        self._out.write(data.replace(b"\r", b"&#13;"))
        return len(data)


def format_of(file: str | Path) -> str:
    """The format that a file's extension names."""
    try:
        return _EXTENSIONS[Path(file).suffix.lower()]
    except KeyError:
        raise InputError(
            f"name the format, or use one of the extensions {' '.join(_EXTENSIONS)}", file
        ) from None


def export(
    snapshot: Snapshot,
    file: str | Path,
    format: str | None = None,
    *,
    full_closure: bool = False,
    corrected_only: bool = False,
) -> None:
    """Write a file, which replaces any older one only when it is complete. See ``write``.

    Raises ``InputError`` rather than overwrite a file that the store was built from.
    """
    format = format or format_of(file)
    snapshot.project.guard(file)
    with replacing(Path(file)) as out:
        write(snapshot, out, format, full_closure=full_closure, corrected_only=corrected_only)


def write(
    snapshot: Snapshot,
    out: BinaryIO,
    format: str,
    *,
    full_closure: bool = False,
    corrected_only: bool = False,
) -> None:
    """Write the graph as RDF, where only N-Quads and TriG keep its named graphs; or write its annotations.

    ``full_closure`` adds the unstored triples to RDF, and ``corrected_only`` picks among the annotations.
    """
    if format in RDF_FORMATS:
        if corrected_only:
            raise InputError("only annotations can be limited to the corrected ones, and RDF cannot")
        stored = snapshot.dataset.quads() if format in _WITH_GRAPHS else snapshot.dataset.triples()
        quads = chain(stored, unstored_quads(snapshot)) if full_closure else stored
        statements = quads if format in _WITH_GRAPHS else (quad.triple for quad in quads)
        out = cast(BinaryIO, _KeepingReturns(out)) if format == "rdfxml" else out
        serialize(statements, out, RDF_FORMATS[format], prefixes=PREFIXES)
        return
    from spatialkg.extract import formats

    if format not in formats.FORMATS:
        raise InputError(
            f"unknown format {format!r}: choose from {', '.join([*RDF_FORMATS, *formats.FORMATS])}"
        )
    if full_closure:
        raise InputError(f"the full closure is RDF, and cannot be written as {format}")
    texts = (
        each for each in snapshot.documents() if each.corrected or not (each.structured or corrected_only)
    )
    text = io.TextIOWrapper(out, encoding="utf-8", newline="")
    try:
        formats.write(format, (snapshot.annotation(each.iri) for each in texts), text)
    finally:
        text.detach()


def unstored_quads(snapshot: Snapshot) -> Iterator[Quad]:
    """Entailed disjointness and "not there" facts, as inferences.

    Raises ``LimitError`` if they are past ``CLOSURE_PLACES`` or ``CLOSURE_QUADS``.
    """
    CLOSURE_PLACES.check(len(snapshot.places()))
    return _counted(_unstored(snapshot))


def _counted(quads: Iterator[Quad]) -> Iterator[Quad]:
    for count, quad in enumerate(quads, 1):
        CLOSURE_QUADS.check(count)
        yield quad


def _unstored(snapshot: Snapshot) -> Iterator[Quad]:
    graph = snapshot.graphs.inferred
    apart = {term: relations for term, relations in PROPERTIES.items() if relations & rcc.DC}
    for place in map(NamedNode, snapshot.places()):
        stored = {(quad.predicate, quad.object) for quad in snapshot.dataset.triples(place)}
        for iri, relations in snapshot.separated(place.value):
            other = NamedNode(iri)
            for term, allowed in apart.items():
                if rcc.entails(relations, allowed) and (term, other) not in stored:
                    yield Quad(place, term, other, graph)
    for absence in Absences(snapshot).find():
        node = NamedNode(absence.iri)
        yield from (Quad(node, term, value, graph) for term, value in absence.properties())
