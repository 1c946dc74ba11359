"""``spatialkg check``."""

import json
from pathlib import Path

import click

from spatialkg.cli import Status
from spatialkg.cli.store_options import opened, optional_store_option
from spatialkg.cli.tagging_options import Tagging, tagging_options
from spatialkg.errors import InputError

__all__ = ["command"]


@click.command("check")
@click.argument("paths", nargs=-1, metavar="[PATH]...")
@optional_store_option
@click.option("--endpoint", metavar="URL", help="Check the topological triples at this SPARQL endpoint.")
@click.option("--graph", "graphs", multiple=True, metavar="IRI", help="Read only this graph of the endpoint.")
@click.option(
    "--format", "output", type=click.Choice(["text", "json"]), default="text", help="json: a line a conflict."
)
@tagging_options
def command(
    paths: tuple[str, ...],
    store: Path | None,
    endpoint: str | None,
    graphs: tuple[str, ...],
    output: str,
    tagging: Tagging,
) -> None:
    """Report claims that contradict each other, the gazetteer or the map.

    A PATH holds documents, RDF, tables of subject, relation and object, or polygons. Together with --store,
    they are checked against the store, which is left as it is. The exit status is 1 if there is a conflict.
    """
    if not (paths or store or endpoint):
        raise click.UsageError("give a PATH, --store or --endpoint")
    if graphs and not endpoint:
        raise click.UsageError("--graph needs --endpoint")
    from spatialkg.check import check

    errors: list[InputError] = []
    with opened(store) as snapshot:
        if snapshot and not (paths or endpoint):
            reports = check(snapshot, possible=True)
        else:
            from spatialkg.gazetteer import Gazetteer
            from spatialkg.kg.build.pipeline import Build
            from spatialkg.kg.store.writing import on_trial

            with on_trial(snapshot, Gazetteer(tagging.gazetteers)) as revision:
                errors = Build(options=tagging.options, jobs=tagging.jobs).run(revision, paths).errors
                for error in errors:
                    click.echo(f"spatialkg: {error}", err=True)
                if endpoint:
                    from spatialkg.kg.structured.endpoint import read_endpoint

                    revision.put(read_endpoint(endpoint, revision.gazetteer, graphs))
                reports = check(revision.close(), possible=True)
    for report in reports:
        click.echo(json.dumps(report.to_json(), ensure_ascii=False) if output == "json" else f"{report}\n")
    certain = sum(not report.possible for report in reports)
    possible = f", and {len(reports) - certain} possible" if len(reports) > certain else ""
    unread = f"; {len(errors)} unreadable and not checked" if errors else ""
    click.echo(f"{certain or 'No'} conflict{'s' * (certain != 1)}{possible}{unread}.", err=True)
    if errors or reports:
        raise SystemExit(Status.BAD_INPUT if errors else Status.REFUTED if certain else Status.UNKNOWN)
