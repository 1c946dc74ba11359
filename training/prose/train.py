"""Train the prose heads on the CPU. Held-out documents measure each epoch, and fit the temperatures."""

import argparse
import gc
import random
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn import functional

from spatialkg.extract.labels import PLACE_ROLES, Cue, Role, Tie
from training.prose import examples as files
from training.prose.batches import Read, grouped
from training.prose.examples import Example
from training.prose.network import Prose

_IGNORED = -100
_BATCH_PIECES = 900
_SHARES = {"placed": 0.5, "located": 0.15, "generated": 0.3}
"""How often an epoch shows a sentence of a corpus; once, where it is not named."""
_EMPTY_SHARE = 0.5
_TOWER_RATE, _HEAD_RATE = 2.5e-4, 6e-4
_LIKELY_FIGURE = 0.03
_SETTINGS = [Role.AT, Role.NEAR, Role.OFF, Role.WITHIN]
_WEIGHTS = {"stances": 1.5, "figures": 0.5, "follows": 0.3, "locations": 0.25, "placed": 0.5}

Scored = tuple[str, Tensor, Tensor]
"""The name of a decision, its scores, and the right answers."""


def decisions(network: Prose, batch: Sequence[Example], read: Read) -> Iterator[Scored]:
    """Every labelled decision of a batch."""
    whole = read.mask & torch.tensor([one.exhaustive for one in batch])[:, None]
    events = [(row, word) for row, one in enumerate(batch) for word in one.events]
    stances, figures = np.zeros((2, *whole.shape), dtype=np.int64)
    for row, word in events:
        stances[row, word] = batch[row].events[word][0]
    for row, one in enumerate(batch):
        figures[row, list(one.links)] = 1
    yield "stances", read.stances[whole].float(), torch.from_numpy(stances)[whole]
    yield "figures", _binary(read.cues[..., Cue.FIGURE][whole]), torch.from_numpy(figures)[whole]
    yield from _events(network, batch, read, events)
    doubtful = whole & (read.cues[..., Cue.FIGURE].sigmoid() > _LIKELY_FIGURE)
    yield from _links(network, batch, read, doubtful & (torch.rand(whole.shape) < 40 / (1 + doubtful.sum())))
    if triples := [(row, *triple) for row, one in enumerate(batch) for triple in one.locations]:
        rows, foci, labels = zip(*triples, strict=True)
        yield (
            "locations",
            read.focus(network.locations, rows, foci).flatten(0, 1),
            torch.tensor(labels).flatten(),
        )


def _binary(scores: Tensor) -> Tensor:
    return functional.pad(scores.float()[:, None], (1, 0))


def _events(network: Prose, batch: Sequence[Example], read: Read, events: list) -> Iterator[Scored]:
    placed = [(row, *verb) for row, one in enumerate(batch) for verb in one.placed]
    if not (events or placed):
        return
    scores = read.dependents(network.events, events + [verb[:2] for verb in placed])
    if events:
        rows, words = torch.tensor(events).T
        labels = [batch[row].events[word] for row, word in events]
        roles = np.where(read.mask[rows].numpy(), 0, _IGNORED)
        for number, (*_, dependents) in enumerate(labels):
            roles[number, list(dependents)] = list(dependents.values())
        yield "roles", scores[: len(events), :, : len(Role)].flatten(0, 1), torch.from_numpy(roles).flatten()
        own = scores[torch.arange(len(events)), words, len(Role) :]
        yield "event stances", own, torch.tensor([int(label[0]) for label in labels])
        yield (
            "follows",
            _binary(read.cues[rows, words, Cue.FOLLOWS]),
            torch.tensor([int(x[1]) for x in labels]),
        )
    if placed:
        # People marked only a verb's named places, so all that is known is whether it has one of those.
        roles = scores[len(events) :, :, : len(Role)].softmax(-1)
        settings, moves = roles[..., _SETTINGS].sum(-1), roles[..., Role.TO] + roles[..., Role.VIA]
        happens = 1 - read.stances.float().softmax(-1)[..., 0]
        chances = [
            happens[row, verb] * (settings[number] + has * moves[number])[words].max()
            for number, (row, verb, has, words) in enumerate(placed)
        ]
        odds = torch.stack(chances).clamp(1e-4, 1 - 1e-4).logit()
        yield "placed", _binary(odds), torch.tensor([int(verb[2]) for verb in placed])


