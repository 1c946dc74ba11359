"""Where entities were not: what a store entails but, as it is quadratic, does not hold."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from pyoxigraph import NamedNode

from spatialkg.extract.annotation import Anchor, Certainty
from spatialkg.extract.certainty import is_no, is_yes
from spatialkg.kg.claims import LocationClaim
from spatialkg.kg.claims.claimset import Referent
from spatialkg.kg.identifiers import fact_iri, number
from spatialkg.kg.presence.rules import Locus, PlaceContext, Premise, Rules
from spatialkg.ontology.terms import RDF, SKG

if TYPE_CHECKING:
    from spatialkg.kg.records import Records

__all__ = ["Absence", "Absences"]

_IRI = re.compile(r"(.+#entity-[0-9]+)-(?:before|during|after)-event-[0-9]+-([0-7][0-9a-f]{15})-absence")
_Said = dict[tuple[str, Anchor], list[Premise[str]]]
"""What claims, given by their IRIs, say of one entity at each anchor of each event."""


@dataclass(frozen=True, slots=True)
class Absence:
    """That an entity is certainly or probably not at a place, at one anchor of an event."""

    entity: str
    place: str
    event: str
    anchor: Anchor
    certainty: Certainty
    claim: str
    """The location claim that it follows from."""

    @property
    def iri(self) -> str:
        """Its IRI in the answer to a query."""
        return f"{fact_iri(self.entity, self.event, self.anchor, self.place)}-absence"

    def properties(self) -> list[tuple[NamedNode, NamedNode]]:
        """Its predicates and objects. No pattern about presence matches them."""
        return [
            (RDF.type, SKG.Absence),
            (SKG.absentee, NamedNode(self.entity)),
            (SKG.absentFrom, NamedNode(self.place)),
            (SKG.absenceEvent, NamedNode(self.event)),
            (SKG.absenceAnchor, getattr(SKG, self.anchor)),
            (SKG.absenceCertainty, getattr(SKG, self.certainty)),
            (SKG.absenceClaim, NamedNode(self.claim)),
        ]


class Absences:
    """Derives the absences of a store."""

    def __init__(self, records: "Records") -> None:
        self._records, self._rules = records, Rules(records)
        self._disputed = records.ledger.whereabouts.disputed_locations()
        self._said_in = lru_cache(8)(self._read)

    def find(
        self, entities: Iterable[str] | None = None, places: Iterable[str] | None = None
    ) -> Iterator[Absence]:
        """Those of some entities from some of the store's places, or of all."""
        ledger = self._records.ledger
        iris = {number(iri): iri for iri in sorted(self._records.places() if places is None else places)}

        @cache
        def touched(label: Certainty, locus: Locus, exclusive: bool) -> list[int]:
            implied = ((each, self._rules.implied(label, locus, each, exclusive=exclusive)) for each in iris)
            return [place for place, found in implied if is_no(found)]

        for entity in ledger.whereabouts.entity_iris() if entities is None else entities:
            if not ledger.whereabouts.entities_of(Referent(iri=entity)):
                continue
            individual, said = self._said_in(entity.partition("#")[0])[entity]
            for (event, anchor), premises in said.items():
                reached = (
                    place for label, locus, _ in premises for place in touched(label, locus, individual)
                )
                for place in dict.fromkeys(reached):
                    found = self._rules.conclude(premises, place, individual=individual)
                    if found and not is_yes(found.label):
                        yield Absence(entity, iris[place], event, anchor, found.label, found.source)

    def named(self, iri: str) -> Absence | None:
        """The one with an IRI, if there is one."""
        if (match := _IRI.fullmatch(iri)) and (place := self._records.iri(int(match[2], 16))):
            return next((each for each in self.find([match[1]], [place]) if each.iri == iri), None)
        return None

    def _read(self, document: str) -> dict[str, tuple[bool, _Said]]:
        """For each entity of a document, whether it is an individual, and its undisputed whereabouts."""
        contents = self._records.contents(document)
        setting = PlaceContext.of(contents)
        found: dict[str, tuple[bool, _Said]] = {
            iri: (entity.individual, defaultdict(list)) for iri, entity in contents.entities.items()
        }
        for claim in contents.claims:
            if isinstance(claim, LocationClaim) and claim.iri not in self._disputed:
                _, said = found[claim.subject.iri]
                for anchor, label in claim.labels.items():
                    said[claim.event.iri, anchor].append(Premise(label, setting.locus(claim), claim.iri))
        return found
