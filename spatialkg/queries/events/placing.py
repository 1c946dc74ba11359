"""Where a document's events were: one name, one position and one set of divisions for each scene."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from spatialkg.extract.grounding.record_regions import record_regions
from spatialkg.gazetteer import Entry, Kind
from spatialkg.gazetteer.entry import DIVISIONS
from spatialkg.kg.claims import EventClaim, RelativeClaim
from spatialkg.kg.claims.contents import Contents, Site
from spatialkg.kg.naming import number
from spatialkg.kg.presence.rules import Locus, PlaceContext, Rules
from spatialkg.kg.records import Records
from spatialkg.queries.events.outlines import Outlines

__all__ = ["Placement", "Position", "Scenes"]

_NEAR_M = 25_000
"""The least uncertainty of a position that is only near a place."""


class Position(NamedTuple):
    """A point, and the radius around it in which something lies."""

    lat: float
    lon: float
    uncertainty_m: float


@dataclass(frozen=True, slots=True)
class Placement:
    """Where an event was."""

    name: str
    noun: str | None = None
    """The common noun, such as "market", for which ``name`` stands in."""
    near: bool = False
    position: Position | None = None
    holders: frozenset[int] = frozenset()
    """The store's places that certainly or probably hold it."""
    entries: tuple[Entry, ...] = ()
    """The gazetteer's places that do, innermost first."""
    basis: str | None = None
    """What locates it: "text", the columns of its "record", or the other places of its "document"."""

    def division(self, kind: Kind) -> Entry | None:
        """Its county, state or country."""
        return next((entry for entry in self.entries if entry.kind is kind), None)


