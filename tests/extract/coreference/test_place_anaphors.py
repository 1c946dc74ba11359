import pytest

from spatialkg.extract.coreference.place_anaphors import PlaceAnaphors


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("Eva drove from Lyon to Turin. Max joined her ^there.", "Turin"),
        ("Eva settled in Salem, Oregon. She died ^there in 1950.", "Salem"),
        ("LAGOS, Nigeria (AP) — The envoy left Accra. He arrived ^here on Monday.", "LAGOS"),
        ("Eva lives in Derby. She flew to Malta in May. In June she came ^home.", "Derby"),
        ("Ahero is a town in Kenya. ^It lies east of Kisumu.", "Ahero"),
        ("Ahero is a town in Kenya. Rice is grown nearby. ^Its market is in Nyando.", "Ahero"),
        ("Tom met Ann ^there.", None),
    ],
)
def test_a_pronoun_or_an_adverb_reaches_its_place_before_grounding_and_after(tagger, read, text, place):
    draft, sentence, word = read(text)
    for each in (draft, tagger.stages()["coreference"](tagger.stages()["grounding"](draft))):
        index = PlaceAnaphors(each).place_meant(sentence, word)
        assert (None if index is None else each.annotation.places[index].span.text) == place
