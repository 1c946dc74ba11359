"""Users' corrections in the ledger: whole for a document's present text, and as patches for any other."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from spatialkg.extract.annotation import Annotation
from spatialkg.kg.claims.patches import Patch
from spatialkg.kg.ledger.bodies import decode_annotation, decode_patch, encode, encode_patch
from spatialkg.kg.ledger.topic import Tables, storable

__all__ = ["Correction", "CorrectionTables", "StoredPatch"]


class Correction(NamedTuple):
    """An annotation that stands in for the tagger's. Its claims that ``basis`` lacks are the user's."""

    annotation: Annotation
    basis: Annotation

    def of(self, fresh: Annotation) -> Annotation:
        """The corrected annotation, under the id, source and date that its text now has."""
        return replace(
            self.annotation, document=replace(fresh.document, zones=self.annotation.document.zones)
        )


class StoredPatch(NamedTuple):
    """A patch, with the document for which it was made, which may have left its source since."""

    id: int
    document: int
    source: str
    placed: bool
    """Whether its sentences stand in that document."""
    patch: Patch


class CorrectionTables(Tables):
    """Corrections, which stay when their document is replaced or withdrawn."""

    def get(self, document: int) -> Correction | None:
        """A document's whole correction."""
        row = self._row("SELECT body, basis FROM corrections WHERE document = ?", document)
        return Correction(*map(decode_annotation, row)) if row else None

    def bear_on(self, document: int) -> bool:
        """Whether a document has a correction of either kind."""
        query = (
            "SELECT 1 FROM corrections WHERE document = ?1 UNION SELECT 1 FROM patches WHERE document = ?1"
        )
        return self._exists(query, document)

    def set(self, document: int, correction: Correction | None) -> None:
        """Replace or delete a document's whole correction."""
        if correction:
            self._change("REPLACE INTO corrections VALUES (?, ?, ?)", document, *map(encode, correction))
        else:
            self._change("DELETE FROM corrections WHERE document = ?", document)

    def patches(self, document: int | None = None) -> list[StoredPatch]:
        """The patches of a document, or all, the oldest first."""
        return self._patches("") if document is None else self._patches("WHERE document = ?", document)

    def unplaced(self) -> list[StoredPatch]:
        """The patches that wait for their sentences."""
        return self._patches("WHERE NOT placed")

    def add_patches(
        self, document: int, source: str, patches: Iterable[Patch], *, placed: bool = True
    ) -> None:
        """Add patches, which apply after a document's others."""
        rows = ((None, document, storable(source), placed, encode_patch(patch)) for patch in patches)
        self._insert("patches", rows)

    def set_placed(self, patch: int, placed: bool) -> None:
        """Note whether a patch's sentences stand."""
        self._change("UPDATE patches SET placed = ? WHERE id = ?", placed, patch)

    def reassign(self, patch: int, document: int, source: str) -> None:
        """Give a patch to another document."""
        self._change(
            "UPDATE patches SET document = ?, source = ? WHERE id = ?", document, storable(source), patch
        )

    def discard(self, document: int) -> None:
        """Forget a document's corrections, of both kinds."""
        self.set(document, None)
        self._change("DELETE FROM patches WHERE document = ?", document)

    def discard_strays(self, source: str) -> int:
        """Forget the patches of the documents that have left a source. Returns their number."""
        query = "DELETE FROM patches WHERE source = ? AND document NOT IN (SELECT id FROM documents)"
        return self._change(query, source)

    def _patches(self, condition: str, *values: int) -> list[StoredPatch]:
        rows = self._rows(f"SELECT * FROM patches {condition} ORDER BY id", *values)
        return [
            StoredPatch(id, document, source, bool(placed), decode_patch(body))
            for id, document, source, placed, body in rows
        ]
