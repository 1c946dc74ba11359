"""Puts stated times on the calendar, at the granularity stated. No date is invented."""

from dataclasses import replace
from datetime import datetime

from spatialkg.extract.annotation import Granularity, Period
from spatialkg.extract.clauses import Tense
from spatialkg.extract.time.arithmetic import (
    TODAY,
    Time,
    fits,
    has_weekday,
    hull,
    is_instant,
    nearest,
    period_at,
    shifted,
    within,
)
from spatialkg.extract.time.continuation import continued
from spatialkg.extract.time.stated import Expression, Stated
from spatialkg.extract.time.story import Reference, SomeYear, TimeContext

__all__ = ["Calendar"]

_SOME_DAY = period_at(datetime(2000, 6, 14), Granularity.DAY)
_SOME_YEAR = period_at(_SOME_DAY.earliest, Granularity.YEAR)
_WEEK = "week"
"""The basis of weekdays in a week that is not known."""
_REACH = {Granularity.YEAR: 12, Granularity.MONTH: 8}
_DAY_REACH = 4
"""How many sentences back "the next year" or "the next day" looks for the time that it counts from."""
_DIARY_REACH = 40
_YEARS_AHEAD = {Tense.PAST: 1, Tense.PRESENT: 20, Tense.FUTURE: 20}
"""How far after the year of writing a year such as '25 can lie."""
_RANKS = {Granularity.YEAR: 4, Granularity.MONTH: 3, Granularity.WEEK: 2, Granularity.DAY: 1, None: 0}
_COMPLETE = 5


