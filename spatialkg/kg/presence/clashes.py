"""Whereabouts that cannot both be true.

An individual cannot be in two discrete places at one instant, and nothing can be in a place while it is
not in one that holds it. Two towns on one day are no clash, and nor are two places of one event: that
is a path or a list.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import combinations, product
from typing import TYPE_CHECKING

from spatialkg.extract.annotation import Certainty, Granularity
from spatialkg.extract.certainty import is_certain, is_yes
from spatialkg.kg.claims import NEAR_TIE, Conflict, LocationClaim, OrderClaim
from spatialkg.kg.claims.statement import Basis, Finding, Statement
from spatialkg.kg.ledger.whereabouts import Sighting
from spatialkg.kg.naming import folded, number
from spatialkg.kg.presence.identities import classes, parties
from spatialkg.reason import rcc

if TYPE_CHECKING:
    from spatialkg.kg.claims.contents import Contents
    from spatialkg.kg.records import Records

__all__ = ["certain_clashes", "possible_conflicts", "sightings_of"]

_CLOCK = (Granularity.HOUR, Granularity.MINUTE)


def sightings_of(contents: "Contents") -> list[Sighting]:
    """A document's certain whereabouts that have a date, or that share their moment with another."""
    moments = _moments(contents)
    sightings = []
    for claim in contents.claims:
        if isinstance(claim, LocationClaim) and is_certain(claim.during):
            entity, event = contents.entities[claim.subject.iri], contents.events[claim.event.iri].event
            sightings.append(
                Sighting(
                    number(contents.iri),
                    claim.iri,
                    claim.subject.iri,
                    folded(claim.subject.label) if entity.named else None,
                    number(claim.object.iri),
                    claim.event.iri,
                    claim.during is Certainty.CERT_YES,
                    entity.individual,
                    event.lemma == "be" and not any(map(is_yes, claim.labels.values())),
                    moments[claim.event.iri],
                    event.period.earliest.isoformat() if event.period else None,
                    event.period.latest.isoformat() if event.period else None,
                    claim.origin,
                    claim.confidence,
                )
            )
    shared = Counter(each.moment for each in sightings)
    return [each for each in sightings if each.start or shared[each.moment] > 1]


def certain_clashes(records: "Records") -> Iterator[Finding]:
    """The clashes of one entity, or of entities declared to be one. The weaker claim is set aside."""
    party = _party_of(records)
    for group in _groups(records, party):
        support = Counter(
            key[1:] for key in {(each.document, each.moment, each.place, each.present) for each in group}
        )
        for pair, finding in _clashes(records, group):
            ranks = [
                ((each.origin, support[each.moment, each.place, each.present]), each.confidence)
                for each in pair
            ]
            (tier, score), _ = sorted(ranks)
            lost = (each for each, rank in zip(pair, ranks, strict=True) if rank <= (tier, score + NEAR_TIE))
            yield finding._replace(disputed=frozenset(each.claim for each in lost))


def possible_conflicts(records: "Records") -> list[Conflict]:
    """The clashes that there would be if namesakes in different documents were one. They dispute nothing."""
    return [replace(each, possible=True) for each in records.conflicts(_namesake_clashes(records))]


def _namesake_clashes(records: "Records") -> Iterator[Finding]:
    party = _party_of(records)
    for group in _groups(records, lambda sighting: sighting.namesake):
        for (first, second), finding in _clashes(records, group):
            if first.document != second.document and party(first) != party(second):
                yield finding


def _moments(contents: "Contents") -> dict[str, str]:
    """A key for each event's instant, shared by those at one time of day or said to be simultaneous."""
    groups = [[iri] for iri in contents.events]
    for iri, occurrence in contents.events.items():
        if (
            (period := occurrence.event.period)
            and period.start
            and period.end
            and period.granularity in _CLOCK
        ):
            groups.append([iri, f" {period.start.isoformat()}"])  # The space sorts it before any IRI.
    for claim in contents.claims:
        if isinstance(claim, OrderClaim) and claim.relations == {"="}:
            groups.append([claim.subject.iri, claim.object.iri])
    return {member: key for members in classes(groups) for key in [min(members)] for member in members}


def _party_of(records: "Records") -> Callable[[Sighting], str]:
    first = {member: party[0] for party in parties(records.ledger) for member in party}
    return lambda sighting: first.get(sighting.entity, sighting.entity)


def _groups(records: "Records", key: Callable[[Sighting], str | None]) -> list[list[Sighting]]:
    groups = defaultdict(list)
    for sighting in records.ledger.whereabouts.sightings():
        groups[key(sighting)].append(sighting)
    return [group for name, group in groups.items() if name and len(group) > 1]


def _clashes(
    records: "Records", group: list[Sighting]
) -> Iterator[tuple[tuple[Sighting, Sighting], Finding]]:
    for there, other in _simultaneous(group):
        entailment = records.entailment
        if not other.present:
            label = rcc.PART if other.place in entailment.above(there.place) else None
        elif there.individual and other.individual and there.event != other.event:
            label = rcc.DISCRETE if entailment.separation(there.place, other.place) else None
        else:
            label = None
        if label:
            between = Statement.of(there.place, other.place, label, Basis.INFERENCE)
            yield (there, other), Finding((between,), claims=tuple(sorted((there.claim, other.claim))))


def _simultaneous(group: list[Sighting]) -> Iterator[tuple[Sighting, Sighting]]:
    """Pairs that speak of one time, of which the first is a presence."""
    present = [each for each in group if each.present]
    by_moment = defaultdict(list)
    for sighting in sorted(group, key=lambda each: not each.present):
        by_moment[sighting.moment].append(sighting)
    for together in by_moment.values():
        yield from (pair for pair in combinations(together, 2) if pair[0].present)
    for there, away in product(present, [each for each in group if each.throughout]):
        if there.start and there.end and away.start and away.end and there.moment != away.moment:
            yield from [(there, away)] if away.start <= there.start and there.end <= away.end else ()
