"""CoNLL-U: documents that come with their sentences and trees."""

import io
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

from conllu import parse_incr
from conllu.exceptions import ParseException

from spatialkg.errors import InputError
from spatialkg.extract.annotation import Document
from spatialkg.extract.readers.reading import Reading, ReadOptions
from spatialkg.extract.readers.sources import Source
from spatialkg.extract.syntax import Sentence, Word
from spatialkg.files.limits import DOCUMENT_CHARACTERS
from spatialkg.files.text import read_lines

__all__ = ["read_conllu"]

_Lines = list[tuple[int, str]]


def read_conllu(source: Source, options: ReadOptions) -> Iterator[Reading | InputError]:
    """A document for each ``# newdoc``, or the whole file as one. The text is rebuilt from the tokens."""
    with source.open() as stream:
        for number, lines in enumerate(
            _documents(read_lines(stream, source.label, options.encoding), source), 1
        ):
            try:
                yield _reading(lines, str(number), source)
            except InputError as error:
                yield InputError(error.cause, source.label, error.line)


def _documents(lines: Iterable[str], source: Source) -> Iterator[_Lines]:
    document: _Lines = []
    has_words, size = False, 0
    for number, line in enumerate(lines, 1):
        if has_words and line.lstrip("# ").startswith("newdoc"):
            yield document
            document, has_words, size = [], False, 0
        has_words = has_words or line[0].isdigit()
        size += 2 * line[0].isdigit()
        DOCUMENT_CHARACTERS.check(size, source.label, number)
        document.append((number, line.strip()))
    yield document


def _reading(lines: _Lines, number: str, source: Source) -> Reading:
    text = io.StringIO()
    sentences: list[Sentence] = []
    id = None
    for filled, group in groupby(lines, key=lambda line: bool(line[1])):
        if not filled:
            continue
        block = list(group)
        tokens = _parse(block)
        if id is None and tokens.metadata.keys() & {"newdoc", "newdoc id"}:
            id = tokens.metadata.get("newdoc id") or number
        if not tokens:
            continue
        if sentences:
            text.write("\n\n" if any(line.lstrip("# ").startswith("newpar") for _, line in block) else " ")
        sentences.append(_sentence(_words(tokens, text), block[0][0]))
    document = Document(id or source.id, text.getvalue(), source.key)
    return Reading(document, sentences=tuple(sentences), line=lines[0][0] if lines else None)


def _parse(block: _Lines) -> Any:
    for number, line in block:
        if line[0] != "#" and (columns := line.count("\t") + 1) != 10:
            raise InputError(f"expected 10 columns separated by tabs, found {columns}", line=number)
    try:
        metadata = {"newdoc": lambda key, value: (key, value)}
        return next(parse_incr(io.StringIO("\n".join(line for _, line in block)), metadata_parsers=metadata))
    except ParseException as error:
        raise InputError(str(error), line=block[0][0]) from None


def _words(tokens: Any, text: io.StringIO) -> list[Word]:
    """The words of a sentence, whose surface tokens are appended to ``text``."""
    words: list[Word] = []
    last, start, surface, cursor, space = 0, 0, "", 0, ""
    for token in tokens:
        id, form = token["id"], token["form"]
        if id is None or (isinstance(id, tuple) and id[1] == "."):
            continue
        if isinstance(id, tuple) or id > last:
            text.write(space)
            last, start, surface, cursor = id[2] if isinstance(id, tuple) else id, text.tell(), form, 0
            text.write(form)
            space = "" if (token["misc"] or {}).get("SpaceAfter") == "No" else " "
        if isinstance(id, int):
            # The words of a contraction ("du": de, le) that does not spell them out share its offsets.
            spelled = surface.startswith(form, cursor)
            first, end = (cursor, cursor + len(form)) if spelled else (0, len(surface))
            cursor = end if spelled else cursor
            lemma = form if token["lemma"] == "_" else token["lemma"]
            head = -2 if token["head"] is None else token["head"] - 1
            tags = token["upos"] or "X", token["xpos"] or ""
            words.append(
                Word(id - 1, start + first, start + end, form, lemma.lower(), *tags, head, token["deprel"])
            )
    return words


def _sentence(words: list[Word], line: int) -> Sentence:
    if not words or any(word.index != index for index, word in enumerate(words)):
        raise InputError("the words of this sentence are not numbered 1, 2, 3...", line=line)
    roots = [word for word in words if word.head == -1]
    if len(roots) == 1 and all(-1 <= word.head < len(words) for word in words):
        sentence = Sentence(tuple(words))
        if len(sentence.subtree(roots[0])) == len(words):
            return sentence
    raise InputError("the heads of this sentence do not form one tree", line=line)
