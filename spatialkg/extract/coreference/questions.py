"""What a mention may refer to, as a question for the ranker, and how its answer is chosen."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

import numpy as np

from spatialkg.extract.analysis import Traits
from spatialkg.extract.draft import Draft
from spatialkg.extract.model.antecedents import AntecedentRanker, shipped_ranker
from spatialkg.extract.syntax import Word

__all__ = ["NEW", "Chooser", "Option", "Question", "RankerChooser", "WordInText", "bucket"]

_Value = TypeVar("_Value")

NEW = ("new",)
"""The features of the option that a mention refers to nothing mentioned before."""

_LEAST_PROBABILITY = 0.4
_BUCKETS = (0, 1, 2, 3, 4, 6, 9, 15, 25, 50)


class WordInText(NamedTuple):
    """A word, after the number of its sentence."""

    number: int
    word: Word


@dataclass(slots=True)
class Option(Generic[_Value]):
    """Something that a mention may refer to."""

    value: _Value
    features: list[str]
    nearest: WordInText
    """Its mention nearest to the anaphor."""
    anchor: WordInText
    """The mention that says most about it: its first name, or else its first mention."""


@dataclass(slots=True)
class Question(Generic[_Value]):
    """A mention, and what it may refer to."""

    anaphor: WordInText
    features: list[str]
    options: list[Option[_Value]]
    pool: Callable[[Sequence[float]], _Value | None] | None = None
    """For options that overlap: what their probabilities make likely together, if anything."""


class Chooser(Protocol):
    """Answers questions. Training stands in for the ranker, to gather them."""

    def __call__(self, question: Question[_Value]) -> _Value | None:
        """The value of the chosen option; None if the mention is new, or in doubt."""


class RankerChooser:
    """Chooses the option that the ranker finds probable. ``traits`` has each sentence's."""

    def __init__(self, traits: Sequence[Traits], ranker: AntecedentRanker) -> None:
        self._traits, self._ranker = traits, ranker
        self.confidences: dict[int, float] = {}
        """The probability of each choice made, by the offset of the mention's word."""

    @classmethod
    def of(cls, draft: Draft) -> "RankerChooser":
        """The shipped ranker's choices in a parsed document."""
        return cls([analysis.traits for analysis in draft.analyses], shipped_ranker())

    def __call__(self, question: Question[_Value]) -> _Value | None:
        if not question.options:
            return None
        probabilities = self.probabilities(question)
        if question.pool and (pooled := question.pool(probabilities[1:])):
            self.confidences[question.anaphor.word.start] = 1 - probabilities[0]
            return pooled
        best = probabilities.index(max(probabilities))
        if not best or probabilities[best] < _LEAST_PROBABILITY:
            return None
        self.confidences[question.anaphor.word.start] = probabilities[best]
        return question.options[best - 1].value

    def probabilities(self, question: Question[Any]) -> list[float]:
        """The probability that the mention is new, then that of each option."""
        traits, (number, word) = self._traits, question.anaphor
        anaphor = traits[number][word.index]
        mentions = [np.zeros(len(anaphor), anaphor.dtype)] * 2
        features: list[Sequence[str]] = [NEW]
        for option in question.options:
            features.append(option.features)
            for number, word in (option.nearest, option.anchor):
                mentions.append(traits[number][word.index])
        return self._ranker.probabilities(question.features, features, anaphor, mentions)


@lru_cache(1024)
def bucket(count: int) -> int:
    """A count rounded down to one of a few values, which lie farther apart as it grows."""
    return _BUCKETS[max(bisect_right(_BUCKETS, count) - 1, 0)]
