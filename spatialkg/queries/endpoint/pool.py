"""The worker processes, each watched for time and memory while it answers."""

import multiprocessing
import queue
import threading
import time
from http import HTTPStatus
from pathlib import Path

import psutil

from spatialkg.queries.endpoint.limits import Limits
from spatialkg.queries.endpoint.worker import Job, Reply, work

__all__ = ["Pool"]

_TICK = 0.1


class _Worker:
    def __init__(self, store: Path, limits: Limits) -> None:
        context = multiprocessing.get_context("spawn")  # The server has threads, so it must not fork.
        self._connection, theirs = context.Pipe()
        self._process = context.Process(target=work, args=(theirs, store, limits.answer_bytes), daemon=True)
        self._process.start()
        theirs.close()
        self._limits = limits
        self._started = False

    @property
    def alive(self) -> bool:
        return self._process.is_alive()

    def answer(self, job: Job, abandoned: threading.Event) -> Reply:
        """The reply to a job. The worker is dead afterwards if the job broke a limit or was abandoned."""
        limits = self._limits
        try:
            if not self._started:  # Starting up is not the query's time.
                self._connection.recv()
                self._started = True
            self._connection.send(job)
            deadline = time.monotonic() + limits.seconds
            while not self._connection.poll(_TICK):
                if abandoned.is_set():
                    return self._stopped("as its client has gone")
                if time.monotonic() > deadline:
                    return self._stopped(f"at its time limit of {limits.seconds:g} s (serve --timeout)")
                if self._memory() > limits.memory_bytes:
                    return self._stopped(
                        f"at its memory limit of {limits.memory_bytes:,} bytes (serve --max-memory)"
                    )
            reply: Reply = self._connection.recv()
            if self._memory() > limits.memory_bytes / 2:  # Freed memory is seldom given back.
                self.kill()
        except (EOFError, OSError, psutil.Error):
            self.kill()
            return Reply.refusal(HTTPStatus.INTERNAL_SERVER_ERROR, "the process that ran the query ended")
        return reply

    def _memory(self) -> int:
        return int(psutil.Process(self._process.pid).memory_info().rss)

    def _stopped(self, where: str) -> Reply:
        self.kill()
        return Reply.refusal(HTTPStatus.SERVICE_UNAVAILABLE, f"the query was stopped {where}")

    def kill(self) -> None:
        self._process.kill()
        self._process.join()


class Pool:
    """Runs jobs side by side. It starts with one worker, and adds one whenever a job has had to wait."""

    def __init__(self, store: Path, limits: Limits) -> None:
        self._store = store
        self._limits = limits
        self._lock = threading.Lock()
        self._workers: set[_Worker] = set()
        self._idle: queue.LifoQueue[_Worker] = queue.LifoQueue()
        self._closed = False

    def start(self) -> None:
        """Have a worker ready for the next job."""
        if worker := self._hire():
            self._idle.put(worker)

    def answer(self, job: Job, abandoned: threading.Event) -> Reply:
        """The reply to a job, which is stopped once ``abandoned`` is set; safe to call from many threads."""
        deadline = time.monotonic() + self._limits.seconds
        while not (worker := self._next()):
            if self._closed or abandoned.is_set() or time.monotonic() > deadline:
                return Reply.refusal(HTTPStatus.SERVICE_UNAVAILABLE, "the server is busy; try again later")
        try:
            return worker.answer(job, abandoned)
        finally:
            self._idle.put(worker)

    def _next(self) -> _Worker | None:
        try:
            worker = self._idle.get(timeout=2 * _TICK)
        except queue.Empty:
            return self._hire()
        if worker.alive:
            return worker
        with self._lock:
            self._workers.discard(worker)
        return self._hire() if self._idle.empty() else None

    def _hire(self) -> _Worker | None:
        with self._lock:
            if self._closed or len(self._workers) >= self._limits.workers:
                return None
            worker = _Worker(self._store, self._limits)
            self._workers.add(worker)
            return worker

    def close(self) -> None:
        """Kill the workers, with whatever they are running."""
        with self._lock:
            self._closed = True
            for worker in self._workers:
                worker.kill()
