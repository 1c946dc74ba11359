"""Reads what a match of one of the lexicon's patterns states."""

import re
from dataclasses import replace
from typing import Any

from spatialkg.extract.annotation import Granularity, Span
from spatialkg.extract.time.datestamps import DateOrder, is_day_first
from spatialkg.extract.time.patterns import LEXICON, context, number
from spatialkg.extract.time.stated import Stated

__all__ = ["read_pieces"]

_MONTHS = [month[:3] for month in LEXICON["parts"]["full_month"].split("|")]
_ROMAN = LEXICON["parts"]["roman"].split("|")[::-1]
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_SHIFTS = LEXICON["from_today"] | LEXICON["from_then"]
_FEASTS = {re.sub(r"\W", "", name): date for name, date in LEXICON["feasts"].items()}
_COMMON_ERA = ("ad", "ce")
_LONGEST_WRAP = 15
"""The most years that a hyphened range such as "1998-02" spans. "1950-02" is a month."""

_Words = dict[str, str]
_Fields = dict[str, Any]


def read_pieces(match: re.Match[str], order: DateOrder | None) -> list[Stated]:
    """The time that a match states, the two ends of its range, or nothing if it only looks like a time."""
    words = {
        name: " ".join(value.lower().replace("-", " ").split())
        for name, value in match.groupdict().items()
        if value is not None
    }
    if _is_common_word(match, words):
        return []
    flags: _Fields = {name: True for name in ("bare", "indefinite", "unknown", "ahead") if name in words}
    fields = _year(words) | _month_and_day(words) | _clock(words) | _shift(words) | flags
    stated = Stated(Span(*match.span(), match[0]), **fields)
    if "first" in words:
        return _numeric(stated, match, order)
    if "to_year" in words:
        return _years(stated, match)
    if "to_day" in words:
        return _days(stated, match)
    if "from_hour" in words and stated.hour is not None:
        first, last = _split(stated, match, "from_hour", "hour")
        hours = (stated.hour - int(words["from_hour"])) % 12
        return [replace(first, hour=(stated.hour - hours) % 24, minute=None), last]
    return [stated]


def _is_common_word(match: re.Match[str], words: _Words) -> bool:
    """The verbs "may" and "march" are in lower case, with no year and no end of a date."""
    is_verb = words.get("month") in ("may", "march", "mar") and match["month"].islower()
    ends_date = "day" in words and context("ends_number").match(match.string, match.end())
    return is_verb and "year" not in words and not ends_date


def _year(words: _Words) -> _Fields:
    fields: _Fields = {}
    if "era" in words and re.sub(r"\W", "", words["era"]) not in _COMMON_ERA:
        fields["unknown"] = True
    if "year" in words:
        fields["year"] = int(words["year"])
    elif short := words.get("short_year") or words.get("quoted_year"):
        fields["short_year"] = int(short)
    elif "short_decade" in words:
        fields |= {"short_year": int(words["short_decade"]), "length": 10}
    elif "decade" in words:
        year = int(words["decade"])
        fields |= {"year": year, "length": 100 if year % 100 == 0 and year < 2000 else 10}
    elif "century" in words:
        first = 100 * (number(words["century"]) - 1)
        fields |= {"year": first or 1, "length": 100 if first else 99}
    return fields


def _month_and_day(words: _Words) -> _Fields:
    fields: _Fields = {}
    if month := words.get("month"):
        fields["month"] = int(month) if month.isdecimal() else _MONTHS.index(month[:3]) + 1
    elif "roman" in words:
        fields["month"] = _ROMAN.index(words["roman"]) + 1
    elif quarter := words.get("quarter"):
        fields |= {"month": 10 if quarter in ("last", "final") else 3 * number(quarter) - 2, "length": 3}
    elif "half_year" in words:
        fields |= {"month": 1 if words["half_year"] == "first" else 7, "length": 6}
    elif "season" in words and not _is_either_winter(words):
        fields |= {"month": LEXICON["seasons"][words["season"]], "length": 3}
    elif "feast" in words:
        date = _FEASTS[re.sub(r"\W", "", words["feast"])]
        fields |= {"from_easter": date} if isinstance(date, int) else {"month": date[0], "day": date[1]}
    if "day" in words:
        fields["day"] = number(words["day"])
    if "weekday" in words:
        fields["weekday"] = _WEEKDAYS.index(words["weekday"][:3])
    elif "weekend" in words:
        fields |= {"weekday": _WEEKDAYS.index("sat"), "length": 2}
    if "nth" in words:
        fields["nth"] = -1 if words["nth"] == "last" else number(words["nth"]) - 1
    return fields


