"""Which mentions of a document are one person, group or thing. An ambiguous pronoun stays by itself."""

from collections import Counter, deque
from collections.abc import Container, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from spatialkg.extract.annotation import Entity, EntityKind, Form, Span
from spatialkg.extract.coreference.personal_names import (
    PEOPLE,
    Name,
    description,
    full_names,
    gender_of,
    proper_name,
)
from spatialkg.extract.coreference.quotations import Quotations, cited
from spatialkg.extract.draft import Draft
from spatialkg.extract.syntax import Sentence, Word, word_at

__all__ = ["Cast", "Referent"]

_SENTENCES_BACK = 4
_PROTAGONIST = 4
"""One who is mentioned this many times as often as any rival is whom the text is about."""
_INSIDE_NAME = ("compound", "flat", "nmod:desc", "amod")
_CONCRETE = ("person", "organization", "object", "animal")
_PRONOUNS = {
    form: forms[0]
    for forms in map(
        str.split, ("he him his himself", "she her herself", "they them their", "it", "i me my", "we us our")
    )
    for form in forms
}


@dataclass(eq=False, slots=True)
class Referent:
    """An entity whose mentions are being gathered."""

    name: str
    kind: EntityKind
    named: bool = False
    gender: str | None = None
    mentions: list[Span] = field(default_factory=list)
    pronouns: int = 0

    def entity(self) -> Entity:
        """The finished entity."""
        return Entity(" ".join(self.name.split()), self.kind, tuple(sorted(set(self.mentions))), self.named)


_Seen = list[tuple[Word, Referent]]


