"""A store's conflicts, which can be read while the rest are still being looked for."""

import multiprocessing
import signal
from contextlib import suppress
from dataclasses import asdict
from multiprocessing.connection import Connection
from pathlib import Path
from threading import Event, Thread
from typing import Any

from spatialkg.check import Report
from spatialkg.check.conflicts import reports
from spatialkg.errors import SpatialKGError, StoreError
from spatialkg.kg.store import open_store, store_version
from spatialkg.server.catalogue import PAGE, Page, page

__all__ = ["Check"]

_PATIENCE_SECONDS = 0.1


class Check:
    """The check of one state of a store. It reads every text, and so runs in a process of its own."""

    def __init__(self, store: Path) -> None:
        self.version = store_version(store)
        self._found: list[tuple[str, Report]] = []
        self._ended = Event()
        self._failure: str | None = None
        context = multiprocessing.get_context("spawn")  # The server has threads, so it must not fork.
        ours, theirs = context.Pipe(duplex=False)
        self._process = context.Process(target=_report, args=(store, theirs), daemon=True)
        self._process.start()
        theirs.close()
        Thread(target=self._collect, args=(ours,), daemon=True).start()

    def page(self, words: str, offset: int, *, possible: bool) -> Page:
        """A page of the reports so far that hold ``words``. It is ``partial`` if more may follow."""
        partial = not self._ended.wait(_PATIENCE_SECONDS)
        if self._failure:
            raise StoreError(self._failure)
        words = words.casefold()
        found = [
            each for wording, each in self._found if words in wording and (possible or not each.possible)
        ]
        shown: list[dict[str, Any]] = [asdict(each) for each in found[offset : offset + PAGE]]
        return page(shown, offset, len(found)) | {"partial": partial}

    def stop(self) -> None:
        """End it, if it is still running."""
        self._process.kill()

    def _collect(self, connection: Connection) -> None:
        try:
            while isinstance(message := connection.recv(), Report):
                self._found.append((str(message).casefold(), message))
            self._failure = message
        except (EOFError, OSError):
            self._failure = "the check was stopped before its end; try again"
        connection.close()
        self._ended.set()
        self._process.join()


def _report(store: Path, connection: Connection) -> None:
    """Send each report, and at the end None or the cause of a failure."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole group; the server decides.
    with suppress(BrokenPipeError):
        try:
            with open_store(store) as snapshot:
                findings = snapshot.ledger.findings()
                conflicts = (each for finding in findings for each in snapshot.conflicts([finding]))
                for report in reports(snapshot, conflicts):
                    connection.send(report)
            connection.send(None)
        except SpatialKGError as error:
            connection.send(str(error))
