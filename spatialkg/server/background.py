"""Long work in a process of its own, which holds up no request and can be ended at any point."""

import multiprocessing
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Generic, TypeVar

from spatialkg.errors import SpatialKGError, StoreError

__all__ = ["TIME_LIMIT_SECONDS", "BackgroundTask", "OutOfTimeError"]

T = TypeVar("T")

TIME_LIMIT_SECONDS = 3600.0


class OutOfTimeError(SpatialKGError):
    """A task was ended at its time limit."""


class BackgroundTask(Generic[T]):
    """Starts ``work``, which must pickle, and gives it a function by which to send its results."""

    def __init__(self, name: str, work: Callable[[Callable[[T], None]], None], seconds: float) -> None:
        self._name, self._seconds, self._deadline = name, seconds, time.monotonic() + seconds
        context = multiprocessing.get_context("spawn")  # The server has threads, so it must not fork.
        self._connection, theirs = context.Pipe(duplex=False)
        self._process = context.Process(target=_run, args=(work, theirs), daemon=True)
        self._process.start()
        theirs.close()

    def results(self) -> Iterator[T]:
        """Each result as it comes. The process is gone when they end.

        Raises:
            OutOfTimeError: The work took too long.
            StoreError: It failed, or was stopped.
        """
        try:
            while isinstance(message := self._receive(), list):
                yield from message
        finally:
            self.stop()
            self._process.join()
            self._connection.close()
        if message is not None:
            raise StoreError(message)

    def stop(self) -> None:
        """End the work. Any thread may call this."""
        self._process.kill()

    def _receive(self) -> list[T] | str | None:
        try:
            if (left := self._deadline - time.monotonic()) > 0 and self._connection.poll(left):
                message: list[T] | str | None = self._connection.recv()
                return message
        except (EOFError, OSError):
            return f"{self._name} was stopped before its end; try again"
        raise OutOfTimeError(f"{self._name} was stopped at its time limit of {self._seconds / 60:g} minutes")


def _run(work: Callable[[Callable[[T], None]], None], connection: Connection) -> None:
    """Send each result in a list, and at the end None or the cause of a failure."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole group; the server decides.
    with suppress(BrokenPipeError):
        try:
            work(lambda result: connection.send([result]))
            connection.send(None)
        except SpatialKGError as error:
            connection.send(str(error))
