"""Reads the spatial claims of any text from its annotation."""

from collections import defaultdict
from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import combinations

from spatialkg.check.claim_names import KINDS, Name, Names
from spatialkg.check.displacements import Offset, stated_offset
from spatialkg.check.judging import is_borne_out
from spatialkg.check.knowledge import Candidate, Knowledge
from spatialkg.check.propositions import (
    RELATION_OF_SENSE,
    AnyOf,
    Atom,
    Not,
    Predication,
    Proposition,
    StatedClaim,
    Unchecked,
    atoms_of,
)
from spatialkg.check.short_claims import is_plain, read_claim
from spatialkg.extract.annotation import Annotation, Form, LinkType, RLink, Span
from spatialkg.extract.generic_words import full_name
from spatialkg.extract.measures import POINTS
from spatialkg.gazetteer import Kind
from spatialkg.kg.claims.links import Links, WordedLink
from spatialkg.kg.claims.meaning import is_ashore, names_a_part, sprawls

__all__ = ["Passage", "read_doubted", "read_prose"]

_RELATION_OF_LINK = {
    LinkType.IN: Predication.IN,
    LinkType.PO: Predication.AT_LEAST_PARTLY_IN,
    LinkType.EC: Predication.NEIGHBOURS,
    LinkType.DC: Predication.OUTSIDE,
    LinkType.EQ: Predication.SAME,
}
_FORMER = Unchecked("the text may tell of an earlier name or border, and only today's are known")
_LONGEST_PLAIN_CLAIM = 160
"""The grammar is tried only on sentences of at most so many characters."""
_MISREAD = Unchecked("the sentence may have been misread")
_NATURAL = frozenset(kind for kind in Kind if kind.sprawls)
_MOST_CONTAINERS = 8


@dataclass(frozen=True, slots=True)
class Passage:
    """The claims of one sentence, and the place that the tagger took each of their names to mean."""

    span: Span
    claims: list[StatedClaim]
    groundings: dict[Span, Candidate]


def read_prose(annotation: Annotation, knowledge: Knowledge) -> Iterator[Passage]:
    """The sentences that make claims about places. One that the grammar covers is read by the grammar."""
    return _Prose(annotation, knowledge).passages()


def read_doubted(annotation: Annotation, knowledge: Knowledge) -> Iterator[Passage]:
    """Those of ``read_prose`` that might be refuted: all but what is true as the tagger read its names.

    That is most of any text, and is told without looking up a namesake.
    """
    tagged = _AsTagged(annotation, knowledge).passages()
    doubted = {each.span for each in tagged if not is_borne_out(each.claims, knowledge, each.groundings)}
    return _Prose(annotation, knowledge).passages(doubted) if doubted else iter(())


