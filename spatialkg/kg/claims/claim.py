"""What documents and the gazetteer state, and the conflicts between their statements."""

from dataclasses import dataclass
from enum import IntEnum
from typing import TYPE_CHECKING

from spatialkg.extract.annotation import Anchor, Certainty, Frame, LinkType, Period, Stance
from spatialkg.extract.certainty import is_yes

if TYPE_CHECKING:
    from spatialkg.gazetteer import Entry

__all__ = [
    "NEAR_TIE",
    "Claim",
    "Conflict",
    "EventClaim",
    "LocationClaim",
    "Node",
    "OrderClaim",
    "Origin",
    "PresenceClaim",
    "RelationClaim",
    "RelativeClaim",
]

NEAR_TIE = 0.05
"""Claims of equal standing whose confidences differ by no more than this are disputed together."""
_ANCHORS = tuple(Anchor)


class Origin(IntEnum):
    """Where a claim comes from. In a conflict the higher origin wins."""

    TEXT = 0
    STRUCTURED = 1
    GAZETTEER = 2
    CORRECTION = 3


@dataclass(frozen=True, slots=True)
class Node:
    """A place, an entity or an event of the graph."""

    iri: str
    label: str
    gazref: str | None = None
    lat: float | None = None
    lon: float | None = None
    uncertainty_m: float | None = None
    document: str | None = None
    """The id of the document that it belongs to; None for a place that documents share."""

    @classmethod
    def of(cls, entry: "Entry") -> "Node":
        """The node of a gazetteer entry."""
        return cls(entry.iri, entry.name, entry.gazref, entry.lat, entry.lon)


@dataclass(frozen=True, slots=True, kw_only=True)
class Claim:
    """One statement, with the words that make it. Text has offsets, and structured input a line."""

    iri: str
    origin: Origin
    document: str
    """The document's id, or "gazetteer"."""
    quote: str
    subject: Node
    object: Node
    confidence: float = 1.0
    start: int | None = None
    end: int | None = None
    line: int | None = None
    doubtful: bool = False
    """Whether the tagger may well have misread the words, so that a conflict is not held against them."""

    @property
    def document_iri(self) -> str:
        """The IRI of the document, which also names its graph."""
        return self.iri.partition("#")[0]


@dataclass(frozen=True, slots=True, kw_only=True)
class RelationClaim(Claim):
    """The place ``subject`` has one of the RCC8 ``relations`` to the place ``object``."""

    relations: int
    link_type: LinkType | None = None
    measured: bool = False
    """Computed from polygons, which outrank what structured input only states."""
    denied: bool = False
    """Whether the text denies ``link_type``. The ``relations`` are then those that the denial leaves."""


@dataclass(frozen=True, slots=True, kw_only=True)
class RelativeClaim(Claim):
    """Where ``subject`` lies as seen from ``object``, the reference place."""

    direction: str | None = None
    distance_m: float | None = None
    near: bool = False
    frame: Frame | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class PresenceClaim(Claim):
    """Whether ``subject`` is at the place ``object`` or, if ``near``, thereabouts."""

    near: bool = False
    stance: Stance = Stance.ASSERTED
    period: Period | None = None

    @property
    def affirms(self) -> bool:
        """Whether it puts its subject there, if only by hearsay or in a plan."""
        return self.stance is not Stance.DENIED

    @property
    def happened(self) -> bool:
        """Whether it puts its subject there by an event that is neither planned nor denied."""
        return self.affirms and self.stance in (Stance.ASSERTED, Stance.REPORTED)


@dataclass(frozen=True, slots=True, kw_only=True)
class EventClaim(PresenceClaim):
    """Whether the event ``subject`` takes place at ``object``."""

    certainty: Certainty = Certainty.CERT_YES


@dataclass(frozen=True, slots=True, kw_only=True)
class LocationClaim(PresenceClaim):
    """Whether the entity ``subject`` is at the place ``object`` before, during and after ``event``."""

    event: Node
    before: Certainty = Certainty.UNK
    during: Certainty = Certainty.UNK
    after: Certainty = Certainty.UNK

    @property
    def labels(self) -> dict[Anchor, Certainty]:
        """The labels other than UNK."""
        labels = zip(_ANCHORS, (self.before, self.during, self.after), strict=True)
        return {anchor: certainty for anchor, certainty in labels if certainty is not Certainty.UNK}

    @property
    def affirms(self) -> bool:
        """Whether the entity is there at any of the three anchors."""
        return any(map(is_yes, (self.before, self.during, self.after)))


@dataclass(frozen=True, slots=True, kw_only=True)
class OrderClaim(Claim):
    """The event ``subject`` has one of Allen's ``relations`` to the event ``object``."""

    relations: frozenset[str]


@dataclass(frozen=True, slots=True)
class Conflict:
    """Claims that cannot all be true: a minimal set, with the claims that repeat one of its members."""

    claims: tuple[Claim, ...]
    disputed: frozenset[str]
    """The IRIs of the claims that it sets aside."""
    possible: bool = False
    """Whether it holds only if namesakes in different documents are one individual."""
