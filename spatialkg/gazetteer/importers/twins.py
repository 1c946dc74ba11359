"""Recognising a dump's row as a place that the snapshot has under another source's key."""

from functools import cache

from spatialkg.gazetteer.entry import SETTLEMENTS, Entry, Kind, Trait
from spatialkg.gazetteer.keys import MINOR_SOURCES, number_of
from spatialkg.gazetteer.layer import Layer
from spatialkg.gazetteer.lookup import SNAPSHOT, Gazetteer
from spatialkg.gazetteer.spelling import beheadings, fold
from spatialkg.gazetteer.writer import Record
from spatialkg.geometry.geodesy import rough_km

__all__ = ["Twins"]

_FAMILIES = (
    frozenset({Kind.REGION, Kind.TERRAIN, Kind.DISTRICT, Kind.FORMER_COUNTRY}),
    frozenset({Kind.MOUNTAIN, Kind.RANGE}),
    frozenset({Kind.SEA, Kind.LAKE}),
    SETTLEMENTS,
)
_NEAR_KM = 30
_NAMES_OF_A_LARGE_FEATURE = 3


class Twins:
    """The snapshot's entries, as far as is needed to tell whether it has a row already."""

    def __init__(self, gazetteer: Gazetteer) -> None:
        self._gazetteer = gazetteer
        self.successors: dict[str, int] = {}
        """The stored key of the entry that stands for each row that was recognised by its name."""

    def adopt(self, record: Record) -> None:
        """If the snapshot has the place, make the record only add names to that entry."""
        if number_of(record.gazref) in _shipped_keys():
            record.names_only = True
        elif twin := self._twin(record):
            self.successors[record.gazref] = twin.number
            record.gazref, record.names_only = twin.gazref, True

    def _twin(self, record: Record) -> Entry | None:
        rests = (rest for rest, kinds in beheadings(record.name) if record.kind in kinds)
        names = (record.name, *rests)
        if not any(fold(name) in _other_names() for name in names):
            return None
        namesakes = (match.entry for name in names for match in self._gazetteer.lookup(name))
        return next((entry for entry in namesakes if _same(entry, record)), None)


@cache
def _shipped_keys() -> set[int]:
    return {number for layer in SNAPSHOT[:2] for (number,) in Layer(layer).rows("SELECT id FROM entry")}


@cache
def _other_names() -> set[str]:
    """The names of the regions, features and airports that have no GeoNames id."""
    query = "SELECT key FROM name JOIN entry USING (id) WHERE id < 0"
    keys = Layer(SNAPSHOT[0]).rows(f"{query} OR id >> 40") + Layer(SNAPSHOT[2]).rows(query)
    return {key for (key,) in keys}


def _same(entry: Entry, record: Record) -> bool:
    """Whether two namesakes are one. A row far from the entry's point must itself be a large feature."""
    rough = entry.geonameid or entry.gazref.startswith(MINOR_SOURCES) or Trait.APPROXIMATE in entry.traits
    alike = entry.kind is record.kind or any({entry.kind, record.kind} <= family for family in _FAMILIES)
    if rough or not alike or entry.point is None or record.point is None:
        return False
    large = len(record.names) >= _NAMES_OF_A_LARGE_FEATURE
    reach = entry.radius_km + 2 * _NEAR_KM if large else min(entry.radius_km + 3, _NEAR_KM)
    return rough_km(entry.point, record.point) < reach
