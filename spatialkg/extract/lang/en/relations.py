"""The wordings of relations between places, as ``relations.toml`` lists them."""

import re
from dataclasses import dataclass
from functools import cache
from itertools import product

from spatialkg.extract.annotation import LinkType
from spatialkg.extract.lang.en import table
from spatialkg.reason import rcc
from spatialkg.reason.calculus import RCC8

__all__ = ["SENSES", "RelationSense", "senses_in"]

_ADVERBS = ("partly", "partially")


@dataclass(frozen=True, slots=True)
class RelationSense:
    """What some wordings say of a place A and a place B."""

    name: str
    link: LinkType | None
    """None for nearness, which is no topological link."""
    relations: int
    """The RCC8 label of A to B."""
    converse: bool
    """Whether the link leads from B to A."""
    strict: bool
    """Whether it is never meant loosely."""
    phrases: tuple[str, ...]
    """The words that follow "A is"."""
    verbs: tuple[str, ...]
    """The words that follow "A", in the singular."""

    @property
    def plural_verbs(self) -> tuple[str, ...]:
        """The words that follow "A does not"."""
        return tuple(map(_plural, self.verbs))

    @property
    def wordings(self) -> tuple[str, ...]:
        """All its phrases and verbs."""
        return (*self.phrases, *self.verbs, *self.plural_verbs)


def senses_in(words: str) -> list[RelationSense]:
    """The senses whose wordings occur in ``words``, in order. The longest wording at each point counts.

    >>> [sense.name for sense in senses_in("lies partly in, and is next to")]
    ['partly_in', 'near']
    """
    senses, spoken = _by_wording(), re.findall(r"[\w-]+|\S", words.lower())
    found, start = [], 0
    while start < len(spoken):
        ends = range(min(len(spoken), start + 6), start, -1)
        end = next((end for end in ends if " ".join(spoken[start:end]) in senses), None)
        found += [senses[" ".join(spoken[start:end])]] if end else []
        start = end or start + 1
    return found


@cache
def _by_wording() -> dict[str, RelationSense]:
    return {wording: sense for sense in SENSES.values() for wording in sense.wordings}


def _spelled_out(patterns: list[str]) -> tuple[str, ...]:
    def choices(item: str) -> list[str]:
        return item.strip("[]()").split("|") + [""] * item.startswith("[")

    itemised = (re.findall(r"\[.*?]|\(.*?\)|\S+", pattern) for pattern in patterns)
    return tuple(
        " ".join(filter(None, words)) for items in itemised for words in product(*map(choices, items))
    )


def _plural(wording: str) -> str:
    words = wording.split()
    verb = int(words[0] in _ADVERBS)
    words[verb] = "have" if words[verb] == "has" else re.sub(r"(?<=ch|ss)es$|s$", "", words[verb])
    return " ".join(words)


SENSES = {
    name: RelationSense(
        name,
        None if entry["link"] == "NEAR" else LinkType(entry["link"]),
        RCC8.mask(*entry["rcc8"].split()) if "rcc8" in entry else rcc.ANY,
        entry.get("converse", False),
        entry.get("strict", False),
        _spelled_out(entry.get("phrases", [])),
        _spelled_out(entry.get("verbs", [])),
    )
    for name, entry in table("relations").items()
}
"""Each sense, by its name in the lexicon."""
