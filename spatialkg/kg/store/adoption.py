"""Filling a new ledger from another: of an older format, or made with another base, gazetteer or version.

Only what users gave is read: bodies, corrections, declarations and sources. All else is derived again.
"""

import logging

from spatialkg.errors import InputError
from spatialkg.extract.annotation import Annotation, Document
from spatialkg.kg.claims.claimset import ClaimSet
from spatialkg.kg.claims.interpretation import iri_of
from spatialkg.kg.claims.patches import patches_between
from spatialkg.kg.identifiers import number
from spatialkg.kg.ledger import StoredDocument
from spatialkg.kg.records import Records
from spatialkg.kg.store.declarations import rebased
from spatialkg.kg.store.revision import Revision

__all__ = ["adopt"]

_log = logging.getLogger(__name__)


def adopt(revision: Revision, previous: Records) -> None:
    """Add all the documents of a store to an empty revision, with their corrections and options."""
    revision.changed = True
    old, new = previous.ledger, revision.ledger
    documents = {number(each.iri): each for each in old.documents.all()}
    numbers = {key: number(iri_of(_key(each), revision.base)) for key, each in documents.items()}
    if previous.format > 1:
        new.sources.remember(old.sources.citations())
        for row in old.sources.all().values():
            new.sources.set(row)
        for each in old.corrections.patches():
            new.corrections.add_patches(
                numbers.get(each.document, each.document), each.source, [each.patch], placed=each.placed
            )
    for key, stored in documents.items():
        original = old.documents.original(key)
        assert original
        item, digest, body = original
        if correction := old.corrections.get(key):
            new.corrections.set(numbers[key], correction)
            if previous.format == 1:
                new.corrections.add_patches(
                    numbers[key], stored.source, patches_between(correction.basis, correction.annotation)
                )
        anonymous = old.sources.is_anonymous(key) if previous.format > 1 else _was_anonymous(stored)
        if isinstance(item, ClaimSet):
            declared = item if item.source else rebased(item, previous.base, revision.base)
            revision.put(declared, digest, anonymous=anonymous)
            continue
        try:
            revision.offer(item, digest, body, anonymous=anonymous)
        except InputError as error:
            _log.warning(
                "%s: %s; its text and corrections are kept until it is built again", stored.id, error
            )
            revision.put(Annotation(item.document), anonymous=anonymous)


def _key(stored: StoredDocument) -> Document:
    return Document(stored.id, "", stored.source)


def _was_anonymous(stored: StoredDocument) -> bool | None:
    """Format 1 gave a record without an id the number of its row, and did not note that it had."""
    from spatialkg.extract.readers import document_key

    if not document_key(_key(stored))[1]:
        return True
    return None if stored.id.isdecimal() else False
