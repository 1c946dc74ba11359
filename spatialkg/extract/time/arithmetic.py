"""The arithmetic of periods. A day that does not exist raises ``ValueError`` or ``OverflowError``."""

from collections.abc import Hashable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from functools import lru_cache

from dateutil.easter import EASTER_JULIAN, EASTER_WESTERN, easter
from dateutil.relativedelta import relativedelta

from spatialkg.extract.annotation import Granularity, Period
from spatialkg.extract.time.patterns import LEXICON
from spatialkg.extract.time.stated import Stated
from spatialkg.values import value

__all__ = [
    "TODAY",
    "Time",
    "days_between",
    "fits",
    "has_weekday",
    "hull",
    "is_instant",
    "moved",
    "nearest",
    "occurrences",
    "period_at",
    "shifted",
    "within",
]

TODAY = "today"
"""The basis of "yesterday" and "this morning" in a document without a date."""

_COARSEST_FIRST = list(Granularity)
_FIRST_GREGORIAN_EASTER = 1583
_DAY = timedelta(days=1)
_LENGTHS = {unit: timedelta(**{f"{unit}s": 1}) for unit in _COARSEST_FIRST[2:]}


@value
class Time:
    """A period. With a ``basis`` it is no date: it can only be compared with times that have the same one."""

    period: Period
    basis: Hashable = None

    def at_least(self, unit: Granularity) -> "Time":
        """The one ``unit`` that holds it, or itself if it is longer."""
        return Time(period_at(self.period.earliest, unit), self.basis) if fits(self.period, unit) else self


def is_instant(period: Period) -> bool:
    """Whether it is a time on the clock."""
    is_closed = period.start is not None and period.end is not None
    return is_closed and period.granularity in (Granularity.HOUR, Granularity.MINUTE)


@lru_cache(4_096)
def period_at(moment: datetime, unit: Granularity, shift: int = 0, length: int = 1) -> Period:
    """The year, month, week, day, hour or minute that holds ``moment``, or one ``shift`` of them away.

    With ``length``, that many of them. The calendar's last period ends at ``datetime.max``.
    """
    if unit in (Granularity.YEAR, Granularity.MONTH):
        start = datetime(moment.year, moment.month if unit is Granularity.MONTH else 1, 1)
    else:
        start = moment - (moment - datetime.min) % _LENGTHS[unit]  # datetime.min is a Monday.
    start += _step(unit, shift)
    try:
        return Period(start, start + _step(unit, length), unit)
    except (ValueError, OverflowError):
        return Period(start, datetime.max, unit)


@lru_cache(1_024)
def _step(unit: Granularity, count: int) -> timedelta | relativedelta:
    if unit in (Granularity.YEAR, Granularity.MONTH):
        return relativedelta(months=count * (12 if unit is Granularity.YEAR else 1))
    return count * _LENGTHS[unit]


def fits(period: Period, unit: Granularity) -> bool:
    """Whether the period lies within a single one of ``unit``."""
    return period.latest <= period_at(period.earliest, unit).latest


def has_weekday(period: Period, stated: Stated) -> bool:
    """False if the weekday stated does not fit its date, which shows that the year or month is another."""
    return stated.day is None or stated.weekday in (None, period.earliest.weekday())


def days_between(first: Period, second: Period) -> int:
    """How many days ``second`` lies after ``first``: negative if before, and 0 if they overlap."""
    if second.earliest >= first.latest:
        return (second.earliest - first.latest).days + 1
    return -(first.earliest - second.latest).days - 1 if second.latest <= first.earliest else 0


def hull(first: Period, last: Period) -> Period:
    """From the start of one to the end of the other. A time on the clock ends it on the dot."""
    unit = min(first.granularity, last.granularity, Granularity.DAY, key=_COARSEST_FIRST.index)
    return Period(first.start, last.start if is_instant(last) else last.end, unit)


def moved(period: Period, count: int, unit: Granularity) -> Period:
    """The period with both of its ends moved. Whole days stay whole days, whatever the months' lengths."""
    step = _step(unit, count)
    start = period.start and period.start + step
    if start and period.end and period.granularity not in (Granularity.YEAR, Granularity.MONTH):
        return replace(period, start=start, end=start + (period.end - period.earliest))
    return replace(period, start=start, end=period.end and period.end + step)


