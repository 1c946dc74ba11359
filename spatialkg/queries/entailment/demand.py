"""Which parts of a query could match an unstored triple. Nothing here reads the store."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from enum import StrEnum, auto

from spatialkg.ontology.terms import GEOF, SKG
from spatialkg.queries.entailment.unstored import FACT_PROPERTIES, RELATIONS
from spatialkg.queries.sparql.parser import RDF_TYPE
from spatialkg.queries.sparql.tree import (
    Bind,
    Clause,
    Element,
    Filter,
    Group,
    Path,
    Pattern,
    Query,
    Select,
    Union,
    Values,
    Words,
    is_variable,
    mentioned,
    terms,
    walk,
)

__all__ = [
    "AGGREGATES",
    "EntailmentMode",
    "could_match",
    "description",
    "entailed_terms",
    "inventories",
    "needs_fact",
    "rows_that_suffice",
    "stored_nodes",
]

AGGREGATES = frozenset({"GROUP", "COUNT", "SUM", "MIN", "MAX", "AVG", "SAMPLE", "GROUP_CONCAT"}) | {
    str(GEOF[f"agg{name}"])
    for name in ("BoundingBox", "BoundingCircle", "Centroid", "ConcaveHull", "ConvexHull", "Union")
}


class EntailmentMode(StrEnum):
    """Which patterns see the triples that are entailed but not stored."""

    ASKED = auto()
    """All but those that only take stock of the store, such as a lone ``?s ?p ?o``."""
    ALL = auto()
    NONE = auto()


def _operators(path: Path) -> set[str]:
    return {node.operator for node in walk(path) if isinstance(node, Path)}


def could_match(pattern: Pattern) -> bool:
    """Whether a pattern, taken alone, could match an unstored triple."""
    predicate = pattern.predicate
    if isinstance(predicate, Path):
        return "!" in _operators(predicate) or not terms(predicate).isdisjoint({*RELATIONS, *FACT_PROPERTIES})
    if not pattern.object.startswith(("?", "<")):
        return False
    if predicate in FACT_PROPERTIES:
        values = FACT_PROPERTIES[predicate]
        return values is None or is_variable(pattern.object) or pattern.object in values
    return is_variable(predicate) or predicate in RELATIONS


def needs_fact(pattern: Pattern) -> bool:
    """Whether a pattern can match unstored triples only if its subject is an unstored fact."""
    if isinstance(pattern.predicate, Path):
        return _operators(pattern.predicate).isdisjoint("!^") and terms(pattern).isdisjoint(RELATIONS)
    return pattern.predicate in FACT_PROPERTIES


def stored_nodes(elements: Iterable[Element], *, complete: bool = False) -> set[str]:
    """Terms that cannot be unstored facts in a solution of these elements.

    If the elements are ``complete``, their patterns are known to match only stored triples.
    """
    found = set()
    for element in elements:
        match element:
            case Pattern(subject, str(predicate), value):
                found.add(value)
                if complete or predicate in RELATIONS or not could_match(element):
                    found.add(subject)
            case Group(inner) | Clause("GRAPH", Group(inner)):
                found |= stored_nodes(inner, complete=complete)
            case Union(groups):
                found |= set.intersection(*(stored_nodes([group], complete=complete) for group in groups))
    return found


def entailed_terms(query: Query) -> set[str]:
    """The terms by which a query asks outright for what is not stored."""
    rows = (row for node in walk(query.body) if isinstance(node, Values) for row in node.rows)
    return terms(query.body).union(*rows) & {
        *RELATIONS,
        *FACT_PROPERTIES.keys() - {RDF_TYPE},
        str(SKG.Absence),
    }


def description(query: Query) -> Select:
    """A DESCRIBE query as the CONSTRUCT that it amounts to, in a graph without blank nodes."""
    node, name, value = (f"{query.hidden}d{number}" for number in range(3))
    body = query.body
    solutions = Group((replace(body, head=Words(("SELECT", *(body.columns or "*")))),))
    listed = [str(term) for term in body.head.parts[1:] if term != "*"]
    ways = (Group((solutions, Bind(Words(("(", term, "AS", node, ")"))))) for term in listed)
    described = Select.of([node], Union(tuple(ways)), Filter(Words(("isIRI", "(", node, ")"))), distinct=True)
    triple = Pattern(node, name, value)
    return Select(Words(("CONSTRUCT", "{", str(triple), "}")), Group((Group((described,)), triple)))


def rows_that_suffice(query: Query) -> int | None:
    """How many solutions answer a query, if any that many will do, and more triples can only add to them."""
    body = query.body
    nodes = list(walk(body.where))
    if not terms(body).isdisjoint({"EXISTS", "RAND", *AGGREGATES}) or any(
        isinstance(node, Select) or (isinstance(node, Clause) and node.keyword != "GRAPH") for node in nodes
    ):
        return None
    match body.modifiers.parts:
        case () if query.form == "ASK":
            return 1
        case ("LIMIT", str(count)) if count.isdecimal() and len(count) < 10:
            return int(count)
    return None


def inventories(query: Query) -> set[Pattern]:
    """The patterns ``?s ?p ?o`` and ``?s a ?class`` that nothing else in the query points anywhere.

    They dump, count or sample the store, and over the quadratic closure would have no usable answer.
    """
    nodes = list(walk(query.body))
    kinds = {
        node: kind
        for node in nodes
        if isinstance(node, Pattern)
        and is_variable(kind := str(node.object if node.predicate == RDF_TYPE else node.predicate))
    }
    if not kinds or entailed_terms(query):
        return set()
    uses: Counter[str] = Counter()
    tested: set[str] = set()
    for node in nodes:
        if isinstance(node, Pattern | Values):
            uses.update(mentioned(node))
        elif isinstance(node, Filter | Bind):
            tested |= mentioned(node)
            if any(term.startswith("<") and term.endswith(">") for term in terms(node)):
                uses.update(mentioned(node))
    return {
        node
        for node, kind in kinds.items()
        if kind not in tested and uses[kind] == uses[node.subject] == uses[node.object] == 1
    }
