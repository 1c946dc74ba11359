from datetime import date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spatialkg.extract.annotation import Granularity
from spatialkg.extract.time.arithmetic import period_at
from spatialkg.extract.time.dates import find_times
from spatialkg.extract.time.periods import date_period, read_period
from tests.extract.time.marked import shown

SPELLINGS = {
    "2021-05-03": [
        *("3 May 2021", "the 3rd of May, 2021", "MAY 3, 2021", "3\xa0May\n      2021", "Monday, 3 May 2021"),
        *("2021-05-03", "2021/05/03", "3.5.2021", "3-May-2021", "03May2021", "3.v.2021", "3. May 2021"),
        *(
            "May the third, 2021",
            "the third day of May 2021",
            "May 3d, 2021",
            "Mon. May 3 2021",
            "May 3,2021",
        ),
        *("the first Monday in May 2021", "two days after 1 May 2021", "the day before 4 May 2021"),
    ],
    "2021-05-25": [
        "25/05/2021",
        "5/25/2021",
        "the twenty-fifth of May, 2021",
        "the last Tuesday of May 2021",
    ],
    "2021-09-03": ["Sept. 3, 2021", "Sep-03-2021", "2021-Sep-03", "midnight on 3 September 2021"],
    "2021-05-03 12:30": [
        "2021-05-03T12:30",
        "2021-05-03 12:30",
        "12.30 pm on 3 May 2021",
        "1230 UTC, 3 May 2021",
    ],
    "2021-05-03 12:00": ["noon on 3 May 2021"],
    "2021-05-03 00:15": ["3 May 2021 at 12:15 a.m."],
    "2021-05-03 19:00": ["seven o'clock in the evening of 3 May 2021"],
    "2021-05-03 14:00/2021-05-03 16:00": [
        *("about 3 pm on 3 May 2021", "from 2 pm to 4 pm on 3 May 2021", "3 May 2021 from 2 pm to 4 pm"),
        "2-4 pm on 3 May 2021",
    ],
    "2021-05": ["May 2021", "2021-05", "May of 2021", "mid-May 2021", "05/2021"],
    "1892": ["1892", "c. 1892", "the year 1892", "1892 AD"],
    "0079-11-09": ["the 9th of November, A.D. 79", "9 November 79 CE"],
    "0800-11-24": ["24 November 800", "November 24, 800"],
    "0001-01-01": ["0001-01-01"],
    "9999-12-31": ["9999-12-31"],
    "1890/1899": ["the 1890s", "the late 1890's"],
    "1800/1899": ["the 1800s", "the nineteenth century", "the 19th century"],
    "2000/2009": ["the 2000s"],
    "1892/1895": ["from 1892 to 1895", "1892-1895", "1892–95", "1892 -- 5", "between 1892 and 1895"],
    "1998/2002": ["1998–02"],
    "1875/1876": ["1875/76", "1875 or 1876", "1875/1876", "1875 and 1876"],
    "2021-05-03/2021-05-07": ["3-7 May 2021", "May 3–7, 2021", "from the 3rd to the 7th of May 2021"],
    "2021-05-03/2021-05-05": ["3, 4 and 5 May 2021", "May 3, 4 and 5, 2021"],
    "2021-04-30/2021-05-02": ["between 30 April and 2 May 2021", "April 30 - May 2, 2021"],
    "2019-12-28/2020-01-03": ["28 December to 3 January 2020", "28 December 2019 until 3 January"],
    "2019-11/2020-02": ["from November to February 2020"],
    "1990-06/1990-08": ["the summer of 1990", "summer 1990"],
    "1916-12/1917-02": ["the winter of 1916–17"],
    "1916": ["the winter of 1916", "a Tuesday in 1916", "Black Friday 1916"],
    "2009-07/2009-09": ["the third quarter of 2009", "Q3 2009"],
    "1916-04-23": ["Easter Sunday 1916", "Easter 1916"],
    "1916-04-24": ["Easter Monday, 1916"],
    "1865-04-14": ["Good Friday 1865"],
    "1914-12-24": ["Christmas Eve 1914", "the eve of Christmas 1914"],
    "1066-12-25": ["Christmas Day, 1066"],
}


@pytest.mark.parametrize(
    ("words", "expected"), [(one, key) for key, each in SPELLINGS.items() for one in each]
)
def test_a_full_date_is_read_as_precisely_as_it_is_stated(words, expected):
    assert shown(read_period(words)) == expected


@pytest.mark.parametrize(
    "words",
    [
        *(
            "03/05/2021",
            "31 June 2021",
            "Monday",
            "3 May",
            "soon",
            "",
            "2010 and 2014",
            "1895 to 1892",
            "0000",
        ),
        *(
            "1200 BC",
            "1274 B.C.E.",
            "15 March 44 BC",
            "AH 1200",
            "1342 A.H.",
            "the 5th century BC",
            "23 Oct 14",
        ),
        *("1500–1200 BC", "between 1500 and 1200 BC", "the 1200s BC", "12 Ramadan 1441", "1200 bc"),
    ],
)
def test_an_ambiguous_impossible_or_partial_date_is_no_period(words):
    assert read_period(words) is None


@pytest.mark.parametrize(
    "words",
    [
        *(
            "in 2000.50 cases",
            "they may 3 times",
            "$1999",
            "the last day of term",
            "to 2000 people",
            "Route 1066",
        ),
        *(
            "on Christmas Island",
            "Theresa May said",
            "in the Sunday Times",
            "on the 12th floor",
            "version 1.2.10",
        ),
        *("the fall of Rome", "his last year", "in the Sun"),
    ],
)
def test_look_alikes_are_no_times(words):
    assert find_times(words) == []


def test_a_documents_date_keeps_its_local_time():
    assert shown(date_period("2021-05-03T09:30:10+03:00")) == "2021-05-03 09:30"


@given(st.datetimes(max_value=datetime(9998, 1, 1)), st.sampled_from(Granularity))
def test_periods_of_one_unit_hold_their_moment_and_tile_the_calendar(moment, unit):
    period = period_at(moment, unit)
    assert period.start <= moment < period.end == period_at(moment, unit, 1).start


FORMATS = ["%B %d, %Y", "%A %d %B %Y", "%a, %d %b %Y", "%d-%b-%Y", "%Y/%m/%d", "%d.%m.%Y", "%b %d %Y"]
DAYS = st.dates(date(1000, 1, 1), date(2098, 12, 31))


@given(DAYS, st.sampled_from(FORMATS))
def test_spelt_dates_agree_with_the_standard_library(day, spelling):
    assert shown(read_period(day.strftime(spelling))) == day.isoformat()


@given(DAYS, st.integers(1, 360))
def test_the_start_of_a_range_takes_its_year_from_the_end(first, days):
    last = date.fromordinal(first.toordinal() + days)
    assert shown(read_period(f"from {first:%d %B} to {last:%d %B %Y}")) == f"{first}/{last}"
