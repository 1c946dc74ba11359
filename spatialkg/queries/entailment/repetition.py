"""Follows the paths ``p?``, ``p*`` and ``p+`` where ``p`` can take an unstored step."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping

from spatialkg.queries.entailment.context import Context
from spatialkg.queries.entailment.matching import Matches, narrowest
from spatialkg.queries.entailment.unstored import Unstored
from spatialkg.queries.sparql.parser import steps
from spatialkg.queries.sparql.tree import Path, Pattern, Select, Values, mentioned

__all__ = ["match_repetition"]


def match_repetition(
    pattern: Pattern,
    context: Context,
    unstored: Unstored,
    fresh: Iterator[str],
    solve: Callable[[Select], list[tuple[str, ...]]],
) -> Matches:
    """The pairs that a repeated path joins. ``solve`` answers a query for one step, with entailment."""
    assert isinstance(pattern.predicate, Path)
    operator, (step,) = pattern.predicate.operator, pattern.predicate.parts
    first, last = pattern.subject, pattern.object
    starts, ends = context.candidates(first), context.candidates(last)
    if ends is not None and (starts is None or len(ends) < len(starts)):
        first, last, starts, ends, step = last, first, ends, starts, Path("^", (step,))

    here, there = next(fresh), next(fresh)
    successors: dict[str, set[str]] = defaultdict(set)
    frontier, seen = starts, set(starts or ())
    while frontier is None or frontier:
        hint, patterns = narrowest({here: frontier}), steps(here, step, there, fresh)
        edges = solve(Select.of([here, there], *hint, *patterns, distinct=True))
        for start, end in edges:
            successors[start].add(end)
        if frontier is None or operator == "?":
            break
        frontier = {end for _, end in edges} - seen
        seen |= frontier

    variables = tuple(sorted(mentioned(pattern)))

    def joined() -> Iterator[tuple[str, ...]]:
        for start in sorted(set(successors).union(*successors.values()) if starts is None else starts):
            reached = set(successors[start]) if operator == "?" else _reachable(start, successors)
            if operator != "+" and unstored.is_fact(start):
                reached.add(start)  # The engine finds the empty path from every stored node.
            for end in sorted(reached if ends is None else reached & ends):
                if first != last or start == end:
                    yield tuple(start if variable == first else end for variable in variables)

    return Matches(Values(variables, list(unstored.counted(joined()))), narrowest({first: starts}))


def _reachable(start: str, successors: Mapping[str, set[str]]) -> set[str]:
    reached: set[str] = set()
    frontier = {start}
    while frontier := set().union(*(successors[node] for node in frontier)) - reached:
        reached |= frontier
    return reached
