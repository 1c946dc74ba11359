import pytest

from spatialkg.extract.grounding import Disambiguator
from spatialkg.gazetteer import Gazetteer
from tests.extract.grounding.marking import marked

DISAMBIGUATOR = Disambiguator(Gazetteer())


@pytest.mark.parametrize(
    ("text", "type", "country"),
    [
        ("She landed at [FRA].", "FAC", "DE"),
        ("The flight from [Dulles] was late.", "FAC", "US"),
        ("She flew to [Lodwar].", "PPLA", "KE"),
        ("She flew to [USA].", "COUNTRY", "US"),
        ("The [Senegal] flows west.", "WATER", None),
        ("Aid to [Senegal] flows slowly.", "COUNTRY", "SN"),
    ],
)
def test_a_verb_tells_the_kind_of_place(text, type, country):
    (place,) = DISAMBIGUATOR.ground(*marked(text))
    assert (place.type, place.country) == (type, country)
