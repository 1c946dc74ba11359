import json
from itertools import permutations

import pytest
import rdflib
import shapely
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from spatialkg.errors import InputError
from spatialkg.reason import Constraint, Network, rcc

PREFIXES = """@prefix : <http://example.org/> . @prefix geo: <http://www.opengis.net/ont/geosparql#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix neo: <http://geovocab.org/spatial#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
"""
SQUARE = "POLYGON((0 0, 4 0, 4 4, 0 4, 0 0))"


def drawn(name, wkt, predicate="geo:hasGeometry"):
    return f':{name} {predicate} [ geo:asWKT "{wkt}"^^geo:wktLiteral ] .\n'


def consistent(claims):
    number = {}
    ends = [[number.setdefault(r, len(number)) for r in (a.subject, a.object)] for a in claims.assertions]
    labels = (a.relations for a in claims.assertions)
    return Network(
        len(number), [Constraint(*pair, label) for pair, label in zip(ends, labels, strict=True)]
    ).is_consistent()


@pytest.mark.parametrize(
    ("name", "syntax"),
    [
        ("a.ttl", "turtle"),
        ("a.nt", "nt"),
        ("a.trig", "trig"),
        ("a.rdf", "xml"),
        ("a.jsonld", "json-ld"),
        ("a.owl", "turtle"),
    ],
)
def test_every_syntax_gives_the_same_claims(read, triples, name, syntax):
    graph = rdflib.Graph().parse(
        data=PREFIXES + ':a geo:ehCovers :b; rdfs:label "Aé"@en, "Ah"@de . :b neo:DR :c .'
    )
    content = "\ufeff" + graph.serialize(format=syntax).replace("\n", "\r\n")
    assert triples(read(name, content)) == [("Aé", "TPPI", "b"), ("b", "DC EC", "c")]


def test_a_quote_is_the_triple_with_the_files_prefixes(read):
    (claim,) = read("a.ttl", PREFIXES + ":in rdfs:subPropertyOf geo:sfWithin . :a :in :b .").assertions
    assert (claim.quote, claim.subject.iri, claim.relations) == (
        ":a :in :b",
        "http://example.org/a",
        rcc.PART,
    )


def test_blank_nodes_and_relative_iris_read_the_same_each_time(read):
    content = PREFIXES + "[] geo:sfWithin <#park> . [] geo:sfWithin <#park> ."
    claims = read("a.ttl", content)
    assert claims == read("a.ttl", content)
    assert len({claim.subject for claim in claims.assertions}) == 2


def test_a_geonames_iri_is_the_gazetteers_place(read):
    (claim,) = read("a.ttl", PREFIXES + ":a geo:sfWithin <http://sws.geonames.org/192950> .").assertions
    assert (claim.object.label, claim.object.gazref) == ("Kenya", "geonames:192950")


def test_same_as_equates_described_places_and_makes_no_place_of_an_alias(read, triples):
    content = ":a geo:sfTouches :b; owl:sameAs :c, :alias . :c geo:sfTouches :d . :ann owl:sameAs :anne ."
    claims = read("a.ttl", PREFIXES + content)
    assert triples(claims) == [("a", "EC", "b"), ("c", "EC", "d"), ("a", "EQ", "c")]
    assert [each.second.iri.rpartition("/")[2] for each in claims.identities] == ["alias", "anne"]


def test_a_feature_is_its_default_geometry_and_epsg_4326_puts_latitude_first(read, triples):
    content = drawn("a", SQUARE, "geo:hasDefaultGeometry") + drawn("a", "POLYGON((50 0, 51 0, 51 1, 50 0))")
    content += drawn("b", "<http://www.opengis.net/def/crs/EPSG/0/4326> POLYGON((0 4, 0 9, 1 9, 1 4, 0 4))")
    claims = read("a.ttl", PREFIXES + content + drawn("b", "POINT(5 0.5)") + drawn("c", "POLYGON EMPTY"))
    assert triples(claims, measured=True) == [("a", "EC", "b")]
    assert shapely.from_wkt(claims.regions[1].wkt).bounds == (4, 0, 9, 1)


