"""The order in which an entity's sightings happened, within a document and across documents."""

import heapq
from collections import defaultdict, deque
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, fields
from datetime import UTC, datetime
from enum import IntEnum, auto

from spatialkg.extract.annotation import Stance
from spatialkg.extract.certainty import is_yes
from spatialkg.kg.claims import EventClaim, LocationClaim, OrderClaim, PresenceClaim
from spatialkg.kg.claims.contents import Contents, Occurrence
from spatialkg.kg.presence.rules import PlaceContext
from spatialkg.kg.presence.sightings import Sighting

__all__ = ["Narrative", "in_order"]

_EARLIER, _LATER = {"<", "m"}, {">", "mi"}
_RIVALS = 32
"""How many documents that tie for the next event are weighed against each other."""


class _Phase(IntEnum):
    """Orders the events that a story has at one date."""

    BIRTH = auto()
    PAST = auto()
    PRESENT = auto()
    PLAN = auto()
    DEATH = auto()


@dataclass(frozen=True, slots=True)
class _Stop:
    """The sightings of one event."""

    moment: datetime
    phase: _Phase
    written: datetime
    sightings: list[Sighting]

    @property
    def left(self) -> set[str]:
        return {each.place.iri for each in self.sightings if each.movement == "from"}

    @property
    def reached(self) -> set[str]:
        return {each.place.iri for each in self.sightings if each.movement in ("to", "at")}

    @property
    def starts_at(self) -> set[str]:
        return {each.place.iri for each in self.sightings if each.movement in ("from", "at")}


class Narrative:
    """One document's whereabouts, indexed by entity."""

    def __init__(self, contents: Contents, disputed: Container[str]) -> None:
        self.contents, self._written = contents, _time_of_writing(contents)
        self._sightings: defaultdict[str, list[Sighting]] = defaultdict(list)
        self._earlier: defaultdict[str, list[str]] = defaultdict(list)
        self.births: defaultdict[str, list[Occurrence]] = defaultdict(list)
        self.deaths: defaultdict[str, list[Occurrence]] = defaultdict(list)
        for occurrence in contents.events.values():
            for table, entities in ((self.births, occurrence.born), (self.deaths, occurrence.died)):
                for entity in entities if occurrence.stance in (Stance.ASSERTED, Stance.REPORTED) else ():
                    table[entity].append(occurrence)
        setting = PlaceContext.of(contents)
        for claim in (*contents.claims, *_alternatives(contents)):
            if isinstance(claim, LocationClaim):
                occurrence = contents.events[claim.event.iri]
                speaker = occurrence.speaker and contents.entities[occurrence.speaker].node.label
                named = contents.sites[claim.object.iri].named
                sighting = Sighting(
                    claim, occurrence, setting.locus(claim), speaker, claim.iri in disputed, named
                )
                self._sightings[claim.subject.iri].append(sighting)
            elif isinstance(claim, OrderClaim) and claim.iri not in disputed:
                if claim.relations <= _EARLIER:
                    self._earlier[claim.object.iri].append(claim.subject.iri)
                elif claim.relations <= _LATER:
                    self._earlier[claim.subject.iri].append(claim.object.iri)

    def stops(self, entities: Sequence[str]) -> list[_Stop]:
        """The events of some entities: by date, then by their stated order, and else as they are told."""
        events = defaultdict(list)
        sightings = (each for entity in entities for each in self._sightings.get(entity, ()))
        for each in sorted(sightings, key=_as_told):
            events[each.claim.event.iri].append(each)
        stops = dict(zip(events, self._placed(list(events.values())), strict=True))
        order = sorted(stops, key=lambda iri: (stops[iri].moment, stops[iri].phase))
        return [stops[iri] for iri in self._after_predecessors(order, stops) if iri in stops]

    def _placed(self, events: list[list[Sighting]]) -> Iterator[_Stop]:
        """Each event at its own date, or at the one that the story has reached."""
        phases = self._phases(events)
        periods = [event[0].occurrence.event.period for event in events]
        dated = [(period, phase) for period, phase in zip(periods, phases, strict=True) if period]
        written = events[0][0].occurrence.written if events else None
        starts = [period.start or period.last_moment for period, _ in dated]
        past = [start for start, (_, phase) in zip(starts, dated, strict=True) if phase is not _Phase.PLAN]
        if written:
            now = max([written.earliest, *(start for start in past if start < written.latest)])
        else:
            now = max(past, default=datetime.max)
        told = (start for start, (_, phase) in zip(starts, dated, strict=True) if phase <= _Phase.PAST)
        reached = next(told, min([now, *past]))
        for event, period, phase in zip(events, periods, phases, strict=True):
            if period:
                moment = period.start or min(reached, period.last_moment)
                reached = moment if phase <= _Phase.PAST else reached
            else:
                moment = {_Phase.BIRTH: datetime.min, _Phase.PAST: reached}.get(phase, now)
            yield _Stop(moment, phase, self._written, event)

    def _phases(self, events: list[list[Sighting]]) -> list[_Phase]:
        """A death that is told first, as in a lifespan, is no step of the story.

        Nor is the present tense, unless nothing is dated: then a tale may well go on from it.
        """
        dated = any(event[0].period for event in events)
        phases, begun = [], False
        for first, *others in events:
            if first.planned:
                phases.append(_Phase.PLAN)
            elif first.is_birth or (first.is_origin and not others):
                phases.append(_Phase.BIRTH)
            elif first.is_death and not begun:
                phases.append(_Phase.DEATH)
            elif first.occurrence.event.present and not first.occurrence.event.period and dated:
                phases.append(_Phase.PRESENT)
            else:
                phases.append(_Phase.PAST)
                begun = True
        return phases

    def _after_predecessors(self, events: list[str], stops: dict[str, _Stop]) -> Iterator[str]:
        """``events`` in their own order, except that each waits for those that must come before it."""

        def phase(event: str) -> _Phase:
            return stops[event].phase if event in stops else _Phase.PAST

        met: set[str] = set()
        stack = [(event, False) for event in reversed(events)]
        while stack:
            event, ready = stack.pop()
            if ready:
                yield event
            elif event not in met:
                met.add(event)
                earlier = (
                    each for each in reversed(self._earlier.get(event, ())) if phase(each) <= phase(event)
                )
                stack += [(event, True), *((each, False) for each in earlier)]


