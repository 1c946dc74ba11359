"""The ledger's documents, with their annotations or claims as they were given."""

from dataclasses import dataclass
from typing import NamedTuple

from spatialkg.extract.annotation import Annotation
from spatialkg.kg.claims.claimset import ClaimSet
from spatialkg.kg.identifiers import number
from spatialkg.kg.ledger.bodies import decode, decode_columns, decode_text
from spatialkg.kg.ledger.topic import Tables, storable

__all__ = ["STORED", "DocumentTables", "Original", "StoredDocument"]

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


class Original(NamedTuple):
    """A document as it was added."""

    item: Annotation | ClaimSet
    digest: str | None
    body: bytes


class DocumentTables(Tables):
    """Documents and their bodies, from which, with the corrections, the graph is derived."""

    by_document = ("bodies",)

    def add(self, stored: StoredDocument, body: bytes, digest: str | None, *, relative: bool) -> None:
        """Add a new document. It is ``relative`` if it states directions or distances."""
        document = number(stored.iri)
        about = (
            each and storable(each)
            for each in (stored.iri, stored.id, stored.source, stored.date, stored.url)
        )
        row = document, *about, digest, stored.structured, stored.corrected, relative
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

    def original(self, document: int) -> Original | None:
        """A document as it was added, if it is here."""
        row = self._row(
            "SELECT digest, body FROM documents JOIN bodies ON document = id WHERE id = ?", document
        )
        return Original(decode(row[1]), *row) if row else None

    def text(self, document: int) -> str:
        """The text of a document that is here; empty for structured input."""
        return decode_text(self._value("SELECT body FROM bodies WHERE document = ?", document))

    def columns(self, document: int) -> tuple[tuple[str, str], ...]:
        """The other columns of the record of a text that is here."""
        return decode_columns(self._value("SELECT body FROM bodies WHERE document = ?", document))

    def body_with(self, digest: str) -> bytes | None:
        """The body of any document that was added under a digest."""
        query = "SELECT body FROM documents JOIN bodies ON document = id WHERE digest = ? LIMIT 1"
        body: bytes | None = self._value(query, digest)
        return body
