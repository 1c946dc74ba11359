import json
import zipfile
from pathlib import Path

import pytest

from spatialkg.errors import InputError
from spatialkg.gazetteer import Gazetteer, Kind
from spatialkg.gazetteer.importers import import_layer
from spatialkg.reason import rcc
from tests.gazetteer.dumps import dump_row

EXAMPLES = Path(__file__).parents[2] / "examples/gazetteer"


@pytest.fixture
def imported(tmp_path):
    def build(name, content):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        import_layer([tmp_path / name], tmp_path / "own.gaz")
        return Gazetteer([tmp_path / "own.gaz"])

    return build


@pytest.fixture(scope="module")
def examples(tmp_path_factory):
    output = tmp_path_factory.mktemp("layer") / "own.gaz"
    assert import_layer([EXAMPLES / "sites.csv", EXAMPLES / "reserves.geojson"], output) == 4
    return Gazetteer([output])


def feature(geometry, **properties):
    return json.dumps({"type": "Feature", "properties": properties, "geometry": geometry})


def test_a_row_lies_in_the_division_that_it_names(examples, place):
    post = examples.dominant("Dunga Post")
    assert (post.gazref, post.name, post.kind, post.point) == (
        "sites:K1",
        "Dunga Health Post",
        Kind.FACILITY,
        (-0.143, 34.737),
    )
    assert rcc.entails(examples.label(post, place("Kisumu County")), rcc.PART)
    assert rcc.entails(examples.label(post, place("Uganda")), rcc.DISCRETE)


def test_a_point_alone_finds_its_state_and_country(examples, place):
    assert examples.label(examples.entry("sites:T1"), place("Texas")) == rcc.PROPER_PART


def test_a_polygon_is_kept_and_gives_the_extent(examples, place):
    reserve = examples.entry("reserves:R1")
    assert reserve.point == pytest.approx((-0.14, 34.73))
    assert reserve.radius_km == pytest.approx(4, abs=0.1)
    assert examples.shape(reserve)["type"] == "Polygon"
    assert rcc.entails(examples.label(reserve, place("Kenya")), rcc.SHARES_PART)


def test_a_point_near_a_border_or_in_contested_land_has_no_certain_country(imported, place):
    gazetteer = imported(
        "posts.csv", "id,name,lat,lon,country\n1,Bridge,48.574,7.80,\n2,Ridge,33.0,35.75,Israel\n"
    )
    for gazref, country in [
        ("posts:1", "France"),
        ("posts:1", "Germany"),
        ("posts:2", "Israel"),
        ("posts:2", "Syria"),
    ]:
        assert gazetteer.relation(gazetteer.entry(gazref), place(country)) >= {"EC", "TPP"}


def test_a_table_as_a_spreadsheet_saves_it_reads_the_same(imported):
    saved = "\ufeffSites\r\n\r\nPlace Name;Latitude;Lng;Country;Pop\r\nÖde Camp;-22,5;17,25;NA;1.200\r\n"
    camp = imported("sites.csv", saved).dominant("Ode Camp")
    assert (camp.point, camp.country, camp.population) == ((-22.5, 17.25), "NA", 1200)


def test_a_row_with_a_geonames_id_adds_names_to_that_place(imported):
    gazetteer = imported("nicknames.csv", "geonameid,name\n184745,Green City in the Sun\n")
    assert gazetteer.dominant("Green City in the Sun").name == "Nairobi"


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("1,Quay,95,10,", "sites.csv:2: latitude 95"),
        ("1,Quay,north,10,", "sites.csv:2: lat is not a number"),
        ("1,Quay,5,,", "sites.csv:2: it has only one"),
        ("1,,5,10,", "sites.csv:2: a name is needed"),
        ("1,Quay,,,Kenia Republik X", "sites.csv:2: the gazetteer has no country"),
        ("1,Quay,,,\n1,Jetty,,,", "sites.csv:3: the id '1' is used twice"),
        ("", "sites.csv: it holds no places"),
    ],
)
def test_a_bad_row_is_named_and_the_old_layer_stays(imported, tmp_path, rows, message):
    before = imported("old.csv", "name\nOld Quay\n").fingerprint
    with pytest.raises(InputError, match=message):
        imported("sites.csv", f"id,name,lat,lon,country\n{rows}\n")
    assert Gazetteer([tmp_path / "own.gaz"]).fingerprint == before
    assert sorted(path.name for path in tmp_path.iterdir()) == ["old.csv", "own.gaz", "sites.csv"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("[1]", "not GeoJSON"),
        ('{"features": [3]}', 'feature 1: it has no "geometry"'),
        (feature({"type": "Blob"}, name="Quay"), "feature 1: not a GeoJSON geometry"),
        (feature({"type": "Point", "coordinates": [500000, 4649776]}, name="Quay"), "use WGS84 degrees"),
        (feature(None, name="Quay", population="many"), "population is not a number"),
    ],
)
def test_bad_geojson_is_refused_with_its_cause(imported, content, message):
    with pytest.raises(InputError, match=message):
        imported("sites.geojson", content)


