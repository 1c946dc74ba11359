"""Minimal conflicts, and the chains of compositions by which a relation follows."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, reduce
from operator import and_

from spatialkg.reason.calculus import Calculus
from spatialkg.reason.constraints import Constraint, ConstraintTable
from spatialkg.reason.deadline import TIME_LIMIT, Deadline
from spatialkg.reason.solvers import solver_for

__all__ = ["Derivation", "Step", "derive", "minimal_conflict"]

_FEW = 8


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
    return tuple(indexes[row] for row in _needed(table.excerpt(indexes)[0], deadline))


def _needed(table: ConstraintTable, deadline: Deadline) -> Sequence[int]:
    """The rows of a minimal conflict in an inconsistent table."""
    if not table.binary_labels.all():
        return [int(table.binary_labels.argmin())]
    if _is_one_cycle(table):
        return range(len(table))
    # Try to drop a run of constraints, halving its length on failure and doubling it on success.
    needed: list[int] = []
    rest, run = list(range(len(table))), max(1, len(table) // 4)
    while rest:
        deadline.check()
        kept = needed + rest[run:]
        smaller = solver_for(table.excerpt(kept)[0], deadline).core
        if smaller is not None:
            rest, run = [kept[row] for row in sorted(smaller) if row >= len(needed)], 2 * run
        elif run == 1:
            needed.append(rest.pop(0))
        else:
            run = max(1, min(run, len(rest)) // 2)
    return needed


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
    excerpt, regions = table.excerpt(indexes, also=claim[:2])
    names: list[int] = regions.tolist()
    claim = Constraint(names.index(claim.source), names.index(claim.target), claim.label)
    if len(excerpt) <= _FEW and not excerpt.separations:
        found = _derive_few(
            excerpt.size, tuple(map(excerpt.edge, range(len(excerpt)))), table.calculus, claim
        )
    else:
        found = _derive(excerpt, claim, deadline)
    return found and _renumbered(found, indexes, names)


@lru_cache(1 << 12)
def _derive_few(
    size: int, constraints: tuple[Constraint, ...], calculus: Calculus, claim: Constraint
) -> Derivation | None:
    """Most inferences in a store have a few premises, in one of a few patterns."""
    return _derive(ConstraintTable.of(size, constraints, calculus), claim, Deadline(TIME_LIMIT))


def _derive(table: ConstraintTable, claim: Constraint, deadline: Deadline) -> Derivation | None:
    rows: Sequence[int] = range(len(table))
    if not table.separations:  # Written out pair by pair, they could be far larger than the rest.
        found = _derivation(table, rows, claim)
        if not found.by_cases:
            rows = sorted({step.constraint for chain in found.chains for step in chain})
            if len(found.chains) == 1 and _is_simple(found.chains[0]):
                return replace(found, premises=tuple(rows))
    denial = claim._replace(label=table.calculus.complement(claim.label))
    rows = [*rows, len(table)]
    refutation, _ = table.plus(denial).excerpt(rows)
    core = solver_for(refutation, deadline).core
    if core is None:
        return None
    conflict = minimal_conflict(refutation, core, deadline)
    return _derivation(table, [rows[row] for row in conflict if rows[row] < len(table)], claim)


def _derivation(table: ConstraintTable, premises: Sequence[int], claim: Constraint) -> Derivation:
    """The fewest chains of some premises that come as near to a claim as all their chains do."""
    chains = list(_chains(table, premises, claim))
    start = table.calculus.identity if claim.source == claim.target else table.calculus.universal
    goal = claim.label | _entailed(start, chains)
    for chain in reversed(chains.copy()):
        if not _entailed(start, [other for other in chains if other is not chain]) & ~goal:
            chains.remove(chain)
    return Derivation(tuple(premises), tuple(chains), by_cases=goal != claim.label)


def _renumbered(derivation: Derivation, indexes: Sequence[int], names: Sequence[int]) -> Derivation:
    """The derivation in an excerpt, as one in the table that has these indexes and names for its parts."""
    chains = tuple(
        tuple(
            Step(indexes[s.constraint], names[s.source], names[s.target], s.label, s.entailed) for s in chain
        )
        for chain in derivation.chains
    )
    return Derivation(tuple(indexes[row] for row in derivation.premises), chains, derivation.by_cases)


def _is_simple(chain: tuple[Step, ...]) -> bool:
    """Whether it visits no region twice, so that leaving out any step parts its ends."""
    return len({chain[0].source, *(step.target for step in chain)}) > len(chain)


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
