"""Which mentions of a document are one person, group or thing.

The text is read once, from its start. Names that match, and what one sentence's grammar equates, are joined
as they come. For any other mention the ranker chooses among the entities so far. One that is left in doubt
is an entity of its own.
"""

from collections.abc import Sequence

from spatialkg.extract.annotation import EntityKind, Form, Span
from spatialkg.extract.coreference import candidates, mention_syntax
from spatialkg.extract.coreference.entity_features import Candidate, entity_question
from spatialkg.extract.coreference.named_mentions import NamedMention, find_names, is_description, is_heading
from spatialkg.extract.coreference.personal_names import (
    PEOPLE,
    ProperName,
    bracketed_aliases,
    gender_of,
    proper_name,
)
from spatialkg.extract.coreference.questions import Chooser, RankerChooser, WordInText
from spatialkg.extract.coreference.quotations import Quotations, cited
from spatialkg.extract.coreference.referents import DiscourseEntity, EntityMention, Memory, Wording
from spatialkg.extract.draft import Draft
from spatialkg.extract.syntax import Sentence, Word, span_of, word_at

__all__ = ["Cast", "DiscourseEntity"]

_CONCRETE = ("person", "organization", "object", "animal")
_PRONOUNS = {form: key for key in ("he", "she", "it", "they", "i", "we") for form in PEOPLE[key]}
_SPEAKERS = ("i", "we")
_NOMINALS = frozenset({"PRON", "PROPN", "NOUN"})
_PAIRS = PEOPLE["pairs"]


