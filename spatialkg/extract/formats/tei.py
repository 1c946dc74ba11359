"""Annotations as TEI P5: mentions in the text, and places and their relations in ``standOff``."""

import re
from collections.abc import Iterable
from itertools import count
from typing import TextIO

from spatialkg.extract.annotation import Annotation, Document, Form, Place, Signal, SignalType
from spatialkg.files.xml import Element, add, append_text, new_root, write_documents

__all__ = ["write"]

_TEI = "http://www.tei-c.org/ns/1.0"
_ID = "{http://www.w3.org/XML/1998/namespace}id"
_NATURAL = frozenset({"MTN", "MTS", "WATER"})
_KINDS = {
    **dict.fromkeys(("PPL", "PPLA", "PPLC"), "settlement"),
    **dict.fromkeys(("CIVIL", "RGN", "STATE"), "region"),
    "COUNTRY": "country",
    "CONTINENT": "bloc",
}
_BREAK = re.compile(r"(\n[ \t\r]*+\n\s*+)")


def write(annotations: Iterable[Annotation], out: TextIO) -> None:
    """Write one annotation as ``TEI``, and any other number inside a ``teiCorpus``."""
    corpus = new_root("teiCorpus", _TEI)
    _header(corpus, Document("Corpus", ""))
    write_documents(corpus, map(_document, annotations, count(1)), out)


def _header(parent: Element, document: Document) -> None:
    description = add(add(parent, "teiHeader"), "fileDesc")
    titles = add(description, "titleStmt")
    add(titles, "title", document.id)
    if document.narrator:
        add(titles, "author", document.narrator)
    add(add(description, "publicationStmt"), "p", "Annotated with spatialkg.")
    if document.columns:
        notes = add(description, "notesStmt")
        for header, cell in document.columns:
            add(notes, "note", cell, type="column", n=header)
    source = add(add(description, "sourceDesc"), "bibl", document.id)
    if document.date:
        add(source, "date", when=document.date)
    if document.url:
        add(source, "idno", document.url, type="URL")


def _document(annotation: Annotation, number: int) -> Element:
    document = annotation.document
    root = new_root("TEI", _TEI)
    _header(root, document)
    first: dict[object, int] = {}
    ids = []
    for index, place in enumerate(annotation.places):
        key = place.gazref or (index if place.antecedent is None else place.antecedent)
        ids.append(f"d{number}.p{first.setdefault(key, index) + 1}")
    if ids:
        standoff = add(root, "standOff")
        places = add(standoff, "listPlace")
        for index in first.values():
            _describe(places, annotation.places[index], ids[index])
        _relate(standoff, annotation, ids)
    _body(add(add(root, "text"), "body"), annotation, ids)
    return root


def _describe(parent: Element, place: Place, id: str) -> None:
    element = add(parent, "place", type=_KINDS.get(place.type or "", place.type), **{_ID: id})
    add(element, "placeName", place.span.text)
    if place.country:
        add(element, "country", key=place.country)
    if place.lat is not None and place.lon is not None:
        add(add(element, "location"), "geo", f"{place.lat} {place.lon}")
    if place.geonameid:
        add(element, "idno", f"https://sws.geonames.org/{place.geonameid}/", type="URI")


def _relate(standoff: Element, annotation: Annotation, ids: list[str]) -> None:
    """A relation reads "active is name passive": the clinic is IN Kisumu, the mill is E of Fengshan."""
    if not annotation.links and not annotation.rlinks:
        return
    relations = add(standoff, "listRelation")
    for link in annotation.links:
        add(
            relations,
            "relation",
            type="LINK",
            name=link.type,
            active=f"#{ids[link.source]}",
            passive=f"#{ids[link.target]}",
        )
    for rlink in annotation.rlinks:
        name = rlink.direction or ("NEAR" if rlink.near else "DISTANCE")
        ends = {"active": f"#{ids[rlink.target]}", "passive": f"#{ids[rlink.source]}"}
        relation = add(relations, "relation", type="RLINK", name=name, **ends)
        if rlink.distance_m is not None:
            add(add(relation, "desc"), "measure", unit="m", quantity=rlink.distance_m)


def _body(body: Element, annotation: Annotation, ids: list[str]) -> None:
    text = annotation.document.text
    marks: list[tuple[Place | Signal, str]] = [*zip(annotation.places, ids, strict=True)]
    marks += [(signal, "") for signal in annotation.signals]
    add(body, "p")
    cursor = 0
    for record, id in sorted(marks, key=lambda mark: (mark[0].span.start, -mark[0].span.end)):
        if record.span.start >= cursor:
            _continue(body, text[cursor : record.span.start])
            _mention(body[-1], record, id)
            cursor = record.span.end
    _continue(body, text[cursor:])


def _continue(body: Element, text: str) -> None:
    """Add text to the last paragraph, starting a new one at each empty line."""
    for index, part in enumerate(_BREAK.split(text)):
        if index % 2:
            append_text(body, part)
            add(body, "p")
        else:
            append_text(body[-1], part)


def _mention(paragraph: Element, record: Place | Signal, id: str) -> None:
    if isinstance(record, Signal):
        add(paragraph, "measure" if record.type is SignalType.DISTANCE else "offset", record.span.text)
    elif record.form is Form.NOM:
        add(paragraph, "rs", record.span.text, type="place", ref=f"#{id}")
    else:
        tag = "geogName" if record.type in _NATURAL else "placeName"
        add(paragraph, tag, record.span.text, type=_KINDS.get(record.type or "", record.type), ref=f"#{id}")
