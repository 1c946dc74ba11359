"""Revises the spans of place names with the gazetteer and the rest of the document.

The network reads a sentence alone and knows few names, so it takes the subject of "Wuhan is in China" for a
person, and an unknown surname, now and then, for a town.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import takewhile

import numpy as np

from spatialkg.extract.analysis import Analysis, Range, Scores
from spatialkg.extract.lang import en
from spatialkg.extract.measures import find_headings
from spatialkg.extract.model.decoding import best_spans
from spatialkg.extract.places.addresses import address_names
from spatialkg.extract.places.attributes import noun_type
from spatialkg.extract.places.extents import (
    conjoined_names,
    indexes_of,
    is_capitalised,
    mend,
    overlaid,
    text_of,
)
from spatialkg.extract.places.lookalikes import (
    acts_as_a_state,
    could_name_a_place,
    is_personal_name,
    looks_like_a_toponym,
)
from spatialkg.extract.syntax import Sentence, Word
from spatialkg.gazetteer import Gazetteer, Kind, NameKind
from spatialkg.gazetteer.namesakes import COMPARABLE, LISTED, NOTED, TOWN, WELL_KNOWN, Namesakes

__all__ = ["chance_of_name", "name_ranges", "revise_names"]

_LISTS = en.word_lists("mentions")
_SENTENCES_AT_ONCE = 400
_LONGEST = 5
_DOUBT = 0.25
_ADDED = 0.6
"""The probability given to a name that the network missed."""

_AREAS = (Kind.CONTINENT, Kind.REGION, Kind.COUNTRY, Kind.STATE)


def name_ranges(analysis: Analysis) -> list[Range]:
    """The runs of words that are place names."""
    if min(analysis.names[:, 0].tolist(), default=1) > 0.5:
        return []
    return [(first, end) for _, first, end in best_spans(np.log(analysis.names + 1e-9))]


def chance_of_name(analysis: Analysis, first: int, end: int) -> float:
    """The mean probability that the words from ``first`` up to ``end`` are in a place name."""
    return 1 - sum(analysis.names[first:end, 0].tolist()) / (end - first)


def revise_names(
    sentences: Sequence[Sentence], analyses: Sequence[Analysis], gazetteer: Gazetteer
) -> Iterator[Analysis]:
    """``analyses`` with their ``names`` corrected. A long document is weighed a stretch at a time."""
    for start in range(0, len(analyses), _SENTENCES_AT_ONCE):
        stretch = slice(start, start + _SENTENCES_AT_ONCE)
        evidence = _Evidence(sentences[stretch], analyses[stretch], gazetteer)
        for number, analysis in enumerate(analyses[stretch]):
            names, missed = evidence.names(number)
            for first, end in missed:
                analysis = _as_place(analysis, evidence.sentences[number].head_of(first, end))
            yield _with_names(analysis, names)


def _as_place(analysis: Analysis, head: Word) -> Analysis:
    if head.upos == "ADJ":
        return analysis
    words = (replace(head, upos="PROPN", kind="place") if word is head else word for word in analysis.words)
    return replace(analysis, words=tuple(words))


def _with_names(analysis: Analysis, ranges: Sequence[Range]) -> Analysis:
    names = _no_names(len(analysis.words))
    names = names.copy() if ranges else names
    for first, end in ranges:
        chance = max(chance_of_name(analysis, first, end), _ADDED)
        names[first:end, 0], names[first, 1], names[first + 1 : end, 2] = 1 - chance, chance, chance
    return replace(analysis, names=names)


@lru_cache(256)
def _no_names(length: int) -> Scores:
    """Most sentences have no place name, and those of one length share these scores."""
    names = np.zeros((length, 3), np.float32)
    names[:, 0] = 1
    names.flags.writeable = False
    return names


def _names_a_person(sentence: Sentence, word: Word) -> bool:
    """Whether the word is one of several that name someone: "Michael Jordan", "Mayor Toledo"."""
    head = sentence.words[word.head] if word.relation == "flat" else word
    return head.kind == "person" and bool(sentence.children(head, "flat", "nmod:desc", "compound"))


def _is_whole_name(words: Sequence[Word], head: Word, first: int, end: int) -> bool:
    goes_on = (first and words[first - 1].upos == "PROPN") or (
        end < len(words) and words[end].upos == "PROPN"
    )
    return not goes_on and (head.upos == "PROPN" or (head.upos == "NOUN" and head.relation == "obj"))


def _may_stand_for_a_place(sentence: Sentence, head: Word, name: str) -> bool:
    """Whether a name has no modifier and, if people bear it too, does what a government does."""
    if sentence.children(head, "appos", "amod", "nummod"):
        return False
    return not is_personal_name(name) or acts_as_a_state(sentence, head)


def _opens_a_name(sentence: Sentence, first: int, end: int) -> bool:
    """Whether a run of words only opens a longer name that has no noun for a place."""
    if sentence.head_of(first, end).relation != "compound":
        return False
    rest = list(takewhile(is_capitalised, sentence.words[end:]))
    return bool(rest) and not any(noun_type(word.lemma) for word in rest)


class _Evidence:
    """What a stretch of text, and the gazetteer, say about each name."""

    def __init__(
        self, sentences: Sequence[Sentence], analyses: Sequence[Analysis], gazetteer: Gazetteer
    ) -> None:
        self._gazetteer, self.sentences = gazetteer, sentences
        marked = [self._marked(analysis) for analysis in analyses]
        self._certain = list(map(self._listed_together, self.sentences, marked))
        self._found = list(map(overlaid, marked, self._certain))
        self._places, self._others, self._people = (defaultdict[str, int](int) for _ in range(3))
        self._standalone: set[str] = set()
        self._located: set[str] = set()
        for sentence, ranges in zip(sentences, self._found, strict=True):
            self._count(sentence, ranges)

    def names(self, number: int) -> tuple[list[Range], list[Range]]:
        """The place names of a sentence, and those of them that the network took for something else."""
        sentence, certain = self.sentences[number], self._certain[number]
        kept = [one for one in self._found[number] if one in certain or self._upholds(sentence, *one)]
        if added := list(self._overlooked(sentence, kept)):
            kept = overlaid(mend(sentence.words, kept + added, self._gazetteer), certain)
        names = [one for one in kept if one in certain or could_name_a_place(sentence, *one)]
        return names, [one for one in names if one in certain or one in added]

    def _count(self, sentence: Sentence, ranges: Sequence[Range]) -> None:
        """Note how a sentence uses its place names, and its other proper nouns."""
        for first, end in ranges:
            self._places[key := text_of(sentence.words[first:end]).casefold()] += 1
            if not _opens_a_name(sentence, first, end):
                self._standalone.add(key)
        inside = indexes_of(ranges)
        for word in sentence.words:
            if word.upos == "PROPN":
                key, is_located = word.text.casefold(), _is_located(sentence, word, ranges)
                if is_located:
                    self._located.add(key)
                if word.index not in inside:
                    self._people[key] += _names_a_person(sentence, word)
                    self._others[key] += not is_located

    def _marked(self, analysis: Analysis) -> list[Range]:
        mended = mend(analysis.words, name_ranges(analysis), self._gazetteer)
        return [one for one in mended if self._credible(analysis, *one)]

    def _listed_together(self, sentence: Sentence, marked: Sequence[Range]) -> list[Range]:
        """The names whose parts confirm each other: "Antigua and Barbuda", "Salem, OR"."""
        conjoined = list(conjoined_names(sentence.words, marked, self._gazetteer)) if marked else []
        return overlaid(address_names(sentence, marked, self._gazetteer), conjoined)

    def _credible(self, analysis: Analysis, first: int, end: int) -> bool:
        """A name that the network doubts needs support: the gazetteer's, or that of a word such as "Road"."""
        words = analysis.words[first:end]
        sure = 1 - chance_of_name(analysis, first, end) < _DOUBT
        return sure or self._listed(words) or any(noun_type(word.lemma) for word in words)

    def _is_borrowed(self, sentence: Sentence, first: int, end: int) -> bool:
        """Whether a little-known name opens a longer one: "Chapman Valve", "Orwell Youth Club"."""
        if end - first > 1 or not _opens_a_name(sentence, first, end):
            return False
        name = self._gazetteer.namesakes(sentence.words[first].text)
        return not name or name.ranked[0].prominence < NOTED

    def _listed(self, words: Sequence[Word]) -> bool:
        return self._gazetteer.has_name(text_of(words))

    def _upholds(self, sentence: Sentence, first: int, end: int) -> bool:
        """Whether a name that the network found still looks like a place's."""
        name, head = text_of(sentence.words[first:end]), sentence.head_of(first, end)
        if self._gazetteer.is_demonym(name):
            language = head.xpos == "NNP" and head.kind == "abstract" and head.relation != "compound"
            return not language or bool(sentence.children(head, "det"))
        key, listed = name.casefold(), self._gazetteer.has_name(name)
        surnamed = any(part.index >= end for part in sentence.children(head, "flat") if part.upos == "PROPN")
        opens_a_full_name = surnamed and is_personal_name(key) and sentence.words[end].text != "-"
        if opens_a_full_name or (surnamed and head.kind == "person"):
            return False
        if head.deprel == "nmod:poss" and key.startswith(("st ", "st. ", "saint ")):
            # "St. Paul's Church", but not "St. Petersburg's Hermitage".
            saint = is_personal_name(key.split()[-1])
            return not saint or sentence.words[head.head].upos != "PROPN"
        if key not in self._standalone and self._is_borrowed(sentence, first, end):
            return False
        if self._people[key]:
            return head.kind == "place" or (head.kind != "person" and listed)
        if listed:
            # "United Russia" and "Real Madrid" are bodies named after a place.
            before = sentence.words[first - 1] if first else head
            modified = before.head == head.index and before.index < first and is_capitalised(before)
            return not (
                modified and head.kind == "organization" and before.index and not find_headings(before.text)
            )
        inside_name = head.relation == "compound" and sentence.words[head.head].upos == "PROPN"
        unlike = head.kind in ("person", "organization", "object", "abstract") or (
            inside_name and end - first == 1
        )
        speaks = head.relation == "nsubj" and sentence.words[head.head].lemma in _LISTS["speaking"]
        return not (unlike or speaks) and self._others[key] <= self._places[key]

    def _overlooked(self, sentence: Sentence, found: Sequence[Range]) -> Iterator[Range]:
        """The names that the network missed, longest first at each word."""
        words, taken = sentence.words, indexes_of(found)
        for first, word in enumerate(words):
            if not word.text[0].isupper() or first in taken or not is_capitalised(word):
                continue
            for end in range(min(first + _LONGEST, len(words)), first, -1):
                free = is_capitalised(words[end - 1]) and taken.isdisjoint(range(first, end))
                if free and self._is_place(sentence, first, end, found):
                    taken.update(range(first, end))
                    yield first, end
                    break

    def _is_place(self, sentence: Sentence, first: int, end: int, found: Sequence[Range]) -> bool:
        words = sentence.words
        name = text_of(words[first:end])
        key = name.casefold()
        if self._people[key] > self._places[key] // 2:
            return False
        head = sentence.head_of(first, end)
        is_located = _is_located(sentence, head, found)
        if is_located and head.upos == "PROPN" and self._is_unknown_place(sentence, first, end, found):
            return True
        # Most capitalised words are ruled out before the costly look-up.
        if self._places[key] and head.upos != "NOUN":
            if not self._gazetteer.namesakes(name):
                return False
            return (
                head.upos == "ADJ"
                if self._gazetteer.is_demonym(name)
                else self._upholds(sentence, first, end)
            )
        if name.isupper() and len(name) > 3:
            return self._is_dateline(words, first, end) and bool(self._gazetteer.namesakes(name))
        if words[first].text.isupper() or not _is_whole_name(words, head, first, end):
            return False
        if not (is_located or _may_stand_for_a_place(sentence, head, name)):
            return False
        matches = self._gazetteer.lookup(name)
        if not matches or matches[0].kind not in (NameKind.PRIMARY, NameKind.SHORT):
            return False
        known = self._is_known_enough(sentence, head, self._gazetteer.namesakes(name), found)
        return known and self._upholds(sentence, first, end)

    def _is_dateline(self, words: Sequence[Word], first: int, end: int) -> bool:
        """Whether a listed name in capitals opens a story: "AMHERST - ", "BEIRUT: "."""
        if end == len(words) or (first and words[first - 1].text.isupper()):
            return False
        name, mark = text_of(words[first:end]), words[end].text[0]
        if mark == ":":  # It may as well be a speaker's name.
            return not is_personal_name(name) and bool(self._gazetteer.dominant(name))
        hyphen = words[end].text == "-" and words[end].start == words[end - 1].end
        return mark in "-–—(" and not hyphen and not self._gazetteer.is_demonym(name)

    def _is_known_enough(
        self, sentence: Sentence, head: Word, name: Namesakes, found: Sequence[Range]
    ) -> bool:
        """Whether a listed name that the network missed is a place's, given how well the place is known."""
        if not name.ranked:
            return False
        best, personal = name.ranked[0], is_personal_name(name.name)
        if _is_located(sentence, head, found):
            if not personal:
                return best.prominence >= NOTED
            others = (self._gazetteer.lookup(text_of(sentence.words[start:stop])) for start, stop in found)
            in_area = bool(found) and all(other and other[0].entry.kind in _AREAS for other in others)
            return in_area and best.prominence >= WELL_KNOWN + COMPARABLE
        takes_article = best.entry.kind.sprawls and head.kind == "place"  # "The Amazon", "the Andes".
        if not takes_article and sentence.children(head, "det"):
            return False
        territory = name.well_known and best.entry.kind in LISTED
        if personal:
            return territory
        body = head.kind == "organization" and best.entry.kind is Kind.FACILITY  # "Duke University said".
        return territory or (bool(name.dominant) and not body)

    def _is_unknown_place(self, sentence: Sentence, first: int, end: int, found: Sequence[Range]) -> bool:
        """Whether a whole name, which the sentence locates, is a place's whatever the gazetteer holds.

        It is if the text uses it for one elsewhere. Failing that, the text must use it for nothing else, and
        it must look like one or be set among places that are unlisted too.
        """
        words, head = sentence.words, sentence.head_of(first, end)
        if not all(first <= part.index < end for part in sentence.children(head, "flat", "compound")):
            return False
        if any(word.index != head.index and not first <= word.head < end for word in words[first:end]):
            return False
        key = text_of(words[first:end]).casefold()
        if self._places[key]:
            return True
        if is_personal_name(key) or self._others[head.text.casefold()] or head.kind == "organization":
            return False
        if head.kind == "place":
            return not self._listed(words[first:end])
        invented = bool(found) and all(
            self._seems_invented(text_of(words[start:stop])) for start, stop in found
        )
        return end - first == 1 and (looks_like_a_toponym(key) or (invented and head.kind == "person"))

    def _seems_invented(self, name: str) -> bool:
        """Whether a place's name is unlisted, or is obscure and the text troubles to say where it is."""
        namesakes = self._gazetteer.namesakes(name).ranked
        obscure = all(each.prominence < TOWN for each in namesakes)
        return not namesakes or (obscure and not self._located.isdisjoint(name.casefold().split()))


def _is_located(sentence: Sentence, word: Word, names: Sequence[Range]) -> bool:
    """Whether ``word`` is the subject of a timeless statement of position: "X is in Y", "X borders Y"."""
    subject = sentence.words[word.head] if word.relation == "conj" else word
    if subject.relation != "nsubj" or (predicate := sentence.parent(subject)) is None:
        return False
    site = predicate.kind == "place" and predicate.text[0].isupper() and predicate.index > word.index
    if not site and not any(first > word.index for first, _ in names):
        return False
    present = any(verb.is_present_tense for verb in (predicate, *sentence.children(predicate, "cop")))
    position = predicate.kind == "place" or predicate.upos in ("PROPN", "ADV") or predicate.lemma == "be"
    return predicate.lemma in _LISTS["lying"] or (present and position and predicate.kind != "person")
