import pytest

from spatialkg.errors import InputError
from spatialkg.extract.time.datestamps import parse_date


@pytest.mark.parametrize(
    "spelling",
    [
        "2021-05-03",
        "2021/5/3",
        "20210503",
        20210503,
        "3 May 2021",
        "Monday, May 3rd, 2021",
        "03-MAY-21",
        "3.5.2021",
        "2021年5月3日",
    ],
)
def test_common_spellings_give_the_same_day(spelling):
    assert parse_date(spelling) == parse_date(spelling, "dmy") == "2021-05-03"


@pytest.mark.parametrize(
    ("spelling", "iso"),
    [
        (2021, "2021"),
        ("May 2021", "2021-05"),
        ("05/2021", "2021-05"),
        ("23/05/2021", "2021-05-23"),
        ("5/23/2021 2:30 PM", "2021-05-23T14:30:00"),
        ("2021-05-03T23:30:00.123Z", "2021-05-03T23:30:00+00:00"),
        ("Mon, 3 May 2021 23:30:00 EST", "2021-05-03T23:30:00-05:00"),
        ("3 May 2021 09:30 GMT+3", "2021-05-03T09:30:00+03:00"),
        (1620000000000, "2021-05-03T00:00:00+00:00"),
    ],
)
def test_a_date_is_as_precise_as_it_was_given(spelling, iso):
    assert parse_date(spelling) == iso


def test_an_ambiguous_date_needs_an_order():
    with pytest.raises(InputError, match=r"ambiguous.*--date-order"):
        parse_date("03/05/2021")
    assert (parse_date("03/05/2021", "dmy"), parse_date("03/05/2021", "mdy")) == ("2021-05-03", "2021-03-05")


@pytest.mark.parametrize("spelling", ["3 May", "Monday", "soon", "2021-02-30", "44319", "", "9" * 500, True])
def test_no_date_is_invented(spelling):
    with pytest.raises(InputError, match="date"):
        parse_date(spelling)
