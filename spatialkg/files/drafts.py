"""Files that replace their older selves only once they are complete."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from spatialkg.errors import InputError

__all__ = ["replacing", "scratch_beside", "sweep_drafts"]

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
    draft = _draft_of(path)
    try:
        with draft.open("wb") as out:
            yield out
        if path.exists():
            draft.chmod(path.stat().st_mode)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def scratch_beside(path: Path) -> Iterator[Path]:
    """An empty folder, on the file system of ``path``, that lasts as long as the block."""
    (scratch := _draft_of(path)).mkdir()
    try:
        yield scratch
    finally:
        shutil.rmtree(scratch)


def sweep_drafts(folder: Path) -> None:
    """Delete the unfinished files that killed processes have left in a folder."""
    for draft in folder.glob(".*.part"):
        import psutil

        if (match := _DRAFT.fullmatch(draft.name)) and not psutil.pid_exists(int(match[1])):
            _delete(draft)


def _draft_of(path: Path) -> Path:
    sweep_drafts(path.parent)
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    _delete(draft)  # In a container, a killed process may have had this one's number.
    return draft


def _delete(draft: Path) -> None:
    with suppress(OSError):
        shutil.rmtree(draft) if draft.is_dir() else draft.unlink()
