"""Places and RLINKs as a GML 3.2 feature collection."""

from collections.abc import Iterable
from itertools import chain, count
from typing import TextIO

from spatialkg.extract.annotation import Annotation
from spatialkg.extract.formats.map_features import MapFeature, features
from spatialkg.files.headers import identifier
from spatialkg.files.xml import NAMESPACE, Element, add, new_root, write_xml

__all__ = ["write"]

_NAMESPACE = "http://www.opengis.net/gml/3.2"
_GML = f"{{{_NAMESPACE}}}"
_WGS84 = "urn:ogc:def:crs:EPSG::4326"
"""Its axes are latitude, then longitude."""


def write(annotations: Iterable[Annotation], out: TextIO) -> None:
    """Write one collection of ``Place`` and ``RLink`` features."""
    root = new_root("FeatureCollection", NAMESPACE, gml=_NAMESPACE)
    root.set(_GML + "id", "places")
    write_xml(root, map(_member, chain.from_iterable(map(features, annotations)), count(1)), out, indent=True)


def _member(feature: MapFeature, number: int) -> Element:
    kind, shape, tag = (
        ("Place", "Point", "pos") if len(feature.positions) == 1 else ("RLink", "LineString", "posList")
    )
    member = new_root("featureMember", NAMESPACE, gml=_NAMESPACE)
    element = add(member, kind, **{_GML + "id": f"f{number}"})
    add(element, _GML + "name", feature.name)
    geometry = add(add(element, "geometry"), _GML + shape, srsName=_WGS84, **{_GML + "id": f"g{number}"})
    add(geometry, tag, " ".join(f"{lat} {lon}" for lon, lat in feature.positions))
    for name, value in feature.properties.items():
        if value is not None:
            is_length = name.endswith("_m") and not isinstance(value, str)
            add(element, identifier(name), value, uom="m" if is_length else None)
    return member
