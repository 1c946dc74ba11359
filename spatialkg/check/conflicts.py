"""Finds the claims of a store that cannot all be true."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, combinations
from typing import TYPE_CHECKING

from spatialkg.check.bearings import Compass, by_position
from spatialkg.check.displacements import NEAR_M, Offset, agreement, offset_of
from spatialkg.check.knowledge import Candidate, Knowledge
from spatialkg.check.propositions import Predication
from spatialkg.check.reports import Report, report_of
from spatialkg.check.site_conflicts import namesake_sites
from spatialkg.check.texts import Sentences
from spatialkg.check.verdict import Outcome
from spatialkg.check.wording import evidence_of, relation_in_words
from spatialkg.extract.measures import point_name
from spatialkg.kg.claims import Claim, Conflict, Origin, RelationClaim, RelativeClaim
from spatialkg.kg.presence.clashes import possible_conflicts
from spatialkg.queries.sharing import shared_out

if TYPE_CHECKING:
    from spatialkg.kg.records import Records

__all__ = ["check", "reports"]

_SURE_GROUNDING = 0.6
_Clash = tuple[tuple[Claim, ...], tuple[str, ...]]
"""Claims, and the lines that explain their conflict."""


def check(records: "Records", *, possible: bool = True) -> list[Report]:
    """Every conflict among a store's claims, and between them and the gazetteer.

    With ``possible``, also those that hold only if namesakes in different documents are one person or place.
    """
    return list(reports(records, records.conflicts(), possible=possible))


def reports(records: "Records", conflicts: Iterable[Conflict], *, possible: bool = True) -> Iterator[Report]:
    """What ``check`` lists, each as soon as it is found. ``conflicts`` are the store's own, in any order."""
    knowledge, sentences = Knowledge(records.gazetteer, records), Sentences(records)
    reported: list[Claim] = []
    for conflict in conflicts:
        if not (_is_misread(conflict.claims) or sentences.acquits(conflict.claims)):
            reported += (claim for claim in conflict.claims if claim.iri in conflict.disputed)
            yield report_of(conflict, records)
    yield from _against_polygons(records, knowledge)
    for claims, why in _offsets(records):
        if not _is_misread(claims):
            reported.append(claims[0])
            yield Report("offset", tuple(map(evidence_of, claims)), why)
    yield from sentences.refuted(reported)
    if possible:
        yield from (report_of(each, records) for each in possible_conflicts(records))
        yield from namesake_sites(records)


def _is_misread(claims: Sequence[Claim]) -> bool:
    """Whether a conflict needs a statement that only doubtful readings make."""
    doubtful: defaultdict[frozenset[str], list[bool]] = defaultdict(list)
    for claim in claims:
        if claim.origin is not Origin.GAZETTEER:
            relations = getattr(claim, "relations", None)
            doubtful[frozenset((claim.subject.iri, claim.object.iri, str(relations)))].append(claim.doubtful)
    return any(map(all, doubtful.values()))


def _against_polygons(records: "Records", knowledge: Knowledge) -> Iterator[Report]:
    """Structured claims about places whose polygons are in other files."""
    drawn: dict[str, Candidate] = {}

    def outlined(place: Candidate) -> Candidate:
        """A table's "Kenya" is the gazetteer's, unless the user drew their own."""
        if place.entry and place.iri not in drawn:
            own = [each for each in knowledge.own_places(place.label) if records.geometry(each.iri)]
            drawn[place.iri] = own[0] if len(own) == 1 else place
        return drawn.get(place.iri, place)

    for document in records.documents():
        for claim in records.claims(document.iri, kind=RelationClaim) if document.structured else ():
            is_asserted = isinstance(claim, RelationClaim) and not claim.measured
            if is_asserted and claim.iri not in knowledge.disputed:
                a, b = (outlined(knowledge.candidate(node)) for node in (claim.subject, claim.object))
                if not (measured := knowledge.measured(a, b)) & claim.relations:
                    found = f"By their polygons, {relation_in_words(a.label, measured, b.label)}."
                    yield Report("topology", (evidence_of(claim),), (found,))


def _offsets(records: "Records") -> list[_Clash]:
    """Directions and distances that the places' positions refute, and those that refute each other."""
    standing, found = [], []
    documents = records.ledger.documents.iris(relative=True)
    for claim, refutation in chain.from_iterable(shared_out(records, _position_tester, documents)):
        if refutation:
            found.append(refutation)
        elif claim.subject.iri != claim.object.iri and not (claim.subject.gazref and claim.object.gazref):
            standing.append(claim)
    distinct: dict[frozenset[Claim], _Clash] = {}
    for clash in (*found, *_circles(standing), *_two_distances(standing)):
        distinct.setdefault(frozenset(clash[0]), clash)
    return list(distinct.values())


def _position_tester(records: "Records") -> Callable[[str], list[tuple[RelativeClaim, _Clash | None]]]:
    """What gives a document's directions and distances, each with its refutation if it has one."""
    knowledge = Knowledge(records.gazetteer, records)
    return lambda document: [
        (claim, _against_positions(claim, knowledge))
        for claim in records.claims(document, kind=RelativeClaim)
    ]


def _against_positions(claim: RelativeClaim, knowledge: Knowledge) -> _Clash | None:
    """What a text says of two listed places is left to ``Sentences``, which weighs namesakes."""
    offset = offset_of(claim)
    measured = bool(offset.point or offset.distance)
    listed = claim.subject.gazref and claim.object.gazref
    if claim.origin is Origin.TEXT and (listed or not measured or claim.confidence < _SURE_GROUNDING):
        return None
    if not (measured or claim.near):
        return None
    a, b = knowledge.candidate(claim.subject), knowledge.candidate(claim.object)
    for bearing in by_position(Predication.OFFSET if measured else Predication.NEAR, offset, a, b, knowledge):
        if _is_in_the_district(claim, bearing.grounds):
            continue
        if bearing.outcome is Outcome.REFUTED and bearing.measurement and claim not in bearing.grounds:
            readings = (
                f"{each.label} is read as {knowledge.describe(each)}." for each in (a, b) if each.entry
            )
            return (claim, *bearing.grounds), (f"But {bearing.measurement.text}.", *readings)
    return None


def _is_in_the_district(claim: RelativeClaim, grounds: Iterable[Claim]) -> bool:
    """Whether a place is put both in a town and a short way from it, and so in the district of that name."""
    nearby = claim.origin is Origin.TEXT and (claim.distance_m or 0) <= NEAR_M
    return nearby and any(isinstance(each, RelationClaim) and each.object == claim.object for each in grounds)


def _circles(claims: list[RelativeClaim]) -> Iterator[_Clash]:
    compass = Compass(claims)
    for claim in claims:
        for letter in Compass.letters(offset_of(claim).point):
            steps = compass.chain(claim.object.iri, letter, claim.subject.iri)
            # One sentence that gives a place two directions has a list, whose items were mismatched.
            if steps and _statement(steps[0]) != _statement(claim):
                yield (
                    (claim, *steps),
                    (f"Then {claim.subject.label} would lie {point_name(letter)} of itself.",),
                )


def _statement(claim: RelativeClaim) -> tuple[object, ...]:
    return claim.document_iri, claim.end, claim.subject.iri, claim.object.iri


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
