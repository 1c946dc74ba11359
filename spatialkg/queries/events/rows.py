"""One row for each event of a store and each of its scenes."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date, datetime

from spatialkg.extract.annotation import Certainty, Granularity, Period
from spatialkg.extract.certainty import at_most_probable
from spatialkg.gazetteer import Kind
from spatialkg.kg.claims import EventClaim
from spatialkg.kg.claims.contents import Contents, Occurrence
from spatialkg.kg.presence.durations import period_in_words
from spatialkg.kg.presence.facts import Whereabouts
from spatialkg.kg.presence.rules import Rules
from spatialkg.kg.records import Records
from spatialkg.queries.events.outlines import Outlines
from spatialkg.queries.events.placing import Placement, Scenes

__all__ = ["CALENDAR", "COLUMNS", "LEVELS", "EventRow", "Value", "rows_of"]

Value = str | int | float | bool | date | None

COLUMNS: dict[str, type] = {
    **dict.fromkeys(("document", "what", "who", "place"), str),
    **dict.fromkeys(("lat", "lon", "uncertainty_m"), float),
    **dict.fromkeys(("admin2", "admin1", "country"), str),
    **dict.fromkeys(("start", "end"), date),
    **dict.fromkeys(("certainty", "quote", "dated_as", "dated_by", "placed_by", "place_noun"), str),
    "is_near": bool,
    "event_iri": str,
}
"""The columns that every table has, with their types."""
LEVELS = {"admin2": Kind.COUNTY, "admin1": Kind.STATE, "country": Kind.COUNTRY}
CALENDAR = ("year", "month", "week")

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

    def values(self) -> dict[str, Value]:
        """Its cells in ``COLUMNS``."""
        placement, period = self.placement, self.period
        lat, lon, uncertainty = placement.position or (None, None, None)
        divisions = {level: placement.division(kind) for level, kind in LEVELS.items()}
        return {
            "document": self.claim.document,
            "what": self.occurrence.event.lemma.lower(),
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
            "event_iri": self.claim.subject.iri,
        }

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


def rows_of(records: Records) -> Iterator[tuple[str, list[EventRow]]]:
    """The id of each text with its rows, in the order of the text. Plans and denials give none."""
    rules, outlines = Rules(records), Outlines(records.gazetteer)
    disputed = records.ledger.whereabouts.disputed_locations()
    for document in records.documents():
        if document.structured:
            continue
        contents = records.contents(document.iri)
        record = dict(records.annotation(document.iri).document.columns)
        venues: defaultdict[str, list[EventClaim]] = defaultdict(list)
        for claim in Whereabouts.of(contents).accepted(disputed):
            if isinstance(claim, EventClaim) and claim.happened:
                venues[claim.subject.iri].append(claim)
        scenes = Scenes(contents, record, records, rules, outlines)
        placed = (scene for claims in venues.values() for scene in scenes.of(claims))
        yield document.id, [_row(contents, claim, placement, record) for claim, placement in placed]


def _row(contents: Contents, claim: EventClaim, placement: Placement, record: Mapping[str, str]) -> EventRow:
    occurrence = contents.events[claim.subject.iri]
    present = (*occurrence.participants, *occurrence.born, *occurrence.died)
    participants = {iri: contents.entities[iri].node.label for iri in present}
    period = occurrence.event.period or occurrence.written
    return EventRow(claim, occurrence, participants, placement, period, record)


def _last_moment(period: Period) -> datetime:
    return max(period.latest, datetime.min + datetime.resolution) - datetime.resolution
