"""One entity's sightings, and where they leave it.

That someone stays put is at most probable, and ends at their next move or their death. Places are given
by the ledger's numbers.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import groupby
from typing import TYPE_CHECKING

from spatialkg.extract.annotation import Certainty, EntityKind, Period, Stance
from spatialkg.extract.certainty import at_most_probable, is_yes
from spatialkg.kg.claims.contents import INDIVIDUALS, Occurrence, Participant
from spatialkg.kg.identifiers import folded
from spatialkg.kg.presence.chronology import Narrative, in_order
from spatialkg.kg.presence.durations import at_one_time_of_day, denies_throughout, lasts_through, whole_period
from spatialkg.kg.presence.entity_names import by_fullest_name, entities_named
from spatialkg.kg.presence.rules import Premise, Rules
from spatialkg.kg.presence.sightings import Sighting

if TYPE_CHECKING:
    from spatialkg.kg.records import Records

__all__ = ["Indication", "Track", "tracks_of"]

Indication = tuple[Certainty, Sighting]
"""Whether an entity is at a place, and the sighting that says so."""


@dataclass(frozen=True)
class Track:
    """The sightings of one entity, or of several that are declared the same, earliest first."""

    name: str
    entities: tuple[str, ...]
    """Their IRIs."""
    kind: EntityKind
    sightings: tuple[Sighting, ...]
    birth: Occurrence | None = field(repr=False)
    death: Occurrence | None = field(repr=False)
    rules: Rules = field(repr=False, compare=False)

    @property
    def documents(self) -> list[str]:
        """The ids of the documents that tell of it."""
        return sorted({sighting.claim.document for sighting in self.sightings})

    def last_seen(self, before: Period | None = None) -> Sighting | None:
        """The sighting at whose place it probably still is: in the end, or as ``before`` begins."""
        denials: list[Sighting] = []
        for event in reversed(self._events_before(before)):
            staying = [
                each
                for each in event
                if is_yes(each.outcome) and not any(self._lies_in(each, denial) for denial in denials)
            ]
            if staying:
                return self.innermost(staying)[-1]
            if any(each.present or each.undecided for each in event):
                return None
            denials += event
        return None

    def innermost(self, sightings: Sequence[Sighting]) -> list[Sighting]:
        """Those whose place holds no other's: Kisumu rather than Kenya."""
        return [
            one
            for one in sightings
            if not any(self._lies_in(other, one) and not self._lies_in(one, other) for other in sightings)
        ]

    def now(self, place: int, before: Period | None = None) -> Indication | None:
        """Whether it is at ``place`` in the end, or as the period ``before`` begins."""
        for age, event in enumerate(reversed(self._events_before(before))):
            if event[0].undecided:
                excluded = self.kind in INDIVIDUALS and all(
                    self.rules.excludes(each.locus, place) for each in event
                )
                return (Certainty.PROB_NO, event[0]) if excluded else None
            current = age == 0 and before is None and event[0].occurrence.event.present
            said = [
                Premise(each.claim.during if current else each.outcome, each.locus, each) for each in event
            ]
            if found := self.rules.conclude(said, place, individual=self.kind in INDIVIDUALS):
                return found.label if current else at_most_probable(found.label), found.source
            if any(each.present and self.rules.excludes(each.locus, place) for each in event):
                break
        return None

    def during(self, place: int, period: Period | None) -> list[Indication]:
        """What bears on whether it was at ``place`` at some time in ``period``, or ever."""
        found = [(self._shows(each, place, period), each) for each in self.accepted]
        found += self._elsewhere(place, period)
        found += filter(None, [self.now(place, period)] if period else ())
        return [each for each in found if each[0] is not Certainty.UNK]

    def outside_life(self, period: Period) -> Occurrence | None:
        """The birth that ``period`` wholly precedes, or the death that it wholly follows."""
        if self.birth and self.birth.period and period.latest <= self.birth.period.earliest:
            return self.birth
        if self.death and self.death.period and self.death.period.latest <= period.earliest:
            return self.death
        return None

    @cached_property
    def accepted(self) -> list[Sighting]:
        """The sightings that are not disputed."""
        return [sighting for sighting in self.sightings if not sighting.disputed]

    @cached_property
    def _events(self) -> list[list[Sighting]]:
        """The sightings of each event that is not just a plan."""
        actual = (each for each in self.accepted if not each.planned)
        return [list(event) for _, event in groupby(actual, key=lambda each: each.claim.event.iri)]

    def _events_before(self, period: Period | None) -> list[list[Sighting]]:
        """The events before a period, or all; none after its death, or if an undated move leaves doubt."""
        if period is None:
            return [] if self.death else self._events
        later = (n for n, (first, *_) in enumerate(self._events) if _begins_in_or_after(first, period))
        count = next(later, len(self._events))
        if self.death and not self._lives_to(period, seen_later=count < len(self._events)):
            return []
        earlier = self._events[:count]
        while earlier and not ((own := earlier[-1][0].period) and own.latest <= period.earliest):
            last = earlier.pop()
            if not earlier or not all(self._stays(earlier[-1][-1], each) for each in last):
                return []
        return earlier

    def _lives_to(self, period: Period, *, seen_later: bool) -> bool:
        died = self.death and self.death.period
        return period.earliest <= died.earliest if died else seen_later

    def _stays(self, earlier: Sighting, later: Sighting) -> bool:
        return later.movement in ("at", "not at") and (
            self._lies_in(later, earlier) or self._lies_in(earlier, later)
        )

    def _shows(self, sighting: Sighting, place: int, period: Period | None) -> Certainty:
        """What a sighting says, by itself, of a place and a time."""
        if not sighting.present:
            denied = _is_denied_throughout(sighting, period)
            return self.rules.implied(
                sighting.claim.during if denied else Certainty.UNK, sighting.locus, place
            )
        if period is not None and not _falls_in(sighting, period):
            return Certainty.UNK
        return self.rules.implied(sighting.presence, sighting.locus, place)

    def _elsewhere(self, place: int, period: Period | None) -> Iterator[Indication]:
        """Only an instant excludes another place: one can be in two towns on one day."""
        for event in self._events:
            if at_one_time_of_day(event[0].period, period):
                said = [
                    Premise(each.claim.during, each.locus, each)
                    for each in event
                    if is_yes(each.claim.during)
                ]
                found = self.rules.conclude(said, place, individual=self.kind in INDIVIDUALS)
                if found and not is_yes(found.label) and self.rules.share_the_clock(found.locus.place, place):
                    yield found.label, found.source

    def _lies_in(self, inner: Sighting, outer: Sighting) -> bool:
        return not outer.claim.near and self.rules.step(inner.locus, outer.locus.place) is not None


