"""Distances as people write them: "5 km", "two and a half miles", "10 to 15 miles", "a few yards"."""

import math
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from spatialkg.extract.annotation import Span
from spatialkg.extract.lang import en

__all__ = ["Distance", "find_distances", "is_dotted_unit"]

_WORDS = en.table("distances")
_UNITS = {name: unit for unit in _WORDS["units"] for name in unit["names"]}
_HEDGES = {
    phrase: kind
    for table in ("hedges", "trailing_hedges")
    for kind, phrases in _WORDS[table].items()
    for phrase in phrases
}
_GAP = r"[\s\-‐‑]{1,3}"
_VULGAR = "½⅓⅔¼¾⅕⅖⅗⅘⅛⅜⅝⅞"
_GROUPED = r"[1-9][0-9]{0,2}(?:[,\u00a0\u202f\u2009][0-9]{3}){1,3}|[1-9][0-9]?[ ][0-9]{3}"
_DECIMAL = rf"(?:{_GROUPED})(?:\.[0-9]{{1,9}})?|[0-9]{{1,9}}(?:\.[0-9]{{1,9}}|,[0-9]{{1,2}})?|\.[0-9]{{1,9}}"
_RATIO = r"[0-9]{1,2}[/⁄][1-9][0-9]?"
_ABBREVIATED = frozenset(_WORDS["abbreviated"])
# What follows the stop of "mi." where it ends no sentence: lower case, a mark, or a compass point.
_GOES_ON = r"(?-i:[,;:)]|\s?[a-z(]|\s?[NSEW]{1,3}\b|\s(?:North|South|East|West)[a-z\-]{0,10}\s(?:of|from)\b)"


@dataclass(frozen=True, slots=True)
class Distance:
    """A stated distance. Its span takes in a hedge ("about") and a conversion ("5 miles (8 km)")."""

    span: Span
    metres: float | None
    """The figure stated, or the middle of a range; None for a vague amount ("a few miles")."""
    low_m: float
    """With ``high_m``, what the words literally allow: 0 for "less than", infinity for "more than"."""
    high_m: float
    step_m: float = 0.0
    """The figure's last significant place: 100 km for "300 km", 1 km for "301 km"."""
    approximate: bool = False
    """Whether the text says so: "about", "some", "or so"."""

    def measures(self, metres: float | None) -> bool:
        """Whether a link with this figure, or with none, can stand for these words."""
        return metres is None or (self.metres is not None and math.isclose(self.metres, metres, abs_tol=1))


def find_distances(text: str, start: int = 0, end: int | None = None) -> list[Distance]:
    """The distances in ``text``, or between two of its offsets, in order. Speeds and areas are none.

    >>> [(d.span.text, round(d.metres)) for d in find_distances("It is about two and a half miles away.")]
    [('about two and a half miles', 4023)]
    """
    end = len(text) if end is None else end
    if not _unit_pattern().search(text, start, end):
        return []
    found = (_distance(text, match) for match in _pattern().finditer(text, start, end))
    return [distance for distance in found if distance]


def is_dotted_unit(text: str, start: int, end: int) -> bool:
    """Whether the word and full stop between two offsets are a unit, after which the sentence goes on.

    >>> is_dotted_unit("4 mi. NE of Ames", 2, 5), is_dotted_unit("4 mi. Ames is near.", 2, 5)
    (True, False)
    """
    return text[start : end - 1].lower() in _ABBREVIATED and bool(re.match(_GOES_ON, text[end : end + 25]))


def _any_of(phrases: Iterable[str]) -> str:
    ordered = sorted(phrases, key=len, reverse=True)
    return "(?:" + "|".join(_GAP.join(map(re.escape, phrase.split())) for phrase in ordered) + ")"


def _key(phrase: str) -> str:
    return re.sub(_GAP, " ", phrase.lower())


@cache
def _unit_pattern() -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z']){_any_of(_UNITS)}\b", re.IGNORECASE)