def test_an_output_that_is_no_layer_is_never_replaced(tmp_path):
    (table := tmp_path / "sites.csv").write_text("name\nQuay\n")
    with pytest.raises(InputError, match="not replaced"):
        import_layer([table], table)
    assert table.read_text() == "name\nQuay\n"


def test_a_zipped_dump_adds_places_under_the_snapshot_s_divisions(tmp_path, place):
    rows = dump_row(900000001, "Zorble Bayou", 29.8, -95.4, "H.STM") + dump_row(
        900000002, "Zorbleton", 29.9, -95.5
    )
    with zipfile.ZipFile(tmp_path / "US.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("readme.txt", "About this dump")
        archive.writestr("US.txt", rows)
    import_layer([tmp_path / "US.zip"], tmp_path / "us.gaz")
    gazetteer = Gazetteer([tmp_path / "us.gaz"])
    bayou, town = (gazetteer.lookup(name)[0].entry for name in ("Zorble Bayou", "Zorbleton"))
    assert (town.iri, town.county, bayou.type) == (
        "https://sws.geonames.org/900000002/",
        "Harris County",
        "WATER",
    )
    assert gazetteer.label(town, place("Texas")) == rcc.PROPER_PART
    assert gazetteer.label(bayou, place("Texas")) == rcc.SHARES_PART


def test_a_dump_repeats_nothing_that_the_snapshot_has(imported, gazetteer):
    (minor,) = (match.entry for match in gazetteer.lookup("Montmorenci") if match.entry.state == "SC")
    rows = dump_row(4699066, "Houston", 29.76, -95.36, aliases="Bayouopolis")
    layered = imported("part.txt", rows + dump_row(900000003, "Montmorenci", *minor.point, codes="US.SC."))
    assert layered.lookup("Houston") == gazetteer.lookup("Houston")
    assert layered.lookup("Bayouopolis")[0].entry.population > 2_000_000
    found = (match.entry for match in layered.lookup("Montmorenci"))
    assert [entry.geonameid for entry in found if entry.state == "SC"] == [900000003]


@pytest.mark.parametrize(
    ("feature", "others", "relation"),
    [
        *((code, "", rcc.PROPER_PART) for code in ("S.SCH", "S.CH", "S.RNCH", "P.PPLH", "T.ISL")),
        *((code, "KE", rcc.SHARES_PART) for code in ("H.MRSH", "T.BCH", "L.AREA")),
        ("T.ISL", "KE,UG", rcc.SHARES_PART),
        *((code, "", rcc.ANY) for code in ("A.ADM1H", "A.ADMDH", "L.RGNH")),
    ],
)
def test_only_a_former_division_may_lie_outside_its_country(imported, place, feature, others, relation):
    gazetteer = imported("KE.txt", dump_row(900000001, "Zorble", 0.5, 35, feature, "KE..", others=others))
    assert gazetteer.label(gazetteer.lookup("Zorble")[0].entry, place("Kenya")) == relation


@pytest.mark.parametrize(
    ("name", "lat", "lon", "feature"),
    [
        ("Red Sea", 20, 38, "H.SEA"),
        ("British Isles", 54, -4, "L.RGN"),
        ("Lake Victoria", -1, 33, "H.LK"),
        ("Mount Elgon", 1.13, 34.55, "T.MT"),
        ("Jomo Kenyatta International Airport", -1.32, 36.93, "S.AIRP"),
    ],
)
def test_a_row_for_a_shipped_feature_only_adds_names_to_it(imported, place, name, lat, lon, feature):
    layered = imported("part.txt", dump_row(900000001, name, lat, lon, feature, "..", "Zorba,Zorbe,Zorbo"))
    assert layered.entry("geonames:900000001") == layered.lookup("Zorbo")[0].entry == place(name)
    assert 900000001 not in [match.entry.geonameid for match in layered.lookup(name)]


def test_a_small_namesake_of_a_great_river_is_a_place_of_its_own(imported):
    layered = imported("US.txt", dump_row(900000001, "Missouri River", 44, -104, "H.STM", "US.SD."))
    assert layered.entry("geonames:900000001").geonameid == 900000001


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("admin1CodesASCII.txt", "KE.26\tKisumu\tKisumu\t191242\n", "admin1CodesASCII is not supported"),
        ("featureCodes_en.txt", "A.ADM1\tdivision\ta division\n", "featureCodes_en is not supported"),
        ("alternateNamesV2.zip", "PK", "alternateNamesV2 is not supported"),
        ("KE.txt", "KE\t40100\tKisumu\t\t\t\t\t\t\t-0.1\t34.75\t4\n", "postal codes are not supported"),
        ("KE.txt", dump_row(1, "Quay", 1, 2) + "2\tJetty\n", "KE.txt:2: a GeoNames row has 19"),
        ("KE.txt", dump_row(1, "Quay", "x", 2), "KE.txt:1: .* not a number"),
        ("KE.zip", "cut short", "not a readable zip archive"),
    ],
)
def test_a_damaged_dump_is_refused_with_its_line(imported, name, content, message):
    with pytest.raises(InputError, match=message):
        imported(name, content)
