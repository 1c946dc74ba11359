from itertools import combinations, product

import pytest
from shapely.geometry import shape

from spatialkg.gazetteer import Kind
from spatialkg.reason import Constraint, Network, rcc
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
        ("Kisumu", "Kenya", rcc.PROPER_PART),
        ("Kenya", "Africa", rcc.PROPER_PART),
        ("Singapore/capital", "Singapore/country", rcc.PART),
        ("Chicago", "Cook County", rcc.SHARES_PART),
        ("Lyon", "Paris", rcc.DC),
        ("Kisumu", "Uganda", rcc.DISCRETE),
        ("Nairobi", "Spain", rcc.DC),
        ("Nevada", "Utah", rcc.EC),
        ("Nevada", "Colorado", rcc.DC),
        ("Utah", "New Mexico", rcc.DISCRETE),
        ("Michigan", "Illinois", rcc.DISCRETE),
        ("Montana", "Alberta", rcc.EC),
        ("Texas", "Mexico", rcc.EC),
        ("Lesotho", "South Africa", rcc.EC),
        ("Spain", "Germany", rcc.DC),
        ("France", "Brazil", rcc.DISCRETE),
        ("Russia", "Asia", rcc.PO),
        ("Turkey", "Europe", rcc.PO),
        ("Vladivostok", "Asia", rcc.PROPER_PART),
        ("Vladivostok", "Europe", rcc.DISCRETE),
        ("Edirne", "Europe", rcc.PROPER_PART),
        ("Lyon", "Africa", rcc.DISCRETE),
        ("Hong Kong", "China", rcc.PROPER_PART),
        ("Dakar", "West Africa", rcc.PROPER_PART),
        ("Nairobi", "West Africa", rcc.DISCRETE),
        ("Chicago", "New England", rcc.DISCRETE),
        ("Pontianak", "Borneo", rcc.PROPER_PART),
        ("Eiffel Tower", "Paris", rcc.PROPER_PART),
        ("Danube", "Austria", rcc.PO | rcc.PROPER_PART),
        ("Danube", "Spain", rcc.DISCRETE),
        ("Everest", "Nepal", rcc.SHARES_PART),
    ],
)
def test_the_relation_is_as_strong_as_is_certain(gazetteer, place, a, b, relation):
    assert gazetteer.label(place(a), place(b)) == relation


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
    assert rcc.entails(gazetteer.label(town, place("France")), rcc.DISCRETE)


@pytest.fixture(scope="module")
def awkward(place):
    return list(dict.fromkeys(place(name.strip()) for name in AWKWARD.split(";")))


def network(gazetteer, entries, *claims):
    pairs = combinations(enumerate(entries), 2)
    known = [Constraint(i, j, gazetteer.label(a, b)) for (i, a), (j, b) in pairs]
    claimed = [Constraint(entries.index(a), entries.index(b), rcc.PART) for a, b in claims]
    return Network(len(entries), known + claimed)


def test_all_the_relations_of_awkward_places_can_hold_at_once(gazetteer, awkward):
    for a, b in combinations(awkward, 2):
        assert gazetteer.label(a, b) == RCC8.converse(gazetteer.label(b, a)) != 0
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
    assert stated["Houston", "Harris County"] == (rcc.SHARES_PART, True)
    assert stated["Houston", "Texas"] == stated["Texas", "North America"] == (rcc.PROPER_PART, False)
    assert stated["Mexico", "Texas"] == (rcc.EC, False)
    assert stated["Russia", "Europe"] == (rcc.PO, False)


def test_facts_only_grow_with_their_entries_and_repeat_the_relation(gazetteer, awkward):
    facts = gazetteer.facts(awkward)
    assert facts == gazetteer.facts(reversed(awkward))
    assert set(gazetteer.facts(awkward[::3])) < set(facts)
    assert all(fact.relations == gazetteer.label(fact.subject, fact.object) for fact in facts)


def test_the_quick_tests_of_parthood_agree_with_the_relation(gazetteer, awkward):
    for a, b in product(awkward, repeat=2):
        label = gazetteer.label(a, b)
        assert gazetteer.is_part(a, b) == rcc.entails(label, rcc.PART), (a.name, b.name)
        assert gazetteer.shares_part(a, b) == rcc.entails(label, rcc.SHARES_PART), (a.name, b.name)
