"""The policy on namesakes: how often it accuses a true "town, region", and catches a false twin.

    python -m benchmarks.namesakes DATA

Pairs are taken by a pattern from text/biographies.jsonl and toponyms/wiktor.train.jsonl, so a few are lists
or former borders. A twin puts a listed place in a neighbour of its container, and a few twins are true.
"""

import argparse
import random
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path

from spatialkg.gazetteer import Gazetteer, Kind
from spatialkg.gazetteer.entry import DIVISIONS
from spatialkg.gazetteer.nesting import Nesting, Standing, nest
from training.model.corpora import records

FILES = ("text/biographies.jsonl", "toponyms/wiktor.train.jsonl")
NAME = r"[A-ZÀ-Ž][\w'’-]+(?: (?:of |de |upon |am |on )?[A-ZÀ-Ž][\w'’-]+){0,3}"
ADDRESS = re.compile(
    rf"\b(?:in|from|at|near|to) ({NAME}(?:, {NAME}){{1,3}})(?=[.;)]|, [a-z]{{4}}| (?:on|in|to)\b)"
)


def addresses(gazetteer: Gazetteer, text: str) -> Iterator[tuple[str, str]]:
    for match in ADDRESS.finditer(text):
        for inner, outer in pairwise(match[1].split(", ")):
            parts, wholes = gazetteer.namesakes(inner), gazetteer.namesakes(outer)
            if any(each.entry.kind in (Kind.COUNTRY, Kind.CONTINENT) for each in parts.likely):
                break
            if wholes and wholes.ranked[0].entry.kind in DIVISIONS:
                yield inner, outer


def print_row(label: str, nestings: Iterable[Nesting]) -> None:
    counts = Counter(each.standing for each in nestings)
    shares = " | ".join(f"{100 * counts[standing] / counts.total():.1f}" for standing in Standing)
    print(f"| {label} | {counts.total()} | {shares} |")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path, metavar="DATA")
    data, gazetteer, chance = parser.parse_args().data, Gazetteer(), random.Random(0)
    texts = (record["text"] for name in FILES for record in records(data / name))
    pairs = dict.fromkeys(pair for text in texts for pair in addresses(gazetteer, text))
    true = {pair: nest(gazetteer, *map(gazetteer.namesakes, pair)) for pair in pairs}
    twins = [
        nest(gazetteer, gazetteer.namesakes(inner), gazetteer.namesakes(chance.choice(around).name))
        for (inner, _), nesting in true.items()
        if nesting.inside and (around := gazetteer.neighbours(nesting.pairs[0][1]).entries)
    ]
    print(f"| % | Pairs | {' | '.join(Standing)} |")
    print_row("As written", true.values())
    print_row("Twins", twins)


if __name__ == "__main__":
    main()
