"""Draws location facts at random from raw text to be read, and tallies the verdicts of such a reading.

    python -m benchmarks.reading draw FILE... [--size 150] [--certain 100] [--skip TABLE] [--seed 0]
    python -m benchmarks.reading tally TABLE

A FILE is JSON Lines with ids and texts, or GUM's CoNLL-U, of which the biographies are taken as raw text.
A fact is one certYES or probYES label of one location. ``draw`` prints a table whose last column is to be
filled with "right" or "wrong", and on standard error each fact in its context. After the first --size facts
it goes on drawing certYES facts alone until there are --certain of them. It leaves out the sentences that the
rows of --skip touch.
"""

import argparse
import csv
import json
import random
import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from scipy.stats import binomtest

from spatialkg import Tagger
from spatialkg.extract.annotation import Anchor, Annotation, Document, Location
from spatialkg.extract.certainty import is_yes

COLUMNS = ("corpus", "document", "entity", "place", "event", "anchor", "label", "verdict")


def documents(file: Path) -> Iterator[Document]:
    content = file.read_text(encoding="utf-8")
    if file.suffix == ".conllu":
        for part in content.split("# newdoc id = ")[1:]:
            if part.startswith("GUM_bio"):
                paragraphs = (
                    " ".join(re.findall(r"^# text = (.*)", each, re.M)) for each in part.split("# newpar\n")
                )
                yield Document(part.split()[0], "\n\n".join(filter(None, paragraphs)), file.name)
    else:
        for record in map(json.loads, filter(None, content.split("\n"))):
            yield Document(record["id"], record["text"], file.name)


def rows(table: Path) -> list[dict[str, str]]:
    with table.open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream, delimiter="\t"))


def untouched(annotation: Annotation, skipped: list[dict[str, str]]) -> Iterator[Location]:
    """The locations whose sentences overlap no span of the ``skipped`` rows."""
    document = annotation.document
    spans = [
        tuple(map(int, row[column].split("-")))
        for row in skipped
        if (row["corpus"], row["document"]) == (document.source, document.id)
        for column in ("entity", "place", "event")
    ]
    for location in annotation.locations:
        quote = annotation.quote(location.entity, location.place, location.event)
        if not any(start < quote.end and quote.start < end for start, end in spans):
            yield location


def show(annotation: Annotation, location: Location, anchor: Anchor) -> str:
    quote, text = annotation.quote(location.event), annotation.document.text
    entity = annotation.entities[location.entity_index].name
    place = annotation.places[location.place_index].span.text
    context = " ".join(text[max(quote.start - 200, 0) : quote.start].split())
    fact = (
        f"{entity} ({location.entity.text}) at {place} ({location.place.text}) {anchor} {location.event.text}"
    )
    return f"{location.label(anchor)}: {fact}\n    ...{context} >> {' '.join(quote.text.split())}"


def draw(options: argparse.Namespace) -> None:
    tagger = Tagger()
    skipped = rows(options.skip) if options.skip else []
    annotations = (tagger.annotate(document) for file in options.files for document in documents(file))
    facts = [
        (annotation, location, anchor)
        for annotation in annotations
        for location in untouched(annotation, skipped)
        for anchor in Anchor
        if is_yes(location.label(anchor))
    ]
    random.Random(options.seed).shuffle(facts)
    certain = [
        index for index, (_, location, anchor) in enumerate(facts) if location.label(anchor) == "certYES"
    ]
    drawn = facts[: options.size] + [
        facts[index] for index in certain[: options.certain] if index >= options.size
    ]
    print(f"{len(facts)} facts, {len(certain)} of them certYES", file=sys.stderr)
    print(*COLUMNS, sep="\t")
    for number, (annotation, location, anchor) in enumerate(drawn, 1):
        spans = (f"{span.start}-{span.end}" for span in (location.entity, location.place, location.event))
        row = (annotation.document.source, annotation.document.id, *spans, anchor, location.label(anchor), "")
        print(*row, sep="\t")
        print(f"{number}. {show(annotation, location, anchor)}", file=sys.stderr)


def tally(options: argparse.Namespace) -> None:
    counts = Counter((row["label"], row["verdict"]) for row in rows(options.table))
    print("| Label | Facts read | Right | 95% interval |\n|---|---|---|---|")
    for label in sorted({label for label, _ in counts}):
        right, total = counts[label, "right"], counts[label, "right"] + counts[label, "wrong"]
        low, high = binomtest(right, total).proportion_ci(method="wilson")
        print(f"| {label} | {total} | {right} ({right / total:.1%}) | {low:.0%} to {high:.0%} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    commands = parser.add_subparsers(required=True)
    drawing, tallying = commands.add_parser("draw"), commands.add_parser("tally")
    drawing.add_argument("files", type=Path, nargs="+")
    drawing.add_argument("--size", type=int, default=150)
    drawing.add_argument("--certain", type=int, default=100)
    drawing.add_argument("--skip", type=Path)
    drawing.add_argument("--seed", type=int, default=0)
    drawing.set_defaults(run=draw)
    tallying.add_argument("table", type=Path)
    tallying.set_defaults(run=tally)
    options = parser.parse_args()
    options.run(options)


if __name__ == "__main__":
    main()
