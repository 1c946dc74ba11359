"""Trains the shipped disambiguator: ``python -m training.grounding DATA``."""
