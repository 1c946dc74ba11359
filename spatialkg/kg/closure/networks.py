"""Statements as the reasoner's networks. Most small networks have a shape that was closed before."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from spatialkg import reason
from spatialkg.kg.claims import NEAR_TIE
from spatialkg.kg.closure.statements import Statement
from spatialkg.reason import rcc
from spatialkg.reason.calculus import RCC8

if TYPE_CHECKING:
    from spatialkg.reason import Network, Rank

__all__ = ["Conclusion", "conclusions", "disputes", "is_consistent", "network"]

_Shape = tuple[tuple[int, int, int], ...]
_REMEMBERED = 400
"""The most statements in a network whose result is kept."""


class Conclusion(NamedTuple):
    """A relation of ``a`` to ``b``, where ``a < b``, that follows from a minimal set of premises."""

    a: int
    b: int
    label: int
    premises: tuple[Statement, ...]


def network(places: dict[int, int], statements: Sequence[Statement]) -> "Network":
    """The network whose regions are the positions of ``places``, and whose constraints are the statements."""
    return _network.__wrapped__(len(places), _shape(places, statements))


def is_consistent(places: dict[int, int], statements: Sequence[Statement]) -> bool:
    """Whether the statements can all be true."""
    consistent = _consistent if len(statements) <= _REMEMBERED else _consistent.__wrapped__
    return consistent(len(places), _shape(places, statements))


def disputes(
    places: dict[int, int], statements: Sequence[Statement], rank: Callable[[Statement], "Rank"]
) -> dict[Statement, list[Statement]]:
    """The statements to set aside so that the others are consistent, each with a minimal conflict."""
    admission = reason.admit(
        network(places, statements), [rank(each) for each in statements], margin=NEAR_TIE
    )
    return {
        statements[loser]: sorted(statements[index] for index in conflict)
        for loser, conflict in admission.disputes.items()
    }


def conclusions(places: dict[int, int], statements: Sequence[Statement]) -> Iterator[Conclusion]:
    """Each connected pair of which consistent statements entail more than they state of it."""
    close = _close if len(statements) <= _REMEMBERED else _close.__wrapped__
    order = list(places)
    for source, target, label, indexes in close(len(places), _shape(places, statements)):
        a, b = order[source], order[target]
        premises = tuple(sorted(statements[index] for index in indexes))
        yield Conclusion(a, b, label, premises) if a < b else Conclusion(b, a, RCC8.converse(label), premises)


def _shape(places: dict[int, int], statements: Sequence[Statement]) -> _Shape:
    shape = []
    for a, b, label, _ in statements:
        source, target = places[a], places[b]
        shape.append((source, target, label) if source <= target else (target, source, RCC8.converse(label)))
    return tuple(shape)


@lru_cache(1)
def _network(size: int, shape: _Shape) -> "Network":
    """The last one is kept, since a network that has been decided is closed next."""
    return reason.Network(size, map(reason.Constraint._make, shape))


@lru_cache(1 << 14)
def _consistent(size: int, shape: _Shape) -> bool:
    return _network(size, shape).is_consistent()


@lru_cache(1 << 14)
def _close(size: int, shape: _Shape) -> list[tuple[int, int, int, tuple[int, ...]]]:
    stated: dict[tuple[int, int], int] = {}
    for source, target, label in shape:
        stated[source, target] = stated.get((source, target), rcc.ANY) & label
    net = _network(size, shape)
    found = []
    for source, target, label in net.informative():
        if label != stated.get((source, target)) and (derivation := net.explain(source, target, label)):
            found.append((source, target, label, tuple(derivation.premises)))
    return found
