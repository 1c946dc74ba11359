"""The formats in which annotations are written. Each is a module with ``write(annotations, out)``."""

from collections.abc import Iterable
from importlib import import_module
from typing import TYPE_CHECKING, TextIO

from spatialkg.errors import InputError

if TYPE_CHECKING:
    from spatialkg.extract.annotation import Annotation

__all__ = ["FORMATS", "write"]

FORMATS = {
    "jsonl": "spatialkg.extract.formats.jsonl",
    "spatialml": "spatialkg.extract.formats.spatialml",
    "geojson": "spatialkg.extract.formats.geojson",
    "kml": "spatialkg.extract.formats.kml",
    "gml": "spatialkg.extract.formats.gml",
    "tei": "spatialkg.extract.formats.tei",
    "html": "spatialkg.server.page",
}
"""The module of each format, imported when it is used."""


def write(format: str, annotations: Iterable["Annotation"], out: TextIO) -> None:
    """Write annotations as they come, as one file in one of ``FORMATS``.

    Raises:
        InputError: There is no such format.

    >>> import sys
    >>> from spatialkg import Annotation, Document
    >>> write("jsonl", [Annotation(Document("note", "Hello."))], sys.stdout)  # doctest: +ELLIPSIS
    {"id": "note", "text": "Hello.", ...}
    """
    if format not in FORMATS:
        raise InputError(f"unknown format {format!r}: choose from {', '.join(FORMATS)}")
    import_module(FORMATS[format]).write(annotations, out)
