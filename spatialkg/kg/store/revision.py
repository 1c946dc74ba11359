"""One change to a store: documents come and go, and then the graph is closed again."""

import logging
from pathlib import Path
from typing import TYPE_CHECKING

from pyoxigraph import NamedNode

from spatialkg.errors import InputError
from spatialkg.extract.annotation import Annotation
from spatialkg.kg.claims.claimset import ClaimSet, Referent
from spatialkg.kg.claims.interpretation import interpret, iri_of
from spatialkg.kg.closure.intake import Intake
from spatialkg.kg.closure.units import Units
from spatialkg.kg.ledger import Ledger, bodies
from spatialkg.kg.ledger.root import remember_root
from spatialkg.kg.naming import Graphs, number
from spatialkg.kg.presence.clashes import certain_clashes, sightings_of
from spatialkg.kg.presence.facts import LocationFacts, Whereabouts
from spatialkg.kg.presence.identities import identity_graph
from spatialkg.kg.presence.order import EventOrdering
from spatialkg.kg.rdf.disputes_graph import disputes_graph
from spatialkg.kg.rdf.document_graph import document_graph
from spatialkg.kg.rdf.edits import Edits
from spatialkg.kg.rdf.pair_graph import PairGraph
from spatialkg.kg.rdf.place_graph import erase_place, place_graph
from spatialkg.kg.records import Records
from spatialkg.ontology.terms import OWL, RDF, SKG

if TYPE_CHECKING:
    from spatialkg.gazetteer import Gazetteer

__all__ = ["Revision"]

_log = logging.getLogger(__name__)


class Revision:
    """Changes a ledger and its triples. Without ``edits`` it finds conflicts, but infers nothing."""

    def __init__(self, ledger: Ledger, gazetteer: "Gazetteer", edits: Edits | None) -> None:
        self._ledger, self._gazetteer, self._edits = ledger, gazetteer, edits
        self._intake = Intake(ledger, gazetteer)
        self.base = ledger.settings()["base"]
        self._graphs = Graphs.under(self.base)
        self._fresh = not ledger.documents.count()
        self._entered: dict[str, Whereabouts] = {}
        self._declared: list[tuple[str, int | None, Referent]] = []
        self._clashes_before = set(ledger.whereabouts.findings())
        self._disputed_before = ledger.whereabouts.disputed_locations()
        self.changed = False

    def root(self, store: Path | None) -> Path:
        """The directory from which the store in this folder keys its files, from now on."""
        return remember_root(self._ledger, store)

    def digests(self) -> dict[str, str | None]:
        """For each document's IRI, the digest under which it was added."""
        return self._ledger.documents.digests()

    def put(self, item: Annotation | ClaimSet, digest: str | None = None, body: bytes | None = None) -> str:
        """Add a document, or replace the one with its source and id. Returns its IRI."""
        iri = iri_of(item, self.base)
        document = number(iri)
        standing, basis = self._ledger.documents.corrected(document, item)
        contents = interpret(standing, iri, self.base, self._gazetteer, basis)
        order = EventOrdering(contents)
        self._withdraw(iri)
        structured = isinstance(item, ClaimSet)
        self._ledger.documents.add(
            contents, body or bodies.encode(item), digest, structured=structured, corrected=bool(basis)
        )
        self._intake.enter(contents)
        self._ledger.whereabouts.add_entities(contents)
        self._ledger.whereabouts.add_sightings(sightings_of(contents))
        self._ledger.whereabouts.add_clashes(document, order.conflicts)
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
        self._ledger.documents.discard_corrections(number(iri))

    def correct(self, annotation: Annotation) -> str:
        """Let a user's annotation of a stored text stand in for the tagger's."""
        iri = iri_of(annotation, self.base)
        stored, digest = self._stored(iri)
        if annotation.document.text != stored.document.text:
            raise InputError("the correction is of another text than the stored one", annotation.document.id)
        _, basis = self._ledger.documents.corrected(number(iri), stored)
        self._ledger.documents.correct(number(iri), bodies.encode(annotation), bodies.encode(basis or stored))
        return self.put(stored, digest)

    def revert(self, iri: str) -> None:
        """Discard the corrections of a text."""
        stored, digest = self._stored(iri)
        self._ledger.documents.discard_corrections(number(iri))
        self.put(stored, digest)

    def adopt(self, other: Ledger) -> None:
        """Add all the documents of another ledger, with their corrections."""
        self.changed = True
        if root := other.settings().get("root"):
            self._ledger.set("root", root)
        for digest, body, correction, basis in other.documents.holdings():
            item = bodies.decode(body)
            if correction and basis:
                self._ledger.documents.correct(number(iri_of(item, self.base)), correction, basis)
            self.put(item, digest, body)

    def close(self) -> Records:
        """Work the changes through, and return the resulting records."""
        changes = self._intake.settle()
        records = Records(self._ledger, self._intake.background)
        if not self.changed:
            return records
        units = Units(self._ledger, records.statements, infer=self._edits is not None)
        units.update(changes)
        self._ledger.whereabouts.set_location_clashes(certain_clashes(records))
        for source, line, referent in self._declared:
            if referent.name and not self._ledger.whereabouts.entities_of(referent):
                _log.warning("%s", InputError(f"no entity is named {referent.name!r} yet", source, line))
        if self._edits:
            self._rewrite(records, self._edits, units)
        return records

    def _stored(self, iri: str) -> tuple[Annotation, str | None]:
        item, digest = self._ledger.documents.original(number(iri)) or (None, None)
        if isinstance(item, Annotation):
            return item, digest
        raise InputError(f"the store has no text document {iri}")

    def _withdraw(self, iri: str) -> None:
        self.changed = True
        if not self._ledger.documents.get(number(iri)):
            return
        self._intake.note_withdrawal(number(iri))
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

    def _rewrite(self, records: Records, edits: Edits, units: Units) -> None:
        def iri(place: int) -> str | None:
            return None if self._fresh else records.iri(place) or self._intake.departed.get(place)

        for place in self._intake.described:
            if name := iri(place):
                erase_place(records, edits, place, name)
            edits.insert(place_graph(records, place))
        pairs = PairGraph(records, edits)
        for a, b in units.pairs:
            if a != b:
                if (first := iri(a)) and (second := iri(b)):
                    pairs.erase((a, b), first, second)
                pairs.write(a, b)
        clashes = set(self._ledger.whereabouts.findings())
        disputed = self._ledger.whereabouts.disputed_locations()
        facts = LocationFacts(records, disputed)
        for document in self._relocated(pairs.moved, disputed) - self._entered.keys():
            self._erase_locations(edits, document)
            edits.extend(facts.lines(Whereabouts.of(records.contents(document))))
        for whereabouts in self._entered.values():
            edits.extend(facts.lines(whereabouts))
        accepted, disputes = self._graphs.accepted, self._graphs.disputes
        edits.replace(edits.find(None, OWL.sameAs, None, accepted), identity_graph(self._ledger, accepted))
        if units.contested or clashes != self._clashes_before:
            edits.replace(edits.find(None, None, None, disputes), disputes_graph(records, pairs))

    def _relocated(self, moved: set[int], disputed: set[str]) -> set[str]:
        """The documents whose location facts change because a place moved, or a claim's standing did."""
        if self._fresh:
            return set()
        documents = {iri for place in moved for iri in self._ledger.whereabouts.documents_placing(place)}
        claiming = {claim.partition("#")[0] for claim in disputed ^ self._disputed_before}
        return documents | {iri for iri in claiming if self._ledger.documents.get(number(iri))}
