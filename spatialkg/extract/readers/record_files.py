"""Files with a record for each document: JSON Lines, JSON and tables."""

import io
import json
import logging
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property, partial
from itertools import chain, count, zip_longest
from typing import BinaryIO

from spatialkg.errors import InputError
from spatialkg.extract.annotation import Document
from spatialkg.extract.formats.codec import LAYERS
from spatialkg.extract.formats.jsonl import from_json
from spatialkg.extract.readers.fields import (
    Fields,
    choose_fields,
    known_columns,
    no_text_column,
    sample_of,
    without_serial,
)
from spatialkg.extract.readers.reading import Reading, ReadOptions
from spatialkg.extract.readers.sources import Source, content_key
from spatialkg.extract.record_position import unread_coordinates
from spatialkg.extract.time.datestamps import DateOrder, parse_date, shown_order
from spatialkg.files.headers import listed, match_columns
from spatialkg.files.limits import FILE_BYTES
from spatialkg.files.tables import Sheet, TableRow, is_missing, sheets_of, sheets_with
from spatialkg.files.text import parse_json, read_blocks, read_lines

__all__ = ["missing_text", "read_csv", "read_json", "read_jsonl"]

_log = logging.getLogger(__name__)

_TOTAL = re.compile(r"(grand |sub-?)?totals?:?|sum", re.I)
_GIVEN_KEYS = {"places": ("places",), "locations": ("locations",), "all": tuple(LAYERS), None: ()}


class _RecordDates:
    """Reads a column of dates. ``column`` gives all its cells, which may show how to read 03/05/2021."""

    def __init__(self, options: ReadOptions, column: Callable[[], Iterable[str]]) -> None:
        self._given_order, self._column = options.date_order, column

    def read(self, value: object, fields: Fields, located: Callable[[str], InputError]) -> str | None:
        """A record's date. If nobody said that its column holds dates, a bad one only leaves it undated."""
        if value is None or not (cell := without_serial(str(value).strip())):
            return None
        with suppress(InputError):
            return parse_date(cell, self._given_order)
        try:
            return parse_date(cell, self._order)
        except InputError as error:
            if not fields.date_inferred:
                raise
            _log.warning("%s", located(f"left undated: {fields.date}: {error.cause}"))
            return None

    @cached_property
    def _order(self) -> DateOrder | None:
        return self._given_order or shown_order(self._column())


def read_jsonl(source: Source, options: ReadOptions) -> Iterator[Reading | InputError]:
    """A document for each line. One without an id takes the number of its line."""
    objects = _Objects(source, options)
    with source.open() as stream:
        lines = enumerate(read_lines(stream, source.label, options.encoding), 1)
        first = True
        for number, line in lines:
            # Files that were joined have a byte-order mark wherever one of them began.
            if not (line := line.lstrip("\ufeff").strip()):
                continue
            if first and (line[0] == "[" or line == "{"):
                yield from _read_whole(chain([(number, line + "\n")], lines), source, options)
                return
            first = False
            try:
                yield objects.reading(parse_json(line.removesuffix(",")), str(number), number)
            except InputError as error:
                yield InputError(error.cause, source.label, number)


def read_json(source: Source, options: ReadOptions) -> Iterator[Reading | InputError]:
    """One object, or an array of them."""
    with source.open() as stream:
        yield from _read_whole(
            enumerate(read_lines(stream, source.label, options.encoding), 1), source, options
        )


def read_csv(source: Source, options: ReadOptions) -> Iterator[Reading | InputError]:
    """A document for each row of a table or a workbook. One without an id takes its number among the rows."""
    text, numbers = list(known_columns(options))[:1], count(1)
    with source.open() as stream:
        sheets = _sheets(source, options, stream)
        if sheets and not any(sheet.has(text) for sheet in sheets):
            raise missing_text(source, options)
        for sheet in sheets_with(sheets, text):
            sample = sample_of(sheet)
            try:
                fields = choose_fields(sample, options)
            except InputError as error:
                raise InputError(error.cause, sheet.header.source, sheet.header.line) from None
            dates = _RecordDates(options, partial(_column, source, options, fields.date))
            for row in sheet.rows:
                try:
                    reading = _row_reading(row, list(sample), fields, next(numbers), source, dates)
                    yield from () if _is_no_record(reading, row) else (reading,)
                except InputError as error:
                    yield row.error(error.cause)


def missing_text(source: Source, options: ReadOptions) -> InputError:
    """The error for a table in which no column is known to hold the text."""
    with source.open() as stream:
        sheet = max(_sheets(source, options, stream), key=lambda sheet: len(sheet.sample))
    return InputError(no_text_column(sample_of(sheet), options), sheet.header.source)


def _sheets(source: Source, options: ReadOptions, stream: BinaryIO) -> list[Sheet]:
    columns = known_columns(options)
    return sheets_of(stream, columns, list(columns)[:1], source=source.label, encoding=options.encoding)


def _column(source: Source, options: ReadOptions, header: str | None) -> Iterator[str]:
    with source.open() as stream:
        for sheet in _sheets(source, options, stream):
            if header in (headers := list(sample_of(sheet))):
                position = headers.index(header)
                yield from (row.cells[position] for row in sheet.rows if position < len(row.cells))


def _is_no_record(reading: Reading, row: TableRow) -> bool:
    """Whether a row without text is one of totals, or has neither an id nor a date, like one of units."""
    document = reading.document
    is_total = any(_TOTAL.fullmatch(cell.strip()) for cell in row.cells[:2])
    return not document.text and (is_total or (reading.numbered and not document.date))


