"""Temporally anchored locations: who or what was where, before, during and after an event."""
