"""Annotations and structured input as the compressed JSON that the ledger keeps."""

import json
import zlib

from spatialkg.extract.annotation import Annotation
from spatialkg.extract.formats.jsonl import from_json, to_json
from spatialkg.kg.claims.claimset import ClaimSet

__all__ = ["decode", "decode_annotation", "encode"]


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
