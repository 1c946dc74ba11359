"""What a name means when nothing is said about it. ``nesting`` says how a container changes that.

Prominence is about the logarithm of a population, so a gap of 1 is a factor of ten.
"""

import math
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from operator import attrgetter

from spatialkg.files.data import read_toml
from spatialkg.gazetteer.entry import DIVISIONS, SETTLEMENTS, Entry, Kind, Match, NameKind
from spatialkg.gazetteer.spelling import are_alike, beheadings, fold
from spatialkg.geometry.geodesy import rough_km
from spatialkg.values import value

__all__ = [
    "COMPARABLE",
    "FAMOUS",
    "HAMLET",
    "LISTED",
    "NOTED",
    "TOWN",
    "WELL_KNOWN",
    "Descriptor",
    "Namesake",
    "Namesakes",
    "coincide",
]

HAMLET = 3.0
"""The prominence below which only its neighbours know a place."""
NOTED = 3.6
"""From here on a place is known across its country."""
TOWN = 4.2
"""From here on the gazetteer has every settlement."""
WELL_KNOWN = 5.0
"""From here on a reader knows the name, and a writer need not say where it is."""
FAMOUS = 6.2
"""From here on a capitalised word is the place's name wherever it stands."""
COMPARABLE = 1.0
"""Namesakes whose prominence differs by less than this are rivals."""
LISTED = frozenset({Kind.CONTINENT, Kind.COUNTRY, Kind.STATE})
"""The kinds of which the gazetteer has every one."""

_OTHER_SENSES = read_toml(__package__, "namesakes.toml")["other_senses"]
_WIDE = LISTED | {Kind.REGION, Kind.ISLAND}
_TAKE_ARTICLE = frozenset({Kind.RIVER, Kind.LAKE, Kind.SEA, Kind.RANGE, Kind.TERRAIN})
_CALLED_FOR_SHORT = SETTLEMENTS | _TAKE_ARTICLE | {Kind.STATE}
_TOWNLIKE = SETTLEMENTS | {Kind.DISTRICT, Kind.COUNTY}
_TERRITORIES = frozenset({*DIVISIONS, Kind.DISTRICT, Kind.REGION, Kind.FORMER_COUNTRY, Kind.CONTINENT})
_INITIALS = (NameKind.CODE, NameKind.ABBREVIATION)
_SAME_PLACE_KM = 60
_SPREAD = 1.2
"""The prominence that a place loses for each tenfold of namesakes."""
_SHORT = 3
"""A name of so few letters is as if ten times more places bore it."""
_ALIKE = 0.9
_ALIAS_LAG = COMPARABLE + 0.1


@value
class Namesake:
    """A place that bears a name. Two are equal when their entries are."""

    entry: Entry
    prominence: float = field(compare=False)
    """How well it is known by this name."""
    called: bool = field(default=True, compare=False)
    """Whether that is its name, and no mere alias."""

    def __hash__(self) -> int:
        return hash(self.entry.gazref)


@dataclass(frozen=True, slots=True)
class Descriptor:
    """What a sentence says that a place is: "a hamlet", "an island"."""

    kinds: frozenset[Kind]
    small: bool = False

    def fits(self, entry: Entry) -> bool:
        """Whether a writer could say so of ``entry``, however loosely."""
        if self.kinds & SETTLEMENTS:
            county = entry.kind is Kind.COUNTY and "County" in entry.name
            return entry.kind in _TOWNLIKE and not (self.small and (county or entry.prominence >= WELL_KNOWN))
        if self.kinds & _TERRITORIES:
            return entry.kind in _TERRITORIES | SETTLEMENTS | {Kind.ISLAND}
        return entry.kind in self.kinds or (Kind.ISLAND in self.kinds and entry.kind is Kind.COUNTRY)


