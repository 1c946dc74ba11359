"""Background relations between entries.

Each rule gives a relation that is true, however weak, and the answer is their intersection. Whatever a
source leaves in doubt (a town's county, a dependency's sovereign, a river's course) stays in the set.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from spatialkg.gazetteer.entries import Entries
from spatialkg.gazetteer.entry import (
    DIVISIONS,
    LARGE_CITY,
    SETTLEMENTS,
    Entry,
    Fact,
    Fit,
    Kind,
    Neighbours,
    Trait,
)
from spatialkg.gazetteer.spelling import fold
from spatialkg.geometry.geodesy import rough_km
from spatialkg.reason import rcc
from spatialkg.reason.calculus import RCC8

__all__ = ["Topology"]

_BORDERED = (Kind.COUNTRY, Kind.STATE)
_MARGINS_KM = {Kind.STATE: 250, Kind.RIVER: 300, Kind.ROAD: 300, Kind.RANGE: 200, Kind.REGION: 200}
_LINKED = Trait.COMPLETE | Trait.DRAWN
_UNBOUNDED = (Kind.CONTINENT, Kind.COUNTRY, Kind.FORMER_COUNTRY)
_CITIES_AS_DIVISIONS = frozenset({"AE", "CN", "JP", "KR", "TW", "VN"})
"""Countries where a city's name also stands for a wide division with other towns in it."""
_SECOND_CONTINENTS: dict[str | None, str] = {"RU": "AI"}
"""Russia's people are mostly in Europe, and its land in Asia."""
_LASTING_COUNTIES = frozenset({"ES", "FR", "GB", "IE", "IT", "US"})
"""Countries whose counties change so seldom that a text will not put a town in another."""


