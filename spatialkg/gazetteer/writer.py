"""Writing a layer, in constant memory and all or nothing."""

import json
import sqlite3
import tempfile
from collections.abc import Iterable, Mapping
from contextlib import closing
from dataclasses import dataclass, field
from hashlib import file_digest
from pathlib import Path
from typing import Any

from spatialkg.errors import InputError, StoreError
from spatialkg.gazetteer.entry import Kind, NameKind, Trait
from spatialkg.gazetteer.keys import number_of
from spatialkg.gazetteer.layer import APPLICATION_ID, DEGREE, FORMAT, SCHEMA
from spatialkg.gazetteer.names import fold
from spatialkg.gazetteer.rcc8 import Relation, to_mask
from spatialkg.geodesy import Point

__all__ = ["Record", "write_layer"]

_KINDS = {kind: position for position, kind in enumerate(Kind)}
_NAME_KINDS = {kind: position for position, kind in enumerate(NameKind)}
_COMPACT = (",", ":")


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
    links: dict[str, Relation] = field(default_factory=dict)
    shape: Mapping[str, Any] | None = None
    names_only: bool = False
    """A lower layer holds the entry, and this one only adds names."""
    origin: tuple[object, int | None] = (None, None)
    """The file and line to blame for it."""


def write_layer(path: Path, records: Iterable[Record], about: Mapping[str, str] | None = None) -> int:
    """Write ``records`` as the layer at ``path``, and count them. After an error ``path`` is as it was."""
    with tempfile.TemporaryDirectory(prefix=f".{path.name}.", dir=path.parent) as scratch:
        draft = Path(scratch, "layer")
        try:
            with closing(sqlite3.connect(draft)) as database:
                database.execute("ATTACH ? AS staged", (str(Path(scratch, "staged")),))
                count = _fill(database, records)
                notes = {**(about or {}), "entries": str(count)}
                database.executemany("INSERT INTO about VALUES (?, ?)", notes.items())
                database.commit()
                with draft.open("rb") as file:
                    digest = file_digest(file, "sha256").hexdigest()
                database.execute("INSERT INTO about VALUES ('fingerprint', ?)", (digest,))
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
        PRAGMA cache_size = -100000; PRAGMA staged.cache_size = -400000; {SCHEMA}
        CREATE TABLE staged.entries AS SELECT * FROM entry;
        CREATE UNIQUE INDEX staged.ids ON entries (id);
        CREATE TABLE staged.names AS SELECT * FROM name;"""
    )
    count = 0
    for record in records:
        _stage(database, record)
        count += 1
    database.execute("INSERT INTO entry SELECT * FROM entries ORDER BY id")
    database.execute("INSERT INTO name SELECT key, id, min(kind) FROM names GROUP BY key, id")
    return count


def _stage(database: sqlite3.Connection, record: Record) -> None:
    number = number_of(record.gazref)
    names = [(record.name, NameKind.PRIMARY), *record.names]
    keyed = {(key, number, _NAME_KINDS[kind]) for name, kind in names if (key := fold(name))}
    database.executemany("INSERT INTO names VALUES (?, ?, ?)", keyed)
    if record.names_only:
        return
    details = {"gazref": record.gazref, **record.setting} if number < 0 else record.setting
    lat, lon = (round(degrees * DEGREE, 3) for degrees in record.point) if record.point else (None, None)
    row = (
        *(number, record.name, _KINDS[record.kind], lat, lon, record.population),
        *(round(record.prominence * 10), record.radius_km, record.parent and number_of(record.parent)),
        *(record.certain, int(record.traits), json.dumps(details, separators=_COMPACT) if details else None),
    )
    try:
        database.execute("INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row)
    except sqlite3.IntegrityError:
        raise InputError(f"a second entry with the key '{record.gazref}'", *record.origin) from None
    for other, relation in sorted(record.links.items()):
        database.execute("INSERT INTO link VALUES (?, ?, ?)", (number, number_of(other), to_mask(relation)))
    if record.shape:
        geometry = json.dumps(record.shape, separators=_COMPACT)
        database.execute("INSERT INTO shape VALUES (?, ?)", (number, geometry))
