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
from spatialkg.files.text import check_decoded, read_lines
from spatialkg.gazetteer.entry import SETTLEMENTS, Kind, NameKind, Trait
from spatialkg.gazetteer.importers.kinds import KIND_OF_FEATURE_CODE, RADII_KM
from spatialkg.gazetteer.importers.situating import Situator
from spatialkg.gazetteer.layer import Layer
from spatialkg.gazetteer.lookup import SNAPSHOT
from spatialkg.gazetteer.writer import Record, checked_point

__all__ = ["alternate_name", "is_dump", "prominence", "read_dump"]

_COLUMNS = 19
_FIRST_ROW = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*(?:geonameid\t[^\n]*\n\s*)?\d+\t(?:[^\t\n]*\t){17}", re.IGNORECASE
)
_HEAD_BYTES = 50_000


def is_dump(path: Path) -> bool:
    """Whether a file is a zip archive, or starts like GeoNames' ``geoname`` table."""
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES)
    return path.suffix.lower() == ".zip" or _FIRST_ROW.match(head) is not None


def prominence(population: int, alternate_names: int) -> float:
    """How well a place is known. A name in many languages is a sign of fame that population misses."""
    return math.log10(max(population, 400)) + 0.4 * (math.log10(1 + alternate_names) - 1)


def alternate_name(name: str) -> tuple[str, NameKind] | None:
    """One of GeoNames' alternate names with its kind; None for a machine transliteration or a stub."""
    if name.isascii() and name.isupper() and len(name) <= 4:
        return name, NameKind.CODE
    return None if name.isascii() and (name.islower() or len(name) < 3) else (name, NameKind.ALTERNATE)


def read_dump(path: Path, situator: Situator) -> Iterator[Record]:
    """A record for each row. For a place that the snapshot has, only the names are taken."""
    shipped = {number for layer in SNAPSHOT[:2] for (number,) in Layer(layer).rows("SELECT id FROM entry")}
    for number, line in _lines(path):
        if line.strip() and not line.lower().startswith("geonameid\t"):
            check_decoded(line, path, number)
            cells = line.rstrip("\n").split("\t")
            try:
                if len(cells) != _COLUMNS:
                    raise InputError(f"a GeoNames row has {_COLUMNS} tab-separated columns, not {len(cells)}")
                yield _record(cells, situator, shipped)
            except InputError as error:
                raise InputError(error.cause, path, number) from None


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


def _record(cells: list[str], situator: Situator, shipped: set[int]) -> Record:
    geonameid, name, _, alternates, lat, lon, feature_class, code, country, _, first, second, _, _, people = (
        cells[:15]
    )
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
    record = Record(f"geonames:{number}", name, kind, point, max(population, 0), names_only=number in shipped)
    record.names = [each for alias in aliases if (each := alternate_name(alias))]
    record.prominence = prominence(population, len(aliases))
    # GeoNames has no extents, and it is the large features that are named in many languages.
    record.radius_km = (radius := RADII_KM[kind]) and radius * (1 + len(aliases) // 4)
    codes = situator.codes
    state, county = codes.get(f"{country}.{first}"), codes.get(f"{country}.{first}.{second}")
    if parent := county or state or codes.get(country):
        record.parent = f"geonames:{parent}"
    if kind in (Kind.REGION, Kind.FORMER_COUNTRY, Kind.SEA, Kind.ISLAND) or code.endswith("H"):
        record.certain = None
    elif county and kind in SETTLEMENTS:
        record.certain, record.traits = 1, Trait.SHARES_PARENT
    situator.loosen(record, country)
    return record
