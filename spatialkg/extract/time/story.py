"""The reference times at a point of a text, from which its partial and relative dates are reckoned."""

from collections.abc import Hashable, Iterator
from dataclasses import field, replace

from spatialkg.extract.annotation import Granularity, Period
from spatialkg.extract.clauses import Tense
from spatialkg.extract.time.arithmetic import Time, days_between, fits, has_weekday
from spatialkg.extract.time.stated import Stated
from spatialkg.values import value

__all__ = ["Reference", "SomeYear", "Story", "TimeContext"]

_NEARBY = 3
"""How many sentences a passing date stays in mind."""
_CHAPTER = 60
"""How many sentences a heading covers, and a year given alone."""
_NEXT_ENTRY = 62
"""The most days between two dates of a diary."""
_DIGRESSION, _YEAR = 150, 366
"""A date more than so many days from a diary's is off its line, unless the next one goes on from it."""
_DIARY = 2
"""How many such dates make a text a diary, whose thread a digression does not break."""
_HISTORY = 4
"""How many remote dates in a row turn a report of the present into a history."""


@value
class SomeYear:
    """The basis of a run of dates whose year is not given. ``start`` is the offset of the first."""

    start: int


@value
class Reference:
    """A time that the text has given, and where."""

    time: Time
    sentence: int
    clause: Hashable = None
    is_heading: bool = False


