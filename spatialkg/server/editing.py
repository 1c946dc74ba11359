"""The server's side of the annotation editor."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache
from hashlib import sha256
from importlib.resources import files
from typing import Any

from spatialkg.errors import InputError
from spatialkg.extract.annotation import Annotation, Document, EntityKind, Place, Span, Stance
from spatialkg.extract.formats.codec import REFERENCES, encode
from spatialkg.extract.formats.jsonl import dumps, to_json
from spatialkg.extract.grounding import Disambiguator
from spatialkg.extract.positions import estimate_positions, is_unlocated
from spatialkg.extract.time.periods import read_period
from spatialkg.files.xml import parse_xml
from spatialkg.gazetteer import Entry, Gazetteer
from spatialkg.gazetteer.agreement import places_meant, read_address
from spatialkg.gazetteer.nesting import lies_in
from spatialkg.geometry.geodesy import Point
from spatialkg.kg.claims.patches import merge, patches_between
from spatialkg.server.sheets import description, worded

__all__ = ["candidates", "checked", "merged", "period", "revision", "vocabulary"]

_Position = tuple[float | None, float | None, float | None]
"""A latitude, a longitude and an uncertainty in metres."""

_NOWHERE: _Position = (None, None, None)
_OPEN_ENDS: dict[str, dict[str, Any]] = {"since": {"end": None}, "until": {"start": None}}
"""The words with which ``period_in_words`` shows an open period."""
_CANDIDATES = 100
_GROUNDING = (
    *("gazref", "geonameid", "lat", "lon", "uncertainty_m"),
    *("type", "ctv", "continent", "country", "state", "county"),
)


@cache
def vocabulary() -> dict[str, Any]:
    """The values of each attribute, by the name of its type; and how records refer to each other."""
    path = files("spatialkg.extract.formats.spatialml") / "spatialml.xsd"
    patterns = parse_xml(path.read_bytes(), str(path)).iterfind("{*}simpleType/{*}restriction/{*}pattern")
    lists = {
        each.xpath("string(../../@name)"): each.get("value").strip("()?").split("|") for each in patterns
    }
    return lists | {"Stance": list(Stance), "EntityKind": list(EntityKind), "references": REFERENCES}


def candidates(gazetteer: Gazetteer, name: str) -> list[dict[str, Any]]:
    """The entries that a name or a gazref could mean, each with the ``fields`` that a place takes from it.

    What follows a comma narrows them down: "Springfield, Ohio".
    """
    disambiguator, found = Disambiguator(gazetteer), []
    for entry in list(dict.fromkeys(_entries(gazetteer, name.strip())))[:_CANDIDATES]:
        mention = Place(Span.of(entry.name, 0, len(entry.name)), gazref=entry.gazref)
        (place,) = encode(disambiguator.ground(Document("", entry.name), [mention]))
        about = {
            "name": entry.name,
            "description": description(entry, gazetteer),
            "population": entry.population,
        }
        found.append(about | {"fields": {field: place[field] for field in _GROUNDING}})
    return found


def _entries(gazetteer: Gazetteer, name: str) -> Iterator[Entry]:
    """What a name most likely means; then, after a comma, its obscure namesakes in the same container."""
    yield from (each.entry for each in read_address(gazetteer, name).ranked)
    head, _, rest = name.partition(",")
    for container in places_meant(gazetteer, rest) if rest else ():
        namesakes = (each.entry for each in gazetteer.namesakes(head.strip()).ranked)
        yield from (entry for entry in namesakes if lies_in(gazetteer, entry, container))


def period(words: str) -> dict[str, Any]:
    """The period that a typed date or range gives."""
    bound, _, rest = words.strip().partition(" ")
    open_end = _OPEN_ENDS.get(bound.lower())
    if (found := read_period(rest if open_end else words)) is None:
        raise InputError(f"{words!r} is not a date: write 2021-05-03, May 2021, 2019 to 2021 or since 1990")
    return worded(replace(found, **open_end, throughout=True) if open_end else found)


def revision(annotation: Annotation) -> str:
    """A digest by which a save can tell that the annotation that was edited is still the stored one."""
    return sha256(dumps(to_json(annotation)).encode()).hexdigest()


def merged(stored: Annotation, before: Annotation, after: Annotation) -> Annotation:
    """``stored`` with the changes that were made to an older version of it.

    Raises ``InputError`` if one of them is in a sentence that the text no longer has.
    """
    patches = patches_between(before, after)
    result = merge(stored, patches)
    for patch, placed in zip(patches, result.placed, strict=True):
        if not placed:
            raise InputError(f"the text no longer has “{patch.quote}”: undo your edits there, and save again")
    return result.annotation


def checked(edited: Annotation, stored: Annotation, gazetteer: Gazetteer) -> Annotation:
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
    return replace(edited, document=stored.document, places=tuple(_positioned(edited, stored, gazetteer)))


def _positioned(edited: Annotation, stored: Annotation, gazetteer: Gazetteer) -> Iterator[Place]:
    """The edited places. An estimate changes only if what it rests on has."""
    earlier = {place.span: place for place in stored.places}
    linked_before = dict(zip((place.span for place in stored.places), _by_links(stored), strict=True))
    moves = _moves(edited, earlier, gazetteer)
    for place, linked in zip(edited.places, _by_links(edited), strict=True):
        old = earlier.get(place.span)
        if not is_unlocated(place):
            position = _position(place)
        elif linked != linked_before.get(place.span, _NOWHERE) and (linked != _NOWHERE or not _is_given(old)):
            position = linked
        elif old and linked != _NOWHERE:
            position = _position(old)
        else:
            # The tagger centres its guess on a place of the text, which the guess therefore follows.
            position = _followed(_position(place), moves)
        yield replace(place, lat=position[0], lon=position[1], uncertainty_m=position[2])


def _by_links(annotation: Annotation) -> list[_Position]:
    """The position of each place when those that are open to estimates have only their links to go by."""
    bare = tuple(
        replace(place, lat=None, lon=None, uncertainty_m=None) if is_unlocated(place) else place
        for place in annotation.places
    )
    return list(map(_position, estimate_positions(replace(annotation, places=bare)).places))


def _moves(edited: Annotation, earlier: Mapping[Span, Place], gazetteer: Gazetteer) -> dict[Point, Entry]:
    """For each point that no mention has any longer, the entry that has taken its place."""
    kept, moves = {place.gazref for place in edited.places}, {}
    for place in edited.places:
        old = earlier.get(place.span)
        if old and old.gazref and old.gazref not in kept and place.gazref:
            was, now = gazetteer.entry(old.gazref), gazetteer.entry(place.gazref)
            if was and was.point and now and now.point:
                moves[was.point] = now
    return moves


def _followed(guess: _Position, moves: Mapping[Point, Entry]) -> _Position:
    lat, lon, radius = guess
    entry = moves.get((lat, lon)) if lat is not None and lon is not None else None
    return (entry.lat, entry.lon, max(radius or 0, round(entry.radius_km) * 1000.0)) if entry else guess


def _is_given(place: Place | None) -> bool:
    return place is not None and not is_unlocated(place)


def _position(place: Place) -> _Position:
    return place.lat, place.lon, place.uncertainty_m
