"""Tables of events and of their counts."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from itertools import product
from math import atan2, degrees, hypot

from spatialkg.errors import InputError
from spatialkg.extract.formats.map_features import record_columns
from spatialkg.gazetteer import Entry, Kind
from spatialkg.geometry.geodesy import unit_vector
from spatialkg.kg.claims import Node
from spatialkg.queries.events.rows import CALENDAR, COLUMNS, LEVELS, EventRow, Value
from spatialkg.queries.events.sheet import TypedRows

__all__ = ["EventCounts", "EventTable"]

_COUNTS = {"events": int, "documents": int}
_RESERVED = ("fid", "geom", "geometry", *_COUNTS)
"""Names that counts, GeoPackage and GeoParquet have their own use for."""
_SHOWN = ("document", "dated_as", "what", "who", "place", "admin1", "country")


class EventCounts(TypedRows):
    """How many events, and in how many documents, have each combination of values.

    One incident is often told with several verbs, each of them an event. Where a document is one
    incident, ``documents`` counts incidents. On a map, a count lies at the centre of its events.
    """


class EventTable(TypedRows):
    """A row for each event and place. ``notes`` says what was left out, or read in more than one way."""

    def __init__(
        self, events: Sequence[EventRow], headers: Sequence[str], layers: Sequence[str], notes: Sequence[str]
    ) -> None:
        self.events, self.notes = tuple(events), tuple(notes)
        reserved = [*COLUMNS, *_RESERVED]
        names = dict(zip(record_columns(((each, "") for each in headers), reserved), headers, strict=True))
        taken = {each.casefold() for each in (*reserved, *CALENDAR, *names)}
        self._layers = {f"layer_{each}" if each.casefold() in taken else each: each for each in layers}
        rows = [
            event.values()
            | {name: _label(event.polygons.get(each)) for name, each in self._layers.items()}
            | {name: event.record.get(header) or None for name, header in names.items()}
            for event in events
        ]
        positions = (event.placement.position for event in events)
        points = [position[:2] if position else None for position in positions]
        super().__init__(
            COLUMNS | dict.fromkeys([*self._layers, *names], str), rows, points, (*_SHOWN, *self._layers)
        )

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
        counts = EventCounts(types, rows, [_centre(groups[key]) for key in keys])
        counts.guard = self.guard
        return counts

    def _column(self, name: str) -> str:
        known = [*CALENDAR, *self.columns]
        if same := [each for each in known if each.casefold() == name.strip().casefold()]:
            return name.strip() if name.strip() in same else same[0]
        hint = "".join(f" (did you mean {each!r}?)" for each in get_close_matches(name, known, 1))
        raise InputError(f"there is no column {name!r}{hint}; there are: {', '.join(known)}")

    def _cells(self, column: str) -> Iterable[Iterable[Value]]:
        """For each row, the values under which it counts."""
        if column in CALENDAR:
            return ([event.calendar(column)] for event in self.events)
        if column == "who":
            return (set(event.participants.values()) or [None] for event in self.events)
        if column in LEVELS:
            kind, *wider = list(LEVELS.values())[list(LEVELS).index(column) :]
            return _told_apart(
                [(each.placement.division(kind), _address(each, wider)) for each in self.events]
            )
        if layer := self._layers.get(column):
            return _told_apart(
                [(each.polygons.get(layer), _address(each, [Kind.STATE])) for each in self.events]
            )
        return ([row[column]] for row in self.rows)


def _label(area: Entry | Node | None) -> str | None:
    return area.name if isinstance(area, Entry) else area.label if area else None


def _told_apart(areas: Sequence[tuple[Entry | Node | None, str]]) -> list[list[Value]]:
    """The name of each area, with its address if another one has that name."""
    addresses = {area: address for area, address in reversed(areas) if area}
    labels = {area: _label(area) for area in addresses}
    uses = Counter(labels.values())
    names = {
        area: f"{label} ({addresses[area]})" if uses[label] > 1 and addresses[area] else label
        for area, label in labels.items()
    }
    return [[names[area] if area else None] for area, _ in areas]


def _address(event: EventRow, kinds: Iterable[Kind]) -> str:
    return ", ".join(each.name for each in map(event.placement.division, kinds) if each)


def _centre(events: Iterable[EventRow]) -> tuple[float, float] | None:
    vectors = [unit_vector(position[:2]) for event in events if (position := event.placement.position)]
    if not vectors:
        return None
    x, y, z = map(sum, zip(*vectors, strict=True))
    return round(degrees(atan2(z, hypot(x, y))), 5), round(degrees(atan2(y, x)), 5)
