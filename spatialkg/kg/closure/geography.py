"""A document's places and their relations, as rows of the ledger."""

from collections.abc import Iterator
from typing import NamedTuple

from spatialkg.kg.claims import RelationClaim, RelativeClaim
from spatialkg.kg.claims.contents import Contents, Scope
from spatialkg.kg.claims.statement import Basis, Statement
from spatialkg.kg.identifiers import number
from spatialkg.kg.ledger.places import MentionRow
from spatialkg.kg.ledger.relations import BearingRow, LinkRow
from spatialkg.kg.ledger.topic import storable
from spatialkg.ontology.properties import DIRECTIONS
from spatialkg.ontology.terms import SKG

__all__ = ["Geography"]


class Geography(NamedTuple):
    """All that the closure takes from one document."""

    listed: list[str]
    """The references of its places that the gazetteer has."""
    unlisted: list[tuple[str, str]]
    """The IRIs and labels of the others."""
    mentions: list[MentionRow]
    links: list[LinkRow]
    bearings: list[BearingRow]

    @classmethod
    def of(cls, contents: Contents) -> "Geography":
        """That of a document."""
        document, sites = number(contents.iri), contents.sites.values()
        relative = [each for each in contents.claims if isinstance(each, RelativeClaim)]
        return cls(
            [each.node.gazref or "" for each in sites if each.scope is Scope.GAZETTEER],
            [(each.node.iri, each.node.label) for each in sites if each.scope is not Scope.GAZETTEER],
            list(_mentions(document, contents)),
            [_link(document, each) for each in contents.claims if isinstance(each, RelationClaim)],
            sorted({row for each in relative for row in _bearings(document, each)}),
        )


def _mentions(document: int, contents: Contents) -> Iterator[MentionRow]:
    names: dict[str, set[str]] = {}
    for mention in contents.mentions:
        if mention.name and contents.sites[mention.place].scope is Scope.GAZETTEER:
            names.setdefault(mention.place, set()).add(" ".join(mention.span.text.split()))
    for iri, site in contents.sites.items():
        node, own = site.node, site.scope is Scope.DOCUMENT
        for name in set(map(storable, names.get(iri, [node.label]))):
            row = number(iri), document, name, own, site.mapped
            if site.scope is Scope.GAZETTEER:
                yield MentionRow(*row, wkt=site.wkt)
            else:
                yield MentionRow(
                    *row, node.gazref, site.type, node.lat, node.lon, node.uncertainty_m, site.wkt
                )


def _link(document: int, claim: RelationClaim) -> LinkRow:
    a, b, label, _ = Statement.of(
        number(claim.subject.iri), number(claim.object.iri), claim.relations, Basis.CLAIMS
    )
    name = claim.iri.partition("#")[2]
    return LinkRow(document, name, a, b, label, int(claim.origin), claim.measured, claim.confidence)


def _bearings(document: int, claim: RelativeClaim) -> Iterator[BearingRow]:
    ends = number(claim.subject.iri), number(claim.object.iri)
    for term in filter(None, (DIRECTIONS.get(claim.direction or ""), SKG.near if claim.near else None)):
        yield BearingRow(*ends, term.value.removeprefix(SKG.iri), document)
