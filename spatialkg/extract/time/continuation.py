"""Gives a date the year or month that it lacks, by the shortest way on from the story's own dates."""

from collections.abc import Iterator

from spatialkg.extract.annotation import Granularity, Period
from spatialkg.extract.clauses import Tense
from spatialkg.extract.time.arithmetic import Time, days_between, fits, has_weekday, occurrences
from spatialkg.extract.time.stated import Stated
from spatialkg.extract.time.story import Reference, SomeYear, TimeContext

__all__ = ["continued"]

_FARTHEST = {Granularity.YEAR: 366, Granularity.MONTH: 62}
"""The most days that a date without its year, or without its month, lies from the one before."""
_BACKWARD = {Granularity.YEAR: 3, Granularity.MONTH: 5}
"""A day's step back costs as much as this many forward."""
_RECALLED = 1.5
"""The same, for an entry that tells of the days before it."""
_SLIP = 92
"""Within this cost, a diarist is likelier to have mistaken the weekday than to have skipped a year."""
_YEAR_OF_WRITING = 60
"""The handicap of a document's own year, against the dates in its text."""


def continued(stated: Stated, context: TimeContext, written: Period | None) -> Time | None:
    """The occurrence of ``stated`` that costs the story the fewest days, and fits any weekday stated."""
    options = sorted(_options(stated, context, written), key=lambda option: option[0])
    if stated.weekday is None or stated.day is None:
        return options[0][1] if options else None
    for cost, time in options:
        fits_weekday = has_weekday(time.period, stated) and cost <= _FARTHEST[Granularity.YEAR]
        if time.basis is None and (fits_weekday or (context.story.is_sure and cost <= _SLIP)):
            return time
    return next((time for _, time in options if time.basis is not None), None)


def _options(stated: Stated, context: TimeContext, written: Period | None) -> Iterator[tuple[float, Time]]:
    references = list(context.story.references(context.sentence))
    if written and written.granularity is Granularity.YEAR:
        references.append((Reference(Time(written), 0), _YEAR_OF_WRITING))
    for reference, handicap in references:
        basis = reference.time.basis
        if basis is None or isinstance(basis, SomeYear):
            for period in _around(stated, reference.time.period):
                if basis is not None or not _is_after_writing(period, context, written):
                    yield handicap + _cost(period, stated, reference, context), Time(period, basis)


def _around(stated: Stated, origin: Period) -> Iterator[Period]:
    """A year given alone lends only itself; a day or month also lends its neighbours."""
    cycle = stated.cycle or Granularity.YEAR
    if cycle is Granularity.MONTH and not fits(origin, cycle):
        return
    for period in occurrences(stated, origin):
        if origin.granularity is Granularity.YEAR:
            yield from [period] if period.earliest.year == origin.earliest.year else ()
        elif abs(days_between(origin, period)) <= _FARTHEST[cycle]:
            yield period


def _is_after_writing(period: Period, context: TimeContext, written: Period | None) -> bool:
    """Whether the past tense rules a period out. A diary may be dated by its first entry."""
    if written is None or context.tense is not Tense.PAST or not fits(written, Granularity.DAY):
        return False
    return not context.story.is_history and days_between(written, period) > 0


def _cost(period: Period, stated: Stated, reference: Reference, context: TimeContext) -> float:
    origin, cycle = reference.time.period, stated.cycle or Granularity.YEAR
    days = days_between(origin, period)
    if context.looks_back:
        return -days if days <= 0 else days * _BACKWARD[Granularity.YEAR]
    if days >= 0:
        return days
    if context.tense is Tense.FUTURE:
        return _FARTHEST[cycle] - days
    is_same_month = cycle is Granularity.MONTH and period.earliest.month == origin.earliest.month
    is_recalled = reference.is_heading and is_same_month and not context.is_heading
    return -days * (_RECALLED if is_recalled else _BACKWARD[cycle])
