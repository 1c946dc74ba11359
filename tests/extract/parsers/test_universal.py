import pytest

from spatialkg import Document, InputError, Tagger
from spatialkg.extract.syntax import Sentence, Word


def annotate(language, notation):
    """Each word is FORM/UPOS/HEAD/DEPREL."""
    text, words = "", []
    for index, (form, upos, head, deprel) in enumerate(word.split("/") for word in notation.split()):
        words.append(
            Word(index, len(text), len(text + form), form, form.lower(), upos, "", int(head) - 1, deprel)
        )
        text += form + " "
    return Tagger(language=language).annotate(Document("a", text), sentences=[Sentence(tuple(words))])


@pytest.mark.parametrize(
    ("language", "notation", "expected"),
    [
        ("fr", "Lyon/PROPN/4/nsubj est/AUX/4/cop en/ADP/4/case France/PROPN/0/root", [("Lyon", "France")]),
        ("fr", "Lyon/PROPN/4/nsubj est/AUX/4/cop en/ADP/4/case Italie/PROPN/0/root", [("Lyon", "Italie")]),
        ("fr", "Lyon/PROPN/5/nsubj est/AUX/5/cop pas/ADV/5/advmod en/ADP/5/case Italie/PROPN/0/root", []),
        ("fr", "Lyon/PROPN/4/nsubj est/AUX/4/cop en/ADP/4/case Italie/PROPN/0/root ?/PUNCT/4/punct", []),
        ("de", "Brasilien/PROPN/2/nsubj gewinnt/VERB/0/root in/ADP/4/case Frankreich/PROPN/2/obl", []),
        ("es", "Sevilla/PROPN/0/root en/ADP/3/case España/PROPN/1/nmod", [("Sevilla", "España")]),
        ("pl", "Kraków/PROPN/0/root ,/PUNCT/3/punct Polska/PROPN/1/appos", [("Kraków", "Polska")]),
        ("de", "Berlin/PROPN/0/root ,/PUNCT/3/punct Paris/PROPN/1/conj", []),
    ],
)
def test_containment_is_what_is_plainly_stated_or_borne_out(language, notation, expected):
    annotation = annotate(language, notation)
    places = [place.span.text for place in annotation.places]
    assert len(places) == 2
    assert [(places[link.source], places[link.target]) for link in annotation.links] == expected


def test_a_language_without_a_model_says_what_to_do():
    with pytest.raises(InputError, match="--parser stanza"):
        Tagger(language="de").tag("Köln liegt in Deutschland.")


def test_a_parsed_text_is_read_in_the_language_that_it_seems_to_be_in():
    notation = "Lyon/PROPN/4/nsubj est/AUX/4/cop en/ADP/4/case France/PROPN/0/root depuis/ADP/6/case"
    annotation = annotate(
        None, notation + " toujours/ADV/4/obl ,/PUNCT/8/punct bien/ADV/9/advmod sûr/ADJ/4/advmod"
    )
    assert annotation.document.unread_language is None
    assert [(link.source, link.type, link.target) for link in annotation.links] == [(0, "IN", 1)]
