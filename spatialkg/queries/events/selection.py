"""Choosing events by place, time, participant and word."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple, TypedDict, Unpack

from spatialkg.errors import InputError
from spatialkg.extract.annotation import Period
from spatialkg.extract.time.periods import read_period
from spatialkg.kg.identifiers import folded, number
from spatialkg.kg.presence.entity_names import entities_named
from spatialkg.kg.records import Records
from spatialkg.queries.events.areas import Area
from spatialkg.queries.events.event_table import EventTable
from spatialkg.queries.events.maps import Maps
from spatialkg.queries.events.rows import EventRow
from spatialkg.queries.events.tabulation import Tabulator, rows_of
from spatialkg.queries.sharing import texts_of

__all__ = ["Filters", "Selection", "Selector", "events"]

_ENDING = re.compile(r"(?<=\w{3})(?:ies|ied|ings?|ed|es|(?<!s)s|e|y)$")
_DOUBLED = re.compile(r"(?<=\w\w)(\w)\1$")
_LISTED = 3


class Filters(TypedDict, total=False):
    """Which events to keep. A filter that is absent, or None, keeps all.

    Attributes:
        place: A name, an address or an IRI. An event anywhere in it is kept. The store's sense comes first.
        start: A year, month or day, from whose beginning on events are kept.
        end: One up to whose end they are kept.
        who: A participant's name, surname, noun or IRI.
        what: A word in any of its forms: the event's own, or else one of its sentence.
    """

    place: str | None
    start: str | None
    end: str | None
    who: str | None
    what: str | None


def events(records: Records, *, incidents: bool = False, **filters: Unpack[Filters]) -> EventTable:
    """The events of a store that pass some ``Filters``: a row for each event and place.

    With ``incidents``, each document is one incident, and so gives one row, that of its main event.

    Raises:
        InputError: A date cannot be read, ``start`` is after ``end``, or no place has the name.
    """
    selector = Selector(records, filters, incidents=incidents)
    return EventTable(*selector.select(selector.read()))


class Selection(NamedTuple):
    """The rows that pass some filters, their records' headers, the user's layers, and what was left out."""

    rows: list[EventRow]
    headers: list[str]
    layers: list[str]
    notes: list[str]


class Selector:
    """Applies filters to the rows that ``rows_of`` gives."""

    def __init__(self, records: Records, filters: Filters, *, incidents: bool = False) -> None:
        if unknown := sorted(filters.keys() - Filters.__annotations__):
            raise TypeError(
                f"there is no filter {unknown[0]!r}; there are: {', '.join(Filters.__annotations__)}"
            )
        self._records, self._incidents, self._what = records, incidents, filters.get("what")
        self._tests: list[Callable[[EventRow], bool]] = []
        self._notes: list[str] = []
        self._headers: dict[str, None] = {}
        self._area: Area | None = None
        self._naming: set[str] | None = None
        if (place := filters.get("place")) is not None:
            self._area = Area(place.strip(), records)
            self._tests.append(self._area.holds)
            self._notes += self._area.doubts(place)
        self._window = _window(filters.get("start"), filters.get("end"))
        if (who := filters.get("who")) is not None:
            meant = {iri for party in entities_named(records, who) for iri in party}
            self._naming = {iri.partition("#")[0] for iri in meant}
            self._tests.append(lambda row: not meant.isdisjoint(row.participants))
            self._notes += [] if meant else [f"nobody and nothing in the store is called {who!r}"]

    def read(self) -> Iterator[tuple[str, list[EventRow]]]:
        """For ``select``, the rows of the texts that could add a row to the table, or a column."""
        records, incidents = self._records, self._incidents
        if not self._tests:
            yield from rows_of(records, incidents=incidents)
            return
        columns = {text: records.ledger.documents.columns(number(text)) for text in texts_of(records)}
        possible = {text: None for text in columns if self._may_pass(text, columns[text])}
        found, tabulate = (
            rows_of(records, list(possible), incidents=incidents),
            Tabulator(records, incidents=incidents),
        )
        for text, cells in columns.items():
            if text in possible:
                yield next(found)
            elif any(header not in self._headers for header, _ in cells):
                yield tabulate(text)

    def select(self, documents: Iterable[tuple[str, list[EventRow]]]) -> Selection:
        """What the filters keep of each document's rows."""
        kept: list[EventRow] = []
        empty, notes = [], list(self._notes)
        for document, rows in documents:
            empty += [] if rows else [document]
            self._headers |= dict.fromkeys(rows[0].record if rows else ())
            chosen = rows if self._what is None else _telling_of(self._what, rows)
            chosen = rows[:1] if self._incidents and chosen else chosen
            kept += (row for row in chosen if all(test(row) for test in self._tests))
        if window := self._window:
            if undated := sum(row.period is None for row in kept):
                notes.append(f"rows without a date are left out: {undated}")
            kept = [row for row in kept if row.period and row.period.overlaps(window)]
        if empty:
            listed = ", ".join(empty[:_LISTED]) + (", ..." if empty[_LISTED:] else "")
            notes.append(f"documents that place no event: {len(empty)} ({listed})")
        return Selection(kept, list(self._headers), list(Maps(self._records).layers), notes)

    def _may_pass(self, text: str, columns: tuple[tuple[str, str], ...]) -> bool:
        if self._naming is not None and text not in self._naming:
            return False
        return self._area is None or self._area.may_hold_rows_of(number(text), columns)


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
