"""What a gazetteer holds: entries, the names that reach them, and facts between them."""

import math
from dataclasses import dataclass, field
from enum import IntFlag, StrEnum, auto

from spatialkg.gazetteer.keys import geonameid_of, iri_of
from spatialkg.geometry.geodesy import rough_km
from spatialkg.values import value

__all__ = [
    "CONTINENTS",
    "DIVISIONS",
    "LARGE_CITY",
    "SETTLEMENTS",
    "Entry",
    "Fact",
    "Fit",
    "Kind",
    "Match",
    "NameKind",
    "Neighbours",
    "Setting",
    "Trait",
    "town_radius_km",
]

CONTINENTS = {
    "AF": 6255146,
    "AI": 6255147,
    "EU": 6255148,
    "NA": 6255149,
    "SA": 6255150,
    "AU": 6255151,
    "AN": 6255152,
}
"""SpatialML's continent codes (AI is Asia, AU Oceania), with their GeoNames ids."""


class Kind(StrEnum):
    """What an entry is. Layers store a kind by its position here."""

    CONTINENT = auto()
    REGION = auto()
    COUNTRY = auto()
    FORMER_COUNTRY = auto()
    STATE = auto()
    """A first-level division, whatever its country calls it."""
    COUNTY = auto()
    """A second-level division."""
    DISTRICT = auto()
    """A lower division, or one of unknown level."""
    CAPITAL = auto()
    SEAT = auto()
    """The seat of a first-level division."""
    TOWN = auto()
    NEIGHBOURHOOD = auto()
    ISLAND = auto()
    SEA = auto()
    LAKE = auto()
    RIVER = auto()
    MOUNTAIN = auto()
    RANGE = auto()
    TERRAIN = auto()
    PARK = auto()
    FACILITY = auto()
    ROAD = auto()

    @property
    def label(self) -> str:
        """Its name in outputs. In many countries a "district" is of the second level, so none is called that.

        >>> Kind.DISTRICT.label, Kind.COUNTY.label
        ('subdivision', 'county')
        """
        return "subdivision" if self is Kind.DISTRICT else self.value

    @property
    def sprawls(self) -> bool:
        """Whether one of these, said to be "in" a place, need only share a part with it."""
        return self in _SPRAWLING


SETTLEMENTS = frozenset({Kind.CAPITAL, Kind.SEAT, Kind.TOWN, Kind.NEIGHBOURHOOD})
DIVISIONS = (Kind.COUNTRY, Kind.STATE, Kind.COUNTY)
"""The levels at which entries are discrete from each other, outermost first."""

LARGE_CITY = 100_000
"""The population from which the snapshot lists every town of the world."""

_SPRAWLING = frozenset(
    {Kind.SEA, Kind.LAKE, Kind.RIVER, Kind.MOUNTAIN, Kind.RANGE, Kind.TERRAIN, Kind.PARK, Kind.ROAD}
)
_SPATIALML_TYPES = {
    Kind.CONTINENT: "CONTINENT",
    Kind.CAPITAL: "PPLC",
    Kind.SEAT: "PPLA",
    Kind.MOUNTAIN: "MTN",
    Kind.RANGE: "MTS",
    Kind.FACILITY: "FAC",
    Kind.ROAD: "ROAD",
    **dict.fromkeys((Kind.COUNTRY, Kind.FORMER_COUNTRY), "COUNTRY"),
    **dict.fromkeys((Kind.STATE, Kind.COUNTY, Kind.DISTRICT), "CIVIL"),
    **dict.fromkeys((Kind.TOWN, Kind.NEIGHBOURHOOD), "PPL"),
    **dict.fromkeys((Kind.SEA, Kind.LAKE, Kind.RIVER), "WATER"),
    **dict.fromkeys((Kind.REGION, Kind.ISLAND, Kind.TERRAIN, Kind.PARK), "RGN"),
}


class NameKind(StrEnum):
    """How a name relates to its entry, the closest first. Layers store it by its position here."""

    PRIMARY = auto()
    DEMONYM = auto()
    ABBREVIATION = auto()
    SHORT = auto()
    """The name without its generic word: "Laurel" for Laurel County."""
    ALTERNATE = auto()
    CODE = auto()
    """A postal, ISO or airport code, which matches only in capitals."""


class Trait(IntFlag):
    """What is known of an entry besides its fields."""

    SHARES_PARENT = auto()
    """It certainly shares a part with its parent, which may not contain it."""
    COMPLETE = auto()
    """Its links name every country (for a state, every state too) that it could touch."""
    APPROXIMATE = auto()
    """Its point is only that of a place that holds it, and its radius is that place's."""
    NOTABLE = auto()
    """A general dictionary lists it."""
    DRAWN = auto()
    """It is a state or feature with a sound outline, so its links name all such states that it may touch."""
    ISLAND = auto()
    """It is a division that lies wholly on islands, and has no land border."""
    MAINLAND = auto()
    """It is a division that lies mostly on a continent's mainland."""


