"""The relations that prepositions and verbs state: a pattern's match, joined to what it is said of."""

import re
from collections.abc import Iterator
from dataclasses import replace

from spatialkg.extract.annotation import LinkType, Signal, SignalType, Span
from spatialkg.extract.links.assertion import exists, is_asserted, is_past, is_unreal
from spatialkg.extract.links.atlas import Atlas, Fit
from spatialkg.extract.links.attachment import Attachment, attach, neighbour
from spatialkg.extract.links.patterns import Lattice, Match, Rule
from spatialkg.extract.links.phrases import WORDS, Phrase, Phrases, Sort
from spatialkg.extract.links.relation import Offset, Relation
from spatialkg.extract.measures import find_headings

__all__ = ["Predications"]

_SIDE = r"(?:to|on|in) (?:the|its) (?:(?:north|south|east|west)\w* |- |and (?=north|south|east|west))+"
_SEPARATOR = re.compile(rf"(?:, )?(?:{_SIDE})?(?:, )?(?P<conjunction>(?:and|or|&|as well as) )?(?:(?:{_SIDE})?by )?")
_SIDE_AFTER = re.compile(rf"(?:, )?{_SIDE}(?!by |of |from )")
_LONGEST_SEPARATOR = 14
_SHARED = 0.85
_AT_COORDINATES = Rule(0.95, LinkType.EQ)


