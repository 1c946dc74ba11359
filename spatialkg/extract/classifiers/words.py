"""Words as the units of a CRF, for scripts that put spaces between them."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from spatialkg.extract.annotation import Document, Span
from spatialkg.extract.classifiers.crf import Features, parts_of
from spatialkg.extract.model.segmentation import split_sentences
from spatialkg.gazetteer import Gazetteer

__all__ = ["WordUnits"]

_LONGEST_NAME = 5
_REPEATS = re.compile(r"(.)\1+")
_EDGE = "<>"


class WordUnits:
    """Describes a word by its spelling, its neighbours, and the gazetteer's longest name that holds it."""

    def __init__(self, gazetteer: Gazetteer) -> None:
        self._gazetteer = gazetteer
        self._listing = lru_cache(100_000)(self._look_up)

    def split(self, document: Document) -> Iterator[list[Span]]:
        """The words of each sentence."""
        return split_sentences(
            document.text, (edge for zone in document.zones for edge in (zone.start, zone.end))
        )

    def features(self, units: Sequence[Span]) -> Features:
        """The features of each word of a sentence."""
        texts = [unit.text for unit in units]
        words, shapes, listed = (
            [_EDGE, _EDGE, *values, _EDGE, _EDGE]
            for values in ([text.lower() for text in texts], map(_shape, texts), self._listed(texts))
        )
        return [
            [
                "bias",
                f"word={words[at]}",
                f"prefix={words[at][:3]}",
                f"suffix={words[at][-3:]}",
                f"shape={shapes[at]}",
                f"shapes={shapes[at - 1]} {shapes[at]} {shapes[at + 1]}",
                f"word-2={words[at - 2]}",
                f"word-1={words[at - 1]}",
                f"word+1={words[at + 1]}",
                f"word+2={words[at + 2]}",
                *(
                    (
                        f"listed={listed[at][:1]} {shapes[at]}",
                        f"listed as={listed[at]}",
                        f"listed around={listed[at - 1][:1]} {listed[at][:1]} {listed[at + 1][:1]}",
                        f"listed, word-1={listed[at][:1]} {words[at - 1]}",
                        f"listed, word+1={listed[at][:1]} {words[at + 1]}",
                        f"listed, shapes={listed[at][:1]} {shapes[at - 1]} {shapes[at + 1]}",
                        f"listed-2={listed[at - 2]} {words[at - 1] == ','}",
                        f"listed+2={listed[at + 2]} {words[at + 1] == ','}",
                    )
                    if listed[at] or not texts[at - 2].islower()
                    else ()
                ),
            ]
            for at in range(2, len(texts) + 2)
        ]

    def _listed(self, words: Sequence[str]) -> list[str]:
        """For each word, its position in a capitalised name of the gazetteer, and what bears that name."""
        listed: list[str] = []
        while (first := len(listed)) < len(words):
            listed.append("")
            if not _is_capitalised(words[first]):
                continue
            for end in range(min(first + _LONGEST_NAME, len(words)), first, -1):
                last = words[end - 1]
                if _is_capitalised(last) and (listing := self._listing(" ".join(words[first:end]))):
                    listed[first:] = [f"{part} {listing}" for part in parts_of(end - first)]
                    break
        return listed

    def _look_up(self, name: str) -> str:
        if "," in name or not self._gazetteer.has_name(name) or not (matches := self._gazetteer.lookup(name)):
            return ""
        best = matches[0]
        return f"{best.entry.type} {best.kind} {int(best.prominence)}"


def _is_capitalised(word: str) -> bool:
    """True also of a word in a script that has no case."""
    return word[0].isalpha() and not word.islower()


@lru_cache(100_000)
def _shape(word: str) -> str:
    kinds = (
        "X" if one.isupper() else "x" if one.isalpha() else "0" if one.isdigit() else one for one in word
    )
    return _REPEATS.sub(r"\1\1", "".join(kinds))[:8]
