"""``spatialkg query``"""

import os
import sys
import threading
import traceback
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import BinaryIO

import click

from spatialkg.cli import Status
from spatialkg.cli.store_options import store_option
from spatialkg.errors import InputError

__all__ = ["command"]

_STACK_BYTES = 64 << 20
_FORMATS = ("table", "csv", "tsv", "json", "xml", "geojson", "turtle", "ntriples")
_SUFFIXES = {f".{name}": name for name in _FORMATS} | {
    ".ttl": "turtle",
    ".nt": "ntriples",
    ".srj": "json",
    ".srx": "xml",
}


class _Command(click.Command):
    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        from spatialkg.queries.library import library

        with formatter.section("Named queries, with their parameters"):
            formatter.write_dl([(query.usage, query.summary) for query in library().values()], col_max=36)


@click.command("query", cls=_Command, short_help="Ask a SPARQL query, or a named one.")
@click.argument("words", nargs=-1, metavar="[QUERY | VALUE...]")
@store_option
@click.option("--file", type=click.File("rb"), metavar="F", help="Read the query from a file, or '-'.")
@click.option("--name", metavar="N", help="Run a named query. VALUEs fill its parameters in order.")
@click.option("-p", "--param", "pairs", multiple=True, metavar="KEY=VALUE", help="A named query's parameter.")
@click.option("--list", "listing", is_flag=True, help="Describe the named queries and their parameters.")
@click.option("--show", is_flag=True, help="Print the query instead of running it.")
@click.option(
    "--format",
    type=click.Choice(_FORMATS, case_sensitive=False),
    help="[default: as the name of --output says, or else table]",
)
@click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="Write to this file.")
@click.option(
    "--entailment",
    type=click.Choice(["asked", "all", "none"]),
    default="asked",
    show_default=True,
    help="Which patterns see entailed disjointness and 'not there' facts: 'all' includes a lone ?s ?p ?o.",
)
@click.option(
    "--timeout",
    type=click.FloatRange(0, 1e6),
    default=600,
    show_default=True,
    metavar="SECONDS",
    help="Stop after this long; 0 for never.",
)
@click.option("--allow-network", is_flag=True, help="Follow SERVICE, and fetch what FROM names.")
@click.option("--endpoint", metavar="URL", help="Ask a triplestore to which the graph was pushed.")
@click.option("--base", metavar="IRI", help="With --endpoint: the graph's base, if 'build' was given one.")
def command(
    words: tuple[str, ...],
    store: Path,
    file: BinaryIO | None,
    name: str | None,
    pairs: tuple[str, ...],
    listing: bool,
    show: bool,
    format: str | None,
    output: Path | None,
    entailment: str,
    timeout: float,
    allow_network: bool,
    endpoint: str | None,
    base: str | None,
) -> None:
    """Ask a SPARQL query, or a named one.

    The prefixes skg:, geo:, geof:, uom:, rdf:, rdfs:, xsd:, time: and prov: are declared.

    \b
      spatialkg query "SELECT ?x { ?x geo:sfWithin/rdfs:label 'Kenya' }"
      spatialkg query --name inside Kenya
    """
    if listing:
        _list()
        return
    text, names = _text(words, file, name, pairs)
    if show:
        click.echo(text)
        return

    chosen = format or _SUFFIXES.get(output.suffix.lower() if output else "", "table")

    def answer() -> None:
        from spatialkg.cli.answers import answering
        from spatialkg.kg.store import open_store
        from spatialkg.queries.evaluate import evaluate, execute
        from spatialkg.queries.formats import write

        if output and (not endpoint or store.is_dir()):
            with open_store(store) as snapshot:
                snapshot.project.guard(output)
        if endpoint:
            from spatialkg.queries.remote import ask_remotely

            ask = partial(ask_remotely, endpoint, scoped=bool(name), base=base, entailment=entailment)
            run = ask(text)
            with answering(store, output, chosen) as stream:
                write(run.outcome, stream, chosen)
            absent = [called for called, test in names.items() if not ask(test).outcome]
        else:
            with (
                open_store(store) as snapshot,
                answering(store, output, chosen) as stream,
                execute(snapshot, text, allow_network=allow_network, entailment=entailment) as run,
            ):
                write(run.outcome, stream, chosen, run.store)
                absent = [called for called, test in names.items() if not evaluate(snapshot, test)]
        for notice in (*run.notices, *(f"nothing in the graph is called {called!r}" for called in absent)):
            click.echo(f"spatialkg: note: {notice}", err=True)

    try:
        _within(timeout, answer)
    except InputError as error:
        if file and error.line and not error.source:
            raise type(error)(error.cause, file.name, error.line) from error
        raise


def _list() -> None:
    from spatialkg.queries.library import library

    for query in library().values():
        click.echo(f"{query.usage}\n    {query.summary}")
        for parameter in query.parameters:
            default = f" (default: {parameter.default})" if parameter.default else ""
            click.echo(f"    {parameter.name}: {parameter.help}{default}")


def _text(
    words: tuple[str, ...], file: BinaryIO | None, name: str | None, pairs: tuple[str, ...]
) -> tuple[str, dict[str, str]]:
    """The query, and for each name that it is given, a query for whether anything has that name."""
    from spatialkg.files.text import read_text
    from spatialkg.queries.library import named_query
    from spatialkg.queries.sparql.parser import LENGTH

    if name and not file:
        query = named_query(name)
        if any("=" not in pair for pair in pairs):
            raise click.UsageError("write a parameter as KEY=VALUE")
        values = dict(pair.split("=", 1) for pair in pairs)
        free = [parameter.name for parameter in query.parameters if parameter.name not in values]
        if len(words) > len(free):
            raise click.UsageError(f"too many values (quote a name that has spaces); use: {query.usage}")
        values |= zip(free, words, strict=False)
        return query.bind(values), query.name_tests(values)
    if name or pairs or len(words) + bool(file) != 1:
        raise click.UsageError("give one of: a QUERY in quotes, --file, or --name with its parameters")
    if words == ("-",):
        file = sys.stdin.buffer
    return read_text(file, getattr(file, "name", "-"), limit=LENGTH) if file else words[0], {}


def _within(seconds: float, work: Callable[[], None]) -> None:
    """Do the work on a thread. The engine heeds no signal, so only leaving the process can stop it."""
    errors: list[Exception] = []

    def run() -> None:
        try:
            work()
        except Exception as error:
            # The engine's iterators must be freed on their own thread, and a traceback would carry them off.
            traceback.clear_frames(error.__traceback__)
            errors.append(error)

    threading.stack_size(_STACK_BYTES)
    thread = threading.Thread(target=run, daemon=True)
    try:
        thread.start()
        thread.join(seconds or None)
    except KeyboardInterrupt:
        _leave("interrupted", Status.INTERRUPTED)
    if thread.is_alive():
        _leave(f"the query was stopped at its time limit of {seconds:g} s (--timeout)", Status.BAD_INPUT)
    if errors:
        raise errors[0]


def _leave(message: str, status: Status) -> None:
    click.echo(f"spatialkg: {message}", err=True)
    os._exit(status)
