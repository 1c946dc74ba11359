"""The head that ranks what a mention may refer to: a small network over named features and word vectors."""

import math
from collections.abc import Sequence
from functools import cache
from itertools import repeat
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from spatialkg.extract.analysis import Traits
from spatialkg.extract.model import WEIGHTS

__all__ = ["ANTECEDENT_WEIGHTS", "AntecedentRanker", "shipped_ranker"]

ANTECEDENT_WEIGHTS = WEIGHTS / "antecedents.npz"
_EVERY_OPTION = 0
"""The row of the feature that all options have."""


class AntecedentRanker:
    """The network that ``training.coreference`` fits."""

    def __init__(self, path: Path = ANTECEDENT_WEIGHTS) -> None:
        with np.load(path) as saved:
            self._rows = {name: row for row, name in enumerate(saved["features"].tolist())}
            self._weights = {name: saved[name].astype(np.float32) for name in saved if name != "features"}
        self._unseen = repeat(len(self._rows))
        self._weights["embed"] = np.pad(self._weights["embed"], ((0, 1), (0, 0)))

    def traits(self, vectors: NDArray[np.float32]) -> Traits:
        """Reduce the encoder's vectors of one sentence's words, which are the rows of ``vectors``."""
        reduced: Traits = np.tanh(vectors @ self._weights["reduce"] + self._weights["centre"]).astype(
            np.float16
        )
        return reduced

    def probabilities(
        self,
        shared: Sequence[str],
        features: Sequence[Sequence[str]],
        anaphor: Traits,
        mentions: Sequence[Traits],
    ) -> list[float]:
        """The probability of each option, given its ``features`` and those ``shared`` by all.

        ``anaphor`` holds one word's traits, and ``mentions`` those of two words for each option in turn.
        Features that training never saw count for nothing.
        """
        weights, row_of = self._weights, self._rows.get
        indexes: list[int] = []
        starts = []
        for names in features:
            starts.append(len(indexes))
            indexes.append(_EVERY_OPTION)
            indexes += map(row_of, names, self._unseen)
        starts.append(len(indexes))
        indexes += map(row_of, shared or [""], self._unseen)
        sums = np.add.reduceat(weights["embed"].take(indexes, axis=0), starts)
        word = anaphor.astype(np.float32)
        words = np.array(mentions, np.float32).reshape(len(features), 2, -1)
        hidden = sums[:-1] + (sums[-1] + word.dot(weights["anaphor"]))
        hidden += (
            np.concatenate([words, words * word], axis=1).reshape(len(features), -1).dot(weights["mentions"])
        )
        hidden = np.maximum(hidden, 0).dot(weights["hidden"]) + weights["bias"]
        scores = np.maximum(hidden, 0).dot(weights["score"]).tolist()
        # For so few scores, this softmax is faster than numpy's.
        best = max(scores)
        odds = [math.exp(score - best) for score in scores]
        total = sum(odds)
        return [each / total for each in odds]


@cache
def shipped_ranker() -> AntecedentRanker:
    """The ranker that comes with the package, loaded once."""
    return AntecedentRanker()
