import pytest

from spatialkg import SpatialGraph
from spatialkg.check import verify
from spatialkg.gazetteer import Gazetteer

GAZETTEER = Gazetteer()


def parts(text, outcome):
    return [part.text for part in verify(text, gazetteer=GAZETTEER).parts if part.verdict == outcome]


@pytest.mark.parametrize(
    ("sentence", "right", "wrong"),
    [
        ("Timbuktu, an ancient city of 30,000 in {}, lies 20 km north of the river.", "Mali", "Niger"),
        ("The firm opened an office in Vancouver, {}, Canada, in 2004.", "British Columbia", "Alberta"),
        ("The paper is printed in Hamburg, in {} Germany.", "northern", "southern"),
        ("They stopped at Nakuru, a busy town 140 km {} of Nairobi.", "northwest", "southeast"),
        ("They stopped at Nakuru, a busy town about {} km northwest of Nairobi.", "140", "600"),
        ("Trade is brisk in Phnom Penh, the capital of {}.", "Cambodia", "Laos"),
        ("Zorbleton is a village in Yorkshire, {}.", "England", "Scotland"),
        ("Malawi, which borders {}, exports tobacco.", "Zambia", "Botswana"),
    ],
)
def test_verify_and_check_find_the_same_mistake_in_prose(sentence, right, wrong):
    true, false = sentence.format(right), sentence.format(wrong)
    assert parts(true, "supported")
    assert not parts(true, "refuted")
    assert verify(false, gazetteer=GAZETTEER).verdict == "refuted"
    graph = SpatialGraph()
    assert (len(graph.check(true)), bool(graph.check(false))) == (0, True)


def test_each_claim_of_a_paragraph_is_a_part_with_its_offsets():
    text = "  The tour sold out.\nIts base is Lyon, France. Later came a show in Marseille, Italy."
    verdict = verify(text, gazetteer=GAZETTEER).to_json()
    assert verdict["verdict"] == "refuted"
    assert "spatial claims" in verdict["note"]
    decided = {text[part["start"] : part["end"]]: part["verdict"] for part in verdict["parts"]}
    assert (decided["Lyon, France"], decided["Marseille, Italy"]) == ("supported", "refuted")
    assert all(part["evidence"] for part in verdict["parts"])


def test_a_typed_claim_has_a_part_for_each_conjunct():
    text = ' "Lyon is in France and Turin is in Spain." '
    assert [(text[part.start : part.end], part.verdict) for part in verify(text).parts] == [
        ("Lyon is in France", "supported"),
        ("Turin is in Spain", "refuted"),
    ]


def test_a_text_without_a_spatial_claim_is_unknown():
    verdict = verify("Two and two make five.", gazetteer=GAZETTEER)
    assert (verdict.verdict, verdict.parts) == ("unknown", ())


@pytest.mark.parametrize(
    "sentence",
    [
        "He was born in Bratislava, Kingdom of Hungary (now Slovakia).",
        "She was born in 1901 in Lviv, Austria.",
        "They wed in Breslau, Germany (now Wroclaw, Poland).",
        "He grew up in Lahore, India, until 1930.",
        "The park is in Kenya and Tanzania.",
        "The Blackrock Forest is in Nevada and in Utah.",
    ],
)
def test_former_borders_and_places_in_two_states_are_no_mistake(sentence):
    assert not parts(sentence, "refuted")
    assert SpatialGraph().check(sentence) == []


def test_former_borders_excuse_only_their_own_time():
    assert parts("She was born in 1991 in Lviv, Austria.", "refuted")
    assert parts("She was born in 1901 in Madrid, Austria.", "refuted")
