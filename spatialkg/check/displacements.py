"""Tests of compass direction and distance, with the tolerances that people allow themselves.

Each test has a band in which the statement is plainly true, one in which it is false however it was
meant, and between them a band in which it is unknown.
"""

import math
from dataclasses import dataclass, replace

from spatialkg.check.verdict import Outcome
from spatialkg.extract.annotation import Frame, Span
from spatialkg.extract.measures import POINTS, Distance, bearing_of, find_distances, point_at, point_name
from spatialkg.geometry import geodesy
from spatialkg.geometry.offsets import offset_position
from spatialkg.kg.claims import RelativeClaim

__all__ = [
    "FAR_M",
    "NEAR_M",
    "Displacement",
    "Footprint",
    "Offset",
    "agreement",
    "displaced",
    "kilometres",
    "offset_of",
    "stated_offset",
]

# Degrees off a point of 4, 8 or 16: supported up to the first figure, refuted beyond the second. "North of"
# can just mean "at a higher latitude", so only the other half of the compass refutes it.
_SECTORS = {1: (45.0, 90.0), 2: (40.0, 67.5), 3: (25.0, 56.25)}
_DUE_SECTOR = (15.0, 45.0)
_WIDEST_WITH_DISTANCE = 67.5
_WIDEST_FOR_REGIONS = 135.0
_HALFWAY_ROUND = 150.0  # Degrees of longitude past which a place lies both east and west.

_PLAIN_ERROR, _HEDGED_ERROR, _ROUNDING_ERROR = 0.15, 0.2, 0.25
_ROAD_DETOUR = 1.7  # People quote distances by road, which are longer than the geodesic by up to this factor.
_UNDERSTATEMENT = 1.3
_CENTRE_M = 2000.0  # Sources differ by this much on where a town's centre is.
NEAR_M, FAR_M = 50_000.0, 500_000.0
"""Places are near each other up to the first distance, and not beyond a gap of the second."""


@dataclass(frozen=True, slots=True)
class Footprint:
    """Where a place is: it reaches ``reach_m`` from a point, which is known to within ``uncertainty_m``."""

    point: geodesy.Point
    reach_m: float = 0.0
    uncertainty_m: float = 0.0
    region: bool = False
    """Whether its point is merely somewhere in the middle, unlike the agreed centre of a town."""


@dataclass(frozen=True, slots=True)
class Offset:
    """A stated direction, distance or both."""

    point: str | None = None
    distance: Distance | None = None
    due: bool = False


class Displacement:
    """How a place lies as seen from a reference place."""

    def __init__(self, place: Footprint, reference: Footprint) -> None:
        self.metres = geodesy.distance_m(reference.point, place.point)
        self._geodesic = geodesy.bearing(reference.point, place.point)
        self._north = place.point[0] - reference.point[0]
        self._east = (place.point[1] - reference.point[1] + 180) % 360 - 180
        stretched = _mercator(place.point[0]) - _mercator(reference.point[0])
        self.bearing = math.degrees(math.atan2(math.radians(self._east), stretched)) % 360
        """Of the rhumb line, the shorter way round: the direction that a map shows."""
        self._reach = place.reach_m + reference.reach_m
        self._uncertainty = place.uncertainty_m + reference.uncertainty_m
        self._regions = place.region or reference.region

    def __str__(self) -> str:
        return f"{kilometres(self.metres)} {point_name(point_at(self.bearing))}"

    def judge(self, offset: Offset) -> Outcome:
        """Whether the place lies at ``offset``."""
        outcomes = [self._direction(offset.point, offset)] if offset.point else []
        return Outcome.conjunction(outcomes + ([self._distance(offset.distance)] if offset.distance else []))

    def further(self, point: str) -> Outcome:
        """Whether its latitude, longitude or both lie further toward ``point``."""
        if self._regions and self.metres < self._reach:
            return Outcome.UNKNOWN
        margin = (self._uncertainty + (self._reach if self._regions else 1000)) / 111_000
        east = self._east if abs(self._east) < _HALFWAY_ROUND else 0
        lead = {"N": self._north, "S": -self._north, "E": east, "W": -east}
        return Outcome.conjunction(
            Outcome.of(supported=lead[letter] > margin, refuted=lead[letter] < -margin) for letter in point
        )

    def near(self) -> Outcome:
        """Whether the two are near each other."""
        return Outcome.of(
            supported=self.metres + self._uncertainty <= NEAR_M,
            refuted=self.metres - self._uncertainty - self._reach >= FAR_M,
        )

    def _direction(self, point: str, offset: Offset) -> Outcome:
        if self.metres <= self._uncertainty + min(self._reach, 1000):
            return Outcome.UNKNOWN
        right, wrong = _DUE_SECTOR if offset.due else _SECTORS[len(point)]
        if offset.distance:
            wrong = min(wrong, _WIDEST_WITH_DISTANCE)
        on_map, on_globe = (_angle(b, bearing_of(point)) for b in (self.bearing, self._geodesic))
        doubt = self._subtended(self._uncertainty)
        if self._regions or offset.distance:
            wrong = min(
                wrong + self._subtended(self._reach if self._regions else self._reach / 2),
                _WIDEST_FOR_REGIONS,
            )
        if abs(self._east) > _HALFWAY_ROUND:
            on_map = min(on_map, max(_angle(-self.bearing, bearing_of(point)), right + 1))
        return Outcome.of(
            supported=on_map + doubt <= right or (on_globe + doubt <= right and on_map <= right * 1.25),
            refuted=on_map - doubt > wrong and on_globe - doubt > right,
        )

    def _distance(self, distance: Distance) -> Outcome:
        nearest, farthest = self.metres - self._uncertainty, self.metres + self._uncertainty
        # Distances are also given between the edges of places, or between any two of their parts.
        beyond = self._reach if self._regions else max(self._reach / 4, min(self._reach, _CENTRE_M))
        possible = (nearest - self._reach - _CENTRE_M, farthest + beyond)
        if self._regions and distance.high_m == math.inf:
            nearest = possible[0]
        return _fit(distance, (nearest, farthest), possible)

    def _subtended(self, metres: float) -> float:
        return math.degrees(math.asin(min(metres / self.metres, 1.0)))


