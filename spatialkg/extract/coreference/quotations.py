"""The quotations of a document, and the words that name whoever is cited."""

import re
from bisect import bisect_right
from collections.abc import Sequence

from spatialkg.extract.annotation import Span
from spatialkg.extract.clauses import WORDS, clause_of, subject_of
from spatialkg.extract.lang import en
from spatialkg.extract.syntax import Sentence, Word, word_at

__all__ = ["Quotations", "cited"]

_REPORTING = WORDS["reporting"] | en.word_lists("people")["quoting"]
_QUOTATION = re.compile(
    r"""(?:“|``|"(?<![^\s(\[—:]")(?=\S))(?:[^"“”\n]|\n(?!\n)){1,2000}?(?:["”]|''|(?=\n\n|\s“))"""
)


class Quotations:
    """The stretches of a text that are in quotation marks."""

    def __init__(self, text: str, sentences: Sequence[Sentence]) -> None:
        self._sentences = sentences
        self._spans = [Span(*match.span(), match[0]) for match in _QUOTATION.finditer(text)]
        self._starts = [span.start for span in self._spans]
        self._speakers: dict[int, Word | None] = {}

    def around(self, word: Word) -> Span | None:
        """The quotation that holds a word."""
        index = bisect_right(self._starts, word.start) - 1
        return self._spans[index] if index >= 0 and word.end <= self._spans[index].end else None

    def speaker(self, quotation: Span) -> Word | None:
        """The subject of the verb of saying beside a quotation."""
        if quotation.start not in self._speakers:
            self._speakers[quotation.start] = self._attribution(quotation)
        return self._speakers[quotation.start]

    def _attribution(self, quotation: Span) -> Word | None:
        edges = (word_at(self._sentences, offset) for offset in (quotation.end - 1, quotation.start))
        numbers = [edge[0] for edge in edges if edge]
        # A quotation that stands alone goes on from the sentence before.
        for number in (*numbers, *(number - 1 for number in numbers[-1:] if number)):
            sentence = self._sentences[number]
            for word in sentence.words:
                if word.upos == "VERB" and word.lemma in _REPORTING and not self.around(word):
                    return _sayer(sentence, word)
        return None


def cited(sentence: Sentence, event: Word) -> Word | None:
    """On whose word a sentence gives an event: "X said that ...", "..., X said" or "according to X"."""
    clause = clause_of(sentence, event)
    for word in (clause, *sentence.ancestors(clause)):
        for child in sentence.children(word, "obl", "nmod", "parataxis"):
            if any(case.text.lower() == "according" for case in sentence.children(child, "case")):
                return child
            if _is_aside(sentence, child) and child is not clause:
                return _sayer(sentence, child)
        parent = sentence.parent(word)
        if parent and parent.lemma in _REPORTING and word.relation in ("ccomp", "xcomp"):
            return _sayer(sentence, parent) if parent.upos == "VERB" else None
    return None


def _sayer(sentence: Sentence, verb: Word) -> Word | None:
    if sentence.children(verb, "aux:pass"):
        return next(iter(sentence.children(verb, "obl:agent")), None)
    return subject_of(sentence, verb)


def _is_aside(sentence: Sentence, word: Word) -> bool:
    reports = word.relation == "parataxis" and word.lemma in _REPORTING
    return reports and not sentence.children(word, "ccomp")
