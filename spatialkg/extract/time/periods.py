"""The period that a date, a range or a list of dates gives."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from spatialkg.extract.annotation import Granularity, Period
from spatialkg.extract.time.arithmetic import Time, days_between, hull, is_instant, period_at
from spatialkg.extract.time.dates import find_times
from spatialkg.extract.time.resolution import Calendar
from spatialkg.extract.time.stated import Expression, Joint
from spatialkg.extract.time.story import TimeContext

__all__ = [
    "date_period",
    "day_of_writing",
    "extent",
    "is_instant",
    "past_period",
    "period_at",
    "read_period",
    "spanning",
]

_ISO_UNITS = {4: Granularity.YEAR, 7: Granularity.MONTH, 10: Granularity.DAY}


def date_period(iso: str) -> Period | None:
    """The period of an ISO 8601 date such as a document's: a year, a month, a day or a minute of local time.

    >>> date_period("2021-05").end
    datetime.datetime(2021, 6, 1, 0, 0)
    """
    try:
        if unit := _ISO_UNITS.get(len(iso)):
            return period_at(datetime.fromisoformat(f"{iso}-01-01"[:10]), unit)
        if len(iso) > 10:
            return period_at(datetime.fromisoformat(iso).replace(tzinfo=None), Granularity.MINUTE)
    except ValueError:
        pass
    return None


def day_of_writing(date: str | None) -> Period | None:
    """The day, month or year of a document's ``date``, without any time of day."""
    return read_period(date[: len("2021-05-03")]) if date else None


def read_period(words: str) -> Period | None:
    """The period of a date that needs no context, such as "3 May 2021 at noon" or "2021-05".

    >>> read_period("from 3 to 5 May 2021").end.day
    6
    """
    if period := date_period(words.strip()):
        return period
    expressions = find_times(f"in {words}")
    return past_period(expressions[0], None) if len(expressions) == 1 else None


def past_period(expression: Expression, written: Period | None) -> Period | None:
    """The one period that an expression gives, if it tells of the past in a text written at some time."""
    times, joints = Calendar(written).resolve_all(expression, TimeContext()), expression.joints
    if extent(times, joints, 0) != (0, len(joints)):
        return None
    time = spanning(times[0], times[-1]) if joints else times[0]
    return time.period if time and time.basis is None else None


def extent(times: Sequence[Time | None], joints: Sequence[Joint], index: int) -> tuple[int, int]:
    """The first and last of an expression's times that make one period with the one at ``index``.

    "Monday and Tuesday" do, and "2010 and 2014" do not.
    """

    def holds(joint: int) -> bool:
        one, other = times[joint], times[joint + 1]
        if joints[joint] is not Joint.AND:
            return True
        return one is not None and other is not None and _touch(one, other)

    first = last = index
    while first > 0 and holds(first - 1):
        first -= 1
    while last < len(joints) and holds(last):
        last += 1
    return first, last


def _touch(one: Time, other: Time) -> bool:
    return one.basis == other.basis and days_between(one.period, other.period) in (0, 1)


def spanning(first: Time | None, last: Time | None, *, throughout: bool = False) -> Time | None:
    """From one time to another; None if either is unknown, or they are the wrong way round."""
    if first is None or last is None or first.basis != last.basis:
        return None
    period = hull(first.period, last.period)
    return (
        Time(replace(period, throughout=throughout), first.basis) if period.earliest < period.latest else None
    )
