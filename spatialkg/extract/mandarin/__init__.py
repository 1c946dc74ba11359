"""Mandarin, in simplified or traditional characters: places, their grounding, and links between them."""

from pathlib import Path

__all__ = ["MANDARIN_CRF"]

MANDARIN_CRF = Path(__file__).with_name("places.json")
