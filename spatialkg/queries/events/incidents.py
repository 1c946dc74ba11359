"""A document as the report of one incident: which event that is, and what stands in if none was found."""

from collections.abc import Sequence
from datetime import timedelta
from functools import cached_property

from spatialkg.extract.annotation import Annotation, Certainty, Event, Period, Span
from spatialkg.extract.lang.en import word_lists
from spatialkg.extract.time.dates import find_times
from spatialkg.extract.time.periods import day_of_writing, past_period
from spatialkg.gazetteer import Kind
from spatialkg.kg.claims import EventClaim, Node, Origin
from spatialkg.kg.claims.contents import Contents, Occurrence
from spatialkg.kg.presence.durations import is_description
from spatialkg.kg.records import Records
from spatialkg.queries.events.rows import EventRow

__all__ = ["Incident", "main_row"]

_RECENT = timedelta(days=45)
"""What a document dates no longer than this before itself is its news."""
_LONGEST_REPORT = 2000
_UNREAL = word_lists("presence")["unreal"]


class Incident:
    """What a short text reports, apart from the events that were found in it."""

    def __init__(self, contents: Contents, records: Records) -> None:
        self._contents, self._records = contents, records
        self._written = day_of_writing(contents.date)

    @property
    def may_be_untold(self) -> bool:
        """Whether a text without rows may yet report something: not if it plans, denies or is disputed."""
        venues = (each for each in self._contents.claims if isinstance(each, EventClaim))
        return all(is_description(self._contents.events[each.subject.iri].event) for each in venues)

    @cached_property
    def stated_time(self) -> Period | None:
        """Its one recent date, if no event is dated: "Date of incident: 3 May"."""
        if self._written is None or any(each.event.period for each in self._contents.events.values()):
            return None
        text = self._annotation.document.text
        expressions = find_times(text) if len(text) <= _LONGEST_REPORT else ()
        periods = ((past_period(each, self._written), each.span) for each in expressions)
        news = [(period, span) for period, span in periods if period and _is_news(period, self._written)]
        if len(news) != 1:
            return None
        period, sentence = news[0][0], self._annotation.quote(news[0][1]).text
        return None if "?" in sentence or not _UNREAL.isdisjoint(sentence.lower().split()) else period

    def as_event(self) -> tuple[Occurrence, EventClaim]:
        """The text as a probable event that has no word, with its first sentence as the quote."""
        contents, annotation = self._contents, self._annotation
        quote = annotation.sentences[0] if annotation.sentences else Span(0, 0, "")
        node = Node(contents.iri, "", document=contents.id)
        claim = EventClaim(
            iri=contents.iri,
            origin=Origin.TEXT,
            document=contents.id,
            quote=quote.text,
            start=quote.start,
            end=quote.end,
            subject=node,
            object=node,
            certainty=Certainty.PROB_YES,
        )
        return Occurrence(node, Event(quote, ""), quote, None, written=self._written), claim

    @cached_property
    def _annotation(self) -> Annotation:
        return self._records.annotation(self._contents.iri)


def main_row(rows: Sequence[EventRow]) -> EventRow:
    """The best dated and placed event of the first sentence that locates any.

    If that is undated, as a headline is, it yields to a recent one at the same place.
    """
    lead = min(rows, key=_rank)
    if lead.stated:
        return lead
    there = (row for row in rows if row.placement.name == lead.placement.name)
    return next((row for row in there if row.stated and _is_news(row.stated, row.occurrence.written)), lead)


def _rank(row: EventRow) -> tuple[int, ...]:
    is_background = row.occurrence.event.span.text.endswith("ing")  # "A bus returning to Lima crashed."
    return (
        row.placement.basis is None,
        row.occurrence.quote.start,
        row.stated is None,
        row.placement.division(Kind.STATE) is None,
        is_background,
    )


def _is_news(period: Period, written: Period | None) -> bool:
    if written is None:
        return True
    return period.earliest < written.latest and written.earliest - period.earliest <= _RECENT
