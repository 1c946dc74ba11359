"""The stage that records a document's events, entities and locations."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from spatialkg.extract.annotation import Certainty, Event, Location, Period, Stance
from spatialkg.extract.certainty import at_most_probable, is_yes
from spatialkg.extract.clauses import clause_of
from spatialkg.extract.coreference.cast import DiscourseEntity
from spatialkg.extract.draft import Draft
from spatialkg.extract.events.locations import with_labels
from spatialkg.extract.events.occurrences import Occurrences, ReadEvent
from spatialkg.extract.events.voyages import with_narrator_aboard
from spatialkg.extract.labels import TIME_ROLES, EventStance, Role
from spatialkg.extract.syntax import Sentence, Word
from spatialkg.extract.time.ordering import Happening, order_events
from spatialkg.extract.time.timing import Timing

__all__ = ["assemble"]

_FOLLOWS = 0.35
"""The probability needed that an event belongs to the occasion last dated."""


def assemble(draft: Draft, *, proposed: bool) -> Draft:
    """Assign ``events``, ``entities``, ``order`` and ``locations``.

    With ``proposed``, or where locations are given, ``locations`` holds the pairs already, and they are tied
    to their entities, places and events. Otherwise the event head proposes them.
    """
    occurrences, given = Occurrences(draft), draft.annotation.locations if draft.given.locations else ()
    found = list(occurrences.tied() if given or proposed else occurrences.found())
    found = found if given else [one for one in map(_as_stated, found) if _says_something(one)]
    if found and draft.document.narrator and not given:
        found = with_narrator_aboard(found, occurrences.cast.narrator)
    if not found:
        return draft.annotated(locations=given)
    timing, entities = Timing(draft.document, draft.sentences), dict[DiscourseEntity, int]()
    events, happenings, locations = [], [], []
    for index, one in enumerate(found):
        sentence = draft.sentences[one.number]
        for location, referent in one.locations:
            entity = next(iter(_indexes(entities, [referent])), None)
            locations.append(replace(location, entity_index=entity, event_index=index))
        at, since, until = ([each.word for each in one.times if each.role is role] for role in TIME_ROLES)
        time = timing.of_event(sentence, one.word, at, since, until, one.scores.follows > _FOLLOWS)
        period = time.period if time and time.basis is None else None
        events.append(event := _record(sentence, one, period, occurrences, entities))
        clause, cast = clause_of(sentence, one.word), dict.fromkeys(event.participants)
        happenings.append(
            Happening(index, one.number, sentence, clause, event.lemma, time, cast, event.born, event.died)
        )
    return draft.annotated(
        entities=tuple(referent.entity() for referent in entities),
        events=_share_vital_dates(events),
        order=order_events(happenings, timing),
        locations=_as_given(given, locations) if given else _distinct(locations),
    )


def _as_stated(event: ReadEvent) -> ReadEvent:
    """Hearsay and plans are at most probable, and a denial puts nobody there."""
    kept, denied = [], event.stance is EventStance.DENIED
    for location, referent in event.locations:
        labels = [location.before, location.during, location.after]
        if denied:  # Who "is no longer" there was there before, but nobody else was.
            labels[1:] = [Certainty.UNK if is_yes(label) else label for label in labels[1:]]
        elif event.stance is not EventStance.ASSERTED:
            labels = list(map(at_most_probable, labels))
        # Who ships books to Lima may well be there: a no needs a yes at another anchor, or a denial.
        founded = any(map(is_yes, labels)) or (denied and set(labels) != {Certainty.UNK})
        if founded and referent and location.place_index is not None:
            kept.append((with_labels(location, labels), referent))
    return replace(event, locations=kept) if event.locations else event


def _says_something(event: ReadEvent) -> bool:
    vital = any(one.role is not Role.PARTICIPANT for one in event.people)
    return event.stance is not EventStance.IMAGINED and bool(event.places or event.locations or vital)


def _as_given(given: Sequence[Location], tied: Sequence[Location]) -> tuple[Location, ...]:
    by_spans = {(one.entity, one.place, one.event): one for one in tied}
    return tuple(by_spans.get((one.entity, one.place, one.event), one) for one in given)


def _distinct(locations: Sequence[Location]) -> tuple[Location, ...]:
    """The first location of each entity, place and event."""
    first: dict[tuple[int | None, ...], Location] = {}
    for one in locations:
        first.setdefault((one.entity_index, one.place_index, one.event_index), one)
    return tuple(first.values())


def _indexes(
    entities: dict[DiscourseEntity, int], referents: Iterable[DiscourseEntity | None]
) -> tuple[int, ...]:
    """The index of each referent. New ones join ``entities``."""
    return tuple(dict.fromkeys(entities.setdefault(one, len(entities)) for one in referents if one))


def _record(
    sentence: Sentence,
    found: ReadEvent,
    period: Period | None,
    occurrences: Occurrences,
    entities: dict[DiscourseEntity, int],
) -> Event:
    word, (inside, near) = found.word, occurrences.venues(found)
    born, died = (
        _indexes(entities, (referent for one in found.people if one.role is role for referent in one.meant))
        for role in (Role.BORN, Role.DIES)
    )
    present = [
        *(referent for _, referent in found.locations),
        *(x for one in found.people for x in one.meant),
    ]
    cited = found.stance is not EventStance.ASSERTED and occurrences.cast.speaker(sentence, word)
    return Event(
        word.span,
        _lemma(word, born=bool(born), died=bool(died)),
        period,
        participants=_indexes(entities, present),
        speaker=_indexes(entities, [cited])[0] if cited else None,
        places=(*inside, *near),
        near=tuple(near),
        born=born,
        died=died,
        stance=Stance.__members__.get(found.stance.name, Stance.REPORTED),
        present=not (born or died) and _is_present(sentence, word),
        confidence=round(found.scores.chance * max((one.chance for one in found.places), default=1.0), 3),
    )


def _lemma(word: Word, *, born: bool, died: bool) -> str:
    """A stand-in is named by what it stands for: a lifespan's bracket, or the "of" in "a man of Leeds"."""
    if word.upos in ("PUNCT", "SYM", "NUM"):
        return "birth" if born else "death" if died else "be"
    return "be" if word.upos == "ADP" else word.lemma


def _is_present(sentence: Sentence, word: Word) -> bool:
    clause = clause_of(sentence, word)
    verbs = [*sentence.children(clause, "aux", "cop"), clause]
    finite = word.upos in ("VERB", "AUX") and verbs[0].is_present_tense
    return finite and not (verbs[0].lemma == "have" and len(verbs) > 1)


def _share_vital_dates(events: Sequence[Event]) -> tuple[Event, ...]:
    """``events`` with each undated birth or death dated as the document dates that person's elsewhere.

    A lifespan thus dates "He was born in Hol", and no other event. Dates that disagree date nothing.
    """
    known: dict[tuple[str, int], list[Period]] = {}
    for event in events:
        for key in _vital(event):
            known.setdefault(key, []).extend(filter(None, [event.period]))

    def dated(event: Event) -> Event:
        periods = [period for key in _vital(event) for period in known[key][:20]]
        if event.period or not periods:
            return event
        narrowest = min(periods, key=lambda period: period.latest - period.earliest)
        return replace(event, period=narrowest) if all(map(narrowest.overlaps, periods)) else event

    return tuple(map(dated, events))


def _vital(event: Event) -> list[tuple[str, int]]:
    """The birth or the death of one entity, if that is what the event is."""
    keys = [*(("birth", one) for one in event.born), *(("death", one) for one in event.died)]
    return keys if len(keys) == 1 and event.stance is not Stance.DENIED else []
