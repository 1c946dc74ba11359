"""A parsed sentence: words in a Universal Dependencies tree, with PropBank roles."""

import sys
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, fields
from functools import lru_cache
from operator import attrgetter

from spatialkg.extract.annotation import Span
from spatialkg.values import value

__all__ = ["Argument", "Predicate", "Sentence", "Word", "by_sentence", "range_around", "span_of", "word_at"]

_INSIDE_PHRASE = ("det", "amod", "compound", "nummod", "flat", "fixed", "nmod:poss", "nmod:desc", "goeswith")
_INDEX, _START, _END = map(attrgetter, ("index", "start", "end"))
_shared = lru_cache(32_768)(str)
"""One copy of each common spelling, which saves a quarter of a long document's memory."""


@value
class Word:
    """A word and its place in the tree. ``head`` indexes the sentence's words; the root's is -1."""

    index: int
    start: int
    end: int
    text: str
    lemma: str
    """In lower case."""
    upos: str
    xpos: str
    head: int
    deprel: str
    kind: str | None = None
    """What the noun phrase that it heads refers to: person, place, organization, object, time..."""
    relation: str = field(init=False, repr=False, compare=False)
    """``deprel`` without its subtype: "nsubj" for "nsubj:pass"."""

    def __post_init__(self) -> None:
        self.relation = _without_subtype(self.deprel)  # type: ignore[misc]
        self.text, self.lemma = _shared(self.text), _shared(self.lemma)  # type: ignore[misc]

    def __reduce__(self) -> tuple[type["Word"], tuple[object, ...]]:
        return Word, _ARGUMENTS(self)

    def __hash__(self) -> int:
        return self.start

    @property
    def span(self) -> Span:
        """Its stretch of the text."""
        return Span(self.start, self.end, self.text)

    @property
    def is_present_tense(self) -> bool:
        """Whether it is a finite verb in the present tense."""
        return self.xpos in ("VBZ", "VBP")

    @property
    def is_tensed(self) -> bool:
        """Whether it is a finite verb in the present or the past tense. A modal is neither."""
        return self.is_present_tense or self.xpos == "VBD"


_ARGUMENTS = attrgetter(*(each.name for each in fields(Word) if each.init))


@dataclass(frozen=True, slots=True)
class Argument:
    """A PropBank role ("ARG0", "ARGM-LOC") and the words that fill it; ``end`` is exclusive."""

    role: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Predicate:
    """The word that names an event or state, and its arguments."""

    word: int
    arguments: tuple[Argument, ...]


