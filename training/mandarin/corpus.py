"""Universal NER's Chinese GSDSimp as gold annotations."""

from pathlib import Path

from spatialkg.extract.annotation import Annotation, Document, Form, Place, Span

__all__ = ["read_corpus"]


def read_corpus(data: Path, split: str, *, organisations: bool = False) -> list[Annotation]:
    """Each sentence of ``data/places/zh_gsdsimp.SPLIT.iob2`` as a document, with its LOC entities.

    The corpus marks no nominal places, so that form is free to hold its ``organisations``.
    """
    forms = {"LOC": Form.NAM, "ORG": Form.NOM} if organisations else {"LOC": Form.NAM}
    blocks = (data / f"places/zh_gsdsimp.{split}.iob2").read_text(encoding="utf-8").strip().split("\n\n")
    return [_annotation(block.splitlines(), forms) for block in blocks]


def _annotation(lines: list[str], forms: dict[str, Form]) -> Annotation:
    about = dict(line[2:].split(" = ", 1) for line in lines if line.startswith("# "))
    text, end, places = about["text"], 0, []
    for _, word, tag, *_ in (line.split("\t") for line in lines if not line.startswith("# ")):
        start = text.index(word, end)
        end = start + len(word)
        if form := forms.get(tag[2:]):
            first = places.pop().span.start if tag[0] == "I" else start
            places.append(Place(Span.of(text, first, end), form))
    return Annotation(Document(about["sent_id"], text), places=tuple(places))
