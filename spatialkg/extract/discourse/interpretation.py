"""Ties each location to an entity, a place mention and an event, and keeps what the text asserts."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from spatialkg.extract.annotation import Anchor, Annotation, Certainty, Event, Location, Span
from spatialkg.extract.certainty import at_most_probable, is_yes
from spatialkg.extract.clauses import WORDS, clause_of, dependents
from spatialkg.extract.coreference.cast import Cast, Referent
from spatialkg.extract.coreference.place_anaphors import Sites, head_at
from spatialkg.extract.discourse.stance import Force, Stance, Voices
from spatialkg.extract.discourse.timing import Timing
from spatialkg.extract.draft import Draft
from spatialkg.extract.syntax import Sentence, Word, word_at
from spatialkg.extract.time.ordering import Happening, order_events

__all__ = ["interpret"]

_PROBABLE = {label: at_most_probable(label) for label in Certainty}
_YES = tuple(filter(is_yes, Certainty))
_ALLOWED = {
    Force.CERTAIN: {},
    Force.PROBABLE: _PROBABLE,
    Force.ABSENCE: _PROBABLE | dict.fromkeys(_YES, Certainty.UNK),
    Force.NOTHING: dict.fromkeys(Certainty, Certainty.UNK),
}


def interpret(annotation: Annotation, sentences: Sequence[Sentence], *, as_given: bool = False) -> Annotation:
    """``annotation`` with its entities, events and their order, and with its locations tied to them.

    Locations that the text does not assert, that repeat another, or whose place is no mention are dropped,
    and hearsay and plans become at most probable. With ``as_given`` all stay, with their labels.
    """
    if not annotation.locations:
        return annotation
    reader = _Reader(annotation, sentences)
    if as_given:
        return reader.finish([reader.tie(location) for location in annotation.locations])
    return reader.finish(reader.asserted(annotation.locations))


@dataclass(frozen=True, slots=True)
class _Parsed:
    """A location in its sentence."""

    number: int
    sentence: Sentence
    entity: Word
    place: Word
    event: Word
    stance: Stance


@dataclass(frozen=True, slots=True)
class _Tied:
    location: Location
    parsed: _Parsed | None = None
    referent: Referent | None = None
    place: int | None = None


class _Reader:
    def __init__(self, annotation: Annotation, sentences: Sequence[Sentence]) -> None:
        self._annotation, self._sentences = annotation, sentences
        self._sites = Sites(annotation, sentences)
        self._voices = Voices(annotation.document.text, sentences)
        self._cast = Cast(Draft(annotation, annotation, "en", tuple(sentences)))
        self._latest: dict[Referent, int] = {}
        """Where each referent was last said to have ended up."""
        self._visitors: dict[int, set[Referent]] = {}

    def tie(self, location: Location) -> _Tied:
        if not (parsed := self._parse(location)):
            return _Tied(location)
        referent = next(iter(self._referents(parsed)), None)
        return _Tied(location, parsed, referent, self._place(location, parsed, referent))

    def asserted(self, locations: Sequence[Location]) -> list[_Tied]:
        best: dict[tuple[Referent, int, Span], _Tied] = {}
        for location in locations:
            if not (parsed := self._parse(location)):
                continue
            allowed = _ALLOWED[_force(parsed)]
            before, during, after = (allowed.get(label, label) for label in map(location.label, Anchor))
            if not _is_founded(parsed, (before, during, after)) or _is_denied_move(parsed, before, after):
                continue
            location = replace(location, before=before, during=during, after=after)
            for referent in self._referents(parsed):
                if (place := self._place(location, parsed, referent)) is None:
                    continue
                key = referent, self._sites.first(place), location.event
                if key not in best or location.confidence > best[key].location.confidence:
                    best[key] = _Tied(location, parsed, referent, place)
                if after in _YES:
                    self._latest[referent] = place
                self._visitors.setdefault(place, set()).add(referent)
        together = defaultdict(list)
        for (referent, _, event), tied in best.items():
            together[referent, event].append(tied)
        return [
            self._as_container(tied, together[referent, event]) for (referent, _, event), tied in best.items()
        ]

    def _as_container(self, tied: _Tied, together: Sequence[_Tied]) -> _Tied:
        """Who is in Bangor is in Maine, and who leaves "Bangor, Maine" only probably leaves Maine."""
        location = tied.location
        for inner in together:
            if (
                tied.place is not None
                and inner.place is not None
                and self._sites.holds(tied.place, inner.place)
            ):
                before, during, after = (
                    within if within in _YES else own if own in _YES else _PROBABLE.get(own, own)
                    for anchor in Anchor
                    for own, within in [(location.label(anchor), inner.location.label(anchor))]
                )
                location = replace(location, before=before, during=during, after=after)
        return replace(tied, location=location)

    def finish(self, tied: Sequence[_Tied]) -> Annotation:
        timing = Timing(self._annotation.document, self._sentences)
        entities: dict[Referent, int] = {}
        for each in tied:
            if each.referent:
                entities.setdefault(each.referent, len(entities))
        events: list[Event] = []
        happenings: dict[Span, Happening] = {}
        parses = {each.location.event: each.parsed for each in tied if each.parsed}
        for span in sorted(parses):
            parsed = parses[span]
            clause = clause_of(parsed.sentence, parsed.event)
            time = timing.of(parsed.sentence, clause)
            speaker = self._speaker(parsed.stance.speaker)
            happenings[span] = Happening(
                len(events), parsed.number, parsed.sentence, clause, parsed.event.lemma, time
            )
            period = time.period if time and time.basis is None else None
            said_by = entities.setdefault(speaker, len(entities)) if speaker else None
            events.append(Event(span, parsed.event.lemma, period, said_by))
        locations = []
        for each in tied:
            happening = happenings.get(each.location.event)
            entity = entities[each.referent] if each.referent else None
            if happening and entity is not None:
                happening.entities[entity] = None
            event = happening.index if happening else None
            locations.append(
                replace(each.location, entity_index=entity, place_index=each.place, event_index=event)
            )
        return replace(
            self._annotation,
            entities=tuple(referent.entity() for referent in entities),
            events=tuple(events),
            order=order_events(list(happenings.values()), timing),
            locations=tuple(locations),
        )

    def _parse(self, location: Location) -> _Parsed | None:
        entity, place, event = (
            head_at(self._sentences, span) for span in (location.entity, location.place, location.event)
        )
        if not (entity and place and event and entity[0] == place[0] == event[0]):
            return None
        sentence = self._sentences[event[0]]
        stance = self._voices.stance(sentence, event[1])
        return _Parsed(event[0], sentence, entity[1], place[1], event[1], stance)

    def _speaker(self, word: Word | None) -> Referent | None:
        found = word_at(self._sentences, word.start) if word else None
        speakers = self._cast.of(self._sentences[found[0]], found[1]) if found else ()
        return speakers[0] if len(speakers) == 1 else None

    def _referents(self, parsed: _Parsed) -> tuple[Referent, ...]:
        if parsed.entity.text.lower() in ("i", "me", "my") and (
            quotation := self._voices.quotation(parsed.entity)
        ):
            speaker = self._speaker(self._voices.speaker(quotation))
            if speaker:
                speaker.mentions.append(Span(parsed.entity.start, parsed.entity.end, parsed.entity.text))
                return (speaker,)
        return self._cast.of(parsed.sentence, parsed.entity)

    def _place(self, location: Location, parsed: _Parsed, referent: Referent | None) -> int | None:
        place = self._sites.mention(location.place, parsed.place)
        if place is not None or parsed.place.lemma not in ("there", "here"):
            return place
        place = self._sites.pointed_to(parsed.number, parsed.place, quoted=bool(parsed.stance.quotation))
        return None if place is None or self._is_ambiguous(parsed, place) else place

    def _is_ambiguous(self, parsed: _Parsed, place: int) -> bool:
        """Whether "there" could be where its subject was: "Al is in Rome. Bo is in Oslo. Al eats there"."""
        words = parsed.sentence.children(clause_of(parsed.sentence, parsed.event), "nsubj", "obj", "obl")
        involved = [each for word in words for each in self._cast.known(word)]
        if not self._visitors.get(place) or not self._visitors[place].isdisjoint(involved):
            return False
        return any(
            each in self._latest and not self._sites.same(self._latest[each], place) for each in involved
        )


def _force(parsed: _Parsed) -> Force:
    """The stance toward the event, unless the words around the entity or the place say otherwise."""
    sentence, entity, place = parsed.sentence, parsed.entity, parsed.place
    nobody = entity.lemma in WORDS["nobody"] or dependents(sentence, entity, "det") & {"no", "any"}
    if nobody or any(_is_alternative(sentence, word) for word in (entity, place)):
        return Force.NOTHING
    if (
        place.head == entity.index
        and place.relation == "nmod"
        and not dependents(sentence, entity, "det") & {"a", "an"}
    ):
        return max(
            parsed.stance.force, Force.PROBABLE
        )  # "The residents of Leeds may vote" takes them for granted.
    return parsed.stance.force


def _is_founded(parsed: _Parsed, labels: Sequence[Certainty]) -> bool:
    """A NO needs a YES at another anchor, or words that deny: who ships books to Lima may well be there."""
    if any(label in _YES for label in labels):
        return True
    clause = clause_of(parsed.sentence, parsed.event)
    denied = parsed.stance.force is Force.ABSENCE or any(
        word.lemma in WORDS["negators"] or word.text.lower() in WORDS["negators"]
        for word in parsed.sentence.subtree(clause)
    )
    return denied and set(labels) != {Certainty.UNK}


def _is_denied_move(parsed: _Parsed, before: Certainty, after: Certainty) -> bool:
    """What did not happen moved nobody, whatever the labels say. "No longer" does tell of a move."""
    adverbs = dependents(parsed.sentence, clause_of(parsed.sentence, parsed.event), "advmod")
    moved = Certainty.UNK not in (before, after) and (before in _YES) != (after in _YES)
    until = any(
        word.text.lower() in ("until", "till", "only", "longer", "anymore") for word in parsed.sentence.words
    )
    return moved and not until and not adverbs.isdisjoint(WORDS["negators"])


def _is_alternative(sentence: Sentence, word: Word) -> bool:
    """Whether it is one side of an "or" that is not under a negation."""
    first = sentence.words[word.head] if word.relation == "conj" else word
    others = [each for each in sentence.children(first, "conj") if each.upos != "VERB"]
    clauses = (first, *sentence.ancestors(first))
    negated = any(dependents(sentence, each, "advmod") & WORDS["negators"] for each in clauses)
    return not negated and any("or" in dependents(sentence, each, "cc") for each in others)
