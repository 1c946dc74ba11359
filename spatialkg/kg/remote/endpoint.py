"""A remote SPARQL endpoint, whose answers are read in full whatever its cap on rows."""

import io
from collections.abc import Iterator, Sequence
from hashlib import blake2b
from urllib.parse import urlencode

from pyoxigraph import BlankNode, Literal, NamedNode
from SPARQLWrapper import QueryResult
from SPARQLWrapper.SmartWrapper import Bindings, Value

from spatialkg.kg.remote.connection import Connection
from spatialkg.ontology.terms import GEO

__all__ = ["Endpoint", "Solution"]

Term = NamedNode | BlankNode | Literal
Solution = tuple[Term | None, ...]

_RESULTS = "application/sparql-results+json, application/json;q=0.9"
_VIRTUOSO_GEOMETRY = "http://www.openlinksw.com/schemas/virtrdf#Geometry"
_VIRTUOSO_BLANK = "nodeID://"


class Endpoint:
    """The SPARQL 1.1 Protocol's query and update operations at one URL."""

    def __init__(
        self, url: str, default_graphs: Sequence[str] = (), named_graphs: Sequence[str] = ()
    ) -> None:
        self.connection = Connection(url)
        self._dataset = [
            *(("default-graph-uri", graph) for graph in default_graphs),
            *(("named-graph-uri", graph) for graph in named_graphs),
        ]

    def _send(self, fields: Sequence[tuple[str, str]], accept: str) -> bytes:
        # SPARQLWrapper's own sending hands credentials on to redirects, so it only reads the answers.
        headers = {"Content-Type": "application/x-www-form-urlencoded", "Accept": accept}
        return self.connection.send("POST", urlencode(fields).encode(), headers)

    def update(self, text: str) -> None:
        """Run an update."""
        self._send([("update", text)], "*/*")

    def select(self, text: str, variables: Sequence[str]) -> list[Solution]:
        """The solutions in one response, which the store may have cut short."""
        return self._solutions(self._bindings(text), variables)

    def select_all(self, text: str, variables: Sequence[str], order: str = "") -> Iterator[Solution]:
        """Every solution of a SELECT query that has no prologue, LIMIT or OFFSET.

        Few stores say when they cut an answer short, so the rows are counted, and paged if some are
        missing. ``order`` is the query's ORDER BY clause, which ``text`` leaves out.
        """
        first = self._bindings(f"{text} {order}")
        total = self.count(text)
        if len(first) == total:
            yield from self._solutions(first, variables)
            return
        # Sorted in a sub-query, since Virtuoso refuses an OFFSET past 10,000 beside an ORDER BY.
        names = " ".join(f"?{name}" for name in variables)
        ordered = f"SELECT {names} WHERE {{ {{ {text} {order or 'ORDER BY'} {names} }} }}"
        read = 0
        while (
            first and read < total and (page := self._bindings(f"{ordered} LIMIT {len(first)} OFFSET {read}"))
        ):
            blanks = (cell.value for row in page for cell in row.values() if cell.type == Value.BNODE)
            if not all(label.startswith(_VIRTUOSO_BLANK) for label in blanks):
                raise self.connection.error(
                    "caps its answers, and blank nodes cannot be followed across pages"
                )
            read += len(page)
            yield from self._solutions(page, variables)
        if read != total:
            raise self.connection.error(f"counts {total:,} rows, but gave {read:,}; is it being changed?")

    def count(self, text: str) -> int:
        """How many solutions a SELECT query that has no prologue has."""
        match self.select(f"SELECT (COUNT(*) AS ?rowsInAll) WHERE {{ {{ {text} }} }}", ["rowsInAll"]):
            case [(Literal() as number,)] if number.value.isdecimal():
                return int(number.value)
        raise self.connection.error("does not answer a query for a count with a number")

    def _bindings(self, text: str) -> list[dict[str, Value]]:
        body = self._send([("query", text), *self._dataset], _RESULTS)
        try:
            answer = Bindings(QueryResult(io.BytesIO(body)))  # type: ignore[arg-type]
            rows = answer.fullResult["results"]["bindings"]
            if len(answer.bindings) != len(rows):  # It stops at a row that it cannot read.
                raise ValueError("a row is malformed")
            return answer.bindings
        except (ValueError, LookupError, TypeError, RecursionError) as error:
            raise self.connection.error(
                "does not answer with SPARQL results; is it the query URL?"
            ) from error

    def _solutions(self, rows: list[dict[str, Value]], variables: Sequence[str]) -> list[Solution]:
        try:
            return [tuple(_term(row[name]) if name in row else None for name in variables) for row in rows]
        except (ValueError, LookupError, TypeError) as error:
            raise self.connection.error(f"answers with a term that is not valid RDF: {error}") from error


def _term(cell: Value) -> Term:
    if cell.type == Value.BNODE:
        return BlankNode("b" + blake2b(cell.value.encode(), digest_size=12).hexdigest())
    if cell.type == Value.URI:
        return NamedNode(cell.value)
    if cell.datatype and not cell.lang:
        datatype = GEO.wktLiteral if cell.datatype == _VIRTUOSO_GEOMETRY else NamedNode(cell.datatype)
        return Literal(cell.value, datatype=datatype)
    return Literal(cell.value, language=cell.lang)
