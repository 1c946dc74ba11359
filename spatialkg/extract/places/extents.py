"""Where a place name begins and ends, by the gazetteer."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from spatialkg.extract.analysis import Range
from spatialkg.extract.annotation import Place
from spatialkg.extract.lang import en
from spatialkg.extract.measures import find_headings
from spatialkg.extract.places.attributes import noun_type
from spatialkg.extract.syntax import Sentence, Word
from spatialkg.gazetteer import Gazetteer, Kind
from spatialkg.gazetteer.namesakes import LISTED, coincide

__all__ = [
    "conjoined_names",
    "cuts_a_name",
    "indexes_of",
    "indexes_of_places",
    "is_capitalised",
    "is_home_of",
    "mend",
    "overlaid",
    "text_of",
]

_LISTS = en.word_lists("mentions")
_LONGEST_CONJUNCT = 4


def text_of(words: Sequence[Word]) -> str:
    """The words, with a space wherever the text parts them."""
    text = words[0].text
    for one, word in pairwise(words):
        text += " " + word.text if one.end < word.start else word.text
    return text


def is_capitalised(word: Word) -> bool:
    """Whether the word could be part of a name."""
    return word.text[0].isupper() and word.upos in ("PROPN", "ADJ", "NOUN")


def indexes_of(ranges: Iterable[Range]) -> set[int]:
    """The indexes of the words in ``ranges``."""
    return {index for first, end in ranges for index in range(first, end)}


def indexes_of_places(sentence: Sentence, places: Iterable[Place]) -> set[int]:
    """The indexes of the words that ``places`` touch."""
    return {word.index for place in places for word in sentence.covering(place.span.start, place.span.end)}


def cuts_a_name(first: int, end: int, names: Iterable[Range]) -> bool:
    """Whether a run of words begins or ends in the middle of one of ``names``."""
    return any(start < edge < stop for start, stop in names for edge in (first, end))


def overlaid(ranges: Sequence[Range], above: Sequence[Range]) -> list[Range]:
    """In text order: ``above``, and those of ``ranges`` that share no word with them."""
    if not above:
        return sorted(ranges)
    covered = indexes_of(above)
    return sorted([*above, *(one for one in ranges if covered.isdisjoint(range(*one)))])


def mend(words: Sequence[Word], ranges: Sequence[Range], gazetteer: Gazetteer) -> list[Range]:
    """``ranges``, joined or widened to whole names, and without compass words that are no part of one."""

    def listed(first: int, end: int) -> bool:
        return gazetteer.has_name(text_of(words[first:end]))

    mended: list[Range] = []
    for first, end in sorted(ranges):
        while end - first > 1 and _is_pictograph(words[end - 1]):
            end -= 1
        while end - first > 1 and _is_pictograph(words[first]):
            first += 1
        if mended and (start := mended[-1][0]) < first <= (reached := mended[-1][1]):
            if first < reached or listed(start, end):
                first, end = mended.pop()[0], max(end, reached)
            elif reached - start == 1 and find_headings(words[start].text):
                mended.pop()
        if _ends_the_name(words, first, end, gazetteer):
            end += 1
        elif end - first > 1 and _is_modifier(words[first]) and not listed(first, end):
            first += listed(first + 1, end)
        mended.append((first, end))
    return mended


def _is_modifier(word: Word) -> bool:
    return bool(find_headings(word.text)) or word.text.lower() in en.word_lists("lookalikes")["before_bodies"]


def _is_pictograph(word: Word) -> bool:
    return unicodedata.category(word.text[0]) == "So"


def _ends_the_name(words: Sequence[Word], first: int, end: int, gazetteer: Gazetteer) -> bool:
    """Whether the next word ends this name: "Front Street", but not "Florida Highway Patrol"."""
    if end == len(words) or any(word.upos == "PROPN" for word in words[end + 1 : end + 2]):
        return False
    word = words[end]
    if word.text.isdigit() or (len(word.text) == 1 and word.relation == "flat"):
        return word.head == first and noun_type(words[first].lemma) is not None
    completes = noun_type(word.lemma) or words[end - 1].upos == "ADJ"
    if not is_capitalised(word):
        return False
    if word.text.lower() in _LISTS["name_endings"]:
        return True
    if not (completes and gazetteer.has_name(whole := text_of(words[first : end + 1]))):
        return False
    institution = word.text.lower() in en.word_lists("institutions")["institutions"]
    return not (institution and is_home_of(text_of(words[first:end]), whole, gazetteer))


def is_home_of(town: str, site: str, gazetteer: Gazetteer) -> bool:
    """Whether a listed site is at a place called ``town``: Amherst College is, Columbia University is not."""
    towns = [one.entry for one in gazetteer.namesakes(town).ranked if one.entry.kind is not Kind.FACILITY]
    return any(coincide(one.entry, other) for one in gazetteer.namesakes(site).likely for other in towns)


def conjoined_names(words: Sequence[Word], names: Sequence[Range], gazetteer: Gazetteer) -> Iterator[Range]:
    """The listed names with "and" in them, of which ``names`` has a part: "Antigua and Barbuda"."""
    named, reached = indexes_of(names), 0
    for at, word in enumerate(words):
        if word.text.lower() not in ("and", "&") or named.isdisjoint((at - 1, at + 1, at + 2)):
            continue
        firsts = [first for first in range(max(reached, at - _LONGEST_CONJUNCT), at) if first in named]
        firsts += [at - 1] * (at > reached and is_capitalised(words[at - 1]))
        last = min(at + _LONGEST_CONJUNCT, len(words) - 1)
        ends = [index + 1 for index in range(last, at, -1) if index in named or is_capitalised(words[index])]
        for first, end in ((first, end) for first in firsts for end in ends):
            if not cuts_a_name(first, end, names) and _is_one_place(
                words[first:at], words[first:end], gazetteer
            ):
                reached = end
                yield first, end
                break


def _is_one_place(left: Sequence[Word], whole: Sequence[Word], gazetteer: Gazetteer) -> bool:
    """Whether ``whole`` is listed, and is not rather two countries or states: "Serbia and Montenegro"."""
    name = text_of(whole)
    if not (gazetteer.has_name(name) and (namesakes := gazetteer.namesakes(name).ranked)):
        return False
    parts = (gazetteer.dominant(text_of(part)) for part in (left, whole[len(left) + 1 :]))
    return not all(part and part.kind in LISTED and part != namesakes[0].entry for part in parts)
