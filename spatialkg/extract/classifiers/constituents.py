"""Phrase-structure nodes (NP, PP, SBAR...) read off a dependency tree."""

from dataclasses import dataclass

from spatialkg.extract.syntax import Sentence, Word

__all__ = ["Constituent", "common_subsumer", "path"]

_PHRASES = {
    **dict.fromkeys(("NOUN", "PROPN", "PRON", "NUM", "SYM"), "NP"),
    **{"VERB": "VP", "ADJ": "ADJP", "ADV": "ADVP", "INTJ": "INTJ"},
}
_WH_PHRASES = {"WP": "WHNP", "WDT": "WHNP", "WRB": "WHADVP"}
_WORD_LEVEL = ("amod", "compound", "flat", "fixed", "nummod", "det")


@dataclass(frozen=True, slots=True)
class Constituent:
    """The phrase of ``head``, as far as it lies among the words from ``first`` up to ``end``."""

    sentence: Sentence
    head: Word
    first: int
    end: int

    @classmethod
    def over(cls, sentence: Sentence, first: int, end: int) -> "Constituent":
        """The node that stands for a run of words."""
        return cls(sentence, sentence.head_of(first, end), first, end)

    @classmethod
    def of(cls, sentence: Sentence, head: Word) -> "Constituent":
        """The whole phrase of ``head``."""
        return cls(sentence, head, 0, len(sentence.words))

    @property
    def category(self) -> str:
        """Its Penn Treebank label, or the tag of a word that makes no phrase."""
        head, dependents = self.head, self._dependents
        relations = {word.relation for word in dependents}
        if head.upos == "VERB" or "cop" in relations:
            if any(map(_subordinates, dependents)):
                return "SBAR"
            return "S" if relations & {"nsubj", "csubj", "expl", "mark"} else "VP"
        if any(word.relation == "case" and word.index < head.index for word in dependents):
            return "PP"
        if not dependents and head.relation in _WORD_LEVEL and self.end - self.first > 1:
            return head.xpos
        return _WH_PHRASES.get(head.xpos) or _PHRASES.get(head.upos, head.xpos)

    @property
    def children(self) -> list[tuple[Word, str]]:
        """The head word and the phrases that depend on it, in text order, each with its label."""
        phrases = [(word, Constituent.of(self.sentence, word).category) for word in self._dependents]
        return sorted([*phrases, (self.head, self.head.xpos)], key=lambda child: child[0].index)

    @property
    def parent(self) -> "Constituent | None":
        """The phrase that holds it; None for the root."""
        above = self.sentence.parent(self.head)
        return Constituent.of(self.sentence, above) if above else None

    @property
    def _dependents(self) -> list[Word]:
        return [word for word in self.sentence.children(self.head) if self.first <= word.index < self.end]


def common_subsumer(one: Constituent, other: Constituent) -> Constituent:
    """The lowest phrase that holds both."""
    above = {word.index for word in _lineage(other)}
    return Constituent.of(one.sentence, next(word for word in _lineage(one) if word.index in above))


def path(one: Constituent, other: Constituent) -> str:
    """The labels from ``one`` up to the common subsumer and down to ``other``, such as ``NP↑S↓PP``."""
    top = common_subsumer(one, other)

    def below_top(node: Constituent) -> list[str]:
        lineage = _lineage(node)
        between = lineage[1 : lineage.index(top.head)]
        return [node.category, *(Constituent.of(node.sentence, word).category for word in between)]

    return "↓".join(["↑".join([*below_top(one), top.category]), *reversed(below_top(other))])


def _lineage(node: Constituent) -> list[Word]:
    return [node.head, *node.sentence.ancestors(node.head)]


def _subordinates(word: Word) -> bool:
    """Whether a word opens a subordinate clause: "that" or "which", but not "to"."""
    return word.xpos != "TO" and (word.relation == "mark" or word.xpos in _WH_PHRASES)
