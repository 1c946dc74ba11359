"""Padded batches of examples, and the scores that the heads give them."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from spatialkg.extract.model.encoding import relative_positions
from training.prose.examples import Example
from training.prose.network import Prose


def grouped(examples: Sequence[Example], pieces: int, chance: random.Random) -> Iterator[list[Example]]:
    """Batches of about ``pieces`` word pieces, each of sentences of like length, in random order."""
    batches: list[list[Example]] = [[]]
    for example in sorted(examples, key=lambda one: len(one.inputs["states"]) + 3 * chance.random()):
        if (len(batches[-1]) + 1) * len(example.inputs["states"]) > pieces:
            batches.append([])
        batches[-1].append(example)
    chance.shuffle(batches)
    yield from batches


def padded(batch: Sequence[Example]) -> dict[str, Tensor]:
    """The tower's inputs."""
    inputs = {
        name: pad_sequence([torch.from_numpy(one.inputs[name]) for one in batch], batch_first=True)
        for name in batch[0].inputs
    }
    return {name: one.float() if one.ndim == 3 else one.long() for name, one in inputs.items()}


@dataclass
class Read:
    """What the tower makes of a batch."""

    words: Tensor
    stances: Tensor
    cues: Tensor
    mask: Tensor

    @classmethod
    def of(cls, network: Prose, batch: Sequence[Example], noise: float = 0) -> "Read":
        """With ``noise``, that share of the frozen vectors' dimensions is dropped from each sentence."""
        inputs = padded(batch)
        for name in ("states", "words") if noise else ():
            inputs[name] *= (torch.rand_like(inputs[name][:, :1]) > noise) / (1 - noise)
        pieces = _mask([len(one.inputs["states"]) for one in batch])
        return cls(*network.tower(**inputs, mask=pieces), _mask([len(one.words) for one in batch]))

    def focus(self, head: nn.Module, rows: Sequence[int], foci: Sequence) -> Tensor:
        """The scores of ``head`` for some spans of each sentence in ``rows``."""
        positions = torch.from_numpy(relative_positions(np.array(foci), self.mask.shape[1]))
        chosen = torch.tensor(rows)
        return head(self.words.index_select(0, chosen), positions, self.mask[chosen]).float()

    def dependents(self, head: nn.Module, words: Sequence[tuple[int, int]]) -> Tensor:
        """The scores of ``head`` with each (row, word) in focus."""
        return self.focus(head, [row for row, _ in words], [[(word, word + 1)] for _, word in words])


def _mask(lengths: list[int]) -> Tensor:
    return torch.arange(max(lengths)) < torch.tensor(lengths)[:, None]
