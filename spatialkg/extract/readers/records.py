"""Files with a record for each document: JSON Lines, JSON and tables."""

import io
import json
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain

from spatialkg.errors import InputError
from spatialkg.extract.annotation import Document
from spatialkg.extract.formats.jsonl import from_json
from spatialkg.extract.formats.records import LAYERS
from spatialkg.extract.readers.reading import Reading, ReadOptions
from spatialkg.extract.readers.sources import Source, content_key
from spatialkg.extract.time.datestamps import parse_date
from spatialkg.files.limits import FILE_BYTES
from spatialkg.files.tables import match_columns, read_table
from spatialkg.files.text import check_decoded, parse_json, read_lines

__all__ = ["read_csv", "read_json", "read_jsonl"]

_GIVEN_KEYS = {"places": ("places",), "locations": ("locations",), "all": tuple(LAYERS), None: ()}


def read_jsonl(source: Source, options: ReadOptions) -> Iterator[Reading | InputError]:
    """A document for each line. One without an id takes the number of its line."""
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
                check_decoded(line, source.label, number)
                yield _reading(parse_json(line.removesuffix(",")), str(number), number, source, options)
            except InputError as error:
                yield InputError(error.cause, source.label, number)


def read_json(source: Source, options: ReadOptions) -> Iterator[Reading | InputError]:
    """One object, or an array of them."""
    with source.open() as stream:
        yield from _read_whole(
            enumerate(read_lines(stream, source.label, options.encoding), 1), source, options
        )


def _read_whole(
    lines: Iterable[tuple[int, str]], source: Source, options: ReadOptions
) -> Iterator[Reading | InputError]:
    text = io.StringIO()
    for number, line in lines:
        check_decoded(line, source.label, number)
        text.write(line if text.tell() else "\n" * (number - 1) + line)
        FILE_BYTES.check(text.tell())
    content = parse_json(text.getvalue()) if text.getvalue().strip() else []
    for number, record in enumerate(content if isinstance(content, list) else [content], 1):
        try:
            yield _reading(record, source.id if record is content else str(number), None, source, options)
        except InputError as error:
            yield InputError(f"record {number}: {error.cause}", source.label)


def read_csv(source: Source, options: ReadOptions) -> Iterator[Reading | InputError]:
    """A document for each row. One without an id takes its number among the rows."""
    text = options.text_field
    with source.open() as stream:
        rows = read_table(
            stream, options.columns, required=[text], source=source.label, encoding=options.encoding
        )
        for number, row in enumerate(rows, 1):
            try:
                date = _date(row.optional("date"), options)
                if text not in row:
                    raise InputError(f"the row ends before the column {text!r}")
                url, narrator = row.optional("url"), row.optional("narrator")
                document = Document(
                    row["id"] or str(number), row[text], source.key, date, url, narrator=narrator
                )
                yield Reading(document, line=row.line, numbered=not row["id"])
            except InputError as error:
                yield row.error(error.cause)


def _date(value: object, options: ReadOptions) -> str | None:
    return None if value is None or not str(value).strip() else parse_date(value, options.date_order)


def _reading(
    record: object, default_id: str, line: int | None, source: Source, options: ReadOptions
) -> Reading:
    if not isinstance(record, Mapping):
        raise InputError(f"expected a JSON object, found {record!r:.40}")
    values = list(record.values())
    layers = _GIVEN_KEYS[options.given]
    columns = {**options.columns, **dict.fromkeys(layers, ())}
    fields = {field: values[position] for field, position in match_columns(record, columns).items()}
    if options.text_field not in fields:
        raise InputError(f"no {options.text_field!r} key; found {', '.join(map(repr, list(record)[:12]))}")
    if not isinstance(text := fields[options.text_field], str):
        raise InputError(f"{options.text_field!r} must be a string, not {json.dumps(text):.40}")
    if isinstance(id := fields.get("id"), dict | list):
        raise InputError("'id' must be a string or a number")
    if options.given in LAYERS and options.given not in fields:
        raise InputError(f"no {options.given!r} key, which --given {options.given} needs")
    key = source.key
    if numbered := id in (None, ""):
        id = default_id
        key = key if source.path else content_key(text.encode("utf-8", "replace"), source.id)
    given = from_json(
        {layer: fields.get(layer) for layer in layers}
        | {
            "id": str(id),
            "text": text,
            "source_file": key,
            "date": _date(fields.get("date"), options),
            "url": fields.get("url") or None,
            "narrator": fields.get("narrator") or None,
            "zones": record.get("zones") if "source_file" in record else None,
        }
    )
    copy_of = str(record["source_file"]) if "source_file" in record and "sentences" in record else None
    return Reading(
        given.document, given if options.given else None, line=line, numbered=numbered, copy_of=copy_of
    )
