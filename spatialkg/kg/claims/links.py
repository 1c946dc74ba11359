"""What an annotation's links say, in the light of their wording. The graph and ``verify`` share this."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from spatialkg.extract.annotation import Annotation, Form, Link, LinkType, Place, RLink, Span
from spatialkg.extract.lang.en import table
from spatialkg.extract.lang.en.relations import SENSES, RelationSense, senses_in
from spatialkg.extract.measures import POINTS
from spatialkg.gazetteer import Gazetteer
from spatialkg.kg.claims.borders import periods_held
from spatialkg.kg.claims.link_times import LinkTimes

__all__ = ["Links", "WordedLink"]

_CUES = {name: re.compile(pattern, re.IGNORECASE) for name, pattern in table("claims").items()}
_LOCAL_TYPES = frozenset({"PPL", "PPLA", "PPLC", "FAC", "ROAD", "WATER", "MTN", "MTS", "VEHICLE"})
_PLACING = (LinkType.IN, LinkType.PO)
_SURE, _SURE_OF_AN_ADDRESS = 0.7, 0.55
"""A link of less confidence that contradicts something is more likely misread than the writer's mistake."""
_PLAIN = re.compile(r"(?:\s+(?!and\b)[^\s,;()—–]+){1,8}\s+")
_LONGEST_WORDING = 200
"""Only so many characters before the later of two mentions are searched for their relation's wording."""


@dataclass(frozen=True, slots=True)
class WordedLink:
    """A link that a text asserts or denies."""

    name: str
    """Unique in its document."""
    link: Link
    denied: bool
    sense: RelationSense | None
    """The lexicon's reading of its words, if they are listed for a link of its type."""
    spread: bool
    """Whether the source is said to be in several places at once: "in Wyoming and Montana"."""
    former: bool
    """Whether it may tell of other borders than today's."""
    capital: bool
    """Whether the source is said to be the target's capital."""


