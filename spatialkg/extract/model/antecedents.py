"""The head that ranks what a mention may refer to: a small network over named features and word vectors."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from spatialkg.extract.analysis import Traits
from spatialkg.extract.model import WEIGHTS
from spatialkg.extract.model.decoding import softmax

__all__ = ["ANTECEDENT_WEIGHTS", "AntecedentRanker", "shipped_ranker"]

ANTECEDENT_WEIGHTS = WEIGHTS / "antecedents.npz"


class AntecedentRanker:
    """The network that ``training.coreference`` fits."""

    def __init__(self, path: Path = ANTECEDENT_WEIGHTS) -> None:
        with np.load(path) as saved:
            self._rows = {name: row for row, name in enumerate(saved["features"].tolist())}
            self._weights = {name: saved[name].astype(np.float32) for name in saved if name != "features"}

    def traits(self, vectors: NDArray[np.float32]) -> Traits:
        """Reduce the encoder's vectors of one sentence's words, which are the rows of ``vectors``."""
        reduced: Traits = np.tanh(vectors @ self._weights["reduce"] + self._weights["centre"]).astype(
            np.float16
        )
        return reduced

    def probabilities(
        self, shared: Sequence[str], features: Sequence[Sequence[str]], anaphor: Traits, mentions: Traits
    ) -> NDArray[np.float32]:
        """The probability of each option, given its ``features`` and those ``shared`` by all.

        ``anaphor`` holds one word's traits, and ``mentions`` those of two words for each option. Features
        that training never saw count for nothing.
        """
        weights, rows = self._weights, self._rows
        indexes: list[int] = []
        starts = []
        for names in features:
            starts.append(len(indexes))
            indexes += [0, *(rows[name] for name in names if name in rows)]
        hidden = np.add.reduceat(weights["embed"][indexes], starts)
        hidden += weights["embed"][[rows[name] for name in shared if name in rows]].sum(axis=0)
        word, words = anaphor.astype(np.float32), mentions.astype(np.float32)
        hidden += word @ weights["anaphor"]
        hidden += (
            np.concatenate([words, words * word], axis=1).reshape(len(features), -1) @ weights["mentions"]
        )
        scores = np.maximum(np.maximum(hidden, 0) @ weights["hidden"] + weights["bias"], 0) @ weights["score"]
        return softmax(scores)


@cache
def shipped_ranker() -> AntecedentRanker:
    """The ranker that comes with the package, loaded once."""
    return AntecedentRanker()
