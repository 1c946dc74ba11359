from itertools import combinations

import pytest
from shapely.geometry import shape

from spatialkg.gazetteer import Kind, rcc8
from spatialkg.reason import Constraint, Network
from spatialkg.reason.calculus import RCC8

AWKWARD = """
    Singapore/country; Singapore/capital; Asia; Europe; Africa; North America; South America; Oceania;
    Russia; Turkey; Istanbul; Ankara; Edirne; Moscow; Vladivostok; Yekaterinburg; Orenburg; Kazakhstan;
    Egypt; Cairo; Sinai; France; Paris; French Guiana; Cayenne; Brazil; Réunion; Spain; Ceuta; Morocco;
    Western Sahara; Gibraltar; United Kingdom; London; England; Yorkshire; Ireland; Ulster;
    United States; Puerto Rico; Guam; Honolulu; Hawaii; New York; New York/state; Brooklyn; Kings County;
    Wall Street; New England; Boston; Midwest; Michigan; Ontario; Canada; Lake Michigan; China; Taiwan;
    Taipei; Fujian; Hong Kong; Guangdong; Chongqing; India; Pakistan; Kashmir; Srinagar; Ukraine; Crimea;
    Simferopol; Kyiv; Serbia; Kosovo; Albania; Israel; Palestine; Jerusalem; Vatican; Rome; Italy;
    Sicily; Alps; Danube; Austria; Nile; Sahara; Mediterranean; Malta; Valletta; Middle East;
    European Union; Cyprus; Caribbean; Latin America; Mexico; Soviet Union; Borneo; Brunei; Indonesia;
    Kenya; Kisumu; Lake Victoria; East Africa; Antarctica
"""


@pytest.mark.parametrize(
    ("a", "b", "relation"),
    [
        ("Kisumu", "Kenya", rcc8.PROPER_PART),
        ("Kenya", "Africa", rcc8.PROPER_PART),
        ("Singapore/capital", "Singapore/country", rcc8.WITHIN),
        ("Chicago", "Cook County", rcc8.SHARING),
        ("Lyon", "Paris", rcc8.APART),
        ("Kisumu", "Uganda", rcc8.DISCRETE),
        ("Nairobi", "Spain", rcc8.APART),
        ("Nevada", "Utah", rcc8.TOUCHING),
        ("Nevada", "Colorado", rcc8.APART),
        ("Utah", "New Mexico", rcc8.DISCRETE),
        ("Michigan", "Illinois", rcc8.DISCRETE),
        ("Montana", "Alberta", rcc8.TOUCHING),
        ("Texas", "Mexico", rcc8.TOUCHING),
        ("Lesotho", "South Africa", rcc8.TOUCHING),
        ("Spain", "Germany", rcc8.APART),
        ("France", "Brazil", rcc8.DISCRETE),
        ("Russia", "Asia", rcc8.OVERLAPPING),
        ("Turkey", "Europe", rcc8.OVERLAPPING),
        ("Vladivostok", "Asia", rcc8.PROPER_PART),
        ("Vladivostok", "Europe", rcc8.DISCRETE),
        ("Edirne", "Europe", rcc8.PROPER_PART),
        ("Lyon", "Africa", rcc8.DISCRETE),
        ("Hong Kong", "China", rcc8.PROPER_PART),
        ("Dakar", "West Africa", rcc8.PROPER_PART),
        ("Nairobi", "West Africa", rcc8.DISCRETE),
        ("Chicago", "New England", rcc8.DISCRETE),
        ("Pontianak", "Borneo", rcc8.PROPER_PART),
        ("Eiffel Tower", "Paris", rcc8.PROPER_PART),
        ("Danube", "Austria", rcc8.OVERLAPPING | rcc8.PROPER_PART),
        ("Danube", "Spain", rcc8.DISCRETE),
        ("Everest", "Nepal", rcc8.SHARING),
    ],
)
def test_the_relation_is_as_strong_as_is_certain(gazetteer, place, a, b, relation):
    assert gazetteer.relation(place(a), place(b)) == relation


