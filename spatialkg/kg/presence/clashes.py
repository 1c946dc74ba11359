"""Whereabouts that cannot both be true.

An individual cannot be in two discrete places at one instant, and nothing can be in a place while it is
not in one that holds it. Two towns on one day are no clash, and nor are two places of one event: that
is a path or a list. All that clashes at one time is one conflict.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, TypeVar

from spatialkg.extract.annotation import Certainty
from spatialkg.extract.time.periods import is_instant
from spatialkg.kg.claims import NEAR_TIE, Conflict, LocationClaim, OrderClaim
from spatialkg.kg.claims.statement import Basis, Finding, Statement
from spatialkg.kg.identifiers import folded, number
from spatialkg.kg.ledger.whereabouts import Fix
from spatialkg.kg.presence.durations import denies_throughout, may_be_a_moment, period_in_words, whole_period
from spatialkg.kg.presence.identities import classes, parties
from spatialkg.kg.presence.rules import Rules
from spatialkg.reason import rcc

if TYPE_CHECKING:
    from spatialkg.kg.claims.contents import Contents
    from spatialkg.kg.records import Records

__all__ = ["certain_clashes", "fixes_of", "possible_conflicts", "shared_time"]

K = TypeVar("K", bound=Hashable)

_CLOCK = " "
"""Starts the key of a moment that is a time of day, and sorts it before any IRI."""
_EXPLAINED = 10
"""How many pairs of a conflict's places are shown to be apart."""


def fixes_of(contents: "Contents") -> list[Fix]:
    """A document's certain whereabouts that have a date, or that share their moment with another."""
    moments = _moments(contents)
    fixes = []
    for claim in contents.claims:
        if isinstance(claim, LocationClaim) and _is_fixed(claim):
            entity, occurrence = contents.entities[claim.subject.iri], contents.events[claim.event.iri]
            throughout = denies_throughout(claim, occurrence.event)
            period = whole_period(occurrence) if throughout else occurrence.event.period
            fixes.append(
                Fix(
                    number(contents.iri),
                    claim.iri,
                    claim.subject.iri,
                    folded(claim.subject.label) if entity.named else None,
                    number(claim.object.iri),
                    claim.event.iri,
                    claim.during is Certainty.CERT_YES,
                    entity.individual,
                    throughout,
                    moments[claim.event.iri],
                    period.earliest.isoformat() if period else "",
                    period.latest.isoformat() if period else "",
                    claim.origin,
                    claim.confidence,
                )
            )
    shared = Counter(each.moment for each in fixes)
    return [each for each in fixes if each.start or shared[each.moment] > 1]


def certain_clashes(records: "Records") -> Iterator[Finding]:
    """The clashes of one entity, or of entities declared to be one. The weaker claims are set aside."""
    first, rules = _parties(records), Rules(records)
    for fixes in _grouped(records.ledger.whereabouts.fixes(), lambda fix: first.get(fix.entity, fix.entity)):
        yield from _Clashes(rules, fixes).findings()


def possible_conflicts(records: "Records") -> list[Conflict]:
    """The clashes that there would be if namesakes in different documents were one. They dispute nothing."""
    first, rules = _parties(records), Rules(records)
    named = (fix for fix in records.ledger.whereabouts.fixes() if fix.namesake)
    findings = (
        finding._replace(disputed=frozenset())
        for fixes in _grouped(named, lambda fix: fix.namesake)
        for finding in _Clashes(rules, fixes, lambda fix: first.get(fix.entity, fix.document)).findings()
    )
    return [replace(each, possible=True) for each in records.conflicts(findings)]


def shared_time(conflict: Conflict) -> str | None:
    """The narrowest time that the claims of a clash speak of, in words; None if they have no date."""
    periods = (each.period for each in conflict.claims if isinstance(each, LocationClaim))
    period = min(filter(None, periods), key=lambda each: each.latest - each.earliest, default=None)
    return period_in_words(period) if period else None


