"""The ledger as one object."""

import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Self

from spatialkg.extract.annotation import Annotation
from spatialkg.kg.claims.claimset import ClaimSet
from spatialkg.kg.claims.statement import Finding
from spatialkg.kg.ledger.catalogue import Catalogue
from spatialkg.kg.ledger.corrections import CorrectionTables
from spatialkg.kg.ledger.documents import DocumentTables
from spatialkg.kg.ledger.places import PlaceTables
from spatialkg.kg.ledger.relations import RelationTables
from spatialkg.kg.ledger.sources import SourceTables
from spatialkg.kg.ledger.units import UnitTables
from spatialkg.kg.ledger.whereabouts import WhereaboutsTables

__all__ = ["Ledger"]


class Ledger:
    """A store's SQLite database, by topic. Places and documents are given by their ``naming.number``."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self.documents = DocumentTables(db)
        self.corrections = CorrectionTables(db)
        self.sources = SourceTables(db)
        self.places = PlaceTables(db)
        self.relations = RelationTables(db)
        self.units = UnitTables(db)
        self.whereabouts = WhereaboutsTables(db)
        self.catalogue = Catalogue(db)

    @classmethod
    def create(cls, path: Path | None, settings: Mapping[str, str]) -> Self:
        """An empty ledger, in a new file or in memory."""
        db = _writable(path)
        db.executescript(Path(__file__).with_name("schema.sql").read_text(encoding="utf-8"))
        db.executemany("INSERT INTO settings VALUES (?, ?)", settings.items())
        return cls(db)

    @classmethod
    def pin(cls, path: Path) -> Self:
        """The ledger in a file, read-only. It counts as pinned until it is closed."""
        uri = f"{path.as_uri()}?mode=ro"
        db = sqlite3.connect(uri, uri=True, isolation_level=None, check_same_thread=False)
        try:
            db.execute("BEGIN")
            db.execute("SELECT count(*) FROM settings").fetchone()
        except sqlite3.DatabaseError:
            db.close()
            raise
        return cls(db)

    @staticmethod
    def is_pinned(path: Path) -> bool:
        """Whether any process is reading the ledger in a file."""
        try:
            with closing(sqlite3.connect(f"{path.as_uri()}?mode=rw", uri=True, timeout=0)) as db:
                db.execute("BEGIN EXCLUSIVE")
        except sqlite3.DatabaseError as error:
            return error.sqlite_errorcode == sqlite3.SQLITE_BUSY
        return False

    @staticmethod
    def scrub(path: Path) -> None:
        """Write the ledger in a file afresh, so that no page keeps a trace of a deleted row."""
        with closing(_writable(path)) as db:
            db.execute("VACUUM")

    def copy(self, path: Path | None) -> Self:
        """A copy that can be changed, in a new file or in memory."""
        db = _writable(path)
        self._db.backup(db)
        return type(self)(db)

    def settings(self) -> dict[str, str]:
        """The store's settings, by name."""
        return dict(self._db.execute("SELECT name, value FROM settings"))

    def set(self, name: str, value: str) -> bool:
        """Add or change a setting. Returns whether the value is new."""
        if self.settings().get(name) == value:
            return False
        self._db.execute("REPLACE INTO settings VALUES (?, ?)", (name, value))
        return True

    def effective(self, document: int) -> tuple[Annotation | ClaimSet, Annotation | None] | None:
        """A document as users have corrected it, with the basis of the correction if there is one."""
        if (original := self.documents.original(document)) is None:
            return None
        if isinstance(original.item, Annotation) and (correction := self.corrections.get(document)):
            return correction.of(original.item), correction.basis
        return original.item, None

    def findings(self) -> list[Finding]:
        """Every conflict: those among relations, then those of whereabouts and of order."""
        return [*self.units.findings(), *self.whereabouts.findings()]

    def withdraw(self, document: int) -> None:
        """Delete a document and all the rows that came straight from it. Its corrections stay."""
        for tables in (self.places, self.relations, self.whereabouts, self.sources, self.documents):
            tables.withdraw(document)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Commit what is done inside, unless it raises."""
        with self._db:
            self._db.execute("BEGIN")
            yield

    def close(self) -> None:
        """Let go of the file."""
        self._db.close()


def _writable(path: Path | None) -> sqlite3.Connection:
    db = sqlite3.connect(path or ":memory:", isolation_level=None, check_same_thread=False)
    db.execute("PRAGMA secure_delete = ON")
    if path:
        # No journal is needed, since a generation that fails is never published.
        db.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -200000")
    return db
