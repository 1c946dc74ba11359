import pickle
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spatialkg.errors import InputError
from spatialkg.extract.annotation import Document, Form, Place, Span, Zone, ZoneKind
from spatialkg.extract.grounding import Disambiguator, GroundingOptions
from spatialkg.gazetteer import Gazetteer
from spatialkg.geometry.geodesy import distance_m
from tests.extract.grounding.marking import marked

GAZETTEER = Gazetteer()
DEFAULT = Disambiguator(GAZETTEER)


def ground(text, containers=(), **options):
    disambiguator = Disambiguator(GAZETTEER, GroundingOptions(**options)) if options else DEFAULT
    return disambiguator.ground(*marked(text), containers)


def where(place):
    """US states by their codes, and the rest by their countries'."""
    return place.gazref and (place.state if place.country == "US" and place.state else place.country.lower())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("He flew to [Paris].", "fr"),
        ("He flew from [Paris] to [Houston].", "fr TX"),
        ("She grew up in [Bangor], [Maine].", "ME ME"),
        ("The port of [Long Beach], [CA] reopened.", "CA CA"),
        ("[Portland], [Oregon] is larger than [Portland], [Maine].", "OR OR ME ME"),
        ("Cases rose in [Georgia] and [Florida].", "GA FL"),
        ("Cases rose in [Georgia] and [Armenia].", "ge am"),
        ("He cycles between [Boston] and [Cambridge].", "MA MA"),
        ("Crews from [Pineville] fought a fire in [Alexandria], in [Rapides Parish].", "LA LA LA"),
        ("[Athens] is a town in Limestone County, Alabama.", "AL"),
        ("Fires burned in [Washington] state.", "WA"),
        ("i went to [london] and then [nairobi]", "gb ke"),
        ("他去了[湖北省][武汉市]。", "cn cn"),
    ],
)
def test_context_chooses_among_namesakes(text, expected):
    assert " ".join(map(where, ground(text))) == expected


def test_a_generic_noun_chooses_the_kind():
    assert [place.type for place in ground("[New York], [New York] is loud.", [(0, 1)])] == ["PPL", "CIVIL"]
    assert ground("The [Mississippi] river burst its banks.")[0].type == "WATER"


def test_a_bare_name_keeps_the_sense_that_the_document_gave_it():
    assert (
        list(map(where, ground("[Paris] has a rodeo. I mean [Paris], [Texas]. [Paris] is hot.")))
        == ["TX"] * 4
    )


def test_a_dateline_is_read_from_the_zones():
    document, places = marked("[Salem] The council met. Roads to [Keizer] were shut.")
    document = replace(document, zones=(Zone(0, 5, ZoneKind.DATELINE),))
    assert list(map(where, DEFAULT.ground(document, places))) == ["OR", "OR"]


def test_every_grounding_field_is_filled():
    town, people = ground("[Kisumu] is home to many [Kenyans].")
    assert (town.gazref, town.geonameid, town.type, town.ctv) == ("geonames:191245", 191245, "PPLA", "CITY")
    assert (town.continent, town.country, town.state, town.uncertainty_m) == ("AF", "KE", "Kisumu", None)
    assert (town.alternatives[0].gazref, town.alternatives[0].probability) == (town.gazref, town.confidence)
    assert (town.adjectival, people.adjectival, people.type) == (False, True, "COUNTRY")


@pytest.mark.parametrize(
    ("inner", "outer", "expected"),
    [
        ("Paris", "Texas", "TX TX"),
        ("Hyderabad", "Pakistan", "pk pk"),
        ("Tbilisi", "Georgia", "ge ge"),
        ("Atlanta", "Georgia", "GA GA"),
    ],
)
def test_an_asserted_container_picks_the_namesake_in_it(inner, outer, expected):
    assert " ".join(map(where, ground(f"[{inner}] is in [{outer}].", [(0, 1)]))) == expected


@pytest.mark.parametrize(
    ("inner", "outer", "expected"),
    [("Marseille", "Italy", "fr it"), ("Chicago", "Texas", "IL TX"), ("Mombasa", "Tanzania", "ke tz")],
)
def test_a_conflict_about_a_dominant_name_is_not_dodged(inner, outer, expected):
    assert " ".join(map(where, ground(f"[{inner}] is in [{outer}].", [(0, 1)]))) == expected


