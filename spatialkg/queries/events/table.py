"""Tables of events and of their counts."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches
from itertools import product
from math import atan2, degrees, hypot

from spatialkg.errors import InputError
from spatialkg.gazetteer import Entry
from spatialkg.geometry.geodesy import unit_vector
from spatialkg.queries.events.rows import CALENDAR, COLUMNS, LEVELS, EventRow, Value
from spatialkg.queries.events.sheet import Sheet

__all__ = ["EventCounts", "EventTable"]

_COUNTS = {"events": int, "documents": int}
_RESERVED = ("fid", "geom", "geometry", *_COUNTS)
"""Names that counts, GeoPackage and GeoParquet have their own use for."""
_SHOWN = ("document", "dated_as", "what", "who", "place", "admin1", "country")


class EventCounts(Sheet):
    """How many events, and in how many documents, have each combination of values.

    One incident is often told with several verbs, each of them an event. Where a document is one
    incident, ``documents`` counts incidents. On a map, a count lies at the centre of its events.
    """


class EventTable(Sheet):
    """A row for each event and place. ``notes`` says what was left out, or read in more than one way."""

    def __init__(self, events: Sequence[EventRow], headers: Sequence[str], notes: Sequence[str]) -> None:
        self.events, self.notes = tuple(events), tuple(notes)
        names = _free_names(headers)
        rows = [
            event.values() | {name: event.record.get(header) or None for header, name in names.items()}
            for event in events
        ]
        positions = (event.placement.position for event in events)
        points = [position[:2] if position else None for position in positions]
        super().__init__(COLUMNS | dict.fromkeys(names.values(), str), rows, points, _SHOWN)

    def count(self, *by: str) -> EventCounts:
        """Count by columns, and by the ``year``, ``month`` or ``week`` in which events began.

        An event counts once in each group that it has a row in, and once for each participant by ``who``.
        Divisions that share a name are told apart: "Punjab (India)".

        Raises:
            InputError: There is no such column.
        """
        columns = list(dict.fromkeys(map(self._column, by)))
        cells = [self._cells(column) for column in columns]
        groups: defaultdict[tuple[Value, ...], list[EventRow]] = defaultdict(list)
        for event, *values in zip(self.events, *cells, strict=True):
            for key in product(*values):
                groups[key].append(event)
        keys = sorted(groups, key=lambda key: [(value is None, value) for value in key])
        rows = [
            {
                **dict(zip(columns, key, strict=True)),
                "events": len({event.claim.subject.iri for event in groups[key]}),
                "documents": len({event.claim.document_iri for event in groups[key]}),
            }
            for key in keys
        ]
        types = {column: self.types.get(column, str) for column in columns} | _COUNTS
        return EventCounts(types, rows, [_centre(groups[key]) for key in keys])

    def _column(self, name: str) -> str:
        known = [*CALENDAR, *self.columns]
        if same := [each for each in known if each.casefold() == name.strip().casefold()]:
            return name.strip() if name.strip() in same else same[0]
        hint = "".join(f" (did you mean {each!r}?)" for each in get_close_matches(name, known, 1))
        raise InputError(f"there is no column {name!r}{hint}; there are: {', '.join(known)}")

    def _cells(self, column: str) -> Iterator[Iterable[Value]]:
        """For each row, the values under which it counts."""
        if column in CALENDAR:
            return ([event.calendar(column)] for event in self.events)
        if column == "who":
            return (set(event.participants.values()) or [None] for event in self.events)
        if column in LEVELS:
            names = _distinct_names(self.events, column)
            return ([names[event.placement.division(LEVELS[column])]] for event in self.events)
        return ([row[column]] for row in self.rows)


def _free_names(headers: Iterable[str]) -> dict[str, str]:
    """A record's headers, with ``record_`` before any that is taken. GeoPackage ignores their case."""
    taken, names = {*COLUMNS, *_RESERVED}, {}
    for header in headers:
        name = header
        while name.casefold() in taken or not name:
            name = f"record_{name}"
        taken.add(name.casefold())
        names[header] = name
    return names


def _distinct_names(events: Iterable[EventRow], level: str) -> dict[Entry | None, str | None]:
    wider = list(LEVELS.values())[list(LEVELS).index(level) + 1 :]
    around = {
        division: ", ".join(each.name for each in map(event.placement.division, wider) if each)
        for event in events
        if (division := event.placement.division(LEVELS[level]))
    }
    bearers = Counter(division.name for division in around)
    return {None: None} | {
        division: f"{division.name} ({address})" if bearers[division.name] > 1 else division.name
        for division, address in around.items()
    }


def _centre(events: Iterable[EventRow]) -> tuple[float, float] | None:
    vectors = [unit_vector(position[:2]) for event in events if (position := event.placement.position)]
    if not vectors:
        return None
    x, y, z = map(sum, zip(*vectors, strict=True))
    return round(degrees(atan2(z, hypot(x, y))), 5), round(degrees(atan2(y, x)), 5)
