import random
from datetime import date, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spatialkg.extract.annotation import Document
from spatialkg.extract.syntax import Sentence, Word
from spatialkg.extract.time.timing import Timing
from tests.extract.time.marked import dated, period_of, shown

SATURDAY = "2021-06-12"
PAGES = "The wind held and the sea was calm. " * 70


def cases(table):
    """Rows of "marked text | expected period", in which a dash is no period."""
    rows = (row.rpartition("|") for row in table.strip().splitlines())
    expand = lambda text: text.strip().replace("¶", "\n\n").replace("…", PAGES)  # noqa: E731
    return pytest.mark.parametrize(
        ("text", "expected"),
        [
            pytest.param(expand(text), None if time == " -" else time.strip(), id=text.strip())
            for text, _, time in rows
        ],
    )


@cases("""
    Ann arrived on @Monday. | 2021-06-07
    Ann will arrive on @Monday. | 2021-06-14
    Police are investigating @Monday's *attack. | 2021-06-07
    Fans are queueing for @Monday's *match. | 2021-06-14
    Ann may have arrived on @Monday. | 2021-06-07
    Ann arrived on @Saturday. | 2021-06-12
    Ann arrived last @Saturday. | 2021-06-05
    Ann arrived last @Wed. | 2021-06-09
    Ann arrived on @Thurs. | 2021-06-10
    Ann arrived @yesterday evening. | 2021-06-11 18:00/2021-06-12 00:00
    Ann arrived last @night. | 2021-06-11 18:00/2021-06-12 00:00
    Ann arrived three @days ago. | 2021-06-09
    Ann arrived two @weeks ago. | 2021-05-26/2021-06-01
    Ann arrived twenty-one @years ago. | 2000
    Ann arrived last @week. | 2021-05-31/2021-06-06
    Ann arrived last @weekend. | 2021-06-05/2021-06-06
    Ann will arrive next @month. | 2021-07
    Ann arrived in @December. | 2020-12
    Ann arrived on 2 @March. | 2021-03-02
    Ann will arrive on 2 @March. | 2022-03-02
    The trial was scheduled for 2 @July. | 2021-07-02
    Ann arrived on the @20th. | 2021-05-20
    Ann arrived last @summer. | 2020-06/2020-08
    Ann arrived in the @spring. | 2021-03/2021-05
    Ann made a court appearance @Friday. | 2021-06-11
    Ann will leave at the end of the @year. | 2021
    Ann arrived the @year before last. | 2019
    Ann will arrive in three @days' time. | 2021-06-15
    Ann will arrive on 5 @May in two years. | 2023-05-05
    Ann built it in two @years. | -
    On 3 @May, 1200 refugees arrived. | 2021-05-03
    As of @May 3, 1500 new cases were known. | 2021-05-03
    she arrived on 3 @may. | 2021-05-03
    Ann arrived at @Christmas. | 2020-12-25
    Ann visited Porto in the past three @months. | 2021-03/2021-06
    Ann arrived on Friday 3 @May. | -
""")
def test_a_relative_time_counts_from_the_documents_date_and_is_no_date_without_one(text, expected):
    assert dated(text, SATURDAY) == expected
    assert dated(text) is None


@cases("""
    Ann arrived in Porto on 5 @May last year. | 2020-05-05
    Ann arrived in Porto on 5 May last @year. | 2020-05-05
    Ann arrived in Porto in @March two years ago. | 2019-03
    Ann visited Oslo in @March of last year. | 2020-03
    Last year, on 3 @February, Ann visited Oslo. | 2020-02-03
    Last year Ann visited Oslo on 3 @February. | 2020-02-03
    Last @year Ann visited Oslo on 3 @February. | 2020-02-03
    Ann will visit Oslo on 3 @August next year. | 2022-08-03
    Ann arrived on the @3rd of last month. | 2021-05-03
    Ann arrived on @Tuesday last week. | 2021-06-01
    Ann arrived at @Easter last year. | 2020-04-12
    Ann arrived in @March many years ago. | -
    At @noon Ann was in Oslo, on @Monday. | 2021-06-07 12:00
""")
def test_a_shift_moves_the_day_or_month_that_goes_with_it(text, expected):
    assert dated(text, SATURDAY) == expected


