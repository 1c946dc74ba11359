"""What extraction yields: SpatialML's places and links, and temporally anchored locations.

Offsets count the characters of ``Document.text``, and ``end`` is exclusive. Records refer to each
other by their index in the ``Annotation``'s tuples.
"""

from bisect import bisect_right
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

__all__ = [
    "Alternative",
    "Anchor",
    "Annotation",
    "Attributes",
    "Certainty",
    "Document",
    "Entity",
    "EntityKind",
    "Event",
    "EventOrder",
    "Form",
    "Frame",
    "Granularity",
    "Link",
    "LinkType",
    "Location",
    "Period",
    "Place",
    "RLink",
    "Signal",
    "SignalType",
    "Span",
    "Stance",
    "Zone",
    "ZoneKind",
]

Attributes = tuple[tuple[str, str], ...]
"""SpatialML attributes, as written, that no field holds: they survive a round trip."""


@dataclass(frozen=True, slots=True, order=True)
class Span:
    """A stretch of a document's text."""

    start: int
    end: int
    text: str

    @classmethod
    def of(cls, text: str, start: int, end: int) -> "Span":
        """The span of ``text`` between two offsets."""
        return cls(start, end, text[start:end])

    def contains(self, other: "Span") -> bool:
        """Whether ``other`` lies wholly inside this span."""
        return self.start <= other.start and other.end <= self.end

    def overlaps(self, other: "Span") -> bool:
        """Whether the two spans share a character."""
        return self.start < other.end and other.start < self.end


class ZoneKind(StrEnum):
    """The parts of a document that are not running text."""

    TITLE = "title"
    DATELINE = "dateline"
    HEADER = "header"
    SIGNATURE = "signature"


@dataclass(frozen=True, slots=True)
class Zone:
    """A part of a document that is not running text. No sentence crosses its edges."""

    start: int
    end: int
    kind: ZoneKind


@dataclass(frozen=True, slots=True)
class Document:
    """A text and what is known about it. ``source`` and ``id`` together are its key in a store."""

    id: str
    text: str
    source: str = ""
    """The normalised path of the file that holds it; empty for text given directly."""
    date: str | None = None
    """ISO 8601, as precise as it was given: ``2021``, ``2021-05``, ``2021-05-03`` or with a time."""
    url: str | None = None
    zones: tuple[Zone, ...] = ()
    narrator: str | None = None
    """The name of whoever says "I" and "we"."""
    unread_language: str | None = None
    """The code of its language, if the tagger found that to be one that it cannot read, and so left it."""
    columns: tuple[tuple[str, str], ...] = ()
    """The other columns of the record that holds it, as (header, value). Regions guide grounding."""


class Form(StrEnum):
    """Whether a mention is a name ("Kenya", "Kenyan") or a common noun ("clinic")."""

    NAM = "NAM"
    NOM = "NOM"


@dataclass(frozen=True, slots=True)
class Alternative:
    """A gazetteer entry that a name could mean."""

    gazref: str
    probability: float


@dataclass(frozen=True, slots=True)
class Place:
    """A mention of a place: SpatialML's PLACE, whose value lists ``type``, ``mod`` and ``ctv`` use."""

    span: Span
    form: Form = Form.NAM
    adjectival: bool = False
    type: str | None = None
    mod: str | None = None
    ctv: str | None = None
    gazref: str | None = None
    """The key of its gazetteer entry, if it is grounded."""
    geonameid: int | None = None
    lat: float | None = None
    lon: float | None = None
    uncertainty_m: float | None = None
    """Set when ``lat`` and ``lon`` are estimated from an RLINK: the radius in which the place lies."""
    continent: str | None = None
    country: str | None = None
    state: str | None = None
    county: str | None = None
    confidence: float | None = None
    """The probability of the grounding, or, for an ungrounded mention, that it is a place."""
    alternatives: tuple[Alternative, ...] = ()
    antecedent: int | None = None
    """The first mention of the same place, if that is another one."""
    name: str | None = None
    """The whole name that a nominal heads, where extents cannot nest: "Oakland Hospital"."""
    attributes: Attributes = ()


class SignalType(StrEnum):
    """What an RLINK's signal states."""

    DISTANCE = "DISTANCE"
    DIRECTION = "DIRECTION"


@dataclass(frozen=True, slots=True)
class Signal:
    """The words that license a link: SpatialML's SIGNAL. A LINK's signal has no type."""

    span: Span
    type: SignalType | None = None
    attributes: Attributes = ()


class LinkType(StrEnum):
    """SpatialML's topological links. IN is RCC5's proper part; the others are RCC8's."""

    IN = "IN"
    EC = "EC"
    PO = "PO"
    DC = "DC"
    EQ = "EQ"


@dataclass(frozen=True, slots=True)
class Link:
    """A topological relation that the text asserts of two places: SpatialML's LINK."""

    source: int
    target: int
    type: LinkType
    signals: tuple[int, ...] = ()
    confidence: float = 1.0
    attributes: Attributes = ()


class Frame(StrEnum):
    """The frame of reference of a direction."""

    VIEWER = "VIEWER"
    INTRINSIC = "INTRINSIC"
    EXTRINSIC = "EXTRINSIC"


@dataclass(frozen=True, slots=True)
class RLink:
    """Where ``target`` lies as seen from ``source``, the reference place: SpatialML's RLINK."""

    source: int
    target: int
    direction: str | None = None
    """A compass point ("NNE"), or ABOVE, BELOW, FRONT or BEHIND."""
    distance_m: float | None = None
    near: bool = False
    frame: Frame | None = None
    signals: tuple[int, ...] = ()
    confidence: float = 1.0
    attributes: Attributes = ()


