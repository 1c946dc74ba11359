"""TEI editions: the text as it is meant to be read, its date and author, and the names that are marked."""

import io
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress

from lxml import etree

from spatialkg.errors import InputError
from spatialkg.extract.annotation import (
    Annotation,
    Document,
    Entity,
    EntityKind,
    Form,
    Place,
    Span,
    Zone,
    ZoneKind,
)
from spatialkg.extract.coordinates import parse_coordinates
from spatialkg.extract.readers.reading import Reading, ReadOptions, Treatment
from spatialkg.extract.readers.sources import Source
from spatialkg.extract.time.datestamps import parse_date
from spatialkg.files.data import word_lists
from spatialkg.files.text import read_bytes
from spatialkg.files.xml import Element, parse_xml

__all__ = ["read_tei"]

_ELEMENTS = word_lists(__package__, "tei.toml")
_ZONES = {"head": ZoneKind.TITLE, "dateline": ZoneKind.DATELINE, "signed": ZoneKind.SIGNATURE}
_XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
_GEONAMES = re.compile(r"geonames(?:\.org/|:)(\d{1,10})\b", re.I)
# Best first. The date in publicationStmt is the edition's, and so is that of a printed source's imprint.
_DATES = (
    "teiHeader//correspAction[@type='sent']/date",
    "teiHeader//creation//date",
    "teiHeader//origDate",
    "teiHeader/fileDesc/titleStmt/title//date",
    "text//docDate",
    "(text/body//dateline)[last() = 1]//date",
    "teiHeader//sourceDesc//date[not(ancestor::imprint | ancestor::publicationStmt | ancestor::listPerson)]",
)
_AUTHORS = (
    "teiHeader//correspAction[@type='sent']/persName",
    "teiHeader/fileDesc/titleStmt/author",
    "teiHeader//sourceDesc//author",
)


def read_tei(source: Source, options: ReadOptions) -> Iterator[Reading]:
    """A document for each ``TEI`` element. One that marks no places is tagged like plain text."""
    with source.open() as stream:
        root = parse_xml(read_bytes(stream, source.label), source.label)
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    texts = [element for element in root.iter("TEI", "TEI.2") if element.find("text") is not None]
    if not texts and root.tag != "teiCorpus":
        raise InputError(f"this XML has no TEI text: its root is <{root.tag}>")
    register = {f"#{id}": element for element in root.iter("place", "person") if (id := element.get(_XML_ID))}
    for number, element in enumerate(texts, 1):
        id = source.id if element is root else element.get(_XML_ID)
        given = _annotation(element, id or str(number), source.key, register, options)
        treatment = Treatment.MENTIONS if given.places or given.entities else Treatment.TAG
        yield Reading(given.document, given, treatment=treatment, line=element.sourceline, numbered=not id)


def _annotation(
    root: Element, id: str, source: str, register: Mapping[str, Element], options: ReadOptions
) -> Annotation:
    text, spans = _transcribe(root.xpath("text//body[not(ancestor::body)]"))
    zones = sorted((span.start, span.end, _ZONES[each.tag]) for each, span in spans if each.tag in _ZONES)
    document = Document(
        id,
        text,
        source,
        _date(root, options),
        next(iter(root.xpath("teiHeader//sourceDesc//idno[@type='URL']/text()", smart_strings=False)), None),
        tuple(Zone(*zone) for at, zone in enumerate(zones) if not at or zones[at - 1][1] <= zone[0]),
        _author(root, register),
        columns=tuple(
            (note.get("n", ""), note.text or "") for note in root.iterfind("teiHeader//note[@type='column']")
        ),
    )
    places = [_place(each, span, register) for each, span in spans if _is_named_place(each)]
    people: dict[str, list[tuple[Element, Span]]] = {}
    for each, span in spans:
        if _is_person(each) and not any(map(_is_person, each.iterancestors())):
            people.setdefault(each.get("ref") or each.get("key") or span.text, []).append((each, span))
    entities = (_person(marks, register.get(key)) for key, marks in people.items())
    return Annotation(document, places=tuple(sorted(places, key=lambda p: p.span)), entities=tuple(entities))


def _transcribe(bodies: list[Element]) -> tuple[str, list[tuple[Element, Span]]]:
    """The text, with single spaces and an empty line between blocks, and the span of each element in it."""
    text, starts, extents = _Transcript(), list[int](), []
    for body in bodies:
        walker = etree.iterwalk(body, events=("start", "end"))
        for event, element in walker:
            text.separate(element)
            if event == "start":
                starts.append(text.length)
                if _is_left_out(element):
                    walker.skip_subtree()
                elif element.tag not in ("choice", "app", "subst"):  # Their own white space is only layout.
                    text.add(element.text)
                continue
            extents.append((element, starts.pop(), text.length))
            if element is not body and element.getparent().tag not in ("choice", "app", "subst"):
                text.add(element.tail)
    whole = text.value()
    trimmed = (
        (each, end - len(whole[start:end].lstrip()), end) for each, start, end in extents if _is_marked(each)
    )
    return whole, [(each, Span.of(whole, start, end)) for each, start, end in trimmed if start < end]


