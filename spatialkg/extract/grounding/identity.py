"""From probabilities to a choice, by the rules of identity: force no grounding, and dodge no conflict."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from spatialkg.extract.grounding.senses import Sense
from spatialkg.gazetteer import Entry, Gazetteer, Kind, Match, NameKind
from spatialkg.geometry.geodesy import rough_km
from spatialkg.reason import rcc

__all__ = ["Reading", "choose", "reconcile"]

_SAME_PLACE_KM = 50
_UNLIKELY = 1e-6
_PLAUSIBLE = 0.05
_DOUBTFUL_FIT = 0.1
_BY_RULE = 0.9
"""The confidence of a reading that the rules put in place of the model's."""
_SURE = 0.8
_LABELLED = re.compile(r"\w+ (?:\d+|[A-Z])")
_OUTER_TRIES = 6
_VAST = (Kind.CONTINENT, Kind.REGION, Kind.COUNTRY)
_NOTED = 3.6
"""In a whole country, a hamlet or a ward is not what anyone means by a famous name."""


@dataclass(slots=True)
class Reading:
    """What the model makes of a sense."""

    ranked: list[tuple[Match, float]]
    """Its likeliest candidates with their probabilities, the likeliest first."""
    match: Match | None
    probability: float


def choose(gazetteer: Gazetteer, sense: Sense, ranked: list[tuple[Match, float]], none: float) -> Reading:
    """The likeliest candidate, unless "none of these" is likelier and no place dominates the name.

    A town and the district around it compete for one name, so candidates at one spot count together.
    """
    if not ranked:
        return Reading(ranked, None, 0.0)
    best, probability = ranked[0]
    if none <= probability or none <= sum(
        share for match, share in ranked if _same_spot(best.entry, match.entry)
    ):
        return Reading(ranked, best, probability)
    if gazetteer.dominant(sense.name):
        return Reading(ranked, sense.matches[0], none)
    return Reading(ranked, None, none)


def reconcile(gazetteer: Gazetteer, senses: Sequence[Sense], readings: dict[Sense, Reading]) -> None:
    """Revise the readings of the places that the text puts one inside another, the widest first.

    Namesakes that fit are preferred. If there are none, a name that one place dominates means that place,
    so that the conflict shows, and any other name is a place that the gazetteer lacks.
    """
    pairs = [
        (inner, outer) for inner in senses for outer in inner.containers if inner.matches and outer.matches
    ]
    pairs.sort(key=lambda pair: -pair[1].matches[0].entry.radius_km)
    settled: set[Sense] = set()
    for inner, outer in pairs:
        if inner.matches[0].kind is not NameKind.DEMONYM:
            _reconcile(gazetteer, inner, outer, readings, settled)
    for sense in senses:
        reading = readings[sense]
        if reading.probability < _SURE and sense not in settled and _is_coincidence(gazetteer, sense):
            _set(reading, None, 1 - reading.probability)


def _is_coincidence(gazetteer: Gazetteer, sense: Sense) -> bool:
    """Whether a name may be listed by chance: "Ward 4", or "Ashford" when it is in the unlisted "Zorbia"."""
    unlisted = (not outer.matches and not outer.embedded for outer in sense.containers)
    doubtful = _LABELLED.fullmatch(sense.name) or any(unlisted)
    return bool(doubtful) and not sense.given and not gazetteer.dominant(sense.name)


def _reconcile(
    gazetteer: Gazetteer, inner: Sense, outer: Sense, readings: dict[Sense, Reading], settled: set[Sense]
) -> None:
    dominants = [sense.given or gazetteer.dominant(sense.name) for sense in (inner, outer)]
    part, whole = readings[inner], readings[outer]

    def fits(a: Match, b: Match, *, surely: bool) -> bool:
        # A famous name yields only to a place really so called, certainly there, and one side at a time.
        yielding = [each for each, dominant in zip((a, b), dominants, strict=True) if _yields(each, dominant)]
        least = _NOTED if b.entry.kind in _VAST else 0
        if len(yielding) == 2 or any(
            each.kind is NameKind.ALTERNATE or each.prominence < least for each in yielding
        ):
            return False
        relation = gazetteer.label(a.entry, b.entry)
        inside = rcc.entails(relation, rcc.SHARES_PART) or b.entry.number in a.entry.setting.lineage
        return inside if surely or yielding else not rcc.entails(relation, rcc.DISCRETE)

    if not (part.match and whole.match and fits(part.match, whole.match, surely=True)):
        parts = _options(inner, part, settled)
        wholes = _options(outer, whole, settled)[:_OUTER_TRIES]
        # An unlikely namesake is taken only where it certainly fits, and a fit in doubt counts for less.
        odds = {
            (a, b): p * q * (1 if sure else _DOUBTFUL_FIT)
            for a, p in parts
            for b, q in wholes
            if (sure := fits(a, b, surely=True))
            or (
                part.match
                and whole.match
                and (p > _PLAUSIBLE or a == part.match)
                and fits(a, b, surely=False)
            )
        }
        if not odds and not whole.match:
            return
        if not odds:
            if dominants[1] and outer not in settled:
                _set(whole, outer.matches[0], _BY_RULE)
            if inner not in settled:
                named = dominants[0] or inner.matches[0].entry.kind is Kind.COUNTRY
                _set(part, inner.matches[0] if named else None, _BY_RULE)
            return
        best = max(odds, key=lambda pair: odds[pair])
        for reading, match in zip((part, whole), best, strict=True):
            _set(reading, match, _BY_RULE * odds[best] / sum(odds.values()))
    settled.update((inner, outer))


def _options(sense: Sense, reading: Reading, settled: set[Sense]) -> list[tuple[Match, float]]:
    if sense in settled and reading.match:
        return [(reading.match, reading.probability)]
    probabilities = dict(reading.ranked)
    options = [(match, max(probabilities.get(match, 0), _UNLIKELY)) for match in sense.matches]
    return sorted(options, key=lambda option: -option[1])


def _set(reading: Reading, match: Match | None, probability: float) -> None:
    if reading.match != match:
        reading.match, reading.probability = match, probability


def _yields(match: Match, dominant: Entry | None) -> bool:
    """Whether to choose ``match`` is to pass over the place that dominates its name."""
    return (
        dominant is not None
        and not _same_spot(match.entry, dominant)
        and dominant.number not in match.entry.setting.lineage
        and match.entry.number not in dominant.setting.lineage
    )


def _same_spot(a: Entry, b: Entry) -> bool:
    return a == b or (
        a.point is not None and b.point is not None and rough_km(a.point, b.point) < _SAME_PLACE_KM
    )