@value
class Story:
    """The references at one point of a text."""

    last: Reference | None = None
    """The last time mentioned, even in passing."""
    main: Reference | None = None
    """The last time of the story's own line."""
    day: Reference | None = None
    """The last day on that line."""
    dated_day: Reference | None = None
    """The last such day whose year is known."""
    heading: Reference | None = None
    is_sure: bool = False
    """Whether the year of ``day`` was stated, or borne out by a weekday."""
    lost: int | None = None
    """The sentence, since ``day``, in which the story left for a time that is not known."""
    entries: int = 0
    """How many days have closely followed each other up to ``day``."""
    remote: int = _HISTORY - 1
    """How many dates far from the day of writing have come since the last one near it."""

    @property
    def is_diary(self) -> bool:
        """Whether it goes from day to day."""
        return self.entries >= _DIARY

    @property
    def is_history(self) -> bool:
        """Whether it is told from its own dates, and not from the day of writing."""
        return self.remote >= _HISTORY

    @property
    def rests_on_one_year(self) -> bool:
        """Whether all that makes it a history is the mention of a year."""
        is_year = self.main is not None and self.main.time.period.granularity is Granularity.YEAR
        return is_year and self.remote == _HISTORY and self.heading is None

    def reached(self, sentence: int) -> Reference | None:
        """The time from which "the next day" counts in a sentence."""
        if self.last and self.main and self.main.sentence == self.last.sentence < sentence:
            return self.main
        if self.last and self.main and (self.is_diary or sentence - self.last.sentence > _NEARBY):
            return self.last if self.last.sentence == sentence else self.main
        return self.last

    def heading_over(self, sentence: int) -> Reference | None:
        """The heading that a sentence stands under."""
        return self.heading if self.heading and sentence - self.heading.sentence <= _CHAPTER else None

    def references(self, sentence: int) -> Iterator[tuple[Reference, int]]:
        """What a date that lacks its year or month may go on from, each with a handicap in days."""
        if self.day and (self.is_diary or self.lost is None or sentence - self.lost > 2 * _NEARBY):
            ahead = _days_from(self.day, self.main.time) if self.main else None
            is_left_behind = not self.is_diary and (ahead or 0) > _NEXT_ENTRY
            yield self.day, _DIGRESSION * is_left_behind
            if self.dated_day and self.day.time.basis is not None:
                yield self.dated_day, _NEXT_ENTRY
        if self.heading and self.heading.time.period.granularity is Granularity.YEAR:
            yield self.heading, 30
        for reference in filter(None, (self.main, self.last)):
            period, distance = reference.time.period, sentence - reference.sentence
            if reference is not self.main and distance > _NEARBY:
                continue
            passing = 30 * (reference is not self.main)
            if period.granularity is not Granularity.YEAR:
                yield reference, passing + 30 * (distance > 1)
            elif fits(period, Granularity.YEAR) and distance <= _CHAPTER:
                yield reference, passing + self._handicap_of_year(period, distance)

    def _handicap_of_year(self, year: Period, distance: int) -> int:
        """A later year moves the story on; an earlier one is soon forgotten."""
        moves_on = self.day is not None and year.earliest > self.day.time.period.earliest
        if distance == 0 or (moves_on and distance <= _NEARBY):
            return 0
        return 45 if distance <= _NEARBY and not self.is_diary else 120

    def mentioning(self, reference: Reference) -> "Story":
        """After a time that is given in passing."""
        return replace(self, last=reference)

    def at_present(self) -> "Story":
        """After a time close to the day of writing, in a text that is no diary."""
        return replace(self, remote=0)

    def reaching(self, reference: Reference, stated: Stated, *, is_remote: bool) -> "Story":
        """After a time on the story's own line."""
        story = replace(self, last=reference, main=reference, remote=self.remote + is_remote)
        if reference.is_heading:
            story = replace(story, heading=reference, remote=_HISTORY)
        time = reference.time
        if not (time.basis is None or isinstance(time.basis, SomeYear)):
            return story
        days = _days_from(self.day, time)
        is_far = days is not None and abs(days) > _DIGRESSION
        if is_far and self.is_diary and not reference.is_heading and not _is_next(self.main, time):
            # A diary outlasts any number of glances back, but not a story that goes on in later years.
            is_later = days is not None and days > _YEAR
            return replace(story, entries=self.entries - _DIARY * is_later)
        if fits(time.period, Granularity.DAY):
            return story._on_day(
                reference, stated, goes_on=_is_next(self.day, time) or not (days is None or stated.has_year)
            )
        return replace(story, day=None, entries=0) if reference.is_heading else story

    def _on_day(self, day: Reference, stated: Stated, *, goes_on: bool) -> "Story":
        is_real = day.time.basis is None
        if stated.weekday is not None and stated.day is not None:
            is_sure = is_real and (stated.has_year or has_weekday(day.time.period, stated))
        else:
            is_sure = stated.has_year or (self.is_sure and goes_on)
        entries = min(self.entries + 1, _DIARY + 1) if goes_on else 1
        entries = max(entries, _DIARY * day.is_heading)
        return replace(
            self,
            day=day,
            dated_day=day if is_real else self.dated_day,
            entries=entries,
            is_sure=is_sure,
            lost=None,
        )

    def losing(self, stated: Stated, sentence: int) -> "Story":
        """After a time that cannot be resolved: "a few days later" loses the day, "years later" all."""
        if stated.is_time_of_day:
            return self
        if stated.unit in (Granularity.YEAR, Granularity.MONTH) or stated.has_year or not self.main:
            return replace(self, last=None, main=None, lost=sentence)
        blurred = replace(self.main, time=self.main.time.at_least(Granularity.MONTH), is_heading=False)
        return replace(self, last=blurred, main=blurred)


@value
class TimeContext:
    """The tense, clause and reference times with which an expression is resolved."""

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

    @property
    def follows_story(self) -> bool:
        """Whether a partial date goes on from the text's own dates, and not from the day of writing."""
        if self.story.heading_over(self.sentence):
            return True
        return self.story.is_history and (self.story.is_diary or not (self.reports or self.is_of_now))


def _days_from(reference: Reference | None, time: Time) -> int | None:
    if reference is None or reference.time.basis != time.basis:
        return None
    return days_between(reference.time.period, time.period)


def _is_next(reference: Reference | None, time: Time) -> bool:
    """Whether ``time`` could be the next date of a diary."""
    days = _days_from(reference, time)
    return days is not None and abs(days) <= _NEXT_ENTRY
