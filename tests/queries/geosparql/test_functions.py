import pytest

from spatialkg.errors import InputError
from spatialkg.queries.evaluate import evaluate

SHAPES = {
    "origin": "POINT(0 0)",
    "east": "<http://www.opengis.net/def/crs/OGC/1.3/CRS84> POINT(179.5 0)",
    "west": "POINT(-179.5 0)",
    "oslo": "POINT(10.75 59.91)",
    "square": "POLYGON((1 -1, 3 -1, 3 1, 1 1, 1 -1))",
    "line": "LINESTRING(0 0, 2 0)",
    "inner": "POLYGON((1.5 -0.5, 2 -0.5, 2 0, 1.5 -0.5))",
    "corner": "POLYGON((1 -1, 2 -1, 2 0, 1 -1))",
    "swapped": "<http://www.opengis.net/def/crs/EPSG/0/4326> POINT(59.91 10.75)",
    "mixed": "GEOMETRYCOLLECTION(POINT(5 5), POLYGON((0 0, 1 0, 1 1, 0 0)))",
    "high": "LINESTRING Z(0 0 4, 1 1 9)",
    "other": "<http://www.opengis.net/def/crs/EPSG/0/99999999> POINT(1 1)",
}
DEGREE = 111_319.49  # Of the equator, in metres.


@pytest.fixture
def value(sample):
    def of(expression):
        shapes = " ".join(f'BIND ("{wkt}"^^geo:wktLiteral AS ?{name})' for name, wkt in SHAPES.items())
        return evaluate(sample, f"SELECT ({expression} AS ?value) {{ {shapes} }}")[0].value

    return of


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("geof:distance(?origin, ?square, uom:metre)", DEGREE),
        ("geof:distance(?east, ?west, unit:KiloM)", DEGREE / 1000),
        ("geof:distance('POINT(0 60)', 'MULTIPOINT((1.5 60),(0 61))', uom:metre)", 83_698),
        ("geof:distance(?origin, ?square, uom:degree)", 1),
        ("geof:area('POLYGON((-180 -90, 180 -90, 180 90, -180 90, -180 -90))', unit:KiloM2)", 510_065_622),
        ("geof:metricPerimeter(?square)", 4 * DEGREE + 4 * 110_574),
        ("geof:metricArea(geof:metricBuffer(?oslo, 1000))", 3_136_548),
        ("geof:metricDistance(?line, ?square)", 0),
        ("geof:metricLength(geof:intersection(?line, ?square))", DEGREE),
        ("geof:maxX(geof:union(?origin, ?square))", 3),
        ("geof:maxX(geof:difference(?line, ?square))", 1),
        ("geof:maxX(geof:buffer(?origin, 111319.49, uom:metre))", 1),
        ("geof:metricLength(geof:boundary(geof:metricBuffer(?oslo, 1000)))", 6283),
    ],
)
def test_measures_are_geodesic(value, expression, expected):
    assert value(expression) == pytest.approx(expected, rel=1e-3)


def test_the_engines_relations_take_constructed_shapes(value):
    assert value("geof:sfIntersects(?square, geof:metricBuffer(?origin, 112000))") is True
    assert value("geof:sfIntersects(?square, geof:metricBuffer(?origin, 110000))") is False


@pytest.mark.parametrize("call", ["distance(?origin, ?oslo, uom:pint)", "minX(?other)", "minX(1)", "minX()"])
def test_unfit_arguments_leave_the_result_unbound(value, call):
    assert value(f"geof:{call}") is None


@pytest.mark.parametrize(
    ("first", "second", "relations"),
    [
        ("inner", "square", {"ehInside", "rcc8ntpp"}),
        ("square", "inner", {"ehContains", "rcc8ntppi"}),
        ("corner", "square", {"ehCoveredBy", "rcc8tpp"}),
        ("square", "corner", {"ehCovers", "rcc8tppi"}),
        ("square", "square", {"ehEquals", "rcc8eq"}),
        ("inner", "corner", {"ehCoveredBy", "rcc8tpp"}),
        ("oslo", "swapped", {"ehEquals"}),
        ("oslo", "square", {"ehDisjoint"}),
    ],
)
def test_one_relation_of_each_family_holds(value, first, second, relations):
    names = [
        f"eh{name}"
        for name in ["Equals", "Disjoint", "Meet", "Overlap", "Covers", "CoveredBy", "Inside", "Contains"]
    ]
    names += [f"rcc8{name}" for name in ["eq", "dc", "ec", "po", "tppi", "tpp", "ntpp", "ntppi"]]
    assert {name for name in names if value(f"geof:{name}(?{first}, ?{second})")} == relations


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        ("getSRID(?swapped)", "http://www.opengis.net/def/crs/EPSG/0/4326"),
        ("getSRID(?oslo)", "http://www.opengis.net/def/crs/OGC/1.3/CRS84"),
        ("asWKT(?swapped)", "POINT (10.75 59.91)"),
        (
            "transform(?oslo, <urn:ogc:def:crs:EPSG::4326>)",
            "<urn:ogc:def:crs:EPSG::4326> POINT (59.91 10.75)",
        ),
        ("asWKT(geof:transform(?oslo, <urn:ogc:def:crs:EPSG::25832>))", "POINT (10.75 59.91)"),
        ("sfEquals(?mixed, geof:asGML(?mixed))", True),
        ("sfEquals(?square, geof:asGeoJSON(?square))", True),
        ("sfIntersects(?mixed, 'POINT(5 5)')", True),
        ("sfEquals(''^^geo:gmlLiteral, 'POINT EMPTY')", True),
        ("relate(?square, ?line, 'T********')", True),
        ("numGeometries(?mixed)", 2),
        ("geometryN(?mixed, 1)", "POINT (5 5)"),
        ("geometryType(?line)", "http://www.opengis.net/ont/sf#LineString"),
        ("dimension(?mixed)", 2),
        ("spatialDimension(?high)", 3),
        ("coordinateDimension(?line)", 2),
        ("is3D(?high)", True),
        ("isMeasured(?high)", False),
        ("isEmpty(?high)", False),
        ("isSimple('LINESTRING(0 0, 1 1, 1 0, 0 1)')", False),
        ("maxZ(?high)", 9),
        ("maxZ(?line)", None),
        ("centroid(?square)", "POINT (2 0)"),
        ("aggCentroid(?square)", "POINT (2 0)"),
    ],
)
def test_functions_read_every_serialisation_and_system(value, call, expected):
    assert value(f"geof:{call}") == expected


def test_an_aggregate_sees_its_whole_group(sample):
    query = "SELECT (geof:aggUnion(?g) AS ?all) { VALUES ?g { 'LINESTRING(0 0, 1 0)' 'POINT(2 2)' } }"
    assert evaluate(sample, query)[0].all == "GEOMETRYCOLLECTION (POINT (2 2), LINESTRING (0 0, 1 0))"


def test_a_misspelt_function_is_an_error_with_the_nearest(value):
    with pytest.raises(InputError, match="no function geof:within; did you mean geof:sfWithin"):
        value("geof:within(?oslo, ?square)")
