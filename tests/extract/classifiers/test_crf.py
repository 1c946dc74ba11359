import itertools
import json
import math

import pycrfsuite
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spatialkg import InputError
from spatialkg.extract.classifiers.crf import CRF, Stretch, tags_of
from spatialkg.extract.learn.adaptation import Method, adapt, fit_crf

TAGS = ["O", "B-X", "S-X", "I-X", "E-X"]
ROWS = st.fixed_dictionaries({tag: st.floats(-4, 4) for tag in TAGS})


def example(notation):
    """Words in capitals are a span."""
    words = notation.split()
    runs = [
        list(run) for upper, run in itertools.groupby(enumerate(words), lambda one: one[1].isupper()) if upper
    ]
    stretches = [Stretch("X", run[0][0], run[-1][0] + 1) for run in runs]
    return [["bias", word.lower()] for word in words], tags_of(stretches, len(words))


def spans(crf, text):
    return [(one.first, one.end) for one in crf.find(example(text)[0])]


@given(
    st.fixed_dictionaries(dict.fromkeys(TAGS, ROWS)),
    st.fixed_dictionaries(dict.fromkeys("ab", ROWS)),
    st.lists(st.lists(st.sampled_from("abc"), unique=True), min_size=1, max_size=3),
)
def test_a_spans_probability_is_a_sum_over_all_taggings(transitions, weights, features):
    odds = {}
    for tags in itertools.product(TAGS, repeat=len(features)):
        score = sum(transitions[a][b] for a, b in itertools.pairwise(tags))
        score += sum(
            weights[name][tags[at]] for at, names in enumerate(features) for name in {*names} - {"c"}
        )
        odds[tags] = math.exp(score)

    def chance(first, end):
        wanted = tuple(tags_of([Stretch("X", 0, end - first)], end - first))
        return sum(value for tags, value in odds.items() if tags[first:end] == wanted) / sum(odds.values())

    found = CRF(transitions, weights).find(features, least=0)
    assert [one.confidence for one in found] == pytest.approx([chance(one.first, one.end) for one in found])
    best = max(itertools.starmap(chance, itertools.combinations(range(len(features) + 1), 2)))
    assert max(one.confidence for one in found) == pytest.approx(best)
    assert all(a.end <= b.first for a, b in itertools.pairwise(found))


def test_a_saved_model_gives_the_probability_of_crfsuite(tmp_path):
    corpus = [example(text) for text in ("in NEW YORK CITY now", "in LIMA", "a new car", "york won")] * 3
    trainer = pycrfsuite.Trainer(verbose=False)
    trainer.set_params({"c1": 0.05, "c2": 0.05, "max_iterations": 50, "feature.possible_transitions": True})
    for features, tags in corpus:
        trainer.append(features, tags)
    trainer.train(str(tmp_path / "oracle"))
    oracle = pycrfsuite.Tagger()
    oracle.open(str(tmp_path / "oracle"))
    oracle.set(features := example("a car in lima")[0])
    fit_crf(corpus).save(tmp_path / "crf.json")
    (found,) = CRF.load(tmp_path / "crf.json").find(features)
    assert found.first == 3 and found.confidence == pytest.approx(oracle.marginal("S-X", 3), abs=0.002)


def test_any_characters_may_name_a_feature():
    odd = "a --> b: 1\n\0\ud800"
    crf = fit_crf([([[odd], ["x"]], ["S-X", "O"])] * 5)
    assert [(one.first, one.end) for one in crf.find([[odd], ["x"]])] == [(0, 1)]


@pytest.mark.parametrize("method", Method)
def test_each_method_learns_from_both_domains(method):
    source = [example(text) for text in ("LIMA won", "so LIMA", "cats won", "so cats")] * 20
    target = [example(text) for text in ("JUBA won", "so JUBA", "dogs won", "so dogs")] * 20
    crf = adapt(source, target, method)
    assert [spans(crf, f"so {word}") for word in ("lima", "juba", "cats", "dogs")] == [
        [(1, 2)],
        [(1, 2)],
        [],
        [],
    ]


def test_under_augment_the_target_outweighs_a_larger_source():
    source, target = (
        [example("TURKEY won"), example("so won")] * 30,
        [example("turkey won"), example("JUBA won")] * 10,
    )
    assert spans(adapt(source, target, Method.MERGE), "turkey won") == [(0, 1)]
    assert spans(adapt(source, target, Method.AUGMENT), "turkey won") == []


@pytest.mark.parametrize(
    "change",
    [{"format": "other"}, {"weights": []}, {"weights": {"a": {"O": "x"}}}, {"weights": {"a": {"O": 1e999}}}],
)
def test_a_damaged_model_is_refused(tmp_path, change):
    path = tmp_path / "crf.json"
    fit_crf([example("in LIMA")]).save(path)
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(InputError, match=r"crf\.json: not a place tagger"):
        CRF.load(path)
