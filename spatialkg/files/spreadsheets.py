"""CSV for spreadsheets, in which text stays text."""

import csv
import io
import re
from collections.abc import Iterable, Iterator

__all__ = ["FILE_ENCODING", "csv_lines"]

FILE_ENCODING = "utf-8-sig"
"""Excel reads accents rightly only after a byte order mark."""

# A spreadsheet may also end a cell at a semicolon, a tab or a line break, and may skip the spaces after it.
_FORMULA = re.compile(r"""(?:^|(?<=[;\t\r\n]))(?=[ "]*(?:[=@]|[+-](?![0-9.eE+-]*$)))|^(?=[\t\r])""")
_BREAK = re.compile(r"[;\t\r\n]")
_CHUNK = 1 << 16


def csv_lines(header: Iterable[str], rows: Iterable[Iterable[object]]) -> Iterator[str]:
    """A table as pieces of CSV. None is an empty cell, and an apostrophe disarms what could be a formula.

    >>> "".join(csv_lines(["a", "b", "c"], [["=1+1", "Oslo;=4", -1.5]])).splitlines()[1]
    "'=1+1,Oslo;'=4,-1.5"
    """
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(_cell, header))
    for row in rows:
        writer.writerow(map(_cell, row))
        if text.tell() > _CHUNK:
            yield text.getvalue()
            text.truncate(text.seek(0))
    yield text.getvalue()


def _cell(value: object) -> object:
    if not isinstance(value, str) or (value[:1].isalnum() and not _BREAK.search(value)):
        return value
    return _FORMULA.sub("'", value)
