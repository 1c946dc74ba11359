"""What one document contributes to the graph: its places, entities, events and claims."""

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TYPE_CHECKING

from spatialkg.extract.annotation import EntityKind, Event, Period, Span, Stance
from spatialkg.kg.claims.claim import Claim, Node
from spatialkg.kg.claims.claimset import Identity
from spatialkg.kg.identifiers import place_iri

if TYPE_CHECKING:
    from spatialkg.gazetteer import Gazetteer

__all__ = [
    "INDIVIDUALS",
    "Contents",
    "Mention",
    "Occurrence",
    "Participant",
    "Scope",
    "Site",
    "referenced_site",
]

INDIVIDUALS = (EntityKind.PERSON, EntityKind.OBJECT)
"""The kinds of entity that are in one place at a time."""


class Scope(Enum):
    """Which documents can refer to a place."""

    DOCUMENT = auto()
    SHARED = auto()
    """Any document, by its IRI; but the gazetteer knows nothing of it."""
    GAZETTEER = auto()


@dataclass(frozen=True, slots=True)
class Site:
    """A place as one document knows it."""

    node: Node
    scope: Scope
    type: str | None = None
    wkt: str | None = None
    mod: str | None = None
    modifies: str | None = None
    """For "northern Kenya", the IRI of Kenya."""
    mapped: bool = False
    named: bool = True
    """False for a place that is known only by a common noun."""


@dataclass(frozen=True, slots=True)
class Mention:
    """The words that refer to a place."""

    iri: str
    place: str
    span: Span
    confidence: float | None
    name: bool
    """Whether the words are a name of the place, and no description or adjective."""


@dataclass(frozen=True, slots=True)
class Participant:
    """An entity of a document, as a node of the graph."""

    node: Node
    kind: EntityKind
    named: bool

    @property
    def individual(self) -> bool:
        """Whether it is in one place at a time."""
        return self.kind in INDIVIDUALS


@dataclass(frozen=True, slots=True)
class Occurrence:
    """An event of a document, with its entities given by IRI."""

    node: Node
    event: Event
    quote: Span
    speaker: str | None
    participants: tuple[str, ...] = ()
    born: tuple[str, ...] = ()
    died: tuple[str, ...] = ()
    written: Period | None = None
    """The day, month or year of its document."""

    @property
    def period(self) -> Period | None:
        """The time that the text gives it or, in the present tense, that of its document."""
        current = self.event.present and self.stance is not Stance.PLANNED
        return self.event.period or (self.written if current else None)

    @property
    def stance(self) -> Stance:
        """How the text stands to it. What has a speaker is reported."""
        return Stance.REPORTED if self.speaker and self.event.stance is Stance.ASSERTED else self.event.stance

    @property
    def hedged(self) -> bool:
        """Whether all that is said of it is at most probable."""
        return bool(self.speaker) or self.event.stance in (Stance.REPORTED, Stance.PLANNED)


@dataclass(slots=True)
class Contents:
    """Everything that a document states. Places, entities and events are keyed by IRI."""

    iri: str
    id: str
    source: str
    date: str | None = None
    url: str | None = None
    columns: tuple[tuple[str, str], ...] = ()
    """The other columns of its record, as (header, value)."""
    sites: dict[str, Site] = field(default_factory=dict)
    mentions: list[Mention] = field(default_factory=list)
    entities: dict[str, Participant] = field(default_factory=dict)
    events: dict[str, Occurrence] = field(default_factory=dict)
    claims: list[Claim] = field(default_factory=list)
    identities: tuple[Identity, ...] = ()


def referenced_site(
    gazetteer: "Gazetteer", base: str, gazref: str, label: str, lat: float | None, lon: float | None
) -> Site:
    """The place of a gazetteer reference. One that the gazetteer lacks keeps the label and point given."""
    if entry := gazetteer.entry(gazref):
        return Site(Node.of(entry), Scope.GAZETTEER, entry.type)
    return Site(Node(place_iri(base, gazref), label, gazref, lat, lon), Scope.SHARED)
