"""Filling in what markup from other tools leaves out, without changing what it says."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import fields, replace
from typing import TYPE_CHECKING, Any

from spatialkg.extract.annotation import Annotation, Entity, EntityKind, Place, Span
from spatialkg.extract.formats.codec import REFERENCES

if TYPE_CHECKING:
    from spatialkg.extract.tagger import Tagger

__all__ = ["complete_markup", "complete_mentions"]

_AREAS = frozenset({"CONTINENT", "COUNTRY", "CIVIL", "RGN", "WATER", "MTS"})
_SAME_POINT_M = 50_000


def complete_markup(tagger: "Tagger", given: Annotation) -> Annotation:
    """``given``, with sentences, locations, and groundings that agree with its countries and coordinates."""
    layers: dict[str, Any] = {
        name: getattr(given, name) for name in ("signals", "links", "rlinks", "denied_links")
    }
    return replace(_with_places(tagger, given), **layers)


def complete_mentions(tagger: "Tagger", given: Annotation) -> Annotation:
    """The annotation of a text in which the places of ``given``, if any, and its people are marked."""
    people = sorted((span, index) for index, person in enumerate(given.entities) for span in person.mentions)

    def person_at(span: Span) -> int | None:
        before = bisect_left(people, span.end, key=lambda mention: mention[0].start)
        return people[before - 1][1] if before and people[before - 1][0].overlaps(span) else None

    found = _with_places(tagger, given) if given.places else tagger.annotate(given.document)
    places = tuple(Place(each.span, each.form) for each in found.places if person_at(each.span) is None)
    if not given.places and len(places) < len(found.places):
        bare = Annotation(found.document, found.sentences)
        found = tagger.annotate(given.document, given=replace(bare, places=places)) if places else bare
    marked = [
        next((at for at in map(person_at, each.mentions) if at is not None), None) for each in found.entities
    ]
    return _with_people(found, given.entities, marked)


def _with_people(found: Annotation, people: Sequence[Entity], marked: Sequence[int | None]) -> Annotation:
    """``found``, whose entities are ``people``, and then those of its own that are not ``marked`` as one."""
    entities, numbers = list(people), []
    narrator = found.document.narrator
    by_name = {person.name: index for index, person in enumerate(people) if person.name == narrator}
    for entity, index in zip(found.entities, marked, strict=True):
        index = by_name.get(entity.name, index)
        is_another = entity.kind is EntityKind.GROUP or (entity.name == narrator and narrator not in by_name)
        if index is None or is_another:
            numbers.append(len(entities))
            entities.append(entity)
        else:
            numbers.append(index)
            mentions = tuple(sorted({*entities[index].mentions, *entity.mentions}))
            entities[index] = replace(entities[index], mentions=mentions)

    def renumbered(record: Any, layer: str) -> Any:
        values = {
            name: getattr(record, name) for name, target in REFERENCES[layer].items() if target == "entities"
        }
        lists = {
            name: tuple(dict.fromkeys(numbers[at] for at in v))
            for name, v in values.items()
            if isinstance(v, tuple)
        }
        return replace(
            record, **lists, **{name: numbers[v] for name, v in values.items() if isinstance(v, int)}
        )

    layers: dict[str, Any] = {
        layer: tuple(renumbered(each, layer) for each in getattr(found, layer))
        for layer in ("events", "locations")
    }
    return replace(found, entities=tuple(entities), **layers)


def _with_places(tagger: "Tagger", given: Annotation) -> Annotation:
    # The tagger leaves alone a place that has coordinates, and knows no other gazetteer's keys.
    asked = tuple(
        place if place.gazref and tagger.gazetteer.entry(place.gazref) else Place(place.span, place.form)
        for place in given.places
    )
    found = tagger.annotate(given.document, given=Annotation(given.document, places=asked))
    return replace(found, places=tuple(map(_filled, given.places, found.places)))


def _filled(stated: Place, found: Place) -> Place:
    if not _agree(stated, found):
        return stated
    stated = replace(stated, gazref=found.gazref or stated.gazref)
    values = {field.name: getattr(stated, field.name) for field in fields(Place)}
    return replace(
        found, **{name: value for name, value in values.items() if value is not None and value != ()}
    )


def _agree(stated: Place, found: Place) -> bool:
    from spatialkg.geometry.geodesy import distance_m

    if stated.country and found.country and stated.country.upper() != found.country:
        return False
    if stated.lat is None or stated.lon is None or found.lat is None or found.lon is None:
        return True
    # Gazetteers disagree widely on the point that stands for an area.
    reach = _SAME_POINT_M * (20 if found.type in _AREAS else 1)
    return distance_m((stated.lat, stated.lon), (found.lat, found.lon)) <= reach
