"""Answers as Python values."""

import io
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from functools import cached_property
from typing import Any, overload

from pyoxigraph import (
    Literal,
    NamedNode,
    QueryBoolean,
    QueryResultsFormat,
    QuerySolutions,
    QueryTriples,
    Triple,
    parse_query_results,
)

from spatialkg.ontology.terms import XSD
from spatialkg.queries.engine import Outcome
from spatialkg.queries.formats import Buffer, write

__all__ = ["IRI", "Answer", "Result", "Row", "Solutions", "Triples", "collect", "python_value"]


class IRI(str):
    """An IRI: a string that can be told from a literal."""

    __slots__ = ()

    def __repr__(self) -> str:
        return f"<{self}>"


_READERS: dict[NamedNode, Callable[[str], Any]] = {
    XSD.integer: int,
    XSD.decimal: Decimal,
    XSD.double: float,
    XSD.float: float,
    XSD.boolean: {"true": True, "1": True, "false": False, "0": False}.__getitem__,
    XSD.date: date.fromisoformat,
    XSD.dateTime: datetime.fromisoformat,
}


def python_value(term: object) -> Any:
    """A term as an ``IRI``, number, truth value, date or string; None stays None.

    >>> python_value(Literal(3)), python_value(NamedNode("urn:a"))
    (3, <urn:a>)
    """
    if isinstance(term, NamedNode):
        return IRI(term.value)
    if not isinstance(term, Literal):
        return None if term is None else str(term)
    try:
        return _READERS.get(term.datatype, str)(term.value)
    except (ValueError, KeyError, ArithmeticError):  # RDF allows a literal that does not fit its datatype.
        return term.value


class Row(tuple[Any, ...]):
    """One solution: a tuple whose values can also be had as ``row.name`` and ``row["name"]``."""

    _columns: Mapping[str, int]

    def __getitem__(self, key: Any) -> Any:
        return super().__getitem__(self._columns[key] if isinstance(key, str) else key)

    def __getattribute__(self, name: str) -> Any:
        # Ahead of the tuple's own methods, as ?count and ?index are common variables.
        if not name.startswith("_") and name in self._columns:
            return self[name]
        return super().__getattribute__(name)

    def keys(self) -> Iterable[str]:
        """The variables, so that ``dict(row)`` works."""
        return self._columns.keys()


class _Rows(Sequence[Row]):
    """Rows that are converted when first read."""

    variables: tuple[str, ...]
    notices: tuple[str, ...]

    def _terms(self) -> Iterable[Iterable[object]]:
        raise NotImplementedError

    @cached_property
    def _rows(self) -> list[Row]:
        columns = {name: index for index, name in enumerate(self.variables)}
        rows = [Row(map(python_value, terms)) for terms in self._terms()]
        for row in rows:
            row._columns = columns
        return rows

    @overload
    def __getitem__(self, index: int) -> Row: ...
    @overload
    def __getitem__(self, index: slice) -> list[Row]: ...
    def __getitem__(self, index: int | slice) -> Row | list[Row]:
        return self._rows[index]

    def __iter__(self) -> Iterator[Row]:
        return iter(self._rows)

    def __len__(self) -> int:
        return len(self._rows)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and self._rows == list(other)

    def __repr__(self) -> str:
        return repr(self._rows)


def _text(outcome: Outcome | Iterable[Triple], format: str) -> str:
    stream = io.BytesIO()
    write(outcome, stream, format)
    return stream.getvalue().decode()


class Solutions(_Rows):
    """The answer to SELECT: a sequence of rows."""

    def __init__(self, solutions: QuerySolutions, notices: tuple[str, ...] = ()) -> None:
        self.variables = tuple(variable.value for variable in solutions.variables)
        self.notices = notices
        buffer = Buffer()
        solutions.serialize(buffer, QueryResultsFormat.TSV)
        self._tsv = buffer.getvalue()

    def _terms(self) -> QuerySolutions:
        solutions = parse_query_results(self._tsv, QueryResultsFormat.TSV)
        assert isinstance(solutions, QuerySolutions)
        return solutions

    def serialize(self, format: str = "table") -> str:
        """The answer as a table, or as csv, tsv, json, xml or geojson."""
        return _text(self._terms(), format)


class Triples(_Rows):
    """The answer to CONSTRUCT or DESCRIBE: a sequence of rows of subject, predicate and object."""

    variables = ("subject", "predicate", "object")

    def __init__(self, triples: QueryTriples, notices: tuple[str, ...] = ()) -> None:
        self.notices = notices
        self._triples = list(triples)

    def _terms(self) -> list[Triple]:
        return self._triples

    def serialize(self, format: str = "turtle") -> str:
        """The answer as turtle, ntriples, json (JSON-LD) or xml (RDF/XML), or as csv or tsv."""
        return _text(self._triples, format)


@dataclass(frozen=True, slots=True, eq=False)
class Answer:
    """The answer to ASK: true or false."""

    value: bool
    notices: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return self.value

    def __eq__(self, other: object) -> bool:
        return isinstance(other, bool | Answer) and self.value == bool(other)

    def __repr__(self) -> str:
        return repr(self.value)

    def serialize(self, format: str = "table") -> str:
        """The answer as "true" or "false", or as json or xml."""
        return _text(parse_query_results(str(self.value).lower(), QueryResultsFormat.TSV), format)


Result = Solutions | Triples | Answer


def collect(outcome: Outcome, notices: tuple[str, ...] = ()) -> Result:
    """Read a query's outcome to its end."""
    if isinstance(outcome, QueryBoolean):
        return Answer(bool(outcome), notices)
    return Solutions(outcome, notices) if isinstance(outcome, QuerySolutions) else Triples(outcome, notices)
