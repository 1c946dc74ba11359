"""Annotations that a build has made but not yet committed, from which a second attempt resumes."""

import sqlite3
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import Self

__all__ = ["Pending", "discard_committed"]


class Pending:
    """The stored forms of annotations, by the digest of their input. Only a store's writer opens it."""

    def __init__(self, path: Path) -> None:
        self._db = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
        self._db.executescript(
            """PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;
               CREATE TABLE IF NOT EXISTS bodies (digest TEXT PRIMARY KEY, body BLOB NOT NULL)"""
        )

    def get(self, digest: str) -> bytes | None:
        """An annotation, if it is here."""
        rows = self._db.execute("SELECT body FROM bodies WHERE digest = ?", (digest,)).fetchall()
        return rows[0][0] if rows else None

    def keep(self, digest: str, body: bytes) -> None:
        """Remember an annotation."""
        self._db.execute("REPLACE INTO bodies VALUES (?, ?)", (digest, body))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._db.close()


def discard_committed(path: Path, committed: Iterable[str | None]) -> None:
    """Forget the annotations whose digests a ledger now holds, and delete the file once none is left."""
    if not path.exists():
        return
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("PRAGMA secure_delete = ON")
        waiting = {digest for (digest,) in db.execute("SELECT digest FROM bodies")}
        done = waiting.intersection(committed)
        if done != waiting:
            db.executemany("DELETE FROM bodies WHERE digest = ?", zip(done))
            return
    path.unlink()
