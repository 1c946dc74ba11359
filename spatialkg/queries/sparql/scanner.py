"""SPARQL's terminals (SPARQL 1.1 Query Language, section 19.8), read one at a time."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum, auto
from typing import NamedTuple

from spatialkg.errors import InputError
from spatialkg.files.limits import Limit

__all__ = ["DEPTH", "Scanner", "Token", "TokenKind"]

DEPTH = Limit(50, "levels of brackets", "a query")
"""The engine's parser recurses, and has no limit of its own."""


class TokenKind(StrEnum):
    """The kinds of terminal."""

    VARIABLE = auto()
    IRI = auto()
    STRING = auto()
    LANGUAGE = auto()
    NUMBER = auto()
    BLANK = auto()
    PREFIXED = auto()
    WORD = auto()
    MARK = auto()
    END = auto()


class Token(NamedTuple):
    """A terminal, and its offset in the query."""

    kind: TokenKind
    text: str
    start: int


# The grammar admits most characters beyond ASCII in names; the engine refuses the others.
_WIDE = r"[^\x00-\x7f]"
_NAME = rf"(?:[A-Za-z0-9_-]|{_WIDE})"
_LOCAL = rf"(?:{_NAME}|:|%[0-9A-Fa-f]{{2}}|\\[-_~.!$&'()*+,;=/?\#@%])"
_TERMINALS = {
    TokenKind.VARIABLE: rf"[?$](?:[A-Za-z0-9_]|{_WIDE})+",
    TokenKind.IRI: r"""<(?:[^<>"{}|^`\\\x00-\x20]|\\[uU])*+>""",
    TokenKind.STRING: "|".join(
        rf"{q * 3}(?:[^{q}\\]|\\.|{q}(?!{q * 2}))*+{q * 3}|{q}(?:[^{q}\\\n\r]|\\.)*+{q}" for q in "\"'"
    ),
    TokenKind.LANGUAGE: r"@[A-Za-z]+(?:-+[A-Za-z0-9]+)*",
    TokenKind.NUMBER: (
        r"[+-]?(?:[0-9]++\.?[0-9]*+[eE][+-]?[0-9]+|[0-9]*+\.[0-9]++(?:[eE][+-]?[0-9]+)?|[0-9]+)"
    ),
    TokenKind.BLANK: rf"_:{_NAME}(?:\.*+{_NAME})*+",
    TokenKind.PREFIXED: (
        rf"(?:(?:[A-Za-z]|{_WIDE})(?:\.*+{_NAME}){{0,200}}+)?:(?:{_LOCAL}(?:\.*+{_LOCAL})*+)?"
    ),
    TokenKind.WORD: r"[A-Za-z][A-Za-z0-9_]*",
    TokenKind.MARK: r"\^\^|&&|\|\||[<>!]=|.",
    TokenKind.END: r"\Z",
}
_KINDS = {kind.value: kind for kind in TokenKind}
_TOKEN = re.compile(
    r"(?:[ \t\r\n]|\#[^\r\n]*+)*+(?:"
    + "|".join(f"(?P<{kind}>{rule})" for kind, rule in _TERMINALS.items())
    + ")",
    re.DOTALL,
)


class Scanner:
    """A position in a query. ``next`` is the terminal that comes next."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._depth = 0
        self.next = self._read(0)

    def _read(self, position: int) -> Token:
        match = _TOKEN.match(self._text, position)
        assert match and match.lastgroup
        return Token(_KINDS[match.lastgroup], match[match.lastgroup], match.start(match.lastgroup))

    def take(self) -> Token:
        """Move past the next terminal, and return it."""
        token = self.next
        if token.kind is TokenKind.END:
            raise self.error("the query ends too early; is a bracket left open?")
        self.next = self._read(token.start + len(token.text))
        return token

    def read_as_less_than(self) -> None:
        """Take the next IRI's "<" for the operator, as in ``?a<?b&&?b>1``."""
        self.next = Token(TokenKind.MARK, "<=" if self.next.text.startswith("<=") else "<", self.next.start)

    def at(self, *expected: str) -> bool:
        """Whether one of these marks or keywords (given in capitals) comes next."""
        return self.next.text.upper() in expected  # No other kind of terminal is spelled like one.

    def skip(self, *expected: str) -> bool:
        """Move past one of these marks or keywords, if it comes next."""
        return self.at(*expected) and bool(self.take())

    def expect(self, expected: str) -> None:
        """Move past a mark or keyword that must come next."""
        if not self.skip(expected):
            raise self.unexpected(f"'{expected}'")

    def take_kind(self, kind: TokenKind, description: str) -> Token:
        """Move past a terminal that must be of ``kind``."""
        if self.next.kind is not kind:
            raise self.unexpected(description)
        return self.take()

    @contextmanager
    def between(self, opening: str, closing: str) -> Iterator[None]:
        """Read what lies between two brackets."""
        self.expect(opening)
        self._depth += 1
        DEPTH.check(self._depth)
        yield
        self._depth -= 1
        self.expect(closing)

    def unexpected(self, wanted: str) -> InputError:
        """The error for a terminal that is not the one wanted."""
        found = "the end of the query" if self.next.kind is TokenKind.END else repr(self.next.text[:40])
        return self.error(f"expected {wanted}, found {found}")

    def error(self, cause: str) -> InputError:
        """An error at the next terminal."""
        return InputError(cause, line=self._text.count("\n", 0, self.next.start) + 1)
