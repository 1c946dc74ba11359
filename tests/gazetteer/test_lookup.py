import pickle
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from shapely.geometry import shape

from spatialkg.errors import InputError
from spatialkg.gazetteer import Gazetteer, Kind
from spatialkg.gazetteer.writer import Record, write_layer


@pytest.mark.parametrize(
    ("name", "label"),
    [
        ("KISUMU", "Kisumu"),
        ("the Netherlands", "Netherlands"),
        ("Sao Paulo", "São Paulo"),
        ("Zu\u0308rich", "Zürich"),
        ("Saint Louis", "St. Louis"),
        ("Ft. Worth", "Fort Worth"),
        ("S. C.", "South Carolina"),
        ("Calif.", "California"),
        ("CA", "California"),
        ("U.S", "United States"),
        ("DR Congo", "Democratic Republic of the Congo"),
        ("Republic of the Congo", "Republic of the Congo"),
        ("Kenya's", "Kenya"),
        ("Kenyans", "Kenya"),
        ("Ontarians", "Ontario"),
        ("W. Virginia", "West Virginia"),
        ("Bombay", "Mumbai"),
        ("Sichuan Province", "Sichuan"),
        ("Nevada County", "Nevada County"),
        ("River Nile", "Nile"),
        ("Everest", "Mount Everest"),
        ("West Africa", "West Africa"),
        ("USSR", "Soviet Union"),
        ("湖北", "Hubei"),
        ("北京市", "Beijing"),
        ("Москва", "Moscow"),
    ],
)
def test_a_name_is_found_as_people_write_it(gazetteer, name, label):
    assert gazetteer.lookup(name)[0].entry.name == label


def test_a_code_matches_only_in_capitals(gazetteer):
    assert gazetteer.lookup("IN")[0].entry.name == "Indiana"
    assert "Indiana" not in {match.entry.name for match in gazetteer.lookup("in")}


@given(st.text(st.characters(), max_size=30))
def test_any_text_can_be_looked_up(gazetteer, text):
    prominences = [match.prominence for match in gazetteer.lookup(text)]
    assert prominences == sorted(prominences, reverse=True)
    assert gazetteer.entry(f"x:{text}") is None


def test_an_entry_carries_its_ids_and_spatialml_attributes(gazetteer):
    houston = gazetteer.entry("geonames:4699066")
    assert (houston.name, houston.type, houston.ctv) == ("Houston", "PPL", "CITY")
    assert (houston.continent, houston.country, houston.state, houston.county) == (
        "NA",
        "US",
        "TX",
        "Harris County",
    )
    assert houston.iri == "https://sws.geonames.org/4699066/"
    assert [each.geonameid for each in gazetteer.ancestors(houston)][1:] == [4736286, 6252001, 6255149]


@pytest.mark.parametrize(
    "name", ["Springfield", "Nile", "Heathrow", "Montmorenci", "Kisumu International Airport"]
)
def test_every_source_is_reached_by_gazref_and_iri(gazetteer, name):
    entries = [match.entry for match in gazetteer.lookup(name)]
    assert entries
    assert entries == [gazetteer.entry(entry.gazref) for entry in entries]
    assert entries == [gazetteer.entry_of_iri(entry.iri) for entry in entries]


@pytest.mark.parametrize(("name", "country"), [("Marseille", "FR"), ("Kisumu", "KE"), ("Philadelphia", "US")])
def test_a_famous_town_dominates_its_name(gazetteer, name, country):
    assert (gazetteer.dominant(name).country, gazetteer.dominant(name).ctv) == (country, "CITY")


@pytest.mark.parametrize("name", ["Springfield", "Georgia", "Hyderabad", "Smithville", "Zorbleton"])
def test_nothing_dominates_a_shared_or_obscure_name(gazetteer, name):
    assert gazetteer.dominant(name) is None


def test_demonyms_are_told_from_names(gazetteer):
    assert all(map(gazetteer.is_demonym, ["Kenyan", "Texans", "European", "Dutch", "Londoners"]))
    assert not any(map(gazetteer.is_demonym, ["Kenya", "Jordan", "Manchester", "Pacific", "table"]))


def test_han_names_come_with_their_kinds(gazetteer):
    names = dict(gazetteer.han_names())
    assert (names["中国"], names["湖北省"], names["武汉"]) == (Kind.COUNTRY, Kind.STATE, Kind.SEAT)


def test_shapes_hold_their_towns(gazetteer, place):
    for area, town in [("Kenya", "Nairobi"), ("Texas", "Dallas")]:
        assert shapely.contains_xy(shape(gazetteer.shape(place(area))), *place(town).point[::-1])
    assert gazetteer.shape(place("Nairobi")) is None
    assert dict(gazetteer.shapes(Kind.LAKE))[place("Lake Victoria")] == gazetteer.shape(
        place("Lake Victoria")
    )
    drawn = {feature["properties"]["name"] for feature in gazetteer.base_map()["features"]}
    assert drawn >= {"Kenya", "France", "Norway", "Antarctica"}


def test_threads_share_a_gazetteer(gazetteer):
    names = [f"San {saint}" for saint in ("José", "Juan", "Pedro", "Luis", "Diego", "Miguel")] * 4
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(Gazetteer().lookup, names)) == list(map(gazetteer.lookup, names))


def test_a_gazetteer_pickles_as_its_paths_and_its_fingerprint_follows_content(gazetteer, tmp_path):
    fingerprints = []
    for name in ("Quay", "Quay", "Jetty"):
        write_layer(tmp_path / "own.gaz", [Record("own:1", name, Kind.FACILITY)])
        pickled = pickle.dumps(Gazetteer([tmp_path / "own.gaz"]))
        assert len(pickled) < 1000
        assert pickle.loads(pickled).entry("own:1").name == name
        fingerprints.append(pickle.loads(pickled).fingerprint)
    assert gazetteer.fingerprint != fingerprints[0] == fingerprints[1] != fingerprints[2]


def test_a_file_that_is_no_layer_is_refused_with_advice(tmp_path):
    (tmp_path / "sites.csv").write_text("name,lat,lon\nQuay,1,2\n" * 20)
    with pytest.raises(InputError, match=r"sites\.csv: .*gazetteer import"):
        Gazetteer([tmp_path / "sites.csv"])
    with pytest.raises(InputError, match="no such gazetteer file"):
        Gazetteer([tmp_path / "absent.gaz"])


def test_a_layer_of_a_newer_format_is_refused(tmp_path):
    write_layer(tmp_path / "new.gaz", [])
    with closing(sqlite3.connect(tmp_path / "new.gaz")) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(InputError, match="format 99"):
        Gazetteer([tmp_path / "new.gaz"])


def test_lookup_and_grounding_import_no_heavy_library():
    script = """if True:
        import sys
        from spatialkg.gazetteer import Gazetteer
        Gazetteer().lookup("Paris")
        assert not {"numpy", "shapely"} & set(sys.modules)
        from spatialkg.extract.grounding import Disambiguator
        Disambiguator(Gazetteer())
        assert not {"numba", "scipy", "shapely", "sklearn"} & set(sys.modules)
    """
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