class Calendar:
    """Resolves the times of a document that was written in the period ``written``."""

    def __init__(self, written: Period | None) -> None:
        self._written = written

    def resolve_all(self, expression: Expression, context: TimeContext) -> list[Time | None]:
        """The time of each part of a range or list. The most complete one lends the rest what they lack."""
        parts = expression.parts
        ranks = [0 if part.anaphoric and index else _rank(part) for index, part in enumerate(parts)]
        best = [index for index, rank in enumerate(ranks) if rank == max(ranks)]
        # What is past ends before the day of writing, and anything else starts after the time reached.
        from_end = max(ranks) < _COMPLETE and context.tense is Tense.PAST and not context.story.is_history
        pivot = best[-1] if from_end else best[0]
        times: list[Time | None] = [None] * len(parts)
        times[pivot] = self.resolve(parts[pivot], context)
        for side, indexes in ((-1, range(pivot - 1, -1, -1)), (1, range(pivot + 1, len(parts)))):
            for index in indexes:
                neighbour = times[index - side]
                if ranks[index] == _COMPLETE or (neighbour and parts[index].anaphoric):
                    story = context.story
                    if neighbour and side > 0:
                        story = story.mentioning(Reference(neighbour, context.sentence))
                    times[index] = self.resolve(parts[index], replace(context, story=story))
                elif neighbour and not parts[index].unknown:
                    times[index] = _beside(parts[index], neighbour, side)
        return times

    def resolve(self, stated: Stated, context: TimeContext) -> Time | None:
        """The time meant, if it can be known."""
        if stated.unknown or stated.vague:
            return None
        if stated.ahead and context.tense is not Tense.FUTURE:
            stated = stated.unshifted
        try:
            time = self._resolve(stated, context)
            if time and stated.offset:
                return _on_basis(shifted(time.period, *stated.offset, counted=True), time)
            return time
        except (ValueError, OverflowError):  # 31 June, 25:00, the year 0
            return None

    def _resolve(self, stated: Stated, context: TimeContext) -> Time | None:
        if stated.has_year:
            year = self._century(stated.short_year, context) if stated.short_year is not None else stated.year
            if year is None:
                return None
            length = stated.length if stated.length and stated.cycle is None else 1
            return Time(within(period_at(datetime(year, 1, 1), Granularity.YEAR, 0, length), stated))
        if stated.unit:
            return self._shifted(stated, stated.unit, context)
        if stated.indefinite and stated.cycle is not Granularity.YEAR:
            return None
        if stated.cycle is None:
            return _reached(context, Granularity.DAY) if stated.anaphoric else None
        if stated.cycle is Granularity.DAY:
            return _on_day_reached(stated, context)
        if stated.shift is not None:
            return self._picked(stated, stated.shift, context)
        if stated.cycle is Granularity.WEEK:
            return self._weekday(stated, context)
        return self._partial(stated, context)

    def _century(self, short_year: int, context: TimeContext) -> int | None:
        """The year nearest to the story's, or the last one that the time of writing allows."""
        reached = context.story.reached(context.sentence)
        latest = self._written.earliest.year + _YEARS_AHEAD[context.tense] if self._written else None
        if reached and reached.time.basis is None and (latest is None or context.story.is_history):
            latest = min(reached.time.period.earliest.year + 50, latest or datetime.max.year)
        return None if latest is None else latest - (latest - short_year) % 100

    def _today(self, unit: Granularity, context: TimeContext) -> Time:
        """The time of writing, which in a diary is that of the entry, if it is known to within ``unit``."""
        heading = context.story.heading_over(context.sentence)
        if heading and heading.time.period.granularity is not Granularity.YEAR:
            return heading.time
        if self._written and (fits(self._written, unit) or is_instant(self._written)):
            return Time(self._written)
        return Time(_SOME_DAY, TODAY)

    def _shifted(self, stated: Stated, unit: Granularity, context: TimeContext) -> Time | None:
        count = stated.shift or 0
        story, origin = context.story, self._today(unit, context)
        # What has happened did not happen after the day of writing: "next year he went to Rome".
        is_past_ahead = count > 0 and context.tense is Tense.PAST and story.is_history
        is_current = stated.or_today and not story.is_history and story.lost is None
        if (stated.anaphoric and not is_current) or is_past_ahead:
            if not (reached := _reached(context, unit)):
                return _in_diary(stated, unit, context)
            origin = reached
        frame = shifted(origin.period, count, unit, counted=bool(stated.counted) and stated.weekday is None)
        if frame and stated.stretch:
            now = origin.at_least(Granularity.DAY if unit not in _REACH else unit).period
            frame = hull(frame, now) if count < 0 else hull(now, frame)
        return _on_basis(frame and within(frame, stated), origin)

    def _picked(self, stated: Stated, side: int, context: TimeContext) -> Time | None:
        """One occurrence that a word picks out: "last Monday", "this summer", "the following March"."""
        unit = Granularity.DAY if stated.cycle is Granularity.WEEK else Granularity.MONTH
        origin = _reached(context, stated.cycle or unit) if stated.anaphoric else self._today(unit, context)
        if origin is None or not _shows_weekday(origin, stated):
            return origin and _unplaced(stated)
        is_decade = origin.period.granularity is Granularity.YEAR and not fits(
            origin.period, Granularity.YEAR
        )
        if origin.basis == TODAY or is_decade:
            return None
        if not side and not stated.anaphoric:
            return _on_basis(nearest(stated, origin.period, context.tense), origin)
        return _on_basis(nearest(stated, origin.period, side, strictly=True), origin)

    def _weekday(self, stated: Stated, context: TimeContext) -> Time | None:
        origin, side = self._weekday_origin(context)
        if origin is None or not _shows_weekday(origin, stated):
            return _unplaced(stated)
        day = origin.at_least(Granularity.DAY).period
        period = nearest(stated, day, side)
        # The present tense may tell of either side, so it only names the day itself.
        return _on_basis(period, origin) if period and (side or period.overlaps(day)) else _unplaced(stated)

    def _weekday_origin(self, context: TimeContext) -> tuple[Time | None, int]:
        """The time next to which a weekday lies, and on which side."""
        story, today = context.story, self._today(Granularity.DAY, context)
        reached, heading = story.reached(context.sentence), story.heading_over(context.sentence)
        if context.is_heading and heading:
            return heading.time, 1
        if (heading and reached is heading) or not (context.follows_story or today.basis == TODAY):
            return today, context.tense
        reach = _DIARY_REACH if story.is_diary else _REACH[Granularity.YEAR]
        is_near = reached is not None and context.sentence - reached.sentence <= reach
        return reached.time if reached and is_near else None, -1 if context.looks_back else 1

    def _partial(self, stated: Stated, context: TimeContext) -> Time | None:
        """A date that lacks its year, or its month too."""
        story, written = context.story, self._written
        if story.last and context.clause is not None and story.last.clause == context.clause:
            frame = story.last.time.period
            if frame.granularity is stated.cycle and fits(frame, frame.granularity):
                return _on_basis(within(frame, stated), story.last.time)
        today = (
            Time(written).at_least(Granularity.DAY) if written and fits(written, Granularity.MONTH) else None
        )
        # "It opened in 1987, and closed in March" may be of either year.
        if today and stated.day is None and story.rests_on_one_year and context.follows_story:
            return _unplaced(stated)
        if not today or context.follows_story or (stated.cycle is Granularity.MONTH and story.day):
            if time := continued(stated, context, written):
                return time
            if not today or story.is_history:
                return _unplaced(stated)
        for side in (context.tense, 0):
            if (period := nearest(stated, today.period, side)) and has_weekday(period, stated):
                return Time(period)
        return _unplaced(stated)


