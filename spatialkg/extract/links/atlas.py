"""What the gazetteer can say of names that are not yet grounded, to settle ambiguous syntax."""

from enum import IntEnum

from spatialkg.extract.links.phrases import TERRITORIAL, Phrase, Sort
from spatialkg.gazetteer import Entry, Gazetteer, Kind, Match, NameKind
from spatialkg.geometry.geodesy import rough_km

__all__ = ["COUNTY", "TOWN", "Atlas", "Fit"]

# A place of one level does not hold another of that level. Kinds that vary too much in size have none.
_LEVELS = {
    Kind.FACILITY: 0,
    Kind.NEIGHBOURHOOD: 1,
    **dict.fromkeys((Kind.TOWN, Kind.SEAT, Kind.CAPITAL), 2),
    **dict.fromkeys((Kind.DISTRICT, Kind.COUNTY), 3),
    Kind.STATE: 4,
    **dict.fromkeys((Kind.COUNTRY, Kind.FORMER_COUNTRY), 5),
    Kind.CONTINENT: 6,
}
TOWN, COUNTY = _LEVELS[Kind.TOWN], _LEVELS[Kind.COUNTY]
_TERRITORIES = (Kind.STATE, Kind.COUNTRY, Kind.FORMER_COUNTRY, Kind.CONTINENT, Kind.REGION)
_NOUN_LEVELS = {Sort.FACILITY: 0, Sort.ROAD: 0, Sort.SETTLEMENT: TOWN}
_WELL_KNOWN = 5.0
_RIVAL = 1.0
_CONTAINERS = 8
_SLACK_KM = 100


class Fit(IntEnum):
    """How well the gazetteer bears out that one place is in another, worst first."""

    TOO_BIG = 0
    """The inner name is best known for a place at least as large as the outer."""
    ELSEWHERE = 1
    """The inner name is well known, and no bearer of it is in the outer."""
    UNKNOWN = 2
    CONFIRMED = 3


