"""The date of a document, in any common spelling."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import UTC, date, datetime
from typing import Literal

from spatialkg.errors import InputError

__all__ = ["DateOrder", "is_day_first", "order_of", "parse_date", "shown_order"]

DateOrder = Literal["dmy", "mdy"]

_ISO_MONTH = re.compile(r"[12]\d{3}(-(0[1-9]|1[0-2]))?")
_EPOCH = re.compile(r"(\d{9,10})(\d{3}|\.\d+)?")
_NUMERIC = re.compile(r"(?<![\d:./-])(\d\d?)([-/. ]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?![\d:])")
_HAN = re.compile(r"(\d{4})年(\d\d?)月(?:(\d\d?)日)?")
# RFC 5322's names. Others ("IST", "BST") are ambiguous, and leave the time local.
_ZONE_HOURS = {"EDT": -4, "EST": -5, "CDT": -5, "CST": -6, "MDT": -6, "MST": -7, "PDT": -7, "PST": -8}


def parse_date(value: object, order: DateOrder | None = None) -> str:
    """A date in ISO 8601, as precise as it was given.

    Raises ``InputError`` if it is no date, has no year, or could be either of two days and there is no
    ``order`` to choose by. Numbers separated by dots are day first.

    >>> parse_date("May 3rd, 2021"), parse_date("may 2021"), parse_date("03/05/2021", "dmy")
    ('2021-05-03', '2021-05', '2021-05-03')
    """
    text = " ".join(unicodedata.normalize("NFKC", str(value)[:200]).split())
    if _ISO_MONTH.fullmatch(text):
        return text
    if epoch := _EPOCH.fullmatch(text):
        return datetime.fromtimestamp(int(epoch[1]), UTC).isoformat()
    if re.fullmatch(r"\d{5}(\.\d+)?", text):
        raise InputError(f"the date {text!r} looks like a spreadsheet's serial number: format it as a date")
    try:
        return _parse(_HAN.sub(lambda match: "-".join(filter(None, match.groups())), text), order)
    except (ValueError, ArithmeticError):
        raise InputError(f"{text!r} is not a date: write it as 2021-05-03") from None


def is_day_first(first: int, second: int, mark: str, order: DateOrder | None) -> bool | None:
    """Whether the first of two numbers that ``mark`` separates is the day; None if either may be."""
    if max(first, second) > 12 or first == second:
        return first > second
    return order == "dmy" if order else mark == "." or None


def shown_order(dates: Iterable[str]) -> DateOrder | None:
    """The order of day and month in those ``dates`` that leave no doubt, if they all agree.

    >>> shown_order(["03/05/2021", "25/05/2021"]), shown_order(["25/05/2021", "05/25/2021"])
    ('dmy', None)
    """
    pairs = ((int(match[1]), int(match[3])) for each in dates if (match := _NUMERIC.search(each[:200])))
    return order_of(pairs)


def order_of(pairs: Iterable[tuple[int, int]]) -> DateOrder | None:
    """The order that the first two numbers of some dates show, if all that leave no doubt agree."""
    day_first = {first > second for first, second in pairs if max(first, second) > 12 >= min(first, second)}
    return None if len(day_first) != 1 else "dmy" if day_first.pop() else "mdy"


def _parse(text: str, order: DateOrder | None) -> str:
    if re.fullmatch(r"\d{4}-\d\d-\d\d", text):
        return date.fromisoformat(text).isoformat()
    from dateutil.parser import parse

    day_first: bool | None = False
    if numeric := _NUMERIC.search(text):
        day_first = is_day_first(int(numeric[1]), int(numeric[3]), numeric[2], order)
        if day_first is None:
            raise InputError(f"the date {text!r} is ambiguous: write it as 2021-05-03, or give --date-order")
    # In "GMT+3" people mean ahead of Greenwich, and dateutil, like POSIX, behind it.
    text = re.sub(r"\b(?:GMT|UTC) ?(?=[+-]\d)", "", text)
    # What the text leaves out comes from the default, so two defaults show what it states.
    one, other = (
        parse(text, default=default, dayfirst=day_first, tzinfos=_offset)
        for default in (datetime(2000, 1, 1, 0), datetime(2004, 3, 9, 1))
    )
    if one.year != other.year or one.year < 1000:
        raise ValueError("no year")
    if one.hour == other.hour and one.date() == other.date():
        return one.isoformat(timespec="seconds")
    return one.isoformat()[: 4 if one.month != other.month else 7 if one.day != other.day else 10]


def _offset(name: str | None, seconds: int | None) -> int | None:
    return _ZONE_HOURS[name] * 3600 if seconds is None and name in _ZONE_HOURS else seconds
