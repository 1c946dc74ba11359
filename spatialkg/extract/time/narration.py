"""Reads a document's expressions of time in order, each from where the story has got to."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from math import inf

from spatialkg.extract.annotation import Document, Granularity, Period, Span, ZoneKind
from spatialkg.extract.clauses import WORDS, Tense, dependents, is_pluperfect, tense_of
from spatialkg.extract.syntax import Sentence, Word
from spatialkg.extract.time.arithmetic import TODAY, Time, days_between, fits, moved
from spatialkg.extract.time.dates import date_order, find_times
from spatialkg.extract.time.patterns import LEXICON, context, ends_before
from spatialkg.extract.time.periods import date_period
from spatialkg.extract.time.resolution import Calendar
from spatialkg.extract.time.stated import Expression, Stated
from spatialkg.extract.time.story import Reference, SomeYear, Story, TimeContext
from spatialkg.values import value

__all__ = ["Narration", "Resolved"]

_SCHEDULING = frozenset(LEXICON["events"]["scheduling"].split())
_PREPARING = WORDS["planning"] | _SCHEDULING
_RECENT, _REMOTE = 7, 300
"""A date this many days from the day of writing is news, and one this many is history."""
_HEADING_LEAD = 80
_OPENING = 2
_MODIFIERS = ("compound", "nummod", "amod")
_HALF_A_YEAR = 183


@value
class Resolved:
    """An expression in its sentence, with the time of each of its parts."""

    expression: Expression
    times: Sequence[Time | None]
    setting: TimeContext
    bracket: Word | None
    """The opening bracket of the aside that it is in."""


class Narration:
    """The expressions of each sentence, and the story as it stands at the end of each.

    The text is read from its start, but only as far as it is asked about.
    """

    def __init__(self, document: Document, sentences: Sequence[Sentence]) -> None:
        self._text, self._sentences, self._order = document.text, sentences, date_order(document.text)
        self._written = date_period(document.date) if document.date else None
        self.calendar = Calendar(self._written)
        self._zones = sorted(document.zones, key=lambda zone: zone.start)
        self._found: dict[int, list[Expression]] = {}
        """Those of the sentences that were asked about before the reading reached them."""
        self._resolved: list[Sequence[Resolved]] = []
        self._stories: list[Story] = []
        self._story = Story()
        self._years: dict[SomeYear, int] = {}

    def expressions(self, number: int) -> Sequence[Resolved]:
        """The expressions of a sentence."""
        if number >= len(self._resolved):
            if number not in self._found:
                self._found[number] = self._find(self._sentences[number])
            if not self._found[number]:
                return ()
            self._read_through(number)
        return self._resolved[number]

    def story(self, number: int) -> Story:
        """The story at the end of a sentence."""
        self._read_through(number)
        return self._stories[number]

    def dated(self, time: Time | None) -> Time | None:
        """``time`` in its year, if that was given only later in the text."""
        if not (time and isinstance(time.basis, SomeYear)):
            return time
        self._read_through(len(self._sentences) - 1)
        if time.basis not in self._years:
            return time
        try:
            return Time(moved(time.period, self._years[time.basis], Granularity.YEAR))
        except (ValueError, OverflowError):
            return None

    def _read_through(self, last: int) -> None:
        for number in range(len(self._resolved), last + 1):
            sentence = self._sentences[number]
            expressions = self._found.pop(number) if number in self._found else self._find(sentence)
            self._resolved.append(self._read(sentence, number, expressions) if expressions else ())
            self._stories.append(self._story)

    def _zone(self, sentence: Sentence) -> ZoneKind | None:
        at = bisect_right(self._zones, sentence.start, key=lambda zone: zone.start) - 1
        return self._zones[at].kind if at >= 0 and sentence.start < self._zones[at].end else None

    def _find(self, sentence: Sentence) -> list[Expression]:
        if self._zone(sentence) is ZoneKind.HEADER:
            return []
        return find_times(self._text, sentence.start, sentence.end, order=self._order, bare=True)

    def _read(self, sentence: Sentence, number: int, expressions: Sequence[Expression]) -> list[Resolved]:
        brackets, zone = _brackets(sentence), self._zone(sentence)
        found = []
        for expression in expressions:
            if not sentence.covering(expression.span.start, expression.span.end):
                continue
            head = sentence.head_of(*sentence.range_of(expression.span))
            is_heading = self._is_heading(expression, sentence, zone)
            setting = self._setting(sentence, number, head, expression)
            if is_heading:
                setting = replace(setting, tense=Tense.PAST, looks_back=False, reports=False, is_heading=True)
            times = self.calendar.resolve_all(expression, setting)
            found.append(Resolved(expression, times, setting, brackets[head.index]))
            if is_heading:
                self._reach(times[-1], expression.parts[-1], setting)
            elif brackets[head.index] is None and _is_time(sentence, head, expression):
                self._record(sentence, head, found[-1])
        return found

    def _is_heading(self, expression: Expression, sentence: Sentence, zone: ZoneKind | None) -> bool:
        """Whether it is a date that heads what follows it."""
        first = expression.parts[0]
        is_date = first.cycle not in (None, Granularity.DAY) or (first.year or 0) >= 1000
        may_number_list = first.cycle is Granularity.MONTH and self._story.day is None  # "1st."
        if not is_date or first.shift is not None or may_number_list:
            return False
        return zone is ZoneKind.DATELINE or _stands_apart(self._text, expression.span, sentence)

    def _setting(self, sentence: Sentence, number: int, head: Word, expression: Expression) -> TimeContext:
        clause = _clause_over(sentence, head)
        tense, start = tense_of(sentence, clause), expression.span.start
        is_since = ends_before("opens_since", self._text, start)
        preposition = sentence.preposition(head)
        is_scheduled = clause.lemma in _SCHEDULING and (
            preposition in ("for", "until", "to") or head.relation in _MODIFIERS
        )
        is_current = tense is Tense.PRESENT or dependents(sentence, clause, "aux") & {"has", "have"}
        is_deadline = is_current and preposition in ("until", "till", "by")
        tense = Tense.PAST if is_since else Tense.FUTURE if is_scheduled or is_deadline else tense
        tense = Tense.PAST if _dates_what_is_dealt_with(sentence, clause, head) else tense
        looks_back = is_since or is_pluperfect(sentence, clause)
        reports, is_of_now = clause.lemma in WORDS["reporting"], _is_of_now(sentence, clause)
        return TimeContext(tense, self._story, number, clause, looks_back, reports, is_of_now)

    def _record(self, sentence: Sentence, head: Word, resolved: Resolved) -> None:
        """Move the story on to an expression's last time."""
        time, stated, setting = resolved.times[-1], resolved.expression.parts[-1], resolved.setting
        # "Gales blow there in November" holds of every year.
        is_general = setting.is_of_now and setting.story.is_history and not stated.has_year and not stated.day
        is_aside = is_general or (stated.ahead and time is None) or _is_aside(sentence, head, setting)
        if time is None or isinstance(time.basis, Span):
            self._story = self._story if is_aside else self._story.losing(stated, setting.sentence)
            return
        if time.basis == TODAY and self._story.day:
            return
        is_journal = self._story.heading or (self._story.is_diary and self._story.is_history)
        if self._is_news(time) and not is_journal:
            is_nowadays = setting.tense is Tense.PRESENT and stated.unit is not None
            if is_nowadays and self._story.is_history:
                return
            self._story = self._story.at_present()
        # The day on which something was said is not the time that the story has reached.
        if setting.reports and not self._story.is_history and self._story.main:
            return
        if is_aside:
            self._story = self._story.mentioning(Reference(time, setting.sentence, setting.clause))
        else:
            self._reach(time, stated, setting)

    def _reach(self, time: Time | None, stated: Stated, setting: TimeContext) -> None:
        if time is None:
            self._story = replace(self._story.losing(stated, setting.sentence), heading=None)
        elif setting.is_heading and self._is_date_line(time, setting):
            self._story = self._story.at_present().mentioning(Reference(time, setting.sentence))
        else:
            self._note_year(time, stated)
            is_remote = time.basis is None and self._days_from_writing(time) > _REMOTE
            reference = Reference(time, setting.sentence, setting.clause, setting.is_heading)
            self._story = self._story.reaching(reference, stated, is_remote=is_remote)

    def _days_from_writing(self, time: Time) -> float:
        return abs(days_between(self._written, time.period)) if self._written and time.basis is None else inf

    def _is_date_line(self, heading: Time, setting: TimeContext) -> bool:
        """A report's own date line, unlike a diary's first heading, starts no story."""
        is_first = setting.sentence <= _OPENING and not self._story.heading
        is_today = self._is_news(heading) and self._days_from_writing(heading) == 0
        return is_first and is_today and fits(heading.period, Granularity.DAY)

    def _is_news(self, time: Time) -> bool:
        """Whether a time ties the text to its day of writing."""
        has_day = self._written is not None and fits(self._written, Granularity.DAY)
        is_recent = (
            self._days_from_writing(time) <= _RECENT and time.period.granularity is not Granularity.YEAR
        )
        return time.basis == TODAY or (has_day and is_recent)

    def _note_year(self, time: Time, stated: Stated) -> None:
        """A date that closely follows a run of yearless ones gives them their years."""
        day = self._story.day
        if not (day and isinstance(day.time.basis, SomeYear)) or time.basis is not None or not stated.month:
            return
        years = time.period.earliest.year - day.time.period.earliest.year
        for count in (years, years - 1):
            if day.time.period.earliest.year + count > 1 and _leads_to(day.time.period, count, time.period):
                self._years.setdefault(day.time.basis, count)


