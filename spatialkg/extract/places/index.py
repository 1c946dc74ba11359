"""A document's place mentions, looked up by position."""

from collections.abc import Sequence

from spatialkg.extract.annotation import Place
from spatialkg.extract.syntax import Sentence, Word, by_sentence

__all__ = ["MentionIndex", "stands_for_a_place"]

_PRO_FORMS = frozenset({"there", "here", "home", "it", "its", "thence", "thither", "hence"})


def stands_for_a_place(word: Word) -> bool:
    """Whether the word is no mention itself, but can point to one."""
    return word.text.lower() in _PRO_FORMS


class MentionIndex:
    """The mentions of each sentence. They need not be sorted or disjoint."""

    def __init__(self, places: Sequence[Place], sentences: Sequence[Sentence]) -> None:
        self._places = places
        self._members = by_sentence(sentences, (max(one.span.end - 1, 0) for one in places))

    def of_sentence(self, number: int) -> Sequence[int]:
        """The indexes of the mentions that end in a sentence."""
        return self._members.get(number, ())

    def at(self, number: int, word: Word, *, narrowest: bool = False) -> int | None:
        """The index of the widest mention that holds a word of a sentence, or else of the ``narrowest``."""
        holding = []
        for index in self._members.get(number, ()):
            if (span := self._places[index].span).start < word.end and word.start < span.end:
                holding.append((span.start - span.end, index))
        return (max if narrowest else min)(holding)[1] if holding else None
