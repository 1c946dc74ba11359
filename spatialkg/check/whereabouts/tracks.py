"""One entity's sightings, and where they leave it.

That someone stays put is at most probable, and ends at their next move.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, groupby

from spatialkg.check.knowledge import Bearer, Knowledge
from spatialkg.check.whereabouts.sightings import Sighting, in_order
from spatialkg.extract.annotation import Certainty, EntityKind, Period
from spatialkg.extract.certainty import at_most_probable, denial, is_yes
from spatialkg.extract.time.periods import is_instant, period_at
from spatialkg.kg.claims import Node
from spatialkg.kg.claims.contents import INDIVIDUALS
from spatialkg.kg.claims.meaning import may_nest
from spatialkg.kg.presence.bearers import bearers
from spatialkg.reason import rcc

__all__ = ["Finding", "Track", "tracks_of"]

Finding = tuple[Certainty, Sighting | None]
"""Whether an entity is at a place, and the sighting that decides it."""

_UNKNOWN: Finding = Certainty.UNK, None
_DOUBTFUL = 0.5
_STATES = ("be", "stay", "remain", "live", "work", "hold", "detain", "imprison")
_JOURNEYS = ("be", "go", "visit", "travel", "come", "enter", "reach", "arrive")
_NOW = ("is", "are", "am", "'s", "’s", "'re", "’re", "'m", "’m", "remains", "stands", "lies")
_FROM_A_DATE = re.compile(r"\bfrom\s+(\w+\.?\s+)?\d", re.IGNORECASE)


@dataclass(frozen=True)
class Track:
    """The sightings of one entity, or of several that are declared the same, earliest first."""

    name: str
    entities: tuple[str, ...]
    """Their IRIs."""
    kind: EntityKind
    sightings: tuple[Sighting, ...]
    knowledge: Knowledge = field(repr=False, compare=False)
    types: dict[str, str | None] = field(repr=False, compare=False)
    """The SpatialML types of its documents' places."""

    @property
    def documents(self) -> list[str]:
        """The ids of the documents that tell of it."""
        return sorted({sighting.claim.document for sighting in self.sightings})

    def last_seen(self, before: Period | None = None) -> Sighting | None:
        """The sighting at whose place it probably still is: in the end, or as ``before`` begins."""
        denied: list[Node] = []
        for event in reversed(self._events(self._accepted if before is None else self._up_to(before))):
            staying = [each for each in event if is_yes(each.outcome)]
            staying = [each for each in staying if not any(self._within(each.place, out) for out in denied)]
            if staying:
                return self.innermost(staying)[-1]
            if any(each.present for each in event):
                return None
            denied += [each.place for each in event]
        return None

    def innermost(self, sightings: Sequence[Sighting]) -> list[Sighting]:
        """Those whose place holds no other's: Kisumu rather than Kenya."""
        return [
            one
            for one in sightings
            if not any(
                self._within(other.place, one.place) and not self._within(one.place, other.place)
                for other in sightings
            )
        ]

    def now(self, place: Bearer, before: Period | None = None) -> Finding:
        """Whether it is at ``place`` in the end, or as the period ``before`` begins."""
        events = self._events(self._accepted if before is None else self._up_to(before))
        for age, event in enumerate(reversed(events)):
            current = age == 0 and before is None and event[0].claim.event.label.lower() in _NOW
            said = [(self._leaves(each, place, current=current), each) for each in event]
            for label, sighting in sorted(said, key=lambda finding: not is_yes(finding[0])):
                if label is not Certainty.UNK:
                    return label if current else at_most_probable(label), sighting
            if any(each.present and not self._may_hold(each.place, place) for each in event):
                break
        return _UNKNOWN

    def during(self, place: Bearer, period: Period | None) -> list[Finding]:
        """What bears on whether it was at ``place`` at some time in ``period``, or ever."""
        found = [(self._shows(each, place, period), each) for each in self._accepted]
        carried = [self.now(place, period)] if period else []
        return [finding for finding in (*found, *carried) if finding[0] is not Certainty.UNK]

    @cached_property
    def _accepted(self) -> list[Sighting]:
        return [sighting for sighting in self.sightings if not sighting.disputed]

    @property
    def _individual(self) -> bool:
        return self.kind in INDIVIDUALS

    @staticmethod
    def _events(sightings: Sequence[Sighting]) -> list[list[Sighting]]:
        return [list(event) for _, event in groupby(sightings, key=lambda each: each.claim.event.iri)]

    def _up_to(self, period: Period) -> list[Sighting]:
        """The sightings before a period; none if an undated move may have come before it too."""
        earlier: list[Sighting] = []
        for sighting in self._accepted:
            if sighting.period and sighting.period.earliest >= period.earliest:
                break
            earlier.append(sighting)
        while earlier and not (earlier[-1].period and earlier[-1].period.latest <= period.earliest):
            if earlier.pop().movement in ("to", "from") or not earlier or not self._stays(earlier[-1]):
                return []
        return earlier

    def _stays(self, sighting: Sighting) -> bool:
        """Whether the sighting after this one is at the same place."""
        following = self._accepted[self._accepted.index(sighting) + 1]
        return self._within(following.place, sighting.place) or self._within(sighting.place, following.place)

    def _leaves(self, sighting: Sighting, place: Bearer, *, current: bool) -> Certainty:
        """What a sighting says of ``place`` once its event is over or, if that is ``current``, meanwhile."""
        label = sighting.claim.during if current else sighting.outcome
        seen = self.knowledge.bearer(sighting.place)
        if not is_yes(label):
            return label if self._lies_in(place, seen) else Certainty.UNK
        if self._lies_in(seen, place):
            return self._carried_up(sighting, place, label)
        if not self._individual or self._may_hold(sighting.place, place):
            return Certainty.UNK
        return (
            denial(label)
            if rcc.entails(self.knowledge.relation(seen, place), rcc.DISCRETE)
            else Certainty.PROB_NO
        )

    def _shows(self, sighting: Sighting, place: Bearer, period: Period | None) -> Certainty:
        seen, own = self.knowledge.bearer(sighting.place), sighting.period
        if not sighting.present:
            return (
                sighting.claim.during
                if _denies(sighting, period) and self._lies_in(place, seen)
                else Certainty.UNK
            )
        at_once = own and period and is_instant(own) and is_instant(period) and own.start == period.start
        if self._lies_in(seen, place):
            within = own and period and (_covers(period, own) or _lasts_through(sighting, own, period))
            if period is None or within or at_once:
                label = Certainty.CERT_YES if sighting.certain else Certainty.PROB_YES
                return self._carried_up(sighting, place, label)
            return Certainty.UNK
        # Only an instant excludes another place: one can be in two towns on one day.
        if at_once:
            apart = self._individual and rcc.entails(self.knowledge.relation(seen, place), rcc.DISCRETE)
            return denial(sighting.claim.during) if apart and is_yes(sighting.claim.during) else Certainty.UNK
        return Certainty.UNK

    def _carried_up(self, sighting: Sighting, place: Bearer, label: Certainty) -> Certainty:
        """An inference is no surer than the reading of the place's name, nor than its containment."""
        seen = self.knowledge.bearer(sighting.place)
        sure = seen == place or (
            sighting.claim.confidence >= _DOUBTFUL
            and rcc.entails(self.knowledge.relation(seen, place), rcc.PART)
        )
        return label if sure else at_most_probable(label)

    def _lies_in(self, inner: Bearer, outer: Bearer) -> bool:
        return inner == outer or (
            self.knowledge.lies_in(inner, outer) and not _sprawls(inner, outer, self.knowledge)
        )

    def _within(self, inner: Node, outer: Node) -> bool:
        return self._lies_in(self.knowledge.bearer(inner), self.knowledge.bearer(outer))

    def _may_hold(self, node: Node, place: Bearer) -> bool:
        """Whether being at the one leaves being at the other open, as "the city" and "the kitchen" do."""
        seen = self.knowledge.bearer(node)
        relation = self.knowledge.relation(seen, place)
        if rcc.entails(relation, rcc.DISCRETE):
            return False
        types = (each.entry.type if each.entry else self.types.get(each.iri) for each in (seen, place))
        return rcc.entails(relation, rcc.SHARES_PART) or may_nest(*types)


