"""``spatialkg build``."""

import time
from pathlib import Path

import click

from spatialkg.cli import Status
from spatialkg.cli.store_options import store_option
from spatialkg.cli.tagging_options import Tagging, tagging_options

__all__ = ["command"]


@click.command("build")
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@store_option
@click.option("--base", metavar="IRI", help="What the IRIs of documents start with. The store remembers it.")
@click.option("--prune", is_flag=True, help="Remove the documents whose file, or record, has gone.")
@click.option("--reset-options", is_flag=True, help="Forget the options that these files were given before.")
@click.option("--drop-gazetteer", "dropped", multiple=True, metavar="FILE", help="Stop using this gazetteer.")
@click.option("--scheduler", metavar="ADDRESS", help="Tag on the workers of this Dask scheduler.")
@click.option("--quiet", "-q", is_flag=True, help="Print only errors.")
@tagging_options
def command(
    paths: tuple[str, ...],
    store: Path,
    base: str | None,
    prune: bool,
    reset_options: bool,
    dropped: tuple[str, ...],
    scheduler: str | None,
    quiet: bool,
    tagging: Tagging,
) -> None:
    """Add or replace documents, then close the graph.

    A PATH is a file, a folder or -, and holds texts or structured claims. Unchanged documents and the store's
    own exports are skipped, and a build that was interrupted resumes. A file keeps its options until they are
    given anew. If a document cannot be read, the others are still built, and the exit status is 2.
    """
    started = time.perf_counter()
    from spatialkg.cli.store_summary import summary
    from spatialkg.graph import SpatialGraph
    from spatialkg.kg.build.progress import ProgressBar, account

    with (
        SpatialGraph(store, base=base, gazetteers=tagging.gazetteers) as graph,
        ProgressBar(shown=not quiet) as bar,
    ):
        report = graph.build(
            paths,
            options=tagging.options,
            reset_options=reset_options,
            drop_gazetteers=dropped,
            prune=prune,
            jobs=tagging.jobs,
            scheduler=scheduler,
            observer=bar,
        )
        state = "" if quiet else summary(graph.snapshot)
    if not quiet:
        click.echo(f"{account(report, time.perf_counter() - started)}\n{store} holds {state}.", err=True)
    if report.errors:
        raise SystemExit(Status.BAD_INPUT)
