"""Verbs that tell what kind of place a name means: one lands at an airport, and a river flows."""

import re
from collections.abc import Sequence

from spatialkg.extract.annotation import Span
from spatialkg.extract.grounding.senses import Sense
from spatialkg.extract.lang import en
from spatialkg.gazetteer import Gazetteer, Kind, Match
from spatialkg.gazetteer.airports import is_airport
from spatialkg.gazetteer.namesakes import LISTED

__all__ = ["narrow_by_verbs"]

_CUES = en.table("cues")["verbs"]
_FLIGHT_BEFORE, _FLOW_AFTER = (re.compile(_CUES[key]) for key in ("flight_before", "flow_after"))
_LONGEST_CUE = 60


def narrow_by_verbs(gazetteer: Gazetteer, text: str, senses: Sequence[Sense]) -> None:
    """Leave only airports, or only rivers, among the ``matches`` of a name whose verb calls for one."""
    for sense in (each for each in senses if each.marked and not each.given):
        spans = [mention.span for mention in sense.mentions]
        fitting: list[Match] = []
        if sense.definite and all(_FLOW_AFTER.match(text, span.end) for span in spans):
            fitting = [match for match in sense.matches if match.entry.kind is Kind.RIVER]
        elif any(_follows_a_flight(text, span) for span in spans):
            fitting = _airports(gazetteer, sense)
        if fitting:
            sense.matches, sense.listed = tuple(fitting), True


def _follows_a_flight(text: str, span: Span) -> bool:
    return _FLIGHT_BEFORE.search(text, max(0, span.start - _LONGEST_CUE), span.start) is not None


def _airports(gazetteer: Gazetteer, sense: Sense) -> list[Match]:
    """The airports of a code or a short name. One who flies to a town is bound for the town, and "USA" is
    the country although an airport has that code."""
    if own := [match for match in sense.matches if is_airport(match.entry)]:
        lands = [match.prominence for match in sense.matches if match.entry.kind in LISTED]
        code = sense.name.isupper() and max(lands, default=0) < own[0].entry.prominence
        return own if code or own[0] == sense.matches[0] else []
    name = gazetteer.namesakes(sense.name)
    if sense.containers or name.plain or any(each.called and each.entry.population for each in name.ranked):
        return []
    return [match for match in gazetteer.lookup(f"{sense.name} Airport") if is_airport(match.entry)]
