"""Geometries from WKT, WKB and GeoJSON, in any coordinate system."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np
import shapely
from shapely.errors import ShapelyError
from shapely.geometry import shape as from_mapping

from spatialkg.errors import InputError
from spatialkg.files.limits import Limit

if TYPE_CHECKING:
    from pyproj import Transformer

__all__ = ["LONGITUDE_LATITUDE", "Shape", "shape_of_geojson", "shape_of_wkb", "shape_of_wkt"]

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

    @property
    def on_earth(self) -> bool:
        """Whether it is in degrees of longitude and latitude."""
        west, south, east, north = self.geometry.bounds
        return self.crs == LONGITUDE_LATITUDE and max(-west, east) <= 180.001 and max(-south, north) <= 90.001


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
    # As a GeoSPARQL CRS, a system has its own order of axes: EPSG 4326 puts latitude first.
    return _placed(geometry, _crs(match["iri"] or match["srid"]), east_first=not match["iri"])


def shape_of_wkb(data: bytes, crs: str | None) -> Shape | None:
    """The shape in WKB, whose ``crs`` is an EPSG code or a definition in WKT; None if it is empty."""
    try:
        return _placed(shapely.from_wkb(data, on_invalid="fix"), crs or LONGITUDE_LATITUDE)
    except (ShapelyError, NotImplementedError) as error:
        raise InputError(f"not a geometry ({str(error).strip()[:120]})") from None


def shape_of_geojson(geometry: object, crs: str | None = None) -> Shape | None:
    """The shape of a GeoJSON geometry object; None if it is null or empty."""
    if geometry is None:
        return None
    try:
        with np.errstate(all="ignore"):
            return _placed(from_mapping(geometry), _crs(crs))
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
    return f"EPSG:{code}" if code.isdecimal() else re.sub(r"\W", "", code)


def _placed(geometry: shapely.Geometry | None, crs: str, *, east_first: bool = True) -> Shape | None:
    """The shape of a geometry in any system: in longitude and latitude, if the system is known."""
    if geometry is None:
        return None
    if crs in (LONGITUDE_LATITUDE, "EPSG:4326"):
        swapped = crs != LONGITUDE_LATITUDE and not east_first
        turned = shapely.transform(geometry, lambda points: points[:, ::-1]) if swapped else geometry
        return _shape(turned, LONGITUDE_LATITUDE)
    if transformer := _transformer(crs, east_first):
        moved = shapely.transform(geometry, lambda xy: np.column_stack(transformer.transform(*xy.T.tolist())))
        if np.isfinite(shapely.get_coordinates(moved)).all():
            return _shape(moved, LONGITUDE_LATITUDE)
    return _shape(geometry, crs)


@lru_cache(32)
def _transformer(crs: str, east_first: bool) -> "Transformer | None":
    from pyproj import Transformer
    from pyproj.exceptions import ProjError

    if not crs.startswith("EPSG:") and "[" not in crs:  # PROJ would take a bare word for a near name.
        return None
    try:
        return Transformer.from_crs(crs, "OGC:CRS84", always_xy=east_first)
    except (ProjError, UnicodeError):
        return None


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
