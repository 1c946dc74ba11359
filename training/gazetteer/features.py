"""Natural Earth's seas, lakes, rivers, islands, ranges and regions."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import shapely

from spatialkg.gazetteer.entry import DIVISIONS, Kind, NameKind, Trait
from spatialkg.gazetteer.extent import extent_of
from spatialkg.gazetteer.writer import Record
from spatialkg.reason import rcc
from training.gazetteer.atlas import Atlas, radius_km
from training.gazetteer.outlines import foreign_names, gazref_of
from training.gazetteer.rivers import Courses
from training.gazetteer.sources import POLITICS, WORDS, natural_earth

__all__ = ["add_features", "reconcile_links"]

_THEMES = {
    "10m_geography_marine_polys": Kind.SEA,
    "10m_lakes": Kind.LAKE,
    "10m_rivers_lake_centerlines": Kind.RIVER,
    "10m_geography_regions_polys": None,
    "10m_geography_regions_points": None,
}
_MARGINS_DEGREES = {Kind.LAKE: 0.3, Kind.ISLAND: 0.3, Kind.RIVER: 1.2}
"""How far beyond its drawn shape a feature could reach. Other kinds are drawn only to hold a label."""
_WIDEST_MARGIN = 2.0
_OUTLINE_ERROR_DEGREES = 0.05
_SHORE_STEP_DEGREES, _SHORE_STEPS = 0.05, 6
_LARGE_TOWN = 20_000


def add_features(atlas: Atlas, sources: Path) -> None:
    """Add the named physical features, with the countries and states that each does or could reach."""
    divisions = [each for each in atlas.of_kind(Kind.COUNTRY, Kind.STATE) if each in atlas.outlines]
    tree = shapely.STRtree([shapely.simplify(atlas.outlines[each], 0.02) for each in divisions])
    large_towns = [town for town in atlas.towns if town.population >= _LARGE_TOWN]
    town_tree = shapely.STRtree(shapely.points([town.point[::-1] for town in large_towns]))
    for district in atlas.of_kind(Kind.DISTRICT):
        inner = shapely.simplify(atlas.outlines[district], 0.02).buffer(-_OUTLINE_ERROR_DEGREES, quad_segs=1)
        _hold_towns(atlas, district, inner, large_towns, town_tree)
    for theme, kind in _THEMES.items():
        courses = Courses(sources, theme) if kind is Kind.RIVER else None
        for fields, geometry in _merged(sources, theme):
            own_kind = kind or Kind(WORDS["natural_earth_kinds"].get(fields["featurecla"].lower(), "terrain"))
            if record := _add(atlas, fields, geometry, own_kind):
                sure, possible = courses.of(_name(fields), geometry) if courses else (geometry, geometry)
                _link(record, sure, possible, divisions, tree)
                if fields["featurecla"] == "Island":
                    _hold_towns(atlas, record, geometry, large_towns, town_tree)


def reconcile_links(atlas: Atlas) -> None:
    """Make an area's links agree with the hierarchy, which other sources may have set."""
    for area in atlas.records.values():
        if area.kind in DIVISIONS or not area.traits & (Trait.COMPLETE | Trait.DRAWN):
            continue
        holders = list(atlas.lineage(area))
        for other in [atlas.records[gazref] for gazref in area.links]:
            chain = [other, *atlas.lineage(other)]
            elsewhere = area.certain == 0 and holders and holders[0] not in chain and other not in holders
            if elsewhere and rcc.entails(area.links[other.gazref], rcc.SHARES_PART):
                del area.links[other.gazref]
            elif area.links[other.gazref] & rcc.SHARES_PART:
                _leave_open(area, [each for each in chain if each.kind is Kind.COUNTRY])
        _leave_open(area, holders)


def _leave_open(area: Record, divisions: list[Record]) -> None:
    area.links = {each.gazref: rcc.ANY for each in divisions} | area.links


def _name(fields: dict) -> str:
    """The English name, or the map's label if that is the fuller one ("Lake Ontario")."""
    if fields["name"].startswith("Lake "):
        return fields["name"]
    return fields["name_en"] or (fields["name"].title() if fields["name"].isupper() else fields["name"])


def _merged(sources: Path, theme: str) -> Iterator[tuple[dict, shapely.Geometry]]:
    """Features, with the pieces of one river or ocean joined."""
    groups = defaultdict(list)
    for fields, geometry in natural_earth(sources, theme):
        if _name(fields) and fields["featurecla"] not in ("Continent", "Dragons-be-here"):
            groups[_name(fields), fields["wikidataid"] or fields.get("rivernum") or fields["ne_id"]].append(
                (fields, geometry)
            )
    for members in groups.values():
        fields = min((fields for fields, _ in members), key=lambda each: each["scalerank"])
        geometry = shapely.union_all([geometry for _, geometry in members])
        yield fields, shapely.line_merge(geometry) if "Line" in geometry.geom_type else geometry


def _add(atlas: Atlas, fields: dict, geometry: shapely.Geometry, kind: Kind) -> Record | None:
    name = _name(fields)
    point, radius = extent_of(geometry)
    names = [fields["name"], fields.get("name_alt"), fields.get("namealt"), fields.get("label")]
    if kind in (Kind.ISLAND, Kind.REGION):
        # An island that is a country or a state is one place to those who name it.
        for twin in atlas.namesakes_near(name, point, radius / 2 + 40):
            if twin.kind in (Kind.COUNTRY, Kind.STATE) and 0.4 * twin.radius_km < radius + 30:
                atlas.name(twin, names, NameKind.ALTERNATE)
                return None
    bare = name
    is_bare_river = kind is Kind.RIVER and "River" not in name
    if is_bare_river and any(each.prominence > 5.5 for each in atlas.namesakes(name)):
        name = f"{name} River"
    prominence = max(3.5, (7.2 if kind is Kind.SEA else 6.6) - 0.35 * fields["scalerank"])
    record = atlas.add(Record(gazref_of(atlas, fields), name, kind, point, 0, prominence, max(radius, 10)))
    atlas.name(record, [bare, *names], NameKind.SHORT if bare == name else NameKind.ALTERNATE)
    if kind is Kind.SEA and name.endswith(("Ocean", " Sea")) and fields["scalerank"] <= 1:
        atlas.name(record, [name.rpartition(" ")[0]], NameKind.SHORT)
    foreign_names(atlas, record, fields)
    if geometry.length:
        atlas.outlines[record] = geometry
    return record


