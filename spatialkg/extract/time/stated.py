"""What some words say of a time, before it is put on the calendar."""

from dataclasses import fields, replace
from enum import Enum, auto
from operator import attrgetter

from spatialkg.extract.annotation import Granularity, Span
from spatialkg.values import value

__all__ = ["Expression", "Joint", "Stated", "are_compatible", "combined"]


@value
class Stated:
    """What some words say of one time. They may leave out any of it."""

    span: Span
    year: int | None = None
    short_year: int | None = None
    """A year without its century."""
    month: int | None = None
    length: int | None = None
    """How many of the finest unit stated it spans: ten years, the three months of a season."""
    day: int | None = None
    from_easter: int | None = None
    weekday: int | None = None
    nth: int | None = None
    """Which such weekday of the month it is, from 0; the last is -1."""
    part: str | None = None
    hour: int | None = None
    minute: int | None = None
    approximate: bool | None = None
    shift: int | None = None
    """How many of ``unit`` away it is. Without a unit, its sign picks the last or next weekday or month."""
    unit: Granularity | None = None
    anaphoric: bool | None = None
    """Whether the shift counts from the time that the text has reached, and not from the day of writing."""
    or_today: bool | None = None
    """Whether it counts from the day of writing unless the text is a history: "the end of the year"."""
    ahead: bool | None = None
    """Whether it is a shift only in the future tense, and else a length of time: "in two weeks"."""
    counted: bool | None = None
    """Whether the shift is a length of time ("a week ago") and not a step on the calendar ("last week")."""
    stretch: bool | None = None
    """Whether it is all the time that the shift passes over: "the past three months"."""
    vague: bool | None = None
    """Whether the size of the shift is not given: "many years ago"."""
    offset: tuple[int, Granularity] | None = None
    """How far it lies from the date that the rest gives: "two days after Easter"."""
    indefinite: bool | None = None
    """Whether it is just some day: "a rainy Tuesday"."""
    unknown: bool | None = None
    """Whether it has no one place on the calendar: "every May", "Black Monday", "1200 BC"."""
    bare: bool | None = None
    """Whether the words may be no time at all: "May", "1500"."""

    @property
    def has_year(self) -> bool:
        """Whether it states a year, in full or not."""
        return self.year is not None or self.short_year is not None

    @property
    def has_clock(self) -> bool:
        """Whether it states a time of day."""
        return self.hour is not None or self.part is not None

    @property
    def is_time_of_day(self) -> bool:
        """Whether it states a time of day, and nothing of the day."""
        return self.cycle is Granularity.DAY and self.unit is None

    @property
    def unshifted(self) -> "Stated":
        """What it states apart from its shift."""
        return replace(self, shift=None, unit=None, anaphoric=None, counted=None, stretch=None, vague=None)

    @property
    def cycle(self) -> Granularity | None:
        """The unit in each of which it comes round once, if its year and its shift are left aside."""
        if self.month is not None or self.from_easter is not None:
            return Granularity.YEAR
        if self.day is not None:
            return Granularity.MONTH
        if self.weekday is not None:
            return Granularity.WEEK
        return Granularity.DAY if self.has_clock else None


class Joint(Enum):
    """How a time is joined to the next."""

    THROUGH = auto()
    BETWEEN = auto()
    AND = auto()
    OR = auto()


@value
class Expression:
    """One time, or a range or list of times, with a joint between each two."""

    span: Span
    parts: tuple[Stated, ...]
    joints: tuple[Joint, ...] = ()


_VALUES = attrgetter(*(field.name for field in fields(Stated)))
_EXCLUSIVE = ("month", "day", "from_easter", "weekday", "part", "hour", "offset")


def are_compatible(first: Stated, second: Stated) -> bool:
    """Whether two can be parts of one time, as "at noon" and "on Monday" can, and two years cannot."""
    if any(None not in (getattr(first, name), getattr(second, name)) for name in _EXCLUSIVE):
        return False
    if first.has_year and (second.has_year or second.shift is not None):
        return False
    if first.cycle is Granularity.YEAR and second.cycle is Granularity.YEAR:
        return False
    return None in (first.shift, second.shift) and not (second.unit and _spells_out(first, second.unit))


def combined(first: Stated, second: Stated) -> Stated:
    """What two say together. The first to speak wins, but a date replaces a shift that leads to it."""
    if second.has_year or (first.unit and _spells_out(second, first.unit)):
        first = first.unshifted
    values = [
        other if own is None else own for own, other in zip(_VALUES(first), _VALUES(second), strict=True)
    ]
    return replace(Stated(*values), bare=None)


def _spells_out(stated: Stated, unit: Granularity) -> bool:
    """Whether it says which ``unit`` is meant, as "27 November" does for "the next day"."""
    if unit is Granularity.YEAR:
        return False
    return stated.cycle is Granularity.YEAR or (unit is not Granularity.MONTH and stated.day is not None)
