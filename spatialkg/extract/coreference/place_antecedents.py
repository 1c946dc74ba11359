"""Which mentions of a document are one place: "the city" and Kisumu, "a depot" and "the depot"."""

from dataclasses import replace

from spatialkg.extract.annotation import Annotation, Form, LinkType, Place
from spatialkg.extract.coordinates import COORDINATE_TYPES
from spatialkg.extract.coreference.place_anaphors import PlaceAnaphors
from spatialkg.extract.draft import Draft

__all__ = ["names_of_nominals", "resolve_places"]


def resolve_places(draft: Draft) -> tuple[Place, ...]:
    """``places`` with their antecedents; a nominal that refers to a named place takes its grounding.

    A nominal refers to the name that a link equates it with, or else to what the ranker chooses. The ranker
    is not asked in a draft that the language model has not read.
    """
    places = draft.annotation.places
    resolved = list(places)
    named: dict[tuple[str, str | None], int] = {}
    for index, place in enumerate(places):
        if place.form is Form.NAM:
            first = named.setdefault((place.gazref or place.span.text.casefold(), place.mod), index)
            if (earlier := None if first == index else first) != place.antecedent:
                resolved[index] = replace(place, antecedent=earlier)
    antecedents = dict(PlaceAnaphors(draft).antecedents()) if draft.analyses else {}
    antecedents |= names_of_nominals(draft.annotation)
    for index, antecedent in sorted(antecedents.items()):
        if not places[index].mod and (places[antecedent].form is Form.NAM or antecedent < index):
            resolved[index] = _same_as(places[index], resolved[antecedent], antecedent)
    return tuple(resolved)


def names_of_nominals(annotation: Annotation) -> dict[int, int]:
    """For each nominal that a link equates with a name, that name. Coordinates are no names."""
    places = annotation.places
    return {
        noun: name
        for link in annotation.links
        if link.type is LinkType.EQ
        for noun, name in ((link.source, link.target), (link.target, link.source))
        if places[noun].form is Form.NOM and places[name].form is Form.NAM
        if places[name].type not in COORDINATE_TYPES
    }


def _same_as(place: Place, other: Place, index: int) -> Place:
    return replace(
        other,
        span=place.span,
        form=place.form,
        name=place.name,
        adjectival=False,
        type=other.type or place.type,
        ctv=place.ctv or other.ctv,
        alternatives=(),
        antecedent=index if other.antecedent is None else other.antecedent,
        attributes=place.attributes,
    )
