"""Reads a short claim or question about someone's whereabouts without the language model."""

import re
from functools import cache
from itertools import pairwise

from spatialkg.check.whereabouts.allegations import Act, Allegation, unclear_date
from spatialkg.extract.lang.en import table
from spatialkg.extract.time.dates import find_times
from spatialkg.extract.time.periods import read_period

__all__ = ["read_short_claim"]

_BEFORE_A_TIME = re.compile(r",? ?\b(?:(?:on|in|at|during|from|between) )?(?:the )?$", re.IGNORECASE)
_BETWEEN_TIMES = re.compile(r"[ ,]*(?:(?:on|at|of) )?(?:the )?", re.IGNORECASE)


def read_short_claim(text: str) -> Allegation | None:
    """The allegation, if the text has one of the forms of ``short_claims.toml``. Its names are not looked up.

    >>> claim = read_short_claim("Was Otieno in Kenya in May 2021?")
    >>> claim.who, claim.where, claim.period.start.month
    ('Otieno', 'Kenya', 5)
    """
    words, when = _without_time(text.rstrip(" .!?"))
    for act, form in _forms():
        if match := form.fullmatch(words):
            parts, period = match.groupdict(), read_period(when) if when else None
            return Allegation(
                act,
                match["who"],
                match["where"],
                period,
                negated=bool(parts.get("not")),
                now=bool(parts.get("now")) and when is None,
                doubt=unclear_date(when) if when and period is None else None,
            )
    return None


@cache
def _forms() -> list[tuple[Act, re.Pattern[str]]]:
    lexicon = table("short_claims")
    return [
        (Act[act.upper()], re.compile(form.format(**lexicon["parts"]), re.IGNORECASE))
        for act, forms in lexicon["forms"].items()
        for form in forms
    ]


def _without_time(text: str) -> tuple[str, str | None]:
    """The claim without the words for a time at its start or its end, and those words."""
    spans = [stated.span for stated in find_times(text)]
    if not spans or not all(_BETWEEN_TIMES.fullmatch(text, a.end, b.start) for a, b in pairwise(spans)):
        return text, None
    start, end = spans[0].start, spans[-1].end
    head, tail = _BEFORE_A_TIME.sub("", text[:start]).rstrip(" ,"), text[end:].lstrip(" ,")
    return (text, None) if head and tail else (head or tail, text[len(head) : end].strip(" ,"))
