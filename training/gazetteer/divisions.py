"""What is known of countries and states besides their borders: abbreviations, capitals, and being islands."""

import json
import re
from pathlib import Path

import shapely

from spatialkg.gazetteer.entry import SETTLEMENTS, Kind, NameKind, Trait
from spatialkg.gazetteer.keys import number_of
from spatialkg.gazetteer.spelling import fold
from spatialkg.gazetteer.writer import Record
from spatialkg.reason import rcc
from training.gazetteer.atlas import Atlas
from training.gazetteer.sources import POLITICS, WORDS, natural_earth

__all__ = ["add_abbreviations", "capitals", "mark_islands"]

_OTHER_NAME = re.compile(r"([^,]+?) \((\w+)\)(?:, |$)")
_INITIALS = re.compile("[A-Z]{2,5}")
_INLAND = ((100, 45), (20, 5), (-100, 40), (-60, -10), (135, -25))
"""A point on the mainland of Eurasia, Africa, each of the Americas, and Australia."""
_POSTAL = (NameKind.CODE, NameKind.ABBREVIATION)
_MOSTLY = 0.6


def add_abbreviations(atlas: Atlas, sources: Path) -> None:
    """Give states their initials ("KZN"), and divisions the English variants of their names."""
    for divisions in json.loads((sources / "pypi/iso3166_2/iso3166-2.json").read_bytes()).values():
        for code, row in divisions.items():
            record = atlas.codes.get(code)
            for name, language in _OTHER_NAME.findall(row["localOtherName"] or "") if record else ():
                if _INITIALS.fullmatch(name):
                    _abbreviate(atlas, record, name)
                elif language == "eng" and fold(name)[:4] == fold(record.name)[:4]:
                    atlas.name(record, [name], NameKind.ALTERNATE)
    for code, initials in WORDS["initials"].items():
        for each in initials:
            _abbreviate(atlas, atlas.codes[code], each)


def _abbreviate(atlas: Atlas, record: Record, initials: str) -> None:
    """Postal codes keep their meaning: "TN" is Tennessee."""
    namesakes = atlas.namesakes(initials)
    taken = any(each.kind is Kind.STATE and how in _POSTAL for each, how in namesakes.items())
    if record.kind is Kind.STATE and not taken:
        if namesakes.get(record) in (NameKind.SHORT, NameKind.ALTERNATE):
            atlas.unname(record, initials)
        atlas.name(record, [initials], NameKind.CODE)


def capitals(atlas: Atlas) -> dict[int, list[int]]:
    """The stored keys of each country's and state's capitals."""
    seats: dict[Record, list[Record]] = {}
    for town in atlas.of_kind(Kind.CAPITAL, Kind.SEAT):
        if division := atlas.ancestor(town, Kind.COUNTRY if town.kind is Kind.CAPITAL else Kind.STATE):
            seats.setdefault(division, []).append(town)
    for town in atlas.of_kind(Kind.CAPITAL):
        if state := atlas.ancestor(town, Kind.STATE):
            seats.setdefault(state, [town])
    for code, names in POLITICS["other_capitals"].items():
        country = atlas.codes[code[:2]]
        for name in names:
            towns = [each for each in atlas.namesakes(name) if country in atlas.lineage(each)]
            town = max((each for each in towns if each.kind in SETTLEMENTS), key=lambda each: each.prominence)
            if town not in seats.setdefault(atlas.codes[code], []):
                seats[atlas.codes[code]].append(town)
    return {number_of(each.gazref): [number_of(town.gazref) for town in seats[each]] for each in seats}


def mark_islands(atlas: Atlas, sources: Path) -> None:
    """A division that shares an island (Haiti) or is a continent (Australia) is left unmarked."""
    lands = shapely.get_parts([geometry for _, geometry in natural_earth(sources, "50m_land")])
    mainland = shapely.multipolygons(lands[shapely.intersects(lands, shapely.multipoints(_INLAND))])
    shapely.prepare(mainland)
    for record in atlas.of_kind(Kind.COUNTRY, Kind.STATE):
        if record in atlas.outlines and record.setting.get("continent") != "AN":
            parts = shapely.get_parts(atlas.outlines[record])
            inland = shapely.contains(mainland, shapely.point_on_surface(parts))
            share = shapely.area(parts[inland]).sum() / shapely.area(parts).sum()
            bordered = rcc.EC in record.links.values()
            if share > _MOSTLY and bordered:
                record.traits |= Trait.MAINLAND
            elif not share and not bordered:
                record.traits |= Trait.ISLAND
