"""A process that calls functions for another, one at a time, and leaves with it.

``multiprocessing`` would import the user's script again, which few scripts expect, or fork our threads.
"""

import gc
import logging
import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from logging.handlers import QueueHandler
from queue import SimpleQueue
from threading import Thread
from typing import IO, Any, TypeVar

from spatialkg.errors import SpatialKGError

__all__ = ["Worker", "WorkerDiedError"]

R = TypeVar("R")
_Call = tuple[Callable[..., Any], tuple[Any, ...]]


class WorkerDiedError(SpatialKGError):
    """The process ended before it answered."""


class Worker:
    """A new Python process, for one thread at a time."""

    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"from {__name__} import _serve; _serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path)), "OPENBLAS_NUM_THREADS": "1"},
            start_new_session=True,  # Ctrl-C is for the parent to answer.
        )

    def call(self, function: Callable[..., R], *arguments: object) -> R:
        """``function(*arguments)``, all of which must pickle. What it logs is logged here.

        Raises:
            SpatialKGError: The function raised it.
            WorkerDiedError: The process is gone.
        """
        assert self._process.stdin and self._process.stdout
        try:
            _send((function, arguments), self._process.stdin)
            result: R
            result, error, records = pickle.load(self._process.stdout)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            raise WorkerDiedError("a worker process died") from None
        for record in records:
            if (log := logging.getLogger(record.name)).isEnabledFor(record.levelno):
                log.handle(record)
        if error:
            raise error
        return result

    def close(self) -> None:
        """End the process, whatever it is doing. Any thread may call this."""
        self._process.kill()
        self._process.wait()
        for pipe in filter(None, (self._process.stdin, self._process.stdout)):
            with suppress(OSError):
                pipe.close()


def _send(message: object, pipe: IO[bytes]) -> None:
    pipe.write(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))
    pipe.flush()


def _serve() -> None:
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Nothing that a library prints may get among the answers.
    calls: SimpleQueue[_Call] = SimpleQueue()
    logged: SimpleQueue[logging.LogRecord] = SimpleQueue()
    logging.getLogger().addHandler(QueueHandler(logged))
    gc.set_threshold(100_000)  # Tagging makes many objects, and few cycles.
    Thread(target=_listen, args=(calls,), daemon=True).start()
    try:
        while True:
            function, arguments = calls.get()
            try:
                result, error = function(*arguments), None
            except SpatialKGError as raised:
                result, error = None, raised
            _send((result, error, [logged.get() for _ in range(logged.qsize())]), answers)
    except BrokenPipeError:
        os._exit(0)


def _listen(calls: "SimpleQueue[_Call]") -> None:
    """Pass calls on. The pipe closes however the parent ends, and then this process ends, even in a call."""
    try:
        with os.fdopen(os.dup(0), "rb") as pipe:
            while True:
                calls.put(pickle.load(pipe))
    finally:
        os._exit(0)
