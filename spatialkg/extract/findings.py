"""What passes between the stages that read a document, before anything is linked or grounded."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from spatialkg.extract.annotation import Certainty, Form, Location, Place
from spatialkg.extract.syntax import Sentence

__all__ = ["Findings", "Mentions", "Parse", "extent", "is_within", "merged", "unlabelled"]


@dataclass(frozen=True, slots=True)
class Mentions:
    """The places that another tagger found, which stand in for a reader's own of the same forms."""

    places: tuple[Place, ...]
    forms: frozenset[Form] = frozenset({Form.NAM})


@dataclass(frozen=True, slots=True)
class Parse:
    """Another parser's reading of a document."""

    sentences: tuple[Sentence, ...]
    mentions: Mentions | None = None
    """None if it does not look for entities."""


@dataclass(frozen=True, slots=True)
class Findings:
    """What the sentences of a document hold."""

    sentences: tuple[Sentence, ...]
    places: tuple[Place, ...]
    locations: tuple[Location, ...]


def merged(first: Sequence[Place], second: Iterable[Place]) -> list[Place]:
    """In text order: ``first``, which are sorted and disjoint, and those of ``second`` that touch none."""

    def is_free(place: Place) -> bool:
        before = bisect_left(first, place.span.end, key=lambda other: other.span.start)
        return not before or first[before - 1].span.end <= place.span.start

    return sorted([*first, *filter(is_free, second)], key=lambda place: place.span)


def unlabelled(locations: Iterable[Location]) -> list[Location]:
    """``locations`` with UNK at every anchor."""
    return [
        replace(one, before=Certainty.UNK, during=Certainty.UNK, after=Certainty.UNK) for one in locations
    ]


def extent(location: Location) -> tuple[int, int]:
    """The offsets of the stretch that holds a location's entity, place and event."""
    spans = (location.entity, location.place, location.event)
    return min(span.start for span in spans), max(span.end for span in spans)


def is_within(sentence: Sentence, location: Location) -> bool:
    """Whether each span of ``location`` touches a word of ``sentence``."""
    spans = (location.entity, location.place, location.event)
    return all(sentence.covering(span.start, span.end) for span in spans)
