"""The stored triples of presence: location facts, ``skg:wasIn`` and ``skg:tookPlaceIn``."""

from collections.abc import Container, Iterator
from typing import TYPE_CHECKING, NamedTuple

from pyoxigraph import NamedNode

from spatialkg.extract.annotation import Anchor, Certainty
from spatialkg.extract.certainty import is_yes
from spatialkg.kg.claims import EventClaim, LocationClaim, PresenceClaim
from spatialkg.kg.compact import repeated
from spatialkg.kg.identifiers import fact_iri
from spatialkg.kg.presence.rules import PlaceContext, RollUp, Rules, strength
from spatialkg.kg.quads import describe, iri, link
from spatialkg.ontology.terms import PROV, RDF, SKG

if TYPE_CHECKING:
    from spatialkg.kg.claims.contents import Contents
    from spatialkg.kg.records import Records

__all__ = ["PresenceGraph", "Whereabouts"]


class Whereabouts(NamedTuple):
    """What a document's triples of presence are made from."""

    claims: list[PresenceClaim]
    setting: PlaceContext

    @classmethod
    def of(cls, contents: "Contents") -> "Whereabouts":
        """Those of a document."""
        return cls(
            [each for each in contents.claims if isinstance(each, PresenceClaim)], PlaceContext.of(contents)
        )

    def accepted(self, disputed: Container[str]) -> list[PresenceClaim]:
        """The claims that stand. An event is not where its participant's presence is set aside."""
        lost = {
            (each.event.iri, each.object.iri)
            for each in self.claims
            if isinstance(each, LocationClaim) and each.iri in disputed
        }
        return [
            each
            for each in self.claims
            if each.iri not in disputed and (each.subject.iri, each.object.iri) not in lost
        ]


class _Candidate(NamedTuple):
    label: Certainty
    claim: LocationClaim
    premises: tuple[str, ...]

    def rank(self) -> tuple[tuple[bool, ...], float]:
        return strength(self.label, stated=not self.premises), self.claim.confidence


class PresenceGraph:
    """Writes what claims state of presence, and each YES again for the places that hold its own."""

    def __init__(self, records: "Records", disputed: Container[str]) -> None:
        self._records, self._disputed, self._rules = records, disputed, Rules(records)

    def lines(self, whereabouts: Whereabouts) -> Iterator[str]:
        """A document's triples as N-Quads."""
        claims = whereabouts.accepted(self._disputed)
        yield from self._facts(
            [each for each in claims if isinstance(each, LocationClaim)], whereabouts.setting
        )
        yield from self._plain([each for each in claims if each.happened], whereabouts.setting)

    def _facts(self, claims: list[LocationClaim], setting: PlaceContext) -> Iterator[str]:
        """One fact for each entity, event, anchor and place."""
        best: dict[tuple[str, str, Anchor, int], _Candidate] = {}
        for claim in claims:
            locus = setting.locus(claim)
            itself = {} if locus.near else {locus.place: RollUp(True, ())}
            for anchor, label in claim.labels.items():
                for place, step in (self._rules.reach(locus) if is_yes(label) else itself).items():
                    key = claim.subject.iri, claim.event.iri, anchor, place
                    candidate = _Candidate(step.carry(label), claim, step.premises)
                    if key not in best or candidate.rank() > best[key].rank():
                        best[key] = candidate
        for (entity, event, anchor, place), candidate in best.items():
            yield self._fact(entity, event, anchor, self._iri(place), candidate)

    def _plain(self, claims: list[PresenceClaim], setting: PlaceContext) -> Iterator[str]:
        stated: dict[tuple[str, NamedNode, int], bool] = {}
        for claim in claims:
            locus, term = (
                setting.locus(claim),
                SKG.tookPlaceIn if isinstance(claim, EventClaim) else SKG.wasIn,
            )
            if claim.near and isinstance(claim, EventClaim):
                stated[claim.subject.iri, SKG.tookPlaceNear, locus.place] = True
            for place, step in self._rules.reach(locus).items():
                key = claim.subject.iri, term, place
                stated[key] = stated.get(key, False) or not step.premises
        for (subject, term, place), accepted in stated.items():
            line = link(subject, [term], self._iri(place))
            yield repeated(line, self._records.graphs.accepted) if accepted else line

    def _fact(self, entity: str, event: str, anchor: Anchor, place: str, candidate: _Candidate) -> str:
        origin = "inferred" if candidate.premises else "accepted"
        properties = [
            (RDF.type, SKG.LocationFact),
            (SKG.origin, getattr(SKG, origin)),
            (SKG.entity, iri(entity)),
            (SKG.place, iri(place)),
            (SKG.event, iri(event)),
            (SKG.anchor, getattr(SKG, anchor)),
            (SKG.certainty, getattr(SKG, candidate.label)),
            *((PROV.wasDerivedFrom, iri(each)) for each in (candidate.claim.iri, *candidate.premises)),
        ]
        return describe(fact_iri(entity, event, anchor, place), properties)

    def _iri(self, place: int) -> str:
        return self._records.iri(place) or ""