class _Transcript:
    """Text that is built from pieces. White space is held back until more words follow it."""

    def __init__(self) -> None:
        self._text = io.StringIO()
        self._gap = ""
        self._joined = False
        self.length = 0

    def add(self, piece: str | None) -> None:
        """Append words."""
        for at, word in enumerate(re.split(r"[ \t\r\n]+", piece or "")):
            if at and not self._joined:
                self._gap = self._gap or " "
            if word:
                self.length += self._text.write((self._gap if self.length else "") + word)
                self._gap, self._joined = "", False

    def separate(self, element: Element) -> None:
        """Note the edge of an element: a block's, a line's, or one within a word."""
        if element.tag in _ELEMENTS["blocks"] or element.tag == "body":
            self._gap = "\n\n"
        elif element.tag in _ELEMENTS["breaks"] and self._gap != "\n\n":
            self._joined = self._joined or element.get("break") == "no"
            self._gap = "" if self._joined else " "

    def value(self) -> str:
        """The text so far."""
        return self._text.getvalue()


def _is_left_out(element: Element) -> bool:
    parent = element.getparent()
    if parent.tag == "choice":
        better = (each for each in parent if each.tag not in _ELEMENTS["passed_over"])
        return element is not next(better, parent[0])
    if element.tag == "rdg" and parent.find("lem") is None:
        return element is not parent.find("rdg")
    return element.tag in _ELEMENTS["left_out"] or (element.tag == "am" and parent.tag == "expan")


def _is_marked(element: Element) -> bool:
    return element.tag in _ZONES or _is_place(element) or _is_person(element)


def _is_place(element: Element) -> bool:
    is_typed = element.tag in ("name", "rs") and element.get("type") == "place"
    return element.tag in _ELEMENTS["places"] or is_typed


def _is_named_place(element: Element) -> bool:
    """Whether it marks a place of its own: of "Paris, France" in one placeName, it is the parts that do."""
    if not _is_place(element) or next(element.iterancestors("persName"), None) is not None:
        return False
    parent = element.getparent()
    return not _is_address(element) and (not _is_place(parent) or _is_address(parent))


def _is_address(element: Element) -> bool:
    return sum(map(_is_place, element)) > 1


def _is_person(element: Element) -> bool:
    return bool(element.tag == "persName" or (element.tag == "name" and element.get("type") == "person"))


def _place(element: Element, span: Span, register: Mapping[str, Element]) -> Place:
    """A mention, with the GeoNames id and the point that it, or its entry in the register, gives."""
    pointers = f"{element.get('ref', '')} {element.get('key', '')}"
    entry, point = register.get(element.get("ref", "")), None
    if entry is not None:
        pointers += " ".join(["", *entry.xpath("@* | idno/text() | placeName/@ref | ptr/@target")])
        point = parse_coordinates(", ".join(entry.findtext("location/geo", "").replace(", ", " ").split()))
    geonames = _GEONAMES.search(pointers)
    return Place(
        span,
        Form.NOM if element.tag == "rs" and not span.text.istitle() else Form.NAM,
        gazref=f"geonames:{geonames[1]}" if geonames else None,
        lat=point.lat if point else None,
        lon=point.lon if point else None,
    )


def _person(marks: list[tuple[Element, Span]], entry: Element | None) -> Entity:
    spans = tuple(span for _, span in marks)
    registered = _name(entry) if entry is not None and entry.find("persName") is not None else ""
    return Entity(registered or max((span.text for span in spans), key=len), EntityKind.PERSON, spans, True)


def _name(element: Element) -> str:
    """A person's name in the order in which it is spoken, though a catalogue has "Lee, Ann, 1801-1870"."""
    name = next(element.iter("persName"), element)
    parts = [_words(part) for tag in ("forename", "nameLink", "surname") for part in name.iter(tag)]
    if name.find("surname") is not None:
        return " ".join(parts)
    surname, *rest = re.sub(r"\(.*?\)|,[^,]*\d.*", "", _words(name)[:200]).split(",")
    return " ".join(" ".join([*rest[:1], surname]).split())


def _words(element: Element) -> str:
    return " ".join("".join(element.xpath("descendant::text()[not(parent::idno | parent::note)]")).split())


def _author(root: Element, register: Mapping[str, Element]) -> str | None:
    """The one who wrote it. Of several, none is "I"."""
    authors: list[Element] = next(filter(None, map(root.xpath, _AUTHORS)), [])
    names = {_name(register.get(author.get("ref", ""), author)) or _name(author) for author in authors}
    is_sole = len(names) == 1 and names.isdisjoint({"Anonymous", "Unknown", "unknown"})
    return names.pop() or None if is_sole else None


def _date(root: Element, options: ReadOptions) -> str | None:
    for element in (element for path in _DATES for element in root.xpath(path)):
        first, last = (
            element.get(a) or element.get(b) or "" for a, b in (("from", "notBefore"), ("to", "notAfter"))
        )
        shared = next((first[:size] for size in (10, 7, 4) if first[:size] == last[:size]), "")
        with suppress(InputError):
            stated = element.get("when") or element.get("when-iso") or element.get("value")
            return parse_date(
                stated or shared or ("" if first or last else _words(element)), options.date_order
            )
    return None
