"""Reading entries and their links from a stack of layers."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from spatialkg.gazetteer.entry import (
    CONTINENTS,
    Entry,
    Fit,
    Kind,
    Match,
    NameKind,
    Setting,
    Trait,
    town_radius_km,
)
from spatialkg.gazetteer.keys import gazref_of_number
from spatialkg.gazetteer.layer import COLUMNS, DEGREE, Layer

__all__ = ["Entries"]

_KINDS = tuple(Kind)
_NAME_KINDS = tuple(NameKind)
_TRAITS = tuple(Trait(bits) for bits in range(1 << len(Trait)))
_BY_NUMBER = f"SELECT {COLUMNS} FROM entry WHERE id = ?"
_BY_NAME = f"SELECT id, name.kind, {COLUMNS} FROM name LEFT JOIN entry USING (id) WHERE key = ?"
_DECODERS = {"fit": Fit, "reach": frozenset, "claimants": frozenset}


class Entries:
    """The entries of several layers, by stored key. Where two layers hold a key, the earlier one counts."""

    def __init__(self, layers: Sequence[Layer]) -> None:
        self.layers = layers
        self.get = lru_cache(65_536)(self._get)
        self.named = lru_cache(4_096)(self._named)
        self.links = lru_cache(4_096)(self._links)
        self._inherited = lru_cache(65_536)(self._inherit)

    def lineage(self, entry: Entry) -> list[Entry]:
        """An entry's ancestors in the source's view, innermost first, without the continent."""
        return [ancestor for number in entry.setting.lineage if (ancestor := self.get(number))]

    def containers(self, entry: Entry) -> Iterator[Entry]:
        """The ancestors that certainly contain an entry, innermost first, without the continent."""
        while entry.container is not None and (container := self.get(entry.container)):
            yield (entry := container)

    def linked(self, entry: Entry) -> Iterator[Entry]:
        """The entries to which an entry has a stored link."""
        return filter(None, map(self.get, self.links(entry.number)))

    def continent(self, code: str | None) -> Entry | None:
        """The entry of a continent, by SpatialML's code."""
        return self.get(CONTINENTS[code]) if code else None

    def first(self, query: str, *parameters: object) -> list[Any]:
        """The rows of the first layer that has any for ``query``."""
        for layer in self.layers:
            if rows := layer.rows(query, *parameters):
                return rows
        return []

    def _named(self, key: str) -> Sequence[Match]:
        """The entries that bear a folded name."""
        matches: dict[int, Match] = {}
        for layer in self.layers:
            for row in layer.rows(_BY_NAME, key):
                entry = self.get(row[0]) if row[2] is None else self._entry(row[0], row[2:])
                if entry and row[0] not in matches:
                    matches[row[0]] = Match(entry, _NAME_KINDS[row[1]])
        return tuple(matches.values())

    def _get(self, number: int) -> Entry | None:
        rows = self.first(_BY_NUMBER, number)
        return self._entry(number, rows[0]) if rows else None

    def _links(self, number: int) -> Mapping[int, int]:
        rows = self.first("SELECT other, relation FROM link WHERE id = ?", number)
        return dict(rows)

    def _inherit(self, number: int | None) -> Setting:
        parent = None if number is None else self.get(number)
        if parent is None:
            return Setting()
        setting = parent.setting
        fit = Fit.UNSURE if setting.fit is Fit.STRADDLES else setting.fit
        county = parent.name if parent.kind is Kind.COUNTY else setting.county
        return Setting(
            *(setting.country, setting.state, county, setting.continent, fit, setting.reach),
            *(setting.claimants, setting.contested, (parent.number, *setting.lineage)),
        )

    def _entry(self, number: int, row: Sequence[Any]) -> Entry:
        name, kind, lat, lon, population, prominence, radius, parent, certain, traits, details = row
        setting, gazref = self._inherited(parent), None
        if details:
            own = json.loads(details)
            gazref = own.pop("gazref", None)
            own.update({key: decode(own[key]) for key, decode in _DECODERS.items() if key in own})
            setting = replace(setting, **own) if own else setting
        lineage = setting.lineage
        return Entry(
            gazref or gazref_of_number(number),
            name,
            _KINDS[kind],
            _degrees(lat),
            _degrees(lon),
            population,
            prominence / 10,
            town_radius_km(population) if radius is None else float(radius),
            number,
            lineage[certain] if certain is not None and certain < len(lineage) else None,
            _TRAITS[traits],
            setting,
        )


def _degrees(stored: float | None) -> float | None:
    if isinstance(stored, int):  # As most are, and their quotient needs no rounding.
        return stored / DEGREE
    return None if stored is None else round(stored / DEGREE, 7)
