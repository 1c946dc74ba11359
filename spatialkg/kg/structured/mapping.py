"""Joins what a file asserts with what its geometries show."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache

import shapely

from spatialkg.errors import LimitError
from spatialkg.geometry.polygons import Outline, connected_pairs, measure_thin
from spatialkg.geometry.shapes import Shape
from spatialkg.kg.claims.claimset import Assertion, ClaimSet, Region
from spatialkg.reason import rcc
from spatialkg.reason.calculus import RCC8

__all__ = ["drawn_region", "with_measurements"]

_NOUNS = ("point", "line", "polygon")


def drawn_region(region: Region, shape: Shape) -> Region:
    """``region`` with this geometry, if that is in degrees and the region is not the gazetteer's."""
    if region.gazref or not shape.on_earth:
        return region
    inside = shape.geometry.point_on_surface()
    wkt = shapely.to_wkt(shape.geometry, rounding_precision=-1)
    return replace(region, wkt=wkt, lat=inside.y, lon=inside.x)


def with_measurements(claims: ClaimSet, shapes: Mapping[Region, Shape]) -> ClaimSet:
    """``claims``, and the relations that the shapes of its regions have."""
    polygons: defaultdict[str, list[Region]] = defaultdict(list)
    for region, shape in shapes.items():
        if shape.dimension == 2:
            polygons[shape.crs].append(region)
    measured = list(_points_and_lines(claims.assertions, shapes))
    try:
        for regions in polygons.values():
            measured += _polygons(regions, shapes, claims.assertions)
    except LimitError as error:
        raise LimitError(error.cause, claims.id) from None
    commonest = Counter({crs: len(regions) for crs, regions in polygons.items()}).most_common(1)
    mapped = tuple(polygons[commonest[0][0]]) if commonest else ()
    return replace(claims, assertions=(*claims.assertions, *measured), mapped=mapped)


def _polygons(
    regions: Sequence[Region], shapes: Mapping[Region, Shape], assertions: Iterable[Assertion]
) -> Iterator[Assertion]:
    """Every pair that is connected, and every pair of which something is asserted."""
    number = {region: index for index, region in enumerate(regions)}
    asserted: dict[tuple[int, int], int] = {}
    for assertion in assertions:
        i, j = number.get(assertion.subject), number.get(assertion.object)
        if i is not None and j is not None and i != j:
            pair, said = (
                ((i, j), assertion.relations) if i < j else ((j, i), RCC8.converse(assertion.relations))
            )
            asserted[pair] = asserted.get(pair, said) & said
    found = dict.fromkeys(asserted, rcc.DC) | connected_pairs(
        [shapes[region] for region in regions], asserted
    )
    for (i, j), label in found.items():
        yield _measured(regions[i], regions[j], label, shapes)


def _points_and_lines(assertions: Iterable[Assertion], shapes: Mapping[Region, Shape]) -> Iterator[Assertion]:
    """A point or a line is measured only to test what is asserted of it, and kept only if that fails."""
    measured: dict[tuple[Region, Region], int | None] = {}
    failed = {}
    outline = cache(lambda region: Outline(shapes[region]))
    for assertion in assertions:
        subject, target, said = assertion.subject, assertion.object, assertion.relations
        for thin, area, relations in ((subject, target, said), (target, subject, RCC8.converse(said))):
            a, b = shapes.get(thin), shapes.get(area)
            if a and b and a.dimension < b.dimension == 2 and a.crs == b.crs:
                if (thin, area) not in measured:
                    measured[thin, area] = measure_thin(a, outline(area))
                if (found := measured[thin, area]) and not found & relations:
                    failed[thin, area] = found
    return (_measured(thin, area, found, shapes) for (thin, area), found in failed.items())


def _measured(a: Region, b: Region, relations: int, shapes: Mapping[Region, Shape]) -> Assertion:
    first, second = (f"the {_NOUNS[shapes[region].dimension]} of {region.label}" for region in (a, b))
    return Assertion(a, b, relations, f"{first} {RCC8.describe(relations)} {second}", measured=True)