def tracks_of(records: "Records", name: str | None, *, merge: bool = False) -> list[Track]:
    """The track of each entity that ``name`` could mean, or of every entity if it is None.

    ``merge`` joins those whose names are the same, or short for just one fuller name.
    """
    groups, rules = entities_named(records, name), Rules(records)
    disputed = {claim for finding in records.ledger.whereabouts.findings() for claim in finding.disputed}

    @lru_cache(None if merge else 64)
    def narrative(document: str) -> Narrative:
        return Narrative(records.contents(document), disputed)

    def fullest(group: list[str]) -> Participant:
        members = (narrative(iri.partition("#")[0]).contents.entities[iri] for iri in group)
        return max(members, key=lambda member: len(member.node.label))

    if merge:
        groups = _merged(groups, list(map(fullest, groups)), unnamed_too=name is not None)
    tracks = []
    for group in groups:
        members: defaultdict[Narrative, list[str]] = defaultdict(list)
        for iri in group:
            members[narrative(iri.partition("#")[0])].append(iri)
        sightings = tuple(in_order([each.stops(iris) for each, iris in members.items()]))
        birth = _surest([one for each, iris in members.items() for iri in iris for one in each.births[iri]])
        death = _surest([one for each, iris in members.items() for iri in iris for one in each.deaths[iri]])
        entity = fullest(group)
        if sightings or birth or death:
            tracks.append(Track(entity.node.label, tuple(group), entity.kind, sightings, birth, death, rules))
    return tracks


def _merged(groups: list[list[str]], entities: list[Participant], *, unnamed_too: bool) -> list[list[str]]:
    """Unless they are asked for by name, the "police" of one document are not those of another."""
    fullest = by_fullest_name(each.node.label for each in entities if each.named)
    merged: defaultdict[tuple[bool, str], list[str]] = defaultdict(list)
    for group, entity in zip(groups, entities, strict=True):
        label = entity.node.label
        key = fullest[label] if entity.named else folded(label) if unnamed_too else group[0]
        merged[entity.named, key] += group
    return list(merged.values())


def _surest(occurrences: list[Occurrence]) -> Occurrence | None:
    """The best of the accounts of one birth or death."""
    return max(
        occurrences, key=lambda each: (each.stance is Stance.ASSERTED, bool(each.period)), default=None
    )


def _begins_in_or_after(sighting: Sighting, period: Period) -> bool:
    return sighting.period is not None and sighting.period.earliest >= period.earliest


def _falls_in(sighting: Sighting, period: Period) -> bool:
    """Whether a presence is, at least in part, within a period."""
    own = sighting.period
    if own is None:
        return False
    stayed = is_yes(sighting.claim.during) and lasts_through(sighting.occurrence, period)
    return period.covers(own) or stayed or at_one_time_of_day(own, period)


def _is_denied_throughout(sighting: Sighting, period: Period | None) -> bool:
    """Whether an absence holds for a whole period or, without one, for all time."""
    if not denies_throughout(sighting.claim, sighting.occurrence.event):
        return False
    if sighting.period is None or period is None:
        return sighting.period is period
    whole = whole_period(sighting.occurrence)
    return whole is not None and whole.covers(period)
