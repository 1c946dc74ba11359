"""What being, or not being, at one place says of another: the rules behind facts, timelines and verdicts.

Who is in a place is in all that holds it. Who is not in a place is in none of its parts. An individual
who is in a place is in no place discrete from it, and probably not in another room. What is near a town
is probably in that town's district. Nothing inferred is surer than its premises.

Places are given by the ledger's numbers.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar

from spatialkg.extract.annotation import Certainty
from spatialkg.extract.certainty import at_most_probable, denial, is_certain, is_yes
from spatialkg.gazetteer import Kind
from spatialkg.geometry.geodesy import distance_m
from spatialkg.kg.claims import PresenceClaim, RelativeClaim
from spatialkg.kg.claims.meaning import may_nest
from spatialkg.kg.claims.statement import is_part
from spatialkg.kg.identifiers import number, relation_iri
from spatialkg.reason import rcc

if TYPE_CHECKING:
    from spatialkg.gazetteer import Entry
    from spatialkg.kg.claims.contents import Contents
    from spatialkg.kg.records import Records

__all__ = ["NEAR_UNCERTAINTY_M", "Locus", "PlaceContext", "Premise", "RollUp", "Rules", "strength"]

T = TypeVar("T")

NEAR_UNCERTAINTY_M = 25_000
"""The least uncertainty of a position that is only near a place."""

_DOUBTFUL = 0.5
"""A grounding less likely than this makes what is inferred through it only probable."""
_NEAR_M = 50_000
_VAST = {Kind.CONTINENT, Kind.REGION, Kind.COUNTRY, Kind.FORMER_COUNTRY, Kind.SEA}
"""What is near one of these need not be in anything that holds it."""
_ROAD_KMH, _AIR_KMH, _BOARDING_HOURS = 80, 900, 1.5
_CACHED = 1 << 16


@dataclass(frozen=True, eq=False, slots=True)
class PlaceContext:
    """What a document says of its places that bears on who was in them."""

    doubtful: frozenset[int]
    beside: Mapping[int, tuple[int, str]]
    """For a place of its own, the one that it is close to, and the claim that says so."""

    @classmethod
    def of(cls, contents: "Contents") -> "PlaceContext":
        """That of a document."""
        sure = {
            each.place
            for each in contents.mentions
            if each.confidence is None or each.confidence >= _DOUBTFUL
        }
        grounded = {iri for iri, site in contents.sites.items() if site.node.gazref}
        beside = {
            number(claim.subject.iri): (number(claim.object.iri), claim.iri)
            for claim in reversed(contents.claims)
            if isinstance(claim, RelativeClaim) and not claim.subject.gazref and _is_close(claim)
        }
        return cls(frozenset(map(number, grounded - sure)), beside)

    def locus(self, claim: PresenceClaim) -> "Locus":
        """Where one of the document's claims puts its subject."""
        return Locus(number(claim.object.iri), claim.near, self)


class Locus(NamedTuple):
    """In a place, or only near it."""

    place: int
    near: bool
    setting: PlaceContext


class RollUp(NamedTuple):
    """The way from a locus to a place that holds it."""

    certain: bool
    premises: tuple[str, ...]
    """The IRIs of the facts and claims on which it rests; none from a place to itself."""

    def carry(self, label: Certainty) -> Certainty:
        """A YES at the locus, as it holds at the other end."""
        return label if self.certain else at_most_probable(label)


class Premise(NamedTuple, Generic[T]):
    """Whether something is at a locus at one time, and what says so."""

    label: Certainty
    locus: Locus
    source: T


def strength(label: Certainty, *, stated: bool) -> tuple[bool, ...]:
    """Orders the labels that one place gets at one time.

    An inferred NO yields to all else, and at equal certainty YES wins: leaving "Nairobi, Kenya" for
    Kisumu is not leaving Kenya.
    """
    return is_yes(label) or stated, is_certain(label), is_yes(label), stated


