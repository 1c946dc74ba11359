"""The toponym corpora as gold annotations."""

import json
from pathlib import Path

from spatialkg.extract.annotation import Annotation, Document, Place, Span

__all__ = ["read_corpus"]


def read_corpus(data: Path, corpus: str, split: str) -> list[Annotation]:
    """The documents of ``data/toponyms/CORPUS.SPLIT.jsonl``, with their places' gold ids and points."""
    with (data / "toponyms" / f"{corpus}.{split}.jsonl").open(encoding="utf-8") as file:
        return [_annotation(json.loads(line)) for line in file]


def _annotation(record: dict) -> Annotation:
    text = record["text"]
    places = tuple(
        Place(
            Span.of(text, each["start"], each["end"]),
            geonameid=each["geonameid"],
            lat=each["lat"],
            lon=each["lon"],
        )
        for each in record["places"]
    )
    return Annotation(Document(record["id"], text), places=places)
