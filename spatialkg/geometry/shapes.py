"""Geometries from WKT, WKB and GeoJSON, in any coordinate system."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any

import numpy as np
import shapely
from shapely.errors import ShapelyError
from shapely.geometry import shape as from_mapping

from spatialkg.errors import InputError
from spatialkg.files.limits import Limit

if TYPE_CHECKING:
    from pyproj import Transformer

__all__ = [
    "COLLECTIONS",
    "LONGITUDE_LATITUDE",
    "Drawing",
    "Shape",
    "in_system",
    "projected",
    "read_geojson",
    "read_wkt",
    "shape_of_geojson",
    "shape_of_wkb",
    "shape_of_wkt",
]

LONGITUDE_LATITUDE = "CRS84"

COLLECTIONS = Limit(100, "geometry collections", "a geometry")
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


@dataclass(frozen=True, slots=True)
class Drawing:
    """A geometry as it was written, of any kind, but in longitude and latitude if its system is known."""

    geometry: shapely.Geometry
    crs: str
    declared: str | None
    """The system, as the source named it."""

    def shape(self) -> Shape | None:
        """It, flattened and repaired; None if it is empty."""
        try:
            with np.errstate(all="ignore"):
                return _shape(self.geometry, self.crs)
        except ShapelyError as error:
            raise InputError(f"a geometry cannot be repaired ({str(error).strip()[:120]})") from None


def shape_of_wkt(literal: str) -> Shape | None:
    """The shape in a GeoSPARQL WKT literal or in PostGIS's EWKT; None if it is empty."""
    return read_wkt(literal).shape()


def read_wkt(literal: str) -> Drawing:
    """The geometry in such a literal. A blank one is the empty geometry."""
    match = _PREFIXED.fullmatch(literal)
    assert match
    if not match["wkt"].strip():
        return projected(None, None)
    COLLECTIONS.check(literal.upper().count("GEOMETRYCOLLECTION"))
    try:
        with np.errstate(all="ignore"):
            geometry = shapely.from_wkt(match["wkt"].strip(), on_invalid="raise")
    except (ShapelyError, NotImplementedError) as error:
        raise InputError(f"not a WKT geometry ({str(error).strip()[:120]})") from None
    # As a GeoSPARQL CRS, a system has its own order of axes: EPSG 4326 puts latitude first.
    return projected(geometry, match["iri"] or match["srid"], east_first=not match["iri"])


def shape_of_wkb(data: bytes, crs: str | None) -> Shape | None:
    """The shape in WKB, whose ``crs`` is an EPSG code or a definition in WKT; None if it is empty."""
    try:
        return _placed(shapely.from_wkb(data, on_invalid="fix"), crs or LONGITUDE_LATITUDE, crs).shape()
    except (ShapelyError, NotImplementedError) as error:
        raise InputError(f"not a geometry ({str(error).strip()[:120]})") from None


def shape_of_geojson(geometry: object, crs: str | None = None) -> Shape | None:
    """The shape of a GeoJSON geometry object; None if it is null or empty."""
    return read_geojson(geometry, crs).shape()


def read_geojson(geometry: object, crs: str | None = None) -> Drawing:
    """The geometry of such an object."""
    try:
        with np.errstate(all="ignore"):
            return projected(None if geometry is None else from_mapping(_packed(geometry)), crs)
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


def _packed(geometry: Any) -> Any:
    """A GeoJSON object with the rings of its polygons as arrays, which shapely reads many times as fast."""
    match geometry:
        case {"type": "Polygon", "coordinates": list(rings)}:
            return {**geometry, "coordinates": [np.array(ring, dtype=float) for ring in rings]}
        case {"type": "MultiPolygon", "coordinates": list(polygons)}:
            packed = [[np.array(ring, dtype=float) for ring in rings] for rings in polygons]
            return {**geometry, "coordinates": packed}
    return geometry


@lru_cache(32)
def _crs(name: str | None) -> str:
    code = re.split(r"[/:#]", name or LONGITUDE_LATITUDE)[-1]
    return f"EPSG:{code}" if code.isdecimal() else re.sub(r"\W", "", code)


def projected(geometry: shapely.Geometry | None, system: str | None, *, east_first: bool = True) -> Drawing:
    """A geometry in the system of this IRI, URN or EPSG code, whose own order of axes may be overridden."""
    return _placed(geometry, _crs(system), system, east_first)


def in_system(geometry: shapely.Geometry, system: str) -> shapely.Geometry:
    """A geometry of longitudes and latitudes in another system, with that system's order of axes."""
    if _crs(system) == LONGITUDE_LATITUDE:
        return geometry
    transformer = _transformer(_crs(system), False)
    moved = _moved(geometry, partial(transformer.transform, direction="INVERSE")) if transformer else None
    if moved is None:
        raise InputError(f"the geometry cannot be put in the system {system}")
    return moved


def _placed(
    geometry: shapely.Geometry | None, crs: str, declared: str | None, east_first: bool = True
) -> Drawing:
    if geometry is None:
        return Drawing(shapely.GeometryCollection(), LONGITUDE_LATITUDE, declared)
    if crs == LONGITUDE_LATITUDE or (crs == "EPSG:4326" and east_first):
        moved = geometry
    elif crs == "EPSG:4326":
        moved = _moved(geometry, lambda latitudes, longitudes: (longitudes, latitudes))
    else:
        transformer = _transformer(crs, east_first)
        moved = _moved(geometry, transformer.transform) if transformer else None
    return Drawing(geometry, crs, declared) if moved is None else Drawing(moved, LONGITUDE_LATITUDE, declared)


def _moved(geometry: shapely.Geometry, move: Callable[..., Any]) -> shapely.Geometry | None:
    """A geometry with new first and second coordinates, if they are all finite. Heights are kept."""
    moved = shapely.transform(
        geometry,
        lambda points: np.column_stack((*move(*points[:, :2].T.tolist()), points[:, 2:])),
        include_z=None,
    )
    return moved if np.isfinite(shapely.get_coordinates(moved)).all() else None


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