@dataclass(frozen=True)
class Namesakes:
    """The places that a name could mean, the likeliest first. Get one from ``Gazetteer.namesakes``.

    >>> from spatialkg.gazetteer import Gazetteer
    >>> [each.entry.kind.value for each in Gazetteer().namesakes("Georgia").likely]
    ['country', 'state']
    """

    name: str
    ranked: tuple[Namesake, ...] = ()
    kinds: frozenset[Kind] = frozenset()
    """What the writer says that the place is, in its name ("Campbell County") or beside it."""
    settled: bool = False
    """Whether it is known to mean one of ``ranked``, and no place that the gazetteer lacks."""
    features: tuple[Namesake, ...] = ()
    """Rivers and the like that it would mean only after "the": "Colorado" is the state."""
    description: Descriptor | None = None

    @classmethod
    def of(cls, name: str, lookup: Callable[[str], Sequence[Match]]) -> "Namesakes":
        """Rank the places of a name. ``lookup`` gives them with the best known first."""
        matches = lookup(name)
        if matches and matches[0].kind is not NameKind.DEMONYM:
            matches = [match for match in matches if match.kind is not NameKind.DEMONYM]
        heads = list(beheadings(name))
        if counties := {fold(rest) for rest, kinds in heads if Kind.COUNTY in kinds}:
            matches = [match for match in matches if not _is_of_another_rank(counties, match.entry)]
        key = fold(name)
        called = [_is_called(match, key) for match in matches]
        main = max((match.prominence for match, so in zip(matches, called, strict=True) if so), default=0)
        kinds = heads[0][1] if heads else frozenset[Kind]()
        # An alias yields to a well-known main name (Gold Coast was Ghana), or one in full ("Nevada County").
        ceiling = main - _ALIAS_LAG if main >= WELL_KNOWN or (main and kinds) else math.inf
        senses = (match.entry for other in _OTHER_SENSES.get(key, ()) for match in lookup(other)[:1])
        ranked = [Namesake(entry, main - COMPARABLE / 2) for entry in senses]
        for match, so_called in zip(matches, called, strict=True):
            prominence = match.prominence
            if match.kind in _INITIALS and match.entry.kind is Kind.STATE:
                prominence = match.entry.prominence  # "WA" means two states equally well.
            elif match.kind is NameKind.ALTERNATE:
                prominence = min(prominence, ceiling)
            elif not so_called and main >= NOTED and match.kind is NameKind.PRIMARY:
                prominence = min(prominence, main - _ALIAS_LAG)  # Lynn was once called Saugus.
            ranked.append(Namesake(match.entry, prominence, so_called))
        return cls(name, _by_prominence(ranked), kinds)._by_article()

    @classmethod
    def exactly(cls, name: str, entry: Entry) -> "Namesakes":
        """A name that the input has grounded."""
        return cls(name, (Namesake(entry, entry.prominence),), settled=True)

    def __bool__(self) -> bool:
        return bool(self.ranked)

    @property
    def well_known(self) -> bool:
        """Whether a reader would know some place by this name."""
        return bool(self.ranked) and self.ranked[0].prominence >= WELL_KNOWN

    @cached_property
    def likely(self) -> tuple[Namesake, ...]:
        """Those that the name alone could mean: the first and its rivals, and any well-known wide one."""
        return tuple(each for each in self.ranked if _is_rival(each, self.ranked[0].prominence))

    @cached_property
    def dominant(self) -> Entry | None:
        """The place that the name alone means by far: well known, and without a rival elsewhere."""
        if not self.well_known:
            return None
        first, *others = self.ranked
        rivals = (each for each in others if each.prominence > first.prominence - COMPARABLE)
        return first.entry if all(coincide(first.entry, each.entry) for each in rivals) else None

    @cached_property
    def frequency(self) -> int:
        """How many places are really so called, not counting divisions; at least one."""
        return max(1, sum(each.called and each.entry.kind not in DIVISIONS for each in self.ranked))

    def rarity(self, place: Namesake) -> float:
        """The prominence of a namesake, less what it loses to a name that unlisted places may share."""
        short = len(fold(self.name)) <= _SHORT and not self.name.isupper()
        return place.prominence - _SPREAD * (math.log10(self.frequency) + short)

    @property
    def plain(self) -> bool:
        """Whether the name alone means a listed place, rather than one that the gazetteer lacks."""
        if not self.ranked or self.settled or self.well_known:
            return bool(self.ranked)
        first, *others = self.likely
        if first.entry.kind in DIVISIONS or first.entry.kind.sprawls:
            return first.called or first.prominence >= NOTED
        unrivalled = all(coincide(first.entry, each.entry) or not each.called for each in others)
        return first.prominence >= TOWN and unrivalled

    def fits(self, place: Namesake) -> bool:
        """Whether ``place`` is what the sentence says that it is, if it says."""
        return self.description is None or self.description.fits(place.entry)

    def overshadowing(self, entry: Entry) -> Entry | None:
        """The well-known place that a reader thinks of, if the name is taken for the lesser ``entry``."""
        if not self.well_known or any(coincide(entry, each.entry) for each in self.likely):
            return None
        return self.ranked[0].entry

    def town_of(self, division: Entry) -> Entry | None:
        """The town in a state or county that the name could mean as well as it does the division."""
        if self.kinds or division.kind not in (Kind.STATE, Kind.COUNTY):
            return None
        towns = (each.entry for each in self.likely if each.entry.kind in SETTLEMENTS)
        return next((town for town in towns if division.number in town.setting.lineage), None)

    def of_kind(self, kinds: Collection[Kind]) -> "Namesakes":
        """The name, said to be that of a city, a river or some other kind of place."""
        kept = [each for each in (*self.ranked, *self.features) if each.entry.kind in kinds]
        return replace(self, ranked=_by_prominence(kept), kinds=frozenset(kinds))

    def narrowed(self, entries: Collection[Entry]) -> "Namesakes":
        """The name, known to mean one of ``entries``."""
        return replace(
            self, ranked=tuple(each for each in self.ranked if each.entry in entries), settled=True
        )

    def familiar_as(self, entries: Iterable[Entry]) -> "Namesakes":
        """The name for a user whose documents mean ``entries`` by it. These come before the world's."""
        top = self.ranked[0].prominence if self.ranked else 0.0
        familiar = [Namesake(entry, max(top, entry.prominence)) for entry in entries]
        return replace(self, ranked=_by_prominence([*familiar, *self.ranked]))

    def _by_article(self) -> "Namesakes":
        """With "the", a river or range rivals any namesake; without, it yields to a comparable one."""
        features = [each for each in self.ranked if each.entry.kind in _TAKE_ARTICLE]
        if len(features) in (0, len(self.ranked)):
            return self
        others = [each for each in self.ranked if each.entry.kind not in _TAKE_ARTICLE]
        top = self.ranked[0].prominence
        if self.name.lower().startswith("the "):
            raised = replace(features[0], prominence=max(features[0].prominence, top - COMPARABLE / 2))
            known = raised.called and features[0].prominence >= TOWN
            return replace(self, ranked=_by_prominence([raised, *self.ranked])) if known else self
        if any(_is_rival(each, top) for each in others) and self.kinds.isdisjoint(_TAKE_ARTICLE):
            return replace(self, ranked=tuple(others), features=tuple(features))
        return self


