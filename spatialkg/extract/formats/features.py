"""What the map formats show: a point for each place of a document, and a line for each RLINK."""

from collections.abc import Iterator
from dataclasses import dataclass

from spatialkg.extract.annotation import Annotation, Place

__all__ = ["Feature", "Position", "features"]

Position = tuple[float, float]
"""Longitude and latitude."""


@dataclass(frozen=True, slots=True)
class Feature:
    """A point, or a line from an RLINK's reference place to the place that it locates."""

    name: str
    positions: tuple[Position, ...]
    properties: dict[str, object]


def features(annotation: Annotation) -> Iterator[Feature]:
    """The places that have coordinates, each once however often it is mentioned, then the lines."""
    mentions: dict[tuple[str, Position], list[Place]] = {}
    for place in annotation.places:
        if position := _position(place):
            mentions.setdefault((place.gazref or place.span.text, position), []).append(place)
    for (_, position), same in mentions.items():
        place = min(same, key=lambda mention: (mention.form != "NAM", mention.adjectival))
        details = ("type", "gazref", "geonameid", "country", "confidence", "uncertainty_m")
        yield Feature(
            _name(place),
            (position,),
            {"document": annotation.document.id, "start": place.span.start, "end": place.span.end}
            | {name: getattr(place, name) for name in details}
            | {"mentions": len(same), "quote": annotation.quote(place.span).text},
        )
    for link in annotation.rlinks:
        source, target = annotation.places[link.source], annotation.places[link.target]
        if (start := _position(source)) and (end := _position(target)) and start != end:
            yield Feature(
                f"{_name(source)} to {_name(target)}",
                (start, end),
                {
                    "document": annotation.document.id,
                    "source": _name(source),
                    "target": _name(target),
                    "direction": link.direction,
                    "distance_m": link.distance_m,
                    "near": link.near,
                    "quote": annotation.quote(source.span, target.span).text,
                },
            )


def _position(place: Place) -> Position | None:
    return None if place.lat is None or place.lon is None else (place.lon, place.lat)


def _name(place: Place) -> str:
    return " ".join(place.span.text.split())
