"""One change to a store: documents come and go, and then the graph is closed again."""

import logging
from collections.abc import Iterable
from contextlib import closing
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING

from pyoxigraph import NamedNode, Store

from spatialkg.errors import DocumentError, InputError, SpatialKGError
from spatialkg.extract.annotation import Annotation, Document
from spatialkg.kg.claims.claimset import ClaimSet, Referent
from spatialkg.kg.claims.contents import Contents
from spatialkg.kg.claims.interpretation import interpret, iri_of
from spatialkg.kg.claims.passages import passages_of
from spatialkg.kg.claims.patches import Patch, patches_between
from spatialkg.kg.closure import identities
from spatialkg.kg.closure.intake import Intake
from spatialkg.kg.closure.units import Units
from spatialkg.kg.ledger import Ledger, bodies
from spatialkg.kg.ledger.corrections import Correction, StoredPatch
from spatialkg.kg.ledger.folder import STORAGE_ERRORS
from spatialkg.kg.naming import Graphs, number
from spatialkg.kg.presence.clashes import certain_clashes, fixes_of
from spatialkg.kg.presence.facts import PLAIN_PROPERTIES, PresenceGraph, Whereabouts
from spatialkg.kg.presence.identities import identity_graph
from spatialkg.kg.presence.order import EventOrdering
from spatialkg.kg.project import Project
from spatialkg.kg.rdf.disputes_graph import disputes_graph
from spatialkg.kg.rdf.document_graph import document_graph
from spatialkg.kg.rdf.edits import Edits
from spatialkg.kg.rdf.pair_graph import PairGraph
from spatialkg.kg.rdf.place_graph import erase_place, place_graph
from spatialkg.kg.records import Records
from spatialkg.kg.store.correcting import Standing, standing
from spatialkg.kg.store.declarations import Declarations
from spatialkg.ontology.terms import OWL, RDF, SKG

if TYPE_CHECKING:
    from spatialkg.gazetteer import Gazetteer

__all__ = ["ClosingError", "Revision", "citation"]

_log = logging.getLogger(__name__)


class ClosingError(SpatialKGError):
    """A graph that some documents keep from closing. ``faults`` has the error of each, by its IRI."""

    def __init__(self, faults: dict[str, InputError]) -> None:
        super().__init__("; ".join(map(str, faults.values())))
        self.faults = faults


