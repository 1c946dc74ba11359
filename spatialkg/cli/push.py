"""``spatialkg push``"""

from pathlib import Path

import click

from spatialkg.cli.store_options import store_option

__all__ = ["command"]


@click.command("push", short_help="Load the graph into a triplestore.")
@click.argument("url")
@store_option
@click.option("--graph-store", metavar="URL", help="Write by the Graph Store Protocol at this URL.")
@click.option("--update", metavar="URL", help="Write by SPARQL Update at this URL.  [default: URL]")
@click.option("--closure", is_flag=True, help="Include entailed disjointness and 'not there' facts.")
@click.option("--replace", is_flag=True, help="Overwrite what another store with the same base has pushed.")
def command(
    url: str, store: Path, graph_store: str | None, update: str | None, closure: bool, replace: bool
) -> None:
    """Load the graph into the triplestore whose SPARQL query endpoint is URL.

    Only the store's own named graphs are written, and only those that have changed; their triples are
    counted afterwards. Credentials come from SPATIALKG_USER and SPATIALKG_PASSWORD (Basic or Digest),
    or from SPATIALKG_TOKEN (bearer).
    """
    from spatialkg.kg.remote.push import push

    if graph_store and update:
        raise click.UsageError("give --graph-store or --update, not both")
    report = push(
        store,
        url,
        graph_store=graph_store,
        update=update,
        full_closure=closure,
        replace=replace,
        progress=True,
    )
    click.echo(
        f"{report.triples:,} triples counted. Graphs: {report.written:,} written, "
        f"{report.unchanged:,} unchanged, {report.deleted:,} deleted."
    )
