"""What the parts of the ledger share."""

import sqlite3
from array import array
from collections.abc import Iterable, Sequence
from typing import Any, ClassVar

__all__ = ["Tables", "pack_numbers", "storable", "unpack_numbers"]


class Tables:
    """The tables of one topic."""

    by_document: ClassVar[tuple[str, ...]] = ()
    """Those with a column ``document``, whose rows go when that document does."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def withdraw(self, document: int) -> None:
        """Delete the rows of a document."""
        for table in self.by_document:
            self._db.execute(f"DELETE FROM {table} WHERE document = ?", (document,))

    def _rows(self, query: str, *values: object) -> list[Any]:
        return self._db.execute(query, values).fetchall()

    def _row(self, query: str, *values: object) -> Any:
        return self._db.execute(query, values).fetchone()

    def _column(self, query: str, *values: object) -> list[Any]:
        return [value for (value,) in self._db.execute(query, values)]

    def _value(self, query: str, *values: object) -> Any:
        row = self._db.execute(query, values).fetchone()
        return row[0] if row else None

    def _exists(self, query: str, *values: object) -> bool:
        return self._db.execute(query, values).fetchone() is not None

    def _change(self, statement: str, *values: object) -> int:
        return self._db.execute(statement, values).rowcount

    def _insert(self, table: str, rows: Iterable[Sequence[object]]) -> None:
        if rows := list(rows):
            self._db.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(rows[0]))})", rows)


def storable(text: str) -> str:
    """A text without the lone surrogates that SQLite refuses."""
    return text.encode(errors="replace").decode()


def pack_numbers(numbers: Iterable[int]) -> bytes:
    """Numbers as one column."""
    return array("q", numbers).tobytes()


def unpack_numbers(packed: bytes) -> tuple[int, ...]:
    """The inverse of ``pack_numbers``."""
    return tuple(array("q", packed))
