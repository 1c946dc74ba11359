"""Which plain triples a relation gives."""

from pyoxigraph import NamedNode

from spatialkg.ontology.terms import GEO, SKG, TIME
from spatialkg.reason.calculus import ALLEN, RCC8, Calculus

__all__ = ["DIRECTIONS", "INTERVAL_PROPERTIES", "PROPERTIES"]


def _table(calculus: Calculus, *rows: tuple[NamedNode, str]) -> dict[NamedNode, int]:
    return {term: calculus.mask(*names.split()) for term, names in rows}


PROPERTIES = _table(
    RCC8,
    (GEO.sfWithin, "TPP NTPP EQ"),
    (GEO.sfContains, "TPPI NTPPI EQ"),
    (GEO.sfTouches, "EC"),
    (GEO.sfOverlaps, "PO"),
    (GEO.sfEquals, "EQ"),
    (GEO.sfDisjoint, "DC"),
    (GEO.sfIntersects, "EC PO TPP NTPP TPPI NTPPI EQ"),
    (GEO.rcc8dc, "DC"),
    (GEO.rcc8ec, "EC"),
    (GEO.rcc8po, "PO"),
    (GEO.rcc8tpp, "TPP"),
    (GEO.rcc8ntpp, "NTPP"),
    (GEO.rcc8tppi, "TPPI"),
    (GEO.rcc8ntppi, "NTPPI"),
    (GEO.rcc8eq, "EQ"),
    (SKG.properPartOf, "TPP NTPP"),
    (SKG.sharesPartWith, "PO TPP NTPP TPPI NTPPI EQ"),
    (SKG.discreteFrom, "DC EC"),
)
"""A property holds of two places when the RCC8 relations left open between them are all among its own."""

INTERVAL_PROPERTIES = _table(
    ALLEN,
    (SKG.precedes, "< m"),
    (TIME.intervalEquals, "="),
    (TIME.intervalBefore, "<"),
    (TIME.intervalAfter, ">"),
    (TIME.intervalDuring, "d"),
    (TIME.intervalContains, "di"),
    (TIME.intervalOverlaps, "o"),
    (TIME.intervalOverlappedBy, "oi"),
    (TIME.intervalMeets, "m"),
    (TIME.intervalMetBy, "mi"),
    (TIME.intervalStarts, "s"),
    (TIME.intervalStartedBy, "si"),
    (TIME.intervalFinishes, "f"),
    (TIME.intervalFinishedBy, "fi"),
)
"""The same for two events, in Allen's algebra."""

DIRECTIONS = {
    "ABOVE": SKG.above,
    "BELOW": SKG.beneath,
    "FRONT": SKG.inFrontOf,
    "BEHIND": SKG.behind,
    "N": SKG["northOf"],
    "NNE": SKG["northNorthEastOf"],
    "NE": SKG["northEastOf"],
    "ENE": SKG["eastNorthEastOf"],
    "E": SKG["eastOf"],
    "ESE": SKG["eastSouthEastOf"],
    "SE": SKG["southEastOf"],
    "SSE": SKG["southSouthEastOf"],
    "S": SKG["southOf"],
    "SSW": SKG["southSouthWestOf"],
    "SW": SKG["southWestOf"],
    "WSW": SKG["westSouthWestOf"],
    "W": SKG["westOf"],
    "WNW": SKG["westNorthWestOf"],
    "NW": SKG["northWestOf"],
    "NNW": SKG["northNorthWestOf"],
}
"""The property, from the located place to the reference place, of each direction of an RLINK."""
