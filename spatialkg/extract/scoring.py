"""Comparing two annotations of the same texts, to evaluate a tagger or to measure agreement.

Counts are summed over documents before any ratio is taken. Places are matched by their exact offsets.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from dataclasses import dataclass
from typing import TypeVar

from spatialkg.extract.annotation import Anchor, Annotation, Certainty, Form, LinkType, Place, Span

__all__ = [
    "LOCATED_WITHIN_M",
    "Pair",
    "Score",
    "character_labels",
    "inside_score",
    "kappa",
    "label_pairs",
    "link_score",
    "located",
    "location_score",
    "rlink_score",
    "span_score",
    "weighted_f",
]

T = TypeVar("T", bound=Hashable)

Pair = tuple[Annotation, Annotation]
"""The gold and the predicted annotation of one text."""

LOCATED_WITHIN_M = 161_000
"""A hundred miles, the usual tolerance in geoparsing."""


@dataclass(frozen=True, slots=True)
class Score:
    """The counts behind precision and recall. Scores add up, and a ratio of nothing is 0."""

    correct: int = 0
    predicted: int = 0
    gold: int = 0
    recalled: int | None = None
    """The gold items that were found, where that is not the number of correct predictions."""

    def __add__(self, other: "Score") -> "Score":
        correct, recalled = self.correct + other.correct, self._recalled + other._recalled
        return Score(
            correct,
            self.predicted + other.predicted,
            self.gold + other.gold,
            None if recalled == correct else recalled,
        )

    def __radd__(self, other: int) -> "Score":
        """Lets ``sum`` start from 0."""
        return self

    @property
    def precision(self) -> float:
        """The share of predictions that are correct."""
        return self.correct / self.predicted if self.predicted else 0.0

    @property
    def recall(self) -> float:
        """The share of gold items that were found."""
        return self._recalled / self.gold if self.gold else 0.0

    @property
    def f1(self) -> float:
        """The harmonic mean of precision and recall."""
        total = self.precision + self.recall
        return 2 * self.precision * self.recall / total if total else 0.0

    @property
    def _recalled(self) -> int:
        return self.correct if self.recalled is None else self.recalled


def span_score(pairs: Iterable[Pair], forms: Collection[Form] = (Form.NAM,)) -> Score:
    """Places of the given forms, by their exact offsets."""
    return _compare(
        pairs, lambda side: {_offsets(place.span) for place in side.places if place.form in forms}
    )


def located(pairs: Iterable[Pair]) -> Score:
    """Gold places with coordinates that were given the same GeoNames id, or a point within 161 km.

    Recall counts a missed span as a miss. Precision is over those that were given any grounding.
    """
    total = Score()
    for gold, predicted in pairs:
        grounded = {
            _offsets(place.span): place for place in predicted.places if place.geonameid or _point(place)
        }
        for place in filter(_point, gold.places):
            guess = grounded.get(_offsets(place.span))
            total += Score(int(guess is not None and _same_place(place, guess)), int(guess is not None), 1)
    return total


def link_score(pairs: Iterable[Pair]) -> Score:
    """LINKs, by their type and the offsets of their places. Only IN has a direction."""

    def links(side: Annotation) -> Iterator[Hashable]:
        for link in side.links:
            ends = _offsets(side.places[link.source].span), _offsets(side.places[link.target].span)
            yield link.type, ends if link.type is LinkType.IN else frozenset(ends)

    return _compare(pairs, links)


def rlink_score(pairs: Iterable[Pair]) -> Score:
    """RLINKs, by the offsets of their places, their direction, and their distance to within 1%."""
    total = Score()
    for gold, predicted in pairs:
        wanted, found = _rlinks(gold), _rlinks(predicted)
        correct = sum(_same_length(wanted[key], found[key]) for key in wanted.keys() & found.keys())
        total += Score(correct, len(found), len(wanted))
    return total


def location_score(pairs: Iterable[Pair]) -> Score:
    """(entity, place, event) triples, by their offsets, whatever their labels."""
    return _compare(pairs, _labelled)


def inside_score(
    found: Collection[tuple[T, T]], gold: Collection[tuple[T, T]], wanted: Collection[tuple[T, T]]
) -> Score:
    """Containment between the entities of one document, as (inner, outer) pairs.

    Precision is of ``found`` against the transitive closure of ``gold``. Recall is of ``wanted``, the gold
    pairs that the text could show, against the closure of ``found``.
    """
    links = {(inner, outer) for inner, outer in found if inner != outer}
    return Score(
        len(links & _closure(gold)), len(links), len(set(wanted)), len(set(wanted) & _closure(links))
    )


def label_pairs(pairs: Iterable[Pair]) -> list[tuple[Certainty, Certainty]]:
    """The gold and predicted label at each anchor of each gold location. One that was missed is UNK."""
    labels: list[tuple[Certainty, Certainty]] = []
    for gold, predicted in pairs:
        guesses = _labelled(predicted)
        for key, truths in _labelled(gold).items():
            missed = [Certainty.UNK] * len(truths)
            labels += zip(truths, guesses.get(key, []) + missed, strict=False)
    return labels


def character_labels(pairs: Iterable[Pair], forms: Collection[Form]) -> Counter[tuple[bool, bool]]:
    """How many characters, white space aside, each side puts in a place of these forms, for ``kappa``."""
    counts: Counter[tuple[bool, bool]] = Counter()
    for pair in pairs:
        text = pair[0].document.text
        gold, predicted = (
            {
                at
                for place in side.places
                if place.form in forms
                for at in range(place.span.start, place.span.end)
                if not text[at].isspace()
            }
            for side in pair
        )
        counts[True, True] += len(gold & predicted)
        counts[True, False] += len(gold - predicted)
        counts[False, True] += len(predicted - gold)
        counts[False, False] += sum(map(len, text.split())) - len(gold | predicted)
    return counts


def weighted_f(labels: Iterable[tuple[Certainty, Certainty]], known_only: bool = False) -> float:
    """Each label's F, weighted by its gold count; with ``known_only``, where gold is not UNK."""
    counts = Counter(pair for pair in labels if not known_only or pair[0] != Certainty.UNK)
    gold, predicted = _margins(counts)
    weighted = (
        count * Score(counts[label, label], predicted[label], count).f1 for label, count in gold.items()
    )
    return sum(weighted) / (counts.total() or 1)