def _stands_apart(text: str, span: Span, sentence: Sentence) -> bool:
    """Whether ``span`` opens a line and a sentence, perhaps after a place, and is cut off from the rest."""
    _, line_break, lead = text[max(span.start - _HEADING_LEAD, 0) : span.start].rpartition("\n")
    opens_line = bool(line_break or span.start == len(lead)) and context("heading_opens").fullmatch(lead)
    if not opens_line or span.start - len(lead) > sentence.start:
        return False
    # In wrapped prose any word may end a line.
    runs_on = bool(lead.strip()) and text[span.end : sentence.end].lstrip(" \t\r").startswith("\n")
    return not runs_on and bool(span.text.endswith(".") or context("heading_ends").match(text, span.end))


def _leads_to(day: Period, years: int, later: Period) -> bool:
    return 0 <= days_between(moved(day, years, Granularity.YEAR), later) <= _HALF_A_YEAR


def _brackets(sentence: Sentence) -> list[Word | None]:
    """For each word, the outermost opening bracket that it stands in."""
    opened: list[Word] = []
    found: list[Word | None] = []
    for word in sentence.words:
        if word.text in ("(", "["):
            opened.append(word)
        found.append(opened[0] if opened else None)
        if word.text in (")", "]") and opened:
            opened.pop()
    return found


