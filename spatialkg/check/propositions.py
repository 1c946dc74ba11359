"""What a claim says, once it has been read."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto

from spatialkg.check.claim_names import Name
from spatialkg.check.displacements import Offset
from spatialkg.extract.annotation import Span

__all__ = [
    "BORDERING",
    "METRIC",
    "RELATION_OF_SENSE",
    "AllOf",
    "AnyOf",
    "Atom",
    "Description",
    "Not",
    "Predication",
    "Proposition",
    "StatedClaim",
    "Unchecked",
    "atoms_of",
]


class Predication(Enum):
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
    INTERSECTS = auto()
    OUTSIDE = auto()
    BORDERS = auto()
    NEIGHBOURS = auto()
    DISCONNECTED = auto()
    SAME = auto()
    OFFSET = auto()
    FURTHER = auto()
    NEAR = auto()
    ON_BORDER = auto()


BORDERING = (Predication.BORDERS, Predication.NEIGHBOURS)
METRIC = (Predication.OFFSET, Predication.FURTHER, Predication.NEAR, Predication.ON_BORDER)
"""The relations that are tested by positions, and not by topology."""

RELATION_OF_SENSE = {
    "in": Predication.IN,
    "contains": Predication.IN,
    "wholly_in": Predication.WHOLLY_IN,
    "partly_in": Predication.PARTLY_IN,
    "crosses": Predication.CROSSES,
    "crossed_by": Predication.CROSSES,
    "intersects": Predication.INTERSECTS,
    "outside": Predication.OUTSIDE,
    "disconnected": Predication.DISCONNECTED,
    "borders": Predication.BORDERS,
    "neighbours": Predication.NEIGHBOURS,
    "same": Predication.SAME,
    "near": Predication.NEAR,
    "on_border": Predication.ON_BORDER,
}
"""The test for each sense of the lexicon, from the source of its link to the target."""


@dataclass(frozen=True, slots=True)
class Description:
    """What kind of place the subject is said to be: "a small village"."""

    noun: str
    small: bool = False
    large: bool = False
    insular: bool = False


@dataclass(frozen=True, slots=True)
class Atom:
    """One relation between two named places."""

    subject: Name
    relation: Predication
    object: Name
    offset: Offset = field(default_factory=Offset)
    description: Description | None = None


@dataclass(frozen=True, slots=True)
class Unchecked:
    """A part of a claim that could be false and that nothing here can test."""

    reason: str


@dataclass(frozen=True, slots=True)
class Not:
    """The negation of a proposition."""

    part: "Proposition"


@dataclass(frozen=True, slots=True)
class AllOf:
    """A conjunction."""

    parts: tuple["Proposition", ...]


@dataclass(frozen=True, slots=True)
class AnyOf:
    """A disjunction."""

    parts: tuple["Proposition", ...]


Proposition = Atom | Unchecked | Not | AllOf | AnyOf


@dataclass(frozen=True, slots=True)
class StatedClaim:
    """A proposition, and the words of a text that make it."""

    span: Span
    proposition: Proposition
    implied: bool = False
    """Whether it only follows from the text's other claims: A is in B, and B in C, so A is in C."""


def atoms_of(proposition: Proposition, *, affirmed: bool = True) -> Iterator[tuple[Atom, bool]]:
    """The atoms of a proposition, each with whether it is affirmed."""
    match proposition:
        case Atom():
            yield proposition, affirmed
        case Not(part):
            yield from atoms_of(part, affirmed=not affirmed)
        case AllOf(parts) | AnyOf(parts):
            for part in parts:
                yield from atoms_of(part, affirmed=affirmed)
