"""Agreement with people's labels of characters and places in books (Soni et al., 2023).

    python -m benchmarks.mobility FOLDER [--split train|dev|test] [--misses]

FOLDER holds test.tsv, test.labels.tsv and so on. Each passage (50 words either side) is tagged as raw text.
A pair is IN, TO or FROM if a location ties that character to that place. THRU counts as IN, and NEAR as no
relation; unlabelled and invalid pairs are left out.
"""

import argparse
import csv
import re
from collections import Counter
from pathlib import Path

from spatialkg import Tagger
from spatialkg.extract.annotation import Anchor, Annotation, Span
from spatialkg.extract.certainty import is_yes
from spatialkg.extract.scoring import Score
from spatialkg.kg.presence.sightings import movement_of

GOLD = {"IN": "at", "THRU": "at", "TO": "to", "FROM": "from"}
TAG = re.compile(r"<(char|place)> ?| ?</(char|place)>")


def unmarked(passage: str) -> tuple[str, Span, Span]:
    """The text without its tags, and the spans of the character and the place."""
    offsets: dict[str, list[int]] = {"char": [], "place": []}
    for match in TAG.finditer(passage):
        offsets[match[1] or match[2]].append(len(TAG.sub("", passage[: match.start()])))
    text = TAG.sub("", passage)
    return text, Span.of(text, *offsets["char"]), Span.of(text, *offsets["place"])


def predict(annotation: Annotation, character: Span, place: Span) -> str | None:
    for location in annotation.locations:
        mentions = (location.entity, *annotation.entities[location.entity_index].mentions)
        places = (location.place, annotation.places[location.place_index].span)
        labels = [location.label(anchor) for anchor in Anchor]
        if (
            any(map(character.overlaps, mentions))
            and any(map(place.overlaps, places))
            and any(map(is_yes, labels))
        ):
            return movement_of(*labels)
    return None


def rows(file: Path) -> list[dict[str, str]]:
    with file.open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream, delimiter="\t"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--split", choices=("train", "dev", "test"), default="test")
    parser.add_argument("--misses", action="store_true", help="print the pairs that are missed")
    options = parser.parse_args()
    labels = {row["ID"]: row for row in rows(options.folder / f"{options.split}.labels.tsv")}
    tagger, pairs = Tagger(), Counter()
    for row in rows(options.folder / f"{options.split}.tsv"):
        if row["ID"] in labels and labels[row["ID"]]["valid_relation"] == "VALID":
            text, character, place = unmarked(
                next(filter(TAG.search, (row["context_50"], row["context_100"])))
            )
            gold, found = (
                GOLD.get(labels[row["ID"]]["spatial_relation"]),
                predict(tagger.tag(text), character, place),
            )
            pairs[gold, found] += 1
            if options.misses and gold != found:
                print(f"{gold}, not {found}: {row['context_10']}")
    print(f"{pairs.total()} pairs\n\n| Relation | Pairs | Precision | Recall |\n|---|---|---|---|")
    for name, wanted in {"IN": {"at"}, "TO": {"to"}, "FROM": {"from"}, "any": set(GOLD.values())}.items():
        cells = [(gold in wanted, found in wanted) for gold, found in pairs.elements()]
        score = Score(sum(map(all, cells)), sum(found for _, found in cells), sum(gold for gold, _ in cells))
        print(f"| {name} | {score.gold} | {score.precision:.1%} | {score.recall:.1%} |")


if __name__ == "__main__":
    main()
