"""Rewrites a query so that, over the stored triples, it has the answers that it has over the closure.

A pattern that could match unstored triples becomes the union of itself and inline data. The data is
derived only for the values that the surrounding patterns allow.
"""

import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from pyoxigraph import Literal, NamedNode

from spatialkg.errors import InputError
from spatialkg.kg.snapshot import Snapshot
from spatialkg.queries.engine import Engine
from spatialkg.queries.entailment.context import Context, conditions, rows
from spatialkg.queries.entailment.demand import (
    AGGREGATES,
    could_match,
    needs_fact,
    rows_that_suffice,
    stored_nodes,
)
from spatialkg.queries.entailment.matching import Matches, match_fact, match_triple
from spatialkg.queries.entailment.repetition import match_repetition
from spatialkg.queries.entailment.unstored import FACT_PROPERTIES, Unstored, sample_sizes
from spatialkg.queries.sparql.paths import spelled_out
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
    always_bound,
    calls_service,
    is_variable,
    joins,
    mentioned,
    outermost_groups,
    terms,
    walk,
)

__all__ = ["rewrite"]

_UNREPEATABLE = frozenset({"RAND", "NOW", "UUID", "STRUUID", "BNODE", "SAMPLE"})


def rewrite(query: Query, engine: Engine, snapshot: Snapshot, exempt: set[Pattern]) -> Select:
    """The query's body, rewritten if the stored triples do not answer it in full.

    Unstored triples count as part of the graph of inferences. Patterns in ``exempt`` do not see them.
    """
    if not any(isinstance(node, Pattern) and could_match(node) for node in walk(query.body)):
        return query.body
    graph = snapshot.graphs.inferred.value
    scope = _Scope(Context(engine), entailed=engine.dataset is None or graph in engine.dataset.default)

    def attempt(unstored: Unstored) -> Select:
        rewriter = _Rewriter(query.hidden, engine, unstored, graph, exempt)
        body = rewriter.select(query.body, scope)
        return body if rewriter.changed else query.body

    if (enough := rows_that_suffice(query)) is not None:
        for size in sample_sizes(enough):
            sample = Unstored(snapshot, sample=size)
            body = attempt(sample)
            head = body.head if query.form == "SELECT" else Words(("SELECT", "*"))
            trial = replace(body, head=head, modifiers=Words(("LIMIT", str(enough))))
            if not sample.cut_short or len(rows(engine, trial)) == enough:
                return body
    return attempt(Unstored(snapshot))


@dataclass(frozen=True, slots=True)
class _Scope:
    """Where in the query a group stands."""

    context: Context
    entailed: bool
    """Whether the active graph has the unstored triples."""
    graph: str | None = None
    correlated: bool = False
    """Whether an enclosing EXISTS or LATERAL may bind variables that look free here."""
    visible: frozenset[str] = frozenset()
    """Variables bound outside the group that its filters can see."""
    tested: bool = False
    """Whether the group is the body of an EXISTS."""

    @property
    def stored(self) -> set[str]:
        """The terms that are known not to be unstored facts."""
        return stored_nodes(self.context.conjuncts, complete=True)

    def including(self, *elements: Element) -> "_Scope":
        """This scope, knowing also that solutions match those of ``elements`` that can be run alone."""
        usable = [
            Clause("GRAPH", Group((e,)), self.graph) if self.graph and not isinstance(e, Filter) else e
            for e in elements
            if isinstance(e, Pattern | Values | Filter) or not self.correlated
            if terms(e).isdisjoint(_UNREPEATABLE) and not calls_service(e)
        ]
        return replace(self, context=self.context.including(*usable))

    def inner(self) -> "_Scope":
        """The scope of a group that is joined with this one."""
        return replace(self, visible=frozenset(), tested=False)

    def beside(self, group: Group, bound: set[str]) -> "_Scope":
        """The scope of a group that is tried against solutions which are sure to bind only ``bound``."""
        context = self.context.without(mentioned(group) - bound)
        return replace(self, context=context, visible=frozenset(bound), tested=False)


def _plain_conditions(elements: Sequence[Element], bound: set[str]) -> Iterator[Element]:
    """The filters and constant assignments of a group that mean the same wherever they stand."""
    for element in elements:
        match element:
            case Filter():
                yield from (
                    c for c in conditions(element) if mentioned(c) <= bound and "EXISTS" not in terms(c)
                )
            case Bind(Words(("(", str(value), "AS", str(variable), ")"))) if not is_variable(value):
                yield Values((variable,), [(value,)])


