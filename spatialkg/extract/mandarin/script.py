"""Han text: one spelling for each character, and sentences."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import pairwise

from opencc import OpenCC

from spatialkg.extract.annotation import Document, Span

__all__ = ["simplified", "split_sentences"]

_LONGEST_SENTENCE = 400
# A line break ends a sentence unless it follows a long line: that is a wrapped one.
_SENTENCE = re.compile(
    rf"\S(?:[^。！？!?\r\n]|(?<=[^\r\n]{{24}})\r?\n(?=\S)){{0,{_LONGEST_SENTENCE}}}[。！？!?]{{0,9}}[”’」』）)]{{0,9}}"
)


def simplified(text: str) -> str:
    """``text`` in simplified characters and ordinary widths, character for character.

    >>> simplified("臺灣，５公里")
    '台湾,5公里'
    """
    return text.translate({ord(character): _simplified(character) for character in set(text)})


@cache
def _converter() -> OpenCC:
    return OpenCC("t2s")


@lru_cache(30_000)
def _simplified(character: str) -> str:
    if unicodedata.category(character) in ("Cc", "Cs"):
        return " "
    plain: str = _converter().convert(unicodedata.normalize("NFKC", character))
    return plain if len(plain) == 1 else character


def split_sentences(document: Document) -> Iterator[Span]:
    """The sentences of a document. None crosses the edge of a zone, and a very long one is cut."""
    text = document.text
    edges = {0, len(text), *(edge for zone in document.zones for edge in (zone.start, zone.end))}
    for start, end in pairwise(sorted(edges)):
        for match in _SENTENCE.finditer(text, start, end):
            yield Span.of(text, match.start(), match.start() + len(match[0].rstrip()))
