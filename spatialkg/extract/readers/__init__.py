"""Files, folders and standard input as documents."""

from spatialkg.extract.readers.documents import read, read_source
from spatialkg.extract.readers.file_kinds import FileKind
from spatialkg.extract.readers.reading import Reading, ReadOptions
from spatialkg.extract.readers.sources import Source, document_key, source_key, walk

__all__ = [
    "FileKind",
    "ReadOptions",
    "Reading",
    "Source",
    "document_key",
    "read",
    "read_source",
    "source_key",
    "walk",
]
