"""Searches of the ledger, a page at a time."""

import json
import sqlite3
from collections.abc import Sequence
from typing import Any

from spatialkg.kg.ledger.documents import STORED, StoredDocument
from spatialkg.kg.ledger.tables import Tables
from spatialkg.kg.naming import folded

__all__ = ["Catalogue"]

_MEANT = "entry IN (SELECT value FROM json_each(?2))"


class Catalogue(Tables):
    """Each search gives its number of matches, and at most ``size`` of them from ``offset`` on.

    ``meant`` are the gazrefs of the places that ``words`` stand for, whatever their labels.
    """

    def __init__(self, db: sqlite3.Connection) -> None:
        super().__init__(db)
        db.create_function("folded", 1, folded, deterministic=True)

    def documents(
        self, words: str, offset: int, size: int, meant: Sequence[str] = ()
    ) -> tuple[int, list[StoredDocument]]:
        """The documents with ``words`` in their id, file or date, or in the name of a place or an entity."""
        query = f"""{STORED}
            WHERE ?1 = '' OR instr(folded(name || ' ' || source || ' ' || coalesce(date, '')), ?1)
               OR id IN (SELECT document FROM entities WHERE instr(folded, ?1))
               OR id IN (SELECT document FROM mentions
                         WHERE place IN (SELECT id FROM places WHERE instr(folded, ?1) OR {_MEANT}))"""
        total, rows = self._page(query, "source, name", offset, size, folded(words), json.dumps(meant))
        return total, list(map(StoredDocument.of, rows))

    def places(
        self, words: str, offset: int, size: int, meant: Sequence[str] = ()
    ) -> tuple[int, list[tuple[str, int]]]:
        """The IRIs of the places with ``words`` in their name, each with its number of documents."""
        query = f"""SELECT iri, (SELECT count(DISTINCT document) FROM mentions WHERE place = id) AS documents
                   FROM places WHERE instr(folded, ?1) OR {_MEANT}"""
        return self._page(
            query,
            f"(folded = ?1 OR {_MEANT}) IS TRUE DESC, documents DESC, folded, iri",
            offset,
            size,
            folded(words),
            json.dumps(meant),
        )

    def entities(self, words: str, offset: int, size: int) -> tuple[int, list[tuple[str, int]]]:
        """For each name with ``words`` in it, the IRI of one such entity and the number of documents."""
        query = """SELECT min(iri || '#' || entities.name), count(DISTINCT document) AS documents
                   FROM entities JOIN documents ON id = document WHERE instr(folded, ?1) GROUP BY folded"""
        return self._page(query, "folded = ?1 DESC, documents DESC, folded", offset, size, folded(words))

    def most_mentioned(self, most: int) -> list[str]:
        """The IRIs of the places that most documents name, among those with a position of their own."""
        query = """SELECT iri FROM mentions JOIN places ON id = place
                   WHERE entry IS NOT NULL OR lat IS NOT NULL OR wkt IS NOT NULL
                   GROUP BY place ORDER BY count(DISTINCT document) DESC, place LIMIT ?"""
        return self._column(query, most)

    def _page(self, query: str, order: str, offset: int, size: int, *values: str) -> tuple[int, list[Any]]:
        total = self._value(f"SELECT count(*) FROM ({query})", *values)
        return total, self._rows(f"{query} ORDER BY {order} LIMIT ? OFFSET ?", *values, size, offset)
