"""One change to a store: documents come and go, and then the graph is closed again."""

import json
import logging
import sqlite3
from pathlib import Path
from typing import TYPE_CHECKING

from pyoxigraph import NamedNode

from spatialkg.errors import InputError
from spatialkg.extract.annotation import Annotation
from spatialkg.kg.claimset import ClaimSet, Referent
from spatialkg.kg.closure.pair_graph import PairGraph
from spatialkg.kg.closure.units import Units
from spatialkg.kg.conflicts import disputes_graph, record_clash
from spatialkg.kg.document_graph import document_graph
from spatialkg.kg.interpretation import interpret, iri_of
from spatialkg.kg.naming import Graphs, number
from spatialkg.kg.place_graph import erase_place, place_graph
from spatialkg.kg.presence.clashes import certain_clashes
from spatialkg.kg.presence.facts import LocationFacts, Whereabouts
from spatialkg.kg.presence.identities import entities_of, identity_graph
from spatialkg.kg.presence.order import EventOrdering
from spatialkg.kg.store import bodies
from spatialkg.kg.store.edits import Edits
from spatialkg.kg.store.ledger import Ledger
from spatialkg.kg.store.records import Records
from spatialkg.kg.store.root import remember_root
from spatialkg.ontology.terms import OWL, RDF, SKG

if TYPE_CHECKING:
    from spatialkg.gazetteer import Gazetteer

__all__ = ["Revision"]

_log = logging.getLogger(__name__)

_Clash = tuple[int | None, str, str, bytes]


