"""ISO-Space, SpatialML's successor, in the stand-off XML of SpaceEval: a TEXT, and then its TAGS."""

import logging
import re
from collections.abc import Iterator
from dataclasses import replace

from spatialkg.errors import InputError
from spatialkg.extract.annotation import (
    Annotation,
    Form,
    Frame,
    Link,
    LinkType,
    Place,
    RLink,
    Signal,
    SignalType,
    Span,
)
from spatialkg.extract.coordinates import parse_coordinates
from spatialkg.extract.measures import POINTS, find_distances
from spatialkg.extract.readers.reading import Reading, ReadOptions, Treatment
from spatialkg.extract.readers.sources import Source
from spatialkg.files.text import read_bytes
from spatialkg.files.xml import Element, parse_xml

__all__ = ["read_isospace"]

_log = logging.getLogger(__name__)

_LINK_TYPES = {kind.value: kind for kind in LinkType} | dict.fromkeys(("TPP", "NTPP"), LinkType.IN)
_FRAMES = {"ABSOLUTE": Frame.EXTRINSIC, "INTRINSIC": Frame.INTRINSIC, "RELATIVE": Frame.VIEWER}
_DIRECTIONS = {"ABOVE": "ABOVE", "BELOW": "BELOW", "BEHIND": "BEHIND", "FRONT": "FRONT", "INFRONTOF": "FRONT"}
_NEAR = frozenset({"NEAR", "NEXTTO", "BESIDE"})
_DRIFT = 40
"""How many characters from its offsets a tag's text is looked for."""


def read_isospace(source: Source, options: ReadOptions) -> Iterator[Reading]:
    """The text with its places and paths, and the links between them, but without its motions."""
    with source.open() as stream:
        root = parse_xml(read_bytes(stream, source.label), source.label)
    text, tags = root.findtext("TEXT"), root.find("TAGS")
    if text is None or tags is None:
        raise InputError(f"this XML is not ISO-Space: its root, <{root.tag}>, has no TEXT and TAGS")
    markup = _Tags(tags, text)
    given = markup.annotate(Annotation(source.document(text)))
    if markup.misplaced:
        cause = f"tags whose offsets miss their text are left out: {len(markup.misplaced)}, from this line on"
        _log.warning("%s", InputError(cause, source.label, min(tag.sourceline for tag in markup.misplaced)))
    if options.given or not given.places:
        yield Reading(given.document, given)
    else:
        yield Reading(
            given.document, given, treatment=Treatment.VERBATIM if options.verbatim else Treatment.MARKUP
        )


