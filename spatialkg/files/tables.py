"""Tables of delimited text, as spreadsheets and people save them."""

import csv
import math
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO

from spatialkg.errors import InputError
from spatialkg.files.limits import DOCUMENT_CHARACTERS
from spatialkg.files.text import ENCODING, check_decoded, read_lines

__all__ = ["Columns", "Row", "fields_of", "match_columns", "read_table"]

Columns = Mapping[str, Collection[str]]
"""Each field, with the other headers that may name it, best first."""

_SEPARATORS = ",;\t|"
_HEADER_LINES = 50
_MISSING = frozenset({"", "-", "na", "n/a", "#n/a", "nan", "null", "none"})
_GROUPED = re.compile(r"\d{1,3}(?:([,. '’])\d{3})(?:\1\d{3})*")


@dataclass(frozen=True, slots=True)
class _Header:
    source: object
    separator: str
    names: Sequence[str]
    positions: Mapping[str, int]
    line: int
    """The line on which it starts; 0 if the table has none."""


@dataclass(frozen=True, slots=True)
class Row:
    """A row of a table. If it is malformed, ``fault`` says how, and reading a cell raises that."""

    line: int
    fault: InputError | None
    _cells: Sequence[str]
    _header: _Header

    def __getitem__(self, field: str) -> str:
        """A field's cell, stripped; empty if the table or the row has none."""
        if self.fault:
            raise self.fault
        return self._cells[self._header.positions[field]].strip() if field in self else ""

    def __contains__(self, field: str) -> bool:
        """Whether the table has a field, and the row reaches as far as its column."""
        return self._header.positions.get(field, len(self._cells)) < len(self._cells)

    def optional(self, field: str) -> str | None:
        """A field's cell, or None if it is empty or says that the value is missing ("N/A", "null")."""
        cell = self[field]
        return None if cell.casefold() in _MISSING else cell

    def number(self, field: str) -> float | None:
        """A field as a finite number, with a decimal point or comma and no thousands separators."""
        if (cell := self.optional(field)) is None:
            return None
        try:
            value = float(unicodedata.normalize("NFKC", cell).replace("−", "-").replace(",", "."))
        except ValueError:
            value = math.nan
        if not math.isfinite(value):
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
        return InputError(cause, self._header.source, self.line)


def read_table(
    file: str | Path | BinaryIO,
    columns: Columns,
    *,
    required: Collection[str] = (),
    source: object = None,
    encoding: str = ENCODING,
    headerless: Sequence[str] = (),
) -> Iterator[Row]:
    """Stream the rows below a table's header, without empty rows and repeats of the header.

    The header and the separator are those that name the most ``columns`` in the first 50 lines. If no
    row names all the ``required`` fields, the columns are taken to be ``headerless``; without that,
    ``InputError`` is raised. A file with nothing in it has no rows.
    """
    with ExitStack() as stack:
        if isinstance(file, str | Path):
            source = source or file
            file = stack.enter_context(Path(file).open("rb"))
        lines = read_lines(file, source, encoding)
        head = list(islice(lines, _HEADER_LINES))
        if not any(line.strip() for line in head):
            head.extend(islice((line for line in lines if line.strip()), 1))
            if not any(line.strip() for line in head):
                return
        header = _find_header(head, columns, source)
        if missing := [field for field in required if field not in header.positions]:
            if not headerless:
                found = ", ".join(repr(name.strip()[:30]) for name in header.names[:12])
                raise InputError(
                    f"no column named {' or '.join(missing)}; found {found}", source, header.line
                )
            header = _assume_header(head, headerless, source)
        yield from _rows(chain(head, lines), header)


def fields_of(
    file: BinaryIO, columns: Columns, *, source: object = None, encoding: str = ENCODING
) -> set[str]:
    """The fields that a table's header names."""
    head = list(islice(read_lines(file, source, encoding), _HEADER_LINES))
    return set(_find_header(head, columns, source).positions)


def match_columns(names: Iterable[str], columns: Columns) -> dict[str, int]:
    """Each field's position in ``names``, ignoring case, spaces, punctuation and a unit in brackets.

    >>> match_columns(["Place Name", "Latitude (deg)"], {"name": ["placename"], "lat": ["latitude"]})
    {'name': 0, 'lat': 1}
    """
    keys = [_key(name) for name in names]
    positions: dict[str, int] = {}
    for field, spellings in columns.items():
        for key in map(_key, (field, *spellings)):
            if key in keys and keys.index(key) not in positions.values():
                positions[field] = keys.index(key)
                break
    return positions


def _key(name: str) -> str:
    name = unicodedata.normalize("NFKC", name[:200]).casefold()
    return re.sub(r"(?<=.)[(\[].*[)\]]|[\W_]", "", name)


def _records(lines: Iterable[str], separator: str) -> Iterator[tuple[int, list[str], str | None]]:
    """Each record that is not empty: its first line, its cells, and what is wrong with it."""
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


def _find_header(head: Sequence[str], columns: Columns, source: object) -> _Header:
    candidates = (
        _Header(source, separator, cells, match_columns(cells, columns), line)
        for separator in _SEPARATORS
        for line, cells, _ in _records(head, separator)
    )
    return max(
        candidates,
        key=lambda header: (len(header.positions), -header.line, len(header.names)),
        default=_Header(source, ",", (), {}, 0),
    )


def _assume_header(head: Sequence[str], fields: Sequence[str], source: object) -> _Header:
    def fitting_rows(separator: str) -> int:
        return sum(len(cells) >= len(fields) for _, cells, _ in _records(head, separator))

    positions = {field: position for position, field in enumerate(fields)}
    return _Header(source, max(_SEPARATORS, key=fitting_rows), fields, positions, 0)


def _rows(lines: Iterable[str], header: _Header) -> Iterator[Row]:
    width = len(header.names)
    for line, cells, cause in _records(lines, header.separator):
        if (
            line <= header.line
            or cells == header.names
            or (line == 1 and cells[:1] and cells[0][:4] == "sep=")
        ):
            continue
        if any(map(str.strip, cells[width:])):
            cause = (
                f"{len(cells)} cells under {width} headers: quote any cell that holds {header.separator!r}"
            )
        fault = InputError(cause, header.source, line) if cause else None
        try:
            check_decoded("".join(cells), header.source, line)
        except InputError as error:
            fault = error
        yield Row(line, fault, cells, header)
