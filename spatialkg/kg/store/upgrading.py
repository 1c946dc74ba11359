"""Reading a store of an older format, through a copy in the present one."""

import logging
from contextlib import closing
from functools import lru_cache
from pathlib import Path

from pyoxigraph import Store

from spatialkg.errors import InputError, StoreError
from spatialkg.kg.ledger.folder import FORMAT, Folder, translated
from spatialkg.kg.rdf.edits import Edits
from spatialkg.kg.records import Records
from spatialkg.kg.snapshot import Snapshot
from spatialkg.kg.store.generations import combined, next_generation, revision_of
from spatialkg.kg.store.pinning import pin

__all__ = ["upgraded"]

_log = logging.getLogger(__name__)


def upgraded(path: Path, version: str) -> Snapshot:
    """An upgraded copy of a store. It is kept inside the store for the next reader, if that is possible."""
    try:
        _keep_upgraded_copy(Folder(path))
    except (StoreError, InputError):
        records, rdf = _upgraded_in_memory(path, version)
        return Snapshot(records.ledger.copy(None), lambda: rdf, version, folder=path)
    return pin(path)


def _keep_upgraded_copy(folder: Folder) -> None:
    with translated(folder.path, "write"), folder.locked(0), pin(folder.path) as old:
        if old.format < FORMAT:
            generation = folder.new_generation()
            with next_generation(folder, generation, old, combined(old, None), None):
                pass
            folder.keep_upgraded(generation, old.version)


@lru_cache(1)
def _upgraded_in_memory(path: Path, version: str) -> tuple[Records, Store]:
    """``version`` is only the key under which it is kept."""
    _log.warning("%s is of an older format, and is read slowly until 'spatialkg build' upgrades it", path)
    rdf = Store()
    with translated(path, "read"), pin(path) as old, closing(Edits(rdf, eager=True)) as edits:
        gone = [layer for layer in old.project.layers if not layer.exists()]
        for layer in gone:
            _log.warning("%s: this gazetteer of the store has gone, so what it says is left out", layer)
        with revision_of(old, combined(old, None, gone), None, edits) as revision:
            records = revision.close()
        edits.flush()
    return records, rdf
