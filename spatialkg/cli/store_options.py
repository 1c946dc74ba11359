"""The ``--store`` option."""

from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from spatialkg.kg.snapshot import Snapshot

__all__ = ["opened", "optional_store_option", "store_option"]

_FOLDER = click.Path(file_okay=False, path_type=Path)

store_option = click.option(
    "--store",
    type=_FOLDER,
    metavar="DIR",
    default="spatial.kg",
    envvar="SPATIALKG_STORE",
    show_default=True,
    show_envvar=True,
    help="The folder that holds the graph.",
)
optional_store_option = click.option(
    "--store", type=_FOLDER, metavar="DIR", help="Take the graph in this folder into account."
)


def opened(store: Path | None) -> "AbstractContextManager[Snapshot | None]":
    """The store that ``optional_store_option`` names, if it names one."""
    if store is None:
        return nullcontext()
    from spatialkg.kg.store import open_store

    return open_store(store)