class _Clashes:
    """The clashes among the fixes of one entity. Those of one ``source`` never clash with each other.

    Each fix is held against the strongest that contradicts it, and not against all, so the work is linear.
    """

    def __init__(
        self, rules: Rules, fixes: list[Fix], source: Callable[[Fix], Hashable] | None = None
    ) -> None:
        self._rules, self._source = rules, source
        told = {(each.document, each.moment, each.place, each.present) for each in fixes}
        self._support = Counter(key[1:] for key in told)
        self._fixes = sorted(fixes, key=lambda fix: (self._rank(fix), fix.claim), reverse=True)

    def findings(self) -> Iterator[Finding]:
        pairs = list(self._pairs())
        components = classes(pairs)
        component_of = {fix: index for index, members in enumerate(components) for fix in members}
        for linked in _grouped(pairs, lambda pair: component_of[pair[0]]):
            statements = sorted({_between(*pair) for pair in linked})[:_EXPLAINED]
            claims = sorted({fix.claim for pair in linked for fix in pair})
            lost = frozenset(fix.claim for fix, rival in linked if self._yields(fix, rival))
            yield Finding(tuple(statements), claims=tuple(claims), disputed=lost)

    def _rank(self, fix: Fix) -> tuple[tuple[int, int], float]:
        return (fix.origin, self._support[fix.moment, fix.place, fix.present]), fix.confidence

    def _yields(self, fix: Fix, rival: Fix) -> bool:
        tier, score = self._rank(rival)
        return self._rank(fix) <= (tier, score + NEAR_TIE)

    def _pairs(self) -> Iterator[tuple[Fix, Fix]]:
        for together in _grouped(self._fixes, lambda fix: fix.moment):
            yield from self._against(together, together)
        dated = [(fix.start, rank) for rank, fix in enumerate(self._fixes) if fix.present and fix.start]
        dated.sort()
        lasting = (fix for fix in self._fixes if fix.throughout and fix.start)
        for away in _grouped(lasting, lambda fix: (fix.start, fix.end)):
            first, last = (bisect_left(dated, (bound,)) for bound in (away[0].start, away[0].end))
            begun = (self._fixes[rank] for rank in sorted(rank for _, rank in dated[first:last]))
            there = [fix for fix in begun if fix.end <= away[0].end]
            yield from self._against(there, away)
            yield from self._against(away, there)

    def _against(self, fixes: list[Fix], rivals: list[Fix]) -> Iterator[tuple[Fix, Fix]]:
        """Each of ``fixes`` with the first of ``rivals`` that it clashes with."""
        by_saying: defaultdict[Hashable, dict[Hashable, Fix]] = defaultdict(dict)
        leading = []
        for rival in rivals:
            # Of those that say one thing, two of different sources or events can speak for the rest.
            alike = by_saying[rival.place, rival.present, rival.individual]
            key = self._source(rival) if self._source else rival.event
            if len(alike) < 2 and alike.setdefault(key, rival) is rival:
                leading.append(rival)
        for fix in fixes:
            if found := next((each for each in leading if self._clash(fix, each)), None):
                yield fix, found

    def _clash(self, one: Fix, other: Fix) -> bool:
        if not (one.present or other.present) or (self._source and self._source(one) == self._source(other)):
            return False
        if not (one.present and other.present):
            there, away = (one, other) if one.present else (other, one)
            return self._rules.within(there.place, away.place)
        if not (one.individual and other.individual) or one.event == other.event:
            return False
        return self._rules.apart(one.place, other.place) and (
            not one.moment.startswith(_CLOCK) or self._rules.share_the_clock(one.place, other.place)
        )


def _is_fixed(claim: LocationClaim) -> bool:
    """Whether it is sure of its event's own time. Who arrives at noon may well be there at noon."""
    absent = claim.during is Certainty.CERT_NO and not claim.affirms
    return (claim.during is Certainty.CERT_YES or absent) and not claim.near


def _between(one: Fix, other: Fix) -> Statement:
    """The relation of their places that makes two fixes clash."""
    there, away = (one, other) if one.present else (other, one)
    return Statement.of(there.place, away.place, rcc.DISCRETE if away.present else rcc.PART, Basis.INFERENCE)


def _moments(contents: "Contents") -> dict[str, str]:
    """A key for each event's instant, shared by those at one time of day or said to be simultaneous."""
    groups = [[iri] for iri in contents.events]
    for iri, occurrence in contents.events.items():
        if (period := occurrence.event.period) and period.start and period.end and is_instant(period):
            groups.append([iri, _CLOCK + period.start.isoformat()])
    for claim in contents.claims:
        if isinstance(claim, OrderClaim) and claim.relations == {"="}:
            ends = [claim.subject.iri, claim.object.iri]
            if may_be_a_moment(*(contents.events[end].event for end in ends)):
                groups.append(ends)
    return {member: key for members in classes(groups) for key in [min(members)] for member in members}


def _parties(records: "Records") -> dict[str, Hashable]:
    return {member: party[0] for party in parties(records.ledger) for member in party}


def _grouped(items: Iterable[K], key: Callable[[K], Hashable]) -> list[list[K]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return list(groups.values())
