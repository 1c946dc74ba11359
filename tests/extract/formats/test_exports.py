import io
import json
from dataclasses import replace
from pathlib import Path

import pytest
from lxml import etree
from shapely.geometry import shape

from spatialkg.extract.formats import write
from spatialkg.extract.formats.jsonl import from_json
from spatialkg.extract.formats.spatialml import from_spatialml

[MILL] = from_spatialml((Path(__file__).parents[3] / "examples/formats/mill.xml").read_bytes(), "mill")
NAMES = {
    "k": "http://www.opengis.net/kml/2.2",
    "g": "http://www.opengis.net/gml/3.2",
    "t": "http://www.tei-c.org/ns/1.0",
}


def written(format, *annotations):
    write(format, annotations, out := io.StringIO())
    return out.getvalue().encode()


def select(xml, path):
    return etree.fromstring(xml).xpath(path, namespaces=NAMES)


def test_geojson_has_a_point_for_each_place_and_a_line_for_each_rlink():
    features = json.loads(written("geojson", MILL))["features"]
    assert {feature["type"] for feature in features} == {"Feature"}
    mill, fengshan, line = (shape(feature["geometry"]) for feature in features)
    assert (fengshan.x, list(line.coords)) == (120.35, [fengshan.coords[0], mill.coords[0]])
    assert features[2]["properties"]["direction"] == "E"


def test_a_place_mentioned_twice_is_one_feature():
    [feature] = json.loads(written("geojson", replace(MILL, places=MILL.places[:1] * 2, rlinks=())))[
        "features"
    ]
    assert feature["properties"]["mentions"] == 2


def test_a_geojson_line_is_cut_at_the_antimeridian():
    places = [{"start": 0, "end": 1, "lat": lat, "lon": lon} for lat, lon in ((0, 179), (2, -179))]
    annotation = from_json({"text": "a", "places": places, "rlinks": [{"source": 0, "target": 1}]})
    line = json.loads(written("geojson", annotation))["features"][2]["geometry"]
    assert line["coordinates"] == [[[179, 0], [180, 1]], [[-180, 1], [-179, 2]]]


def test_kml_draws_rlinks_with_longitude_first():
    path = "/k:kml/k:Document/k:Folder/k:Placemark/k:LineString/k:coordinates/text()"
    assert select(written("kml", MILL), path) == ["120.350000,22.616667 120.433333,22.616667"]


def test_markup_in_a_document_stays_text_in_a_kml_balloon():
    annotation = from_json({"text": "<b>\0", "places": [{"start": 0, "end": 4, "lat": 0, "lon": 0}]})
    assert select(written("kml", annotation), "//k:description/text()") == ["&lt;b&gt;\ufffd"]


def test_gml_has_latitude_first_and_unique_ids():
    xml = written("gml", MILL, MILL)
    assert [float(number) for number in select(xml, "//g:pos/text()")[1].split()] == pytest.approx(
        [22.616667, 120.35]
    )
    assert len(set(select(xml, "//@g:id"))) == 13


def test_tei_keeps_the_text_and_points_mentions_at_places():
    annotation = replace(MILL, document=replace(MILL.document, text=MILL.document.text + "\n\nThe end."))
    xml = written("tei", annotation)
    assert select(xml, "string(//t:body)") == annotation.document.text
    assert len(select(xml, "//t:body/t:p")) == 2
    assert select(xml, "//t:body//@ref") == [f"#{id}" for id in select(xml, "//t:place/@xml:id")]
    assert select(xml, "//t:relation[@name='E']/@active") == select(xml, "//t:rs/@ref")


@pytest.mark.parametrize(
    ("format", "root"), [("kml", "kml"), ("gml", "FeatureCollection"), ("tei", "teiCorpus")]
)
@pytest.mark.parametrize("copies", [0, 2])
def test_any_number_of_documents_is_well_formed(format, root, copies):
    assert select(written(format, *[MILL] * copies), "local-name(/*)") == root


def test_a_kml_point_has_its_documents_date_and_no_offset_for_a_time():
    xml = written("kml", replace(MILL, document=replace(MILL.document, date="2021-05")))
    assert select(xml, "//k:TimeSpan") == []
    assert select(xml, "//k:Folder/k:TimeStamp/k:when/text()") == ["2021-05"]


def test_every_map_has_the_columns_of_the_record():
    row = replace(MILL, document=replace(MILL.document, columns=(("type", "fire"), ("Deaths (est.)", "3"))))
    properties = json.loads(written("geojson", row))["features"][0]["properties"]
    assert (properties["record_type"], properties["Deaths (est.)"]) == ("fire", "3")
    assert select(written("kml", row), "//k:Data[@name='record_type']/k:value/text()") == ["fire"] * 3
    assert select(written("gml", row), "//*[local-name()='Deaths_est']/text()") == ["3"] * 3
