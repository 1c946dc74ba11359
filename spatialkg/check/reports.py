"""Conflicts in plain words."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import islice
from typing import TYPE_CHECKING, Any

from spatialkg.check.verdict import Evidence, indented
from spatialkg.check.wording import evidence_of, relation_in_words, steps_of
from spatialkg.kg.claims import Claim, Conflict, LocationClaim, OrderClaim, Origin, RelationClaim
from spatialkg.kg.identifiers import number
from spatialkg.kg.presence.clashes import shared_time
from spatialkg.reason import rcc
from spatialkg.reason.calculus import RCC8

if TYPE_CHECKING:
    from spatialkg.kg.records import Records

__all__ = ["Report", "report_of"]

_OPPONENTS_SHOWN = 3


@dataclass(frozen=True, slots=True)
class Report:
    """Claims that cannot all be true, and why."""

    kind: str
    """``topology``, ``offset`` (a direction or a distance), ``whereabouts`` or ``order``."""
    claims: tuple[Evidence, ...]
    explanation: tuple[str, ...] = ()
    possible: bool = False
    """Whether it holds only if namesakes in different documents are one individual, or one place."""

    def __str__(self) -> str:
        heading = "Possible conflict, if the namesakes are one" if self.possible else "Conflict"
        lines = [*(f"- {claim}" for claim in self.claims), *self.explanation]
        return indented(f"{heading} ({self.kind}):", lines)

    def to_json(self) -> dict[str, Any]:
        """What ``check --format json`` prints."""
        return asdict(self)


def report_of(conflict: Conflict, records: "Records") -> Report:
    """A conflict of a store, with its disputed claims first."""
    claims = sorted(conflict.claims, key=lambda claim: claim.iri not in conflict.disputed)
    if any(isinstance(claim, LocationClaim) for claim in claims):
        when = f"at one time: {time}" if (time := shared_time(conflict)) else "at one and the same moment"
        kind, lines = "whereabouts", [f"These cannot hold of one individual {when}."]
    elif any(isinstance(claim, OrderClaim) for claim in claims):
        kind, lines = "order", ["No order of these events fits them all."]
    else:
        relations = [claim for claim in claims if isinstance(claim, RelationClaim)]
        kind, lines = "topology", _derivation(relations)
        if any(claim.origin is Origin.GAZETTEER for claim in claims):
            claims += islice(_opponents(relations[0], claims, records), _OPPONENTS_SHOWN)
    worded = (evidence_of(claim, disputed=claim.iri in conflict.disputed) for claim in claims)
    evidence = tuple({str(each): each for each in worded}.values())  # One sentence may say a thing twice.
    if _is_tie(conflict):
        lines.append("They rank alike in source, number of documents and confidence, so all are set aside.")
    return Report(kind, evidence, tuple(lines), conflict.possible)


def _derivation(claims: Sequence[RelationClaim]) -> list[str]:
    """How the other claims rule out the first."""
    first, *rest = claims
    others = [claim for claim in rest if not _repeats(claim, first)]
    steps = steps_of(others, first.subject.iri, first.object.iri, rcc.ANY ^ first.relations)
    denied = relation_in_words(first.subject.label, first.relations, first.object.label)
    return [*(f"{step}." for step in steps), f"So it cannot also be that {denied}."]


def _opponents(lost: RelationClaim, cited: Sequence[Claim], records: "Records") -> Iterator[Claim]:
    """What other documents say of a listed place that the gazetteer bears out against the claim ``lost``."""
    place, other = number(lost.subject.iri), number(lost.object.iri)
    background = records.statements.background
    for whole in background.upward(place) if background.entry(place) else ():
        apart = records.statements.given(whole, other)
        if apart and not RCC8.compose(rcc.PART, apart.seen_from(whole)) & lost.relations:
            for statement in records.statements.claimed(*sorted((place, whole))):
                if statement not in records.disputed and place in statement.parts():
                    yield from (claim for claim in records.claims_of(statement, 1) if claim not in cited)


def _is_tie(conflict: Conflict) -> bool:
    """Whether claims that say different things are set aside together."""
    lost = (claim for claim in conflict.claims if claim.iri in conflict.disputed)
    return len({frozenset((claim.subject.iri, claim.object.iri)) for claim in lost}) > 1 or (
        len(conflict.disputed) == len(conflict.claims) > 1
    )


def _repeats(claim: RelationClaim, other: RelationClaim) -> bool:
    ends = (claim.subject.iri, claim.object.iri)
    if ends == (other.subject.iri, other.object.iri):
        return claim.relations == other.relations
    return ends == (other.object.iri, other.subject.iri) and RCC8.converse(claim.relations) == other.relations
