"""``spatialkg remove``."""

from pathlib import Path

import click

from spatialkg.cli.store_options import store_option

__all__ = ["command"]


@click.command("remove")
@click.argument("names", nargs=-1, required=True, metavar="DOCUMENT...")
@store_option
def command(names: tuple[str, ...], store: Path) -> None:
    """Remove documents, with their corrections and all that followed from them.

    A DOCUMENT is an id, FILE#ID where two files hold the same id, an IRI, or the file or folder that
    documents came from.
    """
    from spatialkg.cli.store_summary import summary
    from spatialkg.graph import SpatialGraph
    from spatialkg.kg.build.progress import counted
    from spatialkg.kg.store import store_version

    store_version(store)
    with SpatialGraph(store) as graph:
        removed = graph.remove(*names)
        click.echo(
            f"Removed {counted(len(removed), 'document')}.\n{store} holds {summary(graph.snapshot)}.",
            err=True,
        )
