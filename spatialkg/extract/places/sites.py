"""Institutions and buildings, which are places by their whole names: "Makerere University"."""

from collections.abc import Iterator, Sequence

from spatialkg.extract.analysis import Range
from spatialkg.extract.lang import en
from spatialkg.extract.places.attributes import noun_type
from spatialkg.extract.places.extents import cuts_a_name, indexes_of, is_capitalised, is_home_of, text_of
from spatialkg.extract.places.usage import is_placed
from spatialkg.extract.syntax import Sentence, Word
from spatialkg.gazetteer import Gazetteer, Kind
from spatialkg.gazetteer.namesakes import NOTED

__all__ = ["home_names", "institution_at", "site_names"]

_LISTS = en.word_lists("institutions")
_LOCAL = (Kind.NEIGHBOURHOOD, Kind.FACILITY)


def site_names(sentence: Sentence, names: Sequence[Range], gazetteer: Gazetteer) -> Iterator[Range]:
    """The names of sites that the sentence uses for places. They may take in some of its other ``names``."""
    words, named, reached = sentence.words, indexes_of(names), 0
    for noun in [word for word in words if word.text[0].isupper()]:
        if noun.index < reached or not _is_site_noun(noun):
            continue
        first, end = max(_start(words, noun.index, named), reached), _end(sentence, noun, named)
        if end is None or end - first < 2 or cuts_a_name(first, end, names):
            continue
        inner = [text_of(words[a:b]) for a, b in names if first <= a and b <= end]
        owned = noun.text.lower() not in _LISTS["institutions"] and any(map(gazetteer.has_name, inner))
        if owned and not gazetteer.has_name(text_of(words[first:end])):
            continue
        heads = [
            sentence.head_of(first, end),
            *(word for word in words[first:end] if sentence.preposition(word) == "at"),
        ]
        if any(_is_used_as_a_site(sentence, head, named) for head in heads):
            reached = end
            yield first, end


def institution_at(sentence: Sentence, noun: Word, named: set[int]) -> Range | None:
    """The name of the university, airport or the like that ``noun`` heads, if it heads one."""
    if not (_is_site_noun(noun) and noun.text.lower() in _LISTS["institutions"]):
        return None
    first, end = _start(sentence.words, noun.index, named), _end(sentence, noun, named)
    return (first, end) if end and end - first > 1 else None


def home_names(
    words: Sequence[Word], site: Range, names: Sequence[Range], gazetteer: Gazetteer
) -> Iterator[Range]:
    """Those of ``names`` in a site's name that are its town or state: Amherst, but not Logan or Columbia."""
    whole = text_of(words[slice(*site)])
    for first, end in names:
        is_part = site[0] <= first and end <= site[1] and (first, end) != site
        if not is_part or _is_site_noun(words[end - 1]):
            continue
        town = gazetteer.namesakes(text_of(words[first:end]))
        if not town or town.ranked[0].entry.kind in _LOCAL:
            continue
        listed = bool(gazetteer.namesakes(whole))
        if is_home_of(town.name, whole, gazetteer) if listed else town.ranked[0].prominence >= NOTED:
            yield first, end


def _is_site_noun(word: Word) -> bool:
    noun = word.text.lower()
    listed = noun_type(noun) == "FAC" or noun in _LISTS["institutions"] or noun in _LISTS["leading"]
    return listed and is_capitalised(word) and noun not in _LISTS["bodies"]


def _is_name_word(word: Word) -> bool:
    """Whether the word has a capital that is not due to its opening the sentence."""
    if word.index == 0:
        return word.upos == "PROPN" or (word.upos == "ADJ" and word.xpos == "NNP")
    return is_capitalised(word)


def _start(words: Sequence[Word], first: int, named: set[int]) -> int:
    """The first word of the name that has the word ``first`` in it."""
    while first:
        before = first - 1
        while before > max(first - 3, 0) and _joins(words, before, named):
            before -= 1
        in_a_name = {before, before + 1} <= named and words[before].upos != "PUNCT"
        if not (_is_name_word(words[before]) or in_a_name):
            break
        first = before
    return first


def _joins(words: Sequence[Word], index: int, named: set[int]) -> bool:
    """Whether an uncapitalised word links the words on either side of it into one name."""
    before, word = words[index - 1], words[index]
    if word.text in ("'s", "’s", "'", "’"):  # "Knucklehead's Bar", but not "Boston's Logan Airport".
        return word.start == before.end and (before.index not in named or _is_site_noun(words[index + 1]))
    if word.text in ("and", "&"):  # "Command and Staff College", but not "Rome and Fiumicino Airport".
        return before.relation == "compound" and before.index not in named and not _is_site_noun(before)
    if word.text in ("-", "–", "/"):
        return before.end == word.start and word.end == words[index + 1].start
    return word.text in _LISTS["particles"] or (word.text.isdigit() and word.relation != "dep")


def _run_end(words: Sequence[Word], end: int, named: set[int]) -> int:
    """The end of the capitalised words from ``end`` on."""
    while end < len(words):
        if is_capitalised(words[end]):
            end += 1
        elif _goes_on(words, end, named):
            end += 2
        else:
            break
    return end


def _goes_on(words: Sequence[Word], index: int, named: set[int]) -> bool:
    linking = words[index].text in _LISTS["particles"] or words[index].text in ("-", "–")
    return linking and any(map(is_capitalised, words[index + 1 : index + 2])) and _joins(words, index, named)


def _end(sentence: Sentence, noun: Word, named: set[int]) -> int | None:
    """The end of the name that ``noun`` heads; None if it only modifies, as in "Hospital Board"."""
    words, after, key = sentence.words, noun.index + 1, noun.text.lower()
    following = [word.text.lower() for word in words[after : after + 2]]
    if following[:1] == ["no."] and len(following) > 1:
        return after + 2
    if key in _LISTS["leading"] and (end := _run_end(words, after, named)) > after:
        last = words[end - 1]
        names_it = all(word.upos == "PROPN" for word in words[after:end] if is_capitalised(word))
        plain = last.index in named or (noun.relation != "compound" and last.relation == "flat")
        return end if names_it and plain and not _is_site_noun(last) else None
    if after < len(words) and is_capitalised(words[after]) and words[after].kind != "time":
        return None
    if key in _LISTS["with_of"] and following[:1] == ["of"]:
        first = after + 1 + (following[1:] == ["the"])
        if first < len(words) and is_capitalised(words[first]):
            end = _run_end(words, first, named)
            further = _is_site_noun(words[end - 1]) and _end(sentence, words[end - 1], named)
            return further or end  # "Hospital of the University of Pennsylvania".
    return after


def _is_used_as_a_site(sentence: Sentence, head: Word, named: set[int]) -> bool:
    """Whether something is at the site, goes to or from it, or says where it is."""
    if is_placed(sentence, head, named):
        return True
    parent, preposition = sentence.parent(head), sentence.preposition(head)
    if preposition in _LISTS["locatives"]:
        return True
    if parent is None:
        return all(word.upos != "VERB" and word.relation != "cop" for word in sentence.words)
    if preposition == "of":
        return parent.lemma in _LISTS["parts"] or noun_type(parent.lemma) == "FAC"
    if head.relation in ("conj", "appos") and preposition is None:
        return parent.index in named or (
            _is_site_noun(parent) and _is_used_as_a_site(sentence, parent, named)
        )
    if head.relation == "compound":
        return parent.text.islower() and parent.lemma in _LISTS["parts"]
    acted_on = head.relation in ("obj", "obl") or head.deprel == "nsubj:pass"
    return acted_on and parent.lemma in _LISTS["verbs"]
