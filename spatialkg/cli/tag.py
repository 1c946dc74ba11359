"""``spatialkg tag``: annotate documents."""

import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from spatialkg.cli import Status
from spatialkg.cli.tagging_options import Tagging, tagging_options
from spatialkg.errors import InputError
from spatialkg.extract.formats import FORMATS, write

if TYPE_CHECKING:
    from spatialkg.extract.annotation import Annotation

__all__ = ["command"]


@click.command("tag")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option(
    "--format",
    type=click.Choice(list(FORMATS), case_sensitive=False),
    default="jsonl",
    show_default=True,
    help="The output's format.",
)
@click.option(
    "--given",
    type=click.Choice(["places", "locations"]),
    help="Keep the input's own places or locations, one for one, and fill in the rest.",
)
@tagging_options
def command(paths: tuple[str, ...], format: str, given: str | None, tagging: Tagging) -> None:
    """Mark places, links and whereabouts in documents.

    A PATH is a file, a folder, or - for standard input. A document that cannot be read is named with
    its cause, the others are still tagged, and the exit status is 2.
    """
    from spatialkg.extract.readers import read
    from spatialkg.extract.readers.parallel import annotate_all

    readings = read(paths, tagging.reading(given=given, verbatim=True, unique_ids=False))
    failures = 0

    def annotations(items: "Iterator[Annotation | InputError]") -> "Iterator[Annotation]":
        nonlocal failures
        for item in items:
            if isinstance(item, InputError):
                click.echo(f"spatialkg: {item}", err=True)
                failures += 1
            else:
                yield item

    write(format, annotations(annotate_all(tagging.tagger(), readings, jobs=tagging.jobs)), sys.stdout)
    if failures:
        click.get_current_context().exit(Status.BAD_INPUT)
