"""The verdict on a claim in words."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from spatialkg.check.judging import judge_spatial_claim
from spatialkg.check.knowledge import Knowledge
from spatialkg.check.verdict import Evidence, Outcome, Verdict
from spatialkg.gazetteer import Gazetteer

if TYPE_CHECKING:
    from spatialkg.kg.store.records import Records

__all__ = ["Judge", "verify"]

Judge = Callable[[str, Knowledge], Verdict | None]
"""Gives its verdict on a claim, or None if the claim is not of its kind."""

_JUDGES: tuple[Judge, ...] = (judge_spatial_claim,)
_LONGEST_CLAIM = 1000
_NOT_UNDERSTOOD = Evidence("the claim is not in a form that is understood", "reading")


def verify(claim: str, *, gazetteer: Gazetteer | None = None, records: "Records | None" = None) -> Verdict:
    """Whether the gazetteer, and a store's ``records`` if given, support or refute ``claim``.

    What they do not decide is unknown, and so is a claim that is not wholly understood.

    >>> verify("Lyon is in Germany.").verdict.value
    'refuted'
    """
    undecided = []
    if len(claim) <= _LONGEST_CLAIM:
        knowledge = Knowledge(gazetteer or (records.gazetteer if records else Gazetteer()), records)
        words = " ".join(claim.split()).strip("\"'“”‘’ ")
        for judge in _JUDGES:
            if (verdict := judge(words, knowledge)) is not None:
                if verdict.verdict is not Outcome.UNKNOWN:
                    return replace(verdict, claim=claim)
                undecided.append(replace(verdict, claim=claim))
    fallback = Verdict(claim, Outcome.UNKNOWN, (_NOT_UNDERSTOOD,))
    return max(undecided, key=lambda verdict: len(verdict.readings), default=fallback)
