import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spatialkg.check import Outcome, verify
from spatialkg.files.tables import read_table
from spatialkg.gazetteer import Gazetteer

GAZETTEER = Gazetteer()
TABLES = sorted((Path(__file__).parents[2] / "benchmarks" / "data").glob("claims*.tsv"))


def verdict(claim):
    return verify(claim, gazetteer=GAZETTEER)


def readings(claim):
    return [reading.place for reading in verdict(claim).readings]


@pytest.mark.parametrize("table", TABLES, ids=lambda path: path.name)
def test_no_verdict_on_the_benchmark_is_wrong_and_few_are_missed(table):
    rows = [(row["claim"], row["verdict"]) for row in read_table(table, {"claim": (), "verdict": ()})]
    misses = {claim: found for claim, expected in rows if (found := verdict(claim).verdict) != expected}
    assert set(misses.values()) <= {Outcome.UNKNOWN}, misses
    assert len(misses) <= 0.05 * len(rows), misses


def test_a_refutation_gives_its_evidence_and_the_reading_of_each_name():
    found = verdict("Lyon is in Germany.")
    assert not found
    assert [evidence.text for evidence in found.evidence][:2] == [
        "Lyon is inside France",
        "France borders Germany",
    ]
    assert [reading.iri for reading in found.readings] == [
        "https://sws.geonames.org/2996944/",
        "https://sws.geonames.org/2921044/",
    ]
    assert json.loads(json.dumps(found.to_json()))["verdict"] == "refuted"


@pytest.mark.parametrize(
    "claim",
    [
        "Paris is {}in Texas",
        "Paris is {}in Spain",
        "Rome is {}north of Oslo",
        "Birmingham is {}south of Nashville",
        "Georgia is {}adjacent to Florida",
        "Springfield is {}in Portugal",
    ],
)
def test_a_claim_and_its_negation_get_the_same_reading(claim):
    affirmed, denied = verdict(claim.format("")), verdict(claim.format("not "))
    assert affirmed.readings == denied.readings
    assert denied.verdict is affirmed.verdict.opposite


def test_a_container_picks_the_namesake_for_the_whole_clause():
    assert verdict("Paris is in Texas and west of Atlanta").verdict is Outcome.SUPPORTED
    assert verdict("Paris is in Texas and east of London").verdict is Outcome.REFUTED
    assert "Texas" in readings("Paris is in Texas and west of Atlanta")[0]


def test_a_missing_namesake_refutes_only_a_dominant_name():
    assert verdict("Chicago is in Portugal").verdict is Outcome.REFUTED
    assert verdict("Springfield is in Portugal").verdict is Outcome.UNKNOWN


def test_a_wide_region_does_not_stand_in_for_the_country_whose_name_is_its_alias():
    assert verdict("Lahore is in India").verdict is Outcome.REFUTED


def test_a_county_of_the_same_name_does_not_stand_in_for_a_state():
    assert verdict("Truckee is in Nevada County").verdict is Outcome.SUPPORTED
    assert verdict("Truckee is in Nevada").verdict is not Outcome.SUPPORTED


@pytest.mark.parametrize(
    "claim",
    [
        "Seattle is in WA",
        "Toronto is in CA",
        "Pyongyang is in Korea",
        "Thessaloniki is in Macedonia",
        "Brazil is in America",
    ],
)
def test_a_claim_that_is_true_of_another_common_sense_of_its_container_is_not_refuted(claim):
    assert verdict(claim).verdict is not Outcome.REFUTED


@pytest.mark.parametrize(
    ("claim", "outcome"),
    [
        ("Lyon is in Germany and Zorbleton is in France", "refuted"),
        ("Lyon is in France and Zorbleton is in France", "unknown"),
        ("Lyon is in France or in Zorbland", "supported"),
        ("Lyon is in Spain or Italy", "refuted"),
        ("Either Lyon or Turin is in Italy", "supported"),
        ("Neither Lyon nor Turin is in Italy", "refuted"),
        ("Lyon is not in Spain or in France", "refuted"),
        ("Lyon is not in Spain but in France", "supported"),
        ("Kenya borders neither Zambia nor Malawi", "supported"),
        ("Kenya borders Uganda, not Zambia", "supported"),
        ("Bosnia and Herzegovina borders Serbia and Montenegro and Croatia", "unknown"),
        ("Trinidad and Tobago is not in Asia", "supported"),
    ],
)
def test_connectives_follow_three_valued_logic(claim, outcome):
    assert verdict(claim).verdict == outcome


