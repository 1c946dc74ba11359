"""The structure of a query. ``str`` of any node is SPARQL again.

A term is its text: ``?name``, an absolute ``<iri>``, or a literal. Blank nodes in patterns, and the
steps of sequence paths, become variables of their own; ``SELECT *`` is spelled out, to leave those out.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import Any

__all__ = [
    "Bind",
    "Clause",
    "Element",
    "Filter",
    "Group",
    "Node",
    "Path",
    "Pattern",
    "Query",
    "Select",
    "Union",
    "Values",
    "Words",
    "always_bound",
    "calls_service",
    "in_scope",
    "is_variable",
    "joins",
    "mapped",
    "mentioned",
    "outermost_groups",
    "terms",
    "transformed",
    "walk",
]


def is_variable(term: object) -> bool:
    """Whether a term is a variable."""
    return isinstance(term, str) and term.startswith("?")


@dataclass(frozen=True, slots=True)
class Path:
    """A property path. ``operator`` is one of ``/ | ^ ! * + ?``."""

    operator: str
    parts: tuple["Path | str", ...]

    def __str__(self) -> str:
        if self.operator == "!":
            return "!(" + "|".join(map(str, self.parts)) + ")"
        parts = [part if isinstance(part, str) else f"({part})" for part in self.parts]
        if self.operator in "/|":
            return self.operator.join(parts)
        return f"^{parts[0]}" if self.operator == "^" else parts[0] + self.operator


@dataclass(frozen=True, slots=True)
class Pattern:
    """A triple pattern, or a path between two terms."""

    subject: str
    predicate: Path | str
    object: str

    def __str__(self) -> str:
        return f"{self.subject} {self.predicate} {self.object} ."


@dataclass(frozen=True, slots=True)
class Words:
    """Terminals whose structure does not matter here, and the groups of any EXISTS among them."""

    parts: tuple["str | Group", ...] = ()

    def __str__(self) -> str:
        # The engine allows no space between some functions, such as COALESCE, and their brackets.
        return "".join("(" if part == "(" else f" {part}" for part in self.parts).lstrip()


@dataclass(frozen=True, slots=True)
class Filter:
    """A FILTER."""

    condition: Words

    def __str__(self) -> str:
        return f"FILTER {self.condition}"


@dataclass(frozen=True, slots=True)
class Bind:
    """A BIND. ``assignment`` runs from its opening bracket to the closing one."""

    assignment: Words

    @property
    def variable(self) -> str:
        """The variable that is assigned."""
        return str(self.assignment.parts[-2])

    def __str__(self) -> str:
        return f"BIND {self.assignment}"


@dataclass(frozen=True, slots=True)
class Values:
    """Inline data. A cell may be ``UNDEF``."""

    variables: tuple[str, ...]
    rows: Sequence[tuple[str, ...]]

    def __str__(self) -> str:
        rows = "".join(f"({' '.join(row)})" for row in self.rows)
        return f"VALUES ({' '.join(self.variables)}) {{{rows}}}"


@dataclass(frozen=True, slots=True)
class Group:
    """What stands between braces."""

    elements: tuple["Element", ...]

    def __str__(self) -> str:
        return "{\n" + "\n".join(map(str, self.elements)) + "\n}"


@dataclass(frozen=True, slots=True)
class Union:
    """Alternatives."""

    groups: tuple[Group, ...]

    def __str__(self) -> str:
        return " UNION ".join(map(str, self.groups))


@dataclass(frozen=True, slots=True)
class Clause:
    """A group after OPTIONAL, MINUS or LATERAL, or after GRAPH or SERVICE and its ``term``."""

    keyword: str
    group: Group
    term: str = ""

    def __str__(self) -> str:
        return f"{self.keyword} {self.term} {self.group}"


@dataclass(frozen=True, slots=True)
class Select:
    """A sub-query, or the body of a query of any form: ``head`` starts with the form's keyword."""

    head: Words
    where: Group
    modifiers: Words = Words()
    values: Values | None = None

    @classmethod
    def of(cls, variables: Iterable[str], *elements: "Element", distinct: bool = False) -> "Select":
        """A plain projection of ``elements``."""
        head = ("SELECT", "DISTINCT") if distinct else ("SELECT",)
        return cls(Words((*head, *(tuple(variables) or "*"))), Group(elements))

    @property
    def selects_all(self) -> bool:
        """Whether it is SELECT * or DESCRIBE *."""
        return self.head.parts[-1] == "*"

    @property
    def columns(self) -> list[str]:
        """The variables that it projects, in order; for ``*``, those in scope by name."""
        if self.selects_all:
            return sorted(in_scope(self.where) | set(self.values.variables if self.values else ()))
        found, depth, previous = [], 0, ""
        for part in filter(lambda part: isinstance(part, str), self.head.parts):
            depth += (part == "(") - (part == ")")
            if is_variable(part) and (depth == 0 or previous == "AS"):
                found.append(str(part))
            previous = str(part)
        return found

    def __str__(self) -> str:
        return f"{self.head} WHERE {self.where} {self.modifiers} {self.values or ''}"


