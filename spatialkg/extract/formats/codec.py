"""The records of an annotation as JSON values and back, driven by their dataclass fields."""

import dataclasses
import math
from collections.abc import Callable, Mapping
from datetime import datetime
from enum import StrEnum
from functools import cache
from types import UnionType
from typing import Any, get_args, get_origin

from spatialkg.errors import InputError
from spatialkg.extract.annotation import Annotation, Attributes, Document, Span

__all__ = ["LAYERS", "REFERENCES", "check_references", "decode", "decode_annotation", "encode"]

LAYERS = {field.name: field.type for field in dataclasses.fields(Annotation) if field.name != "document"}
"""The keys that hold an annotation's records, with their types."""

_Decoder = Callable[[Any, str], Any]
"""Takes a JSON value and the document's text."""
_PLAIN = frozenset({str, int, float, bool, type(None)})

REFERENCES = {
    "places": {"antecedent": "places"},
    "links": {"source": "places", "target": "places", "signals": "signals"},
    "rlinks": {"source": "places", "target": "places", "signals": "signals"},
    "denied_links": {"source": "places", "target": "places", "signals": "signals"},
    "events": dict.fromkeys(("speaker", "participants", "born", "died"), "entities")
    | dict.fromkeys(("places", "near"), "places"),
    "order": {"first": "events", "second": "events"},
    "locations": {"entity_index": "entities", "place_index": "places", "event_index": "events"},
}
"""For each layer, the fields that hold indexes, and the layer into which each points."""


def encode(value: Any) -> Any:
    """A record as JSON, with its ``span`` merged in. Empty ``attributes`` and ``columns`` are left out."""
    if isinstance(value, tuple):
        return [item if type(item) in _PLAIN else encode(item) for item in value]
    if isinstance(value, StrEnum):
        return value.value
    if isinstance(value, datetime):
        return value.isoformat()
    if not hasattr(value, "__dataclass_fields__"):
        return value
    record = {}
    for name in _names(value.__class__):
        if type(member := getattr(value, name)) in _PLAIN:
            record[name] = member
        elif name == "span":
            record.update(encode(member))
        elif name not in ("attributes", "columns"):
            record[name] = encode(member)
        elif member:
            record[name] = dict(member)
    return record


def decode(kind: Any, value: Any, text: str, name: str) -> Any:
    """The value of type ``kind`` that JSON stands for, with spans in ``text``; errors start with ``name``.

    Keys that are null or absent take their defaults, and unknown keys are ignored.
    """
    try:
        return _decoder(kind)(value, text)
    except (ValueError, OverflowError) as error:
        raise InputError(f"{name}: {error}".replace(": [", "[")) from None


def decode_annotation(record: Mapping[str, Any]) -> Annotation:
    """The annotation that JSON stands for, with its indexes unchecked."""
    if not isinstance(record, Mapping) or not isinstance(text := record.get("text"), str):
        raise InputError("expected an object with a string under 'text'")
    document = decode(Document, {"id": "", **record, "source": record.get("source_file")}, text, "document")
    layers = {
        name: decode(kind, record[name], text, name) for name, kind in LAYERS.items() if record.get(name)
    }
    return Annotation(document, **layers)


def check_references(annotation: Annotation) -> None:
    """Raise ``InputError`` unless every index in an annotation points at a record."""
    sizes = {name: len(getattr(annotation, name)) for name in LAYERS}
    for name, references in REFERENCES.items():
        for position, record in enumerate(getattr(annotation, name)):
            for field, target in references.items():
                value = getattr(record, field)
                for index in value if isinstance(value, tuple) else (value,):
                    if index is not None and not 0 <= index < sizes[target]:
                        raise InputError(f"{name}[{position}]: {field}: there is no {target}[{index}]")


@cache
def _fields(kind: Any) -> tuple[Any, ...]:
    return dataclasses.fields(kind)


@cache
def _names(kind: Any) -> tuple[str, ...]:
    return tuple(field.name for field in _fields(kind))


def _expect(value: Any, kind: type, what: str) -> Any:
    if not isinstance(value, kind):
        raise ValueError(f"expected {what}, found {value!r:.40}")
    return value


