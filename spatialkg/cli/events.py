"""``spatialkg events``."""

from pathlib import Path

import click

from spatialkg.cli.store_options import store_option

__all__ = ["command"]

_FORMATS = ("table", "csv", "jsonl", "geojson", "gpkg", "parquet")


@click.command("events")
@store_option
@click.option(
    "--in", "place", metavar="PLACE", help="Only in this place or any part of it: Africa, 'Lima, Peru'."
)
@click.option("--from", "start", metavar="DATE", help="Only from this year, month or day on.")
@click.option("--to", "end", metavar="DATE", help="Only up to the end of this year, month or day.")
@click.option("--who", metavar="NAME", help="Only with this participant: a name, a surname or a noun.")
@click.option("--what", metavar="WORD", help="Only those told with this word, in any of its forms.")
@click.option("--incidents", is_flag=True, help="Take each document for one incident, and give it one row.")
@click.option(
    "--by", metavar="COLUMN,...", multiple=True, help="Count by these columns, or by year, month or week."
)
@click.option(
    "--format",
    type=click.Choice(_FORMATS),
    help="gpkg and parquet need the extra 'geo'.  [default: by the suffix of --output, or table]",
)
@click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="Write to this file.")
def command(
    store: Path,
    incidents: bool,
    by: tuple[str, ...],
    format: str | None,
    output: Path | None,
    **filters: str | None,
) -> None:
    """List or count what happened where and when: a row for each event and place.

    An event that the text does not date takes its document's date. Counts give both events and
    documents, because one incident is often told with several verbs. Each file of
    polygons in the store adds a column, named after it.
    """
    from spatialkg.cli.answers import answering
    from spatialkg.kg.store import open_store
    from spatialkg.queries.events import events
    from spatialkg.queries.events.sheet import BINARY_FORMATS, format_of

    format = format_of(output, format) if output else format or "table"
    if format in BINARY_FORMATS and not output:
        raise click.UsageError(f"--format {format} needs --output FILE")
    with open_store(store) as snapshot:
        if output:
            snapshot.project.guard(output)
        table = events(snapshot, incidents=incidents, **filters)
    columns = [name for each in by for name in ([each] if each in table.columns else each.split(","))]
    sheet = table.count(*columns) if by else table
    with answering(store, output, format) as stream:
        stream.write(sheet.to_bytes(format))
    for note in table.notes:
        click.echo(f"spatialkg: {note}", err=True)
