"""Annotations, patches and structured input as the compressed JSON that the ledger keeps."""

import json
import zlib

from spatialkg.extract.annotation import Annotation
from spatialkg.extract.formats.jsonl import from_json, to_json
from spatialkg.kg.claims.claimset import ClaimSet
from spatialkg.kg.claims.patches import Patch

__all__ = [
    "decode",
    "decode_annotation",
    "decode_columns",
    "decode_patch",
    "decode_text",
    "encode",
    "encode_patch",
]


def encode(item: Annotation | ClaimSet) -> bytes:
    """The stored form."""
    return _deflated(to_json(item) if isinstance(item, Annotation) else item.to_json())


def decode(body: bytes) -> Annotation | ClaimSet:
    """The inverse of ``encode``."""
    record = json.loads(zlib.decompress(body))
    return from_json(record) if "text" in record else ClaimSet.from_json(record)


def decode_annotation(body: bytes) -> Annotation:
    """The inverse of ``encode``, for what is known to be an annotation."""
    return from_json(json.loads(zlib.decompress(body)))


def decode_text(body: bytes) -> str:
    """Only the text, which is much faster to read; empty for structured input."""
    return str(json.loads(zlib.decompress(body)).get("text", ""))


def decode_columns(body: bytes) -> tuple[tuple[str, str], ...]:
    """Only the other columns of a text's record, which most texts are seen at a glance to lack."""
    record = zlib.decompress(body)
    return tuple(json.loads(record).get("columns", {}).items()) if b'"columns":' in record else ()


def encode_patch(patch: Patch) -> bytes:
    """The stored form of a patch."""
    return _deflated([to_json(patch.before), to_json(patch.after), patch.occurrences])


def decode_patch(body: bytes) -> Patch:
    """The inverse of ``encode_patch``."""
    before, after, occurrences = json.loads(zlib.decompress(body))
    return Patch(from_json(before), from_json(after), tuple(occurrences))


def _deflated(value: object) -> bytes:
    return zlib.compress(json.dumps(value, separators=(",", ":")).encode(), 1)
