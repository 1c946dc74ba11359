import json
from pathlib import Path

import numpy as np
import pyogrio.raw
import pytest
import shapely

from spatialkg import SpatialGraph
from spatialkg.errors import InputError
from spatialkg.extract.annotation import Annotation, Document, Event, Place, Span
from spatialkg.extract.readers import walk

KISUMU = "geonames:191245"


def layer(*properties, boxes=((0, 0, 1, 1), (1, 0, 2, 1))):
    features = [
        {"type": "Feature", "id": id, "properties": each, "geometry": shapely.box(*box).__geo_interface__}
        for id, (each, box) in enumerate(zip(properties, boxes, strict=True))
    ]
    return json.dumps({"type": "FeatureCollection", "features": features})


@pytest.mark.parametrize(
    ("key", "others"),
    [
        ("NAME_3", {"GID_3": "KEN.{}", "NAME_1": "Kisumu", "NAME_2": "Seme", "VARNAME_3": "v{}"}),
        ("ADM2_EN", {"ADM2_FR": "Le {}", "ADM2_PCODE": "KE{}", "ADM1_EN": "Kisumu"}),
        ("admin2Name_en", {"admin1Name_en": "Kisumu"}),
        ("LAD21NM", {"LAD21CD": "E{}"}),
        ("ward", {"county": "Kisumu", "code": "W{}"}),
    ],
)
def test_the_names_of_a_layer_are_found(read, key, others):
    rows = (
        {k: v.format(n) for k, v in others.items()} | {key: name} for n, name in enumerate(["East", "West"])
    )
    assert [region.label for region in read("m.geojson", layer(*rows)).regions] == ["East", "West"]


def test_names_that_could_be_in_several_properties_are_asked_for(read):
    content = layer({"ward": "East", "chief": "Ann"}, {"ward": "West", "chief": "Tom"})
    with pytest.raises(InputError, match=r"m\.geojson: .*'ward' or 'chief': say which with --name-column"):
        read("m.geojson", content)
    assert read("m.geojson", content, name_column="Ward").regions[1].label == "West"


def test_a_ward_is_not_the_district_of_the_same_name(read):
    files = (layer({f"NAME_{n}": "Seme", f"GID_{n}": f"KEN.{n}"}, boxes=[(0, 0, n, n)]) for n in (2, 3))
    assert len({read("m.geojson", content).regions[0].iri for content in files}) == 2


def save(path, crs="EPSG:32631", **options):
    boxes = [shapely.box(500_000, 0, 510_000, 10_000), shapely.box(510_000, 0, 520_000, 10_000)]
    names = np.array(["Aného", "West"], dtype=object)
    pyogrio.raw.write(
        path, shapely.to_wkb(boxes), [names], ["ADM2_EN"], geometry_type="Polygon", crs=crs, **options
    )


@pytest.mark.parametrize("name", ["m.shp", "m.gpkg"])
def test_a_projected_layer_comes_in_as_degrees(read, triples, name):
    save(name)
    claims = read(name)
    assert triples(claims, measured=True) == [("Aného", "EC", "West")]
    # The central meridian of UTM zone 31 is 3° E, and 10 km is 0.09°.
    assert shapely.from_wkt(claims.regions[0].wkt).bounds == pytest.approx((3, 0, 3.09, 0.09), abs=0.001)
    assert [source.id for source in walk(["."])] == [name]


@pytest.mark.parametrize("part", ["shx", "dbf"])
def test_a_missing_part_of_a_shapefile_is_named(read, part):
    save("m.shp")
    Path(f"m.{part}").unlink()
    with pytest.raises(InputError, match=rf"its \.{part} file.* is missing"):
        read("m.shp")


def test_gdal_is_given_no_other_format(read):
    with pytest.raises(InputError, match="neither a Shapefile nor a GeoPackage"):
        read("m.shp", "<OGRVRTDataSource/>")


def fire(id, **where):
    text = "It burned at Site."
    place = Place(Span.of(text, 13, 17), **where)
    return Annotation(
        Document(id, text), places=(place,), events=(Event(Span.of(text, 3, 9), "burn", places=(0,)),)
    )


def fires(graph):
    rows = graph.query(
        """SELECT ?id ?name { ?event skg:tookPlaceIn ?zone; skg:document/dcterms:identifier ?id .
           ?zone rdfs:label ?name FILTER STRSTARTS(?name, "Zone") }"""
    )
    return sorted(map(tuple, rows))


@pytest.mark.parametrize("map_first", [True, False])
def test_events_roll_up_to_a_users_polygons_for_as_long_as_these_hold_them(read, map_first):
    def zones(border):
        boxes = [(34, -1, border, 1), (border, -1, 37, 1)]
        return read("m.geojson", layer({"name": "Zone W"}, {"name": "Zone E"}, boxes=boxes))

    texts = [
        fire("town", gazref=KISUMU),
        fire("site", lat=0.5, lon=36.5, uncertainty_m=100.0),
        fire("vague", lat=0.5, lon=36.5, uncertainty_m=500_000.0),
        fire("country", gazref="geonames:192950"),
    ]
    graph = SpatialGraph()
    for items in ([zones(36)], texts) if map_first else (texts, [zones(36)]):
        graph.add(*items)
    assert fires(graph) == [("site", "Zone E"), ("town", "Zone W")]
    assert "lies in the polygon of Zone W" in str(graph.verify("Kisumu is in Zone W").evidence)
    graph.add(zones(36.8))
    assert fires(graph) == [("site", "Zone W"), ("town", "Zone W")]
    assert not graph.conflicts()
    graph.remove("m.geojson")
    assert fires(graph) == []
    assert not graph.query("ASK { ?claim skg:quote ?quote FILTER CONTAINS(?quote, 'polygon') }")


def test_an_alias_is_no_other_place_but_joins_files_that_use_it(read):
    start = "@prefix : <http://example.org/> . @prefix geo: <http://www.opengis.net/ont/geosparql#> . "
    same = "<http://www.w3.org/2002/07/owl#sameAs>"
    graph, inside = SpatialGraph(), "SELECT ?x { ?x geo:sfWithin <http://example.org/land> }"
    graph.add(read("a.ttl", start + f":north geo:sfWithin :land; {same} :n1, :n2 . :land {same} :l1 ."))
    assert len(list(graph.query(inside))) == 1
    assert len(list(graph.query("SELECT ?x { <http://example.org/north> owl:sameAs ?x }"))) == 2
    graph.add(read("b.ttl", start + ":farm geo:sfWithin :n1 ."))
    assert graph.query("ASK { <http://example.org/farm> geo:sfWithin <http://example.org/land> }")


@pytest.mark.parametrize(
    "content",
    [
        "id,date,summary\n1,2021-05-03,A bus overturned near the bridge.\n",
        "source,type,target,summary\nradio,fire,market,The market burned down at night.\n",
    ],
)
def test_a_table_that_is_not_claims_is_not_diagnosed_as_bad_ones(read, content):
    with pytest.raises(InputError, match="the text could be 'summary'; name it with --text-column"):
        read("a.csv", content)
