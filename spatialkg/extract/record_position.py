"""The position that the columns of a record give it."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from spatialkg.extract.coordinates import parse_coordinates
from spatialkg.files.headers import header_key, header_words
from spatialkg.files.tables import is_missing, parse_number

__all__ = ["RecordPosition", "record_position", "unread_coordinates"]

_LATITUDE = frozenset({"lat", "latitude", "decimallatitude"})
_LONGITUDE = frozenset({"lon", "lng", "long", "longitude", "decimallongitude"})
_PAIR = frozenset(
    {"coordinates", "coords", "latlon", "latlong", "latlng", "gps", "position", "geometry", "wkt"}
)
_UNCERTAINTY = frozenset({"coordinateuncertaintyinmeters", "uncertaintym", "accuracym", "gpsaccuracy"})
_WKT_POINT = re.compile(r"POINT ?\((\S+) (\S+)\)", re.I)
_TWO_NUMBERS = re.compile(r"(POINT ?)?\(?[NS]? ?[-+]?\d[\d.]*+[^\d.]+\d", re.I)
_USUAL_UNCERTAINTY_M = 100.0


class RecordPosition(NamedTuple):
    """A point in WGS 84, and the radius about it."""

    lat: float
    lon: float
    uncertainty_m: float


def record_position(columns: Iterable[tuple[str, str]]) -> RecordPosition | None:
    """The point in a latitude and a longitude column, or in one column of both.

    None if there is none, if there are several, if it is off the globe, or if it is the stopgap 0, 0.

    >>> record_position([("decimalLatitude", "-0,1"), ("decimalLongitude", "34.76")])
    RecordPosition(lat=-0.1, lon=34.76, uncertainty_m=100.0)
    """
    if not (cells := dict(columns)):
        return None
    lat, lon, pair = _coordinate_cells(cells)
    if wkt := None if lat or lon else _WKT_POINT.fullmatch(pair):
        lon, lat = wkt.groups()
    north, east = parse_number(lat), parse_number(lon)
    if north is None or east is None:
        written = f"{lat} {lon}" if lat and lon else pair
        if not (read := written and parse_coordinates(written[:200])) or read.lat is None or read.lon is None:
            return None
        north, east = read.lat, read.lon
    if abs(north) > 90 or abs(east) > 180 or north == east == 0:
        return None
    radius = parse_number(_cell(cells, _UNCERTAINTY)) or 0
    return RecordPosition(north, east, radius if radius > 0 else _USUAL_UNCERTAINTY_M)


def unread_coordinates(columns: Iterable[tuple[str, str]]) -> str | None:
    """What a record gives as its coordinates, if that is no point. Empty cells and 0, 0 give nothing.

    >>> unread_coordinates([("lat", "145.7"), ("lon", "4.8")])
    '145.7, 4.8'
    """
    cells = dict(columns)
    lat, lon, pair = ("" if is_missing(cell) else cell for cell in _coordinate_cells(cells))
    # A "position" may be a job, and a "geometry" a polygon.
    written = f"{lat}, {lon}" if lat or lon else pair if _TWO_NUMBERS.match(pair) else ""
    return written if written.strip("0., ") and not record_position(cells.items()) else None


def _coordinate_cells(cells: Mapping[str, str]) -> list[str]:
    return [_cell(cells, names) for names in (_LATITUDE, _LONGITUDE, _PAIR)]


def _cell(cells: Mapping[str, str], names: frozenset[str]) -> str:
    """The cell under one of ``names``, or else under the one header that ends in one: "site_lat"."""
    exact = [cell for header, cell in cells.items() if header_key(header) in names]
    ending = [cell for header, cell in cells.items() if names.intersection(header_words(header)[-1:])]
    return exact[0] if exact else ending[0] if len(ending) == 1 else ""
