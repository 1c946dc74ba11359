"""The worker processes, each watched for time and memory while it answers."""

import asyncio
import multiprocessing
import pickle
import socket
import time
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress
from http import HTTPStatus
from pathlib import Path
from typing import Any

import psutil

from spatialkg.extract.readers.parallel import usable_cores
from spatialkg.queries.endpoint.limits import Limits
from spatialkg.queries.endpoint.worker import LENGTH, Job, Reply, work

__all__ = ["Pool"]

_TICK = 0.05
_SLOW_CPU_SECONDS, _SLOW_SECONDS = 0.2, 5.0
"""A job is slow after either. On a busy machine all jobs are late, but more workers are no help."""
_RETIRING_SECONDS = 30.0
_MAX_REQUESTS = 256

_BUSY = Reply.refusal(HTTPStatus.SERVICE_UNAVAILABLE, "the server is busy; try again later")
_Gone = Callable[[], Awaitable[bool]]


class _Worker:
    def __init__(self, store: Path, limits: Limits) -> None:
        context = multiprocessing.get_context("spawn")  # The server has threads, so it must not fork.
        self._socket, theirs = socket.socketpair()
        self._socket.setblocking(False)
        self._process = context.Process(target=work, args=(theirs, store, limits.answer_bytes), daemon=True)
        with theirs:
            self._process.start()
        self._status = psutil.Process(self._process.pid)
        self._limits = limits
        self.idle_since = time.monotonic()
        self.is_held_up = False
        """Whether it is at a slow job."""

    @property
    def alive(self) -> bool:
        return self._process.is_alive()

    async def started(self) -> None:
        """Wait until it can take a job, or has failed to start."""
        with suppress(EOFError, OSError):
            await self._receive()

    async def answer(self, job: Job, gone: _Gone) -> Reply:
        """The reply to a job. The worker is dead afterwards if the job broke a limit or was abandoned."""
        start, cpu_start = time.monotonic(), None
        exchange = asyncio.create_task(self._exchange(job))
        try:
            while not (await asyncio.wait([exchange], timeout=_TICK))[0]:
                cpu = self._status.cpu_times()
                cpu_start = cpu.user + cpu.system if cpu_start is None else cpu_start
                is_long = time.monotonic() - start > _SLOW_SECONDS
                self.is_held_up = is_long or cpu.user + cpu.system - cpu_start > _SLOW_CPU_SECONDS
                if cause := await self._cause_to_stop(start, gone):
                    return Reply.refusal(HTTPStatus.SERVICE_UNAVAILABLE, f"the query was stopped {cause}")
            reply = exchange.result()
            if self._memory() > self._limits.memory_bytes / 2:  # Freed memory is seldom given back.
                self.kill()
        except (EOFError, OSError, psutil.Error):
            self.kill()
            return Reply.refusal(HTTPStatus.INTERNAL_SERVER_ERROR, "the process that ran the query ended")
        finally:
            self.is_held_up = False
            if exchange.cancel():
                self.kill()
                await asyncio.wait([exchange])  # Its socket must not be closed while the loop watches it.
        return reply

    async def _cause_to_stop(self, start: float, gone: _Gone) -> str | None:
        limits = self._limits
        if self.is_held_up and await gone():  # A quick job ends sooner than another worker would start.
            return "as its client has gone"
        if time.monotonic() - start > limits.seconds:
            return f"at its time limit of {limits.seconds:g} s (serve --timeout)"
        if self._memory() > limits.memory_bytes:
            return f"at its memory limit of {limits.memory_bytes:,} bytes (serve --max-memory)"
        return None

    async def _exchange(self, job: Job) -> Reply:
        await asyncio.get_running_loop().sock_sendall(self._socket, pickle.dumps(job))
        reply: Reply = await self._receive()
        return reply

    async def _receive(self) -> Any:
        (length,) = LENGTH.unpack(await self._read(LENGTH.size))
        return pickle.loads(await self._read(length))

    async def _read(self, length: int) -> bytearray:
        rest = memoryview(data := bytearray(length))
        while rest:
            if not (count := await asyncio.get_running_loop().sock_recv_into(self._socket, rest)):
                raise EOFError
            rest = rest[count:]
        return data

    def _memory(self) -> int:
        return int(self._status.memory_info().rss)

    def kill(self) -> None:
        self._process.kill()
        self._process.join()

    def close(self) -> None:
        self.kill()
        self._socket.close()


