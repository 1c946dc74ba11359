"""Geometry literals: WKT, GML and GeoJSON, in any coordinate system that PROJ knows."""

import json
from functools import lru_cache

import shapely
from pyoxigraph import Literal

from spatialkg.errors import InputError
from spatialkg.geometry.shapes import LONGITUDE_LATITUDE, Drawing, read_geojson, read_wkt
from spatialkg.ontology.terms import GEO, XSD

__all__ = ["CRS84", "drawing_of", "geometry_of", "wkt_literal"]

CRS84 = "http://www.opengis.net/def/crs/OGC/1.3/CRS84"


@lru_cache(maxsize=256)
def drawing_of(literal: Literal) -> Drawing:
    """A literal's geometry as it was written, but in longitude and latitude. Plain text is read as WKT.

    Raises:
        InputError: It is no geometry, or its coordinate system is not known.
    """
    if literal.datatype in (GEO.wktLiteral, XSD.string):
        drawing = read_wkt(literal.value)
    elif literal.datatype == GEO.gmlLiteral:
        from spatialkg.geometry.gml import read_gml

        drawing = read_gml(literal.value)
    elif literal.datatype == GEO.geoJSONLiteral:
        try:
            drawing = read_geojson(json.loads(literal.value.strip() or "null"))
        except (ValueError, RecursionError) as error:
            raise InputError(f"not a GeoJSON geometry ({error})") from None
    else:
        raise InputError("not a geometry: its datatype must be geo:wktLiteral, gmlLiteral or geoJSONLiteral")
    if drawing.crs != LONGITUDE_LATITUDE:
        raise InputError(f"in a coordinate system that is not known, or outside its area: {drawing.crs}")
    return drawing


@lru_cache(maxsize=1 << 15)
def geometry_of(literal: Literal) -> shapely.Geometry:
    """The same, made valid and indexed for tests against many others."""
    geometry = drawing_of(literal).geometry
    if not isinstance(geometry, shapely.Point):
        geometry = geometry if geometry.is_valid else shapely.make_valid(geometry, method="structure")
        shapely.prepare(geometry)
    return geometry


def wkt_literal(geometry: shapely.Geometry, system: str = CRS84) -> Literal:
    """A geometry as WKT, to a centimetre if it is in degrees."""
    prefix = "" if system == CRS84 else f"<{system}> "
    return Literal(prefix + shapely.to_wkt(geometry, rounding_precision=7), datatype=GEO.wktLiteral)
