"""The network's inputs, computed here for training and inference alike."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import IntEnum
from functools import lru_cache
from itertools import accumulate, pairwise, starmap
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from tokenizers import Tokenizer

from spatialkg.extract.analysis import Range
from spatialkg.extract.syntax import Sentence

__all__ = ["REACH", "Case", "Pieces", "location_foci", "packed", "relative_positions", "slices"]

REACH = 24
"""Words farther than this from a focus all look equally far."""

_MAX_PIECES = 4  # With MAX_WORDS words, a sentence then fits the encoder's 512 positions.
_PLAIN_MARKS = str.maketrans({"‘": "'", "’": "'", "“": '"', "”": '"', "…": "...", "\u00ad": ""})


class Case(IntEnum):
    """A word's letter case, which an uncased encoder would not see."""

    NONE = 0
    LOWER = 1
    TITLE = 2
    UPPER = 3

    @classmethod
    def of(cls, word: str) -> "Case":
        """The case of ``word``; a single capital counts as title case."""
        if word.islower():
            return cls.LOWER
        if word.isupper() and len(word) > 1:
            return cls.UPPER
        return cls.TITLE if word.lower() != word else cls.NONE


class Pieces:
    """Turns words into the encoder's word pieces."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        self._tokenizer = tokenizer
        self._open, self._close = tokenizer.encode("").ids
        self._word = lru_cache(maxsize=100_000)(self._encode_word)

    def _encode_word(self, word: str) -> tuple[list[int], list[int]]:
        # The tokenizer takes UTF-8, which cannot hold the half of a surrogate pair that JSON can.
        plain = " " + word[:64].translate(_PLAIN_MARKS).encode(errors="replace").decode()
        ids = self._tokenizer.encode(plain, add_special_tokens=False).ids or [self._close]
        del ids[_MAX_PIECES - 1 : -1]
        return ids, [Case.of(word).value] * len(ids)

    def encode(self, words: Sequence[str]) -> dict[str, NDArray[np.int64]]:
        """``pieces`` and their ``cases``, and for each word its ``first`` and ``last`` piece."""
        pieces, cases, edges = [self._open], [0], [1]
        for word in words:
            ids, case = self._word(word)
            pieces += ids
            cases += case
            edges.append(len(pieces))
        bounds = np.array(edges, dtype=np.int64)
        return {
            "pieces": np.array([*pieces, self._close], dtype=np.int64),
            "cases": np.array([*cases, 0], dtype=np.int64),
            "first": bounds[:-1],
            "last": bounds[1:] - 1,
        }


def packed(sentences: Sequence[Mapping[str, NDArray[Any]]], pieces: str) -> dict[str, NDArray[Any]]:
    """The inputs of ``sentences`` end to end, with their ``lengths``: those of the input ``pieces``.

    >>> one = {"pieces": np.array([101, 7, 102]), "first": np.array([1]), "last": np.array([1])}
    >>> packed([one, one], "pieces")["first"].tolist()
    [1, 4]
    """
    pack = {name: np.concatenate([one[name] for one in sentences]) for name in sentences[0]}
    lengths = np.array([len(one[pieces]) for one in sentences], dtype=np.int64)
    starts = np.repeat(lengths.cumsum() - lengths, [len(one["first"]) for one in sentences])
    return pack | {"first": pack["first"] + starts, "last": pack["last"] + starts, "lengths": lengths}


def slices(lengths: Iterable[int]) -> Iterator[slice]:
    """Where each of some runs lies, once they are packed."""
    return starmap(slice, pairwise(accumulate(lengths, initial=0)))


def location_foci(sentence: Sentence, entity: int, place: int, event: int) -> list[Range]:
    """What the location head sees: the entity's phrase, the place's with its preposition, and the event."""
    who, where = (sentence.name_head(sentence.words[index]) for index in (entity, place))
    return [sentence.phrase(who), sentence.phrase(where, preposition=True), (event, event + 1)]


def relative_positions(spans: ArrayLike, length: int) -> NDArray[np.int64]:
    """For each (start, end) pair of word indexes, every word's distance from it, plus ``REACH``.

    >>> (relative_positions([(1, 3)], 5) - REACH).tolist()
    [[-1, 0, 0, 1, 2]]
    """
    bounds = np.asarray(spans, dtype=np.int64)
    words = np.arange(length, dtype=np.int64)
    distance = np.minimum(words - bounds[..., :1], 0) + np.maximum(words + 1 - bounds[..., 1:], 0)
    positions: NDArray[np.int64] = np.minimum(np.maximum(distance + REACH, 0), 2 * REACH)
    return positions