class Revision:
    """Changes a ledger and its triples. Without ``edits`` it finds conflicts, but infers nothing."""

    def __init__(self, db: sqlite3.Connection, gazetteer: "Gazetteer", edits: Edits | None) -> None:
        self._db, self._gazetteer, self._edits = db, gazetteer, edits
        self._ledger = Ledger(db, gazetteer)
        self.base: str = db.execute("SELECT value FROM settings WHERE name = 'base'").fetchone()[0]
        self._graphs = Graphs.under(self.base)
        self._fresh = db.execute("SELECT 1 FROM documents LIMIT 1").fetchone() is None
        self._entered: dict[str, Whereabouts] = {}
        self._declared: list[tuple[str, int | None, Referent]] = []
        self._clashes_before = self._clashes()
        self.changed = False

    def root(self, store: Path | None) -> Path:
        """The directory from which the store in this folder keys its files, from now on."""
        return remember_root(self._db, store)

    def digests(self) -> dict[str, str | None]:
        """For each document's IRI, the digest under which it was added."""
        return dict(self._db.execute("SELECT iri, digest FROM documents"))

    def put(self, item: Annotation | ClaimSet, digest: str | None = None, body: bytes | None = None) -> str:
        """Add a document, or replace the one with its source and id. Returns its IRI."""
        iri = iri_of(item, self.base)
        document = number(iri)
        standing, basis = bodies.corrected(self._db, document, item)
        contents = interpret(standing, iri, self.base, self._gazetteer, basis)
        order = EventOrdering(contents)
        self._withdraw(iri)
        structured = isinstance(item, ClaimSet)
        self._ledger.enter(
            contents, body or bodies.encode(item), digest, structured=structured, corrected=bool(basis)
        )
        for finding in order.conflicts:
            record_clash(self._db, document, finding)
        for identity in contents.identities:
            self._declared += (
                (contents.id, identity.line, each) for each in (identity.first, identity.second)
            )
        self._entered[iri] = Whereabouts.of(contents)
        if self._edits:
            self._edits.extend(document_graph(contents))
            self._edits.extend(order.lines(self._graphs))
        return iri

    def remove(self, iri: str) -> None:
        """Remove a document, with its corrections."""
        self._withdraw(iri)
        self._db.execute("DELETE FROM corrections WHERE document = ?", (number(iri),))

    def correct(self, annotation: Annotation) -> str:
        """Let a user's annotation of a stored text stand in for the tagger's."""
        iri = iri_of(annotation, self.base)
        stored, digest = self._stored(iri)
        if annotation.document.text != stored.document.text:
            raise InputError("the correction is of another text than the stored one", annotation.document.id)
        _, basis = bodies.corrected(self._db, number(iri), stored)
        row = number(iri), bodies.encode(annotation), bodies.encode(basis or stored)
        self._db.execute("REPLACE INTO corrections VALUES (?, ?, ?)", row)
        return self.put(stored, digest)

    def revert(self, iri: str) -> None:
        """Discard the corrections of a text."""
        stored, digest = self._stored(iri)
        self._db.execute("DELETE FROM corrections WHERE document = ?", (number(iri),))
        self.put(stored, digest)

    def adopt(self, other: sqlite3.Connection) -> None:
        """Add all the documents of another ledger, with their corrections."""
        self.changed = True
        root = other.execute("SELECT * FROM settings WHERE name = 'root'")
        self._db.executemany("INSERT INTO settings VALUES (?, ?)", root)
        query = """SELECT digest, bodies.body, corrections.body, basis FROM documents
                   JOIN bodies ON bodies.document = id LEFT JOIN corrections ON corrections.document = id"""
        for digest, body, *correction in other.execute(query):
            item = bodies.decode(body)
            if all(correction):
                row = number(iri_of(item, self.base)), *correction
                self._db.execute("INSERT INTO corrections VALUES (?, ?, ?)", row)
            self.put(item, digest, body)

    def close(self) -> Records:
        """Work the changes through, and return the resulting records."""
        changes = self._ledger.settle()
        records = Records(self._db, self._ledger.background)
        if not self.changed:
            return records
        units = Units(self._db, records.statements, infer=self._edits is not None)
        units.update(changes)
        self._db.execute("DELETE FROM clashes WHERE document IS NULL")
        for finding in list(certain_clashes(records)):
            record_clash(self._db, None, finding)
        for source, line, referent in self._declared:
            if referent.name and not entities_of(self._db, referent):
                _log.warning("%s", InputError(f"no entity is named {referent.name!r} yet", source, line))
        if self._edits:
            self._rewrite(records, self._edits, units)
        return records

    def _stored(self, iri: str) -> tuple[Annotation, str | None]:
        query = (
            "SELECT body, digest FROM documents JOIN bodies ON document = id WHERE id = ? AND NOT structured"
        )
        if row := self._db.execute(query, (number(iri),)).fetchone():
            return bodies.decode_annotation(row[0]), row[1]
        raise InputError(f"the store has no text document {iri}")

    def _withdraw(self, iri: str) -> None:
        self.changed = True
        if not self._db.execute("SELECT 1 FROM documents WHERE id = ?", (number(iri),)).fetchone():
            return
        self._ledger.withdraw(number(iri))
        if self._edits:
            if iri in self._entered:
                self._edits.flush()
            self._erase_locations(self._edits, iri)
            for event in self._edits.subjects(RDF.type, SKG.Event.value, NamedNode(iri)):
                for graph in (self._graphs.accepted, self._graphs.inferred):
                    for node in (event, *self._edits.subjects(SKG.subject, event, graph)):
                        self._edits.delete(node, None, None, graph)
            self._edits.drop(NamedNode(iri))
        self._entered.pop(iri, None)

    def _erase_locations(self, edits: Edits, document: str) -> None:
        for entity in edits.subjects(RDF.type, SKG.Entity.value, NamedNode(document)):
            for graph in (self._graphs.accepted, self._graphs.inferred):
                for fact in edits.subjects(SKG.entity, entity, graph):
                    edits.delete(fact, None, None, graph)

    def _clashes(self) -> set[_Clash]:
        return set(self._db.execute("SELECT document, claims, disputed, premises FROM clashes"))

    def _rewrite(self, records: Records, edits: Edits, units: Units) -> None:
        def iri(place: int) -> str | None:
            return None if self._fresh else records.iri(place) or self._ledger.departed.get(place)

        for place in self._ledger.described:
            if name := iri(place):
                erase_place(records, edits, place, name)
            edits.insert(place_graph(records, place))
        pairs = PairGraph(records, edits)
        for a, b in units.pairs:
            if a != b:
                if (first := iri(a)) and (second := iri(b)):
                    pairs.erase((a, b), first, second)
                pairs.write(a, b)
        clashes = self._clashes()
        disputed = _disputed_locations(clashes)
        facts = LocationFacts(records, pairs, disputed)
        for document in self._relocated(pairs.moved, disputed) - self._entered.keys():
            self._erase_locations(edits, document)
            edits.extend(facts.lines(Whereabouts.of(records.contents(document))))
        for whereabouts in self._entered.values():
            edits.extend(facts.lines(whereabouts))
        accepted, disputes = self._graphs.accepted, self._graphs.disputes
        edits.replace(edits.find(None, OWL.sameAs, None, accepted), identity_graph(self._db, accepted))
        if units.contested or clashes != self._clashes_before:
            edits.replace(edits.find(None, None, None, disputes), disputes_graph(records, pairs))

    def _relocated(self, moved: set[int], disputed: set[str]) -> set[str]:
        """The documents whose location facts change because a place moved, or a claim's standing did."""
        if self._fresh:
            return set()
        query = """SELECT iri FROM mentions JOIN documents ON id = document
                   WHERE place = ? AND EXISTS (SELECT 1 FROM entities WHERE entities.document = id)"""
        documents = {iri for place in moved for (iri,) in self._db.execute(query, (place,))}
        for claim in disputed ^ _disputed_locations(self._clashes_before):
            query = "SELECT iri FROM documents WHERE id = ?"
            documents.update(iri for (iri,) in self._db.execute(query, (number(claim.partition("#")[0]),)))
        return documents


def _disputed_locations(clashes: set[_Clash]) -> set[str]:
    return {
        claim for document, _, disputed, _ in clashes if document is None for claim in json.loads(disputed)
    }
