"""Which bearers of its two names an atom is about.

The choice is made for the affirmative, so a claim and its negation get the same reading.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product

from spatialkg.check.knowledge import Bearer, Knowledge
from spatialkg.check.names import Name
from spatialkg.check.statement import Atom, Relation
from spatialkg.check.verdict import Outcome
from spatialkg.gazetteer import Kind
from spatialkg.gazetteer.entry import DIVISIONS
from spatialkg.geometry import geodesy

__all__ = ["CONTAINMENTS", "Choice", "Pair", "at_stated_distance", "choose", "named_container"]

Pair = tuple[Bearer, Bearer]

CONTAINMENTS = frozenset(
    {
        Relation.IN,
        Relation.WHOLLY_IN,
        Relation.PARTLY_IN,
        Relation.AT_LEAST_PARTLY_IN,
        Relation.ON,
        Relation.CAPITAL_OF,
        Relation.IN_PART_OF,
        Relation.CROSSES,
        Relation.OUTSIDE,
    }
)
"""The relations whose object can tell which namesake the subject is."""

_MOST_CANDIDATES, _MOST_PAIRS = 12, 5000
_OBSCURE = 3.0  # A bearer this much less prominent than the first is not meant unless its container is named.
_CLOSE_CALL = 0.4
_TINY, _NOTED = 3.0, 3.6  # A whole country holds a hamlet of almost any name.
_CITY = 5.5
_VAST = (Kind.CONTINENT, Kind.REGION)
_LOCAL_M = 300_000


@dataclass(frozen=True, slots=True)
class Choice:
    """Readings, the likeliest first, that must all agree; and why not even they can refute, if that is so."""

    pairs: tuple[Pair, ...]
    doubt: str | None = None


def named_container(atom: Atom, knowledge: Knowledge) -> Pair | None:
    """The reading under which the object holds the subject, if there is one that a writer could mean."""
    return next((pair for pair in _nested(atom, knowledge) if _could_be_meant(pair, atom.subject)), None)


def choose(atom: Atom, knowledge: Knowledge, test: Callable[[Pair], Outcome]) -> Choice:
    """The readings of ``atom``; none if a name has no bearer, or the two have too many."""
    likely = _pairs(atom.subject.likely, atom.object.likely)
    if not likely:
        return Choice(())
    if atom.relation is Relation.SAME:
        return Choice(tuple(pair for pair in likely if pair[0] == pair[1])[:1] or likely, _unsettled(atom))
    if atom.relation not in CONTAINMENTS:
        return _by_context(atom, likely, test)
    if pair := named_container(atom, knowledge):
        return Choice((pair,))
    for rival in _nested(atom, knowledge):
        if not _negligible(rival, atom.subject):
            return Choice(likely, f"there is also {knowledge.describe(rival[0])}")
    return Choice(likely, None if atom.subject.settled else _missing_namesake(atom.subject))


def _pairs(subjects: Sequence[Bearer], objects: Sequence[Bearer]) -> tuple[Pair, ...]:
    """Every pairing; but if some document has both a "mill" and a "ford", only those within documents."""
    by_document = defaultdict(list)
    for place in objects:
        by_document[place.document].append(place)
    if together := [(a, b) for a in subjects if a.document for b in by_document[a.document] if a != b]:
        return tuple(together)
    return tuple(product(subjects, objects)) if len(subjects) * len(objects) <= _MOST_PAIRS else ()


def _nested(atom: Atom, knowledge: Knowledge) -> list[Pair]:
    """The readings under which some or all of the subject is in the object; all first."""
    pairs = _pairs(atom.subject.candidates, atom.object.likely)
    nested = [(a, b) for a, b in pairs if a != b and knowledge.lies_in(a, b, partly=True)]
    return sorted(nested, key=lambda pair: pair[0] not in atom.subject.likely or not knowledge.lies_in(*pair))


def _could_be_meant(pair: Pair, name: Name) -> bool:
    place, container = pair
    if place in name.likely or not name.famous or place.entry is None:
        return True
    if _negligible(pair, name) or container.is_a(*_VAST):
        return False
    if not place.primary:  # "Santiago" is what people call Santiago de los Caballeros.
        return place.entry.prominence >= _CITY and not place.is_division
    return place.prominence >= (_NOTED if container.is_a(Kind.COUNTRY) else _TINY)


def _negligible(pair: Pair, name: Name) -> bool:
    """Whether no writer of a famous name means this bearer, even in naming its container."""
    (place, container), first = pair, name.candidates[0]
    if not name.famous or place.entry is None or place in name.likely:
        return False
    wide = container.is_a(Kind.COUNTRY, *_VAST)
    # "Mexico is in the United States" is not about Missouri's.
    if first.is_a(Kind.COUNTRY) and wide and place.prominence < _CITY:
        return not (place.primary and place.is_a(Kind.STATE))
    if not place.primary and (first.is_division or place.entry.prominence < _NOTED):
        return True
    return wide and place.prominence < _TINY


def _by_context(atom: Atom, likely: tuple[Pair, ...], test: Callable[[Pair], Outcome]) -> Choice:
    """Weighs the most prominent reading against the one whose places lie together."""
    pairs = _pairs(_plausible(atom.subject), _plausible(atom.object)) or likely
    prominent = _best({pair: _prior(pair, atom) for pair in pairs})
    nearby = _best({pair: _prior(pair, atom) - _remoteness(pair) for pair in pairs})
    if all(test(pair) is Outcome.SUPPORTED for pair in (*prominent, *set(nearby[:1]).intersection(likely))):
        return Choice(prominent)
    if all(pair in likely and test(pair) is Outcome.SUPPORTED for pair in nearby):
        return Choice(nearby)
    readings = tuple(dict.fromkeys(prominent + nearby))
    if coincidence := at_stated_distance(atom, readings[0], test):
        readings = tuple(dict.fromkeys((*readings, coincidence)))
    return Choice(readings, _unsettled(atom))


def at_stated_distance(atom: Atom, pair: Pair, test: Callable[[Pair], Outcome]) -> Pair | None:
    """``pair`` with a namesake in it that lies at just the short distance stated: hardly a coincidence."""
    if atom.offset.distance is None or atom.offset.distance.high_m > _LOCAL_M:
        return None
    a, b = pair
    others = [*((c, b) for c in atom.subject.candidates), *((a, c) for c in atom.object.candidates)]
    towns = ((c, d) for c, d in others if c != d and not (c.is_division or d.is_division))
    return next((other for other in towns if test(other) is Outcome.SUPPORTED), None)


def _plausible(name: Name) -> list[Bearer]:
    least = name.candidates[0].prominence - _OBSCURE
    shown = [c for c in name.candidates if c.prominence >= least]
    return [c for rank, c in enumerate(shown) if rank < _MOST_CANDIDATES or c.entry is None]


def _best(scores: dict[Pair, float]) -> tuple[Pair, ...]:
    least = max(scores.values()) - _CLOSE_CALL
    return tuple(sorted((pair for pair in scores if scores[pair] >= least), key=lambda pair: -scores[pair]))


def _prior(pair: Pair, atom: Atom) -> float:
    """Prominence, and a preference for places of the kind that the relation is said of."""
    divisions = sum(place.is_division for place in pair)
    if atom.relation in (Relation.BORDERS, Relation.NEIGHBOURS):
        suited = 1.5 * divisions + any(all(place.is_a(kind) for place in pair) for kind in DIVISIONS)
    elif atom.offset.distance or atom.relation is Relation.NEAR:
        suited = -1.0 * divisions
    else:
        suited = 0.0 if divisions == 1 else 1.0  # Towns are compared with towns, and states with states.
    return pair[0].prominence + pair[1].prominence + suited - 10 * (pair[0] == pair[1])


def _remoteness(pair: Pair) -> float:
    a, b = (place.point for place in pair)
    return math.log10(50 + (geodesy.distance_m(a, b) / 1000 if a and b else 1000))


def _unsettled(atom: Atom) -> str | None:
    vague = [name for name in (atom.subject, atom.object) if not (name.settled or name.famous)]
    return _missing_namesake(vague[0]) if vague else None


def _missing_namesake(name: Name) -> str:
    return f'no one place dominates the name "{name.span.text}", so one that the gazetteer lacks may be meant'