def _links(network: Prose, batch: Sequence[Example], read: Read, doubtful: Tensor) -> Iterator[Scored]:
    """The figures of links, and as counterexamples those that the tower suspects and some other places."""
    figures = {(row, word) for row, word in doubtful.nonzero().tolist()}
    for row, one in enumerate(batch):
        others = [word for grounds in one.links.values() for word in grounds]
        others += [word for *_, roles in one.events.values() for word in roles if roles[word] in PLACE_ROLES]
        figures.update((row, word) for word in (*one.links, *(x for x in others if random.random() < 0.25)))
    if not figures:
        return
    chosen = sorted(figures)
    ties = np.where(read.mask[[row for row, _ in chosen]].numpy(), 0, _IGNORED)
    stances = np.full_like(ties, _IGNORED)
    for number, (row, word) in enumerate(chosen):
        for ground, label in batch[row].links.get(word, {}).items():
            ties[number, ground], stances[number, ground] = label
    scores = read.dependents(network.links, chosen).flatten(0, 1)
    yield "ties", scores[:, : len(Tie)], torch.from_numpy(ties).flatten()
    yield "link stances", scores[:, len(Tie) :], torch.from_numpy(stances).flatten()


def _epoch(examples: Sequence[Example], chance: random.Random) -> list[list[Example]]:
    def share(one: Example) -> float:
        return _SHARES.get(one.corpus, 1 if one.events or one.links else _EMPTY_SHARE)

    shown = [one for one in examples if chance.random() < share(one)]
    shown = [one.twin if one.twin and chance.random() < 0.45 else one for one in shown]
    return list(grouped(shown, _BATCH_PIECES, chance))


@torch.no_grad()
def held_out_scores(network: Prose, examples: Sequence[Example]) -> dict[str, tuple[Tensor, Tensor]]:
    """The scores and the right answers of each kind of decision."""
    network.eval()
    found = defaultdict(list)
    for batch in grouped(examples, _BATCH_PIECES, random.Random(0)):
        with torch.autocast("cpu", torch.bfloat16, enabled=_has_bf16()):
            for name, scores, right in decisions(network, batch, Read.of(network, batch)):
                found[name].append((scores[right != _IGNORED], right[right != _IGNORED]))
    return {name: tuple(map(torch.cat, zip(*parts, strict=True))) for name, parts in found.items()}


def report(scored: dict[str, tuple[Tensor, Tensor]]) -> str:
    """Precision and recall of the labels other than the first, for each kind of decision."""
    parts = []
    for name, (scores, right) in sorted(scored.items()):
        guess = scores.argmax(-1)
        hits = 100 * ((guess == right) & (right > 0)).sum()
        parts.append(f"{name} {hits / (guess > 0).sum():.1f}/{hits / (right > 0).sum():.1f}")
    return ", ".join(parts)


def _has_bf16() -> bool:
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def train(network: Prose, examples: Sequence[Example], epochs: int, factor: float, checkpoint: Path) -> None:
    """Train with a rate that falls to zero, and save after each epoch."""
    chance = random.Random(0)
    held_out, taught = ([one for one in examples if one.held_out is side] for side in (True, False))
    print(dict(Counter(one.corpus for one in taught)), flush=True)
    tower = set(network.tower.layers.parameters())
    groups = [{"params": [x for x in network.parameters() if (x in tower) is old]} for old in (True, False)]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.05, fused=True)
    for epoch in range(epochs):
        network.train()
        batches = _epoch(taught, chance)
        for step, batch in enumerate(batches):
            done = epoch + step / len(batches)
            for settings, rate in zip(optimiser.param_groups, (_TOWER_RATE, _HEAD_RATE), strict=True):
                settings["lr"] = factor * rate * min(5 * done + 0.01, 1) * (1 - done / epochs)
            with torch.autocast("cpu", torch.bfloat16, enabled=_has_bf16()):
                total = sum(
                    _WEIGHTS.get(name, 1) * functional.cross_entropy(scores, right, reduction="sum")
                    for name, scores, right in decisions(network, batch, Read.of(network, batch, 0.08))
                )
            if not total.requires_grad:  # The batch has nothing for the one head that learns.
                continue
            (total / 30).backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 3.0)
            optimiser.step()
            optimiser.zero_grad()
        save_file(network.state_dict(), checkpoint)
        print(
            f"{epoch + 1} ({time.process_time():.0f} s):",
            report(held_out_scores(network, held_out)),
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("base", type=Path, help="the folder of the encoder's graphs")
    parser.add_argument("weights", type=Path, help="where to save the trained weights")
    parser.add_argument("examples", type=Path, nargs="+")
    parser.add_argument("--epochs", type=int, default=8)
    parser.add_argument("--rate", type=float, default=1, help="a factor for the learning rates")
    parser.add_argument("--only", choices=("events", "links", "locations"), help="freeze all but this head")
    parser.add_argument("--resume", type=Path, help="start from these trained weights")
    arguments = parser.parse_args()
    gc.disable()
    torch.manual_seed(0)
    random.seed(0)
    network = Prose()
    network.start_from(arguments.base)
    if arguments.resume:
        network.load_state_dict(load_file(arguments.resume))
    if arguments.only:
        network.requires_grad_(False).get_submodule(arguments.only).requires_grad_(True)
    examples = [one for path in arguments.examples for one in files.read(path)]
    train(network, examples, arguments.epochs, arguments.rate, arguments.weights)


if __name__ == "__main__":
    main()