class Cast:
    """The entities of a parsed document whose places have been found. ``choose`` replaces the ranker."""

    def __init__(self, draft: Draft, choose: Chooser | None = None) -> None:
        self._text, self._sentences = draft.document.text, draft.sentences
        self._ranker = RankerChooser.of(draft)
        self._choose = choose or self._ranker
        self._quotations, self._memory = Quotations(self._text, draft.sentences), Memory()
        self._referents: dict[int, DiscourseEntity | None] = {}
        """By the offset of a word."""
        self._by_name: dict[tuple[object, ...], DiscourseEntity] = {}
        self._aliases: dict[int, DiscourseEntity] = {}
        """By the offset of a word in the brackets after a name."""
        self._unnamed_speakers: dict[tuple[str, Span | None], DiscourseEntity] = {}
        self._is_read = False
        self.narrator: DiscourseEntity | None = None
        if narrator := draft.document.narrator:
            self.narrator = DiscourseEntity(narrator, EntityKind.PERSON, named=True)
            self.narrator.names.append(ProperName.written(narrator))
        toponyms = (place.span for place in draft.annotation.places if place.form is Form.NAM)
        places = {offset for span in toponyms for offset in range(span.start, span.end)}
        quoted: list[WordInText] = []
        for number, names in enumerate(find_names(self._text, draft.sentences, places)):
            for named in names:
                self._read_name(number, named)
            for word in draft.sentences[number].words:
                if word.upos not in _NOMINALS and word.lemma not in _PAIRS:
                    continue
                if _PRONOUNS.get(word.text.lower()) in _SPEAKERS and self._quotations.around(word):
                    quoted.append(WordInText(number, word))  # Its speaker may be yet to come.
                elif _is_mention(draft.sentences[number], word) and word.start not in places:
                    self._read(WordInText(number, word))
        for position in quoted:
            if position.word.upos == "PRON":
                self._read(position)
        self._is_read = True

    def of(self, sentence: Sentence, word: Word) -> tuple[DiscourseEntity, ...]:
        """Whom or what the mention that holds ``word`` refers to.

        A group comes with its known members, and is only those where they are all of it. "It" may be nothing.
        """
        while word.start not in self._referents and _is_inner(word):
            word = sentence.words[word.head]
        return _with_members(self._at(word))

    def confidence(self, word: Word) -> float:
        """The probability of what `of` gives for the head of a mention; 1 if the ranker did not choose it."""
        return self._ranker.confidences.get(word.start, 1.0)

    def speaker(self, sentence: Sentence, event: Word) -> DiscourseEntity | None:
        """On whose word the text gives an event, if it cites or quotes someone."""
        quotation = self._quotations.around(event)
        return self._at(
            cited(sentence, event) or (self._quotations.speaker(quotation) if quotation else None)
        )

    def _at(self, word: Word | None) -> DiscourseEntity | None:
        found = word_at(self._sentences, word.start) if word else None
        return self._read(WordInText(*found)) if found else None

    def _read(self, position: WordInText) -> DiscourseEntity | None:
        number, word = position
        if word.start not in self._referents:
            self._referents[word.start] = None  # Ends any circle of references.
            if word.upos == "PRON" or mention_syntax.is_relative(word):
                self._referents[word.start] = self._pronoun(position)
            elif word.upos == "PROPN" and not is_description(self._sentences[number], word):
                personal = word.kind == "person"
                name = proper_name(self._text, self._sentences[number], word, person=personal)
                self._read_name(number, NamedMention(word, name, personal))
            else:
                self._referents[word.start] = self._noun(position)
        return self._referents[word.start]

    def _read_name(self, number: int, named: NamedMention) -> None:
        sentence, word, name = self._sentences[number], named.head, named.name
        mention = self._mention(WordInText(number, word), name.span, Wording.NAME, word.lemma, name=name)
        key = name.parts, name.suffix, named.personal
        referent = self._by_name.get(key) if name.is_full or not named.personal else None
        referent = self._aliases.get(word.start, referent)
        if referent is None or (name.gender and referent.gender not in (None, name.gender)):
            referent = self._person_named(mention, name) if named.personal else None
        referent = referent or DiscourseEntity(name.label, EntityKind.OBJECT if named.vessel else _kind(word))
        referent.kind = EntityKind.PERSON if named.personal else referent.kind
        referent.gender, referent.vessel = referent.gender or name.gender, referent.vessel or named.vessel
        self._by_name.setdefault(key, referent)
        if number == 0 and name.words.start == 0 and is_heading(self._text, sentence):
            self._memory.title = referent
        self._add(referent, mention, name.label)
        for index in name.words:
            if not self._referents.get(sentence.words[index].start):
                self._referents[sentence.words[index].start] = referent
        for alias in bracketed_aliases(sentence, name) if named.personal else ():
            words = sentence.words[alias.start : alias.stop]
            referent.shared.append(span_of(self._text, words))
            self._aliases |= {one.start: referent for one in words}
            self._referents |= {one.start: referent for one in words}

    def _person_named(self, mention: EntityMention, name: ProperName) -> DiscourseEntity | None:
        people = candidates.so_named(self._memory, name)
        if self.narrator and _may_name(name, self.narrator):
            people = list(dict.fromkeys([*people, self.narrator]))
        number, word = mention.position
        if not people and mention_syntax.stands_alone(self._sentences[number], word):
            people = candidates.forerunners(self._memory, name)
        if len(people) == 1:
            return people[0]
        options: list[Candidate] = [(one,) for one in people if one.mentions]
        if chosen := self._ask(mention, options or candidates.for_name(self._memory, mention, name)):
            return chosen[0]
        return next((one for one in people if one.name == name.label), None)

    def _noun(self, position: WordInText) -> DiscourseEntity:
        sentence, word = self._sentences[position.number], position.word
        span, kind = mention_syntax.description(self._text, sentence, word), _kind(word)
        owners = sentence.children(word, "nmod:poss")
        possessor = self._referents.get(owners[0].start) if owners else None
        mention = self._mention(position, span, Wording.NOUN, word.lemma, possessor=possessor)
        inner = sentence.covering(span.start, span.end)
        label = _label(inner[0], span.text)
        same = self._at(mention_syntax.described(sentence, word))
        if same and (same.kind is kind or word.kind is None or word.deprel == "nmod:desc"):
            found = same
        else:
            options = candidates.for_noun(self._sentences, self._memory, mention, kind)
            found = _resolved(self._ask(mention, options), DiscourseEntity(label, kind), word.lemma)
        if found.kind is EntityKind.PERSON:
            found.gender = found.gender or gender_of(word.lemma)
        self._add(found, mention, label)
        for one in inner:
            self._referents.setdefault(one.start, found)
        return found

    def _pronoun(self, position: WordInText) -> DiscourseEntity | None:
        sentence, word = self._sentences[position.number], position.word
        form, span = word.text.lower(), word.span
        pronoun = _PRONOUNS.get(form)
        if pronoun is None:
            head = mention_syntax.relative_head(sentence, word) if mention_syntax.is_relative(word) else None
            found = self._read(WordInText(position.number, head)) if head else None
            if form.endswith(("one", "body")) and form != "one":
                found = DiscourseEntity(form, EntityKind.OTHER)
            for referent in _with_members(found):
                referent.shared.append(span)
            return found
        mention = self._mention(position, span, Wording.PRONOUN, pronoun)
        if pronoun in _SPEAKERS:
            speaker = self._first_person(pronoun, word)
            if not speaker.mentions and speaker in (
                self.narrator,
                self._unnamed_speakers.get((pronoun, None)),
            ):
                speaker.add(mention, speaker.name)  # It can own a group, but no "he" can mean it.
            speaker.shared.append(span)
            return speaker
        chosen = self._ask(mention, candidates.for_pronoun(self._sentences, self._memory, mention))
        if pronoun == "it" and not chosen:
            return None
        kind = EntityKind.GROUP if pronoun == "they" else EntityKind.PERSON
        found = _resolved(chosen, DiscourseEntity(pronoun, kind), pronoun)
        if pronoun in ("he", "she") and _may_be_person(found, pronoun):
            found.kind = EntityKind.PERSON
        self._add(found, mention, pronoun)
        return found

    def _first_person(self, pronoun: str, word: Word) -> DiscourseEntity:
        """Who says "I" or "we": the speaker of a quotation, or else the narrator."""
        quotation = self._quotations.around(word)
        known = self._at(self._quotations.speaker(quotation)) if quotation else self.narrator
        new = (
            DiscourseEntity("I", EntityKind.PERSON)
            if pronoun == "i"
            else DiscourseEntity("we", EntityKind.GROUP)
        )
        return known or self._unnamed_speakers.setdefault((pronoun, quotation), new)

    def _mention(
        self,
        position: WordInText,
        span: Span,
        wording: Wording,
        lemma: str,
        *,
        possessor: DiscourseEntity | None = None,
        name: ProperName | None = None,
    ) -> EntityMention:
        sentence, word = self._sentences[position.number], position.word
        role, quoted = mention_syntax.role(sentence, word), self._quotations.around(word) is not None
        modifiers = mention_syntax.modifiers(sentence, word)
        return EntityMention(position, span, wording, lemma, role, quoted, modifiers, possessor, name)

    def _ask(self, mention: EntityMention, options: Sequence[Candidate]) -> Candidate | None:
        if not options or self._is_read:  # What is in mind at the end says nothing of a word in the middle.
            return None
        quotation = self._quotations.around(mention.position.word)
        word = self._quotations.speaker(quotation) if quotation else None
        speaker = self._referents.get(word.start) if word else None
        return self._choose(entity_question(self._sentences, self._memory, mention, options, speaker))

    def _add(self, found: DiscourseEntity, mention: EntityMention, label: str) -> None:
        found.add(mention, label)
        self._memory.note(found, mention)
        for referent in _with_members(found):
            if referent is not found:
                referent.shared.append(mention.span)


