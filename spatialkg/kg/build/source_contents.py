"""The contents of a source as a store takes them: documents with lasting ids, claims, and errors."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from spatialkg.errors import DocumentError, InputError
from spatialkg.extract.annotation import Document
from spatialkg.extract.readers import Reading, ReadOptions, Source, read_source
from spatialkg.kg.claims.claimset import ClaimSet
from spatialkg.kg.claims.patches import squeezed
from spatialkg.kg.identifiers import number

if TYPE_CHECKING:
    from spatialkg.gazetteer import Gazetteer

__all__ = ["contents_of", "with_key"]


def contents_of(
    source: Source, gazetteer: "Gazetteer", options: ReadOptions
) -> Iterator[Reading | ClaimSet | InputError]:
    """What a source holds. A record without an id takes one from its content, so no other row affects it."""
    repeats: Counter[str] = Counter()
    try:
        if source.structured:
            from spatialkg.kg.structured import read_claims

            yield read_claims(source, gazetteer, options)
            return
        for item in read_source(source, options):
            if isinstance(item, Reading) and item.numbered:
                id = _content_id(item.document, options)
                repeats[id] += 1
                item = with_key(item, item.document.source, id if repeats[id] == 1 else f"{id}-{repeats[id]}")
            yield item
    except InputError as error:
        yield error
    except OSError as error:
        yield InputError(error.strerror or str(error), source.label)
    except Exception as error:
        yield DocumentError(error, source.label)


def with_key(reading: Reading, source: str, id: str) -> Reading:
    """A reading under another source and id."""
    document = replace(reading.document, source=source, id=id)
    return replace(
        reading, document=document, given=reading.given and replace(reading.given, document=document)
    )


def _content_id(document: Document, options: ReadOptions) -> str:
    own_date = None if document.date == options.date else document.date
    return f"{number(repr((squeezed(document.text), own_date, document.url))) >> 15:012x}"
