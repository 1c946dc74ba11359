"""Place mentions and their grounding from raw text, through the ``spatialkg tag`` command."""

import argparse
import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from spatialkg.extract.annotation import Annotation, Document, Place, Span
from spatialkg.extract.formats.jsonl import from_json
from spatialkg.extract.scoring import Score, located, span_score
from training.grounding.corpora import read_corpus
from training.model.corpora import records

_PRONOUNS = {"it", "its", "there", "here", "where", "which", "that", "they", "them", "their", "this", "one"}


def tag(lines: list[dict], *options: str) -> list[Annotation]:
    """What the command makes of JSON Lines records."""
    command = [sys.executable, "-m", "spatialkg", "tag", "-", "--input-format", "jsonl", *options]
    text = "".join(json.dumps(line) + "\n" for line in lines)
    output = subprocess.run(command, input=text, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout
    return [from_json(json.loads(line)) for line in output.split("\n") if line]


def texts(gold: list[Annotation]) -> list[dict]:
    """The bare documents."""
    return [{"id": str(number), "text": one.document.text} for number, one in enumerate(gold)]


def spaceeval(path: Path) -> Iterator[Annotation]:
    """ISO-Space's PLACE and PATH tags, which together are SpatialML's places, without pronouns."""
    for record in records(path):
        text = record["text"]
        places = (
            Place(Span.of(text, one["start"], one["end"]))
            for one in record["tags"]
            if one["tag"] in ("PLACE", "PATH")
            and one["end"] > one["start"] >= 0
            and one["text"].lower() not in _PRONOUNS
        )
        yield Annotation(Document(record["id"], text), places=tuple(places))


def _cells(score: Score) -> str:
    return f"{score.precision:.1%} | {score.recall:.1%} | {score.f1:.1%}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    arguments = parser.parse_args()
    print("| corpus | precision | recall | span F1 | located |\n|---|---|---|---|---|")
    for corpus in ("lgl", "geowebnews"):
        gold = read_corpus(arguments.data, corpus, arguments.split)
        pairs = list(zip(gold, tag(texts(gold)), strict=True))
        spans = span_score(pairs)
        print(f"| {corpus} | {_cells(spans)} | {located(pairs).recall:.1%} |")
    # SpaceEval has no dev split, and no weights were trained on it. It marks no adjectives.
    gold = list(
        spaceeval(arguments.data / f"links/spaceeval.{arguments.split.replace('dev', 'train')}.jsonl")
    )
    found = [
        Annotation(
            one.document, places=tuple(Place(place.span) for place in one.places if not place.adjectival)
        )
        for one in tag(texts(gold))
    ]
    spans = span_score(zip(gold, found, strict=True))
    print(f"| spaceeval, named and nominal | {_cells(spans)} | |")


if __name__ == "__main__":
    main()
