"""Writes answers: the W3C's formats for results and for RDF, and a table for people."""

import io
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from typing import IO, Any

from pyoxigraph import (
    Literal,
    NamedNode,
    QueryBoolean,
    QueryResultsFormat,
    QuerySolutions,
    RdfFormat,
    Store,
    Triple,
    parse_query_results,
    serialize,
)

from spatialkg.errors import InputError
from spatialkg.files.limits import Limit
from spatialkg.files.spreadsheets import csv_lines
from spatialkg.ontology.terms import PREFIXES, QUERY_PREFIXES
from spatialkg.queries.engine import Outcome

__all__ = [
    "ANSWER_BYTES",
    "GRAPH_FORMATS",
    "RESULT_FORMATS",
    "TABLE_ROWS",
    "Buffer",
    "abbreviated",
    "solutions_of",
    "write",
]

ANSWER_BYTES = Limit(1_000_000_000, "bytes", "an answer that is held in memory")
TABLE_ROWS = Limit(200_000, "rows (csv, tsv and json have no limit)", "a table")

RESULT_FORMATS = {
    "json": QueryResultsFormat.JSON,
    "xml": QueryResultsFormat.XML,
    "csv": QueryResultsFormat.CSV,
    "tsv": QueryResultsFormat.TSV,
}
GRAPH_FORMATS = {
    "turtle": RdfFormat.TURTLE,
    "json": RdfFormat.JSON_LD,
    "ntriples": RdfFormat.N_TRIPLES,
    "xml": RdfFormat.RDF_XML,
}

# What a spreadsheet would run. A signed number is harmless.
_QUOTED_FORMULA = re.compile(rb'(?<![^\t\n])"([=@]|[+-](?![0-9.eE+-]*"))')
_WIDEST = 200  # Columns are padded to no more than this.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]+")


class Buffer(io.BytesIO):
    """Bytes in memory, up to a limit."""

    def __init__(self, limit: Limit = ANSWER_BYTES) -> None:
        super().__init__()
        self._limit = limit

    def write(self, data: Any, /) -> int:
        self._limit.check(self.tell() + len(data))
        return super().write(data)


class _InertTsv(io.BytesIO):
    """Passes TSV on with the first character of each would-be formula escaped, which changes no value."""

    def __init__(self, stream: IO[bytes]) -> None:
        super().__init__()
        self._stream = stream
        self._line: list[bytes] = []

    def write(self, data: Any, /) -> int:
        whole, end, rest = bytes(data).rpartition(b"\n")
        if end:
            lines = b"".join((*self._line, whole, end))
            self._stream.write(_QUOTED_FORMULA.sub(lambda first: b'"\\u%04X' % ord(first[1]), lines))
            self._line.clear()
        self._line.append(rest)
        return len(data)


def solutions_of(variables: Sequence[str], rows: Iterable[Iterable[object]]) -> QuerySolutions:
    """Solutions made from rows of terms, with None for an unbound variable."""
    buffer = Buffer()
    buffer.write(("\t".join(f"?{name}" for name in variables) + "\n").encode())
    for row in rows:
        buffer.write(("\t".join("" if term is None else str(term) for term in row) + "\n").encode())
    solutions = parse_query_results(buffer.getvalue(), QueryResultsFormat.TSV)
    assert isinstance(solutions, QuerySolutions)
    return solutions


def write(
    outcome: Outcome | Iterable[Triple], stream: IO[bytes], format: str, store: Store | None = None
) -> None:
    """Write an answer as it is computed. For triples, "table" means Turtle, and "json" JSON-LD.

    "geojson" draws a solution that has no geometry of its own where ``store`` puts its place.
    """
    if format not in ("table", "geojson", *RESULT_FORMATS, *GRAPH_FORMATS):
        raise InputError(f"there is no format {format!r}")
    if format == "geojson":
        if not isinstance(outcome, QuerySolutions):
            raise InputError("the format 'geojson' is for SELECT queries")
        from spatialkg.queries.features import geojson

        for text in geojson(outcome, store):
            stream.write(text.encode())
    elif not isinstance(outcome, QuerySolutions | QueryBoolean):
        if format in ("csv", "tsv"):
            write(solutions_of(("subject", "predicate", "object"), outcome), stream, format)
        else:
            serialize(outcome, stream, GRAPH_FORMATS.get(format, RdfFormat.TURTLE), prefixes=PREFIXES)
    elif format != "table" and format not in RESULT_FORMATS:
        raise InputError(f"the format {format!r} is for CONSTRUCT and DESCRIBE queries")
    elif format in ("json", "xml"):
        outcome.serialize(stream, RESULT_FORMATS[format])
        stream.write(b"\n")
    elif isinstance(outcome, QueryBoolean):
        stream.write(b"true\n" if outcome else b"false\n")
    elif format == "tsv":
        outcome.serialize(_InertTsv(stream), QueryResultsFormat.TSV)
    else:
        for text in _csv(outcome) if format == "csv" else _table(outcome):
            stream.write(text.encode())


def _csv(solutions: QuerySolutions) -> Iterator[str]:
    header = (variable.value for variable in solutions.variables)
    return csv_lines(header, (map(_field, solution) for solution in solutions))


def _field(term: object) -> str:
    if isinstance(term, NamedNode | Literal):
        return term.value
    return "" if term is None else str(term)


def _table(solutions: QuerySolutions) -> Iterator[str]:
    rows = [[variable.value for variable in solutions.variables]]
    for solution in solutions:
        TABLE_ROWS.check(len(rows))
        rows.append([_cell(term) for term in solution])
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * min(width, _WIDEST) for width in widths])
    for row in rows:
        cells = (
            cell + " " * (min(width, _WIDEST) - _width(cell)) for cell, width in zip(row, widths, strict=True)
        )
        yield "  ".join(cells).rstrip() + "\n"


def _cell(term: object) -> str:
    if isinstance(term, Literal):
        return _UNPRINTABLE.sub(" ", term.value)
    return abbreviated(term.value) if isinstance(term, NamedNode) else _field(term)


def abbreviated(iri: str) -> str:
    """An IRI by its prefix, if it has one of the usual ones."""
    for prefix, namespace in QUERY_PREFIXES.items():
        if iri.startswith(namespace):
            return f"{prefix}:{iri.removeprefix(namespace)}"
    return iri


def _width(text: str) -> int:
    """How many columns of a terminal the text takes."""
    if text.isascii():
        return len(text)
    return sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in text if not unicodedata.combining(c))
