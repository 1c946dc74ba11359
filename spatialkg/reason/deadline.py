"""The time limit on a search."""

from time import monotonic

from spatialkg.errors import SpatialKGError

__all__ = ["TIME_LIMIT", "Deadline", "UndecidedError"]

TIME_LIMIT = 60.0
"""The seconds that one question may take, unless its network says otherwise."""


class UndecidedError(SpatialKGError):
    """A question that was not settled within its time limit."""


class Deadline:
    """A time limit that starts now."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._end = monotonic() + seconds

    def check(self) -> None:
        """Raise ``UndecidedError`` if the time is up."""
        if monotonic() > self._end:
            raise UndecidedError(f"the reasoner reached its time limit of {self._seconds:g} s")