def _real(value: Any, text: str) -> float:
    if type(value) is float and math.isfinite(value):
        return value
    if isinstance(value, bool) or not isinstance(value, int | float | str) or not math.isfinite(float(value)):
        raise ValueError(f"expected a number, found {value!r:.40}")
    return float(value)


def _whole(value: Any, text: str) -> int:
    if type(value) is int:
        return value
    if not _real(value, text).is_integer():
        raise ValueError(f"expected a whole number, found {value!r:.40}")
    return int(float(value))


def _span(value: Any, text: str) -> Span:
    if "start" not in _expect(value, dict, "an object") or "end" not in value:
        raise ValueError("a span needs 'start' and 'end'")
    start, end = _whole(value["start"], text), _whole(value["end"], text)
    if not 0 <= start <= end <= len(text):
        raise ValueError(f"offsets {start} to {end} are not within the text's {len(text)} characters")
    stated, found = value.get("text"), text[start:end]
    if stated != found and isinstance(stated, str) and stated.casefold().split() != found.casefold().split():
        raise ValueError(
            f"offsets {start} to {end} hold {found!r:.40}, not {stated!r:.40}: count characters from 0"
        )
    return Span(start, end, found)


def _attributes(value: Any, text: str) -> Attributes:
    return tuple(
        (key, _expect(item, str, "a string")) for key, item in _expect(value, dict, "an object").items()
    )


_SIMPLE: dict[Any, _Decoder] = {
    str: lambda value, _: _expect(value, str, "a string"),
    bool: lambda value, _: (
        value == "true" if value in ("true", "false") else _expect(value, bool, "true or false")
    ),
    int: _whole,
    float: _real,
    datetime: lambda value, _: datetime.fromisoformat(_expect(value, str, "a date and time")),
    Span: _span,
    Attributes: _attributes,
}


@cache
def _decoder(kind: Any) -> _Decoder:
    if kind in _SIMPLE:
        return _SIMPLE[kind]
    if isinstance(kind, UnionType):
        return _decoder(get_args(kind)[0])
    if get_origin(kind) is tuple:
        return _tuple_decoder(_decoder(get_args(kind)[0]))
    return _enum_decoder(kind) if issubclass(kind, StrEnum) else _record_decoder(kind)


def _tuple_decoder(member: _Decoder) -> _Decoder:
    def decoder(value: Any, text: str) -> tuple[Any, ...]:
        if value == []:
            return ()
        items, decoded = _expect(value, list, "a list"), list[Any]()
        try:
            for item in items:
                decoded.append(member(item, text))
        except (ValueError, OverflowError) as error:
            raise ValueError(f"[{len(decoded)}]: {error}") from None
        return tuple(decoded)

    return decoder


def _enum_decoder(kind: type[StrEnum]) -> _Decoder:
    members = {member.casefold(): member for member in kind}

    def decoder(value: Any, text: str) -> StrEnum:
        if (member := members.get(str(value).strip().casefold())) is None:
            raise ValueError(f"expected one of {', '.join(kind)}, found {value!r:.40}")
        return member

    return decoder


def _record_decoder(kind: Any) -> _Decoder:
    """Every reading of a store runs through this, so a value that is right as it stands costs no call."""
    has_span = any(field.name == "span" for field in _fields(kind))
    fields = [
        (field.name, _as_it_stands(field.type), _decoder(field.type), field.default is dataclasses.MISSING)
        for field in _fields(kind)
        if field.name != "span"
    ]

    def decoder(value: Any, text: str) -> Any:
        get = _expect(value, dict, "an object").get
        members: dict[str, Any] = {"span": _span(value, text)} if has_span else {}
        for name, plain, member, required in fields:
            if (item := get(name)) is None:
                if required:
                    raise ValueError(f"no {name!r}")
            elif type(item) is plain:
                members[name] = item
            else:
                try:
                    members[name] = member(item, text)
                except (ValueError, OverflowError) as error:
                    raise ValueError(f"{name}: {error}") from None
        return kind(**members)

    return decoder


def _as_it_stands(kind: Any) -> type | None:
    """The type of JSON value that needs no decoding to be of a kind, if there is one."""
    kind = get_args(kind)[0] if isinstance(kind, UnionType) else kind
    return kind if kind in (str, int, bool) else None
