"""Recognising the files that spatialkg writes by their content, so that no store takes them for sources."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO, NamedTuple

from spatialkg.errors import InputError, MissingExtraError
from spatialkg.ontology.terms import SKG

__all__ = ["Export", "holds_only_events", "is_layer_of_events", "recognise"]

_HEAD = 1 << 16
_CHUNK = 1 << 22
_VIEWS = re.compile(
    "|".join(
        (
            r'\{"type": "FeatureCollection", "generator": "spatialkg",',
            r'\{"type": ?"FeatureCollection", ?"features": ?\[\s*\]\}\s*\Z',
            r'\{\s*"type":\s*"FeatureCollection".*?"properties":\s*\{(?=[^{}]*"document":)(?=.*"quote":)',
            r'\{"document": .*?"what": .*?"uncertainty_m": .*?"quote": ',
            r"document,what,who,place,lat,lon,uncertainty_m,",
            r"entity,kind,order,movement,place,near,",
            r'\{"name": [^\n]*?, "at": [^\n]*?, "tracks": \[',
            r'\{"head": ?\{("vars":|\},)',
            r'<\?xml[^>]*>\s*<sparql xmlns="http://www\.w3\.org/2005/sparql-results#"',
            r"document +dated_as +what +who +place ",
            r"[^\n]*(,|  )events(,|  )documents\r?\n(\Z|[^\n]*\d(,| +)\d+\r?\n)",
            r'\{[^\n]*?"events": \d+, "documents": \d+\}',
            r'<\?xml[^>]*>\s*<kml .*?<Style id="rlink">',
            rf'<\?xml[^>]*>\s*<FeatureCollection xmlns="{re.escape(SKG.iri)}"',
            r"<\?xml[^>]*>\s*<(TEI|teiCorpus) .*?<p>Annotated with spatialkg\.</p>",
            r"<!doctype html>.{0,2000}<title>spatialkg</title>",
        )
    ),
    re.S,
)
"""The starts of maps, tables and pages, which show documents and state nothing."""
_EVENT_COLUMNS = ({"document", "what", "uncertainty_m", "quote"}, {"events", "documents"})
_RDF_START = re.compile(
    r'@prefix\s|(?i:prefix)\s+\w*:\s*<|<\w+:[^\s<>]+>\s+<|(<\?xml[^>]*>\s*)?<rdf:RDF|[\[{\s]+"@'
)
_DOCUMENT_IRI = re.compile(rb'[<"]([^\s<>"]{1,500}?[/:]document/[A-Za-z0-9-]{0,32}-[0-9a-f]{16})[>"]')
_DOCUMENT_TYPE = re.compile(rb"(?:skg:|spatialkg#|<)Document\b")
_SOURCE_FILE = re.compile(rb'sourceFile(?:[>"]?[\s:\[{]*(?:"@value":\s*)?("(?:[^"\\\n]|\\.)*")|>([^<\n]+)</)')


class Export(NamedTuple):
    """A file that was derived from some store or some texts. Only a graph cites anything."""

    documents: frozenset[str] = frozenset()
    """The IRIs of the documents that it describes."""
    sources: frozenset[str] = frozenset()
    """The files that these came from."""


def recognise(stream: BinaryIO) -> Export | None:
    """What a file cites, if it is a graph or a view of spatialkg's. Annotations are told record by record."""
    data = stream.read(_HEAD)
    head = data.decode("utf-8-sig", "replace").lstrip()
    if _VIEWS.match(head):
        return Export()
    if SKG.iri not in head or not _RDF_START.match(head):
        return None
    documents: set[str] = set()
    sources: set[str] = set()
    typed = False
    for chunk in _chunks(data, stream):
        typed = typed or bool(_DOCUMENT_TYPE.search(chunk))
        documents.update(iri.decode(errors="replace") for iri in _DOCUMENT_IRI.findall(chunk))
        sources.update(_literal(*match) for match in _SOURCE_FILE.findall(chunk))
    return Export(frozenset(documents), frozenset(sources)) if typed and documents else None


def is_layer_of_events(columns: Iterable[str]) -> bool:
    """Whether a layer with these columns is a table of events, or of their counts, and so states nothing."""
    names = set(columns)
    return any(own <= names for own in _EVENT_COLUMNS)


def holds_only_events(path: Path) -> bool:
    """Whether a GeoPackage or Shapefile is an export to which the user has added no layer."""
    from spatialkg.geometry.layers import layer_columns

    try:
        layers = layer_columns(path)
    except (InputError, MissingExtraError, OSError):
        return False
    return bool(layers) and all(map(is_layer_of_events, layers))


def _chunks(head: bytes, stream: BinaryIO) -> Iterator[bytes]:
    """They overlap, so that nothing short is lost at an edge."""
    yield (chunk := head)
    while more := stream.read(_CHUNK):
        yield (chunk := chunk[-2048:] + more)


def _literal(quoted: bytes, element: bytes) -> str:
    from html import unescape

    try:
        return str(json.loads(quoted)) if quoted else unescape(element.decode())
    except ValueError:
        return ""
