"""A store's dataset as Oxigraph holds it: the union of its graphs, from which their names are worked out.

Oxigraph indexes a triple of its default graph three times, and one of a named graph six times. So every
triple is in the default graph, where queries look, and the name of its graph is mostly implied:

1. What describes a node with a ``skg:document`` is in that document's graph.
2. What describes a fact is in the graph of its ``skg:origin``.
3. What describes a place with a ``skg:placeKind`` is the gazetteer's.
4. A relation is the gazetteer's if both its ends are such places, and is otherwise inferred.

The few triples that these rules would misplace are ``repeated`` in their own graph: of a fact, all or none.
If structured input takes a document's entity or event for a place, that description is in both graphs.
"""

from collections.abc import Container, Iterator, Sequence
from functools import cached_property
from itertools import product

from pyoxigraph import DefaultGraph, NamedNode, Quad, QuerySolutions, Store

from spatialkg.kg.identifiers import Graphs
from spatialkg.ontology.properties import DIRECTIONS, INTERVAL_PROPERTIES, PROPERTIES
from spatialkg.ontology.terms import OWL, RDF, SKG

__all__ = [
    "PLACE_RELATIONS",
    "PRESENCE_RELATIONS",
    "CompactDataset",
    "graph_pattern",
    "repeated",
    "rule_lines",
]

PLACE_RELATIONS = frozenset({*PROPERTIES, *DIRECTIONS.values(), SKG.near, SKG.probablyWithin})
PRESENCE_RELATIONS = frozenset({SKG.wasIn, SKG.tookPlaceIn, SKG.tookPlaceNear})
_RELATIONS = frozenset(
    map(str, (*PLACE_RELATIONS, *PRESENCE_RELATIONS, *INTERVAL_PROPERTIES, OWL.sameAs, SKG.disputed))
)
"""The properties that do not describe their subjects."""

_HOLDS = "<urn:spatialkg:holds>"
"""The property of the quads that tie the rules to the graphs. They are no part of the dataset."""


def repeated(lines: str, graph: NamedNode) -> str:
    """Triples in TriG, and the same in a named graph."""
    return lines and f"{lines}{graph} {{ {lines}}}"


def rule_lines(graphs: Graphs) -> str:
    """The TriG by which ``graph_pattern`` finds the graph of an origin or a relation."""
    rows = [
        (str(SKG[name]), SKG.Fact, getattr(graphs, name)) for name in ("gazetteer", "accepted", "inferred")
    ]
    rows += [(term, SKG.inferred, graphs.inferred) for term in _RELATIONS]
    rows += [(str(term), SKG.gazetteer, graphs.gazetteer) for term in PLACE_RELATIONS]
    return "".join(f"{graph} {{ {subject} {_HOLDS} {value} }}\n" for subject, value, graph in rows)


def graph_pattern(s: str, p: str, o: str, graph: str, bound: Container[str], spare: str) -> str:
    """A group of SPARQL that does what ``GRAPH graph { s p o }`` would on the dataset.

    The variables that are likely to be ``bound`` only decide the order of the look-ups. The names of the
    group's own variables begin with ``spare``.
    """
    ways = _ways_but_by_relation(s, p, o, graph, bound, spare)
    if p.startswith("?") or p in _RELATIONS:
        triple, origin, other = f"{s} {p} {o}", f"{spare}a", f"{spare}b"
        has_end = any(not term.startswith("?") or term in bound for term in (s, o))
        guard = f"GRAPH {graph} {{ {p} {_HOLDS} {origin} }}"
        is_listed = " && ".join(f"EXISTS {{ {end} {SKG.placeKind} {other} }}" for end in (s, o))
        ways.append(
            _steps(
                [triple, guard] if p.startswith("?") and has_end else [guard, triple],
                f"{origin} = IF({is_listed}, {SKG.gazetteer}, {SKG.inferred})",
                f"NOT EXISTS {{ GRAPH {other} {{ {triple} }} }}",
            )
        )
    return _union(ways)


