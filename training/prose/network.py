"""The prose heads: their own copy of the encoder's top layers, and three heads that read with a focus."""

import random
from pathlib import Path

import torch
from torch import Tensor, nn

from spatialkg.extract.labels import Cue, EventStance, LinkStance, Role, Tie
from training.model.network import BRANCH, DROPOUT, Focus, Layer, Locations, pick
from training.model.weights import head_weights, load, packed_weights

WIDTH = 384
_DEPTH = 8


class PooledDropout(nn.Module):
    """Dropout that cuts its mask from one long random row, since drawing numbers is slow on a CPU."""

    _pool = (torch.rand(1 << 24) > DROPOUT).to(torch.bfloat16) / (1 - DROPOUT)

    def forward(self, states: Tensor) -> Tensor:
        if not self.training:
            return states
        start = random.randrange(len(self._pool) - states.numel())
        return states * self._pool[start : start + states.numel()].view(states.shape)


class Tower(nn.Module):
    """From the encoder's ``states`` at its branch, to wider word vectors and each word's own scores."""

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.ModuleList(Layer(WIDTH, 12, 4 * WIDTH, 1e-12) for _ in range(BRANCH, _DEPTH))
        self.hidden = nn.Sequential(nn.Linear(2 * WIDTH, 192), nn.GELU())
        self.stance = nn.Linear(192, len(EventStance))
        self.cues = nn.Linear(192, len(Cue))

    def forward(
        self, states: Tensor, first: Tensor, last: Tensor, words: Tensor, mask: Tensor | None = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        for layer in self.layers:
            states = layer(states, mask)
        words = torch.cat([words, (pick(states, first) + pick(states, last)) / 2], -1)
        hidden = self.hidden(words)
        return words, self.stance(hidden), self.cues(hidden)


class Dependents(nn.Module):
    """Scores of what every word is to the one in focus."""

    def __init__(self, labels: int) -> None:
        super().__init__()
        self.focus = Focus(2 * WIDTH, 1, 160, layers=2)
        self.output = nn.Linear(160, labels)

    def forward(self, words: Tensor, positions: Tensor, mask: Tensor | None = None) -> Tensor:
        return self.output(self.focus(words, positions, mask))


class Prose(nn.Module):
    """All the heads. That of events also scores the event's stance, at the word in focus."""

    def __init__(self) -> None:
        super().__init__()
        self.tower = Tower()
        self.events = Dependents(len(Role) + len(EventStance))
        self.links = Dependents(len(Tie) + len(LinkStance))
        self.locations = Locations(2 * WIDTH, 192)
        for layer in [module for module in self.modules() if isinstance(module, Layer)]:
            layer.dropout = PooledDropout()

    def start_from(self, folder: Path) -> None:
        """Start as the encoder's top layers and its role and location heads, which ``folder`` holds."""
        reader, roles = packed_weights(folder / "reader.onnx"), head_weights(folder / "roles.onnx")
        for number, layer in enumerate(self.tower.layers, BRANCH):
            load(layer, reader, f"encoder.layers.{number}.")
        load(self.events.focus, roles, "focus.")
        load(self.links.focus, roles, "focus.")
        load(self.locations, head_weights(folder / "locations.onnx"))
