"""Readings of a whole store, whose results can be shown while the rest are still being looked for."""

import gc
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from threading import Event, Lock, Thread
from typing import Generic, TypeVar

from spatialkg.errors import StoreError
from spatialkg.kg.snapshot import Snapshot
from spatialkg.kg.store import open_store, store_version
from spatialkg.server.background import BackgroundTask, OutOfTimeError

__all__ = ["BackgroundScan", "ScanState"]

T = TypeVar("T")

_PATIENCE_SECONDS = 0.05


@dataclass(frozen=True)
class ScanState(Generic[T]):
    """What has been found so far."""

    found: list[T]
    partial: bool
    """Whether more may follow."""
    stopped: str | None
    """Why the rest will not, if the reading ran out of time."""


class BackgroundScan(Generic[T]):
    """Keeps what ``find`` yields, within ``seconds``, for the newest state of a store.

    ``command`` is the one that finds the same without a time limit.
    """

    def __init__(
        self, store: Path, find: Callable[[Snapshot], Iterable[T]], command: str, seconds: float
    ) -> None:
        self._store, self._command, self._lock = store, command, Lock()
        self._start = partial(_Scan, store, find, seconds)
        self._scan: _Scan[T] | None = None

    def state(self) -> ScanState[T]:
        """The results so far. If the store has changed, the reading starts again."""
        with self._lock:
            if self._scan is None or self._scan.version != store_version(self._store):
                if self._scan:
                    self._scan.task.stop()
                self._scan = self._start()
            scan = self._scan
        running = not scan.ended.wait(_PATIENCE_SECONDS)
        if scan.failure:
            scan.version = None
            raise StoreError(scan.failure)
        stopped = scan.late and f"{scan.late}, so this is only a part: 'spatialkg {self._command}' gives all"
        return ScanState(list(scan.found), running, stopped)


class _Scan(Generic[T]):
    def __init__(self, store: Path, find: Callable[[Snapshot], Iterable[T]], seconds: float) -> None:
        self.version: str | None = store_version(store)
        self.found: list[T] = []
        self.failure: str | None = None
        self.late: str | None = None
        self.ended = Event()
        self.task = BackgroundTask[T]("the reading of the store", partial(_read, store, find), seconds)
        Thread(target=self._collect, daemon=True).start()

    def _collect(self) -> None:
        gc.unfreeze()
        try:
            for result in self.task.results():
                self.found.append(result)
        except OutOfTimeError as error:
            self.late = str(error)
        except StoreError as error:
            self.failure = str(error)
        gc.freeze()  # Or else every full collection walks all the results, in the middle of some request.
        self.ended.set()


def _read(store: Path, find: Callable[[Snapshot], Iterable[T]], send: Callable[[T], None]) -> None:
    gc.set_threshold(100_000)  # This process only fills its caches, and then ends.
    with open_store(store) as snapshot:
        for result in find(snapshot):
            send(result)