@cases("""
    Ann stayed from >4pm on 3 July 2004 until 6am on the <5th. | 2004-07-03 16:00/2004-07-05 06:00
    Ann stayed from 10:00 on 3 July >2004 to 18:00 on 6 July <2004. | 2004-07-03 10:00/2004-07-06 18:00
    Ann stayed from 11 pm on >Thursday to 5 am on <Friday. | 2021-06-10 23:00/2021-06-11 05:00
    Ann stayed from >11 pm to 5 am on Friday. | 2021-06-10 23:00/2021-06-11 05:00
    Ann was there from 2 March >2020 until 6 pm on 9 March 2020. | 2020-03-02 00:00/2020-03-09 18:00
    Ann was there between 7 pm on @Monday and 9 am on Wednesday. | 2021-06-07 19:00/2021-06-09 09:00
    Ann stayed from 3 July 2004 until the <9th. | 2004-07-03/2004-07-09
    Ann stayed from 28 >December to 3 January <2020. | 2019-12-28/2020-01-03
    From >March Ann stayed in Porto until May <1990. | 1990-03/1990-05
    Ann stayed from 3 May >1990 until the next <day. | 1990-05-03/1990-05-04
    Ann stayed during @1914–18. | 1914/1918
    Ann stayed on @Monday and Tuesday. | 2021-06-07/2021-06-08
    Ann stayed on @Monday and @Tuesday. | 2021-06-07/2021-06-08
    Ann was there on Tuesday @6, Wednesday 7 and Thursday 8 April. | 2021-04-06/2021-04-08
    Ann won in @2010 and @2014. | 2010
    Ann won in 2010 and @2014. | 2014
    Ann came in @1990 and stayed until <1995. | 1990/1995
    Ann has lived there since >2010. | 2010/
    Ann has lived there since @March. | 2021-03/
    Ann lived there until May <1990. | /1990-05
    Ann lived there until @1990. | /1990
    Ann was director (@1990–present). | 1990/
    Ann had moved there by @1850. | /1850
    Ann did not *arrive until <1990. | 1990
""")
def test_ranges_lists_and_open_periods(text, expected):
    assert dated(text, SATURDAY) == expected


@pytest.mark.parametrize(
    ("text", "throughout"),
    [
        ("Ann was there from >3 to <7 May 1990.", True),
        ("Ann has been there since >1990.", True),
        ("Ann was there throughout @1990.", True),
        ("Ann was there between >1990 and <1995.", False),
        ("Ann was there in the @1990s.", False),
        ("Ann was there before <1990.", False),
        ("Ann was there in @1990 or 1991.", False),
    ],
)
def test_a_period_says_whether_the_event_lasts_all_of_it(text, throughout):
    assert period_of(text).throughout is throughout


@cases("""
    Ann arrived on Easter @Sunday 1916. | 1916-04-23
    Ann arrived on Good @Friday. | 2021-04-02
    Ann arrived on Bloody @Sunday. | -
    Ann went there every @Sunday. | -
    Ann arrived on a rainy @Tuesday many years ago. | -
    Ann arrived on Thanksgiving @Thursday. | -
    Ann arrived one @Tuesday. | -
    Ann left Lisbon on 28 April 1987 and arrived in Porto on @Friday. | 1987-05-01
    Ann reached Oslo on 6 June 1944. She left it on @Thursday. | 1944-06-08
    Ann reached Oslo on 6 June 1944. She had left Bergen on @Sunday. | 1944-06-04
    In 1916 the rising began. The rebels took the town on @Monday. | -
    Ann Lee, who was born on 3 May 1950, arrived on @Friday. | 2021-06-11
    The mill opened on 3 May 1987. Police said on @Friday that it had burnt. | 2021-06-11
    A mill collapsed on Thursday. It opened in 1987. Police came on @Friday. | 2021-06-11
    The mill opened in 1987 and closed in @March. | -
    In 1987 the mill closed in @March. | 1987-03
    Ann joined the navy in 1914. On 3 @June she sailed. | 1914-06-03
""")
def test_a_weekday_is_of_the_documents_week_only_in_news(text, expected):
    assert dated(text, SATURDAY) == expected


