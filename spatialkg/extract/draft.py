"""A document on its way through the tagger's stages."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from operator import attrgetter
from typing import Any

from spatialkg.extract.analysis import Analysis
from spatialkg.extract.annotation import Annotation, Certainty, Document, Form, Location, Place, Span
from spatialkg.extract.syntax import Sentence
from spatialkg.values import value

__all__ = [
    "Draft",
    "Mentions",
    "Parse",
    "Stage",
    "extent",
    "in_text_order",
    "is_within",
    "merged",
    "unlabelled",
]


@value
class Mentions:
    """The places that another tagger found, which stand in for a reader's own of the same forms."""

    places: tuple[Place, ...]
    forms: frozenset[Form] = frozenset({Form.NAM})


@value
class Parse:
    """Another parser's reading of a document."""

    sentences: tuple[Sentence, ...]
    mentions: Mentions | None = None
    """None if it does not look for entities."""


@value
class Draft:
    """What the stages have made of a document so far."""

    annotation: Annotation
    given: Annotation
    """The places and locations that the user supplied. They come back one for one."""
    language: str
    sentences: tuple[Sentence, ...] = ()
    analyses: tuple[Analysis, ...] = ()
    """What the language model made of each of ``sentences``."""
    marked: Mentions | None = None

    @property
    def document(self) -> Document:
        """The document that is being annotated."""
        return self.annotation.document

    def annotated(self, **layers: Any) -> "Draft":
        """This draft with some fields of its annotation replaced."""
        return replace(self, annotation=replace(self.annotation, **layers))

    def with_sentences(self, sentences: Sequence[Sentence]) -> "Draft":
        """This draft with parsed sentences, and their spans in its annotation."""
        spans = tuple(Span.of(self.document.text, one.start, one.end) for one in sentences)
        return replace(self.annotated(sentences=spans), sentences=tuple(sentences))


Stage = Callable[[Draft], Draft]


def in_text_order(places: Iterable[Place]) -> list[Place]:
    """``places`` sorted by their spans."""
    return sorted(places, key=attrgetter("span.start", "span.end"))


def merged(first: Sequence[Place], second: Iterable[Place]) -> list[Place]:
    """In text order: ``first``, which are sorted and disjoint, and those of ``second`` that touch none."""

    def is_free(place: Place) -> bool:
        before = bisect_left(first, place.span.end, key=lambda other: other.span.start)
        return not before or first[before - 1].span.end <= place.span.start

    return in_text_order([*first, *filter(is_free, second)])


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
