import json
import pickle
from pathlib import Path

import pytest
from click.testing import CliRunner

from spatialkg import InputError, Tagger
from spatialkg.cli import group
from spatialkg.extract.comparison import read_annotations
from spatialkg.extract.formats.spatialml import to_spatialml

EXAMPLES = Path(__file__).parents[2] / "examples/training"
BULLETINS, VISITS = EXAMPLES / "bulletins.jsonl", EXAMPLES / "visits.jsonl"


def run(*arguments, input=None):
    return CliRunner().invoke(group, list(map(str, arguments)), input=input)


def jsonl(*marked, **fields):
    """Each item is a text and the name of its one place."""
    records = (
        {"text": text, "places": [{"start": text.index(name), "end": text.index(name) + len(name), **fields}]}
        for text, name in marked
    )
    return "\n".join(json.dumps({"id": str(number)} | record) for number, record in enumerate(records))


def places(tagger, text):
    return [(place.span.text, place.form) for place in tagger.tag(text).places]


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained") / "model"
    result = run("train", BULLETINS, VISITS, "--model", folder)
    assert [Path(line).name for line in result.stdout.splitlines()] == [
        "grounding.json",
        "locations.npz",
        "places.en.json",
    ]
    return folder


def test_the_trained_crf_marks_named_and_nominal_places_in_new_text(trained):
    record = json.loads(run("tag", EXAMPLES / "new.txt", "--model", trained).stdout)
    found = [(place["text"], place["form"], place["country"]) for place in record["places"]]
    assert found == [("camp", "NOM", None), ("Eldoret", "NAM", "KE")]
    assert [link["type"] for link in record["links"]] == ["IN"]


def test_the_trained_svm_serves_only_when_the_papers_system_is_chosen(trained):
    def labels(one):
        return [(each.before, each.during, each.after) for each in one.tag("Ruth slept in Nakuru.").locations]

    assert labels(Tagger(model=trained, locations="paper")) == [("probYES", "certYES", "probYES")]
    assert Tagger(model=trained).tag("Ruth went to Nakuru.").locations[0].after == "certYES"


def test_spatialml_teaches_the_same_as_json_lines(tmp_path):
    (tmp_path / "xml").mkdir()
    for number, annotation in enumerate(read_annotations(BULLETINS)):
        (tmp_path / f"xml/{number:02}.xml").write_text(to_spatialml(annotation), encoding="utf-8")
    for name, path in (("a", tmp_path / "xml"), ("b", BULLETINS)):
        assert run("train", path, "--model", tmp_path / name).exit_code == 0
    for name in ("places.en.json", "grounding.json"):
        assert (tmp_path / "a" / name).read_text() == (tmp_path / "b" / name).read_text()


def test_the_disambiguator_learns_the_users_namesakes(tmp_path, tagger):
    texts = [(f"We met in Paris on day {day}.", "Paris") for day in range(30)]
    run("train", "-", "--model", tmp_path, "--only", "grounding", input=jsonl(*texts, geonameid=4717560))
    assert [one.tag("We met in Paris.").places[0].country for one in (tagger, Tagger(model=tmp_path))] == [
        "FR",
        "US",
    ]


def test_a_crf_without_nominals_leaves_them_to_the_shipped_model(tmp_path):
    texts = [(f"The crew is in zone{number} today.", f"zone{number}") for number in range(10)]
    assert "grounding: not trained" in run("train", "-", "--model", tmp_path, input=jsonl(*texts)).stderr
    assert places(Tagger(model=tmp_path), "The clinic is in zone3 today.") == [
        ("clinic", "NOM"),
        ("zone3", "NAM"),
    ]


@pytest.mark.parametrize(
    ("options", "template", "names", "new"),
    [
        ({"language": "de"}, "Wir wohnen in {} und arbeiten.", "Köln Bonn Wien Graz", "Bern"),
        ({}, "我们在{}工作。", "北京 上海 广州 成都", "武汉"),
    ],
)
def test_other_languages_can_be_trained(tmp_path, options, template, names, new):
    texts = jsonl(*((template.format(name), name) for name in names.split()))
    run("train", "-", "--model", tmp_path, *(["--lang", "de"] if options else []), input=texts)
    assert [path.name for path in tmp_path.iterdir()] == [f"places.{options.get('language', 'zh')}.json"]
    (place,) = Tagger(model=tmp_path, **options).tag(template.format(new)).places
    assert place.span.text == new and place.gazref


def test_source_data_helps_the_place_tagger(tmp_path):
    texts = jsonl(*[("We work at Plot Nine.", "Plot Nine")] * 3)
    run("train", "-", "--model", tmp_path, "--source", BULLETINS, "--method", "augment", input=texts)
    assert places(Tagger(model=tmp_path), "The road to Lodwar is closed.") == [("Lodwar", "NAM")]


def test_a_failed_run_leaves_the_folder_as_it_was(tmp_path):
    (tmp_path / "places.en.json").write_text("earlier")
    result = run("train", BULLETINS, "--model", tmp_path, "--only", "places", "--only", "locations")
    assert result.exit_code == 2 and "no English document has a location" in result.stderr
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"places.en.json": "earlier"}


def test_text_without_annotations_is_refused(tmp_path):
    result = run("train", "-", "--model", tmp_path, input='{"id": "a", "text": "Kisumu."}')
    assert result.exit_code == 2 and "no places or locations to learn from" in result.stderr


def test_a_folder_without_models_is_refused(tmp_path):
    with pytest.raises(InputError, match="holds no model"):
        Tagger(model=tmp_path)


def test_every_option_enters_the_fingerprint_and_survives_pickling(trained):
    options = [{}, {"model": trained}, {"language": "zh"}, {"locations": "paper"}]
    taggers = [Tagger(**one) for one in options]
    assert len({one.fingerprint for one in taggers}) == len(options)
    for one in taggers:
        annotation, copy = one.tag("Ruth slept in Nakuru."), pickle.loads(pickle.dumps(one))
        assert (copy.fingerprint, copy.tag("Ruth slept in Nakuru.")) == (one.fingerprint, annotation)
