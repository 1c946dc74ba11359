"""Which places two names mean, when one is said to be in the other. Force no grounding; dodge no conflict.

Texts, tables and typed claims all ask here.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum, auto

from spatialkg.files.data import read_toml
from spatialkg.gazetteer.entry import DIVISIONS, SETTLEMENTS, Entry, Kind, Trait
from spatialkg.gazetteer.lookup import Gazetteer
from spatialkg.gazetteer.namesakes import FAMOUS, HAMLET, LISTED, NOTED, TOWN, WELL_KNOWN, Namesake, Namesakes
from spatialkg.gazetteer.spelling import beheadings, fold
from spatialkg.geometry.geodesy import rough_km
from spatialkg.reason import rcc

__all__ = ["Nesting", "Pair", "Standing", "as_container_of", "lies_in", "may_lie_in", "nest"]

Pair = tuple[Entry, Entry]

_REUSING_NAMES = frozenset(read_toml(__package__, "namesakes.toml")["countries"]["reusing_names"])
_CITY = 5.5
_VAST = (Kind.CONTINENT, Kind.REGION)
_STREET_KM, _COMMUTE_KM = 5, 200
_AROUND_A_TOWN = frozenset(read_toml(__package__, "spelling.toml")["surroundings"]["words"])
_FEW, _SEVERAL = 3, 7
_LEAST_RARITY = {
    **dict.fromkeys((Kind.STATE, Kind.REGION, Kind.ISLAND, Kind.TERRAIN, Kind.RANGE), WELL_KNOWN),
    **dict.fromkeys((Kind.COUNTY, Kind.DISTRICT), FAMOUS),
    **dict.fromkeys((*SETTLEMENTS, Kind.FACILITY, Kind.ROAD, Kind.PARK), _CITY),
}
"""For containers smaller than a country: the prominence, shared among its namesakes, that a place needs."""


class Standing(StrEnum):
    """How "A is in B", or "A is 5 km from B", stands with the gazetteer."""

    CONFIRMED = auto()
    """A place that the writer could well mean lies there."""
    OBSCURE = auto()
    """Only an obscure namesake of a well-known place lies there, so the writer may have erred."""
    OPEN = auto()
    """The gazetteer cannot tell."""
    CONFLICT = auto()
    """The names mean listed places, and these are apart."""
    NEW_PART = auto()
    """The inner name is that of a place that the gazetteer lacks."""
    NEW_WHOLE = auto()
    """The outer name is that of a place that the gazetteer lacks, or is misspelt."""


@dataclass(frozen=True, slots=True)
class Nesting:
    """The readings of "A is in B" that have the same standing, the likeliest first."""

    standing: Standing
    pairs: tuple[Pair, ...] = ()

    @property
    def inside(self) -> bool:
        """Whether the gazetteer has the first of each pair in the second."""
        return self.standing in (Standing.CONFIRMED, Standing.OBSCURE)


def nest(gazetteer: Gazetteer, inner: Namesakes, outer: Namesakes) -> Nesting:
    """The readings of "``inner`` is in ``outer``".

    >>> gazetteer = Gazetteer()
    >>> [nest(gazetteer, *map(gazetteer.namesakes, names)).standing.value for names in
    ...  [("Paris", "Texas"), ("Mexico", "United States"), ("Smithville", "Nevada")]]
    ['confirmed', 'conflict', 'new_part']
    """
    outer = as_container_of(inner, outer)
    if not (inner and outer):
        return Nesting(Standing.NEW_WHOLE if inner else Standing.NEW_PART)
    parts, wholes = inner.likely, outer.likely
    pairs = [(a, b) for a, b in _pairs(inner, outer) if a != b]
    inside = [(a, b) for a, b in pairs if lies_in(gazetteer, a.entry, b.entry)]
    if meant := [(a, b) for a, b in inside if a in parts or _could_be_meant(a, b.entry, inner)]:
        return _nesting(Standing.CONFIRMED, [pair for pair in meant if pair[1] in wholes] or meant)
    if obscure := [(a, b) for a, b in inside if not _is_negligible(a, b.entry, inner)]:
        return _nesting(Standing.OBSCURE, obscure)
    likely = [(a, b) for a in parts for b in wholes]
    lesser = ((a, b) for a, b in pairs if b in wholes and a.called and _could_be_meant(a, b.entry, inner))
    tried = dict.fromkeys([*likely, *lesser])
    if undecided := [(a, b) for a, b in tried if may_lie_in(gazetteer, a.entry, b.entry)]:
        return _nesting(Standing.OPEN, undecided)
    chief = ((a, b) for a, b in likely if b == wholes[0] or b.entry.kind in LISTED)
    misplaced = [(a, b) for a, b in chief if _is_unmistakable(gazetteer, inner, a, b.entry)]
    misplaced = misplaced or [
        (a, b)
        for a, b in pairs
        if b in wholes and _is_near_miss(gazetteer, inner, a, b.entry, sole=len(wholes) == 1)
    ]
    # Two errors at once, of kind and of place, are a namesake: "Salta is a hamlet in Cumbria".
    misplaced = [(a, b) for a, b in misplaced if inner.fits(a) or b.entry.kind is Kind.CONTINENT]
    misplaced = [(a, b) for a, b in misplaced if not _is_wider_than_the_town(inner, a.entry, b.entry)]
    if not misplaced:
        return Nesting(Standing.NEW_PART)
    misplaced = [(a, _in_the_same_state(outer, a.entry) or b) for a, b in misplaced]
    listed = outer.plain and not any(_is_wider_than_the_town(outer, b.entry, a.entry) for a, b in misplaced)
    return _nesting(Standing.CONFLICT, misplaced) if listed else Nesting(Standing.NEW_WHOLE)


def as_container_of(inner: Namesakes, outer: Namesakes) -> Namesakes:
    """``outer`` without the towns for which it may stand, if it is named after ``inner``.

    "Cherry Hill Township" is listed as a town, but "Paris is in Paris Township" speaks of two places.
    """
    eponyms = (rest for rest, kinds in beheadings(outer.name.partition(",")[0]) if Kind.DISTRICT in kinds)
    if fold(inner.name) not in map(fold, eponyms):
        return outer
    return replace(outer, ranked=tuple(each for each in outer.ranked if each.entry.kind not in SETTLEMENTS))


def lies_in(gazetteer: Gazetteer, inner: Entry, outer: Entry) -> bool:
    """Whether the gazetteer has all or some of ``inner`` in ``outer``, which it does not just surround."""
    if outer.number in inner.setting.lineage:
        return True
    if inner.number in outer.setting.lineage or not gazetteer.shares_part(inner, outer):
        return False
    return not rcc.entails(gazetteer.label(inner, outer), rcc.HAS_PART)


def may_lie_in(gazetteer: Gazetteer, inner: Entry, outer: Entry) -> bool:
    """Whether the gazetteer leaves it possible that ``inner`` is in ``outer``, as people use the word."""
    return bool(gazetteer.label(inner, outer) & (rcc.SHARES_PART if inner.kind.sprawls else rcc.PART))


def _nesting(standing: Standing, pairs: list[tuple[Namesake, Namesake]]) -> Nesting:
    ranked = sorted(pairs, key=lambda pair: -pair[0].prominence - pair[1].prominence)
    return Nesting(standing, tuple((a.entry, b.entry) for a, b in ranked))


def _pairs(inner: Namesakes, outer: Namesakes) -> Iterator[tuple[Namesake, Namesake]]:
    """The pairings worth testing. A lesser container counts only for a place that it lists as its own."""
    parts, wholes = inner.likely, outer.likely
    yield from ((a, b) for b in wholes for a in inner.ranked)
    territory = outer.ranked[0].entry.kind in LISTED
    lesser = {
        b.entry.number: b
        for b in outer.ranked
        if b not in wholes and (not territory or (b.called and b.entry.kind in LISTED))
    }
    for a in inner.ranked if lesser else ():
        if a in parts or not (inner.well_known and outer.well_known):
            yield from ((a, lesser[key]) for key in a.entry.setting.lineage if key in lesser)


def _could_be_meant(place: Namesake, container: Entry, name: Namesakes) -> bool:
    """Whether a writer who names the container would expect ``place`` to be understood."""
    if place.called and name.fits(place) and not name.fits(name.ranked[0]):
        return True  # "Mexico is a town in the United States."
    if not name.well_known:
        return place.called or not name.ranked[0].called or place.entry.kind in DIVISIONS
    if _is_negligible(place, container, name) or container.kind in _VAST:
        return False
    if not place.called:  # "Santiago" is what people call Santiago de los Caballeros.
        return place.entry.prominence >= _CITY and place.entry.kind not in DIVISIONS
    return place.prominence >= (NOTED if container.kind is Kind.COUNTRY else HAMLET)


def _is_negligible(place: Namesake, container: Entry, name: Namesakes) -> bool:
    """Whether no writer of a well-known name means ``place``, even in naming its container."""
    first = name.ranked[0].entry
    if not name.well_known or place in name.likely:
        return False
    wide = container.kind in (Kind.COUNTRY, *_VAST)
    if first.kind is Kind.COUNTRY and wide and place.prominence < _CITY:
        return not (place.called and place.entry.kind is Kind.STATE)  # Missouri has a Mexico.
    least = WELL_KNOWN if name.dominant and name.ranked[0].prominence >= _CITY else NOTED
    if not place.called and (first.kind in DIVISIONS or place.entry.prominence < least):
        return True
    # A whole country holds a hamlet of almost any name.
    return wide and place.prominence < HAMLET and name.ranked[0].prominence >= _CITY


def _in_the_same_state(name: Namesakes, place: Entry) -> Namesake | None:
    """Of the counties that bear a county's name, the one in the state of ``place``."""
    if name.ranked[0].entry.kind is not Kind.COUNTY or place.state is None:
        return None
    counties = (each for each in name.ranked if each.entry.kind is Kind.COUNTY)
    return next(
        (each for each in counties if (each.entry.country, each.entry.state) == (place.country, place.state)),
        None,
    )


