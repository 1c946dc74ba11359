"""Puts stated times on the calendar, at the granularity stated. No date is invented."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from spatialkg.extract.annotation import Granularity, Period
from spatialkg.extract.clauses import Tense
from spatialkg.extract.time.dates import DAY_PARTS, Stated, combined, find_times

__all__ = ["TODAY", "Calendar", "Time", "is_instant", "period_at", "read_period"]

TODAY = "today"
"""The basis of "yesterday" and "this morning" in a document without a date."""

_COARSENESS = {unit: -rank for rank, unit in enumerate(Granularity)}
_SOME_DAY = datetime(2000, 6, 14)


@dataclass(frozen=True, slots=True)
class Time:
    """A period. With a ``basis`` it is no date: it can only be compared with times that have the same one."""

    period: Period
    basis: Hashable = None

    @property
    def whole_day(self) -> "Time":
        """The day that holds it, or itself if it is longer."""
        day = period_at(self.period.start, Granularity.DAY)
        return replace(self, period=day) if self.period.end <= day.end else self


def is_instant(period: Period) -> bool:
    """Whether it is a time on the clock."""
    return period.granularity in (Granularity.HOUR, Granularity.MINUTE)


def period_at(moment: datetime, unit: Granularity, shift: int = 0) -> Period:
    """The year, month, week, day, hour or minute that holds ``moment``, or one ``shift`` of them away."""
    if unit in (Granularity.YEAR, Granularity.MONTH):
        size = 12 if unit is Granularity.YEAR else 1
        first = ((moment.year * 12 + moment.month - 1) // size + shift) * size
        start, end = (datetime(month // 12, month % 12 + 1, 1) for month in (first, first + size))
        return Period(start, end, unit)
    length = timedelta(**{f"{unit}s": 1})
    start = moment - (moment - datetime.min) % length + shift * length  # datetime.min is a Monday.
    return Period(start, start + length, unit)


def read_period(words: str) -> Period | None:
    """The period of a date that needs no context, such as "3 May 2021 at noon" or "2021-05".

    >>> read_period("from 3 to 5 May 2021").end.day
    6
    """
    if period := _iso(words.strip()):
        return period
    parts = find_times(f"in {words}")
    time = Calendar(None).resolve(combined(parts), Tense.PAST, None) if parts else None
    return time.period if time and time.basis is None else None


def _iso(date: str) -> Period | None:
    unit = {4: Granularity.YEAR, 7: Granularity.MONTH, 10: Granularity.DAY}.get(len(date))
    try:
        return period_at(datetime.strptime(f"{date}-01-01"[:10], "%Y-%m-%d"), unit) if unit else None
    except ValueError:
        return None


class Calendar:
    """Resolves the times of a document whose ISO date is ``date``."""

    def __init__(self, date: str | None) -> None:
        self._written = _iso(date[:10]) if date else None

    def resolve(self, stated: Stated, tense: Tense, reached: Time | None) -> Time | None:
        """The time meant, if it can be known. ``reached`` is the last one that the text gave."""
        try:
            if stated.since:
                return self._range(stated, stated.since, tense, reached)
            day = self._date(stated, tense, reached)
            return day and _within_day(day, stated)
        except (ValueError, OverflowError):  # 31 June, 25:00
            return None

    def _range(self, stated: Stated, since: Stated, tense: Tense, reached: Time | None) -> Time | None:
        last = replace(stated, since=None)
        dated = any(each is not None for each in (since.year, since.month, since.day, since.weekday))
        shared = Stated(last.span, last.year, last.month if since.day else None) if dated else last
        if dated and not (last.year or last.month) and last.weekday is None:
            last = combined([last, replace(since, minute=None)])
        first = combined([since, replace(shared, minute=None)])
        start, end = (self.resolve(each, tense, reached) for each in (first, last))
        if not (start and end) or start.period.start >= end.period.end:
            return None
        unit = max(
            start.period.granularity, end.period.granularity, Granularity.DAY, key=_COARSENESS.__getitem__
        )
        period = Period(
            start.period.start, end.period.start if is_instant(end.period) else end.period.end, unit
        )
        return Time(period, start.basis) if start.basis == end.basis and period.start < period.end else None

    def _date(self, stated: Stated, tense: Tense, reached: Time | None) -> Time | None:
        if stated.year:
            return Time(_on(stated.year, stated))
        if stated.month:
            time = self._in_some_year(stated, tense, reached)
            # A weekday that does not fit shows that the year is another.
            misfit = stated.day and stated.weekday not in (None, time.period.start.weekday())
            return Time(_on(_SOME_DAY.year, stated), "year") if misfit else time
        if stated.unit:
            origin = reached if stated.anaphoric else self._today(stated.unit)
            if origin is None or not _fits(origin.period, stated.unit):
                return None
            return replace(origin, period=period_at(origin.period.start, stated.unit, stated.shift or 0))
        if stated.weekday is not None:
            return self._weekday(stated.weekday, stated, tense, reached)
        if reached is None or not _fits(reached.period, Granularity.DAY):
            return Time(period_at(_SOME_DAY, Granularity.DAY), stated.span)
        # After "at 11 pm", "at 1 am" or "in the morning" may well be on the next day.
        hour = DAY_PARTS[stated.part][0] if stated.part else stated.hour or 0
        return None if reached.period.start.hour >= 18 and hour < 12 else reached.whole_day

    def _today(self, unit: Granularity) -> Time:
        if self._written and _fits(self._written, unit):
            return Time(self._written)
        return Time(period_at(_SOME_DAY, Granularity.DAY), TODAY)

    def _weekday(self, weekday: int, stated: Stated, tense: Tense, reached: Time | None) -> Time | None:
        origin = reached if stated.anaphoric else self._today(Granularity.DAY)
        side = stated.shift or tense
        if origin is None or not _fits(origin.period, Granularity.DAY):
            return None
        if origin.basis == TODAY or not side:
            return Time(period_at(_SOME_DAY, Granularity.DAY, weekday - _SOME_DAY.weekday()), "week")
        days = side * (weekday - origin.period.start.weekday()) % 7 or (7 if stated.shift else 0)
        return replace(origin, period=period_at(origin.period.start, Granularity.DAY, side * days))

    def _in_some_year(self, stated: Stated, tense: Tense, reached: Time | None) -> Time:
        """A yearless date goes on from the text's last one, or is within a year of the day of writing."""
        years = set()
        today = self._today(Granularity.MONTH)
        if today.basis is None:
            now, period = today.period, _on(today.period.start.year, stated)
            side = stated.shift or tense
            current = period.start < now.end and now.start < period.end
            if current and not stated.shift:
                years.add(now.start.year)
            elif side:
                wrong_side = current or (period.start > now.start) != (side > 0)
                years.add(now.start.year + side * wrong_side)
        if reached and reached.basis is None and stated.shift is None:
            year = reached.period.start.year
            if not years and today.basis and _fits(reached.period, Granularity.YEAR):
                years |= {year} if _on(year, stated).end > reached.period.start else set()
            elif years and abs(year - min(years)) > 1:
                years.add(year)
        return (
            Time(_on(years.pop(), stated)) if len(years) == 1 else Time(_on(_SOME_DAY.year, stated), "year")
        )


