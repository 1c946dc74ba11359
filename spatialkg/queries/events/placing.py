"""Where a document's events were: one name, one position and one set of divisions for each scene."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from spatialkg.extract.annotation import LinkType
from spatialkg.extract.coordinates import COORDINATE_TYPES
from spatialkg.extract.grounding.record_regions import record_regions
from spatialkg.extract.record_position import record_position
from spatialkg.gazetteer import Entry, Kind
from spatialkg.gazetteer.entry import DIVISIONS
from spatialkg.geometry.geodesy import distance_m
from spatialkg.kg.claims import EventClaim, RelationClaim, RelativeClaim
from spatialkg.kg.claims.contents import Contents
from spatialkg.kg.identifiers import number
from spatialkg.kg.presence.rules import NEAR_UNCERTAINTY_M, Locus, PlaceContext, Rules
from spatialkg.kg.records import Records
from spatialkg.queries.events.maps import Maps
from spatialkg.reason import rcc

__all__ = ["Circle", "Placement", "Scenes", "is_afloat"]

_VAGUEST_M = 100_000
"""A position that is less certain than this does not tell the state."""
_EXACT_M = 2000
_SLACK_M = 100_000
"""A record's point that lies further than this outside the text's place is that of something else."""


class Circle(NamedTuple):
    """A point, and the radius around it in which something lies."""

    lat: float
    lon: float
    uncertainty_m: float


@dataclass(frozen=True, slots=True)
class Placement:
    """Where an event was."""

    name: str | None
    noun: str | None = None
    """The common noun, such as "market", for which ``name`` stands in."""
    near: bool = False
    position: Circle | None = None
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

    def __init__(self, contents: Contents, records: Records, rules: Rules, maps: Maps) -> None:
        self._contents, self._rules, self._maps = contents, rules, maps
        self._gazetteer, self._entry = records.gazetteer, records.statements.background.entry
        self._context = PlaceContext.of(contents)
        self._sites = {number(iri): site for iri, site in contents.sites.items()}
        self._order = {place: order for order, place in enumerate(self._sites)}
        self._offsets: dict[int, RelativeClaim] = {}
        self._crossings: dict[tuple[int, int | None], int] = {}
        for claim in reversed(contents.claims):
            if isinstance(claim, RelativeClaim):
                self._offsets[number(claim.subject.iri)] = claim
            elif isinstance(claim, RelationClaim) and _is_partly_in(claim):
                self._crossings[number(claim.subject.iri), claim.start] = number(claim.object.iri)

    def of(self, claims: Sequence[EventClaim]) -> list[tuple[EventClaim, Placement]]:
        """The scenes of one event. "A market in Kisumu, Kenya" is one, and so is "30 km north of Lima"."""
        loci = {claim: self._context.locus(claim) for claim in claims}
        chains = {claim: self._chain(locus.place, claim.start) for claim, locus in loci.items()}
        locating = {claim: set(self._locators(loci[claim], chains[claim])) for claim in claims}
        outer = {place for places in locating.values() for place in places}
        inner = [claim for claim in claims if loci[claim].place not in outer] or claims[:1]
        inner = sorted(inner, key=lambda claim: self._order[loci[claim].place])
        placed = [(claim, self._placement(loci[claim], chains[claim])) for claim in inner]
        if len(placed) == 1:
            placed = [(inner[0], self._at_quoted_point(*placed[0]))]
        located = [(claim, placement) for claim, placement in placed if placement.basis]
        # An unlinked noun beside a name, as in "Doti district", is no second scene.
        named = [scene for scene in placed if self._name(chains[scene[0]])[0]]
        distinct: dict[object, tuple[EventClaim, Placement]] = {}
        for claim, placement in located or named or placed:
            distinct.setdefault((placement.name, placement.entries), (claim, self._in_context(placement)))
        return list(distinct.values())

    def overall(self) -> Placement:
        """The scene of a text that places no event: its first name or spot that holds no other."""
        places = {number(each.place): each.name for each in self._contents.mentions}
        known = (place for place, is_name in places.items() if is_name or self._point(place))
        loci = [Locus(place, False, self._context) for place in known]
        outer = {place for locus in loci for place in self._locators(locus, [])}
        first = next((locus for locus in loci if locus.place not in outer), None)
        found = self._placement(first, self._chain(first.place, None)) if first else Placement(None)
        return self._in_context(replace(found, basis=found.basis and "document"))

    @property
    def is_recorded(self) -> bool:
        """Whether the document has a date, and coordinates or the columns of its record say where."""
        return bool(self._contents.date and (self._recorded_point or self._recorded or self._coordinates))

    def at_recorded_point(self, placement: Placement) -> Placement:
        """The scene that the record is about, at the record's coordinates if it has any that fit."""
        point, rough = self._recorded_point, placement.position
        if point is None or (rough and placement.basis == "text" and not _may_hold(rough, point)):
            return placement
        return self._moved(placement, point, "text" if placement.basis == "text" else "record")

    def _at_quoted_point(self, claim: EventClaim, placement: Placement) -> Placement:
        """An event's one scene, at the one pair of coordinates in its sentence."""
        quoted = {point for at, point in self._coordinates if (claim.start or 0) <= at < (claim.end or 0)}
        if len(quoted) != 1 or (placement.position and not _may_hold(placement.position, min(quoted))):
            return placement
        return self._moved(placement, min(quoted), "text")

    def _moved(self, placement: Placement, point: Circle, basis: str) -> Placement:
        drawn = frozenset[int]().union(*self._maps.layers.values())
        holders = (placement.holders - drawn).union(self._maps.polygons_at(*point))
        stated = () if placement.basis == "document" else placement.entries
        moved = replace(placement, position=point, holders=holders, entries=stated, basis=basis)
        return moved if moved.division(Kind.STATE) else self._by_position(moved, point)

    def _chain(self, place: int, sentence: int | None) -> list[int]:
        """A place, and the document's places that hold it or, in this sentence, its part; innermost first."""
        chain = [place]
        for inner in chain:
            inside = self._rules.reach(Locus(inner, False, _NO_CONTEXT))
            around = [*inside, self._crossings.get((inner, sentence), inner)]
            chain += [each for each in dict.fromkeys(around) if each in self._sites and each not in chain]
        depth = {each: len(self._rules.reach(Locus(each, False, _NO_CONTEXT))) for each in chain}
        return [place, *sorted(chain[1:], key=lambda each: (-depth[each], self._order[each]))]

    def _locators(self, locus: Locus, chain: Sequence[int]) -> Iterator[int]:
        """The other places that just tell where a scene is: its holders and its landmarks."""
        holders = [*self._rules.reach(locus), *chain]
        landmarks = [number(self._offsets[each].object.iri) for each in holders if each in self._offsets]
        return (each for each in (*holders, *landmarks) if each != locus.place)

    def _placement(self, locus: Locus, chain: Sequence[int]) -> Placement:
        around = (Locus(place, False, self._context) for place in chain[1:])
        holders = frozenset(self._rules.reach(locus)).union(*map(self._rules.reach, around))
        stated = self._with_ancestors(filter(None, map(self._entry, chain[locus.near :])))
        likely = [*filter(None, map(self._entry, holders)), *self._beside(locus, chain)]
        entries = self._with_ancestors([*stated, *likely])
        (name, near), site = self._name(chain), self._sites[locus.place]
        noun = None if site.named or name is None else site.node.label
        position = self._position(chain, near=locus.near) or next(filter(None, map(_point_of, entries)), None)
        basis = "text" if entries else self._basis_of_point(chain) if position else None
        found = Placement(
            name or site.node.label, noun, locus.near or near, position, holders, entries, basis
        )
        is_measured = any(self._point(place) == position for place in chain if not self._entry(place))
        is_open = all(each.kind is not Kind.STATE for each in stated) if is_measured else is_afloat(entries)
        if position and is_open:
            return self._by_position(found, position)
        return found

    def _basis_of_point(self, chain: Sequence[int]) -> str:
        """The rough point of an unlisted name is only a guess from the names around it."""
        is_measured = any(place in self._offsets for place in chain)
        is_exact = any(point.uncertainty_m <= _EXACT_M for point in filter(None, map(self._point, chain)))
        return "text" if is_measured or is_exact else "document"

    def _beside(self, locus: Locus, chain: Sequence[int]) -> Iterator[Entry]:
        """What holds "east of Mosul" and "200 km from Lima", and the province that stands for a town."""
        offsets = () if any(map(self._entry, chain)) else filter(None, map(self._offsets.get, chain))
        for offset in offsets:
            if (landmark := self._entry(number(offset.object.iri))) and landmark.kind is not Kind.COUNTRY:
                kinds = (Kind.COUNTRY,) if offset.distance_m else (Kind.STATE, Kind.COUNTRY)
                yield from (each for each in self._gazetteer.ancestors(landmark) if each.kind in kinds)
        if locus.near and (division := self._entry(locus.place)):
            words = (each.span.text for each in self._contents.mentions if each.place == division.iri)
            if any(self._gazetteer.namesakes(name).town_of(division) for name in words):
                yield division

    def _name(self, chain: Sequence[int]) -> tuple[str | None, bool]:
        """The innermost name, and whether the scene is only near what it names."""
        for place in chain:
            if (site := self._sites[place]).named:
                return site.node.label, False
            if (offset := self._offsets.get(place)) and self._sites[number(offset.object.iri)].named:
                if offset.distance_m is None:
                    return offset.object.label, True
                way = f"{offset.direction} of" if offset.direction else "from"
                return f"{round(offset.distance_m / 1000, 1):g} km {way} {offset.object.label}", False
        return None, False

    def _position(self, chain: Sequence[int], *, near: bool) -> Circle | None:
        """Its own point, or else the most precise that its holders and its landmarks give."""
        # The point of a river or a range says little of where on it something was.
        compact = [each for each in chain if not ((entry := self._entry(each)) and entry.kind.sprawls)]
        own = list(filter(None, map(self._point, compact))) or list(filter(None, map(self._point, chain)))
        if not near and own and own[0] == self._point(chain[0]):
            return own[0]
        neighbours = (self._context.beside[place][0] for place in chain if place in self._context.beside)
        beside = [*filter(None, map(self._point, neighbours)), *(own if near else ())]
        widened = [
            each._replace(uncertainty_m=max(each.uncertainty_m, NEAR_UNCERTAINTY_M)) for each in beside
        ]
        return min(widened if near else [*own, *widened], key=lambda each: each.uncertainty_m, default=None)

    def _point(self, place: int) -> Circle | None:
        if entry := self._entry(place):
            return _point_of(entry)
        node = self._sites[place].node
        if node.lat is None or node.lon is None:
            return None
        return Circle(node.lat, node.lon, float(node.uncertainty_m or 0))

    def _by_position(self, placement: Placement, position: Circle) -> Placement:
        """With the divisions under a point, unless that would move it to another country."""
        divisions = self._maps.divisions_at(position.lat, position.lon)
        under = self._with_ancestors(divisions[-1:] if position.uncertainty_m > _VAGUEST_M else divisions)
        country = placement.division(Kind.COUNTRY)
        if not under or under[0] in placement.entries or (country and country not in under):
            return placement
        kept = [each for each in placement.entries if each in under or is_afloat([each])]
        left = {number(each.iri) for each in placement.entries if each not in kept}
        return replace(
            placement, entries=self._with_ancestors([*kept, *under]), holders=placement.holders - left
        )

    def _in_context(self, placement: Placement) -> Placement:
        """With its record's regions, where they fit and tell more; or else where all other places are."""
        divisions = {each for each in placement.entries if each.kind in DIVISIONS}
        is_guess = placement.basis == "document" and divisions < set(self._shared)
        is_adrift = is_guess or placement.basis is None or is_afloat(placement.entries)
        if divisions < {each for each in self._recorded if each.kind in DIVISIONS}:
            entries = self._with_ancestors([*placement.entries, *self._recorded])
            basis = "text" if placement.division(Kind.STATE) and placement.basis == "text" else "record"
        elif is_adrift and (around := self._eponyms(placement.name) or self._shared):
            entries, basis = self._with_ancestors([*placement.entries, *around]), "document"
        else:
            return placement
        points = filter(None, (placement.position, *map(_point_of, entries)))
        position = min(points, key=lambda each: each.uncertainty_m, default=None)
        return replace(placement, entries=entries, position=position, basis=basis)

    def _eponyms(self, name: str | None) -> tuple[Entry, ...]:
        """The place after which a site such as "Aden airport" is called, and those that hold it."""
        mentions = (each for each in self._contents.mentions if (name or "").startswith(f"{each.span.text} "))
        return self._with_ancestors(filter(None, (self._entry(number(each.place)) for each in mentions)))

    @cached_property
    def _coordinates(self) -> list[tuple[int, Circle]]:
        """Each pair of coordinates in the text, after its offset."""
        sites, mentions = self._contents.sites, self._contents.mentions
        pairs = (each for each in mentions if sites[each.place].type in COORDINATE_TYPES)
        return [(each.span.start, point) for each in pairs if (point := self._point(number(each.place)))]

    @cached_property
    def _recorded_point(self) -> Circle | None:
        position = record_position(self._contents.columns)
        return position and Circle(*position)

    @cached_property
    def _recorded(self) -> tuple[Entry, ...]:
        return self._with_ancestors(record_regions(self._gazetteer, dict(self._contents.columns)))

    @cached_property
    def _shared(self) -> tuple[Entry, ...]:
        """The innermost division that holds all the scenes of events, or else all names; and those above."""
        scenes = (self._context.locus(each) for each in self._contents.claims if isinstance(each, EventClaim))
        holders = {place for locus in scenes for place in self._rules.reach(locus)}
        named = {number(mention.place) for mention in self._contents.mentions if mention.name}
        found = [entry for entry in map(self._entry, holders) if entry and entry.country]
        entries = self._with_ancestors(found or filter(None, map(self._entry, named)))
        shared: list[Entry] = []
        for kind in DIVISIONS:
            if len(level := [entry for entry in entries if entry.kind is kind]) != 1:
                break
            shared = level
        return self._with_ancestors(shared)

    def _with_ancestors(self, entries: Iterable[Entry]) -> tuple[Entry, ...]:
        found = {each for entry in entries for each in (entry, *self._gazetteer.ancestors(entry))}
        return tuple(
            sorted(found, key=lambda each: (-len(each.setting.lineage), each.radius_km, each.number))
        )


_NO_CONTEXT = PlaceContext(frozenset(), {})


def _is_partly_in(claim: RelationClaim) -> bool:
    """As a lake, a road or an island is that a text says to be "in" a place."""
    said = claim.link_type is LinkType.IN and not claim.denied
    return said and not rcc.entails(claim.relations, rcc.PART)


def is_afloat(entries: Sequence[Entry]) -> bool:
    """Whether the innermost is an island or the like, which the gazetteer puts in no country."""
    compact = (Kind.ISLAND, Kind.MOUNTAIN, Kind.FACILITY)
    return bool(entries) and entries[0].kind in compact and all(each.country is None for each in entries)


def _may_hold(area: Circle, point: Circle) -> bool:
    return distance_m((area.lat, area.lon), (point.lat, point.lon)) <= 2 * area.uncertainty_m + _SLACK_M


def _point_of(entry: Entry) -> Circle | None:
    return Circle(*entry.point, round(entry.radius_km * 1000, 0)) if entry.point else None
