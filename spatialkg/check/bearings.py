"""Directions and distances between places, by their positions and by what documents say."""

from collections import defaultdict, deque
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from itertools import product

from spatialkg.check.claim_names import Name
from spatialkg.check.displacements import (
    FAR_M,
    NEAR_M,
    Displacement,
    Offset,
    agreement,
    kilometres,
    offset_of,
)
from spatialkg.check.knowledge import Candidate, Knowledge
from spatialkg.check.propositions import BORDERING, METRIC, Atom, Predication
from spatialkg.check.shape_measures import gap_km
from spatialkg.check.verdict import Evidence, Outcome
from spatialkg.check.wording import relation_in_words
from spatialkg.extract.annotation import Span
from spatialkg.gazetteer import Entry, Kind
from spatialkg.gazetteer.entry import DIVISIONS, SETTLEMENTS
from spatialkg.gazetteer.namesakes import Namesake
from spatialkg.gazetteer.spacing import is_wild_miss
from spatialkg.kg.claims import Claim, RelativeClaim
from spatialkg.reason import rcc

__all__ = ["Bearing", "Compass", "by_position", "judge_bearing", "wild_miss"]

_NEARNESS = (Predication.NEAR, Predication.ON_BORDER)
_ON_BORDER_M, _OFF_BORDER_M = 25_000.0, 60_000.0
_MANY_NAMESAKES = 5
_WINDING = (Kind.RIVER, Kind.ROAD)
"""What is measured from at its nearest point, which may be anywhere along it."""


@dataclass(frozen=True, slots=True)
class Bearing:
    """The outcome of a test, the claims on which it rests, and what was measured."""

    outcome: Outcome
    grounds: tuple[Claim, ...] = ()
    measurement: Evidence | None = None


def judge_bearing(
    relation: Predication, offset: Offset, a: Candidate, b: Candidate, knowledge: Knowledge
) -> Bearing:
    """Whether ``a`` lies at ``offset`` from ``b``, or further that way, or near it."""
    found = [*by_position(relation, offset, a, b, knowledge), *_by_claims(relation, offset, a, b, knowledge)]
    decided = [bearing for bearing in found if bearing.outcome is not Outcome.UNKNOWN]
    if decided and not decided[0].grounds:  # Coordinates outrank what a text says.
        return decided[0]
    if Outcome.consensus(bearing.outcome for bearing in decided) is not Outcome.UNKNOWN:
        return min(decided, key=lambda bearing: len(bearing.grounds))
    if decided:
        return Bearing(
            Outcome.UNKNOWN, tuple(dict.fromkeys(c for bearing in decided for c in bearing.grounds))
        )
    return found[0] if found else Bearing(Outcome.UNKNOWN)


def wild_miss(atom: Atom, pair: tuple[Candidate, Candidate], placed: Container[Span]) -> str | None:
    """Why a direction or distance that is far out may be true of a place that the gazetteer lacks.

    Of names that their sentence has ``placed`` in a container, only a distance or nearness raises that doubt.
    """
    a, b = pair
    if not (a.entry and b.entry and a.point and b.point):
        return None
    local = a.is_a(*SETTLEMENTS) or (a.is_a(Kind.COUNTY) and a.entry.country != b.entry.country)
    if not (atom.relation in METRIC or (atom.relation in BORDERING and local)):
        return None
    names = (atom.subject, atom.object)
    if all(name.span not in placed and _is_common(name) for name in names):
        return "so many places bear both names that a pair which the gazetteer lacks may be meant"
    stated = atom.offset.distance.high_m / 1000 if atom.offset.distance else 0
    for name, place, other in ((atom.subject, a, b.entry), (atom.object, b, a.entry)):
        known = next((each for each in name.candidates if each == place), place)
        assert known.entry
        namesake = Namesake(known.entry, known.prominence, known.primary)
        doubted = stated or atom.relation is Predication.NEAR or name.span not in placed
        if doubted and is_wild_miss(name.namesakes, namesake, other, stated):
            return f'that is so far off that "{name.span.text}" may mean a place that the gazetteer lacks'
    return None


def _is_common(name: Name) -> bool:
    return not name.settled and name.namesakes.frequency >= _MANY_NAMESAKES and not name.namesakes.dominant


def by_position(
    relation: Predication, offset: Offset, a: Candidate, b: Candidate, knowledge: Knowledge
) -> Iterator[Bearing]:
    """A test for each way in which the two places are positioned."""
    edges = relation in _NEARNESS and a.entry and b.entry and _by_edges(relation, a.entry, b.entry, knowledge)
    if edges:
        yield edges
        return
    if a == b or rcc.entails(knowledge.background(a, b), rcc.SHARES_PART ^ rcc.PO):
        return  # "North of Kenya" is often said for its north.
    for here, there in product(knowledge.positions(a), knowledge.positions(b)):
        displacement = Displacement(here.footprint, there.footprint)
        if relation in _NEARNESS:
            outcome = displacement.near()
        elif relation is Predication.FURTHER and offset.point:
            outcome = displacement.further(offset.point)
        else:
            outcome = displacement.judge(offset)
        edged = (*_WINDING, Kind.SEA, Kind.REGION, Kind.CONTINENT) if offset.distance else _WINDING
        from_an_edge = relation not in _NEARNESS and any(each.is_a(*edged) for each in (a, b))
        if outcome is Outcome.REFUTED and from_an_edge:
            outcome = Outcome.UNKNOWN
        grounds = here.grounds + there.grounds
        measured = f"{a.label} is {'roughly ' * bool(grounds)}{displacement} of {b.label}"
        centres = " (centre to centre)" if here.footprint.region or there.footprint.region else ""
        yield Bearing(outcome, grounds, Evidence(measured + centres, "measurement"))


