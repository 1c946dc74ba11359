"""What the map formats show: a point for each place of a document, and a line for each RLINK."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from spatialkg.extract.annotation import Annotation, Place

__all__ = ["MapFeature", "Position", "features", "record_columns"]

Position = tuple[float, float]
"""Longitude and latitude."""

_DETAILS = ("type", "gazref", "geonameid", "country", "confidence", "uncertainty_m")
_PROPERTIES = (
    *("name", "geometry", "document", "start", "end", *_DETAILS, "mentions", "quote"),
    *("source", "target", "direction", "distance_m", "near"),
)


@dataclass(frozen=True, slots=True)
class MapFeature:
    """A point, or a line from an RLINK's reference place to the place that it locates."""

    name: str
    positions: tuple[Position, ...]
    properties: dict[str, object]
    times: tuple[str | None, str | None] = (None, None)
    """When it begins and ends, in ISO 8601."""


def features(annotation: Annotation) -> Iterator[MapFeature]:
    """The places that have coordinates, each once however often it is mentioned, then the lines."""
    columns = record_columns(annotation.document.columns, _PROPERTIES)
    return (replace(each, properties=each.properties | columns) for each in _features(annotation))


def record_columns(columns: Iterable[tuple[str, str]], reserved: Iterable[str]) -> dict[str, object]:
    """A record's own columns, for an output that has ``reserved`` ones. Such a header gets "record_".

    >>> record_columns([("Type", "flood"), ("deaths", "3")], ["type"])
    {'record_Type': 'flood', 'deaths': '3'}
    """
    cells: dict[str, object] = {}
    taken = set(map(str.casefold, reserved))  # A GIS ignores letter case.
    for header, cell in columns:
        while header.casefold() in taken:
            header = f"record_{header}"
        taken.add(header.casefold())
        cells[header] = cell
    return cells


def _features(annotation: Annotation) -> Iterator[MapFeature]:
    mentions: dict[tuple[str, Position], list[Place]] = {}
    for place in annotation.places:
        if position := _position(place):
            mentions.setdefault((place.gazref or place.span.text, position), []).append(place)
    for (_, position), same in mentions.items():
        place = min(same, key=lambda mention: (mention.form != "NAM", mention.adjectival))
        yield MapFeature(
            _name(place),
            (position,),
            {"document": annotation.document.id, "start": place.span.start, "end": place.span.end}
            | {name: getattr(place, name) for name in _DETAILS}
            | {"mentions": len(same), "quote": annotation.quote(place.span).text},
        )
    for link in annotation.rlinks:
        source, target = annotation.places[link.source], annotation.places[link.target]
        if (start := _position(source)) and (end := _position(target)) and start != end:
            yield MapFeature(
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
