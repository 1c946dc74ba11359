"""One row for each event of a store and each of its scenes."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta

from spatialkg.extract.annotation import Certainty, Event, Granularity, Period, Span, Stance
from spatialkg.extract.certainty import at_most_probable
from spatialkg.extract.lang.en import word_lists
from spatialkg.extract.time.periods import read_period
from spatialkg.gazetteer import Kind
from spatialkg.kg.claims import EventClaim, Node, Origin
from spatialkg.kg.claims.contents import Contents, Occurrence
from spatialkg.kg.presence.durations import is_description, is_situating, period_in_words
from spatialkg.kg.presence.facts import Whereabouts
from spatialkg.kg.presence.rules import Rules
from spatialkg.kg.records import Records
from spatialkg.queries.events.maps import Maps
from spatialkg.queries.events.placing import Placement, Scenes

__all__ = ["CALENDAR", "COLUMNS", "LEVELS", "EventRow", "Value", "rows_of"]

Value = str | int | float | bool | date | None

COLUMNS: dict[str, type] = {
    **dict.fromkeys(("document", "what", "who", "place"), str),
    **dict.fromkeys(("lat", "lon", "uncertainty_m"), float),
    **dict.fromkeys(("admin2", "admin1", "country"), str),
    **dict.fromkeys(("start", "end"), date),
    **dict.fromkeys(("certainty", "quote", "dated_as", "dated_by", "placed_by", "place_noun"), str),
    **dict.fromkeys(("is_near", "is_main"), bool),
    "event_iri": str,
}
"""The columns that every table has, with their types."""
LEVELS = {"admin2": Kind.COUNTY, "admin1": Kind.STATE, "country": Kind.COUNTRY}
CALENDAR = ("year", "month", "week")

_NEXT_WORD = re.compile(r" (\w+)(?![\w-])")
_PARTICLES = word_lists("presence")["particles"]
_RECENT = timedelta(days=45)
_QUOTED = 300
_TOO_COARSE = {"year": (), "month": (Granularity.YEAR,), "week": (Granularity.YEAR, Granularity.MONTH)}


@dataclass(frozen=True, slots=True)
class EventRow:
    """An event at one place."""

    claim: EventClaim
    occurrence: Occurrence
    participants: Mapping[str, str]
    """Their names, by IRI."""
    placement: Placement
    period: Period | None
    record: Mapping[str, str]
    """The other columns of the record that the document came from."""
    polygons: Mapping[str, Node] = field(default_factory=dict)
    """The user's polygon that it lies in, for each layer."""
    main: bool = False
    """Whether it is the one row that stands for its document."""

    def values(self) -> dict[str, Value]:
        """Its cells in ``COLUMNS``."""
        placement, period = self.placement, self.period
        lat, lon, uncertainty = placement.position or (None, None, None)
        divisions = {level: placement.division(kind) for level, kind in LEVELS.items()}
        return {
            "document": self.claim.document,
            "what": self.what or None,
            "who": "; ".join(dict.fromkeys(self.participants.values())) or None,
            "place": placement.name,
            "lat": lat,
            "lon": lon,
            "uncertainty_m": uncertainty,
            **{level: entry.name if entry else None for level, entry in divisions.items()},
            "start": period.start.date() if period and period.start else None,
            "end": _last_moment(period).date() if period and period.end else None,
            "certainty": self.certainty.value,
            "quote": " ".join(self.claim.quote.split()),
            "dated_as": period_in_words(period) if period else None,
            "dated_by": ("text" if self.occurrence.event.period else "document") if period else None,
            "placed_by": placement.basis,
            "place_noun": placement.noun,
            "is_near": placement.near,
            "is_main": self.main,
            "event_iri": self.claim.subject.iri,
        }

    @property
    def what(self) -> str:
        """The event's word in its base form, with any that completes it: "break out", "catch fire"."""
        event, quote = self.occurrence.event, self.occurrence.quote
        following = _NEXT_WORD.match(quote.text, event.span.end - quote.start)
        particle = following[1].lower() if following else ""
        return f"{event.lemma.lower()} {particle}" if particle in _PARTICLES else event.lemma.lower()

    @property
    def certainty(self) -> Certainty:
        """How sure it is that the event was there. Hearsay, and a place by context, are only probable."""
        stated = self.placement.basis in ("text", None)
        return self.claim.certainty if stated else at_most_probable(self.claim.certainty)

    @property
    def moment(self) -> datetime | None:
        """When it began or, if only its end is known, ended."""
        return (self.period.start or _last_moment(self.period)) if self.period else None

    def calendar(self, unit: str) -> str | None:
        """The year, month or ISO week in which it began. What happened "in 2021" has no month."""
        moment = self.moment
        if moment is None or (self.period and self.period.granularity in _TOO_COARSE[unit]):
            return None
        if unit == "week":
            return "{:04d}-W{:02d}".format(*moment.isocalendar())
        return moment.isoformat()[: len("2021" if unit == "year" else "2021-05")]


