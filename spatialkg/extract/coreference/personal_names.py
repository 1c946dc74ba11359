"""The extent and parts of a proper name, and which forms of a name can be one person's."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, takewhile

from spatialkg.extract.annotation import Span
from spatialkg.extract.lang import en
from spatialkg.extract.syntax import Sentence, Word, range_around, span_of
from spatialkg.gazetteer.spelling import fold
from spatialkg.values import value

__all__ = ["PEOPLE", "ProperName", "bracketed_aliases", "gender_of", "is_given_name", "proper_name"]

PEOPLE = en.word_lists("people")
_GIVEN = en.word_lists("personal_names")
# A word that is listed under both counts as male.
_GENDERS, _USUAL_GENDERS = (
    dict.fromkeys(lists["female"], "female") | dict.fromkeys(lists["male"], "male")
    for lists in (PEOPLE, _GIVEN)
)
_NICKNAME = re.compile(r"""\s(["“(‘']|``)[^"”)]{1,40}?(["”)’']|'')\s""")
_SHOUTED = re.compile("[A-Z]{4,}")
_CLOSING = {'"': '"', "“": "”", "``": "''", "'": "'", "‘": "’", "(": ")"}
_LONGEST_NICKNAME = 3
_ARGUMENTS = ("nsubj", "obj", "iobj", "obl", "vocative")


@value
class ProperName:
    """A proper name without its titles."""

    span: Span
    words: range
    """The indexes of its words, titles included."""
    label: str
    """How it is written, without a nickname."""
    parts: tuple[str, ...]
    """Its words, folded, without its suffix."""
    suffix: str
    """What tells a son from his father, or one king from another: "jr", "iii"."""
    titles: tuple[str, ...]

    @classmethod
    def written(cls, text: str) -> "ProperName":
        """A name that is given apart from any sentence."""
        parts = tuple(filter(None, map(fold, re.split(r"[\s-]+", text)))) or (text,)
        return cls(Span(0, len(text), text), range(0), text, parts, "", ())

    @property
    def gender(self) -> str | None:
        """The gender that a title tells."""
        return next(filter(None, map(gender_of, self.titles)), None) if self.titles else None

    @property
    def usual_gender(self) -> str | None:
        """The gender of most who bear its first part."""
        return _USUAL_GENDERS.get(self.label.partition(" ")[0].partition("-")[0].lower())

    @property
    def full_parts(self) -> list[str]:
        """Its parts that are no initials or particles."""
        return [part for part in self.parts if len(part) > 1 and part not in PEOPLE["particles"]]

    @property
    def is_full(self) -> bool:
        """Whether it has two ``full_parts``."""
        return len(self.parts) > 1 and len(self.full_parts) > 1

    def shortens(self, full: "ProperName") -> bool:
        """Whether it is ``full``, or that with parts left out or cut to initials."""
        if self.suffix and self.suffix != full.suffix:
            return False
        if len(self.parts) == 1:
            return self.parts[0] in full.parts and (len(self.parts[0]) > 1 or len(full.parts) == 1)
        if self.parts[-1] != full.parts[-1]:
            return False
        remaining = iter(full.parts)
        return all(any(part in (other, other[0]) for other in remaining) for part in self.parts)


def gender_of(word: str) -> str | None:
    """The gender that a pronoun, title or noun tells."""
    return _GENDERS.get(word)


def is_given_name(word: Word) -> bool:
    """Whether a word is a common given name."""
    return word.text.lower() in _USUAL_GENDERS


def proper_name(text: str, sentence: Sentence, head: Word, *, person: bool) -> ProperName:
    """The name that ``head`` heads: "Amina Otieno" of "Kenyan nurse Dr. Amina Otieno, 34"."""
    first, end = _personal_extent(sentence, head) if person else _extent(sentence, head)
    words = [word for word in sentence.words[first:end] if fold(word.text) or word is head]
    titles: list[str] = []
    if person:
        titles = [
            _plain(word) for word in sentence.children(head, "nmod:desc", "compound") if word.index < first
        ]
        words = _without_titles(words, titles)
    span = span_of(text, words)
    parts = [fold(word.text) or word.text for word in words]
    suffix = parts.pop() if person and len(parts) > 1 and _is_suffix(parts[-1]) else ""
    label = _NICKNAME.sub(" ", span.text) if person else span.text
    known = tuple(title for title in titles if title in PEOPLE["titles"])
    return ProperName(
        span, range(first, end), " ".join(label.replace(" - ", "-").split()), tuple(parts), suffix, known
    )


def bracketed_aliases(sentence: Sentence, name: ProperName) -> Iterator[range]:
    """The words of each other name in the brackets after a name: "(née Das)", "(Russian: Иван Соколов)"."""
    words, first = sentence.words, name.words.stop
    if first == len(words) or words[first].text != "(":
        return
    inside = takewhile(lambda word: word.text != ")", words[first + 1 :])
    for is_name, group in groupby(inside, lambda word: word.text[0].isalpha() and not word.text[0].islower()):
        run = list(group)
        is_foreign = not any(character.isascii() for character in fold(run[0].text))
        if is_name and run[0].kind not in ("place", "time"):
            before = words[run[0].index - 1].text
            is_dated = words[min(run[-1].index + 1, len(words) - 1)].upos == "NUM"
            if (before in PEOPLE["renaming"] and not is_dated) or (is_foreign and before == ":"):
                yield range(run[0].index, run[-1].index + 1)


def _extent(sentence: Sentence, head: Word) -> tuple[int, int]:
    """The first word and the end of the name of a thing or an organisation."""
    members = [head]
    for member in members:
        members += [child for child in sentence.children(member) if _is_part(sentence, child)]
    return range_around(members)


def _personal_extent(sentence: Sentence, head: Word) -> tuple[int, int]:
    """The run of words around ``head`` that make a person's name, which trees often cut or overrun."""
    words, first, end = sentence.words, head.index, head.index + 1
    # Where the tree has a whole name from its head on, a word before it is a description: "Democrat Ann Lee".
    is_whole = is_given_name(head) and bool(sentence.children(head, "flat"))
    while first and words[first - 1].relation == "compound" and first <= words[first - 1].head <= head.index:
        before = words[first - 1]
        is_descriptive = is_whole and not is_given_name(before) and len(_plain(before)) > 1
        if before.upos != "PROPN" or before.kind not in (None, "person") or is_descriptive:
            break
        first -= 1
    while (earlier := _beginning(words, first)) < first:
        first = earlier
    while further := _continuation(words, end):
        end = further
    return first, end


def _without_titles(words: list[Word], titles: list[str]) -> list[Word]:
    """The words of the name itself. The titles before it are added to ``titles``."""
    if _SHOUTED.fullmatch(words[0].text) and not words[-1].text.isupper():
        words = words[1:]  # A dateline that runs into the text: "NEWARK Wess Henry".
    while len(words) > 1 and words[-1].text.replace(".", "").lower() in PEOPLE["honours"]:
        words = words[:-1]
    # The last word is never a title: "Stephen King", "the President".
    for index in range(len(words) - 2, -1, -1):
        is_surname = index > 0 and is_given_name(words[index - 1]) and words[index].text[-1] != "."
        before_a_suffix = _is_suffix(_plain(words[index + 1]))
        if _plain(words[index]) in PEOPLE["titles"] and not (is_surname or before_a_suffix):
            titles += map(_plain, words[: index + 1])
            return words[index + 1 :]
    return words


def _beginning(words: Sequence[Word], first: int) -> int:
    """Where a person's name begins if a particle, or a part and a hyphen, comes before ``first``."""
    if first and words[first - 1].text in PEOPLE["particles"]:
        return first - 1
    is_joined = first > 1 and _is_joining_hyphen(words, first - 1)
    return first - 2 if is_joined and words[first - 2].upos == "PROPN" else first


def _continuation(words: Sequence[Word], end: int) -> int | None:
    """Where a person's name ends if the words at ``end`` go on with it, which trees often miss."""
    if (at := end) == len(words):
        return None
    if _plain(words[at]) == "," and at + 1 < len(words) and _plain(words[at + 1]) in ("jr", "sr"):
        return end + 2
    if words[at].text[0].isupper() and (words[at].relation == "flat" or _is_numeral(words[at])):
        return end + 1
    if (closing := _CLOSING.get(words[at].text)) and words[at - 1].end < words[at].start:
        inside = [word.text for word in words[at + 1 : at + _LONGEST_NICKNAME + 2]]
        if closing not in inside or not all(one[0].isupper() for one in inside[: inside.index(closing)]):
            return None
        at += inside.index(closing) + 2
    if at < len(words) and words[at].text == "." and len(words[at - 1].text) == 1:
        at += 1  # An initial whose stop was read as a word.
    while at < len(words) and (words[at].text in PEOPLE["particles"] or _is_joining_hyphen(words, at)):
        at += 1
    if at == len(words) or not words[at].text[0].isupper() or words[at].upos != "PROPN":
        return None
    is_another = words[at].relation in _ARGUMENTS or words[at].kind not in (None, "person")
    return None if at == end and is_another else at + 1


def _is_joining_hyphen(words: Sequence[Word], at: int) -> bool:
    """A hyphen with spaces around it may be a dash, as after a dateline or before a sentence's subject."""
    if words[at].text != "-" or at + 1 == len(words):
        return False
    before, after = words[at - 1], words[at + 1]
    is_dash = before.text.isupper() or "place" in (before.kind, after.kind) or after.relation == "root"
    return before.end == words[at].start or not is_dash


def _is_part(sentence: Sentence, word: Word) -> bool:
    if word.relation == "flat":
        return True
    if word.deprel == "nmod":
        return word.upos == "PROPN" and [case.lemma for case in sentence.children(word, "case")] == ["of"]
    return word.relation in ("compound", "amod") and not word.text.islower()


def _is_numeral(word: Word) -> bool:
    return word.upos != "PRON" and _is_suffix(_plain(word))


def _is_suffix(part: str) -> bool:
    return part in PEOPLE["suffixes"] or part in ("i", "v", "x")


def _plain(word: Word) -> str:
    return word.text.casefold().rstrip(".") or word.text