def kappa(labels: Iterable[tuple[T, T]]) -> float | None:
    """Cohen's kappa of pairs of labels, or a Counter of them; None if chance alone agrees fully."""
    counts = Counter(labels)
    first, second = _margins(counts)
    total = counts.total()
    chance = sum(count * second[label] for label, count in first.items())
    agreed = sum(counts[label, label] for label in first)
    return (total * agreed - chance) / (total * total - chance) if chance != total * total else None


def _margins(counts: Counter[tuple[T, T]]) -> tuple[Counter[T], Counter[T]]:
    first: Counter[T] = Counter()
    second: Counter[T] = Counter()
    for (one, other), count in counts.items():
        first[one] += count
        second[other] += count
    return first, second


def _compare(pairs: Iterable[Pair], items: Callable[[Annotation], Iterable[Hashable]]) -> Score:
    total = Score()
    for gold, predicted in pairs:
        wanted, found = set(items(gold)), set(items(predicted))
        total += Score(len(wanted & found), len(found), len(wanted))
    return total


def _offsets(span: Span) -> tuple[int, int]:
    return span.start, span.end


def _point(place: Place) -> tuple[float, float] | None:
    return None if place.lat is None or place.lon is None else (place.lat, place.lon)


def _same_place(gold: Place, guess: Place) -> bool:
    from spatialkg.geometry.geodesy import distance_m

    if gold.geonameid and gold.geonameid == guess.geonameid:
        return True
    one, other = _point(gold), _point(guess)
    return one is not None and other is not None and distance_m(one, other) <= LOCATED_WITHIN_M


def _rlinks(side: Annotation) -> dict[Hashable, float | None]:
    spans = [_offsets(place.span) for place in side.places]
    return {(spans[link.source], spans[link.target], link.direction): link.distance_m for link in side.rlinks}


def _same_length(gold: float | None, guess: float | None) -> bool:
    return gold is guess if gold is None or guess is None else abs(gold - guess) <= gold / 100


def _labelled(side: Annotation) -> dict[Hashable, list[Certainty]]:
    labels: dict[Hashable, list[Certainty]] = defaultdict(list)
    for location in side.locations:
        key = _offsets(location.entity), _offsets(location.place), _offsets(location.event)
        labels[key] += [location.label(anchor) for anchor in Anchor]
    return labels


def _closure(pairs: Collection[tuple[T, T]]) -> set[tuple[T, T]]:
    import networkx

    return set(networkx.transitive_closure(networkx.DiGraph(list(pairs))).edges)
