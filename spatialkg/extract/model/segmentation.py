"""Words and sentences, as Universal Dependencies cuts English, with exact offsets."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

import regex

from spatialkg.extract.annotation import Span
from spatialkg.extract.lang import en
from spatialkg.extract.measures.distances import is_dotted_unit

__all__ = ["MAX_WORDS", "split_sentences", "split_words"]

MAX_WORDS = 120
"""A longer sentence is read in windows, each of which then counts as a sentence."""

_LISTS = en.word_lists("segmentation")
_TITLES, _STATES, _OTHERS, _NUMBERED = (
    frozenset(spelling + "." for word in _LISTS[name] for spelling in (word, word.upper()))
    for name in ("titles", "states", "others", "numbered")
)
_ABBREVIATIONS = _TITLES | _STATES | _OTHERS
_NOTATION = frozenset(word + "." for word in _LISTS["notation"])

# Every repetition that could fail late is bounded, so that matching stays linear in the text.
_WORD = regex.compile(
    r"""
      (?:https?://|www\.)[^\s<>"]{0,2000}[^\s<>".,;:!?)\]'’”]
    | \w[\w.+-]{0,63}+@[\w-]{1,63}+(?:\.[\w-]{1,63}+)+
    | \w[\w-]{0,62}+\.(?:com|org|net|gov|edu)\b
    | (?:W\.Va|W\.VA|Ph\.D|LL\.[BDM]|[BDM]\.(?:Sc|Litt|Phil|Ed|Eng|Th))\b\.?
    | \p{L}(?:\.\p{L}){1,6}(?![\p{L}\p{M}\d])\.?                  # U.S., U.S, a.m.
    | \d++(?:[.,:/]\d++)*+(?:(?i:st|nd|rd|th|s)\b)?
    | (?i:n['’]t|['’](?:s|re|ve|ll|d|m))(?![\p{L}\p{M}])
    | (?i:can(?=not\b)|gon(?=na\b)|wan(?=na\b))
    | (?P<word>(?:(?i:e|anti|co|re|non|pre|ex|mid)-(?=\p{Ll}{3}))?
        \p{L}(?:(?!(?i:n['’]t)\b)[\p{L}\p{M}\d]|\p{Cf}{1,4}+(?=\p{L})
                |['’](?!(?i:s|re|ve|ll|d|m)\b)(?=\p{L})|&(?=\p{Lu}))*+)
    | \[\d{1,3}\]                                                # a footnote's mark
    | [.!?]++ | -++ | \*++ | =++ | _++ | `` | ''
    | (?![\s\p{Cc}\p{Cf}])\X
    """,
    regex.VERBOSE,
)
# Most words, as `_WORD` cuts them, but faster.
_PLAIN_WORD = re.compile(r"[ \n]?((?!(?i:cannot|gonna|wanna))[A-Za-z]++(?=[ ,\n])|,(?=[ \n]))")
_BEFORE_NUMBER = regex.compile(r" ?\d")
_BEFORE_INITIAL = regex.compile(r" ?\p{Lu}\.")
_COMPASS_POINT = regex.compile(r"[NSEW]?[NS][EW]\.")
_HEADING = regex.compile(r"(?<!\S)(={2,6}+)[^=\n]{1,120}+\1(?!=)")
_LINE_BREAK = regex.compile(r"\r\n|[\n\r\f\v\x85\u2028\u2029]")
_STOPS = frozenset(".!?…。！？")
_CLOSERS = frozenset(["'", '"', "''", "’", "”", ")", "]", "»"])
_DASHES = frozenset("-–—")
_LONGEST_ASIDE = 40
"""Brackets with more words between them may hold several sentences."""
_BULLETS = frozenset("*•●▪#|")
_WRAP_WIDTHS = range(25, 131)


def split_words(text: str, start: int = 0, end: int | None = None) -> list[Span]:
    """The words and punctuation marks of ``text`` between two offsets.

    >>> [word.text for word in split_words("St. Louis isn't U.S.-owned.")]
    ['St.', 'Louis', 'is', "n't", 'U.S.', '-', 'owned', '.']
    """
    end = len(text) if end is None else end
    words: list[Span] = []
    while True:
        if plain := _PLAIN_WORD.match(text, start, end):
            first, start = plain.span(1)
        elif match := _WORD.search(text, start, end):
            first, start = match.span()
            if match["word"] and text.startswith(".", start, end):
                start += _keeps_stop(text, first, start + 1, words[-1].text if words else "")
        else:
            return words
        words.append(Span(first, start, text[first:start]))


def _keeps_stop(text: str, start: int, end: int, previous: str) -> bool:
    word = text[start:end]
    if text.startswith(".", end):
        return False
    if word == "I.":
        return _is_initial(previous) or bool(_BEFORE_INITIAL.match(text, end))
    if _is_initial(word):
        return previous.lower() not in _LISTS["lettered"]
    if word in _NUMBERED:
        return bool(_BEFORE_NUMBER.match(text, end))
    if word in _NOTATION:  # After a figure, "m." is metres and "d." is pence.
        return not previous[-1:].isdigit() or is_dotted_unit(text, start, end)
    if _COMPASS_POINT.fullmatch(word):
        return previous != ","  # "Omaha, NE."
    return word in _ABBREVIATIONS or is_dotted_unit(text, start, end)


def _is_initial(word: str) -> bool:
    return len(word) == 2 and word.isupper() and word.endswith(".")


def split_sentences(
    text: str, breaks: Iterable[int] = (), unbroken: Iterable[tuple[int, int]] = ()
) -> Iterator[list[Span]]:
    """The words of each sentence of ``text``.

    A sentence always ends at the offsets in ``breaks``. It ends inside a stretch in ``unbroken`` only
    there, or where it has grown past ``MAX_WORDS``.
    """
    held = {offset for start, end in unbroken for offset in range(start + 1, end)}
    headings = (edge for heading in _HEADING.finditer(text) for edge in heading.span())
    for start, end in pairwise(sorted({0, len(text), *breaks, *headings})):
        words = split_words(text, start, end)
        cuts = sorted({*_outside_asides(words, set(_after_stops(words))), *_at_line_breaks(text, words)})
        for first, last in pairwise([0, *(cut for cut in cuts if words[cut].start not in held), len(words)]):
            yield from _windows(words[first:last])


def _after_stops(words: Sequence[Span]) -> Iterator[int]:
    """The indexes of the words that follow a sentence's closing punctuation."""
    for index, word in enumerate(words):
        if word.text[-1] not in _STOPS:
            continue
        after = index + 1
        while after < len(words) and _trails(words[after - 1], words[after]):
            after += 1
        if after == len(words):
            continue
        if _is_run_in_heading(word, words[after : after + 2]):
            yield after + 1
        elif _ends_sentence(words[index - 1].text if index else "", word, words[after]):
            yield after


def _is_run_in_heading(stop: Span, following: Sequence[Span]) -> bool:
    """Whether a full stop and a dash close a heading: "March 3rd.—We sailed", but not "U.S.-British"."""
    if len(following) < 2 or following[0].text[0] not in _DASHES or not following[1].text[0].isupper():
        return False
    if stop.text == ".":
        return following[0].start - stop.end <= 1
    return stop.text.lower() in _LISTS["dates"] and following[0].text != "-"


def _outside_asides(words: Sequence[Span], cuts: set[int]) -> set[int]:
    """``cuts`` without those that would part brackets inside a sentence: "Ito (bapt. 1790? Kobe) left"."""
    opened: list[int] = []
    for index, word in enumerate(words):
        if word.text in "([":
            opened.append(index)
        elif word.text in ")]" and opened:
            first = opened.pop()
            if first and first not in cuts and index - first <= _LONGEST_ASIDE:
                goes_on = index + 1 < len(words) and not words[index + 1].text[0].isupper()
                cuts.difference_update(range(first, index + 1 + goes_on))
    return cuts


def _trails(previous: Span, word: Span) -> bool:
    footnote = word.text[0] == "[" and len(word.text) > 1
    return footnote or (word.text in _CLOSERS and word.start == previous.end)


def _ends_sentence(previous: str, stop: Span, following: Span) -> bool:
    first = following.text[0]
    if first in ",;:" or first in _STOPS:
        return False
    if stop.text[0] not in _STOPS:
        if stop.text in _TITLES or stop.text in _NOTATION or not first.isupper():
            return False
        if stop.text in _STATES and previous == "," and following.text.istitle():
            return following.text.lower() not in _LISTS["dates"]
        return following.text.lower() in _LISTS["starters"] and not following.text[1:].isupper()
    if stop.text != ".":
        return not first.islower() and first not in _DASHES
    if following.start == stop.end:
        return following.text.istitle() and len(previous) > 1
    unlisted_abbreviation = previous.istitle() and len(previous) <= 3 and first.islower()
    return not unlisted_abbreviation


def _at_line_breaks(text: str, words: Sequence[Span]) -> Iterator[int]:
    """The indexes of the words that start a paragraph, or a line that does not continue a wrapped one."""
    if not (words and _LINE_BREAK.search(text, words[0].start, words[-1].start)):
        return
    starts = [word.start for word in words]
    breaks = [
        bisect_right(starts, found.start()) for found in _LINE_BREAK.finditer(text, starts[0], starts[-1])
    ]
    paragraphs = sorted({first for first, second in pairwise(breaks) if first == second})
    yield from paragraphs
    lines = sorted({0, *breaks, len(words)})
    for first, last in pairwise([0, *paragraphs, len(words)]):
        edges = lines[bisect_right(lines, first) - 1 : bisect_right(lines, last)]
        lengths = [words[end - 1].end - starts[start] for start, end in pairwise(edges)]
        width = max(lengths)
        # Very short lines are a list or an address, unless they end as a sentence does.
        prose = width in _WRAP_WIDTHS or (width < _WRAP_WIDTHS.start and words[last - 1].text in _STOPS)
        for length, index in zip(lengths, edges[1:-1], strict=False):
            following = words[index].text
            wrapped = prose and length + len(following) + 1 > 0.7 * width
            unfinished = words[index - 1].text.lower() in _LISTS["unfinished"] or following[0].islower()
            if following in _BULLETS or not (wrapped or unfinished):
                yield index


def _windows(words: list[Span]) -> Iterator[list[Span]]:
    """Cut a long sentence at its strongest punctuation, or else where no name is split."""
    start = 0
    while len(words) - start > MAX_WORDS:
        cut = max(
            range(start + MAX_WORDS // 2, start + MAX_WORDS),
            key=lambda index: (
                words[index].text in ";:",
                words[index].text == ",",
                words[index].text.islower(),
                index,
            ),
        )
        yield words[start : cut + 1]
        start = cut + 1
    if start < len(words):
        yield words[start:]
