"""Choosing events by place, time, participant and word."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from spatialkg.errors import InputError
from spatialkg.extract.annotation import Period
from spatialkg.extract.time.periods import read_period
from spatialkg.gazetteer import Entry
from spatialkg.gazetteer.agreement import read_address
from spatialkg.gazetteer.misspellings import suggestions
from spatialkg.gazetteer.namesakes import coincide
from spatialkg.kg.identifiers import folded, number
from spatialkg.kg.presence.entity_names import entities_named
from spatialkg.kg.records import Records
from spatialkg.queries.events.event_table import EventTable
from spatialkg.queries.events.maps import Maps
from spatialkg.queries.events.rows import EventRow
from spatialkg.queries.events.tabulation import rows_of

__all__ = ["Selection", "events", "selected"]

_ENDING = re.compile(r"(?<=\w{3})(?:ies|ied|ings?|ed|es|(?<!s)s|e|y)$")
_DOUBLED = re.compile(r"(?<=\w\w)(\w)\1$")
_LISTED = 3


def events(
    records: Records,
    *,
    place: str | None = None,
    start: str | None = None,
    end: str | None = None,
    who: str | None = None,
    what: str | None = None,
    incidents: bool = False,
) -> EventTable:
    """The events of a store: a row for each event and place.

    Args:
        records: The store.
        place: A name, an address or an IRI. An event anywhere in it is kept. The store's sense comes first.
        start: A year, month or day, from whose beginning on events are kept.
        end: One up to whose end they are kept.
        who: A participant's name, surname, noun or IRI.
        what: A word in any of its forms: the event's own, or else one of its sentence.
        incidents: Whether each document is one incident, and so gives one row, that of its main event.

    Raises:
        InputError: A date cannot be read, ``start`` is after ``end``, or no place has the name.
    """
    filters = {"place": place, "start": start, "end": end, "who": who, "what": what}
    documents = rows_of(records, incidents=incidents)
    return EventTable(*selected(records, documents, incidents=incidents, **filters))


class Selection(NamedTuple):
    """The rows that pass some filters, their records' headers, the user's layers, and what was left out."""

    rows: list[EventRow]
    headers: list[str]
    layers: list[str]
    notes: list[str]


def selected(
    records: Records,
    documents: Iterable[tuple[str, list[EventRow]]],
    *,
    place: str | None = None,
    start: str | None = None,
    end: str | None = None,
    who: str | None = None,
    what: str | None = None,
    incidents: bool = False,
) -> Selection:
    """What ``events`` keeps of the rows that ``rows_of`` gives."""
    tests: list[Callable[[EventRow], bool]] = []
    notes = []
    if place is not None:
        area = _Area.named(place.strip(), records)
        tests.append(area.holds)
        notes += area.doubts(place)
    if window := _window(start, end):
        tests.append(lambda row: row.period is not None and row.period.overlaps(window))
    if who is not None:
        meant = {iri for party in entities_named(records, who) for iri in party}
        tests.append(lambda row: not meant.isdisjoint(row.participants))
        notes += [] if meant else [f"nobody and nothing in the store is called {who!r}"]
    kept: list[EventRow] = []
    empty, headers, undated = [], dict[str, None](), 0
    for document, rows in documents:
        empty += [] if rows else [document]
        headers |= dict.fromkeys(rows[0].record if rows else ())
        undated += sum(row.period is None for row in (rows[:1] if incidents else rows))
        chosen = rows if what is None else _telling_of(what, rows)
        chosen = rows[:1] if incidents and chosen else chosen
        kept += (row for row in chosen if all(test(row) for test in tests))
    if window and undated:
        notes.append(f"rows without a date are left out: {undated}")
    if empty:
        listed = ", ".join(empty[:_LISTED]) + (", ..." if empty[_LISTED:] else "")
        notes.append(f"documents that place no event: {len(empty)} ({listed})")
    return Selection(kept, list(headers), list(Maps(records).layers), notes)


@dataclass(frozen=True)
class _Area:
    """The places that a name means: the store's own, and the gazetteer's."""

    own: frozenset[int]
    entries: tuple[Entry, ...]
    records: Records
    _inside: dict[Entry, bool] = field(default_factory=dict)

    @classmethod
    def named(cls, name: str, records: Records) -> "_Area":
        gazetteer = records.gazetteer
        nodes = list(filter(None, [records.place(name), *records.places_named(name)]))
        stored = {node.iri: records.statements.background.entry(number(node.iri)) for node in nodes}
        own = frozenset(number(iri) for iri, entry in stored.items() if entry is None)
        typed = read_address(gazetteer, name)
        likely = [each.entry for each in typed.likely]
        familiar = [*filter(None, stored.values()), *(each for each in likely if records.place(each.iri))]
        if (dominant := typed.dominant) and dominant in familiar:
            familiar = [each for each in familiar if coincide(dominant, each)]
        entries = familiar or ([] if own else likely) or list(filter(None, [gazetteer.entry_of_iri(name)]))
        if not (own or familiar) and (meant := suggestions(gazetteer, name)) and not typed.plain:
            raise InputError(f"the store has no place called {name!r}; did you mean {meant[0]!r}?")
        if not (own or entries):
            raise InputError(f"neither the store nor the gazetteer has a place called {name!r}")
        return cls(own, tuple(dict.fromkeys(entries)), records)

    def holds(self, row: EventRow) -> bool:
        placement = row.placement
        return not self.own.isdisjoint(placement.holders) or any(map(self._contains, placement.entries))

    def _contains(self, inner: Entry) -> bool:
        if (known := self._inside.get(inner)) is None:
            is_part = self.records.gazetteer.is_part
            known = self._inside[inner] = any(is_part(inner, outer) for outer in self.entries)
        return known

    def doubts(self, name: str) -> list[str]:
        """A note if the name means places that lie apart."""
        if all(coincide(self.entries[0], other) for other in self.entries):
            return []
        above = map(self.records.gazetteer.ancestors, self.entries)
        addresses = [
            ", ".join(each.name for each in (entry, *(wider[:-1][-2:] or wider)))
            for entry, wider in zip(self.entries, above, strict=True)
        ]
        return [f"{name!r} is taken for all of: {'; '.join(dict.fromkeys(addresses))}"]


def _window(start: str | None, end: str | None) -> Period | None:
    """From the beginning of one date to the end of another."""
    first, last = (None if text is None else _period(text) for text in (start, end))
    if first and last and first.earliest >= last.latest:
        raise InputError(f"the start, {start!r}, is after the end, {end!r}")
    bounds = first.start if first else None, last.end if last else None
    return Period(*bounds) if any(bounds) else None


def _period(text: str) -> Period:
    if (period := read_period(text)) is None:
        raise InputError(f"{text!r} is not a date, or could be two: write it as 2021, 2021-05 or 2021-05-03")
    return period


def _telling_of(word: str, rows: Sequence[EventRow]) -> list[EventRow]:
    """A document's rows with a word as their event; or, as in "a fire broke out", just in their sentence."""
    stems = _stems(word)
    if not stems:
        raise InputError(f"{word!r} is not a word")
    own = [row for row in rows if _has(stems, f"{row.what} {row.occurrence.event.span.text}")]
    return own or [row for row in rows if _has(stems, row.occurrence.quote.text)]


def _has(stems: frozenset[str], text: str) -> bool:
    """A stem begins its word, so most texts are ruled out without stemming them."""
    return all(map(text.casefold().__contains__, stems)) and stems <= _stems(text)


@lru_cache(1024)
def _stems(text: str) -> frozenset[str]:
    return frozenset(_DOUBLED.sub(r"\1", _ENDING.sub("", word)) for word in re.findall(r"\w+", folded(text)))
