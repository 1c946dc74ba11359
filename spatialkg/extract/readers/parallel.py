"""Tagging a stream of documents on every core, in order."""

import os
import pickle
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from functools import lru_cache
from queue import Queue
from threading import Event, Lock, Thread
from typing import TYPE_CHECKING, Self, TypeVar

from spatialkg.errors import DocumentError, InputError, SpatialKGError
from spatialkg.extract.annotation import Annotation
from spatialkg.extract.model import SENTENCE_THREADS
from spatialkg.extract.readers.completion import complete_markup, complete_mentions
from spatialkg.extract.readers.reading import Reading, Treatment
from spatialkg.extract.readers.worker import Worker, WorkerDiedError

if TYPE_CHECKING:
    from spatialkg.extract.tagger import Tagger

__all__ = ["LocalWorkers", "annotate", "annotate_all", "in_order", "tag_elsewhere", "tag_reading"]

T = TypeVar("T")
R = TypeVar("R")

_AHEAD = 8
"""Items in flight for each thread, so that a long document does not leave the other threads idle."""
_CORES_OF_THREADS = 2
_MOST_CORES = 16
"""By default, as each process has a copy of the models."""
_ON_THREADS, _FOR_A_PROCESS = 100_000, 25_000
"""The characters that are tagged before any process starts, and then for each one that does."""
_LONG = 20_000
"""Characters."""
_MOST_SENTENCE_THREADS = 4
"""A fifth of a sentence's reading holds the interpreter's lock."""
_LOADING = Lock()


def annotate(tagger: "Tagger", reading: Reading) -> Annotation:
    """The annotation of one reading."""
    given, treatment = reading.given, reading.treatment
    if given and treatment is Treatment.VERBATIM:
        return given
    if given and treatment is Treatment.MARKUP:
        return complete_markup(tagger, given)
    if given and treatment is Treatment.MENTIONS:
        return complete_mentions(tagger, given)
    if given and treatment is Treatment.PLACES and not given.places:
        return given
    if given and treatment is Treatment.LOCATIONS and not given.locations:
        return replace(tagger.annotate(reading.document), locations=())
    return tagger.annotate(reading.document, given=given, sentences=reading.sentences)


def tag_reading(tagger: "Tagger", reading: Reading) -> Annotation | InputError:
    """A reading's annotation, or the error that refuses it."""
    try:
        return annotate(tagger, reading)
    except InputError as error:
        return error if error.source else InputError(error.cause, reading.document.id)
    except SpatialKGError:
        raise
    except Exception as error:
        return DocumentError(error, reading.document.id)


def tag_elsewhere(pickled_tagger: bytes, fingerprint: str, reading: Reading) -> Annotation | InputError:
    """``tag_reading`` in another process. A pickled tagger is only its options."""
    with _LOADING:
        tagger = _unpickled(pickled_tagger)
    if tagger.fingerprint != fingerprint:
        raise SpatialKGError("a worker has another version of spatialkg, or of a model or gazetteer")
    return tag_reading(tagger, reading)


@lru_cache(2)
def _unpickled(pickled_tagger: bytes) -> "Tagger":
    tagger: Tagger = pickle.loads(pickled_tagger)
    return tagger


