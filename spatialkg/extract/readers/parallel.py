"""Tagging a stream of documents on every core, in order."""

import os
import pickle
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError
from itertools import chain, groupby
from threading import Lock
from typing import TYPE_CHECKING, Self, TypeVar, cast

from spatialkg.errors import InputError
from spatialkg.extract.annotation import Annotation
from spatialkg.extract.model import SENTENCE_THREADS
from spatialkg.extract.readers.reading import Reading, Treatment
from spatialkg.extract.readers.streams import batches, in_order
from spatialkg.extract.readers.tagging import Work, is_portable, tag_readings, work_elsewhere
from spatialkg.extract.readers.worker import Worker, WorkerDiedError

if TYPE_CHECKING:
    from spatialkg.extract.tagger import Tagger

__all__ = ["LocalWorkers", "Workers", "annotate_all", "usable_cores"]

T = TypeVar("T")
R = TypeVar("R")

_BATCH = 6000
"""Characters that are worth handing over at once."""
_FEW_CORES = 4
"""With more, this process tags no long input itself, since it is busy with the others' results."""
_MOST_CORES = 16
"""By default, as each process has a copy of the models."""
_ON_THREADS = 60_000
"""Characters. A process takes a second to start, which less text does not repay."""
_LONG = 20_000
"""Characters, from which a document's sentences are shared among threads."""


class Workers(ABC):
    """Somewhere to tag. Leaving it as a context ends its processes or its connection."""

    capacity: int
    """How many batches to keep in flight."""
    _characters = 0
    """Of the documents that have been read so far, which is well ahead of their tagging."""

    def map(
        self, work: Work[R], items: Iterable[T], task: Callable[[T], tuple["Tagger", Reading] | None]
    ) -> Iterator[tuple[T, R | InputError | None]]:
        """Each item, in order, with what ``work`` makes of its ``task``, or with None if it has none."""

        def size(item: T) -> int:
            characters = len(pair[1].document.text) if (pair := task(item)) else 0
            self._characters += characters
            return characters

        def done(batch: list[T]) -> list[tuple[T, R | InputError | None]]:
            tasks = list(map(task, batch))
            results: list[R | InputError] = []
            for tagger, pairs in groupby(filter(None, tasks), key=lambda pair: pair[0]):
                results += self._outlive(work, tagger, [reading for _, reading in pairs])
            given = iter(results)
            return [(item, next(given) if has else None) for item, has in zip(batch, tasks, strict=True)]

        for batch in in_order(done, batches(items, size, _BATCH), self.capacity):
            yield from batch

    def _outlive(self, work: Work[R], tagger: "Tagger", readings: list[Reading]) -> Sequence[R | InputError]:
        """If the worker dies, each reading is tried once more, alone."""

        def again(reading: Reading) -> Sequence[R | InputError]:
            try:
                return self.run(work, tagger, [reading])
            except WorkerDiedError:
                return [InputError("every worker that tried to tag it died", reading.document.id)]

        try:
            return self.run(work, tagger, readings)
        except WorkerDiedError:
            return list(chain.from_iterable(map(again, readings)))

    @abstractmethod
    def run(self, work: Work[R], tagger: "Tagger", readings: Sequence[Reading]) -> Sequence[R | InputError]:
        """``work(tagger, readings)``. Raises ``WorkerDiedError`` if whatever ran it is gone."""

    @abstractmethod
    def __exit__(self, *error: object) -> None: ...

    def __enter__(self) -> Self:
        return self


class LocalWorkers(Workers):
    """``jobs`` threads of this process, which pass their work to processes once the input proves long.

    Threads alone would wait for each other, since a third of tagging holds the interpreter's lock.
    """

    def __init__(self, jobs: int | None = None) -> None:
        self.capacity = jobs or usable_cores()
        self._busy = self._busy_here = 0
        self._is_open, self._lock = True, Lock()
        self._workers: set[Worker] = set()
        self._idle: list[Worker] = []

    def run(self, work: Work[R], tagger: "Tagger", readings: Sequence[Reading]) -> Sequence[R | InputError]:
        """``work(tagger, readings)``, here or in another process."""
        if all(one.treatment is Treatment.VERBATIM for one in readings) or not is_portable(tagger):
            return work(tagger, readings)
        size = sum(len(one.document.text) for one in readings)
        with self._lock:
            worker = self._take()
            self._busy += 1
            self._busy_here += not worker
            threads = -(-self.capacity // self._busy) if size > _LONG else 1
        try:
            if not worker:
                return _on_threads(threads, work, tagger, readings)
            recipe = pickle.dumps(tagger), tagger.fingerprint
            results: Sequence[R | InputError] = worker.call(
                _on_threads, threads, work_elsewhere, work, *recipe, readings
            )
        except WorkerDiedError:
            assert worker
            worker.close()
            raise
        else:
            self._idle.append(worker)
            return results
        finally:
            with self._lock:
                self._busy -= 1
                self._busy_here -= not worker

    def _take(self) -> Worker | None:
        """The process for the next batch, or None if it is to be tagged here."""
        if not self._is_open:
            raise CancelledError
        has_room_here = not self._busy_here and (self.capacity <= _FEW_CORES or not self._workers)
        if has_room_here or self._characters <= _ON_THREADS:
            return None
        if self._idle:
            return self._idle.pop()
        self._workers.add(worker := Worker())
        return worker

    def __exit__(self, *error: object) -> None:
        with self._lock:
            self._is_open = False
        for worker in self._workers:
            worker.close()


def _on_threads(threads: int, function: Callable[..., R], *arguments: object) -> R:
    earlier = SENTENCE_THREADS.set(threads)
    try:
        return function(*arguments)
    finally:
        SENTENCE_THREADS.reset(earlier)


def annotate_all(
    tagger: "Tagger", items: Iterable[Reading | T], *, jobs: int | None = None
) -> Iterator[Annotation | InputError | T]:
    """Each reading's annotation, or the error that refused it. Other items pass through in their place."""
    with LocalWorkers(jobs) as workers:
        results = workers.map(
            tag_readings, items, lambda one: (tagger, one) if isinstance(one, Reading) else None
        )
        for item, result in results:
            yield cast("T", item) if result is None else result


def usable_cores() -> int:
    """How many processes to work in by default."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, _MOST_CORES)
