"""The time of which a link tells: that of its own clause, as far as the text gives one."""

import re
from bisect import bisect_left
from collections import defaultdict
from datetime import datetime
from functools import cached_property

from spatialkg.extract.annotation import Annotation, Event, Granularity, Link, LinkType, Period, Span
from spatialkg.extract.lang.en import table
from spatialkg.extract.time.dates import find_times
from spatialkg.extract.time.periods import day_of_writing, past_period
from spatialkg.extract.time.stated import Expression

__all__ = ["LinkTimes"]

_CURRENT, _PRESENT, _PAST = (
    re.compile(table("claims")[name], re.IGNORECASE) for name in ("current", "present", "past")
)
_ANY_TIME = Period(datetime.min)
_TODAY = Period(datetime(2025, 1, 1), datetime(2025, 1, 2))
"""When an undated document is taken to be written. It is fixed, so that a text always says the same."""


class LinkTimes:
    """Dates the links of an annotation by its events."""

    def __init__(self, annotation: Annotation) -> None:
        self._annotation, self._text = annotation, annotation.document.text
        self._written = day_of_writing(annotation.document.date) or _TODAY

    def of(self, link: Link, words: str) -> list[Period]:
        """The periods of which a containment may be said. ``words`` stand between its two places."""
        if _PRESENT.search(words) or _CURRENT.search(words):
            return [self._written]
        events = self._events_at(link.source)
        if dated := [event.period for event in events if event.period]:
            return dated
        if any(event.born for event in events):  # It precedes all else that is told, by however long.
            return [_ANY_TIME]
        sentence = self._annotation.quote(self._annotation.places[link.source].span)
        if stated := self._dating_no_event(sentence):
            return stated
        if _PAST.search(words):
            return [_ANY_TIME]
        if events:
            is_present = all(event.present for event in events)
        else:
            is_present = bool(_PRESENT.search(sentence.text)) and not _PAST.search(sentence.text)
        return [self._written if is_present else self._story(events)]

    def _events_at(self, mention: int) -> list[Event]:
        """The events at a mention, or at those that the text puts in it: "born in Colmar, Alsace"."""
        within = [mention]
        for outer in within:
            within += [inner for inner in self._parts[outer] if inner not in within]
        return [event for each in within for event in self._events[each]]

    def _dating_no_event(self, sentence: Span) -> list[Period]:
        """A sentence's times, apart from those of its dated events: "the 1936 games", "last year"."""
        told = [event.period for event in self._dated[sentence] if event.period]
        first, last = (
            bisect_left(self._times, at, key=lambda time: time[0]) for at in (sentence.start, sentence.end)
        )
        return [period for _, period in self._times[first:last] if not any(map(period.overlaps, told))]

    def _story(self, events: list[Event]) -> Period:
        """All the time in which undated events may fall: since their people's births, or the first date."""
        people = {entity for event in events for entity in event.participants}
        births = [self._births[entity] for entity in people if entity in self._births]
        return Period(max(births, default=self._first_date), None, Granularity.YEAR)

    @cached_property
    def _parts(self) -> defaultdict[int, list[int]]:
        parts = defaultdict(list)
        for link in self._annotation.links:
            if link.type is LinkType.IN:
                parts[link.target].append(link.source)
        return parts

    @cached_property
    def _events(self) -> defaultdict[int, list[Event]]:
        events = defaultdict(list)
        for event in self._annotation.events:
            for place in event.places:
                events[place].append(event)
        for location in self._annotation.locations:  # These have the places that a move starts from.
            if location.place_index is not None and location.event_index is not None:
                events[location.place_index].append(self._annotation.events[location.event_index])
        return events

    @cached_property
    def _dated(self) -> defaultdict[Span, list[Event]]:
        events = defaultdict(list)
        for event in self._annotation.events:
            events[self._annotation.quote(event.span)].append(event)
        return events

    @cached_property
    def _births(self) -> dict[int, datetime]:
        events = self._annotation.events
        return {entity: each.period.earliest for each in events if each.period for entity in each.born}

    @cached_property
    def _times(self) -> list[tuple[int, Period]]:
        """The offset and the period of each time that the text states. One of a list stands alone."""
        parts = (part for expression in find_times(self._text) for part in expression.parts)
        fixed = (part for part in parts if part.has_year or (part.shift is not None and not part.anaphoric))
        found = (
            (part.span.start, past_period(Expression(part.span, (part,)), self._written)) for part in fixed
        )
        return [(start, period) for start, period in found if period]

    @cached_property
    def _first_date(self) -> datetime:
        return min([self._written.earliest, *(period.earliest for _, period in self._times)])
