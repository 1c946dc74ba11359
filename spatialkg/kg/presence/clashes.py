"""Whereabouts that cannot both be true.

An individual cannot be in two discrete places at one instant, and nothing can be in a place while it is
not in one that holds it. Two towns on one day are no clash, and nor are two places of one event: that
is a path or a list.
"""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from itertools import combinations, product
from typing import TYPE_CHECKING, NamedTuple

from spatialkg.extract.annotation import Certainty, Granularity
from spatialkg.extract.certainty import is_certain, is_yes
from spatialkg.kg.claims import NEAR_TIE, LocationClaim, OrderClaim
from spatialkg.kg.closure.statements import Basis, Statement
from spatialkg.kg.conflicts import Finding
from spatialkg.kg.naming import folded, number
from spatialkg.kg.presence.identities import classes, parties
from spatialkg.reason import rcc

if TYPE_CHECKING:
    from spatialkg.kg.contents import Contents
    from spatialkg.kg.store.records import Records

__all__ = ["certain_clashes", "possible_clashes", "record_sightings"]

_CLOCK = (Granularity.HOUR, Granularity.MINUTE)


class _Sighting(NamedTuple):
    document: int
    claim: str
    entity: str
    namesake: str | None
    place: int
    event: str
    present: bool
    individual: bool
    throughout: bool
    """Whether it denies a state ("was not in"), and so covers its whole period."""
    moment: str
    start: str | None
    end: str | None
    origin: int
    confidence: float


def record_sightings(db: sqlite3.Connection, contents: "Contents") -> None:
    """Keep a document's certain whereabouts that have a date, or that share their moment with another."""
    moments = _moments(contents)
    sightings = []
    for claim in contents.claims:
        if isinstance(claim, LocationClaim) and is_certain(claim.during):
            entity, event = contents.entities[claim.subject.iri], contents.events[claim.event.iri].event
            sightings.append(
                _Sighting(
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
                    event.period.start.isoformat() if event.period else None,
                    event.period.end.isoformat() if event.period else None,
                    claim.origin,
                    claim.confidence,
                )
            )
    shared = Counter(each.moment for each in sightings)
    rows = [each for each in sightings if each.start or shared[each.moment] > 1]
    db.executemany(f"INSERT INTO sightings VALUES ({', '.join('?' * len(_Sighting._fields))})", rows)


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


def possible_clashes(records: "Records") -> Iterator[Finding]:
    """The clashes that there would be if namesakes in different documents were one. They dispute nothing."""
    party = _party_of(records)
    for group in _groups(records, lambda sighting: sighting.namesake):
        for (first, second), finding in _clashes(records, group):
            if first.document != second.document and party(first) != party(second):
                yield finding


def _moments(contents: "Contents") -> dict[str, str]:
    """A key for each event's instant, shared by those at one time of day or said to be simultaneous."""
    groups = [[iri] for iri in contents.events]
    for iri, occurrence in contents.events.items():
        if (period := occurrence.event.period) and period.granularity in _CLOCK:
            groups.append([iri, f" {period.start.isoformat()}"])  # The space sorts it before any IRI.
    for claim in contents.claims:
        if isinstance(claim, OrderClaim) and claim.relations == {"="}:
            groups.append([claim.subject.iri, claim.object.iri])
    return {member: key for members in classes(groups) for key in [min(members)] for member in members}


def _party_of(records: "Records") -> Callable[[_Sighting], str]:
    first = {member: party[0] for party in parties(records.db) for member in party}
    return lambda sighting: first.get(sighting.entity, sighting.entity)


def _groups(records: "Records", key: Callable[[_Sighting], str | None]) -> list[list[_Sighting]]:
    groups = defaultdict(list)
    for sighting in map(_Sighting._make, records.db.execute("SELECT * FROM sightings")):
        groups[key(sighting)].append(sighting)
    return [group for name, group in groups.items() if name and len(group) > 1]


def _clashes(
    records: "Records", group: list[_Sighting]
) -> Iterator[tuple[tuple[_Sighting, _Sighting], Finding]]:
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


def _simultaneous(group: list[_Sighting]) -> Iterator[tuple[_Sighting, _Sighting]]:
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
