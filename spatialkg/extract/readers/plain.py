"""Plain text."""

from collections.abc import Iterator

from spatialkg.extract.readers.reading import Reading, ReadOptions
from spatialkg.extract.readers.sources import Source
from spatialkg.files.limits import DOCUMENT_CHARACTERS
from spatialkg.files.text import read_text

__all__ = ["read_plain", "text_of"]


def text_of(source: Source, options: ReadOptions) -> str:
    """A file's text, without a byte-order mark and with every line ended by ``\\n``."""
    with source.open() as stream:
        return read_text(stream, source.label, options.encoding, DOCUMENT_CHARACTERS)


def read_plain(source: Source, options: ReadOptions) -> Iterator[Reading]:
    """The file as one document."""
    yield Reading(source.document(text_of(source, options)))
