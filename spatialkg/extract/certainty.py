"""The polarity and strength of a location label."""

from spatialkg.extract.annotation import Certainty

__all__ = ["at_most_probable", "denial", "is_certain", "is_no", "is_yes"]

_PROBABLE = {Certainty.CERT_YES: Certainty.PROB_YES, Certainty.CERT_NO: Certainty.PROB_NO}


def is_yes(label: Certainty) -> bool:
    """Whether it says that the entity is there."""
    return label in (Certainty.CERT_YES, Certainty.PROB_YES)


def is_no(label: Certainty) -> bool:
    """Whether it says that the entity is not there."""
    return label in (Certainty.CERT_NO, Certainty.PROB_NO)


def is_certain(label: Certainty) -> bool:
    """Whether it is certYES or certNO."""
    return label in _PROBABLE


def at_most_probable(label: Certainty) -> Certainty:
    """The label without its certainty."""
    return _PROBABLE.get(label, label)


def denial(label: Certainty) -> Certainty:
    """The NO that is as certain as ``label``."""
    return Certainty.CERT_NO if is_certain(label) else Certainty.PROB_NO
