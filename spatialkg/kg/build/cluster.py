"""Tagging on the workers of a Dask cluster, with the code that a local build runs."""

import pickle
from concurrent.futures import CancelledError
from importlib import import_module
from typing import TYPE_CHECKING, Self

from spatialkg.errors import InputError, MissingExtraError, SpatialKGError
from spatialkg.extract.annotation import Annotation
from spatialkg.extract.readers import Reading
from spatialkg.extract.readers.parallel import tag_elsewhere

if TYPE_CHECKING:
    from spatialkg.extract.tagger import Tagger

__all__ = ["Cluster"]

_CONNECT_S = 10
_FIRST_WORKER_S = 60


class Cluster:
    """A connection to a scheduler. A document whose worker dies is tagged again by another."""

    def __init__(self, address: str) -> None:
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
        self.capacity: int = 3 * sum(self._client.nthreads().values()) + 2
        """How many documents to keep in flight, so that no worker waits for the network."""

    def tag(self, tagger: "Tagger", reading: Reading) -> Annotation | InputError:
        """A reading's annotation, or the error that refuses it."""
        # Every task carries the tagger, which is only options, so that no state is lost with a worker.
        recipe = pickle.dumps(tagger), tagger.fingerprint
        try:
            result: Annotation | InputError = self._client.submit(
                tag_elsewhere, *recipe, reading, pure=False
            ).result()
        except self._killed:
            return InputError("every worker that tried to tag it died", reading.document.id)
        except (CancelledError, OSError) as error:
            raise SpatialKGError(f"the Dask cluster at {self._address} failed: {error}") from None
        return result

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._client.close()
