"""Natural Earth's outlines of countries and divisions, and the borders that they show."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import shapely

from spatialkg.gazetteer.entry import DIVISIONS, Kind, NameKind, Trait
from spatialkg.gazetteer.extent import extent_of
from spatialkg.gazetteer.writer import Record
from spatialkg.reason import rcc
from training.gazetteer.atlas import Atlas, short_name
from training.gazetteer.sources import natural_earth

__all__ = ["add_outlines", "base_map", "foreign_names", "gazref_of", "generalised"]

_UNRECOGNISED = {"SOL": "SO", "CYN": "CY", "KOS": "XK", "CNM": "CY", "KAB": "KZ", "USG": "CU"}
"""Natural Earth's units that ISO counts under another code."""
_LANGUAGES = ("zh", "zht", "de", "es", "fr", "it", "nl", "pt", "pl", "ru", "ar", "ja")
_POSTAL_CODES = ("US", "CA", "AU", "BR")
_AGREEMENT = 0.8
_NEAR_DEGREES = 0.12
_SHORTEST_BORDER_DEGREES = 0.05


def add_outlines(atlas: Atlas, sources: Path) -> None:
    """Give countries and divisions their outlines, English names and borders."""
    parts = defaultdict(list)
    for fields, geometry in natural_earth(sources, "10m_admin_0_countries"):
        if country := _country(atlas, fields["iso_a2_eh"], fields["adm0_a3"]):
            parts[country].append(geometry)
            is_the_country = fields["iso_a2_eh"] in (fields["iso_a2"], "FR", "NO", "TW")
            if is_the_country and fields["adm0_a3"] not in _UNRECOGNISED:
                atlas.name(country, [fields["name_long"], fields["formal_en"]], NameKind.SHORT)
                foreign_names(atlas, country, fields, every_language=True)
    units = list(natural_earth(sources, "10m_admin_1_states_provinces_lakes"))
    _outline_divisions(atlas, units)
    for country, geometries in parts.items():
        atlas.outlines[country] = shapely.union_all(geometries)
    _follow_the_towns(atlas, units)
    for country in atlas.of_kind(Kind.COUNTRY):
        if not country.point and country in atlas.outlines:
            country.point = extent_of(atlas.outlines[country])[0]
    lakes = [geometry for _, geometry in natural_earth(sources, "10m_lakes") if geometry.area > 0.03]
    _link_countries(atlas)
    _link_states(atlas, lakes)


def gazref_of(atlas: Atlas, fields: dict) -> str:
    """A feature's Wikidata id if that is still free, or else its Natural Earth id."""
    gazref = f"wikidata:{fields.get('wikidataid')}"
    return (
        gazref
        if fields.get("wikidataid") and gazref not in atlas.records
        else f"naturalearth:{fields['ne_id']}"
    )


def foreign_names(atlas: Atlas, record: Record, fields: dict, *, every_language: bool = False) -> None:
    """Add a feature's names in other languages."""
    atlas.name(record, [fields.get("name_zh"), fields.get("name_zht")], NameKind.PRIMARY)
    languages = (
        [key[5:] for key in fields if key[:5] == "name_" and len(key) == 7] if every_language else _LANGUAGES
    )
    atlas.name(record, [fields.get(f"name_{language}") for language in languages], NameKind.ALTERNATE)


def generalised(geometry: shapely.Geometry, tolerance: float | None = None) -> dict | None:
    """A geometry as small GeoJSON, by default true to about a sixtieth of its width and to 5 km."""
    west, south, east, north = max(shapely.get_parts(geometry), key=lambda part: part.length).bounds
    tolerance = tolerance or min(0.05, max(east - west, north - south) / 60)
    parts = shapely.get_parts(geometry)
    kept = parts[shapely.length(parts) > min(12 * tolerance, shapely.length(parts).max() / 2)]
    digits = 2 if tolerance > 0.012 else 3
    simple = shapely.set_precision(shapely.union_all(shapely.simplify(kept, tolerance)), 10**-digits)
    if simple.is_empty:
        return None
    return shapely.transform(shapely.orient_polygons(simple), lambda xy: xy.round(digits)).__geo_interface__