def _is_wider_than_the_town(name: Namesakes, town: Entry, other: Entry) -> bool:
    """Whether a township or a metropolitan area, for which only a ``town`` is listed, may reach ``other``."""
    wider = town.kind in SETTLEMENTS and not _AROUND_A_TOWN.isdisjoint(name.name.lower().split())
    return wider and (town.gap_km(other) or 0) < _COMMUTE_KM


def _is_unmistakable(gazetteer: Gazetteer, name: Namesakes, place: Namesake, container: Entry) -> bool:
    """Whether the name means ``place`` however far away ``container``, which lists no namesake, may be."""
    entry = place.entry
    # A city has unlisted quarters, whichever namesake the rest of the sentence has left.
    quarter = container.kind in SETTLEMENTS and place.prominence < WELL_KNOWN
    pinned = name.settled and place.called and name.frequency == 1 and not quarter
    inverted = name.plain and lies_in(gazetteer, container, entry)
    if pinned or inverted:
        return True
    if entry.kind in (Kind.ROAD, Kind.PARK) and entry.radius_km <= _STREET_KM:
        return container.kind in _VAST and place.prominence >= WELL_KNOWN  # Many a city has an Oxford Street.
    if not (name.plain and place.called):
        # An old name over a border is history: "born in Breslau, Germany".
        abroad = container.kind not in _LEAST_RARITY and not _is_over_the_border(gazetteer, entry, container)
        at_home = container.kind is Kind.STATE and container.country == entry.country
        return name.dominant == entry and (abroad or at_home)
    if container.kind in (Kind.COUNTY, Kind.DISTRICT) and _is_much_borrowed(entry, container):
        return False
    if container.kind in _LEAST_RARITY and container.country != entry.country and _recurs_abroad(name, entry):
        return False
    if entry.kind is Kind.COUNTY and container.kind in SETTLEMENTS and len(name.ranked) > 1:
        return False  # "The Richland County portion of Plymouth" is about lesser namesakes of both.
    if entry.kind in LISTED:
        return place == name.ranked[0] or container.kind is not Kind.STATE
    if entry.kind is Kind.COUNTY and entry.kind in name.kinds and container.country == entry.country:
        return gazetteer.lists_all(Kind.COUNTY, container) or len(name.ranked) == 1 or name.well_known
    return _is_rare_enough(name, place, container)


