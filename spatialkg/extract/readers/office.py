"""PDF and Word files, which need the extra ``office``."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing
from threading import Lock
from typing import Any

from spatialkg.errors import InputError, MissingExtraError
from spatialkg.extract.annotation import ZoneKind
from spatialkg.extract.readers.layout import Block, lay_out
from spatialkg.extract.readers.reading import Reading, ReadOptions
from spatialkg.extract.readers.sources import Source
from spatialkg.files.limits import DOCUMENT_CHARACTERS, Limit
from spatialkg.files.text import read_bytes

__all__ = ["read_pdf", "read_word"]

_UNPACKED_BYTES = Limit(500_000_000, "bytes when unpacked", "a Word file")
_MARKUP_BYTES = Limit(100_000_000, "bytes of XML", "a Word file")
_PDFIUM = Lock()
"""PDFium may not be called from two threads at once."""


def read_pdf(source: Source, options: ReadOptions) -> Iterator[Reading]:
    """The text of a PDF's pages. The file's own date is when it was saved, and is not taken."""
    try:
        import pypdfium2
    except ImportError:
        raise MissingExtraError("Reading PDF", "office") from None
    with source.open() as stream:
        data = read_bytes(stream, source.label)
    pages, size = [], 0
    try:
        with _PDFIUM, closing(pypdfium2.PdfDocument(data)) as pdf:
            for page in pdf:
                with closing(page):
                    pages.append(page.get_textpage().get_text_bounded())
                size += len(pages[-1])
                DOCUMENT_CHARACTERS.check(size)
    except pypdfium2.PdfiumError as error:
        raise InputError(f"the PDF cannot be read: {error}") from None
    # PDFium joins a word that is hyphenated at the end of a line, leaving a mark where the hyphen was.
    text = re.sub("[\x02\ufffe]", "", "\n".join(pages)).replace("\r\n", "\n").strip()
    if not text:
        raise InputError("the PDF has no text: if it is a scan, run OCR on it first")
    yield Reading(source.document(text))


def read_word(source: Source, options: ReadOptions) -> Iterator[Reading]:
    """The paragraphs and tables of a .docx file, with tracked changes accepted. Headings are titles."""
    try:
        import docx
    except ImportError:
        raise MissingExtraError("Reading Word files", "office") from None
    with source.open() as stream:
        data = io.BytesIO(read_bytes(stream, source.label))
    try:
        members = zipfile.ZipFile(data).infolist()
        _UNPACKED_BYTES.check(sum(member.file_size for member in members))
        _MARKUP_BYTES.check(sum(member.file_size for member in members if member.filename.endswith(".xml")))
        blocks = list(_word_blocks(docx.Document(data)))
    except (
        zipfile.BadZipFile,
        zlib.error,
        KeyError,
        ValueError,
        SyntaxError,
        RuntimeError,
        EOFError,
    ) as error:
        raise InputError(f"the Word file cannot be read: {error}") from None
    yield Reading(lay_out(source, blocks))


def _word_blocks(document: Any) -> Iterator[Block]:
    headings = {style.style_id for style in document.styles if re.match("Title|Heading", style.name or "")}
    # A text box is stored twice, once as a fallback for old versions of Word.
    for paragraph in document.element.body.xpath(".//w:p[not(ancestor::*[local-name() = 'Fallback'])]"):
        # Paragraph.text leaves out the runs inside tracked insertions, fields and content controls.
        runs = paragraph.xpath("w:r | *[not(self::w:r | self::w:del | self::w:moveFrom)]//w:r")
        yield "".join(run.text for run in runs), ZoneKind.TITLE if paragraph.style in headings else None
