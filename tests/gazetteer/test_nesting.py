import random

import pytest

from spatialkg.gazetteer import Gazetteer, Kind
from spatialkg.gazetteer.agreement import Agreement, places_meant
from spatialkg.gazetteer.misspellings import suggestions
from spatialkg.gazetteer.nesting import Standing, lies_in, may_lie_in, nest
from spatialkg.gazetteer.spacing import space
from spatialkg.reason import rcc

GAZETTEER = Gazetteer()
names = GAZETTEER.namesakes


def chosen(texts, containments=(), links=()):
    agreement = Agreement(GAZETTEER, dict(enumerate(map(names, texts))), containments, links)
    return list(agreement.choose({at: GAZETTEER.dominant(text) for at, text in enumerate(texts)}).values())


@pytest.mark.parametrize(
    ("inner", "outer", "standing"),
    [
        ("Paris", "Texas", "confirmed"),
        ("Toronto", "United States", "confirmed"),
        ("Xenia", "Greene County", "confirmed"),
        ("the Niger", "Guinea", "confirmed"),
        ("Pyongyang", "Korea", "confirmed"),
        ("Detroit", "Kansas", "obscure"),
        ("Mexico", "United States", "conflict"),
        ("Niger", "Guinea", "conflict"),
        ("Navarre", "Portugal", "conflict"),
        ("Campbell County", "Alabama", "conflict"),
        ("Fontainebleau", "Belgium", "conflict"),
        ("Chanhassen", "Wisconsin", "conflict"),
        ("Sioux City", "Missouri", "conflict"),
        ("Hanover", "Netherlands", "conflict"),
        ("Kenya", "Nairobi", "conflict"),
        ("Eiffel Tower", "Rome", "conflict"),
        ("Smithville", "Nevada", "new_part"),
        ("Springfield", "Portugal", "new_part"),
        ("Oxford Street", "Toronto", "new_part"),
        ("Breslau", "Germany", "new_part"),
        ("Canada", "Multnomah County", "new_part"),
        ("Zorbleton", "Kenya", "new_part"),
        ("Nairobi", "Keyna", "new_whole"),
    ],
)
def test_the_standing_of_one_name_in_another(inner, outer, standing):
    assert nest(GAZETTEER, names(inner), names(outer)).standing == standing


def test_the_pairs_bear_out_their_standing():
    chance = random.Random(3)
    towns = ["Salem", "Paris", "Victoria", "Santa Cruz", "Lincoln County", "Kota", "Bergen", "Jordan"]
    areas = [
        state.name for country in ("USA", "India") for state in GAZETTEER.states(GAZETTEER.dominant(country))
    ]
    seen = set()
    for _ in range(300):
        nesting = nest(GAZETTEER, names(chance.choice(towns)), names(chance.choice(areas)))
        seen.add(nesting.standing)
        for pair in nesting.pairs:
            assert lies_in(GAZETTEER, *pair) == nesting.inside
            assert nesting.standing is not Standing.CONFLICT or not may_lie_in(GAZETTEER, *pair)
    assert seen >= {Standing.CONFIRMED, Standing.CONFLICT, Standing.NEW_PART}


def test_an_old_name_of_a_large_town_yields_to_the_place_that_is_so_called():
    assert names("Saugus").ranked[0].entry.name == "Saugus"
    assert nest(GAZETTEER, names("Saugus"), names("California")).standing is not Standing.CONFLICT


def test_a_township_does_not_stand_in_for_a_county():
    assert all("Township" not in each.entry.name for each in names("Dodge County").ranked)


def test_the_article_tells_a_river_from_a_state():
    assert Kind.RIVER not in {each.entry.kind for each in names("Missouri").ranked}
    assert Kind.RIVER in {each.entry.kind for each in names("the Missouri").likely}


def test_a_lesser_namesake_is_overshadowed_and_a_rival_is_not():
    (ohio, _), *_ = nest(GAZETTEER, names("Toronto"), names("Ohio")).pairs
    assert names("Toronto").overshadowing(ohio).country == "CA"
    assert all(names("Georgia").overshadowing(each.entry) is None for each in names("Georgia").likely)


def test_a_users_own_sense_comes_first():
    (ontario, _), *_ = nest(GAZETTEER, names("London"), names("Ontario")).pairs
    assert [each.entry.country for each in names("London").familiar_as([ontario]).likely] == ["CA", "GB"]


@pytest.mark.parametrize("containments", [[(0, 1), (1, 2)], [(1, 2), (0, 1)], [(0, 2), (0, 1), (1, 2)]])
def test_a_chain_fixes_every_namesake_in_any_order(containments):
    assert [entry.state for entry in chosen(["Springfield", "Clark County", "Ohio"], containments)] == [
        "OH"
    ] * 3


def test_a_container_reaches_through_an_unlisted_one():
    town, _, _ = chosen(["Perth", "Zorbshire", "Scotland"], [(0, 1), (1, 2)])
    assert town.country == "GB"


def test_most_of_its_parts_decide_a_container():
    *_, georgia = chosen(["Atlanta", "Tbilisi", "Batumi", "Georgia"], [(0, 3), (1, 3), (2, 3)])
    assert georgia.kind is Kind.COUNTRY


def test_a_border_picks_the_namesake_that_has_it():
    assert chosen(["Punjab", "Sindh"], links=[(0, rcc.EC, 1)])[0].country == "PK"


@pytest.mark.parametrize(
    ("located", "reference", "km", "standing"),
    [
        ("Cambridge", "Kitchener", 20, "confirmed"),
        ("Newcastle", "Nairobi", 20, "new_part"),
        ("Marseille", "Nairobi", 20, "open"),
        ("Newcastle", "Nairobi", 2000, "open"),
    ],
)
def test_a_short_distance_tells_a_namesake(located, reference, km, standing):
    assert space(names(located), names(reference), km).standing == standing


@pytest.mark.parametrize(
    ("typed", "expected"),
    [("Keyna", ("Kenya",)), ("Germny", ("Germany",)), ("Kenya", ()), ("Zorbleton", ()), ("", ())],
)
def test_a_slip_of_the_keyboard_suggests_a_well_known_name(typed, expected):
    assert suggestions(GAZETTEER, typed) == expected


@pytest.mark.parametrize("text", ["", ",", "Keyna", "Zorbleton, Texas", "geonames:x", "a," * 999])
def test_a_search_that_names_no_place_means_none(text):
    assert places_meant(GAZETTEER, text) == ()