def _row_reading(
    row: TableRow,
    headers: list[str],
    fields: Fields,
    number: int,
    source: Source,
    dates: _RecordDates,
) -> Reading:
    if row.fault:
        raise row.fault
    if fields.text not in headers[: len(row.cells)]:
        raise InputError(f"the row ends before the column {fields.text!r}")
    cells = dict(zip_longest(headers, map(str.strip, row.cells[: len(headers)]), fillvalue=""))

    def optional(header: str | None) -> str | None:
        return None if header is None or is_missing(cells[header]) else cells[header]

    written = optional(fields.date)
    date = dates.read(written, fields, row.error)
    taken = fields.taken(date_unread=bool(written) and not date)
    columns = tuple(
        (header, cell)
        for (header, cell), name in zip(cells.items(), row.header.names, strict=True)
        if header not in taken and (cell or name.strip())
    )
    _report_coordinates(columns, row.error)
    id = cells[fields.id] if fields.id else ""
    document = Document(
        id or str(number),
        cells[fields.text or ""],
        source.key,
        date,
        optional(fields.url),
        narrator=optional(fields.narrator),
        columns=columns,
    )
    return Reading(document, line=row.line, numbered=not id)


def _report_coordinates(columns: Iterable[tuple[str, str]], located: Callable[[str], InputError]) -> None:
    if written := unread_coordinates(columns):
        _log.warning("%s", located(f"the coordinates {written!r:.60} cannot be read, and are not used"))


def _read_whole(
    lines: Iterable[tuple[int, str]], source: Source, options: ReadOptions
) -> Iterator[Reading | InputError]:
    text, objects = io.StringIO(), _Objects(source, options)
    for number, line in lines:
        text.write(line if text.tell() else "\n" * (number - 1) + line)
        FILE_BYTES.check(text.tell())
    content = parse_json(text.getvalue()) if text.getvalue().strip() else []
    for number, record in enumerate(content if isinstance(content, list) else [content], 1):
        try:
            yield objects.reading(record, source.id if record is content else str(number), None)
        except InputError as error:
            yield InputError(f"record {number}: {error.cause}", source.label)


class _Objects:
    """Makes documents of the JSON objects of one file."""

    def __init__(self, source: Source, options: ReadOptions) -> None:
        self._source, self._options = source, options
        self._last: tuple[list[str], Fields] | None = None
        self._dates = _RecordDates(options, self._written_dates)

    def reading(self, record: object, default_id: str, line: int | None) -> Reading:
        """The document that ``record`` holds."""
        if not isinstance(record, Mapping):
            raise InputError(f"expected a JSON object, found {record!r:.40}")
        source, options, cells = self._source, self._options, _cells(record)
        fields, values = self._fields(record, cells), list(record.values())
        wanted = dict.fromkeys(_GIVEN_KEYS[options.given], ())
        layers = {layer: values[position] for layer, position in match_columns(record, wanted).items()}
        if fields.text is None:
            raise InputError(f"no {options.text_column or 'text'!r} key; found {listed(record)}")
        if not isinstance(text := record[fields.text], str):
            raise InputError(f"{fields.text!r} must be a string, not {json.dumps(text):.40}")
        if isinstance(id := record.get(fields.id), dict | list):
            raise InputError(f"{fields.id!r} must be a string or a number")
        if options.given in LAYERS and options.given not in layers:
            raise InputError(f"no {options.given!r} key, which --given {options.given} needs")
        key, written, is_ours = source.key, record.get(fields.date), "source_file" in record
        if numbered := id in (None, ""):
            id = default_id
            key = key if source.path else content_key(text.encode("utf-8", "replace"), source.id)
        date = self._dates.read(written, fields, lambda cause: InputError(cause, source.label, line))
        taken = fields.taken(date_unread=bool(written) and not date)
        own = record["columns"] if isinstance(record.get("columns"), dict) else {}
        others = {} if is_ours else {name: cell for name, cell in cells.items() if name not in taken}
        _report_coordinates(others.items(), lambda cause: InputError(cause, source.label, line))
        given = from_json(
            layers
            | {
                "id": str(id),
                "text": text,
                "source_file": key,
                "date": date,
                "url": record.get(fields.url) or None,
                "narrator": record.get(fields.narrator) or None,
                "zones": record.get("zones") if is_ours else None,
                "columns": others | _cells(own),
            }
        )
        copy_of = str(record["source_file"]) if is_ours and "sentences" in record else None
        return Reading(
            given.document, given if options.given else None, line=line, numbered=numbered, copy_of=copy_of
        )

    def _written_dates(self) -> Iterator[str]:
        """All the strings under the date's key, if the file can be read again."""
        if self._source.path and self._last:
            key = re.escape(json.dumps(self._last[1].date, ensure_ascii=False))
            with self._source.open() as stream:
                for block in read_blocks(stream, self._source.label, self._options.encoding):
                    yield from (
                        date.replace("\\", "") for date in re.findall(rf'{key}\s*:\s*"([^"]*)"', block)
                    )

    def _fields(self, record: Mapping[str, object], cells: Mapping[str, str]) -> Fields:
        """Those of the record before, if it had the same keys."""
        if self._last is None or self._last[0] != list(record):
            sample = {name: [cells.get(name, "")] for name in record}
            self._last = list(record), choose_fields(sample, self._options)
        return self._last[1]


def _cells(record: Mapping[str, object]) -> dict[str, str]:
    """The values that a table could hold, as text: plain ones, and lists of those."""
    cells = {}
    for name, value in record.items():
        items = value if isinstance(value, list) else [] if value is None else [value]
        is_layer = name in LAYERS and isinstance(value, list)
        if not is_layer and not any(isinstance(item, dict | list) for item in items):
            cells[name] = "; ".join(item if isinstance(item, str) else json.dumps(item) for item in items)
    return cells