class Fit(StrEnum):
    """How a place lies in its continent."""

    INSIDE = auto()
    STRADDLES = auto()
    UNSURE = auto()


@value
class Setting:
    """Where an entry lies, mostly as inherited from its parent."""

    country: str | None = None
    state: str | None = None
    county: str | None = None
    continent: str | None = None
    fit: Fit = Fit.UNSURE
    reach: frozenset[str] = frozenset(CONTINENTS)
    """Every continent with which it could share a part."""
    claimants: frozenset[str] = frozenset()
    """The other countries that could be said to hold it: its sovereign, or rival claimants."""
    contested: bool = False
    lineage: tuple[int, ...] = ()
    """The stored keys of its parent, its parent's parent and so on, in the source's view."""


@value
class Entry:
    """A place in the gazetteer. Two entries are equal when their keys are."""

    gazref: str
    name: str = field(compare=False)
    kind: Kind = field(compare=False)
    lat: float | None = field(compare=False)
    lon: float | None = field(compare=False)
    population: int = field(compare=False, repr=False)
    prominence: float = field(compare=False, repr=False)
    """About log10 of the population of a town that is as well known."""
    radius_km: float = field(compare=False, repr=False)
    """Roughly how far the place reaches from its point."""
    number: int = field(compare=False, repr=False)
    """The stored form of ``gazref``."""
    container: int | None = field(compare=False, repr=False)
    """The stored key of the innermost ancestor that certainly contains it."""
    traits: Trait = field(compare=False, repr=False)
    setting: Setting = field(compare=False, repr=False)

    def __hash__(self) -> int:
        return hash(self.gazref)

    @property
    def geonameid(self) -> int | None:
        """Its GeoNames id, if it has one."""
        return geonameid_of(self.number)

    @property
    def iri(self) -> str:
        """Its stable IRI."""
        return iri_of(self.gazref)

    @property
    def point(self) -> tuple[float, float] | None:
        """Its latitude and longitude, if known."""
        return None if self.lat is None or self.lon is None else (self.lat, self.lon)

    def gap_km(self, other: "Entry") -> float | None:
        """The distance between the two places' circles, negative if they overlap; None without a point."""
        if not (self.point and other.point):
            return None
        return rough_km(self.point, other.point) - self.radius_km - other.radius_km

    @property
    def type(self) -> str:
        """SpatialML's PLACE type."""
        return _SPATIALML_TYPES[self.kind]

    @property
    def ctv(self) -> str | None:
        """SpatialML's CITY, TOWN or VILLAGE, by population."""
        if self.kind not in SETTLEMENTS or self.kind is Kind.NEIGHBOURHOOD or not self.population:
            return None
        return "CITY" if self.population >= 50_000 else "TOWN" if self.population >= 2_500 else "VILLAGE"

    @property
    def country(self) -> str | None:
        """The ISO 3166-1 alpha-2 code of its country, in the source's view."""
        return self.setting.country

    @property
    def state(self) -> str | None:
        """Its first-level division: the letters of the ISO 3166-2 code ("TX"), or else the name."""
        return self.setting.state

    @property
    def county(self) -> str | None:
        """The name of its second-level division."""
        return self.setting.county

    @property
    def continent(self) -> str | None:
        """SpatialML's code of its continent."""
        return self.setting.continent

    @property
    def contested(self) -> bool:
        """Whether ``country`` is only the source's view."""
        return self.setting.contested


_NAME_DISCOUNTS = {NameKind.SHORT: 0.5, NameKind.ALTERNATE: 1.0, NameKind.CODE: 1.5}
_COUNTRY_CODE_PROMINENCE = 4.5
"""Prose seldom names a country by its code: "CA" is California before it is Canada."""


@value
class Match:
    """An entry that bears a name."""

    entry: Entry
    kind: NameKind

    @property
    def prominence(self) -> float:
        """How well the entry is known by this name."""
        if self.kind not in _NAME_DISCOUNTS:
            return self.entry.prominence
        if self.kind is NameKind.CODE and self.entry.kind is Kind.COUNTRY:
            return _COUNTRY_CODE_PROMINENCE
        prominence = self.entry.prominence - _NAME_DISCOUNTS[self.kind]
        # Great cities have many old names: Amman is no rival to Philadelphia.
        return min(prominence, 5 + prominence / 10) if self.kind is NameKind.ALTERNATE else prominence


@dataclass(frozen=True, slots=True)
class Neighbours:
    """The entries of one level that border an entry. If ``complete``, no other does."""

    entries: tuple[Entry, ...]
    complete: bool


@dataclass(frozen=True, slots=True)
class Fact:
    """A true relation between two entries: one of the RCC8 base relations of the mask ``relations`` holds."""

    subject: Entry
    object: Entry
    relations: int
    probable: bool = False
    """Containment is not certain, but roll-ups should count the subject in the object as probable."""


def town_radius_km(population: int) -> float:
    """The reach of a settlement: 2 km for 15,000 people, 25 km for nine million."""
    return 1 + 0.008 * math.sqrt(population)
