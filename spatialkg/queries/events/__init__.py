"""The table of events: what happened where and when, filtered, counted and written out."""

from spatialkg.queries.events.event_table import EventCounts, EventTable
from spatialkg.queries.events.selection import Filters, events

__all__ = ["EventCounts", "EventTable", "Filters", "events"]
