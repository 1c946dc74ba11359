"""Annotations as JSON, without loss: one object a line."""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any, TextIO

from spatialkg.extract.annotation import Annotation
from spatialkg.extract.formats.codec import LAYERS, check_references, decode_annotation, encode

__all__ = ["dumps", "from_json", "to_json", "write"]

# Some readers end a line at U+0085, U+2028 and U+2029, and UTF-8 cannot hold half a surrogate pair.
_ESCAPED = re.compile("[\x85\u2028\u2029\ud800-\udfff]")


def to_json(annotation: Annotation) -> dict[str, Any]:
    """An annotation as JSON values. The document's ``source`` is under the key ``source_file``."""
    record: dict[str, Any] = encode(annotation.document)
    record["source_file"] = record.pop("source")
    return record | {name: encode(getattr(annotation, name)) for name in LAYERS}


def from_json(record: Mapping[str, Any]) -> Annotation:
    """The inverse of ``to_json``. Only ``text`` is required, and offsets are enough for a span.

    Raises ``InputError``, naming the value, if one has the wrong type or points at nothing.

    >>> from_json({"text": "In Kisumu.", "places": [{"start": 3, "end": 9}]}).places[0].span.text
    'Kisumu'
    """
    annotation = decode_annotation(record)
    check_references(annotation)
    return annotation


def dumps(value: Any) -> str:
    """JSON on one line, with letters of every script left readable."""
    return _ESCAPED.sub(lambda match: f"\\u{ord(match[0]):04x}", json.dumps(value, ensure_ascii=False))


def write(annotations: Iterable[Annotation], out: TextIO) -> None:
    """Write a line per annotation, as soon as it comes."""
    for annotation in annotations:
        out.write(dumps(to_json(annotation)) + "\n")
        out.flush()