def rows_of(records: Records, *, incidents: bool = False) -> Iterator[tuple[str, list[EventRow]]]:
    """The id of each text with its rows: that of its main event, then the others in the text's order.

    Plans, denials and descriptions give none. With ``incidents``, a text that has none is given one.
    """
    rules, maps = Rules(records), Maps(records)
    disputed = records.ledger.whereabouts.disputed_locations()
    for document in records.documents():
        if document.structured:
            continue
        contents = records.contents(document.iri)
        venues: defaultdict[str, list[EventClaim]] = defaultdict(list)
        for claim in Whereabouts.of(contents).accepted(disputed):
            if isinstance(claim, EventClaim) and claim.happened:
                venues[claim.subject.iri].append(claim)
        scenes = Scenes(contents, records, rules, maps)
        rows = [
            _row(contents, contents.events[event], *scene)
            for event, claims in venues.items()
            for scene in scenes.of(claims)
        ]
        told = [row for row in rows if not is_description(row.occurrence.event)]
        # In "Police in Lagos seized ten guns", only the description says where.
        rows = told or [row for row in rows if is_situating(row.occurrence.event)]
        if not rows and incidents and not _only_foretells_or_denies(contents):
            rows = [_row(contents, *_whole_text(records, contents), scenes.overall())]
        yield contents.id, _finished(rows, scenes, maps) if rows else []


def _row(contents: Contents, occurrence: Occurrence, claim: EventClaim, placement: Placement) -> EventRow:
    present = (*occurrence.participants, *occurrence.born, *occurrence.died)
    participants = {iri: contents.entities[iri].node.label for iri in present}
    period = occurrence.event.period or occurrence.written
    return EventRow(claim, occurrence, participants, placement, period, dict(contents.columns))


def _only_foretells_or_denies(contents: Contents) -> bool:
    stances = {each.stance for each in contents.events.values()}
    return bool(stances) and stances <= {Stance.PLANNED, Stance.DENIED}


def _whole_text(records: Records, contents: Contents) -> tuple[Occurrence, EventClaim]:
    """A text as the event that it reports, though no word of it is known to be that event's."""
    annotation = records.annotation(contents.iri)
    text = annotation.document.text
    quote = annotation.sentences[0] if annotation.sentences else Span.of(text, 0, min(len(text), _QUOTED))
    node = Node(contents.iri, "", document=contents.id)
    written = read_period(contents.date.partition("T")[0]) if contents.date else None
    claim = EventClaim(
        iri=contents.iri,
        origin=Origin.TEXT,
        document=contents.id,
        quote=quote.text,
        start=quote.start,
        end=quote.end,
        subject=node,
        object=node,
        certainty=Certainty.PROB_YES,
    )
    return Occurrence(node, Event(quote, ""), quote, None, written=written), claim


def _finished(rows: list[EventRow], scenes: Scenes, maps: Maps) -> list[EventRow]:
    """With the main event first, its scene at the record's coordinates, and the user's polygons."""
    main = _main(rows)
    recorded = scenes.at_recorded_point(main.placement)
    finished = []
    for row in (main, *(row for row in rows if row is not main)):
        is_there = (row.placement.name, row.placement.position) == (recorded.name, main.placement.position)
        placement = replace(recorded, noun=row.placement.noun) if is_there else row.placement
        polygons = maps.polygons_among(placement.holders)
        finished.append(replace(row, placement=placement, polygons=polygons, main=row is main))
    return finished


def _main(rows: Sequence[EventRow]) -> EventRow:
    """The best dated and placed event of the first sentence that locates any.

    If that is undated, as a headline is, it yields to a recent one at the same place.
    """

    def rank(row: EventRow) -> tuple[int, ...]:
        period, placement = row.occurrence.event.period, row.placement
        is_open = period is None or period.start is None
        return (
            placement.basis is None,
            row.occurrence.quote.start,
            period is None,
            placement.division(Kind.STATE) is None,
            is_open,
        )

    lead = min(rows, key=rank)
    if lead.occurrence.event.period:
        return lead
    there = (row for row in rows if row.placement.name == lead.placement.name)
    return next((row for row in there if _is_recent(row.occurrence)), lead)


def _is_recent(occurrence: Occurrence) -> bool:
    period, written = occurrence.event.period, occurrence.written
    return period is not None and (written is None or written.earliest - period.earliest <= _RECENT)


def _last_moment(period: Period) -> datetime:
    return max(period.latest, datetime.min + datetime.resolution) - datetime.resolution
