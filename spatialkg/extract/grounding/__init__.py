"""Grounding: choosing the gazetteer entry that each named place means."""

from spatialkg.extract.grounding.disambiguator import Disambiguator, GroundingOptions, Measure

__all__ = ["Disambiguator", "GroundingOptions", "Measure"]