def _link(
    record: Record,
    sure: shapely.Geometry,
    possible: shapely.Geometry,
    divisions: list[Record],
    tree: shapely.STRtree,
) -> None:
    """It shares a part with a division that it reaches well into, and could with any near where it may be."""
    rough, widest = shapely.simplify([sure, possible], [0.02, 0.05], preserve_topology=bool(sure.area))
    margin = _MARGINS_DEGREES.get(record.kind, _WIDEST_MARGIN)
    if record.kind is Kind.RIVER:
        margin += record.radius_km / 600
    near = tree.query(widest, "dwithin", distance=margin).tolist()
    countries = [divisions[index] for index in near if divisions[index].kind is Kind.COUNTRY]
    record.links = {divisions[index].gazref: rcc.ANY for index in near}
    shares = {}
    if record.kind is not Kind.SEA:
        for index in tree.query(rough, "intersects").tolist():
            if share := _share(record.kind, rough, tree.geometries[index]):
                shares[divisions[index]] = share
                thin = record.kind is Kind.RIVER or record.radius_km < divisions[index].radius_km
                record.links[divisions[index].gazref] = (
                    rcc.SHARES_PART & rcc.NOT_AROUND if thin else rcc.SHARES_PART
                )
    if record.kind is Kind.LAKE:
        for state in _shore_states(rough, divisions, tree):
            if any(state.parent == country.gazref for country in shares):
                record.links[state.gazref] &= rcc.SHARES_PART
    record.traits |= Trait.COMPLETE | Trait.DRAWN
    held = [each for each in shares if each.kind is Kind.COUNTRY]
    touched = [divisions[index] for index in tree.query(rough, "dwithin", distance=0.15)]
    touched = [each for each in touched if each.kind is Kind.COUNTRY]
    if len(held) == 1 == len(touched):
        record.parent = held[0].gazref
        record.certain = 0 if record.kind is Kind.ISLAND or len(countries) == 1 else None
        record.traits |= Trait.SHARES_PARENT
    if held and (record.certain is None or not record.parent):
        sides = {code for country in touched for code in _continents(country, rough)}
        around = widest.convex_hull.buffer(margin, quad_segs=1)
        reach = {code for country in countries for code in _continents(country, around)}
        record.setting |= {"fit": "inside" if len(sides) == 1 else "unsure", "reach": sorted(reach | sides)}
        if len(sides) == 1:
            record.setting["continent"] = sides.pop()


def _shore_states(lake: shapely.Geometry, divisions: list[Record], tree: shapely.STRtree) -> Iterator[Record]:
    """The states with a long shore on a lake. Their outlines leave large lakes out."""
    shore = shapely.points(shapely.get_coordinates(shapely.segmentize(lake, _SHORE_STEP_DEGREES)))
    _, touched = tree.query(shore, "dwithin", distance=0.01)
    for index, count in Counter(touched.tolist()).items():
        if divisions[index].kind is Kind.STATE and count >= _SHORE_STEPS:
            yield divisions[index]


def _hold_towns(
    atlas: Atlas, area: Record, outline: shapely.Geometry, towns: list[Record], tree: shapely.STRtree
) -> None:
    """A town on an island or in a former division shares a part with it, and if small is inside it."""
    for town in (towns[index] for index in tree.query(outline, "contains")):
        lineage = list(atlas.lineage(town))
        if area.kind is Kind.ISLAND or atlas.records[area.parent] in lineage:
            small = 5 * radius_km(town) < area.radius_km
            area.links[town.gazref] = rcc.HAS_PROPER_PART if small else rcc.SHARES_PART
            if state := atlas.ancestor(town, Kind.STATE):
                area.links.setdefault(state.gazref, rcc.ANY)


def _continents(country: Record, geometry: shapely.Geometry) -> set[str]:
    """The continents of the part of a country that a geometry covers."""
    code = country.setting["country"]
    for rule in POLITICS["straddles"]:
        if code in rule["margins"]:
            ring, (inner, outer) = shapely.Polygon(rule["ring"]), rule["continents"]
            return (
                {inner}
                if ring.contains(geometry)
                else {inner, outer}
                if ring.intersects(geometry)
                else {outer}
            )
    return {country.setting["continent"], *POLITICS["continents"]["unsure"].get(code, ())}


def _share(kind: Kind, feature: shapely.Geometry, division: shapely.Geometry) -> bool:
    """Whether a feature lies in a division by more than the error of the drawing."""
    division = shapely.make_valid(
        shapely.clip_by_rect(division, *feature.envelope.buffer(1).bounds), method="structure"
    )
    common = shapely.make_valid(feature).intersection(division)
    if not feature.area:
        return not common.is_empty and (
            not feature.length or common.intersects(division.buffer(-0.08, quad_segs=2))
        )
    least = 0.02 if kind in (Kind.LAKE, Kind.ISLAND) else 0.3
    return common.area > 0.25 * feature.area or not common.buffer(-least, quad_segs=2).is_empty
