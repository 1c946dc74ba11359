"""Grounding Han names. An address such as 广东省深圳市 is one mention, of its last and innermost place."""

import re
from dataclasses import replace
from itertools import pairwise

from spatialkg.extract.annotation import Annotation, Form, Link, LinkType, Place, Span
from spatialkg.extract.grounding import Disambiguator
from spatialkg.extract.links import containers
from spatialkg.extract.mandarin.han_names import NOUNS, HanNames, generic_ending
from spatialkg.extract.mandarin.script import simplified
from spatialkg.gazetteer import Gazetteer
from spatialkg.reason import rcc

__all__ = ["ground", "split_address"]

_DIVISION = re.compile(".+[省州市县区郡府]")
_LONGEST_ADDRESS = 60
_CONFIDENCE = 0.8
_LIKELY = 0.5


def split_address(span: Span, names: HanNames) -> list[Span]:
    """The names in a mention, outermost first. All but the last are in the gazetteer."""
    parts = []
    while len(span.text) <= _LONGEST_ADDRESS and not names.listed_as(span.text):
        cuts = range(len(span.text) - 2, 1, -1)
        if not (cut := next((at for at in cuts if _leads(span.text[:at], span.text[at:], names)), 0)):
            break
        parts.append(Span(span.start, span.start + cut, span.text[:cut]))
        span = Span(span.start + cut, span.end, span.text[cut:])
    return [*parts, span]


def _leads(outer: str, rest: str, names: HanNames) -> bool:
    """Whether ``outer`` says where ``rest`` is. It does not in 南京东路, a road in Shanghai."""
    plain = simplified(rest)
    if plain in NOUNS or plain == generic_ending(plain) or not (container := names.best_known(outer)):
        return False
    return (
        container.type == "COUNTRY"
        or bool(_DIVISION.fullmatch(simplified(outer)))
        or names.has_in(rest, outer)
    )


def ground(
    annotation: Annotation, names: HanNames, disambiguator: Disambiguator, *, extend: bool
) -> Annotation:
    """``annotation`` with its named places grounded.

    Where the gazetteer lacks an address's last place, or has it elsewhere, and ``extend`` allows it,
    the outer part is added as a further place with an IN link, so that what the text says is kept.
    """
    places = annotation.places
    asked, outers, asserted = list(places), dict[int, int](), containers(annotation)
    for index, place in enumerate(places):
        if place.form is Form.NAM and place.gazref is None and place.lat is None:
            *leading, last = split_address(place.span, names)
            asked[index] = replace(place, span=last)
            if leading:
                outers[index] = len(asked) + len(leading) - 1
                asserted += pairwise([index, *range(outers[index], len(asked) - 1, -1)])
                asked += map(Place, leading)
    spelt = [
        replace(one, span=replace(one.span, text=names.listed_as(one.span.text) or one.span.text))
        for one in asked
    ]
    grounded = disambiguator.ground(annotation.document, spelt, asserted)
    found = [replace(one, span=place.span) for one, place in zip(grounded, places, strict=False)]
    links = list(annotation.links)
    for index, outer in outers.items():
        if extend and _says_more(disambiguator.gazetteer, grounded[index], grounded[outer]):
            span = Span.of(annotation.document.text, places[index].span.start, asked[outer].span.end)
            links.append(Link(index, len(found), LinkType.IN, confidence=_CONFIDENCE))
            found.append(replace(grounded[outer], span=span))
    return replace(annotation, places=tuple(found), links=tuple(links))


def _says_more(gazetteer: Gazetteer, inner: Place, outer: Place) -> bool:
    """Whether a link between the parts of an address would add to their groundings."""
    held, holder = (gazetteer.entry(place.gazref) if place.gazref else None for place in (inner, outer))
    if holder is None:
        return False
    if held is None:
        return inner.confidence is None or inner.confidence > _LIKELY
    return rcc.entails(gazetteer.label(held, holder), rcc.DISCRETE)
