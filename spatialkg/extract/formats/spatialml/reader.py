"""SpatialML as annotations."""

import io
import logging
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from lxml import etree

from spatialkg.errors import InputError
from spatialkg.extract.annotation import Annotation, Span, ZoneKind
from spatialkg.extract.formats.codec import check_references, decode, decode_annotation, encode
from spatialkg.extract.formats.spatialml.attributes import OURS, TAGS, AttributeContext, Tag
from spatialkg.extract.formats.spatialml.standoff import read_layers
from spatialkg.files.text import parse_json
from spatialkg.files.xml import Element, parse_xml

__all__ = ["from_spatialml", "read_documents"]

_log = logging.getLogger(__name__)

_TAGS = {tag.name: tag for tag in TAGS} | {"PATH": TAGS[3]}
_ZONES = {
    **dict.fromkeys(("HEADLINE", "TITLE", "SUBJECT"), ZoneKind.TITLE),
    **dict.fromkeys(("DOCID", "DOCNO", "DOCTYPE", "DATETIME", "POSTER", "POSTDATE"), ZoneKind.HEADER),
    "DATELINE": ZoneKind.DATELINE,
}


@dataclass(slots=True)
class _Mark:
    """An element, and the stretch of text that it encloses."""

    element: Element
    start: int
    end: int = 0
    attributes: dict[str, str] = field(default_factory=dict)


def from_spatialml(xml: bytes | str, id: str = "", source: object = None) -> list[Annotation]:
    """The documents of an XML file. Raises ``InputError``, with ``source`` and the line, for bad markup.

    >>> [annotation] = from_spatialml('<SpatialML>In <PLACE country="KE">Kisumu</PLACE>.</SpatialML>')
    >>> annotation.document.text, annotation.places[0].country
    ('In Kisumu.', 'KE')
    """
    if isinstance(xml, str):
        xml = re.sub(r"^\W*<\?xml[^>]*>", "", xml).encode()
    annotations = []
    for item in read_documents(xml, id, source):
        if isinstance(item, InputError):
            raise item
        annotations.append(item)
    return annotations


def read_documents(xml: bytes, id: str, source: object) -> Iterator[Annotation | InputError]:
    """Each document of a file, or what is wrong with it. One without an id takes ``id``, or its number."""
    root = parse_xml(xml, source)
    documents = [element for element in root.iter() if _name(element) == "SPATIALML"]
    if not documents and _name(root) != "SPATIALMLCORPUS":
        if not any(map(_marks_a_place, root.iter("PLACE", "place"))):
            name = etree.QName(root).localname
            raise InputError(f"this XML is not SpatialML, TEI or ISO-Space: its root is <{name}>", source)
        documents = [root]
    for number, element in enumerate(documents, 1):
        try:
            yield _annotation(element, id if len(documents) == 1 else str(number), source)
        except InputError as error:
            yield InputError(error.cause, source, error.line or element.sourceline)


def _marks_a_place(element: Element) -> bool:
    """Whether a PLACE lies in running text or has SpatialML's attributes, and is not a field of a record."""
    has_attributes = not {"form", "gazref", "latlong", "ctv"}.isdisjoint(map(str.lower, element.keys()))
    in_text = bool(
        element.xpath("boolean((../text())[1][normalize-space()])") or (element.tail or "").strip()
    )
    return bool(element.text) and (has_attributes or in_text)


def _name(element: Element) -> str:
    return "" if element.tag.startswith(OURS) else element.tag.rpartition("}")[2].upper()


def _annotation(root: Element, id: str, source: object) -> Annotation:
    text, marks = _flatten(root)
    record: dict[str, Any] = {"id": root.get("id", id), "date": root.get("date"), "text": text}
    record |= {name.removeprefix(OURS): value for name, value in root.items() if name.startswith(OURS)}
    record["columns"] = parse_json(record.get("columns", "{}"))
    others = [mark for mark in marks[1:] if _name(mark.element) not in _TAGS]
    if others:
        names = ", ".join(sorted({_name(mark.element) for mark in others}))
        _log.warning(
            "%s: only the text of these elements is kept, as they are not SpatialML: %s", source, names
        )
    zones = [
        {**encode(_span(mark, text)), "kind": _ZONES[_name(mark.element)]}
        for mark in others
        if _name(mark.element) in _ZONES
    ]
    record |= {"source_file": record.get("source"), "zones": zones} | read_layers(root)
    annotation = replace(decode_annotation(record), **_tagged_layers(text, marks))
    check_references(annotation)
    return annotation


def _flatten(root: Element) -> tuple[str, list[_Mark]]:
    """The text under ``root``, and where each element that is not ours lies in it."""
    text = io.StringIO(newline="")
    marks: list[_Mark] = []
    open_marks: list[_Mark] = []
    for event, element in etree.iterwalk(root, events=("start", "end")):
        ours = element.tag.startswith(OURS)
        if event == "start":
            if not ours:
                marks.append(_Mark(element, text.tell(), attributes=dict(element.items())))
                open_marks.append(marks[-1])
                text.write(element.text or "")
            elif element.tag == OURS + "character":
                text.write(chr(decode(int, element.get("code"), "", "skg:character") % 0x110000))
            continue
        if not ours:
            open_marks.pop().end = text.tell()
        if element is not root and open_marks[-1].element is element.getparent():
            text.write(element.tail or "")
    return text.getvalue(), marks


def _span(mark: _Mark, text: str) -> Span:
    if OURS + "start" in mark.attributes:
        offsets = {name: mark.attributes.pop(OURS + name, None) for name in ("start", "end")}
        span: Span = decode(Span, offsets, text, _name(mark.element))
        return span
    enclosed = text[mark.start : mark.end]
    start = mark.end - len(enclosed.lstrip())
    return Span.of(text, start, start + len(enclosed.strip()))


def _tagged_layers(text: str, marks: list[_Mark]) -> dict[str, Any]:
    tagged = {
        tag.layer: _in_order([mark for mark in marks if _TAGS.get(_name(mark.element)) is tag])
        for tag in TAGS
    }
    scope = AttributeContext(text, {tag.layer: _ids(tag, tagged[tag.layer]) for tag in TAGS})
    layers: dict[str, Any] = {}
    for tag in TAGS:
        records = []
        for index, mark in enumerate(tagged[tag.layer]):
            try:
                span = _span(mark, text) if tag.name in ("PLACE", "SIGNAL") else None
                records.append(scope.read(tag, index, mark.attributes, span))
            except InputError as error:
                cause = f"{tag.name}: {error.cause.removeprefix(f'{tag.name}: ')}"
                raise InputError(cause, line=mark.element.sourceline) from None
        layers[tag.layer] = tuple(records)
        scope = replace(scope, signals=layers.get("signals", ()))
    return layers


def _in_order(marks: list[_Mark]) -> list[_Mark]:
    indexes = [
        decode(int, mark.attributes.pop(OURS + "index", at), "", "skg:index") for at, mark in enumerate(marks)
    ]
    return [marks[at] for at in sorted(range(len(marks)), key=indexes.__getitem__)]


def _ids(tag: Tag, marks: list[_Mark]) -> list[str]:
    ids: dict[str, None] = {}
    for index, mark in enumerate(marks):
        stated = (value.strip() for name, value in mark.attributes.items() if name.lower() == "id")
        id = next(stated, "") or f"#{index}"
        if id in ids:
            raise InputError(f"two {tag.name} tags have the id {id!r}", line=mark.element.sourceline)
        ids[id] = None
    return list(ids)
