"""The stored triples of presence: location facts, ``skg:wasIn`` and ``skg:tookPlaceIn``."""

from collections.abc import Container, Iterator
from functools import cache
from itertools import compress
from typing import TYPE_CHECKING, NamedTuple

from spatialkg.extract.annotation import Anchor, Certainty
from spatialkg.extract.certainty import is_yes
from spatialkg.kg.claims import LocationClaim, PresenceClaim
from spatialkg.kg.compact import repeated
from spatialkg.kg.identifiers import fact_iri, number
from spatialkg.kg.presence.rules import Locus, PlaceContext, RollUp, Rules, strength
from spatialkg.kg.quads import shared_lines
from spatialkg.ontology.terms import PROV, RDF, SKG

if TYPE_CHECKING:
    from spatialkg.kg.claims.contents import Contents
    from spatialkg.kg.records import Records

__all__ = ["PresenceGraph", "Presences", "Whereabouts"]

_ENTITY, _PLACE, _EVENT, _PREMISE = map(str, (SKG.entity, SKG.place, SKG.event, PROV.wasDerivedFrom))
_WAS_IN, _TOOK_PLACE_IN, _TOOK_PLACE_NEAR = map(str, (SKG.wasIn, SKG.tookPlaceIn, SKG.tookPlaceNear))
_ITSELF = RollUp(True, ())
_Candidate = tuple[Certainty, str, float, tuple[str, ...]]
"""A label for a location fact, the claim that gives it with its confidence, and the further premises."""


class Whereabouts(NamedTuple):
    """A document's claims of presence, and what bears on them."""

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
        return list(compress(self.claims, _standing(list(map(_Presence.of, self.claims)), disputed)))


class _Presence(NamedTuple):
    """As much of a claim of presence as its triples need."""

    claim: str
    subject: str
    place: int
    near: bool
    happened: bool
    confidence: float
    event: str | None
    """None if the subject is an event itself."""
    labels: tuple[tuple[Anchor, Certainty], ...]

    @classmethod
    def of(cls, claim: PresenceClaim) -> "_Presence":
        about = (
            claim.iri,
            claim.subject.iri,
            number(claim.object.iri),
            claim.near,
            claim.happened,
            claim.confidence,
        )
        if isinstance(claim, LocationClaim):
            return cls(*about, claim.event.iri, tuple(claim.labels.items()))
        return cls(*about, None, ())


class Presences(NamedTuple):
    """What a document's triples of presence are made from. A build keeps it until the graph is closed."""

    claims: list[_Presence]
    setting: PlaceContext

    @classmethod
    def of(cls, contents: "Contents") -> "Presences":
        """Those of a document."""
        claims, setting = Whereabouts.of(contents)
        return cls(list(map(_Presence.of, claims)), setting)


def _standing(claims: list[_Presence], disputed: Container[str]) -> Iterator[bool]:
    lost = {(each.event, each.place) for each in claims if each.event and each.claim in disputed}
    return (each.claim not in disputed and (each.subject, each.place) not in lost for each in claims)


class PresenceGraph:
    """Writes what claims state of presence, and each YES again for the places that hold its own."""

    def __init__(self, records: "Records", disputed: Container[str]) -> None:
        self._records, self._disputed, self._rules = records, disputed, Rules(records)

    def lines(self, presences: Presences) -> Iterator[str]:
        """A document's triples as TriG."""
        claims = list(compress(presences.claims, _standing(presences.claims, self._disputed)))
        yield from self._facts(claims, presences.setting)
        yield from self._plain(claims, presences.setting)

    def _facts(self, claims: list[_Presence], setting: PlaceContext) -> Iterator[str]:
        """One fact for each entity, event, anchor and place."""
        best: dict[tuple[str, str, Anchor, int], _Candidate] = {}
        for claim, entity, named, near, _, confidence, event, labels in claims:
            if event is None:
                continue
            reach = self._rules.reach(Locus(named, near, setting))
            for anchor, label in labels:
                for place, step in (reach if is_yes(label) else {} if near else {named: _ITSELF}).items():
                    candidate = step.carry(label), claim, confidence, step.premises
                    rival = best.setdefault((entity, event, anchor, place), candidate)
                    if rival is not candidate and _rank(candidate) > _rank(rival):
                        best[entity, event, anchor, place] = candidate
        for (entity, event, anchor, place), (label, claim, _, premises) in best.items():
            name = self._iri(place)
            sources = ",\n".join([f"<{each}>" for each in (claim, *premises)])
            yield (
                f"<{fact_iri(entity, event, anchor, name)}> {_shared_lines(anchor, label, bool(premises))}"
                f"{_ENTITY} <{entity}> ;\n{_PLACE} <{name}> ;\n{_EVENT} <{event}> ;\n{_PREMISE} {sources} .\n"
            )

    def _plain(self, claims: list[_Presence], setting: PlaceContext) -> Iterator[str]:
        stated: dict[tuple[str, str, int], bool] = {}
        for claim in (each for each in claims if each.happened):
            term = _WAS_IN if claim.event else _TOOK_PLACE_IN
            if claim.near and not claim.event:
                stated[claim.subject, _TOOK_PLACE_NEAR, claim.place] = True
            for place, step in self._rules.reach(Locus(claim.place, claim.near, setting)).items():
                key = claim.subject, term, place
                stated[key] = stated.get(key, False) or not step.premises
        for (subject, term, place), accepted in stated.items():
            line = f"<{subject}> {term} <{self._iri(place)}> .\n"
            yield repeated(line, self._records.graphs.accepted) if accepted else line

    def _iri(self, place: int) -> str:
        return self._records.iri(place) or ""


def _rank(candidate: _Candidate) -> tuple[tuple[bool, ...], float]:
    label, _, confidence, premises = candidate
    return strength(label, stated=not premises), confidence


@cache
def _shared_lines(anchor: Anchor, label: Certainty, inferred: bool) -> str:
    """The lines that many location facts have in common."""
    return shared_lines(
        (RDF.type, SKG.LocationFact),
        (SKG.origin, SKG.inferred if inferred else SKG.accepted),
        (SKG.anchor, SKG[anchor]),
        (SKG.certainty, SKG[label]),
    )
