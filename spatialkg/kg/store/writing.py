"""Stores that can be changed: on disk, in memory, and on trial."""

import json
import logging
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from pyoxigraph import Store

from spatialkg.errors import StoreError
from spatialkg.kg.closure.statements import Background
from spatialkg.kg.ledger import Ledger
from spatialkg.kg.ledger.folder import LEDGER, RDF, Folder, translated
from spatialkg.kg.ledger.pending import discard_committed
from spatialkg.kg.naming import DEFAULT_BASE
from spatialkg.kg.rdf.edits import Edits
from spatialkg.kg.records import Records
from spatialkg.kg.snapshot import Snapshot
from spatialkg.kg.store.opening import open_store
from spatialkg.kg.store.revision import Revision
from spatialkg.version import __version__

if TYPE_CHECKING:
    from spatialkg.gazetteer import Gazetteer

__all__ = ["MemoryStore", "on_trial", "revising"]

_log = logging.getLogger(__name__)

_COMPACT_AFTER = 3
"""After this many bulk loads, each adding a file that look-ups must try, the dataset is compacted."""


@contextmanager
def revising(
    path: str | Path,
    gazetteer: "Gazetteer | None" = None,
    base: str | None = None,
    *,
    wait: float | None = None,
) -> Iterator[Revision]:
    """Change the store in a folder, creating it if need be. The change is committed whole, or not at all.

    The store keeps its gazetteer and base unless others are given. ``wait`` limits the seconds spent waiting
    for another writer.
    """
    folder = Folder(path)
    with translated(Path(path), "write"), folder.locked(wait):
        if folder.current() is None:
            with _next_generation(folder, None, gazetteer, base) as revision:
                revision.changed = True
        with open_store(path) as previous, _next_generation(folder, previous, gazetteer, base) as revision:
            yield revision
        # The change is committed by now, and must not be reported as failed.
        with suppress(StoreError), translated(Path(path), "write"), open_store(path) as current:
            discard_committed(folder.pending, current.ledger.documents.digests().values())


class MemoryStore:
    """A store that lasts as long as the process. Its snapshots share their data, and so are not immutable."""

    def __init__(self, gazetteer: "Gazetteer | None" = None, base: str | None = None) -> None:
        self._gazetteer, settings = _setting(None, gazetteer, base)
        self._ledger, self._rdf = Ledger.create(None, settings), Store()
        self._versions = count()
        self.snapshot = self._snapshot()

    @contextmanager
    def revising(self) -> Iterator[Revision]:
        """Change the store."""
        with closing(Edits(self._rdf, eager=False)) as edits, self._ledger.transaction():
            revision = Revision(self._ledger, self._gazetteer, edits)
            yield revision
            revision.close()
            edits.flush()
        self.snapshot = self._snapshot()

    def _snapshot(self) -> Snapshot:
        version = f"memory-{id(self):x}-{next(self._versions)}"
        return Snapshot(self._ledger, lambda: self._rdf, version, Background(self._ledger, self._gazetteer))


def on_trial(previous: Records | None, gazetteer: "Gazetteer | None") -> Revision:
    """A revision of a private copy of a ledger, or of an empty one, that makes no triples."""
    gazetteer, settings = _setting(previous, gazetteer, None)
    revision = Revision(_ledger(None, previous, settings), gazetteer, None)
    if previous and previous.settings != settings:
        revision.adopt(previous.ledger)
    return revision


@contextmanager
def _next_generation(
    folder: Folder, previous: Snapshot | None, gazetteer: "Gazetteer | None", base: str | None
) -> Iterator[Revision]:
    gazetteer, settings = _setting(previous, gazetteer, base)
    generation, draft = folder.new_generation(), folder.new_generation() / RDF
    with ExitStack() as stack:
        ledger = stack.enter_context(closing(_ledger(generation / LEDGER, previous, settings)))
        if previous and previous.settings == settings:
            previous.rdf.backup(draft)
        edits = stack.enter_context(closing(Edits(Store(draft), eager=True)))
        with ledger.transaction():
            revision = Revision(ledger, gazetteer, edits)
            if previous and previous.settings != settings:
                _log.warning("the base, the gazetteer or spatialkg has changed: deriving the graph again")
                revision.adopt(previous.ledger)
            yield revision
            if not revision.changed:
                return
            revision.close()
        edits.flush()
        edits.rdf.flush()
        if edits.batches >= _COMPACT_AFTER:
            edits.rdf.optimize()
        # A checkpoint, unlike the database that made it, is never touched again by background work.
        edits.rdf.backup(generation / RDF)
    folder.publish(generation)


def _ledger(path: Path | None, previous: Records | None, settings: dict[str, str]) -> Ledger:
    """A copy of the previous ledger if that was made with these settings, or else an empty one."""
    return (
        previous.ledger.copy(path)
        if previous and previous.settings == settings
        else Ledger.create(path, settings)
    )


def _setting(
    previous: Records | None, gazetteer: "Gazetteer | None", base: str | None
) -> tuple["Gazetteer", dict[str, str]]:
    from spatialkg.gazetteer import Gazetteer

    if previous and not (gazetteer and gazetteer.layers) and previous.layers:
        gazetteer = previous.gazetteer
    gazetteer = gazetteer or Gazetteer()
    return gazetteer, _settings_of(base or (previous.base if previous else DEFAULT_BASE), gazetteer)


def _settings_of(base: str, gazetteer: "Gazetteer") -> dict[str, str]:
    """What a graph depends on besides its documents. If any of it changes, the graph is derived anew."""
    layers = json.dumps([str(layer) for layer in gazetteer.layers])
    return {"base": base, "layers": layers, "gazetteer": gazetteer.fingerprint, "spatialkg": __version__}
