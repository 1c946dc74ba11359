"""The GeoSPARQL terms that a store does not write, answered from those that it does.

A graph that uses one of them itself, such as one that FROM fetched, is taken at its word.
"""

from collections.abc import Iterator
from functools import cache

from pyoxigraph import NamedNode, Store

from spatialkg.ontology.terms import GEO, GEOF, GML, RDF, SF
from spatialkg.queries.sparql.parser import RDF_TYPE
from spatialkg.queries.sparql.tree import (
    Bind,
    Element,
    Filter,
    Group,
    Path,
    Pattern,
    Select,
    Union,
    Words,
    is_variable,
    mentioned,
    terms,
    transformed,
)

__all__ = ["DERIVED_TERMS", "GEOMETRY_DATATYPES", "in_stored_terms"]

GEOMETRY_DATATYPES = (GEO.wktLiteral, GEO.gmlLiteral, GEO.geoJSONLiteral)

_SYNONYMS = {
    str(GEO[name]): str(GEO[stored])
    for name, stored in {
        "ehEquals": "rcc8eq",  # Between regions, Egenhofer's relations are those of RCC8.
        "ehDisjoint": "rcc8dc",
        "ehMeet": "rcc8ec",
        "ehOverlap": "rcc8po",
        "ehCovers": "rcc8tppi",
        "ehCoveredBy": "rcc8tpp",
        "ehInside": "rcc8ntpp",
        "ehContains": "rcc8ntppi",
        "hasDefaultGeometry": "hasGeometry",
        "defaultGeometry": "hasGeometry",
        "hasSerialization": "asWKT",
    }.items()
}
_COMPUTED = {
    str(GEO[name]): str(GEOF[name])
    for name in (
        "asGeoJSON",
        "asGML",
        "dimension",
        "coordinateDimension",
        "spatialDimension",
        "isEmpty",
        "isSimple",
    )
}
"""Properties of a geometry that the function of the same name gives."""

_MULTIPLE = ("MultiPoint", "MultiLineString", "MultiPolygon", "GeometryCollection")
_SHAPES = ("Point", "LineString", "Polygon", *_MULTIPLE)
_SUPERCLASSES = {
    "Curve": ("LineString",),
    "Surface": ("Polygon",),
    "MultiCurve": ("MultiLineString",),
    "MultiSurface": ("MultiPolygon",),
}
_CLASSES: dict[str, tuple[list[NamedNode], tuple[str, ...]]] = {
    str(GEO.SpatialObject): ([GEO.Feature, GEO.Geometry], ()),
    **{
        str(vocabulary[name]): ([vocabulary[shape] for shape in shapes], shapes)
        for vocabulary, classes in {
            SF: {"GeometryCollection": _MULTIPLE, "Geometry": _SHAPES},
            GML: {"MultiGeometry": _MULTIPLE, "AbstractGeometry": _SHAPES},
        }.items()
        for name, shapes in ({shape: (shape,) for shape in _SHAPES} | _SUPERCLASSES | classes).items()
    },
}
"""For each class, its subclasses, and the kinds of WKT that make a geometry one of it."""

DERIVED_TERMS = frozenset({*_SYNONYMS, *_COMPUTED, *_CLASSES})


def in_stored_terms(select: Select, store: Store, fresh: Iterator[str]) -> Select:
    """A query that asks the same in the terms that the store has."""
    if terms(select).isdisjoint(DERIVED_TERMS):
        return select

    @cache
    def is_derived(term: str) -> bool:
        if term not in DERIVED_TERMS:
            return False
        node = NamedNode(term[1:-1])
        pattern = (None, RDF.type, node) if term in _CLASSES else (None, node, None)
        return next(store.quads_for_pattern(*pattern), None) is None

    def synonym(path: Path | str) -> Path | str:
        if isinstance(path, Path):
            return path if path.operator == "!" else Path(path.operator, tuple(map(synonym, path.parts)))
        return _SYNONYMS[path] if path in _SYNONYMS and is_derived(path) else path

    def defined(element: Element) -> Element:
        match element:
            case Pattern(subject, str(name), value) if name in _COMPUTED and is_derived(name):
                return _computed(subject, _COMPUTED[name], value, next(fresh))
            case Pattern(_, name, kind) if name == RDF_TYPE and kind in _CLASSES and is_derived(kind):
                return _instances(element, next(fresh))
            case Pattern(subject, path, value):
                return Pattern(subject, synonym(path), value)
        return element

    return transformed(select, defined)


def _computed(geometry: str, function: str, value: str, wkt: str) -> Group:
    call = ("(", function, "(", wkt, ")")
    is_new = is_variable(value) and value != geometry
    step = Bind(Words((*call, "AS", value, ")"))) if is_new else Filter(Words((*call, "=", value, ")")))
    return Group((Pattern(geometry, str(GEO.asWKT), wkt), step))


def _instances(pattern: Pattern, wkt: str) -> Group:
    subclasses, shapes = _CLASSES[pattern.object]
    ways = [Group((Pattern(pattern.subject, RDF_TYPE, str(subclass)),)) for subclass in subclasses]
    if shapes:
        start = f'"^\\\\s*(<[^>]*>)?\\\\s*({"|".join(shapes)})"'
        test = Filter(Words(("REGEX", "(", "STR", "(", wkt, ")", ",", start, ",", '"i"', ")")))
        ways.append(Group((Pattern(pattern.subject, str(GEO.asWKT), wkt), test)))
    # A constant subject leaves no variable, so a spare one that is never bound is projected.
    return Group((Select.of(mentioned(pattern) or [f"{wkt}x"], Union(tuple(ways)), distinct=True),))
