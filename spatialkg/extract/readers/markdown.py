"""Markdown, without its markup."""

import re
from collections.abc import Iterator, Sequence

from markdown_it import MarkdownIt
from markdown_it.token import Token

from spatialkg.extract.annotation import ZoneKind
from spatialkg.extract.readers.layout import Block, lay_out
from spatialkg.extract.readers.plain import text_of
from spatialkg.extract.readers.reading import Reading, ReadOptions
from spatialkg.extract.readers.sources import Source
from spatialkg.extract.time.datestamps import parse_date

__all__ = ["read_markdown"]

_FRONT_MATTER = re.compile(r"(---|\+\+\+)[ ]*\n(?=[\w-]+ ?[:=])(.*?)\n(?:\1|\.\.\.)[ ]*(?:\n|$)", re.S)
_FIELD = re.compile(r"^(title|date|url) ?[:=][ \t]*+(.+)$", re.M | re.I)


def read_markdown(source: Source, options: ReadOptions) -> Iterator[Reading]:
    """A file's prose, without its code. Headings are titles; front matter gives title, date and URL."""
    text = text_of(source, options)
    fields = {}
    if front := _FRONT_MATTER.match(text):
        fields = {name.lower(): value.strip().strip("\"'") for name, value in _FIELD.findall(front[2])}
        text = text[front.end() :]
    date = parse_date(fields["date"], options.date_order) if fields.get("date") else None
    # People indent paragraphs without meaning code, so only fenced code is taken for code.
    parser = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"]).disable("code")
    blocks = [(fields.get("title", ""), ZoneKind.TITLE), *_blocks(parser.parse(text))]
    yield Reading(lay_out(source, blocks, date, fields.get("url")))


def _blocks(tokens: Sequence[Token]) -> Iterator[Block]:
    cells: list[str] = []
    for index, token in enumerate(tokens):
        if token.type == "html_block":
            from spatialkg.extract.readers.html import all_blocks

            yield from all_blocks(token.content)
        elif token.type == "tr_close":
            yield " | ".join(cells), None
            cells = []
        elif token.type == "inline":
            text = "".join(map(_inline, token.children or ()))
            opening = tokens[index - 1].type
            if opening in ("td_open", "th_open"):
                cells.append(text)
            else:
                yield text, ZoneKind.TITLE if opening == "heading_open" else None


def _inline(token: Token) -> str:
    if token.type in ("softbreak", "hardbreak") or (
        token.type == "html_inline" and token.content[:3] == "<br"
    ):
        return "\n"
    return token.content if token.type in ("text", "code_inline") else ""
