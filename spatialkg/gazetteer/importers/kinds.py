"""The kinds of entry, as imported files name them."""

from spatialkg.files.data import read_toml
from spatialkg.gazetteer.entry import Kind

__all__ = ["KIND_OF_FEATURE_CODE", "KIND_OF_WORD", "RADII_KM"]

_TABLE = read_toml(__package__, "kinds.toml")

KIND_OF_WORD = {
    word: Kind(kind) for kind, row in _TABLE.items() for word in (kind, Kind(kind).label, *row["words"])
}
KIND_OF_FEATURE_CODE = {code: Kind(kind) for kind, row in _TABLE.items() for code in row["geonames"]}
"""By class and code ("P.PPLC"), or by class alone."""
RADII_KM: dict[Kind, float | None] = {Kind(kind): row.get("radius_km") for kind, row in _TABLE.items()}
