"""The stages that read Mandarin."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

from spatialkg.extract.annotation import Annotation, Document, Form, Link, Place, RLink, Span
from spatialkg.extract.classifiers.crf import CRF
from spatialkg.extract.classifiers.place_tagger import find_places
from spatialkg.extract.coordinates import find_coordinates
from spatialkg.extract.draft import Draft, Mentions, Stage, merged
from spatialkg.extract.grounding import Disambiguator
from spatialkg.extract.mandarin import MANDARIN_CRF
from spatialkg.extract.mandarin.addresses import ground, split_address
from spatialkg.extract.mandarin.characters import CharacterUnits
from spatialkg.extract.mandarin.han_names import NOUNS, WORDS, type_of_ending
from spatialkg.extract.mandarin.links import find_links
from spatialkg.extract.mandarin.script import simplified, split_sentences
from spatialkg.extract.stages import corefer, position

__all__ = ["stages"]

_NOUN = re.compile("|".join(sorted(NOUNS, key=lambda noun: (-len(noun), noun))))
_PART = re.compile(f"的?({'|'.join(WORDS['points'])}|中)部")


@cache
def _load() -> CRF:
    return CRF.load(MANDARIN_CRF)


def stages(disambiguator: Disambiguator) -> dict[str, Stage]:
    """The stages in order, by name."""
    reader = _Reader(disambiguator)
    return {
        "places": reader.places,
        "links": reader.links,
        "grounding": reader.grounding,
        "coreference": lambda draft: corefer(replace(draft, sentences=())),  # Its trees are not English.
        "positions": position,
    }


class _Reader:
    """Reads with the shipped character CRF."""

    def __init__(self, disambiguator: Disambiguator) -> None:
        self._disambiguator = disambiguator
        self.characters = CharacterUnits(disambiguator.gazetteer)

    def places(self, draft: Draft) -> Draft:
        """Assign ``sentences``, and ``places``: those that are given, or else marked, or else its own."""
        document, places = draft.document, draft.given.places
        draft = draft.annotated(sentences=tuple(split_sentences(document)))
        if not places:
            mentions = draft.marked or self._find(document)
            names = merged(find_coordinates(document.text), mentions.places)
            # A common noun is marked only where the text says where it is, or locates something by it.
            nouns = () if Form.NOM in mentions.forms else self._linked_nouns(draft.annotation, names)
            places = tuple(merged(names, nouns))
        return draft.annotated(places=places)

    def links(self, draft: Draft) -> Draft:
        """Assign ``links``, ``rlinks`` and ``signals``."""
        return replace(draft, annotation=self._linked(draft.annotation, draft.annotation.places))

    def grounding(self, draft: Draft) -> Draft:
        """Give ``places`` their gazetteer entries."""
        names, extend = self.characters.names, not draft.given.places
        return replace(draft, annotation=ground(draft.annotation, names, self._disambiguator, extend=extend))

    def _find(self, document: Document) -> Mentions:
        """Letters tell the CRF little, so a name in them stands only if the gazetteer has it."""
        found, lookup = find_places(_load(), self.characters, document), self._disambiguator.gazetteer.lookup
        places = (one for one in found.places if not one.span.text.isascii() or lookup(one.span.text))
        return replace(found, places=tuple(places))

    def _linked(self, annotation: Annotation, places: Sequence[Place]) -> Annotation:
        described = tuple(_described(place, annotation.document.text) for place in places)
        return find_links(replace(annotation, places=described), self._could_hold)

    def _linked_nouns(self, annotation: Annotation, names: Sequence[Place]) -> Iterator[Place]:
        text = annotation.document.text
        nouns = (Place(Span.of(text, *noun.span()), Form.NOM) for noun in _NOUN.finditer(simplified(text)))
        trial = self._linked(annotation, merged(names, nouns))
        links: list[Link | RLink] = [*trial.links, *trial.rlinks]
        ends = {end for link in links for end in (link.source, link.target)}
        return (place for index, place in enumerate(trial.places) if index in ends and place.form is Form.NOM)

    def _could_hold(self, outer: Place, inner: Place) -> bool:
        names = self.characters.names
        holder, held = split_address(outer.span, names)[-1].text, split_address(inner.span, names)[0].text
        if names.listed_as(held):
            return names.has_in(held, holder)
        return bool(inner.type and names.listed_as(holder))


def _described(place: Place, text: str) -> Place:
    """``place`` with the type that its own words suggest, and the ``mod`` of "X北部"."""
    plain = simplified(place.span.text)
    part = _PART.match(simplified(text[place.span.end : place.span.end + 4]))
    return replace(
        place,
        type=place.type or (NOUNS.get(plain) if place.form is Form.NOM else type_of_ending(plain)),
        mod=place.mod or (WORDS["points"].get(part[1], "CENTRAL") if part else None),
    )
