"""Finds the mentions of places in a parsed sentence, with SpatialML's extents."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from spatialkg.extract.analysis import Analysis, Range
from spatialkg.extract.annotation import Form, Place
from spatialkg.extract.draft import in_text_order
from spatialkg.extract.lang import en
from spatialkg.extract.places.attributes import describe, noun_type
from spatialkg.extract.places.extents import indexes_of, indexes_of_places
from spatialkg.extract.places.lookalikes import could_name_a_place, is_occasion
from spatialkg.extract.places.name_spans import chance_of_name, name_ranges
from spatialkg.extract.places.sites import home_names, site_names
from spatialkg.extract.places.usage import is_placed
from spatialkg.extract.syntax import Sentence, Word, range_around, span_of
from spatialkg.gazetteer import Gazetteer

__all__ = ["find_mentions"]

_LISTS = en.word_lists("mentions")
_INSIDE = _LISTS["locatives"] - {"at", "near"}
_AT_OR_BY = _LISTS["locatives"] | _LISTS["paths"]
_ABOARD = _LISTS["locatives"] | {"on", "from"}
_NAME_PARTS = ("compound", "flat", "amod", "nummod")

# The probabilities of heading a place phrase that each kind of word needs.
_LISTED_NOUN = 0.05
_OTHER_NOUN = 0.8
_PROPER_NOUN = 0.9

_SITE = 0.8
"""The probability given to a name that its noun and its use show to be a place's."""


def find_mentions(
    text: str, sentence: Sentence, analysis: Analysis, gazetteer: Gazetteer, known: Sequence[Place] = ()
) -> list[Place]:
    """The places of ``sentence`` in text order: those ``known`` already, then what does not overlap them.

    Only a town in the name of a site that is there lies inside another mention: "[[Amherst] College]".
    """
    places, words, names = list(known), sentence.words, name_ranges(analysis)
    taken = indexes_of_places(sentence, known)

    def mention(first: int, end: int, form: Form, confidence: float) -> Place:
        span = span_of(text, words[first:end])
        return describe(Place(span, form, confidence=round(confidence, 3)), sentence)

    for site in site_names(sentence, names, gazetteer):
        if taken.isdisjoint(range(*site)):
            taken.update(range(*site))
            places.append(mention(*site, Form.NAM, _SITE))
            for town in home_names(words, site, names, gazetteer):
                places.append(mention(*town, Form.NAM, chance_of_name(analysis, *town)))
    for first, end, form, confidence in _extents(sentence, analysis, names, taken.copy()):
        if not taken.isdisjoint(range(first, end)):
            continue
        taken.update(range(first, end))
        if form is Form.NAM and _is_eponym(words[end:]):
            continue
        place = mention(first, end, form, confidence)
        if form is Form.NOM and (whole := _compound_name(sentence, words[first])) != (first, end):
            place = replace(
                place, name=" ".join(text[words[whole[0]].start : words[whole[1] - 1].end].split())
            )
        places.append(place)
    return in_text_order(places)


def _extents(
    sentence: Sentence, analysis: Analysis, names: Sequence[Range], known: set[int]
) -> Iterator[tuple[int, int, Form, float]]:
    """Possible mentions, best first: toponyms, other named places, nominals."""
    for noun, label in pairwise(sentence.words):
        if noun.kind == "place" and _is_labelled(sentence, noun, label):
            if any(first <= noun.index < end and end - first > 1 for first, end in names):
                continue
            yield noun.index, label.index + 1, Form.NAM, max(float(analysis.sites[noun.index]), 0.5)
    for first, end in names:
        if any(word.text[0].isalnum() for word in sentence.words[first:end]):
            yield first, end, Form.NAM, chance_of_name(analysis, first, end)
    chances = analysis.sites.tolist()
    places = indexes_of(names) | known
    places.update([index for index, chance in enumerate(chances) if chance > _OTHER_NOUN])
    for word, chance in zip(sentence.words, chances, strict=True):
        if word.upos not in ("NOUN", "PROPN") or word.relation in ("compound", "flat"):
            continue
        if word.upos == "PROPN" and _is_named_site(sentence, word, chance, places):
            yield *_compound_name(sentence, word), Form.NAM, max(chance, 0.5)
        if _is_nominal(sentence, word, chance, places):
            yield word.index, word.index + 1, Form.NOM, max(chance, 0.5)


