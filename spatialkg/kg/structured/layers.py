"""The features of GeoJSON, Shapefiles and GeoPackages, with any relations that their properties assert."""

from collections.abc import Iterator, Sequence
from typing import Any

from spatialkg.errors import InputError, MissingExtraError
from spatialkg.extract.readers import FileKind, ReadOptions, Source
from spatialkg.files.headers import match_columns
from spatialkg.gazetteer import Gazetteer
from spatialkg.geometry.labelling import ID_PROPERTIES, NAME_PROPERTIES, Labelling, labelling_of
from spatialkg.geometry.layers import LayerFeature, read_geojson, read_layers
from spatialkg.kg.claims.claimset import ClaimSet
from spatialkg.kg.exports import is_layer_of_events
from spatialkg.kg.structured.features import Feature, Said, claims_of
from spatialkg.kg.structured.naming import name_key
from spatialkg.kg.structured.relations import relation_named, sense_named

__all__ = ["read"]


def read(source: Source, gazetteer: Gazetteer, options: ReadOptions) -> ClaimSet:
    """The claims of all the layers of a file."""
    members: list[LayerFeature] = []
    features: list[Feature] = []
    try:
        for layer in _layers(source, options):
            labelling = labelling_of(layer, options.name_column)
            members += layer
            features += (_feature(member, labelling) for member in layer)
    except InputError as error:
        raise type(error)(error.cause, source.label, error.line) from None
    except MissingExtraError as error:
        raise InputError(str(error), source.label) from None
    named = {name_key(name) for feature in features for name in feature.names}
    said = [
        each
        for number, (member, feature) in enumerate(zip(members, features, strict=True))
        for each in _said(number, feature, member.properties, named)
    ]
    return claims_of(source, said, features, gazetteer)


def _layers(source: Source, options: ReadOptions) -> Sequence[list[LayerFeature]]:
    if source.kind is FileKind.LAYERS and source.path:
        layers = filter(None, read_layers(source.path))
        return [layer for layer in layers if not is_layer_of_events(layer[0].properties)]
    with source.open() as stream:
        return [read_geojson(stream, source.label, options.encoding)]


def _texts(values: list[Any]) -> list[str]:
    texts = (str(value).strip() for value in values if type(value) in (str, int))
    return [text.encode(errors="replace").decode() for text in texts if text]  # JSON admits lone surrogates.


def _feature(member: LayerFeature, labelling: Labelling) -> Feature:
    properties = member.properties
    values = list(properties.values())
    usual = [values[at] for at in match_columns(properties, NAME_PROPERTIES | ID_PROPERTIES).values()]
    code = _texts([properties.get(labelling.code or "")])
    names = _texts([properties.get(labelling.name or ""), *usual, *code, member.id])
    return Feature(tuple(dict.fromkeys(names)), member.shape, *code)


def _said(number: int, feature: Feature, properties: dict[str, Any], named: set[str]) -> Iterator[Said]:
    """A property such as ``"within": "Zone A"``. One with a short name may be an ordinary attribute."""
    for key, value in properties.items():
        if relations := relation_named(key):
            spelled_out = key.rpartition(":")[2].startswith(("sf", "eh", "rcc8"))
            subject = feature.names[0] if feature.names else f"feature {number + 1}"
            for target in _texts(value if isinstance(value, list) else [value]):
                if spelled_out or (name_key(target) in named and not target.isdigit()):
                    yield Said(number, relations, target, f"{subject} {key} {target}", sense=sense_named(key))
