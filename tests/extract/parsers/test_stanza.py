import json
import pickle
import sys

import pytest
from click.testing import CliRunner

from spatialkg import InputError, Tagger
from spatialkg.cli import group
from spatialkg.errors import MissingExtraError


@pytest.fixture
def installed(stanza_folder, monkeypatch):
    """Stanza reads $STANZA_RESOURCES_DIR into this constant when it is imported."""
    monkeypatch.setattr("stanza.resources.common.DEFAULT_MODEL_DIR", str(stanza_folder))
    monkeypatch.setattr("requests.Session.request", lambda *_, **__: pytest.fail("Stanza tried to download"))
    return stanza_folder


def pipeline(folder, processors):
    import stanza

    return stanza.Pipeline(
        "de", str(folder), processors=processors, download_method=None, logging_level="ERROR"
    )


def names(annotation):
    return [(place.span.text, place.country) for place in annotation.places]


def test_the_command_takes_places_and_trees_from_stanza(installed):
    text = "Anna sieht Wien. Köln liegt in Deutschland."
    result = CliRunner().invoke(group, ["tag", "-", "--parser", "stanza", "--lang", "de-AT"], input=text)
    record = json.loads(result.stdout)
    places = [(text[place["start"] : place["end"]], place["country"]) for place in record["places"]]
    assert places == [("Wien", "AT"), ("Köln", "DE"), ("Deutschland", "DE")]
    assert [(link["source"], link["type"], link["target"]) for link in record["links"]] == [(1, "IN", 2)]


def test_in_english_stanza_chooses_the_names_and_our_model_finds_whereabouts(installed):
    tagger = pickle.loads(pickle.dumps(Tagger(parser="stanza")))
    annotation = tagger.tag("Amina arrived in Kisumu. Paris sees Kenya.")
    assert names(annotation) == [("Kisumu", "KE"), ("Kenya", "KE")]
    (location,) = (one for one in annotation.locations if one.entity.text == "Amina")
    assert location.place.text == "Kisumu" and location.after.endswith("YES")
    assert tagger.fingerprint != Tagger().fingerprint


def test_a_stanza_document_is_accepted_in_place_of_text(installed):
    document = pipeline(installed, "tokenize,pos,lemma,depparse,ner")("Köln liegt in Deutschland.")
    annotation = Tagger(language="de").tag(document, id="d")
    assert (annotation.document.id, annotation.document.text) == ("d", document.text)
    assert names(annotation) == [("Köln", "DE"), ("Deutschland", "DE")] and len(annotation.links) == 1


def test_without_entities_the_places_are_the_well_known_proper_nouns(installed):
    document = pipeline(installed, "tokenize,pos,lemma,depparse")("Anna sieht Wien.")
    assert names(Tagger(language="de").tag(document)) == [("Wien", "AT")]


def test_a_document_without_trees_is_refused(installed, tagger):
    with pytest.raises(InputError, match="depparse"):
        tagger.tag(pipeline(installed, "tokenize")("Anna sieht Wien."))


def test_an_empty_text_has_no_places(installed):
    assert Tagger(parser="stanza", language="de").tag(" \n").places == ()


@pytest.mark.parametrize(("language", "cause"), [("fr", r"stanza\.download\('fr'\)"), ("xx", "no models")])
def test_missing_models_are_named_and_not_downloaded(installed, language, cause):
    with pytest.raises(InputError, match=cause):
        Tagger(parser="stanza", language=language).tag("Lyon est en France.")


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "stanza", None)
    with pytest.raises(MissingExtraError, match="extra 'stanza'"):
        Tagger(parser="stanza").tag("Kisumu is in Kenya.")