Element = Pattern | Filter | Bind | Values | Group | Union | Clause | Select
Node = Element | Words | Path


@dataclass(frozen=True, slots=True)
class Query:
    """A whole query. Its dataset clauses are kept apart from its body."""

    body: Select
    default_graphs: tuple[str, ...]
    named_graphs: tuple[str, ...]
    base: str | None
    hidden: str
    """What the names of variables that the query's author did not write begin with."""

    @property
    def form(self) -> str:
        """SELECT, ASK, CONSTRUCT or DESCRIBE."""
        return str(self.body.head.parts[0])


_CHILDREN: dict[type, Callable[[Any], Iterable[Node | str | None]]] = {
    Pattern: attrgetter("subject", "predicate", "object"),
    Words: attrgetter("parts"),
    Path: attrgetter("parts"),
    Group: attrgetter("elements"),
    Union: attrgetter("groups"),
    Filter: lambda node: (node.condition,),
    Bind: lambda node: (node.assignment,),
    Values: attrgetter("variables"),
    Clause: attrgetter("term", "group"),
    Select: attrgetter("head", "where", "modifiers", "values"),
}


def _unfolded(node: Node) -> tuple[list[Node], set[str]]:
    nodes, words = [node], set()
    for inner in nodes:  # The list grows as it is read.
        for child in _CHILDREN[type(inner)](inner):
            if isinstance(child, str):
                words.add(child)
            elif child is not None:
                nodes.append(child)
    return nodes, words


def walk(node: Node) -> list[Node]:
    """A node and all the nodes in it."""
    return _unfolded(node)[0]


def outermost_groups(node: Node) -> Iterator[Group]:
    """The groups in a node that lie in no other of its groups."""
    for child in _CHILDREN[type(node)](node):
        if isinstance(child, Group):
            yield child
        elif child is not None and not isinstance(child, str):
            yield from outermost_groups(child)


def mapped(element: Element, group: Callable[[Group], Group]) -> Element:
    """An element with each of its outermost groups changed by ``group``."""

    def words(inner: Words) -> Words:
        return Words(tuple(group(part) if isinstance(part, Group) else part for part in inner.parts))

    match element:
        case Group():
            return group(element)
        case Union(groups):
            return Union(tuple(map(group, groups)))
        case Clause():
            return replace(element, group=group(element.group))
        case Filter(inner) | Bind(inner):
            return type(element)(words(inner))
        case Select(head, where, modifiers, values):
            return Select(words(head), group(where), words(modifiers), values)
    return element


def transformed(select: Select, change: Callable[[Element], Element]) -> Select:
    """A query with each element changed, innermost first. What is sent to a SERVICE stays as written."""

    def group(inner: Group) -> Group:
        return Group(tuple(e if _is_service(e) else change(mapped(e, group)) for e in inner.elements))

    changed = mapped(select, group)
    assert isinstance(changed, Select)
    return changed


def _is_service(node: Node) -> bool:
    return isinstance(node, Clause) and node.keyword.startswith("SERVICE")


def terms(node: Node) -> set[str]:
    """The terms and words in a node, but for the cells of inline data."""
    return _unfolded(node)[1]


def mentioned(node: Node) -> set[str]:
    """The variables that appear anywhere in a node."""
    return {term for term in terms(node) if term[:1] == "?"}


def calls_service(node: Node) -> bool:
    """Whether a node holds a SERVICE clause."""
    return any(map(_is_service, walk(node)))


def joins(element: Element) -> bool:
    """Whether every solution of a group extends a solution of this element of it."""
    return (
        element.keyword == "GRAPH" if isinstance(element, Clause) else not isinstance(element, Filter | Bind)
    )


def in_scope(element: Element) -> set[str]:
    """The variables that an element may bind (SPARQL 1.1 Query Language, section 18.2.1)."""
    match element:
        case Pattern() | Values():
            return mentioned(element)
        case Bind():
            return {element.variable}
        case Filter() | Clause("MINUS"):
            return set()
        case Clause():
            return in_scope(element.group) | set(filter(is_variable, [element.term]))
        case Group(parts) | Union(parts):
            return set().union(*map(in_scope, parts))
        case Select():
            return set(element.columns)


def always_bound(*elements: Element) -> set[str]:
    """Variables that every solution of these elements, taken together, binds."""
    found: set[str] = set()
    for element in elements:
        match element:
            case Pattern():
                found |= mentioned(element)
            case Values(variables, rows):
                found.update(v for i, v in enumerate(variables) if all(row[i] != "UNDEF" for row in rows))
            case Group(inner) | Clause("GRAPH" | "LATERAL", Group(inner)):
                found |= always_bound(*inner)
            case Bind(Words(("(", str(value), "AS", str(variable), ")"))):
                if value in found or not is_variable(value):
                    found.add(variable)
            case Union(groups):
                found |= set.intersection(*map(always_bound, groups))
            case Select():
                found |= always_bound(element.where) & in_scope(element)
    return found
