"""Tables, as delimited text or in workbooks, the way spreadsheets and people save them."""

import csv
import logging
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO

from spatialkg.errors import InputError
from spatialkg.files.headers import Columns, listed, match_columns
from spatialkg.files.limits import DOCUMENT_CHARACTERS
from spatialkg.files.text import ENCODING, read_bytes, read_lines
from spatialkg.files.workbooks import SIGNATURES, read_sheets

__all__ = [
    "Header",
    "Sheet",
    "TableRow",
    "is_missing",
    "parse_number",
    "read_table",
    "sheets_of",
    "sheets_with",
]

_log = logging.getLogger(__name__)

_Record = tuple[int, list[str], str | None]
"""Its first line, its cells, and what is wrong with it."""

_SEPARATORS = ",;\t|"
_HEADER_LINES = 50
_MISSING = frozenset({"", "-", "na", "n/a", "#n/a", "nan", "null", "none"})
_ACCOUNTANTS_NEGATIVE = re.compile(r"^(?:\(([\d.]+)\)|([\d.]+)-)$")
_GROUPED = re.compile(r"\d{1,3}(?:([,. '’])\d{3})(?:\1\d{3})*")


@dataclass(frozen=True, slots=True)
class Header:
    """The names of a table's columns, and the positions of the fields that were asked for."""

    source: object
    separator: str
    """Empty in a workbook."""
    names: Sequence[str]
    positions: Mapping[str, int]
    line: int
    """The line on which it starts; 0 if the table has none."""


@dataclass(frozen=True, slots=True)
class TableRow:
    """A row of a table. If it is malformed, ``fault`` says how, and reading a cell raises that."""

    line: int
    fault: InputError | None
    cells: Sequence[str]
    header: Header

    def __getitem__(self, field: str) -> str:
        """A field's cell, stripped; empty if the table or the row has none."""
        if self.fault:
            raise self.fault
        return self.cells[self.header.positions[field]].strip() if field in self else ""

    def __contains__(self, field: str) -> bool:
        """Whether the table has a field, and the row reaches as far as its column."""
        return self.header.positions.get(field, len(self.cells)) < len(self.cells)

    def optional(self, field: str) -> str | None:
        """A field's cell, or None if it is empty or says that the value is missing ("N/A", "null")."""
        cell = self[field]
        return None if is_missing(cell) else cell

    def number(self, field: str) -> float | None:
        """A field as a finite number, with a decimal point or comma and no thousands separators."""
        if (cell := self.optional(field)) is None:
            return None
        if (value := parse_number(cell)) is None:
            raise self.error(f"{field} is not a number: {cell!r}")
        return value

    def count(self, field: str) -> int | None:
        """A field as a whole number, whose thousands may be separated."""
        if _GROUPED.fullmatch(cell := unicodedata.normalize("NFKC", self[field])):
            return int(re.sub(r"\D", "", cell))
        if (value := self.number(field)) is None:
            return None
        if not value.is_integer():
            raise self.error(f"{field} is not a whole number: {cell!r}")
        return int(value)

    def error(self, cause: str) -> InputError:
        """An error that names this row's file and line."""
        return InputError(cause, self.header.source, self.line)


@dataclass(frozen=True, slots=True)
class Sheet:
    """One table of a file. Its ``rows`` can be read once, while the file is open."""

    header: Header
    sample: Sequence[TableRow]
    """The rows within the first 50 lines."""
    rows: Iterator[TableRow]

    def has(self, fields: Collection[str]) -> bool:
        """Whether its header names all of ``fields``."""
        return self.header.positions.keys() >= set(fields)


def is_missing(cell: str) -> bool:
    """Whether a cell is empty, or says that its value is missing."""
    return cell.casefold() in _MISSING


def parse_number(cell: str) -> float | None:
    """The finite number in a cell, with a decimal point or comma and no thousands separators."""
    plain = unicodedata.normalize("NFKC", cell).replace("−", "-").replace(",", ".")
    try:
        value = float(_ACCOUNTANTS_NEGATIVE.sub(r"-\1\2", plain))
    except ValueError:
        return None
    return value if math.isfinite(value) else None


def read_table(
    file: str | Path | BinaryIO,
    columns: Columns,
    *,
    required: Collection[str] = (),
    source: object = None,
    encoding: str = ENCODING,
    headerless: Sequence[str] = (),
) -> Iterator[TableRow]:
    """Stream the rows of the `sheets_of` a file that have the ``required`` fields.

    Raises ``InputError`` if none has them. A file with nothing in it has no rows.
    """
    with ExitStack() as stack:
        if isinstance(file, str | Path):
            source = source or file
            file = stack.enter_context(Path(file).open("rb"))
        sheets = sheets_of(file, columns, required, source=source, encoding=encoding, headerless=headerless)
        for sheet in sheets_with(sheets, required):
            yield from sheet.rows


