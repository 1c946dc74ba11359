"""The simple features of GML 2 and 3: points, lines and polygons with straight edges, and collections."""

from collections.abc import Iterator

import numpy as np
import shapely
from lxml import etree
from shapely.errors import ShapelyError

from spatialkg.errors import InputError
from spatialkg.files.xml import Element, add, new_root, parse_xml
from spatialkg.geometry.shapes import COLLECTIONS, Drawing, projected

__all__ = ["read_gml", "to_gml"]

_NAMESPACE = "http://www.opengis.net/gml/3.2"
_LINES = frozenset({"LineString", "LinearRing", "LineStringSegment"})
_POLYGONS = frozenset({"Polygon", "PolygonPatch", "Triangle", "Rectangle"})
_CHAINS = frozenset({"Curve", "CompositeCurve", "Ring"})
_COLLECTIONS = {
    **dict.fromkeys(("MultiPoint",), shapely.MultiPoint),
    **dict.fromkeys(("MultiCurve", "MultiLineString"), shapely.MultiLineString),
    **dict.fromkeys(("MultiSurface", "MultiPolygon", "Surface", "CompositeSurface"), shapely.MultiPolygon),
    **dict.fromkeys(("MultiGeometry",), shapely.GeometryCollection),
}
_WRITTEN = {
    "MultiPoint": ("MultiPoint", "pointMember"),
    "MultiLineString": ("MultiCurve", "curveMember"),
    "MultiPolygon": ("MultiSurface", "surfaceMember"),
    "GeometryCollection": ("MultiGeometry", "geometryMember"),
}


def read_gml(literal: str) -> Drawing:
    """The geometry of a GML literal. A blank literal is the empty geometry.

    >>> read_gml('<Point srsName="urn:ogc:def:crs:EPSG::4326"><pos>60 10</pos></Point>').geometry.wkt
    'POINT (10 60)'
    """
    if not literal.strip():
        return projected(shapely.GeometryCollection(), None)
    root = parse_xml(literal.encode())
    COLLECTIONS.check(max(sum(1 for _ in each.iterancestors()) for each in root.iter()) / 2)
    try:
        geometry = _geometry(root)
    except (ShapelyError, ValueError, TypeError, IndexError) as error:
        raise InputError(f"not a GML geometry ({str(error).strip()[:120]})") from None
    system = root.get("srsName")
    # GML 2's names, "EPSG:4326" and "epsg.xml#4326", put longitude first. URNs and IRIs follow EPSG.
    return projected(geometry, system, east_first=not system or system.startswith("EPSG:") or "#" in system)


def _name(element: Element) -> str:
    return str(etree.QName(element).localname)


def _members(element: Element) -> Iterator[shapely.Geometry]:
    for holder in element:
        if _name(holder) not in ("boundedBy", "metaDataProperty"):
            yield from map(_geometry, holder)


def _geometry(element: Element) -> shapely.Geometry:
    name = _name(element)
    if name == "Point":
        return shapely.Point(*_positions(element))
    if name in _LINES:
        return shapely.LineString(_positions(element))
    if name in _CHAINS:
        return shapely.LineString([position for part in _members(element) for position in part.coords])
    if name in _POLYGONS:
        rings = [ring.coords for ring in _members(element)]
        return shapely.Polygon(rings[0], rings[1:]) if rings else shapely.Polygon()
    if name in ("Envelope", "Box"):
        lower, upper = _positions(element)
        return shapely.box(*lower[:2], *upper[:2])
    if name in _COLLECTIONS:
        return _COLLECTIONS[name](shapely.get_parts(list(_members(element))).tolist())
    raise ValueError(f"{name} is not read: only points, straight lines and polygons are")


def _positions(element: Element) -> list[list[float]]:
    found: list[list[float]] = []
    for child in element:
        name, text = _name(child), child.text or ""
        if name == "coordinates":
            tuples = text.replace(child.get("ts", " "), " ").split()
            found += [list(map(float, each.split(child.get("cs", ",")))) for each in tuples]
        elif name == "posList":
            sizes = (each.get("srsDimension") for each in (child, *child.iterancestors()))
            size = int(next(filter(None, sizes), 2))
            found += np.array(text.split(), dtype=float).reshape(-1, size).tolist()
        elif name in ("pos", "lowerCorner", "upperCorner") and text.strip():
            found.append(list(map(float, text.split())))
    return found


def to_gml(geometry: shapely.Geometry, system: str) -> str:
    """A geometry as GML 3.2, in two dimensions."""
    element = _write(new_root("geometry", _NAMESPACE), geometry)
    element.set("srsName", system)
    return str(etree.tostring(element, encoding="unicode"))


def _write(parent: Element, geometry: shapely.Geometry) -> Element:
    kind = geometry.geom_type
    if kind in _WRITTEN:
        name, member = _WRITTEN[kind]
        element = add(parent, name)
        for part in geometry.geoms:
            _write(add(element, member), part)
    elif kind == "Polygon":
        element = add(parent, kind)
        for number, ring in enumerate(shapely.get_rings(geometry)):
            _write(add(element, "interior" if number else "exterior"), ring)
    else:
        element = add(parent, kind)
        numbers = shapely.get_coordinates(geometry).ravel().tolist()
        add(element, "pos" if kind == "Point" else "posList", " ".join(map(repr, numbers)))
    return element
