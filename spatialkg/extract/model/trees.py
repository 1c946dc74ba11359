"""The last step of the parser, which scores every pair of a sentence's words."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from spatialkg.extract.analysis import Scores
from spatialkg.extract.model.decoding import best_tree
from spatialkg.extract.model.encoding import relative_positions, slices

__all__ = ["Trees"]


class Trees:
    """Biaffine arcs (Dozat and Manning 2017) with a distance bias. Only the chosen arcs are labelled."""

    def __init__(self, path: Path, deprels: Sequence[str]) -> None:
        with np.load(path) as saved:
            self._weights = dict(saved)
        self._parts = list(slices(self._weights["sizes"].tolist()))
        self._deprels = ["dep" if deprel == "root" else deprel for deprel in deprels]
        self._bias = cache(self._distance_bias)

    def _distance_bias(self, length: int) -> Scores:
        distances = relative_positions([(word, word + 1) for word in range(length)], length)
        bias: Scores = self._weights["distance.weight"][distances, 0]
        return bias

    def best(self, syntax: Scores) -> tuple[list[int], list[str]]:
        """Each word's head and relation, given the encoder's ``syntax`` vectors of one sentence."""
        dependents, governors, below, above = (syntax[:, part] for part in self._parts)
        heads = best_tree(dependents @ governors.T / 4 + self._bias(len(syntax)))
        hidden = np.maximum(below + above[heads], 0)
        labels = (hidden @ self._weights["label.weight"].T + self._weights["label.bias"]).argmax(axis=1)
        return heads, [
            self._deprels[label] if head >= 0 else "root"
            for head, label in zip(heads, labels.tolist(), strict=True)
        ]