class Atlas:
    """Answers from all the bearers of a name, or from the best known."""

    def __init__(self, gazetteer: Gazetteer) -> None:
        self._gazetteer = gazetteer

    def best(self, phrase: Phrase) -> Entry | None:
        """The best-known bearer of the name."""
        return next((match.entry for match in self._matches(phrase)), None)

    def prominence(self, phrase: Phrase) -> float:
        """How well the name is known; 0 if not at all."""
        return next((match.prominence for match in self._matches(phrase)), 0.0)

    def is_well_known(self, phrase: Phrase) -> bool:
        """Whether a reader would know the name."""
        return self.prominence(phrase) >= _WELL_KNOWN

    def is_abbreviation(self, phrase: Phrase) -> bool:
        """Whether the name is short for a state, as "Calif." and "TX" are."""
        short = (NameKind.ABBREVIATION, NameKind.CODE)
        return any(match.kind in short and match.entry.kind is Kind.STATE for match in self._matches(phrase))

    def sort(self, phrase: Phrase) -> Sort:
        """What the phrase is, by the best-known bearer of its name or else by its own words."""
        best = self.best(phrase.name)
        if best and (phrase.sort is Sort.UNKNOWN or (phrase.named and self.is_well_known(phrase))):
            return Sort.of_type(best.type)
        return phrase.sort

    def could_be(self, phrase: Phrase, sort: Sort) -> bool:
        """Whether the name is obscure, or about as well known for a place of this sort as for any."""
        rivals = self._rivals(phrase)
        return not self.is_well_known(phrase) or any(Sort.of_type(one.type) is sort for one in rivals)

    def level(self, phrase: Phrase) -> int | None:
        """From 0 for a building to 6 for a continent."""
        if phrase.sort in _NOUN_LEVELS and not self.is_well_known(phrase):
            return _NOUN_LEVELS[phrase.sort]
        best = self.best(phrase)
        return _LEVELS.get(best.kind) if best else None

    def highest_level(self, phrase: Phrase) -> int | None:
        """The level of the largest well-known bearer: a state's for "New York" and "Washington"."""
        levels = [_LEVELS.get(entry.kind) for entry in self._rivals(phrase) if entry.kind in _TERRITORIES]
        return max((level for level in (self.level(phrase), *levels) if level is not None), default=None)

    def is_territory(self, phrase: Phrase) -> bool:
        """Whether the name is best known for a state or something larger."""
        best = self.best(phrase.name)
        return best is not None and best.kind in _TERRITORIES

    def fit(self, inner: Phrase, outer: Phrase, any_bearer: bool = False) -> Fit:
        """How well "``inner`` is in ``outer``" is borne out.

        There is a Mexico in the US, but unless ``any_bearer`` will do, so obscure a one confirms nothing.
        """
        containers = [match.entry for match in self._matches(outer)[:_CONTAINERS]]
        rivals = self._rivals(outer)
        for match in self._matches(inner):
            if any(_holds(container, match.entry, container in rivals) for container in containers):
                if any_bearer or not self.is_well_known(inner) or match.entry in self._rivals(inner):
                    return Fit.CONFIRMED
                return Fit.ELSEWHERE if self.is_territory(inner) else Fit.UNKNOWN
        best = self.best(inner)
        county = best is not None and best.kind is Kind.COUNTY and inner.sort is Sort.DIVISION
        if best is None or not (self.is_well_known(inner) or (county and self.level(outer) == TOWN)):
            too_big = (
                inner.sort in TERRITORIAL or (inner.sort is Sort.ROAD and inner.proper)
            ) and outer.sort in (Sort.FACILITY, Sort.ROAD)
            return Fit.TOO_BIG if too_big else Fit.UNKNOWN
        level, outer_level = self.level(inner), self.level(outer)
        if best.kind.sprawls:
            return Fit.UNKNOWN
        if level is not None and outer_level is not None:
            return Fit.TOO_BIG if level >= outer_level else Fit.ELSEWHERE
        if any(_has_room(container, best) for container in rivals):
            return Fit.UNKNOWN
        return Fit.TOO_BIG if self.is_territory(inner) else Fit.ELSEWHERE if containers else Fit.UNKNOWN

    def sameness(self, one: Phrase, other: Phrase) -> Fit:
        """How well it is borne out that two names are of one place."""
        if {match.entry for match in self._matches(one)} & set(self._rivals(other)):
            return Fit.CONFIRMED
        known = self.is_well_known(one), self.is_well_known(other)
        return Fit.ELSEWHERE if all(known) or self.is_territory(other) else Fit.UNKNOWN

    def _matches(self, phrase: Phrase) -> tuple[Match, ...]:
        return self._gazetteer.lookup(" ".join(phrase.span.text.split())) if phrase.named else ()

    def _rivals(self, phrase: Phrase) -> list[Entry]:
        least = self.prominence(phrase) - _RIVAL
        return [match.entry for match in self._matches(phrase) if match.prominence >= least]


def _has_room(outer: Entry, inner: Entry) -> bool:
    """Whether size and position allow it, for regions and islands, which the hierarchy leaves out."""
    if not outer.point or not inner.point:
        return True
    near = rough_km(inner.point, outer.point) < 2 * outer.radius_km + _SLACK_KM
    return near and inner.radius_km < outer.radius_km


def _holds(outer: Entry, inner: Entry, by_reach: bool) -> bool:
    """Whether ``outer`` is above ``inner`` in the hierarchy or, if it is in none, reaches around it."""
    if outer.number in inner.setting.lineage:
        return True
    if outer.kind is Kind.CONTINENT:
        return inner != outer and inner.continent == outer.continent
    if not by_reach or _LEVELS.get(outer.kind, 0) > TOWN or not outer.point or not inner.point:
        return False
    return inner.radius_km < outer.radius_km * 0.7 and rough_km(inner.point, outer.point) < outer.radius_km