class Revision:
    """Changes a ledger and its triples. Without ``edits`` it finds conflicts, but infers nothing."""

    def __init__(
        self, ledger: Ledger, gazetteer: "Gazetteer", edits: Edits | None, folder: Path | None = None
    ) -> None:
        self._ledger, self._gazetteer, self._edits = ledger, gazetteer, edits
        self.project = Project(ledger, folder)
        self._declarations = Declarations(ledger)
        self._intake = Intake(ledger, gazetteer)
        self.base = ledger.settings()["base"]
        self._graphs = Graphs.under(self.base)
        self._fresh = not ledger.documents.count()
        self._entered: dict[str, Whereabouts] = {}
        self._declared: list[tuple[str, int | None, Referent]] = []
        self._clashes_before = set(ledger.whereabouts.findings())
        self._disputed_before = ledger.whereabouts.disputed_locations()
        self.changed = False
        self.erased = False
        """Whether a user has removed something, of which the store's files must keep no trace."""
        self.settled: set[str] = set()
        """The sources that were built or removed, so that no interrupted build of them need resume."""

    @property
    def ledger(self) -> Ledger:
        """The ledger as it now is. Its documents and corrections are changed only through the revision."""
        return self._ledger

    @property
    def gazetteer(self) -> "Gazetteer":
        """The store's gazetteer."""
        return self._gazetteer

    def put(
        self,
        item: Annotation | ClaimSet,
        digest: str | None = None,
        body: bytes | None = None,
        *,
        anonymous: bool | None = False,
        correction: Correction | None = None,
    ) -> str:
        """Add a document, or replace the one with its source and id. Returns its IRI.

        Its corrections are carried over, unless a new ``correction`` is given.
        """
        iri = iri_of(item, self.base)
        document, corrections = number(iri), self._ledger.corrections
        corrected, basis = item, None
        placed: dict[int, bool] = {}
        if isinstance(item, Annotation):
            correction, placed = (
                Standing(correction, {}) if correction else standing(corrections, document, item)
            )
            corrected, basis = (correction.of(item), correction.basis) if correction else (item, None)
        earlier = self._cited(iri)
        self._enter(
            iri, interpret(corrected, iri, self.base, self._gazetteer, basis), item, digest, body, bool(basis)
        )
        self._ledger.sources.describe(document, anonymous, passages_of(item))
        self._ledger.sources.remember([document, citation(item)])
        corrections.set(document, correction)
        for patch, stands in placed.items():
            corrections.set_placed(patch, stands)
        if isinstance(corrected, ClaimSet) and not corrected.source:
            self._declarations.note(iri, corrected)
        elif earlier and isinstance(corrected, Annotation):
            self._declarations.follow(iri, earlier, iri, corrected)
        return iri

    def offer(
        self, item: Annotation | ClaimSet, digest: str | None, body: bytes | None, *, anonymous: bool | None
    ) -> str:
        """Like ``put``; but any fault that the document brings out is an ``InputError`` and undone."""
        iri = iri_of(item, self.base)
        before = self._ledger.documents.original(number(iri))
        was_anonymous = self._ledger.sources.is_anonymous(number(iri))
        try:
            return self.put(item, digest, body, anonymous=anonymous)
        except STORAGE_ERRORS:
            raise
        except Exception as error:
            if self._edits:
                self._edits.flush()
            self._withdraw(iri)
            if before:
                self.put(*before, anonymous=was_anonymous)
            raise error if isinstance(error, InputError) else DocumentError(error) from None

    def remove(self, iri: str) -> None:
        """Remove a document, with its corrections."""
        if stored := self._ledger.documents.get(number(iri)):
            self.settled.add(stored.source)
            self._withdraw(iri)
            self._ledger.corrections.discard(number(iri))
            self._declarations.note(iri, None)
            self.erased = True

    def prune(self, iris: Iterable[str]) -> None:
        """Remove documents, and the corrections that wait for the sentences of files that have gone."""
        for iri in iris:
            self.remove(iri)
        for source in {each.source for each in self._ledger.corrections.unplaced()}:
            if self.project.has_gone(source):
                self.forget_strays(source)

    def forget_strays(self, source: str) -> None:
        """Discard the corrections of the records that have left a source."""
        if self._ledger.corrections.discard_strays(source):
            self.changed = self.erased = True

    def drop(self, iri: str) -> None:
        """Take out a document that has left its file. Its patches wait for their sentences."""
        self._withdraw(iri)
        self._ledger.corrections.set(number(iri), None)
        for each in self._ledger.corrections.patches(number(iri)):
            self._ledger.corrections.set_placed(each.id, False)

    def move(self, old: str, new: str) -> None:
        """Take out a document, and give its corrections and declarations to the one that it has become."""
        corrections, earlier = self._ledger.corrections, self._cited(old)
        whole, patches = corrections.get(number(old)), corrections.patches(number(old))
        if whole or patches:
            self.patch(new, patches, whole=whole)
        if earlier and (now := self._ledger.effective(number(new))) and isinstance(now[0], Annotation):
            self._declarations.follow(old, earlier, new, now[0])
        self.drop(old)

    def patch(
        self,
        iri: str,
        taken: Iterable[StoredPatch],
        copied: Iterable[Patch] = (),
        whole: Correction | None = None,
    ) -> None:
        """Give a document patches that were made for others, and any whole correction that goes with them."""
        corrections, stored = self._ledger.corrections, self._ledger.documents.get(number(iri))
        assert stored
        corrections.set(number(iri), None if corrections.patches(number(iri)) else whole)
        for each in taken:
            corrections.reassign(each.id, number(iri), stored.source)
        corrections.add_patches(number(iri), stored.source, copied)
        self._put_again(iri)

    def correct(self, annotation: Annotation) -> str:
        """Let a user's annotation of a stored text stand in for the tagger's."""
        iri = iri_of(annotation, self.base)
        seen, basis = self._text(iri)
        if annotation.document.text != seen.document.text:
            raise InputError("the correction is of another text than the stored one", annotation.document.id)
        annotation = replace(annotation, document=replace(seen.document, zones=annotation.document.zones))
        self._ledger.corrections.add_patches(
            number(iri), seen.document.source, patches_between(seen, annotation)
        )
        self._put_again(iri, Correction(annotation, basis or seen))
        return iri

    def revert(self, iri: str) -> None:
        """Discard the corrections of a text."""
        self._text(iri)
        earlier = self._cited(iri)
        self._ledger.corrections.discard(number(iri))
        if earlier:
            self._declarations.follow(iri, earlier, iri, self._text(iri)[0])
        self._put_again(iri)

    def close(self) -> Records:
        """Work the changes through, and return the resulting records. May raise ``ClosingError``."""
        try:
            return self._close()
        except STORAGE_ERRORS:
            raise
        except Exception:
            if faults := {iri: fault for iri in self._entered if (fault := self._fault_alone(iri))}:
                raise ClosingError(faults) from None
            raise

    def _fault_alone(self, iri: str) -> InputError | None:
        """The fault that a document brings out in a store of its own, if any."""
        item, _ = self._ledger.effective(number(iri)) or (None, None)
        assert item
        ledger = Ledger.create(None, self._ledger.settings())
        with closing(ledger), closing(Edits(Store(), eager=False)) as edits:
            alone = Revision(ledger, self._gazetteer, edits)
            try:
                alone.put(item)
                alone._close()
            except Exception as error:
                return DocumentError(error, item.id if isinstance(item, ClaimSet) else item.document.id)
        return None

    def _close(self) -> Records:
        for declaration in list(self._declarations.revised.values()):
            self.put(declaration)
        for source in self.settled.difference(self._ledger.sources.in_use()) if self.erased else ():
            self.forget_strays(source)
        self._ledger.sources.remove_unused()
        changes = self._intake.settle()
        records = Records(self._ledger, self._intake.background, self.project.folder)
        if not self.changed:
            return records
        if self._equate_places(records):
            changes = self._intake.settle()
        units = Units(self._ledger, records.statements, infer=self._edits is not None)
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

    def _equate_places(self, records: Records) -> bool:
        """Bring the claims that declarations make of places up to date. Returns whether any changed."""
        changed = False
        for iri in self._ledger.whereabouts.declaring():
            contents = records.contents(iri)
            claims = [
                claim for claim in contents.claims if claim.iri.startswith(f"{iri}#{identities.PREFIX}")
            ]
            entered = self._ledger.relations.names_in(number(iri), identities.PREFIX)
            if entered != {claim.iri.partition("#")[2] for claim in claims}:
                changed = True
                if entered:
                    self._put_again(iri)
                declared = Contents(iri, contents.id, contents.source, claims=claims)
                self._intake.enter(declared)
                if self._edits:
                    self._edits.extend(document_graph(declared))
        return changed

    def _enter(
        self,
        iri: str,
        contents: Contents,
        item: Annotation | ClaimSet,
        digest: str | None,
        body: bytes | None,
        corrected: bool,
    ) -> None:
        document = number(iri)
        order = EventOrdering(contents)
        self._withdraw(iri)
        structured = isinstance(item, ClaimSet)
        self._ledger.documents.add(
            contents, body or bodies.encode(item), digest, structured=structured, corrected=corrected
        )
        self._intake.enter(contents)
        self._ledger.whereabouts.add_entities(contents)
        self._ledger.whereabouts.add_fixes(fixes_of(contents))
        self._ledger.whereabouts.add_clashes(document, order.conflicts)
        for identity in contents.identities:
            self._declared += (
                (contents.id, identity.line, each) for each in (identity.first, identity.second)
            )
        self._entered[iri] = Whereabouts.of(contents)
        if self._edits:
            self._edits.extend(document_graph(contents))
            self._edits.extend(order.lines(self._graphs))

    def _put_again(self, iri: str, correction: Correction | None = None) -> None:
        original = self._ledger.documents.original(number(iri))
        assert original
        self.put(*original, anonymous=self._ledger.sources.is_anonymous(number(iri)), correction=correction)

    def _text(self, iri: str) -> tuple[Annotation, Annotation | None]:
        item, basis = self._ledger.effective(number(iri)) or (None, None)
        if isinstance(item, Annotation):
            return item, basis
        raise InputError(f"the store has no text document {iri}")

    def _cited(self, iri: str) -> Annotation | None:
        """A stored text's annotation, if a declaration speaks of it."""
        stored = self._ledger.documents.get(number(iri))
        is_cited = stored and not stored.structured and self._declarations.cite(iri, stored.id)
        return self._text(iri)[0] if is_cited else None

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
        for kind, term in product((SKG.Entity, SKG.Event), PLAIN_PROPERTIES):
            for subject in edits.subjects(RDF.type, kind.value, NamedNode(document)):
                for graph in (self._graphs.accepted, self._graphs.inferred):
                    edits.delete(subject, term, None, graph)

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
        facts = PresenceGraph(records, disputed)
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


def citation(item: Document | Annotation | ClaimSet) -> int:
    """A digest of a document's source and id, whatever the store's base."""
    return number(iri_of(item, ""))
