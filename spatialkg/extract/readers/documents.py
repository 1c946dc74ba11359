"""Reading the documents of any source, with one error for each that cannot be read."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from spatialkg.errors import InputError, LimitError, MissingExtraError
from spatialkg.extract.annotation import Annotation, Location, Place
from spatialkg.extract.readers.file_kinds import FileKind
from spatialkg.extract.readers.reading import Reading, ReadOptions, Treatment
from spatialkg.extract.readers.sources import Source, walk
from spatialkg.files.limits import DOCUMENT_CHARACTERS

__all__ = ["read", "read_source"]

# Each is imported when a file needs it, since some take longer to import than a sentence takes to tag.
_READERS = {
    FileKind.TEXT: ("plain", "read_plain"),
    FileKind.MARKDOWN: ("markdown", "read_markdown"),
    FileKind.HTML: ("html", "read_html"),
    FileKind.JSONL: ("record_files", "read_jsonl"),
    FileKind.JSON: ("record_files", "read_json"),
    FileKind.CSV: ("record_files", "read_csv"),
    FileKind.CLAIMS: ("record_files", "read_csv"),  # Which says where the text could be.
    FileKind.MAIL: ("mail", "read_mail"),
    FileKind.SPATIALML: ("spatialml", "read_spatialml"),
    FileKind.TEI: ("tei", "read_tei"),
    FileKind.ISOSPACE: ("isospace", "read_isospace"),
    FileKind.CONLLU: ("conllu", "read_conllu"),
    FileKind.PDF: ("office", "read_pdf"),
    FileKind.WORD: ("office", "read_word"),
}


def read(paths: Iterable[str | Path], options: ReadOptions | None = None) -> Iterator[Reading | InputError]:
    """Stream the documents of files, folders and ``-``, which is standard input.

    A file or record that cannot be read yields an ``InputError`` in its place, with its file and line, and
    the rest are still read.

    >>> [error] = read(["no-such-file.txt"])
    >>> isinstance(error, InputError), error.source
    (True, 'no-such-file.txt')
    """
    for source in walk(paths, options):
        if isinstance(source, InputError):
            yield source
        else:
            yield from read_source(source, options)


def read_source(source: Source, options: ReadOptions | None = None) -> Iterator[Reading | InputError]:
    """Stream the documents of one file. Errors are yielded in their place, not raised."""
    options = options or ReadOptions()
    if source.kind not in _READERS:
        yield InputError("it holds claims, and no text", source.label)
        return
    module, function = _READERS[source.kind]
    reader = getattr(import_module(f"{__package__}.{module}"), function)
    ids: set[str] = set()
    try:
        for item in reader(source, options):
            if isinstance(item, InputError):
                yield item
            else:
                yield _refusal(item, ids, source, options) or _finish(item, options)
    except InputError as error:
        yield type(error)(error.cause, error.source or source.label, error.line)
    except MissingExtraError as error:
        yield InputError(str(error), source.label)
    except OSError as error:
        yield InputError(error.strerror or str(error), source.label)


def _refusal(reading: Reading, ids: set[str], source: Source, options: ReadOptions) -> InputError | None:
    document = reading.document
    try:
        DOCUMENT_CHARACTERS.check(len(document.text), source.label, reading.line)
    except LimitError as error:
        return error
    if options.given and reading.given is None:
        cause = "it has no annotation of its own: that needs JSON Lines, SpatialML, TEI or ISO-Space"
        return InputError(cause, source.label, reading.line)
    if options.unique_ids and not reading.numbered:
        if document.id in ids:
            return InputError(
                f"an earlier document here has the id {document.id!r}", source.label, reading.line
            )
        ids.add(document.id)
    return None


def _finish(reading: Reading, options: ReadOptions) -> Reading:
    narrator = (reading.document.narrator or "").strip() or (options.narrator or "").strip() or None
    document = replace(reading.document, date=reading.document.date or options.date, narrator=narrator)
    given = reading.given and replace(reading.given, document=document)
    reading = replace(reading, document=document, given=given)
    # Gold coordinates and labels are dropped, so that they cannot pass for the tagger's own.
    if given and options.given == "places":
        places = tuple(
            replace(place, antecedent=None) if place.gazref else Place(place.span, place.form)
            for place in given.places
        )
        return replace(reading, given=Annotation(document, places=places), treatment=Treatment.PLACES)
    if given and options.given == "locations":
        locations = tuple(Location(item.entity, item.place, item.event) for item in given.locations)
        return replace(
            reading, given=Annotation(document, locations=locations), treatment=Treatment.LOCATIONS
        )
    return reading
