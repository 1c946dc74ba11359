"""A row of the table of events, and its columns."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, datetime
from functools import lru_cache

from spatialkg.extract.annotation import Certainty, Granularity, Period
from spatialkg.extract.certainty import at_most_probable
from spatialkg.extract.lang.en import word_lists
from spatialkg.gazetteer import Kind
from spatialkg.kg.claims import EventClaim, Node
from spatialkg.kg.claims.contents import Occurrence
from spatialkg.kg.presence.durations import period_in_words
from spatialkg.queries.events.placing import Placement

__all__ = ["CALENDAR", "COLUMNS", "LEVELS", "EventRow", "Value"]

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
_in_words = lru_cache(4096)(period_in_words)
_TOO_COARSE = {"year": (), "month": (Granularity.YEAR,), "week": (Granularity.YEAR, Granularity.MONTH)}


@dataclass(frozen=True, slots=True)
class EventRow:
    """An event at one place."""

    claim: EventClaim
    occurrence: Occurrence
    participants: Mapping[str, str]
    """Their names, by IRI."""
    placement: Placement
    stated: Period | None
    """The time that the text gives it."""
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
            "place": placement.name or next((entry.name for entry in placement.entries), None),
            "lat": lat,
            "lon": lon,
            "uncertainty_m": None if uncertainty is None else float(uncertainty),
            **{level: entry.name if entry else None for level, entry in divisions.items()},
            "start": period.start.date() if period and period.start else None,
            "end": period.last_moment.date() if period and period.end else None,
            "certainty": self.certainty.value,
            "quote": " ".join(self.claim.quote.split()),
            "dated_as": _in_words(period) if period else None,
            "dated_by": ("text" if self.stated else "document") if period else None,
            "placed_by": placement.basis,
            "place_noun": placement.noun,
            "is_near": placement.near,
            "is_main": self.main,
            "event_iri": self.claim.subject.iri,
        }

    @property
    def period(self) -> Period | None:
        """The time that the text gives it, or else that of its document."""
        return self.stated or self.occurrence.written

    @property
    def what(self) -> str:
        """The event's word in its base form, with any that completes it: "break out", "catch fire"."""
        event, quote = self.occurrence.event, self.occurrence.quote
        if event.born:
            return "birth"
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
        return (self.period.start or self.period.last_moment) if self.period else None

    def calendar(self, unit: str) -> str | None:
        """The year, month or ISO week in which it began. What happened "in 2021" has no month."""
        moment = self.moment
        if moment is None or (self.period and self.period.granularity in _TOO_COARSE[unit]):
            return None
        if unit == "week":
            return "{:04d}-W{:02d}".format(*moment.isocalendar())
        return moment.isoformat()[: len("2021" if unit == "year" else "2021-05")]