def _ways_but_by_relation(s: str, p: str, o: str, graph: str, bound: Container[str], spare: str) -> list[str]:
    """The groups that find a repeated triple, or one that the first three rules place."""
    has_s, has_o, has_graph = (not term.startswith("?") or term in bound for term in (s, o, graph))
    any_property, triple = p.startswith("?"), f"{s} {p} {o}"
    origin, other = f"{spare}a", f"{spare}b"
    ways = [_steps([f"GRAPH {graph} {{ {triple} }}"], f"{p} != {_HOLDS}" if any_property else "")]

    relations = f"GRAPH {other} {{ {p} {_HOLDS} {SKG.inferred} }}"
    is_open = any_property and not has_o

    def described(node: str, *, guard: str = "", node_first: bool = is_open) -> str:
        steps = [guard, node] if has_graph else [node, guard]
        if has_s or node_first:
            steps = [*steps, triple]
        else:
            steps = [guard, triple, node] if has_graph else [triple, *steps]
        if is_open and not has_s:  # One hash table is quicker than a look-up for each of many triples.
            return f"{{ {_steps(steps)} MINUS {{ {relations} }} }}"
        return _steps(steps, f"NOT EXISTS {{ {relations} }}" if any_property else "")

    if p not in _RELATIONS:
        is_broad = not has_o or (p == str(RDF.type) and not o.startswith("?"))
        fact = f"{s} {SKG.origin} {origin}"
        ways += (
            described(f"{s} {SKG.document} {graph}", node_first=is_open or (has_graph and is_broad)),
            described(
                f"{fact} FILTER NOT EXISTS {{ GRAPH {other} {{ {fact} }} }}",
                guard=f"GRAPH {graph} {{ {origin} {_HOLDS} {SKG.Fact} }}",
            ),
            described(
                f"{s} {SKG.placeKind} {origin}",
                guard=f"GRAPH {graph} {{ {SKG.gazetteer} {_HOLDS} {SKG.Fact} }}",
            ),
        )
    return ways


def _union(ways: list[str]) -> str:
    return f"{{ {' UNION '.join(ways)} }}"


def _steps(patterns: list[str], *conditions: str) -> str:
    """A group in which each pattern is looked up for the solutions of those before it."""
    lookups = " LATERAL ".join(f"{{ {each} }}" for each in patterns if each)
    return f"{{ {lookups}{''.join(f' FILTER({each})' for each in conditions if each)} }}"


class CompactDataset:
    """Reads the named graphs of such a ``store``. Its default graph needs no help."""

    def __init__(self, store: Store) -> None:
        self.store = store

    def graphs(self) -> list[NamedNode]:
        """The names of the graphs, some of which may be empty."""
        return [name for name in self.store.named_graphs() if isinstance(name, NamedNode)]

    def triples(
        self, subject: NamedNode | None = None, term: NamedNode | None = None, value: NamedNode | None = None
    ) -> Iterator[Quad]:
        """The triples that match a pattern, as quads of the default graph."""
        return self.store.quads_for_pattern(subject, term, value, DefaultGraph())

    def quads(self, graph: NamedNode | None = None, term: NamedNode | None = None) -> Iterator[Quad]:
        """The quads of a graph, or of one after another; all, or those of a property."""
        for name in [graph] if graph else self.graphs() if term is None else [None]:
            terms = "?s", str(term or "?p"), "?o", str(name or "?g"), (), "?_"
            is_whole = name is not None and term is None
            pattern = _union(_ways_but_by_relation(*terms)) if is_whole else graph_pattern(*terms)
            for s, p, o, g in self._select(f"?s ?p ?o ?g {pattern}"):
                yield Quad(s, term or p, o, name or g)
            if name and is_whole:
                yield from self._relations(name)

    def _relations(self, graph: NamedNode) -> Iterator[Quad]:
        """All that the fourth rule puts in a graph. Sets are ten times quicker than a look-up for each."""
        rules = self._select(f"?p ?origin {{ GRAPH {graph} {{ ?p {_HOLDS} ?origin }} }}")
        origins = {term: origin for term, origin in rules if str(term) in _RELATIONS}
        listed = {quad.subject for quad in self.triples(None, SKG.placeKind)} if origins else set()
        for term, origin in origins.items():
            repeats = set(map(tuple, self._select(f"?s ?o {{ GRAPH ?g {{ ?s {term} ?o }} }}")))
            of_listed = origin == SKG.gazetteer
            for s, o in self._select(f"?s ?o {{ ?s {term} ?o }}"):
                if (s in listed and o in listed) == of_listed and (s, o) not in repeats:
                    yield Quad(s, term, o, graph)

    def _select(self, query: str) -> QuerySolutions:
        solutions = self.store.query(f"SELECT {query}")
        assert isinstance(solutions, QuerySolutions)
        return solutions

    @cached_property
    def whole(self) -> Store:
        """The ``copy`` of all, which is made once."""
        return self.copy()

    def copy(
        self, *, graphs: Sequence[NamedNode] | None = None, terms: Sequence[NamedNode] | None = None
    ) -> Store:
        """A store in memory, each triple in its named graph alone: all, or of some graphs or properties."""
        copy = Store()
        for graph, term in product([None] if graphs is None else graphs, [None] if terms is None else terms):
            copy.bulk_extend(self.quads(graph, term))
        for graph in self.graphs() if terms is not None else ():
            copy.add_graph(graph)
        return copy
