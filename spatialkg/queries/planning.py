"""Orders a query's joins by what is known of the vocabulary, and pins that order with LATERAL.

The engine keeps no statistics: to it ``?f skg:anchor skg:after`` looks as selective as
``?e rdfs:label "Amina"``, and on a large store the wrong start costs seconds.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from spatialkg.ontology.properties import PROPERTIES
from spatialkg.ontology.terms import DCTERMS, PROV, RDF, RDFS, SKG, SKOS
from spatialkg.queries.sparql.tree import (
    Bind,
    Clause,
    Element,
    Filter,
    Group,
    Path,
    Pattern,
    Select,
    Union,
    Values,
    Words,
    always_bound,
    in_scope,
    is_variable,
    joins,
    mentioned,
    terms,
)

__all__ = ["is_broad", "planned"]

_MANY = 1e5
_SCAN = 1e7
_IN_A_GRAPH = 1e3
_APART = 10
"""How much dearer a pattern is that shares no variable with those before it."""
_MOST_JOINS = 60
"""Larger groups are left to the engine."""

_SUBJECTS_PER_OBJECT = {
    str(name): count
    for count, names in {
        3: (RDFS.label, SKOS.altLabel, SKOS.hiddenLabel, DCTERMS.identifier, SKG.gazref),
        10: (SKG.entity, SKG.event, SKG.subject, SKG.document, PROV.wasDerivedFrom),
        1e3: (SKG.placeKind, SKG.disputed),
        _MANY: (
            RDF.type,
            SKG.stance,
            SKG.anchor,
            SKG.certainty,
            SKG.origin,
            SKG.source,
            SKG.rcc8,
            SKG.linkType,
            SKG.placeType,
        ),
    }.items()
    for name in names
}
_OBJECTS_PER_SUBJECT = dict.fromkeys(map(str, (*PROPERTIES, SKG.mentions)), 20)


def planned(select: Select) -> Select:
    """A query that has the same solutions."""
    return replace(select, where=_group(select.where, set()))


def is_broad(group: Group) -> bool:
    """Whether a group has no selective pattern to start from."""
    return not any(map(joins, group.elements)) or _cost(group, set()) >= _MANY


def _group(group: Group, outer: set[str]) -> Group:
    """``outer`` holds the variables that the engine is likely to have bound when it comes to the group."""
    if len(group.elements) > _MOST_JOINS:
        return group
    done: list[Element] = []
    bound, scope = set(outer), set[str]()
    is_plain = True  # Whether what is done gives the same solutions if it is evaluated twice.
    filters = [element for element in group.elements if isinstance(element, Filter)]
    for is_join, run in groupby((e for e in group.elements if not isinstance(e, Filter)), key=joins):
        for element in _ordered(list(run), bound) if is_join else run:
            if isinstance(element, Values) and (test := _as_filter(element, always_bound(*done))):
                filters.append(test)
                continue
            if is_plain and isinstance(element, Union) and _is_partly_substitutable(element, scope):
                # Joins distribute over unions, so the branches that can be looked up need not be scanned.
                branches = (Group((*done, _placed(group, bound, scope))) for group in element.groups)
                done = [Union(tuple(branches))]
            else:
                done.append(_placed(element, bound, scope) if scope else _inside(element, bound))
            is_plain &= isinstance(element, Pattern | Values)
            scope |= in_scope(element)
            bound |= always_bound(*done[-2:])
    return Group((*done, *(_inside(test, bound) for test in filters)))


def _placed(element: Element, bound: set[str], scope: set[str]) -> Element:
    """An element after others that bind ``scope``: looked up for each solution, where that is sound."""
    match element:
        case Select() | Group((Select(),)) | Clause("MINUS"):
            return _inside(element, set())
        case Clause("OPTIONAL", Group(elements)):
            # Its own filters see the solution that it extends, here as in LATERAL.
            core = Group(tuple(inner for inner in elements if not isinstance(inner, Filter)))
        case _:
            core = Group((element,))
    if isinstance(element, Bind) or _cost(core, bound) >= _SCAN or not _substitutable(core, scope):
        return element
    return Clause("LATERAL", Group((_inside(element, bound),)))


def _inside(element: Element, bound: set[str]) -> Element:
    match element:
        case Group():
            return _group(element, bound)
        case Union(groups):
            return Union(tuple(_group(group, bound) for group in groups))
        case Select():
            return planned(element)
        case Clause("OPTIONAL" | "MINUS" | "GRAPH", group):
            return replace(element, group=_group(group, bound))
        case Filter(Words(parts)):
            return Filter(Words(tuple(_group(p, bound) if isinstance(p, Group) else p for p in parts)))
    return element


def _ordered(run: list[Element], bound: set[str]) -> Iterator[Element]:
    """The cheapest element next, each time. The caller adds to ``bound`` as it goes."""
    names = [mentioned(element) for element in run]
    while run:
        costs = [
            _cost(e, bound) * (_APART if bound.isdisjoint(n) else 1) for e, n in zip(run, names, strict=True)
        ]
        cheapest = costs.index(min(costs))
        del names[cheapest]
        yield run.pop(cheapest)


def _cost(element: Element, bound: set[str]) -> float:
    """About how many solutions an element has for each binding of ``bound``."""
    match element:
        case Pattern(subject, predicate, value):
            start, end = (not is_variable(term) or term in bound for term in (subject, value))
            names = terms(predicate) if isinstance(predicate, Path) else {predicate}
            if start and end:
                return 0.5
            if start:
                return max(20 if is_variable(name) else _OBJECTS_PER_SUBJECT.get(name, 1) for name in names)
            return max(_SUBJECTS_PER_OBJECT.get(name, 50) for name in names) if end else _SCAN
        case Values(variables, rows):
            return 0.1 if bound.issuperset(variables) else len(rows)
        case Clause("GRAPH", group, term) if term in bound:
            return min(_cost(group, bound), _IN_A_GRAPH)
        case Group(elements) | Clause("GRAPH", Group(elements)):
            return min((_cost(inner, bound) for inner in elements if joins(inner)), default=1)
        case Union(groups):
            return max(_cost(group, bound) for group in groups)
        case Select():
            return _cost(element.where, set())
    return _SCAN


def _substitutable(element: Element, outer: set[str]) -> bool:
    """Whether joining an element is the same as evaluating it with the values of ``outer`` put in."""
    match element:
        case Pattern():
            return True
        case Values(variables, rows):
            return outer.isdisjoint(variables) and len(rows) < _MOST_JOINS
        case Union(groups):
            return all(_substitutable(group, outer) for group in groups)
        case Group(elements) | Clause("GRAPH", Group(elements)):
            return all(_harmless(inner, elements[:index], outer) for index, inner in enumerate(elements))
    return False


def _is_partly_substitutable(union: Union, outer: set[str]) -> bool:
    """Whether some branches could be looked up by the values of ``outer``, and others could not."""
    branches = [group for group in union.groups if _substitutable(group, outer)]
    return len(branches) < len(union.groups) and any(outer & mentioned(group) for group in branches)


def _harmless(element: Element, before: Sequence[Element], outer: set[str]) -> bool:
    if isinstance(element, Filter | Bind):
        return outer & mentioned(element) <= always_bound(*before)
    if isinstance(element, Clause) and element.keyword == "OPTIONAL":
        return outer & mentioned(element) <= always_bound(*before) and _substitutable(element.group, outer)
    return _substitutable(element, outer)


def _as_filter(values: Values, bound: set[str]) -> Filter | None:
    """A few values for a variable that is already bound, as the test that they amount to."""
    cells = [row[0] for row in values.rows if row]
    if len(values.variables) != 1 or values.variables[0] not in bound or not 0 < len(cells) < _MOST_JOINS:
        return None
    # Other cells can be two spellings of one term, and a repeated row repeats a solution.
    if len(set(cells)) < len(cells) or not all(
        c[0] == "<" or (c[0] == c[-1] == '"' and "\\" not in c) for c in cells
    ):
        return None
    return Filter(
        Words(("(", " || ".join(f"sameTerm({values.variables[0]}, {cell})" for cell in cells), ")"))
    )
