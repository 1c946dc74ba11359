"""From the network's scores to probabilities, trees, spans and lemmas."""

from collections.abc import Sequence
from itertools import takewhile
from operator import eq

import numpy as np
from numpy.typing import NDArray

from spatialkg.extract.analysis import Scores

__all__ = ["apply_lemma_rule", "best_spans", "best_tree", "lemma_rule", "softmax"]


def softmax(scores: Scores) -> Scores:
    """Scores as probabilities along the last axis."""
    odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
    chances: Scores = odds / odds.sum(axis=-1, keepdims=True)
    return chances


def best_tree(scores: Scores) -> list[int]:
    """Each word's head in the best tree with one root, whose head is -1.

    ``scores[i, j]`` scores j as the head of i, and ``scores[i, i]`` scores i as the root.
    """
    count = len(scores)
    greedy = [-1 if head == word else head for word, head in enumerate(scores.argmax(axis=1).tolist())]
    if greedy.count(-1) == 1 and not _cycle(greedy):
        return greedy
    # The last node stands above the root. Each arc to it costs more than any tree can gain, so one is used.
    arcs = np.full((count + 1, count + 1), -np.inf)
    arcs[:count, :count] = scores
    arcs[:count, count] = scores.diagonal() - count * float(np.ptp(scores)) - 1
    np.fill_diagonal(arcs, -np.inf)
    return [-1 if head == count else head for head in _arborescence(arcs)[:count]]


def _cycle(heads: Sequence[int]) -> list[int]:
    walked_from = [-1] * len(heads)
    for origin in range(len(heads)):
        node = origin
        while node >= 0 and walked_from[node] < 0:
            walked_from[node] = origin
            node = heads[node]
        if node >= 0 and walked_from[node] == origin:
            cycle = [node]
            while heads[cycle[-1]] != node:
                cycle.append(heads[cycle[-1]])
            return cycle
    return []


def _arborescence(arcs: NDArray[np.float64]) -> list[int]:
    """Chu-Liu-Edmonds, rooted at the last node: contract a cycle into node 0, solve, and expand it."""
    heads: list[int] = [*arcs[:-1].argmax(axis=1).tolist(), -1]
    cycle = _cycle(heads)
    if not cycle:
        return heads
    rest = [node for node in range(len(arcs)) if node not in cycle]
    entering = arcs[np.ix_(cycle, rest)] - arcs[cycle].max(axis=1, keepdims=True)
    leaving = arcs[np.ix_(rest, cycle)]
    contracted = np.full((len(rest) + 1, len(rest) + 1), -np.inf)
    contracted[1:, 1:] = arcs[np.ix_(rest, rest)]
    contracted[0, 1:] = entering.max(axis=0)
    contracted[1:, 0] = leaving.max(axis=1)
    above_cycle, *others = _arborescence(contracted)
    for position, head in enumerate(others[:-1]):
        heads[rest[position]] = rest[head - 1] if head else cycle[leaving[position].argmax()]
    heads[cycle[entering[:, above_cycle - 1].argmax()]] = rest[above_cycle - 1]
    return heads


def best_spans(scores: Scores) -> list[tuple[int, int, int]]:
    """The (class, start, end) spans of the best well-formed BIO sequence under log ``scores``.

    Column 0 is O; class c begins in column 2c + 1 and goes on in column 2c + 2.
    """
    tags: list[int] = scores.argmax(axis=1).tolist()
    if not all(map(_may_follow, [0, *tags], tags)):
        tags = _viterbi(scores)
    spans: list[tuple[int, int, int]] = []
    for index, tag in enumerate(tags):
        if tag % 2:
            spans.append((tag // 2, index, index + 1))
        elif tag:
            spans[-1] = (*spans[-1][:2], index + 1)
    return spans


def _may_follow(before: int, tag: int) -> bool:
    """Whether BIO allows ``tag`` after ``before``: a span goes on only from its own beginning or middle."""
    return not tag or tag % 2 == 1 or tag - before in (0, 1)


def _viterbi(scores: Scores) -> list[int]:
    best = scores.copy()
    best[0, 2::2] = -np.inf
    for index in range(1, len(best)):
        before = best[index - 1]
        reached = np.full_like(before, before.max())
        reached[2::2] = np.maximum(before[1::2], before[2::2])
        best[index] += reached
    tags = [int(best[-1].argmax())]
    for before in best[-2::-1]:
        tag = tags[-1]
        tags.append(
            tag - int(before[tag - 1] > before[tag]) if tag and tag % 2 == 0 else int(before.argmax())
        )
    return tags[::-1]


def lemma_rule(word: str, lemma: str) -> str:
    """How to turn ``word`` into ``lemma``: the number of letters to drop, and what to append.

    >>> lemma_rule("Cities", "city")
    '3|y'
    """
    word, lemma = word.lower(), lemma.lower()
    shared = len(list(takewhile(bool, map(eq, word, lemma))))
    return f"{len(word) - shared}|{lemma[shared:]}"


def apply_lemma_rule(word: str, rule: str) -> str:
    """The lemma, in lower case, that a rule from `lemma_rule` gives."""
    word = word.lower()
    dropped, _, ending = rule.partition("|")
    return word[: max(len(word) - int(dropped), 0)] + ending or word
