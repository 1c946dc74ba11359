"""Background facts hold as people use the names, and the snapshot has the names that they use."""

import random
from itertools import combinations

import pytest

from spatialkg.gazetteer import Kind
from spatialkg.reason import Constraint, Network, rcc

LOOSE = (
    "Yorkshire;Midlands;Merseyside;Lancashire;Glamorgan;Strathclyde;Provence;Languedoc;Telangana;Kyiv Oblast;"
    "Nile;Rhine;Danube;Lake Michigan;Lake Tahoe;Alps;Honshu;Borneo;Katanga;Rift Valley Province"
)
THEIR_TOWNS = (
    "Leeds;Liverpool;Wigan;Derby;Swansea;Glasgow;Marseille;Nîmes;Hyderabad;Guntur;Kyiv;Jinja;Basel;Chicago;"
    "Reno;Innsbruck;Kyoto;Kuching;Lubumbashi;Nakuru"
)


@pytest.fixture(scope="module")
def found(gazetteer):
    """The best-known place called "Name", or of "Name, CC" in a country."""

    def find(description):
        name, _, country = description.partition(", ")
        return next(each.entry for each in gazetteer.lookup(name) if country in ("", each.entry.country))

    return find


def consistent(gazetteer, entries, *claims):
    pairs = combinations(enumerate(entries), 2)
    known = [Constraint(i, j, gazetteer.label(a, b)) for (i, a), (j, b) in pairs]
    return Network(len(entries), [*known, *claims]).is_consistent()


def may_be_in(gazetteer, inner, outer):
    """Whether the claim agrees with all that is known of the two and of the places above them."""
    entries = list(dict.fromkeys((inner, outer, *gazetteer.ancestors(inner), *gazetteer.ancestors(outer))))
    return consistent(gazetteer, entries, Constraint(0, 1, rcc.PART))


@pytest.mark.parametrize(
    ("town", "county"),
    [
        ("Plymouth, GB", "Devon"),
        ("Derby, GB", "Derbyshire"),
        ("Stoke-on-Trent", "Staffordshire"),
        ("Darlington, GB", "County Durham"),
        ("Slough", "Berkshire, GB"),
        ("Bolton, GB", "Greater Manchester"),
        ("Gateshead", "Tyne and Wear"),
        ("Swords", "County Dublin"),
    ],
)
def test_a_town_with_its_own_council_is_in_its_ceremonial_county(gazetteer, found, town, county):
    assert found(county) in gazetteer.ancestors(found(town))
    assert gazetteer.label(found(town), found(county)) == rcc.SHARES_PART
    assert may_be_in(gazetteer, found(town), found(county))


@pytest.mark.parametrize(
    ("inner", "outer"),
    [
        ("Liverpool, GB", "Lancashire"),
        ("Birmingham, GB", "Warwickshire"),
        ("Bournemouth", "Hampshire, GB"),
        ("Abingdon, GB", "Berkshire, GB"),
        ("Croydon, GB", "Surrey, GB"),
        ("Aberdeen, GB", "Aberdeenshire"),
        ("Glasgow, GB", "Lanarkshire"),
        ("Fairfax, US", "Fairfax County"),
        ("Richmond, US", "Henrico County"),
        ("Kyiv", "Kyiv Oblast"),
        ("Moscow", "Moscow Oblast"),
        ("Hyderabad, IN", "Andhra Pradesh"),
        ("Stamford, US", "Fairfield County"),
        ("Bratislava", "Kingdom of Hungary"),
        ("Hashmonaim", "Palestine"),
    ],
)
def test_what_older_or_looser_usage_says_is_neither_denied_nor_certain(gazetteer, found, inner, outer):
    assert may_be_in(gazetteer, found(inner), found(outer))
    assert not gazetteer.wholly_in(found(inner), found(outer))


@pytest.mark.parametrize(
    ("inner", "outer"),
    [
        ("Barnstaple", "Somerset, GB"),
        ("Beverley, GB", "Lincolnshire"),
        ("Lyon", "Alsace"),
        ("Guntur", "Telangana"),
        ("Canberra", "New South Wales"),
        ("Vancouver", "Alberta"),
        ("Yellowstone National Park", "Utah"),
        ("Mississippi River", "Oregon"),
        ("Nile", "Nigeria"),
    ],
)
def test_what_nobody_says_is_ruled_out(gazetteer, found, inner, outer):
    assert not gazetteer.label(found(inner), found(outer)) & rcc.PART


@pytest.mark.parametrize(
    ("inner", "outer"),
    [
        ("Strasbourg", "Alsace"),
        ("Grenoble", "Rhône-Alpes"),
        ("Leeds, GB", "Yorkshire"),
        ("Cardiff", "Glamorgan"),
    ],
)
def test_a_historic_county_or_former_region_holds_its_towns(gazetteer, found, inner, outer):
    assert gazetteer.wholly_in(found(inner), found(outer))