def _is_rare_enough(name: Namesakes, place: Namesake, container: Entry) -> bool:
    """The more places bear a name, and the smaller the container, the likelier an unlisted one is."""
    entry, rarity = place.entry, name.rarity(place)
    if entry.kind not in SETTLEMENTS and name.frequency == 1:
        return rarity >= TOWN
    overseas = container.kind is not Kind.CONTINENT and entry.continent != container.continent
    settled_by_emigrants = container.kind is Kind.STATE and container.country in _REUSING_NAMES
    if overseas and (name.frequency > _FEW or settled_by_emigrants) and place.prominence < FAMOUS:
        return False
    if container.kind in _LEAST_RARITY:
        return rarity >= _LEAST_RARITY[container.kind]
    nearby = container.kind is Kind.COUNTRY and entry.continent == container.continent
    known = name.well_known or Trait.NOTABLE in entry.traits or nearby
    return name.dominant == entry or (known and rarity >= TOWN)


def _recurs_abroad(name: Namesakes, place: Entry) -> bool:
    """Whether it is a university, which may have a branch, or a state that is called a mere district."""
    if place.kind is Kind.FACILITY:
        return Trait.APPROXIMATE in place.traits
    return place.kind is Kind.STATE and name.name.lower().endswith(" district") and name.name != place.name


