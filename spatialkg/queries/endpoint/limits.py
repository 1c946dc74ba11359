"""What the server allows a request."""

from dataclasses import dataclass

__all__ = ["Limits"]


@dataclass(frozen=True, slots=True)
class Limits:
    """What the server allows a request."""

    seconds: float = 30
    """How long a query may run, and how long it may wait for its turn."""
    request_bytes: int = 25_000_000
    answer_bytes: int = 200_000_000
    memory_bytes: int = 2_000_000_000
    """The resident memory of the process that evaluates one query."""
    workers: int = 16
    """How many queries run at once."""
