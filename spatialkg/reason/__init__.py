"""Qualitative constraint networks over integers and bit masks: closure, search and explanation."""

from typing import TYPE_CHECKING

from spatialkg.lazy import lazy_exports
from spatialkg.reason import rcc
from spatialkg.reason.calculus import ALLEN, RCC5, RCC8, SPATIALML, Calculus
from spatialkg.reason.deadline import UndecidedError

if TYPE_CHECKING:
    from spatialkg.reason.admission import Admission, Rank, Waiver, admit
    from spatialkg.reason.constraints import Constraint, Pairs, Separation
    from spatialkg.reason.explanation import Derivation, Step
    from spatialkg.reason.network import InconsistentError, Network

__all__ = [
    "ALLEN",
    "RCC5",
    "RCC8",
    "SPATIALML",
    "Admission",
    "Calculus",
    "Constraint",
    "Derivation",
    "InconsistentError",
    "Network",
    "Pairs",
    "Rank",
    "Separation",
    "Step",
    "UndecidedError",
    "Waiver",
    "admit",
    "rcc",
]

# These need numpy, which those who only want the calculi should not wait for.
__getattr__ = lazy_exports(
    __name__,
    {
        "admission": ("Admission", "Rank", "Waiver", "admit"),
        "constraints": ("Constraint", "Pairs", "Separation"),
        "explanation": ("Derivation", "Step"),
        "network": ("InconsistentError", "Network"),
    },
)
