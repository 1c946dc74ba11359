"""Runs a query at a triplestore."""

import itertools
from collections.abc import Iterator
from dataclasses import replace

from pyoxigraph import QueryResultsFormat, parse_query_results

from spatialkg.errors import InputError
from spatialkg.kg.identifiers import DEFAULT_BASE, checked_base
from spatialkg.kg.remote.endpoint import Endpoint
from spatialkg.kg.remote.push import check_base
from spatialkg.ontology.terms import DCTERMS, PROV, QUERY_PREFIXES, SKG, TIME
from spatialkg.queries.engine import Outcome
from spatialkg.queries.entailment.demand import EntailmentMode, entailed_terms
from spatialkg.queries.evaluate import Execution
from spatialkg.queries.formats import solutions_of
from spatialkg.queries.sparql.parser import parse_query
from spatialkg.queries.sparql.paths import spelled_out
from spatialkg.queries.sparql.tree import (
    Clause,
    Element,
    Filter,
    Group,
    Path,
    Pattern,
    Select,
    Words,
    mapped,
    terms,
    walk,
)

__all__ = ["ask_remotely"]

_AS_WRITTEN = "a triplestore answers from its own default graph, and from stored triples alone"

_STEPS = 2
"""With more, Virtuoso refuses the SQL that it makes of the query ``why``."""
_CUT_SHORT = f"a triplestore follows premises for {_STEPS} steps, so some may be missing"

_DETAILS = {
    *map(
        str,
        (
            SKG.anchor,
            SKG.certainty,
            SKG.event,
            SKG.origin,
            SKG.rcc8,
            SKG.quote,
            SKG.document,
            SKG.speaker,
            SKG.stance,
        ),
    ),
    *map(str, (TIME.hasTime, TIME.hasBeginning, TIME.hasEnd, TIME.inXSDDateTime)),
    *map(str, (DCTERMS.identifier, PROV.wasDerivedFrom)),
}
"""Properties of nodes that are already known to be ours. Each test of a graph slows Virtuoso's planner."""


def ask_remotely(
    url: str,
    text: str,
    *,
    scoped: bool = False,
    base: str | None = None,
    entailment: str = EntailmentMode.ASKED,
) -> Execution:
    """Run a query, with the usual prefixes, at a SPARQL endpoint, and read all of its answer.

    If ``scoped``, each triple pattern is matched in the graphs that ``push`` made under ``base``,
    whatever the store's default graph is. That suits the named queries. A ``+`` path may lead from one graph
    to another, so it is followed for only a few steps, and a notice says so.

    Raises:
        InputError: The query needs the reasoner, and ``entailment`` is not "none".
        RemoteError: The endpoint fails, has nothing under ``base``, or gives an incomplete answer.
    """
    base = checked_base(base or DEFAULT_BASE)
    query = parse_query(text, {**QUERY_PREFIXES, "graph": f"{base}graph/"})
    if query.form not in ("SELECT", "ASK") or (query.form == "ASK" and query.body.modifiers.parts):
        raise InputError("only SELECT and plain ASK are sent: a store can cut other answers short unnoticed")
    needed = terms(query.body) & {str(SKG.relation)}
    if entailment != EntailmentMode.NONE:
        needed |= entailed_terms(query)
    if needed:
        raise InputError(
            f"this query needs spatialkg's reasoner for {min(needed)}, which a triplestore lacks, so its "
            "answer would be short. Run it with --store, or ask 'spatialkg serve'"
            + (str(SKG.relation) not in needed)
            * "; after 'push --closure', add --entailment none"
        )
    fresh = (f"{query.hidden}g{number}" for number in itertools.count())
    body = mapped(query.body, lambda group: _within_pushed(group, base, fresh)) if scoped else query.body
    assert isinstance(body, Select)
    named = {*(term.strip("<>") for term in terms(query.body)), *query.default_graphs, *query.named_graphs}
    if scoped or any(iri.startswith(f"{base}graph/") for iri in named):
        check_base(Endpoint(url), base)
    endpoint = Endpoint(url, query.default_graphs, query.named_graphs)
    notices = (_CUT_SHORT,) * any(map(_repeats, walk(query.body))) if scoped else (_AS_WRITTEN,)
    return Execution(_outcome(endpoint, query.form, body), notices)


def _within_pushed(group: Group, base: str, fresh: Iterator[str]) -> Group:
    """A group whose triple patterns are each matched in any graph under ``base``."""
    elements: list[Element] = []
    tests = []
    for element in (
        spelled_out(_unrolled(e), fresh) if isinstance(e, Pattern) else e for e in group.elements
    ):
        if isinstance(element, Pattern):
            graph = next(fresh)
            elements.append(Clause("GRAPH", Group((element,)), graph))
            if element.predicate not in _DETAILS:
                tests.append(f'STRSTARTS(STR({graph}), "{base}")')
        else:
            elements.append(mapped(element, lambda inner: _within_pushed(inner, base, fresh)))
    if tests:
        elements.append(Filter(Words((f"({' && '.join(tests)})",))))
    return Group(tuple(elements))


def _repeats(element: object) -> bool:
    return (
        isinstance(element, Pattern)
        and isinstance(element.predicate, Path)
        and element.predicate.operator == "+"
    )


def _unrolled(pattern: Pattern) -> Pattern:
    """``p+`` as ``p|p/p|...``."""
    if not (isinstance(path := pattern.predicate, Path) and _repeats(pattern)):
        return pattern
    runs = (Path("/", path.parts * length) for length in range(1, _STEPS + 1))
    return replace(pattern, predicate=Path("|", tuple(runs)))


def _outcome(endpoint: Endpoint, form: str, body: Select) -> Outcome:
    if form == "ASK":  # Asked as SELECT, since Virtuoso answers ASK in a form of its own.
        found = endpoint.select(
            str(replace(body, head=Words(("SELECT (1 AS ?anyRow)",)), modifiers=Words(("LIMIT 1",)))), ()
        )
        return parse_query_results("true" if found else "false", QueryResultsFormat.TSV)
    variables = [name[1:] for name in body.columns]
    if body.values or not terms(body.modifiers).isdisjoint({"LIMIT", "OFFSET"}):
        rows = endpoint.select(str(body), variables)
        if len(rows) < endpoint.count(str(body)):
            raise endpoint.connection.error(
                f"cut the answer at {len(rows):,} rows; without LIMIT it is paged"
            )
        return solutions_of(variables, rows)
    words = body.modifiers.parts
    cut = words.index("ORDER") if "ORDER" in words else len(words)
    unordered = replace(body, modifiers=Words(words[:cut]))
    return solutions_of(variables, endpoint.select_all(str(unordered), variables, str(Words(words[cut:]))))
