"""What the prose heads choose among. Each head scores its labels in the order given here."""

from enum import IntEnum, auto

__all__ = ["PERSONAL_ROLES", "PLACE_ROLES", "TIME_ROLES", "Cue", "EventStance", "LinkStance", "Role", "Tie"]


class EventStance(IntEnum):
    """Whether a word names an event that has a place, a birth or a death, and how the text stands to it."""

    NONE = 0
    ASSERTED = auto()
    REPORTED = auto()
    PLANNED = auto()
    DENIED = auto()
    IMAGINED = auto()


class Cue(IntEnum):
    """Questions about a word, each answered by itself."""

    FIGURE = 0
    """A link starts from it."""
    FOLLOWS = auto()
    """Its event belongs to the occasion that the text dated last."""


class Role(IntEnum):
    """What a word is to an event."""

    NONE = 0
    AT = auto()
    NEAR = auto()
    OFF = auto()
    """The event lies at a stated distance or direction from it."""
    FROM = auto()
    TO = auto()
    VIA = auto()
    WITHIN = auto()
    """It holds one of the event's places."""
    TIME = auto()
    SINCE = auto()
    UNTIL = auto()
    PARTICIPANT = auto()
    BORN = auto()
    DIES = auto()


PLACE_ROLES = (Role.AT, Role.NEAR, Role.OFF, Role.FROM, Role.TO, Role.VIA)
TIME_ROLES = (Role.TIME, Role.SINCE, Role.UNTIL)
PERSONAL_ROLES = (Role.PARTICIPANT, Role.BORN, Role.DIES)


class Tie(IntEnum):
    """How one place, the figure, lies to another, the ground."""

    NONE = 0
    IN = auto()
    EC = auto()
    PO = auto()
    DC = auto()
    EQ = auto()
    NEAR = auto()
    OFF = auto()


class LinkStance(IntEnum):
    """How the text stands to a link."""

    ASSERTED = 0
    DENIED = auto()
    FORMER = auto()
    IMAGINED = auto()
