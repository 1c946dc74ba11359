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
@click.option("--scheduler", metavar="ADDRESS", help="Tag on the workers of this Dask scheduler.")
@click.option("--quiet", "-q", is_flag=True, help="Print only errors.")
@tagging_options
def command(
    paths: tuple[str, ...],
    store: Path,
    base: str | None,
    scheduler: str | None,
    quiet: bool,
    tagging: Tagging,
) -> None:
    """Add or replace documents, then close the graph.

    A PATH is a file, a folder or -, and holds texts or structured claims. Unchanged documents are skipped,
    and a build that was interrupted resumes. If a document cannot be read, the others are still built, and
    the exit status is 2.
    """
    started = time.perf_counter()
    from spatialkg.extract.tagger import Tagger
    from spatialkg.graph import SpatialGraph
    from spatialkg.kg.build.progress import ProgressBar, counted, summary

    with SpatialGraph(store) as before:
        tagger = Tagger(**{"gazetteer": before.layers, **tagging.tagger_options})
    with SpatialGraph(store, base=base, tagger=tagger) as graph, ProgressBar(shown=not quiet) as bar:
        report = graph.build(
            paths, options=tagging.reading(), jobs=tagging.jobs, scheduler=scheduler, observer=bar
        )
        state = summary(graph.snapshot)
    if not quiet:
        seconds = time.perf_counter() - started
        others = {"resumed": report.resumed, "unchanged": report.unchanged, "unreadable": len(report.errors)}
        notes = ", ".join(f"{count:,} {name}" for name, count in others.items() if count)
        speed = f", {report.words / seconds:,.0f} words a second" if report.words else ""
        done = (
            f"Built {counted(report.added, 'document')}{notes and f' ({notes})'} in {seconds:.1f} s{speed}."
        )
        click.echo(f"{done}\n{store} holds {state}.", err=True)
    if report.errors:
        raise SystemExit(Status.BAD_INPUT)
