from spatialkg.extract.classifiers.constituents import Constituent
from spatialkg.extract.classifiers.pairs import LEXICAL, SEMANTIC, SYNTACTIC, Pair, features
from spatialkg.extract.syntax import Argument, Predicate, Sentence, Word

NOTATION = """
Children/NOUN/NNS/2/nsubj know/VERB/VBP/0/root crops/NOUN/NNS/2/obj that/PRON/WDT/6/nsubj:pass
are/AUX/VBP/6/aux:pass seen/VERB/VBN/3/acl:relcl in/ADP/IN/9/case our/PRON/PRP$/9/nmod:poss
life/NOUN/NN/6/obl
"""
KNOW = Predicate(1, (Argument("ARG0", 0, 1), Argument("ARG1", 2, 9)))
SEEN = Predicate(5, (Argument("ARG1", 2, 3), Argument("ARGM-LOC", 6, 9)))
SENTENCE = Sentence(
    tuple(
        Word(index, index, index + 1, form, form.lower(), upos, xpos, int(head) - 1, deprel)
        for index, (form, upos, xpos, head, deprel) in enumerate(word.split("/") for word in NOTATION.split())
    ),
    (KNOW, SEEN),
)


def test_phrase_categories_come_from_the_tree():
    extents = [(0, 9), (2, 9), (3, 9), (3, 4), (4, 6), (6, 9), (7, 9)]
    assert [Constituent.over(SENTENCE, *one).category for one in extents] == [
        "S",
        "NP",
        "SBAR",
        "WHNP",
        "VP",
        "PP",
        "NP",
    ]


def test_with_the_anchor_there_are_102_features():
    assert [0, *LEXICAL, *SYNTACTIC, *SEMANTIC] == list(range(102))


def test_features_have_the_numbers_of_table_5():
    """The pair is that of the second example in the paper's Figure 5."""
    values = features(Pair(SENTENCE, KNOW, KNOW.arguments[0], SEEN, SEEN.arguments[1]))

    def run(first, last):
        return " ".join(values.get(number, "_") for number in range(first, last + 1))

    assert run(1, 13) == "children NNS in IN children NNS life NN 1 3 NNS IN-NP-NN True"
    assert run(14, 29) == "NP PP children NNS life NN _ VBP VBN _ S 0 SBAR 3 S NP↑S↓NP↓SBAR↓PP"
    assert run(30, 39) == "know VBP seen VBN ARG0 False ARG0 ARG1 ARG1 ARGM-LOC"
    assert [number for number in range(40, 60) if number in values] == [40, 41, 51, 55]
    assert (run(60, 63), run(90, 91), run(100, 101)) == ("0 NP 1 NP", "1 PP", "_ ARG1")
