"""The ``--store`` option."""

from pathlib import Path

import click

__all__ = ["optional_store_option", "store_option"]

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