@pytest.mark.parametrize(
    ("wkt", "relation", "true"),
    [
        ("POINT(9 9)", "sfWithin", False),
        ("POINT(1 1)", "sfDisjoint", False),
        ("POINT(9 9)", "sfTouches", True),  # The point may stand for a town that reaches the square.
        ("LINESTRING(8 8, 9 9)", "sfCrosses", False),
        ("LINESTRING(1 1, 9 9)", "sfWithin", False),
        ("LINESTRING(1 1, 9 9)", "sfCrosses", True),
    ],
)
def test_points_and_lines_are_tested_against_polygons(read, wkt, relation, true):
    claims = read("a.ttl", PREFIXES + drawn("a", SQUARE) + drawn("x", wkt) + f":x geo:{relation} :a .")
    assert consistent(claims) is true


PREDICATES = ["equals", "disjoint", "intersects", "touches", "within", "contains", "overlaps", "crosses"]
POINT = st.tuples(st.integers(0, 3), st.integers(0, 3))
ENDS = st.tuples(POINT, POINT).filter(lambda ends: ends[0] != ends[1])
GEOMETRY = st.one_of(
    POINT.map(shapely.Point),
    st.tuples(POINT, POINT).map(shapely.MultiPoint),
    ENDS.map(shapely.LineString),
    ENDS.map(lambda ends: shapely.MultiPoint(ends).envelope).filter(lambda envelope: envelope.area > 0),
)


@settings(
    derandomize=True,
    max_examples=250,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.lists(GEOMETRY, min_size=3, max_size=8))
def test_whatever_is_true_of_points_lines_and_polygons_is_consistent(read, geometries):
    content = "".join(drawn(f"g{i}", geometry.wkt) for i, geometry in enumerate(geometries))
    for (i, a), (j, b) in permutations(enumerate(geometries), 2):
        content += "".join(
            f":g{i} geo:sf{name.title()} :g{j} .\n" for name in PREDICATES if getattr(a, name)(b)
        )
    assert consistent(read("a.ttl", PREFIXES + content))


XML = """<?xml version="1.0"?><!DOCTYPE rdf:RDF [{}]>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:geo="http://www.opengis.net/ont/geosparql#">
<rdf:Description rdf:about="&x;a"><geo:sfTouches rdf:resource="&x;b"/></rdf:Description></rdf:RDF>"""


def test_an_xml_entity_may_abbreviate_a_namespace(read, triples):
    assert triples(read("a.rdf", XML.format('<!ENTITY x "http://example.org/">'))) == [("a", "EC", "b")]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.rdf", XML.format('<!ENTITY y "aaaa"><!ENTITY x "&y;&y;">'), "a.rdf:1: an XML entity"),
        ("a.rdf", XML.format('<!ENTITY x SYSTEM "other.txt">'), "an XML entity"),
        ("a.ttl", PREFIXES + ":a geo:sfWithin .", "a.ttl:4: not valid Turtle"),
        ("a.ttl", PREFIXES + drawn("a", "POLYGON((0 0, 1 1))"), "not a WKT geometry"),
        ("a.ttl", PREFIXES + drawn("a", "GEOMETRYCOLLECTION(" * 9999), "at most 100 geometry collections"),
        ("a.jsonld", '{"@id": "x", "a:b": ' * 5000 + "1" + "}" * 5000, "at most 100 levels of nesting"),
        ("a.jsonld", json.dumps({"@context": {f"t{n}": f"t{n + 1}:x" for n in range(9999)}}), "100 levels"),
        ("a.ttl", PREFIXES + ":a :p " + "<<( :a :p " * 9999, "at most 100 levels of nesting"),
    ],
    ids=range(8),
)
def test_a_bad_file_is_refused_with_its_cause(read, name, content, cause):
    with pytest.raises(InputError, match=cause):
        read(name, content)
