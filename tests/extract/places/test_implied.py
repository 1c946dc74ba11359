import pytest


def places(tagger, text):
    return [(place.span.text, place.form) for place in tagger.tag(text).places]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Ecuador, Napo Prov., 12 km SSE Tena", "Tena"),
        ("5 km north of Mwatate Ndogo", "Mwatate Ndogo"),
        ("Story Co., 2 km. SSW. Ames, elev. 300 m.", "Ames"),
    ],
)
def test_what_an_offset_is_measured_from_is_a_place(tagger, text, name):
    assert [found for found, form in places(tagger, text) if form == "NAM"][-1] == name


def test_the_place_of_an_event_is_a_mention_though_nothing_else_shows_it(tagger):
    assert ("Sharqat", "NAM") in places(tagger, "Forty soldiers were killed in Sharqat.")


@pytest.mark.parametrize(
    "text", ["She works at Amazon.", "The van collided with a Toyota Camry.", "They settled in the North."]
)
def test_an_event_makes_no_place_of_a_lookalike(tagger, text):
    assert "NAM" not in [form for _, form in places(tagger, text)]
