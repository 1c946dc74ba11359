import subprocess
import sys

import pytest

from spatialkg import InputError, Tagger
from spatialkg.extract.languages import language_by_script, primary_language


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("", "en"),
        ("北京", "zh"),
        ("她在Google的臺北辦公室工作。", "zh"),
        ("Fengshan (凤山县) is a county of Guangxi.", "en"),
        ("私は東京に住んでいます。", "en"),
        ("Łódź 😀", "en"),
    ],
)
def test_the_script_chooses_the_language(text, language):
    assert language_by_script(text) == language


def test_a_code_is_read_without_its_case_script_or_region():
    assert [primary_language(code) for code in ("zh-Hant", "EN_gb", "cmn", "de")] == ["zh", "en", "zh", "de"]


@pytest.mark.parametrize("options", [{"language": "Chinese"}, {"parser": "spacy"}, {"locations": "svm"}])
def test_an_unknown_option_value_is_named(options):
    with pytest.raises(InputError, match=next(iter(options.values()))):
        Tagger(**options)


def test_english_loads_nothing_that_only_other_languages_and_training_need():
    script = "import sys, spatialkg; spatialkg.Tagger().tag('Ann is in Lima.'); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    ).stdout.split()
    assert {"rjieba", "opencc", "pycrfsuite", "sklearn", "scipy", "stanza", "torch"}.isdisjoint(loaded)
