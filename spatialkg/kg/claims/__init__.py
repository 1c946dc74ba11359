"""Annotations and structured input, read as claims about places, entities and events."""

from spatialkg.kg.claims.claim import (
    NEAR_TIE,
    Claim,
    Conflict,
    EventClaim,
    LocationClaim,
    Node,
    OrderClaim,
    Origin,
    PresenceClaim,
    RelationClaim,
    RelativeClaim,
)

__all__ = [
    "NEAR_TIE",
    "Claim",
    "Conflict",
    "EventClaim",
    "LocationClaim",
    "Node",
    "OrderClaim",
    "Origin",
    "PresenceClaim",
    "RelationClaim",
    "RelativeClaim",
]
