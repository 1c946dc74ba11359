"""The time of an event, from the expressions that are said to date it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from spatialkg.extract.annotation import Document, Granularity, Period, Span
from spatialkg.extract.clauses import WORDS, clause_of, dependents
from spatialkg.extract.syntax import Sentence, Word
from spatialkg.extract.time.arithmetic import Time, is_instant
from spatialkg.extract.time.narration import Narration, Resolved
from spatialkg.extract.time.patterns import LEXICON, context, ends_before
from spatialkg.extract.time.periods import extent, spanning
from spatialkg.extract.time.stated import Joint, Stated, are_compatible, combined
from spatialkg.values import value

__all__ = ["Timing"]

_BIRTHS, _DEATHS, _STEPS = (
    frozenset(LEXICON["events"][name].split()) for name in ("births", "deaths", "steps")
)
_DASHES = frozenset("-–—‒−")
_SHORTEST_LIFE = 15
"""A shorter range of years beside a name is rather a term of office, or a doubt about one date."""
_SAME_DAY, _SAME_ENTRY, _SAME_MONTH, _SAME_YEAR = 3, 15, 40, 6
"""For how many sentences after a date, or a heading, an event that follows it shares that much of it."""


@value
class _Selection:
    """Neighbouring parts of an expression, from ``first`` to ``last``, which make one period."""

    resolved: Resolved
    first: int
    last: int

    @property
    def joints(self) -> Sequence[Joint]:
        return self.resolved.expression.joints[self.first : self.last]

    @property
    def stated(self) -> Stated:
        return self.resolved.expression.parts[self.first]

    @property
    def time(self) -> Time | None:
        start, end = self.resolved.times[self.first], self.resolved.times[self.last]
        if not self.joints:
            return start
        throughout = (
            not {Joint.THROUGH, Joint.AND}.isdisjoint(self.joints) and Joint.BETWEEN not in self.joints
        )
        if throughout and (start is None) != (end is None):
            return _open(start, end, throughout=False) if Joint.THROUGH in self.joints else None
        return spanning(start, end, throughout=throughout)

    @property
    def is_long(self) -> bool:
        """Whether it is a range as long as a life."""
        time = self.time if Joint.THROUGH in self.joints else None
        return time is not None and time.period.latest.year - time.period.earliest.year > _SHORTEST_LIFE

    def end(self, side: int) -> "_Selection":
        """The start of its range for -1, and the end for 1. An end may be in doubt: "1875/76"."""
        if Joint.THROUGH not in self.joints:
            return self
        joint = self.first + self.joints.index(Joint.THROUGH)
        return replace(self, last=joint) if side < 0 else replace(self, first=joint + 1)


class Timing:
    """The expressions of time in a document, and the periods that they give its events.

    Each expression is found and resolved once, in the order of the text.
    """

    def __init__(self, document: Document, sentences: Sequence[Sentence]) -> None:
        self._text = document.text
        self._narration = Narration(document, sentences)
        self._numbers = {sentence.start: number for number, sentence in enumerate(sentences)}

    def of_sentence(self, number: int) -> list[Time]:
        """The times that a sentence gives outside brackets."""
        expressions = self._narration.expressions(number)
        told = (each for each in expressions if not (each.bracket or each.expression.parts[0].bare))
        return list(filter(None, (self._narration.dated(each.times[0]) for each in told)))

    def expressions(self, sentence: Sentence) -> Sequence[Span]:
        """The words in a sentence that are or may be times, in order. A range has a span for each end."""
        return [span for span, _ in self.times(sentence)]

    def times(self, sentence: Sentence) -> Iterator[tuple[Span, Time | None]]:
        """Each of a sentence's ``expressions`` with the time that it names."""
        for each in self._resolved(sentence):
            for part, time in zip(each.expression.parts, each.times, strict=True):
                yield part.span, self._narration.dated(time)

    def of_event(
        self,
        sentence: Sentence,
        event: Word,
        at: Sequence[Word],
        since: Sequence[Word],
        until: Sequence[Word],
        follows: bool,
    ) -> Time | None:
        """The time of an event; None if it cannot be known.

        ``at``, ``since`` and ``until`` are words in the expressions that say when it happens, starts and
        ends. A word that is in no expression is passed over. ``follows`` says that the event has no time
        of its own, and belongs to the occasion last dated or to the heading above it.
        """
        side = _side_of_life(event)
        if side:
            at, since, until = self._beside(sentence, event) or [*at, *since, *until], (), ()
        happens, starts, ends = (list(self._select(sentence, event, words)) for words in (at, since, until))
        if side:  # "Born 1921, died 2006": the date after the word is its own.
            happens.sort(key=lambda each: each.stated.span.start < event.start)
        elif not ends:
            ends = [each for each in happens if self._opens("until", each)]
            happens = [each for each in happens if each not in ends]
        if ends and not starts and _is_negated(sentence, event):  # "He did not arrive until May."
            return self._narration.dated(self._together(ends))
        if starts or ends:
            return self._narration.dated(self._bounded(happens, starts, ends))
        if happens:
            return self._narration.dated(self._with_preposition(happens, is_moment=bool(side)))
        return self._narration.dated(self._following(sentence, event)) if follows else None

    def _resolved(self, sentence: Sentence) -> Sequence[Resolved]:
        return self._narration.expressions(self._numbers[sentence.start])

    def _beside(self, sentence: Sentence, mark: Word) -> Sequence[Word]:
        """The date in a lifespan for which its opening bracket or its dash stands."""
        if any(map(str.isalpha, mark.text)):
            return []
        spans = (
            part.span
            for each in self._resolved(sentence)
            if each.bracket and each.bracket.start <= mark.start
            for part in each.expression.parts
            if part.span.start > mark.start and part.has_year
        )
        span = next(spans, None)
        if span is None or context("parts_life").search(self._text, mark.end, span.start):
            return []
        return sentence.covering(span.start, span.end)[:1]

    def _select(self, sentence: Sentence, event: Word, words: Sequence[Word]) -> Iterator[_Selection]:
        """The periods that ``words`` are part of, in order. A birth or a death takes one end of a life."""
        if not words:
            return
        side = _side_of_life(event)
        for resolved in self._resolved(sentence):
            parts, last = resolved.expression.parts, -1
            for index, part in enumerate(parts):
                if index <= last or not any(part.span.overlaps(word.span) for word in words):
                    continue
                first, last = extent(resolved.times, resolved.expression.joints, index)
                selection = _Selection(resolved, first, last)
                is_life = (selection.is_long and resolved.bracket) or _follows_person(sentence, resolved)
                if side and (is_life or not event.text[0].isalpha()):
                    yield selection.end(side)
                elif not (selection.is_long and _follows_person(sentence, resolved)):
                    yield selection

    def _together(self, selections: Sequence[_Selection]) -> Time | None:
        """What several expressions give one event: "at noon ... on Monday". Of a list, the first run."""
        first = selections[0]
        time, stated = first.time, first.stated
        for other in selections[1:]:
            if not (first.joints or other.joints) and are_compatible(stated, other.stated):
                stated = combined(stated, other.stated)
                time = self._narration.calendar.resolve(stated, first.resolved.setting)
            elif time is None or (time.basis is not None and other.time and other.time.basis is None):
                time = other.time
            elif other.time and other.time.basis == time.basis:
                if time.period.covers(other.time.period):
                    time = other.time
                elif time.period.latest == other.time.period.earliest and not is_instant(time.period):
                    time = spanning(time, other.time, throughout=True)
        return time

    def _bounded(
        self, happens: Sequence[_Selection], starts: Sequence[_Selection], ends: Sequence[_Selection]
    ) -> Time | None:
        """The time of an event whose start or end is given. One end of a range stands for all of it."""
        ranges = [each for each in (*starts, *ends) if {Joint.THROUGH, Joint.BETWEEN} & {*each.joints}]
        if ranges and (not (starts and ends) or starts[0] in ends):
            return ranges[0].time
        if happens and not (starts and ends):  # "He came in 1990 and stayed until 1995."
            other, bound = self._together(happens), self._together(starts or ends)
            if time := spanning(*((bound, other) if starts else (other, bound)), throughout=True):
                return time
        start, end = (self._together(each) if each else None for each in (starts, ends))
        if starts and ends and not (starts[0].joints or ends[0].joints):
            start, end = self._as_range(starts[0], ends[0]) if len(starts) == len(ends) == 1 else (start, end)
        throughout = not any(
            self._opens(name, each) for each in (*starts, *ends) for name in ("after", "before", "between")
        )
        if start and end and start.basis == end.basis:
            return spanning(start, end, throughout=throughout)
        return _open(start, end, throughout=throughout)

    def _as_range(self, start: _Selection, end: _Selection) -> list[Time | None]:
        """Two ends that stand apart share their month and year as those of a range do."""
        expression = replace(
            start.resolved.expression, parts=(start.stated, end.stated), joints=(Joint.THROUGH,)
        )
        if start.resolved.expression is end.resolved.expression or start.stated.span > end.stated.span:
            return [start.time, end.time]
        return self._narration.calendar.resolve_all(expression, start.resolved.setting)

    def _with_preposition(self, selections: Sequence[_Selection], *, is_moment: bool) -> Time | None:
        """The time at which an event happens, unless the words before it make it a bound: "by 1850"."""
        time, first = self._together(selections), selections[0]
        if time is None or {Joint.THROUGH, Joint.BETWEEN} & {*first.joints} or first.stated.offset:
            return time
        end = first.resolved.expression.parts[first.last].span.end
        if self._opens("since", first) or (not is_moment and context("goes_on").match(self._text, end)):
            return _open(time, None, throughout=True)
        if not is_moment and self._opens("throughout", first):
            return replace(time, period=replace(time.period, throughout=True))
        if self._opens("after", first):
            return _open(time, None, throughout=False)
        return _open(None, time, throughout=False) if self._opens("before", first) else time

    def _opens(self, name: str, selection: _Selection) -> bool:
        return ends_before(f"opens_{name}", self._text, selection.stated.span.start)

    def _following(self, sentence: Sentence, event: Word) -> Time | None:
        """The day, month or year last given, as far as it can still be trusted."""
        number = self._numbers[sentence.start]
        later = (each for each in self._resolved(sentence) if each.expression.span.start > event.start)
        story = next((each.setting.story for each in later), self._narration.story(number))
        reference = story.reached(number + 1) if story.main is None else story.main
        is_old_year = (
            reference
            and reference.time.period.granularity is Granularity.YEAR
            and number - reference.sentence > 1
        )
        if is_old_year and story.is_diary:
            reference = story.day or reference
        if reference is None:
            return None
        time, distance = reference.time, number - reference.sentence
        if time.period.granularity is Granularity.YEAR:
            return time if distance <= (_SAME_MONTH if reference.is_heading else _SAME_YEAR) else None
        if distance <= _SAME_ENTRY and reference.is_heading:
            return time.at_least(Granularity.DAY)
        is_report = not story.is_history and distance <= _SAME_ENTRY
        if not _is_step(sentence, event) and (distance <= _SAME_DAY or is_report):
            return time.at_least(Granularity.DAY)
        return time.at_least(Granularity.MONTH) if distance <= _SAME_MONTH else None


