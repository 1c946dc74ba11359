from itertools import pairwise, product

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spatialkg.extract.model.decoding import apply_lemma_rule, best_spans, best_tree, lemma_rule


def is_tree(heads):
    graph = nx.DiGraph((head, word) for word, head in enumerate(heads))
    return heads.count(-1) == 1 and nx.is_arborescence(graph)


def total(scores, heads):
    return sum(scores[word, word if head < 0 else head] for word, head in enumerate(heads))


@pytest.mark.parametrize("seed", range(40))
def test_the_tree_is_the_best_of_all_trees_with_one_root(seed):
    size = seed % 5 + 1
    scores = np.random.default_rng(seed).normal(size=(size, size)).astype(np.float32)
    trees = (heads for heads in product(range(-1, size), repeat=size) if is_tree(heads))
    found = best_tree(scores)
    assert is_tree(found)
    assert total(scores, found) == pytest.approx(max(total(scores, heads) for heads in trees), abs=1e-4)


def test_the_longest_sentence_gets_a_tree():
    assert is_tree(best_tree(np.random.default_rng(0).normal(size=(120, 120)).astype(np.float32)))


@pytest.mark.parametrize("seed", range(40))
def test_spans_are_the_best_well_formed_sequence(seed):
    scores = np.random.default_rng(seed).normal(size=(4, 5)).astype(np.float32)
    sequences = (
        tags
        for tags in product(range(5), repeat=4)
        if all(tag in (0, 1, 3) or before in (tag - 1, tag) for before, tag in pairwise((0, *tags)))
    )
    found = [0] * 4
    for kind, start, end in best_spans(scores):
        found[start:end] = [2 * kind + 1] + [2 * kind + 2] * (end - start - 1)
    assert tuple(found) == max(sequences, key=lambda tags: scores[range(4), tags].sum())


@given(st.text("abcE", min_size=1), st.text("abc|", min_size=1))
def test_a_lemma_rule_gives_back_its_lemma(word, lemma):
    assert apply_lemma_rule(word, lemma_rule(word, lemma)) == lemma
