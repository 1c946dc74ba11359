import io

import pytest

from spatialkg.errors import InputError, LimitError
from spatialkg.files.limits import Limit
from spatialkg.files.text import read_bytes, read_lines, read_text


class Endless(io.RawIOBase):
    def __init__(self, byte):
        self.byte, self.served = byte, 0

    def readable(self):
        return True

    def readinto(self, buffer):
        buffer[:] = self.byte * len(buffer)
        self.served += len(buffer)
        return len(buffer)


def test_the_byte_order_mark_and_line_ends_are_normalised():
    assert read_text(io.BytesIO(b"\xef\xbb\xbfa\r\nb\rc\n"), "f") == "a\nb\nc\n"


def test_a_wrong_encoding_is_named_with_its_line():
    with pytest.raises(InputError, match=r"f:2: byte 0xE9 .*--encoding"):
        read_text(io.BytesIO("a\nLomé".encode("cp1252")), "f")


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_a_named_encoding_is_used(encoding):
    assert read_text(io.BytesIO("Lomé".encode(encoding)), "f", encoding) == "Lomé"


@pytest.mark.parametrize("reader", [read_text, lambda stream, source: list(read_lines(stream, source))])
def test_binary_input_is_refused_at_its_first_block(reader):
    stream = Endless(b"\0")
    with pytest.raises(InputError, match="binary"):
        reader(io.BufferedReader(stream), "f")
    assert stream.served < 1_000_000


@pytest.mark.parametrize("reader", [read_text, read_bytes])
def test_endless_input_stops_at_the_limit(reader):
    with pytest.raises(LimitError, match="f: a note may have at most 100,000 bytes"):
        reader(io.BufferedReader(Endless(b"a")), "f", limit=Limit(100_000, "bytes", "a note"))


def test_a_line_longer_than_a_block_stays_whole():
    assert [len(line) for line in read_lines(io.BytesIO(b"a" * 200_000 + b"\nb"), "f")] == [200_001, 1]