def _may_name(name: ProperName, narrator: DiscourseEntity) -> bool:
    full = narrator.names[0]
    return name.shortens(full) and name.gender in (None, full.usual_gender)


def _resolved(chosen: Candidate | None, new: DiscourseEntity, lemma: str) -> DiscourseEntity:
    """What was chosen, or else ``new``. People who were chosen for a group are its members."""
    is_itself = chosen and len(chosen) == 1 and chosen[0].kind is not EntityKind.PERSON
    if chosen and (is_itself or new.kind is not EntityKind.GROUP):
        return chosen[0]
    new.members = chosen or ()
    new.enumerated = len(new.members) > 1 and (lemma in _PAIRS or lemma not in PEOPLE["collectives"])
    return new


def _with_members(group: DiscourseEntity | None) -> tuple[DiscourseEntity, ...]:
    if group and not group.members:
        return (group,)
    found = [group] if group else []
    for referent in found:
        found += [member for member in referent.members if member not in found]
    return tuple(referent for referent in found if not referent.enumerated)


def _may_be_person(referent: DiscourseEntity, pronoun: str) -> bool:
    """Whether a name that "he" or "she" stands for is a person's. "The Spray" and a horse stay things."""
    is_animal = referent.mentions and referent.mentions[0].position.word.kind == "animal"
    return referent.named and not is_animal and (pronoun == "he" or referent.kind is not EntityKind.OBJECT)


def _label(first: Word, text: str) -> str:
    """A description without the capital that opens a sentence."""
    return text[0].lower() + text[1:] if first.upos not in ("PROPN", "ADJ") and first.text.istitle() else text


def _is_inner(word: Word) -> bool:
    """Whether a word is only part of the mention that its head makes, as a title is."""
    is_title = word.upos != "PROPN" or word.text.lower().rstrip(".") in PEOPLE["titles"]
    return word.deprel in ("flat", "nmod:desc", "det") or (word.relation == "compound" and is_title)


def _is_mention(sentence: Sentence, word: Word) -> bool:
    if word.upos == "PRON":
        return mention_syntax.is_relative(word) or (
            word.text.lower() in _PRONOUNS and word.relation != "expl"
        )
    if word.relation in ("compound", "flat", "amod", "nummod", "det", "cc"):
        return False
    if word.upos == "PROPN":
        return is_description(sentence, word)
    if word.lemma in _PAIRS or word.upos != "NOUN":
        return word.lemma in _PAIRS
    return word.kind in _CONCRETE or (
        word.kind is None and mention_syntax.described(sentence, word) is not None
    )


def _kind(word: Word) -> EntityKind:
    is_collective = word.lemma in PEOPLE["collectives"] or word.lemma in _PAIRS
    plural = word.xpos in ("NNS", "NNPS") or word.upos == "NUM" or is_collective
    if word.lemma in PEOPLE["vessels"] and not plural:
        return EntityKind.OBJECT
    if word.lemma in PEOPLE["quantities"] and word.kind == "person":
        return EntityKind.GROUP
    if word.kind == "organization" or (plural and word.kind != "event"):
        return EntityKind.GROUP
    if word.kind == "person":
        return EntityKind.PERSON
    return EntityKind.OBJECT if word.kind in ("object", "animal") else EntityKind.OTHER