class Rules:
    """The rules, over one state of a store."""

    def __init__(self, records: "Records") -> None:
        self._records = records
        self.reach = lru_cache(_CACHED)(self._reach)
        self.within = lru_cache(_CACHED)(self._within)
        self.apart = lru_cache(_CACHED)(self._apart)
        self._holders = lru_cache(_CACHED)(self._find_holders)
        self._rooms = lru_cache(64)(self._find_rooms)

    def conclude(self, premises: Sequence[Premise[T]], place: int, *, individual: bool) -> Premise[T] | None:
        """Whether an entity is at ``place``, by all that is said of it at one anchor of one event.

        Returns the deciding premise, with the label that it gives there.
        """
        exclusive = individual and self._is_one_spot(premises)
        found = (
            each._replace(label=label)
            for each in premises
            if (label := self.implied(each.label, each.locus, place, exclusive=exclusive))
            is not Certainty.UNK
        )
        return max(
            found, key=lambda each: strength(each.label, stated=each.locus.place == place), default=None
        )

    def implied(self, label: Certainty, locus: Locus, place: int, *, exclusive: bool = False) -> Certainty:
        """What a label at a locus gives at ``place``. An ``exclusive`` YES rules out other places."""
        if is_yes(label):
            if step := self.step(locus, place):
                return step.carry(label)
            if not exclusive or locus.near:
                return Certainty.UNK
            if self.apart(locus.place, place):
                return denial(self._as_sure_as_read(label, locus))
            return Certainty.PROB_NO if self._is_other_room(locus.place, place) else Certainty.UNK
        if label is Certainty.UNK or locus.near or not self.within(place, locus.place):
            return Certainty.UNK
        return label if place == locus.place else self._as_sure_as_read(label, locus)

    def step(self, locus: Locus, place: int) -> RollUp | None:
        """The way from a locus to ``place``, if that holds it. It may be a place that the store lacks."""
        steps = self.reach(locus)
        if place in steps or self._records.iri(place):
            return steps.get(place)
        return max((step for holder, step in steps.items() if self.within(holder, place)), default=None)

    def excludes(self, locus: Locus, place: int) -> bool:
        """Whether coming to a locus means leaving ``place``, as far as can be told."""
        return locus.near or self.apart(locus.place, place) or self._is_other_room(locus.place, place)

    def share_the_clock(self, a: int, b: int) -> bool:
        """Whether nobody can be in both places when their clocks show one time.

        Clocks differ by about an hour for each 15 degrees of longitude, and by one more across a border.
        That leaves time to fly from noon in Tokyo to noon in Honolulu, but not from Oslo to Lima.
        """
        first, second = self._landmark(a), self._landmark(b)
        if first is None or second is None:
            return True
        (country, here), (other, there) = first, second
        km = distance_m(here, there) / 1000
        gained = abs(here[1] - there[1]) / 15 + (country != other)
        return gained <= min(km / _ROAD_KMH, _BOARDING_HOURS + km / _AIR_KMH)

    def _reach(self, locus: Locus) -> dict[int, RollUp]:
        """The store's places that certainly or probably hold what is at a locus."""
        if locus.near:
            return dict(self._around(locus.place, ()))
        steps = dict(self._holders(locus.place))
        for part in locus.setting.doubtful.intersection(steps):
            for whole in self._holders(part).keys() & steps.keys() - {locus.place}:
                steps[whole] = steps[whole]._replace(certain=False)
        for part, step in list(steps.items()):
            if part in locus.setting.beside:
                neighbour, claim = locus.setting.beside[part]
                for whole, further in self._around(neighbour, (*step.premises, claim)):
                    if whole not in steps and not self.apart(locus.place, whole):
                        steps[whole] = further
        return steps

    def _around(self, place: int, premises: tuple[str, ...]) -> Iterator[tuple[int, RollUp]]:
        """The places that probably hold what is near one."""
        if not ((entry := self._entry(place)) and entry.kind in _VAST):
            for whole, step in self._holders(place).items():
                if not self.within(whole, place):
                    yield whole, RollUp(False, (*premises, *step.premises))

    def _find_holders(self, place: int) -> dict[int, RollUp]:
        """A place, those that hold it, and those that probably do, as a county does its town."""
        records = self._records
        steps = {place: RollUp(True, ())}
        for whole, origin in records.ledger.relations.containers(place).items():
            steps[whole] = RollUp(True, (relation_iri(records.base, place, whole, origin),))
        for part, step in list(steps.items()):
            for whole in records.statements.background.upward(part):
                if whole not in steps and records.is_probable(part, whole):
                    premise = relation_iri(records.base, part, whole, "gazetteer")
                    steps[whole] = RollUp(False, (*step.premises, premise))
        return steps

    def _within(self, part: int, whole: int) -> bool:
        """Whether one place is, or certainly lies in, another."""
        records = self._records
        above = records.entailment.above(part)
        if whole in above or self._holders(part).get(whole, RollUp(False, ())).certain:
            return True
        if records.iri(part) and records.iri(whole):
            return False
        given = ((each, records.statements.given(each, whole)) for each in above)
        return any(statement and is_part(statement.seen_from(each)) for each, statement in given)

    def _apart(self, a: int, b: int) -> bool:
        """Whether two places share no part."""
        return a != b and self._records.entailment.separation(a, b) is not None

    def _is_one_spot(self, premises: Sequence[Premise[T]]) -> bool:
        """An event in two discrete places is a journey or a list, and so excludes no third."""
        places = {each.locus.place for each in premises if is_yes(each.label)}
        return not any(self.apart(a, b) for a, b in combinations(places, 2))

    def _is_other_room(self, place: int, other: int) -> bool:
        """Whether two places of one document are neither known nor likely to overlap."""
        if other not in self._rooms(place) or self.within(place, other) or self.within(other, place):
            return False
        claimed = (each.label for each in self._records.statements.claimed(*sorted((place, other))))
        derived = (label for label, _ in self._records.ledger.units.derivations(place, other))
        return all(label & rcc.DISCRETE for label in (*claimed, *derived))

    def _find_rooms(self, place: int) -> set[int]:
        siblings = self._records.ledger.places.siblings(place)
        return {number(other) for other, *types in siblings if not may_nest(*types)}

    def _landmark(self, place: int) -> tuple[str | None, tuple[float, float]] | None:
        """The country and position of the nearest place of the gazetteer that is or holds one."""
        for entry in map(self._entry, self._records.entailment.above(place)):
            if entry and entry.lat is not None and entry.lon is not None:
                return entry.country, (entry.lat, entry.lon)
        return None

    def _entry(self, place: int) -> "Entry | None":
        return self._records.statements.background.entry(place)

    @staticmethod
    def _as_sure_as_read(label: Certainty, locus: Locus) -> Certainty:
        return at_most_probable(label) if locus.place in locus.setting.doubtful else label


def _is_close(claim: RelativeClaim) -> bool:
    return claim.near if claim.distance_m is None else claim.distance_m <= _NEAR_M
