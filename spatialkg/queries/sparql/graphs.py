"""``GRAPH ?g`` as SPARQL defines it: the group is evaluated in each named graph, and the results are united.

The engine instead hands ``?g`` down to each triple pattern. That is quicker, and the same unless a
sub-select hides the variable, no pattern binds it, or it makes MINUS or OPTIONAL share a variable.
"""

from collections.abc import Callable, Sequence
from itertools import takewhile

from spatialkg.files.limits import Limit
from spatialkg.queries.sparql.tree import (
    Clause,
    Element,
    Group,
    Pattern,
    Select,
    Union,
    Values,
    always_bound,
    in_scope,
    is_variable,
    transformed,
    walk,
)

__all__ = ["graph_by_graph"]

_COPIES = Limit(100_000_000, "characters", "a GRAPH ?g with a sub-select, repeated for every graph,")
_BRANCHES = 50
"""Alternatives are nested by so many, since the engine recurses along a chain of them."""


def graph_by_graph(select: Select, named_graphs: Callable[[], Sequence[str]]) -> Select:
    """A query in which each GRAPH clause that the engine would get wrong is spelled out for every graph."""

    def spelled_out(element: Element) -> Element:
        if not (isinstance(element, Clause) and _is_misread(element)):
            return element
        graphs, variable = named_graphs(), (element.term,)
        _COPIES.check(len(graphs) * len(str(element)))
        groups = [Group((Clause("GRAPH", element.group, g), Values(variable, [(g,)]))) for g in graphs]
        while len(groups) > 1:
            starts = range(0, len(groups), _BRANCHES)
            groups = [Group((Union(tuple(groups[i : i + _BRANCHES])),)) for i in starts]
        return groups[0] if groups else Values(tuple(sorted(in_scope(element))), [])

    misread = any(isinstance(node, Clause) and _is_misread(node) for node in walk(select))
    return transformed(select, spelled_out) if misread else select


def _is_misread(clause: Clause) -> bool:
    if clause.keyword != "GRAPH" or not is_variable(clause.term):
        return False
    groups = (node for node in walk(clause.group) if isinstance(node, Group))
    return any(_leaves_graph_open(group) or _shares_by_graph(group, clause.term) for group in groups)


def _leaves_graph_open(group: Group) -> bool:
    """Whether it makes solutions of something else before a triple pattern has bound the graph."""
    leading = list(takewhile(lambda e: not isinstance(e, Clause) or e.keyword == "GRAPH", group.elements))
    kinds = set(map(type, leading))
    return Pattern not in kinds and not kinds.isdisjoint({Select, Values, Clause})


def _shares_by_graph(group: Group, variable: str) -> bool:
    """Whether a MINUS or an OPTIONAL would be changed by having the graph's variable on both sides."""
    for index, element in enumerate(group.elements):
        if isinstance(element, Clause) and element.keyword in ("MINUS", "OPTIONAL"):
            shared = always_bound(element.group) & always_bound(*group.elements[:index])
            if variable in in_scope(element.group) or (element.keyword == "MINUS" and not shared):
                return True
    return False
