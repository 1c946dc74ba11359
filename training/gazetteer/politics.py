"""Applies ``data/politics.toml``: sovereigns, contested territory, and countries on two continents."""

import math

import shapely

from spatialkg.gazetteer.entry import Kind
from spatialkg.gazetteer.importers.division_index import contest
from spatialkg.gazetteer.writer import Record
from spatialkg.reason import rcc
from training.gazetteer.atlas import Atlas, radius_km
from training.gazetteer.sources import POLITICS

__all__ = ["TERRITORIES", "apply_politics"]

TERRITORIES = {
    code: sovereign
    for group in ("integral", "dependencies")
    for sovereign, codes in POLITICS[group].items()
    for code in codes
}
"""The sovereign of each territory that has an ISO code of its own."""


def apply_politics(atlas: Atlas) -> None:
    """Weaken whatever the sources state as certain, but people dispute."""
    by_country: dict[str | None, list[Record]] = {}
    for record in atlas.records.values():
        if record.kind is not Kind.COUNTRY:
            by_country.setdefault(atlas.country_code(record), []).append(record)
    _place_in_continents(atlas, by_country)
    for rule in POLITICS["straddles"]:
        for code, margin_km in rule["margins"].items():
            _straddle(atlas, atlas.codes[code], by_country[code], rule, margin_km)
    _claim(atlas)
    for zone in POLITICS["contested_zones"]:
        ring = shapely.Polygon(zone["ring"])
        for code in zone["filed_under"]:
            for record in by_country[code]:
                local = record.kind is not Kind.STATE and record.point
                if local and shapely.contains_xy(ring, *record.point[::-1]):
                    contest(record, zone["countries"])


def _place_in_continents(atlas: Atlas, by_country: dict[str | None, list[Record]]) -> None:
    """A country's reach covers all its parts and territories, while each part keeps its own."""
    for fit, others in POLITICS["continents"].items():
        for code, continents in others.items():
            record, home = atlas.codes[code], atlas.codes[code[:2]].setting["continent"]
            record.setting |= {
                "reach": sorted({home, *continents}),
                "fit": "inside" if fit == "also" else fit,
            }
    own = {code: record.setting["reach"] for code, record in atlas.codes.items() if len(code) == 2}
    for code, sovereign in TERRITORIES.items():
        _widen(atlas.codes[code], own[sovereign])
    for code, record in atlas.codes.items():
        if holder := TERRITORIES.get(code) or (code[:2] if code in POLITICS["continents"]["also"] else None):
            _widen(atlas.codes[holder], record.setting["reach"])
    for code in own.keys() - TERRITORIES.keys():
        country = atlas.codes[code]
        if country.setting["reach"] != own[code]:
            for record in by_country[code]:
                if record.parent == country.gazref and record.kind in (Kind.STATE, Kind.REGION):
                    record.setting.setdefault("reach", own[code])


def _widen(record: Record, continents: list[str]) -> None:
    record.setting["reach"] = sorted({*record.setting["reach"], *continents})


def _straddle(atlas: Atlas, country: Record, records: list[Record], rule: dict, margin_km: float) -> None:
    ring, (inner, outer) = shapely.Polygon(rule["ring"]), rule["continents"]
    country.setting |= {"fit": "straddles", "reach": sorted(rule["continents"])}
    for record in sorted(records, key=lambda each: each.kind is not Kind.STATE):
        state = atlas.ancestor(record, Kind.STATE)
        if not record.point or (state not in (None, record) and state.setting.get("fit") == "inside"):
            continue
        point = shapely.Point(record.point[::-1])
        side = inner if ring.contains(point) else outer
        record.setting |= {"continent": side, "fit": "unsure", "reach": sorted(rule["continents"])}
        if outline := atlas.outlines.get(record):
            share = outline.intersection(ring).area / outline.area if outline.area else 0
            clear = not outline.intersects(ring.boundary)
            record.setting["fit"] = "straddles" if 0.1 < share < 0.9 else "unsure"
        else:
            squeeze = [math.cos(math.radians(point.y)), 1]
            flat_ring, flat_point = shapely.transform([ring.boundary, point], lambda xy, by=squeeze: xy * by)
            clear = 111 * flat_ring.distance(flat_point) > radius_km(record) + margin_km
        if clear:
            record.setting |= {"fit": "inside", "reach": [side]}


def _claim(atlas: Atlas) -> None:
    for sovereign, codes in POLITICS["integral"].items():
        for code in codes:
            atlas.codes[code].parent = atlas.codes[sovereign].gazref
    for sovereign, codes in POLITICS["dependencies"].items():
        for code in codes:
            atlas.codes[code].setting["claimants"] = [sovereign]
    for code, claimants in POLITICS["contested"].items():
        record = atlas.codes[code]
        if record.kind is Kind.COUNTRY:
            record.setting |= {
                "contested": True,
                "claimants": record.setting.get("claimants", []) + claimants,
            }
        else:
            contest(record, [code[:2], *claimants])
    for record in atlas.of_kind(Kind.COUNTRY, Kind.STATE):
        for claimant in map(atlas.codes.get, record.setting.get("claimants", ())):
            # If the claim holds, the claimant borders whatever this does.
            for other in map(atlas.records.get, list(record.links)):
                if other is not claimant and atlas.ancestor(other, Kind.COUNTRY) is not claimant:
                    other.links.setdefault(claimant.gazref, rcc.DISCRETE)
                    if other.kind is Kind.COUNTRY:
                        claimant.links.setdefault(other.gazref, rcc.DISCRETE)
