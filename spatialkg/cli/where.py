"""``spatialkg where``."""

import json
from pathlib import Path

import click

from spatialkg.cli import Status
from spatialkg.cli.store_options import store_option

__all__ = ["command"]


@click.command("where")
@click.argument("name", nargs=-1, required=True)
@store_option
@click.option(
    "--at", metavar="DATE", help="Only this year, month, day or time: 2021-05, '3 May 2021 at noon'."
)
@click.option("--merge", is_flag=True, help="Take the namesakes in all documents to be one.")
@click.option(
    "--format",
    "output",
    type=click.Choice(["text", "json", "geojson", "kml"]),
    default="text",
    help="geojson and kml: the track, for a map.",
)
def command(name: tuple[str, ...], store: Path, at: str | None, merge: bool, output: str) -> None:
    """Print where someone or something was, in order, with the sentences that say so.

    NAME is a full name, a surname, a noun such as "convoy", or an entity's IRI. The exit status is 3 if
    nothing is known.
    """
    from spatialkg.check.whereabouts import where
    from spatialkg.kg.store import open_store

    with open_store(store) as snapshot:
        timeline = where(snapshot, " ".join(name), at=at, merge=merge)
        if output == "text":
            click.echo(str(timeline), err=not timeline)
        elif output == "kml":
            click.echo(timeline.to_kml(), nl=False)
        else:
            click.echo(
                json.dumps(
                    timeline.to_json() if output == "json" else timeline.to_geojson(), ensure_ascii=False
                )
            )
        if not timeline:
            raise SystemExit(Status.UNKNOWN)