@pytest.mark.parametrize("name", ["Smithville", "Zorbleton"])
def test_a_name_without_a_namesake_in_its_container_is_not_forced(name):
    town, state = ground(f"[{name}], [Nevada] was flooded.", [(0, 1)])
    assert (town.gazref, town.lat, where(state)) == (None, None, "NV")


@pytest.mark.parametrize(
    ("text", "containers"), [("[Ashford] is in [Zorbia].", [(0, 1)]), ("The bed is in [Ward 4].", [])]
)
def test_a_name_that_is_listed_by_chance_is_not_forced(text, containers):
    assert ground(text, containers)[0].gazref is None


def test_a_name_that_ends_one_sentence_and_starts_the_next_is_one_place():
    first, second, _ = ground("The mill is in [Norland]. [Norland] is in [Kenya].", [(1, 2)])
    assert (first.gazref, second.gazref) == (None, None)


def test_an_unlisted_building_gets_a_circle_but_no_entry():
    text = "A fire in [Leeds], [England], closed [Zorble Street] and [Harrogate Zorble Clinic]."
    leeds, _, street, clinic = ground(text)
    for place in (street, clinic):
        assert (place.gazref, place.geonameid) == (None, None)
        assert distance_m((place.lat, place.lon), (leeds.lat, leeds.lon)) < place.uncertainty_m < 150_000
    assert ground(text, estimate=False)[2].lat is None


def test_an_unknown_name_gets_no_position_from_one_passing_neighbour():
    assert ground("He drove from [Zorbleton] to [Leeds].")[0].lat is None


def test_given_groundings_are_kept_and_serve_as_context():
    document, (town, other, noun, foreign) = marked("[Springfield] and [Eugene] share a [depot] at [Quay].")
    oregon = next(each.entry for each in GAZETTEER.lookup("Springfield") if each.entry.state == "OR")
    places = [
        replace(town, gazref=oregon.gazref),
        other,
        replace(noun, form=Form.NOM),
        replace(foreign, gazref="igdb:7"),
    ]
    grounded = DEFAULT.ground(document, places)
    assert (grounded[0].lat, grounded[0].lon) == oregon.point
    assert where(grounded[1]) == "OR"
    assert grounded[2:] == tuple(places[2:])


@pytest.mark.parametrize(("favour", "expected"), [("CA", "ca"), ("Jamaica", "jm"), ("New York", "NY")])
def test_a_favoured_region_wins_an_open_choice(favour, expected):
    assert where(ground("We met in [Kingston].", favour=(favour,))[0]) == expected


def test_favouring_an_unknown_region_is_an_error():
    with pytest.raises(InputError, match="cannot favour 'Zorbleland'"):
        ground("", favour=("Zorbleland",))


def test_a_threshold_leaves_a_doubtful_name_with_only_its_alternatives():
    text = "[Nairobi] is far from [Springfield]."
    sure, doubtful = ground(text, threshold=0.3, alternatives=5)
    assert sure.gazref
    assert (doubtful.gazref, doubtful.lat, len(doubtful.alternatives)) == (None, None, 5)
    # Prop asks how far the best candidate stands above a uniform guess.
    assert [bool(place.gazref) for place in ground(text, measure="prop", threshold=0.1)] == [False, True]


def test_a_long_document_is_grounded_in_blocks_without_losing_qualifiers():
    names = ("Salem", "Clinton", "Madison", "Franklin")
    towns = [match.entry for name in names for match in GAZETTEER.lookup(name)]
    pairs = sorted(
        {
            (each.name, each.state)
            for each in towns
            if each.country == "US" and each.ctv and each.name in names
        }
    )
    text = " ".join(f"It rained in [{name}], [{state}]." for name, state in pairs)
    places = ground(text, [(at, at + 1) for at in range(0, 2 * len(pairs), 2)])
    assert len(pairs) > 60
    assert [place.state for place in places[::2]] == [state for _, state in pairs]


def test_a_disambiguator_pickles_and_its_fingerprint_follows_its_options():
    assert pickle.loads(pickle.dumps(DEFAULT)).fingerprint == DEFAULT.fingerprint
    assert Disambiguator(GAZETTEER, GroundingOptions(favour=("KE",))).fingerprint != DEFAULT.fingerprint


WORDS = st.sampled_from(
    ["Paris", "Texas", ", ", " in ", "Zorble Road", " ", "\n", "County", "of", "é", "北京", "the "]
)


