"""The cells of Excel and OpenDocument workbooks, as text."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from datetime import date, datetime, time

from spatialkg.errors import InputError
from spatialkg.files.limits import Limit

__all__ = ["SIGNATURES", "read_sheets"]

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
"""How a workbook starts: as a zip archive, or as the compound file of an old Excel."""

_UNPACKED_BYTES = Limit(500_000_000, "bytes when unpacked", "a workbook")
_CELLS = Limit(20_000_000, "cells between its first and its last", "a sheet")
_FILLED_CELL = re.compile(rb'[<:]c r="([A-Z]{1,4})([0-9]{1,10})"[^<>/]*>')


def read_sheets(data: bytes, source: object) -> Iterator[tuple[str, list[list[str]]]]:
    """The name and the rows of each sheet that is not hidden. A formula gives the value that was saved."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        if data.startswith(SIGNATURES[0]):
            _check_size(zipfile.ZipFile(io.BytesIO(data)), source)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for sheet in workbook.sheets_metadata:
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible:
                cells = workbook.get_sheet_by_name(sheet.name, load_merged_cells=False)
                rows = cells.to_python(skip_empty_area=False)
                yield sheet.name, [list(map(_text, row)) for row in rows]
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise InputError(f"the workbook cannot be read: {error}", source) from None


def _check_size(archive: zipfile.ZipFile, source: object) -> None:
    """A sheet is loaded as a full grid, so one stray cell in its far corner would exhaust memory."""
    _UNPACKED_BYTES.check(sum(member.file_size for member in archive.infolist()), source)
    for name in archive.namelist():
        if name.startswith("xl/worksheets/"):
            letters, height = set(), 0
            for cell in _FILLED_CELL.finditer(archive.read(name)):
                letters.add(cell[1])
                height = max(height, int(cell[2]))
            _CELLS.check(max(map(_column_number, letters), default=0) * height, source)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(reversed(letters)))


def _text(value: object) -> str:
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, bool):
        return str(value).upper()
    return f"{value:.15g}" if isinstance(value, float) else str(value)  # As many digits as Excel shows.
