"""Whether a sentence asserts a relation, or only denies, asks, wishes, supposes or remembers it."""

from collections.abc import Container

from spatialkg.extract.links.lexicon import WORDS, is_listed
from spatialkg.extract.syntax import SAME_STANCE, Sentence, Word

__all__ = ["exists", "is_asserted", "is_past", "is_unreal"]

_PATTERN_WORDS = WORDS["alias"] | {"not"}
_DEFINITE = ("the", "this", "that", "these", "those")


def is_asserted(sentence: Sentence, predicate: Word, matched: Container[int] = ()) -> bool:
    """Whether the clause of ``predicate`` is put forward as true. A pattern's own ``matched`` words, as in
    "not far from" and "formerly called", deny nothing.
    """
    if _is_supposed(sentence, predicate):
        return False
    word = predicate
    while not _is_withdrawn(sentence, word, matched):
        parent = sentence.parent(word)
        if parent is None:
            return "?" not in "".join(last.text for last in sentence.words[-2:])
        if word.relation == "conj" and _stands_alone(sentence, word):
            return not _has(sentence, parent, "conditions", "mark") and "?" not in sentence.words[-1].text
        if word.relation in ("ccomp", "xcomp", "csubj", "acl") and word.deprel != "acl:relcl":
            complement = word.relation != "acl" or sentence.children(word, "mark")
            if complement and is_listed(parent, "nonfactive") and not _is_opinion(sentence, parent):
                return False
        if word.relation == "advcl" and any(mark.lemma == "to" for mark in sentence.children(word, "mark")):
            return False
        if word.relation not in SAME_STANCE:
            return True
        word = parent
    return False


def exists(sentence: Sentence, noun: Word) -> bool:
    """Whether a noun refers to something: "the clinic" does even under a negation, "a clinic" does not."""
    if is_unreal(sentence, noun):
        return False
    if sentence.words[0].text == "Were" and _is_supposed(sentence, noun):
        return False
    determiners = sentence.children(noun, "det", "nmod:poss")
    if noun.upos == "PROPN" or any(one.lemma in _DEFINITE or one.relation == "nmod" for one in determiners):
        return not sentence.children(noun, "cop") or is_asserted(sentence, noun)
    parent = sentence.parent(noun)
    wanted = (
        parent is not None and noun.relation in ("obj", "obl", "nmod") and is_listed(parent, "nonfactive")
    )
    return not wanted and is_asserted(sentence, noun)


def is_unreal(sentence: Sentence, noun: Word) -> bool:
    """Whether a noun is denied or displaced by its own modifiers: "no clinic", "the former capital"."""
    return any(
        child.lemma in WORDS["negators"] or child.text.lower() in WORDS["unreal"]
        for child in sentence.children(noun, "det", "amod", "cc:preconj")
    )


def is_past(sentence: Sentence, predicate: Word) -> bool:
    """Whether the finite verb of ``predicate`` is in the past tense."""
    return any(verb.xpos == "VBD" for verb in (predicate, *sentence.children(predicate, "cop", "aux")))


def _is_supposed(sentence: Sentence, word: Word) -> bool:
    """Whether ``word`` is in an opening such as "Were Lyon in Spain, ..."."""
    opening = sentence.words[: word.index]
    return sentence.words[0].text in ("Were", "Had", "Should") and all(one.text != "," for one in opening)


def _has(sentence: Sentence, word: Word, name: str, *relations: str) -> bool:
    return any(child.text.lower() in WORDS[name] for child in sentence.children(word, *relations))


def _is_withdrawn(sentence: Sentence, word: Word, matched: Container[int]) -> bool:
    for child in sentence.children(word, "advmod", "det", "cc", "aux", "mark", "advcl", "nsubj"):
        text = child.text.lower().replace("’", "'")
        following = sentence.words[min(child.index + 1, len(sentence.words) - 1)].lemma
        if (child.index in matched and text in _PATTERN_WORDS) or (
            text == "not" and following in ("only", "just", "far")
        ):
            continue
        if child.relation == "advcl":
            withdrawn = _has(sentence, child, "conditions", "mark")
        elif child.relation == "nsubj":
            withdrawn = text in ("none", "nobody", "neither") or is_unreal(sentence, child)
        elif child.relation == "aux":
            withdrawn = text in WORDS["modals"]
        elif child.relation == "mark":
            withdrawn = text in WORDS["conditions"]
        else:
            withdrawn = text in WORDS["negators"] or text in WORDS["unreal"] or text in ("longer", "anymore")
        if withdrawn:
            return True
    return _has_ended(sentence, word)


def _has_ended(sentence: Sentence, word: Word) -> bool:
    """Whether a state in the past is tied to a time: "was in Germany until 1918", "in 1900"."""
    if not is_past(sentence, word) or not (
        sentence.children(word, "cop") or word.lemma in ("be", "lie", "locate")
    ):
        return False
    return any(
        _has(sentence, child, "ending", "case", "mark") or (child.text.isdigit() and len(child.text) == 4)
        for child in sentence.children(word, "obl", "nmod", "advcl")
    )


def _stands_alone(sentence: Sentence, conjunct: Word) -> bool:
    """Whether what denies the first conjunct leaves this one be: "not in Uganda but in Kenya"."""
    contrasted = any(child.lemma == "but" for child in sentence.children(conjunct, "cc"))
    finite = conjunct.xpos in ("VBZ", "VBP", "VBD") or sentence.children(conjunct, "nsubj", "cop", "aux")
    return contrasted or bool(finite and sentence.words[conjunct.head].relation not in ("ccomp", "csubj"))


def _is_opinion(sentence: Sentence, verb: Word) -> bool:
    """Whether it is the writer's own "I think"."""
    subjects = sentence.children(verb, "nsubj")
    return (
        verb.xpos == "VBP"
        and verb.lemma in ("think", "believe")
        and any(one.lemma == "i" for one in subjects)
    )
