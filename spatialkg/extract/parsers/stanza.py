"""Stanza's words, trees and entities. Nothing here downloads a model."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from hashlib import sha256
from itertools import pairwise
from pathlib import Path
from threading import Lock
from typing import Any

from spatialkg.errors import InputError, MissingExtraError
from spatialkg.extract.annotation import Document, Place, Span
from spatialkg.extract.draft import Mentions, Parse
from spatialkg.extract.languages import primary_language
from spatialkg.extract.syntax import Sentence, Word
from spatialkg.gazetteer import Gazetteer

__all__ = ["digest", "from_stanza", "parse"]

_PROCESSORS = ("tokenize", "mwt", "pos", "lemma", "depparse", "ner")
_PLACES = frozenset({"GPE", "LOC", "LOCATION", "FAC", "GPE_LOC", "GPE_ORG"})
_PEOPLES = frozenset({"NORP", "MISC"})
_KINDS = {"PER": "person", "PERSON": "person", "ORG": "organization"} | dict.fromkeys(_PLACES, "place")
_ONE_AT_A_TIME = Lock()


def from_stanza(document: Any, gazetteer: Gazetteer, offset: int = 0) -> Parse:
    """The sentences and places of a ``stanza.Document`` whose text starts at ``offset``.

    Raises ``InputError`` if it has no trees, or no offsets into its text.
    """
    sentences = tuple(_sentence(one, offset) for one in document.sentences if one.words)
    if all(token.ner is None for token in document.iter_tokens()):
        return Parse(sentences)
    places = []
    for entity in document.build_ents():
        article, *others = entity.tokens
        first = others[0] if others and article.text.lower() == "the" else article
        span = Span(
            first.start_char + offset,
            entity.end_char + offset,
            document.text[first.start_char : entity.end_char],
        )
        if entity.type in _PLACES or (entity.type in _PEOPLES and gazetteer.is_demonym(span.text)):
            places.append(Place(span, adjectival=entity.type in _PEOPLES))
    return Parse(sentences, Mentions(tuple(places)))


def _sentence(sentence: Any, offset: int) -> Sentence:
    words = tuple(word for token in sentence.tokens for word in _words(token, offset))
    found = Sentence(words) if all(word.head < len(words) for word in words) else Sentence(())
    roots = [word for word in found.words if word.head < 0]
    if len(roots) != 1 or len(found.subtree(roots[0])) != len(words):
        raise InputError("a sentence of the Stanza document has no tree: run the processor 'depparse'")
    return found


def _words(token: Any, offset: int) -> Iterator[Word]:
    if token.start_char is None:
        raise InputError("the Stanza document has no character offsets: make it from text")
    for word in token.words:
        # The words of a contraction ("du": de, le) that does not spell them out share its offsets.
        spelt = token if word.start_char is None else word
        yield Word(
            word.id - 1,
            spelt.start_char + offset,
            spelt.end_char + offset,
            word.text,
            (word.lemma or word.text).lower(),
            word.upos or "X",
            word.xpos or "",
            (word.head or 0) - 1,
            word.deprel or "dep",
            _KINDS.get((token.ner or "").partition("-")[2]),
        )


def parse(document: Document, language: str, gazetteer: Gazetteer) -> Parse:
    """Run Stanza's pipeline for ``language`` on each zone of ``document``, and on what lies between them."""
    text = document.text
    edges = sorted({0, len(text), *(edge for zone in document.zones for edge in (zone.start, zone.end))})
    with _ONE_AT_A_TIME:
        pipeline = _pipeline(_folder(), language)
        parts = [
            from_stanza(pipeline(text[start:end]), gazetteer, start)
            for start, end in pairwise(edges)
            if text[start:end].strip()
        ]
    return _joined(parts)


def _joined(parts: Sequence[Parse]) -> Parse:
    whole = Parse(tuple(sentence for part in parts for sentence in part.sentences))
    marked = [part.mentions for part in parts if part.mentions]
    places = tuple(place for mentions in marked for place in mentions.places)
    return replace(whole, mentions=Mentions(places)) if marked else whole


def digest() -> str:
    """A digest of Stanza's version and of the names and sizes of its models."""
    folder = _folder()
    models = sorted(
        (path.relative_to(folder).as_posix(), path.stat().st_size) for path in folder.glob("*/*/*.pt")
    )
    return sha256(f"{_stanza().__version__} {models}".encode()).hexdigest()


def _stanza() -> Any:
    try:
        import stanza
    except ModuleNotFoundError:
        raise MissingExtraError("--parser stanza", "stanza") from None
    return stanza


def _folder() -> Path:
    return Path(_stanza().resources.common.DEFAULT_MODEL_DIR)


@cache
def _pipeline(folder: Path, language: str) -> Any:
    stanza = _stanza()
    try:
        resources = stanza.resources.common.load_resources_json(str(folder))
        language = language.lower() if language.lower() in resources else primary_language(language)
        if not (listed := stanza.resources.common.get_language_resources(resources, language)):
            raise InputError(f"Stanza has no models for the language {language!r}", folder)
        processors = [name for name in _PROCESSORS if name in listed["packages"]["default"]]
        return stanza.Pipeline(
            language, str(folder), processors=processors, download_method=None, logging_level="ERROR"
        )
    except FileNotFoundError:
        command = f"""python -c "import stanza; stanza.download('{language}')\""""
        raise InputError(
            f"Stanza's models for {language!r} are not here; to fetch them, run {command}", folder
        ) from None