@cases("""
    Ann arrived on 23 @Oct 14. | 2014-10-23
    Ann arrived on 23 Oct '@14. | 2014-10-23
    Ann arrived on 12 @Mar 19. | 2019-03-12
    Ann arrived on @23-Oct-14. | 2014-10-23
    Ann arrived on @23/10/14. | 2014-10-23
    Ann arrived on @23/10/85. | 1985-10-23
    Ann arrived in '@82. | 1982
    Ann lived there in the @70s. | 1970/1979
    On 3 @May 14 soldiers arrived. | 2021-05-03
    On 3 @May 200 soldiers arrived. | 2021-05-03
    Ann arrived on @03/05/2021. | -
    Ann left on 25/04/2021 and arrived on @03/05/2021. | 2021-05-03
    Varro arrived in Rome in @1200 BC. | -
    Varro arrived in Rome on 3 @May 1200 BCE. | -
    Varro left in 330 BC. He fought the same @year. | -
    Varro left in 1200 BC. He returned two @years later. | -
    The king arrived on 24 November @800. | 0800-11-24
    The king died in 814. His son left two @years later. | 0816
    Ann arrived in @Porto. | -
""")
def test_short_years_and_eras(text, expected):
    assert dated(text, SATURDAY) == expected


@cases("""
    Ann arrived three @hours ago. | 2015-03-02
    Ann arrived 45 @minutes ago. | 2015-03-02
    Ann arrived 20 @hours ago. | 2015-03-01
    Ann arrived @yesterday. | 2015-03-01
    Ann arrived at 9 am @today. | 2015-03-02 09:00
""")
def test_hours_count_from_the_documents_time(text, expected):
    assert dated(text, "2015-03-02T15:00:00") == expected


@cases("""
    Jan Maes *(@1790, Ghent – 1851, Turin) was a painter. | 1790
    Jan Maes (1790, Ghent *– @1851, Turin) was a painter. | 1851
    Jan Maes (1790, Ghent *– 1851, Turin) was a painter. | 1851
    Jan Maes *(@1820–84) was a painter. | 1820
    Jan Maes (1820*–@84) was a painter. | 1884
    Jan Maes (1890*-@1951) was a painter. | 1951
    Jan Maes *(c.@1304 -- 14 August 1349) was a painter. | 1304
    Jan Maes (c. 1304 *-- 14 August @1349) was a painter. | 1349-08-14
    Jan Maes *(June 8, @1911-September 26, 1969) was a painter. | 1911-06-08
    Jan Maes (June 8, 1911*-September 26, @1969) was a painter. | 1969-09-26
    Jan Maes (October 22, 1812*--@1877) was a painter. | 1877
    Jan Maes *(@1875/76 - 1941) was a painter. | 1875/1876
    Jan Maes *(@742–814) was a king. | 0742
    Jan Maes (742*–@814) was a king. | 0814
    Jan Maes *(c. @1966 - ) is a painter. | 1966
    Jan Maes (*born 23 November @1929 - 30 November 1995) was a painter. | 1929-11-23
    Jan Maes (*b. 21 July, @1865) was a painter. | 1865-07-21
    Jan Maes (*died after @1223) was a painter. | 1223/
    Jan Maes (@1820–1884) was *born in Ghent. | 1820
    Jan Maes (@1820–1884) *died in Turin. | 1884
    Jan Maes was *born between >1730 and <1740. | 1730/1740
    Jan Maes (@1820–1884) *studied in Paris. | -
    Jan Maes (1820–1884) was a painter. He *moved to Paris the next @year. | -
    Jan Maes *(? – 1884) was a painter. | -
    Jan Maes (>1820–<1884) *died in Turin. | 1884
    Jan Maes (*born 11 @February [O.S. 30 January] 1820) was a painter. | 1820-02-11
    The plague *killed thousands from >1890 to <1910. | 1890/1910
    Hundreds have *died since >1990. | 1990/
    Jan Maes (@1790, Ghent *– @1851, Turin) was a painter. | 1851
    Jan Maes (born @1921, *died @2006) was a painter. | 2006
    Jan Maes *taught at Yale (@1850–1884). | 1850/1884
""")
def test_a_lifespan_dates_the_birth_and_the_death_and_nothing_else(text, expected):
    assert dated(text) == expected