def coincide(a: Entry, b: Entry) -> bool:
    """Whether two namesakes are one place at two scales, like a town and its province."""
    if a == b or a.number in b.setting.lineage or b.number in a.setting.lineage:
        return True
    return a.point is not None and b.point is not None and rough_km(a.point, b.point) < _SAME_PLACE_KM


def _is_rival(place: Namesake, top: float) -> bool:
    """Whether a name could mean ``place`` beside one of prominence ``top``. Wide places have an edge."""
    lag, kind = top - place.prominence, place.entry.kind
    if place.called and kind in _WIDE and place.prominence >= WELL_KNOWN:
        return True
    return lag < COMPARABLE or (place.called and kind in LISTED and lag < 1.5 * COMPARABLE)


def _is_called(match: Match, key: str) -> bool:
    entry = match.entry
    if match.kind in _INITIALS:
        return entry.kind in LISTED
    if match.kind is NameKind.PRIMARY:
        return _is_spelt(entry, key) or entry.prominence >= WELL_KNOWN + 0.3
    if match.kind is NameKind.ALTERNATE:  # Hanover is Hannover.
        return entry.prominence >= WELL_KNOWN and are_alike(key, fold(entry.name), _ALIKE)
    return match.kind is NameKind.DEMONYM or entry.kind in _CALLED_FOR_SHORT


def _is_of_another_rank(divisions: set[str], entry: Entry) -> bool:
    """Whether the entry is only a township, which is called like one of some counties or provinces."""
    if entry.kind is not Kind.DISTRICT:
        return False
    return any(fold(rest) in divisions and Kind.COUNTY not in kinds for rest, kinds in beheadings(entry.name))


def _is_spelt(entry: Entry, key: str) -> bool:
    name = fold(entry.name)
    return key in name or name in key


def _by_prominence(namesakes: Iterable[Namesake]) -> tuple[Namesake, ...]:
    return tuple(sorted(dict.fromkeys(namesakes), key=attrgetter("prominence"), reverse=True))
