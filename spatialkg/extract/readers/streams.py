"""Working ahead on a stream whose next item may be long in coming, as that of a pipe may."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from queue import Empty, Queue
from threading import Event, Thread
from typing import Generic, TypeVar

__all__ = ["batches", "in_order"]

T = TypeVar("T")
R = TypeVar("R")

_AHEAD = 8
"""Items in flight for each thread, so that a long one does not leave the other threads idle."""
_MOST_IN_BATCH = 64
_PATIENCE_S = 0.02


class _Ahead(Generic[T]):
    """Consumes ``items`` on a thread of its own, and holds at most ``room`` of them."""

    def __init__(self, items: Iterable[T], room: int) -> None:
        self._queue: Queue[tuple[T] | BaseException] = Queue(room)
        self._closed = Event()
        Thread(target=self._feed, args=(items,), daemon=True).start()

    def _feed(self, items: Iterable[T]) -> None:
        try:
            for item in items:
                self._queue.put((item,))
                if self._closed.is_set():
                    return
            self._queue.put(StopIteration())
        except BaseException as error:
            self._queue.put(error)

    def take(self, seconds: float | None = None) -> T:
        """The next item. Raises ``Empty`` after ``seconds``, or what ``next(items)`` raised."""
        entry = self._queue.get(timeout=seconds)
        if isinstance(entry, BaseException):
            raise entry
        return entry[0]

    def __iter__(self) -> Iterator[T]:
        return iter(self.take, object())

    def close(self) -> None:
        self._closed.set()
        while not self._queue.empty():
            self._queue.get()


def batches(items: Iterable[T], size: Callable[[T], int], full: int) -> Iterator[list[T]]:
    """Runs of ``items`` whose sizes add up to ``full``. A run ends sooner if the next item is not at hand."""
    with closing(_Ahead(items, _MOST_IN_BATCH)) as ahead:
        for first in ahead:
            batch, total = [first], size(first)
            try:
                while total < full and len(batch) < _MOST_IN_BATCH:
                    batch.append(item := ahead.take(_PATIENCE_S))
                    total += size(item)
            except Empty:
                pass
            except BaseException as end:
                yield batch
                if isinstance(end, StopIteration):
                    return
                raise
            yield batch


def in_order(function: Callable[[T], R], items: Iterable[T], threads: int) -> Iterator[R]:
    """``map`` on some threads. A result is yielded once it is ready, even while the next item is awaited."""
    if threads == 1:
        yield from map(function, items)
        return
    pool = ThreadPoolExecutor(threads)
    try:
        with closing(_Ahead((pool.submit(function, item) for item in items), threads * _AHEAD)) as futures:
            for future in futures:
                yield future.result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
