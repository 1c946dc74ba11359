"""Finding where an imported place lies among the snapshot's countries and divisions."""

import json
from functools import cached_property
from typing import Any

import shapely
from shapely.geometry import shape

from spatialkg.errors import InputError
from spatialkg.gazetteer.entry import DIVISIONS, Entry, Kind, Trait
from spatialkg.gazetteer.layer import Layer
from spatialkg.gazetteer.lookup import SNAPSHOT, Gazetteer
from spatialkg.gazetteer.writer import Record

__all__ = ["DivisionIndex", "contest"]

_SHAPE_ERROR_DEGREES = 0.12


def contest(record: Record, claimants: list[str]) -> None:
    """Mark a record as lying in land that ``claimants`` dispute, so that no ancestor surely contains it."""
    record.setting |= {"contested": True, "claimants": sorted(claimants)}
    record.certain = None
    record.traits &= ~Trait.SHARES_PARENT


class DivisionIndex:
    """Gives records their parents in the snapshot."""

    def __init__(self) -> None:
        self.gazetteer = Gazetteer()
        self._world = Layer(SNAPSHOT[0])

    @cached_property
    def codes(self) -> dict[str, int]:
        """The GeoNames ids of countries and divisions, by codes such as ``US.TX.201`` and ``US-TX``."""
        codes: dict[str, int] = json.loads(self._world.about("codes"))
        return codes

    def by_names(self, country: str, state: str, county: str) -> Entry | None:
        """The innermost known division that a row names. Raises ``InputError`` for an unknown country."""
        found = self._division(country, (Kind.COUNTRY,), None) if country else None
        if country and not found:
            raise InputError(f"the gazetteer has no country {country!r}")
        for name in filter(None, (state, county)) if found else ():
            found = self._division(name, (Kind.STATE, Kind.COUNTY), found) or found
        return found

    def situate(self, record: Record, named: Entry | None, geometry: shapely.Geometry | None) -> None:
        """Set a record's parent to the division that its row names, or to one in it that holds its geometry.

        Shipped outlines are rough, so a division is certain only if no other comes near the geometry.
        """
        record.parent, record.certain = (named.gazref, 0) if named else (None, None)
        if geometry is not None and (named is None or named.kind is Kind.COUNTRY):
            entries, tree = self._outlines
            near = tree.query(geometry, "dwithin", distance=_SHAPE_ERROR_DEGREES).tolist()
            centre = geometry.representative_point()
            near.sort(key=lambda at: tree.geometries[at].distance(centre))
            countries, states = (
                [entries[at] for at in near if entries[at].kind is kind] for kind in DIVISIONS[:2]
            )
            if named is None and countries:
                named = countries[0]
                record.parent, record.certain = named.gazref, 0 if len(countries) == 1 else None
            if named and states and states[0].setting.lineage[0] == named.number:
                sure = len(states) == 1 and Trait.COMPLETE in states[0].traits
                record.parent = states[0].gazref
                record.certain = None if record.certain is None else 0 if sure else 1
        self.loosen(record, named.country if named else None)

    def loosen(self, record: Record, country: str | None) -> None:
        """Weaken a record's containment where it sprawls, or lies in contested land."""
        if record.kind.sprawls and record.certain is not None:
            record.traits |= Trait.SHARES_PARENT if record.certain == 0 else Trait(0)
            record.certain = None
        for zone, ring in self._contested.get(country, ()):
            if record.point and shapely.contains_xy(ring, *record.point[::-1]):
                contest(record, zone["countries"])

    def _division(self, name: str, kinds: tuple[Kind, ...], within: Entry | None) -> Entry | None:
        code = f"{within.country}-{name.removeprefix(f'{within.country}-')}" if within else name
        if coded := self.codes.get(code.upper()):
            entries = [self.gazetteer.entry(f"geonames:{coded}")]
        else:
            entries = [match.entry for match in self.gazetteer.lookup(name.upper())]
        fitting = (each for each in entries if each and each.kind in kinds)
        return next((each for each in fitting if not within or within.number in each.setting.lineage), None)

    @cached_property
    def _contested(self) -> dict[str | None, list[tuple[dict[str, Any], shapely.Polygon]]]:
        zones: dict[str | None, list[tuple[dict[str, Any], shapely.Polygon]]] = {}
        for zone in json.loads(self._world.about("contested_zones")):
            for code in zone["filed_under"]:
                zones.setdefault(code, []).append((zone, shapely.Polygon(zone["ring"])))
        return zones

    @cached_property
    def _outlines(self) -> tuple[list[Entry], shapely.STRtree]:
        drawn = {
            entry: shape(outline) for kind in DIVISIONS[:2] for entry, outline in self.gazetteer.shapes(kind)
        }
        return list(drawn), shapely.STRtree(list(drawn.values()))
