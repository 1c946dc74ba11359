"""Parses untrusted XML, and writes XML an element at a time."""

import re
from collections.abc import Iterable
from html.entities import html5
from itertools import chain, islice
from typing import TextIO, TypeAlias

from lxml import etree

from spatialkg.errors import InputError
from spatialkg.files.text import FORBIDDEN

__all__ = [
    "NAMESPACE",
    "Element",
    "add",
    "append_text",
    "new_root",
    "parse_xml",
    "serialize",
    "write_documents",
    "write_xml",
]

NAMESPACE = "https://w3id.org/spatialkg#"

Element: TypeAlias = etree._Element

_PLAIN = re.compile("[^&%<]{0,200}")
_EXPANDED = f"{{{NAMESPACE}}}expandedEntity"
_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'


def parse_xml(data: bytes, source: object = None) -> Element:
    """The root of an XML document. Nothing that it points to is read, and entities must be short texts."""
    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, huge_tree=True, remove_comments=True, remove_pis=True
    )
    refusal = InputError("an XML entity may only abbreviate a short, plain text", source)
    try:
        root = etree.fromstring(data.lstrip(), parser)
    except etree.XMLSyntaxError as error:
        raise (
            refusal
            if b"<!ENTITY" in data.replace(b"\0", b"") and "entity" in error.msg.lower()
            else InputError(f"malformed XML: {error.msg}", source, error.lineno)
        ) from None
    declarations = root.getroottree().docinfo.internalDTD
    declared = {each.name: each.content for each in ([] if declarations is None else declarations.entities())}
    if not all(text is not None and _PLAIN.fullmatch(text) for text in declared.values()):
        raise refusal
    for entity in list(root.iter(etree.Entity)):
        # Those of a DTD that is not read are nearly always HTML's: &mdash; and &eacute;.
        if (text := declared.get(entity.name, html5.get(f"{entity.name};"))) is None:
            raise InputError(f"the entity {entity.text} is not defined", source, entity.sourceline)
        expanded = etree.Element(_EXPANDED)
        expanded.text, expanded.tail = text, entity.tail
        entity.getparent().replace(entity, expanded)
    etree.strip_tags(root, _EXPANDED)
    return root


def new_root(tag: str, namespace: str, **prefixes: str) -> Element:
    """An element whose namespace is the default one."""
    return etree.Element(f"{{{namespace}}}{tag}", nsmap={None: namespace} | prefixes)


def add(parent: Element, tag: str, text: object = None, /, **attributes: object) -> Element:
    """Append a child, by default in its parent's namespace. Attributes that are None are left out."""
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
    return f"{_DECLARATION}{etree.tostring(root, encoding='unicode')}\n"


def write_xml(
    root: Element,
    children: Iterable[Element],
    out: TextIO,
    *,
    inside: Element | None = None,
    indent: bool = False,
) -> None:
    """Write ``root`` with more children at its end, or at that of ``inside``, holding one at a time."""
    marker = etree.Comment("children")
    (root if inside is None else inside).append(marker)
    opening, _, closing = serialize(root).rpartition("<!--children-->")
    out.write(opening + "\n")
    for child in children:
        out.write(etree.tostring(child, encoding="unicode", pretty_print=indent).rstrip("\n") + "\n")
        out.flush()
    out.write(closing)


def write_documents(corpus: Element, documents: Iterable[Element], out: TextIO) -> None:
    """Write a single document by itself, and any other number inside ``corpus``."""
    documents = iter(documents)
    first = list(islice(documents, 2))
    if len(first) == 1:
        out.write(serialize(first[0]))
    else:
        write_xml(corpus, chain(first, documents), out)


def _legal(value: object) -> str:
    return FORBIDDEN.sub("\ufffd", str(value).lower() if isinstance(value, bool) else str(value))
