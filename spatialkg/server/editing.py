"""The server's side of the annotation editor."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from hashlib import sha256
from importlib.resources import files
from typing import Any

from spatialkg.errors import InputError
from spatialkg.extract.annotation import Annotation, Certainty, Document, Place, Span
from spatialkg.extract.formats.jsonl import dumps, to_json
from spatialkg.extract.formats.records import encode
from spatialkg.extract.grounding import Disambiguator
from spatialkg.extract.positions import estimate_positions
from spatialkg.files.xml import parse_xml
from spatialkg.gazetteer import Gazetteer
from spatialkg.server.sheets import description

__all__ = ["candidates", "checked", "revision", "vocabulary"]

_CANDIDATES = 100
_GROUNDING = (
    *("gazref", "geonameid", "lat", "lon", "uncertainty_m"),
    *("type", "ctv", "continent", "country", "state", "county"),
)


@cache
def vocabulary() -> dict[str, list[str]]:
    """The values of each of SpatialML's attributes, by the name of its type in the schema; and the labels."""
    path = files("spatialkg.extract.formats.spatialml") / "spatialml.xsd"
    patterns = parse_xml(path.read_bytes(), str(path)).iterfind("{*}simpleType/{*}restriction/{*}pattern")
    lists = {
        each.xpath("string(../../@name)"): each.get("value").strip("()?").split("|") for each in patterns
    }
    return lists | {"Certainty": list(Certainty)}


def candidates(gazetteer: Gazetteer, name: str) -> list[dict[str, Any]]:
    """The entries that a name or a gazref could mean, each with the ``fields`` that a place takes from it.

    What follows a comma narrows them down: "Springfield, Ohio".
    """
    head, *qualifiers = (part.strip() for part in name.split(","))
    matches = [match.entry for match in gazetteer.lookup(name) or gazetteer.lookup(head)]
    disambiguator, found = Disambiguator(gazetteer), []
    for entry in filter(None, (gazetteer.entry(name.strip()), *matches)):
        words = description(entry, gazetteer)
        if all(qualifier.casefold() in words.casefold() for qualifier in qualifiers):
            mention = Place(Span.of(entry.name, 0, len(entry.name)), gazref=entry.gazref)
            (place,) = encode(disambiguator.ground(Document("", entry.name), [mention]))
            fields = {field: place[field] for field in _GROUNDING}
            found.append(
                {"name": entry.name, "description": words, "population": entry.population, "fields": fields}
            )
        if len(found) == _CANDIDATES:
            break
    return found


def revision(annotation: Annotation) -> str:
    """A digest by which a save can tell that the annotation that was edited is still the stored one."""
    return sha256(dumps(to_json(annotation)).encode()).hexdigest()


def checked(edited: Annotation, stored: Annotation) -> Annotation:
    """An edited annotation, fit to store: positions that were estimated from what has changed are redone.

    Raises ``InputError`` if it is of another text, or holds a value that cannot be right.
    """
    if edited.document.text != stored.document.text:
        raise InputError("the correction is of another text than the stored one", stored.document.id)
    for place in edited.places:
        if (place.lat is None) != (place.lon is None):
            raise InputError(f"{place.span.text!r} needs both a latitude and a longitude, or neither")
        if abs(place.lat or 0) > 90 or abs(place.lon or 0) > 180:
            raise InputError(f"{place.span.text!r} must lie within 90° of latitude and 180° of longitude")
    if any((link.distance_m or 0) < 0 for link in edited.rlinks):
        raise InputError("a distance cannot be negative")
    if _landmarks(edited) != _landmarks(stored):
        edited = estimate_positions(replace(edited, places=_unestimated(edited.places)))
    return replace(edited, document=stored.document)


def _is_estimate(place: Place) -> bool:
    return place.gazref is None and place.uncertainty_m is not None


def _landmarks(annotation: Annotation) -> set[tuple[object, ...]]:
    """What estimates rest on."""
    places = annotation.places
    return {
        *((each.span, each.lat, each.lon) for each in places if each.lat is not None),
        *((places[each.source].span, places[each.target].span, each.type) for each in annotation.links),
        *(
            (places[each.source].span, places[each.target].span, each.direction, each.distance_m)
            for each in annotation.rlinks
        ),
    }


def _unestimated(places: Sequence[Place]) -> tuple[Place, ...]:
    return tuple(
        replace(place, lat=None, lon=None, uncertainty_m=None) if _is_estimate(place) else place
        for place in places
    )
