"""Finds the mentions of places in a parsed sentence, with SpatialML's extents."""

from collections.abc import Iterator, Sequence

import numpy as np

from spatialkg.extract.annotation import Form, Place, Span
from spatialkg.extract.model.decoding import best_spans
from spatialkg.extract.model.network import Analysis
from spatialkg.extract.places.attributes import describe, noun_type
from spatialkg.extract.syntax import Sentence, Word
from spatialkg.extract.wordlists import word_lists

__all__ = ["find_mentions"]

_LISTS = word_lists(__package__, "mentions.toml")
_NAME_PARTS = ("compound", "flat", "amod", "nummod")

# The probabilities of heading a place phrase that each kind of word needs.
_LISTED_NOUN = 0.1
_OTHER_NOUN = 0.6
_PROPER_NOUN = 0.9


def find_mentions(
    text: str, sentence: Sentence, analysis: Analysis, known: Sequence[Place] = ()
) -> list[Place]:
    """The places of ``sentence`` in text order: those ``known`` already, then what does not overlap them."""
    places = list(known)
    taken = {word.index for place in known for word in sentence.covering(place.span.start, place.span.end)}
    for first, end, form, confidence in _extents(sentence, analysis):
        if not taken.isdisjoint(range(first, end)):
            continue
        taken.update(range(first, end))
        if not (form is Form.NAM and _is_eponym(sentence.words[end:])):
            span = Span.of(text, sentence.words[first].start, sentence.words[end - 1].end)
            places.append(describe(Place(span, form, confidence=round(confidence, 3)), sentence))
    return sorted(places, key=lambda place: place.span)


def _extents(sentence: Sentence, analysis: Analysis) -> Iterator[tuple[int, int, Form, float]]:
    """Possible mentions, best first: toponyms, other named places, nominals."""
    for _, first, end in best_spans(np.log(analysis.names + 1e-9)):
        if any(word.text[0].isalnum() for word in sentence.words[first:end]):
            yield first, end, Form.NAM, 1 - float(analysis.names[first:end, 0].mean())
    for word, chance in zip(sentence.words, analysis.sites.tolist(), strict=True):
        if word.upos == "PROPN" and chance > _PROPER_NOUN and _preposition(sentence, word):
            yield *_name_around(sentence, word), Form.NAM, chance
        if word.upos in ("NOUN", "PROPN") and _is_nominal(sentence, word, chance):
            yield word.index, word.index + 1, Form.NOM, max(chance, 0.5)


def _name_around(sentence: Sentence, head: Word) -> tuple[int, int]:
    parts = [head]
    for part in parts:
        parts += [child for child in sentence.children(part, *_NAME_PARTS) if not child.text.islower()]
    return min(part.index for part in parts), max(part.index for part in parts) + 1


def _preposition(sentence: Sentence, word: Word) -> str | None:
    return next((case.lemma for case in sentence.children(word, "case") if case.index < word.index), None)


def _is_nominal(sentence: Sentence, word: Word, chance: float) -> bool:
    if word.lemma in _LISTS["relational"] or word.relation in ("compound", "flat"):
        return False
    if noun_type(word.lemma) is None:
        likely = chance > _OTHER_NOUN and word.upos == "NOUN"
    else:
        concrete = word.kind not in ("abstract", "time", "event", "person")
        likely = chance > _LISTED_NOUN or (concrete and _preposition(sentence, word) in _LISTS["locatives"])
    return likely and not _is_generic(sentence, word)


def _is_generic(sentence: Sentence, word: Word) -> bool:
    """Whether the noun stands for a kind, as both do in "a small town is better than a big city"."""
    determiners = {child.lemma for child in sentence.children(word, "det", "nmod:poss", "nummod")}
    if determiners & _LISTS["quantifiers"]:
        return True
    if determiners - {"a", "an"} or sentence.children(word, "nmod", "acl", "compound", "appos"):
        return False
    if _preposition(sentence, word) in _LISTS["comparisons"]:
        return True
    predicate = sentence.parent(word)
    if word.deprel != "nsubj" or predicate is None or sentence.children(predicate, "case"):
        return False
    return any(verb.xpos in ("VBZ", "VBP", "MD") for verb in sentence.children(predicate, "cop", "aux")) and (
        predicate.upos != "VERB"
    )


def _is_eponym(following: Sequence[Word]) -> bool:
    noun = next((word for word in following if word.lemma not in _LISTS["eponym_modifiers"]), None)
    return noun is not None and noun.lemma in _LISTS["eponyms"]