def _on(year: int, stated: Stated) -> Period:
    unit = Granularity.YEAR if stated.month is None else Granularity.MONTH
    moment = datetime(
        year, 1 if stated.month is None else stated.month, 1 if stated.day is None else stated.day
    )
    return period_at(moment, unit if stated.day is None else Granularity.DAY)


def _fits(period: Period, unit: Granularity) -> bool:
    """Whether the period lies within a single one of ``unit``."""
    return period.end <= period_at(period.start, unit).end


def _within_day(day: Time, stated: Stated) -> Time:
    """A vague time of day narrows the period, but stays at the granularity of a day: it is no instant."""
    start, end = day.period.start, day.period.end
    if day.period.granularity is not Granularity.DAY:
        return day
    if stated.hour is not None:
        moment = start.replace(hour=stated.hour, minute=stated.minute or 0)
        if not stated.approximate:
            unit = Granularity.HOUR if stated.minute is None else Granularity.MINUTE
            return replace(day, period=period_at(moment, unit))
        start, end = max(start, moment - timedelta(hours=1)), min(end, moment + timedelta(hours=1))
    elif stated.part:
        start, end = (start + timedelta(hours=hour) for hour in DAY_PARTS[stated.part])
    return replace(day, period=Period(start, end, Granularity.DAY))
