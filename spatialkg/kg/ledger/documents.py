"""The ledger's documents, their annotations and their corrections."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from spatialkg.extract.annotation import Annotation
from spatialkg.kg.claims import RelativeClaim
from spatialkg.kg.claims.claimset import ClaimSet
from spatialkg.kg.claims.contents import Contents
from spatialkg.kg.ledger.bodies import decode, decode_annotation
from spatialkg.kg.ledger.tables import Tables, storable
from spatialkg.kg.naming import number

__all__ = ["STORED", "DocumentTables", "StoredDocument"]

STORED = "SELECT iri, name, source, date, url, corrected, structured FROM documents"
"""The query whose rows ``StoredDocument.of`` takes."""


@dataclass(frozen=True, slots=True)
class StoredDocument:
    """A document of a store."""

    iri: str
    id: str
    source: str
    date: str | None
    url: str | None
    corrected: bool
    structured: bool

    @classmethod
    def of(cls, row: tuple[str, str, str, str | None, str | None, int, int]) -> "StoredDocument":
        """The document in a row of the ledger."""
        return cls(*row[:5], bool(row[5]), bool(row[6]))


class DocumentTables(Tables):
    """All that users gave a store. Every other table is derived from these."""

    by_document = ("bodies",)

    def add(
        self, contents: Contents, body: bytes, digest: str | None, *, structured: bool, corrected: bool
    ) -> None:
        """Add a document that is not in the ledger."""
        document = number(contents.iri)
        relative = any(isinstance(claim, RelativeClaim) for claim in contents.claims)
        about = contents.iri, contents.id, contents.source, contents.date, contents.url
        row = document, *(each and storable(each) for each in about), digest, structured, corrected, relative
        self._insert("documents", [row])
        self._insert("bodies", [(document, body)])

    def withdraw(self, document: int) -> None:
        """Delete a document. Its corrections stay."""
        super().withdraw(document)
        self._change("DELETE FROM documents WHERE id = ?", document)

    def count(self) -> int:
        """How many documents there are."""
        return int(self._value("SELECT count(*) FROM documents"))

    def all(self) -> list[StoredDocument]:
        """The documents, by source and id."""
        return list(map(StoredDocument.of, self._rows(f"{STORED} ORDER BY source, name")))

    def get(self, document: int) -> StoredDocument | None:
        """A document, if it is here."""
        row = self._row(f"{STORED} WHERE id = ?", document)
        return StoredDocument.of(row) if row else None

    def with_id(self, id: str) -> list[StoredDocument]:
        """The documents that have an id, from any source."""
        return list(map(StoredDocument.of, self._rows(f"{STORED} WHERE name = ?", storable(id))))

    def iris(self, *, only: int | None = None, about: int | None = None, relative: bool = False) -> list[str]:
        """IRIs by source and id: all, or of one document, those about a place, or those with directions."""
        conditions = ["relative" if relative else "1"]
        if only is not None:
            conditions.append(f"id = {only:d}")
        if about is not None:
            conditions.append(f"id IN (SELECT document FROM mentions WHERE place = {about:d})")
        return self._column(
            f"SELECT iri FROM documents WHERE {' AND '.join(conditions)} ORDER BY source, name"
        )

    def digests(self) -> dict[str, str | None]:
        """For each document's IRI, the digest under which it was added."""
        return dict(self._rows("SELECT iri, digest FROM documents"))

    def original(self, document: int) -> tuple[Annotation | ClaimSet, str | None] | None:
        """A document as it was added, with its digest."""
        row = self._row(
            "SELECT body, digest FROM documents JOIN bodies ON document = id WHERE id = ?", document
        )
        return (decode(row[0]), row[1]) if row else None

    def corrected(
        self, document: int, item: Annotation | ClaimSet
    ) -> tuple[Annotation | ClaimSet, Annotation | None]:
        """A user's correction of the item's text, with the annotation it was made from; else the item."""
        row = self._row("SELECT body, basis FROM corrections WHERE document = ?", document)
        if row and isinstance(item, Annotation):
            correction, basis = map(decode_annotation, row)
            if correction.document.text == item.document.text:
                document_now = replace(item.document, zones=correction.document.zones)
                return replace(correction, document=document_now), basis
        return item, None

    def effective(self, document: int) -> tuple[Annotation | ClaimSet, Annotation | None] | None:
        """What ``corrected`` gives for a stored document."""
        original = self.original(document)
        return self.corrected(document, original[0]) if original else None

    def correct(self, document: int, correction: bytes, basis: bytes) -> None:
        """Keep a user's annotation, and the tagger's from which it was made."""
        self._change("REPLACE INTO corrections VALUES (?, ?, ?)", document, correction, basis)

    def discard_corrections(self, document: int) -> None:
        """Forget a document's corrections."""
        self._change("DELETE FROM corrections WHERE document = ?", document)

    def holdings(self) -> Iterator[tuple[str | None, bytes, bytes | None, bytes | None]]:
        """Each document's digest and body, and any correction with its basis."""
        return self._db.execute(
            """SELECT digest, bodies.body, corrections.body, basis FROM documents
               JOIN bodies ON bodies.document = id LEFT JOIN corrections ON corrections.document = id"""
        )
