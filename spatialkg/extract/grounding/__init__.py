"""Grounding: choosing the gazetteer entry that each named place means."""

from typing import TYPE_CHECKING

from spatialkg.lazy import lazy_exports

if TYPE_CHECKING:
    from spatialkg.extract.grounding.disambiguator import Disambiguator, GroundingOptions, Measure

__all__ = ["Disambiguator", "GroundingOptions", "Measure"]

# These need numpy, which reading a record's regions does not.
__getattr__ = lazy_exports(__name__, {"disambiguator": __all__})
