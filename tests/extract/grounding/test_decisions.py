import pytest

from spatialkg.extract.annotation import Link, LinkType, RLink
from spatialkg.extract.grounding import Disambiguator
from spatialkg.extract.grounding.decisions import eponymous_link
from spatialkg.gazetteer import Gazetteer
from tests.extract.grounding.marking import marked

GAZETTEER = Gazetteer()


def ground(text, *relations):
    return Disambiguator(GAZETTEER).ground(*marked(text), relations=relations)


def test_a_town_equated_with_its_province_lies_in_it():
    link = Link(0, 1, LinkType.EQ)
    places = ground("He was born in [Cordoba] ([Cordoba]).", link)
    assert eponymous_link(GAZETTEER, link, places) == Link(0, 1, LinkType.IN)


def test_two_places_that_are_wrongly_equated_stay_so():
    link = Link(0, 1, LinkType.EQ)
    assert eponymous_link(GAZETTEER, link, ground("[Lyon] ([Turin])", link)) == link


def test_what_crosses_a_country_is_the_river_of_that_name():
    river, _ = ground("The [Niger] flows through [Guinea].", Link(0, 1, LinkType.PO))
    assert river.type == "WATER"


def test_a_much_used_name_at_a_short_distance_is_not_forced_abroad():
    town, city = ground("[Newcastle] is 20 km from [Nairobi].", RLink(1, 0, distance_m=20_000))
    assert (town.gazref, city.country) == (None, "KE")


@pytest.mark.parametrize(
    ("text", "country"),
    [
        ("[Toulouse] is a hamlet in [Spain].", None),
        ("[Toulouse] is an island in [Spain].", None),
        ("[Toulouse] is a city in [Spain].", "FR"),
        ("[Mexico] is a town in the [United States].", "US"),
    ],
)
def test_a_place_of_another_kind_in_another_country_is_a_namesake(text, country):
    assert Disambiguator(GAZETTEER).ground(*marked(text), [(0, 1)])[0].country == country


def test_a_name_of_generic_words_is_never_misplaced():
    assert Disambiguator(GAZETTEER).ground(*marked("the [Far North] of [Russia]"), [(0, 1)])[0].gazref is None


def test_another_name_for_an_unlisted_place_is_not_grounded_elsewhere():
    document, places = marked("[Smithville] ([Norwich]) is in [Nevada].")
    grounded = Disambiguator(GAZETTEER).ground(document, places, [(0, 2)], [Link(0, 1, LinkType.EQ)])
    assert [place.state for place in grounded] == [None, None, "NV"]


@pytest.mark.parametrize(
    ("text", "country"),
    [
        ("Houses fell in [Doti] district.", "NP"),
        ("A shop burned in [County Donegal].", "IE"),
        ("Floods hit [Tata] province.", "MA"),
        ("A mine exploded in [Amasra].", "TR"),
    ],
)
def test_the_only_division_or_noted_town_of_a_name_needs_no_context(text, country):
    assert ground(text)[0].country == country


def test_a_town_without_an_article_is_not_its_reservoir():
    assert ground("A missile struck a shop in [Kremenchuk], [Kyiv] said.")[0].type == "PPL"


def test_a_distance_is_measured_from_the_town_and_not_its_province():
    _, herat = ground("It struck [Zorbia], 35 km from [Herat].", RLink(1, 0, distance_m=35_000))
    assert herat.type == "PPLA"
