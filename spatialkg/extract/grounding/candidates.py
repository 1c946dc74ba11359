"""A name's candidates as arrays: where each lies, and the features that do not depend on the document."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np
import numpy.typing as npt

from spatialkg.extract.grounding.senses import Sense
from spatialkg.gazetteer import Gazetteer, Kind, Match, NameKind
from spatialkg.gazetteer.entry import CONTINENTS, SETTLEMENTS, Trait
from spatialkg.gazetteer.keys import MINOR_SOURCES
from spatialkg.geometry.geodesy import unit_vector
from spatialkg.values import value

__all__ = ["KINDS", "NAME_FEATURES", "NOTHING", "Candidates", "Column", "Floats", "Keys", "describer"]

Floats = npt.NDArray[np.float32]
Keys = npt.NDArray[np.int64]

KINDS = tuple(Kind)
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
_FAMILY_FLAGS = np.eye(len(_FAMILIES), dtype=np.float32)
_NAME_KINDS = {kind: at for at, kind in enumerate(NameKind)}
_NAME_FLAGS = np.eye(len(NameKind), dtype=np.float32)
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
    levels: dict[tuple[int, ...], dict[Kind, int]] = {}

    def ancestors(match: Match) -> dict[Kind, int]:
        if (lineage := match.entry.setting.lineage) not in levels:
            levels[lineage] = {each.kind: each.number for each in reversed(gazetteer.ancestors(match.entry))}
        return levels[lineage]

    def describe(name: str, matches: Sequence[Match]) -> Candidates:
        return _describe(name, matches, [ancestors(match) for match in matches])

    named = lru_cache(16_384)(lambda name: describe(name, gazetteer.lookup(name)))
    return lambda sense: (
        named(sense.name)
        if sense.matches == gazetteer.lookup(sense.name)
        else describe(sense.name, sense.matches)
    )


def _describe(name: str, matches: Sequence[Match], lineages: Sequence[dict[Kind, int]]) -> Candidates:
    count = len(matches)
    features = np.zeros((count + 1, len(NAME_FEATURES)), np.float32)
    keys = np.full((count + 1, 8), NOTHING, np.int64)
    vectors = np.zeros((count + 1, 3), np.float32)
    if not count:
        return Candidates(features, keys, vectors)
    keys[:-1] = [_keys(match, lineage) for match, lineage in zip(matches, lineages, strict=True)]
    vectors[:-1] = [unit_vector(point) if (point := match.entry.point) else (0, 0, 0) for match in matches]
    spelling = name.casefold()
    own = np.array([_entry_features(spelling, match) for match in matches], np.float32)
    prominence = own[:, 0] + 4
    lag = prominence[0] - prominence
    best = np.arange(count) == 0
    name_kinds = np.array([_NAME_KINDS[match.kind] for match in matches])
    alternate = name_kinds == _NAME_KINDS[NameKind.ALTERNATE]
    features[:-1] = np.column_stack(
        [
            own,
            *(np.maximum(prominence - knee, 0) for knee in _KNEES),
            *(best, best * (min(lag[1], 3) if count > 1 else 3), np.minimum(lag, 2), np.maximum(lag - 2, 0)),
            np.full(count, math.log10(count)),
            (len(name) < 4) & (prominence < 5),
            alternate & (keys[:-1, Column.KIND] == KINDS.index(Kind.COUNTY)),
            _FAMILY_FLAGS[keys[:-1, Column.FAMILY]],
            _NAME_FLAGS[name_kinds],
        ]
    )
    return Candidates(features, keys, vectors)


def _keys(match: Match, lineage: dict[Kind, int]) -> tuple[int, ...]:
    entry = match.entry
    return (
        entry.number,
        *(lineage.get(kind, NOTHING) for kind in (Kind.COUNTY, Kind.STATE, Kind.COUNTRY)),
        CONTINENTS[entry.continent] if entry.continent else NOTHING,
        KINDS.index(entry.kind),
        _FAMILY_OF[entry.kind],
        entry.radius_km < _LOCAL_KM and entry.point is not None,
    )


def _entry_features(spelling: str, match: Match) -> tuple[float, ...]:
    entry, traits = match.entry, match.entry.traits.value
    return (
        match.prominence - 4,
        match.kind is NameKind.PRIMARY and entry.name.casefold() in (spelling, f"{spelling} city"),
        entry.kind is Kind.CAPITAL,
        bool(traits & Trait.NOTABLE.value),
        entry.gazref.startswith(MINOR_SOURCES),
        bool(traits & Trait.APPROXIMATE.value),
        entry.country in _ENGLISH_SPEAKING,
    )
