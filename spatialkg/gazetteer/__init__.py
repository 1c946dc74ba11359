"""Names to entries, with their hierarchy, neighbours and background relations."""

from spatialkg.gazetteer.entry import LARGE_CITY, Entry, Fact, Kind, Match, NameKind, Neighbours
from spatialkg.gazetteer.lookup import Gazetteer

__all__ = ["LARGE_CITY", "Entry", "Fact", "Gazetteer", "Kind", "Match", "NameKind", "Neighbours"]
