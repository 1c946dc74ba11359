"""Tagging on the workers of a Dask cluster, with the code that a local build runs."""

import pickle
from collections.abc import Sequence
from concurrent.futures import CancelledError
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, TypeVar

from spatialkg.errors import InputError, MissingExtraError, SpatialKGError
from spatialkg.extract.readers import Reading
from spatialkg.extract.readers.parallel import Workers
from spatialkg.extract.readers.tagging import Work, work_elsewhere
from spatialkg.extract.readers.worker import WorkerDiedError

if TYPE_CHECKING:
    from spatialkg.extract.tagger import Tagger

__all__ = ["Cluster"]

R = TypeVar("R")

_CONNECT_S = 10
_FIRST_WORKER_S = 60


class Cluster(Workers):
    """A connection to a scheduler. A document whose worker dies is tagged again by another."""

    def __init__(self, address: str, jobs: int | None = None) -> None:
        try:
            distributed = import_module("distributed")
        except ImportError:
            raise MissingExtraError("--scheduler", "dask") from None
        self._address, self._killed = address, distributed.KilledWorker
        try:
            self._client = distributed.Client(address, timeout=_CONNECT_S, set_as_default=False)
        except (OSError, ValueError) as error:
            raise SpatialKGError(f"cannot reach a Dask scheduler at {address}: {error}") from None
        try:
            self._client.wait_for_workers(1, timeout=_FIRST_WORKER_S)
        except TimeoutError:
            self._client.close()
            raise SpatialKGError(f"the Dask scheduler at {address} has no workers") from None
        # Enough that no worker waits for the network.
        self.capacity = jobs or 3 * sum(self._client.nthreads().values()) + 2

    def run(self, work: Work[R], tagger: "Tagger", readings: Sequence[Reading]) -> Sequence[R | InputError]:
        """``work(tagger, readings)`` on one of the cluster's workers."""
        # Every task carries the tagger, which is only options, so that no state is lost with a worker.
        task = partial(work_elsewhere, work, pickle.dumps(tagger), tagger.fingerprint, readings)
        try:
            results: Sequence[R | InputError] = self._client.submit(task, pure=False).result()
        except self._killed:
            raise WorkerDiedError("a worker of the cluster died") from None
        except (CancelledError, OSError) as error:
            raise SpatialKGError(f"the Dask cluster at {self._address} failed: {error}") from None
        return results

    def __exit__(self, *error: object) -> None:
        self._client.close()
