import random
from itertools import chain

import numpy as np
import pytest

from spatialkg.extract.annotation import Annotation, Document
from spatialkg.extract.draft import Draft
from spatialkg.extract.model.parsing import parse, parse_together


def test_a_sentence_gets_tags_a_tree_and_roles(tagger):
    text = "The nurses treated two children at the clinic."
    (sentence,) = tagger.parse(text)
    assert [(word.lemma, word.upos, word.head, word.deprel) for word in sentence.words[:5]] == [
        ("the", "DET", 1, "det"),
        ("nurse", "NOUN", 2, "nsubj"),
        ("treat", "VERB", -1, "root"),
        ("two", "NUM", 4, "nummod"),
        ("child", "NOUN", 2, "obj"),
    ]
    treated = next(predicate for predicate in sentence.predicates if predicate.word == 2)
    roles = {
        one.role: text[sentence.words[one.start].start : sentence.words[one.end - 1].end]
        for one in treated.arguments
    }
    assert roles == {"ARG0": "The nurses", "ARG1": "two children", "ARGM-LOC": "at the clinic"}


def test_a_sentence_parses_the_same_whatever_surrounds_it(tagger):
    text = "Rain fell on Lima. "
    assert (
        tagger.parse(text + "Nobody minded, as the city is dry for most of the year.")[0]
        == tagger.parse(text)[0]
    )


@pytest.mark.parametrize("text", ["xqzjkvw" * 9 + " ", "北", "😀 ", "( ", "\u0301 a "])
def test_any_run_of_words_becomes_trees(tagger, text):
    sentences = tagger.parse(text * 300)
    assert sentences[-1].end == len((text * 300).rstrip())
    for sentence in sentences:
        (root,) = (word for word in sentence.words if word.head < 0)
        assert len(sentence.subtree(root)) == len(sentence.words)


WORDS = "Ann Lee flew sailed from to in near Lima Kisumu the clinic on Monday 1921 , . xqzjkvw 北 😀"


def scores(analysis):
    events = [
        (x.word, x.chance, x.stances, *x.roles.values(), *x.locations.values()) for x in analysis.events
    ]
    parts = analysis.names, analysis.sites, analysis.traits, *chain(*events, *analysis.ties)
    return analysis.words, [np.asarray(part).tobytes() for part in parts]


@pytest.mark.parametrize("seed", range(5))
def test_every_score_of_a_sentence_is_the_same_to_the_bit_in_any_pack(seed):
    chance = random.Random(seed)
    texts = [" ".join(chance.choices(WORDS.split(), k=chance.choice([1, 2, 7, 30, 100]))) for _ in range(12)]
    annotations = [Annotation(Document("a", text)) for text in texts]
    drafts = [Draft(one, one, "en") for one in annotations]
    together = [scores(one) for draft in parse_together(drafts) for one in draft.analyses]
    assert together == [scores(one) for draft in drafts for one in parse(draft).analyses]
