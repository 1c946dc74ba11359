"""Blocks of text, such as headings and paragraphs, laid out as one document."""

from collections.abc import Iterable
from dataclasses import replace

from spatialkg.extract.annotation import Document, Zone, ZoneKind
from spatialkg.extract.readers.sources import Source

__all__ = ["Block", "lay_out"]

Block = tuple[str, ZoneKind | None]
"""A paragraph, with the kind of zone that it is, if it is one."""


def lay_out(
    source: Source, blocks: Iterable[Block], date: str | None = None, url: str | None = None
) -> Document:
    """The document of ``source`` whose text is ``blocks``, with an empty line between them."""
    parts: list[str] = []
    zones = []
    start = 0
    for text, kind in blocks:
        if text := text.strip():
            if kind:
                zones.append(Zone(start, start + len(text), kind))
            parts.append(text)
            start += len(text) + 2
    return replace(source.document("\n\n".join(parts)), date=date, url=url, zones=tuple(zones))
