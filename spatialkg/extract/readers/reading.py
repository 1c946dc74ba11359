"""What readers take and give."""

from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import Literal

from spatialkg.extract.annotation import Annotation, Document
from spatialkg.extract.readers.kinds import Kind
from spatialkg.extract.syntax import Sentence
from spatialkg.extract.time.datestamps import DateOrder, parse_date
from spatialkg.files.tables import Columns
from spatialkg.files.text import ENCODING

__all__ = ["ReadOptions", "Reading", "Treatment"]

_TEXT_COLUMNS = ("body", "content", "contents", "full text", "article", "article text", "message", "sentence")
_OTHER_COLUMNS = {
    "id": ("document id", "doc id", "article id", "identifier"),
    "date": (
        "published",
        "published at",
        "publication date",
        "pub date",
        "created at",
        "datetime",
        "timestamp",
    ),
    "url": ("link", "uri"),
    "narrator": (),
}


@dataclass(frozen=True, slots=True, kw_only=True)
class ReadOptions:
    """How input is read."""

    kind: Kind | None = None
    """What every file holds, whatever its name."""
    encoding: str = ENCODING
    """The encoding of files that do not declare one."""
    date: str | None = None
    """The date of documents that have none, in any common spelling."""
    date_order: DateOrder | None = None
    """How to read a date such as 03/05/2021."""
    narrator: str | None = None
    """The name of whoever says "I" and "we", in documents that give none."""
    text_column: str | None = None
    """The column or key that holds the text."""
    given: Literal["places", "locations", "all"] | None = None
    """Which of the input's own annotations to keep."""
    verbatim: bool = False
    """Whether SpatialML from other tools is taken as it is, without grounding it or finding locations."""
    unique_ids: bool = True
    """Whether an id that a file repeats is an error."""
    root: Path | None = None
    """The directory from which files are keyed, if not the working directory."""

    def __post_init__(self) -> None:
        if self.date is not None:
            object.__setattr__(self, "date", parse_date(self.date, self.date_order))

    @property
    def columns(self) -> Columns:
        """The names of the columns, or JSON keys, that make a document."""
        return {self.text_field: () if self.text_column else _TEXT_COLUMNS} | {
            field: names for field, names in _OTHER_COLUMNS.items() if field != self.text_field
        }

    @property
    def text_field(self) -> str:
        """The field of ``columns`` that holds the text."""
        return self.text_column or "text"


class Treatment(Enum):
    """What is done with the input's own annotation."""

    TAG = auto()
    """The text is tagged afresh."""
    PLACES = auto()
    """Its places come back one for one, with the rest filled in."""
    LOCATIONS = auto()
    """Its locations come back one for one, with the rest filled in."""
    MARKUP = auto()
    """Its places, signals and links stand; groundings and locations are added."""
    VERBATIM = auto()
    """It is taken as it is."""


@dataclass(frozen=True, slots=True)
class Reading:
    """A document, with whatever else its file says of it."""

    document: Document
    given: Annotation | None = None
    """The input's own annotation."""
    sentences: tuple[Sentence, ...] | None = None
    """The input's own parse."""
    treatment: Treatment = Treatment.TAG
    line: int | None = None
    """Where it starts, in a file that holds several."""
    numbered: bool = False
    """Whether it is a record without an id, which has its number in the file instead."""
    copy_of: str | None = None
    """If spatialkg wrote it, the source of the document that it was written from."""