@dataclass(frozen=True)
class Topology:
    """The relations that follow from the hierarchy, links and positions of ``entries``."""

    entries: Entries

    def label(self, a: Entry, b: Entry) -> int:
        """The RCC8 base relations that may hold of ``a`` to ``b``."""
        if a == b:
            return rcc.EQ
        known = self._both_ways(a, b)
        if rcc.entails(known, rcc.SHARES_PART) or Kind.CONTINENT in (a.kind, b.kind):
            return known
        known &= self._through_divisions(a, b)
        if self._in_another_county(a, b) or self._in_another_county(b, a):
            known &= rcc.NOT_NESTED
        if known != rcc.EC and self._far_apart(a, b):
            return rcc.DC
        return known if a.setting.reach & b.setting.reach else known & rcc.DISCRETE

    def is_part(self, a: Entry, b: Entry) -> bool:
        """Whether ``label`` entails that ``a`` is a part of ``b``, without its costly rules of distance."""
        return rcc.entails(self._overlap(a, b), rcc.PART)

    def shares_part(self, a: Entry, b: Entry) -> bool:
        """Like ``is_part``, for having a part in common."""
        return rcc.entails(self._overlap(a, b), rcc.SHARES_PART)

    def wholly_in(self, a: Entry, b: Entry) -> bool:
        """Whether ``a`` is within ``b``, and has no outlying part that is only counted as such."""
        outlying = b.kind is Kind.CONTINENT and len(a.setting.reach) > 1
        return not outlying and rcc.entails(self.label(a, b), rcc.PART)

    def mostly_in(self, a: Entry, b: Entry) -> bool:
        """Whether ``a`` is wholly in ``b``, or is a country that is counted as part of that continent."""
        if a.kind is Kind.COUNTRY and b.kind is Kind.CONTINENT and a.setting.fit is not Fit.UNSURE:
            return b.continent in (a.continent, _SECOND_CONTINENTS.get(a.country))
        return self.wholly_in(a, b)

    def neighbours(self, entry: Entry) -> Neighbours:
        """The entries of the same level that certainly border ``entry``."""
        if entry.kind not in _BORDERED:
            return Neighbours((), complete=False)
        peers = [other for other in self.entries.linked(entry) if other.kind is entry.kind]
        sure = [other for other in peers if self.label(entry, other) == rcc.EC]
        complete = Trait.COMPLETE in entry.traits and len(sure) == len(peers)
        if entry.kind is Kind.STATE:
            # A bordering country that is linked without any of its states has divisions of unknown shape.
            countries = {other.country for other in self.entries.linked(entry) if other.kind is Kind.COUNTRY}
            complete &= countries <= {other.country for other in peers}
        return Neighbours(tuple(sorted(sure, key=lambda other: other.name)), complete)

    def facts_of(self, entry: Entry) -> list[Fact]:
        """The facts that lead up from ``entry``: to each ancestor, and to what it sprawls across."""
        setting = entry.setting
        likely = self.entries.lineage(entry)
        crossed = []
        if setting.fit is Fit.STRADDLES:
            crossed = [each for code in sorted(setting.reach) if (each := self.entries.continent(code))]
        elif (continent := self.entries.continent(setting.continent)) and continent != entry:
            likely.append(continent)
        if entry.kind.sprawls and not setting.lineage:
            links = self.entries.links(entry.number)
            countries = (other for other in self.entries.linked(entry) if other.kind is Kind.COUNTRY)
            crossed += (other for other in countries if rcc.entails(links[other.number], rcc.SHARES_PART))
        related = ((other, self.label(entry, other)) for other in (*likely, *crossed))
        return [
            Fact(entry, other, relation, probable=other in likely and not rcc.entails(relation, rcc.PART))
            for other, relation in related
        ]

    def facts(self, entries: Iterable[Entry]) -> list[Fact]:
        """The upward facts of ``entries`` and all above them, and the links among all these."""
        facts: dict[tuple[str, str], Fact] = {}
        present: dict[int, Entry] = {}
        pending = list(entries)
        while pending:
            entry = pending.pop()
            if entry.number not in present:
                present[entry.number] = entry
                for fact in self.facts_of(entry):
                    facts[entry.gazref, fact.object.gazref] = fact
                    pending.append(fact.object)
        for entry in present.values():
            for number in self.entries.links(entry.number).keys() & present.keys():
                for fact in self._link_facts(entry, present[number]):
                    facts.setdefault((fact.subject.gazref, fact.object.gazref), fact)
        return [facts[pair] for pair in sorted(facts)]

    def _link_facts(self, entry: Entry, other: Entry) -> Iterator[Fact]:
        relation = self.label(entry, other)
        if relation == rcc.EC:
            yield (
                Fact(entry, other, relation) if entry.gazref < other.gazref else Fact(other, entry, relation)
            )
        elif rcc.entails(RCC8.converse(relation), rcc.PART):
            yield Fact(other, entry, RCC8.converse(relation))
        elif rcc.entails(relation, rcc.SHARES_PART):
            yield Fact(entry, other, relation)

    def _overlap(self, a: Entry, b: Entry) -> int:
        """``label`` if that has the two share a part, and else perhaps a weaker one."""
        may_be_linked = a.kind in DIVISIONS and b.kind in DIVISIONS
        return self.label(a, b) if may_be_linked or a == b else self._both_ways(a, b)

    def _both_ways(self, a: Entry, b: Entry) -> int:
        return self._one_way(a, b) & RCC8.converse(self._one_way(b, a))

    def _one_way(self, a: Entry, b: Entry) -> int:
        """What the place of ``a`` in the hierarchy says of ``b``."""
        if b.kind is Kind.CONTINENT:
            return _to_continent(a, b)
        is_ancestor = b.number in a.setting.lineage
        if is_ancestor and b in self.entries.containers(a):
            return _part(a, b)
        if is_ancestor and Trait.SHARES_PARENT in a.traits:
            parent = self.entries.lineage(a)[0]
            if b == parent or b in self.entries.containers(parent):
                return rcc.SHARES_PART
        if b.kind not in DIVISIONS and a.kind is not Kind.CONTINENT and self.entries.links(b.number):
            return self._through_links([a, *self.entries.containers(a)], b)
        return rcc.ANY

    def _through_links(self, chain: list[Entry], area: Entry) -> int:
        """Relate ``chain[0]`` to a region or feature, by the innermost of its containers that is linked."""
        entry, links = chain[0], self.entries.links(area.number)
        if entry.number in links:
            return RCC8.converse(links[entry.number])
        county = self._county_of_town(entry)
        if county and county.number in links:
            if rcc.entails(links[county.number], rcc.HAS_PART):
                return _part(entry, area)
            return rcc.NOT_NESTED if rcc.entails(links[county.number], rcc.DISCRETE) else rcc.ANY
        for container in chain:
            if container.number in links:
                relation = RCC8.converse(links[container.number])
                if rcc.entails(relation, rcc.PART):
                    return _part(entry, area)
                return rcc.DISCRETE if rcc.entails(relation, rcc.DISCRETE) else rcc.ANY
            if container.kind is Kind.STATE and Trait.DRAWN in container.traits & area.traits:
                return rcc.DISCRETE
        if Trait.COMPLETE not in area.traits or not any(each.kind is Kind.COUNTRY for each in chain):
            return rcc.ANY
        linked = (other for other in self.entries.linked(area) if other.kind is Kind.COUNTRY)
        return (
            rcc.ANY
            if any(_may_hold(other, entry) or _may_hold(entry, other) for other in linked)
            else rcc.DISCRETE
        )

    def _county_of_town(self, entry: Entry) -> Entry | None:
        """The county with which a town certainly shares a part."""
        if entry.kind not in SETTLEMENTS or Trait.SHARES_PARENT not in entry.traits:
            return None
        return next((each for each in self.entries.lineage(entry) if each.kind is Kind.COUNTY), None)

    def _in_another_county(self, town: Entry, county: Entry) -> bool:
        """Whether a town that is too small to spread over counties is filed under a discrete one."""
        if county.kind is not Kind.COUNTY or town.country not in _LASTING_COUNTIES:
            return False
        own = self._county_of_town(town) if town.population < LARGE_CITY else None
        return own is not None and not self._reaches_into(own, county) and own != county

    def _reaches_into(self, guest: Entry, host: Entry) -> bool:
        """Whether places in one division are also said to be in another, to which they once belonged."""
        return bool(self.entries.links(guest.number).get(host.number, 0) & rcc.PROPER_PART)

    def _through_divisions(self, a: Entry, b: Entry) -> int:
        """Places in different divisions of one level are discrete, and apart unless those could border."""
        for inner, outer, label in ((a, b, rcc.NOT_AROUND), (b, a, RCC8.converse(rcc.NOT_AROUND))):
            if _may_hold(outer, inner):
                return label
        for inner, outer in ((a, b), (b, a)):
            if inner.contested and outer.country in inner.setting.claimants:
                return rcc.ANY
            if _enclave(inner, outer):
                return rcc.ANY
        units_a, units_b = self._divisions(a), self._divisions(b)
        known = rcc.ANY
        for unit_a in units_a:
            for unit_b in units_b:
                if _rivals(unit_a, unit_b, units_a, units_b):
                    known &= self._through_units(a, unit_a, b, unit_b)
        if known == rcc.ANY and not {a.country, *a.setting.claimants} & {b.country, *b.setting.claimants}:
            held = all(units or each.contested for each, units in ((a, units_a), (b, units_b)))
            return rcc.DISCRETE if held and set(units_a).isdisjoint(units_b) else rcc.ANY
        return known or rcc.DISCRETE

    def _through_units(self, a: Entry, unit_a: Entry, b: Entry, unit_b: Entry) -> int:
        """What two rival divisions say of two places, each of which is one of them or lies in it."""
        border = self._border(unit_a, unit_b)
        if (unit_a, unit_b) == (a, b) or border == rcc.DC:
            return border
        if b == unit_b and self._reaches_into(unit_a, b):
            return rcc.NOT_AROUND
        if a == unit_a and self._reaches_into(unit_b, a):
            return RCC8.converse(rcc.NOT_AROUND)
        return rcc.DISCRETE

    def _divisions(self, entry: Entry) -> list[Entry]:
        return [each for each in (entry, *self.entries.containers(entry)) if each.kind in DIVISIONS]

    def _border(self, a: Entry, b: Entry) -> int:
        """The relation of two rival divisions."""
        if b.number in (links := self.entries.links(a.number)):
            return links[b.number]
        if a.number in (links := self.entries.links(b.number)):
            return RCC8.converse(links[a.number])
        return rcc.DC if a.traits & _LINKED and b.traits & _LINKED else rcc.DISCRETE

    def _far_apart(self, a: Entry, b: Entry) -> bool:
        if a.point is None or b.point is None or self._may_cover(a, b) or self._may_cover(b, a):
            return False
        return rough_km(a.point, b.point) > _greatest_reach_km(a) + _greatest_reach_km(b)

    def _may_cover(self, outer: Entry, inner: Entry) -> bool:
        """Whether ``outer`` may hold ``inner`` at any distance: as its ancestor, claimant, or the city
        whose name a whole division bears (Chongqing)."""
        if outer.number in inner.setting.lineage or _may_hold(outer, inner):
            return True
        wide = outer.kind in SETTLEMENTS and outer.country in _CITIES_AS_DIVISIONS
        return wide and any(
            each.number in (inner.number, *inner.setting.lineage)
            and fold(each.name).startswith(fold(outer.name))
            for each in self.entries.lineage(outer)
        )


