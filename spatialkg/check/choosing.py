"""Which candidates of its two names an atom is about: the gazetteer's policy, with a store's places added.

The choice is made for the affirmative, so a claim and its negation get the same reading.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import product

from spatialkg.check.claim_names import Name
from spatialkg.check.knowledge import Candidate, Knowledge
from spatialkg.check.propositions import Atom, Predication
from spatialkg.check.verdict import Outcome
from spatialkg.extract.annotation import Span
from spatialkg.gazetteer.agreement import Agreement
from spatialkg.gazetteer.entry import DIVISIONS
from spatialkg.gazetteer.nesting import Nesting, Standing, nest
from spatialkg.gazetteer.spacing import adjoin, beside, space
from spatialkg.geometry import geodesy

__all__ = [
    "CONTAINMENTS",
    "Choice",
    "Pair",
    "choose",
    "named_container",
    "read_together",
]

Pair = tuple[Candidate, Candidate]

CONTAINMENTS = frozenset(
    {
        Predication.IN,
        Predication.WHOLLY_IN,
        Predication.PARTLY_IN,
        Predication.AT_LEAST_PARTLY_IN,
        Predication.ON,
        Predication.CAPITAL_OF,
        Predication.IN_PART_OF,
        Predication.CROSSES,
        Predication.OUTSIDE,
    }
)
"""The relations whose object can tell which namesake the subject is."""

_MOST_CANDIDATES, _MOST_PAIRS = 12, 5000
_OBSCURE = 3.0  # A place this much less prominent than the first is not meant unless its container is named.
_CLOSE_CALL = 0.4


@dataclass(frozen=True, slots=True)
class Choice:
    """Readings, the likeliest first, that must all agree; and why not even they can refute, if that is so."""

    pairs: tuple[Pair, ...]
    doubt: str | None = None


def named_container(atom: Atom, knowledge: Knowledge) -> Pair | None:
    """The reading under which the object holds the subject, if there is one that a writer could mean."""
    nesting = _nesting(atom, knowledge)
    confirmed = _candidate_pairs(atom, nesting) if nesting.standing is Standing.CONFIRMED else []
    nested = [*_nested_in_store(atom, knowledge), *confirmed]
    likely = atom.subject.likely
    return min(nested, key=lambda pair: pair[0] not in likely or not knowledge.lies_in(*pair), default=None)


def choose(atom: Atom, knowledge: Knowledge, test: Callable[[Pair], Outcome]) -> Choice:
    """The readings of ``atom``; none if a name has no candidate, or the two have too many."""
    likely = _pairs(atom.subject.likely, atom.object.likely)
    if not likely:
        return Choice(())
    if atom.relation is Predication.SAME:
        return Choice(tuple(pair for pair in likely if pair[0] == pair[1])[:1] or likely, _unsettled(atom))
    if atom.relation not in CONTAINMENTS:
        return _by_context(atom, likely, test)
    if pair := named_container(atom, knowledge):
        return Choice((pair,))
    return _misplacement(atom, likely, knowledge)


def read_together(containments: Iterable[tuple[Name, Name]], knowledge: Knowledge) -> dict[Span, Name]:
    """A sentence's names by span, each narrowed to the namesakes that the (inner, outer) pairs confirm."""
    pairs = list(containments)
    names = {name.span: name for pair in pairs for name in pair}
    listed = {span: name.namesakes for span, name in names.items() if not name.is_own}
    spans = [(a.span, b.span) for a, b in pairs if a.span in listed and b.span in listed]
    agreement = Agreement(knowledge.gazetteer, listed, spans)
    for span in agreement.confirmed:
        entries = {each.entry for each in agreement.names[span].ranked}
        kept = tuple(each for each in names[span].candidates if each.entry is None or each.entry in entries)
        names[span] = replace(names[span], candidates=kept, settled=True) if entries else names[span]
    return names


def _pairs(subjects: Sequence[Candidate], objects: Sequence[Candidate]) -> tuple[Pair, ...]:
    """Every pairing; but if some document has both a "mill" and a "ford", only those within documents."""
    by_document = defaultdict(list)
    for place in objects:
        by_document[place.document].append(place)
    if together := [(a, b) for a in subjects if a.document for b in by_document[a.document] if a != b]:
        return tuple(together)
    return tuple(product(subjects, objects)) if len(subjects) * len(objects) <= _MOST_PAIRS else ()


def _nesting(atom: Atom, knowledge: Knowledge) -> Nesting:
    return nest(knowledge.gazetteer, atom.subject.namesakes, atom.object.namesakes)


def _candidate_pairs(atom: Atom, nesting: Nesting) -> list[Pair]:
    parts, wholes = ({each.entry: each for each in name.candidates} for name in (atom.subject, atom.object))
    return [(parts[part], wholes[whole]) for part, whole in nesting.pairs]


