"""The places that only a sentence's events, links and offsets bring to light."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from spatialkg.extract.analysis import Analysis, Range
from spatialkg.extract.annotation import Form, Place, Span
from spatialkg.extract.draft import Draft, in_text_order
from spatialkg.extract.labels import PLACE_ROLES, Role, Tie
from spatialkg.extract.measures.stated_offsets import StatedOffset, find_offsets
from spatialkg.extract.places.attributes import describe, noun_type
from spatialkg.extract.places.extents import indexes_of, indexes_of_places, text_of
from spatialkg.extract.places.index import MentionIndex, stands_for_a_place
from spatialkg.extract.places.lookalikes import could_name_a_place, is_occasion
from spatialkg.extract.places.sites import institution_at
from spatialkg.extract.syntax import Sentence, Word, range_around, span_of

__all__ = ["add_implied_places"]

_SETTINGS = (*PLACE_ROLES, Role.WITHIN)
_EVENT_PLACE, _LINK_END = 0.5, 0.7
"""The probability that a word needs of being either, to become a mention."""
_NAME = 0.85
"""That which it needs to count as a name, against the name tagger, and not as a nominal that bears one."""
_REFERENCE = 0.9
"""The probability that a name after a distance and a direction is a place's."""


def add_implied_places(draft: Draft) -> Draft:
    """Add to ``places`` each unmarked phrase at which something happens, or which is linked to a place."""
    if draft.given.places:
        return draft
    places, text = draft.annotation.places, draft.document.text
    index, barred = MentionIndex(places, draft.sentences), draft.marked.forms if draft.marked else frozenset()
    usage = _Usage(draft.sentences)
    added: list[Place] = []
    for number, (sentence, analysis) in enumerate(zip(draft.sentences, draft.analyses, strict=True)):
        known = [places[one] for one in index.of_sentence(number)]
        added += _implied(text, sentence, analysis, known, usage)
    added = [place for place in added if place.form not in barred]
    return draft.annotated(places=tuple(in_text_order([*places, *added]))) if added else draft


@dataclass
class _Usage:
    """What a document uses its words for."""

    sentences: Sequence[Sentence]

    @cached_property
    def surnames(self) -> set[str]:
        return {
            word.text
            for sentence in self.sentences
            for word in sentence.words
            if word.relation == "flat" and sentence.name_head(word).kind == "person"
        }

    @cached_property
    def nouns(self) -> set[str]:
        return {word.text for sentence in self.sentences for word in sentence.words if word.upos == "NOUN"}


def _implied(
    text: str,
    sentence: Sentence,
    analysis: Analysis,
    known: Sequence[Place],
    usage: _Usage,
) -> Iterator[Place]:
    words = sentence.words
    marked = indexes_of_places(sentence, known)
    offsets = _measured_offsets(text, sentence, known)
    measures = indexes_of(sentence.range_of(offset.span) for offset in offsets)
    taken = marked | measures
    for word, chance in (*_references(sentence, offsets), *_used_as_places(sentence, analysis, marked)):
        if word.index in taken or not _could_be_a_place(sentence, word) or word.text in usage.surnames:
            continue
        first, end = _whole_name(sentence, word, measures)
        name = text_of(words[first:end]) if end - first > 1 else None
        common = word.text.lower() in usage.nouns or noun_type(word.text.lower())
        named = word.upos == "PROPN" and bool(name or not common)
        if word.text[0].isupper() and not could_name_a_place(sentence, first, end):
            continue
        if site := institution_at(sentence, word, marked):
            (first, end), form = site, Form.NAM
        elif named and chance >= _NAME and taken.isdisjoint(range(first, end)):
            form = Form.NAM
        else:  # The word alone, which bears the whole name.
            first, end, form = word.index, word.index + 1, Form.NOM
        span = span_of(text, words[first:end])
        free = (taken - marked).isdisjoint(range(first, end))
        if free and all(_is_apart_or_within(place.span, span) for place in known):
            taken.update(range(first, end))
            place = Place(span, form, confidence=round(chance, 3), name=name if form is Form.NOM else None)
            yield describe(place, sentence)


def _is_apart_or_within(inner: Span, outer: Span) -> bool:
    return not inner.overlaps(outer) or outer.contains(inner)


def _measured_offsets(text: str, sentence: Sentence, known: Sequence[Place]) -> list[StatedOffset]:
    if "NUM" not in [word.upos for word in sentence.words]:
        return []
    names = [place.span for place in known if place.form is Form.NAM]
    found = find_offsets(text, sentence.start, sentence.end, names, measured=True)
    return [offset for offset in found if offset.is_complete]


def _references(sentence: Sentence, offsets: Sequence[StatedOffset]) -> Iterator[tuple[Word, float]]:
    """The names from which offsets are measured: "12 km SSE Tena", "5 km north of Yei"."""
    for offset in offsets:
        following = sentence.words[sentence.range_of(offset.span)[1] :][:2]
        word = next((one for one in following if one.text not in ("of", "from")), None)
        if word and word.upos == "PROPN" and word.kind != "time":
            yield word, _REFERENCE


def _used_as_places(sentence: Sentence, analysis: Analysis, marked: set[int]) -> Iterator[tuple[Word, float]]:
    for event in analysis.events:
        if (real := event.reality) > _EVENT_PLACE:
            for start, chance in event.filling(_SETTINGS).items():
                if real * chance > _EVENT_PLACE:
                    yield sentence.at(start), real * chance
    for figure, ground, ties, _ in analysis.ties:
        chance = 1 - float(ties[Tie.NONE] + ties[Tie.EQ])
        unmarked = [word for word in map(sentence.at, (figure, ground)) if word.index not in marked]
        # That a body is in a place does not make it one.
        if chance > _LINK_END and len(unmarked) == 1 and not _names_a_body(unmarked[0]):
            yield unmarked[0], chance


def _names_a_body(word: Word) -> bool:
    return word.upos == "PROPN" and word.kind == "organization" and not noun_type(word.text.lower())


def _could_be_a_place(sentence: Sentence, word: Word) -> bool:
    if word.upos not in ("NOUN", "PROPN") or stands_for_a_place(word) or is_occasion(word):
        return False
    if word.text.islower() and word.text.endswith("."):  # "elev.", "alt."
        return False
    if word.upos == "PROPN" and word.kind in ("object", "event", "time"):
        return False
    if word.upos != "PROPN" or word.relation != "compound":
        return True
    # "The Hayyan airbase" is at Hayyan, but "a Rivercrest student" and "the Hospital Board" need not be.
    return sentence.words[word.head].kind not in ("person", "organization", "object")


def _whole_name(sentence: Sentence, word: Word, measures: set[int]) -> Range:
    parts = [word if sentence.name_head(word).index in measures else sentence.name_head(word)]
    for part in parts:
        parts += [
            child
            for child in sentence.children(part)
            if child.index not in measures and _is_part_of_name(sentence, child)
        ]
    return range_around([word, *parts])


def _is_part_of_name(sentence: Sentence, word: Word) -> bool:
    if not word.text[0].isupper() or word.upos == "PRON":
        return False
    if word.relation == "nmod":
        head = sentence.words[word.head]
        return head.upos == "PROPN" and (word.deprel == "nmod:poss" or sentence.preposition(word) == "of")
    return word.relation in ("flat", "compound") or (word.relation == "amod" and word.index > 0)