def _to_continent(entry: Entry, continent: Entry) -> int:
    setting = entry.setting
    if entry.kind is Kind.CONTINENT:
        # France is in Europe and may be said to hold Cayenne, so continents cannot be called discrete.
        return rcc.NOT_NESTED
    if continent.continent not in setting.reach:
        return rcc.DISCRETE
    if setting.fit is Fit.STRADDLES:
        return rcc.PO
    if setting.fit is Fit.INSIDE and setting.continent == continent.continent:
        return _part(entry, continent)
    if entry.kind is Kind.COUNTRY and setting.fit is Fit.INSIDE and not setting.claimants:
        return rcc.NOT_NESTED
    return rcc.NOT_AROUND if entry.country else rcc.ANY


def _part(inner: Entry, outer: Entry) -> int:
    """Containment, which admits equality (Singapore) unless the sizes rule it out."""
    if inner.kind in _BORDERED:
        smaller = inner.radius_km < 0.7 * outer.radius_km or 0 < inner.population < 0.7 * outer.population
    else:
        smaller = 3 * inner.radius_km + 30 < outer.radius_km
    return rcc.PROPER_PART if smaller and outer.continent != "AN" else rcc.PART


def _may_hold(country: Entry, entry: Entry) -> bool:
    """Whether ``country`` is the sovereign of ``entry``, or claims it."""
    return country.kind is Kind.COUNTRY and country.country in entry.setting.claimants


