import pytest


def grounded(tagger, text):
    return [(place.span.text, place.country) for place in tagger.tag(text).places if place.form == "NAM"]


@pytest.mark.parametrize("frame", ["{}", "The office is in {}.", "We landed in {} on Friday."])
@pytest.mark.parametrize(
    ("town", "container", "country"),
    [
        ("Graz", "Austria", "AT"),
        ("Bergen", "Norway", "NO"),
        ("Perth", "Scotland", "GB"),
        ("Cambridge", "Massachusetts", "US"),
        ("Kingston", "Ontario", "CA"),
        ("Salem", "Oregon", "US"),
        ("Santa Fe", "New Mexico", "US"),
        ("Valencia", "Venezuela", "VE"),
    ],
)
def test_a_town_and_its_container_need_no_comma(tagger, frame, town, container, country):
    assert grounded(tagger, frame.format(f"{town} {container}")) == [(town, country), (container, country)]


def test_an_address_without_commas_may_have_three_parts(tagger):
    assert [name for name, _ in grounded(tagger, "He was born in Salem Oregon USA.")] == [
        "Salem",
        "Oregon",
        "USA",
    ]


@pytest.mark.parametrize("name", ["New Mexico", "West Virginia", "Baja California", "Western Australia"])
def test_a_listed_name_that_ends_in_another_stays_whole(tagger, name):
    assert [name for name, _ in grounded(tagger, f"She farms in {name}.")] == [name]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Pickup: Santa Ana, CA Drop: Salem, OR reefer 42000 lbs", ["Santa Ana", "CA", "Salem", "OR"]),
        ("Gary, IN to Bend, OR 2 pallets", ["Gary", "IN", "Bend", "OR"]),
        ("Drop: Salem, OR", ["Salem", "OR"]),
        ("Eugene, OR - Bangor, ME", ["Eugene", "OR", "Bangor", "ME"]),
        ("Deliver to Muncie IN 47302.", ["Muncie", "IN"]),
        ("GO TO PORTLAND OR SALEM TODAY", ["PORTLAND", "SALEM"]),
        ("Thanks Eugene, OK then.", []),
        ("George Washington thanked Denzel Washington.", []),
    ],
)
def test_a_word_is_a_state_s_code_only_after_one_of_its_towns(tagger, text, names):
    assert grounded(tagger, text) == [(name, "US") for name in names]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Story Co., 2 km. SSW. Ames, elev. 300 m.", ["Story Co.", "Ames"]),
        ("He was born in Marion Co., Ohio.", ["Marion Co.", "Ohio"]),
        ("Ford Co. raised its prices.", []),
        ("Smallville Kansas is quiet.", ["Smallville", "Kansas"]),
    ],
)
def test_abbreviated_counties_and_unlisted_towns_are_parts_of_addresses(tagger, text, names):
    assert [name for name, _ in grounded(tagger, text)] == names
