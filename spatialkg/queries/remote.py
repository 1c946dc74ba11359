"""Runs a query at a triplestore."""

import itertools
from collections.abc import Iterator
from dataclasses import replace

from pyoxigraph import QueryResultsFormat, RdfFormat, Store, parse_query_results

from spatialkg.errors import InputError
from spatialkg.kg.naming import DEFAULT_BASE, checked_base
from spatialkg.kg.remote.endpoint import Endpoint
from spatialkg.ontology.terms import PREFIXES, SKG
from spatialkg.queries.engine import Outcome
from spatialkg.queries.entailment.demand import Entailment, entailed_terms, spelled_out
from spatialkg.queries.evaluate import Execution
from spatialkg.queries.formats import solutions_of
from spatialkg.queries.sparql.parser import parse_query
from spatialkg.queries.sparql.tree import (
    Clause,
    Element,
    Filter,
    Group,
    Pattern,
    Select,
    Words,
    mapped,
    terms,
)

__all__ = ["ask_remotely"]

_AS_WRITTEN = "a triplestore answers from its own default graph, and from stored triples alone"


def ask_remotely(
    url: str, text: str, *, scoped: bool = False, base: str | None = None, entailment: str = Entailment.ASKED
) -> Execution:
    """Run a query, with the usual prefixes, at a SPARQL endpoint, and read all of its answer.

    If ``scoped``, each triple pattern is matched in the graphs that ``push`` made under ``base``,
    whatever the store's default graph is. That suits the named queries, which have no ``*`` or ``+`` paths.

    Raises:
        InputError: The query needs the reasoner, and ``entailment`` is not "none".
        RemoteError: The endpoint fails, or its answer is incomplete.
    """
    base = checked_base(base or DEFAULT_BASE)
    query = parse_query(text, {**PREFIXES, "graph": f"{base}graph/"})
    needed = terms(query.body) & {str(SKG.relation)}
    if entailment != Entailment.NONE:
        needed |= entailed_terms(query)
    if needed:
        raise InputError(
            f"this query needs spatialkg's reasoner for {min(needed)}, which a triplestore lacks, so its "
            "answer would be short. Run it with --store, or ask 'spatialkg serve'"
            + (str(SKG.relation) not in needed)
            * "; after 'push --closure', add --entailment none"
        )
    fresh = (f"{query.hidden}g{number}" for number in itertools.count())
    body = _prepared(query.body, base if scoped else None, fresh, query.hidden)
    assert isinstance(body, Select)
    endpoint = Endpoint(url, query.default_graphs, query.named_graphs)
    return Execution(_outcome(endpoint, query.form, body), () if scoped else (_AS_WRITTEN,))


def _prepared(element: Element, base: str | None, fresh: Iterator[str], hidden: str) -> Element:
    if isinstance(element, Pattern) and base:
        if (plain := spelled_out(element, fresh)) != element:
            return _prepared(plain, base, fresh, hidden)
        graph = next(fresh)
        ours = Filter(Words((f'(STRSTARTS(STR({graph}), "{base}"))',)))
        return Group((Clause("GRAPH", Group((element,)), graph), ours))
    element = mapped(element, lambda inner: _prepared(inner, base, fresh, hidden))
    return element.hiding(hidden) if isinstance(element, Select) else element


def _outcome(endpoint: Endpoint, form: str, body: Select) -> Outcome:
    if form == "ASK":
        return parse_query_results(str(endpoint.ask(str(body))).lower(), QueryResultsFormat.TSV)
    variables = [name[1:] for name in body.columns]
    if form == "SELECT" and not body.values and terms(body.modifiers).isdisjoint({"LIMIT", "OFFSET"}):
        words = body.modifiers.parts
        cut = words.index("ORDER") if "ORDER" in words else len(words)
        unordered = replace(body, modifiers=Words(words[:cut]))
        return solutions_of(
            variables, endpoint.select_all(str(unordered), variables, str(Words(words[cut:])))
        )
    if form == "SELECT":
        rows = endpoint.select(str(body), variables)
        if len(rows) < endpoint.count(str(body)):
            raise endpoint.connection.error(
                f"cut the answer at {len(rows):,} rows; without LIMIT it is paged"
            )
        return solutions_of(variables, rows)
    graph = Store()
    try:
        graph.load(endpoint.turtle(str(body)), RdfFormat.TURTLE)
    except SyntaxError as error:
        raise endpoint.connection.error(f"does not answer in Turtle: {error}") from error
    return graph.query("CONSTRUCT WHERE { ?s ?p ?o }")