def sheets_of(
    file: BinaryIO,
    columns: Columns,
    required: Collection[str] = (),
    *,
    source: object = None,
    encoding: str = ENCODING,
    headerless: Sequence[str] = (),
) -> list[Sheet]:
    """The table in a text file, or those in a workbook, without empty rows and repeats of the header.

    The header and the separator are those that name the ``required`` fields and the most ``columns`` in
    the first 50 lines. If nothing names the required ones, the columns are taken to be ``headerless``.
    """

    def header_of(heads: Mapping[str, Sequence[_Record]], source: object) -> Header:
        header = _find_header(heads, columns, required, source)
        is_named = header.positions.keys() >= set(required)
        return header if is_named or not headerless else _assume_header(heads, headerless, source)

    def sheet(header: Header, head: Iterable[_Record], records: Iterable[_Record]) -> Sheet:
        return Sheet(header, list(_rows(head, header)), _rows(records, header))

    if _is_workbook(file):
        grids = _grids(read_bytes(file, source), source)
        labels = [f"{source} [{name}]" for name in grids] if len(grids) > 1 else [source]
        return [
            sheet(header_of({"": rows[:_HEADER_LINES]}, label), rows[:_HEADER_LINES], rows)
            for label, rows in zip(labels, grids.values(), strict=False)
        ]
    lines = read_lines(file, source, encoding)
    head = list(islice(lines, _HEADER_LINES))
    if not any(map(str.strip, head)):
        head.extend(islice(filter(str.strip, lines), 1))
        if not any(map(str.strip, head)):
            return []
    heads = {separator: list(_records(head, separator)) for separator in _SEPARATORS}
    header = header_of(heads, source)
    return [sheet(header, heads[header.separator], _records(chain(head, lines), header.separator))]


def sheets_with(sheets: Sequence[Sheet], required: Collection[str]) -> list[Sheet]:
    """The sheets that have the ``required`` fields. The others are logged, or refused if they are all."""
    fitting = [sheet for sheet in sheets if sheet.has(required)]
    for header in (sheet.header for sheet in sheets if not sheet.has(required)):
        missing = " or ".join(field for field in required if field not in header.positions)
        if not fitting:
            cause = f"no column named {missing}; found {listed(header.names)}"
            raise InputError(cause, header.source, header.line)
        _log.warning("%s: skipped, as it has no column named %s", header.source, missing)
    return fitting


def _is_workbook(file: BinaryIO) -> bool:
    if not file.seekable():
        return False
    position, start = file.tell(), file.read(4)
    file.seek(position)
    return start in SIGNATURES


def _grids(data: bytes, source: object) -> dict[str, list[_Record]]:
    """The records of each sheet that has any."""
    grids: dict[str, list[_Record]] = {
        name: [(line, cells, None) for line, cells in enumerate(rows, 1) if any(map(str.strip, cells))]
        for name, rows in read_sheets(data, source)
    }
    return {name: records for name, records in grids.items() if records}


def _records(lines: Iterable[str], separator: str) -> Iterator[_Record]:
    """Each record that is not empty."""
    csv.field_size_limit(max(csv.field_size_limit(), DOCUMENT_CHARACTERS.maximum))
    taken: list[str] = []

    def recorded() -> Iterator[str]:
        for line in lines:
            taken.append(line)
            yield line

    # Strict reading reports a quote that is never closed, where lax reading would swallow the rest.
    reader = csv.reader(recorded(), delimiter=separator, skipinitialspace=True, strict=True)
    while True:
        line = reader.line_num + 1
        taken.clear()
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            if not (cells := _loosely_quoted("".join(taken), separator)):
                yield line, [], f'bad quoting ({error}): quote the whole cell, and write " inside it as ""'
        if any(map(str.strip, cells)):
            yield line, cells, None


def _loosely_quoted(record: str, separator: str) -> list[str]:
    """The cells of a record that has spaces after its closing quotes, or is TSV that quotes nothing."""
    tight = re.sub(f'" +(?=[{separator}\\n]|$)', '"', record)
    try:
        return next(csv.reader([tight], delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        return record.split("\t") if separator == "\t" and "\n" not in record.rstrip("\n") else []


def _find_header(
    heads: Mapping[str, Sequence[_Record]], columns: Columns, required: Collection[str], source: object
) -> Header:
    widths = Counter((separator, len(cells)) for separator, head in heads.items() for _, cells, _ in head)

    def merit(header: Header) -> tuple[int, ...]:
        filled = sum(bool(name.strip()) for name in header.names)
        is_title = filled < 2 or filled <= len(header.names) / 2
        rows_as_wide = 0 if is_title else widths[header.separator, len(header.names)]
        named = sum(field in header.positions for field in required)
        return named, len(header.positions), rows_as_wide, -header.line, len(header.names)

    candidates = (
        Header(source, separator, cells, match_columns(cells, columns), line)
        for separator, head in heads.items()
        for line, cells, _ in head
    )
    return max(candidates, key=merit, default=Header(source, next(iter(heads)), (), {}, 0))


def _assume_header(heads: Mapping[str, Sequence[_Record]], fields: Sequence[str], source: object) -> Header:
    def fitting_rows(separator: str) -> int:
        return sum(len(cells) >= len(fields) for _, cells, _ in heads[separator])

    positions = {field: position for position, field in enumerate(fields)}
    return Header(source, max(heads, key=fitting_rows), fields, positions, 0)


def _rows(records: Iterable[_Record], header: Header) -> Iterator[TableRow]:
    width = len(header.names)
    for line, cells, cause in records:
        names_separator = line == 1 and bool(cells) and cells[0].startswith("sep=")
        if line <= header.line or cells == header.names or names_separator:
            continue
        if any(map(str.strip, cells[width:])):
            advice = f": quote any cell that holds {header.separator!r}" if header.separator else ""
            cause = f"{len(cells)} cells under {width} headers{advice}"
        yield TableRow(line, InputError(cause, header.source, line) if cause else None, cells, header)