@cases("""
    Ann left on 31 December 1899. She arrived the next @day. | 1900-01-01
    Ann left on 31 December 1899. Next @morning she arrived. | 1900-01-01 00:00/1900-01-01 12:00
    Ann left in May 1892. Two @years later she returned. | 1894
    Ann left in 1892. The following @year she returned. | 1893
    Ann left in 1892. She married that same @year. | 1892
    Ann left in 1892. She returned in @May of the following year. | 1893-05
    Ann left in 1892. She returned the following @spring. | 1893-03/1893-05
    Ann left in 1892. She married that @autumn. | 1892-09/1892-11
    Ann taught from 1890 to 1892. A @year later she left. | 1893
    Ann left in 1892 with Bo, who had come in 1880. She returned the next @year. | 1893
    Ann left in 1892. She had come three @years earlier. | 1889
    Ann left in 1892. She has lived there since >then. | 1892/
    Ann left on 3 May 1892. That @evening she wrote. | 1892-05-03 18:00/1892-05-04 00:00
    Ann left on 3 May 1892. She arrived at 3 @pm. | 1892-05-03 15:00
    Ann left on 3 May 1892 at 11 pm. She arrived at 1 @am. | -
    Ann left in 1892. She arrived the next @day. | -
    Ann left in 1892. She returned two @years after the war. | -
    Ann left in 1892. Years later she married. She returned the next @year. | -
    Ann left on 3 May 1892. A few days later she stopped. She went on the next @day. | -
    Ann left in 1892 with 1500 horses. She returned the next @year. | 1893
""")
def test_a_time_may_count_from_the_one_before(text, expected):
    assert dated(text) == dated(text, SATURDAY) == expected


@cases("""
    We sailed on 3 May 1892. … We anchored on the @12th. | 1892-05-12
    We sailed on 28 May 1892. … We anchored on the @2d. | 1892-06-02
    We sailed on 3 May 1892. We anchored on the @twelfth, at dusk. | 1892-05-12
    We sailed on 28 December 1892. … On @January 4 we anchored. | 1893-01-04
    We left on 3 May 1892 and came on May 9. The isle was found in 1502. We left on the @20th. | 1892-05-20
    We left on 3 May 1892 and came on May 9. Cabral came on 22 April 1500. We left on @May 20. | 1892-05-20
    We sailed on 3 May 1892. Gales blow there in November. … We anchored on the @12th. | 1892-05-12
    We sailed on 3 May 1892. In July we refitted. We left on the @12th. | 1892-07-12
    Ann was born on 3 May 1890. In 1914 she enlisted. On 3 @June she sailed. | 1914-06-03
    We sailed on @December 20. We anchored on January 13, 1835. | 1834-12-20
    We sailed on @March 20. We anchored on January 13, 1835. | -
    We anchored on the @12th. | -
    We sailed on 3 May 1892. A south-easter blew. This morning it fell. We left on the @9th. | 1892-05-09
    We sailed on 3 May 1892. Years ago I had a dog. … We anchored on @June 9. | 1892-06-09
    We sailed on 3 May 1892. Years later she married. She left on @June 9. | -
    Preface, 1840.¶Wednesday, Aug. 20th. Calm.¶Friday, Dec. @19th. Calm.¶Jan. 13th, 1835. Land. | 1834-12-19
    Friday, Nov. 14th, 1834. Calm.¶Monday, Nov. @19th. A man was lost. | 1834-11-19
""")
def test_a_narrative_keeps_its_month_and_year_across_pages_and_digressions(text, expected):
    assert dated(text) == expected


@cases("""
    We sailed on @April 24. | 1895-04-24
    We sailed on April 24. … We anchored on the @30th. | 1895-04-30
    We sailed on December 24. … We anchored on @January 3. | 1896-01-03
    The isle was found in 1502. … We sailed on @April 24. | 1895-04-24
    We came last @year. | 1894
    We came @yesterday. | -
    We came on @Monday. | -
""")
def test_a_document_dated_by_its_year_lends_only_that(text, expected):
    assert dated(text, "1895") == expected


@cases("""
    Friday, May 8th, 1835. We *arrived at San Diego. | 1835-05-08
    May 8th, 1835.—Calm.¶Sunday, 10th.  We *arrived at San Diego. | 1835-05-10
    May 8th, 1835.—Calm.¶19th.—We *arrived at San Diego. | 1835-05-19
    30 December 1835¶Calm all day.¶2 January¶It rained. We *reached Monterey. | 1836-01-02
    8 May 1835: We reached San Diego @yesterday. | 1835-05-07
    San Diego, May 8, 1835¶We came here on @Monday. | 1835-05-04
    August 3, 1835.—Calm.¶25th.—We *reached Monterey. | 1835-08-25
    Friday, May 8, 1835¶Calm.¶Sunday¶We *reached Monterey. | 1835-05-10
    May 20, 1835.¶We left Monterey on the @12th. | 1835-05-12
    1835¶We left Monterey on 3 @May. | 1835-05-03
    May 1835¶We *reached Monterey. | 1835-05
    A bomb exploded in Yala on 3 May 2020 at noon. Five were *hurt at the market. | 2020-05-03
    We left Boston on 3 May 1895. We *reached Gloucester. | 1895-05
    We left Boston on 3 May 1895. … We *reached Horta. | -
    Ann moved to Paris in 1900. She *studied at the Sorbonne. | 1900
""")
def test_an_event_may_take_the_date_of_its_heading_or_of_the_occasion(text, expected):
    assert dated(text) == dated(text, SATURDAY) == expected


