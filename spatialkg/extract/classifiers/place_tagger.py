"""The entity tagger of SpatialML's section 5.1: a CRF that marks named and nominal places."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from typing import Protocol

from spatialkg.extract.annotation import Annotation, Document, Form, Place, Span
from spatialkg.extract.classifiers.crf import CRF, Features, Stretch, tags_of
from spatialkg.extract.draft import Mentions
from spatialkg.extract.zones import find_zones

__all__ = ["CRFUnits", "examples", "find_places"]


class CRFUnits(Protocol):
    """What a script's sentences are made of, and how each of those looks to a CRF."""

    def split(self, document: Document) -> Iterable[Sequence[Span]]:
        """The units of each sentence."""

    def features(self, units: Sequence[Span]) -> Features:
        """The features of each unit of a sentence."""


def examples(annotations: Iterable[Annotation], units: CRFUnits) -> Iterator[tuple[Features, list[str]]]:
    """The features and tags of each sentence. Of nested places, the outer one is taught."""
    for annotation in annotations:
        document = annotation.document
        places = sorted(annotation.places, key=lambda place: (place.span.start, -place.span.end))
        starts = [place.span.start for place in places]
        for sentence in units.split(Document(document.id, document.text, zones=find_zones(document))):
            inside = places[bisect_left(starts, sentence[0].start) : bisect_left(starts, sentence[-1].end)]
            stretches = [
                Stretch(
                    place.form.value,
                    bisect_right(sentence, place.span.start, key=lambda unit: unit.end),
                    bisect_left(sentence, place.span.end, key=lambda unit: unit.start),
                )
                for place in inside
            ]
            yield units.features(sentence), tags_of(stretches, len(sentence))


def find_places(crf: CRF, units: CRFUnits, document: Document) -> Mentions:
    """The places that ``crf`` marks in ``document``."""
    forms = frozenset(form for form in Form if form.value in crf.kinds)
    places = (
        Place(
            Span.of(document.text, sentence[one.first].start, sentence[one.end - 1].end),
            Form(one.kind),
            confidence=round(one.confidence, 3),
        )
        for sentence in units.split(document)
        for one in crf.find(units.features(sentence))
        if one.kind in forms
    )
    return Mentions(tuple(places), forms)
