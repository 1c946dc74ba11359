"""Moving records between annotations whose texts share sentences, wherever in each text these stand."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import fields, replace
from functools import cached_property
from itertools import chain
from typing import Any

from spatialkg.extract.annotation import Annotation, Entity, Place, Span
from spatialkg.extract.formats.codec import LAYERS, REFERENCES

__all__ = ["RECORD_LAYERS", "Graft", "Key", "Keyed", "Shift", "indexes"]

RECORD_LAYERS = tuple(layer for layer in LAYERS if layer != "sentences")

Key = tuple[tuple[Span, ...] | str, int]
"""A record's spans, or an entity's name, and its rank among the records that have the same."""
Shift = Callable[[Span], Span | None]
"""Where a span of one text is in another, if it is there."""

_DISPENSABLE = ("antecedent", "speaker")
"""The single references without which a record still stands."""


def indexes(value: int | tuple[int, ...] | None) -> tuple[int, ...]:
    """The records to which a field refers."""
    return value if isinstance(value, tuple) else () if value is None else (value,)


class Keyed:
    """An annotation whose records are known by keys, which unlike indexes survive additions and deletions."""

    def __init__(self, annotation: Annotation) -> None:
        self.annotation = annotation
        self.keys = {layer: list(self._keys(layer)) for layer in RECORD_LAYERS}

    def record(self, layer: str, index: int) -> Any:
        """The record at an index."""
        return getattr(self.annotation, layer)[index]

    def spans(self, layer: str, index: int) -> tuple[Span, ...]:
        """The words on which a record rests: its own, or else those of the records that it joins."""
        record = self.record(layer, index)
        if isinstance(record, Entity):
            return record.mentions[:1]
        values = (getattr(record, field.name) for field in fields(record))
        return tuple(value for value in values if isinstance(value, Span)) or tuple(
            self.record(target, end).span
            for field, target in REFERENCES[layer].items()
            if isinstance(end := getattr(record, field), int)
        )

    def values(self, layer: str, index: int) -> dict[str, Any]:
        """A record's fields, with keys for its references."""
        record = self.record(layer, index)
        values = {
            field.name: getattr(record, field.name) for field in fields(record) if field.name != "mentions"
        }
        for field, target in REFERENCES.get(layer, {}).items():
            values[field] = tuple(self.keys[target][each] for each in indexes(values[field]))
        return values

    def starting_in(self, span: Span) -> Iterator[tuple[str, int]]:
        """The layer and index of each record whose first words start in a span."""
        first, last = (bisect_left(self._starts, (offset,)) for offset in (span.start, span.end))
        return ((layer, index) for _, layer, index in self._starts[first:last])

    @cached_property
    def _starts(self) -> list[tuple[int, str, int]]:
        records = ((layer, index) for layer, keys in self.keys.items() for index in range(len(keys)))
        return sorted((span.start, *record) for record in records for span in self.spans(*record)[:1])

    def _keys(self, layer: str) -> Iterator[Key]:
        seen: Counter[object] = Counter()
        for index, record in enumerate(getattr(self.annotation, layer)):
            mark = record.name if isinstance(record, Entity) else self.spans(layer, index)
            yield mark, seen[mark]
            seen[mark] += 1


