"""The stage that turns each sentence's relations into links between mentions."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import pairwise

from spatialkg.extract.annotation import (
    Annotation,
    Form,
    Frame,
    Link,
    LinkType,
    Place,
    RLink,
    Signal,
    SignalType,
    Span,
)
from spatialkg.extract.coreference.place_anaphors import PlaceAnaphors
from spatialkg.extract.draft import Draft
from spatialkg.extract.labels import LinkStance, Tie
from spatialkg.extract.lang import en
from spatialkg.extract.links.references import Offsets, is_offset_place
from spatialkg.extract.links.relations import End, Relation, find_relations
from spatialkg.extract.measures.stated_offsets import StatedOffset
from spatialkg.extract.places.index import MentionIndex, stands_for_a_place
from spatialkg.extract.syntax import Sentence, Word, span_of
from spatialkg.values import value

__all__ = ["containers", "find_links"]

_AXES = {word: axis for axis, words in en.word_lists("axes").items() for word in words}
_CLOSELY = en.word_lists("mentions")["closely"]
_INTRINSIC = ("FRONT", "BEHIND")
_APART = (Tie.NEAR, Tie.OFF, Tie.DC)
_MEASURED = 0.95
"""The confidence of the link from a measure to the place that it is measured from."""


@value
class _Stated:
    link: Link | RLink
    signals: tuple[Signal, ...]
    denied: bool = False


def find_links(draft: Draft) -> Draft:
    """Assign ``links``, ``rlinks``, ``denied_links`` and their ``signals``."""
    linker, best = _Linker(draft), dict[tuple[object, ...], _Stated]()
    for number in range(len(draft.sentences)):
        for one in linker.of_sentence(number):
            key = one.link.source, one.link.target, getattr(one.link, "type", None), one.denied
            if key not in best or best[key].link.confidence < one.link.confidence:
                best[key] = one
    signals = sorted({signal for one in best.values() for signal in one.signals}, key=_position)
    numbers = {signal: number for number, signal in enumerate(signals)}
    layers: dict[str, list[Link | RLink]] = {"links": [], "rlinks": [], "denied_links": []}
    for one in sorted(best.values(), key=lambda one: (one.link.source, one.link.target)):
        layer = "denied_links" if one.denied else "links" if isinstance(one.link, Link) else "rlinks"
        layers[layer].append(replace(one.link, signals=tuple(numbers[signal] for signal in one.signals)))
    return draft.annotated(signals=tuple(signals), **{name: tuple(links) for name, links in layers.items()})


def containers(annotation: Annotation) -> list[tuple[int, int]]:
    """The (inner, outer) pairs of names that say which namesake is meant, also by way of a nominal."""
    places, outers = annotation.places, defaultdict(list)
    for link in annotation.links:
        if link.type is LinkType.IN and places[link.target].mod not in ("NEAR", "BORDER"):
            outers[link.source].append(link.target)
    pairs = []
    for inner, direct in outers.items():
        indirect = [far for near in direct if places[near].form is Form.NOM for far in outers.get(near, ())]
        pairs += [(inner, outer) for outer in dict.fromkeys(direct + indirect) if inner != outer]
    return [pair for pair in pairs if all(places[end].form is Form.NAM for end in pair)]


def _position(signal: Signal) -> tuple[int, int, str]:
    return signal.span.start, signal.span.end, signal.type or ""


class _Linker:
    def __init__(self, draft: Draft) -> None:
        self._draft, self._places, self._text = draft, draft.annotation.places, draft.document.text
        self._index = MentionIndex(self._places, draft.sentences)

    @cached_property
    def _anaphors(self) -> PlaceAnaphors:
        return PlaceAnaphors(self._draft)

    def of_sentence(self, number: int) -> Iterator[_Stated]:
        sentence, analysis = self._draft.sentences[number], self._draft.analyses[number]
        mentions = {one: self._places[one] for one in self._index.of_sentence(number)}
        if not mentions:
            return
        spots = {place.span: one for one, place in mentions.items() if is_offset_place(place)}
        relations = find_relations(sentence, analysis, self._places, lambda word: self._end(number, word))
        if spots or relations:
            yield from self._between_mentions(sentence, mentions, spots, relations)
        if any(one.span.overlaps(other.span) for one, other in pairwise(mentions.values())):
            yield from self._inside_names(number)

    def _between_mentions(
        self,
        sentence: Sentence,
        mentions: dict[int, Place],
        spots: dict[Span, int],
        relations: list[Relation],
    ) -> Iterator[_Stated]:
        """The links from the ``spots`` that measures pick out, and those of ``relations``."""
        is_measured = spots or any(one.tie in _APART for one in relations)
        offsets = Offsets(self._text, sentence, mentions) if is_measured else None
        for measure, reference in offsets.references.items() if offsets else ():
            if measure.span in spots:
                yield _rlink(reference, spots[measure.span], measure, _MEASURED)
        figures = [one.figure_word for one in relations if one.tie is Tie.OFF]
        for one in relations:
            figure, ground = one.figure, one.ground
            if isinstance(figure, int) and isinstance(ground, int) and self._can_link(figure, ground):
                offset = offsets.measured_from(ground) if offsets else None
                if offsets and one.tie is Tie.OFF:
                    offset = offset or offsets.between(one.figure_word, one.ground_word, figures)
                yield from self._links(sentence, one, figure, ground, offset)

    def _inside_names(self, number: int) -> Iterator[_Stated]:
        """The links from sites to the towns in their names: "the University of Leeds"."""
        sentence, analysis = self._draft.sentences[number], self._draft.analyses[number]

        def narrowest(word: Word) -> End:
            mention = self._index.at(number, word, narrowest=True)
            return word if mention is None else mention

        for one in find_relations(sentence, analysis, self._places, narrowest):
            site, town = self._index.at(number, one.ground_word), one.ground
            is_within_one_name = one.tie is Tie.IN and town != site == one.figure
            if is_within_one_name and isinstance(town, int) and site is not None:
                yield from self._links(sentence, one, site, town, None)

    def _end(self, number: int, word: Word) -> End:
        mention = self._index.at(number, word)
        if mention is None and stands_for_a_place(word):
            mention = self._anaphors.place_meant(self._draft.sentences[number], word)
        return word if mention is None else mention

    def _can_link(self, figure: int, ground: int) -> bool:
        """Where a vehicle is, is a matter of time."""
        one, other = self._places[figure], self._places[ground]
        return not one.span.overlaps(other.span) and "VEHICLE" not in (one.type, other.type)

    def _links(
        self, sentence: Sentence, relation: Relation, figure: int, ground: int, offset: StatedOffset | None
    ) -> Iterator[_Stated]:
        tie, confidence = relation.tie, min(round(relation.confidence, 2), 0.99)
        words, denied = self._licence(sentence, relation), relation.stance is LinkStance.DENIED
        spans = [span_of(self._text, words)] if words else []
        if tie not in (Tie.NEAR, Tie.OFF):
            link = Link(figure, ground, LinkType[tie.name], confidence=confidence)
            yield _Stated(link, tuple(map(Signal, spans)), denied)
        if denied or tie not in _APART:
            return
        if axis := next((_AXES[word.text.lower()] for word in words if word.text.lower() in _AXES), None):
            frame = Frame.INTRINSIC if axis in _INTRINSIC else Frame.EXTRINSIC
            metres = offset.direction_and_metres[1] if offset else None
            rlink = RLink(ground, figure, axis, metres, frame=frame, confidence=confidence)
            yield _Stated(rlink, tuple(Signal(span, SignalType.DIRECTION) for span in spans))
        elif offset:
            yield _rlink(ground, figure, offset, confidence)
        elif tie is Tie.NEAR or (words and sentence.words[words[0].index - 1].lemma in _CLOSELY):
            rlink = RLink(ground, figure, near=True, confidence=confidence)
            yield _Stated(rlink, tuple(Signal(span, SignalType.DISTANCE) for span in spans))

    def _licence(self, sentence: Sentence, relation: Relation) -> list[Word]:
        """The words that license a link: the later end's preposition, or the verb whose object it is."""
        word = sentence.name_head(max(relation.figure_word, relation.ground_word, key=lambda one: one.index))
        while word.relation in ("conj", "compound") and not sentence.children(word, "case"):
            word = sentence.words[word.head]
        parent = sentence.parent(word)
        if cases := [one for one in sentence.children(word, "case") if one.index < word.index]:
            first = min(part.index for case in cases for part in sentence.subtree(case))
            last = max(part.index for case in cases for part in sentence.subtree(case))
            governed = parent and parent.index == first - 1 and parent.lemma in _AXES  # "In front of"
            return list(sentence.words[first - bool(governed) : last + 1])
        return [parent] if parent and word.relation == "obj" else []


def _rlink(reference: int, located: int, offset: StatedOffset, confidence: float) -> _Stated:
    direction, metres = offset.direction_and_metres
    signals = tuple(
        Signal(part.span, kind)
        for leg in offset.legs
        for part, kind in ((leg.distance, SignalType.DISTANCE), (leg.heading, SignalType.DIRECTION))
        if part
    )
    frame = Frame.EXTRINSIC if direction else None
    near = direction is None and metres is None  # "A few miles from"
    return _Stated(RLink(reference, located, direction, metres, near, frame, confidence=confidence), signals)
