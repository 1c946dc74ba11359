"""The verdict on a claim in words."""

from dataclasses import replace
from typing import TYPE_CHECKING

from spatialkg.check.judging import judge_spatial_claim
from spatialkg.check.knowledge import Knowledge
from spatialkg.check.verdict import Evidence, Outcome, Verdict
from spatialkg.gazetteer import Gazetteer

if TYPE_CHECKING:
    from spatialkg.kg.records import Records

__all__ = ["verify"]

_LONGEST_CLAIM = 1000
_NOT_UNDERSTOOD = Evidence("the claim is not in a form that is understood", "reading")


def verify(claim: str, *, gazetteer: Gazetteer | None = None, records: "Records | None" = None) -> Verdict:
    """Whether the gazetteer, and a store's ``records`` if given, support or refute ``claim``.

    What they do not decide is unknown, and so is a claim that is not wholly understood.

    >>> verify("Lyon is in Germany.").verdict.value
    'refuted'
    """
    from spatialkg.check.whereabouts.judging import judge_whereabouts  # It builds on this package.

    answer = Verdict(claim, Outcome.UNKNOWN, (_NOT_UNDERSTOOD,))
    if len(claim) <= _LONGEST_CLAIM:
        knowledge = Knowledge(gazetteer or (records.gazetteer if records else Gazetteer()), records)
        words = " ".join(claim.split()).strip("\"'“”‘’ ")
        # People come first: if the store knows a Mary, "Mary is in Kenya" is not about a Turkmen town.
        for judge in (judge_whereabouts, judge_spatial_claim):
            if (verdict := judge(words, knowledge)) is not None:
                answer = replace(verdict, claim=claim)
                if verdict.readings:
                    break
    return answer
