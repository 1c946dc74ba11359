"""The gazetteer's country and state under a point."""

from functools import cached_property
from typing import Any

from spatialkg.gazetteer import Entry, Gazetteer, Kind

__all__ = ["Outlines"]


class Outlines:
    """Looks points up in the shipped shapes, which are generalised, and so may err near a border."""

    def __init__(self, gazetteer: Gazetteer) -> None:
        self._gazetteer = gazetteer
        self._states: dict[Entry, list[tuple[Entry, Any]]] = {}

    def divisions_at(self, lat: float, lon: float) -> list[Entry]:
        """The state and the country that hold a point, as far as any does."""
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

    @cached_property
    def _countries(self) -> list[tuple[Entry, Any]]:
        from shapely.geometry import shape

        return [(entry, shape(outline)) for entry, outline in self._gazetteer.shapes(Kind.COUNTRY)]
