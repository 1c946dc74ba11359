"""Reading files within the limits, with errors that name the file, the line and the cause."""

import io
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

from spatialkg.errors import InputError
from spatialkg.files.limits import FILE_BYTES, LINE_CHARACTERS, Limit

__all__ = ["ENCODING", "check_decoded", "parse_json", "read_bytes", "read_lines", "read_text"]

ENCODING = "utf-8-sig"
"""UTF-8, with or without a byte-order mark."""

_UNDECODED = re.compile("[\udc80-\udcff]")
_BLOCK = 1 << 16


def read_bytes(stream: BinaryIO, source: object, limit: Limit = FILE_BYTES) -> bytes:
    """The rest of a stream. A file past the limit is refused unread."""
    if stream.seekable():
        position = stream.tell()
        limit.check(stream.seek(0, io.SEEK_END) - position, source)
        stream.seek(position)
    data = bytearray()
    while block := stream.read(_BLOCK):
        data += block
        limit.check(len(data), source)
    return bytes(data)


def read_text(stream: BinaryIO, source: object, encoding: str = ENCODING, limit: Limit = FILE_BYTES) -> str:
    """The rest of a stream as text, with every line ended by ``\\n``."""
    blocks, size = [], 0
    with _decoded(stream, source, encoding) as reader:
        while block := reader.read(_BLOCK):
            _refuse_binary(block, source)
            size += len(block)
            limit.check(size, source)
            blocks.append(block)
    text = "".join(blocks)
    check_decoded(text, source, 1)
    return text


def read_lines(stream: BinaryIO, source: object, encoding: str = ENCODING) -> Iterator[str]:
    """The lines of a stream, each ended by ``\\n``.

    A line may hold bytes that did not decode, which spoil only their record: see ``check_decoded``.
    """
    with _decoded(stream, source, encoding) as reader:
        if reader.seekable():
            start = reader.tell()
            _refuse_binary(reader.read(_BLOCK), source)
            reader.seek(start)
        number = 0
        while line := reader.readline(_BLOCK):
            number += 1
            parts, size = [line], len(line)
            _refuse_binary(line, source, number)
            while not line.endswith("\n") and (line := reader.readline(_BLOCK)):
                _refuse_binary(line, source, number)
                size += len(line)
                LINE_CHARACTERS.check(size, source, number)
                parts.append(line)
            yield "".join(parts)


def check_decoded(text: str, source: object, line: int) -> None:
    """Raise ``InputError`` if ``text``, which starts on ``line``, holds bytes that did not decode."""
    if not text.isascii() and (match := _UNDECODED.search(text)):
        raise InputError(
            f"byte 0x{ord(match[0]) & 0xFF:02X} is not valid in this encoding: "
            "save the file as UTF-8, or name its encoding (--encoding cp1252)",
            source,
            line + text.count("\n", 0, match.start()),
        )


def parse_json(text: str, source: object = None) -> Any:
    """The value in a JSON text, whose strings may hold tabs and line ends as they are."""
    try:
        return json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        cause = f"malformed JSON: {error.msg.removesuffix(' at')} at column {error.colno}"
        raise InputError(cause, source, error.lineno) from None
    except RecursionError:
        raise InputError("the JSON is nested too deeply", source) from None
    except ValueError:
        raise InputError("the JSON holds a number with too many digits", source) from None


@contextmanager
def _decoded(stream: BinaryIO, source: object, encoding: str) -> Iterator[io.TextIOWrapper]:
    reader = io.TextIOWrapper(stream, encoding, "surrogateescape")
    try:
        yield reader
    except UnicodeError as error:
        raise InputError(f"not valid {encoding}: {error}", source) from None
    finally:
        if not stream.closed:
            reader.detach()


def _refuse_binary(text: str, source: object, line: int | None = None) -> None:
    if "\0" in text:
        raise InputError(
            "it holds NUL bytes, so it is a binary file, or UTF-16 text: "
            "save text as UTF-8, or name its encoding (--encoding utf-16)",
            source,
            line,
        )
