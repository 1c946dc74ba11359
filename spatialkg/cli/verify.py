"""``spatialkg verify``."""

import json
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import BinaryIO

import click

from spatialkg.cli import Status
from spatialkg.cli.gazetteer_options import gazetteer_option
from spatialkg.cli.store_options import optional_store_option

__all__ = ["command"]


@click.command("verify")
@click.argument("claims", nargs=-1, metavar="[CLAIM]...")
@click.option(
    "--file", type=click.File("rb"), metavar="F", help="Read claims from F, one a line; - is standard input."
)
@optional_store_option
@click.option(
    "--format", "output", type=click.Choice(["text", "json"]), default="text", help="json: a line a claim."
)
@gazetteer_option
def command(
    claims: tuple[str, ...],
    file: BinaryIO | None,
    store: Path | None,
    output: str,
    gazetteers: tuple[Path, ...],
) -> None:
    """Say whether claims are supported, refuted or unknown, and why.

    A claim is a sentence in quotes: "Lyon is in Germany", "Kenya borders Uganda", "Oxford is about 50 miles
    northwest of London". The exit status is 1 if any is refuted, else 3 if any is unknown, else 0.
    """
    from spatialkg.check import Outcome, verify
    from spatialkg.gazetteer import Gazetteer
    from spatialkg.kg.store import open_store

    if file is None and not any(map(str.strip, claims)):
        raise click.UsageError("give a claim in quotes, or --file")
    outcomes = set()
    with open_store(store) if store else nullcontext() as records:
        gazetteer = records.gazetteer if records and not gazetteers else Gazetteer(gazetteers)
        for claim in _claims(claims, file):
            verdict = verify(claim, gazetteer=gazetteer, records=records)
            outcomes.add(verdict.verdict)
            click.echo(
                json.dumps(verdict.to_json(), ensure_ascii=False) if output == "json" else str(verdict)
            )
    if Outcome.REFUTED in outcomes:
        raise SystemExit(Status.REFUTED)
    if Outcome.UNKNOWN in outcomes:
        raise SystemExit(Status.UNKNOWN)


def _claims(arguments: tuple[str, ...], file: BinaryIO | None) -> Iterator[str]:
    from spatialkg.files.text import check_decoded, read_lines

    for argument in filter(str.strip, arguments):
        check_decoded(argument, "a claim", 1)
        yield argument
    if file:
        source = getattr(file, "name", "standard input")
        for number, line in enumerate(read_lines(file, source), 1):
            check_decoded(line, source, number)
            if line.strip():
                yield line.strip()
