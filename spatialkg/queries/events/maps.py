"""What lies under a point: the gazetteer's state and country, and the polygons of the store's own layers."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, Any

from spatialkg.gazetteer import Entry, Kind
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
        self._states: dict[Entry, list[tuple[Entry, Any]]] = {}

    def divisions_at(self, lat: float, lon: float) -> list[Entry]:
        """The state and the country that hold a point. Their shapes are generalised, and some are missing."""
        from shapely import Point
        from shapely.geometry import shape

        point = Point(lon, lat)
        country = next((entry for entry, outline in self._countries if outline.intersects(point)), None)
        if country is None:
            return []
        if country not in self._states:
            drawn = ((state, self._gazetteer.shape(state)) for state in self._gazetteer.states(country))
            self._states[country] = [(state, shape(outline)) for state, outline in drawn if outline]
        states = [state for state, outline in self._states[country] if outline.intersects(point)]
        return [*states[:1], country]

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

    @cached_property
    def _countries(self) -> list[tuple[Entry, Any]]:
        from shapely.geometry import shape

        return [(entry, shape(outline)) for entry, outline in self._gazetteer.shapes(Kind.COUNTRY)]
