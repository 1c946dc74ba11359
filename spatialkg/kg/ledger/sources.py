"""Where the ledger's documents came from, and how they were read."""

import json
import os
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from spatialkg.kg.ledger.topic import Tables, pack_numbers, unpack_numbers

__all__ = ["Resident", "SourceRow", "SourceTables"]


class SourceRow(NamedTuple):
    """A file that was built, or a folder for which options were given. A folder's key ends in a slash."""

    key: str
    path: str | None
    """From the store's root; None for a pipe."""
    digest: str | None
    options: Mapping[str, Any]


class Resident(NamedTuple):
    """A document, with what tells it again after its file has changed."""

    iri: str
    id: str
    source: str
    date: str | None
    structured: bool
    anonymous: bool | None
    """Whether it has no id of its own; None for a number that format 1 may have given it."""


class SourceTables(Tables):
    """Files and their options, and digests of what each document says."""

    by_document = ("provenance",)

    def all(self) -> dict[str, SourceRow]:
        """The files and folders, by key."""
        return {
            key: SourceRow(key, path and os.fsdecode(path), digest, json.loads(options))
            for key, path, digest, options in self._rows("SELECT * FROM sources")
        }

    def set(self, row: SourceRow) -> None:
        """Add or replace a file or a folder."""
        values = row.key, row.path and os.fsencode(row.path), row.digest, json.dumps(row.options)
        self._change("REPLACE INTO sources VALUES (?, ?, ?, ?)", *values)

    def remove(self, key: str) -> None:
        """Forget a file or a folder."""
        self._change("DELETE FROM sources WHERE key = ?", key)

    def remove_unused(self) -> None:
        """Forget the files that have neither documents nor corrections."""
        self._change(
            """DELETE FROM sources WHERE key != '' AND key NOT LIKE '%/'
               AND key NOT IN (SELECT source FROM documents UNION SELECT source FROM patches)"""
        )

    def in_use(self) -> list[str]:
        """The sources of all documents."""
        return self._column("SELECT DISTINCT source FROM documents WHERE source != ''")

    def describe(self, document: int, anonymous: bool | None, passages: Iterable[int]) -> None:
        """Note whether a document has an id of its own, and the digests of its passages."""
        self._insert("provenance", [(document, anonymous, pack_numbers(sorted(passages)))])

    def is_anonymous(self, document: int) -> bool | None:
        """What ``describe`` was told."""
        flag = self._value("SELECT anonymous FROM provenance WHERE document = ?", document)
        return None if flag is None else bool(flag)

    def passages(self, document: int) -> frozenset[int]:
        """What ``describe`` was told."""
        packed = self._value("SELECT passages FROM provenance WHERE document = ?", document)
        return frozenset(unpack_numbers(packed or b""))

    def residents(self) -> list[Resident]:
        """The documents that came from files and pipes."""
        query = """SELECT iri, name, source, date, structured, anonymous
                   FROM documents JOIN provenance ON document = id WHERE source != '' ORDER BY source, name"""
        return [
            Resident(iri, id, source, date, bool(structured), None if anonymous is None else bool(anonymous))
            for iri, id, source, date, structured, anonymous in self._rows(query)
        ]

    def declarations(self) -> list[str]:
        """The IRIs of the structured documents that came from no file."""
        return self._column("SELECT iri FROM documents WHERE source = '' AND structured")

    def remember(self, numbers: Iterable[int]) -> None:
        """Note digests by which an export would cite a document. They outlast it."""
        self._db.executemany("INSERT OR IGNORE INTO citations VALUES (?)", zip(numbers))

    def citations(self) -> frozenset[int]:
        """All that ``remember`` was told."""
        return frozenset(self._column("SELECT digest FROM citations"))
