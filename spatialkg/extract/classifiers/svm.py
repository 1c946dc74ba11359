"""A support vector machine with an RBF kernel that labels a pair at each anchor. It is saved as arrays."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, pairwise
from pathlib import Path
from zipfile import BadZipFile
from zlib import error as ZlibError

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from spatialkg.errors import InputError
from spatialkg.extract.annotation import Anchor, Certainty
from spatialkg.extract.classifiers.pairs import Values

__all__ = ["SVM", "Labels", "anchor_kernel", "feature_names", "one_hot", "squared_distances"]

Labels = tuple[Certainty, ...]
"""One for each ``Anchor``."""

_FORMAT = "spatialkg svm 1"
_BATCH = 256


def feature_names(values: Values) -> list[str]:
    """The name of the column of each feature's value."""
    return [f"{number}={value}" for number, value in values.items()]


def one_hot(pairs: Sequence[Values], columns: Mapping[str, int]) -> csr_array:
    """A row for each pair. A value that has no column is left out."""
    rows = [sorted(columns[name] for name in feature_names(one) if name in columns) for one in pairs]
    return _matrix([column for row in rows for column in row], list(map(len, rows)), len(columns))


def _matrix(indices: Sequence[int], sizes: Sequence[int], width: int) -> csr_array:
    starts = np.cumsum([0, *sizes], dtype=np.int32)
    return csr_array((np.ones(len(indices)), np.array(indices, np.int32), starts), (len(sizes), width))


def squared_distances(
    pairs: Sequence[Values], columns: Mapping[str, int], rows: csr_array
) -> NDArray[np.float64]:
    """From each pair to each one-hot row: |a - b|² = |a| + |b| - 2 a·b, where unseen values count in |a|."""
    shared = (rows @ one_hot(pairs, columns).T).toarray().T
    distances: NDArray[np.float64] = np.add.outer(list(map(len, pairs)), np.diff(rows.indptr)) - 2 * shared
    return distances


def anchor_kernel(gamma: float) -> NDArray[np.float64]:
    """The factor of the kernel that feature 0 gives: instances of different anchors lie a further 2 apart."""
    return np.where(np.eye(len(Anchor), dtype=bool), 1.0, np.exp(-2 * gamma))


@dataclass(frozen=True, eq=False)
class SVM:
    """One-against-one machines. A pair's three instances differ only in their anchor, and share a row."""

    labels: Labels
    c: float
    gamma: float
    accuracy: float
    """Under cross-validation."""
    names: Sequence[str]
    """The name of each column of ``vectors``."""
    vectors: csr_array
    coefficients: NDArray[np.float32]
    """By row of ``vectors``, anchor, and pair of ``labels``. A positive sum votes for the pair's first."""
    intercepts: NDArray[np.float32]

    @classmethod
    def load(cls, path: Path) -> "SVM":
        """Read a saved model. Raises ``InputError`` for any other file."""
        try:
            with path.open("rb") as file, np.load(file, allow_pickle=False) as saved:
                about = json.loads(saved["about"].tobytes())
                svm = cls(
                    tuple(map(Certainty, about["labels"])),
                    float(about["c"]),
                    float(about["gamma"]),
                    float(about["accuracy"]),
                    about["names"],
                    _matrix(saved["columns"].tolist(), saved["sizes"].tolist(), len(about["names"])),
                    saved["coefficients"].astype(np.float32),
                    saved["intercepts"].astype(np.float32),
                )
            svm.vectors.check_format()
            svm.predict([{}])
            if about["format"] == _FORMAT:
                return svm
        except (ValueError, LookupError, TypeError, EOFError, RecursionError, BadZipFile, ZlibError):
            pass
        raise InputError("not a location labeller saved by this version of 'spatialkg train'", path)

    def save(self, path: Path) -> None:
        """Write the arrays, and the rest as JSON among them."""
        about = {key: getattr(self, key) for key in ("labels", "c", "gamma", "accuracy", "names")}
        with path.open("wb") as file:
            np.savez_compressed(
                file,
                about=np.frombuffer(json.dumps({"format": _FORMAT, **about}).encode(), np.uint8),
                columns=self.vectors.indices.astype(np.min_scalar_type(len(self.names))),
                sizes=np.diff(self.vectors.indptr).astype(np.uint8),
                coefficients=self.coefficients,
                intercepts=self.intercepts,
            )

    def predict(self, pairs: Sequence[Values]) -> list[Labels]:
        """The labels of each pair."""
        batches = pairwise([*range(0, len(pairs), _BATCH), len(pairs)])
        winners = (row for start, end in batches for row in self._votes(pairs[start:end]).argmax(axis=2))
        return [tuple(self.labels[label] for label in row) for row in winners]

    def _votes(self, pairs: Sequence[Values]) -> NDArray[np.int64]:
        kernel = np.exp(-self.gamma * squared_distances(pairs, self._columns, self.vectors))
        by_anchor = np.tensordot(kernel.astype(np.float32), self.coefficients, 1)
        decisions = anchor_kernel(self.gamma) @ by_anchor + self.intercepts
        first, second = np.array(list(combinations(range(len(self.labels)), 2))).T
        winners = np.expand_dims(np.where(decisions > 0, first, second), -1)
        votes: NDArray[np.int64] = (winners == np.arange(len(self.labels))).sum(axis=2)
        return votes

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {name: column for column, name in enumerate(self.names)}
