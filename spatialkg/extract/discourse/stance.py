"""How firmly a text puts an event forward, and on whose word."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

from spatialkg.extract.annotation import Span
from spatialkg.extract.clauses import WORDS, clause_of, dependents, subject_of
from spatialkg.extract.syntax import SAME_STANCE, Sentence, Word, word_at

__all__ = ["Force", "Stance", "Voices"]

_QUOTATION = re.compile(
    r"""(?:“|``|(?<![^\s(\[—:])"(?=\S))(?:[^"“”\n]|\n(?!\n)){1,2000}?(?:["”]|''|(?=\n\n|\s“))"""
)
_COMPLEMENTS = ("ccomp", "xcomp", "csubj", "acl", "advcl")


class Force(IntEnum):
    """The most that a clause can establish."""

    NOTHING = 0
    ABSENCE = 1
    PROBABLE = 2
    CERTAIN = 3


@dataclass(frozen=True, slots=True)
class Stance:
    """An event's force, and the word that names its speaker."""

    force: Force
    speaker: Word | None = None
    quotation: Span | None = None


class Voices:
    """The quotations of a document, and who speaks in them."""

    def __init__(self, text: str, sentences: Sequence[Sentence]) -> None:
        self._sentences = sentences
        self._quotations = [Span(*match.span(), match[0]) for match in _QUOTATION.finditer(text)]
        self._speakers: dict[int, Word | None] = {}

    def quotation(self, word: Word) -> Span | None:
        """The quotation that holds a word."""
        index = bisect_right(self._quotations, word.start, key=lambda span: span.start) - 1
        return self._quotations[index] if index >= 0 and word.end <= self._quotations[index].end else None

    def speaker(self, quotation: Span) -> Word | None:
        """The subject of the verb of saying beside a quotation."""
        if quotation.start not in self._speakers:
            self._speakers[quotation.start] = self._attribution(quotation)
        return self._speakers[quotation.start]

    def stance(self, sentence: Sentence, event: Word) -> Stance:
        """The stance of a sentence toward one of its events."""
        clause = clause_of(sentence, event)
        force, speaker = _force(sentence, clause), _source(sentence, clause)
        if quotation := self.quotation(event):
            speaker = speaker or self.speaker(quotation)
        return Stance(min(force, Force.PROBABLE) if speaker or quotation else force, speaker, quotation)

    def _attribution(self, quotation: Span) -> Word | None:
        edges = (word_at(self._sentences, offset) for offset in (quotation.end - 1, quotation.start))
        numbers = [edge[0] for edge in edges if edge]
        # A quotation that stands alone goes on from the sentence before.
        for number in (*numbers, *(number - 1 for number in numbers[-1:] if number)):
            sentence = self._sentences[number]
            for word in sentence.words:
                if word.upos == "VERB" and word.lemma in WORDS["reporting"] and not self.quotation(word):
                    return _sayer(sentence, word)
        return None


def _sayer(sentence: Sentence, verb: Word) -> Word | None:
    if sentence.children(verb, "aux:pass"):
        return next(iter(sentence.children(verb, "obl:agent")), None)
    return subject_of(sentence, verb)


def _source(sentence: Sentence, clause: Word) -> Word | None:
    """Who is cited: "X said that ...", "..., X said" or "according to X"."""
    for word in (clause, *sentence.ancestors(clause)):
        for child in sentence.children(word, "obl", "nmod", "parataxis"):
            if "according" in dependents(sentence, child, "case"):
                return child
            if _is_aside(sentence, child) and child is not clause:
                return _sayer(sentence, child)
        parent = sentence.parent(word)
        if parent and parent.lemma in WORDS["reporting"] and word.relation in ("ccomp", "xcomp"):
            return _sayer(sentence, parent) if parent.upos == "VERB" else None
    return None


def _is_aside(sentence: Sentence, word: Word) -> bool:
    reports = word.relation == "parataxis" and word.lemma in WORDS["reporting"]
    return reports and not sentence.children(word, "ccomp")


def _force(sentence: Sentence, clause: Word) -> Force:
    """The weakest of the clause's own force and that of the clauses whose truth it shares."""
    force = Force.CERTAIN
    for word in (clause, *sentence.ancestors(clause)):
        force = min(force, _own_force(sentence, word))
        parent = sentence.parent(word)
        if parent is None:
            return Force.NOTHING if _is_question_or_order(sentence, word) else force
        marks = dependents(sentence, word, "mark")
        if word.relation in _COMPLEMENTS and word.deprel != "acl:relcl":
            force = min(force, _granted(sentence, word, parent, marks))
        elif word is clause and word.upos == "NOUN" and parent.lemma in WORDS["wishing"] | WORDS["failing"]:
            force = min(force, Force.PROBABLE if parent.lemma == "have" else Force.NOTHING)
        finite = word.xpos in ("VBD", "VBZ", "VBP") or sentence.children(word, "nsubj", "aux", "cop")
        if word.relation == "conj" and finite and parent.head < 0:
            supposed = _own_force(sentence, parent) is Force.NOTHING and _is_conditional(sentence, parent)
            return Force.NOTHING if supposed or _is_question(sentence) else force
        if word.deprel == "acl" and word.xpos == "VBG" and not sentence.children(parent, "det", "nmod:poss"):
            continue  # "There might be salmon swimming in the bay".
        if word.relation not in SAME_STANCE and (word.relation != "advcl" or (finite and word.xpos == "VBD")):
            return force
    return force


def _granted(sentence: Sentence, word: Word, parent: Word, marks: set[str]) -> Force:
    """What the word above leaves of a complement or of a clause of purpose."""
    if word.relation in ("acl", "advcl") and not marks & {"to", "of", "from", "that", "about", "for", "with"}:
        return Force.NOTHING if marks & {"without", "instead", "rather"} else Force.CERTAIN
    negated = dependents(sentence, parent, "advmod", "det") & WORDS["negators"]
    ordered = parent.lemma in WORDS["ordering"] and word.relation == "xcomp"
    if parent.lemma in WORDS["wishing"] or ordered or (negated and word.relation != "advcl"):
        return Force.NOTHING
    if parent.lemma in WORDS["failing"]:
        return Force.ABSENCE
    if parent.lemma in WORDS["planning"]:
        # A plan that "had been" or "was" one is mostly told because it came to nothing.
        lapsed = dependents(sentence, parent, "aux", "cop") & {"had", "was", "were"}
        return Force.NOTHING if lapsed and word.relation == "xcomp" else Force.PROBABLE
    if word.deprel == "acl" and "to" in marks and parent.kind not in ("person", "organization"):
        return Force.NOTHING  # "A scheme to train nurses in Lima".
    hedged = any(parent.lemma in WORDS[name] for name in ("hedging", "reporting"))
    return Force.PROBABLE if hedged or (word.relation != "xcomp" and "to" in marks) else Force.CERTAIN


def _own_force(sentence: Sentence, word: Word) -> Force:
    auxiliaries, adverbs = (
        dependents(sentence, word, "aux"),
        dependents(sentence, word, "advmod", "discourse"),
    )
    if _is_conditional(sentence, word) or adverbs & WORDS["doubts"]:
        return Force.NOTHING
    if modals := auxiliaries & WORDS["modals"]:
        # "Said that she would fly" and "would later fly" are the future as seen from the past.
        told = word.relation == "ccomp" or adverbs & WORDS["sequels"]
        foreseen = modals <= {"would", "'d"} and told and "have" not in auxiliaries
        return Force.PROBABLE if foreseen else Force.NOTHING
    return Force.PROBABLE if auxiliaries & WORDS["futures"] or adverbs & WORDS["hedges"] else Force.CERTAIN


def _is_conditional(sentence: Sentence, word: Word) -> bool:
    """Whether a clause is a condition, or depends on one. "Had she gone" is one too."""
    for clause in (word, *sentence.children(word, "advcl")):
        marks = dependents(sentence, clause, "mark")
        first = min(sentence.children(clause), key=lambda child: child.index, default=clause)
        inverted = clause.relation == "advcl" and first.text.lower() in ("had", "were", "should")
        if marks & WORDS["conditions"] or inverted:
            return True
    return False


def _is_question(sentence: Sentence) -> bool:
    return any("?" in word.text for word in sentence.words[-2:])


def _is_question_or_order(sentence: Sentence, root: Word) -> bool:
    verb = next(iter(sentence.children(root, "aux", "cop")), root)
    bare = verb.xpos == "VB" or verb.text.lower() == "do"
    return _is_question(sentence) or (bare and not sentence.children(root, "nsubj", "expl", "csubj"))
