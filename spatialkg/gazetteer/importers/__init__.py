"""Making a layer from GeoNames dumps and from users' CSV or GeoJSON tables."""

import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from spatialkg.errors import InputError
from spatialkg.files.text import ENCODING
from spatialkg.gazetteer.importers import geonames, tables
from spatialkg.gazetteer.importers.division_index import DivisionIndex
from spatialkg.gazetteer.importers.twins import Twins
from spatialkg.gazetteer.layer import Layer
from spatialkg.gazetteer.writer import Record, write_layer

__all__ = ["check_output", "import_layer"]


def import_layer(
    files: Iterable[str | os.PathLike[str]],
    output: str | os.PathLike[str],
    *,
    encoding: str = ENCODING,
    name_column: str | None = None,
    progress: Callable[[Iterator[Record]], Iterable[Record]] = iter,
) -> int:
    """Write the places in ``files`` as the layer ``output``, for ``Gazetteer([output])``, and count them.

    A layer at ``output`` is replaced, and any other file is refused. After an error, which is an
    ``InputError`` with its file and line, ``output`` is as it was. ``progress`` may wrap the records.
    """
    paths, target = [Path(file) for file in files], Path(output)
    check_output(target)
    divisions = DivisionIndex()
    twins = Twins(divisions.gazetteer)
    records = progress(_records(paths, divisions, twins, encoding, name_column))
    return write_layer(target, records, {"successors": twins.successors})


def check_output(target: Path) -> None:
    """Raise an ``InputError`` unless a layer may be written at ``target``."""
    if target.exists() and not Layer.is_at(target):
        raise InputError("it exists and is not a gazetteer file, so it is not replaced", target)
    if not target.absolute().parent.is_dir():
        raise InputError("no such folder", target.parent)


def _records(
    paths: list[Path], divisions: DivisionIndex, twins: Twins, encoding: str, name_column: str | None
) -> Iterator[Record]:
    keys = set[str]()
    for path in paths:
        if geonames.is_dump(path):
            records = geonames.read_dump(path, divisions, twins)
        else:
            records = tables.read_places(path, divisions, keys, encoding, name_column)
        if (first := next(records, None)) is None:
            raise InputError("it holds no places", path)
        yield first
        yield from records
