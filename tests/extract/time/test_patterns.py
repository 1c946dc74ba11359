import random
import re

import pytest

from spatialkg.extract.time import patterns
from spatialkg.extract.time.dates import find_times
from spatialkg.extract.time.patterns import LEXICON, matches

EXAMPLES = [
    "2021-05-03",
    "3/5/21",
    "3 XI 1918",
    "1914-18",
    "1875/1876",
    "44 B.C.",
    "AD 79",
    "'98",
    "the 1990s",
    "the '60s",
    "3rd and 4th May",
    "12th inst.",
    "about 5 p.m.",
    "10:30",
    "0930 GMT",
    "at 0930 hours",
    "05/2021",
    "9 Rabi' al-Awwal 1400",
    "Q1 2020",
    "May-3-21",
    "2021-May-3",
    "3May21",
    "the third of May",
    "May 3-7, 2021",
    "May 1990",
    "last May",
    "3 May next",
    "every May",
    "Monday last",
    "Tues. 3rd",
    "first Monday in May",
    "one wet Sunday",
    "Black Friday",
    "winter of 1916-17",
    "on the eve of",
    "Whit Monday",
    "first quarter",
    "latter half of 1990",
    "19th century",
    "on the twelfth",
    "to-morrow night",
    "this time last year",
    "over the weekend",
    "a few days later",
    "years ago",
    "long ago",
    "two weeks before.",
    "the past three years",
    "the coming fortnight",
    "end of the month",
    "the whole day",
    "each evening",
    "the week before last",
    "a year hence",
    "in two days' time",
    "midnight",
    "one morning",
    "in the early evening",
    "about noon",
    "six o'clock at night",
    "that time",
]


def unconditionally(text):
    compiled = (patterns._compiled(pattern) for _, pattern in LEXICON["patterns"])
    return [(match.span(), match.re) for pattern in compiled for match in pattern.finditer(text)]


def test_the_examples_reach_every_pattern():
    assert len({pattern for text in EXAMPLES for _, pattern in unconditionally(text)}) == len(
        LEXICON["patterns"]
    )


def test_no_cue_hides_a_match():
    rng = random.Random(0)
    words = sorted(set(re.findall(r"[a-z]+", str(LEXICON))))
    texts = [*EXAMPLES, *map(str.upper, EXAMPLES), *map(str.title, LEXICON["feasts"])]
    for example in EXAMPLES * 30:
        parts = re.split(r"(\w+)", example)
        parts[rng.randrange(1, len(parts), 2)] = rng.choice([str, str.title])(rng.choice(words))
        texts.append("".join(parts))
    for text in texts:
        assert [(match.span(), match.re) for match in matches(text, 0, len(text))] == unconditionally(text)


@pytest.mark.parametrize(
    ("text", "times"),
    [
        ("In May it had 3 or 4 mayors.", ["May"]),
        ("That night they held two in the nightclub.", ["That night"]),
    ],
)
def test_the_start_of_a_longer_word_is_no_month_or_part_of_a_day(text, times):
    assert [each.span.text for each in find_times(text)] == times
