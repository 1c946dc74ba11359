"""Finding the file or the document of which another is a later version."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping
from typing import Generic, TypeVar

__all__ = ["Likeness"]

K = TypeVar("K", bound=Hashable)

_BOILERPLATE = 20
"""A passage that more candidates than this have tells none of them from the others."""
_GROWTH = 4
"""How many times its size a version can grow to and still be the same thing."""


class Likeness(Generic[K]):
    """Candidates, each with the digests of its passages."""

    def __init__(self, candidates: Mapping[K, frozenset[int]]) -> None:
        self.passages = dict(candidates)
        self._equal: dict[frozenset[int], list[K]] = defaultdict(list)
        self._holders: dict[int, list[K]] = defaultdict(list)
        for key, passages in candidates.items():
            self._equal[passages].append(key)
            for passage in passages:
                self._holders[passage].append(key)

    def equal(self, passages: frozenset[int]) -> list[K]:
        """The candidates that say just this."""
        return self._equal.get(passages, []) if passages else []

    def alike(self, passages: frozenset[int]) -> list[K]:
        """The candidates of which at least half stands among ``passages``, the most alike first."""
        holders = (self._holders.get(passage, ()) for passage in sorted(passages))
        keys = Counter(key for each in holders if len(each) <= _BOILERPLATE for key in each)
        scores = {}
        for key in [*self.equal(passages), *keys]:
            theirs = self.passages[key]
            if 2 * (shared := len(theirs & passages)) >= len(theirs) and _GROWTH * shared >= len(passages):
                scores[key] = shared / len(theirs | passages)
        return sorted(scores, key=lambda key: -scores[key])
