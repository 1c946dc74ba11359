import pytest


@pytest.mark.parametrize(
    "frame", ["The survey was carried out in {} last year.", "The storm hit {} on Monday."]
)
@pytest.mark.parametrize(
    ("name", "country"),
    [
        ("Saint Vincent and the Grenadines", "VC"),
        ("Antigua and Barbuda", "AG"),
        ("Turks and Caicos Islands", "TC"),
        ("Turks and Caicos", "TC"),
        ("St. Kitts and Nevis", "KN"),
        ("Wallis and Futuna", "WF"),
        ("Newfoundland and Labrador", "CA"),
    ],
)
def test_a_listed_name_with_and_is_one_mention(tagger, frame, name, country):
    assert [(one.span.text, one.country) for one in tagger.tag(frame.format(name)).places] == [
        (name, country)
    ]


def test_a_list_is_cut_between_its_members(tagger):
    text = "Envoys came from Antigua and Barbuda, Serbia and Montenegro, Trinidad and Tobago and Chad."
    assert [one.country for one in tagger.tag(text).places] == ["AG", "RS", "ME", "TT", "TD"]


def test_an_invisible_character_does_not_hide_a_name(tagger):
    (place,) = tagger.tag("We landed in Nai\u200brobi on Monday.").places
    assert (place.span.text, place.country) == ("Nai\u200brobi", "KE")
