"""What is known of places: the gazetteer, and the claims of a store if there is one."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from spatialkg.check.displacements import Footprint, displaced, offset_of
from spatialkg.check.verdict import NameReading
from spatialkg.gazetteer import Entry, Gazetteer, Kind
from spatialkg.gazetteer.entry import DIVISIONS, SETTLEMENTS, Trait
from spatialkg.geometry.geodesy import distance_m
from spatialkg.kg.claims import Claim, Node, RelationClaim, RelativeClaim
from spatialkg.reason import rcc
from spatialkg.reason.calculus import RCC8

if TYPE_CHECKING:
    from spatialkg.geometry.shapes import Shape
    from spatialkg.kg.records import Records

__all__ = ["Candidate", "Knowledge", "Position"]

_OWN_PROMINENCE = 6.5  # Those who ask a store mean its places, unless the name is that of a large city.
_POINT_LIKE = SETTLEMENTS | {Kind.FACILITY, Kind.MOUNTAIN}
_NOUNS = {
    Kind.SEAT: "town",
    Kind.CAPITAL: "capital",
    Kind.STATE: "first-level division",
    Kind.RANGE: "mountain range",
}


@dataclass(frozen=True, slots=True)
class Candidate:
    """A place that bears a name: the gazetteer's ``entry``, or else a store's own ``node``."""

    iri: str
    label: str = field(compare=False)
    prominence: float = field(compare=False)
    entry: Entry | None = field(default=None, compare=False)
    node: Node | None = field(default=None, compare=False)
    primary: bool = field(default=True, compare=False)
    """Whether the name is its main one."""

    @classmethod
    def of(cls, entry: Entry) -> "Candidate":
        """A place of the gazetteer, under its own name."""
        return cls(entry.iri, entry.name, entry.prominence, entry)

    @property
    def document(self) -> str | None:
        """The IRI of the document that it belongs to, if it is not shared."""
        return self.iri.partition("#")[0] if self.node and self.node.document else None

    @property
    def sprawls(self) -> bool:
        """Whether it is a river, a range or the like, which is "in" whatever it shares a part with."""
        return self.entry is not None and self.entry.kind.sprawls

    @property
    def point(self) -> tuple[float, float] | None:
        """Its latitude and longitude, if known."""
        place = self.entry or self.node
        return None if place is None or place.lat is None or place.lon is None else (place.lat, place.lon)

    @property
    def is_division(self) -> bool:
        """Whether it is a country, a state or a county."""
        return self.is_a(*DIVISIONS)

    def is_a(self, *kinds: Kind) -> bool:
        """Whether the gazetteer has it as one of ``kinds``."""
        return self.entry is not None and self.entry.kind in kinds


@dataclass(frozen=True, slots=True)
class Position:
    """Where a place is, and the claims on which that rests."""

    footprint: Footprint
    grounds: tuple[Claim, ...] = ()


class Knowledge:
    """Answers questions about places from a gazetteer and, optionally, a store's records."""

    def __init__(self, gazetteer: Gazetteer, records: "Records | None" = None) -> None:
        self.gazetteer = gazetteer
        self.records = records

    def own_places(self, label: str) -> list[Candidate]:
        """The store's places of this name that are not the gazetteer's."""
        nodes = self.records.places_named(label) if self.records else []
        return [each for each in map(self.candidate, nodes) if each.entry is None]

    def candidate(self, node: Node) -> Candidate:
        """A place of the store."""
        entry = self.gazetteer.entry(node.gazref) if node.gazref else None
        return Candidate.of(entry) if entry else Candidate(node.iri, node.label, _OWN_PROMINENCE, node=node)

    def describe(self, place: Candidate, *, county: bool = False) -> str:
        """Enough to tell a place from its namesakes: "Paris, a town in Texas, United States"."""
        if place.entry is None:
            document = place.node and place.node.document
            return (
                f"{place.label}, in the document {document}" if document else f"{place.label}, <{place.iri}>"
            )
        noun = _NOUNS.get(place.entry.kind, place.entry.kind.label.replace("_", " "))
        above = self.gazetteer.ancestors(place.entry)
        kinds = (Kind.COUNTY, Kind.STATE, Kind.COUNTRY) if county else (Kind.STATE, Kind.COUNTRY)
        around = dict.fromkeys(entry.name for entry in above if entry.kind in kinds)
        where = f" in {', '.join(around)}" if around else ""
        view = " (in the source's view)" if place.entry.contested else ""
        return f"{place.label}, {'an' if noun[0] in 'aeiou' else 'a'} {noun}{where}{view}"

    def reading(self, name: str, place: Candidate) -> NameReading:
        """The record that ``name`` was taken to mean ``place``."""
        return NameReading(name, self.describe(place), place.iri, *place.point or (None, None))

    def background(self, a: Candidate, b: Candidate) -> int:
        """The relation of two places by the gazetteer alone."""
        return self.gazetteer.label(a.entry, b.entry) if a.entry and b.entry else rcc.ANY

    def relation(self, a: Candidate, b: Candidate) -> int:
        """The RCC8 base relations that ``a`` can have to ``b``."""
        if self.records and (self.records.place(a.iri) or self.records.place(b.iri)):
            stored = self.records.relation(a.iri, b.iri)
            return (self.measured(a, b) if stored.bit_count() > 1 else stored) & stored or stored
        return self.background(a, b)

    def measured(self, a: Candidate, b: Candidate) -> int:
        """The relation of two places by the polygons that users gave for them, in any files."""
        first = self._polygon(a)
        second = first and self._polygon(b)
        if first is None or second is None:
            return rcc.ANY
        from spatialkg.geometry.polygons import measure

        return measure(first, second).relations

    def lies_in(self, a: Candidate, b: Candidate, *, partly: bool = False) -> bool:
        """Whether ``a`` is in ``b`` as people use the word; with ``partly``, whether some of it is."""
        relation = self.relation(a, b)
        if rcc.entails(relation, rcc.PART):
            return True
        if not rcc.entails(relation, rcc.SHARES_PART) or rcc.entails(relation, rcc.HAS_PROPER_PART):
            return False
        if partly or a.entry is None:
            return partly
        # A river shares a part with a country that it is "in", and so does a town with its county.
        listed = relation != rcc.PO and b.entry in self.gazetteer.ancestors(a.entry)
        return listed or a.sprawls

    def positions(self, place: Candidate) -> Iterator[Position]:
        """Where a place is: by its coordinates, and for a store's own also by each claim that locates it."""
        if place.entry and place.point:
            yield Position(_footprint(place.entry, place.point))
        if place.node is None:
            return
        if place.point and place.node.uncertainty_m is None:  # The extractor's estimates cite no claim.
            yield Position(self._outline(place, place.point))
        for claim in self.claims_about(place):
            if isinstance(claim, RelativeClaim):
                other = self.candidate(claim.object if claim.subject.iri == place.iri else claim.subject)
                reference = other.entry and other.point and _footprint(other.entry, other.point)
                if reference and (found := displaced(reference, offset_of(claim, other.iri))):
                    yield Position(found, (claim,))
        for holder, grounds in self._holders(place):
            if holder.entry and (footprint := _somewhere_in(holder.entry)):
                yield Position(footprint, grounds)

    def footprint(self, place: Candidate) -> Footprint | None:
        """Where a place is, by the first of its ``positions``. Most need no document read for that."""
        if self.records and place.entry is None and place.point is None:
            from spatialkg.kg.identifiers import number

            statements, own = self.records.statements, number(place.iri)
            document, holder = statements.owner(own), self._sole_holder(own, self.records)
            pairs = self.records.ledger.relations.bearing_pairs_in(document) if document else None
            if holder and pairs is not None and not any(own in pair for pair in pairs):
                return _somewhere_in(holder)
        return next((each.footprint for each in self.positions(place)), None)

    @staticmethod
    def _sole_holder(place: int, records: "Records") -> Entry | None:
        """The place of the gazetteer that undisputed claims lead up to, if they lead only one way."""
        statements, passed = records.statements, set[int]()
        while place not in passed and not statements.background.entry(place):
            passed.add(place)
            outer = {
                other
                for other, claimed in statements.at(place).items()
                for each in claimed
                if each not in records.disputed and rcc.entails(each.seen_from(place), rcc.PART)
            }
            if len(outer) != 1:
                return None
            (place,) = outer
        entry = statements.background.entry(place)
        return entry if entry and _somewhere_in(entry) else None

    def claims_about(self, place: Candidate) -> list[Claim]:
        """The store's undisputed claims that name a place."""
        claims = self.records.claims(about=place.iri) if self.records else ()
        return [claim for claim in claims if claim.iri not in self.disputed]

    def disputed_about(self, a: Candidate, b: Candidate) -> list[Claim]:
        """The store's disputed claims about ``a``; those that name ``b`` too come first."""
        claims = self.records.claims(about=a.iri) if self.records and self.disputed else ()
        found = [claim for claim in claims if claim.iri in self.disputed]
        return sorted(found, key=lambda claim: b.iri not in (claim.subject.iri, claim.object.iri))

    @cached_property
    def disputed(self) -> frozenset[str]:
        """The IRIs of the claims that the store has set aside."""
        if self.records is None:
            return frozenset()
        return frozenset(
            iri
            for statement in self.records.disputed
            for iri in self.records.ledger.relations.claim_iris(statement)
        )

    def _polygon(self, place: Candidate) -> "Shape | None":
        wkt = self.records.geometry(place.iri) if self.records and place.entry is None else None
        if wkt is None or "POLYGON" not in wkt:
            return None
        from spatialkg.geometry.shapes import shape_of_wkt

        return shape_of_wkt(wkt)

    def _outline(self, place: Candidate, point: tuple[float, float]) -> Footprint:
        polygon = self._polygon(place)
        if polygon is None:
            return Footprint(point)
        west, south, east, north = polygon.geometry.bounds
        reach = max(distance_m(point, corner) for corner in ((south, west), (north, east)))
        return Footprint(point, reach, region=True)

    def _holders(self, place: Candidate) -> Iterator[tuple[Candidate, tuple[Claim, ...]]]:
        """The first places of the gazetteer that claims lead up to from ``place``."""
        reached: dict[Candidate, tuple[Claim, ...]] = {place: ()}
        pending = [place]
        for inner in pending:
            for claim in self.claims_about(inner):
                if isinstance(claim, RelationClaim):
                    forward = claim.subject.iri == inner.iri
                    relation = claim.relations if forward else RCC8.converse(claim.relations)
                    outer = self.candidate(claim.object if forward else claim.subject)
                    if rcc.entails(relation, rcc.PART) and outer not in reached:
                        reached[outer] = (*reached[inner], claim)
                        pending += [] if outer.entry else [outer]
        return ((holder, grounds) for holder, grounds in reached.items() if holder.entry)


def _footprint(entry: Entry, point: tuple[float, float]) -> Footprint:
    reach = entry.radius_km * 1000
    if Trait.APPROXIMATE in entry.traits:
        return Footprint(point, uncertainty_m=reach)
    return Footprint(point, reach, region=entry.kind not in _POINT_LIKE)


def _somewhere_in(holder: Entry) -> Footprint | None:
    if holder.point is None or holder.kind.sprawls:
        return None
    # Suburbs that go by a town's name lie well beyond the radius that its population suggests.
    return Footprint(holder.point, uncertainty_m=holder.radius_km * 1500 + 2000)
