"""What users do to their files and stores, for tests that run in a folder of their own."""

import json
import zlib
from dataclasses import replace
from pathlib import Path

from click.testing import CliRunner

from spatialkg import SpatialGraph
from spatialkg.cli import group
from spatialkg.extract.annotation import Link, LinkType
from spatialkg.kg.claims import Origin

STORE = "spatial.kg"


def write(name, *sentences):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(" ".join(sentences), encoding="utf-8")


def write_rows(name, rows):
    """``rows`` are texts, or a mapping from ids to texts."""
    ids = [{"id": id} for id in rows] if isinstance(rows, dict) else [{}] * len(rows)
    texts = rows.values() if isinstance(rows, dict) else rows
    write(name, "".join(json.dumps(id | {"text": text}) + "\n" for id, text in zip(ids, texts, strict=True)))


def run(*arguments, status=0, **options):
    result = CliRunner().invoke(group, list(arguments), **options)
    assert result.exit_code == status, result.stderr
    return result


def texts(store=STORE):
    """Each text of a store, with its source."""
    graph = SpatialGraph(store)
    annotations = (graph.annotation(each.iri) for each in graph.documents() if not each.structured)
    return sorted((each.document.source, each.document.text) for each in annotations)


def correct(sentence, store=STORE):
    """Say that a sentence's first place only touches its last, in the document that has it."""
    graph = SpatialGraph(store)
    annotations = (graph.annotation(each.iri) for each in graph.documents() if not each.structured)
    annotation = next(each for each in annotations if sentence in each.document.text)
    start = annotation.document.text.index(sentence)
    own = [n for n, each in enumerate(annotation.places) if 0 <= each.span.start - start < len(sentence)]
    others = tuple(link for link in annotation.links if link.source not in own)
    graph.correct(replace(annotation, links=(*others, Link(own[0], own[-1], LinkType.EC))))


def corrected(store=STORE):
    """The sentences whose claims are the user's."""
    claims = SpatialGraph(store).snapshot.claims()
    return sorted(" ".join(each.quote.split()) for each in claims if each.origin is Origin.CORRECTION)


def on_disk(words, folder=STORE):
    """The files that hold some words, plainly or deflated."""
    found = []
    for path in filter(Path.is_file, Path(folder).rglob("*")):
        data = path.read_bytes()
        if any(words.encode() in each for each in (data, *_inflated(data))):
            found.append(path.name)
    return found


def _inflated(data):
    start = -1
    while (start := data.find(b"\x78\x01", start + 1)) >= 0:
        try:
            yield zlib.decompressobj().decompress(data[start : start + 4096])
        except zlib.error:
            continue
