"""A store on disk: immutable generations, and one small file that names the current one.

A writer copies the current generation (by hard links, but for the ledger), changes the copy, and then
replaces that file. So a reader never sees a half-made change, and no fault can harm what was committed.
"""

import json
import logging
import os
import re
import secrets
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from spatialkg.errors import StoreError
from spatialkg.kg.identifiers import number
from spatialkg.kg.ledger.database import Ledger

__all__ = ["FORMAT", "LEDGER", "RDF", "STORAGE_ERRORS", "Folder", "translated"]

_log = logging.getLogger(__name__)

FORMAT = 3
"""The version of the layout, the ledger's schema and the vocabulary."""
LEDGER = "ledger.sqlite"
RDF = "rdf"
STORAGE_ERRORS = OSError, sqlite3.OperationalError
"""Faults of the disk, which no document is to blame for."""

_MANIFEST = "store.json"
_ANSWERS = "answers"
_GENERATION = re.compile(r"generation-[0-9a-f]{12}")
_BEFORE_MANIFEST = re.compile(r"store\.json\.new|writer\.lock|\..*|lost\+found")


@contextmanager
def translated(path: Path | None, doing: str) -> Iterator[None]:
    """Turn the errors of the file system and the two databases into ``StoreError``."""
    try:
        yield
    except (OSError, sqlite3.DatabaseError) as error:
        raise StoreError(f"cannot {doing} the store {path or 'in memory'}: {error}") from None


class Folder:
    """The folder of a store."""

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path).absolute()
        self.pending = self.path / "pending.sqlite"
        """Annotations that a build has made but not yet committed."""

    def current(self) -> str | None:
        """The name of the current generation; None if there is no store yet. Refuses a newer format."""
        try:
            manifest = json.loads((self.path / _MANIFEST).read_bytes())
            if manifest["format"] > FORMAT:
                raise StoreError(
                    f"{self.path} is a store of format {manifest['format']}, and this version of spatialkg "
                    f"reads format {FORMAT}: upgrade spatialkg"
                )
            generation: str | None = manifest["generation"]
            if generation is None or _GENERATION.fullmatch(generation):
                return generation
        except FileNotFoundError:
            return None
        except (ValueError, LookupError, TypeError):
            pass
        raise StoreError(f"{self.path / _MANIFEST} is damaged, or is not the manifest of a store")

    def note_answer(self, digest: str) -> None:
        """Remember the digest of a file that was written from the store, unless the store is read-only."""
        if (self.path / _MANIFEST).exists():
            with suppress(OSError):
                (self.path / _ANSWERS).mkdir(exist_ok=True)
                (self.path / _ANSWERS / digest).touch()

    def is_answer(self, digest: str) -> bool:
        """Whether a file with this digest was written from the store."""
        return (self.path / _ANSWERS / digest).exists()

    def upgraded(self, generation: str) -> Path:
        """Where readers keep a copy, in the present format, of a generation of an older one."""
        return self.path / f"generation-{number(f'{generation} {FORMAT}') >> 15:012x}"

    def keep_upgraded(self, copy: Path, generation: str) -> None:
        """Make a new generation the upgraded copy of the current one."""
        _sync(copy / LEDGER)
        _sync(copy)
        copy.rename(self.upgraded(generation))

    def release(self, generation: Path) -> None:
        """Delete a generation that was being read, if it has been superseded and this was its last reader."""
        with suppress(StoreError, OSError):
            if current := self.current():
                self._discard(generation, current)

    @contextmanager
    def locked(self, wait: float | None) -> Iterator[None]:
        """Be the only writer, after waiting at most ``wait`` seconds for another. Creates the folder."""
        from filelock import FileLock, Timeout

        # Listed first: another writer makes the manifest before any generation.
        names = sorted(each.name for each in self.path.iterdir()) if self.path.is_dir() else []
        strangers = [name for name in names if not _BEFORE_MANIFEST.fullmatch(name)]
        if self.current() is None and strangers and not (self.path / _MANIFEST).exists():
            raise StoreError(f"{self.path} is not a store, and is not empty: it holds {strangers[0]}")
        self.path.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.path / "writer.lock")
        try:
            lock.acquire(timeout=0)
        except Timeout:
            if wait != 0:
                _log.warning("waiting for another build of %s to finish", self.path)
            try:
                lock.acquire(timeout=-1 if wait is None else wait)
            except Timeout:
                raise StoreError(f"another build is writing to {self.path}; try again when it ends") from None
        try:
            if self.current() is None:
                self._write_manifest(None)
            self._sweep()
            yield
        finally:
            try:
                self._sweep()
            finally:
                lock.release()

    def new_generation(self) -> Path:
        """An empty folder, which is swept away unless it is published."""
        path = self.path / f"generation-{secrets.token_hex(6)}"
        path.mkdir()
        return path

    def publish(self, generation: Path) -> None:
        """Make a generation the current one, durably and at once."""
        _sync(generation / LEDGER)
        _sync(generation)
        self._write_manifest(generation.name)

    def _write_manifest(self, generation: str | None) -> None:
        draft = self.path / f"{_MANIFEST}.new"
        draft.write_text(json.dumps({"format": FORMAT, "generation": generation}) + "\n", encoding="utf-8")
        _sync(draft)
        _sync(self.path)
        draft.replace(self.path / _MANIFEST)
        _sync(self.path)

    def _sweep(self) -> None:
        """Delete the generations that are neither current nor being read."""
        current = self.current()
        (self.path / f"{_MANIFEST}.new").unlink(missing_ok=True)
        for path in self.path.iterdir():
            if _GENERATION.fullmatch(path.name):
                self._discard(path, current)

    def _discard(self, generation: Path, current: str | None) -> None:
        wanted = current and generation in (self.path / current, self.upgraded(current))
        if not wanted and not Ledger.is_pinned(generation / LEDGER):
            shutil.rmtree(generation, ignore_errors=True)


def _sync(path: Path) -> None:
    if os.name == "nt" and path.is_dir():
        return  # Windows cannot open a folder.
    descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
