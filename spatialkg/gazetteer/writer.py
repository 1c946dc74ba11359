"""Writing a layer, in constant memory and all or nothing."""

import json
import sqlite3
import zlib
from collections.abc import Iterable, Mapping
from contextlib import closing
from dataclasses import dataclass, field
from hashlib import file_digest
from itertools import islice, starmap
from pathlib import Path
from typing import Any

from spatialkg.errors import InputError, StoreError
from spatialkg.files.drafts import scratch_beside
from spatialkg.gazetteer.entry import Kind, NameKind, Trait
from spatialkg.gazetteer.keys import number_of
from spatialkg.gazetteer.layer import APPLICATION_ID, DEGREE, FORMAT, SCHEMA
from spatialkg.gazetteer.spelling import fold
from spatialkg.geometry.geodesy import Point

__all__ = ["Record", "checked_point", "write_layer"]

_KINDS = {kind: position for position, kind in enumerate(Kind)}
_NAME_KINDS = {kind: position for position, kind in enumerate(NameKind)}
_BATCH = 5_000


@dataclass(slots=True, eq=False)
class Record:
    """An entry being put together. Other entries are named by their gazrefs."""

    gazref: str
    name: str
    kind: Kind
    point: Point | None = None
    population: int = 0
    prominence: float = 0.0
    radius_km: float | None = None
    parent: str | None = None
    certain: int | None = 0
    """Steps from the parent up to the first ancestor that certainly contains it; None if none does."""
    traits: Trait = Trait(0)  # noqa: RUF009
    setting: dict[str, Any] = field(default_factory=dict)
    """The fields of ``Setting`` that are not the parent's, as JSON values."""
    names: list[tuple[str, NameKind]] = field(default_factory=list)
    links: dict[str, int] = field(default_factory=dict)
    shape: Mapping[str, Any] | None = None
    names_only: bool = False
    """A lower layer holds the entry, and this one only adds names."""


def checked_point(lat: float, lon: float) -> Point:
    """The point, or an ``InputError`` if it is not on Earth."""
    if not (-90 <= lat <= 90 and -180 <= lon <= 180):
        raise InputError(
            f"latitude {lat:g}, longitude {lon:g} is out of range: use WGS84 degrees, and check their order"
        )
    return lat, lon


def write_layer(path: Path, records: Iterable[Record], about: Mapping[str, object] | None = None) -> int:
    """Write ``records`` as the layer at ``path``, and count them. Of two with one key, the first counts.

    ``about`` is read after the last record. After an error ``path`` is as it was.
    """
    with scratch_beside(path) as scratch:
        draft = Path(scratch, "layer")
        try:
            with closing(sqlite3.connect(draft)) as database:
                database.execute("ATTACH ? AS staged", (str(Path(scratch, "staged")),))
                count = _fill(database, records)
                notes = {key: _deflated(value) for key, value in {**(about or {}), "entries": count}.items()}
                database.executemany("INSERT INTO about VALUES (?, ?)", notes.items())
                database.commit()
                with draft.open("rb") as file:
                    digest = file_digest(file, "sha256").hexdigest()
                database.execute(
                    "INSERT INTO about VALUES ('fingerprint', ?)", (zlib.compress(digest.encode()),)
                )
                database.commit()
        except sqlite3.OperationalError as error:
            raise StoreError(f"{path}: cannot be written: {error}") from error
        draft.replace(path)
    return count


def _fill(database: sqlite3.Connection, records: Iterable[Record]) -> int:
    """Rows are staged as they come and copied in key order, which fills every page."""
    database.executescript(
        f"""PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FORMAT};
        PRAGMA journal_mode = OFF; PRAGMA staged.journal_mode = OFF; PRAGMA staged.synchronous = OFF;
        PRAGMA cache_size = -200000; {SCHEMA}
        CREATE TABLE staged.entries AS SELECT * FROM entry;
        CREATE TABLE staged.names AS SELECT * FROM name;"""
    )
    remaining, count = iter(records), 0
    while batch := [(number_of(record.gazref), record) for record in islice(remaining, _BATCH)]:
        _stage(database, batch)
        count += len(batch)
    database.execute("INSERT OR IGNORE INTO entry SELECT * FROM entries ORDER BY id, rowid")
    database.execute("INSERT INTO name SELECT key, id, min(kind) FROM names GROUP BY key, id")
    return count


def _stage(database: sqlite3.Connection, batch: list[tuple[int, Record]]) -> None:
    names = [
        (key, number, _NAME_KINDS[kind])
        for number, record in batch
        for name, kind in ((record.name, NameKind.PRIMARY), *record.names)
        if (key := fold(name))
    ]
    whole = [(number, record) for number, record in batch if not record.names_only]
    links = [
        (number, number_of(other), relation)
        for number, record in whole
        for other, relation in record.links.items()
    ]
    shapes = [(number, _deflated(record.shape)) for number, record in whole if record.shape]
    database.executemany("INSERT INTO names VALUES (?, ?, ?)", names)
    database.executemany(
        "INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", starmap(_row, whole)
    )
    database.executemany("INSERT OR IGNORE INTO link VALUES (?, ?, ?)", sorted(links))
    database.executemany("INSERT OR IGNORE INTO shape VALUES (?, ?)", shapes)


def _row(number: int, record: Record) -> tuple[object, ...]:
    details = {"gazref": record.gazref, **record.setting} if number < 0 else record.setting
    point = record.point
    lat, lon = (round(point[0] * DEGREE, 3), round(point[1] * DEGREE, 3)) if point else (None, None)
    return (
        *(number, record.name, _KINDS[record.kind], lat, lon, record.population),
        *(round(record.prominence * 10), record.radius_km, record.parent and number_of(record.parent)),
        *(record.certain, int(record.traits), _compact(details) if details else None),
    )


def _deflated(value: object) -> bytes:
    return zlib.compress(_compact(value).encode())


def _compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))
