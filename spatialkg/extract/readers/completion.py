"""Filling in what SpatialML from other tools leaves out, without changing what it says."""

from dataclasses import fields, replace
from typing import TYPE_CHECKING

from spatialkg.extract.annotation import Annotation, Place

if TYPE_CHECKING:
    from spatialkg.extract.tagger import Tagger

__all__ = ["complete_markup"]

_AREAS = frozenset({"CONTINENT", "COUNTRY", "CIVIL", "RGN", "WATER", "MTS"})
_SAME_POINT_M = 50_000


def complete_markup(tagger: "Tagger", given: Annotation) -> Annotation:
    """``given``, with sentences, locations, and groundings that agree with its countries and coordinates."""
    # The tagger leaves alone a place that has coordinates, and knows no other gazetteer's keys.
    asked = tuple(
        place if place.gazref and tagger.gazetteer.entry(place.gazref) else Place(place.span, place.form)
        for place in given.places
    )
    found = tagger.annotate(given.document, given=Annotation(given.document, places=asked))
    places = tuple(map(_filled, given.places, found.places))
    return replace(found, places=places, signals=given.signals, links=given.links, rlinks=given.rlinks)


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
