"""Finds expressions of time in text, by joining the pieces that the lexicon's patterns match."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise

from spatialkg.extract.annotation import Granularity, Span
from spatialkg.extract.time.datestamps import DateOrder, order_of
from spatialkg.extract.time.patterns import context, ends_before, matches
from spatialkg.extract.time.pieces import read_pieces
from spatialkg.extract.time.stated import Expression, Joint, Stated, are_compatible, combined

__all__ = ["date_order", "find_times"]

_NUMERIC = re.compile(r"(\d(?<![\d/-]\d)\d?)([-/])(\d\d?)\2(?:\d\d){1,2}(?![\d/-])", re.ASCII)


def find_times(
    text: str, start: int = 0, end: int | None = None, *, order: DateOrder | None = None, bare: bool = False
) -> list[Expression]:
    """The expressions between two offsets, in text order.

    ``order`` says how to read 03/05/2021. With ``bare``, words that only may be a time are found as well.

    >>> [each.span.text for each in find_times("In 1990 May left Leeds, from 3 to 5 June last year.")]
    ['1990', '3 to 5 June last year']
    """
    found = matches(text, start, len(text) if end is None else end)
    pieces = _disjoint(text, (piece for match in found for piece in read_pieces(match, order)))
    if not pieces:
        return []
    expressions = _chained(text, [_in_context(text, stated) for stated in _joined(text, pieces)])
    return [each for each in expressions if bare or not each.parts[0].bare]


def date_order(text: str) -> DateOrder | None:
    """The order of day and month in a text, if its dates in figures show one and never the other."""
    pairs = {(int(match[1]), int(match[3])) for match in _NUMERIC.finditer(text)}
    return order_of(pair for pair in pairs if max(pair) <= 31)


def _disjoint(text: str, pieces: Iterable[Stated]) -> list[Stated]:
    """The longest pieces. Two that overlap become one if they agree, as "Friday 9" and "9 April" do."""
    kept: list[Stated] = []
    for piece in sorted(pieces, key=lambda each: (each.span.start, -each.span.end, bool(each.bare))):
        if not kept or piece.span.start >= kept[-1].span.end:
            kept.append(piece)
        elif piece.span.end > kept[-1].span.end:
            if _agree(kept[-1], piece):
                kept[-1] = _merged(text, kept[-1], piece)
            elif piece.year is not None and kept[-1].year is None:
                kept[-1] = piece
    return kept


def _agree(first: Stated, second: Stated) -> bool:
    pairs = ({getattr(first, name), getattr(second, name)} for name in ("year", "month", "day", "hour"))
    return all(len(values - {None}) <= 1 for values in pairs)


def _merged(text: str, first: Stated, second: Stated) -> Stated:
    return replace(combined(first, second), span=Span.of(text, first.span.start, second.span.end))


def _joined(text: str, pieces: Iterable[Stated]) -> list[Stated]:
    """Neighbours that are parts of one time, joined: "noon", "on 3 May", "last year"."""
    joined: list[Stated] = []
    for piece in pieces:
        if joined and _continues(text, joined[-1], piece):
            joined[-1] = _merged(text, joined[-1], piece)
        else:
            joined.append(piece)
    return joined


def _continues(text: str, first: Stated, second: Stated) -> bool:
    gap = first.span.end, second.span.start
    if not are_compatible(first, second) or second.offset or _is_then(first) or _is_then(second):
        return False
    if context("joins_clock").fullmatch(text, *gap):
        return second.is_time_of_day and first.cycle not in (None, Granularity.DAY)
    if not context("joins").fullmatch(text, *gap):
        return False
    if any(each.bare and each.cycle is Granularity.MONTH for each in (first, second)):
        day, other = (first, second) if first.day else (second, first)
        # "On Monday the 5th Army attacked."
        return bool(context("ends_day").match(text, day.span.end)) and (
            day is second or other.unit is not None
        )
    if not second.bare or ends_before("leads", text, second.span.start):
        # A year goes with a month, and not with the "Monday" or the "noon" before it.
        return (
            not second.bare
            or not second.has_year
            or _takes_year(first)
            or bool(first.unit or first.indefinite)
        )
    if second.has_year:
        is_count = (second.year or 1000) < 1000 or context("counts").match(text, second.span.end)
        return bool(first.offset) or ((_takes_year(first) or bool(first.indefinite)) and not is_count)
    return bool(first.offset) or second.hour is not None


def _is_then(stated: Stated) -> bool:
    return bool(stated.bare and stated.anaphoric)


def _takes_year(stated: Stated) -> bool:
    return stated.cycle is Granularity.YEAR


def _in_context(text: str, stated: Stated) -> Stated:
    """A bare word after a preposition is a time. A small number is not, without more to go by."""
    if not stated.bare or _is_then(stated) or (stated.year or 1000) < 1000:
        return stated
    start, end = stated.span.start, stated.span.end
    if stated.cycle is Granularity.MONTH:
        # "The second" or "the fourth" is more often of something else.
        is_figure = stated.span.text[0].isdigit()
        is_time = (
            is_figure and ends_before("leads_day", text, start) and bool(context("ends_day").match(text, end))
        )
    else:
        is_time = ends_before("leads_season" if stated.month and stated.length else "leads", text, start)
    return replace(stated, bare=None) if is_time else stated


def _chained(text: str, times: list[Stated]) -> Iterator[Expression]:
    """The ranges and lists that neighbouring times make."""
    first, joints = 0, []
    for index, (one, following) in enumerate(pairwise([*times, None]), 1):
        assert one is not None
        if following and (joint := _joint(text, one, following)):
            joints.append(joint)
            continue
        parts = times[first:index]
        is_range = Joint.THROUGH in joints and all((part.year or 0) >= 1000 for part in parts)
        if is_range or not all(part.bare for part in parts):
            parts = [replace(part, bare=None) if part.bare else part for part in parts]
        yield Expression(Span.of(text, parts[0].span.start, parts[-1].span.end), tuple(parts), tuple(joints))
        first, joints = index, []


def _joint(text: str, first: Stated, second: Stated) -> Joint | None:
    def fills_gap(name: str) -> bool:
        return bool(context(name).fullmatch(text, first.span.end, second.span.start))

    if _is_then(first) or _is_then(second) or _is_count_beside_year(first, second):
        return None
    if fills_gap("range"):
        return Joint.THROUGH
    if fills_gap("and") and ends_before("opens_between", text, first.span.start):
        return Joint.BETWEEN
    if _finest(first) != _finest(second):
        return Joint.OR if fills_gap("or") else None
    if fills_gap("or"):
        return Joint.OR
    return Joint.AND if fills_gap("and") or fills_gap("comma") else None


def _is_count_beside_year(first: Stated, second: Stated) -> bool:
    """As in "from 300 in 1990 to 450"."""
    return bool(second.bare and second.year and first.year and second.year < min(first.year, 1000))


def _finest(stated: Stated) -> Granularity | None:
    if stated.has_clock:
        return Granularity.HOUR
    if stated.day is not None or stated.weekday is not None or stated.from_easter is not None:
        return Granularity.DAY
    return Granularity.MONTH if stated.month else Granularity.YEAR if stated.has_year else stated.unit