class _Rewriter:
    def __init__(self, hidden: str, engine: Engine, unstored: Unstored, graph: str, exempt: set[Pattern]):
        self._fresh = (f"{hidden}e{number}" for number in itertools.count())
        self._engine = engine
        self._unstored = unstored
        self._graph = f"<{graph}>"
        self._graph_is_named = engine.dataset is None or graph in engine.dataset.named
        self._exempt = exempt
        self.changed = 0

    def select(self, select: Select, scope: _Scope) -> Select:
        scope = replace(scope.inner(), context=Context(self._engine))
        if select.values and AGGREGATES.isdisjoint(terms(select.head) | terms(select.modifiers)):
            scope = scope.including(select.values)
        where = self._group(select.where, scope)
        head, modifiers = (self._words(words, scope, set()) for words in (select.head, select.modifiers))
        return Select(head, where, modifiers, select.values)

    def _open(self, element: Element, entailed: bool, stored: set[str]) -> bool:
        """Whether an element could match unstored triples, given that the terms ``stored`` are stored."""
        match element:
            case Pattern():
                settled = element in self._exempt or (element.subject in stored and needs_fact(element))
                return entailed and not settled and could_match(element)
            case Group(parts):
                stored = stored | stored_nodes(parts)
                return any(self._open(part, entailed, stored if joins(part) else set()) for part in parts)
            case Union(groups):
                return any(self._open(group, entailed, stored) for group in groups)
            case Clause("GRAPH", group, term):
                return self._open(group, self._reaches_graph(term), stored)
            case Clause(keyword, group):
                return not keyword.startswith("SERVICE") and self._open(group, entailed, set())
            case _:
                return any(self._open(group, entailed, set()) for group in outermost_groups(element))

    def _reaches_graph(self, term: str) -> bool:
        return self._graph_is_named and (is_variable(term) or term == self._graph)

    def _group(self, group: Group, scope: _Scope) -> Group:
        stored = scope.stored | stored_nodes(group.elements)
        elements = [
            spelled_out(e, self._fresh)
            if isinstance(e, Pattern) and self._open(e, scope.entailed, stored)
            else e
            for e in group.elements
        ]
        pending = {i for i, e in enumerate(elements) if joins(e) and self._open(e, scope.entailed, stored)}
        bound = always_bound(*elements) | scope.visible
        scope = scope.including(
            *(e for i, e in enumerate(elements) if joins(e) and i not in pending),
            *_plain_conditions(elements, bound),
        )
        done: dict[int, Element | None] = {}
        units = _units(elements, pending)
        while units:
            unit = max(units, key=lambda unit: _anchorage(list(unit.values()), scope.context))
            units.remove(unit)
            complete = self._complete(list(unit.values()), scope)
            if complete is None:
                scope = scope.including(*unit.values())
            else:
                done |= dict.fromkeys(unit) | {min(unit): complete}
                scope = scope if isinstance(complete, Filter) else scope.including(complete)
        for index, element in sorted(enumerate(elements), key=lambda item: not joins(item[1])):
            if not isinstance(element, Pattern):
                left = bound if isinstance(element, Filter) else always_bound(*elements[:index])
                done[index] = rewritten = self._nested(element, scope, left)
                if index in pending:
                    scope = scope.including(rewritten)
        return Group(tuple(filter(None, (done.get(i, element) for i, element in enumerate(elements)))))

    def _nested(self, element: Element, scope: _Scope, left: set[str]) -> Element:
        match element:
            case Group():
                return self._group(element, scope.inner())
            case Union(groups):
                return Union(tuple(self._group(group, scope.inner()) for group in groups))
            case Select():
                return self.select(element, scope)
            case Filter(words) | Bind(words):
                return type(element)(self._words(words, scope, left))
            case Clause("GRAPH"):
                return self._graph_clause(element, scope.inner())
            case Clause("OPTIONAL", group):
                return replace(element, group=self._group(group, scope.beside(group, left)))
            case Clause("MINUS", group):
                return replace(element, group=self._group(group, scope.beside(group, left).inner()))
            case Clause("LATERAL", group):
                before = self.changed
                self._group(group, replace(scope.inner(), correlated=True))
                if self.changed > before:  # The engine allows no inline data for outer variables there.
                    raise InputError("entailed triples cannot be matched inside LATERAL; use a plain join")
        return element

    def _words(self, words: Words, scope: _Scope, bound: set[str]) -> Words:
        return Words(
            tuple(
                self._group(part, replace(scope.beside(part, bound), correlated=True, tested=True))
                if isinstance(part, Group)
                else part
                for part in words.parts
            )
        )

    def _graph_clause(self, clause: Clause, scope: _Scope) -> Element:
        unentailed = replace(scope, entailed=False, graph=clause.term)
        elsewhere = replace(clause, group=self._group(clause.group, unentailed))
        if not self._open(clause, True, scope.stored):
            return elsewhere
        graphs = scope.context.candidates(clause.term, lambda: [self._graph])
        if not self._reaches_graph(clause.term) or (graphs is not None and self._graph not in graphs):
            return elsewhere
        before = self.changed
        inside = self._group(clause.group, replace(scope, entailed=True, graph=self._graph))
        if self.changed == before:
            return elsewhere
        here = Clause("GRAPH", inside, self._graph)
        if not is_variable(clause.term):
            return here
        other = Filter(Words(("COALESCE", "(", clause.term, "!=", self._graph, ",", "true", ")")))
        return Union((Group((elsewhere, other)), Group((here, Values((clause.term,), [(self._graph,)])))))

    def _complete(self, patterns: Sequence[Pattern], scope: _Scope) -> Element | None:
        """What to put in place of patterns that have unstored solutions."""
        first = patterns[0]
        if not self._open(first, scope.entailed, scope.stored):
            return None
        repeated = isinstance(first.predicate, Path)
        if repeated:
            matches = match_repetition(
                first, scope.context, self._unstored, self._fresh, lambda select: self._solve(select, scope)
            )
        elif needs_fact(first):
            matches = match_fact(patterns, scope.context, self._unstored)
        else:
            matches = match_triple(first, scope.context, self._unstored)
        if not matches.unstored.rows:
            return None
        self.changed += 1
        variables = matches.unstored.variables
        if not variables:
            return Group(())
        if scope.tested and scope.visible.issuperset(variables):
            return self._test(patterns, matches)
        either = Union((Group((*matches.hint, *patterns)), Group((matches.unstored,))))
        # As a sub-query, the data is joined through a hash table, not scanned once for each solution.
        return Group((Select.of(variables, either, distinct=repeated),))

    def _test(self, patterns: Sequence[Pattern], matches: Matches) -> Filter:
        """A look-up, for patterns that EXISTS tries once for each solution with all their variables bound."""
        known = set(matches.unstored.rows)
        name = NamedNode(f"urn:spatialkg:entailed:{self.changed}")
        self._engine.functions[name] = lambda *values: Literal(tuple(map(str, values)) in known)
        arguments = ",".join(matches.unstored.variables)
        return Filter(
            Words(("(", str(name), "(", arguments, ")", "||", "EXISTS", Group(tuple(patterns)), ")"))
        )

    def _solve(self, select: Select, scope: _Scope) -> list[tuple[str, ...]]:
        where = self.select(select, replace(scope, correlated=False)).where
        if scope.graph:
            where = Group((Clause("GRAPH", where, scope.graph),))
        return rows(self._engine, replace(select, where=where))


def _units(elements: Sequence[Element], pending: set[int]) -> list[dict[int, Pattern]]:
    """The pending patterns by position. Those about one fact go together, if only joins lie between them."""
    units: dict[object, dict[int, Pattern]] = defaultdict(dict)
    stretch = 0
    for index, element in enumerate(elements):
        stretch += not (joins(element) or isinstance(element, Filter))
        if index in pending and isinstance(element, Pattern):
            units[(stretch, element.subject) if element.predicate in FACT_PROPERTIES else index][index] = (
                element
            )
    return list(units.values())


def _anchorage(patterns: Sequence[Pattern], context: Context) -> tuple[int, int]:
    """How firmly the context holds some patterns: the firmest go first, and then narrow the others."""
    ends = {p.subject for p in patterns} | {
        p.object for p in patterns if not FACT_PROPERTIES.get(str(p.predicate))
    }
    return sum(map(context.narrows, ends)) + sum(not is_variable(end) for end in ends), len(patterns)
