"""Finds a document's links."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from spatialkg.extract.annotation import Annotation, Link, LinkType
from spatialkg.extract.syntax import Sentence
from spatialkg.gazetteer import Gazetteer

__all__ = ["containers", "find_links"]


def find_links(annotation: Annotation, sentences: Sequence[Sentence], gazetteer: Gazetteer) -> Annotation:
    """``annotation`` with its signals, links and rlinks."""
    text, places = annotation.document.text, annotation.places
    order = sorted(range(len(places)), key=lambda index: places[index].span)
    links = (
        Link(one, other, LinkType.IN, confidence=0.8)
        for one, other in pairwise(order)
        if text[places[one].span.end : places[other].span.start].strip() in ("in", "is in")
    )
    return replace(annotation, links=tuple(links))


def containers(annotation: Annotation) -> list[tuple[int, int]]:
    """The (inner, outer) pairs of places that say which namesake is meant."""
    return [(link.source, link.target) for link in annotation.links if link.type is LinkType.IN]