def _enclave(inner: Entry, outer: Entry) -> bool:
    """Whether a town could be said to hold a foreign place, as Rome does the Vatican."""
    return (
        inner.country == "VA"
        and outer.country == "IT"
        and outer.kind in SETTLEMENTS
        and inner.point is not None
        and outer.point is not None
        and rough_km(inner.point, outer.point) < outer.radius_km
    )


def _rivals(a: Entry, b: Entry, around_a: list[Entry], around_b: list[Entry]) -> bool:
    """Whether two divisions, each among the containers of a place, are discrete unless linked otherwise."""
    if a in around_b or b in around_a or _may_hold(a, b) or _may_hold(b, a):
        return False
    return a.kind is b.kind or a.country != b.country


def _greatest_reach_km(entry: Entry) -> float:
    """A bound on how far a place reaches. Sources place and size it only roughly, so the bound is wide."""
    if entry.kind in SETTLEMENTS:
        return 2 * entry.radius_km + (5 if entry.geonameid else 15)
    if entry.kind is Kind.STATE and Trait.DRAWN in entry.traits:
        return 1.1 * entry.radius_km + 50
    if entry.kind is Kind.FACILITY:
        return 2 * entry.radius_km + 5
    if entry.kind in _UNBOUNDED or (entry.kind is Kind.REGION and Trait.COMPLETE in entry.traits):
        return math.inf
    return 2 * entry.radius_km + _MARGINS_KM.get(entry.kind, 60)
