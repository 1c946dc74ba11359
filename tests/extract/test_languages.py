import subprocess
import sys

import pytest

from spatialkg import InputError, Tagger
from spatialkg.extract.languages import language_by_script, primary_language, unread_language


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


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("Los heridos fueron trasladados de Mérida a Campeche. Son las tres y la casa está vacía.", "es"),
        ("Die Verletzten wurden von Kassel nach Göttingen gebracht, sagte die Polizei am Montag.", "de"),
        ("Der Bürgermeister war am Montag in Kassel und fuhr dann nach Bonn.", "de"),
        ("O presidente chegou ontem a Lisboa para uma visita.", "pt"),
        ("Mvua kubwa ilinyesha Kisumu jana usiku na watu wengi walihama.", "sw"),
        ("Москва является столицей и крупнейшим городом России.", "ru"),
        ("私は東京に住んでいます。昨日は電車で大阪へ行きました。", "ja"),
    ],
)
def test_another_language_is_named_and_yields_no_places(tagger, caplog, text, code):
    annotation = tagger.tag(text, id="note")
    assert (annotation.document.unread_language, annotation.places) == (code, ())
    assert f"note: not read, since its language seems to be '{code}'" in caplog.text


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Köln",
        "He died at Buenos Aires in 1975.",
        "Rio de Janeiro, São José dos Campos, Foz do Iguaçu, Juiz de Fora",
        "Mexico, Oaxaca, 5 km N de San Juan del Rio",
        "Anopheles gambiae, Aedes aegypti, Culex pipiens, Culex tarsalis, Kisumu",
        "nairobi mombasa kisumu nakuru eldoret",
        "Salem, OR reefer dry van pallets liftgate",
        'The sign at the gate in Lyon said "défense de stationner devant la porte", and so we left the car.',
        "她在臺北的辦公室工作，昨天去了高雄，明天還要去台中開會。",
    ],
)
def test_names_notes_and_quotations_are_no_other_language(text):
    assert unread_language(text) is None


def test_terse_english_needs_no_identifier_and_a_few_english_words_make_no_text_english(monkeypatch):
    assert unread_language("Option non autorisée dans le mode pipeline") == "fr"
    monkeypatch.setattr("spatialkg.extract.languages._identifier", None)
    assert unread_language("Rebel fighters attack army convoy, kill seven soldiers") is None


def test_a_language_that_the_user_names_is_not_doubted():
    annotation = Tagger(language="en").tag("Die Verletzten wurden von Kassel nach Göttingen gebracht.")
    assert annotation.document.unread_language is None
    assert "Kassel" in [place.span.text for place in annotation.places]


def test_the_command_says_that_a_text_was_not_read():
    text = "Le maire de Lyon est parti pour Paris hier soir."
    command = [sys.executable, "-m", "spatialkg", "tag", "-"]
    done = subprocess.run(command, input=text, capture_output=True, encoding="utf-8", check=True)
    assert "not read, since its language seems to be 'fr'" in done.stderr
    assert '"unread_language": "fr"' in done.stdout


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
    assert {"py3langid", "rjieba", "opencc", "pycrfsuite", "sklearn", "scipy", "stanza", "torch"}.isdisjoint(
        loaded
    )
