"""What a claim alleges of someone's whereabouts or of an event, read from its annotation."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto

from spatialkg.extract.annotation import Annotation, Event, Form, LinkType, Location, Period, Span, Stance
from spatialkg.extract.certainty import is_yes
from spatialkg.extract.lang.en import word_lists
from spatialkg.extract.time.dates import find_times
from spatialkg.kg.identifiers import folded
from spatialkg.kg.presence.durations import is_state, says_only_presence
from spatialkg.kg.presence.sightings import movement_of

__all__ = ["Act", "Allegation", "allegations_in", "content_words", "unclear_date"]

_FUNCTION_WORDS = word_lists("presence")["function_words"]
_WORD = re.compile(r"\w+(?:[.,]\d+)*|[,;:()]")


class Act(Enum):
    """What is alleged to have happened at a place."""

    PRESENCE = auto()
    ARRIVAL = auto()
    DEPARTURE = auto()
    BIRTH = auto()
    DEATH = auto()
    EVENT = auto()
    """Something that is known by its words, and not by who took part."""


_ACTS = {"to": Act.ARRIVAL, "from": Act.DEPARTURE}


@dataclass(frozen=True, slots=True)
class Allegation:
    """That someone, or an event, was or was not at a place."""

    act: Act
    who: str
    """The entity's name, or the event's word."""
    where: str
    period: Period | None = None
    negated: bool = False
    now: bool = False
    near: bool = False
    reported: bool = False
    doubt: str | None = None
    """Why it can be neither supported nor refuted, whatever the store holds."""
    gazref: str | None = None
    """The place that the claim's own context suggests."""
    container: "Allegation | None" = None
    """The same of the place in which the claim puts ``where``."""
    lemma: str | None = None
    """The verb's, if the claim was tagged."""
    words: frozenset[str] = frozenset()
    """What else is said of an event."""

    @property
    def has_activity(self) -> bool:
        """Whether it also says what someone did there, as "married in Rome" does."""
        return self.act is Act.PRESENCE and self.lemma is not None and not says_only_presence(self.lemma)


def allegations_in(annotation: Annotation) -> Iterator[tuple[Span, Allegation]]:
    """One for each entity at each place, and for each place of an event that has no named participant."""
    locations = defaultdict(list)
    for location in annotation.locations:
        locations[location.event_index].append(location)
    reader = _Reader(annotation)
    for index, event in enumerate(annotation.events):
        yield from list(reader.of_entities(event, locations[index])) or reader.of_event(event)


def content_words(sentence: Span, without: Iterable[Span] = ()) -> frozenset[str]:
    """The words that tell one event from another, and each number with the words that it counts.

    Times are left out, and so are the spans ``without``.

    >>> sorted(content_words(Span(0, 34, "On Monday there were 1,200 cases. ")))
    ['1200', '1200 case', 'case']
    """
    times = (
        Span(each.span.start + sentence.start, each.span.end + sentence.start, "")
        for each in find_times(sentence.text)
    )
    skipped, words, count = [*times, *without], set(), None
    for match in _WORD.finditer(sentence.text):
        span = Span(sentence.start + match.start(), sentence.start + match.end(), folded(match[0]))
        if span.text in _FUNCTION_WORDS or not span.text[0].isalnum() or any(map(span.overlaps, skipped)):
            count = None
            continue
        word = span.text.replace(",", "").removesuffix("s")
        words |= {word, f"{count} {word}"} if count else {word}
        count = word if word[0].isdigit() else count
    return frozenset(words)


def unclear_date(words: str) -> str:
    """The doubt that a time raises which cannot be put on the calendar."""
    return f'"{words}" is not one date: give it in full, as in "3 May 2021"'


class _Reader:
    def __init__(self, annotation: Annotation) -> None:
        self._annotation = annotation
        self._containers = {link.source: link.target for link in annotation.links if link.type is LinkType.IN}
        self._related = {link.target for link in annotation.links} | {
            link.source for link in annotation.rlinks
        }

    def of_entities(self, event: Event, locations: list[Location]) -> Iterator[tuple[Span, Allegation]]:
        placed = {each.place_index for each in locations}
        outer = {self._containers.get(each) for each in placed if each is not None}
        for location in locations:
            who, where = location.entity_index, location.place_index
            if who is None or where is None or where in outer:
                continue
            entity, denied = self._annotation.entities[who], event.stance is Stance.DENIED
            movement = movement_of(location.before, location.during, location.after)
            act = Act.BIRTH if who in event.born else Act.DEATH if who in event.died else None
            plain = says_only_presence(event.lemma)
            if not (entity.named or act or plain or movement in ("to", "from")):
                continue  # "Gunmen raided Gao" is about a raid more than about gunmen.
            if denied and not (act or plain):
                continue  # Who "did not marry in Rome" may have been there.
            if denied and is_yes(location.before) and not (event.present or event.period):
                continue  # "Was no longer there" does not say when.
            if denied:
                act = act or (Act.PRESENCE if is_state(event.lemma) else Act.ARRIVAL)
            act = act or _ACTS.get(movement, Act.PRESENCE)
            allegation = replace(
                self._at(event, where, act, entity.name),
                negated=denied or movement == "not at",
                now=event.present and event.period is None and act is Act.PRESENCE,
            )
            yield self._span(location.entity, location.place, location.event), allegation

    def of_event(self, event: Event) -> Iterator[tuple[Span, Allegation]]:
        for where in event.places:
            if where in self._related and not event.participants and says_only_presence(event.lemma):
                continue  # "Kisumu is in Kenya" relates two places.
            allegation = self._at(event, where, Act.EVENT, event.span.text)
            yield (
                self._span(event.span, self._annotation.places[where].span),
                replace(
                    allegation,
                    negated=event.stance is Stance.DENIED,
                    words=self._words(event),
                ),
            )

    def _at(self, event: Event, index: int, act: Act, who: str, depth: int = 0) -> Allegation:
        place, outer = self._annotation.places[index], self._containers.get(index)
        name = place.name or place.span.text
        return Allegation(
            act,
            who,
            name if place.form is Form.NAM or place.name else name.lower(),
            event.period,
            near=index in event.near or place.mod == "NEAR",
            reported=event.stance is Stance.REPORTED,
            lemma=event.lemma,
            doubt=self._doubt(event),
            gazref=place.gazref,
            container=None if outer is None or depth else self._at(event, outer, act, who, depth + 1),
        )

    def _doubt(self, event: Event) -> str | None:
        if event.stance is Stance.PLANNED:
            return "it is still to happen"
        sentence = self._annotation.quote(event.span)
        dated = any(each.period and sentence.contains(each.span) for each in self._annotation.events)
        if not dated and (times := find_times(sentence.text)):
            return unclear_date(times[0].span.text)
        return None

    def _words(self, event: Event) -> frozenset[str]:
        """The words of the event's sentence, other than its own, the names of places, and times."""
        sentence = self._annotation.quote(event.span)
        places = (
            each.span
            for each in self._annotation.places
            if each.form is Form.NAM and sentence.contains(each.span)
        )
        return content_words(sentence, [event.span, *places])

    def _span(self, *spans: Span) -> Span:
        """The stretch that holds some spans, within the sentence of the last."""
        sentence = self._annotation.quote(spans[-1])
        inside = [each for each in spans if sentence.contains(each)]
        start, end = min(each.start for each in inside), max(each.end for each in inside)
        return Span.of(self._annotation.document.text, start, end)
