"""Fitting the SVM with scikit-learn, with C and gamma tuned by cross-validation over sentences."""

import random
from collections.abc import Sequence
from itertools import combinations, product

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack, vstack
from sklearn.metrics import accuracy_score, f1_score
from sklearn.model_selection import GroupKFold
from sklearn.svm import SVC

from spatialkg.errors import InputError
from spatialkg.extract.annotation import Anchor, Certainty
from spatialkg.extract.classifiers.pairs import Values
from spatialkg.extract.classifiers.svm import (
    SVM,
    Labels,
    anchor_kernel,
    feature_names,
    one_hot,
    squared_distances,
)
from spatialkg.files.limits import Limit

__all__ = ["Labelled", "fit_svm"]

Labelled = tuple[Values, Labels]
"""A pair's features and its labels."""

PAIRS = Limit(30_000, "pairs", "the SVM's training data")
"""Fitting takes time that is quadratic in the number of pairs."""

_PRECOMPUTED_PAIRS = 6_400
"""Up to here the whole kernel matrix is held, in at most 3 GB, which is many times faster."""
_FOLDS = 10
_CS = (3.0, 30.0, 300.0)
_GAMMAS = (0.1, 0.4, 1.6)
"""Divided by the mean squared distance between two pairs."""
_TUNING_PAIRS = 500
"""Tuning uses a sample of sentences with about as many pairs as the paper trains on."""


def fit_svm(sentences: Sequence[Sequence[Labelled]]) -> SVM:
    """The SVM for the pairs of each sentence. Raises ``InputError`` if they are too few to learn from."""
    pairs = [pair for sentence in sentences for pair in sentence]
    PAIRS.check(len(pairs))
    if len(sentences) < 2 or len({label for _, labels in pairs for label in labels}) < 2:
        raise InputError("locations need at least two sentences, and two different labels, to learn from")
    names = sorted({name for values, _ in pairs for name in feature_names(values)})
    columns = {name: column for column, name in enumerate(names)}
    c, gamma, accuracy = _tune(sentences, columns)
    values = [one for one, _ in pairs]
    rows = one_hot(values, columns)
    if len(pairs) <= _PRECOMPUTED_PAIRS:
        machine = SVC(C=c, kernel="precomputed")
        instances = _kernel(squared_distances(values, columns, rows), gamma)
    else:
        machine = SVC(C=c, kernel="rbf", gamma=gamma, cache_size=2000)
        anchors = csr_array(np.repeat(np.eye(len(Anchor)), len(pairs), axis=0))
        instances = hstack([vstack([rows] * len(Anchor)), anchors], format="csr")
    coefficients, intercepts = _one_against_one(machine.fit(instances, _targets(pairs)), instances.shape[0])
    coefficients = coefficients.reshape(len(Anchor), len(pairs), -1).transpose(1, 0, 2)
    supporting = np.flatnonzero(coefficients.any(axis=(1, 2)))
    used = np.unique(rows[supporting].indices)
    return SVM(
        tuple(map(Certainty, machine.classes_)),
        c,
        gamma,
        accuracy,
        [names[column] for column in used],
        rows[supporting][:, used],
        coefficients[supporting],
        intercepts,
    )


def _targets(pairs: Sequence[Labelled]) -> NDArray[np.str_]:
    """The label of each instance: all pairs at the first anchor, then all at the next."""
    return np.array([[label.value for label in labels] for _, labels in pairs]).T.ravel()


def _kernel(distances: NDArray[np.float64], gamma: float) -> NDArray[np.float64]:
    """The RBF kernel between instances, in the order of ``_targets``, from the distances between pairs."""
    between = np.exp(-gamma * distances).astype(np.float32)
    return np.kron(anchor_kernel(gamma), between).astype(np.float64, copy=False)


def _tune(sentences: Sequence[Sequence[Labelled]], columns: dict[str, int]) -> tuple[float, float, float]:
    """The C and gamma with the best weighted F, and their accuracy."""
    pairs: list[Labelled] = []
    groups: list[int] = []
    for number, sentence in enumerate(random.Random(0).sample(sentences, len(sentences))):
        if number < _FOLDS or len(pairs) < _TUNING_PAIRS:
            pairs += sentence[:_TUNING_PAIRS]
            groups += [number] * (len(pairs) - len(groups))
    values, targets = [one for one, _ in pairs], _targets(pairs)
    between = squared_distances(values, columns, one_hot(values, columns))
    folds = list(GroupKFold(min(_FOLDS, len(set(groups)))).split(targets, groups=groups * len(Anchor)))
    scores = {}
    for gamma, c in product((scale / (between.mean() + 1) for scale in _GAMMAS), _CS):
        kernel, found = _kernel(between, gamma), targets.copy()
        for seen, held in folds:
            if len(set(targets[seen])) == 1:
                found[held] = targets[seen[0]]
            else:
                machine = SVC(C=c, kernel="precomputed").fit(kernel[np.ix_(seen, seen)], targets[seen])
                found[held] = machine.predict(kernel[np.ix_(held, seen)])
        scores[c, float(gamma), accuracy_score(targets, found)] = f1_score(targets, found, average="weighted")
    return max(scores, key=scores.__getitem__)


def _one_against_one(machine: SVC, count: int) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """Each instance's coefficient in the machine of each pair of classes, and those machines' intercepts.

    In ``dual_coef_``, a support vector has a row for each class but its own.
    """
    classes = len(machine.classes_)
    owners, dual = np.repeat(np.arange(classes), machine.n_support_), csr_array(machine.dual_coef_).toarray()
    coefficients = np.zeros((count, len(machine.intercept_)), np.float32)
    for column, (first, second) in enumerate(combinations(range(classes), 2)):
        coefficients[machine.support_, column] = dual[second - 1] * (owners == first) + dual[first] * (
            owners == second
        )
    # With only two classes, scikit-learn reverses the signs.
    sign = -1 if classes == 2 else 1
    return sign * coefficients, sign * machine.intercept_.astype(np.float32)