class Links:
    """The links of an annotation. ``described`` maps a noun to the name that it describes."""

    def __init__(self, annotation: Annotation, gazetteer: Gazetteer) -> None:
        self._annotation, self._places = annotation, annotation.places
        self._gazetteer, self._times = gazetteer, LinkTimes(annotation)
        names: defaultdict[int, set[int]] = defaultdict(set)
        for link in annotation.links:
            for noun, name in ((link.source, link.target), (link.target, link.source)):
                if link.type is LinkType.EQ and _describes(self._places[noun], self._places[name]):
                    names[noun].add(name)
        self.described = {noun: min(found) for noun, found in names.items() if len(found) == 1}
        self._descriptions = {frozenset((noun, name)) for noun, found in names.items() for name in found}

    def __iter__(self) -> Iterator[WordedLink]:
        """All but descriptions, the alternatives of an "or", and the weaker of two opposite readings."""
        spread, void = self._listed("conjunction"), self._listed("disjunction") | self._reversed()
        for index, link in enumerate(self._annotation.links):
            if link not in void and frozenset((link.source, link.target)) not in self._descriptions:
                yield self._worded(f"link-{index}", link, denied=False, spread=link in spread)
        for index, link in enumerate(self._annotation.denied_links):
            yield self._worded(f"denial-{index}", link, denied=True, spread=False)

    def sense(self, link: Link | RLink) -> RelationSense | None:
        """The sense of the last wording between a link's ends, if that is of the link's type."""
        if isinstance(link, RLink) and self._is_on_border(self._places[link.source].span):
            return SENSES["on_border"]
        last = senses_in(self._between(link.source, link.target))[-1:]
        return next((each for each in last if each.link is getattr(link, "type", None)), None)

    def is_doubtful(self, link: Link | RLink) -> bool:
        """Whether a link may well be misread: it is unsure or of a risky kind, and no plain "A is in B"."""
        words = self._between(link.source, link.target)
        if _CUES["double_negation"].search(words) or _CUES["share_of"].fullmatch(words):
            return True
        source, target = self._places[link.source], self._places[link.target]
        if isinstance(link, Link) and link.type is LinkType.IN and _may_be_a_branch(source, target):
            return True
        if source.span.overlaps(target.span):  # A site need not be in the town that it is named after.
            return True
        if _is_a_town(target) and _CUES["metropolitan"].search(target.span.text):
            return True
        if self._may_be_a_name(source) or self._may_be_a_name(target):
            return True
        if self._has_stray_signal(link) if isinstance(link, RLink) else self._is_stray_alias(link):
            return True
        if isinstance(link, RLink) and self._locates_a_landmark(link):
            return True
        if self._names_a_border(link, words):
            return False
        if _PLAIN.fullmatch(words) and (_CUES["present"].search(words) or self.sense(link)):
            return False
        addressed = words == ", " and target.type in ("CIVIL", "COUNTRY") and source.span < target.span
        if addressed and self._goes_on_as_a_list(link.target):
            return True
        least = _SURE_OF_AN_ADDRESS if addressed else _SURE
        return link.confidence < least or (isinstance(link, Link) and self._is_risky(link))

    def is_ranking(self, link: Link) -> bool:
        """Whether the source is ranked among the places in the target: "is the wettest city in"."""
        return link.type is LinkType.IN and bool(
            _CUES["superlative"].search(self._between(link.source, link.target))
        )

    def _may_be_a_name(self, place: Place) -> bool:
        """Whether a capitalised compass word and a town may be the name of another place: "North Gower"."""
        local = place.type in _LOCAL_TYPES or place.county is not None
        if place.mod not in POINTS or not local:
            return False
        before = self._annotation.document.text[max(0, place.span.start - 20) : place.span.start].split()
        return bool(before) and before[-1].istitle()

    def _goes_on_as_a_list(self, container: int) -> bool:
        """Whether a bare name is joined on to an address, which may be none: "Riga, Germany, and Paris"."""
        item = container + 1
        if item == len(self._places) or not _CUES["last_item"].fullmatch(self._between(container, item)):
            return False
        has_address = item + 1 < len(self._places) and self._between(item, item + 1) == ", "
        return self._places[item].form is Form.NAM and not has_address

    def _has_stray_signal(self, link: RLink) -> bool:
        """Whether another name stands between a measure and the place that it is taken to be from."""
        reference = self._places[link.source].span
        starts = (self._annotation.signals[index].span.start for index in link.signals)
        first = min(starts, default=reference.start)
        names = self._name_starts
        return bisect_left(names, reference.start) > bisect_left(names, first) and not link.near

    def _names_a_border(self, link: Link | RLink, words: str) -> bool:
        """Whether the ends are those of "the border between A and B" or of "A's border with B"."""
        if not (isinstance(link, Link) and link.type is LinkType.EC):
            return False
        start = min(self._places[end].span.start for end in (link.source, link.target))
        between = _CUES["border_between"].search(self._annotation.document.text, max(0, start - 40), start)
        return bool(_CUES["border_with"].fullmatch(words) or (between and words in (" and ", " and the ")))

    def _is_stray_alias(self, link: Link) -> bool:
        """Whether one name is given for another from which a third parts it, or for a part of a place."""
        first, second = sorted(
            (self._places[link.source], self._places[link.target]), key=lambda each: each.span
        )
        if link.type is not LinkType.EQ or Form.NOM in (first.form, second.form):
            return False
        names = self._name_starts
        return bool(first.mod) or bisect_left(names, second.span.start) > bisect_left(names, first.span.end)

    def _locates_a_landmark(self, link: RLink) -> bool:
        """Whether what is located is its own reference, or the mention from which another place is."""
        reference, located = self._places[link.source], self._places[link.target]
        itself = located.gazref is not None and located.gazref == reference.gazref
        return itself or (
            link.target in self._landmarks
            and not _CUES["relative"].match(self._between(link.source, link.target))
        )

    @cached_property
    def _landmarks(self) -> set[int]:
        """The mentions from which a later or earlier place is measured."""
        references = {link.source for link in self._annotation.rlinks if link.distance_m}
        return references | {self.described[each] for each in references & self.described.keys()}

    @cached_property
    def _name_starts(self) -> list[int]:
        return sorted(
            each.span.start for each in self._places if each.form is Form.NAM and not each.adjectival
        )

    def _is_risky(self, link: Link) -> bool:
        """An apposition, one country in another, or a noun that is guessed to take up an earlier place."""
        source, target = self._places[link.source], self._places[link.target]
        if link.type is LinkType.EQ:
            return self.sense(link) is None
        if link.type is LinkType.IN and source.type == target.type == "COUNTRY":
            return True
        if source.form is Form.NAM or source.antecedent is None or link.source in self.described:
            return False
        return not self._annotation.quote(source.span).contains(self._places[source.antecedent].span)

    def _worded(self, name: str, link: Link, *, denied: bool, spread: bool) -> WordedLink:
        sense = self.sense(link)
        spread |= link.type is LinkType.IN and bool(
            _CUES["portion"].search(self._between(link.source, link.target))
        )
        return WordedLink(
            name, link, denied, sense, spread, self._is_former(link, sense), self._is_capital(link)
        )

    def _between(self, one: int, other: int) -> str:
        first, second = sorted((self._places[one].span, self._places[other].span))
        return self._annotation.document.text[max(first.end, second.start - _LONGEST_WORDING) : second.start]

    def _listed(self, cue: str) -> set[Link]:
        """The links from one mention into containers that follow it, and that a conjunction joins."""
        containers: defaultdict[int, list[Link]] = defaultdict(list)
        for link in self._annotation.links:
            if link.type in _PLACING and self._places[link.target].span > self._places[link.source].span:
                containers[link.source].append(link)
        listed: set[Link] = set()
        for source, links in containers.items():
            links.sort(key=lambda link: self._places[link.target].span)
            several = cue == "conjunction" and len(links) > 1 and _is_plural(self._places[source])
            if several or any(
                _CUES[cue].search(self._between(a.target, b.target)) for a, b in pairwise(links)
            ):
                listed.update(links)
        return listed

    def _reversed(self) -> set[Link]:
        """Two mentions cannot be said to hold each other. These are the links that lose."""
        inside = {
            (link.source, link.target): link for link in self._annotation.links if link.type is LinkType.IN
        }
        return {
            link
            for (a, b), link in inside.items()
            if (b, a) in inside and (link.confidence, b) < (inside[b, a].confidence, a)
        }

    def _is_on_border(self, reference: Span) -> bool:
        text = self._annotation.document.text
        before = _CUES["on_the"].search(text, max(0, reference.start - 20), reference.start)
        return bool(before and _CUES["border"].match(text, reference.end))

    def _is_capital(self, link: Link) -> bool:
        forward = self._places[link.source].span < self._places[link.target].span
        cue = _CUES["capital_of" if forward else "its_capital"]
        return link.type is LinkType.IN and bool(cue.search(self._between(link.source, link.target)))

    def _is_former(self, link: Link, sense: RelationSense | None) -> bool:
        source, target = self._places[link.source], self._places[link.target]
        if link.type is LinkType.EQ:
            # "A (B)" and "A (now B)" give another name, or what became of a place: never two places as one.
            return sense is None and None not in (source.gazref, target.gazref)
        if link.type is not LinkType.IN or target.type in _LOCAL_TYPES:
            return False
        if self._is_superseded(link.target):
            return True
        words = self._between(link.source, link.target)
        if source.gazref is None:
            return False
        redrawn = target.type == "CIVIL" and source.country == target.country and _CUES["once"].search(words)
        if redrawn or _CUES["former_state"].search(target.span.text):
            return not _CUES["present"].search(words)
        holder = target.country if target.type == "COUNTRY" and target.country != source.country else None
        place = self._gazetteer.entry(source.gazref) if holder else None
        held = periods_held(self._gazetteer, place, holder) if place and holder else []
        return bool(held) and any(one.overlaps(told) for told in self._times.of(link, words) for one in held)

    def _is_superseded(self, container: int) -> bool:
        """Whether the text marks a container as former, or says what the place's container is now."""
        text, span = self._annotation.document.text, self._places[container].span
        if _CUES["former"].search(text, max(0, span.start - 40), span.start):
            return True
        return bool(_CUES["renamed"].match(text, span.end))


def _describes(noun: Place, name: Place) -> bool:
    unnamed = noun.gazref == name.gazref if noun.gazref else noun.name is None
    return noun.form is Form.NOM and name.form is Form.NAM and unnamed


def _is_plural(place: Place) -> bool:
    return (
        place.form is Form.NOM
        and place.span.text.endswith("s")
        and not place.span.text.endswith(("ss", "us"))
    )


def _is_a_town(place: Place) -> bool:
    return (place.type or "").startswith("PPL")


def _may_be_a_branch(site: Place, town: Place) -> bool:
    """A listed university or airport has one position, and may have a campus elsewhere in its state."""
    listed = site.type == "FAC" and site.gazref is not None and _is_a_town(town)
    return listed and (site.country, site.state) == (town.country, town.state)
