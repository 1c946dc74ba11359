"""Work for a request in another process, which is ended if the request is given up."""

import weakref
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from anyio import Semaphore, to_thread

from spatialkg.errors import SpatialKGError
from spatialkg.extract.readers.worker import Worker, WorkerDiedError

__all__ = ["StoppableCalls"]

R = TypeVar("R")

_AT_ONCE = 4
_KEPT = 2
"""Each idle process may hold a copy of the models."""


class StoppableCalls:
    """Processes that are started as they are needed. The last one used is used next, as it is warmest."""

    def __init__(self) -> None:
        self._idle: list[Worker] = []
        self._room = Semaphore(_AT_ONCE)
        weakref.finalize(self, _close, self._idle)

    async def call(self, function: Callable[..., R], *arguments: object) -> R:
        """``function(*arguments)``, as by ``Worker.call``. If this is cancelled, the work stops."""
        async with self._room:
            while self._idle:
                try:
                    return await self._call(self._idle.pop(), function, arguments)
                except WorkerDiedError:
                    continue  # It may have been dead already.
            return await self._call(Worker(), function, arguments)

    async def _call(self, worker: Worker, function: Callable[..., R], arguments: tuple[object, ...]) -> R:
        is_free = False
        try:
            result = await to_thread.run_sync(
                partial(worker.call, function, *arguments), abandon_on_cancel=True
            )
            is_free = True
            return result
        except SpatialKGError as error:
            is_free = not isinstance(error, WorkerDiedError)
            raise
        finally:
            if is_free and len(self._idle) < _KEPT:
                self._idle.append(worker)
            else:
                worker.close()


def _close(workers: list[Worker]) -> None:
    for worker in workers:
        worker.close()
