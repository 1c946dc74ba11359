"""The assertions of structured input, read as claims."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from spatialkg.kg.claims.claim import Node, Origin, RelationClaim, RelativeClaim
from spatialkg.kg.claims.claimset import ClaimSet, Region
from spatialkg.kg.claims.contents import Contents, Scope, Site, referenced_site
from spatialkg.kg.identifiers import DEFAULT_BASE

if TYPE_CHECKING:
    from spatialkg.gazetteer import Gazetteer

__all__ = ["structured_contents"]

_NAMED_REGIONS = DEFAULT_BASE + "region/"
"""The IRIs that readers of structured input give to bare names, which move under the store's base."""


def structured_contents(claims: ClaimSet, iri: str, base: str, gazetteer: "Gazetteer") -> Contents:
    """What a file of structured input states, as the document ``iri``."""
    contents = Contents(iri, claims.id, claims.source, identities=claims.identities)
    nodes: dict[Region, Node] = {}
    own: dict[str, str] = {}

    def node(region: Region, *, mapped: bool = False) -> Node:
        if region not in nodes:
            entry = gazetteer.entry_of_iri(region.iri) if region.iri else None
            if gazref := region.gazref or (entry and entry.gazref):
                site = referenced_site(gazetteer, base, gazref, region.label, region.lat, region.lon)
            elif region.iri:
                name = region.iri
                if name.startswith(_NAMED_REGIONS):
                    name = base + name.removeprefix(DEFAULT_BASE)
                site = Site(Node(name, region.label, None, region.lat, region.lon), Scope.SHARED)
            else:
                name = own.setdefault(region.label, f"{iri}#place-{len(own)}")
                site = Site(
                    Node(name, region.label, None, region.lat, region.lon, None, claims.id), Scope.DOCUMENT
                )
            site = replace(site, wkt=region.wkt, mapped=mapped and site.scope is not Scope.GAZETTEER)
            nodes[region] = contents.sites.setdefault(site.node.iri, site).node
        return nodes[region]

    for region in claims.mapped:
        node(region, mapped=True)
    for region in claims.regions:
        node(region)
    for index, assertion in enumerate(claims.assertions):
        claim: dict[str, Any] = {
            "iri": f"{iri}#link-{index}",
            "origin": Origin.STRUCTURED,
            "document": claims.id,
            "quote": assertion.quote,
            "line": assertion.line,
            "subject": node(assertion.subject),
            "object": node(assertion.object),
            "confidence": assertion.confidence,
        }
        contents.claims.append(
            RelativeClaim(**claim, near=True)
            if assertion.near
            else RelationClaim(**claim, relations=assertion.relations, measured=assertion.measured)
        )
    return contents