@pytest.mark.parametrize(
    ("inner", "outer"),
    [
        ("Puerto Rico", "United States"),
        ("Cayenne", "France"),
        ("Nuuk", "Denmark"),
        ("Caribbean", "France"),
        ("Simferopol", "Ukraine"),
        ("Simferopol", "Russia"),
        ("Srinagar", "Pakistan"),
        ("Taipei", "China"),
        ("Istanbul", "Europe"),
        ("Istanbul", "Asia"),
        ("Tbilisi", "Europe"),
        ("Vatican", "Rome"),
        ("Hollywood/neighbourhood", "Los Angeles"),
        ("Malta", "Mediterranean"),
    ],
)
def test_what_people_dispute_or_the_sources_omit_is_left_open(gazetteer, place, inner, outer):
    assert gazetteer.relation(place(inner), place(outer)) >= {"EC", "TPP"}


def test_contested_land_shows_the_source_s_view_as_probable(gazetteer, place):
    town = place("Simferopol")
    (fact,) = (fact for fact in gazetteer.facts_of(town) if fact.object.kind is Kind.COUNTRY)
    assert (town.contested, town.country, fact.object.name, fact.probable) == (True, "UA", "Ukraine", True)
    assert gazetteer.relation(town, place("France")) <= rcc8.DISCRETE


@pytest.fixture(scope="module")
def awkward(place):
    return list(dict.fromkeys(place(name.strip()) for name in AWKWARD.split(";")))


def network(gazetteer, entries, *claims):
    pairs = combinations(enumerate(entries), 2)
    known = [Constraint(i, j, RCC8.mask(*gazetteer.relation(a, b))) for (i, a), (j, b) in pairs]
    claimed = [Constraint(entries.index(a), entries.index(b), RCC8.mask(*rcc8.WITHIN)) for a, b in claims]
    return Network(len(entries), known + claimed)


def test_all_the_relations_of_awkward_places_can_hold_at_once(gazetteer, awkward):
    for a, b in combinations(awkward, 2):
        assert gazetteer.relation(a, b) == rcc8.converse(gazetteer.relation(b, a)) != frozenset()
    assert network(gazetteer, awkward).is_consistent()


@pytest.mark.parametrize(
    "claim",
    [
        ("Guam", "United States"),
        ("Cayenne", "France"),
        ("Crimea", "Russia"),
        ("Crimea", "Ukraine"),
        ("Taipei", "China"),
    ],
)
def test_no_chain_of_other_facts_rules_out_what_is_left_open(gazetteer, place, awkward, claim):
    assert network(gazetteer, awkward, tuple(map(place, claim))).is_consistent()


def test_neighbours_are_mutual_and_agree_with_the_shapes(gazetteer, place):
    states = {
        match.entry for name in ("Tennessee", "Missouri", "Kansas") for match in gazetteer.lookup(name)[:1]
    }
    everyone = {other for state in states for other in gazetteer.neighbours(state).entries}
    for state in states:
        neighbours, outline = gazetteer.neighbours(state), shape(gazetteer.shape(state))
        drawn = {
            other for other in everyone - {state} if shape(gazetteer.shape(other)).distance(outline) < 0.1
        }
        assert (set(neighbours.entries), neighbours.complete) == (drawn, True)
        assert all(state in gazetteer.neighbours(other).entries for other in neighbours.entries)
    kenya = gazetteer.neighbours(place("Kenya"))
    assert [each.country for each in kenya.entries] == ["ET", "SO", "SS", "TZ", "UG"]
    assert not gazetteer.neighbours(place("Kisumu County")).complete


def test_facts_lead_up_to_the_continent_and_join_neighbours(gazetteer, place):
    facts = gazetteer.facts([place("Houston"), place("Mexico"), place("Vladivostok")])
    stated = {(fact.subject.name, fact.object.name): (fact.relations, fact.probable) for fact in facts}
    assert stated["Houston", "Harris County"] == (rcc8.SHARING, True)
    assert stated["Houston", "Texas"] == stated["Texas", "North America"] == (rcc8.PROPER_PART, False)
    assert stated["Mexico", "Texas"] == (rcc8.TOUCHING, False)
    assert stated["Russia", "Europe"] == (rcc8.OVERLAPPING, False)


def test_facts_only_grow_with_their_entries_and_repeat_the_relation(gazetteer, awkward):
    facts = gazetteer.facts(awkward)
    assert facts == gazetteer.facts(reversed(awkward))
    assert set(gazetteer.facts(awkward[::3])) < set(facts)
    assert all(fact.relations == gazetteer.relation(fact.subject, fact.object) for fact in facts)
