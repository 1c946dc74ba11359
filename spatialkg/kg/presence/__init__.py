"""Entities and events: location facts, their clashes, the order of events, and declared identities."""
