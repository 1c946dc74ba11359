"""The "not there" facts that a store entails but, as they are quadratically many, does not hold.

Who is not in a place is in none of its parts. An individual who is in a place is, at that anchor of that
event, in no place discrete from it, and probably in no merely different one, such as another room.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from pyoxigraph import NamedNode

from spatialkg.extract.annotation import Anchor, Certainty
from spatialkg.extract.certainty import denial, is_certain, is_yes
from spatialkg.kg.claims.meaning import may_nest
from spatialkg.kg.naming import fact_iri, number
from spatialkg.kg.snapshot import Snapshot
from spatialkg.ontology.terms import GEO, PROV, RDF, SKG

__all__ = ["Absence", "absence_of", "absences"]

_FACT = re.compile(r"(.+#entity-[0-9]+)-(?:before|during|after)-event-[0-9]+-([0-7][0-9a-f]{15})")


@dataclass(frozen=True, slots=True)
class Absence:
    """An entailed location fact whose certainty is certNO or probNO."""

    entity: str
    place: str
    event: str
    anchor: Anchor
    certainty: Certainty
    claim: str
    """The location claim that it follows from."""

    @property
    def iri(self) -> str:
        """The IRI that it would have if it were stored."""
        return fact_iri(self.entity, self.event, self.anchor, self.place)

    def properties(self) -> list[tuple[NamedNode, NamedNode]]:
        """Its predicates and objects."""
        return [
            (RDF.type, SKG.LocationFact),
            (SKG.origin, SKG.inferred),
            (SKG.entity, NamedNode(self.entity)),
            (SKG.place, NamedNode(self.place)),
            (SKG.event, NamedNode(self.event)),
            (SKG.anchor, getattr(SKG, self.anchor)),
            (SKG.certainty, getattr(SKG, self.certainty)),
            (PROV.wasDerivedFrom, NamedNode(self.claim)),
        ]


class _Stated(NamedTuple):
    place: str
    label: Certainty
    claim: str


def absences(
    snapshot: Snapshot, entities: Iterable[str] | None = None, places: Iterable[str] | None = None
) -> Iterator[Absence]:
    """The unstored facts about some entities and places, or about all."""
    finder = _Finder(snapshot, None if places is None else set(places))
    for entity in finder.subjects(RDF.type, SKG.Entity.value) if entities is None else entities:
        yield from finder.of(entity)


def absence_of(snapshot: Snapshot, iri: str) -> Absence | None:
    """The unstored fact with an IRI, if there is one."""
    if (match := _FACT.fullmatch(iri)) and (place := snapshot.iri(int(match[2], 16))):
        return next((each for each in absences(snapshot, [match[1]], [place]) if each.iri == iri), None)
    return None


class _Finder:
    def __init__(self, snapshot: Snapshot, places: set[str] | None) -> None:
        self._snapshot, self._places = snapshot, places
        self._parts, self._discrete, self._different = map(
            cache, (self._within, self._apart, self._other_rooms)
        )

    def subjects(self, term: NamedNode, object: str) -> list[str]:
        quads = self._snapshot.rdf.quads_for_pattern(None, term, NamedNode(object))
        return sorted(str(quad.subject)[1:-1] for quad in quads)

    def of(self, entity: str) -> Iterator[Absence]:
        stored: dict[tuple[str, Anchor], set[str]] = {}
        stated: dict[tuple[str, Anchor], list[_Stated]] = {}
        for fact in self.subjects(SKG.entity, entity):
            about = self._about(fact)
            key = about[SKG.event], Anchor(about[SKG.anchor].removeprefix(SKG.iri))
            stored.setdefault(key, set()).add(about[SKG.place])
            if about[SKG.origin] == SKG.accepted.value:
                label = Certainty(about[SKG.certainty].removeprefix(SKG.iri))
                stated.setdefault(key, []).append(
                    _Stated(about[SKG.place], label, about[PROV.wasDerivedFrom])
                )
        individual = any(
            self._holds(entity, RDF.type, kind.value) for kind in (SKG.Person, SKG.PhysicalObject)
        )
        for (event, anchor), facts in stated.items():
            best: dict[str, tuple[Certainty, str]] = {}
            for place, label, claim in self._denials(facts, individual=individual):
                if place not in best or (is_certain(label) and not is_certain(best[place][0])):
                    best[place] = label, claim
            for place in sorted(best.keys() - stored[event, anchor]):
                yield Absence(entity, place, event, anchor, *best[place])

    def _denials(self, facts: list[_Stated], *, individual: bool) -> Iterator[_Stated]:
        present = [each for each in facts if is_yes(each.label)]
        # An event in two discrete places is a journey or a list, and so no instant.
        instant = not any(
            self._snapshot.separation(one.place, other.place) for one in present for other in present
        )
        for place, label, claim in facts:
            if not is_yes(label):
                yield from (_Stated(part, label, claim) for part in self._parts(place))
            elif individual and instant:
                yield from (_Stated(other, denial(label), claim) for other in self._discrete(place))
                yield from (_Stated(other, Certainty.PROB_NO, claim) for other in self._different(place))

    def _within(self, place: str) -> list[str]:
        if self._places is None:
            return self.subjects(GEO.sfWithin, place)
        return [other for other in self._places if self._holds(other, GEO.sfWithin, place)]

    def _apart(self, place: str) -> list[str]:
        if self._places is None:
            return [other for other, _ in self._snapshot.separated(place)]
        return [other for other in self._places if self._snapshot.separation(place, other)]

    def _other_rooms(self, place: str) -> list[str]:
        """The places of the same document that are neither known nor likely to overlap this one."""
        return [
            other
            for other, *types in self._snapshot.ledger.places.siblings(number(place))
            if (self._places is None or other in self._places)
            and not may_nest(*types)
            and not self._holds(place, SKG.sharesPartWith, other)
        ]

    def _about(self, node: str) -> dict[NamedNode, str]:
        quads = self._snapshot.rdf.quads_for_pattern(NamedNode(node), None, None)
        return {quad.predicate: str(quad.object)[1:-1] for quad in quads}

    def _holds(self, subject: str, term: NamedNode, object: str) -> bool:
        return any(
            True for _ in self._snapshot.rdf.quads_for_pattern(NamedNode(subject), term, NamedNode(object))
        )
