"""A town with its state or country, where the sentence alone does not show two place names."""

from collections.abc import Iterator, Sequence
from itertools import count

from spatialkg.extract.analysis import Range
from spatialkg.extract.lang import en
from spatialkg.extract.places.extents import indexes_of, is_capitalised, overlaid, text_of
from spatialkg.extract.places.lookalikes import is_compass_point, is_personal_name, looks_like_a_toponym
from spatialkg.extract.syntax import Sentence, Word
from spatialkg.gazetteer import Gazetteer
from spatialkg.gazetteer.entry import DIVISIONS, SETTLEMENTS
from spatialkg.gazetteer.namesakes import LISTED, NOTED
from spatialkg.gazetteer.nesting import Standing, nest
from spatialkg.gazetteer.spelling import fold

__all__ = ["address_names"]

_LISTS = en.word_lists("mentions")
_LONGEST_TOWN, _LONGEST_ADDRESS = 4, 7


def address_names(sentence: Sentence, names: Sequence[Range], gazetteer: Gazetteer) -> list[Range]:
    """Each name in "Graz Austria" and "Salem, OR". ``names`` are those that the network found."""
    words, named = sentence.words, indexes_of(names)
    found: list[Range] = []
    for first, end in _runs(words, named):
        if end - first <= _LONGEST_ADDRESS:
            marked = named.issuperset(range(first, end))
            if marked or sentence.head_of(first, end).kind != "organization":
                found += _parts(words, first, end, marked, gazetteer)
    for word in words[1:]:
        if word.text.lower() in _LISTS["divisions"]:
            found = overlaid(_division(sentence, word, gazetteer), found)
    codes = [
        word for word in words if word.text.isupper() and word.text.isalpha() and len(word.text) in (2, 3)
    ]
    for code in codes:
        found = overlaid(_before_code(words, code, named, gazetteer), found)
    return found


def _division(sentence: Sentence, noun: Word, gazetteer: Gazetteer) -> list[Range]:
    """The listed division whose name ends in an abbreviation, as "Story Co." does, unless it is a firm."""
    words, end = sentence.words, noun.index + 1
    first = noun.index
    while first > max(noun.index - _LONGEST_TOWN, 0) and is_capitalised(words[first - 1]):
        first -= 1
    prose = any(word.is_tensed for word in words)
    if first == noun.index or (prose and sentence.head_of(first, end).kind == "organization"):
        return []
    listed = gazetteer.namesakes(text_of(words[first:end])).of_kind(DIVISIONS)
    return [(first, end)] if listed else []


def _before_code(words: Sequence[Word], code: Word, named: set[int], gazetteer: Gazetteer) -> list[Range]:
    """The town before a state's code, and the code; nothing unless the state has such a town."""
    end = code.index - (code.index > 0 and words[code.index - 1].text == ",")
    first = end
    while first > max(end - _LONGEST_TOWN, 0) and (words[first - 1].text[0].isupper() or first - 1 in named):
        first -= 1
    # In a text that is all capitals, "OR" before another word is a conjunction.
    shouted = all(
        word.text.isupper() for word in (*words[end - 1 : end], *words[code.index + 1 : code.index + 2])
    )
    goes_on = code.index + 1 < len(words) and shouted and code.upos != "PROPN"
    if first == end or goes_on or not gazetteer.has_name(code.text):
        return []
    state = gazetteer.namesakes(code.text).of_kind(LISTED)
    for start in range(first, end):
        name = text_of(words[start:end])
        inside_a_name = start > first and {start - 1, start} <= named
        bare_person = end == code.index and start not in named and is_personal_name(name)
        bare_direction = end == code.index and is_compass_point(name)
        if inside_a_name or bare_person or bare_direction or not gazetteer.has_name(name):
            continue
        if nest(gazetteer, gazetteer.namesakes(name).of_kind(SETTLEMENTS), state).inside:
            surname = start > first and words[start].relation == "flat" and start not in named
            return [] if surname else [(start, end), (code.index, code.index + 1)]
    return []


def _runs(words: Sequence[Word], named: set[int]) -> Iterator[Range]:
    """The longest runs of two or more proper nouns and words of names."""
    members = named.union([word.index for word in words if word.upos == "PROPN"])
    for first in sorted(members):
        if first + 1 in members and first - 1 not in members:
            yield first, next(end for end in count(first + 2) if end not in members)


def _parts(words: Sequence[Word], first: int, end: int, marked: bool, gazetteer: Gazetteer) -> list[Range]:
    """A run of words as a place and its containers, the last a state or country; or nothing."""
    if end - first < 2:
        return []
    if gazetteer.has_name(name := text_of(words[first:end])):
        if any(fold(each.entry.name) == fold(name) for each in gazetteer.namesakes(name).ranked):
            return []
        marked = False  # It is an alias, which is an address only if the gazetteer bears that out.
    for cut in range(first + 1, end):
        outer = text_of(words[cut:end])
        if not (gazetteer.has_name(outer) and _may_be_a_land(outer, gazetteer)):
            continue
        inner = _parts(words, first, cut, marked, gazetteer) or [(first, cut)]
        if _is_address(text_of(words[slice(*inner[-1])]), outer, marked, gazetteer):
            return [*inner, (cut, end)]
    return []


def _may_be_a_land(name: str, gazetteer: Gazetteer) -> bool:
    namesakes = gazetteer.namesakes(name)
    return any(each.entry.kind in LISTED for each in namesakes.ranked)


def _is_address(inner: str, outer: str, marked: bool, gazetteer: Gazetteer) -> bool:
    """Whether two names side by side are a place and its state or country.

    Unless the network has ``marked`` them as places, they must be unlike "George Washington".
    """
    modifies = is_compass_point(inner) or gazetteer.is_demonym(inner) or gazetteer.is_demonym(outer)
    if modifies:
        return False
    if not gazetteer.has_name(inner):
        return looks_like_a_toponym(inner) and bool(gazetteer.namesakes(outer).of_kind(LISTED).dominant)
    part, whole = gazetteer.namesakes(inner), gazetteer.namesakes(outer).of_kind(LISTED)
    nesting = nest(gazetteer, part, whole)
    if marked:
        return nesting.inside or (nesting.standing is Standing.CONFLICT and part.well_known)
    if not nesting.inside or (is_personal_name(inner) and is_personal_name(outer)):
        return False
    return nesting.pairs[0][0].prominence >= NOTED
