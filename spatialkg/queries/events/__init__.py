"""The table of events: what happened where and when, filtered, counted and written out."""

from spatialkg.queries.events.selection import events
from spatialkg.queries.events.table import EventCounts, EventTable

__all__ = ["EventCounts", "EventTable", "events"]
