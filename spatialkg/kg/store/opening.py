"""Opening a store on disk for reading."""

import weakref
from contextlib import ExitStack
from pathlib import Path

from pyoxigraph import Store

from spatialkg.errors import StoreError
from spatialkg.kg.ledger.folder import RDF, Folder, translated
from spatialkg.kg.snapshot import Snapshot

__all__ = ["open_store", "store_version"]


def store_version(path: str | Path) -> str:
    """A name that changes whenever a store does. Raises ``StoreError`` if there is none, or a newer one."""
    with translated(Path(path), "read"):
        version = Folder(path).current()
    if version is None:
        raise StoreError(f"there is no store at {path}: make one with 'spatialkg build'")
    return version


def open_store(path: str | Path) -> Snapshot:
    """The current state of a store. It needs no lock and no write access."""
    folder = Folder(path)

    def rdf() -> Store:
        with translated(Path(path), "read"):
            return Store.read_only(str(folder.path / version / RDF))

    while True:
        version = store_version(path)
        try:
            with translated(Path(path), "read"), ExitStack() as failure:
                ledger = folder.pin(version)
                failure.callback(ledger.close)
                # A generation that is still current once it is pinned cannot have been swept away.
                if folder.current() == version:
                    snapshot = Snapshot(ledger, rdf, version)
                    weakref.finalize(snapshot, ledger.close)
                    failure.pop_all()
                    return snapshot
        except StoreError:
            if store_version(path) == version:
                raise