@dataclass(frozen=True, slots=True)
class Sentence:
    """A sentence's words, which form one tree, and its predicates."""

    words: tuple[Word, ...]
    predicates: tuple[Predicate, ...] = ()
    start: int = field(init=False, repr=False, compare=False)
    """The offset of its first character."""
    end: int = field(init=False, repr=False, compare=False)
    """The offset after its last character."""
    _children: tuple[tuple[Word, ...], ...] = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        words = self.words
        below: defaultdict[int, list[Word]] = defaultdict(list)
        for word in words:
            below[word.head].append(word)
        below.pop(-1, None)
        children: list[tuple[Word, ...]] = [()] * len(words)
        for head, dependents in below.items():
            children[head] = tuple(dependents)
        object.__setattr__(self, "_children", tuple(children))
        object.__setattr__(self, "start", words[0].start if words else 0)
        object.__setattr__(self, "end", words[-1].end if words else 0)

    def parent(self, word: Word) -> Word | None:
        """The head of ``word``; None for the root."""
        return self.words[word.head] if word.head >= 0 else None

    def children(self, word: Word, *relations: str) -> Sequence[Word]:
        """The dependents of ``word`` in text order; with ``relations``, those of such a type or subtype."""
        children = self._children[word.index]
        if not relations:
            return children
        found: tuple[Word, ...] = ()
        for child in children:
            if child.relation in relations or child.deprel in relations:
                found += (child,)
        return found

    def ancestors(self, word: Word) -> Iterator[Word]:
        """The words above ``word``, nearest first."""
        while word.head >= 0:
            word = self.words[word.head]
            yield word

    def dominates(self, upper: Word, word: Word) -> bool:
        """Whether ``upper`` is among the `ancestors` of ``word``."""
        while word.head >= 0 and word.head != upper.index:
            word = self.words[word.head]
        return word.head >= 0

    def subtree(self, word: Word) -> list[Word]:
        """``word`` and all the words below it, in text order."""
        found = [word]
        if not self._children[word.index]:
            return found
        for member in found:
            found.extend(self._children[member.index])
        return sorted(found, key=_INDEX)

    def covering(self, start: int, end: int) -> Sequence[Word]:
        """The words that overlap a stretch of characters."""
        return self.words[
            bisect_right(self.words, start, key=_END) : bisect_left(self.words, end, key=_START)
        ]

    def at(self, start: int) -> Word:
        """The word that starts at an offset."""
        return self.words[bisect_left(self.words, start, key=_START)]

    def range_of(self, span: Span) -> tuple[int, int]:
        """The index of the first word that ``span`` touches, and of the word after the last."""
        words = self.covering(span.start, span.end)
        return words[0].index, words[-1].index + 1

    def head_of_span(self, span: Span) -> Word:
        """The highest of the words that ``span`` touches."""
        return self.head_of(*self.range_of(span))

    def preposition(self, word: Word) -> str | None:
        """The lemma of the preposition that introduces ``word``."""
        for child in self._children[word.index]:
            if child.relation == "case" and child.index < word.index:
                return child.lemma
        return None

    def phrase(self, head: Word, *, preposition: bool = False) -> tuple[int, int]:
        """The first word and the end of the phrase around ``head``, without what follows as a complement."""
        parts = [head]
        for child in self.children(head, *_INSIDE_PHRASE, *(["case"] if preposition else [])):
            if child.index < head.index or child.relation == "flat" or child.index == head.index + 1:
                parts += self.subtree(child)
        return range_around([part for part in parts if part.upos != "PUNCT" or part is head])

    def name_head(self, word: Word) -> Word:
        """The head of the name that ``word`` is a later part of; otherwise ``word`` itself."""
        while word.relation == "flat":
            word = self.words[word.head]
        return word

    def head_of(self, first: int, end: int) -> Word:
        """The highest of the words from ``first`` up to ``end``, which is exclusive."""
        if end - first == 1:
            return self.words[first]
        tops = [word for word in self.words[first:end] if not first <= word.head < end]
        if len(tops) == 1:
            return tops[0]
        return min(
            tops, key=lambda word: (word.upos == "PUNCT", len(list(self.ancestors(word))), -word.index)
        )


@lru_cache(256)
def _without_subtype(deprel: str) -> str:
    return sys.intern(deprel.partition(":")[0])


def by_sentence(sentences: Sequence[Sentence], offsets: Iterable[int]) -> defaultdict[int, list[int]]:
    """For each sentence's number, the indexes of the ``offsets`` that fall in it."""
    starts, members = list(map(_START, sentences)), defaultdict(list)
    for index, offset in enumerate(offsets):
        members[max(bisect_right(starts, offset) - 1, 0)].append(index)
    return members


def range_around(words: Iterable[Word]) -> tuple[int, int]:
    """The index of the first of some words of a sentence, and of the word after the last."""
    indexes = sorted(map(_INDEX, words))
    return indexes[0], indexes[-1] + 1


def span_of(text: str, words: Sequence[Word]) -> Span:
    """The stretch of ``text`` from the first of ``words`` to the last."""
    return Span.of(text, words[0].start, words[-1].end)


def word_at(sentences: Sequence[Sentence], offset: int) -> tuple[int, Word] | None:
    """The word that holds the character at ``offset``, after the number of its sentence."""
    number = bisect_right(sentences, offset, key=_START) - 1
    words = sentences[number].covering(offset, offset + 1) if number >= 0 else ()
    return (number, words[0]) if words else None