class Scenes:
    """The places of one document's events."""

    def __init__(
        self,
        contents: Contents,
        columns: Mapping[str, str],
        records: Records,
        rules: Rules,
        outlines: Outlines,
    ) -> None:
        self._contents, self._columns, self._rules, self._outlines = contents, columns, rules, outlines
        self._gazetteer, self._entry = records.gazetteer, records.statements.background.entry
        self._setting = PlaceContext.of(contents)
        self._sites = {number(iri): site for iri, site in contents.sites.items()}
        self._offsets = {
            number(claim.subject.iri): claim
            for claim in reversed(contents.claims)
            if isinstance(claim, RelativeClaim) and not claim.subject.gazref
        }

    def of(self, claims: Sequence[EventClaim]) -> list[tuple[EventClaim, Placement]]:
        """The scenes of one event. "A market in Kisumu, Kenya" is one, and so is "30 km north of Lima"."""
        loci = {claim.iri: self._setting.locus(claim) for claim in claims}
        inner = [
            claim
            for claim in claims
            if not any(self._only_locates(loci[claim.iri], other) for other in loci.values())
        ] or claims[:1]
        outer = [loci[claim.iri] for claim in claims if claim not in inner]
        placed = [(claim, self._placement(loci[claim.iri], outer)) for claim in inner]
        located = [(claim, placement) for claim, placement in placed if placement.basis]
        if not located:
            placed = [(claim, self._in_context(placement)) for claim, placement in placed]
        distinct = {(each.name, each.entries): (claim, each) for claim, each in reversed(located or placed)}
        return sorted(distinct.values(), key=lambda scene: self._first_mention[scene[0].object.iri])

    def _only_locates(self, outer: Locus, inner: Locus) -> bool:
        """Whether one of an event's places just tells where another is."""
        if outer.place == inner.place:
            return False
        reach = self._rules.reach(inner)
        measured_from = (number(self._offsets[each].object.iri) for each in reach if each in self._offsets)
        return outer.place in reach or outer.place in measured_from

    def _placement(self, locus: Locus, outer: Iterable[Locus]) -> Placement:
        steps = self._rules.reach(locus)
        chain = self._chain(locus.place)
        holders = frozenset(steps).union(*map(self._rules.reach, outer))
        entries = self._with_ancestors(filter(None, map(self._entry, holders)))
        name, near = self._name(chain)
        site = self._sites[locus.place]
        placement = Placement(
            name or site.node.label,
            None if site.named or name in (None, site.node.label) else site.node.label,
            locus.near or near,
            self._position(chain, entries, near=locus.near),
            holders,
            entries,
        )
        if placement.position and not (locus.near or self._entry(locus.place)):
            placement = self._by_position(placement, chain)
        return replace(placement, basis="text") if placement.position or placement.entries else placement

    def _chain(self, place: int) -> list[int]:
        """A place, and the document's places that hold it, innermost first."""
        inside = self._rules.reach(Locus(place, False, PlaceContext(frozenset(), {})))
        holders = sorted(
            inside.keys() & self._sites.keys() - {place},
            key=lambda each: (
                -len(self._rules.reach(Locus(each, False, self._setting))),
                self._sites[each].node.iri,
            ),
        )
        return [place, *holders]

    def _name(self, chain: Sequence[int]) -> tuple[str | None, bool]:
        """The innermost name, and whether the scene is only near what it names."""
        for place in chain:
            if (site := self._sites[place]).named:
                return site.node.label, False
            if (offset := self._offsets.get(place)) and self._sites[number(offset.object.iri)].named:
                if offset.distance_m is None:
                    return offset.object.label, True
                way = f"{offset.direction} of" if offset.direction else "from"
                return f"{offset.distance_m / 1000:.3g} km {way} {offset.object.label}", False
        return None, False

    def _position(self, chain: Sequence[int], entries: Sequence[Entry], *, near: bool) -> Position | None:
        """The most precise that its own point, its landmarks and its holders give."""
        own = [self._point(self._sites[place]) for place in chain]
        neighbours = (self._setting.beside[place][0] for place in chain if place in self._setting.beside)
        beside = [self._point(self._sites[place]) for place in neighbours]
        if near:
            own, beside = [], [*own, *beside]
        widened = [each._replace(uncertainty_m=max(each.uncertainty_m, _NEAR_M)) for each in beside if each]
        if own and own[0]:
            return own[0]
        found = [*filter(None, own), *widened] or list(filter(None, map(_point_of, entries)))
        return min(found, key=lambda position: position.uncertainty_m, default=None)

    def _point(self, site: Site) -> Position | None:
        node = site.node
        if entry := self._entry(number(node.iri)):
            return _point_of(entry)
        if node.lat is None or node.lon is None:
            return None
        return Position(node.lat, node.lon, node.uncertainty_m or 0)

    def _by_position(self, placement: Placement, chain: Sequence[int]) -> Placement:
        """With the divisions under a measured point, unless the text names its state or another country."""
        stated = self._with_ancestors(filter(None, map(self._entry, chain)))
        measured = any(self._point(self._sites[place]) for place in chain if not self._entry(place))
        if not measured or not placement.position or any(each.kind is Kind.STATE for each in stated):
            return placement
        under = self._with_ancestors(self._outlines.divisions_at(*placement.position[:2]))
        country = placement.division(Kind.COUNTRY)
        if not under or under[0] in placement.entries or (country and country not in under):
            return placement
        left = {number(entry.iri) for entry in placement.entries if entry not in (*under, *stated)}
        return replace(placement, entries=under, holders=placement.holders - left)

    def _in_context(self, placement: Placement) -> Placement:
        """A place that nothing locates is probably in its record's region, or where all the others are."""
        entries, basis = (self._recorded, "record") if self._recorded else (self._shared, "document")
        if not entries:
            return placement
        position = next(filter(None, map(_point_of, entries)), None)
        return replace(placement, entries=entries, position=position, basis=basis)

    @cached_property
    def _recorded(self) -> tuple[Entry, ...]:
        return self._with_ancestors(record_regions(self._gazetteer, self._columns))

    @cached_property
    def _shared(self) -> tuple[Entry, ...]:
        """The innermost division that none of the document's named places lies outside, and those above."""
        named = {number(mention.place) for mention in self._contents.mentions if mention.name}
        lines = [self._with_ancestors([entry]) for entry in map(self._entry, named) if entry]
        shared: list[Entry] = []
        for kind in DIVISIONS:
            found = {entry for line in lines for entry in line if entry.kind is kind}
            if len(found) != 1:
                break
            shared = [*found]
        return self._with_ancestors(shared)

    @cached_property
    def _first_mention(self) -> dict[str, int]:
        return {iri: order for order, iri in enumerate(self._contents.sites)}

    def _with_ancestors(self, entries: Iterable[Entry]) -> tuple[Entry, ...]:
        found = {each for entry in entries for each in (entry, *self._gazetteer.ancestors(entry))}
        return tuple(
            sorted(found, key=lambda each: (-len(each.setting.lineage), each.radius_km, each.number))
        )


def _point_of(entry: Entry) -> Position | None:
    return Position(*entry.point, round(entry.radius_km * 1000)) if entry.point else None
