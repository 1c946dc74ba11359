"""Places that users declare to be one. A shared name alone never makes them so."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spatialkg.kg.claims import Node, Origin, RelationClaim
from spatialkg.kg.identifiers import number
from spatialkg.kg.ledger import Ledger
from spatialkg.reason import rcc

if TYPE_CHECKING:
    from spatialkg.gazetteer import Gazetteer
    from spatialkg.kg.claims.contents import Contents

__all__ = ["PREFIX", "same_places"]

PREFIX = "same-"
"""What the names of these claims begin with."""


def same_places(ledger: Ledger, gazetteer: "Gazetteer", contents: "Contents") -> Iterator[RelationClaim]:
    """The EQ claims that a document's declarations make of the places that texts now have."""

    def node(place: int) -> Node:
        gazref = ledger.places.gazref(place)
        entry = gazetteer.entry(gazref) if gazref else None
        return Node.of(entry) if entry else ledger.places.node(place)

    for index, identity in enumerate(contents.identities):
        first, second = (ledger.places.meant_by(each) for each in (identity.first, identity.second))
        nodes = [node(place) for place in dict.fromkeys(first + second)] if first and second else []
        hub = min(nodes, key=lambda each: (each.document is not None, each.iri), default=None)
        ends = identity.first.iri, identity.second.iri
        has_alias = all(ends) and not all(end in contents.sites for end in ends)
        for other in nodes:
            is_local = any(each and each.document is not None for each in (hub, other))
            if hub and other is not hub and (has_alias or is_local):
                yield RelationClaim(
                    iri=f"{contents.iri}#{PREFIX}{index}-{number(other.iri + ' ' + hub.iri):016x}",
                    origin=Origin.STRUCTURED,
                    document=contents.id,
                    quote=identity.quote,
                    line=identity.line,
                    subject=other,
                    object=hub,
                    relations=rcc.EQ,
                )
