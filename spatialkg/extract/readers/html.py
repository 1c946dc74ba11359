"""The main text of a web page, with its date and address."""

import codecs
import json
import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace

from lxml import etree, html

from spatialkg.errors import InputError
from spatialkg.extract.annotation import ZoneKind
from spatialkg.extract.readers.layout import Block, lay_out
from spatialkg.extract.readers.plain import text_of
from spatialkg.extract.readers.reading import Reading, ReadOptions
from spatialkg.extract.readers.sources import Source
from spatialkg.extract.time.datestamps import parse_date
from spatialkg.files.data import word_lists
from spatialkg.files.xml import Element

__all__ = ["all_blocks", "read_html"]

_WORDS = word_lists(__package__, "html.toml")
_CHARSET = re.compile(rb"<(?:meta[^>]+charset|\?xml[^>]+encoding)\s*=\s*[\"']?([\w-]+)", re.I)
_TRAFILATURA_TAGS = {
    "head": "h2",
    "list": "ul",
    "item": "li",
    "quote": "blockquote",
    "row": "tr",
    "cell": "td",
    "lb": "br",
}
_SHORT_PAGE = 1000
"""Trafilatura judges by the density of text, and so cannot judge fewer characters than this."""


def read_html(source: Source, options: ReadOptions) -> Iterator[Reading]:
    """A page without its navigation, advertisements, comments and footers."""
    with source.open() as stream:
        declared = _CHARSET.search(stream.read(4096))
    if declared and not declared[1].lower().startswith(b"utf"):
        # The HTML standard reads both of these labels as Windows-1252.
        label = re.sub("(?i)^(iso-8859-1|us-ascii)$", "cp1252", declared[1].decode())
        try:
            options = replace(options, encoding=codecs.lookup(label).name)
        except LookupError:
            raise InputError(f"the page declares an unknown encoding, {label!r}") from None
    page = _parse(text_of(source, options))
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
    headline = next((block for h1 in page.iter("h1") for block in _blocks(h1)), None)
    _remove(page, _is_furniture)
    blocks = _blocks(page)
    if sum(len(text) for text, _ in blocks) < _SHORT_PAGE:
        _remove(page, _is_menu)
        return _blocks(page)
    with warnings.catch_warnings(action="ignore"):  # About proxies for its downloader, which is never used.
        from trafilatura import bare_extraction

    found = bare_extraction(page, include_comments=False)
    if found is None or isinstance(found, dict):
        return blocks
    for element in found.body.iter(*_TRAFILATURA_TAGS):
        element.tag = _TRAFILATURA_TAGS[element.tag]
    story = _blocks(found.body)
    return [headline, *story] if headline and all(text != headline[0] for text, _ in story) else story


def _remove(page: Element, unwanted: Callable[[Element], bool]) -> None:
    for element in list(filter(unwanted, page.iterfind("body//*"))):
        element.tag = "unwanted"
    etree.strip_elements(page, "unwanted", with_tail=False)


def _is_menu(element: Element) -> bool:
    """Whether an element holds several links and no other words."""
    if element.tag not in ("ul", "div", "p", "tr") or len(element.xpath("a | */a")) < 2:
        return False
    return not re.search(r"\w", "".join(element.xpath(".//text()[not(ancestor::a)]")))


def _is_furniture(element: Element) -> bool:
    """Whether an element says that it is not the story."""
    if element.get("hidden") is not None or re.search(r"display:\s*none", element.get("style", "")):
        return not _holds(element, "h1", "main", "article")
    if element.tag in _WORDS["furniture"] or element.get("role") in _WORDS["furniture_roles"]:
        return not _holds(element, "main")
    if element.tag == "header":
        return next(element.iterancestors("article", "main"), None) is None and not _holds(element, "h1")
    # Only a whole name counts: "with-sidebar" and "has-comments" mark the story itself.
    names = f"{element.get('class', '')} {element.get('id', '')}".lower().split()
    return not _WORDS["furniture_names"].isdisjoint(names) and not _holds(element, "h1", "main")


def _holds(element: Element, *tags: str) -> bool:
    return next(element.iter(*tags), None) is not None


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
