"""Initials that stand for a division of the country which a document is about: "KPK", "UP", "SP"."""

import re
from collections.abc import Iterator, Sequence

from spatialkg.extract.grounding.senses import Sense
from spatialkg.gazetteer import Entry, Gazetteer, Kind, Match, NameKind
from spatialkg.gazetteer.namesakes import NOTED
from spatialkg.gazetteer.spelling import fold

__all__ = ["expand_initials"]

_INITIALS = re.compile(r"(?:[A-Z]\.?){2,4}")
_MOST_NAMES = 40


def expand_initials(gazetteer: Gazetteer, senses: Sequence[Sense]) -> None:
    """Add to the ``matches`` of initials the first-level divisions, around the other names, that they fit.

    Beside such a division, a country's code is no candidate: prose seldom uses one.
    """
    codes = {
        sense for sense in senses if sense.marked and not (sense.given or sense.listed) and _is_code(sense)
    }
    if not codes:
        return
    others = [sense for sense in senses if sense.matches and sense not in codes]
    around = dict.fromkeys(
        state for sense in others[:_MOST_NAMES] for state in _states_around(gazetteer, sense)
    )
    for sense in codes:
        listed = {match.entry for match in sense.matches}
        fitting = [state for state in around if _abbreviates(fold(sense.name), state)]
        if added := [Match(state, NameKind.ABBREVIATION) for state in fitting if state not in listed]:
            kept = (match for match in sense.matches if match.entry.kind is Kind.STATE)
            sense.matches = tuple(sorted((*added, *kept), key=lambda match: -match.prominence))


def _is_code(sense: Sense) -> bool:
    spelt_out = (match.kind is not NameKind.CODE and match.prominence >= NOTED for match in sense.matches)
    return _INITIALS.fullmatch(sense.name) is not None and not any(spelt_out)


def _states_around(gazetteer: Gazetteer, sense: Sense) -> Iterator[Entry]:
    """The first-level divisions of the countries in which the name is likely to be."""
    name = gazetteer.namesakes(sense.name)
    for namesake in name.ranked if sense.followers else name.likely:
        for entry in (namesake.entry, *gazetteer.ancestors(namesake.entry)):
            if entry.kind is Kind.STATE:
                yield entry
            elif entry.kind is Kind.COUNTRY and namesake.entry == name.dominant:
                yield from gazetteer.states(entry)


def _abbreviates(code: str, state: Entry) -> bool:
    """Whether ``code`` is its ISO code, or its initials with perhaps one more letter of its last word."""
    words = [fold(word) for word in re.findall(r"\w+", state.name) if not word.islower()]
    initials = "".join(word[:1] for word in words)
    if code == (state.state or "").lower():
        return True
    return len(words) > 1 and (code == initials or (code[:-1] == initials and code[-1] in words[-1][1:]))
