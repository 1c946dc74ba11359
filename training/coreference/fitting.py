"""Fits the ranker by the likelihood of the options that the labels allow, and calibrates it."""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, chain
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from training.coreference.examples import Example

TRAITS, WIDTH, HIDDEN = 32, 96, 48
_BATCH, _RATE, _DECAY = 128, 3e-3, 0.1
_LEAST_COUNT = 15
"""A feature that fewer questions have, by weight, is left out."""
_WEIGHTS = {"prose": 1.0, "written": 3.0, "gum": 0.7, "gap": 1.5, "litbank": 0.3}


@dataclass
class Batch:
    """The options of some questions, one after another."""

    shared: tuple[Tensor, Tensor]
    features: tuple[Tensor, Tensor]
    vectors: Tensor
    """The distinct words, which ``anaphors`` and ``mentions`` index. "New" has the index -1."""
    anaphors: Tensor
    mentions: Tensor
    question: Tensor
    present: Tensor
    allowed: Tensor
    weights: Tensor


class Network(nn.Module):
    """What ``AntecedentRanker`` runs."""

    def __init__(self, features: int, width: int) -> None:
        super().__init__()
        self.reduce = nn.Linear(width, TRAITS)
        self.embed = nn.EmbeddingBag(features, WIDTH, mode="sum")
        nn.init.normal_(self.embed.weight, std=0.03)
        self.anaphor = nn.Linear(TRAITS, WIDTH, bias=False)
        self.mentions = nn.Linear(4 * TRAITS, WIDTH, bias=False)
        self.hidden, self.score = nn.Linear(WIDTH, HIDDEN), nn.Linear(HIDDEN, 1, bias=False)
        self.dropout = nn.Dropout(0.3)

    def forward(self, batch: Batch) -> Tensor:
        """A row of scores for each question."""
        traits = self.dropout(torch.tanh(self.reduce(self.dropout(batch.vectors))))
        traits = torch.cat([traits, torch.zeros(1, TRAITS)])
        word, words = traits[batch.anaphors], traits[batch.mentions]
        hidden = (self.embed(*batch.shared) + self.anaphor(word))[batch.question] + self.embed(
            *batch.features
        )
        hidden = hidden + self.mentions(torch.cat([words, words * word[batch.question, None]], 1).flatten(1))
        scores = self.score(self.hidden(self.dropout(hidden.relu())).relu())[:, 0]
        return torch.full(batch.present.shape, -1e4).masked_scatter(batch.present, scores)


def _batch(examples: Sequence[Example], rows: dict[str, int]) -> Batch:
    def bags(lists: Sequence[Sequence[str]], always: Sequence[int]) -> tuple[Tensor, Tensor]:
        indexes = [[*always, *(rows[name] for name in names if name in rows)] for names in lists]
        return torch.tensor(list(chain(*indexes))), torch.tensor([0, *accumulate(map(len, indexes[:-1]))])

    vectors = {id(vector): vector for one in examples for vector in (one.anaphor, *one.mentions)}
    numbers = {key: number for number, key in enumerate(vectors)}
    counts = torch.tensor([len(one.features) for one in examples])
    present = torch.arange(int(counts.max())) < counts[:, None]
    mentions = [[-1, -1, *(numbers[id(vector)] for vector in one.mentions)] for one in examples]
    allowed = torch.tensor([right for one in examples for right in one.allowed])
    return Batch(
        bags([one.shared for one in examples], []),
        bags([names for one in examples for names in one.features], [0]),
        torch.from_numpy(np.array(list(vectors.values()), np.float32)),
        torch.tensor([numbers[id(one.anaphor)] for one in examples]),
        torch.tensor(list(chain(*mentions))).view(-1, 2),
        torch.repeat_interleave(counts),
        present,
        torch.zeros_like(present).masked_scatter(present, allowed),
        torch.tensor([_WEIGHTS[one.corpus] for one in examples]),
    )


def _loss(scores: Tensor, batch: Batch) -> Tensor:
    losses = scores.logsumexp(1) - scores.masked_fill(~batch.allowed, -1e4).logsumexp(1)
    return (losses * batch.weights).sum() / batch.weights.sum()


def fit(examples: Sequence[Example], epochs: int, path: Path) -> None:
    """Train on the examples that are not held out, fit a temperature on the rest, and save the weights."""
    torch.manual_seed(0)
    chance, training = random.Random(0), [one for one in examples if not one.held_out]
    counts: defaultdict[str, float] = defaultdict(float)
    for one in training:
        for name in {*one.shared, *chain(*one.features)}:
            counts[name] += _WEIGHTS[one.corpus]
    names = ["", *sorted(name for name, count in counts.items() if count >= _LEAST_COUNT)]
    rows = {name: row for row, name in enumerate(names)}
    chance.shuffle(training)
    batches = [_batch(training[at : at + _BATCH], rows) for at in range(0, len(training), _BATCH)]
    held_out = _batch([one for one in examples if one.held_out], rows)
    network = Network(len(names), len(examples[0].anaphor))
    average = AveragedModel(network, multi_avg_fn=get_ema_multi_avg_fn(1 - 1 / len(batches))).eval()
    optimizer = torch.optim.AdamW(network.parameters(), _RATE, weight_decay=_DECAY, fused=True)
    for epoch in range(1, epochs + 1):
        for batch in chance.sample(batches, len(batches)):
            optimizer.zero_grad()
            _loss(network(batch), batch).backward()
            optimizer.step()
            average.update_parameters(network)
        with torch.no_grad():
            scores = average(held_out)
        right = held_out.allowed.gather(1, scores.argmax(1, keepdim=True)).float().mean()
        print(f"epoch {epoch}: held-out loss {_loss(scores, held_out):.3f}, accuracy {right:.3f}", flush=True)
    temperature = min(np.arange(0.7, 2.5, 0.05), key=lambda one: float(_loss(scores / one, held_out)))
    print(f"{len(training)} questions, {len(names)} features, temperature {temperature:.2f}")
    _save(average.module, names, float(temperature), path)


def _save(network: Network, names: list[str], temperature: float, path: Path) -> None:
    weights = {
        "reduce": network.reduce.weight.T,
        "centre": network.reduce.bias,
        "embed": network.embed.weight,
        "anaphor": network.anaphor.weight.T,
        "mentions": network.mentions.weight.T,
        "hidden": network.hidden.weight.T,
        "bias": network.hidden.bias,
        "score": network.score.weight[0] / temperature,
    }
    arrays = {name: np.ascontiguousarray(one.detach().half().numpy()) for name, one in weights.items()}
    np.savez_compressed(path, features=np.array(names), **arrays)
