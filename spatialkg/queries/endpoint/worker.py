"""A process that answers queries one at a time, so that a runaway one can be killed."""

import gc
import os
import pickle
import signal
import socket
import struct
import threading
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from http import HTTPStatus
from itertools import chain, repeat
from multiprocessing import parent_process
from pathlib import Path
from selectors import EVENT_READ, DefaultSelector

from pyoxigraph import QuerySolutions, QueryTriples

from spatialkg.errors import InputError, LimitError, SpatialKGError
from spatialkg.files.limits import Limit
from spatialkg.kg.snapshot import Snapshot
from spatialkg.kg.store import open_store, store_version
from spatialkg.queries.endpoint.negotiation import GRAPH_TYPES, RESULT_TYPES, SOLUTION_TYPES, negotiate
from spatialkg.queries.evaluate import Dataset, EntailmentMode, execute
from spatialkg.queries.formats import Buffer, write

__all__ = ["LENGTH", "Job", "Reply", "work"]

LENGTH = struct.Struct("Q")
"""What comes before each pickled reply."""

_FIRST_IDLE_SECONDS, _IDLE_SECONDS = 0.05, 5
_OFFERED: dict[type, dict[str, str]] = {QuerySolutions: SOLUTION_TYPES, QueryTriples: GRAPH_TYPES}


@dataclass(frozen=True, slots=True)
class Job:
    """A query, and how it is to be answered."""

    text: str
    accept: str = ""
    dataset: Dataset | None = None
    entailment: str = EntailmentMode.ASKED


@dataclass(frozen=True, slots=True)
class Reply:
    """What to send back."""

    status: HTTPStatus
    body: bytes
    media_type: str = "text/plain"
    notices: tuple[str, ...] = ()

    @classmethod
    def refusal(cls, status: HTTPStatus, cause: object) -> "Reply":
        """A reply that says why there is no answer."""
        return cls(status, f"{cause}\n".encode(errors="replace"))

    @classmethod
    def of_error(cls, error: Exception) -> "Reply":
        """The reply to one of spatialkg's errors."""
        if isinstance(error, LimitError):
            return cls.refusal(HTTPStatus.UNPROCESSABLE_ENTITY, error)
        if isinstance(error, InputError):
            return cls.refusal(HTTPStatus.BAD_REQUEST, error)
        return cls.refusal(HTTPStatus.SERVICE_UNAVAILABLE, error)


def work(server: socket.socket, store: Path, answer_bytes: int) -> None:
    """Reply to each job from the newest state of the store, until the server goes."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole group; the server decides.
    threading.Thread(target=_leave_with_parent, daemon=True).start()
    limit = Limit(answer_bytes, "bytes (serve --max-answer)", "an answer")
    snapshot: Snapshot | None = None
    gc.freeze()  # Or each full collection, in the middle of some query, would go through every module.
    with suppress(ConnectionError):
        _send(server, None)
        for job in _jobs(server):
            try:
                # Checked while idle too, as an open snapshot keeps its files on the disk.
                if snapshot and snapshot.version != store_version(store):
                    snapshot.close()
                    snapshot = None
                snapshot = snapshot or open_store(store)
                if job:
                    _send(server, _reply(snapshot, job, limit))
                else:  # Opened now, the triples and the gazetteer will not hold up a query.
                    _ = snapshot.triples, snapshot.entailment
            except (SpatialKGError, OSError) as error:
                if job:
                    _send(server, Reply.of_error(error))


def _jobs(server: socket.socket) -> Iterator[Job | None]:
    """The jobs as they come, and None whenever there has been none for a while."""
    with DefaultSelector() as selector, server.makefile("rb") as stream, suppress(EOFError):
        selector.register(server, EVENT_READ)
        for seconds in chain([_FIRST_IDLE_SECONDS], repeat(_IDLE_SECONDS)):
            yield pickle.load(stream) if selector.select(seconds) else None


def _send(server: socket.socket, reply: Reply | None) -> None:
    data = pickle.dumps(reply)
    server.sendall(LENGTH.pack(len(data)) + data)


def _leave_with_parent() -> None:
    if parent := parent_process():
        parent.join()
        os._exit(1)


def _reply(snapshot: Snapshot, job: Job, limit: Limit) -> Reply:
    with execute(snapshot, job.text, dataset=job.dataset, entailment=job.entailment) as run:
        offered = _OFFERED.get(type(run.outcome), RESULT_TYPES)
        media_type = negotiate(job.accept, offered)
        if media_type is None:
            return Reply.refusal(HTTPStatus.NOT_ACCEPTABLE, f"this answer comes as: {', '.join(offered)}")
        body = Buffer(limit)
        write(run.outcome, body, offered[media_type], run.store)
    return Reply(HTTPStatus.OK, body.getvalue(), media_type, run.notices)