def base_map(atlas: Atlas) -> dict:
    """The countries as a coarse GeoJSON FeatureCollection."""
    features = [
        {
            "type": "Feature",
            "properties": {"name": country.name, "gazref": country.gazref},
            "geometry": geometry,
        }
        for country in atlas.of_kind(Kind.COUNTRY)
        if country in atlas.outlines and (geometry := generalised(atlas.outlines[country], 0.13))
    ]
    return {"type": "FeatureCollection", "features": features}


def _country(atlas: Atlas, iso: str, unit: str) -> Record | None:
    return atlas.codes.get(_UNRECOGNISED.get(unit, iso))


def _outline_divisions(atlas: Atlas, units: list[tuple[dict, shapely.Geometry]]) -> None:
    """Natural Earth's divisions are of mixed levels and dates, so the towns in them tell which is which."""
    points = shapely.STRtree(shapely.points([town.point[::-1] for town in atlas.towns]))
    held: dict[Record, list] = defaultdict(list)
    for fields, geometry in units:
        towns = [atlas.towns[index] for index in points.query(geometry, "contains")]
        votes = Counter(state for town in towns if (state := atlas.ancestor(town, Kind.STATE)))
        cited = atlas.records.get(f"geonames:{abs(fields['gn_id'] or 0)}") or atlas.codes.get(
            fields["iso_3166_2"]
        )
        state = max(votes, key=votes.get) if votes else cited and atlas.ancestor(cited, Kind.STATE)
        if state:
            held[state].append((fields, geometry, votes))
        else:
            _add_unit(atlas, fields, geometry, None)
    for state, parts in held.items():
        outline = shapely.union_all([geometry for _, geometry, _ in parts])
        own = np.array([town.point[::-1] for town in atlas.towns_in.get(state, [])]).reshape(-1, 2)
        shapely.prepare(outline)
        found = shapely.dwithin(outline, shapely.points(own), 0.06).sum()
        tally = sum((votes for *_, votes in parts), Counter())
        agrees = found >= _AGREEMENT * len(own) and tally[state] >= _AGREEMENT * tally.total() - 1
        if agrees:
            _outline(atlas, state, outline)
        for fields, geometry, _ in parts:
            if agrees and len(parts) == 1:
                _name_unit(atlas, state, fields)
            else:
                _add_unit(atlas, fields, geometry, state if agrees else None)
    _add_groupings(atlas, units)


def _outline(atlas: Atlas, record: Record, outline: shapely.Geometry) -> None:
    atlas.outlines[record] = outline
    record.point, record.radius_km = extent_of(outline)


def _name_unit(atlas: Atlas, record: Record, fields: dict) -> None:
    english = fields["name_en"] or fields["name"]
    if english and (record in atlas.namesakes(english) or record.gazref == f"geonames:{fields['gn_id']}"):
        record.name = (
            english if record.kind is Kind.STATE and record in atlas.namesakes(english) else record.name
        )
        atlas.name(record, [english, short_name(english)], NameKind.PRIMARY)
    names = [english, fields["name"], fields["gn_name"], *fields["name_alt"].split("|")]
    atlas.name(record, [name for name in names if name and len(name) > 3], NameKind.ALTERNATE)
    foreign_names(atlas, record, fields)
    if fields["iso_a2"] in _POSTAL_CODES:
        atlas.name(record, [fields["iso_3166_2"][3:]], NameKind.CODE)
        atlas.name(record, [fields["abbrev"]] if fields["iso_a2"] != "BR" else [], NameKind.ABBREVIATION)


