"""The few entities among which the ranker chooses for a mention."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations

from spatialkg.extract.annotation import EntityKind
from spatialkg.extract.coreference.entity_features import Candidate
from spatialkg.extract.coreference.mention_syntax import determiner, first_conjunct
from spatialkg.extract.coreference.personal_names import PEOPLE, ProperName, gender_of
from spatialkg.extract.coreference.referents import DiscourseEntity, EntityMention, Memory
from spatialkg.extract.syntax import Sentence

__all__ = ["for_name", "for_noun", "for_pronoun", "forerunners", "so_named"]

_PEOPLE, _GROUPS, _THINGS, _PAIRED = 10, 6, 4, 4
"""How many of the last mentioned are considered."""
_SENTENCES_BACK = 3
"""Beyond this only people, and those called by the same word, are considered."""
_IMPERSONAL = [kind for kind in EntityKind if kind is not EntityKind.PERSON]


def so_named(memory: Memory, name: ProperName) -> list[DiscourseEntity]:
    """The people who have borne ``name``, or a longer form of it."""
    people = (one for one in memory.namesakes(name) if one.kind is EntityKind.PERSON or one is memory.title)
    return [one for one in people if _fits(one, name.gender) and any(map(name.shortens, one.names))]


def forerunners(memory: Memory, name: ProperName) -> list[DiscourseEntity]:
    """The people who have so far borne only one part of ``name``, as in a headline."""
    people = (
        one for one in memory.namesakes(name) if one.kind is EntityKind.PERSON and _fits(one, name.gender)
    )
    return [one for one in people if all(len(its.parts) == 1 and its.shortens(name) for its in one.names)]


def for_name(memory: Memory, mention: EntityMention, name: ProperName) -> list[Candidate]:
    """For a name not heard before: its namesakes, the nameless, and those whose alias it may be."""
    found = [one for one in memory.namesakes(name) if one.kind is EntityKind.PERSON]
    for one in memory.recent(EntityKind.PERSON, _PEOPLE):
        if _distance(mention, one) <= (0 if one.named else _SENTENCES_BACK) or one is memory.protagonist:
            found.append(one)
    return _each(one for one in (*found, memory.title) if one and _fits(one, name.gender))


def for_pronoun(sentences: Sequence[Sentence], memory: Memory, mention: EntityMention) -> list[Candidate]:
    """For "he", "she", "it" or "they"."""
    if mention.lemma == "they":
        return _each(_near(memory, mention, EntityKind.GROUP, _GROUPS)) + _companies(
            sentences, memory, mention
        )
    things = [one for kind in _IMPERSONAL for one in _near(memory, mention, kind)]
    if mention.lemma == "it":
        return _each(one for one in things if one.kind is not EntityKind.OTHER or one.named)
    # A ship or a horse may be "she", and a name may not have been known for a person's.
    things = [
        one for one in things if one.named or mention.lemma in one.lemmas or _is_she_or_he(mention, one)
    ]
    people = (*memory.recent(EntityKind.PERSON, _PEOPLE), *memory.prominent(), *things)
    gender = gender_of(mention.lemma)
    return [
        each for each in _each(people) if _fits(each[0], gender) and not _is_its_subject(mention, each[0])
    ]


def for_noun(
    sentences: Sequence[Sentence], memory: Memory, mention: EntityMention, kind: EntityKind
) -> list[Candidate]:
    """For a common noun that refers to an entity of ``kind``."""
    how = determiner(sentences[mention.position.number], mention.position.word)
    if how == "indefinite" or (how == "bare" and kind is not EntityKind.GROUP):
        return []
    found = [one for one in memory.called(mention.lemma) if one.kind is kind]
    if how == "definite" and kind is EntityKind.PERSON:
        found += [*memory.recent(kind, _GROUPS), *(one for one in memory.prominent() if one.kind is kind)]
    elif how == "definite":
        found += _near(memory, mention, kind)
    gender = gender_of(mention.lemma)
    singly = _each([one for one in found if _fits(one, gender)])
    if kind is not EntityKind.GROUP or mention.lemma not in PEOPLE["companies"] or how == "bare":
        return singly
    owner = _each([mention.possessor] if mention.possessor else [])
    return list(dict.fromkeys([*singly, *owner, *_companies(sentences, memory, mention)]))


def _companies(sentences: Sequence[Sentence], memory: Memory, mention: EntityMention) -> list[Candidate]:
    """The people who may be in a group: those of a list, any two, or one alone."""
    near = _near(memory, mention, EntityKind.PERSON, _PEOPLE)
    lists: defaultdict[int, dict[DiscourseEntity, None]] = defaultdict(dict)
    for one in (*near, *_near(memory, mention, EntityKind.GROUP)):
        for number, word in (its.position for its in one.latest()):
            if mention.position.number - number <= _SENTENCES_BACK:
                lists[first_conjunct(sentences[number], word).start][one] = None
    main = [one for one in memory.prominent() if one.kind is EntityKind.PERSON]
    people = list(dict.fromkeys([*near[:_PAIRED], *main[-1:]]))
    sets = [
        *(its for its in lists.values() if len(its) > 1),
        *combinations(people, 2),
        *_each([*near[:2], *main]),
    ]
    return list(dict.fromkeys(tuple(sorted(its, key=_prominence)) for its in sets))


def _prominence(referent: DiscourseEntity) -> tuple[int, int]:
    return -len(referent.mentions), referent.mentions[0].span.start


def _near(
    memory: Memory, mention: EntityMention, kind: EntityKind, count: int = _THINGS
) -> list[DiscourseEntity]:
    first = mention.position.number - _SENTENCES_BACK
    return [one for one in memory.recent(kind, count) if one.mentions[-1].position.number >= first]


def _distance(mention: EntityMention, referent: DiscourseEntity) -> int:
    return mention.position.number - referent.mentions[-1].position.number


def _is_its_subject(pronoun: EntityMention, referent: DiscourseEntity) -> bool:
    """In "Ann met her" the two are different people."""
    number, word = pronoun.position
    if word.relation != "obj" or word.xpos != "PRP" or word.text.endswith("self"):
        return False
    words = (one.position.word for one in referent.latest() if one.position.number == number)
    return any(one.head == word.head and one.relation == "nsubj" for one in words)


def _is_she_or_he(mention: EntityMention, thing: DiscourseEntity) -> bool:
    is_animal = thing.mentions[0].position.word.kind == "animal"
    return thing.kind is EntityKind.OBJECT and (is_animal or mention.lemma == "she")


def _fits(referent: DiscourseEntity, gender: str | None) -> bool:
    return gender is None or referent.gender in (None, gender)


def _each(referents: Iterable[DiscourseEntity]) -> list[Candidate]:
    return [(one,) for one in dict.fromkeys(referents) if one.mentions]
