import pytest
import shapely

from spatialkg.errors import InputError
from spatialkg.geometry.gml import read_gml, to_gml

RING = "<LinearRing><coordinates>0,0 1,0 1,1 0,0</coordinates></LinearRing>"


@pytest.mark.parametrize(
    ("gml", "wkt"),
    [
        ('<Point srsName="EPSG:4326"><coordinates>10,60</coordinates></Point>', "POINT (10 60)"),
        (
            '<Point srsName="http://www.opengis.net/def/crs/EPSG/0/4326"><pos>60 10</pos></Point>',
            "POINT (10 60)",
        ),
        (f"<Polygon><outerBoundaryIs>{RING}</outerBoundaryIs></Polygon>", "POLYGON ((0 0, 1 0, 1 1, 0 0))"),
        (
            '<LineString srsDimension="3"><posList>0 0 5 1 1 6</posList></LineString>',
            "LINESTRING Z (0 0 5, 1 1 6)",
        ),
        (
            "<Envelope><lowerCorner>0 0</lowerCorner><upperCorner>1 2</upperCorner></Envelope>",
            "POLYGON ((1 0, 1 2, 0 2, 0 0, 1 0))",
        ),
    ],
)
def test_both_versions_of_gml_are_read(gml, wkt):
    assert read_gml(gml).geometry.wkt == wkt


@pytest.mark.parametrize(
    "wkt",
    [
        "POINT EMPTY",
        "MULTIPOINT ((1 2), (3 4))",
        "MULTILINESTRING ((0 0, 1 1), (2 2, 3 3))",
        "MULTIPOLYGON (((0 0, 9 0, 9 9, 0 0), (5 1, 8 1, 8 4, 5 1)))",
        "GEOMETRYCOLLECTION (POINT (1 2), LINESTRING (0 0, 1 1))",
    ],
)
def test_what_is_written_is_read_back(wkt):
    assert read_gml(to_gml(shapely.from_wkt(wkt), "urn:ogc:def:crs:OGC:1.3:CRS84")).geometry.wkt == wkt


@pytest.mark.parametrize(
    "gml",
    [
        "<Point>",
        "<Arc/>",
        "<Point><pos>a b</pos></Point>",
        "<LineString><posList>1 2 3</posList></LineString>",
    ],
)
def test_anything_else_is_refused(gml):
    with pytest.raises(InputError):
        read_gml(gml)
