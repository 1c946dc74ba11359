"""Searches of the ledger, a page at a time."""

import json
import re
import sqlite3
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from spatialkg.kg.ledger.documents import STORED, StoredDocument
from spatialkg.kg.ledger.topic import Tables

__all__ = ["Catalogue"]

_MEANT = "entry IN (SELECT value FROM json_each(?2))"
_WORD = re.compile(r"[\u3400-\u9fff]|(?:[^\W_\u3400-\u9fff]|[\u0300-\u036f])+")


class Catalogue(Tables):
    """Each search gives its number of matches, and at most ``size`` of them from ``offset`` on.

    A name matches if it has ``words`` as whole words, in any letter case and with any accents. Only if none
    does may the last of them be a word's beginning. ``meant`` are the gazrefs of the places that ``words``
    stand for, whatever their labels.
    """

    def __init__(self, db: sqlite3.Connection) -> None:
        super().__init__(db)
        db.create_function("spaced", 1, _spaced, deterministic=True)

    def documents(
        self, words: str, offset: int, size: int, meant: Sequence[str] = ()
    ) -> tuple[int, list[tuple[StoredDocument, str | None]]]:
        """The documents that match by id, file or date, or by a name, which they then come with."""
        if not words:
            total, rows = self._page(STORED, "source, name", offset, size)
            return total, [(StoredDocument.of(row), None) for row in rows]
        query = f"""SELECT iri, name, source, date, url, corrected, structured, matched FROM documents JOIN (
            SELECT document, matched, min(rank) FROM (
                SELECT document, name AS matched, 0 AS rank FROM mentions WHERE instr(spaced(name), ?1)
                UNION ALL SELECT document, folded, 1 FROM entities WHERE instr(spaced(folded), ?1)
                UNION ALL SELECT document, coalesce(nullif(name, ''), label), 2
                    FROM places CROSS JOIN mentions ON place = id
                    WHERE entry IS NOT NULL AND (instr(spaced(label), ?1) OR {_MEANT})
                UNION ALL SELECT id, NULL, 3 FROM documents
                    WHERE instr(spaced(name), ?1) OR instr(spaced(source), ?1) OR instr(spaced(date), ?1)
            ) GROUP BY document) ON document = id"""
        total, rows = self._search(query, "source, name", words, offset, size, json.dumps(meant))
        return total, [(StoredDocument.of(row[:-1]), row[-1]) for row in rows]

    def places(
        self, words: str, offset: int, size: int, meant: Sequence[str] = ()
    ) -> tuple[int, list[tuple[str, int]]]:
        """The IRIs of the places that match by any name in the texts, with their numbers of documents."""
        query = f"""SELECT iri, (SELECT count(DISTINCT document) FROM mentions WHERE place = id) AS documents
                   FROM places WHERE ?1 = '' OR instr(spaced(label), ?1) OR {_MEANT}
                   OR id IN (SELECT place FROM mentions WHERE instr(spaced(name), ?1))"""
        order = f"(?1 != '' AND spaced(label) = ?1 OR {_MEANT}) IS TRUE DESC, documents DESC, folded, iri"
        return self._search(query, order, words, offset, size, json.dumps(meant))

    def entities(self, words: str, offset: int, size: int) -> tuple[int, list[tuple[str, int]]]:
        """For each name that matches, the IRI of one such entity and the number of documents."""
        query = """SELECT min(iri || '#' || entities.name), count(DISTINCT document) AS documents
                   FROM entities JOIN documents ON id = document
                   WHERE ?1 = '' OR instr(spaced(folded), ?1) GROUP BY folded"""
        order = "(?1 != '' AND spaced(folded) = ?1) DESC, documents DESC, folded"
        return self._search(query, order, words, offset, size)

    def mentioning(
        self, place: int, offset: int, size: int, *, parts: bool
    ) -> tuple[int, list[tuple[str, str]]]:
        """The documents that mention a place or else its ``parts``: the IRIs of each and of its place."""
        places = "SELECT part FROM containment WHERE whole = ?1" if parts else "?1"
        query = f"""SELECT documents.iri, min(places.iri) FROM mentions
                    JOIN documents ON documents.id = document JOIN places ON places.id = place
                    WHERE place IN ({places}) GROUP BY document"""
        return self._page(query, "date DESC, source, documents.name", offset, size, place)

    def most_mentioned(self, most: int) -> list[str]:
        """The IRIs of the places that most documents name, among those with a position of their own."""
        query = """SELECT iri FROM mentions JOIN places ON id = place
                   WHERE entry IS NOT NULL OR lat IS NOT NULL OR wkt IS NOT NULL
                   GROUP BY place ORDER BY count(DISTINCT document) DESC, place LIMIT ?"""
        return self._column(query, most)

    def _search(
        self, query: str, order: str, words: str, offset: int, size: int, *values: str
    ) -> tuple[int, list[Any]]:
        found = self._page(query, order, offset, size, words and _spaced(words), *values)
        beginning = _spaced(words).rstrip()
        return (
            found if found[0] or not beginning else self._page(query, order, offset, size, beginning, *values)
        )

    def _page(self, query: str, order: str, offset: int, size: int, *values: object) -> tuple[int, list[Any]]:
        rows = self._rows(f"{query} ORDER BY {order}", *values)
        return len(rows), rows[offset : offset + size]


@lru_cache(1 << 17)
def _spaced(name: str | None) -> str:
    """The keys of a name's words, with a space on either side of each."""
    from spatialkg.gazetteer.spelling import fold  # Queries open the ledger without the gazetteer.

    return f" {' '.join(map(fold, _WORD.findall(name or '')))} "