def shifted(origin: Period, count: int, unit: Granularity, *, counted: bool = False) -> Period | None:
    """The time ``count`` units from ``origin``; None if that is too coarse to count from.

    A ``counted`` week is the seven days around the day reached, and no week of the calendar.
    """
    if unit is Granularity.WEEK and counted and fits(origin, Granularity.DAY):
        days = period_at(origin.earliest, Granularity.DAY, 7 * count - 3, 7)
        return replace(days, granularity=unit)
    if unit in (Granularity.HOUR, Granularity.MINUTE):
        if not is_instant(origin):
            return None
        moment = origin.earliest + _step(unit, count)
        return period_at(moment, Granularity.DAY)
    if fits(origin, unit):
        return period_at(origin.earliest, unit, count)
    if origin.granularity is Granularity.YEAR or origin.latest - origin.earliest > 92 * _DAY:
        return None
    if unit in (Granularity.YEAR, Granularity.MONTH):
        last = origin.last_moment
        return hull(period_at(origin.earliest, unit, count), period_at(last, unit, count))
    return replace(moved(origin, count, unit), granularity=Granularity.DAY) if counted else None


def within(frame: Period, stated: Stated) -> Period:
    """The part of a year, month, week or day that ``stated`` names, as far as it names one."""
    period, length = frame, stated.length or 1
    if period.granularity is Granularity.YEAR and fits(period, Granularity.YEAR):
        if stated.from_easter is not None:
            period = period_at(_easter(period.earliest.year), Granularity.DAY, stated.from_easter)
        elif stated.month is not None:
            period = period_at(period.earliest.replace(month=stated.month), Granularity.MONTH, 0, length)
    if period.granularity is Granularity.MONTH and fits(period, Granularity.MONTH):
        if stated.day is not None:
            period = period_at(period.earliest.replace(day=stated.day), Granularity.DAY)
        elif stated.nth is not None:
            days = [period.earliest + day * _DAY for day in range((period.latest - period.earliest).days)]
            named = [day for day in days if day.weekday() == stated.weekday]
            period = period_at(named[stated.nth], Granularity.DAY)
    if period.granularity is Granularity.WEEK and stated.weekday is not None:
        days_on = (stated.weekday - period.earliest.weekday()) % 7
        period = period_at(period.earliest, Granularity.DAY, days_on, length)
    is_day = period.granularity is Granularity.DAY and fits(period, Granularity.DAY)
    return _within_day(period, stated) if is_day else period


def _easter(year: int) -> datetime:
    day = easter(year, EASTER_WESTERN if year >= _FIRST_GREGORIAN_EASTER else EASTER_JULIAN)
    return datetime(day.year, day.month, day.day)


def _within_day(day: Period, stated: Stated) -> Period:
    """A vague time of day narrows the period, but stays at the granularity of a day: it is no instant."""
    start, end = day.earliest, day.latest
    if stated.hour is not None:
        is_pm = stated.part in ("afternoon", "evening") or (stated.part == "night" and stated.hour >= 6)
        moment = start.replace(
            hour=stated.hour + 12 * (is_pm and stated.hour < 12), minute=stated.minute or 0
        )
        if not stated.approximate:
            return period_at(moment, Granularity.HOUR if stated.minute is None else Granularity.MINUTE)
        start, end = max(start, moment - timedelta(hours=1)), min(end, moment + timedelta(hours=1))
    elif stated.part:
        start, end = (start + timedelta(hours=hour) for hour in LEXICON["hours"][stated.part])
    return Period(start, end, Granularity.DAY)


def occurrences(stated: Stated, around: Period) -> Iterator[Period]:
    """The times near ``around`` at which a date that lacks its year, month or week comes round, in order."""
    if stated.cycle is None:
        return
    for shift in range(-2, 3):
        with suppress(ValueError, OverflowError):
            yield within(period_at(around.earliest, stated.cycle, shift), stated)


def nearest(stated: Stated, origin: Period, side: int, *, strictly: bool = False) -> Period | None:
    """The occurrence nearest to ``origin``: not after it if ``side`` is -1, and not before it if 1."""
    distances = {period: days_between(origin, period) for period in occurrences(stated, origin)}
    allowed = [period for period, days in distances.items() if days * side >= (strictly and side != 0)]
    # Of two that overlap the origin, as two winters do a year, the later one starts in it.
    return min(reversed(allowed), key=lambda period: abs(distances[period]), default=None)
