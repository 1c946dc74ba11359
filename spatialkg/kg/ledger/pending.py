"""Annotations that a build has made but not yet committed, from which a second attempt resumes."""

import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Self

from spatialkg.kg.ledger.folder import FORMAT

__all__ = ["Pending", "discard_pending"]


class Pending:
    """The stored forms of annotations, by the digest of their input. Only a store's writer opens it."""

    def __init__(self, path: Path) -> None:
        self._db = _open(path)

    def get(self, digest: str) -> bytes | None:
        """An annotation, if it is here."""
        rows = self._db.execute("SELECT body FROM bodies WHERE digest = ?", (digest,)).fetchall()
        return rows[0][0] if rows else None

    def keep(self, digest: str, source: str, body: bytes) -> None:
        """Remember an annotation."""
        self._db.execute("REPLACE INTO bodies VALUES (?, ?, ?)", (digest, source, body))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._db.close()


def discard_pending(path: Path, is_obsolete: Callable[[str], object]) -> None:
    """Erase the annotations of the sources that are obsolete, and delete the file once none is left."""
    if not path.exists():
        return
    with closing(_open(path)) as db:
        sources = [source for (source,) in db.execute("SELECT DISTINCT source FROM bodies")]
        obsolete = list(filter(is_obsolete, sources))
        if len(obsolete) < len(sources):
            if obsolete:
                db.executemany("DELETE FROM bodies WHERE source = ?", zip(obsolete))
                db.execute("VACUUM")
            return
    path.unlink()


def _open(path: Path) -> sqlite3.Connection:
    db = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
    db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON")
    if db.execute("PRAGMA user_version").fetchone() != (FORMAT,):
        db.executescript(
            f"""DROP TABLE IF EXISTS bodies;
                CREATE TABLE bodies (digest TEXT PRIMARY KEY, source TEXT NOT NULL, body BLOB NOT NULL);
                CREATE INDEX bodies_by_source ON bodies (source);
                PRAGMA user_version = {FORMAT}"""
        )
    return db
