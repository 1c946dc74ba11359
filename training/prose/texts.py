"""The texts that labels point into, by corpus and id."""

import csv
import json
import re
from functools import cache
from pathlib import Path

import conllu

LABELS = Path(__file__).parents[1] / "labels" / "prose"
WRITTEN = "written"
"""The corpus of model-written passages, which is kept beside the labels."""

_RECORDS = {
    "biographies": "text/biographies.jsonl",
    "events": "whereabouts/events.train.jsonl",
    "geowebnews": "toponyms/geowebnews.train.jsonl",
    "lgl": "toponyms/lgl.train.jsonl",
    "redocred": "links/redocred.train.jsonl",
    "residences": "whereabouts/residences.train.jsonl",
    "wiktor": "toponyms/wiktor.train.jsonl",
    "wotr": "toponyms/wotr.train.jsonl",
}


def records(path: Path) -> list[dict]:
    """The objects of a JSON Lines file."""
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def gap_rows(path: Path) -> list[dict[str, str]]:
    """The rows of a file of GAP."""
    with path.open(encoding="utf-8", newline="") as lines:
        return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))


@cache
def texts(data: Path, corpus: str) -> dict[str, str]:
    """The documents of ``corpus``, by id. A book's are its chapters."""
    if corpus == WRITTEN:
        return {one["id"]: one["text"] for one in records(LABELS / "written.jsonl")}
    if corpus in _RECORDS:
        return {str(one["id"]): one["text"] for one in records(data / _RECORDS[corpus])}
    if corpus == "gap":
        return {row["ID"]: row["Text"] for row in gap_rows(data / "coreference/gap.train.tsv")}
    if corpus == "gum":
        found: dict[str, str] = {}
        with (data / "syntax/gum.train.conllu").open(encoding="utf-8") as lines:
            for sentence in conllu.parse_incr(lines):
                name = sentence.metadata["sent_id"].rpartition("-")[0]
                gap = "\n\n" if "newpar" in sentence.metadata else " "
                found[name] = found.get(name, "") + gap + sentence.metadata["text"]
        return found
    book = (data / "text" / f"{corpus}.txt").read_text(encoding="utf-8")
    return {str(number): text for number, text in enumerate(re.split(r"(?m)^(?=CHAPTER )", book))}
