import json

import pytest
from shapely import box
from shapely.geometry import mapping

from spatialkg.errors import InputError


def feature(bounds, **properties):
    return {"type": "Feature", "properties": properties, "geometry": bounds and mapping(box(*bounds))}


def collection(*features, **members):
    return json.dumps({"type": "FeatureCollection", "features": features, **members})


def test_connected_polygons_are_listed_and_the_rest_are_mapped(read, triples):
    squares = [
        feature((0, 0, 4, 4), name="A"),
        feature((1, 1, 2, 2), NAME="B"),
        feature((9, 9, 10, 10), label="C"),
    ]
    claims = read("m.geojson", "\ufeff" + collection(*squares, feature(None, name="D")))
    assert triples(claims, measured=True) == [("A", "NTPPI", "B")]
    assert [region.label for region in claims.mapped] == ["A", "B", "C"]
    assert (claims.regions[1].lat, claims.regions[1].lon) == (1.5, 1.5)


def test_a_property_asserts_a_relation_only_if_it_cannot_be_an_attribute(read, triples):
    a = feature((0, 0, 1, 1), name="A", within="B", sfTouches=["Z"], po="box 12", c=2)
    claims = read("m.geojson", collection(a, feature((5, 5, 6, 6), name="B", id=2)))
    assert triples(claims) == [("A", "EQ NTPP TPP", "B"), ("A", "EC", "Z")]
    assert triples(claims, measured=True) == [("A", "DC", "B")]


def test_features_of_one_name_stay_apart_and_none_is_the_gazetteers(read):
    claims = read("m.geojson", collection(*(feature((x, 0, x + 1, 1), name="Houston") for x in (0, 5))))
    assert len({region.iri for region in claims.regions}) == 2
    assert not any(region.gazref for region in claims.regions)


def test_coordinates_in_an_unknown_system_are_measured_but_not_kept_as_degrees(read, triples):
    crs = {"type": "name", "properties": {"name": "urn:ogc:def:crs:EPSG::1"}}
    claims = read(
        "m.geojson", collection(feature((0, 0, 9, 9), name="A"), feature((9, 0, 20, 9), name="B"), crs=crs)
    )
    assert triples(claims, measured=True) == [("A", "EC", "B")]
    assert not any(region.wkt for region in claims.regions)


def test_a_self_crossing_polygon_is_mended(read, triples):
    bow = {"type": "Polygon", "coordinates": [[[0, 0], [2, 2], [2, 0], [0, 2], [0, 0]]]}
    claims = read(
        "m.geojson",
        collection({**feature(None, name="A"), "geometry": bow}, feature((-1, -1, 3, 3), name="B")),
    )
    assert triples(claims, measured=True) == [("A", "NTPP", "B")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"features": [\n}', "m.geojson:2: malformed JSON"),
        ("[" * 100_000, "nested too deeply"),
        ("[1]", "not GeoJSON"),
        (collection(feature((0, 0, 1, 1)), {"type": "Feature"}), 'feature 2: it has no "geometry"'),
        (
            collection({"geometry": {"type": "Polygon", "coordinates": [[[0, "x"]]]}}),
            "feature 1: not a GeoJSON geometry",
        ),
        (
            collection({"geometry": {"type": "Point", "coordinates": [0, float("inf")]}}),
            "not a finite number",
        ),
    ],
    ids=range(6),
)
def test_a_bad_file_is_refused_with_its_cause(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read("m.geojson", content)
