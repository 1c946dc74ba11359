"""GRAPH and FROM over a compact dataset, which holds the union of its graphs and implies their names."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from spatialkg.kg.compact import graph_pattern
from spatialkg.queries.sparql.paths import spelled_out
from spatialkg.queries.sparql.tree import (
    Clause,
    Element,
    Filter,
    Group,
    Node,
    Path,
    Pattern,
    Select,
    Words,
    always_bound,
    is_variable,
    joins,
    mapped,
    mentioned,
    terms,
    walk,
)

__all__ = ["needs_named_graphs", "properties_read", "without_graphs"]

Names = Sequence[str] | None
"""Some graphs, as terms; None for all."""


def needs_named_graphs(select: Select, *, has_dataset: bool) -> bool:
    """Whether a query cannot be rewritten: it repeats a path within some graphs, or describes from them."""
    if has_dataset:
        return select.head.parts[0] == "DESCRIBE" or _has_operator(select, "*+?")
    clauses = (node for node in walk(select) if isinstance(node, Clause) and node.keyword == "GRAPH")
    return any(_has_operator(clause, "*+?") for clause in clauses)


def properties_read(select: Select) -> set[str] | None:
    """The properties on whose triples alone the answer depends, if they can be listed."""
    nodes = walk(select)
    if select.head.parts[0] == "DESCRIBE" or _has_operator(select, "!"):
        return None
    if any(_reaches_any_node(node) for node in nodes if isinstance(node, Group)):
        return None
    predicates = (node.predicate for node in nodes if isinstance(node, Pattern))
    found = set().union(*(terms(each) if isinstance(each, Path) else {each} for each in predicates))
    return None if any(map(is_variable, found)) else found


def without_graphs(select: Select, default: Names, named: Names) -> Select:
    """A planned query, for the union of the graphs, that has the solutions of ``select`` on a dataset."""
    if default is None and not any(isinstance(n, Clause) and n.keyword == "GRAPH" for n in walk(select)):
        return select
    longest = max(map(len, mentioned(select)), default=0)
    rewriter = _Rewriter(f"?{'g' * longest}", named)
    changed = mapped(select, lambda group: rewriter.group(group, _ActiveGraph(None, default), set()))
    assert isinstance(changed, Select)
    return changed


def _has_operator(node: Node, operators: str) -> bool:
    return any(isinstance(inner, Path) and inner.operator in operators for inner in walk(node))


def _reaches_any_node(group: Group) -> bool:
    """Whether a group has a path that may be empty, and that none of its other patterns ties to a triple."""
    patterns = [element for element in group.elements if isinstance(element, Pattern)]
    loose = [{each.subject, each.object} for each in patterns if _has_operator(each, "*?")]
    tied = {end for each in patterns if not _has_operator(each, "*?") for end in (each.subject, each.object)}
    while joined := [ends for ends in loose if not ends.isdisjoint(tied)]:
        loose, tied = [ends for ends in loose if ends not in joined], tied.union(*joined)
    return bool(loose)


class _ActiveGraph(NamedTuple):
    term: str | None
    """That of a GRAPH clause; None for the default graph, which is the union of ``among``."""
    among: Names


@dataclass(frozen=True, slots=True)
class _Written(Pattern):
    """A pattern, and the SPARQL that stands for it."""

    text: str

    def __str__(self) -> str:
        return self.text


class _Rewriter:
    def __init__(self, spare: str, named: Names) -> None:
        self._fresh = (f"{spare}{number}" for number in itertools.count())
        self._named = named

    def group(self, group: Group, active: _ActiveGraph, outer: set[str]) -> Group:
        """``outer`` holds the variables that the engine will have bound when it comes to the group."""
        done: list[Element] = []
        first = next((e for e in group.elements if not isinstance(e, Filter)), None)
        if active.term and not (first and joins(first)):
            done.append(self._any_graph(active.term, active.among))
        bound = set(outer)
        for element in group.elements:
            is_looked_up = not joins(element) and not (
                isinstance(element, Clause) and element.keyword == "MINUS"
            )
            done.append(self._element(element, active, bound if is_looked_up else outer))
            bound |= always_bound(element) | ({active.term} if active.term else set())
        return Group(tuple(done))

    def _element(self, element: Element, active: _ActiveGraph, bound: set[str]) -> Element:
        match element:
            case Pattern() if active == (None, None):
                return element
            case Pattern(_, Path()):
                return self.group(Group((spelled_out(element, self._fresh),)), active, bound)
            case Pattern():
                text = self._text(element, active, bound)
                if not mentioned(element) and not is_variable(active.term):  # SELECT * must show no variable.
                    text = f"{{ FILTER EXISTS {text} }}"
                return _Written(element.subject, element.predicate, element.object, text)
            case Clause("GRAPH", group, term):
                return self.group(group, _ActiveGraph(term, self._named), bound)
            case Clause(keyword) if keyword.startswith("SERVICE"):
                return element
            case Select():
                bound = set()
        return mapped(element, lambda group: self.group(group, active, bound))

    def _text(self, pattern: Pattern, active: _ActiveGraph, bound: set[str]) -> str:
        graph, among = active
        if graph is None and among is not None and len(among) == 1:
            graph, among = among[0], None
        graph, ends = graph or next(self._fresh), (pattern.subject, pattern.object)

        def lookup(bound: set[str]) -> str:
            return graph_pattern(ends[0], str(pattern.predicate), ends[1], graph, bound, next(self._fresh))

        if among is None:
            return lookup(bound)
        if bound.isdisjoint(ends):
            return f"{{ {self._any_graph(graph, among)} LATERAL {lookup({*bound, graph})} }}"
        return f"{{ {lookup(bound)} {_is_among(graph, among)} }}"

    @staticmethod
    def _any_graph(term: str, among: Names) -> Group:
        return Group(
            (Clause("GRAPH", Group(()), term), *(() if among is None else (_is_among(term, among),)))
        )


def _is_among(term: str, graphs: Sequence[str]) -> Filter:
    return Filter(Words(("(", term, "IN", "(", ",".join(graphs), ")", ")")))
