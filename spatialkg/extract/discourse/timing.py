"""Which time each clause is said to have."""

from spatialkg.extract.annotation import Granularity
from spatialkg.extract.clauses import WORDS, dependents
from spatialkg.extract.syntax import Sentence, Word
from spatialkg.extract.time import timing
from spatialkg.extract.time.arithmetic import Time

__all__ = ["Timing"]


class Timing(timing.Timing):
    """The times of a document's clauses."""

    def of(self, sentence: Sentence, clause: Word) -> Time | None:
        """The time of a clause: its own, or the day of one that it goes with."""
        spans = [
            each.expression.span for each in self._resolved(sentence) if not each.expression.parts[0].bare
        ]
        heads = [sentence.head_of(*sentence.range_of(span)) for span in spans]
        word = clause
        for above in (clause, *sentence.ancestors(clause)):
            if above is not clause and not _goes_with(sentence, word):
                return None
            if own := [head for head in heads if _dated(sentence, head) is above]:
                until = [head for head in own if sentence.preposition(head) in ("until", "till")]
                time = self.of_event(sentence, clause, [w for w in own if w not in until], (), until, False)
                # A time that follows the first of two verbs belongs to that one alone.
                shared = word.relation != "conj" or own[0].start < above.start
                return (
                    time if above is clause else time.at_least(Granularity.DAY) if time and shared else None
                )
            word = above
        return None


def _goes_with(sentence: Sentence, clause: Word) -> bool:
    if dependents(sentence, clause, "advmod") & (WORDS["sequels"] | WORDS["flashbacks"]) - {"then", "also"}:
        return False
    if clause.relation == "advcl":
        links = dependents(sentence, clause, "mark", "advmod")
        return bool(links & {"when", "while", "as"}) or (clause.xpos == "VBG" and not links)
    if clause.relation == "xcomp":
        governor = sentence.words[clause.head].lemma
        return not any(governor in WORDS[name] for name in ("planning", "reporting", "hedging"))
    return clause.relation == "conj"


def _dated(sentence: Sentence, head: Word) -> Word | None:
    """The head of the clause, or the noun for a happening, that a time dates."""
    word, adverbial = head, False
    for parent in sentence.ancestors(head):
        prepositions = dependents(sentence, word, "case")
        timely = word is head or word.kind == "time" or word.upos == "NUM"
        adverbial |= timely and (
            bool(prepositions & (WORDS["temporal"] | WORDS["unbounded"])) or word.deprel == "nmod:unmarked"
        )
        if parent.upos in ("VERB", "AUX", "ADJ") or sentence.children(parent, "cop"):
            modifies = word.relation in ("compound", "nummod", "amod") or word.deprel == "nmod:poss"
            return None if modifies or word.relation == "nsubj" else parent
        if parent.kind == "event":
            return parent
        # Only a time with a preposition of its own gets past a noun: not that of "a 1998 Ford".
        noun = parent.kind != "time" and parent.upos not in ("NUM", "ADV")
        if noun and (not adverbial or word.index < parent.index):
            return None
        word = parent
    return word
