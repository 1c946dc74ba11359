"""The relations that prepositions and verbs state: a pattern's match, joined to what it is said of."""

from collections.abc import Iterator
from dataclasses import replace

from spatialkg.extract.annotation import LinkType, Signal, SignalType
from spatialkg.extract.links.assertion import exists, is_asserted, is_past, is_unreal
from spatialkg.extract.links.atlas import Atlas, Fit
from spatialkg.extract.links.attachment import Attachment, attach, neighbour, scene
from spatialkg.extract.links.enumeration import listed_with, side_of
from spatialkg.extract.links.lexicon import WORDS
from spatialkg.extract.links.patterns import Lattice, Match, Rule
from spatialkg.extract.links.phrases import Phrase, Phrases, Sort
from spatialkg.extract.links.relation import Offset, Relation
from spatialkg.extract.links.signals import link_signals, rlink_signals
from spatialkg.extract.syntax import Word

__all__ = ["Predications"]

_INDIRECT = 0.85
"""The confidence that is left after one more step of interpretation."""
_NEAR_M = 20_000
_AT_COORDINATES = Rule(0.95, LinkType.EQ)


class Predications:
    """Applies the patterns to a sentence, from left to right. ``topic`` is the place that "it" means."""

    def __init__(self, text: str, phrases: Phrases, atlas: Atlas, topic: Phrase | None) -> None:
        self._text, self._phrases, self._atlas, self._topic = text, phrases, atlas, topic
        self._references: set[Phrase] = set()

    def __iter__(self) -> Iterator[Relation]:
        lattice = Lattice(self._text, self._phrases)
        for ground in self._phrases:
            match = None if ground.qualifies else lattice.match(ground, self._atlas.sort(ground))
            if match and match.rule.confidence and not self._is_withdrawn(match):
                if ground.sort is Sort.COORDINATES and match.rule.link is LinkType.IN:
                    match = replace(match, rule=_AT_COORDINATES)
                for attachment in list(self._attachments(match)):
                    if not (attachment.past and match.rule.present):
                        yield from self._relations(match, attachment)

    def _is_withdrawn(self, match: Match) -> bool:
        phrases, ground, before = self._phrases, match.ground, self._phrases.text(match.first - 1)
        if before in WORDS["negators"]:
            return True
        if match.rule.link is LinkType.EQ:
            # "Beirut, known as the Paris of the East" is not Paris.
            unknown = phrases.text(ground.first) == "the" and self._atlas.best(ground) is None
            likened = phrases.text(ground.end) == "of" or (unknown and " of " in ground.span.text)
            return likened or not ground.named
        vague = ground.plural and not ground.stands_for and phrases.text(ground.first) != "the"
        return vague or before in WORDS["unreal"] or is_unreal(phrases.sentence, ground.head)

    def _attachments(self, match: Match) -> Iterator[Attachment]:
        """The readings of what the match is said of: the tree's first, then those of word order."""
        phrases, sentence = self._phrases, self._phrases.sentence
        top = sentence.head_of(match.first, match.end)
        if match.figure:
            clause = bool(sentence.children(top, "nsubj"))
            if is_asserted(sentence, top) if clause else exists(sentence, top):
                yield Attachment((match.figure,), stated=True, past=clause and is_past(sentence, top))
            return
        beside = neighbour(phrases, match.first)
        found = self._by_tree(match, top, adjacent=beside is not None)
        inside = match.rule.link is LinkType.IN and not match.rule.inverse
        if found:
            yield found
        elif inside and not match.ground.plural:
            yield from scene(phrases, top)
        finite = top.upos == "VERB" and top.xpos not in ("VBN", "VBG")
        if not beside or finite or top.relation in ("conj", "nsubj") or (found and not found.figures):
            return
        if inside:
            yield from self._nested(match, beside, rival=found is not None)
        elif not found:
            yield beside

    def _by_tree(self, match: Match, top: Word, adjacent: bool) -> Attachment | None:
        matched = range(match.first, match.end)
        found = attach(self._phrases, top, matched, self._topic)
        if found is None or any(self._phrases.at(index) in found.figures for index in matched):
            return None
        before = self._phrases.sentence.words[max(match.first - 1, 0)]
        if (
            found.stated
            or adjacent
            or before.upos not in ("NOUN", "PROPN", "NUM")
            or before.index == top.head
        ):
            return found
        # In "Spain and its allies in Africa" the nearer noun is the likelier head.
        needs = Fit.CONFIRMED if all(figure.named for figure in found.figures) else found.needs
        return replace(found, confidence=found.confidence * _INDIRECT, needs=needs)

    def _nested(self, match: Match, beside: Attachment, rival: bool) -> Iterator[Attachment]:
        """Each "in" of a row holds the place before it, those listed with it, and what that one locates."""
        phrases, place = self._phrases, beside.figures[0]
        head = place.name.chain()[0]
        if head in self._references and head.locates:
            yield Attachment((head.locates,), _INDIRECT, Fit.UNKNOWN)
            # In "a village north of Yei, in Uganda" it may be only the village that is there.
            if phrases.text(match.first - 1) == ",":
                beside = replace(beside, needs=Fit.CONFIRMED)
        if place.name.proper or not rival:
            yield beside
        for other in phrases.earlier_conjuncts(head):
            alike = other.sort is head.sort is not Sort.UNKNOWN
            yield Attachment((other,), _INDIRECT, Fit.UNKNOWN if alike else Fit.CONFIRMED)

    def _relations(self, match: Match, attachment: Attachment) -> Iterator[Relation]:
        rule, text, phrases = match.rule, self._text, self._phrases
        single = match.figure or rule.link is LinkType.EQ
        grounds = [match.ground] if single else listed_with(phrases, self._atlas, match.ground)
        confidence, needs = rule.confidence * attachment.confidence, max(rule.needs, attachment.needs)
        for candidate, ground in ((one, other) for one in attachment.figures for other in grounds):
            figure = self._figure(candidate, ground, match, attachment.stated)
            if figure is None or figure.name is ground.name:
                continue
            ends = (ground, figure) if rule.inverse else (figure, ground)
            if link := self._link(rule, figure, grounds, attachment.stated):
                weight = confidence if link is rule.link else confidence * _INDIRECT
                yield Relation(*ends, link, weight, needs, link_signals(text, phrases, match))
            # Alone, "Uganda borders Kenya to the west" is written of either one.
            oriented = len(grounds) > 1 or phrases.text(match.ground.first - 1) == "by"
            if rule.link is LinkType.EC and oriented and (side := side_of(text, phrases, ground)):
                signals = (Signal(side.span, SignalType.DIRECTION),)
                yield Relation(ground, figure, Offset(side.point), confidence * _INDIRECT, signals=signals)
            elif rule.link in (None, LinkType.DC) and (offset := _offset(match)):
                self._references |= {ground, ground.name}
                yield Relation(*ends, offset, confidence, signals=rlink_signals(text, phrases, match))
            if not rule.inverse and rule.link in (None, LinkType.IN, LinkType.DC):
                ground.locates = ground.name.locates = figure

    def _link(self, rule: Rule, figure: Phrase, grounds: list[Phrase], stated: bool) -> LinkType | None:
        """What is "in Kenya and Tanzania" is in neither, while what is "in Kenya and Africa" is in both."""
        names = [name for ground in grounds for name in ground.stands_for or [ground]]
        if rule.link is not LinkType.IN or rule.inverse or len(names) == 1:
            return rule.link
        if self._atlas.level(names[0]) != self._atlas.level(names[1]):
            return LinkType.IN if stated else None
        spread = stated or figure.stands_for or figure.sort in (Sort.LAND, Sort.WATER)
        return LinkType.PO if spread and not figure.plural else None

    def _figure(self, candidate: Phrase, ground: Phrase, match: Match, stated: bool) -> Phrase | None:
        """The place meant by words that follow "Bangor, Maine" or "a village in Kenya"."""
        atlas, chain, rule = self._atlas, candidate.chain(), match.rule
        if rule.link is LinkType.EC or rule.inverse:
            return next((one for one in chain if atlas.level(one) == atlas.level(ground.name)), chain[0])
        if rule.link is LinkType.IN:
            return candidate if atlas.fit(candidate, ground.name) is Fit.CONFIRMED else chain[0]
        if rule.link is LinkType.EQ and ground.sort is not Sort.COORDINATES:
            return next((one for one in chain if atlas.sameness(one, ground) is Fit.CONFIRMED), chain[0])
        figure, seen = chain[0], set()
        while not stated and figure.locates and figure not in seen:
            if not self._is_extensive(figure) and figure not in self._references:
                break
            seen.add(figure)
            figure = figure.locates.chain()[0]
        # In "It crashed in Kenya, 50 km north of Nairobi" the distance is the crash's.
        setting = figure.preposition and atlas.sort(figure) is not Sort.LAND
        # "On Highway 108 east of Pelican Rapids" names a stretch of the road.
        stretch = rule.near or (match.heading and not match.distance)
        extensive = self._is_extensive(figure) or (figure.sort is Sort.ROAD and figure.proper and not stretch)
        return None if setting and extensive and rule.link is not LinkType.PO and not stated else figure

    def _is_extensive(self, place: Phrase) -> bool:
        return self._atlas.is_territory(place) or self._atlas.sort(place) is Sort.DIVISION


def _offset(match: Match) -> Offset | None:
    rule, distance = match.rule, match.distance
    direction = rule.direction or (match.heading.point if match.heading and not rule.undirected else None)
    metres = distance.metres if distance else None
    # "A few miles from" is only near; "hundreds of miles from" is nothing that an RLINK can hold.
    near = rule.near or bool(distance and metres is None and distance.high_m <= _NEAR_M)
    return Offset(direction, metres, near) if direction or near or metres is not None else None
