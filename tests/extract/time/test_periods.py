from datetime import date, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spatialkg.check.whereabouts.sightings import period_in_words
from spatialkg.extract.annotation import Granularity
from spatialkg.extract.clauses import Tense
from spatialkg.extract.time.dates import combined, find_times
from spatialkg.extract.time.periods import Calendar, Time, period_at, read_period

TUESDAY = "2021-05-04"


def resolved(words, written=TUESDAY, tense=Tense.PAST, reached=None):
    parts = find_times(words)
    time = parts and Calendar(written).resolve(combined(parts), tense, reached and Time(read_period(reached)))
    return period_in_words(time.period) if time and time.basis is None else None


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("3 May 2021", "2021-05-03"),
        ("the 3rd of May, 2021", "2021-05-03"),
        ("MAY 3, 2021", "2021-05-03"),
        ("Sept. 3, 2021", "2021-09-03"),
        ("3\xa0May\n2021", "2021-05-03"),
        ("Monday, 3 May 2021", "2021-05-03"),
        ("2021-05-03", "2021-05-03"),
        ("2021-05-03T12:30", "2021-05-03 12:30"),
        ("2021-05-03 12:30", "2021-05-03 12:30"),
        ("25/05/2021", "2021-05-25"),
        ("May 2021", "2021-05"),
        ("2021-05", "2021-05"),
        ("1892", "1892"),
        ("the 1890s", "1890 to 1899"),
        ("from 1892 to 1895", "1892 to 1895"),
        ("3-7 May 2021", "2021-05-03 to 2021-05-07"),
        ("between 30 April and 2 May 2021", "2021-04-30 to 2021-05-02"),
        ("noon on 3 May 2021", "2021-05-03 12:00"),
        ("3 May 2021 at 12:15 a.m.", "2021-05-03 00:15"),
        ("about 3 pm on 3 May 2021", "2021-05-03 14:00-16:00"),
        ("from 2 pm to 4 pm on 3 May 2021", "2021-05-03 14:00-16:00"),
    ],
)
def test_a_full_date_is_read_as_precisely_as_it_is_stated(words, expected):
    assert period_in_words(read_period(words)) == expected


@pytest.mark.parametrize("words", ["03/05/2021", "31 June 2021", "Monday", "3 May", "soon", "", "2021-13"])
def test_an_ambiguous_impossible_or_partial_date_is_no_period(words):
    assert read_period(words) is None


@pytest.mark.parametrize(
    ("words", "tense", "expected"),
    [
        ("on Monday", Tense.PAST, "2021-05-03"),
        ("on Monday", Tense.FUTURE, "2021-05-10"),
        ("on Tuesday", Tense.PAST, "2021-05-04"),
        ("last Tuesday", Tense.PAST, "2021-04-27"),
        ("yesterday evening", Tense.PAST, "2021-05-03 18:00-24:00"),
        ("last night", Tense.PAST, "2021-05-03 18:00-24:00"),
        ("three days ago", Tense.PAST, "2021-05-01"),
        ("last week", Tense.PAST, "2021-04-26 to 2021-05-02"),
        ("next month", Tense.FUTURE, "2021-06"),
        ("last year", Tense.PAST, "2020"),
        ("in December", Tense.PAST, "2020-12"),
        ("on 2 March", Tense.PAST, "2021-03-02"),
        ("on 2 March", Tense.FUTURE, "2022-03-02"),
    ],
)
def test_a_relative_time_counts_from_the_documents_date_and_is_no_date_without_one(words, tense, expected):
    assert resolved(words, tense=tense) == expected
    assert resolved(words, written=None, tense=tense) is None


def test_a_vague_document_date_gives_only_vague_times():
    assert resolved("yesterday", written="2021-05") is None
    assert resolved("last year", written="2021-05") == "2020"


@pytest.mark.parametrize(
    ("words", "reached", "expected"),
    [
        ("the next day", "31 December 1899", "1900-01-01"),
        ("two years later", "May 1892", "1894"),
        ("that evening", "3 May 1892", "1892-05-03 18:00-24:00"),
        ("at 3 pm", "3 May 1892", "1892-05-03 15:00"),
        ("on 9 June", "3 May 1892", "1892-06-09"),
        ("the next day", "1892", None),
        ("at 1 am", "3 May 1892 at 11 pm", None),
    ],
)
def test_a_time_may_count_from_the_one_before(words, reached, expected):
    assert resolved(words, written=None, reached=reached) == expected


@pytest.mark.parametrize("words", ["in 2000.50 cases", "they may 3 times", "$1999", "the last day of term"])
def test_look_alikes_are_no_times(words):
    assert find_times(words) == []


@given(st.datetimes(datetime(1000, 1, 1), datetime(2100, 1, 1)), st.sampled_from(Granularity))
def test_periods_of_one_unit_hold_their_moment_and_tile_the_calendar(moment, unit):
    period = period_at(moment, unit)
    assert period.start <= moment < period.end == period_at(moment, unit, 1).start


@given(st.dates(date(1000, 1, 9), date(2099, 12, 31)), st.integers(0, 6))
def test_spelt_dates_agree_with_the_standard_library(day, back):
    assert read_period(f"{day:%B} {day.day}, {day.year}").start.date() == day
    earlier = day - timedelta(back)
    assert resolved(f"{earlier:%A}", written=day.isoformat()) == earlier.isoformat()


FRAGMENTS = "0|31|99|1999|May|to|-|:|pm|in|next|day|years|ago|Monday|noon|ſ|٣|,"


@given(st.lists(st.sampled_from(FRAGMENTS.split("|"))))
def test_any_words_give_a_forward_period_or_none(words):
    period = read_period(" ".join(words))
    assert period is None or period.start < period.end
