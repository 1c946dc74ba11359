"""The 16 points of the compass, spelled out or abbreviated."""

import re
from dataclasses import dataclass
from functools import cache

from spatialkg.extract.annotation import Span

__all__ = ["POINTS", "Heading", "bearing_of", "find_headings", "heading_after", "point_at", "point_name"]

POINTS = ("N", "NNE", "NE", "ENE", "E", "ESE", "SE", "SSE", "S", "SSW", "SW", "WSW", "W", "WNW", "NW", "NNW")
"""Clockwise from north."""

_CARDINALS = {"N": "north", "E": "east", "S": "south", "W": "west"}
_JOINT = r"(?:\s?[-‐‑–]\s?|\s)?"
_LONGEST_FIRST = sorted(POINTS, key=len, reverse=True)
_SPELLED = "|".join(_JOINT.join(_CARDINALS[letter] for letter in point) for point in _LONGEST_FIRST)
_ABBREVIATED = "|".join(r"(?:\.[ ]?)?".join(point) for point in _LONGEST_FIRST)
# Alone, "S" and "NE" are initials and states, so an abbreviation needs "of" or "from" after it.
_HEADING = (
    rf"(?<![\w'’])(?ai:(?P<due>due|directly|straight)\s)?"
    rf"(?:(?ai:(?P<spelled>{_SPELLED})(?P<suffix>ern(?:most)?|erly|wards?)?)\b|(?P<abbreviated>{_ABBREVIATED})"
)
_PATTERN = re.compile(rf"(?<!\.){_HEADING}\.?(?=\s(?ai:of|from)\b))")


@dataclass(frozen=True, slots=True)
class Heading:
    """A compass point in a text. It may be part of a name ("North Korea"): the caller knows the names."""

    span: Span
    point: str
    """One of ``POINTS``."""
    adjectival: bool = False
    """Whether it names a part of something ("northern"), not a direction from it."""
    due: bool = False
    """Whether it is said to be exact: "due north"."""


def find_headings(text: str, start: int = 0, end: int | None = None) -> list[Heading]:
    """The compass points in ``text``, or between two of its offsets, in order.

    >>> [heading.point for heading in find_headings("north-northeast of Juba, 5 km SW of Yei")]
    ['NNE', 'SW']
    """
    return [_heading(match) for match in _PATTERN.finditer(text, start, len(text) if end is None else end)]


def heading_after(text: str, start: int, end: int) -> Heading | None:
    """The direction that starts at ``start``, just after a distance, where an abbreviation needs no "of"."""
    match = _after_distance().match(text, start, end)
    return _heading(match) if match and not _heading(match).adjectival else None


@cache
def _after_distance() -> re.Pattern[str]:
    return re.compile(rf"{_HEADING}\b\.?)")


def _heading(match: re.Match[str]) -> Heading:
    adjectival = (match["suffix"] or "").lower().startswith("ern")
    return Heading(Span.of(match.string, *match.span()), _point(match), adjectival, bool(match["due"]))


def bearing_of(point: str) -> float:
    """Degrees clockwise from north: 67.5 for "ENE"."""
    return POINTS.index(point) * 360 / len(POINTS)


def point_at(bearing: float) -> str:
    """The compass point nearest to a bearing in degrees."""
    return POINTS[round(bearing * len(POINTS) / 360) % len(POINTS)]


def point_name(point: str) -> str:
    """A point in words: "north-northeast" for "NNE"."""
    words = [_CARDINALS[letter] for letter in point]
    return "".join(words) if len(words) < 3 else f"{words[0]}-{words[1]}{words[2]}"


def _point(match: re.Match[str]) -> str:
    if match["spelled"]:
        return "".join(word[0] for word in re.findall("NORTH|EAST|SOUTH|WEST", match["spelled"].upper()))
    return re.sub(r"[. ]", "", match["abbreviated"])
