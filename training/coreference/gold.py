"""Carries a passage's labels over to the words that the tagger read, and marks the right options."""

from collections.abc import Iterable
from typing import Any

from spatialkg.extract.annotation import EntityKind
from spatialkg.extract.coreference.mention_syntax import governor, role
from spatialkg.extract.coreference.named_mentions import NamedMention, find_names
from spatialkg.extract.coreference.personal_names import PEOPLE
from spatialkg.extract.coreference.place_anaphors import PlaceChain
from spatialkg.extract.coreference.questions import Question
from spatialkg.extract.coreference.referents import DiscourseEntity
from spatialkg.extract.syntax import Sentence, Word, word_at
from training.coreference.encoding import Encoded

_TITLE = "title"


class Gold:
    """The chain of each labelled word, by its offset."""

    def __init__(self, encoded: Encoded) -> None:
        self._passage, self._sentences = encoded.passage, encoded.draft.sentences
        self._places = encoded.draft.annotation.places
        self.chains: dict[int, str] = {}
        self.members = dict(self._passage.members)
        for (start, end), chain in sorted(
            self._passage.chains.items(), key=lambda one: one[0][1] - one[0][0]
        ):
            if found := word_at(self._sentences, start):
                sentence = self._sentences[found[0]]
                words = sentence.covering(start, end)
                self._label(sentence, sentence.head_of(words[0].index, words[-1].index + 1), chain)
        anaphors = self._passage.anaphors
        found = (word_at(self._sentences, at) for at in anaphors or ())
        self.asked = set(self.chains) if anaphors is None else {one[1].start for one in found if one}
        names = find_names(self._passage.text, self._sentences, ())
        for sentence, mentions in zip(self._sentences, names, strict=True):
            for named in mentions:
                self._spread(named.head, (sentence.words[index] for index in named.name.words))
        if self._passage.title and anaphors is not None and names[0]:
            self._label_subject(names)
            self._label_strangers(names)

    def _label(self, sentence: Sentence, head: Word, chain: str) -> None:
        """A phrase with the head of a shorter one is a list, whose members are its conjuncts."""
        if self.chains.setdefault(head.start, chain) != chain and (others := sentence.children(head, "conj")):
            self.members[chain] = [
                self.chains[one.start] for one in (head, *others) if one.start in self.chains
            ]

    def _spread(self, head: Word, words: Iterable[Word]) -> None:
        for word in words:
            if word.start in self.chains:
                self.chains.setdefault(head.start, self.chains[word.start])
            if word.start in self.asked:
                self.asked.add(head.start)

    def _label_subject(self, names: list[list[NamedMention]]) -> None:
        """Label a biography's title as whom the passage opens with, or never names."""
        title, same = names[0][0].name, [names[0][0].head.start]
        for number, (sentence, mentions) in enumerate(zip(self._sentences, names, strict=True)):
            for named in mentions:
                after = "".join(word.text for word in sentence.words[named.name.words.stop :][:1])
                opens = number == 1 and role(sentence, named.head) == "main"
                is_akin = after == "(" or not set(named.name.parts).isdisjoint(title.parts)
                if (opens and is_akin) or named.name.parts in (title.parts, title.parts[-1:]):
                    same.append(named.head.start)
        words = [word for sentence in self._sentences for word in sentence.words if word.start in self.chains]
        pronouns = PEOPLE["he"] | PEOPLE["she"]
        nameless = set(self.chains.values()) - {
            self.chains[word.start] for word in words if word.text.lower() not in pronouns
        }
        merged = nameless | {self.chains[at] for at in same if at in self.chains}
        self.chains = {at: _TITLE if chain in merged else chain for at, chain in self.chains.items()}
        self.chains |= dict.fromkeys(same, _TITLE)
        self.asked.update(same)
        self.members = {
            group: [_TITLE if one in merged else one for one in members]
            for group, members in self.members.items()
        }

    def _label_strangers(self, names: list[list[NamedMention]]) -> None:
        """After a biography's opening, a full name with a first initial that is new is someone else's."""
        initials: set[str] = set()
        for number, mentions in enumerate(names):
            for named in (one for one in mentions if one.personal):
                is_alias = governor(self._sentences[number], named.head) in ("bear", "know", "call", "name")
                is_new = named.name.is_full and named.name.parts[0][0] not in initials
                if number > 1 and is_new and not is_alias:
                    self.chains.setdefault(named.head.start, named.name.label)
                    self.asked.add(named.head.start)
                initials.update(part[0] for part in named.name.parts)

    def allowed(self, question: Question[Any]) -> list[bool] | None:
        """Whether "new", and then each option, may be the answer. None if the labels do not say."""
        word = question.anaphor.word
        if word.start not in self.asked or word.start not in self.chains:
            return None
        chain, values = self.chains[word.start], [option.value for option in question.options]
        if isinstance(values[0], PlaceChain):
            right = [chain in self.of_place(value) for value in values]
            return [not any(right), *_named_first(right, [value.name is not None for value in values])]
        members = set(self.members.get(chain, ()))
        right = [self._is_group(value, members) or self._is(value, chain) for value in values]
        if not any(right):
            right = [all(members & self.of_entity(one) for one in value) for value in values]
        if any(right):
            return [False, *_named_first(right, [value[0].named for value in values])]
        return [True, *(self._is_possible(word, value) for value in values)]

    def of_entity(self, referent: DiscourseEntity) -> set[str]:
        """The chains of an entity's labelled mentions."""
        starts = (mention.position.word.start for mention in referent.mentions)
        return {self.chains[start] for start in starts if start in self.chains}

    def of_place(self, chain: PlaceChain) -> set[str]:
        """The chains of a place's labelled mentions."""
        spans = (self._places[index].span for index in chain.indexes)
        return {self.chains[at] for span in spans for at in range(span.start, span.end) if at in self.chains}

    def _is(self, candidate: tuple[DiscourseEntity, ...], chain: str) -> bool:
        return len(candidate) == 1 and chain in self.of_entity(candidate[0])

    def _is_group(self, candidate: tuple[DiscourseEntity, ...], members: set[str]) -> bool:
        people = (candidate[0].members or candidate) if len(candidate) == 1 else candidate
        return len(people) == len(members) and all(members & self.of_entity(one) for one in people)

    def _is_possible(self, word: Word, candidate: tuple[DiscourseEntity, ...]) -> bool:
        """Whether the labels leave an option open, though they do not give it."""
        passage, first = self._passage, candidate[0]
        if passage.rivals and list(passage.chains.values()).count("meant") == 1:
            return not self.of_entity(first)
        if passage.anaphors is not None:
            is_he = word.text.lower() in PEOPLE["he"] | PEOPLE["she"]
            is_unknown = not self.of_entity(first) if is_he else word.upos == "PROPN"
            return is_unknown and not first.named
        is_group = word.lemma in PEOPLE["companies"] and (
            word.xpos != "NN" or word.lemma in PEOPLE["collectives"]
        )
        return passage.corpus != "written" and is_group and first.kind is EntityKind.PERSON


def _named_first(right: list[bool], named: list[bool]) -> list[bool]:
    """Where an entity has been split, the part that has its name is the answer."""
    both = [one and other for one, other in zip(right, named, strict=True)]
    return both if any(both) else right
