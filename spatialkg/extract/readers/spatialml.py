"""SpatialML files as input."""

from collections.abc import Iterator
from dataclasses import replace

from spatialkg.errors import InputError
from spatialkg.extract.formats.spatialml import read_documents
from spatialkg.extract.readers.reading import Reading, ReadOptions, Treatment
from spatialkg.extract.readers.sources import Source
from spatialkg.extract.time.datestamps import parse_date
from spatialkg.files.text import read_bytes

__all__ = ["read_spatialml"]


def read_spatialml(source: Source, options: ReadOptions) -> Iterator[Reading | InputError]:
    """Each document with its markup. One that has none is tagged like plain text."""
    with source.open() as stream:
        data = read_bytes(stream, source.label)
    for given in read_documents(data, source.id, source.label):
        if isinstance(given, InputError):
            yield given
            continue
        date = given.document.date and parse_date(given.document.date, options.date_order)
        document = replace(given.document, source=source.key, date=date)
        copy_of = given.document.source if given.sentences else None
        if options.given:
            yield Reading(document, given, copy_of=copy_of)
        elif given.places or given.signals or given.sentences:
            whole = options.verbatim or given.sentences
            treatment = Treatment.VERBATIM if whole else Treatment.MARKUP
            yield Reading(document, given, treatment=treatment, copy_of=copy_of)
        else:
            yield Reading(document)