class Graft:
    """An annotation that takes records from others. Its indexes hold until ``annotation`` is called."""

    def __init__(self, stock: Annotation) -> None:
        self._stock = stock
        self._records: dict[str, list[Any]] = {layer: list(getattr(stock, layer)) for layer in RECORD_LAYERS}
        self._donors: dict[int, Keyed] = {}
        """Where each entity that the stock lacked came from."""
        keys = Keyed(stock).keys
        self._index = {(layer, key): index for layer in keys for index, key in enumerate(keys[layer])}

    def find(self, donor: Keyed, shift: Shift, layer: str, index: int) -> int | None:
        """The index here of a donor's record, if it has a counterpart."""
        if layer == "entities":
            return self._find_entity(donor, _shifted_entity(donor.record(layer, index), shift))
        key = _shifted_key(donor.keys[layer][index], shift)
        found = self._index.get((layer, key)) if key else None
        return None if found is None or self._records[layer][found] is None else found

    def take(self, donor: Keyed, shift: Shift, layer: str, index: int) -> int | None:
        """The same, once the record and all that it refers to are copied. None if its words are not here."""
        if (found := self.find(donor, shift, layer, index)) is not None:
            if layer == "entities":
                entity, more = self._records[layer][found], _shifted_entity(donor.record(layer, index), shift)
                self._records[layer][found] = replace(
                    entity, mentions=tuple(sorted({*entity.mentions, *more.mentions}))
                )
            return found
        record, position = donor.record(layer, index), len(self._records[layer])
        if isinstance(record, Entity):
            self._records[layer].append(_shifted_entity(record, shift))
            self._donors[position] = donor
            return position
        if (key := _shifted_key(donor.keys[layer][index], shift)) is None:
            return None
        self._index[layer, key] = position
        self._records[layer].append(record)
        self.overwrite(donor, shift, layer, index, [field.name for field in fields(record)])
        return position

    def overwrite(self, donor: Keyed, shift: Shift, layer: str, index: int, names: Collection[str]) -> None:
        """Give a record's counterpart the donor's values of some fields."""
        if (position := self.take(donor, shift, layer, index)) is None:
            return
        values = {name: getattr(donor.record(layer, index), name) for name in names}
        for name, value in values.items():
            if target := REFERENCES.get(layer, {}).get(name):
                taken = (self.take(donor, shift, target, each) for each in indexes(value))
                values[name] = _like(value, [each for each in taken if each is not None])
            elif isinstance(value, Span):
                values[name] = shift(value)
        self._records[layer][position] = replace(self._records[layer][position], **values)

    def delete(self, layer: str, position: int) -> None:
        """Delete a record. Those that cannot stand without it go too."""
        self._records[layer][position] = None

    def annotation(self) -> Annotation:
        """The annotation as it now stands, with its mentions in the order of the text."""
        numbers: dict[str, dict[int, int]] = {}
        for layer, records in self._records.items():
            standing = [n for n, record in enumerate(records) if record and self._is_supported(layer, record)]
            if layer in ("places", "signals"):
                starts = {n: records[n].span.start for n in standing}
                standing.sort(key=starts.__getitem__)
            numbers[layer] = {old: new for new, old in enumerate(standing)}
        layers: dict[str, Any] = {
            layer: tuple(_renumbered(layer, self._records[layer][old], numbers) for old in numbers[layer])
            for layer in RECORD_LAYERS
        }
        layers["places"] = _with_first_antecedents(layers["places"])
        return replace(self._stock, **layers)

    def _is_supported(self, layer: str, record: object) -> bool:
        return all(
            self._records[target][end] is not None
            for field, target in REFERENCES.get(layer, {}).items()
            if field not in _DISPENSABLE and isinstance(end := getattr(record, field), int)
        )

    def _find_entity(self, donor: Keyed, wanted: Entity) -> int | None:
        """An entity of the same name. One like "he" must share a mention, or have come from another donor."""
        namesakes = {n: each for n, each in enumerate(self._records["entities"]) if each.name == wanted.name}
        sharing = (n for n, each in namesakes.items() if set(each.mentions) & set(wanted.mentions))
        by_name = wanted.named or not wanted.mentions
        others = (n for n in namesakes if by_name or self._donors.get(n, donor) is not donor)
        return next(chain(sharing, others), None)


def _shifted_entity(entity: Entity, shift: Shift) -> Entity:
    return replace(entity, mentions=tuple(filter(None, map(shift, entity.mentions))))


def _shifted_key(key: Key, shift: Shift) -> Key | None:
    spans, rank = key
    shifted = tuple(filter(None, (shift(span) for span in spans if isinstance(span, Span))))
    return (shifted, rank) if len(shifted) == len(spans) else None


def _like(value: object, found: list[int]) -> tuple[int, ...] | int | None:
    return tuple(found) if isinstance(value, tuple) else next(iter(found), None)


def _renumbered(layer: str, record: Any, numbers: dict[str, dict[int, int]]) -> Any:
    values = {}
    for field, target in REFERENCES.get(layer, {}).items():
        value, new = getattr(record, field), numbers[target]
        values[field] = _like(value, [new[each] for each in indexes(value) if each in new])
    return replace(record, **values)


def _with_first_antecedents(places: tuple[Place, ...]) -> tuple[Place, ...]:
    """Sentences that change places can put a mention before its antecedent."""
    first = list(range(len(places)))

    def root(index: int) -> int:
        while first[index] != index:
            index = first[index]
        return index

    for index, place in enumerate(places):
        if place.antecedent is not None:
            earlier, later = sorted((root(index), root(place.antecedent)))
            first[later] = earlier
    return tuple(
        replace(place, antecedent=None if root(n) == n else root(n)) for n, place in enumerate(places)
    )
