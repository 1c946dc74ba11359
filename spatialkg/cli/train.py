"""``spatialkg train``: fit models to annotated documents."""

from pathlib import Path

import click

from spatialkg.cli.gazetteer_options import gazetteer_option
from spatialkg.cli.tagging_options import encoding_option

__all__ = ["command"]


@click.command("train")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option(
    "--model",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder in which to save the models.",
)
@click.option(
    "--only",
    multiple=True,
    type=click.Choice(["places", "grounding", "locations"]),
    help="Train only this part [each part that the documents can teach].",
)
@click.option("--source", multiple=True, metavar="PATH", help="Annotated places from another domain.")
@click.option(
    "--method",
    type=click.Choice(["merge", "combine", "augment"]),
    help="How the place tagger uses --source [merge].",
)
@click.option("--lang", "language", metavar="CODE", help="The language of the text, such as en or zh.")
@encoding_option
@gazetteer_option
def command(
    paths: tuple[str, ...],
    model: Path,
    only: tuple[str, ...],
    source: tuple[str, ...],
    method: str | None,
    language: str | None,
    encoding: str | None,
    gazetteers: tuple[Path, ...],
) -> None:
    """Train a place tagger, a disambiguator and a location labeller on your own annotations.

    A PATH is a file or folder of SpatialML or JSON Lines, or - for standard input. Give the folder of
    models to other commands as --model. The names of the saved files are printed.
    """
    from spatialkg.extract.comparison import read_annotations
    from spatialkg.extract.learn.training import train
    from spatialkg.gazetteer import Gazetteer

    if method and not source:
        raise click.UsageError("--method needs --source")
    own, other = (
        [one for path in side for one in read_annotations(path, encoding)] for side in (paths, source)
    )
    files = train(
        own,
        model,
        parts=only,
        source=other,
        method=method or "merge",
        language=language,
        gazetteer=Gazetteer(gazetteers),
        report=lambda message: click.echo(message, err=True),
    )
    click.echo("\n".join(map(str, files)))
