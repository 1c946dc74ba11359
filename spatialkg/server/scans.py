"""Readings of a whole store, whose results can be shown while the rest are still being looked for."""

import multiprocessing
import signal
from collections.abc import Callable, Iterable
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from threading import Event, Lock, Thread
from typing import Generic, TypeVar

from spatialkg.errors import SpatialKGError, StoreError
from spatialkg.kg.snapshot import Snapshot
from spatialkg.kg.store import open_store, store_version

__all__ = ["BackgroundScan"]

T = TypeVar("T")

_PATIENCE_SECONDS = 0.05


class BackgroundScan(Generic[T]):
    """Keeps what ``find`` yields for the newest state of a store.

    It runs in a process of its own, which holds up no request, and is ended when the store changes.
    """

    def __init__(self, store: Path, find: Callable[[Snapshot], Iterable[T]]) -> None:
        self._store, self._find, self._lock = store, find, Lock()
        self._scan: _Scan[T] | None = None

    def found(self) -> tuple[list[T], bool]:
        """What has been found so far, and whether more may follow."""
        with self._lock:
            if self._scan is None or self._scan.version != store_version(self._store):
                if self._scan:
                    self._scan.process.kill()
                self._scan = _Scan(self._store, self._find)
            scan = self._scan
        partial = not scan.ended.wait(_PATIENCE_SECONDS)
        if scan.failure:
            scan.version = None
            raise StoreError(scan.failure)
        return list(scan.found), partial


class _Scan(Generic[T]):
    def __init__(self, store: Path, find: Callable[[Snapshot], Iterable[T]]) -> None:
        self.version: str | None = store_version(store)
        self.found: list[T] = []
        self.failure: str | None = None
        self.ended = Event()
        context = multiprocessing.get_context("spawn")  # The server has threads, so it must not fork.
        ours, theirs = context.Pipe(duplex=False)
        self.process = context.Process(target=_send, args=(store, find, theirs), daemon=True)
        self.process.start()
        theirs.close()
        Thread(target=self._collect, args=(ours,), daemon=True).start()

    def _collect(self, connection: Connection) -> None:
        try:
            while isinstance(message := connection.recv(), list):
                self.found += message
            self.failure = message
        except (EOFError, OSError):
            self.failure = "the reading of the store was stopped before its end; try again"
        connection.close()
        self.ended.set()
        self.process.join()


def _send(store: Path, find: Callable[[Snapshot], Iterable[object]], connection: Connection) -> None:
    """Send each result in a list, and at the end None or the cause of a failure."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole group; the server decides.
    with suppress(BrokenPipeError):
        try:
            with open_store(store) as snapshot:
                for result in find(snapshot):
                    connection.send([result])
            connection.send(None)
        except SpatialKGError as error:
            connection.send(str(error))