def _rank(stated: Stated) -> int:
    """How little a time needs from its neighbours."""
    return _COMPLETE if stated.has_year or stated.shift is not None else _RANKS[stated.cycle]


def _on_basis(period: Period | None, origin: Time) -> Time | None:
    return Time(period, origin.basis) if period else None


def _beside(stated: Stated, neighbour: Time, side: int) -> Time | None:
    """The end of a range, or an item of a list, that lies on one side of its neighbour."""
    if stated.cycle in (Granularity.WEEK, Granularity.DAY) and neighbour.period.granularity in _REACH:
        return None
    is_day = fits(neighbour.period, Granularity.DAY) and not stated.has_clock
    origin = neighbour.at_least(Granularity.DAY).period if is_day else neighbour.period
    # "Monday to Monday" is a week.
    repeats = stated.cycle is Granularity.WEEK and not stated.has_clock and origin == neighbour.period
    return _on_basis(nearest(stated, origin, side, strictly=repeats), neighbour)


def _reached(context: TimeContext, unit: Granularity) -> Time | None:
    """The time that the text has reached, if it is recent enough to count a ``unit`` from."""
    reference = context.story.reached(context.sentence)
    if reference is None:
        return None
    reach = _DIARY_REACH if reference.is_heading else _REACH.get(unit, _DAY_REACH)
    return reference.time if context.sentence - reference.sentence <= reach else None


def _in_diary(stated: Stated, unit: Granularity, context: TimeContext) -> Time | None:
    """Long after a diary's last date, days have passed untold: "the next day" has only its month."""
    day = context.story.day
    if day is None or not context.story.is_diary or context.sentence - day.sentence > _DIARY_REACH:
        return None
    time = _on_basis(shifted(day.time.period, stated.shift or 0, unit), day.time)
    return time and time.at_least(Granularity.MONTH)


def _on_day_reached(stated: Stated, context: TimeContext) -> Time | None:
    reached = _reached(context, Granularity.DAY)
    if reached is None or not fits(reached.period, Granularity.DAY):
        return Time(within(_SOME_DAY, stated), stated.span)
    period = within(reached.at_least(Granularity.DAY).period, stated)
    # After "at 11 pm", "at 1 am" or "in the morning" may well be on the next day.
    is_overnight = reached.period.earliest.hour >= 18 and period.earliest.hour < 12
    return None if is_overnight else Time(period, reached.basis)


def _shows_weekday(origin: Time, stated: Stated) -> bool:
    """Whether ``origin`` has all that is needed to find a weekday from it, if that is what is stated."""
    if stated.cycle is not Granularity.WEEK:
        return True
    return origin.basis in (None, _WEEK) and fits(origin.period, Granularity.DAY)


def _unplaced(stated: Stated) -> Time | None:
    """A weekday in some week, or a date in some year. Easter and "the 12th" have none."""
    if stated.cycle is Granularity.WEEK:
        return Time(within(period_at(_SOME_DAY.earliest, Granularity.WEEK), stated), _WEEK)
    if stated.month is None or stated.nth is not None:
        return None
    return Time(within(_SOME_YEAR, stated), SomeYear(stated.span.start))
