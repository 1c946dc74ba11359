"""Second thoughts on place names, from the gazetteer and from the rest of the document.

The network reads a sentence alone and knows few names, so it takes the subject of "Wuhan is in China" for a
person, and an unknown surname, now and then, for a town.
"""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice, pairwise

import numpy as np

from spatialkg.extract.lang import en
from spatialkg.extract.measures import find_headings
from spatialkg.extract.model.decoding import best_spans
from spatialkg.extract.model.network import Analysis, Range
from spatialkg.extract.places.attributes import noun_type
from spatialkg.extract.syntax import Sentence, Word
from spatialkg.gazetteer import Gazetteer, Kind, NameKind

__all__ = ["name_ranges", "revise_names"]

_LISTS = en.word_lists("mentions")
_PERSONAL = en.word_lists("homonyms")["names"]
_PEOPLE = en.word_lists("people")
_GIVEN_NAMES = _PEOPLE["male_names"] | _PEOPLE["female_names"]
_PLACE_SUFFIXES = tuple(_LISTS["place_suffixes"])
_SENTENCES_AT_ONCE = 400
_LONGEST = 5
_DOUBT = 0.25
_ADDED = 0.6
"""The probability given to a name that the network missed."""

# The prominence that an overlooked name needs: anywhere; where a sentence locates it; if people bear it too.
_WELL_KNOWN, _LOCATED, _DESPITE_PEOPLE = 5.0, 4.0, 6.0
_AREAS = (Kind.CONTINENT, Kind.REGION, Kind.COUNTRY, Kind.STATE)


def name_ranges(analysis: Analysis) -> list[Range]:
    """The runs of words that are place names."""
    return [(first, end) for _, first, end in best_spans(np.log(analysis.names + 1e-9))]


def revise_names(analyses: Iterable[Analysis], gazetteer: Gazetteer) -> Iterator[Analysis]:
    """``analyses`` with their ``names`` corrected. A long document is weighed a stretch at a time."""
    remaining = iter(analyses)
    while stretch := list(islice(remaining, _SENTENCES_AT_ONCE)):
        evidence = _Evidence(stretch, gazetteer)
        for analysis, sentence, found in zip(stretch, evidence.sentences, evidence.found, strict=True):
            kept = [one for one in found if evidence.upholds(sentence, *one)]
            added = list(evidence.overlooked(sentence, kept))
            for head in (sentence.head_of(first, end) for first, end in added):
                analysis = _as_place(analysis, head)
            yield _with_names(analysis, evidence.mended(sentence.words, kept + added) if added else kept)


def _as_place(analysis: Analysis, head: Word) -> Analysis:
    if head.upos == "ADJ":
        return analysis
    words = (replace(head, upos="PROPN", kind="place") if word is head else word for word in analysis.words)
    return replace(analysis, words=tuple(words))


def _with_names(analysis: Analysis, ranges: Sequence[Range]) -> Analysis:
    names = np.zeros_like(analysis.names)
    names[:, 0] = 1
    for first, end in ranges:
        chance = max(1 - float(analysis.names[first:end, 0].mean()), _ADDED)
        names[first:end, 0], names[first, 1], names[first + 1 : end, 2] = 1 - chance, chance, chance
    return replace(analysis, names=names)


def _text(words: Sequence[Word]) -> str:
    """The words, with a space wherever the text parts them."""
    return words[0].text + "".join(" " * (one.end < word.start) + word.text for one, word in pairwise(words))


def _is_capitalised(word: Word) -> bool:
    return word.text[0].isupper() and word.upos in ("PROPN", "ADJ", "NOUN")


def _is_pictograph(word: Word) -> bool:
    return unicodedata.category(word.text[0]) == "So"


def _names_a_person(sentence: Sentence, word: Word) -> bool:
    """Whether the word is one of several that name someone: "Michael Jordan", "Mayor Toledo"."""
    head = sentence.words[word.head] if word.relation == "flat" else word
    return head.kind == "person" and bool(sentence.children(head, "flat", "nmod:desc", "compound"))


