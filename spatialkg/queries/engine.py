"""The one door to pyoxigraph's evaluator, which would otherwise follow SERVICE onto the network."""

import re
import secrets
import string
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from pyoxigraph import NamedNode, QueryBoolean, QuerySolutions, QueryTriples, Store

from spatialkg.errors import InputError
from spatialkg.kg.compact import CompactDataset
from spatialkg.kg.remote.iris import checked_iri
from spatialkg.queries.planning import planned
from spatialkg.queries.sparql.compact_graphs import needs_named_graphs, properties_read, without_graphs
from spatialkg.queries.sparql.graphs import graph_by_graph
from spatialkg.queries.sparql.tree import Select

__all__ = ["SERVICE_REFUSED", "Dataset", "Engine", "Function", "Outcome", "graph_names"]

Outcome = QuerySolutions | QueryBoolean | QueryTriples
Function = Callable[..., Any]

SERVICE_REFUSED = "SERVICE is refused, as it would reach the network; 'query --allow-network' permits it"
_SERVICE = re.compile("service", re.IGNORECASE)
_POSITION = re.compile(r"error at (\d+):(\d+): ")
_REASON = re.compile(r"(?:expected (?:one of )?|, )((?!one of)[A-Za-z][\w*]*(?: [\w*]+){2,})")
"""Among the terminals that the parser expected are the words of any rule that the query broke."""
_EXPLAINED = {
    "The SELECT contains a variable that is unbound": (
        "beside an aggregate, SELECT may list only the variables of GROUP BY; and FILTER takes no aggregate"
    ),
    "IRI parsing failed": "an IRI is malformed",
}


@dataclass(frozen=True, slots=True)
class Dataset:
    """The graphs whose union is a query's default graph, and those that GRAPH can reach."""

    default: tuple[str, ...] = ()
    named: tuple[str, ...] = ()


def graph_names(iris: Iterable[str]) -> list[NamedNode]:
    """The graphs of these names, each once."""
    return [checked_iri(iri) for iri in dict.fromkeys(iris)]


@dataclass(frozen=True, slots=True)
class Engine:
    """Evaluates queries over the stored triples. With no dataset, the default graph is the union of all."""

    source: CompactDataset | Store
    prefixes: Mapping[str, str]
    dataset: Dataset | None = None
    base: str | None = None
    allow_network: bool = False
    functions: dict[NamedNode, Function] = field(default_factory=dict)
    aggregates: dict[NamedNode, Callable[[], Any]] = field(default_factory=dict)

    @property
    def store(self) -> Store:
        """Where triples can be looked up, whatever their graphs."""
        return self.source if isinstance(self.source, Store) else self.source.store

    def solve(self, select: Select) -> Outcome:
        """Plan a query, and start it."""
        source, dataset = self.source, self.dataset
        if isinstance(source, CompactDataset) and needs_named_graphs(select, has_dataset=bool(dataset)):
            return replace(self, source=self._copy(source, properties_read(select))).solve(select)
        select = planned(graph_by_graph(select, self._named_graphs))
        if isinstance(source, CompactDataset):
            default = list(map(str, graph_names(dataset.default))) if dataset else None
            select = without_graphs(select, default, self._named_graphs() if dataset else None)
        return self.run(str(select))

    def _copy(self, source: CompactDataset, properties: set[str] | None) -> Store:
        """The named graphs, as far as a query of these properties can see them."""
        if properties is not None:
            return source.copy(terms=[checked_iri(term[1:-1]) for term in sorted(properties)])
        if self.dataset:
            return source.copy(graphs=graph_names((*self.dataset.default, *self.dataset.named)))
        return source.whole

    def run(self, text: str) -> Outcome:
        """Start a query as it is written; its solutions are computed as they are read."""
        graphs: dict[str, Any] = {"use_default_graph_as_union": True}
        if isinstance(self.source, CompactDataset):
            graphs = {}
        elif self.dataset:
            graphs = {
                "default_graph": graph_names(self.dataset.default),
                "named_graphs": graph_names(self.dataset.named),
            }
        if not self.allow_network and _SERVICE.search(text):
            self.check(text)
        try:
            return self.store.query(
                text,
                prefixes=dict(self.prefixes),
                base_iri=self.base,
                custom_functions=self.functions,
                custom_aggregate_functions=self.aggregates,
                **graphs,
            )
        except SyntaxError as error:
            raise _invalid(error, text) from error
        except (RuntimeError, ValueError) as error:
            raise InputError(f"the query cannot be evaluated: {error}") from error

    def _named_graphs(self) -> list[str]:
        return list(map(str, graph_names(self.dataset.named) if self.dataset else self.store.named_graphs()))

    def check(self, text: str) -> None:
        """Raise InputError unless the evaluator's own parser reads ``text``, and finds no SERVICE in it.

        That parser needs no space between terminals, so another tokeniser can be led to disagree
        with it. Respelling the word leaves a name, string, IRI or comment what it was, and turns
        a keyword into a syntax error. The spelling is random, so no declared prefix can match it.
        """
        letters = "".join(secrets.choice(string.ascii_lowercase) for _ in range(16))
        respelled = _SERVICE.sub(lambda word: word[0][:4] + letters + word[0][4:], text)
        try:
            with suppress(RuntimeError):  # An unknown function, met after parsing.
                Store().query(
                    respelled,
                    prefixes=dict(self.prefixes),
                    base_iri=self.base,
                    custom_aggregate_functions=self.aggregates,
                )
        except (SyntaxError, ValueError) as error:
            raise _invalid(error, text) from error


def _invalid(error: Exception, text: str) -> InputError:
    """The parser's complaint, with the words at which it stopped in place of its table of terminals."""
    if not (position := _POSITION.match(str(error))):
        return InputError(f"the query is not valid SPARQL: {' '.join(str(error).split())[:200]}")
    line, column = map(int, position.groups())
    if reason := _REASON.search(str(error), position.end()):
        return InputError(f"the query is not valid SPARQL: {_EXPLAINED.get(reason[1], reason[1])}", line=line)
    # It reports how far it looked ahead, so the mistake may lie some words earlier.
    words = " ".join("".join(text.split("\n")[line - 1 : line])[: column + 20].split()[-10:])[-100:]
    return InputError(f"the query is not valid SPARQL near {words!r}", line=line)
