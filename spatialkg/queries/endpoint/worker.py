"""A process that answers queries one at a time, so that a runaway one can be killed."""

import os
import signal
import threading
from dataclasses import dataclass
from http import HTTPStatus
from multiprocessing import parent_process
from multiprocessing.connection import Connection
from pathlib import Path

from pyoxigraph import QuerySolutions, QueryTriples

from spatialkg.errors import InputError, LimitError, SpatialKGError
from spatialkg.files.limits import Limit
from spatialkg.kg.snapshot import Snapshot
from spatialkg.kg.store import open_store, store_version
from spatialkg.queries.endpoint.negotiation import GRAPH_TYPES, RESULT_TYPES, SOLUTION_TYPES, negotiate
from spatialkg.queries.evaluate import Dataset, EntailmentMode, execute
from spatialkg.queries.formats import Buffer, write

__all__ = ["Job", "Reply", "work"]

_IDLE_SECONDS = 5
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


def work(connection: Connection, store: Path, answer_bytes: int) -> None:
    """Reply to each job from the newest state of the store, until the server goes."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole group; the server decides.
    threading.Thread(target=_leave_with_parent, daemon=True).start()
    limit = Limit(answer_bytes, "bytes (serve --max-answer)", "an answer")
    snapshot: Snapshot | None = None
    connection.send(None)
    while True:
        try:
            job = connection.recv() if connection.poll(_IDLE_SECONDS) else None
        except EOFError:
            return
        try:
            # Checked while idle too, as an open snapshot keeps its files on the disk.
            if snapshot and snapshot.version != store_version(store):
                snapshot.close()
                snapshot = None
            if job:
                snapshot = snapshot or open_store(store)
                connection.send(_reply(snapshot, job, limit))
        except (SpatialKGError, OSError) as error:
            if job:
                connection.send(Reply.of_error(error))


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
