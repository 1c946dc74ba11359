"""The links of Mandarin text, from patterns over its clauses."""

import unicodedata
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

import regex

from spatialkg.extract.annotation import (
    Annotation,
    Form,
    Frame,
    Link,
    LinkType,
    Place,
    RLink,
    Signal,
    SignalType,
    Span,
)
from spatialkg.extract.lang import zh
from spatialkg.extract.mandarin.han_names import WORDS
from spatialkg.extract.mandarin.script import simplified
from spatialkg.files.data import read_toml

__all__ = ["find_links", "number_of"]

_GRAMMAR = read_toml(zh.__name__, "patterns.toml")
_PART = regex.compile("<([A-Z_]+)>")
_BRACKETS = regex.compile(r"\([^()]*\)|\s")
_CLAUSE = regex.compile(r"(?:[^,;:。!]|(?<=\d),(?=\d))+")
_SIGNALS = {"signal": None, "direction": SignalType.DIRECTION, "distance": SignalType.DISTANCE}
_CONFIDENCE = 0.85


def _expanded(pattern: str) -> str:
    return str(_PART.sub(lambda part: _expanded(_GRAMMAR["parts"][part[1]]), pattern))


_TOPIC, _UNASSERTED = (regex.compile(_expanded(_GRAMMAR[name])) for name in ("topic", "unasserted"))
_PATTERNS = [
    (group["relation"], group.get("checked", False), regex.compile(_expanded(pattern)))
    for group in _GRAMMAR["patterns"]
    for pattern in group["match"]
]


@dataclass(frozen=True, slots=True)
class _Clause:
    """A clause in which one letter stands for each place."""

    letters: str
    offsets: Sequence[int]
    places: Sequence[int | None]
    """The place that each letter stands for, if any."""

    def places_in(self, match: regex.Match[str], group: str) -> list[int]:
        start, end = match.span(group) if match.groupdict().get(group) else (0, 0)
        return [index for index in self.places[start:end] if index is not None]


def find_links(annotation: Annotation, could_hold: Callable[[Place, Place], bool]) -> Annotation:
    """``annotation`` with its links, rlinks and signals. ``could_hold(outer, inner)`` settles "X的Y"."""
    text, places = annotation.document.text, annotation.places
    signals: dict[Signal, int] = {}
    found: dict[frozenset[int], Link | RLink] = {}

    def signals_of(clause: _Clause, match: regex.Match[str]) -> tuple[int, ...]:
        groups = ((match.span(name), kind) for name, kind in _SIGNALS.items() if match.groupdict().get(name))
        marked = (
            Signal(Span.of(text, clause.offsets[start], clause.offsets[end - 1] + 1), kind)
            for (start, end), kind in groups
        )
        return tuple(signals.setdefault(signal, len(signals)) for signal in marked)

    for clause, topic in _clauses(annotation):
        for relation, checked, pattern in _PATTERNS:
            for match in pattern.finditer(clause.letters, overlapped=checked):
                if relation == "signal":
                    signals_of(clause, match)
                for figure, ground in product(
                    clause.places_in(match, "figure") or topic, clause.places_in(match, "ground")
                ):
                    ends = frozenset((figure, ground))
                    is_new = len(ends) == 2 and ends not in found
                    if is_new and (not checked or could_hold(places[ground], places[figure])):
                        found[ends] = _link(relation, figure, ground, match, signals_of(clause, match))
    ordered = sorted(found.values(), key=lambda link: (link.source, link.target))
    return replace(
        annotation,
        signals=tuple(signals),
        links=tuple(link for link in ordered if isinstance(link, Link)),
        rlinks=tuple(link for link in ordered if isinstance(link, RLink)),
    )


def _link(
    relation: str, figure: int, ground: int, match: regex.Match[str], signals: tuple[int, ...]
) -> Link | RLink:
    if relation.isupper():
        return Link(figure, ground, LinkType(relation), signals, _CONFIDENCE)
    groups = match.groupdict()
    direction = WORDS["points"].get(groups.get("point"))
    amount = number_of(groups["amount"]) if groups.get("amount") else None
    distance = amount * WORDS["units"][groups["unit"]] if amount else None
    frame = Frame.EXTRINSIC if direction else None
    return RLink(ground, figure, direction, distance, relation == "near", frame, signals, _CONFIDENCE)


def number_of(written: str) -> float | None:
    """The value of a number in digits, or in characters up to 9,999.

    >>> [number_of(one) for one in ("1,200.5", "十五", "两百零三", "一百五", "1.2.3")]
    [1200.5, 15.0, 203.0, 150.0, None]
    """
    if written.isascii():
        return float(written.replace(",", "")) if written.count(".") < 2 else None
    total, digit, scale = 0.0, 0.0, 1.0
    for character in written.replace("两", "二"):
        value = unicodedata.numeric(character)
        if value >= 10:
            total, digit, scale = total + (digit or 1) * value, 0, value / 10
        elif digit:
            return None  # "三四公里" is three or four.
        else:
            digit, scale = value, scale if value else 1
    return total + digit * scale


def _clauses(annotation: Annotation) -> Iterator[tuple[_Clause, list[int]]]:
    """The clauses that hold a place, each with the place that its sentence is about at that point."""
    ordered = sorted(
        (place.span.start, -place.span.end, index) for index, place in enumerate(annotation.places)
    )
    for sentence in annotation.sentences:
        inside = ordered[bisect_left(ordered, (sentence.start,)) : bisect_left(ordered, (sentence.end,))]
        plain = simplified(sentence.text)
        if not inside or _UNASSERTED.search(plain):
            continue
        cells: dict[int, tuple[str, int | None]] = {
            at: (letter.lower()[0], None) for at, letter in enumerate(plain, sentence.start)
        }
        for start, _, index in inside:
            place = annotation.places[index]
            if start in cells and cells[start][1] is None:
                cells[start] = "P" if place.form is Form.NAM else "N", index
                for at in range(start + 1, min(place.span.end, sentence.end)):
                    cells.pop(at, None)
        for aside in _BRACKETS.finditer(plain):
            for at in range(sentence.start + aside.start(), sentence.start + aside.end()):
                cells.pop(at, None)
        offsets, places = list(cells), [index for _, index in cells.values()]
        topic: list[int] = []
        for match in _CLAUSE.finditer("".join(letter for letter, _ in cells.values())):
            clause = _Clause(
                match[0], offsets[match.start() : match.end()], places[match.start() : match.end()]
            )
            if opening := _TOPIC.match(clause.letters):
                topic = clause.places_in(opening, "figure")
            yield clause, topic
