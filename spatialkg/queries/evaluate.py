"""Evaluates a query over a store, with the triples that it entails but does not hold."""

import itertools
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache

from pyoxigraph import Literal, NamedNode, Store

from spatialkg.errors import InputError, SpatialKGError
from spatialkg.kg.compact import CompactDataset
from spatialkg.kg.snapshot import Snapshot
from spatialkg.ontology.terms import GEOF, SKG
from spatialkg.queries.engine import SERVICE_REFUSED, Dataset, Engine, Function, Outcome, graph_names
from spatialkg.queries.entailment.demand import EntailmentMode, description, entailed_terms, inventories
from spatialkg.queries.entailment.rewriting import rewrite
from spatialkg.queries.formats import abbreviated
from spatialkg.queries.geosparql.vocabulary import in_stored_terms
from spatialkg.queries.hints import hints, nearest_term
from spatialkg.queries.results import Result, collect
from spatialkg.queries.sparql.parser import parse_query
from spatialkg.queries.sparql.tree import Query, Select, calls_service, terms
from spatialkg.reason.calculus import RCC8

__all__ = ["Dataset", "EntailmentMode", "Execution", "evaluate", "execute"]

_STORED_ONLY = (
    "a pattern that nothing narrows, such as ?s ?p ?o, lists what is stored; "
    "entailment 'all' adds entailed disjointness and 'not there' facts"
)
_DESCRIBES_STORED = (
    "DESCRIBE lists what is stored; entailment 'all' adds entailed disjointness and 'not there' facts"
)


@dataclass(frozen=True, slots=True)
class Execution:
    """A running query: its outcome can be read once, on the thread that started it."""

    outcome: Outcome
    notices: tuple[str, ...] = ()
    store: Store | None = None
    """Where the places in the outcome can be looked up."""


def evaluate(
    snapshot: Snapshot,
    text: str,
    *,
    dataset: Dataset | None = None,
    allow_network: bool = False,
    entailment: str = EntailmentMode.ASKED,
) -> Result:
    """Answer a SPARQL query.

    Args:
        dataset: Takes the place of the query's FROM clauses.
        allow_network: Follow SERVICE, and fetch what FROM names if the store has no such graph.
        entailment: "asked", "all" or "none": see ``EntailmentMode``.

    Raises:
        InputError: The query is not valid, is an update, or would reach the network.
        LimitError: The query or its answer is past a limit.
    """
    with execute(snapshot, text, dataset=dataset, allow_network=allow_network, entailment=entailment) as run:
        return collect(run.outcome, run.notices)


@contextmanager
def execute(
    snapshot: Snapshot,
    text: str,
    *,
    dataset: Dataset | None = None,
    allow_network: bool = False,
    entailment: str = EntailmentMode.ASKED,
) -> Iterator[Execution]:
    """Like ``evaluate``, for a caller that streams the outcome. Leaving the block can still raise."""
    if entailment not in list(EntailmentMode):
        raise InputError(f"entailment must be one of {', '.join(EntailmentMode)}, not {entailment!r}")
    query = parse_query(text, snapshot.prefixes)
    if calls_service(query.body) and not allow_network:
        raise InputError(SERVICE_REFUSED)
    if dataset is None and (query.default_graphs or query.named_graphs):
        dataset = Dataset(query.default_graphs, query.named_graphs)
    failures: list[SpatialKGError] = []
    engine = Engine(
        _with_graphs(snapshot, dataset, allow_network) if dataset else snapshot.dataset,
        snapshot.prefixes,
        dataset,
        query.base,
        allow_network,
        _functions(snapshot, failures),
    )
    _add_geometry(engine, query.body)
    notices = hints(query.body, engine.store, snapshot)
    try:
        body = query.body
        if entailment != EntailmentMode.NONE:
            body, left_out = _entailed(query, engine, snapshot, entailment)
            notices += left_out
        outcome = engine.solve(body)
    except InputError:
        if not calls_service(query.body):
            engine.check(text)  # A syntax error should point at the author's lines, not the rewritten ones.
        raise
    try:
        yield Execution(outcome, notices, engine.store)
    except RuntimeError as error:
        raise InputError(f"the query cannot be evaluated: {error}") from error
    if failures:
        raise failures[0]


def _entailed(
    query: Query, engine: Engine, snapshot: Snapshot, entailment: str
) -> tuple[Select, tuple[str, ...]]:
    """A query's body that sees entailed triples, and a notice if a part of it sees only stored ones."""
    fresh = (f"{query.hidden}v{number}" for number in itertools.count())
    query = replace(query, body=in_stored_terms(query.body, engine.store, fresh))
    _add_geometry(engine, query.body)
    exempt = inventories(query) if entailment == EntailmentMode.ASKED else set()
    notices: tuple[str, ...] = (_STORED_ONLY,) if exempt else ()
    if query.form == "DESCRIBE" and not query.body.selects_all:
        if entailment == EntailmentMode.ALL or entailed_terms(query):
            query = replace(query, body=description(query))
        else:
            notices = (_DESCRIBES_STORED,)
    return rewrite(query, engine, snapshot, exempt), notices


def _functions(snapshot: Snapshot, failures: list[SpatialKGError]) -> dict[NamedNode, Function]:
    """The query's extension functions. The engine turns their errors into unbound values, so keep them."""

    @lru_cache(maxsize=1 << 16)
    def relation(*places: object) -> Literal | None:
        iris = [place.value for place in places if isinstance(place, NamedNode)]
        if len(places) != 2:
            failures[:] = [InputError("skg:relation takes two places")]
        if failures or len(iris) != 2 or not all(map(snapshot.place, iris)):
            return None
        try:
            return Literal(" ".join(RCC8.names(snapshot.relation(*iris))))
        except SpatialKGError as error:
            failures.append(error)
            return None

    return {SKG.relation: relation}


def _add_geometry(engine: Engine, body: Select) -> None:
    """Give the engine GeoSPARQL's functions, if the query calls any."""
    called = {term[1:-1] for term in terms(body) if term.startswith(f"<{GEOF.iri}")}
    if not called:
        return
    from spatialkg.queries.geosparql.functions import AGGREGATE_FUNCTIONS, FUNCTIONS

    known = {name.value for name in FUNCTIONS | AGGREGATE_FUNCTIONS}
    if unknown := min(called - known, default=None):
        raise InputError(f"there is no function {abbreviated(unknown)}{nearest_term(unknown, known)}")
    engine.functions.update(FUNCTIONS)
    engine.aggregates.update(AGGREGATE_FUNCTIONS)


def _with_graphs(snapshot: Snapshot, dataset: Dataset, allow_network: bool) -> CompactDataset | Store:
    """A store that has the graphs of a dataset."""
    names = graph_names((*dataset.default, *dataset.named))
    graphs = snapshot.graphs
    own = {graphs.gazetteer, graphs.accepted, graphs.inferred, graphs.disputes}  # Even while they are empty.
    remote = [name for name in names if name not in own and not snapshot.triples.contains_named_graph(name)]
    if not remote:
        return snapshot.dataset
    if not allow_network:
        raise InputError(
            f"the store has no graph {remote[0]}, and a remote FROM is refused; "
            "'query --allow-network' fetches it"
        )
    store = snapshot.dataset.copy(graphs=[name for name in names if name not in remote])
    for name in remote:
        try:
            store.update(f"LOAD {name} INTO GRAPH {name}")
        except (OSError, RuntimeError, SyntaxError) as error:
            raise InputError(f"cannot be fetched: {error}", name.value) from error
    return store
