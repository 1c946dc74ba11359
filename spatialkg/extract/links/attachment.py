"""Finds the place that a phrase such as "in Kenya" or "bordering Chad" is said of."""

from collections.abc import Container, Iterator
from dataclasses import dataclass, replace

from spatialkg.extract.links.assertion import exists, is_asserted, is_past, is_unreal
from spatialkg.extract.links.atlas import Fit
from spatialkg.extract.links.lexicon import WORDS, is_listed
from spatialkg.extract.links.phrases import Phrase, Phrases, Sort
from spatialkg.extract.syntax import Sentence, Word

__all__ = ["Attachment", "attach", "neighbour", "scene"]

# What is left of a pattern's confidence after each way of finding its figure.
_MODIFIER, _RELATIVE, _STEP, _NEIGHBOUR, _PRONOUN, _SCENE = 0.97, 0.95, 0.92, 0.9, 0.88, 0.85

_OPENERS = (",", "(", "-", "--", "–", "—")


@dataclass(frozen=True, slots=True)
class Attachment:
    """The places that something is said of, and how surely. With none, it is not said of any as a fact."""

    figures: tuple[Phrase, ...] = ()
    confidence: float = 1.0
    needs: Fit = Fit.TOO_BIG
    stated: bool = False
    """Whether it is the point of a clause, and not a modifier."""
    past: bool = False


def attach(phrases: Phrases, word: Word, matched: Container[int], topic: Phrase | None) -> Attachment | None:
    """What the tree makes ``word`` a predicate or modifier of; None if that is no place.

    ``topic`` is the place that "it" would mean.
    """
    return _Climb(phrases, matched, topic).up(word)


def neighbour(phrases: Phrases, first: int) -> Attachment | None:
    """The place just before the word ``first``, for a phrase that the tree hangs on a verb."""
    index = first - 1 - (phrases.text(first - 1) in _OPENERS)
    figure = phrases.at(index) or phrases.at(phrases.before_bracket(index))
    if figure is None or figure.adjectival or not exists(phrases.sentence, figure.head):
        return None
    # "At the clinic in Kisumu" locates both, but in "the mayor of Yei in Juba" it is the mayor who is there.
    origin = figure.named and figure.preposition in WORDS["origins"]
    whole = phrases.at(figure.head.head)
    sure = figure.locates or figure.sort is not Sort.UNKNOWN or (whole and whole.sort is not Sort.FACILITY)
    return Attachment((figure,), _NEIGHBOUR, Fit.CONFIRMED if origin and not sure else Fit.UNKNOWN)


def scene(phrases: Phrases, word: Word) -> Iterator[Attachment]:
    """The other places at which an event is set: "In Kenya, floods hit Garissa", "died in Kenya at Lamu"."""
    sentence, event = phrases.sentence, phrases.sentence.parent(word)
    if event is None or word.relation not in ("obl", "nmod") or not is_asserted(sentence, event):
        return
    pending = [event]
    for member in pending:
        for child in sentence.children(member, "nsubj", "obj", "obl", "nmod", "conj", "appos", "acl"):
            preposition = phrases.sentence.preposition(child)
            clause = child.relation == "conj" and child.upos == "VERB"
            if child is not word and preposition in (None, *WORDS["settings"]) and not clause:
                pending.append(child)
                place = phrases.at(child.index)
                if place and place.name.named and not place.adjectival and not place.qualifies:
                    close = preposition == "at" and member is event and child.index > word.index
                    yield Attachment((place,), _SCENE, Fit.UNKNOWN if close else Fit.CONFIRMED)


