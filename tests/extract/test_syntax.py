import pickle
import random
from dataclasses import replace

import networkx as nx
import pytest

from spatialkg.extract.syntax import Sentence, Word

DEPRELS = ("nsubj", "nsubj:pass", "nmod", "nmod:poss", "case")


def random_sentence(seed):
    rng = random.Random(seed)
    order = rng.sample(range(size := rng.randint(1, 12)), size)
    heads = {word: rng.choice(order[:at]) if at else -1 for at, word in enumerate(order)}
    words, end = [], 5
    for index in range(size):
        start = end + rng.randint(0, 1)
        end = start + rng.randint(1, 3)
        text = "x" * (end - start)
        words.append(Word(index, start, end, text, text, "X", "", heads[index], rng.choice(DEPRELS)))
    return Sentence(tuple(words))


@pytest.mark.parametrize("seed", range(20))
def test_words_are_found_by_their_offsets(seed):
    sentence = random_sentence(seed)
    assert [sentence.at(word.start) for word in sentence.words] == list(sentence.words)
    for start in range(sentence.end + 2):
        for end in range(start, sentence.end + 2):
            touched = [word for word in sentence.words if word.start < end and start < word.end]
            assert list(sentence.covering(start, end)) == touched


@pytest.mark.parametrize("seed", range(20))
def test_the_tree_agrees_with_networkx(seed):
    sentence = random_sentence(seed)
    tree = nx.DiGraph((word.head, word.index) for word in sentence.words)
    for word in sentence.words:
        below = nx.descendants(tree, word.index)
        assert {other.index for other in sentence.words if sentence.dominates(word, other)} == below
        assert [other.index for other in sentence.subtree(word)] == sorted({word.index, *below})
        children = [sentence.words[index] for index in sorted(tree[word.index])]
        wanted = [child for child in children if child.deprel in ("nsubj", "nsubj:pass", "nmod:poss")]
        assert list(sentence.children(word, "nsubj", "nmod:poss")) == wanted


def test_a_word_keeps_its_relation_when_it_is_copied_or_changed():
    word = Word(0, 0, 3, "Ann", "ann", "PROPN", "NNP", -1, "nsubj:pass", "person")
    copy = pickle.loads(pickle.dumps(word))
    assert (copy, copy.relation, {word: 1}[copy]) == (word, "nsubj", 1)
    assert replace(word, deprel="obl:agent").relation == "obl"
