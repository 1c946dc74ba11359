"""The times that a document gives, resolved in narrative order."""

from collections import defaultdict
from collections.abc import Sequence

from spatialkg.extract.annotation import Document, Span
from spatialkg.extract.clauses import tense_of
from spatialkg.extract.syntax import Sentence, Word
from spatialkg.extract.time.dates import find_times
from spatialkg.extract.time.periods import Calendar, Time

__all__ = ["Timing"]


class Timing:
    """The expressions of time in a document, and the periods that they give its events."""

    def __init__(self, document: Document, sentences: Sequence[Sentence]) -> None:
        calendar, reached = Calendar(document.date), None
        self._found: defaultdict[int, list[tuple[Span, Time | None]]] = defaultdict(list)
        self._reached: dict[int, Time | None] = {}
        self.of_sentence: defaultdict[int, list[Time]] = defaultdict(list)
        for number, sentence in enumerate(sentences):
            self._reached[sentence.start] = reached
            for stated in find_times(document.text, sentence.start, sentence.end):
                head = sentence.head_of(*sentence.range_of(stated.span))
                time = calendar.resolve(stated, tense_of(sentence, head), reached)
                self._found[sentence.start].append((stated.span, time))
                self.of_sentence[number] += [time] if time else []
                reached = time or reached

    def expressions(self, sentence: Sentence) -> Sequence[Span]:
        """The expressions of time in a sentence, in text order."""
        return [span for span, _ in self._found[sentence.start]]

    def of_event(
        self,
        sentence: Sentence,
        event: Word,
        at: Sequence[Word],
        since: Sequence[Word],
        until: Sequence[Word],
        follows: bool,
    ) -> Time | None:
        """The time of an event, given words in the expressions that say when it is, starts and ends."""
        for span, time in self._found[sentence.start]:
            if any(span.start < word.end and word.start < span.end for word in (*at, *since, *until)):
                return time
        reached = self._reached[sentence.start]
        return reached.whole_day if follows and reached else None
