"""The noun phrases of a sentence that refer to places: what the patterns relate."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto

from spatialkg.extract.annotation import Form, Place, Span
from spatialkg.extract.coordinates import COORDINATE_TYPES
from spatialkg.extract.links.lexicon import WORDS
from spatialkg.extract.places.attributes import noun_type
from spatialkg.extract.syntax import Sentence, Word

__all__ = ["TERRITORIAL", "Phrase", "Phrases", "Sort"]

_PREMODIFIERS = ("det", "amod", "compound", "nummod", "nmod:poss", "flat", "nmod:desc", "cc:preconj")
_JOINTS = (",", "and", "or", "-", "–")
_LONGEST_BRACKET = 12
_POSSESSIVES = ("'s", "’s")


class Sort(Enum):
    """The kinds of place that the rules tell apart."""

    UNKNOWN = auto()
    COORDINATES = auto()
    VEHICLE = auto()
    FACILITY = auto()
    ROAD = auto()
    WATER = auto()
    LAND = auto()
    SETTLEMENT = auto()
    DIVISION = auto()
    COUNTRY = auto()
    CONTINENT = auto()

    @classmethod
    def of_type(cls, spatialml_type: str | None) -> "Sort":
        """The sort of a SpatialML PLACE type."""
        return _SORTS.get(spatialml_type, cls.UNKNOWN)


TERRITORIAL = (Sort.SETTLEMENT, Sort.DIVISION, Sort.COUNTRY, Sort.CONTINENT)

_SORTS: dict[str | None, Sort] = {
    "FAC": Sort.FACILITY,
    "CIVIL": Sort.DIVISION,
    **{name: Sort[name] for name in ("VEHICLE", "ROAD", "WATER", "COUNTRY", "CONTINENT")},
    **dict.fromkeys(COORDINATE_TYPES, Sort.COORDINATES),
    **dict.fromkeys(("RGN", "MTN", "MTS"), Sort.LAND),
    **dict.fromkeys(("PPL", "PPLA", "PPLC"), Sort.SETTLEMENT),
}
_MORE_NOUNS = {
    **dict.fromkeys(WORDS["settlements"], Sort.SETTLEMENT),
    **dict.fromkeys(WORDS["divisions"], Sort.DIVISION),
    **dict.fromkeys(WORDS["landforms"], Sort.LAND),
}


@dataclass(slots=True, eq=False)
class Phrase:
    """A mention with the words that lead up to it, or a noun for a place that is no mention.

    ``first``, ``start`` and ``end`` index the sentence's words: the phrase's first, the mention's first,
    and the one after both.
    """

    head: Word
    first: int
    start: int
    end: int
    span: Span
    sort: Sort
    """What its own words say that it is."""
    mention: int | None = None
    named: bool = False
    adjectival: bool = False
    mod: str | None = None
    preposition: str | None = None
    modifies: Word | None = None
    """The noun of which it is a modifier or the possessor: "Kenya's coast", "a Kenyan town"."""
    stands_for: list["Phrase"] = field(default_factory=list)
    """What a noun describes: Kisumu for "the city of Kisumu", both towns for "the towns of Yei and Wau"."""
    examples: list["Phrase"] = field(default_factory=list)
    """What it probably describes: "towns such as Yei"."""
    qualifies: "Phrase | None" = None
    """The name before it in a chain: Paris for "Paris, Texas"."""
    locates: "Phrase | None" = None
    """The place that was said to be in, near or at some distance from it."""

    @property
    def plural(self) -> bool:
        """Whether it is a noun for several places."""
        return not self.named and self.head.xpos in ("NNS", "NNPS") and self.head.lemma != "headquarters"

    @property
    def proper(self) -> bool:
        """Whether it is a name, or the noun that ends one: "Southwold School"."""
        return self.named or (self.head.upos == "PROPN" and self.first < self.start and not self.plural)

    @property
    def name(self) -> "Phrase":
        """The one name that it stands for, or else itself."""
        return self.stands_for[0] if len(self.stands_for) == 1 and self.stands_for[0].named else self

    def chain(self) -> list["Phrase"]:
        """The chain of names that ends here, from its head."""
        members = [self]
        while members[-1].qualifies:
            members.append(members[-1].qualifies)
        return members[::-1]


class Phrases:
    """The place phrases of one sentence, in text order. Of mentions with one head, the longest counts."""

    def __init__(self, sentence: Sentence, mentions: Iterable[tuple[int, Place]]) -> None:
        self.sentence = sentence
        self.texts = [word.text.lower() for word in sentence.words]
        self._at: dict[int, Phrase] = {}
        found = []
        for index, place in sorted(mentions, key=lambda pair: pair[1].span.start - pair[1].span.end):
            phrase = self._mention(index, place)
            if phrase and phrase.head.index not in self._at:
                found.append(phrase)
                self._at.update(dict.fromkeys(range(phrase.start, phrase.end), phrase))
        for word in sentence.words:
            noun = word.upos in ("NOUN", "PROPN") and word.index not in self._at
            if noun and (sort := _noun_sort(word.lemma)) is not Sort.UNKNOWN:
                span = Span(word.start, word.end, word.text)
                found.append(Phrase(word, word.index, word.index, word.index + 1, span, sort))
                self._at[word.index] = found[-1]
        self._all = sorted(found, key=lambda phrase: phrase.start)
        for phrase in found:
            phrase.first, phrase.modifies = self._first(phrase), self._modified(phrase)
            phrase.preposition = self.sentence.preposition(phrase.head)

    def __iter__(self) -> Iterator[Phrase]:
        return iter(self._all)

    def at(self, index: int) -> Phrase | None:
        """The phrase whose mention or noun holds the word at ``index``."""
        return self._at.get(index)

    def text(self, index: int) -> str:
        """A word in lower case; empty beyond the sentence."""
        return self.texts[index] if 0 <= index < len(self.texts) else ""

    def starting(self, index: int) -> Phrase | None:
        """The longest phrase that starts at a word."""
        found = (phrase for phrase in reversed(self._all) if index in (phrase.first, phrase.start))
        return next(found, None)

    def dependents(self, word: Word, *relations: str) -> list[Phrase]:
        """The phrases that depend on ``word`` by one of ``relations``."""
        found = (self.at(child.index) for child in self.sentence.children(word, *relations))
        return [phrase for phrase in found if phrase and phrase is not self.at(word.index)]

    def conjuncts(self, phrase: Phrase) -> list[Phrase]:
        """``phrase`` and those joined to it that have no preposition or verb of their own."""
        others = self.dependents(phrase.head, "conj")
        own = ("case", "cop", "nsubj")
        return [
            phrase,
            *(one for one in others if not one.qualifies and not self.sentence.children(one.head, *own)),
        ]

    def determiners(self, phrase: Phrase) -> set[str]:
        """Its articles and the like."""
        return {word.lemma for word in self.sentence.children(phrase.head, "det")}

    def earlier_conjuncts(self, phrase: Phrase) -> list[Phrase]:
        """The names that are joined to ``phrase`` from the left, and that nothing of their own locates."""
        first = self.at(phrase.head.head) if phrase.head.relation == "conj" else None
        before = [one for one in (self.conjuncts(first) if first else ()) if one.start < phrase.start]
        return [one for one in before if one.name.named and not self.dependents(one.head, "nmod", "appos")]

    def after_bracket(self, index: int) -> int:
        """The word after the short bracket that opens at ``index``; if none does, ``index``."""
        inside = self.texts[index : index + _LONGEST_BRACKET]
        return index + inside.index(")") + 1 if self.text(index) == "(" and ")" in inside else index

    def before_bracket(self, index: int) -> int:
        """The word before the short bracket that closes at ``index``; if none does, ``index``."""
        inside = self.texts[max(index - _LONGEST_BRACKET, 0) : index][::-1]
        return index - inside.index("(") - 2 if self.text(index) == ")" and "(" in inside else index

    def words_in(self, span: Span) -> tuple[int, int]:
        """The index of the first word that ``span`` touches, and of the word after the last."""
        words = self.sentence.words
        return (
            bisect_right(words, span.start, key=lambda word: word.end),
            bisect_left(words, span.end, key=lambda word: word.start),
        )

    def _mention(self, index: int, place: Place) -> Phrase | None:
        start, end = self.words_in(place.span)
        if end - start > 1 and self.texts[end - 1] in _POSSESSIVES:
            end -= 1
        if start >= end:
            return None
        head = self.sentence.head_of(start, end)
        # A place given only by its offsets has the form NAM, whatever it is.
        common = all(word.text.islower() or word.upos == "DET" for word in self.sentence.words[start:end])
        named = place.form is Form.NAM and not (common and head.upos == "NOUN")
        sort = Sort.of_type(place.type)
        if sort is Sort.UNKNOWN and not named:
            sort = _noun_sort(head.lemma)
        elif sort is Sort.UNKNOWN and end - start > 1:
            road = self.texts[start] in WORDS["road_starts"] or self.texts[end - 1] in WORDS["road_ends"]
            sort = Sort.ROAD if road else sort
        return Phrase(head, start, start, end, place.span, sort, index, named, place.adjectival, place.mod)

    def _first(self, phrase: Phrase) -> int:
        words, first = self.sentence.words, phrase.start
        modifiers = [
            child
            for word in words[phrase.start : phrase.end]
            for child in self.sentence.children(word, *_PREMODIFIERS)
            if child.index < phrase.start
        ]
        leftmost = min((self.sentence.subtree(child)[0].index for child in modifiers), default=first)
        while first > leftmost and (words[first - 1].upos != "ADP" or self.text(first - 2) == "-"):
            if phrase.named and self.text(first - 1) in _JOINTS and self.at(first - 2):
                break
            first -= 1
        return first - 1 if self.text(first - 1) == "the" else first

    def _modified(self, phrase: Phrase) -> Word | None:
        word = phrase.head
        while word.relation == "conj" and self.text(phrase.end) not in _POSSESSIVES:
            word = self.sentence.words[word.head]
        parent = self.sentence.parent(word)
        if parent is None or parent.index < phrase.end:
            return None
        other = self.at(parent.index)
        if other and other.named and self.text(phrase.end) in (",", "and", "or"):
            return None
        return parent if word.deprel in ("compound", "amod", "nmod:poss") else None


def _noun_sort(lemma: str) -> Sort:
    return _MORE_NOUNS.get(lemma) or Sort.of_type(noun_type(lemma))