@given(
    st.lists(WORDS, max_size=12),
    st.lists(st.tuples(st.integers(0, 40), st.integers(0, 12)), max_size=6),
    st.data(),
)
def test_any_spans_come_back_one_for_one_with_sound_probabilities(words, extents, data):
    text = "".join(words)
    places = [
        Place(Span.of(text, min(start, len(text)), min(start + size, len(text)))) for start, size in extents
    ]
    index = st.integers(0, max(0, len(places) - 1))
    grounded = DEFAULT.ground(
        Document("a", text), places, data.draw(st.lists(st.tuples(index, index), max_size=3))
    )
    assert [place.span for place in grounded] == [place.span for place in places]
    for place in grounded:
        assert 0 <= sum(each.probability for each in place.alternatives) <= 1.001


@pytest.mark.parametrize(
    "text", ["A bomb was found in [Hyde Park] in [Sydney].", "He lives on [Oxford Street] in [Sydney]."]
)
def test_a_famous_street_or_park_gives_way_to_the_city_that_the_text_names(text):
    site, city = ground(text, [(0, 1)])
    assert distance_m((site.lat, site.lon), (city.lat, city.lon)) < 20_000


@pytest.mark.parametrize(
    "name", ["China Zorble Camp", "Denmark Zorble", "Mexico Zorble Point", "Ben Zorble", "Leeds Zorble Hotel"]
)
def test_an_unlisted_name_is_not_positioned_by_a_word_that_it_borrows(name):
    assert ground(f"We hiked to [{name}].")[0].lat is None


@pytest.mark.parametrize(
    ("name", "anchor"), [("Southeastern Arkansas", "Arkansas"), ("Leeds Zorble Clinic", "Leeds")]
)
def test_a_part_or_an_institution_of_a_place_is_positioned_there(name, anchor):
    (place,) = ground(f"We drove to [{name}].")
    assert (place.lat, place.lon) == GAZETTEER.namesakes(anchor).ranked[0].entry.point


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A blast hit [Hangu] ([Hangu], [KPK]).", "pk pk pk"),
        ("Police in [KP] held two men, [Pakistan] said.", "pk pk"),
        ("The plant is in [Campinas], [SP].", "br br"),
        ("Trade between [Delhi] and the [UK] grew.", "in gb"),
    ],
)
def test_initials_stand_for_a_division_around_the_other_names(text, expected):
    assert " ".join(map(where, ground(text))) == expected


def test_a_wider_container_does_not_split_a_name():
    first, _, second, _ = ground("[Mexico], [Missouri] is small. [Mexico] is in the [US].", [(0, 1), (2, 3)])
    assert where(first) == where(second) == "MO"


def in_record(text, **columns):
    document, places = marked(text)
    return DEFAULT.ground(replace(document, columns=tuple(columns.items())), places)


@pytest.mark.parametrize(
    ("name", "columns", "expected"),
    [
        ("Hyderabad", {"country": "Pakistan"}, "pk"),
        ("Santiago", {"countryCode": "do"}, "do"),
        ("Springfield", {"Country": "USA", "stateProvince": "Oregon"}, "OR"),
        ("Portland", {"state": "Maine"}, "ME"),
        ("Georgia", {"country": "United States"}, "GA"),
        ("Tokyo", {"country": "Kenya"}, "jp"),
        ("Smithville", {"country": "Kenya"}, None),
        ("Paris", {"state": "open", "country": "", "region": "3"}, "fr"),
    ],
)
def test_the_regions_of_a_record_guide_its_names(name, columns, expected):
    assert where(in_record(f"Collected near [{name}].", **columns)[0]) == expected


def test_the_text_overrules_the_regions_of_its_record():
    assert where(in_record("He came from [Salem], [Oregon].", country="India")[0]) == "OR"


def test_an_unlisted_name_lies_in_the_district_of_its_record():
    (place,) = in_record("Collected at [Zorbleton].", country="US", state="Iowa", county="Story County")
    assert distance_m((place.lat, place.lon), (42.03, -93.62)) < place.uncertainty_m < 100_000


@pytest.mark.parametrize(("name", "expected"), [("JFK", "NY"), ("LAX", "CA"), ("Ypres", "be")])
def test_the_sole_place_of_a_code_or_an_alias_is_taken(name, expected):
    assert where(ground(f"She landed at [{name}] at noon.")[0]) == expected
