"""Reports of claims that cannot all be true."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from itertools import combinations, product
from typing import TYPE_CHECKING, Any

from spatialkg.check.bearings import Compass, by_position
from spatialkg.check.choosing import Pair, at_stated_distance
from spatialkg.check.knowledge import Bearer, Knowledge
from spatialkg.check.names import Name, Names
from spatialkg.check.offsets import Offset, agreement, offset_of
from spatialkg.check.statement import Atom, Relation
from spatialkg.check.verdict import Evidence, Outcome, indented
from spatialkg.check.wording import evidence_of, relation_in_words, steps_of
from spatialkg.extract.annotation import Span
from spatialkg.extract.measures import point_name
from spatialkg.kg.claims import (
    Claim,
    Conflict,
    LocationClaim,
    OrderClaim,
    Origin,
    RelationClaim,
    RelativeClaim,
)
from spatialkg.kg.presence.clashes import possible_conflicts, shared_time
from spatialkg.reason import rcc
from spatialkg.reason.calculus import RCC8

if TYPE_CHECKING:
    from spatialkg.kg.records import Records

__all__ = ["Report", "check"]

_SURE = 0.8
_Clash = tuple[tuple[Claim, ...], tuple[str, ...]]
"""Claims, and the lines that explain their conflict."""


@dataclass(frozen=True, slots=True)
class Report:
    """Claims that cannot all be true, and why."""

    kind: str
    """``topology``, ``offset`` (a direction or a distance), ``whereabouts`` or ``order``."""
    claims: tuple[Evidence, ...]
    explanation: tuple[str, ...] = ()
    possible: bool = False
    """Whether it holds only if namesakes in different documents are one individual."""

    def __str__(self) -> str:
        heading = "Possible conflict, if the namesakes are one" if self.possible else "Conflict"
        lines = [*(f"- {claim}" for claim in self.claims), *self.explanation]
        return indented(f"{heading} ({self.kind}):", lines)

    def to_json(self) -> dict[str, Any]:
        """What ``check --format json`` prints."""
        return asdict(self)


def check(records: "Records", *, possible: bool = False) -> list[Report]:
    """Every conflict among a store's claims, and between them and the gazetteer.

    With ``possible``, also the clashes between namesakes in different documents.
    """
    knowledge = Knowledge(records.gazetteer, records)
    conflicts = [*records.conflicts(), *(possible_conflicts(records) if possible else ())]
    return [*map(_report, conflicts), *(report for find in _FINDERS for report in find(records, knowledge))]


def _report(conflict: Conflict) -> Report:
    claims = sorted(conflict.claims, key=lambda claim: claim.iri not in conflict.disputed)
    worded = (evidence_of(claim, disputed=claim.iri in conflict.disputed) for claim in claims)
    evidence = tuple({str(each): each for each in worded}.values())  # One sentence may say a thing twice.
    if any(isinstance(claim, LocationClaim) for claim in claims):
        when = f"at one time: {time}" if (time := shared_time(conflict)) else "at one and the same moment"
        why = f"These cannot hold of one individual {when}."
        return Report("whereabouts", evidence, (why,), conflict.possible)
    if any(isinstance(claim, OrderClaim) for claim in claims):
        return Report("order", evidence, ("No order of these events fits them all.",), conflict.possible)
    first, *rest = (claim for claim in claims if isinstance(claim, RelationClaim))
    a, b = first.subject.iri, first.object.iri
    others = [claim for claim in rest if not _repeats(claim, first)]
    steps = [f"{step}." for step in steps_of(others, a, b, rcc.ANY ^ first.relations)]
    denied = relation_in_words(first.subject.label, first.relations, first.object.label)
    return Report("topology", evidence, (*steps, f"So it cannot also be that {denied}."), conflict.possible)


def _repeats(claim: RelationClaim, other: RelationClaim) -> bool:
    ends = (claim.subject.iri, claim.object.iri)
    if ends == (other.subject.iri, other.object.iri):
        return claim.relations == other.relations
    return ends == (other.object.iri, other.subject.iri) and RCC8.converse(claim.relations) == other.relations


def _against_polygons(records: "Records", knowledge: Knowledge) -> Iterator[Report]:
    """Structured claims about places whose polygons are in other files."""
    drawn: dict[str, Bearer] = {}

    def outlined(place: Bearer) -> Bearer:
        """A table's "Kenya" is the gazetteer's, unless the user drew their own."""
        if place.entry and place.iri not in drawn:
            own = [each for each in knowledge.own_places(place.label) if records.geometry(each.iri)]
            drawn[place.iri] = own[0] if len(own) == 1 else place
        return drawn.get(place.iri, place)

    for document in records.documents():
        for claim in records.claims(document.iri, kind=RelationClaim) if document.structured else ():
            if (
                isinstance(claim, RelationClaim)
                and not claim.measured
                and claim.iri not in knowledge.disputed
            ):
                a, b = (outlined(knowledge.bearer(node)) for node in (claim.subject, claim.object))
                if not (measured := knowledge.measured(a, b)) & claim.relations:
                    found = f"By their polygons, {relation_in_words(a.label, measured, b.label)}."
                    yield Report("topology", (evidence_of(claim),), (found,))


def _offsets(records: "Records", knowledge: Knowledge) -> Iterator[Report]:
    """Directions and distances that the places' positions refute, and those that refute each other."""
    standing, found = [], []
    for claim in records.claims(kind=RelativeClaim):
        if refutation := _against_positions(claim, knowledge):
            found.append(refutation)
        elif claim.subject.iri != claim.object.iri and not (claim.subject.gazref and claim.object.gazref):
            standing.append(claim)
    distinct: dict[frozenset[Claim], _Clash] = {}
    for clash in (*found, *_circles(standing), *_two_distances(standing)):
        distinct.setdefault(frozenset(clash[0]), clash)
    return (Report("offset", tuple(map(evidence_of, claims)), why) for claims, why in distinct.values())


