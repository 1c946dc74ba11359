import random

import pytest
from sklearn.metrics import cohen_kappa_score, f1_score

from spatialkg.extract import scoring
from spatialkg.extract.annotation import Certainty
from spatialkg.extract.formats.jsonl import from_json
from spatialkg.extract.scoring import Score


def annotation(*places, **layers):
    spans = [{"start": start, "end": start + 1, **more} for start, more in places]
    return from_json({"text": "abcdefgh", "places": spans, **layers})


def test_spans_match_by_exact_offsets_and_form():
    gold = annotation((0, {}), (2, {}), (4, {}))
    predicted = annotation((0, {}), (2, {"end": 4}), (4, {"form": "NOM"}))
    score = scoring.span_score([(gold, predicted)])
    assert (score.precision, score.recall, score.f1) == pytest.approx((1 / 2, 1 / 3, 2 / 5))


def test_a_place_is_located_by_its_id_or_within_161_km():
    point = {"lat": 0, "lon": 179.5}
    gold = annotation((0, point), (1, point), (2, {**point, "geonameid": 7}), (3, point), (4, {}))
    predicted = annotation(
        (0, {"lat": 0, "lon": -179.1}), (1, {"lat": 0, "lon": -179}), (2, {"geonameid": 7}), (4, point)
    )
    assert scoring.located([(gold, predicted)]) == Score(2, 3, 4)


@pytest.mark.parametrize(("type", "correct"), [("IN", 0), ("EC", 1)])
def test_only_containment_has_a_direction(type, correct):
    gold = annotation((0, {}), (1, {}), links=[{"source": 0, "target": 1, "type": type}])
    predicted = annotation((1, {}), (0, {}), links=[{"source": 0, "target": 1, "type": type}])
    assert scoring.link_score([(gold, predicted)]) == Score(correct, 1, 1)


@pytest.mark.parametrize(("metres", "correct"), [(8047, 1), (9000, 0), (None, 0)])
def test_relative_links_agree_on_distance_to_one_percent(metres, correct):
    gold, predicted = (
        annotation((0, {}), (1, {}), rlinks=[{"source": 0, "target": 1, "distance_m": value}])
        for value in (8046.72, metres)
    )
    assert scoring.rlink_score([(gold, predicted)]).correct == correct


def test_containment_is_scored_through_its_closure():
    gold = [(1, 2), (1, 3)]
    score = sum([scoring.inside_score([(1, 2), (2, 3), (2, 4)], gold, wanted=gold)] * 2)
    assert (score.precision, score.recall) == (1 / 3, 1)


def test_a_missed_location_counts_as_unknown():
    span = {"start": 0, "end": 1}
    gold = annotation(locations=[{"entity": span, "place": span, "event": span, "after": "certYES"}])
    assert scoring.label_pairs([(gold, annotation())]) == [("UNK", "UNK"), ("UNK", "UNK"), ("certYES", "UNK")]


def test_weighted_f_and_kappa_agree_with_scikit_learn():
    choose = random.Random(1).choice
    labels = [(gold := choose(list(Certainty)), choose([gold, *Certainty])) for _ in range(300)]
    known = [pair for pair in labels if pair[0] != "UNK"]
    assert scoring.kappa(labels) == pytest.approx(cohen_kappa_score(*zip(*labels, strict=True)))
    for pairs, only in ((labels, False), (known, True)):
        expected = f1_score(*zip(*pairs, strict=True), average="weighted")
        assert scoring.weighted_f(labels, known_only=only) == pytest.approx(expected)


def test_kappa_is_undefined_where_there_is_only_one_label():
    assert scoring.kappa([("a", "a")] * 3) is None