def in_order(stories: Sequence[list[_Stop]]) -> Iterator[Sighting]:
    """The stops of several documents as one story, in which each keeps its own order.

    Those of one date go by what connects them, and then by the times of their documents.
    """
    runs = [deque(stops) for stops in stories if stops]

    def entry(index: int) -> tuple[datetime, datetime, str, int]:
        stop = runs[index][0]
        return stop.moment, stop.written, stop.sightings[0].claim.quote, index

    heap = sorted(map(entry, range(len(runs))))
    here: set[str] = set()
    while heap:
        tied = [heapq.heappop(heap)]
        while heap and heap[0][0] == tied[0][0] and len(tied) < _RIVALS:
            tied.append(heapq.heappop(heap))
        *_, index = tied.pop(_next([runs[each[-1]][0] for each in tied], here))
        stop = runs[index].popleft()
        for each in (*tied, *([entry(index)] if runs[index] else ())):
            heapq.heappush(heap, each)
        if stop.phase is not _Phase.PLAN and any(each.present for each in stop.sightings):
            here = {each.place.iri for each in stop.sightings if is_yes(each.outcome)}
        yield from stop.sightings


def _next(stops: list[_Stop], here: set[str]) -> int:
    """Which of the stops of one date comes first. They are in the order in which they were written."""
    left = set().union(*(stop.left for stop in stops))
    reached = set().union(*(stop.reached for stop in stops))

    def rank(stop: _Stop) -> tuple[bool, bool, bool, bool, bool, bool, bool]:
        current = stop.phase is _Phase.PRESENT
        return (
            stop.phase is not _Phase.BIRTH,
            stop.phase > _Phase.PRESENT or any(each.is_death for each in stop.sightings),
            current and stop.written > stops[0].written,
            here.isdisjoint(stop.starts_at),
            bool(here.isdisjoint(stop.left) and stop.left & reached),  # It waits for the arrival there.
            not stop.left and not (stop.reached & left and stop.starts_at),
            not stop.reached & left,
        )

    return min(range(len(stops)), key=lambda index: rank(stops[index]))


def _alternatives(contents: Contents) -> Iterator[LocationClaim]:
    """Claims without labels, for a participant at none of an event's several places: "in Rome or in Pisa"."""
    located = {
        (each.subject.iri, each.event.iri) for each in contents.claims if isinstance(each, LocationClaim)
    }
    venues = defaultdict(list)
    for claim in contents.claims:
        if isinstance(claim, EventClaim) and claim.happened:
            venues[claim.subject.iri].append(claim)
    for event, claims in venues.items():
        for entity in contents.events[event].participants if len(claims) > 1 else ():
            for claim in () if (entity, event) in located else claims:
                shared = {each.name: getattr(claim, each.name) for each in fields(PresenceClaim)}
                shared.update(subject=contents.entities[entity].node, event=claim.subject)
                yield LocationClaim(**shared)


def _as_told(sighting: Sighting) -> tuple[int, bool, bool]:
    return sighting.occurrence.event.span.start, sighting.movement != "from", sighting.movement == "to"


def _time_of_writing(contents: Contents) -> datetime:
    """When a document was written, in UTC if its offset is known. One without a date comes last."""
    if not contents.date:
        return datetime.max
    if len(contents.date) <= len("2021-05-03"):
        return datetime.fromisoformat(f"{contents.date}-01-01"[:10])
    moment = datetime.fromisoformat(contents.date)
    convertible = moment.tzinfo and datetime.min.year < moment.year < datetime.max.year
    return (moment.astimezone(UTC) if convertible else moment).replace(tzinfo=None)
