"""The toponym corpora as gold annotations."""

from pathlib import Path

from spatialkg.extract.annotation import Annotation, Document, Place, Span
from training.model.corpora import records

__all__ = ["read_corpus"]


def read_corpus(data: Path, corpus: str, split: str) -> list[Annotation]:
    """The documents of ``data/toponyms/CORPUS.SPLIT.jsonl``, with their places' gold ids and points."""
    return [_annotation(record) for record in records(data / "toponyms" / f"{corpus}.{split}.jsonl")]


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
