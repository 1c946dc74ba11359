"""A small context-free grammar, read from a text, and the cheapest parse of a sentence under it.

A rule is ``name = expression``, and indented lines continue it. In an expression a bare word matches
itself in any letter case, ``<name>`` is a rule or a terminal, ``|`` separates alternatives, ``( )`` groups,
``[ ]`` is optional and ``{ }`` repeats. A rule with a capitalised name leaves a node in the parse. Of equally
cheap parses the one whose alternatives come first wins. Rules must not be left-recursive.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from spatialkg.extract.annotation import Span

__all__ = ["Branch", "Edge", "Grammar", "Terminal", "tokenize"]

_TOKEN = re.compile(r"n['’]t\b|['’]s\b|\w+?(?=n['’]t\b)|[\w\u0300-\u036f]+|\S", re.IGNORECASE)
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


@dataclass(frozen=True, slots=True)
class Branch:
    """What a capitalised rule matched, or a terminal with the value that it was given."""

    tag: str
    children: tuple["Branch", ...] = ()
    value: Any = None

    def find(self, *tags: str) -> Iterator["Branch"]:
        """The nodes below this one that have one of ``tags``, in text order."""
        for child in self.children:
            if child.tag in tags:
                yield child
            yield from child.find(*tags)

    def child(self, *tags: str) -> "Branch | None":
        """The first node directly below this one that has one of ``tags``."""
        return next((child for child in self.children if child.tag in tags), None)


@dataclass(frozen=True, slots=True)
class Edge:
    """A terminal's match, up to the token ``end``, which is exclusive."""

    end: int
    value: object
    cost: float = 0.0


Terminal = Callable[[int], Iterable[Edge]]
"""Gives the matches that start at a token."""

_Ends = dict[int, tuple[float, tuple[Branch, ...]]]
"""For each token at which a match can end, the cost and nodes of the cheapest."""


@dataclass(frozen=True, slots=True, eq=False)
class _Choice:
    alternatives: tuple[tuple["_Choice | str", ...], ...]
    bracket: str


def tokenize(text: str, start: int = 0, end: int | None = None) -> Iterator[Span]:
    """The words, clitics ("n't", "'s") and single marks of ``text``, or between two of its offsets.

    Emoji, whole or cut in half, are left out.
    """
    matches = _TOKEN.finditer(text, start, len(text) if end is None else end)
    return (Span.of(text, *match.span()) for match in matches if not _is_picture(match[0]))


def _is_picture(token: str) -> bool:
    return unicodedata.category(token[0]) in ("So", "Cs")


class Grammar:
    """The rules in a text."""

    def __init__(self, text: str) -> None:
        rules = re.split(r"^(\w+) =", re.sub(r"#.*", "", text), flags=re.MULTILINE)[1:]
        self.words = frozenset(re.findall(r"(?<![<\w])[a-z']+(?![\w>])", " ".join(rules[1::2])))
        """The words that its rules spell out."""
        self._rules = {
            name: _compile(iter(re.findall(r"[][(){}|]|[^][(){}|\s]+", body)), "(")
            for name, body in zip(rules[::2], rules[1::2], strict=True)
        }

    def parse(self, rule: str, tokens: list[Span], terminals: Mapping[str, Terminal]) -> Branch | None:
        """The cheapest way in which ``rule``, which is capitalised, matches all of ``tokens``."""
        words = [token.text.lower().replace("’", "'") for token in tokens]
        ends = _Chart(self._rules, words, terminals).match(f"<{rule}>", 0)
        return ends[len(words)][1][0] if len(words) in ends else None


def _compile(symbols: Iterator[str], bracket: str) -> _Choice:
    alternatives: list[list[_Choice | str]] = [[]]
    for symbol in symbols:
        if symbol == _CLOSERS[bracket]:
            break
        if symbol == "|":
            alternatives.append([])
        else:
            alternatives[-1].append(_compile(symbols, symbol) if symbol in _CLOSERS else symbol)
    return _Choice(tuple(map(tuple, alternatives)), bracket)


class _Chart:
    """Remembers every match at every token, so that parsing takes polynomial time."""

    def __init__(
        self, rules: Mapping[str, _Choice], words: list[str], terminals: Mapping[str, Terminal]
    ) -> None:
        self._rules, self._words, self._terminals = rules, words, terminals
        self._known: dict[tuple[_Choice | str, int], _Ends] = {}

    def match(self, item: _Choice | str, start: int) -> _Ends:
        if isinstance(item, str) and not item.startswith("<"):
            return {start + 1: (0.0, ())} if self._words[start : start + 1] == [item] else {}
        if (item, start) not in self._known:
            found = self._reference(item[1:-1], start) if isinstance(item, str) else self._choice(item, start)
            self._known[item, start] = found
        return self._known[item, start]

    def _reference(self, name: str, start: int) -> _Ends:
        if name in self._terminals:
            edges = self._terminals[name](start) if start < len(self._words) else ()
            return {edge.end: (edge.cost, (Branch(name, value=edge.value),)) for edge in edges}
        ends = self.match(self._rules[name], start)
        if name[0].islower():
            return ends
        return {end: (cost, (Branch(name, nodes),)) for end, (cost, nodes) in ends.items()}

    def _choice(self, choice: _Choice, start: int) -> _Ends:
        ends: _Ends = {} if choice.bracket == "(" else {start: (0.0, ())}
        for sequence in choice.alternatives:
            reached: _Ends = {start: (0.0, ())}
            for item in (*sequence, choice) if choice.bracket == "{" else sequence:
                if not (reached := self._extend(reached, item)):
                    break
            _keep_cheapest(ends, reached)
        return ends

    def _extend(self, reached: _Ends, item: _Choice | str) -> _Ends:
        ends: _Ends = {}
        for middle, (cost, nodes) in reached.items():
            further = self.match(item, middle).items()
            _keep_cheapest(ends, {end: (cost + more, nodes + tail) for end, (more, tail) in further})
        return ends


def _keep_cheapest(ends: _Ends, others: _Ends) -> None:
    for end, match in others.items():
        if end not in ends or match[0] < ends[end][0]:
            ends[end] = match
