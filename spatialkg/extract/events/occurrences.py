"""The events of each sentence, with their places, participants and words of time."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import pairwise

from spatialkg.extract.analysis import EventScores
from spatialkg.extract.annotation import Certainty, Form, LinkType, Location, Span
from spatialkg.extract.certainty import at_most_probable, is_yes
from spatialkg.extract.coreference.cast import Cast, DiscourseEntity
from spatialkg.extract.coreference.place_anaphors import PlaceAnaphors
from spatialkg.extract.coreference.place_antecedents import names_of_nominals
from spatialkg.extract.coreference.quotations import Quotations
from spatialkg.extract.draft import Draft, is_within
from spatialkg.extract.events.locations import labels_of
from spatialkg.extract.events.roles import Filler, fillers
from spatialkg.extract.labels import PERSONAL_ROLES, PLACE_ROLES, TIME_ROLES, EventStance, Role
from spatialkg.extract.links.references import is_offset_place
from spatialkg.extract.places.index import MentionIndex, stands_for_a_place
from spatialkg.extract.syntax import Sentence, Word, by_sentence, span_of
from spatialkg.values import value

__all__ = ["Occurrences", "ReadEvent"]

# The probabilities needed: of an event with a place, of its participant, and of its time.
_PLACED, _PRESENT, _TIMED = 0.25, 0.25, 0.2
_SURE = 0.8
"""The probability that a location needs, of its event, place and entity together, to be certain."""
_THEREABOUTS = (Role.NEAR, Role.OFF)

People = Filler[tuple[DiscourseEntity, ...]]


@value
class ReadEvent:
    """An event of the sentence ``number``, whose entities have no indexes yet."""

    number: int
    word: Word
    scores: EventScores
    stance: EventStance
    places: Sequence[Filler[int]]
    people: Sequence[People]
    times: Sequence[Filler[Word]]
    locations: Sequence[tuple[Location, DiscourseEntity | None]] = ()


class Occurrences:
    """Reads the event head's scores against a document's places, links and referents."""

    def __init__(self, draft: Draft) -> None:
        self._draft, self._places, annotation = draft, draft.annotation.places, draft.annotation
        self._mentions = MentionIndex(self._places, draft.sentences)
        self._holders: defaultdict[int, list[int]] = defaultdict(list)
        for link in annotation.links:
            if link.type is LinkType.IN:
                self._holders[link.source].append(link.target)
        self._names = names_of_nominals(annotation)
        self._landmarks = {
            index + 1: index  # What is called "the Boston area" or "the Gao airbase" is at least near it.
            for index, (name, noun) in enumerate(pairwise(self._places))
            if name.form is Form.NAM and not name.adjectival and (noun.name or "").startswith(name.span.text)
        } | {one.target: one.source for one in reversed(annotation.rlinks)}
        self._spots = {
            one.source: one.target for one in annotation.rlinks if is_offset_place(self._places[one.target])
        }

    @cached_property
    def cast(self) -> Cast:
        """The document's referents."""
        return Cast(self._draft)

    @cached_property
    def _quotations(self) -> Quotations:
        return Quotations(self._draft.document.text, self._draft.sentences)

    @cached_property
    def _anaphors(self) -> PlaceAnaphors:
        return PlaceAnaphors(self._draft)

    def found(self) -> Iterator[ReadEvent]:
        """The events that the head finds, with the locations of their participants."""
        for number, analysis in enumerate(self._draft.analyses):
            likely = (one for one in analysis.events if one.chance >= _PLACED)
            events = {
                (one := self._event(number, scores, _PLACED / scores.chance)).word.index: one
                for scores in likely
            }
            for event in events.values():
                if not _repeats(event, events.get(event.word.head)):
                    yield from map(self._located, _by_place(event))

    def tied(self) -> Iterator[ReadEvent]:
        """The events of the locations that the annotation has."""
        locations = self._draft.annotation.locations
        members = by_sentence(self._draft.sentences, (one.event.start for one in locations))
        for number in sorted(members) if self._draft.sentences else ():
            sentence = self._draft.sentences[number]
            here = [locations[index] for index in members[number] if is_within(sentence, locations[index])]
            for scores in self._draft.analyses[number].events:
                own = [
                    self._tie(number, one) for one in here if one.event.start <= scores.word < one.event.end
                ]
                yield replace(self._event(number, scores, _PLACED), people=(), locations=own)

    def venues(self, event: ReadEvent) -> tuple[list[int], list[int]]:
        """The places in which an event happens, and those that it is only near.

        A move happens where it ends, unless that is only where it is bound, and else where it starts.
        """
        sentence = self._draft.sentences[event.number]
        settings = [one for one in event.places if one.role not in (Role.TO, Role.FROM)]
        if all(one.role is Role.VIA for one in settings):
            goals = [one for one in event.places if one.role is Role.TO and not _is_bound(sentence, one.word)]
            settings += goals or [one for one in event.places if one.role is Role.FROM]
        inside = [
            where for one in settings if one.role is not Role.NEAR and (where := self._spot(one)) is not None
        ]
        near = [one.meant for one in settings if one.role in _THEREABOUTS]
        unnamed = [place for place in (*inside, *near) if not self._named_holders(place, itself=True)]
        near += [self._landmarks[place] for place in unnamed if place in self._landmarks]
        return inside, [place for place in dict.fromkeys(near) if place not in inside]

    def _event(self, number: int, scores: EventScores, needed: float) -> ReadEvent:
        sentence = self._draft.sentences[number]
        word = sentence.at(scores.word)
        stance = EventStance(1 + int(scores.stances[1:].argmax()))
        if stance is EventStance.ASSERTED and self._quotations.around(word):
            stance = EventStance.REPORTED
        places = fillers(sentence, scores, PLACE_ROLES, partial(self._place, number), needed)
        if not any(self._named_holders(one.meant, itself=True) for one in places):
            # No link leads to a name, or the innermost place is no mention: the head knows what holds it.
            around = fillers(sentence, scores, (Role.WITHIN, Role.AT), partial(self._name, number), needed)
            role = places[0].role if places and places[0].role not in _THEREABOUTS else Role.AT
            places += [replace(one, role=role) for one in around[:1]]
        people = fillers(
            sentence, scores, PERSONAL_ROLES, lambda one: self.cast.of(sentence, one) or None, _PRESENT
        )
        times = fillers(sentence, scores, TIME_ROLES, lambda one: one, _TIMED)
        if len(places) > 1 and times:
            times = _with_bracketed(sentence, places, times)
        return ReadEvent(number, word, scores, stance, places, people, times)

    def _place(self, number: int, word: Word) -> int | None:
        """The mention that a word stands for. Of a noun and its name, that is the name."""
        sentence, mention = self._draft.sentences[number], self._mentions.at(number, word)
        if mention is None:
            return self._anaphors.place_meant(sentence, word) if stands_for_a_place(word) else None
        return self._names.get(mention, mention)

    def _name(self, number: int, word: Word) -> int | None:
        mention = self._mentions.at(number, word)
        return mention if mention is not None and self._places[mention].form is Form.NAM else None

    def _spot(self, place: Filler[int]) -> int | None:
        """The mention itself, or the spot that a measure picks out from it."""
        return self._spots.get(place.meant) if place.role is Role.OFF else place.meant

    def _named_holders(self, place: int, *, itself: bool) -> list[int]:
        """The nearest names that the text puts a nominal in. A name has none but, perhaps, ``itself``."""
        if self._places[place].form is Form.NAM:
            return [place] * itself
        reached = [place]
        for inner in reached:
            if self._places[inner].form is Form.NOM:
                reached += [outer for outer in self._holders[inner] if outer not in reached]
        return [one for one in reached if self._places[one].form is Form.NAM]

    def _tie(self, number: int, location: Location) -> tuple[Location, DiscourseEntity | None]:
        sentence = self._draft.sentences[number]
        entity, place = (sentence.head_of_span(one) for one in (location.entity, location.place))
        referent = next(iter(self.cast.of(sentence, entity)), None)
        return replace(location, place_index=self._place(number, place)), referent

    def _located(self, event: ReadEvent) -> ReadEvent:
        locations = [
            (location, referent)
            for place in event.places
            for person in event.people
            for location in self._locations(event, person, place)
            for referent in person.meant
        ]
        return replace(event, locations=locations) if locations else event

    def _locations(self, event: ReadEvent, person: People, place: Filler[int]) -> Iterator[Location]:
        """Where a participant is, and for a nominal also the named place that the sentence puts it in."""
        sentence, triples = self._draft.sentences[event.number], event.scores.locations
        own = [chances for (who, _), chances in triples.items() if who == person.word.start]
        chances, where = triples.get((person.word.start, place.word.start)), self._spot(place)
        if where is None or (chances is None and len(own) != 1):
            return
        confidence = round(
            event.scores.chance * place.chance * person.chance * self.cast.confidence(person.word), 3
        )
        labels = labels_of(own[0] if chances is None else chances)
        if place.role is Role.NEAR or confidence < _SURE:
            labels = list(map(at_most_probable, labels))
        entity = self._phrase(sentence, person.word)

        def location(span: Span, index: int, labels: Sequence[Certainty]) -> Location:
            before, during, after = labels
            return Location(
                entity, span, event.word.span, before, during, after, confidence, place_index=index
            )

        phrase = self._phrase(sentence, place.word, preposition=place.role in _THEREABOUTS)
        if place.role is Role.NEAR:
            yield location(phrase, where, labels)
            return
        # Who is in a room is in its house, but who is not in the room may still be.
        inside = [label if is_yes(label) else Certainty.UNK for label in labels]
        yield location(phrase, where, inside if chances is None else labels)
        for outer in self._named_holders(where, itself=False):
            if not self._places[outer].adjectival:
                yield location(self._places[outer].span, outer, inside)

    def _phrase(self, sentence: Sentence, word: Word, *, preposition: bool = False) -> Span:
        first, end = sentence.phrase(sentence.name_head(word), preposition=preposition)
        return span_of(self._draft.document.text, sentence.words[first:end])