class _Prose:
    def __init__(self, annotation: Annotation, knowledge: Knowledge) -> None:
        self._annotation, self._knowledge = annotation, knowledge
        self._text, self._places = annotation.document.text, annotation.places
        self._links, self._lookup = Links(annotation, knowledge.gazetteer), Names(knowledge)
        self._nouns = {
            name: self._places[noun].span.text.lower() for noun, name in self._links.described.items()
        }
        self._names: dict[int, Name] = {}
        self._groundings: dict[Span, Candidate] = {}

    def passages(self, only: Container[Span] | None = None) -> Iterator[Passage]:
        links: defaultdict[Span, list[WordedLink | RLink]] = defaultdict(list)
        for each in (*self._links, *self._annotation.rlinks):
            link = each.link if isinstance(each, WordedLink) else each
            links[
                self._annotation.quote(max(self._places[end].span for end in (link.source, link.target)))
            ].append(each)
        mentions: defaultdict[Span, list[int]] = defaultdict(list)
        for index, place in enumerate(self._places):
            mentions[self._annotation.quote(place.span)].append(index)
        for sentence, indexes in sorted(mentions.items()):
            if only is not None and sentence not in only:
                continue
            self._groundings = {}
            claims = self._by_grammar(sentence, indexes) or self._by_links(links[sentence])
            if claims:
                yield Passage(sentence, claims, self._groundings)

    def _by_grammar(self, sentence: Span, mentions: list[int]) -> list[StatedClaim]:
        if len(sentence.text) > _LONGEST_PLAIN_CLAIM or sentence.text.endswith("?"):
            return []
        if not is_plain(self._text, sentence, [self._places[index].span for index in mentions]):
            return []
        claims = read_claim(self._text, sentence, self._lookup) or []
        atoms = [atom for claim in claims for atom, _ in atoms_of(claim.proposition)]
        names = [name for atom in atoms for name in (atom.subject, atom.object)]
        if not all(name.candidates for name in names):
            return []
        for name in names:
            within = (self._grounding(at) for at in mentions if name.span.contains(self._places[at].span))
            if place := next((each for each in within if each and each in name.candidates), None):
                self._groundings[name.span] = place
        return claims

    def _by_links(self, links: list[WordedLink | RLink]) -> list[StatedClaim]:
        claims: dict[Proposition, StatedClaim] = {}
        worded = [each for each in links if isinstance(each, WordedLink)]
        stated = (
            self._of_link(each) if isinstance(each, WordedLink) else self._of_rlink(each) for each in links
        )
        for claim in (*(claim for found in stated for claim in found), *self._implied(worded)):
            if all(atom.subject.span != atom.object.span for atom, _ in atoms_of(claim.proposition)):
                claims.setdefault(claim.proposition, claim)
        return list(claims.values())

    def _of_link(self, worded: WordedLink) -> Iterator[StatedClaim]:
        link = worded.link
        if link.type is LinkType.EQ and not worded.sense:
            return  # Another name in brackets is no claim.
        relation = RELATION_OF_SENSE[worded.sense.name] if worded.sense else _RELATION_OF_LINK[link.type]
        mod = self._places[link.target].mod
        gazrefs = (self._places[self._referent(end)].gazref for end in (link.source, link.target))
        beside = (mod and not names_a_part(mod)) or is_ashore(self._knowledge.gazetteer, *gazrefs)
        if relation is Predication.IN and beside:
            relation = Predication.NEAR
        elif relation is Predication.IN and worded.spread:
            relation = Predication.AT_LEAST_PARTLY_IN
        elif worded.capital:
            relation = Predication.CAPITAL_OF
        atoms = [Atom(self._name(link.source), relation, self._name(link.target))]
        known = atoms[0].subject.candidates and atoms[0].object.candidates
        if link.type is LinkType.IN and mod in POINTS and known and not beside:
            atoms.append(replace(atoms[0], relation=Predication.IN_PART_OF, offset=Offset(mod)))
        mods = {self._places[link.source].mod, None if link.type is LinkType.IN else mod}
        # In "the Iran-Iraq border" it is the countries that touch.
        of_a_part = mods - {None, "BORDER" if link.type is LinkType.EC else None}
        span = self._extent(link.source, link.target)
        for atom in atoms[-1:] if worded.denied else atoms:
            proposition: Proposition = Not(atom) if worded.denied else atom
            if worded.former:
                proposition = AnyOf((proposition, _FORMER))
            elif self._links.is_doubtful(link) or (beside and not mod):
                proposition = AnyOf((proposition, _MISREAD))
            elif of_a_part and not (atom.relation is Predication.IN and not worded.denied):
                proposition = AnyOf((proposition, Unchecked("it is said of only a part of the place")))
            yield StatedClaim(span, proposition)
        if self._links.is_ranking(link):
            yield StatedClaim(
                span, Unchecked("how it compares with the other places there cannot be checked")
            )

    def _of_rlink(self, link: RLink) -> Iterator[StatedClaim]:
        span = self._extent(
            link.source, link.target, *(self._annotation.signals[each].span for each in link.signals)
        )
        offset = stated_offset(link.direction, link.frame, link.distance_m, self._annotation.quote(span).text)
        located, reference = self._name(link.target), self._name(link.source)
        if offset.point or offset.distance:
            atom = Atom(located, Predication.OFFSET, reference, offset)
            yield StatedClaim(span, AnyOf((atom, _MISREAD)) if self._links.is_doubtful(link) else atom)
        elif link.near:
            sense = self._links.sense(link)
            relation = RELATION_OF_SENSE[sense.name] if sense else Predication.NEAR
            if self._places[link.source].mod == "BORDER" and not sense:
                relation = Predication.ON_BORDER
            atom = Atom(located, relation, reference)
            # What lies "between" two places, or "on" a sea, may be far from them.
            worded = (sense or relation is Predication.ON_BORDER) and not self._links.is_doubtful(link)
            yield StatedClaim(
                span, atom if worded else AnyOf((atom, Unchecked("how near it is said to be is unclear")))
            )

    def _implied(self, links: list[WordedLink]) -> Iterator[StatedClaim]:
        """A place is in the containers of its container, and two containers of one place share a part."""
        containers: defaultdict[int, dict[int, int]] = defaultdict(dict)
        for each in links:
            mod = self._places[each.link.target].mod
            plain = not (each.denied or each.spread or each.former) and (not mod or names_a_part(mod))
            if each.link.type is LinkType.IN and plain and not self._links.is_doubtful(each.link):
                containers[self._referent(each.link.source)][self._referent(each.link.target)] = (
                    each.link.target
                )
        for part, direct in containers.items():
            above = list(direct.values())
            for whole in above:
                further = containers.get(self._referent(whole), {}).values()
                above += [each for each in further if each not in above][: _MOST_CONTAINERS - len(above)]
            for whole in above[len(direct) :]:
                atom = Atom(self._name(part), Predication.IN, self._name(whole))
                yield StatedClaim(self._extent(part, whole), atom, implied=True)
                if point := self._side(whole, [each for each in above if each != whole], containers):
                    atom = replace(atom, relation=Predication.IN_PART_OF, offset=Offset(point))
                    yield StatedClaim(self._extent(part, whole), atom, implied=True)
            if not sprawls(self._places[part].type):
                for one, other in combinations(list(direct.values())[:_MOST_CONTAINERS], 2):
                    atom = Atom(self._name(one), Predication.CROSSES, self._name(other))
                    yield StatedClaim(self._extent(part, one, other), atom, implied=True)

    def _side(self, whole: int, below: list[int], containers: Mapping[int, Mapping[int, int]]) -> str | None:
        """The compass point of "northern Spain", or of a noun below it: "the northern area of Spain"."""
        nouns = (
            each
            for each in below
            if self._places[self._referent(each)].form is Form.NOM
            and whole in containers.get(each, {}).values()
        )
        return next((mod for each in (whole, *nouns) if (mod := self._places[each].mod) in POINTS), None)

    def _extent(self, *items: int | Span) -> Span:
        spans = [self._places[each].span if isinstance(each, int) else each for each in items]
        return Span.of(self._text, min(span.start for span in spans), max(span.end for span in spans))

    def _referent(self, index: int) -> int:
        """The mention that names the place: the name that a noun describes or takes up, if there is one."""
        place = self._places[index]
        if place.form is Form.NOM and index not in self._links.described and place.antecedent is not None:
            index = place.antecedent
        return self._links.described.get(index, index)

    def _grounding(self, index: int) -> Candidate | None:
        gazref = self._places[index].gazref
        entry = self._knowledge.gazetteer.entry(gazref) if gazref else None
        return Candidate.of(entry) if entry else None

    def _name(self, index: int) -> Name:
        index = self._referent(index)
        if index not in self._names:
            self._names[index] = self._read(index)
        if place := self._grounding(index):
            self._groundings[self._names[index].span] = place
        return self._names[index]

    def _read(self, index: int) -> Name:
        place, grounding = self._places[index], self._grounding(index)
        span = place.span
        definite = self._text[max(0, span.start - len("the ")) : span.start].lower() == "the "
        if grounding is None:
            # The tagger has weighed the listed namesakes already. "A clinic" is none that the store knows.
            specific = definite or place.form is Form.NAM
            own = self._knowledge.own_places(place.name or span.text) if specific else []
            return Name(span, tuple(own), settled=True)
        name = self._lookup.demonym(span) if place.adjectival else None
        name = name or self._lookup.read(replace(span, text="the " * definite + full_name(self._text, span)))
        if name is None or not name.candidates:
            return Name(span, (grounding,))
        name = replace(name, span=span)
        if (noun := self._nouns.get(index, "")) not in KINDS:
            return name
        # "The Foix is a river" is not about the town, while a "town" may well be listed as a district.
        return name.of_kind(KINDS[noun]) if KINDS[noun] <= _NATURAL else name.described_as(noun)


class _AsTagged(_Prose):
    """A reading in which a grounded name has no other candidate."""

    def _read(self, index: int) -> Name:
        grounding = self._grounding(index)
        return Name(self._places[index].span, (grounding,)) if grounding else super()._read(index)
