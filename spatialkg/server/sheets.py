"""What the browser needs to show an annotation: the annotation, and the gazetteer's words and shapes."""

from collections.abc import Iterable
from functools import cache
from typing import Any

from spatialkg.check.knowledge import Candidate, Knowledge
from spatialkg.extract.annotation import Annotation, Period
from spatialkg.extract.formats.codec import encode
from spatialkg.extract.formats.jsonl import to_json
from spatialkg.gazetteer import Entry, Gazetteer, Kind
from spatialkg.kg.presence.durations import period_in_words

__all__ = ["base_map", "description", "outline", "sheet", "worded"]


def sheet(annotation: Annotation, gazetteer: Gazetteer) -> dict[str, Any]:
    """An annotation as JSON, with its events' times in words, and its entries described and outlined."""
    entries = _entries((place.gazref for place in annotation.places), gazetteer)
    return {
        "annotation": to_json(annotation),
        "times": list(map(worded, dict.fromkeys(filter(None, (each.period for each in annotation.events))))),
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
    return Knowledge(gazetteer, None).describe(Candidate.of(entry), county=True)


def outline(entry: Entry, gazetteer: Gazetteer) -> dict[str, Any] | None:
    """An entry's GeoJSON geometry, unless it is a point or the base map shows it."""
    return None if entry.kind in (Kind.COUNTRY, Kind.CONTINENT, Kind.SEA) else gazetteer.shape(entry)


def worded(period: Period) -> dict[str, Any]:
    """A period, and the words in which it is shown."""
    return {"period": encode(period), "words": period_in_words(period)}


def _entries(gazrefs: Iterable[str | None], gazetteer: Gazetteer) -> list[Entry]:
    return [entry for gazref in dict.fromkeys(gazrefs) if gazref and (entry := gazetteer.entry(gazref))]