class LocalWorkers:
    """Tags for ``jobs`` threads: on those threads at first, and in ever more processes as the text goes on.

    Half of tagging holds the interpreter's lock, so threads alone keep only two cores busy. A process takes
    a second to start, which little text does not repay.
    """

    def __init__(self, jobs: int | None = None) -> None:
        self._jobs = jobs or _cores()
        self._most = self._jobs if self._jobs > _CORES_OF_THREADS else 0
        self._characters = self._busy = 0
        self._lock = Lock()
        self._workers: set[Worker] = set()
        self._idle: list[Worker] = []

    def tag(self, tagger: "Tagger", reading: Reading) -> Annotation | InputError:
        """A reading's annotation, or the error that refuses it. If its process dies, another tries once."""
        if reading.treatment is Treatment.VERBATIM or not _is_portable(tagger):
            return tag_reading(tagger, reading)
        with self._lock:
            self._busy += 1
        try:
            return self._tag(tagger, reading)
        finally:
            with self._lock:
                self._busy -= 1
                self._characters += len(reading.document.text)

    def _tag(self, tagger: "Tagger", reading: Reading) -> Annotation | InputError:
        for _ in range(2):
            if not (worker := self._take()):
                return self._tag_here(tagger, reading)
            try:
                result = worker.call(tag_elsewhere, pickle.dumps(tagger), tagger.fingerprint, reading)
            except WorkerDiedError:
                worker.close()
                with self._lock:
                    self._workers.discard(worker)
                if not self._most:  # All were closed, and nobody awaits the result.
                    raise
            else:
                with self._lock:
                    self._idle.append(worker)
                return result
        return InputError("every worker that tried to tag it died", reading.document.id)

    def _tag_here(self, tagger: "Tagger", reading: Reading) -> Annotation | InputError:
        """A long document that is alone, as the first always is, shares out its sentences."""
        is_alone = self._busy == 1 and len(reading.document.text) > _LONG
        earlier = SENTENCE_THREADS.set(min(self._jobs, _MOST_SENTENCE_THREADS) if is_alone else 1)
        try:
            return tag_reading(tagger, reading)
        finally:
            SENTENCE_THREADS.reset(earlier)

    def _take(self) -> Worker | None:
        with self._lock:
            if self._idle and self._most:
                return self._idle.pop()
            if len(self._workers) >= min(self._most, (self._characters - _ON_THREADS) // _FOR_A_PROCESS):
                return None
            self._workers.add(worker := Worker())
            return worker

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        with self._lock:
            self._most, workers = 0, list(self._workers)
        for worker in workers:
            worker.close()


def _is_portable(tagger: "Tagger") -> bool:
    """Whether a copy made from its options does the same, and is light. Stanza uses every core by itself."""
    from spatialkg.extract.tagger import Tagger

    return type(tagger) is Tagger and tagger.options["parser"] == "default"


def annotate_all(
    tagger: "Tagger", items: Iterable[Reading | T], *, jobs: int | None = None
) -> Iterator[Annotation | InputError | T]:
    """Each reading's annotation, or the error that refused it. Other items pass through in their place."""
    with LocalWorkers(jobs) as workers:

        def work(item: Reading | T) -> Annotation | InputError | T:
            return workers.tag(tagger, item) if isinstance(item, Reading) else item

        yield from in_order(work, items, jobs=jobs)


def in_order(function: Callable[[T], R], items: Iterable[T], *, jobs: int | None = None) -> Iterator[R]:
    """``map`` on ``jobs`` threads, by default one for each core, up to sixteen.

    Only a few items are read ahead, and a result is yielded as soon as it is ready, even while the next
    item is still awaited: ``items`` is consumed on a thread of its own. The first item is done alone,
    so that whatever it loads is loaded once.
    """
    jobs = jobs or _cores()
    if jobs == 1:
        yield from map(function, items)
        return
    items = iter(items)
    for first in items:
        yield function(first)
        break
    pending: Queue[Future[R] | None] = Queue(jobs * _AHEAD)
    stopped = Event()
    pool = ThreadPoolExecutor(jobs)

    def feed() -> None:
        try:
            for item in items:
                pending.put(pool.submit(function, item))
                if stopped.is_set():
                    return
            pending.put(None)
        except BaseException as error:
            failure: Future[R] = Future()
            failure.set_exception(error)
            pending.put(failure)

    Thread(target=feed, daemon=True).start()
    try:
        while future := pending.get():
            yield future.result()
    finally:
        stopped.set()
        pool.shutdown(wait=False, cancel_futures=True)
        while not pending.empty():
            pending.get()


def _cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, _MOST_CORES)
