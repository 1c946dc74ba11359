"""Reading files within the limits, with errors that name the file, the line and the cause."""

import codecs
import gc
import io
import json
import re
from collections.abc import Iterator
from typing import Any, BinaryIO, cast

from spatialkg.errors import InputError
from spatialkg.files.limits import FILE_BYTES, LINE_BYTES, Limit

__all__ = [
    "ENCODING",
    "FORBIDDEN",
    "check_size",
    "decode",
    "parse_json",
    "read_blocks",
    "read_bytes",
    "read_lines",
    "read_text",
]

ENCODING = "cp1252"
"""The encoding of text that is neither UTF-8 nor UTF-16, unless the user names another."""

FORBIDDEN = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
"""The characters that XML 1.0 cannot hold, even escaped."""

_CHUNK = 1 << 16
_BLOCK = 1 << 25
_LINE = re.compile(r"[^\n]*\n|[^\n]+")


def decode(data: bytes, source: object = None, encoding: str = ENCODING) -> str:
    """Bytes as text, with every line ended by ``\\n``.

    >>> decode(b"Lom\\xc3\\xa9"), decode(b"Lom\\xe9"), decode("Lomé".encode("utf-16"))
    ('Lomé', 'Lomé', 'Lomé')
    """
    from charset_normalizer import from_bytes

    # The first encoding that fits is wanted. Judged by its looks, UTF-8's "3°N" passes for cp1252's "3Â°N".
    match = from_bytes(
        data,
        cp_isolation=["utf_8", "utf_16", encoding],
        steps=1,
        chunk_size=1,
        threshold=float("inf"),
        preemptive_behaviour=False,
    ).best()
    if match is None or "\0" in (text := str(match)):
        raise InputError(
            f"it is a binary file, or not in UTF-8, UTF-16 with a byte-order mark, or {encoding}: "
            "save text as UTF-8, or name its encoding with --encoding",
            source,
        )
    return text.replace("\r\n", "\n").replace("\r", "\n")


def check_size(stream: BinaryIO, source: object, limit: Limit) -> None:
    """Raise ``LimitError`` if the rest of a stream can be seen to be past a limit without reading it."""
    if stream.seekable():
        position = stream.tell()
        limit.check(stream.seek(0, io.SEEK_END) - position, source)
        stream.seek(position)


def read_bytes(stream: BinaryIO, source: object, limit: Limit = FILE_BYTES) -> bytes:
    """The rest of a stream. A file past the limit is refused unread."""
    check_size(stream, source, limit)
    data = bytearray()
    while chunk := stream.read(_CHUNK):
        data += chunk
        limit.check(len(data), source)
    return bytes(data)


def read_text(stream: BinaryIO, source: object, encoding: str = ENCODING, limit: Limit = FILE_BYTES) -> str:
    """The rest of a stream as text, of at most ``limit`` characters."""
    text = decode(read_bytes(stream, source), source, encoding)
    limit.check(len(text), source)
    return text


def read_blocks(stream: BinaryIO, source: object, encoding: str = ENCODING) -> Iterator[str]:
    """The text of a stream of any length in whole lines: 32 MB of a file at a time, or what a pipe holds."""
    read = stream.read if stream.seekable() else cast(io.BufferedIOBase, stream).read1
    while block := read(_BLOCK):
        if block.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):  # Its lines end in two bytes.
            yield decode(block + read_bytes(stream, source), source, encoding)
            return
        rest = b"" if block.endswith(b"\n") else stream.readline(LINE_BYTES.maximum + 1)
        LINE_BYTES.check(len(rest), source)
        yield decode(block + rest, source, encoding)


def read_lines(stream: BinaryIO, source: object, encoding: str = ENCODING) -> Iterator[str]:
    """The lines of a stream of any length, each with its ``\\n``."""
    return (line[0] for block in read_blocks(stream, source, encoding) for line in _LINE.finditer(block))


def parse_json(text: str, source: object = None) -> Any:
    """The value in a JSON text, whose strings may hold tabs and line ends as they are."""
    collecting = gc.isenabled()
    gc.disable()  # Its lists form no cycles, and collecting would go through them again and again.
    try:
        return json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        cause = f"malformed JSON: {error.msg.removesuffix(' at')} at column {error.colno}"
        raise InputError(cause, source, error.lineno) from None
    except RecursionError:
        raise InputError("the JSON is nested too deeply", source) from None
    except ValueError:
        raise InputError("the JSON holds a number with too many digits", source) from None
    finally:
        if collecting:
            gc.enable()
