"""Stated offsets: a distance, a compass direction or both, as in "5 km north" or "3 mi. N., 2 mi. E."."""

import math
import re
from collections.abc import Sequence

from spatialkg.extract.annotation import Span
from spatialkg.extract.measures.compass import Heading, bearing_of, find_headings, heading_after, point_at
from spatialkg.extract.measures.distances import Distance, find_distances
from spatialkg.values import value

__all__ = ["Leg", "StatedOffset", "find_offsets", "resultant"]

# What may stand between a distance and its direction: "5 km (by road) to the north".
_WITHIN_LEG = re.compile(
    r"[\s,.()]*(?:(?:by \w+|away|further|farther|to|the|towards?)[\s,()]+)*", re.IGNORECASE
)
_BETWEEN_LEGS = re.compile(r"[\s,.;&]*(?:(?:and|then)\s+)*", re.IGNORECASE)


@value
class Leg:
    """A distance, a direction, or both."""

    distance: Distance | None
    heading: Heading | None

    @property
    def vector(self) -> tuple[float, float] | None:
        """Its bearing in degrees and its length in metres, if both are stated."""
        if not (self.heading and self.distance and self.distance.metres):
            return None
        return bearing_of(self.heading.point), self.distance.metres


@value
class StatedOffset:
    """One leg, or several that are walked in turn."""

    span: Span
    legs: tuple[Leg, ...]

    @property
    def is_complete(self) -> bool:
        """Whether each leg has both a distance and a direction."""
        return all(leg.vector for leg in self.legs)

    @property
    def direction_and_metres(self) -> tuple[str | None, float | None]:
        """The nearest compass point and the distance, in a straight line."""
        if len(self.legs) > 1:
            bearing, metres = resultant([leg.vector for leg in self.legs if leg.vector])
            return point_at(bearing), metres
        (leg,) = self.legs
        return leg.heading.point if leg.heading else None, leg.distance.metres if leg.distance else None


def resultant(vectors: Sequence[tuple[float, float]]) -> tuple[float, float]:
    """The bearing and the length of the sum of some (bearing, length) pairs, on a plane.

    >>> [round(part) for part in resultant([(0, 3), (90, 4)])]
    [53, 5]
    """
    east = sum(length * math.sin(math.radians(bearing)) for bearing, length in vectors)
    north = sum(length * math.cos(math.radians(bearing)) for bearing, length in vectors)
    return math.degrees(math.atan2(east, north)) % 360, math.hypot(east, north)


def find_offsets(
    text: str, start: int, end: int, names: Sequence[Span] = (), *, measured: bool = False
) -> list[StatedOffset]:
    """The offsets between two positions of ``text``, in order. The compass words of ``names`` are none.

    With ``measured``, only those that have a distance.
    """

    def is_free(span: Span) -> bool:
        return not any(name.overlaps(span) for name in names)

    found: list[StatedOffset] = []
    for distance in find_distances(text, start, end):
        gap = _WITHIN_LEG.match(text, distance.span.end, end)
        heading = heading_after(text, gap.end() if gap else distance.span.end, end)
        leg = Leg(distance, heading if heading and is_free(heading.span) else None)
        span = Span.of(text, distance.span.start, (leg.heading or distance).span.end)
        if found and _continues(text, found[-1], leg):
            found[-1] = StatedOffset(Span.of(text, found[-1].span.start, span.end), (*found[-1].legs, leg))
        else:
            found.append(StatedOffset(span, (leg,)))
    if measured:
        return found
    headings = [one for one in find_headings(text, start, end) if not one.adjectival and is_free(one.span)]
    alone = [one for one in headings if not any(offset.span.overlaps(one.span) for offset in found)]
    return sorted(
        [*found, *(StatedOffset(one.span, (Leg(None, one),)) for one in alone)], key=lambda x: x.span
    )


def _continues(text: str, offset: StatedOffset, leg: Leg) -> bool:
    if not (leg.distance and leg.vector and offset.legs[-1].vector):
        return False
    return bool(_BETWEEN_LEGS.fullmatch(text, offset.span.end, leg.distance.span.start))
