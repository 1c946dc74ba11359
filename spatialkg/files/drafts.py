"""Files that replace their older selves only once they are complete."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from spatialkg.errors import InputError

__all__ = ["replacing", "sweep_drafts"]

_DRAFT = re.compile(r"\..+\.([0-9]{1,9})\.part")


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A stream that becomes the file ``path`` unless an error ends it. A pipe or a device is just opened."""
    if path.exists() and not path.is_file():
        with path.open("wb") as out:
            yield out
        return
    path = path.resolve()
    if not path.parent.is_dir():
        raise InputError("there is no such folder", path.parent)
    sweep_drafts(path.parent)
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        with draft.open("wb") as out:
            yield out
        if path.exists():
            draft.chmod(path.stat().st_mode)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def sweep_drafts(folder: Path) -> None:
    """Delete the unfinished files that killed processes have left in a folder."""
    for draft in folder.glob(".*.part"):
        import psutil

        if (match := _DRAFT.fullmatch(draft.name)) and not psutil.pid_exists(int(match[1])):
            with suppress(OSError):
                draft.unlink()
