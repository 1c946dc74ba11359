import pytest

from spatialkg.errors import InputError
from spatialkg.kg.structured.relations import parse_relation
from spatialkg.reason.calculus import RCC8


@pytest.mark.parametrize(
    ("relations", "spellings"),
    [
        ("NTPPI", ["NTPPi", "ntppi", "rcc8ntppi", "geo:ehContains", "NTPP-1", "spatial:NTPPi"]),
        (
            "TPP NTPP",
            ["PP", "IN", "in", "is in", "TPP|NTPP", "(TPP NTPP)", "TPP or NTPP", "skg:properPartOf"],
        ),
        ("TPP NTPP EQ", ["sfWithin", "<http://www.opengis.net/ont/geosparql#sfWithin>", "part of", "P"]),
        ("DC EC", ["DR", "outside", "DC, EC"]),
        ("DC EC PO TPPI NTPPI", ["not in", "is not within"]),
    ],
)
def test_every_calculus_and_spelling_gives_the_same_relations(relations, spellings):
    assert {parse_relation(spelling) for spelling in spellings} == {RCC8.mask(*relations.split())}


@pytest.mark.parametrize(
    ("text", "advice"), [("sfWithn", "did you mean sfWithin"), ("north of", "RCC8"), ("()", "RCC8")]
)
def test_an_unknown_relation_is_an_error_with_advice(text, advice):
    with pytest.raises(InputError, match=advice):
        parse_relation(text)
