"""The clause of an event: its head, its subject and its tense."""

from enum import IntEnum

from spatialkg.extract.lang import en
from spatialkg.extract.syntax import Sentence, Word

__all__ = ["WORDS", "Tense", "clause_of", "dependents", "is_pluperfect", "subject_of", "tense_of"]

WORDS = en.word_lists("clauses")


class Tense(IntEnum):
    """On which side of the day of writing a clause lies."""

    PAST = -1
    PRESENT = 0
    FUTURE = 1


def clause_of(sentence: Sentence, event: Word) -> Word:
    """The word on which the parts of an event's clause hang: for a copula, that is its complement."""
    return sentence.words[event.head] if event.relation in ("cop", "aux") else event


def dependents(sentence: Sentence, word: Word, *relations: str) -> set[str]:
    """The dependents of some types, in lower case."""
    return {child.text.lower().replace("’", "'") for child in sentence.children(word, *relations)}


def subject_of(sentence: Sentence, clause: Word) -> Word | None:
    """The subject of a clause, which it may share with the clause above."""
    for word in (clause, *sentence.ancestors(clause)):
        if subjects := sentence.children(word, "nsubj"):
            return sentence.parent(word) if subjects[0].xpos in ("WP", "WDT") else subjects[0]
        if word.relation not in ("conj", "xcomp", "advcl"):
            return None
    return None


def tense_of(sentence: Sentence, clause: Word) -> Tense:
    """The tense of the nearest finite verb. The present perfect is past, and a plan is future."""
    for word in (clause, *sentence.ancestors(clause)):
        verbs = [*sentence.children(word, "aux", "cop"), word]
        tags = {verb.xpos for verb in verbs}
        if "MD" in tags and any(verb.lemma in ("have", "could") for verb in verbs[:-1]):
            return Tense.FUTURE if "will" in {verb.lemma for verb in verbs} else Tense.PAST
        if "MD" in tags or (word is not clause and word.lemma in WORDS["planning"] and "VBD" not in tags):
            return Tense.FUTURE
        if "VBD" in tags or any(verb.lemma == "have" for verb in verbs[:-1]):
            return Tense.PAST
        if word.relation == "acl" and word.xpos == "VBN" and not tags & {"VBZ", "VBP"}:
            return Tense.FUTURE if "to" in dependents(sentence, word, "mark") else Tense.PAST
        if tags & {"VBZ", "VBP"}:
            return Tense.FUTURE if word.xpos == "VBG" else Tense.PRESENT
    return Tense.PRESENT


def is_pluperfect(sentence: Sentence, clause: Word) -> bool:
    """Whether a clause looks back from the past: "had left"."""
    shares = clause.relation == "conj" and not sentence.children(clause, "nsubj", "aux")
    return "had" in dependents(sentence, sentence.words[clause.head] if shares else clause, "aux")