def _add_unit(atlas: Atlas, fields: dict, geometry: shapely.Geometry, state: Record | None) -> None:
    """A unit that is no whole state: a county, a redrawn state, or a former division."""
    country, name = _country(atlas, fields["iso_a2"], fields["adm0_a3"]), fields["name_en"] or fields["name"]
    if not (country and name):
        return
    point, radius = extent_of(geometry)
    names = {name, short_name(name), fields["name"] or name}
    cited = [
        atlas.records.get(f"geonames:{fields['gn_id']}"),
        *(each for n in sorted(names) for each in atlas.namesakes(n)),
    ]
    for record in filter(None, cited):
        if record.kind in DIVISIONS and country in (record, *atlas.lineage(record)):
            if record.kind is Kind.COUNTY and record.parent == (state and state.gazref):
                _outline(atlas, record, geometry)
            elif not record.point:
                record.point, record.radius_km = point, radius
            if record.kind is not Kind.COUNTRY:
                _name_unit(atlas, record, fields)
            return
    record = Record(
        gazref_of(atlas, fields), name, Kind.DISTRICT, prominence=4.3, parent=(state or country).gazref
    )
    _name_unit(atlas, atlas.add(record), fields)
    _outline(atlas, record, geometry)


def _add_groupings(atlas: Atlas, units: list[tuple[dict, shapely.Geometry]]) -> None:
    """Regions that group a country's units, such as England's, or France's former ones."""
    groups = defaultdict(list)
    for fields, geometry in units:
        if fields["region"] and len(fields["region"]) > 9:
            groups[fields["iso_a2"], fields["region"]].append((fields["ne_id"], geometry))
    for (code, name), members in groups.items():
        country = atlas.codes.get(code)
        known = any(
            each.kind is not Kind.TOWN and country in (each, *atlas.lineage(each))
            for each in atlas.namesakes(name)
        )
        if country and not known and len(members) > 1:
            gazref = f"naturalearth:region-{min(ne_id for ne_id, _ in members)}"
            point, radius = extent_of(shapely.union_all([geometry for _, geometry in members]))
            atlas.add(Record(gazref, name, Kind.REGION, point, 0, 4.8, radius, country.gazref))


def _follow_the_towns(atlas: Atlas, units: list[tuple[dict, shapely.Geometry]]) -> None:
    """Where Natural Earth draws land in one country and GeoNames files it under another, follow GeoNames."""
    for fields, geometry in units:
        drawn = _country(atlas, fields["iso_a2"], fields["adm0_a3"])
        (towns,) = atlas.nearest_towns([geometry.representative_point().coords[0][::-1]], 3)
        filed = {atlas.ancestor(town, Kind.COUNTRY) for town in towns}
        inside = all(shapely.contains_xy(geometry, *town.point[::-1]) for town in towns[:2])
        if drawn in atlas.outlines and inside and len(filed) == 1 and drawn not in filed:
            (holder,) = filed
            atlas.outlines[drawn] = atlas.outlines[drawn].difference(geometry.buffer(0.001))
            atlas.outlines[holder] = atlas.outlines.get(holder, geometry).union(geometry)


def _pairs(
    outlines: list[shapely.Geometry], others: list[shapely.Geometry], degrees: float
) -> list[list[int]]:
    return shapely.STRtree(others).query(outlines, "dwithin", distance=degrees).T.tolist()


def _link_countries(atlas: Atlas) -> None:
    """GeoNames' neighbours are certain where the outlines agree, and the outlines may add doubtful ones."""
    countries = [each for each in atlas.of_kind(Kind.COUNTRY) if each in atlas.outlines]
    outlines = [shapely.simplify(atlas.outlines[each], 0.005) for each in countries]
    drawn = {(countries[a], countries[b]) for a, b in _pairs(outlines, outlines, 0.02) if a != b}
    for country in countries:
        for gazref in country.links:
            if (other := atlas.records[gazref]) in atlas.outlines and (country, other) not in drawn:
                country.links[gazref] = rcc.DISCRETE
    for country, other in drawn:
        country.links.setdefault(other.gazref, rcc.DISCRETE)