def _against_positions(claim: RelativeClaim, knowledge: Knowledge) -> _Clash | None:
    offset = offset_of(claim)
    if not (offset.point or offset.distance):
        return None
    a, b = knowledge.bearer(claim.subject), knowledge.bearer(claim.object)
    for bearing in by_position(Relation.OFFSET, offset, a, b, knowledge):
        if bearing.outcome is Outcome.REFUTED and bearing.measurement and claim not in bearing.grounds:
            if claim.origin is Origin.TEXT and _namesake_fits(claim, a, b, knowledge):
                return None
            readings = (
                f"{each.label} is read as {knowledge.describe(each)}." for each in (a, b) if each.entry
            )
            return (claim, *bearing.grounds), (f"But {bearing.measurement.text}.", *readings)
    return None


def _namesake_fits(claim: RelativeClaim, a: Bearer, b: Bearer, knowledge: Knowledge) -> bool:
    """Whether the text is right of another bearer of a name, so that the grounding is what is wrong."""
    offset = offset_of(claim)

    def name(place: Bearer) -> Name:
        label = Span(0, 0, place.label)
        return (place.entry and Names(knowledge).read(label)) or Name(label)

    def rivals(place: Bearer, name: Name) -> tuple[Bearer, ...]:
        # A lesser bearer that was chosen with confidence was chosen for a reason: "Paris, Texas".
        return name.likely if place in name.likely or claim.confidence < _SURE else ()

    def test(pair: Pair) -> Outcome:
        return Outcome.consensus(
            each.outcome for each in by_position(Relation.OFFSET, offset, *pair, knowledge)
        )

    atom = Atom(name(a), Relation.OFFSET, name(b), offset)
    pairs = product((a, *rivals(a, atom.subject)), (b, *rivals(b, atom.object)))
    return any(test(pair) is Outcome.SUPPORTED for pair in pairs) or bool(
        at_stated_distance(atom, (a, b), test)
    )


def _circles(claims: list[RelativeClaim]) -> Iterator[_Clash]:
    compass = Compass(claims)
    for claim in claims:
        for letter in Compass.letters(offset_of(claim).point):
            if chain := compass.chain(claim.object.iri, letter, claim.subject.iri):
                yield (
                    (claim, *chain),
                    (f"Then {claim.subject.label} would lie {point_name(letter)} of itself.",),
                )


def _two_distances(claims: list[RelativeClaim]) -> Iterator[_Clash]:
    by_pair: defaultdict[frozenset[str], dict[float, RelativeClaim]] = defaultdict(dict)
    for claim in claims:
        if claim.distance_m is not None:
            by_pair[frozenset({claim.subject.iri, claim.object.iri})].setdefault(claim.distance_m, claim)
    for stated in by_pair.values():
        for first, second in combinations(stated.values(), 2):
            one, other = (Offset(distance=offset_of(claim).distance) for claim in (first, second))
            if agreement(one, other) is agreement(other, one) is Outcome.REFUTED:
                yield (first, second), ("The two distances are too far apart to be roundings of one.",)


_FINDERS: tuple[Callable[["Records", Knowledge], Iterator[Report]], ...] = (_against_polygons, _offsets)
