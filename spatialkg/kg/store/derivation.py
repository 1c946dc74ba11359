"""All that follows from a store's documents: the other rows of its ledger, the closure and the triples."""

import logging
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from pyoxigraph import NamedNode

from spatialkg.errors import InputError
from spatialkg.kg.claims import Claim
from spatialkg.kg.claims.claimset import Referent
from spatialkg.kg.claims.contents import Contents
from spatialkg.kg.closure import identities, placing
from spatialkg.kg.closure.geography import Geography
from spatialkg.kg.closure.intake import Intake
from spatialkg.kg.closure.units import UnitUpdater
from spatialkg.kg.compact import PRESENCE_RELATIONS, rule_lines
from spatialkg.kg.identifiers import Graphs, number
from spatialkg.kg.ledger import Ledger
from spatialkg.kg.presence.clashes import certain_clashes
from spatialkg.kg.presence.facts import PresenceGraph, Presences
from spatialkg.kg.presence.identities import identity_graph
from spatialkg.kg.rdf.disputes_graph import disputes_graph
from spatialkg.kg.rdf.document_graph import document_graph
from spatialkg.kg.rdf.edits import Edits
from spatialkg.kg.rdf.pair_graph import PairGraph
from spatialkg.kg.rdf.place_graph import erase_place, place_graph
from spatialkg.kg.records import Records
from spatialkg.kg.store.preparation import Prepared
from spatialkg.ontology.properties import INTERVAL_PROPERTIES
from spatialkg.ontology.terms import OWL, RDF, SKG

if TYPE_CHECKING:
    from spatialkg.gazetteer import Gazetteer

__all__ = ["Deriver"]

_log = logging.getLogger(__name__)


