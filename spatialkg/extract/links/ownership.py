"""Places that belong to others: "Kenya's coast", "a Kenyan town", "a Nairobi hotel", "a port of Kenya"."""

from collections.abc import Iterator
from enum import Enum, auto

from spatialkg.extract.annotation import LinkType, Signal, Span
from spatialkg.extract.links.assertion import exists, is_past, is_unreal
from spatialkg.extract.links.atlas import Atlas, Fit
from spatialkg.extract.links.lexicon import WORDS
from spatialkg.extract.links.phrases import TERRITORIAL, Phrase, Phrases, Sort
from spatialkg.extract.links.relation import Offset, Relation
from spatialkg.extract.measures import find_headings

__all__ = ["find_owners"]

_FIXED = 0.9
_OTHER = 0.8


class _Tie(Enum):
    OF = auto()
    POSSESSIVE = auto()
    MODIFIER = auto()
    PRONOUN = auto()


def find_owners(phrases: Phrases, atlas: Atlas, topic: Phrase | None) -> Iterator[Relation]:
    """An IN where what is owned is sure to lie in its owner. ``topic`` is the place that "its" would mean."""
    sentence = phrases.sentence
    for part, owner, tie in _pairs(phrases, topic):
        if part is owner or owner in part.stands_for or part in owner.stands_for or part.adjectival:
            continue
        former = is_unreal(sentence, owner.head) if tie is not _Tie.PRONOUN else False
        if former or (part.head.lemma in WORDS["seats"] and is_past(sentence, part.head)):
            continue
        if not exists(sentence, part.head) or not _can_own(atlas, owner, tie):
            continue
        if (
            not part.named
            and part.head.lemma in WORDS["surroundings"]
            and atlas.sort(owner) is Sort.SETTLEMENT
        ):
            yield Relation(part, owner, Offset(near=True), _OTHER)
        elif part.named or not _lies_anywhere(atlas, part, owner, tie):
            fixed = _is_fixed(atlas, part, owner)
            if not fixed and tie is _Tie.MODIFIER and _is_namesake(phrases, part, owner):
                continue
            needs = _support_needed(atlas, part, owner, tie)
            marker = {_Tie.OF: owner.first - 1, _Tie.POSSESSIVE: owner.end}.get(tie)
            words = sentence.words[marker : marker + 1] if marker else ()
            signals = tuple(Signal(Span(word.start, word.end, word.text)) for word in words)
            yield Relation(part, owner, LinkType.IN, _FIXED if fixed else _OTHER, needs, signals)


def _pairs(phrases: Phrases, topic: Phrase | None) -> Iterator[tuple[Phrase, Phrase, _Tie]]:
    """Each place with a single owner."""
    for phrase in phrases:
        head = phrase.head
        if phrase.modifies:
            tie = _Tie.POSSESSIVE if head.deprel == "nmod:poss" else _Tie.MODIFIER
        else:
            tie = _Tie.OF
        part = phrases.at(head.head)
        tied = phrase.modifies or (head.relation == "nmod" and _follows_owning_of(phrases, phrase, part))
        joint = tie is _Tie.MODIFIER and phrases.text(phrase.end) in ("-", "–", "/", "and", "or")
        joined = joint or len(phrases.conjuncts(phrase)) > 1
        if part and tied and not joined and head.relation != "conj" and not phrase.qualifies:
            yield part, phrase, tie
        if head.lemma in WORDS["seats"] or phrase.stands_for:
            for pronoun in phrases.sentence.children(head, "nmod:poss"):
                before = phrases.at(pronoun.index - 1 - (phrases.text(pronoun.index - 1) == ","))
                host = before and before.name
                if owner := {"its": topic, "whose": host}.get(pronoun.text.lower()):
                    yield phrase, owner, _Tie.PRONOUN


def _follows_owning_of(phrases: Phrases, owner: Phrase, part: Phrase | None) -> bool:
    """The "of" in "Highway 108 east of Pelican Rapids" belongs to the direction."""
    before = owner.first - 2
    directed = part and before >= part.end and find_headings(phrases.text(before))
    return phrases.text(owner.first - 1) == "of" and not directed


def _can_own(atlas: Atlas, owner: Phrase, tie: _Tie) -> bool:
    if atlas.sort(owner) in (Sort.WATER, Sort.ROAD, Sort.VEHICLE, Sort.COORDINATES):
        return False
    return owner.named or (tie is not _Tie.MODIFIER and owner.sort is not Sort.UNKNOWN)


def _is_fixed(atlas: Atlas, part: Phrase, owner: Phrase) -> bool:
    """Whether such a thing is a piece of its owner's ground, as a town is and a school need not be."""
    sort = atlas.sort(part)
    if sort is Sort.COUNTRY:
        return atlas.sort(owner) in (Sort.CONTINENT, Sort.LAND)
    return sort in (Sort.SETTLEMENT, Sort.DIVISION) or part.head.lemma in WORDS["sited"]


def _lies_anywhere(atlas: Atlas, noun: Phrase, owner: Phrase, tie: _Tie) -> bool:
    """Whether the owner says nothing of where it is: "the US embassy", "the Somali community"."""
    lemma = noun.head.lemma
    if noun.sort is Sort.COUNTRY:
        return not _is_fixed(atlas, noun, owner)
    if lemma in WORDS["outposts"]:
        return lemma not in WORDS["seats"] or atlas.sort(owner) is not Sort.DIVISION
    if tie is not _Tie.MODIFIER or noun.stands_for:
        return False
    body = (noun.sort in TERRITORIAL and noun.head.upos == "PROPN") or (lemma == "state" and not noun.plural)
    people = owner.adjectival and lemma in WORDS["town_parts"]
    own_name = atlas.best(owner) is None and owner.sort not in TERRITORIAL and owner.end == noun.start
    return body or people or own_name or (lemma in WORDS["wider"] and not owner.adjectival)


def _is_namesake(phrases: Phrases, part: Phrase, owner: Phrase) -> bool:
    """Whether it may only be named after its owner: "Kansas Learning Center", "the Bombay cafe in Leeds"."""
    between = phrases.sentence.words[owner.end : part.start]
    return any(word.text[0].isupper() for word in between) or bool(phrases.dependents(part.head, "nmod"))


def _support_needed(atlas: Atlas, part: Phrase, owner: Phrase, tie: _Tie) -> Fit:
    if tie is _Tie.OF and part.named and part.first < part.start and atlas.sort(part) in TERRITORIAL:
        # "The Paris of the East" is not in the East.
        return Fit.CONFIRMED if atlas.is_well_known(part) else Fit.UNKNOWN
    if _is_fixed(atlas, part, owner):
        return Fit.UNKNOWN if part.named or tie is _Tie.PRONOUN else Fit.ELSEWHERE
    national = owner.adjectival or (tie is _Tie.MODIFIER and atlas.sort(owner) is Sort.COUNTRY)
    listed = part.sort is not Sort.UNKNOWN or part.head.lemma in WORDS["part"] | WORDS["slope"]
    return Fit.UNKNOWN if not national and (part.named or listed) else Fit.CONFIRMED
