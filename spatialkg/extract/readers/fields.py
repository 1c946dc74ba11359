"""Which columns of a table, or keys of a JSON record, hold a document's text, id and date."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from statistics import fmean

from spatialkg.errors import InputError
from spatialkg.extract.readers.reading import ReadOptions
from spatialkg.extract.time.datestamps import parse_date
from spatialkg.files.data import word_lists
from spatialkg.files.headers import Columns, header_key, header_words, listed
from spatialkg.files.tables import Sheet, is_missing

__all__ = [
    "Fields",
    "Sample",
    "choose_fields",
    "known_columns",
    "no_text_column",
    "sample_of",
    "without_serial",
]

Sample = Mapping[str, Sequence[str]]
"""Each header, with the first few of its cells."""

_WORDS = word_lists(__package__, "fields.toml")
_KEYS = {name: frozenset(map(header_key, words)) for name, words in _WORDS.items()}
_SPELLED_DATE = re.compile(r"(?=.*\b[12]\d{3}(?!\d)|\d\d?[-/.]\d\d?[-/.]\d\d\b)(?![\d.,-]*\d{5}).{8,40}")
_PROSE_WORDS = 3
"""A column could be the text if its cells have this many words on average."""


@dataclass(frozen=True, slots=True)
class Fields:
    """The header of each field of a document, or None if its record has none."""

    text: str | None
    id: str | None
    date: str | None
    url: str | None
    narrator: str | None
    date_inferred: bool = False
    """Whether the date's column was known by its cells, and not by its name."""

    def taken(self, *, date_unread: bool) -> set[str | None]:
        """The headers that are not kept as other columns. A date that cannot be read is kept."""
        return {self.text, self.id, self.url, self.narrator, None if date_unread else self.date}


def known_columns(options: ReadOptions) -> Columns:
    """The names by which a header of documents is recognised. The first is the text's."""
    chosen = {"text": options.text_column, "id": options.id_column, "date": options.date_column, "url": None}
    return {name or field: () if name else sorted(_WORDS[field]) for field, name in chosen.items()}


def choose_fields(sample: Sample, options: ReadOptions) -> Fields:
    """The columns that ``options`` name, and otherwise those that are plainly meant.

    Raises ``InputError``, with the candidates, if the text or the date could be in several.
    """
    text = _named(sample, options.text_column) if options.text_column else _sole(sample, "text")
    rest = {header: cells for header, cells in sample.items() if header != text}
    id = _option(sample, options.id_column, "id") if options.id_column is not None else _first(rest, "id")
    rest.pop(id or "", None)
    if options.date_column is not None:
        date = _option(sample, options.date_column, "date")
    else:
        date = _sole(rest, "date", [] if _named(rest, "date") else _dating(rest))
    inferred = date is not None and not options.date_column and date not in _synonyms(rest, "date")
    return Fields(text, id, date, _first(rest, "url"), _named(rest, "narrator"), inferred)


def sample_of(sheet: Sheet) -> dict[str, list[str]]:
    """A table's first cells under its headers, which are made distinct: "note", "note 2", "column 7"."""
    sample: dict[str, list[str]] = {}
    for position, name in enumerate(sheet.header.names):
        header = " ".join(name.split()) or f"column {position + 1}"
        while header in sample:
            header = f"{header} {position + 1}"
        sample[header] = [row.cells[position].strip() for row in sheet.sample if position < len(row.cells)]
    return sample


def no_text_column(sample: Sample, options: ReadOptions) -> str:
    """The message for a table whose text was not found, which says where it could be."""
    words = {
        header: fmean(map(_words, filled))
        for header, cells in sample.items()
        if (filled := [*filter(None, cells)])
    }
    prose = sorted((header for header in words if words[header] >= _PROSE_WORDS), key=lambda h: -words[h])
    cause = f"no column named {options.text_column!r}" if options.text_column else "no column named text"
    if prose:
        return f"{cause}: the text could be {listed(prose[:4], ' or ')}; name it with --text-column"
    return f"{cause}: name it with --text-column; found {listed(sample)}"


def without_serial(cell: str) -> str:
    """A cell of dates, in ISO 8601 if it is a spreadsheet's count of days, from 1954 to 2064.

    >>> without_serial("44319"), without_serial("44319.5"), without_serial("May 2021")
    ('2021-05-03', '2021-05-03T12:00', 'May 2021')
    """
    if not re.fullmatch(r"[2-5][0-9]{4}([.,][0-9]+)?", cell):
        return cell
    moment = datetime(1899, 12, 30) + timedelta(minutes=round(float(cell.replace(",", ".")) * 24 * 60))
    return moment.isoformat(timespec="minutes").removesuffix("T00:00")


def _words(cell: str) -> int:
    """Two Chinese characters count as a word."""
    return len(re.findall(r"[\u4e00-\u9fff]{2}|[^\W\d_\u4e00-\u9fff]+(?=\s|\W*$|\W\s)", cell[:1000]))


def _named(sample: Sample, name: str) -> str | None:
    alike = (header for header in sample if header_key(header) == header_key(name) != "")
    return name if name in sample else next(alike, None)


def _option(sample: Sample, name: str, field: str) -> str | None:
    """The column that an option names. An empty name says that there is none."""
    if name and not _named(sample, name):
        raise InputError(f"--{field}-column: no column named {name!r}; found {listed(sample)}")
    return _named(sample, name) if name else None


def _synonyms(sample: Sample, field: str) -> list[str]:
    if header := _named(sample, field):
        return [header]
    return [header for header in sample if header_key(header) in _KEYS[field]]


def _first(sample: Sample, field: str) -> str | None:
    return next(iter(_synonyms(sample, field)), None)


def _sole(sample: Sample, field: str, others: Sequence[str] = ()) -> str | None:
    possible = {*_synonyms(sample, field), *others}
    candidates = [header for header in sample if header in possible]
    if len(candidates) > 1:
        raise InputError(f"the {field} could be {listed(candidates, ' or ')}: name it with --{field}-column")
    return next(iter(candidates), None)


def _dating(sample: Sample) -> list[str]:
    """The columns that could date their records."""
    found = []
    for header, cells in sample.items():
        words, filled = set(header_words(header)), [cell for cell in cells if not is_missing(cell)][:10]
        if words & _WORDS["not_dating"]:
            continue
        if words & _WORDS["dating"]:
            is_dated = any(map(_as_date, filled)) or not filled
        else:
            days = sum(
                len(_as_date(cell)) >= len("2021-05-03") for cell in filled if _SPELLED_DATE.fullmatch(cell)
            )
            is_dated = days > len(filled) / 2
        found += [header] if is_dated else []
    return found


def _as_date(cell: str) -> str:
    try:
        return parse_date(without_serial(cell), "dmy")
    except InputError:
        return ""