def _by_edges(relation: Predication, a: Entry, b: Entry, knowledge: Knowledge) -> Bearing | None:
    """Nearness to a country or a river is to its edge, where the gazetteer draws that."""
    gazetteer = knowledge.gazetteer
    known = gazetteer.label(a, b)
    if known == rcc.EC:
        return Bearing(Outcome.SUPPORTED, measurement=Evidence.fact(relation_in_words(a.name, known, b.name)))
    drawn = [each for each in (a, b) if gazetteer.shape(each)]
    apart = rcc.entails(known, rcc.DISCRETE)
    if a == b or not drawn or (gap := gap_km(a, b, gazetteer)) is None:
        return None
    bordering = relation is Predication.ON_BORDER and b.kind in DIVISIONS
    if not (apart or bordering or any(each.kind.sprawls for each in drawn)):
        return None
    near, far = (_ON_BORDER_M, _OFF_BORDER_M) if bordering else (NEAR_M, FAR_M)
    # A river may be drawn only in part, and a place without an outline may reach further than its radius.
    sure = all(each.kind in DIVISIONS or (each not in drawn and each.kind in SETTLEMENTS) for each in (a, b))
    far += sum(2000 * each.radius_km for each in (a, b) if each not in drawn and each.kind in DIVISIONS)
    outcome = Outcome.of(
        supported=gap * 1000 <= near, refuted=sure and gap * 1000 >= far and (apart or a not in drawn)
    )
    measured = f"{a.name} is about {kilometres(gap * 1000)} from the edge of {b.name}"
    return Bearing(outcome, measurement=Evidence(measured, "measurement"))


def _by_claims(
    relation: Predication, offset: Offset, a: Candidate, b: Candidate, knowledge: Knowledge
) -> Iterator[Bearing]:
    if a.entry and b.entry:
        return
    own = a if a.entry is None else b
    about = knowledge.claims_about(own)
    for claim in about:
        if isinstance(claim, RelativeClaim) and {claim.subject.iri, claim.object.iri} == {a.iri, b.iri}:
            if relation in _NEARNESS:
                yield Bearing(Outcome.of(supported=claim.near, refuted=False), (claim,))
            else:
                yield Bearing(agreement(offset_of(claim, b.iri), offset), (claim,))
    if offset.point and len(offset.point) == 1 and knowledge.records:
        documents = sorted({claim.document_iri for claim in about if isinstance(claim, RelativeClaim)})
        compass = Compass(claim for iri in documents for claim in knowledge.records.claims(iri))
        if chain := compass.chain(b.iri, offset.point, a.iri):
            yield Bearing(Outcome.REFUTED, chain)
        if not offset.distance and (chain := compass.chain(a.iri, offset.point, b.iri)):
            squarely = all(len(claim.direction or "") == 1 for claim in chain)
            yield Bearing(
                Outcome.of(supported=squarely or relation is Predication.FURTHER, refuted=False), chain
            )


class Compass:
    """The order of places from south to north and from west to east, as claims give it."""

    _LONGEST_CHAIN = 8  # Far enough east is west again.

    def __init__(self, claims: Iterable[Claim]) -> None:
        self._behind: defaultdict[tuple[str, str], list[tuple[str, RelativeClaim]]] = defaultdict(list)
        for claim in claims:
            if isinstance(claim, RelativeClaim):
                for ahead, behind in (
                    (claim.subject.iri, claim.object.iri),
                    (claim.object.iri, claim.subject.iri),
                ):
                    for letter in self.letters(offset_of(claim, behind).point):
                        self._behind[ahead, letter].append((behind, claim))

    @staticmethod
    def letters(point: str | None) -> str:
        """The cardinal points toward which a point clearly leads: "NNE" is too little east to count."""
        return point[:1] if point and len(point) == 3 else point or ""

    def chain(self, ahead: str, letter: str, behind: str) -> tuple[RelativeClaim, ...]:
        """The fewest claims that put one place further toward a cardinal point than another; or none."""
        reached: dict[str, tuple[RelativeClaim, ...]] = {ahead: ()}
        pending = deque([ahead])
        while pending and behind not in reached:
            place = pending.popleft()
            for other, claim in self._behind.get((place, letter), ()):
                if other not in reached and len(reached[place]) < self._LONGEST_CHAIN:
                    reached[other] = (*reached[place], claim)
                    pending.append(other)
        return reached.get(behind, ())
