"""The main text of a web page, with its date and address."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from lxml import etree, html

from spatialkg.errors import InputError
from spatialkg.extract.annotation import ZoneKind
from spatialkg.extract.formats.xml import Element
from spatialkg.extract.readers.dates import parse_date
from spatialkg.extract.readers.layout import Block, lay_out
from spatialkg.extract.readers.plain import text_of
from spatialkg.extract.readers.reading import Reading, ReadOptions
from spatialkg.extract.readers.sources import Source
from spatialkg.extract.wordlists import word_lists

__all__ = ["all_blocks", "read_html"]

_WORDS = word_lists("spatialkg.extract.readers", "html.toml")
_CHARSET = re.compile(rb"<(?:meta[^>]+charset|\?xml[^>]+encoding)\s*=\s*[\"']?([\w-]+)", re.I)
_SHORT_PAGE = 1000
"""Trafilatura judges by the density of text, and so cannot judge fewer characters than this."""


def read_html(source: Source, options: ReadOptions) -> Iterator[Reading]:
    """A page without its navigation, advertisements, comments and footers."""
    with source.open() as stream:
        declared = _CHARSET.search(stream.read(4096))
    if declared and not declared[1].lower().startswith(b"utf"):
        # The HTML standard reads both of these labels as Windows-1252.
        label = re.sub("(?i)^(iso-8859-1|us-ascii)$", "cp1252", declared[1].decode())
        options = replace(options, encoding=label)
    try:
        page = _parse(text_of(source, options))
    except LookupError:
        raise InputError(f"the page declares an unknown encoding, {options.encoding!r}") from None
    date, url = _date(page, options), _url(page)
    yield Reading(lay_out(source, _main_blocks(page), date, url))


def all_blocks(markup: str) -> list[Block]:
    """All the visible text of a piece of HTML."""
    page = _parse(markup)
    etree.strip_elements(page, *_WORDS["invisible"], with_tail=False)
    return _blocks(page)


def _parse(markup: str) -> Element:
    parser = html.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True)
    page: Element | None = etree.fromstring(markup.encode("utf-8", "replace"), parser)
    for error in parser.error_log.filter_from_fatals():
        raise InputError(
            f"the HTML cannot be read to its end: {error.message.split(',')[0]}", line=error.line
        )
    return html.Element("html") if page is None else page


def _main_blocks(page: Element) -> list[Block]:
    etree.strip_elements(page, *_WORDS["invisible"], with_tail=False)
    title = [(" ".join("".join(h1.itertext()).split()), ZoneKind.TITLE) for h1 in page.iter("h1")]
    # A class such as "with-sidebar" also marks wrappers of the whole story, which hold its title or its bulk.
    bulk = len(etree.tostring(page, method="text", encoding="unicode")) / 2
    for element in [element for element in page.iterfind("body//*") if _is_furniture(element, bulk)]:
        element.tag = "furniture"
    etree.strip_elements(page, "furniture", with_tail=False)
    blocks = _blocks(page)
    if sum(len(text) for text, _ in blocks) < _SHORT_PAGE:
        return blocks
    from trafilatura import bare_extraction

    found = bare_extraction(page, include_comments=False, fast=True)
    if found is None or isinstance(found, dict):
        return blocks
    # Trafilatura chooses the blocks; their text and order stay the page's own.
    chosen = _Chosen("".join(found.body.itertext()))
    return [block for block in blocks if block in title[:1] or chosen.has(block[0])] or blocks


class _Chosen:
    """Tells whether a block is in the text that trafilatura kept, by the runs of letters that they share."""

    _RUN = 24

    def __init__(self, text: str) -> None:
        self._text = "".join(text.split())
        self._position = 0

    def has(self, block: str) -> bool:
        """Whether the start or the end of ``block`` comes soon after the last block that was found."""
        letters = "".join(block.split())
        for run in (letters[: self._RUN], letters[-self._RUN :]):
            reach = len(letters) + (5000 if len(run) == self._RUN else 3 * self._RUN)
            if (at := self._text.find(run, self._position, self._position + reach)) >= 0:
                whole = self._text.startswith(letters, at)
                self._position = at + len(letters if whole else run)
                return True
        return False


def _is_furniture(element: Element, bulk: float) -> bool:
    if element.get("hidden") is not None or re.search(r"display:\s*none", element.get("style", "")):
        return True
    if element.tag in _WORDS["furniture"] or element.get("role") in _WORDS["furniture_roles"]:
        return next(element.iter("main"), None) is None
    if element.tag == "header":
        in_story = next(element.iterancestors("article", "main"), None) is not None
        return not in_story and next(element.iter("h1"), None) is None
    names = re.findall("[a-z]+", f"{element.get('class', '')} {element.get('id', '')}".lower())
    if element.tag in ("article", "main") or _WORDS["furniture_names"].isdisjoint(names):
        return False
    if next(element.iter("h1", "main"), None) is not None:
        return False
    named_outright = not _WORDS["furniture_names"].isdisjoint([element.get("class"), element.get("id")])
    return named_outright or sum(map(len, element.itertext())) < bulk


def _blocks(page: Element) -> list[Block]:
    blocks: list[Block] = []
    parts: list[str] = []
    for event, element in etree.iterwalk(page, events=("start", "end")):
        if element.tag in _WORDS["blocks"]:
            lines = "\n".join(" ".join(line.split()) for line in "".join(parts).split("\n"))
            heading = event == "end" and element.tag in _WORDS["headings"]
            if text := lines.strip("\n |"):
                blocks.append((text, ZoneKind.TITLE if heading else None))
            parts = []
        elif event == "start" and element.tag in ("br", "td", "th"):
            parts.append("\n" if element.tag == "br" else " | ")
        text = (element.text if event == "start" else element.tail) or ""
        parts.append(text if element.tag == "pre" else text.replace("\n", " "))
    return blocks


def _date(page: Element, options: ReadOptions) -> str | None:
    for value in _stated_dates(page):
        with suppress(InputError):
            return parse_date(value, options.date_order)
    return None


def _stated_dates(page: Element) -> Iterator[str]:
    """The dates of publication in a page's metadata. A date in its text may be of anything."""
    for meta in page.iter("meta", "time"):
        if any(
            meta.get(key, "").lower().replace("_", " ") in _WORDS["date_names"]
            for key in ("property", "name", "itemprop")
        ):
            yield meta.get("content") or meta.get("datetime", "")
    for script in page.iterfind(".//script[@type='application/ld+json']"):
        for value in re.findall(r'"datePublished"\s*:\s*("[^"]{4,60}")', script.text or ""):
            with suppress(ValueError):
                yield json.loads(value)
    for path in (
        ".//time[@pubdate]",
        ".//article//header//time",
        ".//article/time",
        ".//*[@class='byline']//time",
    ):
        for time in page.iterfind(path):
            yield time.get("datetime") or time.text or ""


def _url(page: Element) -> str | None:
    links = [link.get("href", "") for link in page.iterfind(".//link[@rel='canonical']")]
    links += [meta.get("content", "") for meta in page.iterfind(".//meta[@property='og:url']")]
    return next((link.strip() for link in links if re.match(r"\s*https?://", link)), None)