class Deriver:
    """Keeps what is derived in step with the documents of one revision."""

    def __init__(self, ledger: Ledger, gazetteer: "Gazetteer", edits: Edits | None) -> None:
        self._ledger, self._edits = ledger, edits
        self._intake = Intake(ledger, gazetteer)
        self._graphs = Graphs.under(ledger.settings()["base"])
        self._fresh = not ledger.documents.count()
        self.entered: dict[str, Presences] = {}
        self._redrawn = False
        """Whether a file of polygons came or went."""
        self._declared: list[tuple[str, int | None, Referent]] = []
        self._clashes_before = set(ledger.whereabouts.findings())
        self._disputed_before = ledger.whereabouts.disputed_locations()

    def enter(self, prepared: Prepared) -> None:
        """Add what comes straight from a document that has been added to the ledger."""
        iri, whereabouts = prepared.document.iri, self._ledger.whereabouts
        self._intake.enter(prepared.geography)
        self._redrawn |= any(each.mapped for each in prepared.geography.mentions)
        whereabouts.add_entities(prepared.entities)
        whereabouts.add_fixes(prepared.fixes)
        whereabouts.add_clashes(number(iri), prepared.order_conflicts)
        for identity in prepared.identities:
            referents = identity.first, identity.second
            self._declared += ((prepared.document.id, identity.line, each) for each in referents)
        if self._edits:
            if self._fresh and not self.entered:
                self._edits.insert(rule_lines(self._graphs))
            for piece in prepared.lines:
                self._edits.insert(piece)
        self.entered[iri] = prepared.presences

    def close(self, folder: Path | None, put_again: Callable[[str], None], *, changed: bool) -> Records:
        """Work the changes through, and return the records of the store in ``folder``.

        ``put_again`` replaces a document by itself.
        """
        changes = self._intake.settle()
        records = Records(self._ledger, self._intake.background, folder)
        if not changed:
            return records
        if self._place_in_polygons(records, put_again) | self._equate_places(records, put_again):
            changes = self._intake.settle()
        units = UnitUpdater(self._ledger, records.statements, infer=self._edits is not None)
        units.update(changes)
        self._ledger.whereabouts.set_location_clashes(certain_clashes(records))
        for source, line, referent in self._declared:
            meant = self._ledger.whereabouts.entities_of(referent) or self._ledger.places.meant_by(referent)
            if referent.name and not meant:
                _log.warning(
                    "%s", InputError(f"no entity or place is named {referent.name!r} yet", source, line)
                )
        if self._edits:
            self._rewrite(records, self._edits, units)
        return records

    def _equate_places(self, records: Records, put_again: Callable[[str], None]) -> bool:
        """Bring the claims that declarations make of places up to date. Returns whether any changed."""
        changed = False
        for iri in self._ledger.whereabouts.declaring():
            contents = records.contents(iri)
            claims = [each for each in contents.claims if each.iri.startswith(f"{iri}#{identities.PREFIX}")]
            changed |= self._restate(contents, identities.PREFIX, claims, put_again)
        return changed

    def _place_in_polygons(self, records: Records, put_again: Callable[[str], None]) -> bool:
        """Bring up to date the claims that put texts' places in polygons. Returns whether any changed."""
        if not self._redrawn and not self._ledger.places.has_maps():
            return False
        districts, changed = placing.districts_of(self._ledger), False
        documents = self._ledger.documents
        stored = documents.all() if self._redrawn else [documents.get(number(iri)) for iri in self.entered]
        for iri in [each.iri for each in stored if each and not each.structured]:
            contents = records.contents(iri)
            contents.claims = [each for each in contents.claims if f"#{placing.PREFIX}" not in each.iri]
            claims = (
                placing.placings(self._ledger, records.gazetteer, districts, contents) if districts else []
            )
            changed |= self._restate(contents, placing.PREFIX, claims, put_again)
        return changed

    def _restate(
        self, contents: Contents, prefix: str, claims: Sequence[Claim], put_again: Callable[[str], None]
    ) -> bool:
        """Make ``claims`` those of a document whose names have a prefix. Returns whether they were not."""
        entered = self._ledger.relations.names_in(number(contents.iri), prefix)
        if entered == {claim.iri.partition("#")[2] for claim in claims}:
            return False
        if entered:
            put_again(contents.iri)
        derived = Contents(contents.iri, contents.id, contents.source, claims=list(claims))
        self._intake.enter(Geography.of(derived))
        if self._edits:
            self._edits.extend(document_graph(derived))
        return True

    def withdraw(self, iri: str) -> None:
        """Take a document out of the ledger, with all that came straight from it."""
        if not self._ledger.documents.get(number(iri)):
            return
        self._redrawn |= any(self._ledger.places.mentioned_in(number(iri)).values())
        self._intake.note_withdrawal(number(iri))
        self._ledger.withdraw(number(iri))
        if self._edits:
            if iri in self.entered:
                self._edits.flush()
            self._erase_locations(self._edits, iri)
            for event in _members(self._edits, iri, SKG.Event):
                self._edits.delete(event, INTERVAL_PROPERTIES)
                for node in self._edits.subjects(SKG.subject, event):
                    if self._edits.find(node, RDF.type, SKG.OrderFact.value):
                        self._edits.delete(node)
            self._edits.drop(NamedNode(iri))
        self.entered.pop(iri, None)

    def _erase_locations(self, edits: Edits, document: str) -> None:
        for member in _members(edits, document, SKG.Entity, SKG.Event):
            edits.delete(member, PRESENCE_RELATIONS)
            for fact in edits.subjects(SKG.entity, member):
                edits.delete(fact)

    def _rewrite(self, records: Records, edits: Edits, units: UnitUpdater) -> None:
        def iri(place: int) -> str | None:
            return None if self._fresh else records.iri(place) or self._intake.departed.get(place)

        for place in self._intake.described:
            if name := iri(place):
                erase_place(records, edits, place, name)
            edits.insert(place_graph(records, place))
        pairs = PairGraph(records, edits)
        distinct = [(a, b) for a, b in units.pairs if a != b]
        for a, b in distinct:
            if (first := iri(a)) and (second := iri(b)):
                pairs.erase((a, b), first, second)
        moved = pairs.write(distinct, fresh=self._fresh)
        clashes = set(self._ledger.whereabouts.findings())
        disputed = self._ledger.whereabouts.disputed_locations()
        facts = PresenceGraph(records, disputed)
        for document in self._relocated(moved, disputed) - self.entered.keys():
            self._erase_locations(edits, document)
            edits.extend(facts.lines(Presences.of(records.contents(document))))
        for presences in self.entered.values():
            edits.extend(facts.lines(presences))
        edits.replace(self._graphs.accepted, OWL.sameAs, identity_graph(self._ledger))
        if units.contested or clashes != self._clashes_before:
            edits.replace(self._graphs.disputes, None, disputes_graph(records, pairs))

    def _relocated(self, moved: set[int], disputed: set[str]) -> set[str]:
        """The documents whose location facts change because a place moved, or a claim's standing did."""
        if self._fresh:
            return set()
        documents = {iri for place in moved for iri in self._ledger.whereabouts.documents_placing(place)}
        claiming = {claim.partition("#")[0] for claim in disputed ^ self._disputed_before}
        return documents | {iri for iri in claiming if self._ledger.documents.get(number(iri))}


def _members(edits: Edits, document: str, *kinds: NamedNode) -> list[str]:
    """The nodes of a document that are of one of some classes."""
    members = edits.subjects(SKG.document, document)
    return [node for node in members if any(edits.find(node, RDF.type, kind.value) for kind in kinds)]
