import pickle
import random

import numpy as np
import pytest
from sklearn.feature_extraction import DictVectorizer
from sklearn.svm import SVC

from spatialkg import InputError
from spatialkg.extract.annotation import Anchor, Certainty
from spatialkg.extract.classifiers.svm import SVM
from spatialkg.extract.learn import tuning
from spatialkg.extract.learn.tuning import fit_svm


def corpus(count, labels, seed=0):
    """Feature 1 sets the labels, but for some noise. Features 2 to 4 are idle, and sometimes absent."""
    rng, pairs = random.Random(seed), []
    for _ in range(count):
        cause = rng.randrange(5)
        values = {1: str(cause)} | {
            number: str(rng.randrange(4 + seed)) for number in (2, 3, 4) if rng.random() < 0.8
        }
        answers = (labels[(cause + at + (rng.random() < 0.1)) % len(labels)] for at in range(3))
        pairs.append((values, tuple(answers)))
    return pairs


def instances(pairs):
    return [
        {"0": str(anchor)} | {str(key): value for key, value in values.items()}
        for values, _ in pairs
        for anchor in Anchor
    ]


@pytest.mark.parametrize(("labels", "precomputed"), [(2, 100), (5, 100), (3, 0)])
def test_a_saved_model_predicts_as_scikit_learn_does(tmp_path, monkeypatch, labels, precomputed):
    monkeypatch.setattr(tuning, "_PRECOMPUTED_PAIRS", precomputed)
    train, test = corpus(60, list(Certainty)[:labels]), corpus(100, list(Certainty)[:labels], seed=1)
    fit_svm([train[at::3] for at in range(3)]).save(tmp_path / "svm.npz")
    svm = SVM.load(tmp_path / "svm.npz")
    vectors = DictVectorizer(sparse=False).fit(instances(train + test))
    oracle = SVC(C=svm.c, gamma=svm.gamma).fit(
        vectors.transform(instances(train)), np.ravel([one for _, one in train])
    )
    found = np.ravel(svm.predict([values for values, _ in test]))
    assert (found == oracle.predict(vectors.transform(instances(test)))).mean() > 0.99
    assert (found == np.ravel([one for _, one in test])).mean() > 0.7


def test_cross_validation_keeps_a_sentences_pairs_together():
    """Labels that are random but for the sentence could be learnt only from a leak between folds."""
    rng = random.Random(0)
    sentences = [[({1: str(number)}, (rng.choice(list(Certainty)),) * 3)] * 3 for number in range(20)]
    assert fit_svm(sentences).accuracy < 0.5


def test_one_sentence_or_one_label_is_too_little():
    for sentences in ([corpus(5, list(Certainty))], [corpus(5, [Certainty.UNK])] * 3):
        with pytest.raises(InputError, match="two sentences"):
            fit_svm(sentences)


def test_pickles_and_other_files_are_refused(tmp_path):
    path = tmp_path / "svm.npz"
    np.savez(path, about=np.array([{}], dtype=object))
    for content in (path.read_bytes(), path.read_bytes()[:50], pickle.dumps({}), b""):
        path.write_bytes(content)
        with pytest.raises(InputError, match="not a location labeller"):
            SVM.load(path)
