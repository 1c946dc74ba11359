"""Limits on input. Each is far above real use, and keeps a wrong file from exhausting memory."""

from dataclasses import dataclass

from spatialkg.errors import LimitError

__all__ = ["DOCUMENT_CHARACTERS", "FILE_BYTES", "LINE_BYTES", "Limit"]


@dataclass(frozen=True, slots=True)
class Limit:
    """The most of something that is accepted.

    >>> Limit(1000, "rows", "a table").check(1001, "big.csv")
    Traceback (most recent call last):
    spatialkg.errors.LimitError: big.csv: a table may have at most 1,000 rows
    """

    maximum: int
    unit: str
    what: str

    def check(self, amount: float, source: object = None, line: int | None = None) -> None:
        """Raise ``LimitError`` if ``amount`` is past the limit."""
        if amount > self.maximum:
            raise LimitError(f"{self.what} may have at most {self.maximum:,} {self.unit}", source, line)


DOCUMENT_CHARACTERS = Limit(20_000_000, "characters", "a document")
FILE_BYTES = Limit(200_000_000, "bytes", "a file that is read whole")
LINE_BYTES = Limit(200_000_000, "bytes", "a line")
