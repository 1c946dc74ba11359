"""The attributes of SpatialML's four tags, to and from the fields of our records.

An attribute that a record's fields would not reproduce to the letter, such as an id or a ``latLong`` in
minutes, is kept in the record's ``attributes``, and is written again for as long as it agrees with them.
"""

import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import MISSING, dataclass, fields, replace
from decimal import Decimal
from functools import cached_property
from typing import Any

from spatialkg.errors import InputError
from spatialkg.extract.annotation import Link, Place, RLink, Signal, Span
from spatialkg.extract.coordinates import parse_coordinates
from spatialkg.extract.formats.codec import decode, encode
from spatialkg.extract.measures import find_distances
from spatialkg.files.xml import NAMESPACE

__all__ = ["OURS", "TAGS", "AttributeContext", "Record", "Tag"]

OURS = f"{{{NAMESPACE}}}"

Record = Place | Signal | Link | RLink


@dataclass(frozen=True)
class Tag:
    """One of SpatialML's tags."""

    name: str
    layer: str
    """The field of ``Annotation`` that holds its records."""
    record: type[Record]
    plain: Mapping[str, str]
    """The attributes that are just the value of a field."""

    def default_id(self, index: int) -> str:
        """The id of a record that has none of its own."""
        return f"{self.name[0]}{index + 1}"


_PLACE_ATTRIBUTES = ("form", "type", "mod", "CTV", "continent", "country", "state", "county", "gazref")
TAGS = (
    Tag("PLACE", "places", Place, {name: name.lower() for name in _PLACE_ATTRIBUTES}),
    Tag("SIGNAL", "signals", Signal, {"signalType": "type"}),
    Tag("LINK", "links", Link, {"linkType": "type"}),
    Tag("RLINK", "rlinks", RLink, {"direction": "direction", "frame": "frame"}),
)
_PAPER_SPELLINGS = {"RLINK": {"destination": "target"}, "SIGNAL": {"type": "signalType"}}
_CODES = frozenset({"type", "mod", "ctv", "direction"})
_OLD_CODES = {"TPP": "IN", "NTPP": "IN", "BODYOFWATER": "WATER"}


@dataclass(frozen=True)
class AttributeContext:
    """The document in which attributes are read and written: its text, ids and signals."""

    text: str
    ids: Mapping[str, Sequence[str]]
    """The id of each record, by layer."""
    signals: Sequence[Signal] = ()

    def read(self, tag: Tag, index: int, written: Mapping[str, str], span: Span | None) -> Record:
        """The record that a tag's attributes describe."""
        record = self._record(tag, written, span)
        expected = self._attributes(tag, record, span) | {"id": tag.default_id(index)}
        kept = tuple((name, value) for name, value in written.items() if expected.get(name) != value)
        return replace(record, attributes=kept)

    def write(self, tag: Tag, index: int, record: Record) -> dict[str, str]:
        """The attributes of a record's tag."""
        span = getattr(record, "span", None)
        bare = replace(record, attributes=())
        written = self._attributes(tag, bare, span)
        for name, value in record.attributes:
            if usual := _PAPER_SPELLINGS.get(tag.name, {}).get(name):
                written = {name if key == usual else key: item for key, item in written.items()}
            with suppress(InputError):
                if self._record(tag, written | {name: value}, span) == bare:
                    written[name] = value
        written.pop("id", None)
        return {"id": self.ids[tag.layer][index]} | written

    @cached_property
    def _indexes(self) -> dict[str, dict[str, int]]:
        return {layer: {id: index for index, id in enumerate(ids)} for layer, ids in self.ids.items()}

    def _index(self, layer: str, id: str, name: str) -> int:
        if id not in self._indexes[layer]:
            raise InputError(f"{name}: no {layer[:-1].upper()} has the id {id!r}" if id else f"no {name}")
        return self._indexes[layer][id]

    def _record(self, tag: Tag, written: Mapping[str, str], span: Span | None) -> Record:
        values = self._standard_values(tag, written, span)
        for name, value in written.items():
            if name.startswith(OURS):
                try:
                    values[name.removeprefix(OURS)] = json.loads(value)
                except (ValueError, RecursionError):
                    raise InputError(f"skg:{name.removeprefix(OURS)} is not a JSON value") from None
        record: Record = decode(tag.record, values, self.text, tag.name)
        return record

    def _standard_values(self, tag: Tag, written: Mapping[str, str], span: Span | None) -> dict[str, Any]:
        """The JSON of a record, as far as SpatialML's own attributes give it."""
        spellings = _PAPER_SPELLINGS.get(tag.name, {})
        stated = {spellings.get(name, name).lower(): value.strip() for name, value in written.items()}
        values: dict[str, Any] = {"start": span.start, "end": span.end} if span else {}
        for name, field in tag.plain.items():
            if value := stated.get(name.lower()):
                values[field] = _OLD_CODES.get(value.upper(), value.upper()) if field in _CODES else value
        if tag.record is Place:
            values.setdefault("form", "NOM" if span and span.text.islower() else "NAM")
            if point := parse_coordinates(stated.get("latlong", "")):
                values["lat"], values["lon"] = point.lat, point.lon
            geonames = re.fullmatch(r"(?i:geonames):([0-9]{1,10})", stated.get("gazref", ""))
            values["geonameid"] = int(geonames[1]) if geonames else None
        elif tag.record is not Signal:
            values |= {end: self._index("places", stated.get(end, ""), end) for end in ("source", "target")}
            signals = stated.get("signals", "").replace(",", " ").split()
            values["signals"] = [self._index("signals", id, "signals") for id in signals]
            if tag.record is RLink:
                values["distance_m"] = self._metres(stated.get("distance", ""))
        return values

    def _metres(self, distance: str) -> float | None:
        """The length that ``distance`` gives, which is the id of a signal or else the words themselves."""
        if distance in self._indexes["signals"]:
            distance = self.signals[self._indexes["signals"][distance]].span.text
        return next((found.metres for found in find_distances(distance)), None)

    def _attributes(self, tag: Tag, record: Record, span: Span | None) -> dict[str, str]:
        """SpatialML's attributes, and ours for each field that they do not give exactly."""
        written = {name: str(value) for name, field in tag.plain.items() if (value := getattr(record, field))}
        if isinstance(record, Place) and record.lat is not None and record.lon is not None:
            written["latLong"] = f"{_degrees(record.lat, 'NS')} {_degrees(record.lon, 'EW')}"
        if isinstance(record, Link | RLink):
            places = self.ids["places"]
            written = {"source": places[record.source], "target": places[record.target]} | written
            if record.signals:
                written["signals"] = " ".join(self.ids["signals"][index] for index in record.signals)
        if isinstance(record, RLink):
            distances = [index for index in record.signals if self.signals[index].type == "DISTANCE"]
            if distances:
                written["distance"] = self.ids["signals"][distances[0]]
            elif record.distance_m is not None:
                written["distance"] = f"{Decimal(repr(record.distance_m)).normalize():f} m"
        given = self._standard_values(tag, written, span)
        for field in fields(record):
            if field.name not in ("span", "attributes"):
                value = encode(getattr(record, field.name))
                if value != given.get(
                    field.name, None if field.default is MISSING else encode(field.default)
                ):
                    written[OURS + field.name] = json.dumps(value, separators=(",", ":"))
        return written


def _degrees(value: float, hemispheres: str) -> str:
    return f"{Decimal(repr(abs(float(value)))):f}°{hemispheres[value < 0]}"
