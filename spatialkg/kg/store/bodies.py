"""Annotations and structured input as the compressed JSON that the ledger keeps."""

import json
import sqlite3
import zlib
from dataclasses import replace

from spatialkg.extract.annotation import Annotation
from spatialkg.extract.formats.jsonl import from_json, to_json
from spatialkg.kg.claimset import ClaimSet

__all__ = ["corrected", "decode", "decode_annotation", "effective", "encode"]


def encode(item: Annotation | ClaimSet) -> bytes:
    """The stored form."""
    record = to_json(item) if isinstance(item, Annotation) else item.to_json()
    return zlib.compress(json.dumps(record, separators=(",", ":")).encode(), 1)


def decode(body: bytes) -> Annotation | ClaimSet:
    """The inverse of ``encode``."""
    record = json.loads(zlib.decompress(body))
    return from_json(record) if "text" in record else ClaimSet.from_json(record)


def decode_annotation(body: bytes) -> Annotation:
    """The inverse of ``encode``, for what is known to be an annotation."""
    return from_json(json.loads(zlib.decompress(body)))


def corrected(
    db: sqlite3.Connection, document: int, item: Annotation | ClaimSet
) -> tuple[Annotation | ClaimSet, Annotation | None]:
    """A user's correction of the item's text, with the annotation that it was made from; else the item."""
    row = db.execute("SELECT body, basis FROM corrections WHERE document = ?", (document,)).fetchone()
    if row and isinstance(item, Annotation):
        correction, basis = map(decode_annotation, row)
        if correction.document.text == item.document.text:
            document_now = replace(item.document, zones=correction.document.zones)
            return replace(correction, document=document_now), basis
    return item, None


def effective(
    db: sqlite3.Connection, document: int
) -> tuple[Annotation | ClaimSet, Annotation | None] | None:
    """What ``corrected`` gives for a stored document."""
    row = db.execute("SELECT body FROM bodies WHERE document = ?", (document,)).fetchone()
    return corrected(db, document, decode(row[0])) if row else None
