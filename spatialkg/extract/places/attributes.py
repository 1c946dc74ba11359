"""The SpatialML attributes of a mention that its own words give."""

from dataclasses import replace

from spatialkg.extract.annotation import Form, Place
from spatialkg.extract.lang import en
from spatialkg.extract.measures import find_headings
from spatialkg.extract.syntax import Sentence, Word

__all__ = ["describe", "noun_type"]

_TYPES = {noun: kind for kind, nouns in en.word_lists("nouns").items() for noun in nouns}
_MODS = {word: mod for mod, words in en.word_lists("mods").items() for word in words}
_CTV = {"city": "CITY", "town": "TOWN", "village": "VILLAGE"}
_LEADING_NOUNS = ("lake", "mount", "fort", "river", "gulf", "cape")


def noun_type(lemma: str) -> str | None:
    """The SpatialML type of the places that a common noun names, if it is listed."""
    return _TYPES.get(lemma)


def describe(place: Place, sentence: Sentence) -> Place:
    """``place`` with its ``type``, ``ctv``, ``mod`` and ``adjectival`` filled in where they are missing."""
    words = sentence.covering(place.span.start, place.span.end)
    if not words:
        return place
    head = sentence.head_of(words[0].index, words[-1].index + 1)
    common = head.upos == "NOUN" and (noun_type(head.lemma) or sentence.children(head, "det", "nmod:poss"))
    form = Form.NOM if common and place.span.text.islower() else place.form
    noun = words[0] if len(words) > 1 and words[0].lemma in _LEADING_NOUNS else words[-1]
    kind = noun_type(noun.lemma) if form is Form.NOM or len(words) > 1 else None
    if kind == "MTN" and noun.xpos in ("NNS", "NNPS"):
        kind = "MTS"
    adjectival = place.adjectival or (form is Form.NAM and head.upos == "ADJ")
    kind, ctv = place.type or kind, place.ctv or (_CTV.get(noun.lemma) if form is Form.NOM else None)
    mod = place.mod or (None if adjectival else _mod(sentence, words[0], head, form))
    if (form, kind, ctv, mod, adjectival) == (place.form, place.type, place.ctv, place.mod, place.adjectival):
        return place
    return replace(place, form=form, type=kind, ctv=ctv, mod=mod, adjectival=adjectival)


def _part_named(word: Word) -> str | None:
    headings = find_headings(word.text)
    return headings[0].point if headings else _MODS.get(word.lemma)


def _mod(sentence: Sentence, first: Word, head: Word, form: Form) -> str | None:
    """The part or surroundings meant in "southern Kenya", "the north of Kenya" or "the Kenya border"."""
    words, parent = sentence.words, sentence.parent(head)
    before = words[first.index - 1] if first.index else None
    if before and form is Form.NAM and before.relation in ("amod", "compound") and before.head >= first.index:
        start = before.index
        while start >= 2 and words[start - 1].text == "-" and _part_named(words[start - 2]):
            start -= 2
        headings = find_headings("".join(word.text for word in words[start : first.index]))
        # In "the southern Kerala district" it is the district that is southern.
        if head.relation != "compound" and (headings or _MODS.get(before.lemma) == "CENTRAL"):
            return headings[-1].point if headings else "CENTRAL"
    if parent is None or parent.upos != "NOUN":
        return None
    if head.relation == "compound":
        return "BORDER" if _MODS.get(parent.lemma) == "BORDER" else None
    if [case.lemma for case in sentence.children(head, "case")] != ["of"]:
        return None
    # "In the north of Kenya" is a part of it; "to the north of Kenya" is not.
    inside = all(case.lemma != "to" for case in sentence.children(parent, "case"))
    part = _part_named(parent)
    return part if sentence.children(parent, "det") and (inside or parent.lemma in _MODS) else None