@pytest.mark.parametrize(
    "claim",
    [
        "Kenya does not border Uganda and Zambia",
        "Lyon is not in Spain and north of Paris",
        "Lyon is not not in France",
        "Perhaps Paris and Lyon are in Germany",
        "Nobody says that Lyon is in Germany",
        "Lyon was in Germany",
        "Lyon is a country in Europe",
        "Nepal is a coastal country in Asia",
        "",
        ", , ,",
    ],
)
def test_what_is_not_wholly_understood_is_unknown(claim):
    found = verdict(claim)
    assert found.verdict is Outcome.UNKNOWN
    assert found.evidence


@pytest.mark.parametrize(
    "claim", ["lyon is in germany", "LYON IS IN GERMANY!", ' "Lyon  is\tin Germany." ', "Is Lyon in Germany?"]
)
def test_case_spacing_and_punctuation_do_not_matter(claim):
    assert (verdict(claim).verdict, verdict(claim).claim) == (Outcome.REFUTED, claim)


WORDS = "Lyon Kenya Paris the is are not in and or nor but , . ( ) 's north of 5 km borders a city neither"


@settings(derandomize=True, max_examples=120, deadline=None)
@given(st.one_of(st.text(max_size=30), st.lists(st.sampled_from(WORDS.split()), max_size=9).map(" ".join)))
def test_any_text_gets_a_verdict_with_evidence(text):
    for claim in (text, f"Lyon is {text}", f"{text} is in Kenya"):
        assert verdict(claim).evidence


@pytest.mark.parametrize(
    ("claim", "outcome"),
    [
        ("Kenya is an island in Africa", "refuted"),
        ("Cuba is an island in North America", "supported"),
        ("Sydney is the capital of Australia", "refuted"),
        ("La Paz is the capital of Bolivia", "supported"),
        ("The Nile flows through Uganda", "supported"),
        ("Mitchell is northwest of Scottsbluff", "supported"),
        ("Mitchell is southeast of Scottsbluff", "refuted"),
        ("Lyon is a small village in France", "refuted"),
        ("Lyon is a large city in France", "supported"),
        ("Mombasa is a port in Tanzania", "refuted"),
        ("Egypt is in Africa", "supported"),
        ("Spain is entirely in Europe", "refuted"),
        ("Austria is entirely in Europe", "supported"),
        ("The Niger flows through Guinea", "supported"),
        ("Vancouver is not in Alberta", "supported"),
        ("Campbell County is in Alabama", "refuted"),
        ("Lyon is the wettest city in France", "unknown"),
    ],
)
def test_what_a_claim_says_of_a_place_is_judged_with_where_it_is(claim, outcome):
    assert verdict(claim).verdict == outcome


def test_a_verdict_that_rests_on_a_namesake_says_so_first():
    first = verdict("Toronto is in the United States").evidence[0].text
    assert "Ohio" in first
    assert "Ontario" in first


def test_a_misspelt_name_is_unknown_and_gets_a_suggestion():
    found = verdict("Nairobi is in Keyna")
    assert found.verdict is Outcome.UNKNOWN
    assert "did you mean Kenya?" in str(found)


@pytest.mark.parametrize(
    ("claim", "outcome"),
    [
        ("Cambridge is 20 km from Kitchener", "supported"),
        ("Newcastle is 20 km from Nairobi", "unknown"),
        ("Seattle is 20 miles north of San Francisco", "refuted"),
        ("Campbell County is in Alabama", "refuted"),
        ("Philadelphia is in Ohio", "refuted"),
    ],
)
def test_a_namesake_is_neither_forced_nor_dodged(claim, outcome):
    assert verdict(claim).verdict == outcome


@pytest.mark.parametrize(
    ("claim", "outcome"),
    [
        ("Portugal is entirely in Europe", "refuted"),
        ("Austria is entirely in Europe", "supported"),
        ("Nepal is an island nation in Asia", "refuted"),
        ("Malta is an island country in Europe", "supported"),
        ("The Senegal flows through Mali", "supported"),
        ("Kisumu lies on the border with Ethiopia", "refuted"),
        ("Paris is a city in Paris Township, Edgar County, Illinois", "unknown"),
    ],
)
def test_outlying_land_islands_rivers_and_eponymous_townships(claim, outcome):
    assert verdict(claim).verdict == outcome


@pytest.mark.parametrize(
    ("claim", "why"),
    [
        ("Spain is entirely in Europe", "Spain has land outside Europe, in Canary Islands"),
        ("Portugal is not wholly in Europe", "Portugal has land outside Europe, in Madeira"),
        ("France is entirely in Europe", "France has, or may have, territory outside Europe"),
    ],
)
def test_outlying_land_is_the_only_fact_given_against_being_wholly_in_a_continent(claim, why):
    assert [each.text for each in verify(claim).evidence if each.source == "gazetteer"] == [why]
