import pickle
from dataclasses import replace

import pytest

from spatialkg.errors import InputError
from spatialkg.extract.annotation import Annotation
from spatialkg.extract.grounding import Disambiguator, GroundingOptions
from spatialkg.extract.grounding.model import Model
from spatialkg.extract.grounding.training import fit
from spatialkg.gazetteer import Gazetteer
from tests.extract.grounding.marking import marked

GAZETTEER = Gazetteer()


def about_the_american_namesake(name, by):
    entry = next(
        each.entry for each in GAZETTEER.lookup(name) if each.entry.country == "US" and each.entry.ctv
    )
    document, (place,) = marked(f"The fair opens in [{name}] today.")
    gold = {"gazref": {"gazref": entry.gazref}, "point": {"lat": entry.lat, "lon": entry.lon}}[by]
    return Annotation(document, places=(replace(place, **gold),))


@pytest.mark.parametrize(("by", "from_scratch"), [("gazref", False), ("point", True)])
def test_a_model_learns_its_corpus_s_habit_and_survives_saving(tmp_path, by, from_scratch):
    names = ["Paris", "Athens", "Rome", "Dublin", "Moscow", "Berlin", "Lima", "Cairo", "Vienna", "Warsaw"]
    corpus = [about_the_american_namesake(name, by) for name in names * 3]
    fit(corpus, GAZETTEER, from_scratch=from_scratch).save(tmp_path / "model.json")
    unseen = marked("The fair opens in [Lisbon] today.")
    trained = Disambiguator(GAZETTEER, GroundingOptions(model=tmp_path / "model.json"))
    assert trained.ground(*unseen)[0].country == "US"
    assert Disambiguator(GAZETTEER).ground(*unseen)[0].country == "PT"
    assert trained.fingerprint != Disambiguator(GAZETTEER).fingerprint


def test_training_without_gold_groundings_is_an_error():
    document, places = marked("The fair opens in [Paris].")
    with pytest.raises(InputError, match="gold grounding"):
        fit([Annotation(document, places=tuple(places))], GAZETTEER)


@pytest.mark.parametrize(
    "content", [b"", b"[]", b'{"rounds": [{}], "format": 1}', pickle.dumps({"rounds": []})]
)
def test_only_a_saved_model_loads(tmp_path, content):
    (tmp_path / "model.json").write_bytes(content)
    with pytest.raises(InputError, match=r"model\.json: not a disambiguator"):
        Model.load(tmp_path / "model.json")
