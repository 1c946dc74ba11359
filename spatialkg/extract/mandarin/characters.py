"""Characters as the units of a CRF."""

import unicodedata
from collections.abc import Iterator, Sequence
from functools import cached_property

import rjieba

from spatialkg.extract.annotation import Document, Span
from spatialkg.extract.learn.crf import Features, parts_of
from spatialkg.extract.mandarin.names import HanNames, generic_ending
from spatialkg.extract.mandarin.script import simplified, split_sentences
from spatialkg.gazetteer import Gazetteer

__all__ = ["Characters"]

_EDGE = "#"


class Characters:
    """Describes a character by its neighbours, its word and that word's class, and the gazetteer."""

    def __init__(self, gazetteer: Gazetteer) -> None:
        self._gazetteer = gazetteer

    @cached_property
    def names(self) -> HanNames:
        """The gazetteer's names in Han characters."""
        return HanNames(self._gazetteer)

    def split(self, document: Document) -> Iterator[list[Span]]:
        """The characters of each sentence, without white space."""
        for sentence in split_sentences(document):
            numbered = enumerate(sentence.text, sentence.start)
            yield [Span(at, at + 1, character) for at, character in numbered if not character.isspace()]

    def features(self, units: Sequence[Span]) -> Features:
        """The features of each character of a sentence."""
        text = simplified("".join(unit.text for unit in units))
        listed = ["", *self._listed(text), ""]
        padded = f"{_EDGE * 2}{text}{_EDGE * 2}"
        words = [*[(_EDGE, _EDGE)] * 2, *rjieba.tag(text), *[(_EDGE, _EDGE)] * 2]
        features: list[list[str]] = []
        for number in range(2, len(words) - 2):
            (_, tag2), (before, tag1), (word, tag), (after, next1), (then, next2) = words[
                number - 2 : number + 3
            ]
            ending, next_ending = (bool(generic_ending(one)) for one in (word, after))
            for part in parts_of(len(word)):
                at = len(features)
                window, name = padded[at : at + 5], listed[at + 1]
                opens, closes = part in "BS", part in "ES"
                features.append(
                    [
                        "bias",
                        *(f"c{offset}={window[offset]}" for offset in range(5)),
                        *(f"cc{offset}={window[offset : offset + 2]}" for offset in range(4)),
                        f"kinds={' '.join(map(unicodedata.category, window[1:4]))} {window[2].isascii()}",
                        f"word={word} {part}",
                        f"tag={tag} {part}",
                        f"tag, length={tag} {min(len(word), 5)} {part}",
                        f"tag, ending={tag} {ending} {part}",
                        f"last={word[-1]} {part}",
                        f"first={word[0]} {part}",
                        f"tags-1={tag1} {tag} {opens}",
                        f"tags+1={tag} {next1} {closes}",
                        f"word-1={before} {opens}",
                        f"word+1={after} {closes}",
                        f"ending+1={tag} {next_ending} {bool(generic_ending(then))}",
                        f"last+1={after[-1]}",
                        f"last+2={then[-1]}",
                        f"tag-2={tag2}",
                        f"tag+2={next2}",
                        f"listed={name}",
                        f"listed, tag={name[:3]} {tag} {part}",
                        f"listed around={listed[at][:1]} {name[:1]} {listed[at + 2][:1]} {part}",
                        f"listed, word-1={name[:1]} {before}",
                        f"listed, word+1={name[:1]} {after}",
                        f"listed, tag+1={name[:1]} {next1}",
                    ]
                )
        return features

    def _listed(self, text: str) -> list[str]:
        """For each character, its position in a name of the gazetteer, with that name's length and kind."""
        listed = [""] * len(text)
        for start, end, kind in self.names.find(text):
            listed[start:end] = [f"{part} {min(end - start, 4)} {kind}" for part in parts_of(end - start)]
        return listed
