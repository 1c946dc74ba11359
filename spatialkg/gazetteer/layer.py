"""One file of a gazetteer: a read-only SQLite database of entries, names, links and shapes."""

import sqlite3
import threading
import weakref
import zlib
from pathlib import Path
from typing import Any

from spatialkg.errors import InputError

__all__ = ["APPLICATION_ID", "COLUMNS", "DEGREE", "FORMAT", "SCHEMA", "Layer"]

APPLICATION_ID = int.from_bytes(b"SKGZ")
FORMAT = 1
DEGREE = 10_000
"""Coordinates are stored times this, so that most fit a three-byte integer."""

SCHEMA = """
CREATE TABLE entry (
    id INTEGER PRIMARY KEY,  -- keys.number_of(gazref)
    name TEXT NOT NULL,
    kind INTEGER NOT NULL,
    lat NUMERIC,
    lon NUMERIC,
    population INTEGER NOT NULL,
    prominence INTEGER NOT NULL,  -- in tenths
    radius NUMERIC,  -- km; null for that of a town of this population
    parent INTEGER,
    certain INTEGER,  -- steps from the parent up to the first ancestor that certainly contains it
    traits INTEGER NOT NULL,
    details TEXT  -- JSON: a gazref that is no number, and the fields of Setting that are not inherited
);
CREATE TABLE name (key TEXT, id INTEGER, kind INTEGER, PRIMARY KEY (key, id)) WITHOUT ROWID;
CREATE TABLE link (id INTEGER, other INTEGER, relation INTEGER, PRIMARY KEY (id, other)) WITHOUT ROWID;
CREATE TABLE shape (id INTEGER PRIMARY KEY, geometry BLOB NOT NULL);  -- GeoJSON, deflated
CREATE TABLE about (key TEXT PRIMARY KEY, value BLOB NOT NULL) WITHOUT ROWID;  -- deflated
"""
COLUMNS = "entry.name, entry.kind, lat, lon, population, prominence, radius, parent, certain, traits, details"


class Layer:
    """An open layer, which threads may share. A file is replaced, never changed, so no lock is taken.

    Raises ``InputError`` for a file that is missing, damaged, no layer, or of another format.
    """

    def __init__(self, path: Path) -> None:
        if not path.is_file():
            raise InputError("no such gazetteer file", path)
        self.path = path
        self._lock = threading.Lock()
        address = f"{path.resolve().as_uri()}?mode=ro&immutable=1"
        self._connection = sqlite3.connect(address, uri=True, check_same_thread=False)
        weakref.finalize(self, self._connection.close)
        if self.rows("PRAGMA application_id") != [(APPLICATION_ID,)]:
            raise self._refusal("another program's database")
        if (version := self.rows("PRAGMA user_version")[0][0]) != FORMAT:
            raise InputError(f"gazetteer format {version}, but this version reads {FORMAT}", path)
        self.rows("PRAGMA mmap_size = 268435456")

    @staticmethod
    def is_at(path: Path) -> bool:
        """Whether a file is a layer of any format, by the application id in its SQLite header."""
        with path.open("rb") as file:
            return file.read(72)[68:] == APPLICATION_ID.to_bytes(4)

    def rows(self, query: str, *parameters: object) -> list[Any]:
        """The rows that an SQL query selects."""
        try:
            with self._lock:
                return self._connection.execute(query, parameters).fetchall()
        except sqlite3.DatabaseError as error:
            raise self._refusal(str(error)) from error

    def about(self, key: str) -> str:
        """One of the layer's notes: ``fingerprint``, or JSON such as its count of ``entries``."""
        rows = self.rows("SELECT value FROM about WHERE key = ?", key)
        return "".join(zlib.decompress(value).decode() for (value,) in rows)

    def _refusal(self, cause: str) -> InputError:
        advice = "make one with 'spatialkg gazetteer import'"
        return InputError(f"not a readable gazetteer file ({cause}): {advice}", self.path)
