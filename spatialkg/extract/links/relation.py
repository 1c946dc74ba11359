"""A relation between two phrases, before it becomes links between mentions."""

from dataclasses import dataclass

from spatialkg.extract.annotation import LinkType, Signal
from spatialkg.extract.links.atlas import Fit
from spatialkg.extract.links.phrases import Phrase

__all__ = ["Offset", "Relation"]


@dataclass(frozen=True, slots=True)
class Offset:
    """Where a figure lies as seen from its ground."""

    direction: str | None = None
    distance_m: float | None = None
    near: bool = False


@dataclass(frozen=True, slots=True)
class Relation:
    """The ``figure`` is located with respect to the ``ground``."""

    figure: Phrase
    ground: Phrase
    kind: LinkType | Offset
    confidence: float
    needs: Fit = Fit.TOO_BIG
    """The least support from the gazetteer at which an IN or EQ is the right reading. A plain statement
    needs none, so that a false one comes out."""
    signals: tuple[Signal, ...] = ()
