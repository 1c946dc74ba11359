"""Geometries from WKT and GeoJSON."""

import re
from dataclasses import dataclass, replace

import numpy as np
import shapely
from shapely.errors import ShapelyError
from shapely.geometry import shape as from_mapping

from spatialkg.errors import InputError
from spatialkg.files.limits import Limit
from spatialkg.kg.claims.claimset import Region

__all__ = ["LONGITUDE_LATITUDE", "Shape", "shape_of_geojson", "shape_of_wkt"]

LONGITUDE_LATITUDE = "CRS84"

_COLLECTIONS = Limit(100, "geometry collections", "a geometry")
_PREFIXED = re.compile(r"\s*(?:<(?P<iri>[^>]*)>|SRID=(?P<srid>\d+);)?(?P<wkt>.*)", re.DOTALL | re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Shape:
    """A valid, flat geometry whose parts all have one dimension. Only those of one ``crs`` compare."""

    geometry: shapely.Geometry
    crs: str = LONGITUDE_LATITUDE

    @property
    def dimension(self) -> int:
        """0 for points, 1 for lines and 2 for polygons."""
        return int(shapely.get_dimensions(self.geometry))

    def drawn_on(self, region: Region) -> Region:
        """``region`` with this geometry, if that is in degrees and the region is not the gazetteer's."""
        west, south, east, north = self.geometry.bounds
        on_earth = max(-west, east) <= 180 and max(-south, north) <= 90
        if self.crs != LONGITUDE_LATITUDE or not on_earth or region.gazref:
            return region
        inside = self.geometry.point_on_surface()
        wkt = shapely.to_wkt(self.geometry, rounding_precision=-1)
        return replace(region, wkt=wkt, lat=inside.y, lon=inside.x)


def shape_of_wkt(literal: str) -> Shape | None:
    """The shape in a GeoSPARQL WKT literal or in PostGIS's EWKT; None if it is empty."""
    match = _PREFIXED.fullmatch(literal)
    assert match
    if not match["wkt"].strip():
        return None
    _COLLECTIONS.check(literal.upper().count("GEOMETRYCOLLECTION"))
    try:
        with np.errstate(all="ignore"):
            geometry = shapely.from_wkt(match["wkt"].strip(), on_invalid="raise")
    except (ShapelyError, NotImplementedError) as error:
        raise InputError(f"not a WKT geometry ({str(error).strip()[:120]})") from None
    crs = _crs(match["iri"] or match["srid"])
    if match["iri"] and match["iri"].endswith("4326"):  # As a GeoSPARQL CRS, EPSG 4326 puts latitude first.
        geometry = shapely.transform(geometry, lambda points: points[:, ::-1])
    return _shape(geometry, crs)


def shape_of_geojson(geometry: object, crs: str | None = None) -> Shape | None:
    """The shape of a GeoJSON geometry object; None if it is null or empty."""
    if geometry is None:
        return None
    try:
        with np.errstate(all="ignore"):
            return _shape(from_mapping(geometry), _crs(crs))
    except (
        ShapelyError,
        ValueError,
        TypeError,
        LookupError,
        AttributeError,
        OverflowError,
        RecursionError,
    ) as error:
        raise InputError(f"not a GeoJSON geometry ({str(error).strip()[:120]})") from None


def _crs(name: str | None) -> str:
    code = re.split(r"[/:#]", name or LONGITUDE_LATITUDE)[-1]
    return LONGITUDE_LATITUDE if code == "4326" else code


def _shape(geometry: shapely.Geometry, crs: str) -> Shape | None:
    if not (np.abs(shapely.get_coordinates(geometry)) < 1e15).all():
        raise InputError("a coordinate is not a finite number of ordinary size")
    geometry = shapely.force_2d(geometry)
    if geometry.geom_type == "GeometryCollection":
        highest = shapely.get_dimensions(geometry)
        parts = [_shape(part, crs) for part in geometry.geoms if shapely.get_dimensions(part) == highest]
        geometry = shapely.union_all([part.geometry for part in parts if part])
    if not geometry.is_valid:
        geometry = shapely.make_valid(geometry, method="structure", keep_collapsed=False)
    return None if geometry.is_empty else Shape(geometry, crs)
