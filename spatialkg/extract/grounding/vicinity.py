"""Where a place that the gazetteer lacks probably is: by a name within its name, or by its neighbours."""

import math
import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from spatialkg.extract.generic_words import is_local_name
from spatialkg.extract.grounding.decisions import Posterior
from spatialkg.extract.grounding.senses import Sense
from spatialkg.extract.lang import en
from spatialkg.gazetteer import Entry, NameKind
from spatialkg.gazetteer.namesakes import WELL_KNOWN
from spatialkg.geometry.geodesy import Point, rough_km
from spatialkg.values import value

__all__ = ["Estimate", "estimates"]

_CUES = en.table("cues")
_BORROWING = frozenset(_CUES["borrowing"])
_AREAS = frozenset((*_CUES["areas"], *_CUES["parts"]))
_SURE = 0.5
_WIDEST_KM = 150
"""A place that reaches farther than this from its point says too little about what lies in or near it."""
_VICINITY_KM = 100
_WINDOW = 15
_FADE_CHARACTERS = 400


@value
class Estimate:
    """A circle in which a place probably lies."""

    point: Point
    radius_km: float


@value
class _Landmark:
    start: int
    sense: Sense
    entry: Entry
    point: Point
    weight: float


def estimates(
    senses: Sequence[Sense], readings: Mapping[Sense, Posterior], region: Entry | None = None
) -> Iterator[tuple[Sense, Estimate]]:
    """An estimate for each marked sense that is not grounded, if the text gives grounds for one.

    ``region`` is where the document's record says that it is.
    """
    unplaced = [sense for sense in senses if not readings[sense].match and sense.marked]
    if not unplaced:
        return
    grounded = {
        sense: match.entry
        for sense in senses
        if (match := readings[sense].match) and match.entry.point and match.kind is not NameKind.DEMONYM
    }
    landmarks = [
        _Landmark(mention.span.start, sense, entry, entry.point, _weight(sense, readings[sense], entry))
        for sense, entry in grounded.items()
        if entry.point and entry.radius_km < _WIDEST_KM
        for mention in sense.mentions
    ]
    landmarks.sort(key=lambda landmark: landmark.start)
    for sense in unplaced:
        holders = [grounded[each] for each in sense.containers if each in grounded]
        estimate = _estimate(sense, holders, _eponym(sense, readings), grounded, landmarks)
        if region and not holders and not (estimate and _is_in(estimate.point, region)):
            estimate = _estimate(sense, [region], None, grounded, landmarks)
        if estimate:
            yield sense, estimate


def _weight(sense: Sense, reading: Posterior, entry: Entry) -> float:
    return (
        reading.probability
        * (1 if sense.marked else 0.5)
        * (3 if sense.dateline else 1)
        / (1 + entry.radius_km / 100)
    )


def _eponym(sense: Sense, readings: Mapping[Sense, Posterior]) -> Entry | None:
    """The place within a name, if what bears the name lies there, and is not just called after it."""
    if sense.embedded is None or (match := (reading := readings[sense.embedded]).match) is None:
        return None
    words = set(re.findall(r"\w+", sense.name.lower())) - set(re.findall(r"\w+", sense.embedded.name.lower()))
    if words & _BORROWING or match.kind is NameKind.DEMONYM:
        return None
    if words <= _AREAS:
        return match.entry
    if match.entry.radius_km >= _WIDEST_KM or match.kind is NameKind.ALTERNATE or reading.probability < _SURE:
        return None
    return match.entry if is_local_name(sense.name) or match.prominence >= WELL_KNOWN else None


def _estimate(
    sense: Sense,
    holders: Sequence[Entry],
    eponym: Entry | None,
    grounded: Mapping[Sense, Entry],
    landmarks: list[_Landmark],
) -> Estimate | None:
    if holders and (holder := min(holders, key=lambda entry: entry.radius_km)).radius_km < _WIDEST_KM:
        return _around(holder, 0)
    local = is_local_name(sense.name)
    if eponym and not local and not holders:
        return _around(eponym, 25)
    start = sense.mentions[0].span.start
    at = bisect_left(landmarks, start, key=lambda landmark: landmark.start)
    nearby = [
        each
        for each in landmarks[max(0, at - _WINDOW) : at + _WINDOW]
        if (eponym or each.sense is not sense.embedded)
        and all(_is_in(each.point, holder) for holder in holders)
    ]
    votes: dict[Entry, float] = {}
    for each in nearby:
        joined = 3 if each.sense in sense.followers else 1.5 if each.sense is sense.embedded else 0
        votes[each.entry] = votes.get(each.entry, 0) + each.weight * (
            0.3 + joined + math.exp(-abs(each.start - start) / _FADE_CHARACTERS)
        )
    points = {each.entry: each.point for each in nearby}
    clusters = {
        a: [b for b, there in points.items() if _are_close(here, there)] for a, here in points.items()
    }
    if not votes:
        return _around(eponym, 25) if eponym and not holders else None
    best = max(votes, key=lambda entry: sum(votes[each] for each in clusters[entry]) + votes[entry] / 10)
    joined_on = any(grounded.get(each) in clusters[best] for each in sense.followers)
    return _around(best, _VICINITY_KM) if local or joined_on or len(clusters[best]) > 1 else None


@lru_cache(4_096)
def _are_close(a: Point, b: Point) -> bool:
    return rough_km(a, b) < _VICINITY_KM


def _is_in(point: Point, region: Entry) -> bool:
    return region.point is not None and rough_km(region.point, point) < region.radius_km


def _around(entry: Entry, margin_km: float) -> Estimate | None:
    return Estimate(entry.point, entry.radius_km + margin_km) if entry.point else None
