"""Tagging a stream of documents on every core, in order."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from queue import Queue
from threading import Event, Thread
from typing import TYPE_CHECKING, TypeVar

from spatialkg.errors import DocumentError, InputError, SpatialKGError
from spatialkg.extract.annotation import Annotation
from spatialkg.extract.readers.completion import complete_markup, complete_mentions
from spatialkg.extract.readers.reading import Reading, Treatment

if TYPE_CHECKING:
    from spatialkg.extract.tagger import Tagger

__all__ = ["annotate", "annotate_all", "in_order"]

T = TypeVar("T")
R = TypeVar("R")

_AHEAD = 8
"""Items in flight for each thread, so that a long document does not leave the other threads idle."""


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


def annotate_all(
    tagger: "Tagger", items: Iterable[Reading | T], *, jobs: int | None = None
) -> Iterator[Annotation | InputError | T]:
    """Each reading's annotation, or the error that refused it. Other items pass through in their place."""

    def work(item: Reading | T) -> Annotation | InputError | T:
        if not isinstance(item, Reading):
            return item
        try:
            return annotate(tagger, item)
        except InputError as error:
            return error if error.source else InputError(error.cause, item.document.id)
        except SpatialKGError:
            raise
        except Exception as error:
            return DocumentError(error, item.document.id)

    return in_order(work, items, jobs=jobs)


def in_order(function: Callable[[T], R], items: Iterable[T], *, jobs: int | None = None) -> Iterator[R]:
    """``map`` on ``jobs`` threads, by default one for each core.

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
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
