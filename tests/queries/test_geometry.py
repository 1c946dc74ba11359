import pytest

from spatialkg.queries.endpoint.description import BUILT_IN_FUNCTIONS
from spatialkg.queries.evaluate import evaluate

SHAPES = {
    "origin": "POINT(0 0)",
    "east": "<http://www.opengis.net/def/crs/OGC/1.3/CRS84> POINT(179.5 0)",
    "west": "POINT(-179.5 0)",
    "oslo": "POINT(10.75 59.91)",
    "square": "POLYGON((1 -1, 3 -1, 3 1, 1 1, 1 -1))",
    "line": "LINESTRING(0 0, 2 0)",
    "other": "<http://www.opengis.net/def/crs/EPSG/0/27700> POINT(1 1)",
}
DEGREE = 111_319.49  # Of the equator, in metres.


@pytest.fixture
def value(sample):
    def of(expression):
        shapes = " ".join(f'BIND ("{wkt}"^^geo:wktLiteral AS ?{name})' for name, wkt in SHAPES.items())
        prefixes = (
            "PREFIX uom: <http://www.opengis.net/def/uom/OGC/1.0/> PREFIX unit: <http://qudt.org/vocab/unit/>"
        )
        return evaluate(sample, f"{prefixes} SELECT ({expression} AS ?value) {{ {shapes} }}")[0].value

    return of


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("geof:distance(?origin, ?square, uom:metre)", DEGREE),
        ("geof:distance(?east, ?west, unit:KiloM)", DEGREE / 1000),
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


def test_the_engine_has_the_functions_that_the_service_description_lists(value):
    for function in BUILT_IN_FUNCTIONS:
        arguments = ["?square", "?square, ?line", "?square, ?line, 'T********'"]
        assert value(f"COALESCE({', '.join(f'{function}({each})' for each in arguments)})") is not None
