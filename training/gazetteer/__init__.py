"""Builds the shipped gazetteer snapshot: ``python -m training.gazetteer SOURCES``."""