class _Evidence:
    """What a stretch of text, and the gazetteer, say about each name."""

    def __init__(self, analyses: Sequence[Analysis], gazetteer: Gazetteer) -> None:
        self._gazetteer = gazetteer
        self.sentences = [Sentence(analysis.words) for analysis in analyses]
        self.found = [
            [
                one
                for one in self.mended(sentence.words, name_ranges(analysis))
                if self._credible(analysis, *one)
            ]
            for sentence, analysis in zip(self.sentences, analyses, strict=True)
        ]
        self._places: Counter[str] = Counter()
        self._others: Counter[str] = Counter()
        self._people: Counter[str] = Counter()
        self._located = {
            word.text.casefold()
            for sentence, ranges in zip(self.sentences, self.found, strict=True)
            for word in sentence.words
            if word.upos == "PROPN" and _is_located(sentence, word, ranges)
        }
        for sentence, ranges in zip(self.sentences, self.found, strict=True):
            self._places.update(_text(sentence.words[first:end]).casefold() for first, end in ranges)
            inside = {index for first, end in ranges for index in range(first, end)}
            for word in sentence.words:
                if word.upos == "PROPN" and word.index not in inside:
                    self._people[word.text.casefold()] += _names_a_person(sentence, word)
                    self._others[word.text.casefold()] += not _is_located(sentence, word, ranges)

    def _credible(self, analysis: Analysis, first: int, end: int) -> bool:
        """A name that the network doubts needs support: the gazetteer's, or that of a word such as "Road"."""
        words = analysis.words[first:end]
        sure = analysis.names[first:end, 0].mean() < _DOUBT
        return sure or self._listed(words) or any(noun_type(word.lemma) for word in words)

    def _listed(self, words: Sequence[Word]) -> bool:
        return self._gazetteer.has_name(_text(words))

    def mended(self, words: Sequence[Word], ranges: Sequence[Range]) -> list[Range]:
        """``ranges``, joined or widened to whole names, and without compass words that are no part of one."""
        mended: list[Range] = []
        for first, end in sorted(ranges):
            while end - first > 1 and _is_pictograph(words[end - 1]):
                end -= 1
            while end - first > 1 and _is_pictograph(words[first]):
                first += 1
            if mended and (start := mended[-1][0]) < first <= (reached := mended[-1][1]):
                if first < reached or self._listed(words[start:end]):
                    first, end = mended.pop()[0], max(end, reached)
                elif reached - start == 1 and find_headings(words[start].text):
                    mended.pop()
            if self._goes_on(words, first, end):
                end += 1
            elif end - first > 1 and find_headings(words[first].text) and not self._listed(words[first:end]):
                first += self._listed(words[first + 1 : end])
            mended.append((first, end))
        return mended

    def _goes_on(self, words: Sequence[Word], first: int, end: int) -> bool:
        """Whether the next word ends this name: "Front Street", but not "Florida Highway Patrol"."""
        if end == len(words) or any(word.upos == "PROPN" for word in words[end + 1 : end + 2]):
            return False
        word = words[end]
        if word.text.isdigit() or (len(word.text) == 1 and word.relation == "flat"):
            return word.head == first and noun_type(words[first].lemma) is not None
        completes = noun_type(word.lemma) or words[end - 1].upos == "ADJ"
        return _is_capitalised(word) and (
            word.text.lower() in _LISTS["name_endings"]
            or bool(completes and self._listed(words[first : end + 1]))
        )

    def upholds(self, sentence: Sentence, first: int, end: int) -> bool:
        """Whether a name that the network found still looks like a place's."""
        name, head = _text(sentence.words[first:end]), sentence.head_of(first, end)
        if self._gazetteer.is_demonym(name):
            language = head.xpos == "NNP" and head.kind == "abstract" and head.relation != "compound"
            return not language or bool(sentence.children(head, "det"))
        key, listed = name.casefold(), self._gazetteer.has_name(name)
        surnamed = any(part.index >= end for part in sentence.children(head, "flat") if part.upos == "PROPN")
        if surnamed and (head.kind == "person" or (key in _PERSONAL and sentence.words[end].text != "-")):
            return False
        if head.deprel == "nmod:poss" and key.startswith(("st ", "st. ", "saint ")):
            return sentence.words[head.head].upos != "PROPN"  # "St. Paul's Church" is the saint's.
        if self._people[key]:
            return head.kind == "place" or (head.kind != "person" and listed)
        if listed:
            # "United Russia" and "Real Madrid" are bodies named after a place.
            before = sentence.words[first - 1] if first else head
            modified = before.head == head.index and before.index < first and _is_capitalised(before)
            return not (
                modified and head.kind == "organization" and before.index and not find_headings(before.text)
            )
        inside_name = head.relation == "compound" and sentence.words[head.head].upos == "PROPN"
        unlike = head.kind in ("person", "organization", "object", "abstract") or (
            inside_name and end - first == 1
        )
        return not unlike and self._others[key] <= self._places[key]

    def overlooked(self, sentence: Sentence, found: Sequence[Range]) -> Iterator[Range]:
        """The names that the network missed, longest first at each word."""
        words, taken = sentence.words, {index for first, end in found for index in range(first, end)}
        for first, word in enumerate(words):
            if first in taken or not _is_capitalised(word):
                continue
            for end in range(min(first + _LONGEST, len(words)), first, -1):
                free = _is_capitalised(words[end - 1]) and taken.isdisjoint(range(first, end))
                if free and self._is_place(sentence, first, end, found):
                    taken.update(range(first, end))
                    yield first, end
                    break

    def _is_place(self, sentence: Sentence, first: int, end: int, found: Sequence[Range]) -> bool:
        words = sentence.words
        name = _text(words[first:end])
        key = name.casefold()
        if self._people[key] > self._places[key] // 2:
            return False
        if self._is_unknown_place(sentence, first, end, found):
            return True
        if not (matches := self._gazetteer.lookup(name)):
            return False
        head = sentence.head_of(first, end)
        if self._places[key] and head.upos != "NOUN":
            demonym = self._gazetteer.is_demonym(name)
            return head.upos == "ADJ" if demonym else self.upholds(sentence, first, end)
        neighbours = (*words[max(first - 1, 0) : first], *words[end : end + 1])
        proper = head.upos == "PROPN" or (head.upos == "NOUN" and head.relation == "obj")
        if not proper or any(word.upos == "PROPN" for word in neighbours):
            return False
        if not self.upholds(sentence, first, end):
            return False
        match = matches[0]
        if words[first].text.isupper() and len(words[first].text) > 3:
            return end < len(words) and words[end].text[0] in "-–—("  # A dateline.
        if match.kind not in (NameKind.PRIMARY, NameKind.SHORT) or words[first].text.isupper():
            return False
        if _is_located(sentence, head, found):
            if key not in _PERSONAL:
                return match.entry.prominence >= _LOCATED
            others = (self._gazetteer.lookup(_text(words[start:stop])) for start, stop in found)
            in_area = bool(found) and all(other and other[0].entry.kind in _AREAS for other in others)
            return in_area and match.entry.prominence >= _DESPITE_PEOPLE
        common = key in _PERSONAL or sentence.children(head, "det", "appos", "amod", "nummod")
        return not common and match.entry.prominence >= _WELL_KNOWN and bool(self._gazetteer.dominant(name))

    def _is_unknown_place(self, sentence: Sentence, first: int, end: int, found: Sequence[Range]) -> bool:
        """Whether a whole name, which the sentence locates, is a place's whatever the gazetteer holds.

        It is if the text uses it for one elsewhere. Failing that, the text must use it for nothing else, and
        it must look like one or be set among places that are unlisted too.
        """
        words, head = sentence.words, sentence.head_of(first, end)
        whole = all(first <= part.index < end for part in sentence.children(head, "flat", "compound"))
        if not whole or head.upos != "PROPN" or not _is_located(sentence, head, found):
            return False
        if any(word.index != head.index and not first <= word.head < end for word in words[first:end]):
            return False
        key = _text(words[first:end]).casefold()
        if self._places[key]:
            return True
        personal = key in _PERSONAL or key in _GIVEN_NAMES
        if personal or self._others[head.text.casefold()] or head.kind == "organization":
            return False
        if head.kind == "place":
            return not self._listed(words[first:end])
        invented = bool(found) and all(
            self._seems_invented(_text(words[start:stop])) for start, stop in found
        )
        return end - first == 1 and (key.endswith(_PLACE_SUFFIXES) or (invented and head.kind == "person"))

    def _seems_invented(self, name: str) -> bool:
        """Whether a place's name is unlisted, or is obscure and the text troubles to say where it is."""
        matches = self._gazetteer.lookup(name)
        obscure = all(match.entry.prominence < _LOCATED for match in matches)
        return not matches or (obscure and not self._located.isdisjoint(name.casefold().split()))


def _is_located(sentence: Sentence, word: Word, names: Sequence[Range]) -> bool:
    """Whether ``word`` is the subject of a timeless statement of position: "X is in Y", "X borders Y"."""
    subject = sentence.words[word.head] if word.relation == "conj" else word
    predicate = sentence.parent(subject)
    if subject.relation != "nsubj" or predicate is None:
        return False
    site = predicate.kind == "place" and predicate.text[0].isupper() and predicate.index > word.index
    if not site and not any(first > word.index for first, _ in names):
        return False
    present = any(verb.xpos in ("VBZ", "VBP") for verb in (predicate, *sentence.children(predicate, "cop")))
    position = predicate.kind == "place" or predicate.upos in ("PROPN", "ADV") or predicate.lemma == "be"
    return predicate.lemma in _LISTS["lying"] or (present and position and predicate.kind != "person")
