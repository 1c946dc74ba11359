"""A network's own labels for examples: a teacher's to learn from, or anyone's to be scored."""

import random
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from sklearn.metrics import f1_score

from spatialkg.extract.annotation import Certainty
from spatialkg.extract.model.decoding import best_spans
from spatialkg.extract.model.encoding import relative_positions
from training.model.batches import Batches, group, role_tags
from training.model.examples import HARD_TAGS, HELD_OUT, SOFT_TAGS, Example
from training.model.network import Network, pick


def _probabilities(scores: torch.Tensor) -> list:
    return scores.double().softmax(-1).round(decimals=3).tolist()


@torch.no_grad()
def predict(
    network: Network, folder: Path, labels: dict[str, list[str]], examples: list[Example]
) -> Iterator[tuple[Example, Example]]:
    """Each example, beside a copy that holds the network's labels. Known predicates are kept."""
    network.eval()
    device = next(network.parameters()).device
    groups = group(examples, 12_000, random.Random(0))
    names = {tag: np.array(values, dtype=object) for tag, values in labels.items()}
    roles = np.array(role_tags(labels["role"]), dtype=object)
    for members, batch in zip(
        groups, Batches(groups, folder, labels, mangle=False).loader(device), strict=True
    ):
        mask = batch["mask"]
        with torch.autocast(device.type, torch.bfloat16):
            scores = network(batch["inputs"])
            heads = scores.arcs.masked_fill(~mask[:, None], -1e4).argmax(-1)
            deprels = pick(scores.deprels.flatten(0, 1), heads.flatten()[:, None]).view(*heads.shape, -1)
            best = {tag: scores.tags[tag].argmax(-1) for tag in HARD_TAGS} | {"deprel": deprels.argmax(-1)}
            tags = {tag: names[tag][ids.cpu().numpy()].tolist() for tag, ids in best.items()}
            soft = {tag: _probabilities(scores.tags[tag]) for tag in SOFT_TAGS}
            copies, frames = [], []
            for row, (example, above) in enumerate(zip(members, heads.tolist(), strict=True)):
                size = len(example.words)
                copy = replace(example, heads=above[:size], frames=[], pairs=[])
                copy.tags = {tag: values[row][:size] for tag, values in tags.items()}
                copy.soft = {tag: values[row][:size] for tag, values in soft.items()}
                found = [word for word, answer in enumerate(copy.tags["predicate"]) if answer == "yes"]
                frames += [
                    (row, word) for word in (found if example.frames is None else dict(example.frames))
                ]
                copies.append(copy)
            if frames:
                rows = [row for row, _ in frames]
                positions = relative_positions([[(word, word + 1)] for _, word in frames], mask.shape[1])
                chosen = network.roles(
                    scores.words[rows], torch.from_numpy(positions).to(device), mask[rows]
                ).argmax(-1)
                for (row, word), sequence in zip(frames, roles[chosen.cpu().numpy()].tolist(), strict=True):
                    copies[row].frames.append((word, sequence[: len(copies[row].words)]))
            if pairs := batch.get("pairs"):
                located = network.locate(
                    batch["inputs"], scores.words, pairs["rows"], pairs["positions"], mask
                )
                answers = iter(_probabilities(located))
                for example, copy in zip(members, copies, strict=True):
                    copy.pairs = [(spans, next(answers)) for spans, _ in example.pairs]
        yield from zip(members, copies, strict=True)


def complete(gold: Example, guess: Example) -> Example:
    """``gold``, with a teacher's labels wherever it has none."""
    soft = {
        tag: [known if any(known) else row for known, row in zip(gold.soft[tag], rows, strict=True)]
        if tag in gold.soft
        else rows
        for tag, rows in guess.soft.items()
    }
    pairs = [(spans, known or row) for (spans, known), (_, row) in zip(gold.pairs, guess.pairs, strict=True)]
    frames = guess.frames if gold.frames is None else gold.frames
    return Example(
        gold.corpus, gold.words, guess.tags | gold.tags, soft, gold.heads or guess.heads, frames, pairs
    )


def _items(example: Example, like: Example, roles: list[str]) -> dict[str, set]:
    """The labels of ``example`` as sets, for each kind of label that ``like`` has."""
    items = {}
    if like.heads:
        items["las"] = set(enumerate(zip(example.heads, example.tags["deprel"], strict=True)))
    if like.frames is not None:
        identity = np.eye(len(roles), dtype=np.float32)
        items["roles"] = {
            (word, span)
            for word, tags in example.frames
            for span in best_spans(identity[[roles.index(tag) if tag in roles else 0 for tag in tags]])
        }
    if "name" in like.soft:
        items["names"] = set(best_spans(np.log(np.array(example.soft["name"], dtype=np.float32) + 1e-4)))
    if "site" in like.soft:
        items["sites"] = {word for word, row in enumerate(example.soft["site"]) if row[1] > 0.5}
    return items


def progress(
    network: Network, folder: Path, labels: dict[str, list[str]], examples: list[Example]
) -> dict[str, float]:
    """F1 of each head on held-out ``examples``, with greedy decoding."""
    counts: dict[str, np.ndarray] = {}
    located: dict[str, list[tuple[int, int]]] = {}
    roles = role_tags(labels["role"])
    for gold, guess in predict(network, folder, labels, examples):
        corpus, found = gold.corpus.removeprefix(HELD_OUT).strip(), _items(guess, gold, roles)
        for measure, wanted in _items(gold, gold, roles).items():
            key = f"{corpus} {measure}"
            counts[key] = counts.get(key, 0) + np.array(
                [len(wanted & found[measure]), len(wanted) + len(found[measure])]
            )
        for (_, wanted), (_, row) in zip(gold.pairs, guess.pairs, strict=True):
            for pair in zip(np.argmax(wanted, 1), np.argmax(row, 1), strict=True):
                located.setdefault(f"{corpus} locations", []).append(pair)
                if pair[0] != list(Certainty).index(Certainty.UNK):
                    located.setdefault(f"{corpus} locations not UNK", []).append(pair)
    report = {key: 2 * right / total for key, (right, total) in sorted(counts.items())}
    for key, pairs in located.items():
        report[key] = f1_score(*zip(*pairs, strict=True), average="weighted")
    return {key: round(100 * float(value), 1) for key, value in report.items()}
