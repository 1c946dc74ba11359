import pytest

from spatialkg.queries.evaluate import evaluate


@pytest.mark.parametrize(
    ("pattern", "meaning"),
    [
        ("?a geo:ehMeet ?b", "?a geo:rcc8ec ?b"),
        ("?a rdfs:label 'clinic' ; geo:ehDisjoint ?b", "?a rdfs:label 'clinic' ; geo:rcc8dc ?b"),
        ("?a geo:hasDefaultGeometry/geo:hasSerialization ?b", "?a geo:hasGeometry/geo:asWKT ?b"),
        ("?a geo:asGeoJSON ?b", "?a geo:asWKT ?w BIND (geof:asGeoJSON(?w) AS ?b)"),
        ("?a geo:dimension 0", "?a a geo:Geometry"),
        ("?a a sf:Point", "?a a geo:Geometry"),
        ("?a geo:hasGeometry ?b FILTER NOT EXISTS { ?b a sf:Surface }", "?a geo:hasGeometry ?b"),
        ("?a a geo:SpatialObject", "{ ?a a geo:Feature } UNION { ?a a geo:Geometry }"),
    ],
)
def test_terms_that_are_not_stored_are_answered(sample, pattern, meaning):
    asked, expected = (evaluate(sample, f"SELECT ?a ?b {{ {p} }} ORDER BY ?a ?b") for p in (pattern, meaning))
    assert asked == expected and len(asked) and not asked.notices


def test_a_named_thing_is_tested_for_a_class(sample):
    assert evaluate(sample, "ASK { <https://sws.geonames.org/192950/> a geo:SpatialObject }")
    assert not evaluate(sample, "ASK { <https://sws.geonames.org/192950/> a sf:Point }")
