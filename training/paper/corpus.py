"""The labelled pairs that Algorithm 1 yields."""

from pathlib import Path
from typing import Any

from training.model.corpora import records

__all__ = ["read_corpus"]


def read_corpus(data: Path, split: str) -> list[dict[str, Any]]:
    """The sentences of ``data/locations/anchored.SPLIT.jsonl`` with only their ARGM-LOC pairs, if any."""
    return [
        record | {"locations": pairs}
        for record in records(data / f"locations/anchored.{split}.jsonl")
        if (pairs := [pair for pair in record["locations"] if pair["kind"] == "argm-loc"])
    ]
