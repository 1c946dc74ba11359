"""Puts stated times on the calendar, at the granularity stated. No date is invented."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from datetime import datetime

from spatialkg.extract.annotation import Granularity, Period
from spatialkg.extract.clauses import Tense
from spatialkg.extract.time.arithmetic import (
    TODAY,
    Time,
    days_between,
    fits,
    has_weekday,
    hull,
    is_instant,
    nearest,
    occurrences,
    period_at,
    shifted,
    within,
)
from spatialkg.extract.time.stated import Expression, Stated
from spatialkg.extract.time.story import Reference, SomeYear, Story

__all__ = ["Calendar", "Setting"]

_SOME_DAY = period_at(datetime(2000, 6, 14), Granularity.DAY)
_SOME_YEAR = period_at(_SOME_DAY.earliest, Granularity.YEAR)
_WEEK = "week"
"""The basis of weekdays in a week that is not known."""
_REACH = {Granularity.YEAR: 12, Granularity.MONTH: 8}
_DAY_REACH = 4
"""How many sentences back "the next year" or "the next day" looks for the time that it counts from."""
_DIARY_REACH = 40
_SLIP, _YEAR = 92, 366
_BACKWARD_COST = {Granularity.YEAR: 3, Granularity.MONTH: 5}
"""A story is this many times as likely to go on by some days as to go back by as many."""
_RANKS = {Granularity.YEAR: 4, Granularity.MONTH: 3, Granularity.WEEK: 2, Granularity.DAY: 1, None: 0}
_COMPLETE = 5


@dataclass(frozen=True, slots=True)
class Setting:
    """Where in a text a time is stated."""

    tense: Tense = Tense.PAST
    story: Story = field(default_factory=Story)
    sentence: int = 0
    clause: Hashable = None
    looks_back: bool = False
    """Whether the time lies before the one reached, as in the pluperfect and after "since"."""
    reports: bool = False
    """Whether it is the time at which something was said."""
    is_of_now: bool = False
    """Whether its verbs are those of the time of writing: "is", "has gone", "will go"."""
    is_heading: bool = False


class Calendar:
    """Resolves the times of a document that was written in the period ``written``."""

    def __init__(self, written: Period | None) -> None:
        self._written = written

    def resolve_all(self, expression: Expression, setting: Setting) -> list[Time | None]:
        """The time of each part of a range or list. The most complete one lends the rest what they lack."""
        parts = expression.parts
        ranks = [0 if part.anaphoric and index else _rank(part) for index, part in enumerate(parts)]
        best = [index for index, rank in enumerate(ranks) if rank == max(ranks)]
        # What is past ends before the day of writing, and anything else starts after the time reached.
        from_end = max(ranks) < _COMPLETE and setting.tense is Tense.PAST and not setting.story.is_history
        pivot = best[-1] if from_end else best[0]
        times: list[Time | None] = [None] * len(parts)
        times[pivot] = self.resolve(parts[pivot], setting)
        for side, indexes in ((-1, range(pivot - 1, -1, -1)), (1, range(pivot + 1, len(parts)))):
            for index in indexes:
                neighbour = times[index - side]
                if ranks[index] == _COMPLETE or (neighbour and parts[index].anaphoric):
                    story = setting.story
                    if neighbour and side > 0:
                        story = story.mentioning(Reference(neighbour, setting.sentence))
                    times[index] = self.resolve(parts[index], replace(setting, story=story))
                elif neighbour and not parts[index].unknown:
                    times[index] = _beside(parts[index], neighbour, side)
        return times

    def resolve(self, stated: Stated, setting: Setting) -> Time | None:
        """The time meant, if it can be known."""
        if stated.unknown or stated.vague:
            return None
        try:
            time = self._resolve(stated, setting)
            if time and stated.offset:
                return _on_basis(shifted(time.period, *stated.offset, counted=True), time)
            return time
        except (ValueError, OverflowError):  # 31 June, 25:00, the year 0
            return None

    def _resolve(self, stated: Stated, setting: Setting) -> Time | None:
        if stated.has_year:
            year = self._century(stated.short_year, setting) if stated.short_year is not None else stated.year
            if year is None:
                return None
            length = stated.length if stated.length and stated.cycle is None else 1
            return Time(within(period_at(datetime(year, 1, 1), Granularity.YEAR, 0, length), stated))
        if stated.unit:
            return self._shifted(stated, stated.unit, setting)
        if stated.indefinite and stated.cycle is not Granularity.YEAR:
            return None
        if stated.cycle is None:
            return _reached(setting, Granularity.DAY) if stated.anaphoric else None
        if stated.cycle is Granularity.DAY:
            return _on_day_reached(stated, setting)
        if stated.shift is not None:
            return self._picked(stated, stated.shift, setting)
        if stated.cycle is Granularity.WEEK:
            return self._weekday(stated, setting)
        return self._partial(stated, setting)

    def _century(self, short_year: int, setting: Setting) -> int | None:
        """The year nearest to the story's, or the last one that the time of writing allows."""
        reached = setting.story.reached(setting.sentence)
        latest = (
            self._written.earliest.year + (1 if setting.tense is Tense.PAST else 20)
            if self._written
            else None
        )
        if reached and reached.time.basis is None and (latest is None or setting.story.is_history):
            latest = min(reached.time.period.earliest.year + 50, latest or datetime.max.year)
        return None if latest is None else latest - (latest - short_year) % 100

    def _today(self, unit: Granularity, setting: Setting) -> Time:
        """The time of writing, which in a diary is that of the entry, if it is known to within ``unit``."""
        heading = setting.story.heading_over(setting.sentence)
        if heading and heading.time.period.granularity is not Granularity.YEAR:
            return heading.time
        if self._written and (fits(self._written, unit) or is_instant(self._written)):
            return Time(self._written)
        return Time(_SOME_DAY, TODAY)

    def _shifted(self, stated: Stated, unit: Granularity, setting: Setting) -> Time | None:
        count = stated.shift or 0
        story, origin = setting.story, self._today(unit, setting)
        # What has happened did not happen after the day of writing: "next year he went to Rome".
        is_past_ahead = count > 0 and setting.tense is Tense.PAST and story.is_history
        is_current = stated.or_today and not story.is_history and story.lost is None
        if (stated.anaphoric and not is_current) or is_past_ahead:
            if not (reached := _reached(setting, unit)):
                return _in_diary(stated, unit, setting)
            origin = reached
        frame = shifted(origin.period, count, unit, counted=bool(stated.counted) and stated.weekday is None)
        if frame and stated.stretch:
            now = origin.at_least(Granularity.DAY if unit not in _REACH else unit).period
            frame = hull(frame, now) if count < 0 else hull(now, frame)
        return _on_basis(frame and within(frame, stated), origin)

    def _picked(self, stated: Stated, side: int, setting: Setting) -> Time | None:
        """ "Last Monday", "this summer", "the following March"."""
        unit = Granularity.DAY if stated.cycle is Granularity.WEEK else Granularity.MONTH
        origin = _reached(setting, stated.cycle or unit) if stated.anaphoric else self._today(unit, setting)
        if origin is None or not _shows_weekday(origin, stated):
            return origin and _unplaced(stated)
        if origin.basis == TODAY or (
            origin.period.granularity is Granularity.YEAR and not fits(origin.period, Granularity.YEAR)
        ):
            return None
        if not side and not stated.anaphoric:
            return _on_basis(nearest(stated, origin.period, setting.tense), origin)
        return _on_basis(nearest(stated, origin.period, side, strictly=True), origin)

    def _weekday(self, stated: Stated, setting: Setting) -> Time | None:
        story, origin, side = setting.story, self._today(Granularity.DAY, setting), int(setting.tense)
        reached = story.reached(setting.sentence)
        heading = story.heading_over(setting.sentence)
        if setting.is_heading and heading:
            origin, side = heading.time.at_least(Granularity.DAY), 1
        elif reached is not heading and (self._follows_story(setting) or origin.basis == TODAY):
            reach = _DIARY_REACH if story.is_diary else _REACH[Granularity.YEAR]
            if reached is None or setting.sentence - reached.sentence > reach or reached.time.basis == TODAY:
                return _unplaced(stated)
            origin, side = reached.time.at_least(Granularity.DAY), -1 if setting.looks_back else 1
        elif reached is None and story.is_history and self._follows_story(setting):
            return _unplaced(stated)
        if not _shows_weekday(origin, stated):
            return _unplaced(stated)
        period = nearest(stated, origin.at_least(Granularity.DAY).period, side)
        # The present tense may tell of either side, so it only names the day itself.
        is_known = period and (side or period.overlaps(origin.at_least(Granularity.DAY).period))
        return _on_basis(period, origin) if is_known else _unplaced(stated)

    def _follows_story(self, setting: Setting) -> bool:
        """Whether a partial date goes on from the text's own dates, and not from the day of writing."""
        story = setting.story
        if story.heading_over(setting.sentence):
            return True
        return story.is_history and (story.is_diary or not (setting.reports or setting.is_of_now))

    def _partial(self, stated: Stated, setting: Setting) -> Time | None:
        """A date that lacks its year, or its month too."""
        story, written = setting.story, self._written
        if story.last and setting.clause is not None and story.last.clause == setting.clause:
            frame = story.last.time.period
            if frame.granularity is stated.cycle and fits(frame, frame.granularity):
                return _on_basis(within(frame, stated), story.last.time)
        lacks_month = stated.cycle is Granularity.MONTH
        is_precise = written is not None and fits(written, Granularity.MONTH)
        if not is_precise or self._follows_story(setting) or (lacks_month and story.day):
            if time := self._in_story(stated, setting):
                return time
            if not is_precise or story.is_history:
                return None if lacks_month else _unplaced(stated)
        assert written is not None
        today = Time(written).at_least(Granularity.DAY).period
        period = nearest(stated, today, setting.tense)
        if period and not has_weekday(period, stated):
            period = nearest(stated, today, 0)
        if period and has_weekday(period, stated):
            return Time(period)
        return None if lacks_month else _unplaced(stated)

    def _in_story(self, stated: Stated, setting: Setting) -> Time | None:
        """The occurrence that takes the story the shortest way, preferably forward."""
        options = sorted(self._options(stated, setting), key=lambda option: option[0])
        if stated.weekday is None or stated.day is None:
            return options[0][1] if options else None
        for cost, time in options:
            # A diarist is likelier to mistake the weekday than to skip a year.
            is_slip = setting.story.is_sure and cost <= _SLIP
            if time.basis is None and cost <= _YEAR and (is_slip or has_weekday(time.period, stated)):
                return time
        return next((time for _, time in options if time.basis is not None), None)

    def _options(self, stated: Stated, setting: Setting) -> list[tuple[float, Time]]:
        references = list(setting.story.references(setting.sentence))
        written = self._written
        if written and written.granularity is Granularity.YEAR:
            references.append((Reference(Time(written), 0), 60))
        options: list[tuple[float, Time]] = []
        for reference, handicap in references:
            origin, basis = reference.time.period, reference.time.basis
            if basis is not None and not isinstance(basis, SomeYear):
                continue
            is_frame = fits(origin, origin.granularity) and origin.granularity is stated.cycle
            if stated.cycle is Granularity.MONTH and not fits(origin, Granularity.MONTH):
                continue
            for period in occurrences(stated, origin):
                days = days_between(origin, period)
                strays = (
                    is_frame
                    and origin.granularity is Granularity.YEAR
                    and not origin.covers(period_at(period.earliest, Granularity.DAY))
                )
                if abs(days) > (_YEAR if stated.cycle is Granularity.YEAR else 62) or strays:
                    continue
                if basis is None and written and self._is_after_writing(period, setting):
                    continue
                options.append((handicap + _cost(days, stated, reference, setting), Time(period, basis)))
        return options

    def _is_after_writing(self, period: Period, setting: Setting) -> bool:
        """Whether the past tense rules a period out. A diary may be dated by its first entry."""
        written = self._written
        if written is None or setting.tense is not Tense.PAST or not fits(written, Granularity.DAY):
            return False
        return not setting.story.is_history and days_between(written, period) > 0


