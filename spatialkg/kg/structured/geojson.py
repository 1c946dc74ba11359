"""GeoJSON features, with any relations that their properties assert."""

from collections.abc import Iterator
from typing import Any

from spatialkg.errors import InputError
from spatialkg.extract.readers.sources import Source
from spatialkg.files.tables import match_columns
from spatialkg.files.text import parse_json, read_text
from spatialkg.gazetteer import Gazetteer
from spatialkg.kg.claims.claimset import ClaimSet
from spatialkg.kg.structured.features import Feature, Said, claims_of
from spatialkg.kg.structured.naming import name_key
from spatialkg.kg.structured.relations import relation_named, sense_named
from spatialkg.kg.structured.shapes import shape_of_geojson

__all__ = ["read"]

_NAME_PROPERTIES = {
    "name": ("label", "rdfs:label", "title", "name en", "shape name", "namelsad"),
    "id": ("iri", "uri"),
}


def read(source: Source, gazetteer: Gazetteer, encoding: str) -> ClaimSet:
    """The claims of a FeatureCollection, a Feature or a bare geometry."""
    with source.open() as stream:
        text = read_text(stream, source.label, encoding)
    document = parse_json(text, source.label) if text.strip() else {"features": []}
    if not isinstance(document, dict) or not isinstance(document.get("features", []), list):
        raise InputError("not GeoJSON: expected a FeatureCollection", source.label)
    lone = document if document.get("type") == "Feature" else {"geometry": document}
    members = document.get("features", [lone])
    crs = _member(_member(document, "crs"), "properties").get("name")
    features = []
    for number, member in enumerate(members, 1):
        try:
            if not isinstance(member, dict) or "geometry" not in member:
                raise InputError('it has no "geometry"')
            features.append(Feature(_names(member), shape_of_geojson(member["geometry"], crs and str(crs))))
        except InputError as error:
            raise InputError(f"feature {number}: {error.cause}", source.label) from None
    named = {name_key(name) for feature in features for name in feature.names}
    said = [
        each
        for number, (member, feature) in enumerate(zip(members, features, strict=True))
        for each in _said(number, feature, _member(member, "properties"), named)
    ]
    return claims_of(source, said, features, gazetteer)


def _member(value: dict[str, Any], key: str) -> dict[str, Any]:
    member = value.get(key)
    return member if isinstance(member, dict) else {}


def _texts(values: list[Any]) -> list[str]:
    texts = (str(value).strip() for value in values if type(value) in (str, int))
    return [text.encode(errors="replace").decode() for text in texts if text]  # JSON admits lone surrogates.


def _names(member: dict[str, Any]) -> tuple[str, ...]:
    properties = _member(member, "properties")
    values = list(properties.values())
    found = [values[position] for position in match_columns(properties, _NAME_PROPERTIES).values()]
    return tuple(_texts([*found, member.get("id")]))


def _said(number: int, feature: Feature, properties: dict[str, Any], named: set[str]) -> Iterator[Said]:
    """A property such as ``"within": "Zone A"``. One with a short name may be an ordinary attribute."""
    for key, value in properties.items():
        if relations := relation_named(key):
            spelled_out = key.rpartition(":")[2].startswith(("sf", "eh", "rcc8"))
            subject = feature.names[0] if feature.names else f"feature {number + 1}"
            for target in _texts(value if isinstance(value, list) else [value]):
                if spelled_out or (name_key(target) in named and not target.isdigit()):
                    yield Said(number, relations, target, f"{subject} {key} {target}", sense=sense_named(key))
