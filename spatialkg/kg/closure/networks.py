"""Statements as the reasoner's networks. Most small networks have a shape that was closed before."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, TypeVar

from spatialkg import reason
from spatialkg.kg.claims import NEAR_TIE
from spatialkg.kg.claims.statement import Basis, Statement, is_part
from spatialkg.kg.closure.chains import Chains
from spatialkg.reason import rcc
from spatialkg.reason.calculus import RCC8

if TYPE_CHECKING:
    from spatialkg.reason import Network, Rank

__all__ = ["conclusions", "disputes", "is_consistent", "network"]

R = TypeVar("R")
_Edge = tuple[int, int, int]
_Shape = tuple[_Edge, ...]
_Premises = tuple[int | _Edge, ...]
"""Each is the index of a constraint, or another conclusion."""

_LONGEST_CHAIN = 8
"""A longer chain cites the conclusion of its first steps, so that premises grow no faster than pairs."""
_SMALL, _LARGE = 200, 10_000
"""Results are kept for many networks of at most so many statements, and for a few larger ones."""
_NESTED = {turned for label in range(rcc.ANY) if is_part(label) for turned in (label, RCC8.converse(label))}


def network(places: dict[int, int], statements: Sequence[Statement]) -> "Network":
    """The network whose regions are the positions of ``places``, and whose constraints are the statements."""
    return reason.Network(len(places), map(reason.Constraint._make, _shape(places, statements)))


def is_consistent(places: dict[int, int], statements: Sequence[Statement]) -> bool:
    """Whether the statements can all be true."""
    return _consistent(_shape(places, statements), len(places))


def disputes(
    places: dict[int, int], statements: Sequence[Statement], rank: Callable[[Statement], "Rank"]
) -> dict[Statement, list[Statement]]:
    """The statements to set aside so that the others are consistent, each with a minimal conflict."""
    lost = _admit(_shape(places, statements), len(places), tuple(map(rank, statements)))
    return {
        statements[loser]: sorted(statements[index] for index in conflict) for loser, conflict in lost.items()
    }


def conclusions(
    places: dict[int, int], statements: Sequence[Statement], seeds: int, owners: Sequence[int | None]
) -> Iterator[tuple[Statement, list[Statement]]]:
    """Each connected pair of which consistent statements entail more than they state, with its premises.

    Two kinds are left out. What follows without the first ``seeds`` places is another unit's to find. And
    between places that have different ``owners`` only containment is kept: the regions that a thousand
    documents put around one town all overlap, which is a million pairs that tell nothing.
    """
    order = list(places)
    numbers: dict[int | None, int] = {None: 0}
    groups = tuple([numbers.setdefault(owner, len(numbers)) for owner in owners])

    def inferred(source: int, target: int, label: int) -> Statement:
        return Statement.of(order[source], order[target], label, Basis.INFERENCE)

    for edge, cited in _close(_shape(places, statements), seeds, groups):
        premises = (statements[each] if isinstance(each, int) else inferred(*each) for each in cited)
        yield inferred(*edge), sorted(premises)


def _shape(places: dict[int, int], statements: Sequence[Statement]) -> _Shape:
    return tuple([_turned(places[a], places[b], label) for a, b, label, _ in statements])


def _turned(source: int, target: int, label: int) -> _Edge:
    return (source, target, label) if source <= target else (target, source, RCC8.converse(label))


def _remembered(function: Callable[..., R]) -> Callable[..., R]:
    small, large = lru_cache(1 << 13)(function), lru_cache(32)(function)

    def call(shape: _Shape, *rest: object) -> R:
        return (small if len(shape) <= _SMALL else large if len(shape) <= _LARGE else function)(shape, *rest)

    return call


@lru_cache(1)
def _network(shape: _Shape, size: int) -> "Network":
    """The last one is kept, since a network that has been decided is closed next."""
    return reason.Network(size, map(reason.Constraint._make, shape))


@_remembered
def _consistent(shape: _Shape, size: int) -> bool:
    return _network(shape, size).is_consistent()


@_remembered
def _admit(shape: _Shape, size: int, ranks: tuple["Rank", ...]) -> Mapping[int, tuple[int, ...]]:
    return reason.admit(_network(shape, size), ranks, margin=NEAR_TIE).disputes


@_remembered
def _close(shape: _Shape, seeds: int, groups: tuple[int, ...]) -> list[tuple[_Edge, _Premises]]:
    stated: dict[tuple[int, int], int] = {}
    for source, target, label in shape:
        stated[source, target] = stated.get((source, target), rcc.ANY) & label
    net = _network(shape, len(groups))
    new = {
        (source, target): label
        for source, target, label in net.informative()
        if label != stated.get((source, target))
        and (label in _NESTED or not groups[source] or groups[target] in (0, groups[source]))
    }
    chains = Chains(shape)
    found = []
    for (source, target), label in new.items():
        premises: _Premises
        if not (chain := chains.shortest(source, target, label)):
            derivation = net.explain(source, target, label)
            premises = tuple(derivation.premises) if derivation else ()
        elif (start := chain.start) and chain.length > _LONGEST_CHAIN:
            lemma = _turned(source, start.end, start.label)
            premises = (lemma, chain.last) if new.get(lemma[:2]) == lemma[2] else chain.constraints()
        else:
            premises = chain.constraints()
        if any(not isinstance(each, int) or shape[each][0] < seeds for each in premises):
            found.append(((source, target, label), premises))
    return found
