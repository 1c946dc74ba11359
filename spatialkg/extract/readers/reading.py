"""What readers take and give."""

from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import Literal

from spatialkg.extract.annotation import Annotation, Document
from spatialkg.extract.readers.file_kinds import FileKind
from spatialkg.extract.syntax import Sentence
from spatialkg.extract.time.datestamps import DateOrder, parse_date
from spatialkg.files.text import ENCODING

__all__ = ["ReadOptions", "Reading", "Treatment"]


@dataclass(frozen=True, slots=True, kw_only=True)
class ReadOptions:
    """How input is read."""

    kind: FileKind | None = None
    """What every file holds, whatever its name."""
    encoding: str = ENCODING
    """The encoding of files that are neither UTF-8 nor UTF-16, and declare none."""
    date: str | None = None
    """The date of documents that have none, in any common spelling."""
    date_order: DateOrder | None = None
    """How to read a date such as 03/05/2021."""
    narrator: str | None = None
    """The name of whoever says "I" and "we", in documents that give none."""
    text_column: str | None = None
    """The column or key that holds the text."""
    id_column: str | None = None
    date_column: str | None = None
    """Those that hold the id and the date. An empty name says that none does."""
    name_column: str | None = None
    """The property that names the features of a layer of polygons."""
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


class Treatment(Enum):
    """What is done with the input's own annotation."""

    TAG = auto()
    """The text is tagged afresh."""
    PLACES = auto()
    """Its places come back one for one, with the rest filled in."""
    LOCATIONS = auto()
    """Its locations come back one for one, with the rest filled in."""
    MENTIONS = auto()
    """Its places and people stand, and the rest is found."""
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
