"""The language model: raw text to parsed sentences, with one small encoder and several heads."""

from contextvars import ContextVar
from pathlib import Path

__all__ = ["SENTENCE_THREADS", "WEIGHTS"]

WEIGHTS = Path(__file__).with_name("weights")

SENTENCE_THREADS = ContextVar("SENTENCE_THREADS", default=1)
"""How many threads may share the sentences of one long document."""
