"""What becomes of the stored documents that a build did not meet again, and of their corrections."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from spatialkg.extract.annotation import Annotation, Document
from spatialkg.extract.readers import document_key
from spatialkg.kg.build.likeness import Likeness
from spatialkg.kg.build.survey import Input, Survey
from spatialkg.kg.claims.interpretation import iri_of
from spatialkg.kg.claims.patches import Sentences
from spatialkg.kg.identifiers import number
from spatialkg.kg.ledger.corrections import StoredPatch
from spatialkg.kg.ledger.sources import Resident
from spatialkg.kg.project import is_piped
from spatialkg.kg.store.revision import Revision

__all__ = ["Sighted", "Succession"]


@dataclass(slots=True)
class Sighted:
    """What a build found in one file."""

    input: Input
    documents: set[str] = field(default_factory=set)
    """The IRIs of its documents, whether or not they could be tagged."""
    entered: list[str] = field(default_factory=list)
    """Those that were added or replaced."""
    numbered: bool = False
    """Whether any record had no id."""
    copies: set[str] = field(default_factory=set)
    """The IRIs that its exported annotations would have had."""
    whole: bool = True
    """Whether it was read to its end, so that what was not found is not there."""
    faulty: bool = False
    """Whether any of its documents was refused."""


class Succession:
    """Make it before the build enters anything, and call ``settle`` after."""

    def __init__(self, revision: Revision, survey: Survey) -> None:
        self._revision, self._survey, self._ledger = revision, survey, revision.ledger
        self._waiting_before = {each.id for each in self._ledger.corrections.unplaced()}
        self.moved = self.dropped = 0
        self.gone: list[str] = []
        """The IRIs of the documents that stay although their file, or their record in it, has gone."""

    def settle(self, files: list[Sighted]) -> None:
        """Hand each missing document over to its successor, or drop it, or list it as gone."""
        known = {each.iri for residents in self._survey.residents.values() for each in residents}
        new = {iri for file in files for iri in file.entered} - known
        missing = list(self._missing(files))
        arrivals = (
            {each.iri: each for each in self._ledger.sources.residents() if each.iri in new}
            if missing
            else {}
        )
        likeness = Likeness({iri: self._survey.passages(each) for iri, each in arrivals.items()})
        left = []
        for old, file in missing:
            if heir := self._same(old, file, arrivals, likeness):
                self._move(old, arrivals.pop(heir))
            else:
                left.append((old, file))
        edited = Likeness(
            {old.iri: self._survey.passages(old) for old, file in left if _is_replaced(old, file)}
        )
        pending = {old.iri: (old, file) for old, file in left}
        for arrival in arrivals.values():
            rows = (pending[iri] for iri in edited.alike(likeness.passages[arrival.iri]) if iri in pending)
            in_same_file = (old for old, file in rows if file and file.input.source.key == arrival.source)
            if row := next(in_same_file, None):
                self._revision.move(pending.pop(row.iri)[0].iri, arrival.iri)
        for old, file in pending.values():
            if _is_replaced(old, file):
                self._revision.drop(old.iri)
                self.dropped += 1
            elif (file and not file.faulty) or self._survey.has_gone(old.source):
                self.gone.append(old.iri)
        self._carry_patches(files)

    def newly_waiting(self) -> list[StoredPatch]:
        """The corrections whose sentences stood before the build, and now stand nowhere."""
        return [each for each in self._ledger.corrections.unplaced() if each.id not in self._waiting_before]

    def _missing(self, files: list[Sighted]) -> Iterator[tuple[Resident, Sighted | None]]:
        """The documents that were not met, each with the file that should have held it, if that was read."""
        read = {file.input.source.key: file for file in files}
        read |= {file.input.former: file for file in files if file.input.former and file.input.replaces}
        for source, residents in self._survey.residents.items():
            file = read.get(source)
            if is_piped(source) or not (file or self._survey.has_gone(source) is not False):
                continue
            if file and source == file.input.former and file.faulty:
                file = None
            if not file or file.whole:
                yield from ((each, file) for each in residents if not file or each.iri not in file.documents)

    def _same(
        self, old: Resident, file: Sighted | None, arrivals: dict[str, Resident], likeness: Likeness[str]
    ) -> str | None:
        """The new document that has the old one's id in its moved file, or else its words and no other id."""
        if file and file.input.former == old.source:
            source = file.input.source
            id = document_key(Document(old.id, "", old.source))[1] or source.id
            if (iri := iri_of(Document(id, "", source.key), self._revision.base)) in arrivals:
                return iri
        twins = (arrivals[iri] for iri in likeness.equal(self._survey.passages(old)) if iri in arrivals)
        return next((new.iri for new in twins if _is_twin(old, new)), None)

    def _move(self, old: Resident, new: Resident) -> None:
        self._revision.move(old.iri, new.iri)
        self.moved += old.source != new.source

    def _carry_patches(self, files: list[Sighted]) -> None:
        """Apply waiting patches, and those of the documents that have gone, where their sentences now are."""
        corrections = self._ledger.corrections
        waiting = {each.id: each for each in corrections.unplaced()}
        shared = [each.patch for iri in self.gone for each in corrections.patches(number(iri)) if each.placed]
        for file in files:
            sources = file.input.source.key, file.input.former
            offered = [
                id for id, each in waiting.items() if each.source in sources or id not in self._waiting_before
            ]
            for iri in file.entered if offered or shared else ():
                original = self._ledger.documents.original(number(iri))
                if not original or not isinstance(original.item, Annotation):
                    continue
                sentences, own = (
                    Sentences(original.item),
                    [each.patch for each in corrections.patches(number(iri))],
                )
                taken = [
                    waiting.pop(id) for id in offered if id in waiting and sentences.shift(waiting[id].patch)
                ]
                copied = [patch for patch in shared if patch not in own and sentences.shift(patch)]
                if taken or copied:
                    self._revision.patch(iri, taken, copied)


def _is_replaced(old: Resident, file: Sighted | None) -> bool:
    """Whether a document goes because its file no longer has it: it has no id of its own, or is an export."""
    if file is None:
        return False
    return bool(old.anonymous) or (old.anonymous is None and file.numbered) or old.iri in file.copies


def _is_twin(old: Resident, new: Resident) -> bool:
    unnamed = old.anonymous is not False and bool(new.anonymous)
    return (old.id == new.id or unnamed) and old.date == new.date and not (old.structured or new.structured)
