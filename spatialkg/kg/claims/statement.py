"""Relations between the numbers that stand for places, and the conflicts among them."""

from array import array
from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple

from spatialkg.reason import rcc
from spatialkg.reason.calculus import RCC8

__all__ = ["Basis", "Finding", "Pair", "Statement", "is_part", "pack", "unpack"]

Pair = tuple[int, int]
"""Two places, the smaller number first."""


class Basis(IntEnum):
    """Why a statement is held."""

    GAZETTEER = 0
    MAP = 1
    """Two polygons of one file that do not meet."""
    CLAIMS = 2
    INFERENCE = 3


class Statement(NamedTuple):
    """A relation of ``a`` to ``b``, where ``a <= b``, however many claims make it."""

    a: int
    b: int
    label: int
    basis: int

    @classmethod
    def of(cls, subject: int, object: int, label: int, basis: Basis) -> "Statement":
        """The statement, turned if need be."""
        if subject <= object:
            return cls(subject, object, label, basis)
        return cls(object, subject, RCC8.converse(label), basis)

    def seen_from(self, place: int) -> int:
        """The relation of one end to the other."""
        return self.label if place == self.a else RCC8.converse(self.label)

    def parts(self) -> list[int]:
        """The ends that it puts inside the other end."""
        return [end for end in (self.a, self.b) if is_part(self.seen_from(end))]


class Finding(NamedTuple):
    """A conflict among relation statements and other claims, with those of each that it sets aside.

    A clash of whereabouts has one statement, the entailed relation of its places, explained on demand.
    """

    statements: tuple[Statement, ...] = ()
    lost: frozenset[Statement] = frozenset()
    claims: tuple[str, ...] = ()
    disputed: frozenset[str] = frozenset()


def is_part(label: int) -> bool:
    """Whether a label says that one place lies within another."""
    return bool(label) and not label & ~rcc.PART


def pack(statements: Iterable[Statement]) -> bytes:
    """Statements as a column of the ledger."""
    return array("q", [value for statement in statements for value in statement]).tobytes()


def unpack(packed: bytes) -> list[Statement]:
    """The inverse of ``pack``."""
    values = array("q", packed)
    return [Statement(*values[start : start + 4]) for start in range(0, len(values), 4)]
