"""Which of a sentence's stated offsets is measured from which place, and the places that offsets imply."""

import re
from collections.abc import Iterator, Sequence

from spatialkg.extract.annotation import Form, Place, Span
from spatialkg.extract.draft import Draft, merged
from spatialkg.extract.labels import Tie
from spatialkg.extract.measures.stated_offsets import StatedOffset, find_offsets
from spatialkg.extract.places.index import MentionIndex
from spatialkg.extract.syntax import Sentence, Word

__all__ = ["Offsets", "add_offset_places", "is_offset_place"]

_TO_REFERENCE = re.compile(r"[\s,.)]*(?:[^\W\d]+\s+){0,2}?(?:of|from|outside|off|beyond)\b", re.IGNORECASE)
_ADJOINING = re.compile(r"[\s,.]*")
_MOST_WORDS_BETWEEN = 7
_CLAIMED = 0.5


def is_offset_place(place: Place) -> bool:
    """Whether it is the spot that a measure picks out, such as "30 km north" of Lima."""
    text = place.span.text
    named = place.form is Form.NOM and place.name is not None
    return named and any(one.span.text == text for one in find_offsets(text, 0, len(text)))


class Offsets:
    """The offsets of a sentence. ``references`` has the mention that each is measured from, if it says so.

    With ``measured``, only those that have a distance.
    """

    def __init__(
        self, text: str, sentence: Sentence, mentions: dict[int, Place], *, measured: bool = False
    ) -> None:
        self._sentence = sentence
        names = [place.span for place in mentions.values() if place.form is Form.NAM]
        self.stated = find_offsets(text, sentence.start, sentence.end, names, measured=measured)
        self.references: dict[StatedOffset, int] = {}
        for offset in self.stated:
            later = [
                (place.span, index)
                for index, place in mentions.items()
                if place.span.start >= offset.span.end
            ]
            names_first = [one for one in later if mentions[one[1]].form is Form.NAM]
            for span, index in sorted(names_first)[:1] + sorted(later)[:1]:
                if self._leads_to(text, offset, span):
                    self.references[offset] = index
                    break

    def _leads_to(self, text: str, offset: StatedOffset, span: Span) -> bool:
        if not (joint := _TO_REFERENCE.match(text, offset.span.end, span.start)):
            return offset.is_complete and bool(_ADJOINING.fullmatch(text, offset.span.end, span.start))
        between = self._sentence.covering(joint.end(), span.start)
        breaks = any(word.is_tensed or word.text.lower() in ("in", "at") for word in between)
        return len(between) <= _MOST_WORDS_BETWEEN and not breaks

    def measured_from(self, ground: int) -> StatedOffset | None:
        """The offset that names a mention as its reference: "5 km north of Yei"."""
        return next(
            (offset for offset in reversed(self.stated) if self.references.get(offset) == ground), None
        )

    def between(self, figure: Word, ground: Word, figures: Sequence[Word]) -> StatedOffset | None:
        """The offset of a figure whose ground is not named as a reference: "bordered to the north by Libya".

        A sentence that gives several puts each one on the same side of its figure as it does the first.
        """
        before = [one for one in self.stated if one.span.end <= ground.start and one in self.references]
        if before and figure.index < ground.index:
            return before[-1]  # "North of Yei and Juba", "north of the town of Yei"
        loose = [offset for offset in self.stated if offset not in self.references]
        earlier = [offset for offset in loose if offset.span.start < figure.start][-1:]
        later = [offset for offset in loose if offset.span.start >= figure.start][:1]
        leading = bool(loose) and loose[0].span.start < min(word.start for word in figures)
        return next(iter(earlier + later if leading else later + earlier), None)


def add_offset_places(draft: Draft) -> Draft:
    """Add to ``places`` each measured offset at which no other place is said to lie: "10 km N of Nakuru"."""
    if draft.given.places:
        return draft
    places = draft.annotation.places
    index = MentionIndex(places, draft.sentences)
    added = [place for number in range(len(draft.sentences)) for place in _unclaimed(draft, index, number)]
    return draft.annotated(places=tuple(merged(places, added))) if added else draft


def _unclaimed(draft: Draft, index: MentionIndex, number: int) -> Iterator[Place]:
    sentence, text = draft.sentences[number], draft.document.text
    mentions = {one: draft.annotation.places[one] for one in index.of_sentence(number)}
    if not mentions or not (offsets := Offsets(text, sentence, mentions, measured=True)).references:
        return
    words = {word.start: word for word in sentence.words}
    claimed = {
        index.at(number, words[ground])
        for figure, ground, ties, _ in draft.analyses[number].ties
        if ties[[Tie.OFF, Tie.NEAR, Tie.DC]].sum() > _CLAIMED and words[figure].upos != "NUM"
    }
    for offset, reference in offsets.references.items():
        if reference not in claimed and offset.is_complete:
            name = " ".join(text[offset.span.start : mentions[reference].span.end].split())
            yield Place(offset.span, Form.NOM, name=name)
