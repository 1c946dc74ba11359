"""One entity's whereabouts in a store: its timeline, its track on a map, and claims about it."""

from spatialkg.check.whereabouts.sightings import Sighting
from spatialkg.check.whereabouts.timelines import Timeline, where
from spatialkg.check.whereabouts.tracks import Track

__all__ = ["Sighting", "Timeline", "Track", "where"]
