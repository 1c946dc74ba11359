"""A name's candidates as arrays: where each lies, and the features that do not depend on the document."""

import math
from array import array
from collections.abc import Callable, Sequence
from functools import cache, lru_cache

import numpy as np
import numpy.typing as npt

from spatialkg.extract.grounding.senses import Sense
from spatialkg.gazetteer import Entry, Gazetteer, Kind, Match, NameKind
from spatialkg.gazetteer.entry import CONTINENTS, DIVISIONS, SETTLEMENTS, Trait
from spatialkg.gazetteer.keys import MINOR_SOURCES
from spatialkg.geometry.geodesy import unit_vector
from spatialkg.values import value

__all__ = ["KIND_CODES", "NAME_FEATURES", "NOTHING", "Candidates", "Column", "Floats", "Keys", "describer"]

Floats = npt.NDArray[np.float32]
Keys = npt.NDArray[np.int64]

KIND_CODES = {kind: code for code, kind in enumerate(Kind)}
NOTHING = -1
"""The key at a level where a candidate has no ancestor."""


class Column:
    """The columns of ``Candidates.keys``."""

    SELF, COUNTY, STATE, COUNTRY, CONTINENT, KIND, FAMILY, LOCAL = range(8)


_FAMILIES = {
    "wide": {Kind.CONTINENT, Kind.REGION, Kind.FORMER_COUNTRY},
    "country": {Kind.COUNTRY},
    "state": {Kind.STATE},
    "county": {Kind.COUNTY},
    "district": {Kind.DISTRICT},
    "town": SETTLEMENTS,
    "site": {Kind.FACILITY, Kind.PARK, Kind.ROAD},
    "nature": {Kind.ISLAND, Kind.SEA, Kind.LAKE, Kind.RIVER, Kind.MOUNTAIN, Kind.RANGE, Kind.TERRAIN},
}
_FAMILY_OF = {kind: at for at, kinds in enumerate(_FAMILIES.values()) for kind in kinds}
_NO_KEYS, _NOWHERE = (NOTHING,) * 8, (0.0, 0.0, 0.0)
_ENGLISH_SPEAKING = frozenset({"US", "GB", "CA", "AU", "IE", "NZ"})
_KNEES = (3, 4, 5, 6, 7)
_LOCAL_KM = 120

_ENTRY_FEATURES = (
    *("prominence", "spelt alike", "capital", "notable"),
    *("of a minor source", "approximate", "English-speaking"),
)
NAME_FEATURES = (
    *_ENTRY_FEATURES,
    *(f"prominence over {knee}" for knee in _KNEES),
    *("best known", "lead", "lag", "lag past 2", "namesakes", "short name", "alternate name of a county"),
    *(f"is {family}" for family in _FAMILIES),
    *(f"by {kind} name" for kind in NameKind),
)


@value
class Candidates:
    """A row for each match of a name, and a last, blank row for "none of these"."""

    features: Floats
    keys: Keys
    vectors: Floats
    """Points on the unit sphere; zero where unknown."""


def describer(gazetteer: Gazetteer) -> Callable[[Sense], Candidates]:
    """A function that gives a sense's candidates, and remembers those of recent names."""
    levels: dict[tuple[int, ...], tuple[int, ...]] = {}

    def divisions(entry: Entry) -> tuple[int, ...]:
        if (lineage := entry.setting.lineage) not in levels:
            by_kind = {each.kind: each.number for each in reversed(gazetteer.ancestors(entry))}
            levels[lineage] = tuple(by_kind.get(kind, NOTHING) for kind in reversed(DIVISIONS))
        return levels[lineage]

    def describe(name: str, matches: Sequence[Match]) -> Candidates:
        entries = [match.entry for match in matches]
        keys = [_keys(entry, divisions(entry)) for entry in entries]
        vectors = [unit_vector(point) if (point := entry.point) else _NOWHERE for entry in entries]
        return Candidates(
            _features(name, matches),
            np.array([*keys, _NO_KEYS], np.int64),
            np.array([*vectors, _NOWHERE], np.float32),
        )

    named = lru_cache(16_384)(lambda name: describe(name, gazetteer.lookup(name)))
    return lambda sense: (
        named(sense.name)
        if sense.matches == gazetteer.lookup(sense.name)
        else describe(sense.name, sense.matches)
    )


def _keys(entry: Entry, divisions: tuple[int, ...]) -> tuple[int, ...]:
    continent = entry.setting.continent
    return (
        entry.number,
        *divisions,
        CONTINENTS[continent] if continent else NOTHING,
        KIND_CODES[entry.kind],
        _FAMILY_OF[entry.kind],
        entry.radius_km < _LOCAL_KM and entry.point is not None,
    )


def _features(name: str, matches: Sequence[Match]) -> Floats:
    """The values of ``NAME_FEATURES``."""
    values = array("f")
    spellings = name.casefold(), f"{name.casefold()} city"
    prominences = [match.prominence for match in matches]
    lead = min(prominences[0] - prominences[1], 3) if len(matches) > 1 else 3
    for rank, (match, prominence) in enumerate(zip(matches, prominences, strict=True)):
        entry, lag = match.entry, prominences[0] - prominence
        values.fromlist(
            [
                prominence - 4,
                entry.name.casefold() in spellings and match.kind is NameKind.PRIMARY,
                entry.kind is Kind.CAPITAL,
                Trait.NOTABLE in entry.traits,
                entry.gazref.startswith(MINOR_SOURCES),
                Trait.APPROXIMATE in entry.traits,
                entry.setting.country in _ENGLISH_SPEAKING,
                *_over_knees(prominence),
                *((0, 0) if rank else (1, lead)),
                *((2, lag - 2) if lag > 2 else (lag, 0)),
                math.log10(len(matches)),
                len(name) < 4 and prominence < 5,
            ]
        )
        values += _kind_flags(entry.kind, match.kind)
    values.fromlist([0] * len(NAME_FEATURES))
    return np.array(values).reshape(-1, len(NAME_FEATURES))


@lru_cache(1_024)
def _over_knees(prominence: float) -> tuple[float, ...]:
    return tuple(max(prominence - knee, 0) for knee in _KNEES)


@cache
def _kind_flags(kind: Kind, name_kind: NameKind) -> "array[float]":
    is_county_alias = name_kind is NameKind.ALTERNATE and kind is Kind.COUNTY
    families = (kind in family for family in _FAMILIES.values())
    return array("f", [is_county_alias, *families, *(name_kind is each for each in NameKind)])