@pytest.mark.parametrize(
    ("feature", "areas"),
    [
        ("Nile", "Uganda;South Sudan;Sudan;Egypt"),
        ("Niger River", "Guinea;Mali;Nigeria"),
        ("Yellowstone National Park", "Wyoming;Montana;Idaho"),
        ("Lake Michigan", "Michigan;Wisconsin;Illinois;Indiana"),
        ("Great Smoky Mountains", "Tennessee;North Carolina"),
    ],
)
def test_a_feature_shares_a_part_with_each_area_that_it_reaches(gazetteer, found, feature, areas):
    for area in areas.split(";"):
        assert rcc.entails(gazetteer.label(found(feature), found(area)), rcc.SHARES_PART)


@pytest.mark.parametrize(
    ("inner", "outer", "mostly", "wholly"),
    [
        ("Kenya", "Africa", True, True),
        ("Madrid", "Europe", True, True),
        ("Spain", "Europe", True, False),
        ("Egypt", "Africa", True, False),
        ("Egypt", "Asia", False, False),
        ("Russia", "Asia", True, False),
        ("Ceuta", "Europe", False, False),
        ("Hashmonaim", "Israel", False, False),
        ("Giv'on HaHadasha", "Israel", False, False),
    ],
)
def test_a_country_may_be_in_a_continent_but_not_wholly(gazetteer, found, inner, outer, mostly, wholly):
    a, b = found(inner), found(outer)
    assert (gazetteer.mostly_in(a, b), gazetteer.wholly_in(a, b)) == (mostly, wholly)


@pytest.mark.parametrize(
    "name", ["Lake Tahoe", "Ozarks", "Ogaden", "Labrador", "Fasta Åland", "Lake Volta", "Edgeøya"]
)
def test_the_links_of_an_area_agree_with_the_places_that_hold_it(gazetteer, found, name):
    entries = list({found(name), *gazetteer.ancestors(found(name)), *gazetteer.linked(found(name))})
    assert consistent(gazetteer, entries)


def test_capitals_are_those_of_countries_and_states(gazetteer, found):
    def capitals(name):
        return {each.name for each in gazetteer.capitals(found(name))}

    assert (capitals("Australia"), capitals("New South Wales")) == ({"Canberra"}, {"Sydney"})
    assert (capitals("Bolivia"), capitals("Lyon")) == ({"La Paz", "Sucre"}, set())


@pytest.mark.parametrize(
    ("names", "answer"),
    [
        ("Madagascar;Sicily;Borneo;Tasmania", True),
        ("Kenya;Bavaria;Italy;Nile", False),
        ("Australia;Haiti;Ireland;Mombasa", None),
    ],
)
def test_islands_are_told_from_the_mainland(gazetteer, found, names, answer):
    assert {gazetteer.is_island(found(name)) for name in names.split(";")} == {answer}


def test_only_some_lists_are_complete(gazetteer, found):
    assert gazetteer.lists_all(Kind.COUNTY, found("Alabama"))
    assert gazetteer.lists_all(Kind.STATE, found("Kenya"))
    assert not gazetteer.lists_all(Kind.COUNTY, found("Kenya"))
    assert not gazetteer.lists_all(Kind.TOWN, found("Alabama"))


@pytest.mark.parametrize(
    ("name", "holder"),
    [
        ("Logan Airport", "Massachusetts"),
        ("JFK", "New York State"),
        ("LAX", "California"),
        ("Charles de Gaulle Airport", "France"),
        ("Purdue University", "Indiana"),
        ("Oxford University", "England"),
        ("University of Ibadan", "Nigeria"),
    ],
)
def test_airports_and_universities_go_by_their_everyday_names(gazetteer, found, name, holder):
    assert found(name).kind is Kind.FACILITY
    assert gazetteer.wholly_in(found(name), found(holder))


@pytest.mark.parametrize(
    ("initials", "state"),
    [("KP", "Khyber Pakhtunkhwa"), ("KPK", "Khyber Pakhtunkhwa"), ("KZN", "KwaZulu-Natal")],
)
def test_states_go_by_their_initials(found, initials, state):
    assert found(initials) == found(state)


def test_a_key_of_an_earlier_snapshot_still_finds_its_place(gazetteer):
    assert gazetteer.entry("spatialkg:hornofafrica").gazref == "geonames:11820342"


@pytest.mark.parametrize("seed", range(4))
def test_the_facts_around_loosely_bounded_areas_can_hold_at_once(gazetteer, found, seed):
    chance = random.Random(seed)
    areas = [found(name) for name in chance.sample(LOOSE.split(";"), 6)]
    linked = [each for area in areas for each in chance.choices(gazetteer.linked(area), k=5)]
    named = [*areas, *linked, *map(found, chance.sample(THEIR_TOWNS.split(";"), 10))]
    entries = list(dict.fromkeys(each for entry in named for each in (entry, *gazetteer.ancestors(entry))))
    assert consistent(gazetteer, entries)
