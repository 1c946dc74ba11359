"""Positions for places that no gazetteer holds, from what the text says of them."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from spatialkg.extract.annotation import Annotation, LinkType, Place, RLink, SignalType
from spatialkg.extract.coordinates import COORDINATE_TYPES, parse_coordinates
from spatialkg.extract.measures import POINTS, bearing_of, find_distances, find_headings
from spatialkg.extract.measures.stated_offsets import find_offsets, resultant
from spatialkg.extract.record_position import record_position

__all__ = ["estimate_positions", "with_record_position"]

# How far from its point a place of each type reaches, in metres. Larger types fix no position.
_REACH_M = {"FAC": 300.0, "MTN": 1000.0, "PPL": 2000.0, "PPLA": 4000.0, "PPLC": 6000.0, None: 2000.0}
_COORDINATE_M = 100.0
# Half the sector, in degrees, that a point of 4, 8 or 16 stands for.
_HALF_SECTORS = {1: 22.5, 2: 22.5, 3: 11.25}
_DISTANCE_ERROR = 0.2


@dataclass(frozen=True, slots=True, order=True)
class _Estimate:
    uncertainty_m: float
    lat: float
    lon: float


def estimate_positions(annotation: Annotation) -> Annotation:
    """``annotation`` with ``lat``, ``lon`` and ``uncertainty_m`` for the ungrounded places that it locates.

    A place is located by coordinates that it equals, or by a distance from a place that has a position.
    Every mention of the place gets the most precise estimate.
    """
    places = [_read_coordinates(place) for place in annotation.places]
    roots = _first_mentions(places)
    best: dict[int, _Estimate] = {}
    for link in annotation.links:
        for one, other in ((link.source, link.target), (link.target, link.source)):
            if link.type is LinkType.EQ and places[other].type in COORDINATE_TYPES:
                best.update((roots[one], known) for known in _known(places[other]))
    offsets = defaultdict(list)
    for rlink in annotation.rlinks:
        if is_unlocated(places[rlink.target]) and not places[rlink.target].mod:
            offsets[rlink.source].append(rlink)
    mentions = defaultdict(list)
    for index, root in enumerate(roots):
        mentions[root].append(index)
    references = [
        index for index, place in enumerate(places) if place.lat is not None or roots[index] in best
    ]
    for reference in references:  # It grows, as each located place can locate others.
        estimated = best.get(roots[reference]) if is_unlocated(places[reference]) else None
        origin = min(filter(None, (estimated, *_known(places[reference]))), default=None)
        for rlink in offsets.pop(reference, ()):
            root = roots[rlink.target]
            if origin and (estimate := _offset(origin, rlink, annotation)):
                references += [] if root in best else mentions[root]
                best[root] = min(best.get(root, estimate), estimate)
    return replace(annotation, places=tuple(_located(places, roots, best)))


def with_record_position(annotation: Annotation) -> Annotation:
    """``annotation`` with its record's coordinates on the place that the record is about, if that has none.

    That is the innermost place of the first event or, in a text without events, the one innermost place.
    """
    if not (position := record_position(annotation.document.columns)):
        return annotation
    places = annotation.places
    roots = _first_mentions(places)
    around = {roots[link.target] for link in annotation.links if link.type is LinkType.IN}
    around.update(roots[rlink.source] for rlink in annotation.rlinks)
    venues = (set(event.places) - set(event.near) for event in annotation.events if event.places)
    innermost = {roots[at] for at in next(venues, range(len(places))) if not places[at].adjectival} - around
    unlocated = [root for root in innermost if is_unlocated(places[root]) and not places[root].mod]
    if len(unlocated) != 1 or (len(innermost) > 1 and not annotation.events):
        return annotation
    best = {unlocated[0]: _Estimate(position.uncertainty_m, position.lat, position.lon)}
    return replace(annotation, places=tuple(_located(places, roots, best)))


def _located(places: Sequence[Place], roots: Sequence[int], best: dict[int, _Estimate]) -> Iterator[Place]:
    for place, root in zip(places, roots, strict=True):
        at = best.get(root)
        if at and is_unlocated(place) and at.uncertainty_m < (place.uncertainty_m or math.inf):
            place = replace(
                place,
                lat=round(at.lat, 5),
                lon=round(at.lon, 5),
                uncertainty_m=float(round(at.uncertainty_m)),
            )
        yield place


def is_unlocated(place: Place) -> bool:
    """Whether it has no position but, perhaps, a guess."""
    return not place.gazref and (place.lat is None or place.uncertainty_m is not None)


def _read_coordinates(place: Place) -> Place:
    """A place that was given only by its offsets may be a pair of coordinates."""
    if place.lat is None and any(map(str.isdigit, place.span.text)):
        read = parse_coordinates(place.span.text)
        return replace(place, type=read.type, lat=read.lat, lon=read.lon) if read else place
    return place


def _known(place: Place) -> Iterator[_Estimate]:
    """The position of ``place``, if it has one and is small enough to measure from."""
    reach = _COORDINATE_M if place.type in COORDINATE_TYPES else _REACH_M.get(place.type)
    if place.lat is not None and place.lon is not None and reach:
        yield _Estimate(place.uncertainty_m or reach, place.lat, place.lon)


def _offset(origin: _Estimate, rlink: RLink, annotation: Annotation) -> _Estimate | None:
    from spatialkg.geometry.offsets import offset_position

    signals = {annotation.signals[index].type: annotation.signals[index].span.text for index in rlink.signals}
    if len(legs := _legs(rlink, annotation)) > 1:
        bearing, metres = resultant(legs)
        point, radius = offset_position((origin.lat, origin.lon), bearing, 0, *_range(metres, metres))
        return _Estimate(origin.uncertainty_m + radius, *point)
    worded = find_distances(signals.get(SignalType.DISTANCE, ""))
    stated = [each for each in worded if each.measures(rlink.distance_m)]
    # The link's own figure stands if it was corrected, or if its signal is not English and cannot be read.
    figure = rlink.distance_m or math.inf
    metres, error = _range(stated[0].low_m, stated[0].high_m) if stated else _range(figure, figure)
    if math.isinf(metres) or rlink.direction not in (None, *POINTS):
        return None
    due = any(heading.due for heading in find_headings(signals.get(SignalType.DIRECTION, "")))
    half_sector = _HALF_SECTORS[3 if due else len(rlink.direction)] if rlink.direction else 180
    heading = bearing_of(rlink.direction) if rlink.direction else None
    point, radius = offset_position((origin.lat, origin.lon), heading, half_sector, metres, error)
    return _Estimate(origin.uncertainty_m + radius, *point)


def _legs(rlink: RLink, annotation: Annotation) -> list[tuple[float, float]]:
    """The bearing and length of each leg that its signals state, unless the link was changed since."""
    spans = sorted(annotation.signals[index].span for index in rlink.signals)
    offsets = find_offsets(annotation.document.text, spans[0].start, spans[-1].end) if spans[2:] else []
    stated = [one for one in offsets if one.direction_and_metres == (rlink.direction, rlink.distance_m)]
    return [leg.vector for offset in stated[:1] for leg in offset.legs if leg.vector]


def _range(low: float, high: float) -> tuple[float, float]:
    """The middle of the distances that could be meant, and how far they reach either side of it."""
    middle = (low + high) / 2
    return middle, high - middle + _DISTANCE_ERROR * middle


def _first_mentions(places: Sequence[Place]) -> list[int]:
    return [index if place.antecedent is None else place.antecedent for index, place in enumerate(places)]