def unparsed(text):
    """A sentence for each line, with a flat tree under a past verb."""
    sentences, start = [], 0
    for line in text.split("\n"):
        words = []
        for index, token in enumerate(line.split(" ")):
            words.append(
                Word(index, start, start + len(token), token, token, "VERB", "VBD", 0 if index else -1, "obl")
            )
            start += len(token) + 1
        sentences.append(Sentence(tuple(words)))
    return sentences


@given(st.dates(date(1000, 1, 9), date(2099, 12, 31)), st.integers(0, 6))
def test_weekdays_agree_with_the_standard_library(day, back):
    earlier = day - timedelta(back)
    text = f"came on {earlier:%A}"
    timing = Timing(Document("a", text, date=day.isoformat()), unparsed(text))
    assert timing.of_sentence(0)[0].period.start.date() == earlier


@given(st.dates(date(1000, 1, 1), date(2090, 1, 1)), st.lists(st.integers(0, 20), max_size=25))
def test_a_voyage_that_names_only_what_changes_is_dated_throughout(day, steps):
    days, lines = [day], [f"sailed on {day:%d %B %Y} early"]
    for step in steps:
        days.append(days[-1] + timedelta(step))
        lines.append(
            f"sailed on the {days[-1].day}th at dawn" if step % 2 else f"sailed on {days[-1]:%B %d} at dawn"
        )
    text = "\n".join(lines)
    timing = Timing(Document("a", text), unparsed(text))
    assert [timing.of_sentence(number)[0].period.start.date() for number in range(len(days))] == days


FRAGMENTS = """0 1 31 99 800 1999 9999 0001-01-01 9999-12-31 29_February May March to - – : pm in next last
    the that day week years ago later after Monday noon ſ ٣ , ( ) and or between since BC AD Easter winter
    12th '82 23:59 then past century twenty-first first fifth few one every 3/5/21 1990s weekend quarter
    yesterday hours of morning"""
WORDS = st.sampled_from([word.replace("_", " ") for word in FRAGMENTS.split()])


@settings(max_examples=200)
@given(
    st.lists(st.lists(WORDS, min_size=1, max_size=8).map(" ".join), min_size=1, max_size=4).map("\n".join),
    st.sampled_from([None, "0001", "2021", "2021-02", "2020-02-29", "2021-05-03T23:59:00", "9999-12-31"]),
    st.randoms(),
)
def test_any_words_give_a_forward_period_or_none(text, written, random):
    sentences = unparsed(text)
    timing = Timing(Document("a", text, date=written), sentences)
    for sentence in sentences:
        assert all(text[span.start : span.end] == span.text for span in timing.expressions(sentence))
        at, since, until = (random.choices(sentence.words, k=random.randrange(3)) for _ in range(3))
        time = timing.of_event(sentence, random.choice(sentence.words), at, since, until, True)
        assert time is None or time.period.earliest < time.period.latest


@cases("""
    Ann Lee arrived in Leeds on 9 April last year. | 2020-04-09
    Ann stayed in Leeds from 5 pm on 3 July 2004 until 7 am on the 6th. | 2004-07-03 17:00/2004-07-06 07:00
    Ann Lee arrived in Leeds on Easter Monday 1916. | 1916-04-24
    Ann Lee stayed in Leeds during 1939–45. | 1939/1945
    The army reached Thebes in 1300 BC. | -
    Ann Lee arrived in Leeds on 2-Nov-15. | 2015-11-02
""")
def test_the_tagger_gives_an_event_the_period_of_its_date(tagger, text, expected):
    assert {shown(event.period) for event in tagger.tag(text, date=SATURDAY).events} == {expected}


@pytest.mark.parametrize("seed", range(5))
def test_times_do_not_depend_on_the_order_of_asking(seed):
    text = "On 3 May we sailed\nIt rained\nThe next day we landed\nOn 9 May 1850 we left\nNothing came"
    sentences = unparsed(text)
    timing = Timing(Document("a", text), sentences)
    asked = {number: timing.of_sentence(number) for number in random.Random(seed).sample(range(5), 5)}
    days = [[time.period.start.date().isoformat() for time in asked[number]] for number in range(5)]
    assert days == [["1850-05-03"], [], ["1850-05-04"], ["1850-05-09"], []]
