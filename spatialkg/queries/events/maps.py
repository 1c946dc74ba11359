"""What lies under a point: the gazetteer's state and country, and the polygons of the store's own layers."""

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, Any

from spatialkg.gazetteer import Entry, Gazetteer, Kind
from spatialkg.kg.claims import Node
from spatialkg.kg.closure.placing import districts_of
from spatialkg.kg.identifiers import number
from spatialkg.kg.records import Records

if TYPE_CHECKING:
    from spatialkg.geometry.districts import Districts

__all__ = ["Maps"]


class Maps:
    """The shapes of one state of a store. They are read only when a point asks for them."""

    def __init__(self, records: Records) -> None:
        self._records, self._gazetteer = records, records.gazetteer

    def divisions_at(self, lat: float, lon: float) -> list[Entry]:
        """The state and the country that hold a point. Their shapes are generalised, and some are missing."""
        if (country := _countries(self._gazetteer).at(lat, lon)) is None:
            return []
        state = _states(self._gazetteer, country).at(lat, lon)
        return [state, country] if state else [country]

    def polygons_at(self, lat: float, lon: float, radius_m: float) -> list[int]:
        """The user's polygons that hold a point and are not too small for its uncertainty."""
        return self._districts.holding((lat, lon), radius_m) if self._districts else []

    @cached_property
    def layers(self) -> dict[str, frozenset[int]]:
        """The places that each of the user's files draws, by the file's name without its suffix."""
        places, layers = self._records.ledger.places, dict[str, frozenset[int]]()
        for document in self._records.documents() if places.has_maps() else ():
            mentioned = places.mentioned_in(number(document.iri)) if document.structured else {}
            if drawn := {place for place, mapped in mentioned.items() if mapped and self._area(place)}:
                name = PurePosixPath(document.source or document.id).stem
                layers[name] = layers.get(name, frozenset()).union(drawn)
        return layers

    def polygons_among(self, places: Iterable[int]) -> dict[str, Node]:
        """For each layer that has any of some places, the smallest of them."""
        found = {name: drawn.intersection(places) for name, drawn in self.layers.items()}
        smallest = {name: min(sorted(own), key=self._area) for name, own in found.items() if own}
        return {name: self._records.ledger.places.node(place) for name, place in smallest.items()}

    def _area(self, place: int) -> float:
        return self._districts.area(place) if self._districts else 0

    @cached_property
    def _districts(self) -> "Districts[int] | None":
        return districts_of(self._records.ledger)


class _Outlines:
    """Entries of the gazetteer, indexed by their GeoJSON shapes."""

    def __init__(self, drawn: Sequence[tuple[Entry, dict[str, Any]]]) -> None:
        from shapely import STRtree
        from shapely.geometry import shape

        self._entries = [entry for entry, _ in drawn]
        self._tree = STRtree([shape(outline) for _, outline in drawn])

    def at(self, lat: float, lon: float) -> Entry | None:
        """The first that holds a point."""
        from shapely import Point

        found = self._tree.query(Point(lon, lat), predicate="intersects").tolist()
        return self._entries[min(found)] if found else None


@lru_cache(1)
def _countries(gazetteer: Gazetteer) -> _Outlines:
    return _Outlines(list(gazetteer.shapes(Kind.COUNTRY)))


@lru_cache(256)
def _states(gazetteer: Gazetteer, country: Entry) -> _Outlines:
    drawn = ((state, gazetteer.shape(state)) for state in gazetteer.states(country))
    return _Outlines([(state, outline) for state, outline in drawn if outline])
