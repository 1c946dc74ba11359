"""What a file holds, judged by its extension and by how it starts."""

import re
from collections.abc import Iterable
from typing import BinaryIO

from spatialkg.extract.readers.fields import known_columns
from spatialkg.extract.readers.file_kinds import FileKind
from spatialkg.extract.readers.reading import ReadOptions
from spatialkg.files.tables import Sheet, parse_number, sheets_of

__all__ = ["HEAD", "by_signature", "kind_of"]

HEAD = 1 << 16
"""How many bytes are looked at."""
_PROLOG = r"(?><!--.*?-->\s*|<[?!][^>]*>\s*|\]>\s*)*+"
_STAND_OFF = r"[\w.-]+>\s*<TEXT>(?>.*?</TEXT>)\s*<TAGS>.*<(PLACE|QSLINK) "
_SIGNATURES = {
    FileKind.PDF: r"%PDF-",
    FileKind.WORD: r"PK\x03\x04.*word/",
    FileKind.CSV: r"PK\x03\x04.*(xl/|opendocument\.spreadsheet)",
    FileKind.HTML: r"(<\?xml[^>]*>\s*)?<(!doctype html|html|head|body|article|div|p|h1)[\s>]",
    FileKind.SPATIALML: rf"{_PROLOG}<(\w+:)?spatialml",
    FileKind.TEI: rf"{_PROLOG}<(\w+:)?(tei|tei\.2|teicorpus)[\s>]",
    FileKind.ISOSPACE: rf"{_PROLOG}<(\w*(SpaceEval|ISO-?Space)|{_STAND_OFF})",
    FileKind.RDF: rf'@prefix\s|prefix\s+\w*:\s*<|{_PROLOG}<rdf:RDF|[\[{{\s]+"@(context|graph|id)"',
    FileKind.GEOJSON: r'\{(?:(?!"text"\s*:).)*?"type"\s*:\s*"Feature(Collection)?"',
    FileKind.JSONL: r'\{[ \t]*"',
    FileKind.JSON: r'\[\s*\{|\{\s*"',
    FileKind.CONLLU: r"(#[^\n]*\n)*1(-\d)?(\t[^\t\n]+){9}\n",
    FileKind.MAIL: r"(return-path|received|delivered-to|mime-version|message-id): ",
}
_OBJECT_A_LINE = re.compile(r"\{[^\n]*\} *\n\s*\{")
_LOOK_ALIKES = {
    FileKind.JSON: (FileKind.RDF, FileKind.GEOJSON),
    FileKind.SPATIALML: (FileKind.RDF, FileKind.HTML, FileKind.TEI, FileKind.ISOSPACE),
}
_RELATION = {"relation": ("predicate", "link type", "rcc8")}
_HEADER = re.compile(r"[^\n]{0,60}(?<![:,!?])")


def kind_of(stream: BinaryIO, suggested: FileKind | None, options: ReadOptions, source: object) -> FileKind:
    """What a file holds whose extension, if it has a known one, ``suggested`` a kind."""
    if suggested not in (None, FileKind.TEXT, FileKind.CSV, *_LOOK_ALIKES):
        return suggested or FileKind.TEXT
    head = stream.read(HEAD)
    kinds = _LOOK_ALIKES.get(suggested, ()) if suggested else _SIGNATURES
    kind = by_signature(head, kinds) or suggested or FileKind.TEXT
    if kind is FileKind.CSV or (kind is FileKind.TEXT and (b"\t" in head or options.text_column)):
        stream.seek(0)
        text, *_ = columns = dict(known_columns(options)) | _RELATION
        sheets = sheets_of(stream, columns, source=source, encoding=options.encoding)
        asked_for = bool(options.text_column) and any(_names_text(sheet, text) for sheet in sheets)
        if kind is FileKind.CSV or asked_for or any(map(_is_tabulated, sheets)):
            has_text = any(sheet.has([text]) and not sheet.has(_RELATION) for sheet in sheets)
            states_claims = any(sheet.has(_RELATION) and not sheet.has([text]) for sheet in sheets)
            wants_text = options.text_column and not states_claims
            return FileKind.CSV if has_text or wants_text or not sheets else FileKind.CLAIMS
    return FileKind.JSONL if kind is FileKind.JSON and _OBJECT_A_LINE.match(_ascii(head)) else kind


def by_signature(head: bytes, kinds: Iterable[FileKind] = _SIGNATURES) -> FileKind | None:
    """The first of ``kinds`` whose files start as ``head`` does."""
    text = _ascii(head)
    return next((kind for kind in kinds if re.match(_SIGNATURES[kind], text, re.I | re.S)), None)


def _ascii(head: bytes) -> str:
    """Signatures are ASCII, which every encoding that is read spells alike, but for UTF-16's zeros."""
    return head.translate(None, b"\0\r").lstrip(b"\xef\xbb\xbf\xfe\xff").decode("latin-1").lstrip()


def _names_text(sheet: Sheet, text: str) -> bool:
    return (
        sheet.has([text])
        and len(sheet.header.names) > 1
        and (sheet.header.separator == "\t" or _is_regular(sheet))
    )


def _is_tabulated(sheet: Sheet) -> bool:
    """Whether a text is a table with tabs, as Excel saves one, and not prose that has some."""
    names = [name.strip() for name in sheet.header.names if name.strip()]
    are_headers = all(_HEADER.fullmatch(name) and parse_number(name) is None for name in names)
    is_sentence = any(name.endswith(".") and name.count(" ") > 2 for name in names)
    is_headed = len(names) > 1 and are_headers and not is_sentence and sheet.header.line <= 10
    return sheet.header.separator == "\t" and is_headed and _is_regular(sheet)


def _is_regular(sheet: Sheet) -> bool:
    """Whether nearly all its first rows are as wide as its header."""
    fitting = sum(len(row.cells) == len(sheet.header.names) for row in sheet.sample)
    return fitting > 0 and fitting >= 0.8 * sum(bool(row.cells) for row in sheet.sample)
