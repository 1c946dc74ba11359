"""Titles, datelines, mail headers and signatures: the parts of a text that are not running prose."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import chain

from spatialkg.extract.annotation import Document, Zone, ZoneKind
from spatialkg.extract.lang import en

__all__ = ["find_zones"]

_WORDS = en.word_lists("zones")
_LEAD = 600
"""A dateline starts within this many characters of the start of the body."""
_TITLE_CHARACTERS = 160
_SIGNATURE_CHARACTERS = 800
_SIGNATURE_LINES = 10
_WRAP = 100
"""No text is hard-wrapped at a greater width."""


def _any_of(words: Iterable[str]) -> str:
    return "(?i:" + "|".join(map(re.escape, sorted(words, key=lambda word: (-len(word), word)))) + ")"


_FIELD = rf"(?:{_any_of(_WORDS['mail_fields'])}|X-[\w-]{{1,60}}):[^\n]*+(?:\n[ \t]++\S[^\n]*+)*+"
_HEADER = re.compile(rf"^{_FIELD}(?:\n{_FIELD})++", re.M)
_SUBJECT = re.compile(r"^(?i:subject):[ \t]*+(\S[^\n]*+(?:\n[ \t]++\S[^\n]*+)*+)", re.M)
_SIGN_OFF = re.compile(
    rf"^(?:--|[ \t]*+{_any_of(_WORDS['sign_offs'])}[,.!:]?|Sent from my [\w ]{{1,30}})[ \t\r]*+$", re.M
)
_SPEAKER = re.compile(r"^[A-Z][A-Z .]{1,30}:", re.M)
_FIRST_LINE = re.compile(r"\s*+([^\n]++)\n(?:([-=]{3,}+\r?\n)|([ \t\r]*+\n))?\s*+(?=(\S[^\n]{0,200}))")

_NAME_WORD = r"(?:(?:[A-Z]\.){2,3}|(?:ST|FT|MT|St|Ft|Mt)\.|[A-ZÀ-Þ][\w'’]*+(?:-\w++)*+)"
_NAME = rf"{_NAME_WORD}(?:(?: (?:de|da|del|do|es|el|al|la|au|upon|on|&))? {_NAME_WORD}|/{_NAME_WORD}){{0,3}}"
_MONTH = _any_of(_WORDS["months"]) + r"\b\.?"
_DATE = rf"(?:{_MONTH} \d\d?|\d\d? {_MONTH})(?:,? \d{{4}})?"
_DATELINE = re.compile(
    rf"""(?:^[ \t]*+|(?<=[.!?"”][ ])(?<!\b[A-Z]\.[ ])(?<!\b[SMF][Tt]\.[ ]))
    (?P<zone>(?P<place>(?-x:{_NAME}))
        (?P<region>(?-x:, (?!{_DATE}){_NAME}(?:\.[A-Z][a-z]?)?\.?)){{0,2}}
        (?P<date>(?-x:,? {_DATE}))?
        (?P<agency>[ ]?\([A-Z][\w .&/-]{{1,30}}\)|[ ]/\w+/)?
        (?P<mark>[ ]?(?:[—–\x96\x97]|-{{2,3}}+|:)|[ ]-(?=\s)|(?<=\))-))
    (?=\s*+["“‘'\w])(?!\s*+[a-z])""",
    re.M | re.X,
)
_BEFORE_LIFESPAN = re.compile(r"(?: [\w'’.-]{1,30}+){1,5} \([^()]{0,120}?\d{4}")
"""The rest of "Louise Faure - Favier (1870–1961)", which opens a biography and is no dateline."""


def find_zones(document: Document) -> tuple[Zone, ...]:
    """The document's own zones and those that its text shows, in order and never overlapping.

    >>> text = "Floods close roads\\n\\nKISUMU, Kenya (AP) - Two roads were shut."
    >>> [(zone.kind.value, text[zone.start : zone.end]) for zone in find_zones(Document("a", text))]
    [('title', 'Floods close roads'), ('dateline', 'KISUMU, Kenya (AP) -')]
    """
    text = document.text
    headers = list(_headers(text))
    body = 0
    for zone in sorted(chain(document.zones, headers), key=lambda zone: zone.start):
        if text[body : zone.start].strip():
            break
        body = max(body, zone.end)
    dateline = _dateline(text, body)
    title = _title(text, dateline) if body == 0 else None
    zones: list[Zone] = []
    for zone in filter(None, chain(document.zones, headers, (dateline, title, _signature(text)))):
        at = bisect_right(zones, zone.start, key=lambda other: other.start)
        neighbours = zones[max(at - 1, 0) : at + 1]
        overlaps = any(other.start < zone.end and zone.start < other.end for other in neighbours)
        if zone.start < zone.end and not overlaps:
            zones.insert(at, zone)
    return tuple(zones)


def _trimmed(text: str, start: int, end: int, kind: ZoneKind) -> Zone:
    part = text[start:end]
    return Zone(end - len(part.lstrip()), start + len(part.rstrip()), kind)


def _headers(text: str) -> Iterator[Zone]:
    """Each run of two or more mail fields, around the subject, which is a title."""
    for header in _HEADER.finditer(text):
        start, end = header.span()
        if subject := _SUBJECT.search(text, start, end):
            yield _trimmed(text, start, subject.start(1), ZoneKind.HEADER)
            yield _trimmed(text, *subject.span(1), ZoneKind.TITLE)
            start = subject.end(1)
        yield _trimmed(text, start, end, ZoneKind.HEADER)


def _dateline(text: str, body: int) -> Zone | None:
    for match in _DATELINE.finditer(text, body, body + _LEAD):
        place = match["place"]
        if _WORDS["labels"] & {place.casefold(), *place.casefold().split()}:
            continue
        opens_line = not text[text.rfind("\n", 0, match.start()) + 1 : match.start()].strip()
        # Capitals before a colon may as well name a speaker, and then other lines start so too.
        speaker = match["mark"].strip() == ":" and len(_SPEAKER.findall(text, body, body + 5 * _LEAD)) > 1
        capitals = place.isupper() and len(place) > 3 and not speaker
        dashed = match["mark"].strip() != ":" and (match["region"] or opens_line) and " " in match["mark"]
        is_hyphenated_name = match["mark"] == " -" and _BEFORE_LIFESPAN.match(text, match.end())
        if match["agency"] or match["date"] or capitals or (dashed and not is_hyphenated_name):
            return Zone(*match.span("zone"), ZoneKind.DATELINE)
    return None


def _title(text: str, dateline: Zone | None) -> Zone | None:
    """A short first line that ends no sentence, and that the next line does not continue."""
    if not (match := _FIRST_LINE.match(text)):
        return None
    line, underline, gap, following = match[1].rstrip(), match[2], match[3], match[4]
    words = line.casefold().split()
    if len(line) > _TITLE_CHARACTERS or not words or words[-1] in _WORDS["unfinished"]:
        return None
    ends_in_a_stop = re.search(r"[,;:]$|(?<![A-Z])\.[\"”’')]?$|。$", line)
    runs_on = following[0].islower() and not line.islower()
    if ends_in_a_stop or runs_on:
        return None
    unwrapped = len(following) > _WRAP and len(line) < _WRAP
    if underline or gap or unwrapped or (dateline and dateline.start == match.end()):
        return _trimmed(text, match.start(1), match.end(2 if underline else 1), ZoneKind.TITLE)
    return None


def _signature(text: str) -> Zone | None:
    """A sign-off near the end, with the short lines after it."""
    for match in _SIGN_OFF.finditer(text, max(1, len(text) - _SIGNATURE_CHARACTERS)):
        lines = [line.strip() for line in text[match.end() :].splitlines() if line.strip()]
        prose = any(
            len(line) > _WRAP or (line[-1] in ".!?" and re.search(r"( [a-z]+){3}", line)) for line in lines
        )
        if len(lines) <= _SIGNATURE_LINES and (not prose or match[0].rstrip("\r") == "-- "):
            return _trimmed(text, match.start(), len(text), ZoneKind.SIGNATURE)
    return None
