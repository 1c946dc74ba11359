"""Universal NER's Chinese GSDSimp as gold annotations."""

from pathlib import Path

from spatialkg.extract.annotation import Annotation, Document, Place, Span

__all__ = ["read_corpus"]


def read_corpus(data: Path, split: str, entity: str = "LOC") -> list[Annotation]:
    """Each sentence of ``data/places/zh_gsdsimp.SPLIT.iob2`` as a document, with one kind of entity."""
    blocks = (data / f"places/zh_gsdsimp.{split}.iob2").read_text(encoding="utf-8").strip().split("\n\n")
    return [_annotation(block.splitlines(), entity) for block in blocks]


def _annotation(lines: list[str], entity: str) -> Annotation:
    about = dict(line[2:].split(" = ", 1) for line in lines if line.startswith("# "))
    text, end, extents = about["text"], 0, []
    for _, word, tag, *_ in (line.split("\t") for line in lines if not line.startswith("# ")):
        start = text.index(word, end)
        end = start + len(word)
        if tag[2:] == entity:
            extents.append((extents.pop()[0] if tag[0] == "I" else start, end))
    places = tuple(Place(Span.of(text, *extent)) for extent in extents)
    return Annotation(Document(about["sent_id"], text), places=places)