class Pool:
    """Runs jobs side by side, in the order in which they come. It belongs to one event loop.

    It starts with one worker. While jobs wait it grows to one for each core, besides those that are held up
    by slow jobs. Workers that it no longer needs are ended, which gives their memory back.
    """

    def __init__(self, store: Path, limits: Limits) -> None:
        self._store, self._limits = store, limits
        self._cores = usable_cores()
        self._workers: set[_Worker] = set()
        self._starting: set[asyncio.Task[None]] = set()
        self._idle: deque[_Worker] = deque()
        self._turns: deque[asyncio.Future[_Worker]] = deque()
        self._requests = 0
        self._closed = False

    def start(self) -> None:
        """Have a worker ready for the next job."""
        self._hire()
        self._retire()

    async def answer(self, job: Job, gone: _Gone) -> Reply:
        """The reply to a job, which is stopped once ``gone`` says that its client is."""
        self._requests += 1
        try:
            if self._requests > _MAX_REQUESTS or not (worker := self._free() or await self._wait(gone)):
                return _BUSY
            try:
                return await worker.answer(job, gone)
            finally:
                self._release(worker) if worker.alive else self._dismiss(worker)
        finally:
            self._requests -= 1

    def close(self) -> None:
        """Kill the workers, with whatever they are running."""
        self._closed = True
        for worker in self._workers:
            worker.kill()

    def _free(self) -> _Worker | None:
        """The worker that was last in use, whose caches are the fullest."""
        while self._idle and self._has_room():
            if (worker := self._idle.pop()).alive:
                return worker
            self._dismiss(worker)
        return None

    def _has_room(self) -> bool:
        """Whether another job may run. More quick ones than cores would only keep spare workers alive."""
        running = len(self._workers) - len(self._idle) - len(self._starting)
        return running < self._cores or any(worker.is_held_up for worker in self._workers)

    async def _wait(self, gone: _Gone) -> _Worker | None:
        turn: asyncio.Future[_Worker] = asyncio.get_running_loop().create_future()
        self._turns.append(turn)
        since, taken = time.monotonic(), False
        try:
            while not (await asyncio.wait([turn], timeout=_TICK))[0]:
                # Starting a worker is not the query's time.
                overdue = time.monotonic() - since > self._limits.seconds and self._workers
                if self._closed or (overdue and not self._starting) or await gone():
                    return None
                self._dispatch()
                if not self._idle and self._needs_worker():
                    self._hire()
            taken = True
            return turn.result()
        finally:
            if not turn.done():
                self._turns.remove(turn)
            elif not taken:
                self._release(turn.result())

    def _needs_worker(self) -> bool:
        if len(self._workers) >= self._limits.workers or len(self._starting) >= len(self._turns):
            return False
        held_up = sum(worker.is_held_up for worker in self._workers)
        is_stalled = held_up >= max(self._cores, len(self._workers) - len(self._starting))
        return is_stalled or len(self._workers) - held_up < self._cores

    def _hire(self) -> None:
        async def enlist() -> None:
            await worker.started()
            self._starting.discard(task)
            self._release(worker)

        self._workers.add(worker := _Worker(self._store, self._limits))
        self._starting.add(task := asyncio.create_task(enlist()))

    def _release(self, worker: _Worker) -> None:
        worker.idle_since = time.monotonic()
        self._idle.append(worker)
        self._dispatch()

    def _dispatch(self) -> None:
        while self._turns and self._idle and self._has_room():
            self._turns.popleft().set_result(self._idle.pop())

    def _dismiss(self, worker: _Worker) -> None:
        worker.close()
        self._workers.discard(worker)

    def _retire(self) -> None:
        """End all but one of the workers that have long been idle, now and from time to time."""
        long_ago = time.monotonic() - _RETIRING_SECONDS
        while len(self._workers) > 1 and self._idle and self._idle[0].idle_since < long_ago:
            self._dismiss(self._idle.popleft())
        if not self._closed:
            asyncio.get_running_loop().call_later(_RETIRING_SECONDS / 4, self._retire)
