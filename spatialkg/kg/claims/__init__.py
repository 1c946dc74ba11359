"""Annotations and structured input, read as claims about places, entities and events."""

from spatialkg.kg.claims.claim import (
    NEAR_TIE,
    Claim,
    Conflict,
    LocationClaim,
    Node,
    OrderClaim,
    Origin,
    RelationClaim,
    RelativeClaim,
)

__all__ = [
    "NEAR_TIE",
    "Claim",
    "Conflict",
    "LocationClaim",
    "Node",
    "OrderClaim",
    "Origin",
    "RelationClaim",
    "RelativeClaim",
]
