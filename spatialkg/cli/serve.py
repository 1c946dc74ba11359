"""``spatialkg serve``"""

from pathlib import Path

import click
from click.core import ParameterSource

from spatialkg.cli.store_options import store_option
from spatialkg.cli.tagging_options import model_option
from spatialkg.errors import StoreError
from spatialkg.queries.endpoint.limits import Limits

__all__ = ["command"]

_DEFAULT = Limits()
_MB = 1_000_000


@click.command(
    "serve", short_help="Serve the workbench and a SPARQL endpoint.", context_settings={"show_default": True}
)
@store_option
@click.option("--create", is_flag=True, help="Start an empty store if --store names none.")
@model_option
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8000, metavar="N", help="0 takes any free port."
)
@click.option(
    "--timeout",
    type=click.FloatRange(0, min_open=True),
    default=_DEFAULT.seconds,
    metavar="SECONDS",
    help="Stop a query, or give up a request, after this long.",
)
@click.option(
    "--max-answer",
    type=click.IntRange(1),
    default=_DEFAULT.answer_bytes // _MB,
    metavar="MB",
    help="Refuse a larger answer.",
)
@click.option(
    "--max-memory",
    type=click.IntRange(1),
    default=_DEFAULT.memory_bytes // _MB,
    metavar="MB",
    help="Stop a query that needs more memory.",
)
@click.option(
    "--workers",
    type=click.IntRange(1, 256),
    default=_DEFAULT.workers,
    metavar="N",
    help="Queries run at once.",
)
@click.option(
    "--allow-origin",
    "origins",
    multiple=True,
    metavar="URL",
    help="Let this site's pages, such as a YASGUI, ask queries and so read the whole graph.",
)
def command(
    store: Path,
    create: bool,
    model: Path | None,
    port: int,
    timeout: float,
    max_answer: int,
    max_memory: int,
    workers: int,
    origins: tuple[str, ...],
) -> None:
    """Serve the workbench at / and the SPARQL 1.1 Protocol at /sparql, on 127.0.0.1, until interrupted.

    The default store starts empty if it is not there yet, and files can be dropped on the page.
    The server goes on answering while 'build' runs, and then shows the new graph. Texts that are pasted
    into the workbench are tagged with the options that 'build' was last given, and with --model.
    """
    from spatialkg.kg.build.options import tagger_of
    from spatialkg.kg.ledger.folder import Folder
    from spatialkg.queries.endpoint.server import serve
    from spatialkg.server.app import routes

    options = {"model": model.absolute()} if model else {}
    if model:
        tagger_of(options)  # A folder that holds no model is refused now, and not at the first text.
    if Folder(store).current() is None:
        is_default = click.get_current_context().get_parameter_source("store") is ParameterSource.DEFAULT
        if not (is_default or create):
            raise StoreError(f"there is no store at {store}: build one, or give --create to start it empty")
        from spatialkg.graph import SpatialGraph

        with SpatialGraph(store) as graph:
            graph.add()
    limits = Limits(timeout, answer_bytes=max_answer * _MB, memory_bytes=max_memory * _MB, workers=workers)
    serve(
        store,
        port=port,
        limits=limits,
        routes=routes(store, options, timeout),
        origins=origins,
        listening=lambda url: click.echo(f"Serving {store} at {url} (SPARQL: {url}/sparql)", err=True),
    )
