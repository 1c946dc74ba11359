"""The option by which commands take users' gazetteer layers."""

from pathlib import Path

import click

__all__ = ["gazetteer_option"]

gazetteer_option = click.option(
    "--gazetteer",
    "gazetteers",
    metavar="FILE",
    multiple=True,
    envvar="SPATIALKG_GAZETTEER",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Also use the places in FILE, made by 'spatialkg gazetteer import'. May be repeated.",
)
