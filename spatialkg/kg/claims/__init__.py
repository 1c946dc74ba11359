"""Claims about places, entities and events, and how they are read from annotations and structured input."""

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