def _nested_in_store(atom: Atom, knowledge: Knowledge) -> list[Pair]:
    """The readings under which a store has some or all of the subject in the object."""
    subjects = [each for each in atom.subject.candidates if each.entry is None]
    subjects = list(dict.fromkeys([*atom.subject.likely, *subjects])) if knowledge.records else []
    pairs = _pairs(subjects, atom.object.likely)
    return [(a, b) for a, b in pairs if a != b and knowledge.lies_in(a, b, partly=True)]


def _misplacement(atom: Atom, likely: tuple[Pair, ...], knowledge: Knowledge) -> Choice:
    """The readings of a containment that none confirms, and why it may yet be true."""
    if atom.subject.is_own or atom.object.is_own:
        listed = (name for name in (atom.subject, atom.object) if not _is_stored(name.likely[0], knowledge))
        return Choice(likely, next((_missing_namesake(name) for name in listed if not name.plain), None))
    nesting = _nesting(atom, knowledge)
    if nesting.standing is Standing.CONFLICT:
        own = (pair for pair in likely if not (pair[0].entry and pair[1].entry))
        return Choice((*_candidate_pairs(atom, nesting), *own))
    if doubt := _unlisted(atom, nesting):
        return Choice(likely if nesting.standing is Standing.NEW_PART else (), doubt)
    rival = next((pair[0] for pair in _candidate_pairs(atom, nesting) if pair not in likely), None)
    return Choice(likely, f"there is also {knowledge.describe(rival)}" if rival else None)


def _is_stored(place: Candidate, knowledge: Knowledge) -> bool:
    return knowledge.records is not None and knowledge.records.place(place.iri) is not None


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
    spacing = _spacing(atom)
    if together := _candidate_pairs(atom, spacing):
        # Namesakes that lie at just the short distance stated are hardly a coincidence.
        return Choice((next((pair for pair in together if test(pair) is Outcome.SUPPORTED), together[0]),))
    if atom.relation is Predication.OFFSET and not (atom.subject.is_own or atom.object.is_own):
        neighbours = _candidate_pairs(atom, beside(atom.subject.namesakes, atom.object.namesakes))
        if neighbours and all(pair in neighbours or test(pair) is not Outcome.SUPPORTED for pair in readings):
            return Choice(tuple(neighbours))
    return Choice(readings, _unlisted(atom, spacing) or _unsettled(atom))


def _spacing(atom: Atom) -> Nesting:
    names, distance = (atom.subject.namesakes, atom.object.namesakes), atom.offset.distance
    if atom.subject.is_own or atom.object.is_own:
        return Nesting(Standing.OPEN)
    if distance:
        return space(*names, distance.high_m / 1000)
    return (
        adjoin(*names)
        if atom.relation in (Predication.BORDERS, Predication.NEIGHBOURS)
        else Nesting(Standing.OPEN)
    )


def _plausible(name: Name) -> list[Candidate]:
    least = name.candidates[0].prominence - _OBSCURE
    shown = [c for c in name.candidates if c.prominence >= least]
    return [c for rank, c in enumerate(shown) if rank < _MOST_CANDIDATES or c.entry is None]


def _best(scores: dict[Pair, float]) -> tuple[Pair, ...]:
    least = max(scores.values()) - _CLOSE_CALL
    return tuple(sorted((pair for pair in scores if scores[pair] >= least), key=lambda pair: -scores[pair]))


def _prior(pair: Pair, atom: Atom) -> float:
    """Prominence, and a preference for places of the kind that the relation is said of."""
    divisions = sum(place.is_division for place in pair)
    if atom.relation in (Predication.BORDERS, Predication.NEIGHBOURS):
        suited = 1.5 * divisions + any(all(place.is_a(kind) for place in pair) for kind in DIVISIONS)
    elif atom.offset.distance or atom.relation is Predication.NEAR:
        suited = -1.0 * divisions
    else:
        suited = 0.0 if divisions == 1 else 1.0  # Towns are compared with towns, and states with states.
    return pair[0].prominence + pair[1].prominence + suited - 10 * (pair[0] == pair[1])


def _remoteness(pair: Pair) -> float:
    a, b = (place.point for place in pair)
    return math.log10(50 + (geodesy.distance_m(a, b) / 1000 if a and b else 1000))


def _unlisted(atom: Atom, nesting: Nesting) -> str | None:
    name = {Standing.NEW_PART: atom.subject, Standing.NEW_WHOLE: atom.object}.get(nesting.standing)
    return _missing_namesake(name) if name else None


def _unsettled(atom: Atom) -> str | None:
    vague = [name for name in (atom.subject, atom.object) if not name.plain]
    return _missing_namesake(vague[0]) if vague else None


def _missing_namesake(name: Name) -> str:
    return f'"{name.span.text}" may mean a place that the gazetteer lacks'
