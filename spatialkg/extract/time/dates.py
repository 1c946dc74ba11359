"""Finds expressions of time in text, and what each one states. ``periods.py`` puts them on the calendar."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from functools import cache

from spatialkg.errors import InputError
from spatialkg.extract.annotation import Granularity, Span
from spatialkg.extract.lang import en

__all__ = ["DAY_PARTS", "Stated", "combined", "find_times"]

_DATA = en.table("dates")
_MONTHS = [month[:3] for month in _DATA["parts"]["full_month"].split("|")]
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_COUNTS = {word: max(count, 1) for count, word in enumerate(_DATA["parts"]["count"].split("|")[1:])}
_JOINED = re.compile(r"\s*(?:[-–]|to|until|till|through|and)\b\s*|\s*[-–]\s*", re.IGNORECASE)
_OPENED = re.compile(r"\b(?:from|between)\s", re.IGNORECASE)
_CUE = re.compile(rf"\d|day|noon|night|morning|evening|week|month|year|{_DATA['parts']['full_month']}")

DAY_PARTS: dict[str, list[int]] = _DATA["hours"]
"""The first hour of each part of a day, and the hour at which it ends."""


@dataclass(frozen=True, slots=True)
class Stated:
    """What some words say of a time. They may leave out any of it."""

    span: Span
    year: int | None = None
    month: int | None = None
    day: int | None = None
    weekday: int | None = None
    part: str | None = None
    hour: int | None = None
    minute: int | None = None
    approximate: bool | None = None
    shift: int | None = None
    """How many of ``unit`` away it is. Without a unit, its sign picks the last or next weekday or month."""
    unit: Granularity | None = None
    anaphoric: bool | None = None
    """Whether the shift counts from the time that the text has reached, and not from the day of writing."""
    since: "Stated | None" = None
    """The start of a range, of which the other fields give the end."""


def find_times(text: str, start: int = 0, end: int | None = None) -> list[Stated]:
    """The expressions between two offsets, in text order.

    >>> [(each.span.text, each.month) for each in find_times("She left on May 3rd at noon.")]
    [('May 3rd', 5), ('noon', None)]
    """
    end = len(text) if end is None else end
    if not _CUE.search(text[start:end].lower()):
        return []
    matches = [match for pattern in _patterns() for match in pattern.finditer(text, start, end)]
    found: list[Stated] = []
    for match in sorted(matches, key=lambda match: (match.start(), -match.end())):
        if not (stated := _read(match)):
            continue
        if found and stated.span.start < found[-1].span.end:
            if stated.span.end > found[-1].span.end:
                found[-1] = combined([stated, found[-1]])
        elif found and _is_range(text, found[-1], stated):
            span = Span.of(text, found[-1].span.start, stated.span.end)
            found[-1] = replace(stated, span=span, since=found[-1])
        else:
            found.append(stated)
    return found


def combined(parts: Iterable[Stated]) -> Stated:
    """What several expressions say together, such as "at noon" and "on 3 May". The first to speak wins."""
    parts = list(parts)
    values = {
        field.name: next((value for part in parts if (value := getattr(part, field.name)) is not None), None)
        for field in fields(Stated)
    }
    return Stated(**values)  # type: ignore[arg-type]


@cache
def _patterns() -> list[re.Pattern[str]]:
    def expand(pattern: str) -> str:
        return re.sub(r"(?<!\?P)<(\w+)>", lambda name: f"(?:{expand(_DATA['parts'][name[1]])})", pattern)

    spaced = (expand(pattern).replace(" ", r"[\s\xa0]{1,8}") for pattern in _DATA["patterns"])
    return [re.compile(rf"(?<![\w$£€:/]){pattern}(?!\w)", re.IGNORECASE | re.ASCII) for pattern in spaced]


def _is_range(text: str, first: Stated, second: Stated) -> bool:
    joint = _JOINED.match(text, first.span.end, second.span.end)
    if not joint or joint.end() < second.span.start or first.since or second.since:
        return False
    return "and" not in joint[0].lower() or bool(
        _OPENED.search(text, max(first.span.start - 8, 0), first.span.end)
    )


def _read(match: re.Match[str]) -> Stated | None:
    words = {name: " ".join(value.lower().split()) for name, value in match.groupdict().items() if value}
    numbers = {name: int(value) for name, value in words.items() if value.isdecimal()}
    span = Span(match.start(), match.end(), match[0])
    if "numeric" in words:
        return _numeric(span)
    if decade := numbers.get("decade"):
        return Stated(span, year=decade + (9 if decade % 100 else 99), since=Stated(span, year=decade))
    month, relative = words.get("month"), words.get("named_day") or words.get("shift")
    if month in ("may", "march") and match["month"].islower() and "year" not in words:
        return None
    hour = 12 if "noon" in words else numbers.get("hour")
    if hour is not None and "half" in words:
        hour = hour % 12 + 12 * words["half"].startswith("p")
    stated = Stated(
        span,
        numbers.get("year"),
        None if month is None else numbers["month"] if month.isdecimal() else _MONTHS.index(month[:3]) + 1,
        numbers.get("day"),
        _WEEKDAYS.index(words["weekday"][:3]) if "weekday" in words else None,
        "night" if relative == "tonight" else words.get("part"),
        hour,
        numbers.get("minute"),
        "hedge" in words or None,
    )
    if "from_day" in words or "from_year" in words:
        return replace(stated, since=Stated(span, numbers.get("from_year"), day=numbers.get("from_day")))
    if relative is None:
        return stated
    count = numbers.get("count", _COUNTS.get(words.get("count", ""), 1))
    return replace(
        stated,
        shift=count * (_DATA["from_today"] | _DATA["from_then"]).get(relative, 0),
        unit=None if month or "weekday" in words else Granularity(words.get("unit", "day")),
        anaphoric=relative in _DATA["from_then"],
    )


def _numeric(span: Span) -> Stated | None:
    """None for a date such as 03/05/2021, which could be either of two days."""
    from spatialkg.extract.time.datestamps import parse_date

    try:
        year, month, day = map(int, parse_date(span.text).split("-"))
    except InputError:
        return None
    return Stated(span, year, month, day)