def offset_of(claim: RelativeClaim, seen_from: str | None = None) -> Offset:
    """What a claim states, as seen from its object or from the IRI given."""
    offset = stated_offset(claim.direction, claim.frame, claim.distance_m, claim.quote)
    if offset.point and seen_from == claim.subject.iri:
        return replace(offset, point=point_at(bearing_of(offset.point) + 180))
    return offset


def stated_offset(direction: str | None, frame: Frame | None, metres: float | None, quote: str) -> Offset:
    """The offset that an RLINK's values state. Its sentence, ``quote``, supplies any hedge."""
    point = direction if direction in POINTS and frame in (None, Frame.EXTRINSIC) else None
    if metres is None:
        return Offset(point)
    stated = (each for each in find_distances(quote) if each.measures(metres))
    return Offset(point, next(stated, Distance(Span(0, 0, ""), metres, metres, metres)))


def displaced(reference: Footprint, offset: Offset) -> Footprint | None:
    """Where a place at ``offset`` from ``reference`` must be, if the offset bounds that."""
    distance = offset.distance
    if distance is None or distance.high_m == math.inf:
        return None
    spread = reference.reach_m + reference.uncertainty_m
    middle = (distance.low_m + distance.high_m) / 2
    if offset.point is None or distance.low_m < distance.high_m / 2:
        bearing, half_sector, farthest = None, 180.0, distance.high_m * _UNDERSTATEMENT
    else:
        bearing, half_sector = bearing_of(offset.point), _SECTORS[len(offset.point)][0]
        farthest = distance.high_m * (1 + _PLAIN_ERROR)
    point, radius = offset_position(reference.point, bearing, half_sector, middle, farthest - middle)
    return Footprint(point, uncertainty_m=spread + radius)


def agreement(stated: Offset, claimed: Offset) -> Outcome:
    """Whether one statement of where a place lies bears out another."""
    outcomes = []
    if claimed.point:
        off = _angle(bearing_of(stated.point), bearing_of(claimed.point)) if stated.point else math.nan
        outcomes.append(Outcome.of(supported=off <= _SECTORS[len(claimed.point)][0], refuted=off > 90))
    if claimed.distance:
        low, high = (stated.distance.low_m, stated.distance.high_m) if stated.distance else (0, math.inf)
        outcomes.append(_fit(claimed.distance, (low, high), (low / _ROAD_DETOUR, high)))
    return Outcome.conjunction(outcomes)


def kilometres(metres: float) -> str:
    """A length, no more precisely than is useful."""
    return f"{metres / 1000:,.0f} km" if metres >= 10_000 else f"{metres / 1000:.1f} km"


def _fit(distance: Distance, likely: tuple[float, float], possible: tuple[float, float]) -> Outcome:
    """Test a distance against the range in which the true one lies, and the widest that could be meant."""
    low, high = distance.low_m, distance.high_m
    error = 0.0
    if low > 0 and math.isfinite(high) and distance.metres is not None:
        error = distance.metres * (_HEDGED_ERROR if distance.approximate else _PLAIN_ERROR)
        error = max(error, min(distance.step_m / 2, distance.metres * _ROUNDING_ERROR))
    return Outcome.of(
        supported=low - error <= max(likely[0], 0) and likely[1] <= high + error,
        refuted=possible[0] > high * (_UNDERSTATEMENT if low > 0 else 1.1)
        or possible[1] * _ROAD_DETOUR < low,
    )


def _angle(a: float, b: float) -> float:
    return abs((a - b + 180) % 360 - 180)


def _mercator(latitude: float) -> float:
    return math.asinh(math.tan(math.radians(max(-89.9, min(latitude, 89.9)))))
