"""The mention that the place of a location is, or that "there" and "here" point to."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence

from spatialkg.extract.annotation import Annotation, Form, LinkType, Span, ZoneKind
from spatialkg.extract.draft import Draft
from spatialkg.extract.syntax import Sentence, Word, word_at

__all__ = ["PlaceAnaphors", "Sites", "head_at"]

_SENTENCES_BACK = 2
_MOST_LOOKED_AT = 20


class PlaceAnaphors:
    """Resolves the words that stand for places. It needs ``places``, and neither links nor groundings."""

    def __init__(self, draft: Draft) -> None:
        self._sites, self._sentences = Sites(draft.annotation, draft.sentences), draft.sentences

    def place_meant(self, sentence: Sentence, word: Word) -> int | None:
        """The index in ``places`` of what "there", "here", "home", "it" or "its" stands for."""
        found = word_at(self._sentences, word.start)
        return self._sites.pointed_to(found[0], word, quoted=False) if found else None


class Sites:
    """The place mentions of an annotation, by position."""

    def __init__(self, annotation: Annotation, sentences: Sequence[Sentence]) -> None:
        self._places, self._sentences = annotation.places, sentences
        self._order = sorted(range(len(self._places)), key=lambda index: self._places[index].span)
        self._starts = [self._places[index].span.start for index in self._order]
        self._containers = {
            (link.source, link.target) for link in annotation.links if link.type is LinkType.IN
        }
        datelines = [zone for zone in annotation.document.zones if zone.kind is ZoneKind.DATELINE]
        self._dateline = (
            next(self._between(datelines[0].start, datelines[0].end), None) if datelines else None
        )

    def named(self) -> set[int]:
        """The offsets of all the characters of place names."""
        names = (place.span for place in self._places if place.form is Form.NAM)
        return {offset for span in names for offset in range(span.start, span.end)}

    def mention(self, phrase: Span, head: Word) -> int | None:
        """The mention that holds the head of a phrase."""
        for index in self._between(phrase.start, phrase.end):
            if self._places[index].span.start < head.end and head.start < self._places[index].span.end:
                return index
        position = bisect_right(self._starts, head.start) - 1
        holds = position >= 0 and head.start < self._places[self._order[position]].span.end
        return self._order[position] if holds else None

    def holds(self, outer: int, inner: int) -> bool:
        """Whether the text says that one mention is in the other."""
        return (inner, outer) in self._containers

    def same(self, one: int, other: int) -> bool:
        """Whether two mentions are of one place."""
        return self.first(one) == self.first(other)

    def first(self, index: int) -> int:
        """The first mention of the same place."""
        antecedent = self._places[index].antecedent
        return index if antecedent is None else antecedent

    def pointed_to(self, number: int, adverb: Word, *, quoted: bool) -> int | None:
        """The place that "there" or "here" means: the dateline for "here", or else the last one spoken of."""
        if adverb.lemma == "here" and (self._dateline is not None or quoted):
            return self._dateline
        for back in range(number, max(number - _SENTENCES_BACK, 0) - 1, -1):
            sentence = self._sentences[back]
            spoken = list(self._between(sentence.start, min(sentence.end, adverb.start)))[-_MOST_LOOKED_AT:]
            if candidates := [index for index in spoken if self._can_be_meant(sentence, index)]:
                return self._innermost(sentence, candidates)
        return None

    def _between(self, start: int, end: int) -> Iterator[int]:
        yield from self._order[bisect_left(self._starts, start) : bisect_left(self._starts, end)]

    def _head(self, sentence: Sentence, index: int) -> Word:
        span = self._places[index].span
        words = sentence.covering(span.start, span.end) or list(sentence.words)
        return sentence.head_of(words[0].index, words[-1].index + 1)

    def _can_be_meant(self, sentence: Sentence, index: int) -> bool:
        head = self._head(sentence, index)
        modifies = head.relation in ("compound", "amod") or head.deprel == "nmod:poss"
        return not (modifies or self._places[index].adjectival)

    def _innermost(self, sentence: Sentence, candidates: list[int]) -> int | None:
        """The one place left when sources ("from Lima") and containers ("Bangor, Maine") are set aside."""
        inner = [one for one in candidates if all(not self.holds(one, other) for other in candidates)]
        goals = [one for one in inner if not self._is_source(sentence, one)] or inner
        return goals[-1] if len(set(map(self.first, goals))) == 1 else None

    def _is_source(self, sentence: Sentence, index: int) -> bool:
        head = self._head(sentence, index)
        left = head.relation == "obj" and sentence.words[head.head].lemma in ("leave", "flee")
        return left or any(case.lemma == "from" for case in sentence.children(head, "case"))


def head_at(sentences: Sequence[Sentence], span: Span) -> tuple[int, Word] | None:
    """The head of a span, after the number of its sentence."""
    if not (found := word_at(sentences, span.start) or word_at(sentences, span.end - 1)):
        return None
    words = sentences[found[0]].covering(span.start, span.end) or [found[1]]
    return found[0], sentences[found[0]].head_of(words[0].index, words[-1].index + 1)
