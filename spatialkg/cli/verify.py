"""``spatialkg verify``."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import click

from spatialkg.cli import Status
from spatialkg.cli.store_options import opened, optional_store_option
from spatialkg.cli.tagging_options import Tagging, tagging_options
from spatialkg.errors import InputError
from spatialkg.kg.build.options import tagger_of

if TYPE_CHECKING:
    from spatialkg.check import Outcome, Verdict
    from spatialkg.extract.annotation import Annotation
    from spatialkg.extract.tagger import Tagger

__all__ = ["command"]

_COLOURS = {"supported": "green", "refuted": "red", "unknown": "yellow"}


@click.command("verify")
@click.argument("claims", nargs=-1, metavar="[CLAIM]...")
@click.option(
    "--file", type=click.File("rb"), metavar="F", help="Read claims from F, one a line; - is standard input."
)
@click.option(
    "--document", "paths", multiple=True, metavar="PATH", help="Mark the claims in this file or folder."
)
@optional_store_option
@click.option(
    "--format",
    "output",
    type=click.Choice(["text", "json", "html"]),
    default="text",
    help="json: a line a claim or document; html: a page with the claims marked.",
)
@tagging_options
def command(
    claims: tuple[str, ...],
    file: BinaryIO | None,
    paths: tuple[str, ...],
    store: Path | None,
    output: str,
    tagging: Tagging,
) -> None:
    """Say whether spatial claims are supported, refuted or unknown, and why.

    A CLAIM is any sentence or paragraph in quotes: "Lyon is in Germany", "She was born in Sudbury, Manitoba".
    Each spatial claim in it is judged, and nothing else. The exit status is 1 if any is refuted, else 3 if
    any is unknown, else 0.
    """
    from spatialkg.check import Outcome, verify
    from spatialkg.gazetteer import Gazetteer

    if file is None and not paths and not any(map(str.strip, claims)):
        raise click.UsageError("give a claim in quotes, --file or --document")
    outcomes: set[Outcome] = set()
    errors: list[InputError] = []
    with opened(store) as records:
        layers = tagging.gazetteers
        gazetteer = records.gazetteer if records and not layers else Gazetteer(layers)
        tagger = tagger_of(tagging.options, gazetteer.layers) if paths or tagging.options else None

        def verdicts() -> Iterator[tuple[str | None, "Verdict"]]:
            documents = _annotations(paths, tagger, tagging, errors) if tagger and paths else ()
            texts: Iterator[str | Annotation] = chain(_claims(claims, file), documents)
            for text in texts:
                verdict = verify(text, gazetteer=gazetteer, records=records, tagger=tagger)
                outcomes.add(verdict.verdict)
                yield None if isinstance(text, str) else text.document.id, verdict

        _show(verdicts(), output)
    if errors:
        raise SystemExit(Status.BAD_INPUT)
    if Outcome.REFUTED in outcomes:
        raise SystemExit(Status.REFUTED)
    if Outcome.UNKNOWN in outcomes:
        raise SystemExit(Status.UNKNOWN)


def _show(verdicts: Iterable[tuple[str | None, "Verdict"]], output: str) -> None:
    """Print each verdict as it comes. That on a document comes with its id."""
    from spatialkg.check.marking import marked_page, marked_text

    if output == "html":
        for piece in marked_page((name or "Claim", verdict) for name, verdict in verdicts):
            click.echo(piece.encode(errors="replace"), nl=False)
        return
    for name, verdict in verdicts:
        if output == "json":
            named = {} if name is None else {"document": name}
            click.echo(json.dumps(named | verdict.to_json(), ensure_ascii=False))
        else:
            click.echo(verdict if name is None else marked_text(name, verdict, _coloured))


def _coloured(text: str, outcome: "Outcome") -> str:
    return click.style(text, fg=_COLOURS[outcome], bold=outcome == "refuted")


def _annotations(
    paths: tuple[str, ...], tagger: "Tagger", tagging: Tagging, errors: list[InputError]
) -> Iterator["Annotation"]:
    """The documents, tagged. Those that cannot be read are reported, and added to ``errors``."""
    from spatialkg.extract.readers import read
    from spatialkg.extract.readers.parallel import annotate_all

    for item in annotate_all(tagger, read(paths, tagging.reading(unique_ids=False)), jobs=tagging.jobs):
        if isinstance(item, InputError):
            click.echo(f"spatialkg: {item}", err=True)
            errors.append(item)
        else:
            yield item


def _claims(arguments: tuple[str, ...], file: BinaryIO | None) -> Iterator[str]:
    from spatialkg.files.text import decode, read_lines

    for argument in filter(str.strip, arguments):
        yield decode(argument.encode(errors="surrogateescape"), "a claim")
    if file:
        source = getattr(file, "name", "standard input")
        for line in read_lines(file, source):
            if line.strip():
                yield line.strip()
