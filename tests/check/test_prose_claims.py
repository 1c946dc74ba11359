from dataclasses import replace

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
        ("Troops massed along the Iran-{} border.", "Iraq", "Syria"),
        ("The dam lies on Zambia's border with {} and powers the mines.", "Zimbabwe", "Kenya"),
        ("Nogales is a busy city in Arizona that lies along the {} border.", "Mexican", "Canadian"),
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


@pytest.mark.parametrize(
    ("text", "conflicts"),
    [
        ("Lyon is not in France.", 1),
        ("The clinic is in Kisumu. The clinic is not in Kenya.", 1),
        ("Sydney is the capital of Australia.", 1),
        ("Plymouth is in Devon.", 0),
        ("A bomb was found in Hyde Park in Sydney.", 0),
        ("The Bristol Hotel is in Paris.", 0),
        ("She studied in Cordoba (Cordoba).", 0),
        ("He was born in County Antrim, Ireland.", 0),
        ("In 1830 he settled in Gmunden, while from 1831 to 1839 he lived in Linz.", 0),
    ],
)
def test_check_accuses_the_false_text_and_not_the_true_one(text, conflicts):
    assert len(SpatialGraph().check(text)) == conflicts


def test_claims_about_people_are_parts_beside_those_about_places():
    graph = SpatialGraph()
    graph.add_text("Tomas Berg was born in Bergen in 1950. In 1990 he flew to Nairobi.", id="life")
    assert graph.verify("Tomas Berg, the noted cook, was born in Norway.").verdict == "supported"
    assert graph.verify("Tomas Berg was born in Kenya.").verdict == "refuted"
    verdict = graph.verify("Tomas Berg flew to Nairobi, Uganda.")
    assert {part.verdict for part in verdict.parts} == {"supported", "refuted"}


@pytest.mark.parametrize("claim", ["The bakery is in London", "As we all know, the bakery is in London."])
def test_a_corrected_sentence_is_supported_and_not_second_guessed(claim):
    graph = SpatialGraph()
    graph.add_text("The bakery is in London.", id="note")
    annotation = graph.annotation("note")
    ontario = next(each.entry for each in GAZETTEER.lookup("London") if each.entry.state == "ON")
    places = tuple(
        replace(place, gazref=ontario.gazref, geonameid=ontario.geonameid)
        if place.span.text == "London"
        else place
        for place in annotation.places
    )
    graph.correct(replace(annotation, places=places))
    assert graph.verify(claim).verdict == "supported"
    assert graph.conflicts() == []


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        ("Piet Smit visited Ghent on 9 April last year.", "9 April 2020", "9 April 2021"),
        ("Piet Smit arrived in Ghent on Easter Monday 1917.", "9 April 1917", "7 June 2021"),
        (
            "Piet Smit was in Ghent from 9 am on 4 May 2011 until 7 pm on 8 May 2011.",
            "6 May 2011",
            "9 May 2011",
        ),
    ],
)
def test_a_stay_supports_its_own_day_only(graph, text, right, wrong):
    graph.add_text(text, id="note", date="2021-06-12")
    verdicts = [graph.verify(f"Piet Smit was in Ghent on {day}").verdict for day in (right, wrong)]
    assert verdicts == ["supported", "unknown"]


@pytest.mark.parametrize(
    "sentence",
    [
        "Coffee County is a county located in the central part of the U.S. state of Tennessee.",
        "Macon County is a county located in the southwest of the U.S. state of North Carolina.",
        "Tiruchendur is a town in the Thoothukudi district in the Indian state of Tamil Nadu.",
        "Bellevue is a city in Erie and Huron counties in the U.S. state of Ohio.",
        "Olathe is a city in Johnson County, Kansas, and part of the Kansas City Metropolitan Area.",
        "Zorbleh is an Arab village in the North District of Israel.",
        "Bulolo is a town in Papua New Guinea, in the province of Morobe.",
        "Lapa is a neighborhood in the city of Rio de Janeiro, in Brazil.",
        "Marana is a town in Pima County, Arizona, with a small portion in Pinal County.",
        "Quirino was once a forest region of the province of Nueva Vizcaya.",
        "Hastings is a village in Northumberland County, in the province of Ontario, Canada.",
        "She taught at Concordia University in Portland, Oregon.",
        "Coffee grows in the Santa Fe District in the province of Veraguas.",
        "Sayo is bordered on the south by the Gambela Region, and grows coffee.",
        "Zorbleton is in the Loreto Municipality, 28 km south of Loreto, Baja California Sur.",
        "Cary is in Wake and Chatham counties in the U.S. state of North Carolina.",
        "The Richland County portion of Plymouth has two schools.",
        "They bought a house on the Gold Coast of Connecticut.",
        "Richmond is a town in Ontario County, New York, United States.",
    ],
)
def test_true_sentences_with_misleading_names_are_not_accused(graph, sentence):
    assert not parts(sentence, "refuted")
    assert graph.check(sentence) == []
