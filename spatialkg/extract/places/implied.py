"""The places that only a sentence's events, links and offsets bring to light."""

from collections.abc import Iterator
from dataclasses import replace

from spatialkg.extract.analysis import Analysis
from spatialkg.extract.annotation import Form, Place, Span
from spatialkg.extract.draft import Draft, merged
from spatialkg.extract.labels import PLACE_ROLES, EventStance, Role, Tie
from spatialkg.extract.places.attributes import describe
from spatialkg.extract.places.index import MentionIndex, stands_for_a_place
from spatialkg.extract.syntax import Sentence, Word

__all__ = ["add_implied_places"]

_EVENT_PLACE, _LINK_END = 0.5, 0.7
"""The probability that a word needs of being either, to become a mention."""


def add_implied_places(draft: Draft) -> Draft:
    """Add to ``places`` each unmarked phrase at which something happens, or which is linked to a place."""
    if draft.given.places:
        return draft
    places, text = draft.annotation.places, draft.document.text
    index, barred = MentionIndex(places, draft.sentences), draft.marked.forms if draft.marked else frozenset()
    people = {word.text for one in draft.sentences for word in one.words if _names_a_person(one, word)}
    added: list[Place] = []
    for number, (sentence, analysis) in enumerate(zip(draft.sentences, draft.analyses, strict=True)):
        words = {word.start: word for word in sentence.words}
        taken = [places[one].span for one in index.of_sentence(number)]
        marked = {start for start, word in words.items() if taken and index.at(number, word) is not None}
        for start, chance in _used_as_places(analysis, marked):
            word = words[start]
            if word.upos in ("NOUN", "PROPN") and not (stands_for_a_place(word) or word.text in people):
                place = replace(_mention(text, sentence, word, taken), confidence=round(chance, 3))
                if place.form not in barred and not any(place.span.overlaps(span) for span in taken):
                    added.append(describe(place, sentence))
                    taken.append(place.span)
    return draft.annotated(places=tuple(merged(places, added))) if added else draft


def _names_a_person(sentence: Sentence, word: Word) -> bool:
    return word.relation == "flat" and sentence.name_head(word).kind == "person"


def _used_as_places(analysis: Analysis, marked: set[int]) -> Iterator[tuple[int, float]]:
    for event in analysis.events:
        real = event.chance * (1 - float(event.stances[EventStance.IMAGINED]))
        for start, roles in event.roles.items():
            if (chance := real * float(roles[[*PLACE_ROLES, Role.WITHIN]].sum())) > _EVENT_PLACE:
                yield start, chance
    for figure, ground, ties, _ in analysis.ties:
        chance = 1 - float(ties[Tie.NONE] + ties[Tie.EQ])
        if chance > _LINK_END and (figure in marked or ground in marked):
            yield (ground if figure in marked else figure), chance


def _mention(text: str, sentence: Sentence, word: Word, taken: list[Span]) -> Place:
    """A whole name if it is free. Extents do not nest, so otherwise the word alone, which bears that name."""
    parts = [sentence.name_head(word)]
    for part in parts:
        parts += [child for child in sentence.children(part) if _is_part_of_name(sentence, child)]
    whole = Span.of(text, min(part.start for part in parts), max(part.end for part in parts))
    if word.upos == "PROPN" and not any(whole.overlaps(span) for span in taken):
        return Place(whole)
    name = " ".join(whole.text.split()) if len(parts) > 1 else None
    return Place(Span(word.start, word.end, word.text), Form.NOM, name=name)


def _is_part_of_name(sentence: Sentence, word: Word) -> bool:
    if not word.text[0].isupper() or word.upos == "PRON":
        return False
    if word.relation == "nmod":
        head = sentence.words[word.head]
        return head.upos == "PROPN" and (word.deprel == "nmod:poss" or sentence.preposition(word) == "of")
    return word.relation in ("flat", "compound") or (word.relation == "amod" and word.index > 0)
