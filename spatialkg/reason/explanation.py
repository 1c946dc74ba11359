"""Minimal conflicts, and the chains of compositions by which a relation follows."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import and_

from spatialkg.reason.constraints import Constraint, ConstraintTable
from spatialkg.reason.deadline import Deadline
from spatialkg.reason.solvers import solver_for

__all__ = ["Derivation", "Step", "derive", "minimal_conflict"]


@dataclass(frozen=True, slots=True)
class Step:
    """One constraint of a chain, turned to point along it."""

    constraint: int
    source: int
    target: int
    label: int
    entailed: int
    """The relation of the chain's first region to ``target``, by the steps so far."""


@dataclass(frozen=True, slots=True)
class Derivation:
    """Why a relation holds between two regions."""

    premises: tuple[int, ...]
    """Constraints that entail it, none of which can be left out."""
    chains: tuple[tuple[Step, ...], ...]
    """Paths of premises from one region to the other. What they entail is intersected."""
    by_cases: bool
    """Whether the chains fall short, so that the rest takes a distinction of cases."""


def minimal_conflict(table: ConstraintTable, core: Collection[int], deadline: Deadline) -> tuple[int, ...]:
    """Cut inconsistent constraints down to a set from which none can be left out."""
    indexes = sorted(core)
    excerpt, _ = table.excerpt(indexes)
    if not excerpt.binary_labels.all():
        return (indexes[excerpt.binary_labels.argmin()],)
    if _is_one_cycle(excerpt):
        return tuple(indexes)
    # Try to drop a run of constraints, halving its length on failure and doubling it on success.
    needed: list[int] = []
    rest, run = list(range(len(indexes))), max(1, len(indexes) // 4)
    while rest:
        deadline.check()
        kept = needed + rest[run:]
        smaller = solver_for(excerpt.excerpt(kept)[0], deadline).core
        if smaller is not None:
            rest, run = [kept[row] for row in sorted(smaller) if row >= len(needed)], 2 * run
        elif run == 1:
            needed.append(rest.pop(0))
        else:
            run = max(1, min(run, len(rest)) // 2)
    return tuple(indexes[row] for row in needed)


def _is_one_cycle(table: ConstraintTable) -> bool:
    """Whether leaving out any constraint leaves a path, which is always consistent."""
    if len(table) != table.size or any(len(each.regions) != 2 for each in table.separations.values()):
        return False
    arcs = _arcs(table)
    if any(len(arcs[region]) != 2 for region in range(table.size)):
        return False
    region, came_by, length = 0, -1, 0
    while region or not length:
        came_by, region = next(((i, end) for i, end, _ in arcs[region] if i != came_by), (came_by, region))
        length += 1
    return length == table.size


def _arcs(table: ConstraintTable) -> defaultdict[int, list[tuple[int, int, int]]]:
    arcs = defaultdict(list)
    for index, (source, target, label) in table.edges():
        arcs[source].append((index, target, label))
        arcs[target].append((index, source, table.calculus.converse(label)))
    return arcs


def derive(
    table: ConstraintTable, claim: Constraint, indexes: Sequence[int], deadline: Deadline
) -> Derivation | None:
    """How a claim follows from some consistent constraints, if it does."""
    calculus = table.calculus
    excerpt, regions = table.excerpt(indexes, also=claim[:2])
    source, target = regions.searchsorted(claim[:2]).tolist()
    refutation = excerpt.plus(Constraint(source, target, calculus.complement(claim.label)))
    core = solver_for(refutation, deadline).core
    if core is None:
        return None
    premises = tuple(
        indexes[row] for row in minimal_conflict(refutation, core, deadline) if row < len(indexes)
    )
    chains = list(_chains(table, premises, claim))
    start = calculus.identity if source == target else calculus.universal
    goal = claim.label | _entailed(start, chains)
    for chain in reversed(chains.copy()):
        if not _entailed(start, [other for other in chains if other is not chain]) & ~goal:
            chains.remove(chain)
    return Derivation(premises, tuple(chains), by_cases=goal != claim.label)


def _entailed(start: int, chains: list[tuple[Step, ...]]) -> int:
    return reduce(and_, (chain[-1].entailed for chain in chains), start)


def _chains(table: ConstraintTable, premises: Sequence[int], claim: Constraint) -> Iterator[tuple[Step, ...]]:
    """The paths between a claim's regions, shortest first, each of which narrows what those before say."""
    calculus = table.calculus
    excerpt, regions = table.excerpt(premises, also=claim[:2])
    names, arcs = regions.tolist(), _arcs(excerpt)
    origin = names.index(claim.source)
    known = [calculus.universal] * len(names)
    known[origin] = calculus.identity
    visits: list[tuple[int, int, Step | None, int]] = [(origin, calculus.identity, None, 0)]
    for number, (region, so_far, _, _) in enumerate(visits):
        for row, end, label in arcs[region]:
            entailed = calculus.compose(so_far, label)
            if known[end] & ~entailed:
                known[end] &= entailed
                visits.append(
                    (end, entailed, Step(premises[row], names[region], names[end], label, entailed), number)
                )
    for region, _, step, previous in visits[1:]:
        if names[region] == claim.target:
            chain = []
            while step is not None:
                chain.append(step)
                _, _, step, previous = visits[previous]
            yield tuple(reversed(chain))
