"""Which time each clause is said to have."""

from collections import defaultdict
from collections.abc import Sequence

from spatialkg.extract.annotation import Document, ZoneKind
from spatialkg.extract.clauses import WORDS, dependents, tense_of
from spatialkg.extract.syntax import Sentence, Word
from spatialkg.extract.time import timing
from spatialkg.extract.time.dates import Stated, combined, find_times
from spatialkg.extract.time.periods import Calendar, Time

__all__ = ["Timing"]

_SENTENCES_BACK = 3
"""How far "the next day" looks for the time that it counts from."""


class Timing(timing.Timing):
    """The times of a document's clauses."""

    def __init__(self, document: Document, sentences: Sequence[Sentence]) -> None:
        calendar = Calendar(document.date)
        headers = [zone for zone in document.zones if zone.kind is ZoneKind.HEADER][:100]
        self._times: dict[Word, tuple[Time | None, Stated]] = {}
        self.of_sentence = defaultdict(list)
        reached, when = None, 0
        for number, sentence in enumerate(sentences):
            if any(zone.start <= sentence.start < zone.end for zone in headers):
                continue
            for clause, stated in _by_clause(document.text, sentence).items():
                recent = reached if number - when <= _SENTENCES_BACK else None
                time = calendar.resolve(stated, tense_of(sentence, clause), recent)
                self._times[clause] = time, stated
                self.of_sentence[number] += [time] if time else []
                # The day on which something was said is not the time that the story has reached.
                if clause.lemma not in WORDS["reporting"]:
                    reached, when = time, number

    def of(self, sentence: Sentence, clause: Word) -> Time | None:
        """The time of a clause: its own, or the day of one that it goes with."""
        if clause in self._times:
            return self._times[clause][0]
        word = clause
        for parent in sentence.ancestors(clause):
            if not _goes_with(sentence, word):
                return None
            if parent in self._times:
                time, stated = self._times[parent]
                # A time that follows the first of two verbs belongs to that one alone.
                shared = word.relation != "conj" or stated.span.start < parent.start
                return time.whole_day if time and shared else None
            word = parent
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


def _by_clause(text: str, sentence: Sentence) -> dict[Word, Stated]:
    found = defaultdict(list)
    for stated in find_times(text, sentence.start, sentence.end):
        words = sentence.covering(stated.span.start, stated.span.end)
        head = sentence.head_of(words[0].index, words[-1].index + 1)
        if clause := _dated(sentence, head, stated):
            found[clause].append(stated)
    return {clause: combined(parts) for clause, parts in found.items() if _one_time(parts)}


def _one_time(parts: Sequence[Stated]) -> bool:
    """Not so in "in 2010 and 2014", or "from Lima on Monday to Quito on Friday"."""
    return all(
        len({getattr(part, field) for part in parts} - {None}) <= 1
        for field in ("year", "month", "day", "weekday", "hour", "shift")
    )


def _dated(sentence: Sentence, head: Word, stated: Stated) -> Word | None:
    """The head of the clause, or the noun for a happening, that a time dates."""
    word, adverbial = head, False
    for parent in sentence.ancestors(head):
        prepositions = dependents(sentence, word, "case")
        timely = word is head or word.kind == "time" or word.upos == "NUM"
        if timely and prepositions & WORDS["unbounded"] and not stated.since:
            return None
        adverbial |= timely and (bool(prepositions & WORDS["temporal"]) or word.deprel == "nmod:unmarked")
        if parent.upos in ("VERB", "AUX", "ADJ") or sentence.children(parent, "cop"):
            modifies = word.relation in ("compound", "nummod", "amod") or word.deprel == "nmod:poss"
            return None if modifies or word.relation == "nsubj" else parent
        if parent.kind == "event":
            return parent
        # Only a time with a preposition of its own gets past a noun: not that of "a 1998 Ford".
        noun = parent.kind != "time" and parent.upos not in ("NUM", "ADV")
        if noun and (not (adverbial or stated.since) or word.index < parent.index):
            return None
        word = parent
    return word
