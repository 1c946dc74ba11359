"""GeoNames dumps (``allCountries``, ``KE``, ``cities500``), as text or zipped, streamed."""

import math
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import BinaryIO, cast

from spatialkg.errors import InputError
from spatialkg.files.text import read_lines
from spatialkg.gazetteer.entry import SETTLEMENTS, Kind, NameKind, Trait
from spatialkg.gazetteer.importers.division_index import DivisionIndex
from spatialkg.gazetteer.importers.kinds import KIND_OF_FEATURE_CODE, RADII_KM
from spatialkg.gazetteer.importers.twins import Twins
from spatialkg.gazetteer.writer import Record, checked_point

__all__ = ["alternate_name", "is_dump", "prominence", "read_dump"]

_COLUMNS = 19
_FIRST_ROW = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*(?:geonameid\t[^\n]*\n\s*)?\d+\t(?:[^\t\n]*\t){17}", re.IGNORECASE
)
_HEAD_BYTES = 50_000
_POSTAL_COLUMNS = 12
_POSTAL_ROW = re.compile(rb"(?:\xef\xbb\xbf)?[A-Z]{2}\t(?:[^\t\n]*\t){8}-?[\d.]+\t-?[\d.]+\t\d?\r?\n")
_OTHER_FILES = re.compile(
    r"admin\w*Codes?\w*|alternateNames[\w-]*|countryInfo|deletes-[\d-]+|featureCodes_\w+|hierarchy"
    r"|iso-languagecodes|shapes_\w+|timeZones|userTags",
    re.IGNORECASE,
)
_SUPPORTED = (
    "only its tables of places can be imported: allCountries, a country's (KE), no-country and cities500"
)
_FORMER = re.compile(r"ADM\wH|PCLH|RGNH")
"""The feature codes of divisions that no longer exist, and so may reach beyond today's."""


def is_dump(path: Path) -> bool:
    """Whether a file is a zip archive, or starts like GeoNames' ``geoname`` table.

    Raises ``InputError`` for GeoNames' other files.
    """
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES)
    if _FIRST_ROW.match(head):
        return True
    if _OTHER_FILES.fullmatch(path.stem) and path.suffix.lower() in (".txt", ".zip"):
        raise InputError(f"GeoNames' {path.stem} is not supported: {_SUPPORTED}", path)
    return path.suffix.lower() == ".zip" or _POSTAL_ROW.match(head) is not None


def prominence(population: int, alternate_names: int) -> float:
    """How well a place is known. A name in many languages is a sign of fame that population misses."""
    return math.log10(max(population, 400)) + 0.4 * (math.log10(1 + alternate_names) - 1)


def alternate_name(name: str) -> tuple[str, NameKind] | None:
    """One of GeoNames' alternate names with its kind; None for a machine transliteration or a stub."""
    if name.isascii() and name.isupper() and len(name) <= 4:
        return name, NameKind.CODE
    return None if name.isascii() and (name.islower() or len(name) < 3) else (name, NameKind.ALTERNATE)


def read_dump(path: Path, divisions: DivisionIndex, twins: Twins) -> Iterator[Record]:
    """A record for each row. For a place that the snapshot has, only the names are taken."""
    for number, line in _lines(path):
        if line.strip() and not line.lower().startswith("geonameid\t"):
            cells = line.rstrip("\n").split("\t")
            try:
                record = _record(cells, divisions)
            except InputError as error:
                raise InputError(error.cause, path, number) from None
            twins.adopt(record)
            yield record


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    try:
        with ExitStack() as stack:
            file: BinaryIO = stack.enter_context(path.open("rb"))
            if path.suffix.lower() == ".zip":
                archive = stack.enter_context(zipfile.ZipFile(file))
                names = [
                    name
                    for name in archive.namelist()
                    if re.fullmatch(r"(?!readme|__macosx).*\.txt", name.lower())
                ]
                if len(names) != 1:
                    raise InputError(f"a GeoNames archive holds one table, not {len(names)}", path)
                file = cast(BinaryIO, stack.enter_context(archive.open(names[0])))
            yield from enumerate(read_lines(file, path), 1)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InputError(f"not a readable zip archive: {error}", path) from None


def _record(cells: list[str], divisions: DivisionIndex) -> Record:
    if len(cells) == _POSTAL_COLUMNS and cells[0].isalpha():
        raise InputError(f"GeoNames' postal codes are not supported: {_SUPPORTED}")
    if len(cells) != _COLUMNS:
        raise InputError(f"a GeoNames row has {_COLUMNS} tab-separated columns, not {len(cells)}")
    geonameid, name, _, alternates, lat, lon, feature_class, code, country, others = cells[:10]
    first, second, _, _, people = cells[10:15]
    try:
        number, population, point = int(geonameid), int(people or 0), checked_point(float(lat), float(lon))
    except ValueError:
        raise InputError("the id, latitude, longitude or population is not a number") from None
    if not (0 < number < 10**12 and population < 10**12):
        raise InputError("the id or population is out of range")
    kind = KIND_OF_FEATURE_CODE.get(f"{feature_class}.{code}") or KIND_OF_FEATURE_CODE.get(
        feature_class, Kind.REGION
    )
    aliases = alternates.split(",") if alternates else []
    record = Record(f"geonames:{number}", name, kind, point, max(population, 0))
    record.names = [each for alias in aliases if (each := alternate_name(alias))]
    record.prominence = prominence(population, len(aliases))
    # GeoNames has no extents, and it is the large features that are named in many languages.
    record.radius_km = (radius := RADII_KM[kind]) and radius * (1 + len(aliases) // 4)
    codes = divisions.codes
    state, county = codes.get(f"{country}.{first}"), codes.get(f"{country}.{first}.{second}")
    if parent := county or state or codes.get(country):
        record.parent = f"geonames:{parent}"
    shared = set(others.split(",")) - {country, ""}
    if kind is Kind.SEA or _FORMER.fullmatch(code):
        record.certain = None
    elif kind is Kind.REGION or (shared and kind not in SETTLEMENTS):
        record.certain, record.traits = None, Trait.SHARES_PARENT
    elif county and kind in SETTLEMENTS:
        record.certain, record.traits = 1, Trait.SHARES_PARENT
    divisions.loosen(record, country)
    return record
