"""Loads the rules of patterns.toml, and matches them against the words around a place."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from spatialkg.extract.annotation import LinkType
from spatialkg.extract.links.atlas import Fit
from spatialkg.extract.links.lexicon import WORDS, forms
from spatialkg.extract.links.phrases import Phrase, Phrases, Sort
from spatialkg.extract.measures import Distance, Heading, find_distances, find_headings
from spatialkg.files.data import read_toml

__all__ = ["Lattice", "Match", "Rule"]

_Value = Phrase | Distance | Heading | None


@dataclass(frozen=True, slots=True)
class Rule:
    """What a match means. patterns.toml explains the fields."""

    confidence: float = 0.0
    link: LinkType | None = None
    inverse: bool = False
    near: bool = False
    direction: str | None = None
    undirected: bool = False
    present: bool = False
    ground: frozenset[Sort] = frozenset(Sort)
    needs: Fit = Fit.TOO_BIG


@dataclass(frozen=True, slots=True)
class Match:
    """A rule's pattern, found from the word ``first`` up to the word ``end``."""

    rule: Rule
    first: int
    end: int
    ground: Phrase
    figure: Phrase | None
    distance: Distance | None
    heading: Heading | None


@dataclass(frozen=True, slots=True)
class _Item:
    labels: frozenset[str]
    optional: bool
    repeats: bool


@dataclass(frozen=True, slots=True, eq=False)
class _Pattern:
    order: int
    rule: Rule
    before: tuple[_Item, ...]
    """Outward from Y, as ``after`` is."""
    after: tuple[_Item, ...]


@dataclass(frozen=True, slots=True)
class _Edge:
    to: int
    labels: frozenset[str]
    value: _Value = None


class Lattice:
    """The ways through a sentence: by its words, or over its phrases, distances and headings."""

    def __init__(self, text: str, phrases: Phrases) -> None:
        self._forward: dict[int, list[_Edge]] = defaultdict(list)
        self._backward: dict[int, list[_Edge]] = defaultdict(list)
        sentence = phrases.sentence
        present: set[str] = set()
        for word in sentence.words:
            phrase = phrases.at(word.index)
            spellings = set() if phrase and phrase.named else forms(word)
            tagged = [
                f"{form}/{tag}" for form in spellings for tag in (word.upos, word.xpos) if word.upos == "VERB"
            ]
            present |= self._add(
                word.index, word.index + 1, frozenset((*spellings, *tagged, word.upos, word.xpos))
            )
        for phrase in phrases:
            for first in {phrase.first, phrase.start}:
                self._add(first, phrase.end, frozenset(["X"]), phrase)
        for distance in find_distances(text, sentence.start, sentence.end):
            present |= self._add(*phrases.words_in(distance.span), frozenset(["DISTANCE"]), distance)
        for heading in find_headings(text, sentence.start, sentence.end):
            first, end = phrases.words_in(heading.span)
            if not (
                (phrase := phrases.at(end - 1)) and phrase.named and phrase.end - phrase.start > end - first
            ):
                present |= self._add(first, end, frozenset(["HEADING"]), heading)
        index = _patterns()
        candidates = {pattern for label in present & index.keys() for pattern in index[label]}
        self._candidates = sorted(candidates, key=lambda pattern: pattern.order)

    def match(self, ground: Phrase, sort: Sort) -> Match | None:
        """The longest match in which ``ground``, a place of that ``sort``, is Y."""
        best: Match | None = None
        for pattern in self._candidates:
            # In "in Kenya's interest" nothing is in Kenya.
            if sort not in pattern.rule.ground or (
                not pattern.after and (ground.modifies or ground.adjectival)
            ):
                continue
            for start in {ground.first, ground.start}:
                for first, left in _walk(self._backward, pattern.before, start):
                    for end, right in _walk(self._forward, pattern.after, ground.end):
                        if best is None or end - first > best.end - best.first:
                            values: dict[type, Any] = {type(value): value for value in (*left, *right)}
                            slots = values.get(Phrase), values.get(Distance), values.get(Heading)
                            best = Match(pattern.rule, first, end, ground, *slots)
        return best

    def _add(self, first: int, end: int, labels: frozenset[str], value: _Value = None) -> frozenset[str]:
        if first < end:
            self._forward[first].append(_Edge(end, labels, value))
            self._backward[end].append(_Edge(first, labels, value))
        return labels


def _walk(
    edges: Mapping[int, list[_Edge]], items: Sequence[_Item], position: int
) -> Sequence[tuple[int, tuple[_Value, ...]]]:
    """Each position that ``items`` lead to, with the values passed on the way."""
    reached: dict[int, tuple[_Value, ...]] = {position: ()}
    for item in items:
        following = dict(reached) if item.optional else {}
        frontier = list(reached.items())
        for at, values in frontier:
            for edge in edges.get(at, ()):
                if not item.labels.isdisjoint(edge.labels) and not (item.repeats and edge.to in following):
                    # What repeats only describes: "its 700 km border" is no distance between two places.
                    following[edge.to] = values if item.repeats else (*values, edge.value)
                    if item.repeats:
                        frontier.append((edge.to, values))
        if not (reached := following):
            break
    return list(reached.items())


@cache
def _patterns() -> dict[str, list[_Pattern]]:
    """The patterns, each under the labels of an item that it cannot do without."""
    index = defaultdict(list)
    for order, (rule, pattern) in enumerate(_read()):
        names = pattern.split()
        items, ground = [_item(name) for name in names], names.index("Y")
        required = (item.labels for item in items if not item.optional and not item.labels & {"X", "Y"})
        rarest = max(required, key=lambda labels: min(map(len, labels)))
        compiled = _Pattern(order, rule, tuple(reversed(items[:ground])), tuple(items[ground + 1 :]))
        for label in rarest:
            index[label].append(compiled)
    return dict(index)


def _read() -> Iterator[tuple[Rule, str]]:
    for fields in read_toml(__package__, "patterns.toml")["rule"]:
        patterns = fields.pop("patterns")
        fields["link"] = LinkType(fields["link"]) if "link" in fields else None
        fields["needs"] = Fit[fields.get("needs", Fit.TOO_BIG.name)]
        fields["ground"] = frozenset(Sort[name] for name in fields.get("ground", Sort.__members__))
        yield from ((Rule(**fields), pattern) for pattern in patterns)


def _item(name: str) -> _Item:
    options = name.rstrip("?*").split("|")
    labels = (label for one in options for label in (WORDS[one[1:-1]] if one[0] == "<" else [one]))
    return _Item(frozenset(labels), name[-1] in "?*", name[-1] == "*")
