import io
import json

import pytest

from spatialkg.errors import InputError
from spatialkg.kg.exports import recognise
from spatialkg.queries.evaluate import evaluate


def features(sample, text):
    return json.loads(evaluate(sample, text).serialize("geojson"))["features"]


def test_a_geometry_is_drawn_in_longitude_and_latitude_with_typed_properties(sample):
    text = """SELECT * { VALUES (?n ?shape ?ok) {
        (1.5 '<http://www.opengis.net/def/crs/EPSG/0/4326> POINT(60 10)'^^geo:wktLiteral true)
        ('NaN'^^xsd:double UNDEF UNDEF) } }"""
    drawn, bare = features(sample, text)
    assert drawn["geometry"] == {"type": "Point", "coordinates": [10, 60]}
    assert drawn["properties"] == {"n": 1.5, "ok": True}
    assert bare["geometry"] is None and bare["properties"]["n"] == "NaN"


def test_columns_of_coordinates_make_a_point(sample):
    (feature,) = features(sample, "SELECT (60 AS ?lat) (10.5 AS ?lon) {}")
    assert feature["geometry"]["coordinates"] == [10.5, 60]


def test_a_build_knows_the_file_for_a_view_of_a_store(sample):
    text = evaluate(sample, "SELECT ?name ?w { ?x rdfs:label ?name ; geo:hasGeometry/geo:asWKT ?w }")
    assert recognise(io.BytesIO(text.serialize("geojson").encode())) is not None


def test_only_select_is_drawn(sample):
    with pytest.raises(InputError, match="for SELECT"):
        features(sample, "ASK {}")
