"""The places of texts that lie in users' polygons, which thereby serve as levels to roll up to."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from spatialkg.kg.claims import Origin, RelationClaim
from spatialkg.kg.claims.contents import Contents, Scope, Site
from spatialkg.kg.identifiers import number
from spatialkg.kg.ledger import Ledger
from spatialkg.reason import rcc

if TYPE_CHECKING:
    from spatialkg.gazetteer import Gazetteer
    from spatialkg.geometry.districts import Districts

__all__ = ["PREFIX", "districts_of", "entered_placings", "placings"]

PREFIX = "drawn-"
"""What the names of these claims begin with."""

_CONFIDENCE = 0.5
"""A point only stands for its place, so in a conflict these claims give way to what is stated."""
_CORE = 0.5
"""The share of a town's radius that a polygon must have room for."""
_COMPACT_TYPES = frozenset({"PPL", "PPLA", "PPLC", "FAC", "MTN"})
"""The gazetteer's places that a point can stand for. That of a province or a river says too little."""


def districts_of(ledger: Ledger) -> "Districts[int] | None":
    """The polygons of all the store's layers, by the numbers of their places; None if it has none."""
    if not (outlines := ledger.places.outlines()):
        return None
    from spatialkg.geometry.districts import Districts

    return Districts(outlines)


def placings(
    ledger: Ledger, gazetteer: "Gazetteer", districts: "Districts[int]", contents: Contents
) -> list[RelationClaim]:
    """The claims that put a text's places in the polygons that hold their positions and are not too small."""
    holders = {iri: _holders(gazetteer, districts, site) for iri, site in contents.sites.items()}
    for claim in contents.claims:
        if isinstance(claim, RelationClaim) and rcc.entails(claim.relations, rcc.PART):
            # A town may straddle a border. Its outlying site then goes with it, and makes no conflict.
            inner, outer = (holders.get(end.iri, []) for end in (claim.subject, claim.object))
            if claim.subject.document is not None and set(outer) - set(inner):
                inner.clear()
    return list(_claims(ledger, contents, ((iri, each) for iri in holders for each in holders[iri])))


def entered_placings(ledger: Ledger, contents: Contents) -> Iterator[RelationClaim]:
    """What `placings` last gave for a text, without reading any polygon."""
    sites = {number(iri): iri for iri in contents.sites}
    names = sorted(ledger.relations.names_in(number(contents.iri), PREFIX))
    pairs = ([int(part, 16) for part in name.split("-")[1:]] for name in names)
    held = ((sites[place], polygon) for place, polygon in pairs if place in sites)
    return _claims(ledger, contents, (pair for pair in held if ledger.places.is_mentioned(pair[1])))


def _holders(gazetteer: "Gazetteer", districts: "Districts[int]", site: Site) -> list[int]:
    node = site.node
    entry = gazetteer.entry(node.gazref or "") if site.scope is Scope.GAZETTEER else None
    if node.lat is None or node.lon is None or site.mod or (entry and entry.type not in _COMPACT_TYPES):
        return []
    return districts.holding(
        (node.lat, node.lon), entry.radius_km * 1000 * _CORE if entry else node.uncertainty_m or 0
    )


def _claims(ledger: Ledger, contents: Contents, pairs: Iterable[tuple[str, int]]) -> Iterator[RelationClaim]:
    for iri, polygon in pairs:
        place, district = contents.sites[iri].node, ledger.places.node(polygon)
        yield RelationClaim(
            iri=f"{contents.iri}#{PREFIX}{number(iri):016x}-{polygon:016x}",
            origin=Origin.TEXT,
            document=contents.id,
            quote=f"the position of {place.label} lies in the polygon of {district.label}",
            subject=place,
            object=district,
            confidence=_CONFIDENCE,
            relations=rcc.PART,
        )
