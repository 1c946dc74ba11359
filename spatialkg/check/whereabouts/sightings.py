"""What documents say of an entity's whereabouts, in the order in which it happened."""

import heapq
from collections import defaultdict
from collections.abc import Container, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from spatialkg.extract.annotation import Anchor, Certainty, Granularity, Period
from spatialkg.extract.certainty import is_yes
from spatialkg.extract.time.periods import period_at
from spatialkg.kg.claims import LocationClaim, Node, OrderClaim
from spatialkg.kg.claims.contents import Contents

__all__ = ["Sighting", "in_order", "movement_of", "period_in_words"]

_EARLIER, _LATER = {"<", "m"}, {">", "mi"}
_VERBS = {"to": "came to", "from": "left", "at": "was at", "not at": "was not at"}
_DIGITS = {Granularity.YEAR: 4, Granularity.MONTH: 7, Granularity.WEEK: 10, Granularity.DAY: 10}


@dataclass(frozen=True, slots=True)
class Sighting:
    """One claim that an entity was, or was not, at a place around an event."""

    claim: LocationClaim
    verb: str
    """The event's lemma."""
    period: Period | None = None
    speaker: str | None = None
    disputed: bool = False

    def __str__(self) -> str:
        words = [
            self.claim.subject.label,
            "" if self.certain else "probably",
            _VERBS[self.movement],
            self.place.label,
        ]
        words += [f"({period_in_words(self.period)})"] if self.period else []
        return " ".join(filter(None, words)) + (f", says {self.speaker}" if self.speaker else "")

    @property
    def place(self) -> Node:
        """The place that the text names."""
        return self.claim.object

    @property
    def present(self) -> bool:
        """Whether the entity is there at any of the three anchors."""
        return any(map(is_yes, self.claim.labels.values()))

    @property
    def outcome(self) -> Certainty:
        """The label after the event or, failing that, during it."""
        return self.claim.during if self.claim.after is Certainty.UNK else self.claim.after

    @property
    def movement(self) -> str:
        """One of "to", "from", "at" and "not at"."""
        return movement_of(self.claim.before, self.claim.during, self.claim.after)

    @property
    def certain(self) -> bool:
        """Whether what ``movement`` says is certain."""
        if self.present:
            return Certainty.CERT_YES in self.claim.labels.values()
        return self.claim.during is Certainty.CERT_NO

    def to_json(self) -> dict[str, Any]:
        """Its fields as plain values. Times are local, and ``end`` is exclusive."""
        claim, period = self.claim, self.period
        return {
            "place": self.place.label,
            "place_iri": self.place.iri,
            "movement": self.movement,
            "event": claim.event.label,
            **{anchor.value: getattr(claim, anchor).value for anchor in Anchor},
            "time": period and period_in_words(period),
            "begin": period and period.start and period.start.isoformat(),
            "end": period and period.end and period.end.isoformat(),
            "granularity": period and period.granularity.value,
            "speaker": self.speaker,
            "disputed": self.disputed,
            "confidence": claim.confidence,
            "document": claim.document,
            "quote": claim.quote,
        }


def movement_of(before: Certainty, during: Certainty, after: Certainty) -> str:
    """What three labels amount to: "to", "from", "at" or "not at"."""
    if is_yes(after) and not is_yes(before) and not is_yes(during):
        return "to"
    if (
        is_yes(before)
        and not is_yes(after)
        and after is not Certainty.UNK
        and during is not Certainty.CERT_YES
    ):
        return "from"
    return "at" if any(map(is_yes, (before, during, after))) else "not at"


def period_in_words(period: Period) -> str:
    """As precise as it was stated: "2021-05", "2021-05-03 12:00", "2010 to 2014"."""
    digits = _DIGITS.get(period.granularity, 16)
    first, last = (
        moment.isoformat(" ")[:digits] for moment in (period.earliest, period.latest - datetime.resolution)
    )
    if period.start is None or period.end is None:
        return f"since {first}" if period.start else f"until {last}"
    if period.granularity not in _DIGITS:
        return first
    if first == last and period != period_at(period.start, period.granularity):
        return f"{first} {period.start:%H:%M}-{period.end:%H:%M}".replace("-00:00", "-24:00")
    return first if first == last else f"{first} to {last}"


def in_order(documents: list[Contents], entities: Container[str], disputed: Container[str]) -> list[Sighting]:
    """The sightings of some entities, by their dates, by the order of events, and else as they are told."""
    runs = [list(_told(contents, entities, disputed)) for contents in documents]
    return [sighting for _, sighting in heapq.merge(*runs, key=lambda dated: dated[0])]


def _told(
    contents: Contents, entities: Container[str], disputed: Container[str]
) -> Iterator[tuple[datetime, Sighting]]:
    """A document's sightings, each after the date that its story has reached."""
    claims = defaultdict(list)
    for claim in contents.claims:
        if isinstance(claim, LocationClaim) and claim.subject.iri in entities:
            claims[claim.event.iri].append(claim)
    occurrences = sorted((contents.events[iri] for iri in claims), key=lambda each: each.event.span)
    periods = [each.event.period for each in occurrences if each.event.period]
    written = datetime.fromisoformat(f"{contents.date[:10]}-01-01"[:10]) if contents.date else datetime.max
    reached, dates = periods[0].earliest if periods else written, {}
    for occurrence in occurrences:
        reached = dates[occurrence.node.iri] = (
            occurrence.event.period.earliest if occurrence.event.period else reached
        )
    for iri in _after_predecessors(sorted(dates, key=dates.__getitem__), _predecessors(contents, disputed)):
        occurrence = contents.events[iri]
        speaker = occurrence.speaker and contents.entities[occurrence.speaker].node.label
        event = occurrence.event
        sightings = (
            Sighting(each, event.lemma, event.period, speaker, each.iri in disputed) for each in claims[iri]
        )
        for sighting in sorted(sightings, key=lambda each: (each.movement != "from", each.movement == "to")):
            yield dates[iri], sighting


def _predecessors(contents: Contents, disputed: Container[str]) -> defaultdict[str, list[str]]:
    earlier = defaultdict(list)
    for claim in contents.claims:
        if isinstance(claim, OrderClaim) and claim.iri not in disputed:
            if claim.relations <= _EARLIER:
                earlier[claim.object.iri].append(claim.subject.iri)
            elif claim.relations <= _LATER:
                earlier[claim.subject.iri].append(claim.object.iri)
    return earlier


def _after_predecessors(events: list[str], predecessors: defaultdict[str, list[str]]) -> Iterator[str]:
    """``events`` in their own order, except that each waits for those that must come before it."""
    met: set[str] = set()
    stack = [(event, False) for event in reversed(events)]
    while stack:
        event, ready = stack.pop()
        if ready:
            yield event
        elif event not in met:
            met.add(event)
            stack += [(event, True), *((each, False) for each in reversed(predecessors[event]))]
