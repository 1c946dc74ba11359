import pytest


def names(tagger, text):
    return [place.span.text for place in tagger.tag(text).places if place.form == "NAM"]


@pytest.mark.parametrize(
    "text",
    [
        "The clip spread on Reddit, Discord and Amazon within hours.",
        "I ordered the cable on Amazon.",
        "She works at Amazon as an engineer.",
        "The service is written in Java and runs on Amazon.",
        "Amazon raised its prices on Monday.",
        "He bought shares in Nokia.",
        "The app was coded in Java.",
        "He drove a Chevrolet Tahoe.",
        "She flew with American Airlines.",
    ],
)
def test_a_firm_a_product_or_a_language_is_no_place(tagger, text):
    assert names(tagger, text) == []


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Fires burned across the Amazon.", "Amazon"),
        ("The Amazon flows through Brazil.", "Amazon"),
        ("She lives in Java.", "Java"),
        ("Java is in Indonesia.", "Java"),
        ("He was born in Nokia, Finland.", "Nokia"),
        ("The ferry sailed to Santander.", "Santander"),
        ("The blast hit West, Texas.", "West"),
    ],
)
def test_its_namesake_is_one(tagger, text, name):
    assert name in names(tagger, text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The president of Zimbabwe blamed the West for the shortages in Harare.", ["Zimbabwe", "Harare"]),
        ("Traders from Ghana settled in the North and the East.", ["Ghana"]),
        ("Rebels hold the North-East of Nigeria.", ["Nigeria"]),
    ],
)
def test_a_bare_direction_is_no_name(tagger, text, expected):
    assert names(tagger, text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Wyoming says new school exams cost too much", ["Wyoming"]),
        ("Jordan reopens crossing to trucks", ["Jordan"]),
        ("Chad bans plastic bags", ["Chad"]),
        ("Montana votes to raise taxes", ["Montana"]),
        ("Jordan scores 40 points in win", []),
        ("Chad says troops killed 20 rebels", ["Chad"]),
        ("Jordan says he will retire", []),
    ],
)
def test_a_state_can_be_a_headline_s_subject(tagger, text, expected):
    assert names(tagger, text) == expected


def test_the_place_of_a_battle_is_the_one_that_names_it(tagger):
    places = tagger.tag("He fought in the Battle of Mukden and died at the Siege of Tsingtao.").places
    assert [place.span.text for place in places] == ["Mukden", "Tsingtao"]