class Cast:
    """The referents of a document whose places have been found."""

    def __init__(self, draft: Draft) -> None:
        self._text, self._sentences = draft.document.text, draft.sentences
        sentences, self._quotations = draft.sentences, Quotations(self._text, draft.sentences)
        names = (place.span for place in draft.annotation.places if place.form is Form.NAM)
        places = {offset for span in names for offset in range(span.start, span.end)}
        narrator = draft.document.narrator
        self._narrator = Referent(narrator, EntityKind.PERSON, named=True) if narrator else None
        self._referents: dict[int, tuple[Referent, ...]] = {}
        self._known: dict[Hashable, Referent] = {}
        self._nouns: dict[tuple[str, bool], deque[tuple[frozenset[Hashable], Referent]]] = {}
        self._recent: deque[_Seen] = deque(maxlen=_SENTENCES_BACK + 1)
        self._read_names(sentences, places)
        for sentence in sentences:
            self._recent.appendleft([])
            for word in sentence.words:
                if _is_mention(word) and (word.start not in places or word.kind == "person"):
                    self._recent[0] += [(word, each) for each in self.of(sentence, word)]

    def of(self, sentence: Sentence, word: Word) -> tuple[Referent, ...]:
        """Whom or what the phrase headed by ``word`` refers to. "They" may be several; "it" may be none."""
        word = sentence.name_head(word)
        if word.start not in self._referents:
            self._referents[word.start] = ()  # Ends any circle of references.
            if word.upos == "PRON":
                found = self._pronoun(sentence, word)
                span = Span(word.start, word.end, word.text)
            else:
                span = description(self._text, sentence, word)
                found = (self._noun(sentence, word, span),)
            for referent in found:
                referent.mentions.append(span)
            self._referents[word.start] = found
        return self._referents[word.start]

    def speaker(self, sentence: Sentence, event: Word) -> Referent | None:
        """On whose word the text gives an event, if it cites or quotes someone."""
        quotation = self._quotations.around(event)
        word = cited(sentence, event) or (self._quotations.speaker(quotation) if quotation else None)
        found = word_at(self._sentences, word.start) if word else None
        speakers = self.of(self._sentences[found[0]], found[1]) if found else ()
        return speakers[0] if len(speakers) == 1 else None

    def known(self, word: Word) -> tuple[Referent, ...]:
        """The referents of a word, if it has been read as a mention."""
        return self._referents.get(word.start, ())

    def _only(self, word: Word) -> Referent | None:
        found = self.known(word)
        return found[0] if len(found) == 1 else None

    def _read_names(self, sentences: Sequence[Sentence], places: Container[int]) -> None:
        """Names come first, as a headline gives the short form before the text gives the full one."""
        heads = [
            (word, proper_name(self._text, sentence, word))
            for sentence in sentences
            for word in sentence.words
            if word.upos == "PROPN"
            and word.deprel not in _INSIDE_NAME
            and (word.start not in places or word.kind == "person")
        ]
        heads = [(word, name) for word, name in heads if not _is_office(word, name)]
        described = {
            word
            for sentence in sentences
            for word in sentence.words
            if word.relation == "appos" and word.kind is None and sentence.words[word.head].kind == "person"
        }
        votes = Counter[tuple[str, ...]]()
        for word, name in heads:
            personal = word.kind == "person" or name.titled or word in described
            votes[name.parts] += 1 if personal else -1 if word.kind else 0
        ends = {part for parts, count in votes.items() if count > 0 for part in (parts[0], parts[-1])}

        def is_person(word: Word, name: Name) -> bool:
            short = len(name.parts) == 1 and name.parts[0] in ends
            return word.xpos != "NNPS" and (
                votes[name.parts] > 0 or short or (word.kind != "organization" and bool(name.gender))
            )

        people = full_names(name for word, name in heads if is_person(word, name))
        for word, name in heads:
            full = people[name.key] if is_person(word, name) else None
            new = Referent((full or name).span.text, EntityKind.PERSON if full else _kind(word), named=True)
            referent = self._known.setdefault(full.key if full else name.parts, new)
            referent.gender = referent.gender or name.gender
            referent.mentions.append(name.span)
            self._referents[word.start] = (referent,)

    def _noun(self, sentence: Sentence, word: Word, span: Span) -> Referent:
        determiners = {child.lemma for child in sentence.children(word, "det", "nummod")}
        traits = frozenset[Hashable](
            self._referents.get(child.start) or child.lemma
            for child in sentence.children(word, "amod", "compound", "nmod", "acl")
        )
        kind = _kind(word)
        earlier = self._nouns.setdefault((word.lemma, kind is EntityKind.GROUP), deque(maxlen=8))
        referent = self._described(sentence, word)
        if referent is None and (determiners & PEOPLE["definite"] or sentence.children(word, "nmod:poss")):
            matches = {each: None for others, each in earlier if traits <= others}
            referent = next(iter(matches)) if len(matches) == 1 else None
        if referent is None and not determiners and kind is EntityKind.GROUP:
            referent = next((each for others, each in earlier if traits == others), None)
        if referent is None:
            first = sentence.covering(span.start, span.start + 1)[0]
            opens = first.upos != "PROPN" and first.upos != "ADJ" and first.text.istitle()
            name = span.text[0].lower() + span.text[1:] if opens else span.text
            referent = Referent(name, kind, named=word.upos == "PROPN")
        referent.gender = referent.gender or gender_of(word.lemma)
        earlier.appendleft((traits, referent))
        return referent

    def _described(self, sentence: Sentence, word: Word) -> Referent | None:
        """The bearer of the name in "a nurse, Amina Otieno", "Otieno, a nurse" or "Otieno is a nurse"."""
        others = sentence.children(word, "appos")
        if word.relation == "appos" or word.deprel == "nmod:desc":
            others = [sentence.words[word.head]]
        elif sentence.children(word, "cop") and not sentence.children(word, "case"):
            others = sentence.children(word, "nsubj")
        found = self._only(others[0]) if others else None
        return found if found and found.kind is _kind(word) else None

    def _pronoun(self, sentence: Sentence, word: Word) -> tuple[Referent, ...]:
        form = word.text.lower()
        pronoun = _PRONOUNS.get(form)
        quotation = self._quotations.around(word)
        if pronoun is None:
            known = form.endswith(("one", "body")) and form != "one"
            return (Referent(form, EntityKind.OTHER),) if known else ()
        kind = EntityKind.GROUP if pronoun in ("they", "we") else EntityKind.PERSON
        if pronoun == "i" and quotation and (speaker_of := self.speaker(sentence, word)):
            return (speaker_of,)
        if pronoun in ("i", "we") and self._narrator and not quotation:
            return (self._narrator,)
        if pronoun in ("i", "we"):
            new = Referent(pronoun.replace("i", "I"), kind)
            return (self._known.setdefault((pronoun, quotation), new),)
        speaker = quotation and self._quotations.speaker(quotation)
        earlier = self._antecedents(sentence, word, pronoun, self._only(speaker) if speaker else None)
        subject = _postponed_subject(sentence, word) if pronoun != "it" and not quotation else None
        later = (
            tuple(each for each in self.of(sentence, subject) if _agrees(pronoun, each)) if subject else ()
        )
        if earlier and not later and self._may_look_ahead(sentence, word, pronoun):
            earlier = ()
        found = (later or earlier) if word.relation == "nsubj" else (earlier or later)
        for referent in found:
            referent.gender = referent.gender or gender_of(pronoun)
            referent.pronouns += 1
        return found or (() if pronoun == "it" else (Referent(pronoun, kind, gender=gender_of(pronoun)),))

    def _may_look_ahead(self, sentence: Sentence, word: Word, pronoun: str) -> bool:
        """A story may open with "He grew up in Leeds, but it is York that Andy Trapani calls home"."""
        if word.index > 0 or word.relation != "nsubj" or pronoun not in ("he", "she"):
            return False
        seen = {each for mentions in self._recent for _, each in mentions}
        return any(
            other.relation == "nsubj"
            and sentence.words[other.head].relation != "conj"
            and any(each.named and each not in seen and _agrees(pronoun, each) for each in self.known(other))
            for clause in sentence.children(sentence.words[word.head], "conj")
            for other in sentence.subtree(clause)
        )

    def _antecedents(
        self, sentence: Sentence, word: Word, pronoun: str, speaker: Referent | None
    ) -> tuple[Referent, ...]:
        bound = word.xpos == "PRP$" or word.text.lower().endswith("self")
        bystanders: _Seen = []
        for distance, seen in enumerate(self._recent):
            if distance > 1 and pronoun in ("it", "they"):
                break
            # In "Amina met her" the two are different people.
            partners = {each for other, each in self._recent[0] if other.head == word.head and not bound}
            seen = [(other, each) for other, each in seen if each not in partners and each is not speaker]
            fitting = [(other, each) for other, each in seen if _agrees(pronoun, each)]
            if pronoun == "they" and (pair := _conjoined_subjects(seen)):
                return pair
            if pronoun == "it":
                fitting = [(other, each) for other, each in fitting if other.relation in ("nsubj", "obj")]
            # Someone mentioned in passing does not take the pronoun from whom the text is about.
            passing = all(other.relation in ("nmod", "obl") and other.upos != "PRON" for other, _ in fitting)
            if fitting and passing and not bystanders and distance <= 1 and pronoun in ("he", "she"):
                bystanders = fitting
            elif fitting:
                found = _choose(fitting, same_sentence=distance == 0)
                if bystanders and not (found and found[0].pronouns + found[0].named > 0):
                    break
                return () if found and self._is_outbid(found[0], pronoun, distance) else found
            elif bystanders:
                break
        return _choose(bystanders, same_sentence=False) if bystanders else ()

    def _is_outbid(self, nearest: Referent, pronoun: str, distance: int) -> bool:
        """In "Amina left. A driver said that she was ill" the nearest is not known to be a woman at all."""
        gender = gender_of(pronoun)
        earlier = self._recent[distance + 1] if distance + 1 < len(self._recent) else []
        rival = any(word.relation == "nsubj" and each.gender == gender for word, each in earlier)
        return gender is not None and rival and nearest.gender is None and not nearest.named


