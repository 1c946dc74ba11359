"""Where the answers of ``query``, ``events`` and ``where`` go."""

import hashlib
import io
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any, BinaryIO

from spatialkg.files.drafts import replacing
from spatialkg.files.spreadsheets import FILE_ENCODING

__all__ = ["answering"]


class _Digesting(io.BytesIO):
    """Passes bytes on, and keeps their digest."""

    def __init__(self, stream: BinaryIO) -> None:
        super().__init__()
        self._stream, self.sha256 = stream, hashlib.sha256()

    def write(self, data: Any, /) -> int:
        self.sha256.update(data)
        return self._stream.write(data)


@contextmanager
def answering(store: Path, output: Path | None, format: str) -> Iterator[BinaryIO]:
    """Standard output, or a file that replaces its older self once the answer is whole.

    A file of CSV, whether named or made by the shell's ``>``, opens rightly in Excel. The store notes each
    file, since nothing in the answer to a query tells it from a source.
    """
    from spatialkg.kg.ledger.folder import Folder

    with replacing(output) if output else nullcontext(sys.stdout.buffer) as stream:
        if _is_empty_file(stream):
            file = _Digesting(stream)
            if format == "csv":
                file.write("".encode(FILE_ENCODING))  # Its byte-order mark.
            yield file
            Folder(store).note_answer(file.sha256.hexdigest())
        else:
            yield stream
        stream.flush()


def _is_empty_file(stream: BinaryIO) -> bool:
    try:
        status = os.fstat(stream.fileno())
    except io.UnsupportedOperation:
        return False
    return stat.S_ISREG(status.st_mode) and not status.st_size
