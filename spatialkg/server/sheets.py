"""What the browser needs to show an annotation: the annotation, and the gazetteer's words and shapes."""

from collections.abc import Iterable
from functools import cache
from typing import Any

from spatialkg.check.knowledge import Candidate, Knowledge
from spatialkg.extract.annotation import Annotation
from spatialkg.extract.formats.jsonl import to_json
from spatialkg.gazetteer import Entry, Gazetteer, Kind

__all__ = ["base_map", "description", "outline", "sheet"]


def sheet(annotation: Annotation, gazetteer: Gazetteer) -> dict[str, Any]:
    """An annotation as JSON, with a description and an outline of each entry that it is grounded in."""
    entries = _entries((place.gazref for place in annotation.places), gazetteer)
    return {
        "annotation": to_json(annotation),
        "entries": {
            entry.gazref: {
                "name": entry.name,
                "lat": entry.lat,
                "lon": entry.lon,
                "description": description(entry, gazetteer),
                "outline": outline(entry, gazetteer),
            }
            for entry in entries
        },
    }


@cache
def base_map() -> dict[str, Any]:
    """What lies under every map: the countries, in coarse and fine outline, and the lakes."""
    gazetteer = Gazetteer()
    fine = {entry.gazref: shape for entry, shape in gazetteer.shapes(Kind.COUNTRY)}
    countries = [
        {
            **country["properties"],
            "coarse": country["geometry"],
            "fine": fine.get(country["properties"]["gazref"]),
        }
        for country in gazetteer.base_map()["features"]
    ]
    return {"countries": countries, "lakes": [shape for _, shape in gazetteer.shapes(Kind.LAKE)]}


def description(entry: Entry, gazetteer: Gazetteer) -> str:
    """Enough to tell an entry from its namesakes."""
    return Knowledge(gazetteer, None).describe(Candidate.of(entry))


def outline(entry: Entry, gazetteer: Gazetteer) -> dict[str, Any] | None:
    """An entry's GeoJSON geometry, unless it is a point or the base map shows it."""
    return None if entry.kind in (Kind.COUNTRY, Kind.CONTINENT, Kind.SEA) else gazetteer.shape(entry)


def _entries(gazrefs: Iterable[str | None], gazetteer: Gazetteer) -> list[Entry]:
    return [entry for gazref in dict.fromkeys(gazrefs) if gazref and (entry := gazetteer.entry(gazref))]
