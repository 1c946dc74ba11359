"""The sets of RCC8 base relations in which background facts are stated."""

__all__ = [
    "ANY",
    "APART",
    "BASE",
    "DISCRETE",
    "EQUAL",
    "NOT_AROUND",
    "NOT_NESTED",
    "OVERLAPPING",
    "PROPER_PART",
    "SHARING",
    "TOUCHING",
    "WITHIN",
    "Relation",
    "converse",
    "from_mask",
    "to_mask",
]

Relation = frozenset[str]

BASE = ("DC", "EC", "PO", "TPP", "NTPP", "TPPI", "NTPPI", "EQ")
ANY = frozenset(BASE)
APART = frozenset({"DC"})
TOUCHING = frozenset({"EC"})
OVERLAPPING = frozenset({"PO"})
EQUAL = frozenset({"EQ"})
DISCRETE = APART | TOUCHING
PROPER_PART = frozenset({"TPP", "NTPP"})
WITHIN = PROPER_PART | EQUAL
SHARING = ANY - DISCRETE
NOT_NESTED = DISCRETE | OVERLAPPING
NOT_AROUND = NOT_NESTED | PROPER_PART

_CONVERSES = {"TPP": "TPPI", "NTPP": "NTPPI", "TPPI": "TPP", "NTPPI": "NTPP"}


def converse(relation: Relation) -> Relation:
    """The relation of b to a, given that of a to b."""
    return frozenset(_CONVERSES.get(name, name) for name in relation)


def to_mask(relation: Relation) -> int:
    """The byte in which a layer stores a relation."""
    return sum(1 << BASE.index(name) for name in relation)


def from_mask(mask: int) -> Relation:
    """The inverse of ``to_mask``."""
    return frozenset(name for bit, name in enumerate(BASE) if mask >> bit & 1)
