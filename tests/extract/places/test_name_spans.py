import random
from itertools import combinations

WORDS = """
Paris Texas OR IN USA Co. and & of the at in University College Airport Hotel No. 8 's - , : ( ) West Amazon
Java Battle de Jordan says St. Antigua Barbuda Kenyans Russians Camp is lies Ann AMHERST . — United
"""


def test_mentions_of_any_jumble_of_names_are_ordered_and_never_cross(tagger):
    choose = random.Random(0)
    for _ in range(150):
        text = " ".join(choose.choices(WORDS.split(), k=choose.randint(1, 9))).replace(" 's", "'s")
        spans = [place.span for place in tagger.tag(text).places]
        assert spans == sorted(set(spans)), text
        for one, other in combinations(spans, 2):
            nested = one.start == other.start or other.end <= one.end
            assert one.end <= other.start or nested, text
