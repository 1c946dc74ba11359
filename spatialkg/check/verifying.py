"""The verdict on a claim in words, or on all the spatial claims of a text."""

import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from spatialkg.check.claim_names import Names
from spatialkg.check.judging import judge_claims
from spatialkg.check.knowledge import Knowledge
from spatialkg.check.short_claims import read_claim
from spatialkg.check.verdict import Evidence, Outcome, Part, Verdict
from spatialkg.extract.annotation import Annotation, Span
from spatialkg.gazetteer import Gazetteer

if TYPE_CHECKING:
    from spatialkg.extract.tagger import Tagger
    from spatialkg.kg.records import Records

__all__ = ["verify"]

_LONGEST_TYPED_CLAIM = 1000
_LONGEST_REFUTED_UNTAGGED = 75
"""A longer claim is refuted only once the tagger has weighed its names in their whole context."""
_SURROUNDINGS = "\"'“”‘’ \t\r\n"
_CHAIN = re.compile(r"[,(]")


def verify(
    claim: str | Annotation,
    *,
    gazetteer: Gazetteer | None = None,
    records: "Records | None" = None,
    tagger: "Tagger | None" = None,
) -> Verdict:
    """Whether the gazetteer, and a store's ``records`` if given, support or refute a text's spatial claims.

    ``claim`` is a sentence, a longer text, or a document that is tagged already. Each spatial claim in it
    is one of the verdict's ``parts``, and nothing else is judged. A short claim is read by a grammar, and any
    other by ``tagger``, which by default is the shipped one.

    >>> verify("Lyon is in Germany.").verdict.value
    'refuted'
    >>> [(part.text, part.verdict.value) for part in verify("We ate well in Lyon, Spain.").parts][-1]
    ('Lyon, Spain', 'refuted')
    """
    knowledge = Knowledge(gazetteer or (records.gazetteer if records else Gazetteer()), records)
    if isinstance(claim, Annotation):
        return _verdict(claim, list(_prose_parts(claim, knowledge)))
    parts = _typed_parts(claim, knowledge) if len(claim) <= _LONGEST_TYPED_CLAIM else []
    if len(claim) > _LONGEST_REFUTED_UNTAGGED and any(part.verdict is Outcome.REFUTED for part in parts):
        parts = []
    undecided = all(part.verdict is Outcome.UNKNOWN for part in parts)
    # The grammar takes "Kent, England" as one name, and so misses a claim in "Oz is in Kent, England".
    if claim.strip() and undecided and (not parts or _CHAIN.search(claim)):
        annotation = (tagger or _tagger(knowledge.gazetteer.layers)).tag(claim)
        found = list(_prose_parts(annotation, knowledge))
        parts += [part for part in found if not parts or part.verdict is not Outcome.UNKNOWN]
        return _verdict(annotation, parts)
    return Verdict.of(claim, parts)


def _verdict(annotation: Annotation, parts: list[Part]) -> Verdict:
    text, language = annotation.document.text, annotation.document.unread_language
    if language and not parts:
        return Verdict(
            text, Outcome.UNKNOWN, (Evidence(f"its language, {language}, is not read", "reading"),)
        )
    return Verdict.of(text, parts)


def _typed_parts(claim: str, knowledge: Knowledge) -> list[Part]:
    """The verdicts on a claim that is wholly understood without the language model."""
    start = len(claim) - len(claim.lstrip(_SURROUNDINGS))
    words = Span.of(claim, start, max(start, len(claim.rstrip(_SURROUNDINGS))))
    if knowledge.records:
        from spatialkg.check.whereabouts.judging import judge_whereabouts

        # People come first: if the store knows a Mary, "Mary is in Kenya" is not about a Turkmen town.
        if (whereabouts := judge_whereabouts(" ".join(words.text.split()), knowledge)) is not None:
            return [_part(words, whereabouts)]
    return [part for _, part in judge_claims(read_claim(claim, words, Names(knowledge)) or [], knowledge)]


def _prose_parts(annotation: Annotation, knowledge: Knowledge) -> Iterator[Part]:
    from spatialkg.check.prose_claims import read_prose

    for passage in read_prose(annotation, knowledge):
        yield from (part for _, part in judge_claims(passage.claims, knowledge, passage.groundings))
    if knowledge.records:
        from spatialkg.check.whereabouts.judging import judge_events

        yield from (_part(span, verdict) for span, verdict in judge_events(annotation, knowledge))


def _part(span: Span, verdict: Verdict) -> Part:
    return Part(span.text, verdict.verdict, span.start, span.end, verdict.evidence, verdict.readings)


@lru_cache(4)
def _tagger(layers: tuple[Path, ...]) -> "Tagger":
    from spatialkg.extract.tagger import Tagger

    return Tagger(gazetteer=layers)
