"""The language model: raw text to parsed sentences, with one small encoder and several heads."""

from pathlib import Path

__all__ = ["WEIGHTS"]

WEIGHTS = Path(__file__).with_name("weights")
