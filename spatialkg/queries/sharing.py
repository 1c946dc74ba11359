"""Reading many documents of a store on every core."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import ExitStack, closing, suppress
from functools import lru_cache
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING, Any, TypeVar

from spatialkg.errors import SpatialKGError, StoreError
from spatialkg.kg.ledger.folder import FORMAT
from spatialkg.kg.records import Records
from spatialkg.kg.snapshot import Snapshot
from spatialkg.kg.store.pinning import pin

if TYPE_CHECKING:
    from spatialkg.extract.readers.worker import Worker

__all__ = ["shared_out", "texts_of"]

R = TypeVar("R")

_BATCH = 50
_FOR_A_PROCESS = 700
"""So many documents take about three times as long to read as a process takes to start."""


def texts_of(records: Records) -> list[str]:
    """The IRIs of a store's texts, by source and id."""
    return [document.iri for document in records.documents() if not document.structured]


def shared_out(
    records: Records, reader: Callable[[Records], Callable[[str], R]], documents: Sequence[str]
) -> Iterator[R]:
    """``map(reader(records), documents)``, with the help of other processes if the store is large.

    ``reader`` is a class or function of a module, and its results must pickle. Whatever another process
    fails to do, as when the store has changed meanwhile, is done here.
    """
    most = len(documents) // _FOR_A_PROCESS
    folder = records.project.folder
    if most < 2 or folder is None or not isinstance(records, Snapshot):
        yield from map(reader(records), documents)
        return
    from spatialkg.extract.readers.parallel import usable_cores
    from spatialkg.extract.readers.worker import Worker

    batches = [documents[start : start + _BATCH] for start in range(0, len(documents), _BATCH)]
    results = {index: Future[list[R] | None]() for index in range(len(batches))}
    unclaimed = iter(range(len(batches)))
    task = folder, records.version, reader

    def assist(worker: "Worker") -> None:
        with suppress(SpatialKGError):
            worker.call(_read, *task, ())  # It claims nothing until it has started.
            for index in unclaimed:
                found = None
                try:
                    found = worker.call(_read, *task, batches[index])
                finally:
                    results[index].set_result(found)

    with ExitStack() as workers:
        for _ in range(min(usable_cores(), most) - 1):
            Thread(target=assist, args=(workers.enter_context(closing(Worker())),), daemon=True).start()
        read = reader(records)
        for index, batch in enumerate(batches):
            while not results[index].done() and (own := next(unclaimed, None)) is not None:
                results[own].set_result(list(map(read, batches[own])))
            yield from results[index].result() or map(read, batch)
            del results[index]


def _read(
    folder: Path, version: str, reader: Callable[[Records], Callable[[str], R]], documents: Sequence[str]
) -> list[R]:
    return list(map(_opened(folder, version, reader), documents))


@lru_cache(1)
def _opened(
    folder: Path, version: str, reader: Callable[[Records], Callable[[str], Any]]
) -> Callable[[str], Any]:
    snapshot = pin(folder)
    if (snapshot.version, snapshot.format) != (version, FORMAT):
        raise StoreError("the store is no longer the one that is being read")
    return reader(snapshot)
