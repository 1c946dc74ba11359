import random
from difflib import SequenceMatcher

import pytest

from spatialkg.gazetteer.spelling import are_alike, is_han


@pytest.mark.parametrize("least", [0.72, 0.9])
def test_likeness_is_that_of_difflib(least):
    rng = random.Random(0)
    for _ in range(2000):
        first, second = ("".join(rng.choices("aabnk", k=rng.randint(0, 7))) for _ in range(2))
        assert are_alike(first, second, least) == (SequenceMatcher(None, first, second).ratio() > least)


def test_a_han_name_may_have_dots_but_no_other_letters():
    assert all(map(is_han, ["北京", "圣·保罗"]))
    assert not any(map(is_han, ["", "·北京", "北京a", "서울", "Lima"]))