class Anchor(StrEnum):
    """When, relative to an event, a location holds. Each value names a field of ``Location``."""

    BEFORE = "before"
    DURING = "during"
    AFTER = "after"


class Certainty(StrEnum):
    """The five answers to "is x at y?"."""

    CERT_YES = "certYES"
    PROB_YES = "probYES"
    UNK = "UNK"
    PROB_NO = "probNO"
    CERT_NO = "certNO"


class EntityKind(StrEnum):
    """What an entity is. Only a person or an object is an individual, in one place at a time."""

    PERSON = "person"
    OBJECT = "object"
    GROUP = "group"
    OTHER = "other"


@dataclass(frozen=True, slots=True)
class Entity:
    """Someone or something that can be somewhere, with its mentions in one document."""

    name: str
    kind: EntityKind
    mentions: tuple[Span, ...]
    named: bool = False
    """Whether ``name`` is a proper name, which other documents may share."""


class Granularity(StrEnum):
    """How precisely a time was stated."""

    YEAR = "year"
    MONTH = "month"
    WEEK = "week"
    DAY = "day"
    HOUR = "hour"
    MINUTE = "minute"


@dataclass(frozen=True, slots=True)
class Period:
    """The stretch of local time in which an event falls; ``end`` is exclusive.

    "Since 1990" has no ``end``, and "until May" no ``start``. A period that runs to the end of the year
    9999 ends at ``datetime.max``.
    """

    start: datetime | None = None
    end: datetime | None = None
    granularity: Granularity = Granularity.DAY
    throughout: bool = False
    """Whether the event lasts all of it ("from 3 to 7 May", "since 1990") and does not just fall in it."""

    def __post_init__(self) -> None:
        if self.start is None and self.end is None:
            raise ValueError("a period needs a 'start' or an 'end'")
        if (self.start and self.start.tzinfo) or (self.end and self.end.tzinfo):
            raise ValueError("a period is in local time, without an offset")

    @property
    def earliest(self) -> datetime:
        """``start``, or the beginning of time."""
        return self.start or datetime.min

    @property
    def latest(self) -> datetime:
        """``end``, or the end of time."""
        return self.end or datetime.max

    @property
    def last_moment(self) -> datetime:
        """The last instant that lies in it."""
        return max(self.latest, datetime.min + datetime.resolution) - datetime.resolution

    def covers(self, other: "Period") -> bool:
        """Whether all of ``other`` lies in it."""
        return self.earliest <= other.earliest and other.latest <= self.latest

    def overlaps(self, other: "Period") -> bool:
        """Whether the two share a moment."""
        return self.earliest < other.latest and other.earliest < self.latest


class Stance(StrEnum):
    """How a text stands to an event. One that it only asks about, wishes for or supposes is left out."""

    ASSERTED = "asserted"
    REPORTED = "reported"
    PLANNED = "planned"
    DENIED = "denied"


@dataclass(frozen=True, slots=True)
class Event:
    """A happening or state that the text places, a birth or a death. Locations are anchored to it."""

    span: Span
    lemma: str
    period: Period | None = None
    speaker: int | None = None
    """The entity that reports the event, if it is in reported speech."""
    places: tuple[int, ...] = ()
    """Where it happened, or is planned to. For a move, that is where it ends, or else where it starts."""
    near: tuple[int, ...] = ()
    """Those of ``places`` that it was only near."""
    participants: tuple[int, ...] = ()
    """The entities that were at it."""
    born: tuple[int, ...] = ()
    died: tuple[int, ...] = ()
    """The entities whose lives it begins, and those whose lives it ends."""
    stance: Stance = Stance.ASSERTED
    present: bool = False
    """Whether it is told in the present tense, as holding when the document was written."""
    confidence: float = 1.0


@dataclass(frozen=True, slots=True)
class EventOrder:
    """How two events lie in time: one of ``relations``, named as in Allen's algebra ("<", "m", "d")."""

    first: int
    second: int
    relations: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Location:
    """Whether ``entity`` is at ``place`` shortly before, during and shortly after ``event``."""

    entity: Span
    place: Span
    event: Span
    before: Certainty = Certainty.UNK
    during: Certainty = Certainty.UNK
    after: Certainty = Certainty.UNK
    confidence: float = 1.0
    entity_index: int | None = None
    place_index: int | None = None
    """The mention that ``place`` is or refers to. Without the three indexes a location makes no fact."""
    event_index: int | None = None

    def label(self, anchor: Anchor) -> Certainty:
        """The label at one anchor."""
        certainty: Certainty = getattr(self, anchor.value)
        return certainty


@dataclass(frozen=True, slots=True)
class Annotation:
    """Everything extracted from one document. ``Tagger.tag`` makes one, and it never changes."""

    document: Document
    sentences: tuple[Span, ...] = ()
    places: tuple[Place, ...] = ()
    signals: tuple[Signal, ...] = ()
    links: tuple[Link, ...] = ()
    rlinks: tuple[RLink, ...] = ()
    entities: tuple[Entity, ...] = ()
    events: tuple[Event, ...] = ()
    order: tuple[EventOrder, ...] = ()
    locations: tuple[Location, ...] = ()
    denied_links: tuple[Link, ...] = ()
    """The links that the text says do not hold: "Lyon is not in Spain"."""

    def quote(self, *spans: Span) -> Span:
        """The shortest run of whole sentences that holds all of ``spans``."""
        start, end = min(span.start for span in spans), max(span.end for span in spans)
        first = bisect_right(self.sentences, start, key=lambda sentence: sentence.start) - 1
        last = bisect_right(self.sentences, end - 1, key=lambda sentence: sentence.start) - 1
        if first >= 0:
            start, end = self.sentences[first].start, max(end, self.sentences[last].end)
        return Span.of(self.document.text, start, end)
