"""A store as it was at one moment, open for reading."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Self

from pyoxigraph import Store

from spatialkg.kg.closure.statements import Background
from spatialkg.kg.compact import CompactDataset
from spatialkg.kg.ledger import Ledger
from spatialkg.kg.records import Records
from spatialkg.ontology.terms import QUERY_PREFIXES

__all__ = ["Snapshot"]


class Snapshot(Records):
    """A store's records and triples. On disk they never change, whatever a build does meanwhile."""

    def __init__(
        self,
        ledger: Ledger,
        rdf: Callable[[], Store],
        version: str,
        background: Background | None = None,
        folder: Path | None = None,
    ) -> None:
        super().__init__(ledger, background, folder)
        self._open_rdf = rdf
        self.version = version
        self.release: Callable[[], object] = ledger.close

    @cached_property
    def dataset(self) -> CompactDataset:
        """The triples, as they are stored."""
        return CompactDataset(self._open_rdf())

    @property
    def triples(self) -> Store:
        """A store whose default graph is the union of the graphs. Its named graphs are incomplete."""
        return self.dataset.store

    @property
    def rdf(self) -> Store:
        """A copy of the dataset, made in memory on first use.

        Each triple is in its named graph, so query it with ``use_default_graph_as_union=True``.
        """
        return self.dataset.whole

    @property
    def prefixes(self) -> dict[str, str]:
        """The prefixes that queries have declared, with ``graph:`` for the store's own graphs."""
        return {**QUERY_PREFIXES, "graph": f"{self.base}graph/"}

    def close(self) -> None:
        """Let go of the snapshot's files, which are deleted once they are neither current nor being read."""
        self.__dict__.pop("dataset", None)
        self.release()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()
