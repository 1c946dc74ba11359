"""Opening a store on disk for reading, whatever its format."""

from pathlib import Path

from spatialkg.kg.ledger.folder import FORMAT
from spatialkg.kg.snapshot import Snapshot
from spatialkg.kg.store.pinning import pin

__all__ = ["open_store"]


def open_store(path: str | Path) -> Snapshot:
    """The current state of a store. It needs no lock and no write access.

    A store of an older format is read through an upgraded copy, which is kept inside it if that can be
    written. It stays of that format until it is changed.
    """
    snapshot = pin(path)
    if snapshot.format == FORMAT:
        return snapshot
    snapshot.close()
    from spatialkg.kg.store.upgrading import upgraded

    return upgraded(Path(path).absolute(), snapshot.version)
