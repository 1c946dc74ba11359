"""What a claim says, once it has been read."""

from dataclasses import dataclass
from enum import Enum, auto

from spatialkg.check.names import Name
from spatialkg.check.offsets import Offset

__all__ = ["AllOf", "AnyOf", "Atom", "Not", "Relation", "Statement", "Unchecked"]


class Relation(Enum):
    """What an atom says of its subject and object."""

    IN = auto()
    WHOLLY_IN = auto()
    PARTLY_IN = auto()
    AT_LEAST_PARTLY_IN = auto()
    ON = auto()
    CAPITAL_OF = auto()
    IN_PART_OF = auto()
    """In the part toward the offset's compass point: "in northern Kenya"."""
    CROSSES = auto()
    OUTSIDE = auto()
    BORDERS = auto()
    NEIGHBOURS = auto()
    DISCONNECTED = auto()
    SAME = auto()
    OFFSET = auto()
    FURTHER = auto()
    NEAR = auto()


@dataclass(frozen=True, slots=True)
class Atom:
    """One relation between two named places."""

    subject: Name
    relation: Relation
    object: Name
    offset: Offset


@dataclass(frozen=True, slots=True)
class Unchecked:
    """A part of a claim that could be false and that nothing here can test."""

    reason: str


@dataclass(frozen=True, slots=True)
class Not:
    """The negation of a statement."""

    part: "Statement"


@dataclass(frozen=True, slots=True)
class AllOf:
    """A conjunction."""

    parts: tuple["Statement", ...]


@dataclass(frozen=True, slots=True)
class AnyOf:
    """A disjunction."""

    parts: tuple["Statement", ...]


Statement = Atom | Unchecked | Not | AllOf | AnyOf
