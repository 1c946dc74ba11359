"""Parsing XML that nobody vouches for, and writing it an element at a time."""

import re
from collections.abc import Iterable
from typing import TextIO

from lxml import etree

from spatialkg.errors import InputError

__all__ = ["FORBIDDEN", "Element", "add", "append_text", "parse_xml", "serialize", "write_xml"]

Element = etree._Element

FORBIDDEN = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
"""The characters that XML 1.0 cannot hold, even escaped."""

_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'


def parse_xml(data: bytes, source: object = None) -> Element:
    """The root of an XML document. Nothing that it points to is read, and entities may not be declared."""
    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, huge_tree=True, remove_comments=True, remove_pis=True
    )
    refusal = InputError("XML entity declarations are refused: write the text out in full", source)
    try:
        root = etree.fromstring(data.lstrip(), parser)
    except etree.XMLSyntaxError as error:
        raise (
            refusal
            if b"<!ENTITY" in data
            else InputError(f"malformed XML: {error.msg}", source, error.lineno)
        ) from None
    declarations = root.getroottree().docinfo.internalDTD
    if declarations is not None and declarations.entities():
        raise refusal
    for entity in root.iter(etree.Entity):
        raise InputError(f"the entity {entity.text} is not defined", source, entity.sourceline)
    return root


def add(parent: Element, tag: str, text: object = None, /, **attributes: object) -> Element:
    """Append a child, in its parent's namespace unless ``tag`` has one. Attributes that are None are left out."""
    child = etree.SubElement(
        parent, tag if tag[0] == "{" else etree.QName(etree.QName(parent).namespace, tag)
    )
    for name, value in attributes.items():
        if value is not None:
            child.set(name, _legal(value))
    if text is not None:
        child.text = _legal(text)
    return child


def append_text(parent: Element, text: str) -> None:
    """Put text at the end of an element, after its children."""
    if (last := next(reversed(parent), None)) is None:
        parent.text = (parent.text or "") + _legal(text)
    else:
        last.tail = (last.tail or "") + _legal(text)


def serialize(root: Element) -> str:
    """A whole XML document."""
    return _DECLARATION + etree.tostring(root, encoding="unicode") + "\n"


def write_xml(root: Element, children: Iterable[Element], out: TextIO, *, indent: bool = False) -> None:
    """Write ``root`` with more children at its end, holding one of them in memory at a time."""
    append_text(root, "\n")
    opening, bracket, closing = serialize(root).rpartition("</")
    out.write(opening)
    for child in children:
        out.write(etree.tostring(child, encoding="unicode", pretty_print=indent).rstrip("\n") + "\n")
        out.flush()
    out.write(bracket + closing)


def _legal(value: object) -> str:
    return FORBIDDEN.sub("\ufffd", str(value).lower() if isinstance(value, bool) else str(value))