@dataclass(frozen=True, slots=True)
class _Climb:
    phrases: Phrases
    matched: Container[int]
    topic: Phrase | None

    def up(self, word: Word) -> Attachment | None:
        sentence, parent = self.phrases.sentence, self.phrases.sentence.parent(word)
        if parent is None or sentence.children(word, "nsubj"):
            return self._subjects(word, word)
        if word.relation == "conj":
            return self._conjunct(word, parent)
        if word.relation == "advcl":
            participle = word.xpos in ("VBN", "VBG") or word.upos != "VERB"
            return _weaken(self._subjects(parent, word), Fit.ELSEWHERE) if participle else None
        if word.relation == "nsubj":
            return None
        if parent.upos in ("VERB", "AUX"):
            transitive = sentence.children(parent, "obj") and sentence.children(parent, "nsubj")
            locating = is_listed(parent, "locating") and (parent.xpos == "VBN" or not transitive)
            if locating:
                return self.up(parent)
            befalls = is_listed(parent, "befalling") and not transitive
            return _weaken(self.up(parent), Fit.UNKNOWN) if befalls else None
        figure = self.phrases.at(parent.index)
        complement = self.phrases.sentence.preposition(parent) or parent.upos in ("ADJ", "ADV")
        if (
            complement
            and sentence.children(parent, "cop")
            and (not figure or word.relation in ("obl", "advmod"))
        ):
            return _weaken(self.up(parent), Fit.UNKNOWN)
        if figure is None:
            return None if is_unreal(sentence, parent) else _weaken(self._described(parent), Fit.UNKNOWN)
        verb = word.upos == "VERB"
        if not exists(sentence, figure.head) or (verb and not is_asserted(sentence, word, self.matched)):
            return Attachment()
        return Attachment((figure,), _MODIFIER, Fit.ELSEWHERE, past=verb and is_past(sentence, word))

    def _conjunct(self, word: Word, first: Word) -> Attachment | None:
        sentence = self.phrases.sentence
        if sentence.children(first, "nsubj"):
            shared = word.upos == "VERB" or sentence.children(word, "cop") or sentence.children(first, "cop")
            return self._subjects(first, word) if shared else None
        found = self.up(first)
        return None if found and not found.figures and _is_joined_by(sentence, word, "but") else found

    def _described(self, noun: Word) -> Attachment | None:
        """The place that a noun of no list is said of: "Kenya is a hub", "the highest point is Batian"."""
        sentence, above = self.phrases.sentence, self.phrases.sentence.parent(noun)
        other = self.phrases.at(noun.head)
        if other and other.named and noun.relation == "nsubj":
            equated = sentence.children(other.head, "cop") and not other.preposition
            return Attachment((other,)) if equated and is_asserted(sentence, other.head) else None
        if other and noun.relation == "appos" and noun.upos != "PRON":
            return Attachment((other,))
        predicate = sentence.children(noun, "cop") or noun.relation in ("appos", "conj")
        return self.up(noun) if predicate or noun.upos == "ADV" or (above and above.lemma == "one") else None

    def _subjects(self, clause: Word, predicate: Word) -> Attachment | None:
        phrases, sentence = self.phrases, self.phrases.sentence
        # In "The camp is five miles south of Yei" the subject may hang on the distance.
        inner = (word for word in sentence.children(clause) if word.index in self.matched)
        subjects = [one for word in (clause, *inner) for one in sentence.children(word, "nsubj")]
        if not subjects and is_listed(clause, "locating"):
            # In "East of Yei lies a camp" the subject is easily taken for an object.
            subjects = sentence.children(clause, "obj") if clause.index - 1 in self.matched else []
        if not subjects:
            return None
        subject, past = subjects[0], is_past(sentence, predicate)
        if subject.lemma in WORDS["relatives"] and clause.relation in ("acl", "advcl"):
            host = phrases.at(clause.head if clause.relation == "acl" else subject.index - 2)
            found = Attachment((host,), _RELATIVE, past=past) if host else None
        elif subject.lemma == "it":
            found = Attachment((self.topic,), _PRONOUN, Fit.UNKNOWN, True, past) if self.topic else None
        else:
            figure = phrases.at(subject.index)
            found = Attachment(tuple(phrases.conjuncts(figure)), stated=True, past=past) if figure else None
        either = any(_is_joined_by(sentence, other, "or") for other in sentence.children(subject, "conj"))
        renamed = phrases.text(subject.index + 1) in (",", "(")
        true = is_asserted(sentence, predicate, self.matched) and (renamed or not either)
        return found and (found if true else Attachment())


def _is_joined_by(sentence: Sentence, word: Word, conjunction: str) -> bool:
    return any(child.lemma == conjunction for child in sentence.children(word, "cc"))


def _weaken(found: Attachment | None, needs: Fit) -> Attachment | None:
    """For a step through a word that may not be spatial: "Kenya is an investor in Uganda"."""
    stated = bool(found and found.stated and needs < Fit.UNKNOWN)
    return found and replace(
        found, confidence=found.confidence * _STEP, needs=max(found.needs, needs), stated=stated
    )
