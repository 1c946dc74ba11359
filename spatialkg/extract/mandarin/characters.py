"""Characters as the units of a CRF."""

import json
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import accumulate, groupby
from pathlib import Path

import rjieba

from spatialkg.extract.annotation import Document, Span
from spatialkg.extract.classifiers.crf import Features, parts_of
from spatialkg.extract.mandarin.han_names import HanNames, generic_ending
from spatialkg.extract.mandarin.script import simplified, split_sentences
from spatialkg.gazetteer import Gazetteer

__all__ = ["CLASSES", "CharacterUnits"]

CLASSES = Path(__file__).with_name("classes.json")
"""Each character's classes: it lets what is learnt of 滁 carry over to 淞."""

_EDGE = "#"
_JOINERS = frozenset("、和与及或至")
_IN_COMPOUND = ("n", "j", "a", "b", "f", "s", "l", "z", "g", "vn", "eng")
"""How the tags of the words that build noun compounds begin."""


@dataclass(frozen=True, slots=True)
class _Word:
    text: str = _EDGE
    tag: str = _EDGE
    listed: str = ""
    """How well known it is, if it is a name of the gazetteer."""

    @property
    def sort(self) -> str:
        return f"{self.tag} {self.listed} {bool(generic_ending(self.text))}"


@cache
def _classes() -> dict[str, list[object]]:
    classes: dict[str, list[object]] = json.loads(CLASSES.read_bytes())
    return classes


class CharacterUnits:
    """Describes a character by its neighbours, its word, the compound of that word, and the gazetteer."""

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
        words = [_Word(word, tag, self.names.fame(word)) for word, tag in rjieba.tag(text)]
        groups = _of_characters(text), _of_words(words), _of_compounds(words), self._of_names(text, words)
        return [[name for group in row for name in group] for row in zip(*groups, strict=True)]

    def _of_names(self, text: str, words: Sequence[_Word]) -> list[list[str]]:
        """Each name of the gazetteer that holds the character, and whether it is made of whole words."""
        edges = {0, *accumulate(len(word.text) for word in words)}
        features: list[list[str]] = [[] for _ in text]
        for start, end, kind in self.names.find(text):
            whole, fame = start in edges and end in edges, self.names.fame(text[start:end])
            for at, part in enumerate(parts_of(end - start), start):
                features[at] += [
                    f"name={part} {whole} {fame} {min(end - start, 3)}",
                    f"kind={part} {whole} {kind}",
                ]
            if whole and start:
                features[start - 1].append(f"before name={fame}")
            if whole and end < len(text):
                features[end].append(f"after name={fame}")
        return features


def _of_characters(text: str) -> Iterator[list[str]]:
    padded = f"{_EDGE * 2}{text}{_EDGE * 2}"
    classes = [_classes().get(one) or [unicodedata.category(one)] * 4 for one in padded]
    for at in range(len(text)):
        window, (before2, before, own, after, after2) = padded[at : at + 5], classes[at : at + 5]
        yield [
            "bias",
            *(f"c{offset}={window[offset]}" for offset in (1, 2, 3)),
            *(f"cc{offset}={window[offset : offset + 2]}" for offset in (1, 2)),
            *(f"k{size}={one}" for size, one in enumerate(own)),
            *(f"k{size}{side}={one[size]}" for size in (1, 2) for side, one in (("-", before), ("+", after))),
            f"k--={before2[1]}",
            f"k++={after2[1]}",
            f"kk-={before[0]} {own[0]}",
            f"kk+={own[0]} {after[0]}",
        ]


def _of_words(words: Sequence[_Word]) -> Iterator[list[str]]:
    padded = [_Word(), _Word(), *words, _Word(), _Word()]
    for number in range(len(words)):
        before2, before, word, after, after2 = padded[number : number + 5]
        for part in parts_of(len(word.text)):
            features = [
                f"word={word.text} {part}",
                f"tag={word.tag} {min(len(word.text), 4)} {part}",
                f"sort={word.sort} {part}",
                f"last={word.text[-1]} {part}",
            ]
            if part in "BS":
                features += [f"word-={before.text}", f"tags-={before.tag} {word.tag}", f"sort-={before.sort}"]
                features += [f"item-={before2.sort}"] if before.text in _JOINERS else []
            if part in "ES":
                features += [f"word+={after.text}", f"tags+={word.tag} {after.tag}", f"sort+={after.sort}"]
                features += [f"last+={after.text[-1]}", f"last++={after2.text[-1]}"]
                features += [f"item+={after2.sort}"] if after.text in _JOINERS else []
            yield features


def _of_compounds(words: Sequence[_Word]) -> Iterator[list[str]]:
    """A compound's last word says whether the name that starts it is a place's, as it is not in 北京大学."""
    runs = [list(run) for _, run in groupby(words, key=lambda word: word.tag.startswith(_IN_COMPOUND))]
    for before, run in zip([[_Word()], *runs], runs, strict=False):
        head, ending = run[-1].text, bool(generic_ending(run[-1].text))
        for word, part in zip(run, parts_of(len(run)), strict=True):
            features = [
                f"head={head[-2:]} {part in 'ES'}",
                f"head's last={head[-1]} {part in 'ES'}",
                f"compound={part} {ending} {run[0].tag} {bool(run[0].listed)}",
                f"before compound={before[-1].text} {ending}",
            ]
            yield from [features if word.tag.startswith(_IN_COMPOUND) else []] * len(word.text)
