"""One change to a store: documents come and go, and then the graph is closed again."""

from collections.abc import Iterable
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from pyoxigraph import Store

from spatialkg.errors import DocumentError, InputError, SpatialKGError
from spatialkg.extract.annotation import Annotation, Document
from spatialkg.kg.claims.claimset import ClaimSet
from spatialkg.kg.claims.interpretation import iri_of
from spatialkg.kg.claims.patches import Patch, merge, patches_between, squeezed
from spatialkg.kg.identifiers import number
from spatialkg.kg.ledger import Ledger, bodies
from spatialkg.kg.ledger.corrections import Correction, CorrectionTables, StoredPatch
from spatialkg.kg.ledger.folder import STORAGE_ERRORS
from spatialkg.kg.project import Project
from spatialkg.kg.rdf.edits import Edits
from spatialkg.kg.records import Records
from spatialkg.kg.store.declarations import Declarations
from spatialkg.kg.store.derivation import Deriver
from spatialkg.kg.store.preparation import Prepared, prepare

if TYPE_CHECKING:
    from spatialkg.gazetteer import Gazetteer

__all__ = ["ClosingError", "Revision"]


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
        self._declarations = Declarations(ledger, gazetteer)
        self._deriver = Deriver(ledger, gazetteer, edits)
        self.base = ledger.settings()["base"]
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
        item: Annotation | ClaimSet | Prepared,
        digest: str | None = None,
        body: bytes | None = None,
        *,
        anonymous: bool | None = False,
        correction: Correction | None = None,
    ) -> str:
        """Add a document, or replace the one with its source and id. Returns its IRI.

        Its corrections are carried over, unless a new ``correction`` is given.
        """
        iri = self.iri_of(item)
        document, corrections, earlier = number(iri), self._ledger.corrections, self._cited(iri)
        if isinstance(item, Prepared):
            if not (earlier or correction or item.document.structured or corrections.bear_on(document)):
                self._enter(item, digest, anonymous)
                return iri
            body = item.body
            item = bodies.decode(body)
        placed: dict[int, bool] = {}
        if isinstance(item, Annotation) and not correction:
            correction, placed = _applied(corrections, document, item)
        prepared = prepare(
            item, self.base, self._gazetteer, body=body, correction=correction, triples=bool(self._edits)
        )
        self._enter(prepared, digest, anonymous)
        corrections.set(document, correction)
        for patch, stands in placed.items():
            corrections.set_placed(patch, stands)
        if isinstance(item, ClaimSet) and not item.source:
            self._declarations.note(iri, item)
        elif earlier and isinstance(item, Annotation):
            self._declarations.follow(iri, earlier, iri, correction.of(item) if correction else item)
        return iri

    def offer(
        self,
        item: Annotation | ClaimSet | Prepared,
        digest: str | None,
        body: bytes | None = None,
        *,
        anonymous: bool | None,
    ) -> str:
        """Like ``put``; but any fault that the document brings out is an ``InputError`` and undone."""
        iri = self.iri_of(item)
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

    def iri_of(self, item: Annotation | ClaimSet | Prepared) -> str:
        """The IRI under which the store holds a document."""
        return item.document.iri if isinstance(item, Prepared) else iri_of(item, self.base)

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
            if faults := {iri: fault for iri in self._deriver.entered if (fault := self._fault_alone(iri))}:
                raise ClosingError(faults) from None
            raise

    def _enter(self, prepared: Prepared, digest: str | None, anonymous: bool | None) -> None:
        document = number(prepared.document.iri)
        self._withdraw(prepared.document.iri)
        self._ledger.documents.add(prepared.document, prepared.body, digest, relative=prepared.relative)
        self._deriver.enter(prepared)
        self._ledger.sources.describe(document, anonymous, prepared.passages)
        self._ledger.sources.remember([document, prepared.citation])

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
        return self._deriver.close(self.project.folder, self._put_again, changed=self.changed)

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
        self._deriver.withdraw(iri)


class _AppliedCorrections(NamedTuple):
    """The correction that applies to a text, if any, and for each patch's id whether its sentences stand."""

    correction: Correction | None
    placed: dict[int, bool]


def _applied(corrections: CorrectionTables, document: int, fresh: Annotation) -> _AppliedCorrections:
    """A correction stands whole while the tagger's input is the same. After that its patches are merged."""
    whole, stored = corrections.get(document), corrections.patches(document)
    if not whole and not stored:
        return _AppliedCorrections(None, {})
    merged = merge(fresh, (each.patch for each in stored))
    placed = dict(zip((each.id for each in stored), merged.placed, strict=True))
    if whole and _tagger_input(whole.annotation.document) == _tagger_input(fresh.document):
        return _AppliedCorrections(whole, placed)
    reviewed = whole and squeezed(whole.annotation.document.text) == squeezed(fresh.document.text)
    return _AppliedCorrections(
        Correction(merged.annotation, merged.basis) if reviewed or any(merged.placed) else None, placed
    )


def _tagger_input(document: Document) -> tuple[str | None, ...]:
    return document.text, document.date, document.narrator