def _cost(days: int, stated: Stated, reference: Reference, setting: Setting) -> float:
    if setting.looks_back:
        return -days if days <= 0 else 3 * days
    if days >= 0:
        return days
    if setting.tense is Tense.FUTURE:
        return -days * 100
    # An entry also tells of the days before it.
    is_same_month = stated.cycle is Granularity.MONTH and -days < reference.time.period.earliest.day
    is_recalled = reference.is_heading and is_same_month and not setting.is_heading
    return -days * (1.5 if is_recalled else _BACKWARD_COST[stated.cycle or Granularity.YEAR])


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


def _reached(setting: Setting, unit: Granularity) -> Time | None:
    """The time that the text has reached, if it is recent enough to count a ``unit`` from."""
    reference = setting.story.reached(setting.sentence)
    if reference is None:
        return None
    reach = _DIARY_REACH if reference.is_heading else _REACH.get(unit, _DAY_REACH)
    return reference.time if setting.sentence - reference.sentence <= reach else None


def _in_diary(stated: Stated, unit: Granularity, setting: Setting) -> Time | None:
    """Long after a diary's last date, days have passed untold: "the next day" has only its month."""
    day = setting.story.day
    if day is None or not setting.story.is_diary or setting.sentence - day.sentence > _DIARY_REACH:
        return None
    time = _on_basis(shifted(day.time.period, stated.shift or 0, unit), day.time)
    return time and time.at_least(Granularity.MONTH)


def _on_day_reached(stated: Stated, setting: Setting) -> Time | None:
    reached = _reached(setting, Granularity.DAY)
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
    """A weekday in some week, or a date in some year. Easter has no date without its year."""
    if stated.cycle is Granularity.WEEK:
        return Time(within(period_at(_SOME_DAY.earliest, Granularity.WEEK), stated), _WEEK)
    if stated.from_easter is not None or stated.nth is not None:
        return None
    return Time(within(_SOME_YEAR, stated), SomeYear(stated.span.start))