class Predications:
    """Applies the patterns to one sentence, from left to right."""

    def __init__(self, text: str, phrases: Phrases, atlas: Atlas, topic: Phrase | None) -> None:
        self._text, self._phrases, self._atlas, self._topic = text, phrases, atlas, topic
        self._offset_grounds: set[Phrase] = set()

    def __iter__(self) -> Iterator[Relation]:
        lattice = Lattice(self._text, self._phrases)
        for ground in self._phrases:
            match = None if ground.qualifies else lattice.match(ground, self._atlas.sort(ground))
            if match and match.rule.confidence and not self._is_withdrawn(match, ground):
                if ground.sort is Sort.COORDINATES and match.rule.link is LinkType.IN:
                    match = replace(match, rule=_AT_COORDINATES)
                if attachment := self._attachment(match, ground):
                    yield from self._relations(match, attachment, ground)

    def _is_withdrawn(self, match: Match, ground: Phrase) -> bool:
        before = self._phrases.text(match.first - 1)
        if match.rule.link is LinkType.EQ:
            # "Beirut, known as the Paris of the East" is not Paris.
            return not ground.named or before in WORDS["negators"] or self._phrases.text(ground.end) == "of"
        displaced = before in WORDS["negators"] or before in WORDS["unreal"]
        return displaced or is_unreal(self._phrases.sentence, ground.head)

    def _attachment(self, match: Match, ground: Phrase) -> Attachment | None:
        phrases, sentence = self._phrases, self._phrases.sentence
        matched = range(match.first, match.end)
        top = sentence.head_of(match.first, match.end)
        if match.figure:
            clause = bool(sentence.children(top, "nsubj"))
            true = is_asserted(sentence, top) if clause else exists(sentence, top) or match.rule.link is LinkType.EQ
            return Attachment((match.figure,), stated=True, past=clause and is_past(sentence, top)) if true else None
        found, beside = attach(phrases, top, matched, self._topic), neighbour(phrases, match.first)
        if found and found.figures and any(figure.start in matched for figure in found.figures):
            found = None
        if beside and (found is None or found.figures) and match.rule.link is LinkType.IN and not match.rule.inverse:
            fit = self._atlas.fit(beside.figures[0].name, ground.name)
            if fit is Fit.CONFIRMED and top.relation != "conj":
                return replace(beside, confidence=1.0, figures=(*beside.figures, *self._others(found, beside)))
        if found is None and beside and (top.upos != "VERB" or top.xpos in ("VBN", "VBG")):
            return beside if top.relation not in ("conj", "nsubj") else None
        return found

    def _others(self, found: Attachment | None, beside: Attachment) -> Iterator[Phrase]:
        """The tree's choice, unless it is already in the neighbour."""
        held = beside.figures[0]
        for figure in found.figures if found else ():
            if figure is not held and (held.locates is not figure or held in self._offset_grounds):
                if self._atlas.fit(figure.name, held.name) is not Fit.TOO_BIG and figure.name is not held.name:
                    yield figure

    def _relations(self, match: Match, attachment: Attachment, ground: Phrase) -> Iterator[Relation]:
        rule = match.rule
        grounds = [ground] if match.figure or rule.link is LinkType.EQ else self._listed(ground)
        if attachment.past and rule.present:
            return
        confidence, needs = rule.confidence * attachment.confidence, max(rule.needs, attachment.needs)
        for figure in attachment.figures:
            for one in grounds:
                located = self._located(figure, one, match, attachment)
                if located is None or located.name is one.name:
                    continue
                ends = (one, located) if rule.inverse else (located, one)
                if link := self._link(rule, located, grounds, attachment):
                    shared = _SHARED if link is not rule.link else 1.0
                    yield Relation(*ends, link, confidence * shared, needs, self._signals(match, ground))
                if rule.link is LinkType.EC:
                    yield from self._side(located, one, confidence)
                elif offset := _offset(match):
                    self._offset_grounds.add(one)
                    yield Relation(*ends, offset, confidence, signals=self._measures(match, ground))
                if not rule.inverse and rule.link in (LinkType.IN, LinkType.DC, None):
                    one.locates = one.name.locates = located

    def _listed(self, ground: Phrase) -> list[Phrase]:
        """``ground`` and the places listed after it; none if they are alternatives."""
        phrases, members, closed = self._phrases, [ground], 1
        end = ground.end
        for other in phrases:
            if other.start < end or other.modifies or other.adjectival:
                continue
            if other.qualifies or any(other in member.stands_for for member in members):
                end = other.end
                continue
            gap = "".join(word + " " for word in phrases.texts[end : other.first])
            separator = other.first - end <= _LONGEST_SEPARATOR and gap and _SEPARATOR.fullmatch(gap)
            if not separator or not self._is_parallel(ground, other):
                break
            members.append(other)
            end = other.end
            if separator["conjunction"] == "or ":
                return []
            closed = len(members) if separator["conjunction"] else closed
        return members[:closed]

    def _is_parallel(self, ground: Phrase, other: Phrase) -> bool:
        """Whether ``other`` continues the list, unlike "a school" in "a clinic in Yei and a school in Wau"."""
        sentence = self._phrases.sentence
        if other.head.relation == "nsubj" or sentence.children(other.head, "cop"):
            return False
        parent = sentence.parent(other.head)
        if other.head.relation == "conj" and parent and parent.index < ground.first:
            return other.name.named and self._atlas.level(other.name) == self._atlas.level(ground.name)
        located = self._phrases.text(other.end) in ("in", "near") and self._phrases.at(ground.first - 2)
        return other.name.named == ground.name.named and not located

    def _link(self, rule: Rule, figure: Phrase, grounds: list[Phrase], attachment: Attachment) -> LinkType | None:
        """What is "in Kenya and Tanzania" is in neither, unless one of them holds the other."""
        if rule.link is not LinkType.IN or rule.inverse:
            return rule.link
        names = [name for ground in grounds for name in ground.stands_for or [ground]]
        if len(names) == 1:
            return LinkType.IN
        if self._atlas.level(names[0]) != self._atlas.level(names[1]) and attachment.stated:
            return LinkType.IN if self._atlas.fit(names[0], names[1]) is Fit.CONFIRMED else LinkType.PO
        spread = attachment.stated or figure.stands_for or figure.sort in (Sort.LAND, Sort.WATER)
        return LinkType.PO if spread and not figure.plural else None

    def _located(self, figure: Phrase, ground: Phrase, match: Match, attachment: Attachment) -> Phrase | None:
        """The place meant where the words follow "Bangor, Maine" or "a village in Kenya"."""
        atlas, link, chain = self._atlas, match.rule.link, figure.chain()
        if link is LinkType.EC or match.rule.inverse:
            return next((one for one in chain if atlas.level(one) == atlas.level(ground.name)), chain[0])
        if link is LinkType.IN and ground.sort is not Sort.COORDINATES:
            holds = len(chain) > 1 and atlas.fit(figure, ground.name) is not Fit.CONFIRMED
            return chain[0] if holds else figure
        if link is LinkType.EQ and ground.sort is not Sort.COORDINATES:
            return next((one for one in chain if atlas.sameness(one, ground) is Fit.CONFIRMED), chain[0])
        figure = chain[0]
        if attachment.stated:
            return figure
        for _ in self._phrases:
            if not figure.locates or not (atlas.is_territory(figure) or figure in self._offset_grounds):
                break
            figure = figure.locates.chain()[0]
        # In "It crashed in Kenya, 50 km north of Nairobi" the distance is the crash's.
        sited = self._phrases.preposition(figure.head) and atlas.sort(figure) in (Sort.DIVISION, Sort.COUNTRY)
        return None if sited and atlas.is_territory(figure) and link is not LinkType.PO else figure

    def _side(self, figure: Phrase, ground: Phrase, confidence: float) -> Iterator[Relation]:
        """Reads the direction in "borders Chad to the west" and "is bordered to the west by Chad"."""
        phrases = self._phrases
        if re.search(rf"{_SIDE}by $", " ".join(phrases.texts[max(ground.first - 8, 0) : ground.first]) + " "):
            words = phrases.sentence.words[max(ground.first - 5, 0) : ground.first]
        elif side := _SIDE_AFTER.match(" ".join(phrases.texts[ground.end : ground.end + 9]) + " "):
            words = phrases.sentence.words[ground.end : ground.end + side[0].count(" ")]
            if phrases.text(ground.end + len(words)) in ("by", "of", "from"):
                return
        else:
            return
        for heading in find_headings(self._text, words[0].start, words[-1].end)[:1]:
            signal = Signal(heading.span, SignalType.DIRECTION)
            yield Relation(ground, figure, Offset(heading.point), confidence * _SHARED, signals=(signal,))

    def _signals(self, match: Match, ground: Phrase) -> tuple[Signal, ...]:
        """The longest stretch of the match that is no place and no distance."""
        taken = {*range(ground.first, ground.end)}
        if match.figure:
            taken = {*range(ground.start, ground.end), *range(match.figure.start, match.figure.end)}
        for measure in filter(None, (match.distance, match.heading)):
            taken.update(range(*self._phrases.words_in(measure.span)))
        runs: list[list[int]] = [[]]
        for index in range(match.first, match.end):
            place = self._phrases.at(index)
            if index in taken or (place and place.mention is not None):
                runs.append([])
            elif self._phrases.sentence.words[index].upos != "PUNCT":
                runs[-1].append(index)
        words, run = self._phrases.sentence.words, max(runs, key=len)
        return (Signal(Span.of(self._text, words[run[0]].start, words[run[-1]].end)),) if run else ()

    def _measures(self, match: Match, ground: Phrase) -> tuple[Signal, ...]:
        distance = [Signal(match.distance.span, SignalType.DISTANCE)] if match.distance else []
        if match.heading and not match.rule.undirected:
            return (*distance, Signal(match.heading.span, SignalType.DIRECTION))
        if distance and not match.rule.direction:
            return tuple(distance)
        kind = SignalType.DIRECTION if match.rule.direction else SignalType.DISTANCE
        return (*distance, *(replace(signal, type=kind) for signal in self._signals(match, ground)))


def _offset(match: Match) -> Offset | None:
    rule = match.rule
    direction = rule.direction or (match.heading.point if match.heading and not rule.undirected else None)
    if rule.link is LinkType.IN or not (direction or match.distance or rule.near):
        return None
    metres = match.distance.metres if match.distance else None
    return Offset(direction, metres, rule.near or (match.distance is not None and metres is None and not direction))