class _Tags:
    """The tags of one text. Those without an extent stand for what it only implies, and are left out."""

    def __init__(self, tags: Element, text: str) -> None:
        self._tags, self._text = tags, text
        self.misplaced: list[Element] = []
        places, signals = (
            self._extents("PLACE", "PATH"),
            self._extents("SPATIAL_SIGNAL", "SPATIAL_RELATION", "MEASURE"),
        )
        self._places = [_place(span, tag) for span, tag in places]
        self._signals = [Signal(span, _signal_type(tag)) for span, tag in signals]
        self._place_index = {tag.get("id", "#"): index for index, (_, tag) in enumerate(places)}
        self._signal_index = {tag.get("id", "#"): index for index, (_, tag) in enumerate(signals)}
        self._measures = {tag.get("id"): tag for tag in tags.iterchildren("MEASURE")}

    def annotate(self, annotation: Annotation) -> Annotation:
        """``annotation`` with these tags."""
        links, denied = [], []
        for tag, figure, ground in self._between_places("QSLINK"):
            if kind := _LINK_TYPES.get(_relation(tag)):
                links.append(Link(figure, ground, kind, self._signals_of(tag)))
            elif _relation(tag) in ("TPPI", "NTPPI"):
                links.append(Link(ground, figure, LinkType.IN, self._signals_of(tag)))
            elif _relation(tag) == "OUT":
                denied.append(Link(figure, ground, LinkType.IN, self._signals_of(tag)))
        return replace(
            annotation,
            places=self._coreferring(),
            signals=tuple(self._signals),
            links=tuple(links),
            rlinks=self._rlinks(),
            denied_links=tuple(denied),
        )

    def _rlinks(self) -> tuple[RLink, ...]:
        """One for each pair of places, with its OLINK's direction and its MEASURELINK's distance."""
        found: dict[tuple[int, int], RLink] = {}
        for tag, figure, ground in self._between_places("OLINK", "MEASURELINK", "MLINK"):
            link, relation = found.get((figure, ground), RLink(ground, figure)), _relation(tag)
            compass = re.sub("ORTH|OUTH|AST|EST", "", relation)
            if direction := compass if compass in POINTS else _DIRECTIONS.get(relation):
                link = replace(link, direction=direction, frame=_FRAMES.get(tag.get("frame_type", "")))
            elif relation == "DISTANCE" and (measure := self._measures.get(tag.get("val"))) is not None:
                words = f"{measure.get('text', '')}; {measure.get('value', '')} {measure.get('unit', '')}"
                metres = next((distance.metres for distance in find_distances(words)), None)
                link = replace(link, distance_m=metres, near=link.near or measure.get("value") == "NEAR")
            link = replace(
                link, near=link.near or relation in _NEAR, signals=link.signals + self._signals_of(tag)
            )
            if link.direction or link.near or link.distance_m is not None:
                found[figure, ground] = link
        return tuple(found.values())

    def _coreferring(self) -> tuple[Place, ...]:
        first = list(range(len(self._places)))

        def root(index: int) -> int:
            while first[index] != index:
                first[index] = first[first[index]]
                index = first[index]
            return index

        for tag, one, other in self._between_places("METALINK"):
            if _relation(tag) == "COREFERENCE":
                earlier, later = sorted((root(one), root(other)))
                first[later] = earlier
        return tuple(
            place if root(index) == index else replace(place, antecedent=root(index))
            for index, place in enumerate(self._places)
        )

    def _between_places(self, *names: str) -> Iterator[tuple[Element, int, int]]:
        """Each link of these names that joins two places, with its figure and its ground."""
        for tag in self._tags.iterchildren(*names):
            figure, ground = (
                self._place_index.get(next(filter(None, map(tag.get, spellings)), ""))
                for spellings in (("trajector", "figure", "fromID"), ("landmark", "ground", "toID"))
            )
            if figure is not None and ground is not None and figure != ground:
                yield tag, figure, ground

    def _signals_of(self, tag: Element) -> tuple[int, ...]:
        ids = (tag.get(name, "") for name in ("trigger", "val"))
        return tuple(self._signal_index[id] for id in ids if id in self._signal_index)

    def _extents(self, *names: str) -> list[tuple[Span, Element]]:
        spans = ((self._span(tag), tag) for tag in self._tags.iterchildren(*names))
        return sorted(((span, tag) for span, tag in spans if span), key=lambda extent: extent[0])

    def _span(self, tag: Element) -> Span | None:
        offsets = re.findall(r"-?\d{1,9}", tag.get("spans") or f"{tag.get('start')} {tag.get('end')}")
        if len(offsets) < 2 or int(offsets[0]) < 0:
            return None
        start, end, words = int(offsets[0]), int(offsets[-1]), tag.get("text", "").split()
        span = Span.of(self._text, start, end)
        if start < end <= len(self._text) and (span.text.split() == words or not words or offsets[2:]):
            return span
        pattern = re.compile(r"\s+".join(map(re.escape, words[:50])))
        nearby = (
            pattern.finditer(self._text, max(start - _DRIFT, 0), min(end, start + 1000) + _DRIFT)
            if words
            else ()
        )
        if match := min(nearby, key=lambda match: abs(match.start() - start), default=None):
            return Span.of(self._text, *match.span())
        self.misplaced.append(tag)
        return None


def _relation(tag: Element) -> str:
    return re.sub("[^A-Z]", "", tag.get("relType", "").upper())


def _signal_type(tag: Element) -> SignalType | None:
    if tag.tag == "MEASURE":
        return SignalType.DISTANCE
    return SignalType.DIRECTION if tag.get("semantic_type", "").startswith("DIR") else None


def _place(span: Span, tag: Element) -> Place:
    point = parse_coordinates(tag.get("latLong", ""))
    country = tag.get("country", "").strip()
    return Place(
        span,
        Form.__members__.get(tag.get("form", ""), Form.NOM if span.text.islower() else Form.NAM),
        gazref=tag.get("gazref") or None,
        lat=point.lat if point else None,
        lon=point.lon if point else None,
        country=country.upper() if len(country) == 2 else None,
    )
