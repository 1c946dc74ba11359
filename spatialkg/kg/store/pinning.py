"""Holding on to a store's current generation."""

import weakref
from contextlib import ExitStack, closing
from pathlib import Path

from pyoxigraph import Store

from spatialkg.errors import StoreError
from spatialkg.kg.ledger import Ledger
from spatialkg.kg.ledger.folder import LEDGER, RDF, Folder, translated
from spatialkg.kg.snapshot import Snapshot

__all__ = ["pin", "store_version"]


def store_version(path: str | Path) -> str:
    """A name that changes whenever a store does. Raises ``StoreError`` if there is none, or a newer one."""
    with translated(Path(path), "read"):
        version = Folder(path).current()
    if version is None:
        raise StoreError(f"there is no store at {path}: make one with 'spatialkg build'")
    return version


def pin(path: str | Path) -> Snapshot:
    """The current generation, or its upgraded copy if it has one. It may be of an older format."""
    folder = Folder(path)
    while True:
        version = store_version(path)
        try:
            with translated(Path(path), "read"), ExitStack() as failure:
                upgraded = folder.upgraded(version)
                generation = upgraded if upgraded.exists() else folder.path / version
                ledger = failure.enter_context(closing(Ledger.pin(generation / LEDGER)))
                # A generation that is still current once it is pinned cannot have been swept away.
                if folder.current() == version:
                    snapshot = _snapshot(folder, generation, ledger, version)
                    failure.pop_all()
                    return snapshot
        except StoreError:
            if store_version(path) == version:
                raise


def _snapshot(folder: Folder, generation: Path, ledger: Ledger, version: str) -> Snapshot:
    def rdf() -> Store:
        with translated(folder.path, "read"):
            return Store.read_only(str(generation / RDF))

    def release() -> None:
        ledger.close()
        folder.release(generation)

    snapshot = Snapshot(ledger, rdf, version, folder=folder.path)
    snapshot.release = weakref.finalize(snapshot, release)
    return snapshot
