"""A training sentence with whatever labels its corpus gives, and the file that holds them all."""

import json
import lzma
from dataclasses import dataclass, field, replace
from pathlib import Path

from spatialkg.extract.analysis import Range

HELD_OUT = "held-out"
"""Starts the corpus name of examples that only measure progress."""
HARD_TAGS = ("upos", "xpos", "lemma", "kind", "predicate")
SOFT_TAGS = {"name": 3, "site": 2}
"""Tags whose targets are distributions: O, B, I of a place name; whether a word heads a place's phrase."""


@dataclass
class Example:
    """A label that is missing, or None, or a row of zeros, is unknown and carries no loss."""

    corpus: str
    words: list[str]
    tags: dict[str, list[str | None]] = field(default_factory=dict)
    soft: dict[str, list[list[float]]] = field(default_factory=dict)
    heads: list[int] | None = None
    """The root is its own head."""
    frames: list[tuple[int, list[str]]] | None = None
    """Each predicate, with a BIO role tag for every word."""
    pairs: list[tuple[tuple[Range, Range, Range], list[list[float]] | None]] = field(default_factory=list)
    """(entity, place, event), with a distribution over the five labels for each anchor."""

    def labelled(self) -> "Example | None":
        """The example without its open questions; None if nothing can be learnt from it."""
        pairs = [pair for pair in self.pairs if pair[1]]
        return replace(self, pairs=pairs) if self.tags or self.soft or self.frames or pairs else None


def one_hot(index: int | None, size: int) -> list[float]:
    """The distribution that is sure of ``index``; zeros for None."""
    return [float(position == index) for position in range(size)]


def write_examples(path: Path, labels: dict[str, list[str]], examples: list[Example]) -> None:
    """Save the label inventory and the examples as compressed JSON."""
    with lzma.open(path, "wt", encoding="utf-8", preset=1) as file:
        file.write(json.dumps({"labels": labels, "examples": [vars(example) for example in examples]}))


def read_examples(path: Path) -> tuple[dict[str, list[str]], list[Example]]:
    """What `write_examples` saved."""
    with lzma.open(path, "rt", encoding="utf-8") as file:
        saved = json.load(file)
    return saved["labels"], [Example(**fields) for fields in saved["examples"]]
