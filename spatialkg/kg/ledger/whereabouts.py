"""The ledger's entities, their declared identities, their whereabouts in time, and where events were."""

import json
from collections.abc import Iterable
from dataclasses import astuple
from typing import NamedTuple

from spatialkg.kg.claims import EventClaim
from spatialkg.kg.claims.claimset import Referent
from spatialkg.kg.claims.contents import Contents
from spatialkg.kg.claims.statement import Finding, pack, unpack
from spatialkg.kg.identifiers import folded, number
from spatialkg.kg.ledger.topic import Tables

__all__ = ["EntityRows", "Fix", "WhereaboutsTables"]


class Fix(NamedTuple):
    """A certain presence or absence that is pinned in time, and so can clash."""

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
    start: str
    end: str
    """Both are empty if it has no date."""
    origin: int
    confidence: float


class EntityRows(NamedTuple):
    """A document's entities, the places of its events, and its declarations of identity, by table."""

    entities: list[tuple[int, str, str]]
    venues: list[tuple[int, str, int]]
    identities: list[tuple[int, str, str]]

    @classmethod
    def of(cls, contents: Contents) -> "EntityRows":
        """Those of a document."""
        document, entities = number(contents.iri), contents.entities.items()
        venues = {
            (document, folded(contents.events[claim.subject.iri].event.lemma), number(claim.object.iri))
            for claim in contents.claims
            if isinstance(claim, EventClaim)
        }
        declared = ((astuple(each.first), astuple(each.second)) for each in contents.identities)
        return cls(
            [(document, iri.partition("#")[2], folded(each.node.label)) for iri, each in entities],
            sorted(venues),
            [(document, json.dumps(first), json.dumps(second)) for first, second in declared],
        )


class WhereaboutsTables(Tables):
    """Who and what was where."""

    by_document = ("entities", "identities", "venues", "fixes", "clashes")

    def add_entities(self, rows: EntityRows) -> None:
        """Add the rows of a document."""
        for table, each in rows._asdict().items():
            self._insert(table, each)

    def entities_of(self, referent: Referent) -> list[str]:
        """The IRIs of the entities that a referent means."""
        query = "SELECT iri || '#' || entities.name FROM entities JOIN documents ON id = document WHERE "
        if referent.iri:
            document, _, name = referent.iri.partition("#")
            return self._column(query + "document = ? AND entities.name = ?", number(document), name)
        query += "folded = ?1 AND (?2 IS NULL OR documents.name = ?2)"
        return sorted(self._column(query, folded(referent.name or ""), referent.document))

    def entities_containing(self, word: str) -> list[tuple[str, str]]:
        """The IRI and folded label of each entity with a folded word in its label, by source and id."""
        query = """SELECT iri || '#' || entities.name, folded FROM entities JOIN documents ON id = document
                   WHERE instr(folded, ?) ORDER BY source, documents.name, 1"""
        return self._rows(query, word)

    def documents_placing(self, place: int) -> list[str]:
        """The IRIs of the documents that mention a place and have entities or placed events."""
        query = """SELECT iri FROM mentions JOIN documents ON id = document
                   WHERE place = ? AND (EXISTS (SELECT 1 FROM entities WHERE entities.document = id)
                                        OR EXISTS (SELECT 1 FROM venues WHERE venues.document = id))"""
        return self._column(query, place)

    def venues(self, lemma: str) -> list[tuple[str, int]]:
        """The IRI of each document that places an event with this lemma, with that place."""
        query = "SELECT iri, place FROM venues JOIN documents ON id = document WHERE lemma = ? ORDER BY 1, 2"
        return self._rows(query, folded(lemma))

    def entity_iris(self) -> list[str]:
        """The IRIs of all entities, by the source and id of their documents."""
        return [iri for iri, _ in self.entities_containing("")]

    def declaring(self) -> list[str]:
        """The IRIs of the documents that declare any two things to be one."""
        return self._column(
            "SELECT iri FROM documents WHERE id IN (SELECT document FROM identities) ORDER BY 1"
        )

    def identities(self) -> list[tuple[Referent, Referent]]:
        """The pairs that are declared to be one."""
        rows = self._rows("SELECT first, second FROM identities")
        return [(Referent(*json.loads(first)), Referent(*json.loads(second))) for first, second in rows]

    def add_fixes(self, fixes: Iterable[Fix]) -> None:
        """Add the fixes of a document."""
        self._insert("fixes", fixes)

    def fixes(self) -> list[Fix]:
        """All fixes."""
        return list(map(Fix._make, self._rows("SELECT * FROM fixes")))

    def add_clashes(self, document: int | None, findings: Iterable[Finding]) -> None:
        """Add conflicts between one document's claims of order or, without one, between whereabouts."""
        rows = (
            (document, json.dumps(each.claims), json.dumps(sorted(each.disputed)), pack(each.statements))
            for each in findings
        )
        self._insert("clashes", rows)

    def set_location_clashes(self, findings: Iterable[Finding]) -> None:
        """Replace the conflicts between whereabouts."""
        self._change("DELETE FROM clashes WHERE document IS NULL")
        self.add_clashes(None, findings)

    def disputed_locations(self) -> set[str]:
        """The IRIs of the location claims that are set aside."""
        lists = self._column("SELECT disputed FROM clashes WHERE document IS NULL")
        return {claim for disputed in lists for claim in json.loads(disputed)}

    def findings(self) -> list[Finding]:
        """The conflicts of whereabouts and of order."""
        rows = self._rows("SELECT claims, disputed, premises FROM clashes ORDER BY 1")
        return [
            Finding(
                tuple(unpack(premises)),
                claims=tuple(json.loads(claims)),
                disputed=frozenset(json.loads(lost)),
            )
            for claims, lost, premises in rows
        ]
