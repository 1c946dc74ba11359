"""Names that places share with people, firms, languages and bodies, and the signs of which is meant."""

from functools import lru_cache

from spatialkg.extract.lang import en
from spatialkg.extract.measures import find_headings
from spatialkg.extract.places.attributes import noun_type
from spatialkg.extract.places.extents import text_of
from spatialkg.extract.syntax import Sentence, Word

__all__ = [
    "acts_as_a_state",
    "could_name_a_place",
    "is_compass_point",
    "is_occasion",
    "is_personal_name",
    "looks_like_a_toponym",
]

_LISTS = en.word_lists("lookalikes")
_BEFORE_NAMESAKES = _LISTS["before_bodies"] | _LISTS["makes"]
_PLACE_SUFFIXES = tuple(en.word_lists("mentions")["place_suffixes"])
_PERSONAL = frozenset[str]().union(*en.word_lists("personal_names").values())


def is_personal_name(name: str) -> bool:
    """Whether people commonly bear the name."""
    return name.casefold() in _PERSONAL


def looks_like_a_toponym(name: str) -> bool:
    """Whether a name is one word that ends as those of places do: "Karsholm"."""
    return " " not in name and name.casefold().endswith(_PLACE_SUFFIXES) and not is_personal_name(name)


def is_occasion(word: Word) -> bool:
    """Whether the word heads the name of an event, as in "the Battle of Hastings"."""
    return word.text.lower() in _LISTS["occasions"]


@lru_cache(4_096)
def is_compass_point(name: str) -> bool:
    """Whether a name is only a direction: "the West", "the North-East"."""
    return any(heading.span.text == name for heading in find_headings(name))


def acts_as_a_state(sentence: Sentence, word: Word) -> bool:
    """Whether the word is the subject of what governments do: "Jordan reopens crossing"."""
    verb = sentence.parent(word)
    if word.relation != "nsubj" or verb is None:
        return False
    headline = sentence.words[-1].upos != "PUNCT" and verb.xpos != "VBD"
    official = verb.lemma in _LISTS["acts_of_state"] or (headline and verb.lemma in _LISTS["statements"])
    return official and not any(other.text.lower() in _LISTS["personal_pronouns"] for other in sentence.words)


def could_name_a_place(sentence: Sentence, first: int, end: int) -> bool:
    """Whether a run of words is here no bare direction, and no name of an event or of a place's namesake."""
    words = sentence.words[first:end]
    if is_compass_point(text_of(words)):
        return _is_qualified(sentence, end) and not sentence.children(words[-1], "det")  # "West, Texas".
    if is_occasion(words[-1]) and (len(words) > 1 or sentence.children(words[-1], "det")):
        return False
    return not _is_namesake(sentence, first, end)


def _is_namesake(sentence: Sentence, first: int, end: int) -> bool:
    """Whether a run of words that could name a place here names a firm, a product, a language or a body."""
    words = sentence.words
    name = text_of(words[first:end]).casefold()
    before = words[first - 1].text if first and words[first - 1].text[0].isupper() else ""
    after = words[end].text if end < len(words) and words[end].text[0].isupper() else ""
    if before.lower() in _BEFORE_NAMESAKES or after.lower() in _LISTS["after_bodies"]:
        return True
    if name in _LISTS["firms"] or name in _LISTS["makes"]:
        return not _is_used_as_a_place(sentence, first, end)
    if name in _LISTS["software"]:
        verb = sentence.parent(words[first])
        written = verb is not None and verb.lemma in _LISTS["authoring"]
        about_computing = written or any(word.lemma in _LISTS["computing"] for word in words)
        return about_computing and not _is_qualified(sentence, end)
    return False


def _is_qualified(sentence: Sentence, end: int) -> bool:
    """Whether a noun of place or a container follows a name: "Amazon basin", "Nokia, Finland"."""
    following = sentence.words[end : end + 2]
    if following and noun_type(following[0].lemma) not in (None, "FAC", "VEHICLE"):
        return True
    if len(following) < 2 or following[0].text != ",":
        return False
    outer = following[1]
    return outer.upos == "PROPN" and outer.kind == "place" and outer.relation != "conj"


def _is_used_as_a_place(sentence: Sentence, first: int, end: int) -> bool:
    head = sentence.head_of(first, end)
    if _is_qualified(sentence, end):
        return True
    if head.relation == "compound":
        return sentence.words[head.head].lemma in _LISTS["landscape"]
    while head.relation == "conj" and not sentence.children(head, "case", "det"):
        head = sentence.words[head.head]
    parent, preposition = sentence.parent(head), sentence.preposition(head)
    if sentence.children(head, "det"):
        return head.lemma in _LISTS["with_article"] or head.kind == "place"
    if parent is None:
        return preposition in _LISTS["spatial"]
    if head.relation == "nsubj":
        described = noun_type(parent.lemma) not in (None, "FAC") or parent.lemma in _LISTS["moving"]
        return described or (parent.kind == "place" and sentence.preposition(parent) in _LISTS["spatial"])
    if preposition in _LISTS["spatial"]:
        return parent.lemma not in _LISTS["holdings"]
    return parent.lemma in _LISTS["moving"] or (preposition == "of" and noun_type(parent.lemma) == "PPL")
