"""Annotations as SpatialML."""

import json
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import TextIO

from lxml import etree

from spatialkg.errors import InputError
from spatialkg.extract.annotation import Annotation
from spatialkg.extract.formats.codec import encode
from spatialkg.extract.formats.spatialml.attributes import OURS, TAGS, AttributeContext, Record
from spatialkg.extract.formats.spatialml.standoff import LAYERS, write_layers
from spatialkg.files.text import FORBIDDEN
from spatialkg.files.xml import (
    NAMESPACE,
    Element,
    add,
    append_text,
    serialize,
    write_documents,
)

__all__ = ["to_spatialml", "write"]


def to_spatialml(annotation: Annotation) -> str:
    """An XML document whose text is the annotation's, character for character."""
    return serialize(_document(annotation))


def write(annotations: Iterable[Annotation], out: TextIO) -> None:
    """Write one annotation as ``SpatialML``, and any other number inside a ``SpatialMLCorpus``."""
    write_documents(etree.Element("SpatialMLCorpus"), map(_document, annotations), out)


def _document(annotation: Annotation) -> Element:
    document = annotation.document
    root = etree.Element("SpatialML", version="3.0", nsmap={"skg": NAMESPACE})
    for name in ("id", "source", "date", "url", "narrator", "unread_language"):
        if value := getattr(document, name):
            root.set(OURS + name, FORBIDDEN.sub("\ufffd", value))
    if document.columns:
        root.set(OURS + "columns", json.dumps(dict(document.columns)))
    scope = AttributeContext(document.text, _ids(annotation), annotation.signals)
    places, signals, links, rlinks = (
        [
            (tag.name, record, scope.write(tag, index, record))
            for index, record in enumerate(getattr(annotation, tag.layer))
        ]
        for tag in TAGS
    )
    _write_extents(root, document.text, places, signals)
    for name, _, attributes in links + rlinks:
        _add_tag(root, name, attributes)
    write_layers(
        root, {name: encode(getattr(document if name == "zones" else annotation, name)) for name in LAYERS}
    )
    return root


def _ids(annotation: Annotation) -> dict[str, list[str]]:
    """Each record's own id if it has one that is not taken, else a new one."""
    own = {
        tag.layer: [dict(record.attributes).get("id") for record in getattr(annotation, tag.layer)]
        for tag in TAGS
    }
    reserved = set(chain.from_iterable(own.values()))
    ids: dict[str, list[str]] = {tag.layer: [] for tag in TAGS}
    for tag in TAGS:
        taken = set()
        for index, id in enumerate(own[tag.layer]):
            if not id or id in taken:
                id = tag.default_id(index)
                while id in reserved:
                    id += "a"
            taken.add(id)
            ids[tag.layer].append(id)
    return ids


def _write_extents(root: Element, text: str, *layers: Sequence[tuple[str, Record, dict[str, str]]]) -> None:
    """Write the text with tags around it. An extent that cannot be inline gets an empty tag with offsets."""
    extents = sorted(
        (
            (record.span, order, index)
            for order, layer in enumerate(layers)
            for index, (_, record, _) in enumerate(layer)
            if hasattr(record, "span")
        ),
        key=lambda extent: (extent[0].start, *extent[1:]),
    )
    written = [0] * len(layers)
    cursor = 0
    for span, order, index in extents:
        name, _, attributes = layers[order][index]
        _write_text(root, text[cursor : span.start])
        cursor = max(cursor, span.start)
        element = _add_tag(root, name, attributes)
        if index != written[order]:
            element.set(OURS + "index", str(index))
        written[order] += 1
        if span.start == cursor and span.text == span.text.strip():
            _write_text(element, text[span.start : span.end])
            cursor = span.end
        else:
            element.set(OURS + "start", str(span.start))
            element.set(OURS + "end", str(span.end))
    _write_text(root, text[cursor:])


def _add_tag(root: Element, name: str, attributes: dict[str, str]) -> Element:
    try:
        return add(root, name, **attributes)
    except ValueError as error:
        raise InputError(f"a {name} cannot be written: {error}", root.get(OURS + "id")) from None


def _write_text(element: Element, text: str) -> None:
    start = 0
    for forbidden in FORBIDDEN.finditer(text):
        append_text(element, text[start : forbidden.start()])
        add(element, OURS + "character", code=ord(forbidden[0]))
        start = forbidden.end()
    append_text(element, text[start:])
