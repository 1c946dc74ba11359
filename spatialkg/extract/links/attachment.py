"""Finds the place that a phrase such as "in Kenya" or "bordering Chad" is said of."""

from collections.abc import Container, Iterator
from dataclasses import dataclass, replace

from spatialkg.extract.links.assertion import exists, is_asserted, is_past, is_unreal
from spatialkg.extract.links.atlas import Fit
from spatialkg.extract.links.lexicon import WORDS, is_listed
from spatialkg.extract.links.phrases import Phrase, Phrases, Sort
from spatialkg.extract.syntax import Word

__all__ = ["Attachment", "attach", "neighbour", "scene"]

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
    sentence, parent = phrases.sentence, phrases.sentence.parent(word)
    if sentence.children(word, "nsubj") or (is_listed(word, "locating") and parent is None):
        return _subjects(phrases, word, word, matched, topic)
    if parent is None:
        return None
    if word.relation == "conj":
        if sentence.children(parent, "nsubj"):
            verbal = word.upos == "VERB" or sentence.children(word, "cop") or sentence.children(parent, "cop")
            return _subjects(phrases, parent, word, matched, topic) if verbal else None
        found = attach(phrases, parent, matched, topic)
        contrasted = any(child.lemma == "but" for child in sentence.children(word, "cc"))
        return None if contrasted and found and not found.figures else found
    if word.relation == "advcl":
        participle = word.xpos in ("VBN", "VBG") or word.upos != "VERB"
        found = _subjects(phrases, parent, word, matched, topic) if participle else None
        return found and replace(
            found, confidence=found.confidence * 0.92, needs=max(found.needs, Fit.ELSEWHERE)
        )
    if parent.upos in ("VERB", "AUX"):
        located = is_listed(parent, "locating") and (parent.xpos == "VBN" or not _has_object(phrases, parent))
        return attach(phrases, parent, matched, topic) if located and word.relation != "nsubj" else None
    if sentence.children(parent, "cop") and (phrases.preposition(parent) or parent.upos in ("ADJ", "ADV")):
        if word.relation in ("obl", "advmod") or not phrases.at(parent.index):
            return _loosely(attach(phrases, parent, matched, topic))
    if figure := phrases.at(parent.index):
        if not (
            exists(sentence, figure.head) and (word.upos != "VERB" or is_asserted(sentence, word, matched))
        ):
            return Attachment()
        return Attachment(
            (figure,), 0.97, Fit.ELSEWHERE, past=word.upos == "VERB" and is_past(sentence, word)
        )
    if parent.relation == "nsubj" and (name := phrases.at(parent.head)) and name.named:
        # "The highest point in Kenya is Mount Kenya."
        equated = sentence.children(name.head, "cop") and not phrases.preposition(name.head)
        return _loosely(Attachment((name,))) if equated and is_asserted(sentence, name.head) else None
    if (
        parent.relation == "appos"
        and (host := phrases.at(parent.head))
        and not sentence.children(parent, "cop")
    ):
        return None if is_unreal(sentence, parent) else _loosely(Attachment((host,)))
    described = sentence.children(parent, "cop") or parent.relation in ("appos", "conj")
    above = sentence.parent(parent)
    if described or parent.upos == "ADV" or (above and above.lemma == "one"):
        return None if is_unreal(sentence, parent) else _loosely(attach(phrases, parent, matched, topic))
    return None


def neighbour(phrases: Phrases, first: int) -> Attachment | None:
    """The place just before the word ``first``, for a phrase that the tree hangs on a verb."""
    index = first - 1 - (phrases.text(first - 1) in _OPENERS)
    figure = phrases.at(index) or phrases.at(phrases.before_bracket(index))
    if figure is None or figure.adjectival or not exists(phrases.sentence, figure.head):
        return None
    # "At the clinic in Kisumu" locates both, but in "the mayor of Yei in Juba" it is the mayor who is there.
    origin = figure.named and phrases.preposition(figure.head) in ("of", "from", "for", "to", "against", "by")
    sure = figure.locates or figure.sort is not Sort.UNKNOWN or phrases.at(figure.head.head)
    return Attachment((figure,), 0.9, Fit.CONFIRMED if origin and not sure else Fit.UNKNOWN)


def scene(phrases: Phrases, word: Word) -> Iterator[Attachment]:
    """The other places at which an event is set: "In Kenya, floods hit Garissa", "died in Kenya at Lamu"."""
    sentence, event = phrases.sentence, phrases.sentence.parent(word)
    if event is None or word.relation not in ("obl", "nmod") or not is_asserted(sentence, event):
        return
    pending = [event]
    for member in pending:
        for child in sentence.children(member, "nsubj", "obj", "obl", "nmod", "conj", "appos", "acl"):
            preposition = phrases.preposition(child)
            clause = child.relation == "conj" and child.upos == "VERB"
            if child is not word and preposition in (None, *WORDS["settings"]) and not clause:
                pending.append(child)
                place = phrases.at(child.index)
                if place and place.name.named and not place.adjectival and not place.qualifies:
                    close = preposition == "at" and member is event and child.index > word.index
                    yield Attachment((place,), 0.85, Fit.UNKNOWN if close else Fit.CONFIRMED)


def _has_object(phrases: Phrases, verb: Word) -> bool:
    return bool(phrases.sentence.children(verb, "obj") and phrases.sentence.children(verb, "nsubj"))


def _loosely(found: Attachment | None) -> Attachment | None:
    """For a step through a word that may not be spatial: "Kenya is an investor in Uganda"."""
    return found and replace(found, confidence=found.confidence * 0.92, needs=Fit.UNKNOWN, stated=False)


def _subjects(
    phrases: Phrases, clause: Word, predicate: Word, matched: Container[int], topic: Phrase | None
) -> Attachment | None:
    sentence = phrases.sentence
    # In "East of Yei lies a camp" the subject is easily taken for an object.
    subject = next(iter(sentence.children(clause, "nsubj") or sentence.children(clause, "obj")), None)
    if subject is None:
        return None
    found = Attachment(stated=True, past=is_past(sentence, predicate))
    figure = phrases.at(subject.index)
    if subject.lemma in WORDS["relatives"] and clause.relation in ("acl", "advcl"):
        figure = phrases.at(clause.head) if clause.relation == "acl" else phrases.at(subject.index - 2)
        found = replace(found, confidence=0.95, stated=False)
    elif subject.lemma == "it":
        figure, found = topic, replace(found, confidence=0.88, needs=Fit.UNKNOWN)
    if figure is None:
        return None
    if not is_asserted(sentence, predicate, matched):
        return Attachment()
    joined = figure is phrases.at(subject.index)
    if joined and any(
        word.lemma == "or"
        for other in sentence.children(subject, "conj")
        for word in sentence.children(other, "cc")
    ):
        return replace(found, figures=(figure,), needs=Fit.UNKNOWN) if figure.qualifies else Attachment()
    return replace(found, figures=tuple(phrases.conjuncts(figure)) if joined else (figure,))
