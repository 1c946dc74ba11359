"""The spelling under which names are stored and looked up."""

import re
import unicodedata
from collections.abc import Iterator
from difflib import SequenceMatcher

from spatialkg.files.data import read_toml
from spatialkg.gazetteer.entry import Kind

__all__ = [
    "HEADS",
    "LONGEST_NAME",
    "are_alike",
    "beheadings",
    "demonym_stems",
    "fold",
    "is_han",
    "respellings",
]

LONGEST_NAME = 200

_SPELLING = read_toml(__package__, "spelling.toml")
_LETTERS = str.maketrans(_SPELLING["letters"])
_WORDS: dict[str, str] = _SPELLING["words"]
_ACCENTS = re.compile("[\u0300-\u036f]")
_WORD = re.compile(r"[^\W_]+")
_POSSESSIVE = re.compile(r"['’]s?$", re.IGNORECASE)

HEADS = {
    word: frozenset(
        Kind(kind) for head in _SPELLING["heads"] if word in head["words"] for kind in head["kinds"]
    )
    for group in _SPELLING["heads"]
    for word in group["words"]
}
"""Generic words, with the kinds of entry that each fits."""
_HEAD_WORDS = frozenset(word for head in HEADS for word in head.replace(".", " ").split())


def fold(name: str) -> str:
    """The key of a name: no case, accents, punctuation, spaces or leading "the".

    >>> fold("the St. John's"), fold("Saint Johns"), fold("S. C."), fold("Łódź")
    ('stjohns', 'stjohns', 'sc', 'lodz')
    """
    if not name.isascii():
        name = _ACCENTS.sub("", unicodedata.normalize("NFKD", name)).casefold().translate(_LETTERS)
    elif name.isalnum():
        return name.lower()
    words = _WORD.findall(name.lower().replace("&", " and "))
    if len(words) > 1:
        words = [_WORDS.get(word, word) for word in words[words[0] == "the" :]]
    return "".join(words)


def are_alike(first: str, second: str, least: float) -> bool:
    """Whether the ratio of `difflib.SequenceMatcher` for two spellings is above ``least``.

    >>> are_alike("hanover", "hannover", 0.9), are_alike("hanover", "havana", 0.9)
    (True, False)
    """
    if first == second:
        return True
    # No more letters can match than the two have in common, which is far cheaper to count.
    shared = min(sum(map(first.__contains__, second)), sum(map(second.__contains__, first)))
    return (
        2 * shared / (len(first) + len(second)) > least
        and SequenceMatcher(None, first, second).ratio() > least
    )


def is_han(name: str) -> bool:
    """Whether a name is written wholly in Han characters."""
    letters = name[:1] + name[1:].replace("·", "")
    return bool(letters) and min(letters) >= "\u3400" and max(letters) <= "\u9fff"


def respellings(name: str) -> Iterator[str]:
    """Other keys to try for a name that has no match: "Kenya's", "W. Columbia", "Muenster"."""
    if _POSSESSIVE.search(name):
        yield fold(_POSSESSIVE.sub("", name))
    first, _, rest = name.replace(".", ". ").partition(" ")
    if rest.strip() and (word := _SPELLING["initials"].get(fold(first))):
        yield fold(f"{word} {rest}")
    key = fold(name)
    for word in _SPELLING["optional"]["words"]:
        if key.find(word) > 0:
            yield key.replace(word, "")
    for written, stored in _SPELLING["digraphs"].items():
        if written in key and len(key) > 5:
            yield key.replace(written, stored)


def beheadings(name: str) -> Iterator[tuple[str, frozenset[Kind]]]:
    """What is left of a name without a generic first or last word, and the kinds which that word fits.

    >>> [rest for rest, _ in beheadings("the Province of Ontario")]
    ['Ontario']
    """
    if len(words := name.split()) < 2 or _HEAD_WORDS.isdisjoint(name.lower().replace(".", " ").split()):
        return
    words = words[words[0].lower() == "the" :]
    for size in range(min(3, len(words) - 1), 0, -1):
        for head, rest in ((words[-size:], words[:-size]), (words[:size], words[size:])):
            if kinds := HEADS.get(" ".join(head).lower().rstrip(".")):
                bare = " ".join(rest[rest[0].lower() == "of" :])
                if len(bare) > 1:
                    yield bare, kinds


def demonym_stems(word: str) -> Iterator[str]:
    """The keys of the names from which a regular demonym could come.

    >>> "ontario" in demonym_stems("Ontarians")
    True
    """
    key = fold(word).removesuffix("s")
    for suffix, endings in _SPELLING["demonym_suffixes"].items():
        if key.endswith(suffix) and len(key) >= len(suffix) + 4:
            yield from (key.removesuffix(suffix) + ending for ending in endings)
