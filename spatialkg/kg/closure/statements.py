"""What the ledger and the gazetteer state of places, looked up one place or pair at a time."""

from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from spatialkg.kg.claims.statement import Basis, Statement, is_part
from spatialkg.kg.identifiers import number
from spatialkg.kg.ledger import Ledger
from spatialkg.reason import rcc

if TYPE_CHECKING:
    from spatialkg.gazetteer import Entry, Gazetteer

__all__ = ["Background", "Statements"]

_CACHED_PAIRS = 1 << 16


class Background:
    """The gazetteer, by the ledger's numbers."""

    def __init__(self, ledger: Ledger, gazetteer: "Gazetteer") -> None:
        self._places, self.gazetteer = ledger.places, gazetteer
        self._entries: dict[int, Entry | None] = {}
        self._upward: dict[int, dict[int, bool]] = {}
        self._neighbours: dict[int, list[int]] = {}
        self.statement = lru_cache(_CACHED_PAIRS)(self._statement)

    def know(self, entry: "Entry") -> int:
        """The number of an entry, which need not be in the store."""
        place = number(entry.iri)
        self._entries[place] = entry
        return place

    def entry(self, place: int) -> "Entry | None":
        """The entry of a grounded place."""
        if place not in self._entries:
            gazref = self._places.gazref(place)
            self._entries[place] = self.gazetteer.entry(gazref) if gazref else None
        return self._entries[place]

    def upward(self, place: int) -> dict[int, bool]:
        """The places above one, innermost first, each with whether roll-ups count it there as probable."""
        if place not in self._upward:
            above = self._upward[place] = {}
            entry = self.entry(place)
            for fact in self.gazetteer.facts_of(entry) if entry else ():
                above[self.know(fact.object)] = fact.probable
            for other in list(above):
                above.update(
                    {each: False for each in self.upward(other) if each not in above and each != place}
                )
        return self._upward[place]

    def neighbours(self, place: int) -> list[int]:
        """The countries that border a country, or the states that border a state."""
        if place not in self._neighbours:
            entry = self.entry(place)
            self._neighbours[place] = list(
                map(self.know, self.gazetteer.neighbours(entry).entries if entry else ())
            )
        return self._neighbours[place]

    def ties(self, place: int) -> list[int]:
        """The places of the store that the gazetteer links with this one: neighbours, regions, rivers."""
        return self._places.ties(place)

    def _statement(self, a: int, b: int) -> Statement | None:
        """What the gazetteer says of a pair, if anything."""
        first, second = self.entry(a), self.entry(b)
        if first is None or second is None:
            return None
        label = self.gazetteer.label(first, second)
        return None if label == rcc.ANY else Statement(a, b, label, Basis.GAZETTEER)


class Statements:
    """The statements of a ledger, disputed ones included. It caches, so the claims must not change."""

    def __init__(self, ledger: Ledger, background: Background) -> None:
        self._ledger, self.background = ledger, background
        self._has_maps = ledger.places.has_maps()
        self.at = cache(self._at)
        self.containers = cache(self._containers)
        self.ties = cache(self._ties)
        self.owner = cache(self._owner)
        self._maps = cache(ledger.places.maps)

    def given(self, a: int, b: int) -> Statement | None:
        """What the gazetteer, or a file of polygons by its silence, says of two places in either order."""
        if a > b:
            a, b = b, a
        if statement := self.background.statement(a, b):
            return statement
        return Statement(a, b, rcc.DC, Basis.MAP) if self._has_maps and self.parting_maps(a, b) else None

    def parting_maps(self, a: int, b: int) -> list[int]:
        """The documents in which the polygons of a pair do not meet."""
        shared = self._maps(a) & self._maps(b)
        if not shared or a == b:
            return []
        return sorted(shared - self._ledger.relations.measuring(a, b))

    def claimed(self, a: int, b: int) -> list[Statement]:
        """All that claims state of a pair."""
        return self._ledger.relations.claimed(a, b)

    def listed(self, a: int, b: int) -> bool:
        """Whether the gazetteer's word on a pair belongs in the graph whatever the claims say."""
        upward = self.background.upward
        return b in upward(a) or a in upward(b) or b in self.ties(a)

    def above(self, seeds: Iterable[int]) -> dict[int, int]:
        """The seeds and all the places that are said to hold them, each with its position."""
        order = list(dict.fromkeys(seeds))
        found = {place: position for position, place in enumerate(order)}
        for place in order:
            for container in self.containers(place):
                if container not in found:
                    found[container] = len(order)
                    order.append(container)
        return found

    def among(self, places: dict[int, int]) -> list[Statement]:
        """The statements between some places, in an order that depends only on theirs."""
        claimed = dict.fromkeys(self._claimed_among(places))
        grounded = [place for place in places if self.background.entry(place)]
        know = self.background.statement
        given = (know(a, b) if a < b else know(b, a) for n, b in enumerate(grounded) for a in grounded[:n])
        return [*filter(None, given), *(self._parted(claimed) if self._has_maps else ()), *claimed]

    def cluster(self, place: int) -> tuple[list[int], list[int]]:
        """An ungrounded place with those that claims join it to, and the grounded places that they reach."""
        own, seen = [place], {place}
        reached: list[int] = []
        for member in own:
            for other in self.at(member).keys() - seen:
                seen.add(other)
                (reached if self.background.entry(other) else own).append(other)
        return sorted(own), sorted(reached)

    def _at(self, place: int) -> dict[int, list[Statement]]:
        """The claimed statements that are looked at from a place, by their other end."""
        found: dict[int, list[Statement]] = {}
        for each in self._ledger.relations.seen_from(place):
            found.setdefault(each.b if each.a == place else each.a, []).append(each)
        return found

    def _containers(self, place: int) -> list[int]:
        """The places that are said outright to hold one."""
        others = [*self.background.upward(place), *self.ties(place)] if self.background.entry(place) else []
        found = []
        for other in dict.fromkeys([*others, *self.at(place)]):
            given = self.background.statement(*sorted((place, other)))
            known = given.seen_from(place) if given else rcc.ANY
            claimed = self.at(place).get(other, [])
            labels = [
                known,
                *(each.seen_from(place) & bound for each in claimed for bound in (known, rcc.ANY)),
            ]
            if other != place and any(map(is_part, labels)):
                found.append(other)
        return found

    def _owner(self, place: int) -> int | None:
        """The document that a place belongs to."""
        return None if self.background.entry(place) else self._ledger.places.owner(place)

    def _ties(self, place: int) -> dict[int, None]:
        return dict.fromkeys(self.background.ties(place))

    def _claimed_among(self, places: dict[int, int]) -> Iterator[Statement]:
        for place in places:
            at = self.at(place)
            others = (
                (each for each in at if each in places) if len(at) < len(places) else filter(at.get, places)
            )
            for other in sorted(others, key=places.__getitem__):
                yield from at[other]

    def _parted(self, claimed: Iterable[Statement]) -> Iterable[Statement]:
        """Of the many pairs of polygons that do not meet, those that a claim could contradict."""
        pairs = dict.fromkeys(
            (a, b)
            for statement in claimed
            if not statement.label & rcc.DC
            for a in filter(self._maps, self.above([statement.a]))
            for b in filter(self._maps, self.above([statement.b]))
        )
        return dict.fromkeys(filter(None, (self.given(a, b) for a, b in pairs)))
