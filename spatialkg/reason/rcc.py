"""The RCC8 labels that have names of their own."""

from spatialkg.reason.calculus import RCC8

__all__ = [
    "ANY",
    "CONNECTED",
    "DC",
    "DISCRETE",
    "EC",
    "EQ",
    "HAS_PART",
    "HAS_PROPER_PART",
    "NOT_AROUND",
    "NOT_NESTED",
    "NTPP",
    "NTPPI",
    "PART",
    "PO",
    "PROPER_PART",
    "SHARES_PART",
    "TPP",
    "TPPI",
    "entails",
]

DC, EC, PO, TPP, NTPP, TPPI, NTPPI, EQ = RCC8.relations.values()

ANY = RCC8.universal
DISCRETE = DC | EC
CONNECTED = ANY ^ DC
SHARES_PART = ANY ^ DISCRETE
PROPER_PART = TPP | NTPP
PART = PROPER_PART | EQ
HAS_PROPER_PART = TPPI | NTPPI
HAS_PART = HAS_PROPER_PART | EQ
NOT_NESTED = DISCRETE | PO
NOT_AROUND = ANY ^ HAS_PART


def entails(label: int, other: int) -> bool:
    """Whether every base relation that ``label`` allows is one of ``other``.

    >>> entails(NTPP, PART), entails(PART, NTPP)
    (True, False)
    """
    return not label & ~other
