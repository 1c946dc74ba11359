"""For how long what a claim says holds, and how a period is put in words."""

from dataclasses import replace

from spatialkg.extract.annotation import Event, Granularity, Period
from spatialkg.extract.lang.en import word_lists
from spatialkg.extract.time.periods import is_instant, period_at
from spatialkg.kg.claims import LocationClaim
from spatialkg.kg.claims.contents import Occurrence

__all__ = [
    "at_one_time_of_day",
    "denies_throughout",
    "is_description",
    "is_situating",
    "is_state",
    "lasts_through",
    "may_be_a_moment",
    "period_in_words",
    "says_only_presence",
    "whole_period",
]

_VERBS = word_lists("presence")
_DIGITS = {Granularity.YEAR: 4, Granularity.MONTH: 7, Granularity.WEEK: 10, Granularity.DAY: 10}


def is_state(lemma: str) -> bool:
    """Whether a verb says just that its subject was at a place."""
    return lemma in _VERBS["states"]


def is_description(event: Event) -> bool:
    """Whether, undated, it only says which is meant: "a bus from Lima", "a charity based in Oslo"."""
    is_preposition = event.lemma == "be" and event.span.text.lower() not in _VERBS["copulas"]
    return event.period is None and (is_preposition or event.lemma in _VERBS["descriptions"])


def is_situating(event: Event) -> bool:
    """Whether it is a preposition that says where its noun is: "police in Lagos"."""
    return event.span.text.lower() in _VERBS["situating"]


def says_only_presence(lemma: str) -> bool:
    """Whether a verb says no more than that its subject was at a place, or came to be."""
    return is_state(lemma) or lemma in _VERBS["journeys"]


def denies_throughout(claim: LocationClaim, event: Event) -> bool:
    """Whether an absence holds for all its period ("was not in Lima in May") or, without one, for ever."""
    if claim.affirms:
        return False
    if event.period:
        return is_state(event.lemma)
    return not event.present and says_only_presence(event.lemma)


def whole_period(occurrence: Occurrence) -> Period | None:
    """An event's stated period, or as much of an open one as the text makes sure.

    "Has lived there since 1990" reaches the day of writing; else only the year that is named is sure.
    """
    period, written = occurrence.event.period, occurrence.written
    if period is None or (period.start and period.end):
        return period
    if not period.throughout:
        return None
    named = period_at(period.start or period.last_moment, period.granularity)
    if period.start and occurrence.event.present and written:
        return replace(period, end=max(named.latest, written.latest))
    return replace(named, throughout=True)


def lasts_through(occurrence: Occurrence, period: Period) -> bool:
    """Who stayed "from 3 to 7 May" was there on each of those days, though not at each hour."""
    own = whole_period(occurrence)
    if own is None or not own.throughout or not own.overlaps(period):
        return False
    unit = period_at(max(own.earliest, period.earliest), own.granularity)
    following = period_at(unit.earliest, own.granularity, 1) if unit.latest < own.latest else unit
    return period.covers(unit) or period.covers(following)


def at_one_time_of_day(one: Period | None, other: Period | None) -> bool:
    """Whether both are the same reading of a clock."""
    return bool(one and other and is_instant(one) and is_instant(other) and one.start == other.start)


def may_be_a_moment(one: Event, other: Event) -> bool:
    """Whether two events that are told as simultaneous are so in the strict sense: within one day."""
    periods = [each.period for each in (one, other) if each.period]
    if not periods:
        return True
    day = period_at(periods[0].earliest, Granularity.DAY)
    return all(map(day.covers, periods)) and periods[0].overlaps(periods[-1])


def period_in_words(period: Period) -> str:
    """As precise as it was stated: "2021-05", "2021-05-03 12:00", "2010 to 2014", "since 1990"."""
    digits = _DIGITS.get(period.granularity, len("2021-05-03 12:00"))
    first, last = (moment.isoformat(" ")[:digits] for moment in (period.earliest, period.last_moment))
    if period.start is None or period.end is None:
        return f"since {first}" if period.start else f"until {last}"
    if period.granularity not in _DIGITS:
        return first
    part_of_a_day = period.granularity is Granularity.DAY and first == last
    if part_of_a_day and not period.covers(period_at(period.start, Granularity.DAY)):
        return f"{first} {period.start:%H:%M}-{period.end:%H:%M}".replace("-00:00", "-24:00")
    return first if first == last else f"{first} to {last}"
