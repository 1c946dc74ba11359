import io

import pytest

from spatialkg.errors import InputError, LimitError
from spatialkg.files.limits import Limit
from spatialkg.files.text import decode, read_bytes, read_lines, read_text


class Endless(io.RawIOBase):
    def __init__(self, byte):
        self.byte = byte

    def readable(self):
        return True

    def readinto(self, buffer):
        buffer[:] = self.byte * len(buffer)
        return len(buffer)


def test_the_byte_order_mark_and_line_ends_are_normalised():
    assert read_text(io.BytesIO(b"\xef\xbb\xbfa\r\nb\rc\n"), "f") == "a\nb\nc\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("frame", ["{}", "In {}.\n", "id;text\n1;{}\n", "x " * 3000 + "{}", "#$%^&*|{}"])
@pytest.mark.parametrize("words", ["é", "£5", "3°N 4°E", "½ mi", "Côte d’Ivoire", "ÅÄÖ", "“São Tomé” – €"])
def test_short_texts_are_read_rightly_in_each_usual_encoding(words, frame, encoding):
    text = frame.format(words)
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize(("name", "words"), [("cp1251", "Москва"), ("gbk", "北京市"), ("iso8859-2", "Łódź")])
def test_a_named_encoding_leaves_unicode_files_alone(name, words):
    assert {decode(words.encode(saved), "f", name) for saved in (name, "utf-8", "utf-16")} == {words}


@pytest.mark.parametrize("data", [b"\x89PNG\r\n\x1a\n\0\0", b"Lom\x81", "Lomé".encode("utf-16-le")])
def test_what_fits_no_encoding_is_refused(data):
    with pytest.raises(InputError, match=r"f: it is a binary file, or .*--encoding"):
        read_text(io.BytesIO(data), "f")


def test_endless_input_stops_at_the_limit():
    with pytest.raises(LimitError, match="f: a note may have at most 100,000 bytes"):
        read_bytes(io.BufferedReader(Endless(b"a")), "f", limit=Limit(100_000, "bytes", "a note"))


def test_the_lines_of_a_pipe_come_before_it_ends():
    stream = Endless(b"\n")
    assert next(read_lines(io.BufferedReader(stream), "f")) == "\n"


def test_a_line_longer_than_a_block_stays_whole():
    assert [len(line) for line in read_lines(io.BytesIO(b"a" * 200_000 + b"\nb"), "f")] == [200_001, 1]


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf_16_is_read_past_the_first_block(monkeypatch, encoding):
    monkeypatch.setattr("spatialkg.files.text._BLOCK", 16)
    lines = [f"{number} Lomé ਊ\n" for number in range(20)]
    assert list(read_lines(io.BytesIO(("\ufeff" + "".join(lines)).encode(encoding)), "f")) == lines
