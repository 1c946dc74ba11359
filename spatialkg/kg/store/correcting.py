"""What a user's corrections make of a fresh annotation."""

from typing import NamedTuple

from spatialkg.extract.annotation import Annotation, Document
from spatialkg.kg.claims.patches import merge, squeezed
from spatialkg.kg.ledger.corrections import Correction, CorrectionTables

__all__ = ["AppliedCorrections", "standing"]


class AppliedCorrections(NamedTuple):
    """The correction that applies to a text, if any, and for each patch's id whether its sentences stand."""

    correction: Correction | None
    placed: dict[int, bool]


def standing(corrections: CorrectionTables, document: int, fresh: Annotation) -> AppliedCorrections:
    """A correction stands whole while the tagger's input is the same. After that its patches are merged."""
    whole, stored = corrections.get(document), corrections.patches(document)
    if not whole and not stored:
        return AppliedCorrections(None, {})
    merged = merge(fresh, (each.patch for each in stored))
    placed = dict(zip((each.id for each in stored), merged.placed, strict=True))
    if whole and _tagged(whole.annotation.document) == _tagged(fresh.document):
        return AppliedCorrections(whole, placed)
    reviewed = whole and squeezed(whole.annotation.document.text) == squeezed(fresh.document.text)
    return AppliedCorrections(
        Correction(merged.annotation, merged.basis) if reviewed or any(merged.placed) else None, placed
    )


def _tagged(document: Document) -> tuple[str | None, ...]:
    return document.text, document.date, document.narrator
