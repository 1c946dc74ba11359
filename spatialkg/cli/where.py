"""``spatialkg where``."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

import click

from spatialkg.cli import Status
from spatialkg.cli.store_options import store_option

if TYPE_CHECKING:
    from spatialkg.check.whereabouts import Timeline

__all__ = ["command"]

_FORMATS = ("text", "json", "csv", "geojson", "kml")


@click.command("where")
@click.argument("name", nargs=-1)
@store_option
@click.option(
    "--at", metavar="DATE", help="Only this year, month, day or time: 2021-05, '3 May 2021 at noon'."
)
@click.option("--merge", is_flag=True, help="Take the namesakes in all documents to be one.")
@click.option(
    "--format",
    type=click.Choice(_FORMATS),
    help="geojson and kml: the tracks, for a map.  [default: by the suffix of --output, or text]",
)
@click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="Write to this file.")
def command(
    name: tuple[str, ...], store: Path, at: str | None, merge: bool, format: str | None, output: Path | None
) -> None:
    """Print where someone or something was, in order, with the sentences that say so.

    NAME is a full name, a surname, a noun such as "convoy", or an entity's IRI. Without it, everyone's
    tracks are given. The exit status is 3 if nothing is known.
    """
    from spatialkg.check.whereabouts import where
    from spatialkg.cli.answers import answering
    from spatialkg.kg.store import open_store

    suffix = output.suffix[1:].lower() if output else ""
    format = format or (suffix if suffix in _FORMATS else "text")
    with open_store(store) as snapshot:
        if output:
            snapshot.project.guard(output)
        timeline = where(snapshot, " ".join(name) if name else None, at=at, merge=merge)
        text = _written(timeline, format)
        if format == "text" and not timeline:
            click.echo(text, nl=False, err=True)
        else:
            with answering(store, output, format) as stream:
                stream.write(text.encode(errors="replace"))
        if not timeline:
            raise SystemExit(Status.UNKNOWN)


def _written(timeline: "Timeline", format: str) -> str:
    if format in ("csv", "kml"):
        return timeline.to_csv() if format == "csv" else timeline.to_kml()
    if format == "text":
        return f"{timeline}\n"
    return (
        json.dumps(timeline.to_json() if format == "json" else timeline.to_geojson(), ensure_ascii=False)
        + "\n"
    )
