"""Train the teacher on labelled examples and label the rest with it, or train a student on the result."""

import argparse
import gc
import random
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch import Tensor
from torch.nn import functional

from training.model.batches import UNKNOWN, Batch, Batches, group
from training.model.examples import HARD_TAGS, HELD_OUT, SOFT_TAGS, Example, read_examples, write_examples
from training.model.labelling import complete, predict, progress
from training.model.network import Network


@dataclass(frozen=True)
class Recipe:
    """``shares`` is how often an epoch shows each sentence of a corpus; once, where it is not named."""

    encoder_rate: float
    head_rate: float
    batch_words: int
    shares: dict[str, float]


RECIPES = {
    "teacher": Recipe(
        4e-5,
        8e-4,
        5000,
        {
            "litbank": 0.15,
            "swapped": 0.08,
            "masc": 0.6,
            "lgl": 0.6,
            "redocred": 0.4,
            "anchored": 0.7,
            "read": 0.7,
        },
    ),
    "student": Recipe(
        4e-4,
        1.5e-3,
        12_000,
        {
            "ewt": 1.5,
            "lgl": 1.5,
            "geowebnews": 2,
            "wiktor": 0.45,
            "swapped": 0.5,
            "litbank": 0.6,
            "books": 0.7,
        },
    ),
}
WEIGHTS = {"upos": 0.5, "xpos": 0.5, "lemma": 0.5, "kind": 0.5, "predicate": 0.5, "name": 4.0, "site": 1.5}


def _entropy(scores: Tensor, targets: Tensor, floor: float) -> Tensor:
    """Mean cross-entropy over the known targets, counted as at least ``floor``, lest a few weigh as many."""
    scores = scores.float().flatten(0, -2)
    if targets.is_floating_point():
        known, targets = targets.sum(), targets.flatten(0, -2)
    else:
        known, targets = (targets != UNKNOWN).sum(), targets.flatten()
    return functional.cross_entropy(scores, targets, reduction="sum") / known.clamp(min=floor)


def loss(network: Network, batch: Batch) -> Tensor:
    """The weighted sum of every head's loss."""
    mask = batch["mask"]
    floor = mask.numel() / 8
    scores = network(batch["inputs"], batch["heads"].clamp(min=0))
    total = _entropy(scores.arcs.masked_fill(~mask[:, None], -1e4), batch["heads"], floor)
    total += _entropy(scores.deprels, batch["deprel"], floor)
    for tag in (*HARD_TAGS, *SOFT_TAGS):
        total += WEIGHTS[tag] * _entropy(scores.tags[tag], batch[tag], floor)
    if frames := batch.get("frames"):
        rows = frames["rows"]
        total += 2 * _entropy(
            network.roles(scores.words.index_select(0, rows), frames["positions"], mask[rows]),
            frames["tags"],
            floor,
        )
    if pairs := batch.get("pairs"):
        located = network.locate(batch["inputs"], scores.words, pairs["rows"], pairs["positions"], mask)
        total += _entropy(located, pairs["targets"], 90)
    return total


def _schedule(examples: list[Example], recipe: Recipe, epochs: int, seed: int) -> Iterator[list[Example]]:
    chance = random.Random(seed)
    for _ in range(epochs):
        shown = [
            example
            for example in examples
            for _ in range(int(recipe.shares.get(example.corpus, 1) + chance.random()))
        ]
        yield from group(shown, recipe.batch_words, chance)


def save(network: Network, path: Path) -> None:
    """Save the weights that training changes, in half precision."""
    save_file(
        {name: value.detach().half() for name, value in network.named_parameters() if value.requires_grad},
        path,
    )


def train(network: Network, batches: Batches, recipe: Recipe, seconds: float, checkpoint: Path) -> None:
    """Train until the batches or the seconds run out, with the rate falling to zero by then."""
    device = next(network.parameters()).device
    pretrained = {value for name, value in network.encoder.named_parameters() if not name.startswith("cases")}
    trained = [value for value in network.parameters() if value.requires_grad]
    rates = (recipe.encoder_rate, recipe.head_rate)
    groups = [
        {"params": [value for value in trained if (value in pretrained) == old]} for old in (True, False)
    ]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    network.train()
    started = time.monotonic()
    for step, batch in enumerate(batches.loader(device), 1):
        done = max(step / len(batches), (time.monotonic() - started) / seconds)
        if done >= 1:
            break
        for settings, rate in zip(optimiser.param_groups, rates, strict=True):
            settings["lr"] = rate * min(step / 150, 1) * (1 - done)
        with torch.autocast(device.type, torch.bfloat16):
            value = loss(network, batch)
        value.backward()
        torch.nn.utils.clip_grad_norm_(trained, 2.0)
        optimiser.step()
        optimiser.zero_grad()
        if step % 500 == 0:
            print(f"step {step} of {len(batches)}, {done:.0%} done, loss {value.item():.3f}", flush=True)
        if step % 2000 == 0:
            save(network, checkpoint)
    save(network, checkpoint)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("role", choices=RECIPES)
    parser.add_argument(
        "encoder", type=Path, help="a folder with config.json, model.safetensors, tokenizer.json"
    )
    parser.add_argument("examples", type=Path)
    parser.add_argument("weights", type=Path, help="where to save the trained weights")
    parser.add_argument("--labelled", type=Path, help="where to save the examples, completed by this network")
    parser.add_argument("--epochs", type=int, default=12)
    parser.add_argument("--seconds", type=float, default=float("inf"), help="end sooner, if time runs out")
    parser.add_argument("--layers", type=int, help="keep only this many of the encoder's layers")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    gc.disable()  # Millions of small lists live to the end; collecting would only scan them again and again.
    torch.manual_seed(arguments.seed)
    torch.backends.cuda.enable_cudnn_sdp(False)  # It plans anew for every shape, and batches vary in shape.
    labels, examples = read_examples(arguments.examples)
    teacher, recipe = arguments.role == "teacher", RECIPES[arguments.role]
    network = Network(arguments.encoder, labels, teacher, arguments.layers).to(
        "cuda" if torch.cuda.is_available() else "cpu"
    )
    held_out = [example for example in examples if example.corpus.startswith(HELD_OUT)]
    examples = [example for example in examples if not example.corpus.startswith(HELD_OUT)]
    labelled = list(filter(None, map(Example.labelled, examples)))
    groups = list(_schedule(labelled, recipe, arguments.epochs, arguments.seed))
    batches = Batches(groups, arguments.encoder, labels, mangle=not teacher)
    train(network, batches, recipe, arguments.seconds, arguments.weights)
    print(progress(network, arguments.encoder, labels, held_out), flush=True)
    if arguments.labelled:
        completed = [complete(*pair) for pair in predict(network, arguments.encoder, labels, examples)]
        write_examples(arguments.labelled, labels, completed + held_out)


if __name__ == "__main__":
    main()