def tracks_of(knowledge: Knowledge, name: str, *, merge: bool = False) -> list[Track]:
    """The track of each entity that ``name`` could mean; with ``merge``, one track for all of them."""
    records = knowledge.records
    groups = bearers(records, name) if records else []
    if not (records and groups):
        return []
    disputed = {claim for finding in records.ledger.findings() for claim in finding.disputed}
    tracks = []
    for group in [list(chain.from_iterable(groups))] if merge else groups:
        documents = [records.contents(iri) for iri in dict.fromkeys(iri.partition("#")[0] for iri in group)]
        members = [
            contents.entities[iri] for contents in documents for iri in group if iri in contents.entities
        ]
        fullest = max(members, key=lambda member: len(member.node.label))
        types = {iri: site.type for contents in documents for iri, site in contents.sites.items()}
        sightings = tuple(in_order(documents, set(group), disputed))
        tracks.append(Track(fullest.node.label, tuple(group), fullest.kind, sightings, knowledge, types))
    return [track for track in tracks if track.sightings]


def _sprawls(inner: Bearer, outer: Bearer, knowledge: Knowledge) -> bool:
    """The Nile is "in" Egypt, but one who is on the Nile need not be."""
    return bool(inner.entry and inner.entry.kind.sprawls) and not rcc.entails(
        knowledge.relation(inner, outer), rcc.PART
    )


def _covers(outer: Period, inner: Period) -> bool:
    return outer.covers(inner)


def _lasts_through(sighting: Sighting, own: Period, period: Period) -> bool:
    """Who stayed "from 3 to 7 May" was there on each of those days, though not at each hour."""
    whole_units = _covers(period, period_at(period.earliest, own.granularity))
    lasting = sighting.verb in _STATES and is_yes(sighting.claim.during)
    return (
        lasting and whole_units and _covers(own, period) and bool(_FROM_A_DATE.search(sighting.claim.quote))
    )


def _denies(sighting: Sighting, period: Period | None) -> bool:
    """Whether an absence holds throughout a period: "was not in Lima on 3 May", "never went to Lima"."""
    if sighting.period:
        return sighting.verb == "be" and period is not None and _covers(sighting.period, period)
    event = sighting.claim.event.label
    never = re.search(rf"\bnever\s+(\w+\s+)?{re.escape(event)}\b", sighting.claim.quote, re.IGNORECASE)
    if never and sighting.verb in _JOURNEYS:
        return period is None
    return period is None and event.lower() in ("was", "were")