def _open(start: Time | None, end: Time | None, *, throughout: bool) -> Time | None:
    """Since ``start``, or else until ``end``. Only a real date can bound an open period."""
    if start and start.basis is None:
        return Time(Period(start.period.start, None, start.period.granularity, throughout))
    if end and end.basis is None:
        last = end.period.start if is_instant(end.period) else end.period.end
        return Time(Period(None, last, end.period.granularity, throughout))
    return None


def _side_of_life(event: Word) -> int:
    """-1 for a birth or the opening bracket of a lifespan, 1 for a death or its dash, and else 0."""
    words = {event.lemma, event.text.lower()}
    if event.text in ("(", "[") or words & _BIRTHS:
        return -1
    has_dash = not _DASHES.isdisjoint(event.text) and not any(map(str.isalpha, event.text))
    return 1 if has_dash or words & _DEATHS else 0


def _follows_person(sentence: Sentence, resolved: Resolved) -> bool:
    """Whether it is in brackets right after a person's name."""
    if resolved.bracket is None or resolved.bracket.index == 0:
        return False
    name = sentence.name_head(sentence.words[resolved.bracket.index - 1])
    return name.upos == "PROPN" and name.kind == "person"


def _is_negated(sentence: Sentence, event: Word) -> bool:
    return bool(dependents(sentence, clause_of(sentence, event), "advmod") & WORDS["negators"])


def _is_step(sentence: Sentence, event: Word) -> bool:
    """Whether an event takes the story on, perhaps to another day."""
    return event.lemma in _STEPS or bool(
        dependents(sentence, clause_of(sentence, event), "advmod") & WORDS["sequels"]
    )