def _is_labelled(sentence: Sentence, noun: Word, label: Word) -> bool:
    """Whether two words name one place of a series: "Room 12", "Sector B", "Site Alpha"."""
    marks = label.text.isdigit() or (len(label.text) == 1 and label.text.isupper())
    marks = marks or label.text.lower() in _LISTS["labels"]
    attached = label.head == noun.index and label.relation == "flat" and noun.relation != "compound"
    if not (marks and attached and noun.text[0].isupper()):
        return False
    # Corpora of toponyms leave out the numbered roads and exits that a story passes by.
    located = noun.relation == "nsubj" or sentence.preposition(noun) in _INSIDE
    return located or noun_type(noun.lemma) == "FAC"


def _compound_name(sentence: Sentence, head: Word) -> Range:
    """The capitalised words that make one name with ``head``: "Mercy Hospital", "Kamau's Butchery"."""
    parts = [head]
    if head.upos == "PROPN" and not noun_type(head.lemma):
        owners = sentence.children(head, "nmod:poss")
        parts += [
            one for one in owners if (one.index + 2, one.upos, one.kind) == (head.index, "PROPN", "person")
        ]
    for part in parts:
        for child in sentence.children(part, *_NAME_PARTS):
            if child.xpos in ("NNP", "NNPS") or (head.upos == "PROPN" and not child.text.islower()):
                parts.append(child)
    return range_around(parts)


def _is_named_site(sentence: Sentence, word: Word, chance: float, places: set[int]) -> bool:
    """Whether a name that is no toponym is used as a place's: a hospital's, a room's, a camp's."""
    first, end = _compound_name(sentence, word)
    if end - first == 1 and noun_type(word.lemma):
        return False
    listed = noun_type(word.lemma) or noun_type(sentence.words[first].lemma)
    if sentence.preposition(word) in _AT_OR_BY:
        holds = word.kind == "place" and any(one.index in places for one in sentence.children(word, "nsubj"))
        likely = holds or chance > (_LISTED_NOUN if listed else _PROPER_NOUN)
    else:
        likely = bool(listed or chance > _PROPER_NOUN) and is_placed(sentence, word, places)
    is_firm = sentence.words[end - 1].text.lower() in _LISTS["firm_endings"]
    return likely and not is_firm and could_name_a_place(sentence, first, end)


def _is_nominal(sentence: Sentence, word: Word, chance: float, places: set[int]) -> bool:
    if word.lemma in _LISTS["relational"] or is_occasion(word):
        return False
    concrete = word.kind not in ("abstract", "time", "event", "person")
    if (listed := noun_type(word.lemma)) == "VEHICLE":
        parent = sentence.parent(word)
        entered = word.relation == "obj" and parent is not None and parent.lemma in _LISTS["boarding"]
        likely = entered or sentence.preposition(word) in _ABOARD
    elif word.lemma in _LISTS["ambiguous"]:
        likely = chance > _OTHER_NOUN or (concrete and is_placed(sentence, word, places))
    elif listed:
        locative = concrete and sentence.preposition(word) in _LISTS["locatives"]
        likely = (
            chance > _LISTED_NOUN or locative or (word.kind != "person" and is_placed(sentence, word, places))
        )
    else:
        fixed = concrete and bool(places) and is_placed(sentence, word, places, chance > _LISTED_NOUN)
        likely = word.upos == "NOUN" and (chance > _OTHER_NOUN or fixed)
    return likely and not _is_generic(sentence, word)


def _is_generic(sentence: Sentence, word: Word) -> bool:
    """Whether the noun stands for a kind, as both do in "a small town is better than a big city"."""
    determiners = {child.lemma for child in sentence.children(word, "det", "nmod:poss", "nummod")}
    if determiners & _LISTS["quantifiers"]:
        return True
    if determiners - {"a", "an"} or sentence.children(word, "nmod", "acl", "compound", "appos"):
        return False
    if sentence.preposition(word) in _LISTS["comparisons"]:
        return True
    predicate = sentence.parent(word)
    if word.deprel != "nsubj" or predicate is None or sentence.children(predicate, "case"):
        return False
    verbs = sentence.children(predicate, "cop", "aux")
    return predicate.upos != "VERB" and any(verb.is_present_tense or verb.xpos == "MD" for verb in verbs)


def _is_eponym(following: Sequence[Word]) -> bool:
    for word in following[:3]:
        if word.lemma in _LISTS["eponyms"]:
            return True
        if word.upos != "PROPN" and word.lemma not in _LISTS["eponym_modifiers"]:
            break
    return False
