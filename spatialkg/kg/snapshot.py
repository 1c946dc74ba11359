"""A store as it was at one moment, open for reading."""

import weakref
from collections.abc import Callable
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import Self

from pyoxigraph import Store

from spatialkg.errors import StoreError
from spatialkg.kg.closure.statements import Background
from spatialkg.kg.ledger import Ledger
from spatialkg.kg.ledger.folder import RDF, Folder, translated
from spatialkg.kg.records import Records
from spatialkg.ontology.terms import PREFIXES

__all__ = ["Snapshot", "open_store", "store_version"]


class Snapshot(Records):
    """A store's records and triples. One of a store on disk never changes, whatever a build does meanwhile.

    Every triple is in exactly one named graph, so query ``rdf`` with ``use_default_graph_as_union=True``.
    """

    def __init__(
        self,
        ledger: Ledger,
        rdf: Callable[[], Store],
        version: str,
        background: Background | None = None,
    ) -> None:
        super().__init__(ledger, background)
        self._open_rdf = rdf
        self.version = version

    @cached_property
    def rdf(self) -> Store:
        """The dataset."""
        return self._open_rdf()

    @property
    def prefixes(self) -> dict[str, str]:
        """The prefixes that queries have declared, with ``graph:`` for the store's own graphs."""
        return {**PREFIXES, "graph": f"{self.base}graph/"}

    def close(self) -> None:
        """Let writers delete the snapshot's files once it is no longer current."""
        self.__dict__.pop("rdf", None)
        self.ledger.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()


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
