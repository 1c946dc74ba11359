import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spatialkg.extract.measures import find_distances

MILE = 1609.344
ONES = ["", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]
ONES += ["thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"]
TENS = ["", "", "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]


def spell(n, joint):
    for size, name in ((1000, "thousand"), (100, "hundred")):
        if n >= size:
            rest = n % size
            tail = f"{joint if rest < 100 else ' '}{spell(rest, joint)}" if rest else ""
            return f"{spell(n // size, joint)} {name}{tail}"
    return ONES[n] if n < 20 else f"{TENS[n // 10]}-{ONES[n % 10]}".rstrip("-")


def only(phrase):
    (distance,) = find_distances(f"It lies {phrase} from here.")
    assert distance.span.text == phrase
    return distance


@pytest.mark.parametrize(
    ("phrase", "metres"),
    [
        ("5 miles", 5 * MILE),
        ("5km", 5000),
        ("5-mile", 5 * MILE),
        ("1,200 kilometres", 1_200_000),
        ("1 200 km", 1_200_000),
        ("1,200.5 KM", 1_200_500),
        ("2,5 km", 2500),
        (".5 miles", MILE / 2),
        ("2.5 thousand km", 2_500_000),
        ("1/2 mile", MILE / 2),
        ("1 1/2 miles", 1.5 * MILE),
        ("1-1/2 miles", 1.5 * MILE),
        ("1½ miles", 1.5 * MILE),
        ("a mile", MILE),
        ("half a mile", MILE / 2),
        ("a half-mile", MILE / 2),
        ("a quarter of a mile", MILE / 4),
        ("three-quarters of a mile", 0.75 * MILE),
        ("a mile and a half", 1.5 * MILE),
        ("two and a half miles", 2.5 * MILE),
        ("twenty-one and one-half miles", 21.5 * MILE),
        ("two point five kilometres", 2500),
        ("a dozen miles", 12 * MILE),
        ("half a dozen miles", 6 * MILE),
        ("a hundred yards", 91.44),
        ("fifteen hundred feet", 457.2),
        ("12 nautical miles", 22_224),
        ("5 miles (8 km)", 5 * MILE),
        ("300 m", 300),
    ],
)
def test_a_figure_is_read_in_metres(phrase, metres):
    distance = only(phrase)
    assert (distance.low_m, distance.metres, distance.high_m) == pytest.approx((metres,) * 3)


@pytest.mark.parametrize(
    ("phrase", "low", "high"),
    [
        ("5-10 km", 5, 10),
        ("5 to 10 km", 5, 10),
        ("five or six kilometres", 5, 6),
        ("twenty-five to thirty km", 25, 30),
        ("between 10 and 15 km", 10, 15),
        ("two or three hundred km", 200, 300),
        ("fifty to one hundred km", 50, 100),
        ("less than 10 km", 0, 10),
        ("within 10 km", 0, 10),
        ("no more than 10 km", 0, 10),
        ("more than 10 km", 10, math.inf),
        ("10 km or more", 10, math.inf),
        ("10+ km", 10, math.inf),
    ],
)
def test_ranges_and_bounds_keep_both_ends(phrase, low, high):
    distance = only(phrase)
    assert (distance.low_m, distance.high_m) == pytest.approx((low * 1000, high * 1000))


@pytest.mark.parametrize(
    "phrase", ["about 5 km", "some 5 km", "~5 km", "5 km or so", "50-odd km", "just over 5 km"]
)
def test_a_hedge_makes_it_approximate(phrase):
    assert only(phrase).approximate
    assert not only("5 km").approximate


@pytest.mark.parametrize("phrase", ["a few miles", "several hundred metres", "hundreds of miles"])
def test_a_vague_amount_has_bounds_and_no_figure(phrase):
    distance = only(phrase)
    assert distance.metres is None
    assert 0 < distance.low_m < distance.high_m


@pytest.mark.parametrize(("phrase", "step"), [("300 km", 100_000), ("301 km", 1000), ("2.5 km", 100)])
def test_the_step_is_the_last_significant_place(phrase, step):
    assert only(phrase).step_m == pytest.approx(step)


@pytest.mark.parametrize(
    "text",
    [
        "50 miles per hour",
        "50 km/h",
        "50 square miles",
        "50 km²",
        "50 km2",
        "$5m",
        "a yard",
        "I am here",
        "5 minutes",
        "1/0 miles",
        "version 1.2.3 km",
        "5 mıles",
        "9" * 400 + " km",
    ],
)
def test_speeds_areas_money_and_nonsense_are_no_distances(text):
    assert find_distances(text) == []


def test_offsets_refer_to_the_whole_text():
    text = "🙂 3 km, then 4 km, then 5 km"
    assert [(d.span.start, d.span.text) for d in find_distances(text, 7, 18)] == [(13, "4 km")]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.integers(1, 999_999), st.sampled_from([" ", " and "]))
def test_every_whole_number_reads_the_same_in_words_and_digits(n, joint):
    for written in (spell(n, joint), str(n), f"{n:,}"):
        assert only(f"{written} metres").metres == n


PIECES = [
    "a",
    "an",
    "half",
    "quarter",
    "of",
    "and",
    "or",
    "to",
    "point",
    "one",
    "twenty",
    "hundred",
    "thousand",
]
PIECES += [
    "between",
    "about",
    "few",
    "over",
    "0",
    "1",
    "12",
    "000",
    "/",
    ".",
    ",",
    "½",
    "km",
    "m",
    "mile",
    "(",
    ")",
]


@settings(derandomize=True, max_examples=1500, deadline=None)
@given(
    st.lists(
        st.tuples(st.sampled_from(PIECES), st.sampled_from([" ", " ", "", "-", "\n", "\xa0"])), max_size=9
    )
)
def test_any_jumble_gives_ordered_spans_and_sane_bounds(pieces):
    text = "".join(word + gap for word, gap in pieces) + "km"
    end = 0
    for distance in find_distances(text):
        assert end <= distance.span.start < distance.span.end
        end = distance.span.end
        assert text[distance.span.start : end] == distance.span.text
        assert 0 <= distance.low_m <= distance.high_m
        assert distance.metres is None or distance.low_m <= distance.metres <= distance.high_m


@pytest.mark.parametrize(
    ("text", "spans"),
    [
        ("3 mi. N., 2 mi. E., Ft. Morgan", ["3 mi.", "2 mi."]),
        ("12 km. south of Voi", ["12 km."]),
        ("5 mi. (8 km.) from Ames", ["5 mi. (8 km.)"]),
        ("It is 4 mi. Ames is near.", ["4 mi"]),
        ("it is 4 miles. nobody walks", ["4 miles"]),
        ("40 mi. per hour", []),
    ],
)
def test_the_stop_of_an_abbreviated_unit_is_part_of_it_unless_it_ends_the_sentence(text, spans):
    assert [distance.span.text for distance in find_distances(text)] == spans
