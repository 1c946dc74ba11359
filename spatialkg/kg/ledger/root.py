"""The directory from which a store keys its files: the working directory of its first build."""

import json
import os
from pathlib import Path

from spatialkg.kg.ledger.database import Ledger
from spatialkg.kg.naming import number

__all__ = ["remember_root", "root_of"]


def root_of(ledger: Ledger, store: Path | None) -> Path:
    """The root of the store in a folder, or in memory; the working directory if it has none yet.

    It is found by its digest if the store alone has moved, and by its path from the store if both have.
    """
    here = Path.cwd()
    root = ledger.settings().get("root")
    if root is None:
        return here
    path, digest = json.loads(root)
    known = (folder for folder in (here, *here.parents) if number(str(folder)) == digest)
    return next(known, None) or ((store or here) / path).resolve()


def remember_root(ledger: Ledger, store: Path | None) -> Path:
    """Make the working directory the root, unless there is one. Returns the root."""
    here = Path.cwd()
    folder = store.resolve() if store else None
    path = os.path.relpath(here, folder) if folder and folder.anchor == here.anchor else str(here)
    value = json.dumps([Path(path).as_posix(), number(str(here))])
    if "root" not in ledger.settings():
        ledger.set("root", value)
    return root_of(ledger, store)
