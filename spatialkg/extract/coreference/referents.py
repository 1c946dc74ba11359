"""Entities under construction, their mentions, and an index of the recently mentioned."""

from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import islice
from operator import attrgetter

from spatialkg.extract.annotation import Entity, EntityKind, Span
from spatialkg.extract.coreference.personal_names import ProperName
from spatialkg.extract.coreference.questions import WordInText
from spatialkg.values import value

__all__ = ["DiscourseEntity", "EntityMention", "Memory", "Wording"]

_LAST_MENTIONS = 6
_NAMESAKES = 6
_FORMS_OF_NAME = 8


class Wording(StrEnum):
    """How a mention refers."""

    NAME = "name"
    NOUN = "noun"
    PRONOUN = "pronoun"


_RANKS = {wording: rank for rank, wording in enumerate(Wording)}


@value
class EntityMention:
    """A phrase that refers to an entity."""

    position: WordInText
    span: Span
    wording: Wording
    lemma: str
    """For a pronoun, its subject form."""
    role: str
    quoted: bool
    modifiers: frozenset[str] = frozenset()
    possessor: "DiscourseEntity | None" = None
    name: ProperName | None = None


@dataclass(eq=False, slots=True)
class DiscourseEntity:
    """An entity whose mentions are being gathered. It equals only itself."""

    name: str
    kind: EntityKind
    named: bool = False
    gender: str | None = None
    """What a title or a noun tells."""
    members: tuple["DiscourseEntity", ...] = ()
    """Those who are known to belong to a group."""
    enumerated: bool = False
    """Whether ``members`` are the whole group, which is then no entity itself."""
    mentions: list[EntityMention] = field(default_factory=list)
    shared: list[Span] = field(default_factory=list)
    """The mentions of groups that it belongs to, and of itself by words that are not ranked."""
    names: list[ProperName] = field(default_factory=list)
    anchor: EntityMention | None = None
    """Its first name, or else its first noun, or else its first pronoun."""
    lemmas: dict[str, int] = field(default_factory=dict)
    """How often each noun and pronoun has referred to it."""
    subjects: int = 0
    vessel: bool = False
    """Whether its name is a ship's."""

    @property
    def usual_gender(self) -> str | None:
        """That of the first of its names that has one."""
        for name in self.names:
            if name.usual_gender:
                return name.usual_gender
        return None

    def add(self, mention: EntityMention, label: str) -> None:
        """Record a mention. Its ``label`` becomes the entity's name if it says more than the present one."""
        says_more = self.anchor is None or _RANKS[mention.wording] < _RANKS[self.anchor.wording]
        if name := mention.name:
            is_fuller = name.is_full and not any(other.is_full for other in self.names)
            if not self.named or (self.names and is_fuller):
                self.name, self.named = label, True
            if len(self.names) < _FORMS_OF_NAME and all(name.label != other.label for other in self.names):
                self.names.append(name)
        else:
            self.lemmas[mention.lemma] = self.lemmas.get(mention.lemma, 0) + 1
            self.name = label if says_more and not self.named else self.name
        self.anchor = mention if says_more else self.anchor
        self.subjects += mention.role in ("main", "nsubj")
        self.mentions.append(mention)

    def latest(self) -> list[EntityMention]:
        """Its last few mentions."""
        return self.mentions[-_LAST_MENTIONS:]

    def nearest(self, offset: int) -> EntityMention:
        """Its last mention before an offset, or else its first after it."""
        nearest, *others = self.latest()
        for one in others:
            start, best = one.span.start, nearest.span.start
            if best < start <= offset or (offset < best and start < best):
                nearest = one
        return nearest

    def entity(self) -> Entity:
        """The finished entity."""
        spans = {*self.shared, *(mention.span for mention in self.mentions)}
        return Entity(
            " ".join(self.name.split()),
            self.kind,
            tuple(sorted(spans, key=attrgetter("start", "end"))),
            self.named,
        )


class Memory:
    """The entities mentioned so far, indexed so that finding candidates takes bounded time."""

    def __init__(self) -> None:
        self.title: DiscourseEntity | None = None
        """Whom or what the document's heading names."""
        self.first: DiscourseEntity | None = None
        """The first person whom the running text names."""
        self.protagonist: DiscourseEntity | None = None
        """The person with the most mentions."""
        self.last_meant: dict[str, DiscourseEntity] = {}
        """By pronoun, what it last referred to."""
        self.features: dict[tuple[int, Wording], list[str]] = {}
        """By its offset and wording, what a recent antecedent is like to every anaphor."""
        self._recent: defaultdict[EntityKind, dict[DiscourseEntity, None]] = defaultdict(dict)
        self._by_word: defaultdict[tuple[Wording, str], deque[DiscourseEntity]] = defaultdict(
            lambda: deque(maxlen=_NAMESAKES)
        )

    def note(self, referent: DiscourseEntity, mention: EntityMention) -> None:
        """Record that an entity has just been mentioned."""
        for recent in self._recent.values():
            recent.pop(referent, None)
        self._recent[referent.kind][referent] = None
        for word in mention.name.parts if mention.name else [mention.lemma]:
            referents = self._by_word[mention.wording, word]
            if referent in referents:
                referents.remove(referent)
            referents.appendleft(referent)
        if mention.wording is Wording.PRONOUN:
            self.last_meant[mention.lemma] = referent
        if referent.kind is EntityKind.PERSON:
            if self.first is None and referent.named and (referent is not self.title or referent.subjects):
                self.first = referent
            if self.protagonist is None or len(referent.mentions) > len(self.protagonist.mentions):
                self.protagonist = referent

    def recent(self, kind: EntityKind, count: int) -> Iterator[DiscourseEntity]:
        """The entities of a kind that were last mentioned, latest first."""
        return islice(reversed(self._recent[kind]), count)

    def prominent(self) -> list[DiscourseEntity]:
        """Those whom the document may be about, however long ago they were mentioned."""
        return [one for one in (self.title, self.first, self.protagonist) if one]

    def called(self, noun: str) -> list[DiscourseEntity]:
        """The entities that a noun last referred to."""
        return list(self._by_word.get((Wording.NOUN, noun), ()))

    def namesakes(self, name: ProperName) -> list[DiscourseEntity]:
        """The entities, last mentioned or prominent, whose names share a part with ``name``."""
        parts = name.full_parts or name.parts
        wanted = set(parts)
        found = [one for part in parts for one in self._by_word.get((Wording.NAME, part), ())]
        found += [
            one for one in self.prominent() if any(not wanted.isdisjoint(its.parts) for its in one.names)
        ]
        return list(dict.fromkeys(found))
