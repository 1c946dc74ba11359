"""The options that set how documents are read and tagged, shared by the commands that take text."""

import codecs
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from spatialkg.cli.gazetteer_options import gazetteer_option
from spatialkg.kg.build.options import read_options, tagger_of

if TYPE_CHECKING:
    from spatialkg.extract.readers import ReadOptions
    from spatialkg.extract.tagger import Tagger

__all__ = [
    "Tagging",
    "encoding_option",
    "model_option",
    "name_column_option",
    "tagging_options",
]

_Command = Callable[..., Any]

_INPUT_FORMATS = (
    "text",
    "markdown",
    "html",
    "jsonl",
    "json",
    "csv",
    "eml",
    "spatialml",
    "tei",
    "isospace",
    "conllu",
    "pdf",
    "docx",
)
_GROUNDING = ("favour", "measure", "threshold", "alternatives")
_TAGGER = ("parser", "language", "model", "locations")
_COLUMNS = ("text_column", "id_column", "date_column", "name_column")
_READING = ("kind", "encoding", "date", "date_order", "narrator", *_COLUMNS)


@dataclass(frozen=True, slots=True)
class Tagging:
    """The values of the options that the user set."""

    values: Mapping[str, Any]

    @property
    def jobs(self) -> int | None:
        """How many documents to tag at once; None for one on each core."""
        return self.values.get("jobs")

    @property
    def gazetteers(self) -> tuple[Path, ...]:
        """The user's gazetteers."""
        return tuple(self.values.get("gazetteers", ()))

    @property
    def options(self) -> dict[str, Any]:
        """The options of the readers and the tagger."""
        return {name: value for name, value in self.values.items() if name not in ("jobs", "gazetteers")}

    def tagger(self) -> "Tagger":
        """The tagger that the options describe."""
        return tagger_of(self.options, self.gazetteers)

    def reading(self, **settings: Any) -> "ReadOptions":
        """How to read documents; ``settings`` are further fields of ``ReadOptions``."""
        return read_options(self.options | settings)


def _encoding(context: click.Context, parameter: click.Parameter, name: str | None) -> str | None:
    if name is None:
        return None
    try:
        "a".encode(name)
    except (LookupError, UnicodeError):
        raise click.BadParameter(f"unknown encoding {name!r}") from None
    return codecs.lookup(name).name


encoding_option = click.option(
    "--encoding",
    metavar="NAME",
    callback=_encoding,
    help="The encoding of files that are not Unicode [cp1252].",
)

name_column_option = click.option(
    "--name-column", metavar="NAME", help="The property that names the features of a layer."
)

model_option = click.option(
    "--model",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Use the models that 'spatialkg train' saved here.",
)

_TAGGER_OPTIONS: tuple[Callable[[_Command], _Command], ...] = (
    gazetteer_option,
    click.option(
        "--favour", multiple=True, metavar="PLACE", help="Prefer namesakes in this country or region."
    ),
    click.option(
        "--measure", type=click.Choice(["one", "prop"]), help="The measure of doubt that --threshold cuts."
    ),
    click.option(
        "--threshold", type=click.FloatRange(0, 1), help="Ground a name only if its doubt is below this."
    ),
    click.option("--alternatives", type=click.IntRange(0), metavar="N", help="Keep N candidates for a name."),
    click.option(
        "--parser", type=click.Choice(["default", "stanza"]), help="Where tokens and trees come from."
    ),
    click.option("--lang", "language", metavar="CODE", help="The language of the text, such as en or zh."),
    model_option,
    click.option("--locations", type=click.Choice(["default", "paper"]), help="The labeller of whereabouts."),
)
_READING_OPTIONS = (
    click.option(
        "--input-format",
        "kind",
        type=click.Choice(_INPUT_FORMATS, case_sensitive=False),
        help="What the files hold, whatever their extension.",
    ),
    encoding_option,
    click.option("--text-column", metavar="NAME", help="The column, or JSON key, that holds the text."),
    click.option("--id-column", metavar="NAME", help="The column that holds a record's id."),
    click.option("--date-column", metavar="NAME", help="The column that holds a record's date."),
    name_column_option,
    click.option("--date", metavar="DATE", help="The date of documents that have none."),
    click.option(
        "--date-order", type=click.Choice(["dmy", "mdy"]), help="How to read a date like 03/05/2021."
    ),
    click.option("--narrator", metavar="NAME", help='Who "I" and "we" are, in documents that do not say.'),
    click.option(
        "--jobs", "-j", type=click.IntRange(1, 256), metavar="N", help="Tag N documents at once [one a core]."
    ),
)


def tagging_options(command: _Command) -> _Command:
    """Add the options of the readers and the tagger. The command gets them as one argument, ``tagging``."""

    @wraps(command)
    def gathered(*args: Any, **kwargs: Any) -> Any:
        values = {
            name: kwargs.pop(name, None) for name in ("gazetteers", "jobs", *_GROUNDING, *_TAGGER, *_READING)
        }
        chosen = {name: value for name, value in values.items() if value not in (None, ())}
        return command(*args, tagging=Tagging(chosen), **kwargs)

    decorated: _Command = gathered
    for option in reversed((*_READING_OPTIONS, *_TAGGER_OPTIONS)):
        decorated = option(decorated)
    return decorated
