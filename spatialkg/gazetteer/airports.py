"""Airports by the words that tell them apart: "Reagan National Airport", "Amsterdam Schiphol Airport"."""

import re
from collections import defaultdict
from functools import cached_property

from spatialkg.files.data import read_toml
from spatialkg.gazetteer.entries import Entries
from spatialkg.gazetteer.entry import Entry, Kind
from spatialkg.gazetteer.namesakes import NOTED
from spatialkg.gazetteer.spelling import fold

__all__ = ["Airports", "is_airport"]

_NOUN = "airport"
_COMMON = frozenset(read_toml(__package__, "spelling.toml")["airports"]["common"])
_LEAD = 0.5
"""How much more prominent than the others an airport must be for the words that they share to mean it."""


class Airports:
    """An index of the airports' names, word by word. It is built on first use."""

    def __init__(self, entries: Entries) -> None:
        self._entries = entries

    def named(self, name: str) -> Entry | None:
        """The airport whose name has every distinctive word of ``name``, if one stands out."""
        words = _distinctive_words(name) if name.lower().endswith(f" {_NOUN}") else None
        if not words:
            return None
        numbers = set.intersection(*(self._by_word.get(word, set()) for word in words))
        airports = sorted(filter(None, map(self._entries.get, numbers)), key=lambda each: -each.prominence)
        if len(airports) > 1 and airports[0].prominence < max(NOTED, airports[1].prominence + _LEAD):
            return None
        return next(iter(airports), None)

    @cached_property
    def _by_word(self) -> dict[str, set[int]]:
        index = defaultdict(set)
        query = "SELECT id, name FROM entry WHERE kind = ? AND name LIKE ?"
        for layer in self._entries.layers:
            for number, name in layer.rows(query, list(Kind).index(Kind.FACILITY), f"%{_NOUN}%"):
                for word in _distinctive_words(name):
                    index[word].add(number)
        return index


def is_airport(entry: Entry) -> bool:
    """Whether an entry is an airport."""
    return entry.kind is Kind.FACILITY and _NOUN in entry.name.lower()


def _distinctive_words(name: str) -> set[str]:
    return {word for word in map(fold, re.findall(r"[\w'’]+", name)) if len(word) > 1} - _COMMON
