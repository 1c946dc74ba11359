"""Location facts: those that claims state, YES carried up to containers, and NO carried down to parts."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from spatialkg.extract.annotation import Anchor, Certainty
from spatialkg.extract.certainty import at_most_probable, is_certain, is_yes
from spatialkg.kg.claims import LocationClaim
from spatialkg.kg.naming import fact_iri, number, relation_iri
from spatialkg.kg.quads import describe, iri
from spatialkg.ontology.terms import PROV, RDF, SKG

if TYPE_CHECKING:
    from spatialkg.kg.claims.contents import Contents
    from spatialkg.kg.records import Records

__all__ = ["LocationFacts", "Whereabouts"]

_DOUBTFUL = 0.5
"""A grounding less likely than this makes what is inferred through it only probable."""


class Whereabouts(NamedTuple):
    """What a document's location facts are made from."""

    claims: list[LocationClaim]
    places: list[int]
    doubtful: set[int]

    @classmethod
    def of(cls, contents: "Contents") -> "Whereabouts":
        """Those of a document."""
        sure = {
            each.place
            for each in contents.mentions
            if each.confidence is None or each.confidence >= _DOUBTFUL
        }
        return cls(
            [claim for claim in contents.claims if isinstance(claim, LocationClaim)],
            [number(place) for place in contents.sites],
            {
                number(place)
                for place, site in contents.sites.items()
                if site.node.gazref and place not in sure
            },
        )


class _Candidate(NamedTuple):
    label: Certainty
    claim: LocationClaim
    premises: tuple[str, ...]
    """The relation facts that carry it from the claim's place; none if it is stated."""

    def strength(self) -> tuple[bool, bool, bool, float]:
        """At equal certainty YES wins: leaving "Nairobi, Kenya" for Kisumu is not leaving Kenya."""
        return is_certain(self.label), is_yes(self.label), not self.premises, self.claim.confidence


class LocationFacts:
    """Writes the facts of documents, one for each entity, event, anchor and place."""

    def __init__(self, records: "Records", disputed: set[str]) -> None:
        self._records, self._disputed = records, disputed
        self._containers = cache(self._find_containers)
        self._probable = cache(self._find_probable)

    def lines(self, whereabouts: Whereabouts) -> Iterator[str]:
        """A document's facts as N-Quads."""
        parts: dict[int, list[tuple[int, str]]] = {}
        for place in whereabouts.places if whereabouts.claims else ():
            for whole, premise in self._containers(place).items():
                parts.setdefault(whole, []).append((place, premise))
        best: dict[tuple[str, str, Anchor, int], _Candidate] = {}
        for claim in whereabouts.claims:
            for anchor, label in claim.labels.items() if claim.iri not in self._disputed else ():
                for place, candidate in self._candidates(claim, label, parts, whereabouts.doubtful):
                    key = claim.subject.iri, claim.event.iri, anchor, place
                    if key not in best or candidate.strength() > best[key].strength():
                        best[key] = candidate
        for (entity, event, anchor, place), candidate in best.items():
            yield self._fact(entity, event, anchor, self._records.iri(place) or "", candidate)

    def _candidates(
        self,
        claim: LocationClaim,
        label: Certainty,
        parts: dict[int, list[tuple[int, str]]],
        doubtful: set[int],
    ) -> Iterator[tuple[int, _Candidate]]:
        place = number(claim.object.iri)
        yield place, _Candidate(label, claim, ())
        reached: Iterable[tuple[int, str]] = (
            self._containers(place).items() if is_yes(label) else parts.get(place, ())
        )
        for other, premise in reached:
            sure = place not in doubtful and other not in doubtful
            yield other, _Candidate(label if sure else at_most_probable(label), claim, (premise,))
        for other, premises in self._probable(place).items() if is_yes(label) else ():
            yield other, _Candidate(Certainty.PROB_YES, claim, premises)

    def _find_containers(self, place: int) -> dict[int, str]:
        """The places that hold one, each with the fact that says so."""
        origins = self._records.ledger.relations.containers(place)
        return {
            whole: relation_iri(self._records.base, place, whole, origin) for whole, origin in origins.items()
        }

    def _find_probable(self, place: int) -> dict[int, tuple[str, ...]]:
        """The places that probably hold one, as a county does its town, with the facts that say so."""
        steps = {place: (), **{whole: (premise,) for whole, premise in self._containers(place).items()}}
        found: dict[int, tuple[str, ...]] = {}
        for part, premises in steps.items():
            for whole in self._records.statements.background.upward(part):
                if whole not in steps and self._records.is_probable(part, whole):
                    found.setdefault(
                        whole, (*premises, relation_iri(self._records.base, part, whole, "gazetteer"))
                    )
        return found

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
        return describe(
            fact_iri(entity, event, anchor, place), getattr(self._records.graphs, origin), properties
        )