def _is_bound(sentence: Sentence, goal: Word) -> bool:
    """Whether a goal is only where someone heads: "left for Madrid"."""
    phrase = sentence.name_head(goal)
    while phrase.relation in ("compound", "conj") and not sentence.preposition(phrase):
        phrase = sentence.words[phrase.head]
    return sentence.preposition(phrase) in ("for", "toward", "towards")


def _repeats(noun: ReadEvent, verb: ReadEvent | None) -> bool:
    """Whether an event noun says no more than the verb above it: "made a trip to Alaska"."""
    if verb is None or noun.word.relation not in ("obj", "nsubj"):
        return False
    return all(
        {one.meant for one in own} <= {one.meant for one in others}
        for own, others in ((noun.places, verb.places), (noun.people, verb.people), (noun.times, verb.times))
    )


def _with_bracketed(
    sentence: Sentence, places: Sequence[Filler[int]], times: Sequence[Filler[Word]]
) -> list[Filler[Word]]:
    """``times`` and the years in brackets after places. In a long list the head dates only the first few."""
    found = {time.word: time for time in times}
    for place in places:
        following = sentence.words[place.word.index + 1 : place.word.index + 3]
        if len(following) == 2 and following[0].text == "(" and following[1].text.isdigit():
            found.setdefault(following[1], Filler(following[1], following[1], Role.TIME, place.chance))
    return sorted(found.values(), key=lambda time: time.word.index)


def _by_place(event: ReadEvent) -> list[ReadEvent]:
    """One event for each of several places that have times of their own: "Oxford (2009) and Yale (2011)".

    Each time stands on the same side of its place as the first one does of the first place.
    """
    places, times = event.places, event.times
    if len(places) < 2 or len(times) < 2 or len({one.role for one in places}) > 1:
        return [event]
    leading = times[0].word.start < places[0].word.start
    own: list[list[Filler[Word]]] = [[] for _ in places]
    for time in times:
        passed = sum(place.word.start < time.word.start for place in places)
        own[min(passed, len(places) - 1) if leading else passed - 1].append(time)
    if sum(map(bool, own)) < 2:
        return [event]
    return [replace(event, places=[place], times=its) for place, its in zip(places, own, strict=True)]
