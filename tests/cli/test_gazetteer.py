import json
from pathlib import Path

from click.testing import CliRunner

from spatialkg.cli import group

SITES = Path(__file__).parents[2] / "examples/gazetteer/sites.csv"


def run(*arguments, **environment):
    return CliRunner().invoke(group, ["gazetteer", *map(str, arguments)], env=environment)


def test_lookup_lists_the_best_known_first_and_says_how_many_more_there_are():
    result = run("lookup", "Paris", "--limit", 3)
    assert result.stdout.startswith("geonames:2988507")
    assert len(result.stdout.splitlines()) == 3
    assert "more; --limit 0" in result.stderr


def test_lookup_takes_an_iri_and_prints_json():
    record = json.loads(run("lookup", "https://sws.geonames.org/192950/", "--format", "json").stdout)
    assert (record["name"], record["type"], record["ancestors"]) == ("Kenya", "COUNTRY", ["geonames:6255146"])


def test_an_unknown_name_has_status_3():
    result = run("lookup", "Zorbleton")
    assert (result.exit_code, result.stdout) == (3, "")


def test_relate_prints_the_relation_between_its_readings():
    assert run("relate", "Kenya", "Uganda").stdout == "Kenya, Africa (EC) Uganda, Africa\n"


def test_imported_places_are_found_by_option_or_environment(tmp_path):
    layer = tmp_path / "own.gaz"
    assert "3 places written" in run("import", SITES, "-o", layer).stderr
    assert run("lookup", "Dunga Post", "--gazetteer", layer).stdout.startswith("sites:K1")
    info = run("info", SPATIALKG_GAZETTEER=str(layer)).stdout
    assert f"3 places  {layer}" in info
    assert "GeoNames" in info


def test_a_table_given_in_place_of_a_layer_has_status_2():
    result = run("lookup", "Paris", "--gazetteer", SITES)
    assert result.exit_code == 2
    assert "gazetteer import" in result.stderr


def test_a_third_level_is_not_called_a_district():
    lines = run("lookup", "Kwale District", "--format", "json").stdout.splitlines()
    assert {json.loads(line)["kind"] for line in lines} == {"state", "subdivision"}