def _clause_over(sentence: Sentence, head: Word) -> Word:
    above = (head, *sentence.ancestors(head))
    clauses = (word for word in above if word.upos in ("VERB", "AUX") or sentence.children(word, "cop"))
    return next(clauses, above[-1])


def _dates_what_is_dealt_with(sentence: Sentence, clause: Word, head: Word) -> bool:
    """As in "are investigating Saturday's attack", and unlike "are preparing for Saturday's match"."""
    is_possessive = any(word.xpos == "POS" for word in sentence.children(head, "case"))
    if not is_possessive or clause.xpos != "VBG" or clause.lemma in _PREPARING:
        return False
    is_ahead = sentence.preposition(sentence.words[head.head]) in ("for", "to", "before", "at", "in")
    return not is_ahead and dependents(sentence, clause, "aux") <= {"is", "are"}


def _is_of_now(sentence: Sentence, clause: Word) -> bool:
    for word in (clause, *sentence.ancestors(clause)):
        for verb in (*sentence.children(word, "aux", "cop"), word):
            if verb.xpos in ("VBZ", "VBP", "VBD", "MD"):
                return verb.xpos in ("VBZ", "VBP") or verb.lemma in WORDS["futures"]
    return False


def _is_time(sentence: Sentence, head: Word, expression: Expression) -> bool:
    """Whether the parse bears out that the words are a time, and not a count or a part of a name."""
    first, parent = expression.parts[0], sentence.parent(head)
    if first.cycle is Granularity.MONTH and first.bare:
        return head.relation == "obl" and sentence.preposition(head) == "on" and first.span.text[0].isdigit()
    if first.cycle is not None or first.year is None:
        return not first.bare
    if head.relation == "nummod" and parent and parent.xpos == "NNS":
        return False
    return not first.bare or (head.relation == "obl" and sentence.preposition(head) in ("in", "until"))


def _is_aside(sentence: Sentence, head: Word, setting: TimeContext) -> bool:
    """Whether a time is off the story's own line: that of a noun, a relative clause, a plan or a memory."""
    if setting.looks_back or setting.tense is Tense.FUTURE or head.relation in _MODIFIERS:
        return True
    parent = sentence.parent(head)
    if sentence.preposition(head) == "of" and parent and parent.kind != "time":
        return True
    # "For Horta, where we arrived on the 20th" does go on with the story.
    return any(
        word.relation == "acl"
        and not dependents(sentence, word, "advmod", "mark") & {"where", "when", "whence"}
        for word in sentence.ancestors(head)
    )
