"""Ties each location to an entity, a place mention and an event."""

from collections.abc import Sequence
from dataclasses import replace

from spatialkg.extract.annotation import Annotation, Entity, EntityKind, Event, Span
from spatialkg.extract.syntax import Sentence, word_at

__all__ = ["interpret"]


def interpret(annotation: Annotation, sentences: Sequence[Sentence], *, as_given: bool = False) -> Annotation:
    """``annotation`` with its entities and events."""
    entities: dict[str, tuple[int, Entity]] = {}
    events: dict[Span, tuple[int, Event]] = {}
    locations = []
    for one in annotation.locations:
        places = [index for index, place in enumerate(annotation.places) if place.span.overlaps(one.place)]
        verb, noun = word_at(sentences, one.event.start), word_at(sentences, one.entity.end - 1)
        if not (places and verb and noun):
            locations += [one] if as_given else []
            continue
        kind = EntityKind.PERSON if noun[1].kind == "person" else EntityKind.OTHER
        entity = Entity(one.entity.text, kind, (one.entity,), noun[1].upos == "PROPN")
        who = entities.setdefault(entity.name, (len(entities), entity))[0]
        when = events.setdefault(one.event, (len(events), Event(one.event, verb[1].lemma)))[0]
        locations.append(replace(one, entity_index=who, place_index=places[-1], event_index=when))
    return replace(
        annotation,
        entities=tuple(entity for _, entity in entities.values()),
        events=tuple(event for _, event in events.values()),
        locations=tuple(locations),
    )