def _link_states(atlas: Atlas, lakes: list[shapely.Geometry]) -> None:
    """A shared line is a border. A shared point, a narrow gap or a shared lake leaves it in doubt."""
    states = [each for each in atlas.of_kind(Kind.STATE) if each in atlas.outlines]
    records = states + [each for each in atlas.of_kind(Kind.COUNTRY) if each in atlas.outlines]
    pieces = [
        (each, part)
        for each in records
        for part in shapely.get_parts(shapely.simplify(atlas.outlines[each], 0.002))
    ]
    owners, parts = zip(*pieces, strict=True)
    count = sum(owner.kind is Kind.STATE for owner in owners)
    lengths: dict[tuple[Record, Record], float] = defaultdict(float)
    for a, b in _pairs(list(parts[:count]), list(parts), _NEAR_DEGREES):
        if a < b and owners[a] is not owners[b] and owners[b] not in atlas.lineage(owners[a]):
            lengths[owners[a], owners[b]] += _shared_length(parts[a], parts[b])
    for a, b in _across_lakes(lakes, list(parts[:count])):
        if owners[a] is not owners[b]:
            lengths[owners[min(a, b)], owners[max(a, b)]] += 0
        if owners[a].parent != owners[b].parent:
            lengths[owners[a], atlas.records[owners[b].parent]] += 0
    for (state, other), length in lengths.items():
        home, abroad = (atlas.ancestor(each, Kind.COUNTRY) for each in (state, other))
        lawful = home is abroad or home.links.get(abroad.gazref) == rcc.EC
        relation = rcc.EC if lawful and length > _SHORTEST_BORDER_DEGREES else rcc.DISCRETE
        state.links[other.gazref] = relation
        if other.kind is Kind.STATE:
            other.links[state.gazref] = relation
    for state in states:
        state.traits |= Trait.DRAWN
    for country in atlas.of_kind(Kind.COUNTRY):
        siblings = [
            each for each in atlas.codes.values() if each.parent == country.gazref and each.kind is Kind.STATE
        ]
        if all(each in atlas.outlines for each in siblings):
            for state in siblings:
                state.traits |= Trait.COMPLETE


def _across_lakes(lakes: list[shapely.Geometry], parts: list[shapely.Geometry]) -> Iterator[tuple[int, int]]:
    """Pairs of parts that would meet if each lake went to its nearest shores."""
    shores = defaultdict(list)
    for lake, part in _pairs(lakes, parts, 0.02):
        shores[lake].append(part)
    for lake, shore in shores.items():
        west, south, east, north = lakes[lake].bounds
        grid = np.mgrid[west:east:0.08, south:north:0.08].reshape(2, -1)
        water = shapely.points(grid[:, shapely.contains_xy(lakes[lake], *grid)].T)
        nearby = [
            shapely.clip_by_rect(parts[part], west - 0.1, south - 0.1, east + 0.1, north + 0.1)
            for part in shore
        ]
        distances = shapely.distance(np.array(nearby)[:, None], water)
        nearest = distances < distances.min(axis=0, initial=np.inf) + 0.25
        for a, b in np.argwhere(nearest.astype(int) @ nearest.T).tolist():
            yield shore[a], shore[b]


def _shared_length(a: shapely.Geometry, b: shapely.Geometry) -> float:
    west, south, east, north = a.bounds
    nearby = shapely.clip_by_rect(b.boundary, west - 0.1, south - 0.1, east + 0.1, north + 0.1)
    if nearby.is_empty:
        return 0.0
    step = 0.01
    points = shapely.points(shapely.get_coordinates(shapely.segmentize(nearby, step)))
    shapely.prepare(a)
    return step / 2 * math.fsum(shapely.dwithin(a, points, 0.005))