@cache
def _pattern() -> re.Pattern[str]:
    cardinals = _WORDS["cardinals"]
    digit = _any_of(word for word, value in cardinals.items() if value < 10)
    tens = _any_of(word for word, value in cardinals.items() if value >= 20)
    below_100 = rf"(?:{tens}{_GAP}{digit}|{_any_of(cardinals)})\b"
    scale = rf"{_GAP}{_any_of(_WORDS['scales'])}\b"
    fraction = rf"(?:(?:an?|{digit}){_GAP})?{_any_of(_WORDS['denominators'])}\b"
    figure = rf"(?:[0-9]{{1,4}}[ \-])?{_RATIO}|(?:[0-9]{{1,4}}[ ]?)?[{_VULGAR}]|{_DECIMAL}"
    scaled = rf"(?:{scale}(?:,?{_GAP}(?:and{_GAP})?{below_100})?){{0,3}}"
    number = (
        rf"(?:{fraction}(?:{_GAP}of)?(?:{_GAP}an?\b)?(?:{scale})?"
        rf"|(?:{figure}|{below_100}|a(?={scale})|(?=hundred|thousand)[a-z]{{7,8}}){scaled}"
        rf"(?:{_GAP}and{_GAP}{fraction}|{_GAP}point(?:{_GAP}{digit}){{1,3}})?)"
    )
    unit = rf"{_any_of(_UNITS)}\b"
    abbreviated = "|".join(rf"(?<=[^a-z]{name})" for name in sorted(_ABBREVIATED))
    stop = rf"(?:(?:{abbreviated})\.(?={_GOES_ON}))?+"
    hedge, trailing = (
        _any_of(phrase for phrases in _WORDS[table].values() for phrase in phrases)
        for table in ("hedges", "trailing_hedges")
    )
    return re.compile(
        rf"""(?<![\w$£€¥₹])(?<![0-9][.,/:])(?<![a-z]-(?=[0-9]))
        (?:(?P<hedge>{hedge})\s{{0,3}})?(?P<between>between\s)?
        (?:(?P<vague>{_any_of(_WORDS["vague"])})(?P<vague_scale>{scale})?
          |(?P<first>{number})
           (?:(?(between)\s+and\s+|(?:\s?[-–—]\s?|{_GAP}(?:to|or){_GAP}))
              (?P<second>{number}))?
           (?P<odd>{_GAP}odd|{_GAP}or{_GAP}so)?(?P<plus>\+|{_GAP}plus|{_GAP}or{_GAP}more)?
          |(?P<article>an?\b))
        (?:{_GAP})?(?P<unit>{unit}){stop}(?![²/]|\^2|'[a-z]|\s{_any_of(_WORDS["not_before"])}\b)
        (?:{_GAP}and{_GAP}(?P<rest>a{_GAP}(?:half|quarter))\b)?
        (?:\s?[(\[][0-9.,\s]{{1,12}}{unit}\.?(?:;[0-9.,\s]{{1,12}}{unit}\.?)?[)\]])?
        (?:\s(?P<trailing>{trailing})\b)?""",
        re.IGNORECASE | re.VERBOSE,
    )


def _distance(text: str, match: re.Match[str]) -> Distance | None:
    # IGNORECASE also lets through letters such as the Kelvin sign and the dotless i.
    if any(character.isalpha() and not character.isascii() for character in match[0]):
        return None
    unit = _UNITS[_key(match["unit"])]
    span, size = Span.of(text, *match.span()), unit["metres"]
    if match["vague"]:
        size *= _value(match["vague_scale"] or "1")
        least, most = _WORDS["vague"][_key(match["vague"])]
        return Distance(span, None, least * size, most * size, approximate=True)
    if match["article"] and not unit["countable"]:
        return None
    first = _value(match["first"] or "1") + _value(match["rest"] or "0")
    second = _value(match["second"]) if match["second"] else first
    if scale := match["second"] and re.search(r"(hundred|thousand)$", match["second"], re.IGNORECASE):
        shared = first * _value(scale[0])  # "two or three hundred miles"
        first = shared if shared < second else first
    low, high = sorted((first * size, second * size))
    hedges = {_HEDGES[_key(phrase)] for phrase in (match["hedge"], match["trailing"]) if phrase}
    return Distance(
        span,
        metres=(low + high) / 2,
        low_m=0.0 if "at_most" in hedges else low,
        high_m=math.inf if "at_least" in hedges or match["plus"] else high,
        step_m=min(_step(first), _step(second)) * size,
        approximate="about" in hedges or bool(match["odd"]),
    )


def _value(number: str) -> float:
    """The value of something that the pattern matched as a number."""
    number = number.lower()
    whole, _, decimals = _key(number).partition(" point ")
    if decimals:
        return _value(whole) + float(
            "." + "".join(str(_WORDS["cardinals"][word]) for word in decimals.split())
        )
    total = group = 0.0
    last = 0.0  # The number just read, which is the numerator if a denominator follows.
    for token in re.findall(rf"{_RATIO}|[{_VULGAR}]|{_DECIMAL}|[a-z]+", number):
        if token in _WORDS["scales"]:
            group = (group or 1) * _WORDS["scales"][token]
            if _WORDS["scales"][token] >= 1000:
                total, group = total + group, 0
            last = 0
        elif token in _WORDS["denominators"]:
            group += (last or 1) / _WORDS["denominators"][token] - last
        else:
            last = _WORDS["cardinals"].get(token, 0) if token.isalpha() else _figure(token)
            group += last
    return total + group


def _figure(token: str) -> float:
    if token in _VULGAR:
        return unicodedata.numeric(token)
    if re.fullmatch(_RATIO, token):
        numerator, denominator = re.split("[/⁄]", token)
        return int(numerator) / int(denominator)
    return float(re.sub(r"[,\s](?=[0-9]{3})", "", token).replace(",", "."))


def _step(value: float) -> float:
    """The largest power of ten, down to a thousandth, of which ``value`` is a multiple."""
    powers = (10.0**exponent for exponent in range(6, -3, -1))
    return next((p for p in powers if p <= value and math.isclose(value / p, round(value / p))), 0.001)
