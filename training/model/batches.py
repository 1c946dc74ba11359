"""Examples to padded tensors."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from tokenizers import Tokenizer
from torch.utils.data import DataLoader, Dataset

from spatialkg.extract.model.encoding import Case, Pieces, relative_positions
from training.model.examples import HARD_TAGS, SOFT_TAGS, Example

UNKNOWN = -100
Batch = dict[str, Any]


def role_tags(roles: Sequence[str]) -> list[str]:
    """The BIO tags in the order of the role head's columns."""
    return ["O", *(f"{edge}-{role}" for role in roles for edge in "BI")]


def group(examples: Sequence[Example], words: int, chance: random.Random) -> list[list[Example]]:
    """Batches of about ``words`` words, each of sentences of like length, in random order."""
    groups: list[list[Example]] = [[]]
    load = 0.0
    for example in sorted(examples, key=lambda example: len(example.words) * chance.uniform(0.85, 1.15)):
        if load >= words:
            groups.append([])
            load = 0
        groups[-1].append(example)
        load += (len(example.words) + 2) * (1 + len(example.pairs) / 4)
    chance.shuffle(groups)
    return groups


def _pad(rows: Sequence[Any], length: int, fill: float, dtype: type = np.int64, *inner: int) -> np.ndarray:
    padded = np.full((len(rows), length, *inner), fill, dtype=dtype)
    for target, row in zip(padded, rows, strict=True):
        if row is not None:
            target[: len(row)] = row
    return padded


def _mangle(cases: np.ndarray) -> np.ndarray:
    """Now and then, the cases of the same sentence in no capitals, all capitals or as a headline."""
    draw = random.random()
    if draw < 0.08:
        return np.where(cases == Case.NONE, cases, Case.LOWER if draw < 0.04 else Case.UPPER)
    return np.where(cases == Case.LOWER, Case.TITLE, cases) if draw < 0.1 else cases


class Batches(Dataset[Batch]):
    """The tensors of each group of examples."""

    def __init__(
        self, groups: list[list[Example]], folder: Path, labels: dict[str, list[str]], mangle: bool
    ) -> None:
        self.groups, self.mangle = groups, mangle
        self.pieces = Pieces(Tokenizer.from_file(str(folder / "tokenizer.json")))
        names = labels | {"role": role_tags(labels["role"])}
        self.ids = {tag: {label: index for index, label in enumerate(names[tag])} for tag in names}

    def __len__(self) -> int:
        return len(self.groups)

    def _lookup(self, tag: str, labels: Sequence[str | None] | None) -> list[int]:
        return [self.ids[tag].get(label, UNKNOWN) for label in labels or ()]

    def __getitem__(self, index: int) -> Batch:
        examples = self.groups[index]
        encoded = [self.pieces.encode(example.words) for example in examples]
        length = max(len(example.words) for example in examples)
        width = max(len(one["pieces"]) for one in encoded)
        frames = [(row, *frame) for row, example in enumerate(examples) for frame in example.frames or ()]
        pairs = [(row, *pair) for row, example in enumerate(examples) for pair in example.pairs]
        batch = {
            "inputs": {
                "pieces": _pad([one["pieces"] for one in encoded], width, 0),
                "cases": _pad(
                    [_mangle(one["cases"]) if self.mangle else one["cases"] for one in encoded], width, 0
                ),
                "first": _pad([one["first"] for one in encoded], length, 0),
                "last": _pad([one["last"] for one in encoded], length, 0),
                "mask": np.arange(width) < np.array([[len(one["pieces"])] for one in encoded]),
            },
            "mask": np.arange(length) < np.array([[len(example.words)] for example in examples]),
            "heads": _pad([example.heads for example in examples], length, UNKNOWN),
        }
        for tag in (*HARD_TAGS, "deprel"):
            batch[tag] = _pad(
                [self._lookup(tag, example.tags.get(tag)) for example in examples], length, UNKNOWN
            )
        for tag, size in SOFT_TAGS.items():
            batch[tag] = _pad([example.soft.get(tag) for example in examples], length, 0, np.float32, size)
        if frames:
            rows, predicates, tags = zip(*frames, strict=True)
            batch["frames"] = {
                "rows": np.array(rows),
                "positions": relative_positions([[(word, word + 1)] for word in predicates], length),
                "tags": _pad([self._lookup("role", one) for one in tags], length, UNKNOWN),
            }
        if pairs:
            rows, spans, targets = zip(*pairs, strict=True)
            batch["pairs"] = {
                "rows": np.array(rows),
                "positions": relative_positions(spans, length),
                "targets": _pad(targets, 3, 0, np.float32, 5),
            }
        return batch

    def loader(self, device: torch.device) -> Any:
        """The batches in order, on ``device``."""
        accelerated = device.type == "cuda"
        for batch in DataLoader(
            self, batch_size=None, num_workers=5 if accelerated else 0, pin_memory=accelerated
        ):
            yield _move(batch, device)


def _move(value: Any, device: torch.device) -> Any:
    if isinstance(value, dict):
        return {name: _move(part, device) for name, part in value.items()}
    return value.to(device, non_blocking=True)