def _postponed_subject(sentence: Sentence, pronoun: Word) -> Word | None:
    """The "Ann" of "Before she left, Ann called" and of "On her return, Ann called"."""
    for phrase, clause in pairwise((pronoun, *sentence.ancestors(pronoun))):
        if phrase.relation in ("advcl", "obl"):
            for subject in sentence.children(clause, "nsubj"):
                return subject if subject.index > phrase.index and subject.upos != "PRON" else None
    return None


def _is_office(word: Word, name: Name) -> bool:
    """Whether capitalised words describe someone who has a name: "Hawking, Lucasian Professor"."""
    return word.relation == "appos" and name.parts[-1] in PEOPLE["titles"] and name.gender is None


def _choose(fitting: _Seen, *, same_sentence: bool) -> tuple[Referent, ...]:
    """The only candidate, the protagonist, or the only subject if the text is already about it."""
    if len(everyone := _distinct(each for _, each in fitting)) == 1:
        return everyone
    first, second, *_ = sorted(everyone, key=lambda each: -len(each.mentions))
    if first.named and first.pronouns and len(first.mentions) >= _PROTAGONIST * len(second.mentions):
        return (first,)
    conjoined = {word.head for word, _ in fitting if word.relation == "conj"}
    subjects = _distinct(
        each for word, each in fitting if word.relation == "nsubj" and word.index not in conjoined
    )
    if len(subjects) != 1:
        return ()
    rivals = [(word, each) for word, each in fitting if each is not subjects[0]]
    topical = subjects[0].pronouns > max(each.pronouns for _, each in rivals)
    marginal = all(word.relation == "nmod" for word, _ in rivals)
    return (
        subjects
        if topical or marginal or (same_sentence and not any(each.named for _, each in rivals))
        else ()
    )


def _conjoined_subjects(seen: _Seen) -> tuple[Referent, ...]:
    for subject, first in seen:
        if subject.relation == "nsubj":
            others = [
                each
                for word, each in seen
                if word is subject or (word.relation == "conj" and word.head == subject.index)
            ]
            members = _distinct([first, *others])
            return members if len(members) > 1 else ()
    return ()


def _distinct(referents: Iterable[Referent]) -> tuple[Referent, ...]:
    return tuple(dict.fromkeys(referents))


def _agrees(pronoun: str, referent: Referent) -> bool:
    if pronoun in ("he", "she"):
        third = referent.name != "I"
        return third and referent.kind is EntityKind.PERSON and referent.gender in (None, gender_of(pronoun))
    if pronoun == "it":
        return referent.kind is EntityKind.OBJECT or (referent.named and referent.kind is EntityKind.GROUP)
    return referent.kind is EntityKind.GROUP and referent.name != "we"


def _is_mention(word: Word) -> bool:
    if word.upos == "PRON":
        return word.text.lower() in _PRONOUNS and word.relation != "expl"
    if word.upos == "PROPN":
        return word.deprel not in _INSIDE_NAME
    return word.upos == "NOUN" and word.kind in _CONCRETE and word.relation != "compound"


def _kind(word: Word) -> EntityKind:
    plural = word.xpos in ("NNS", "NNPS") or word.upos == "NUM" or word.lemma in PEOPLE["collectives"]
    if word.kind == "organization" or (plural and word.kind != "event"):
        return EntityKind.GROUP
    if word.kind == "person":
        return EntityKind.PERSON
    return EntityKind.OBJECT if word.kind in ("object", "animal") else EntityKind.OTHER
