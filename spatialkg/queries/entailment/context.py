"""What the rest of a query says about a pattern's variables, so that few triples need be derived for it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from pyoxigraph import QuerySolutions

from spatialkg.queries.engine import Engine
from spatialkg.queries.planning import is_broad
from spatialkg.queries.sparql.tree import (
    Element,
    Filter,
    Group,
    Select,
    Values,
    Words,
    always_bound,
    is_variable,
    mentioned,
)

__all__ = ["Context", "conditions", "rows"]


def rows(engine: Engine, select: Select) -> list[tuple[str, ...]]:
    """The solutions of a query, as terms."""
    solutions = engine.solve(select)
    assert isinstance(solutions, QuerySolutions)
    return [tuple(map(str, solution)) for solution in solutions]


def conditions(constraint: Filter) -> Iterator[Filter]:
    """A filter, split at each ``&&`` that governs all of it."""
    parts = constraint.condition.parts
    cuts, depth = [0], 0
    for index, part in enumerate(parts):
        depth += (part == "(") - (part == ")")
        if parts[0] != "(" or (depth == 1 and part == "||"):
            yield constraint
            return
        if depth == 1 and part == "&&":
            cuts.append(index)
    for start, end in zip(cuts, [*cuts[1:], -1], strict=True):
        yield Filter(Words(("(", *parts[start + 1 : end], ")")))


@dataclass(frozen=True, slots=True)
class Context:
    """Conditions that every solution which matters must meet, each complete over the stored triples.

    Dropping a condition is always safe: more triples are derived, and the query discards them.
    """

    engine: Engine
    conjuncts: tuple[Element, ...] = ()

    def including(self, *elements: Element) -> "Context":
        """This context with further conditions."""
        return replace(self, conjuncts=self.conjuncts + elements)

    def without(self, variables: set[str]) -> "Context":
        """This context, less every condition on one of ``variables``."""
        return replace(self, conjuncts=tuple(c for c in self.conjuncts if variables.isdisjoint(mentioned(c))))

    def narrows(self, term: str) -> bool:
        """Whether a term is a constant, or a variable that the conditions bind."""
        return not is_variable(term) or term in always_bound(*self.conjuncts)

    def scans(self, term: str) -> bool:
        """Whether finding a term's values would mean going through much of the store."""
        return is_variable(term) and is_broad(Group(tuple(self._connected(term))))

    def candidates(self, term: str, domain: Callable[[], Iterable[str]] | None = None) -> set[str] | None:
        """The values that a term can take, or None if nothing is known.

        A variable that is only filtered is tried on the values of ``domain``.
        """
        if not is_variable(term):
            return {term}
        context = self
        if not self.narrows(term):
            filters = (c for c in self.conjuncts if isinstance(c, Filter))
            if domain is None or not any(term in mentioned(c) for c in filters):
                return None
            context = self.including(Values((term,), [(value,) for value in domain()]))
        select = Select.of([term], *context._connected(term), distinct=True)
        return {value for (value,) in rows(self.engine, select)}

    def pairs(self, first: str, second: str, most: int) -> Sequence[tuple[str, ...]] | None:
        """The values of two variables that the conditions tie together, if there are at most ``most``."""
        connected = self._connected(first)
        if first == second or not {first, second} <= always_bound(*connected):
            return None
        select = Select.of([first, second], *connected, distinct=True)
        found = rows(self.engine, replace(select, modifiers=Words(("LIMIT", str(most + 1)))))
        return found if len(found) <= most else None

    def _connected(self, variable: str) -> list[Element]:
        bound = always_bound(*self.conjuncts)
        usable = [(c, mentioned(c)) for c in self.conjuncts]
        usable = [(c, names) for c, names in usable if not isinstance(c, Filter) or names <= bound]
        reached = {variable}
        while more := set().union(*(names for _, names in usable if names & reached)) - reached:
            reached |= more
        return [conjunct for conjunct, names in usable if names & reached]
