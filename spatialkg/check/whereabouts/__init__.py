"""One entity's whereabouts in a store: its timeline, its track on a map, and claims about it."""

from spatialkg.check.whereabouts.timelines import Timeline, where
from spatialkg.kg.presence.sightings import Sighting
from spatialkg.kg.presence.tracks import Track

__all__ = ["Sighting", "Timeline", "Track", "where"]
