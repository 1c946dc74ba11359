import pytest


def mentions(tagger, text):
    return {place.span.text: place for place in tagger.tag(text).places}


def test_extents_leave_out_determiners_and_modifiers(tagger):
    found = mentions(tagger, "They built a small clinic in the southern United States.")
    assert [(text, place.form, place.type, place.mod) for text, place in found.items()] == [
        ("clinic", "NOM", "FAC", None),
        ("United States", "NAM", "COUNTRY", "S"),
    ]


@pytest.mark.parametrize(
    ("text", "name", "mod"),
    [
        ("Rain fell in north-eastern Brazil.", "Brazil", "NE"),
        ("She farms in the west of Ireland.", "Ireland", "W"),
        ("A bus crashed in central Lima.", "Lima", "CENTRAL"),
        ("They live on the outskirts of Accra.", "Accra", "NEAR"),
        ("He moved to South Africa.", "South Africa", None),
        ("The mine lies to the north of Peru.", "Peru", None),
    ],
)
def test_a_part_of_a_place_is_a_mod(tagger, text, name, mod):
    assert mentions(tagger, text)[name].mod == mod


@pytest.mark.parametrize(
    "text",
    [
        "A small town is better than a big city.",
        "Rift Valley fever and West Nile virus are spread by mosquitoes.",
        "Michael Jordan thanked Paris Hilton.",
        "It has a mild climate, and she lives there.",
        "He answered in Spanish.",
        "The car was new.",
    ],
)
def test_what_refers_to_no_place_is_not_marked(tagger, text):
    assert not mentions(tagger, text)


def test_demonyms_are_adjectival_names(tagger):
    found = mentions(tagger, "Kenyans met Russian officials in Chad.")
    assert {text: place.adjectival for text, place in found.items()} == {
        "Kenyans": True,
        "Russian": True,
        "Chad": False,
    }


def test_a_building_keeps_its_whole_name(tagger):
    found = tagger.tag("She was treated at Mercy Hospital. He was held at Leeds prison.").places
    assert {place.name or place.span.text for place in found} >= {"Mercy Hospital", "Leeds prison"}


@pytest.mark.parametrize("change", [str.upper, str.lower])
def test_letter_case_does_not_hide_places(tagger, change):
    found = mentions(tagger, change("The president flew from London to Nairobi on Monday."))
    assert list(found) == [change("London"), change("Nairobi")]


@pytest.mark.parametrize("name", ["Wuhan", "Mombasa", "Annecy", "Kaliningrad", "Charlotte"])
def test_a_listed_name_that_a_sentence_locates_is_a_place(tagger, name):
    assert list(mentions(tagger, f"{name} is in Japan.")) == [name, "Japan"]


@pytest.mark.parametrize("name", ["Mary", "Charlotte", "Wilson", "Otieno"])
def test_a_person_in_a_town_is_no_place(tagger, name):
    assert list(mentions(tagger, f"{name} is in Kisumu.")) == ["Kisumu"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Kenya contains Kisumu.", ["Kenya", "Kisumu"]),
        ("The wreck lies 12 km southwest of Bari.", ["wreck", "Bari"]),
        ("The pump outside the barn is broken.", ["pump", "barn"]),
        ("Block A is in Cuba.", ["Block A", "Cuba"]),
    ],
)
def test_both_ends_of_a_stated_relation_are_places(tagger, text, expected):
    assert list(mentions(tagger, text)) == expected


def test_a_town_that_reads_like_a_person_has_no_whereabouts(tagger):
    assert not tagger.tag("Basel is not in Germany.").locations


def test_a_saint_in_a_building_s_name_is_no_town(tagger):
    found = tagger.tag("They married at St. Paul's United Church in Leeds.").places
    assert [place.country for place in found if place.gazref] == ["GB"]


def test_a_surname_stays_a_person_through_the_document(tagger):
    assert list(mentions(tagger, "Ana Zamora is a nurse. Zamora is in Peru.")) == ["Peru"]


@pytest.mark.parametrize(
    "text",
    [
        "Zorbia is in Quelland. Quelland is in Vantor. Vantor is in Zorbia.",
        "Tarn Hollow is in Elder Vale. Elder Vale is in Tarn Hollow.",
        "Karsholm is in Kenya.",
        "Site Alpha is in Zentha. Zentha is in Norvath.",
        "Snarf is in Brindle. Brindle is in Wexley.",
        "Zone A is in Zone B. Zone B is in Zone C.",
        "Room 12 is in Building C. Building C is in Sector 7. Sector 7 is in Leeds.",
    ],
)
def test_made_up_places_hold_one_another(tagger, text):
    annotation = tagger.tag(text)
    names = [place.span.text for place in annotation.places]
    assert " ".join(f"{names[link.source]} is in {names[link.target]}." for link in annotation.links) == text


@pytest.mark.parametrize("text", ["John is in Zorbia.", "Kariuki sells maize. Kariuki is in Zorbia."])
def test_a_person_in_a_made_up_place_is_no_place(tagger, text):
    assert list(mentions(tagger, text)) == ["Zorbia"]


@pytest.mark.parametrize("text", ["Kariuki is in Kisumu. Kisumu is in Kenya.", "Kariuki is in Room 12."])
def test_an_unknown_person_in_a_real_place_or_a_room_is_no_place(tagger, text):
    assert "Kariuki" not in mentions(tagger, text)


@pytest.mark.parametrize("mark", ["🇰🇪", "😀", "\ud83d", "\0"])
def test_a_mark_beside_a_name_is_no_part_of_it(tagger, mark):
    assert list(mentions(tagger, f"{mark} The clinic is in Kisumu{mark}.")) == ["clinic", "Kisumu"]
