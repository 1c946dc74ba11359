"""Makes false twins of real sentences, for ``prose_claims``. Patterns plant the mistakes, not the tagger.

    python -m benchmarks.twins DOCUMENTS... [--without TWINS] [--each N] > twins.jsonl

A container becomes one of its neighbours, a direction its opposite, and a distance five times itself. Nobody
checks that the original is true, or that the gazetteer has its places.
"""

import argparse
import json
import random
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from benchmarks.prose_claims import records
from spatialkg.gazetteer import Gazetteer

NAME = r"[A-Z][a-z]+(?: [A-Z][a-z]+)*"
CONTAINER = re.compile(rf"\b(?:in|at|of) {NAME}, ({NAME})(?=[,.])(?!, (?:and|or)\b)")
POINT = "(?:north|south)-?(?:east|west)|north|south|east|west"
DIRECTION = re.compile(rf"(?<![-\w])({POINT}) of {NAME}")
SIDE = re.compile(rf"\bin ({POINT})ern {NAME}")
DISTANCE = re.compile(rf"\b([0-9]{{2,3}}) (?:km|kilomet(?:re|er)s|miles) (?:[a-z-]+ )?(?:of|from) {NAME}")
OPPOSITES = {"north": "south", "south": "north", "east": "west", "west": "east"}


def corruptions(sentence: str, gazetteer: Gazetteer, chance: random.Random) -> Iterator[tuple[str, str]]:
    def swapped(match: re.Match[str], words: str) -> str:
        return sentence[: match.start(1)] + words + sentence[match.end(1) :]

    if match := DISTANCE.search(sentence):
        yield "distance", swapped(match, str(int(match[1]) * 5))
    for kind, pattern in (("direction", DIRECTION), ("side", SIDE)):
        if match := pattern.search(sentence):
            yield kind, swapped(match, re.sub("|".join(OPPOSITES), lambda word: OPPOSITES[word[0]], match[1]))
    match = CONTAINER.search(sentence)
    if match and (whole := gazetteer.dominant(match[1])) and (others := gazetteer.neighbours(whole).entries):
        yield "in", swapped(match, chance.choice(others).name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("documents", nargs="+", type=Path)
    parser.add_argument("--without", type=Path, help="twins whose sentences to leave out")
    parser.add_argument("--each", type=int, default=50, help="how many twins of each kind")
    arguments = parser.parse_args()
    gazetteer, chance = Gazetteer(), random.Random(0)
    taken = {twin["true"] for twin in records(arguments.without)} if arguments.without else set()
    found = defaultdict(list)
    for document in (each for path in arguments.documents for each in records(path)):
        for sentence in re.split(r"(?<=[a-z)]{3}\.)\s+(?=[A-Z])", document["text"]):
            if len(sentence) < 300 and sentence not in taken and not sentence.startswith(("It ", "Its ")):
                for kind, false in corruptions(sentence, gazetteer, chance):
                    found[kind].append({"true": sentence, "false": false, "kind": kind})
    for twins in found.values():
        for twin in chance.sample(twins, min(arguments.each, len(twins))):
            print(json.dumps(twin))


if __name__ == "__main__":
    main()