def _is_much_borrowed(place: Entry, county: Entry) -> bool:
    """Whether a hamlet of ``county`` may well be named after ``place``, as after a country or a far city."""
    foreign = place.country != county.country
    return county.country in _REUSING_NAMES and (foreign or place.kind in LISTED)


def _is_near_miss(
    gazetteer: Gazetteer, name: Namesakes, place: Namesake, container: Entry, *, sole: bool
) -> bool:
    """Whether ``place`` lies near ``container``, as it would seldom do by chance.

    ``sole`` tells that the container has no namesake in question, each of which would be another chance.
    """
    if container.kind is Kind.COUNTRY:
        understood = place.called and (place in name.likely or not name.well_known)
    else:
        understood = place.called or len(name.ranked) == 1
    if not understood:
        return False
    entry, rare = place.entry, name.frequency <= _FEW
    if container.kind is Kind.COUNTY:
        sizeable = place.prominence >= HAMLET
        telling = rare or (
            sizeable and (name.frequency <= _SEVERAL or (sole and _is_beside(entry, container)))
        )
    else:
        telling = rare or place.prominence >= NOTED
    if telling and _is_over_the_border(gazetteer, entry, container):
        return True
    same_country = container.kind in DIVISIONS and container.country == entry.country
    return same_country and _is_unique_at_home(name, place)


def _is_unique_at_home(name: Namesakes, place: Namesake) -> bool:
    """Whether its whole country knows ``place``, and no other, by the name."""
    country = place.entry.country
    if country in _REUSING_NAMES or not place.called or place.prominence < NOTED:
        return False
    at_home = (each.entry for each in name.ranked if each.called and each.entry.country == country)
    return sum(each.kind not in DIVISIONS for each in at_home) == 1


def _is_beside(place: Entry, county: Entry) -> bool:
    """Whether ``place`` is no farther off than the far side of a neighbouring county would be."""
    return (
        place.point is not None
        and county.point is not None
        and rough_km(place.point, county.point) < 3 * county.radius_km
    )


def _is_over_the_border(gazetteer: Gazetteer, place: Entry, division: Entry) -> bool:
    """Whether ``place`` is in a peer of ``division`` that borders it or, for all that is known, may."""
    peers = (each for each in (place, *gazetteer.ancestors(place)) if each.kind is division.kind)
    if division.kind not in DIVISIONS or (peer := next(peers, None)) is None:
        return False
    label = gazetteer.label(peer, division)
    return label == rcc.EC or (bool(label & rcc.EC) and peer.setting.lineage == division.setting.lineage)