def _is_either_winter(words: _Words) -> bool:
    """Unlike "the winter of 1916-17", "the winter of 1916" may start or end that year."""
    return words["season"] == "winter" and "year" in words and "into" not in words


def _clock(words: _Words) -> _Fields:
    fields: _Fields = {"part": words.get("part"), "approximate": "hedge" in words or None}
    if "noon" in words:
        fields["hour"] = 12
    elif hour := words.get("hour") or words.get("dial"):
        fields["hour"] = number(hour)
        if "half" in words and fields["hour"] <= 12:
            fields["hour"] = fields["hour"] % 12 + 12 * words["half"].startswith("p")
    if "minute" in words:
        fields["minute"] = int(words["minute"])
    return fields


def _shift(words: _Words) -> _Fields:
    named_day = re.sub(r"^to ", "to", words.get("named_day", ""))
    names = ("shift", "stretch", "offset", "named_month")
    relative = named_day or next((words[name] for name in names if name in words), None)
    relative = "from now" if "ahead" in words else relative
    if relative is None:
        return {}
    picks = words.keys() & {"month", "weekday", "weekend", "season", "feast"} or relative.endswith(
        ("then", "time")
    )
    default = "month" if "named_month" in words else "year" if "vague" in words else "day"
    size, unit = LEXICON["lengths"].get(words.get("unit"), (1, words.get("unit", default)))
    shift = size * number(words.get("count", "a")) * _SHIFTS[relative]
    if "offset" in words:
        return {"offset": (shift, Granularity(unit)), "unknown": "vague" in words or None}
    # Nobody says "next day" of tomorrow.
    next_day = relative == "next" and unit == "day" and not (picks or "stretch" in words)
    return {
        "shift": shift,
        "unit": None if picks else Granularity(unit),
        "anaphoric": relative in LEXICON["from_then"] or next_day,
        "or_today": relative == "the" or None,
        "counted": "count" in words or None,
        "stretch": "stretch" in words or None,
        "vague": "vague" in words or None,
    } | ({"part": "night"} if relative == "tonight" else {})


def _numeric(stated: Stated, match: re.Match[str], order: DateOrder | None) -> list[Stated]:
    """A date such as 03/05/2021 is unknown if it could be either of two days."""
    first, second = int(match["first"]), int(match["second"])
    day_first = is_day_first(first, second, match["mark"], order)
    day, month = (first, second) if day_first else (second, first)
    if not (1 <= month <= 12 and 1 <= day <= 31):
        return []
    # A version or a section may be numbered 1.2.10.
    bare = (match["mark"] != "/" and stated.year is None) or None
    return [replace(stated, day=day, month=month, unknown=day_first is None or None, bare=bare)]


def _days(stated: Stated, match: re.Match[str]) -> list[Stated]:
    """Each day of "May 3-7" or "May 3, 4 and 5, 2021"."""
    first, last = _split(stated, match, "day", "to_day")
    between = re.compile(r"(\d+)[a-z]*").finditer(match.string, first.span.end, last.span.start)
    middle = [replace(stated, span=Span(*day.span(), day[0]), day=int(day[1])) for day in between]
    return [first, *middle, replace(last, day=int(match["to_day"]))]


def _years(stated: Stated, match: re.Match[str]) -> list[Stated]:
    """The ends of "1914-18", or the month "2021-05"."""
    start, ending, size = int(match["year"]), int(match["to_year"]), 10 ** len(match["to_year"])
    end = start + ((ending - start) % size or size)
    wraps = end // size > start // size
    if wraps and end - start > _LONGEST_WRAP and re.fullmatch(r"\d{4}-(0[1-9]|1[0-2])", match[0]):
        return [replace(stated, month=ending)]
    if size > 100:
        end = ending
    first, last = _split(stated, match, "year", "to_year")
    return [first, replace(last, year=end)]


def _split(stated: Stated, match: re.Match[str], first: str, last: str) -> tuple[Stated, Stated]:
    """Two copies of ``stated``: one ends with the group ``first``, and one starts with ``last``."""
    return (
        replace(stated, span=Span.of(match.string, match.start(), match.end(first))),
        replace(stated, span=Span.of(match.string, match.start(last), match.end())),
    )
