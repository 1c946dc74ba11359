"""What an entity is called, and which forms of a name are one person's."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from spatialkg.extract.annotation import Span
from spatialkg.extract.lang import en
from spatialkg.extract.syntax import Sentence, Word

__all__ = ["PEOPLE", "Name", "description", "full_names", "gender_of", "proper_name"]

PEOPLE = en.word_lists("people")


@dataclass(frozen=True, slots=True)
class Name:
    """A proper name without its titles. ``parts`` are its words in lower case."""

    span: Span
    parts: tuple[str, ...]
    gender: str | None
    titled: bool

    @property
    def key(self) -> tuple[tuple[str, ...], str | None]:
        """What two mentions of it share. "Mr Otieno" is not "Mrs Otieno"."""
        return self.parts, self.gender if len(self.parts) == 1 else None


def gender_of(word: str, suffix: str = "") -> str | None:
    """The gender that a pronoun, title or noun tells; with the suffix "_names", a given name."""
    return next((gender for gender in ("male", "female") if word in PEOPLE[gender + suffix]), None)


def proper_name(text: str, sentence: Sentence, head: Word) -> Name:
    """The name that ``head`` heads: "Amina Otieno" of "Kenyan nurse Dr. Amina Otieno, 34"."""
    person = head.kind == "person"
    members = [head]
    for member in members:
        members += [child for child in sentence.children(member) if _is_part(sentence, child, person=person)]
    first, last = min(word.index for word in members), max(word.index for word in members)
    words = [word for word in sentence.words[first : last + 1] if word.upos != "PUNCT" or word is head]
    if person and re.fullmatch("[A-Z]{4,}", words[0].text) and not words[-1].text.isupper():
        words = words[1:]  # A dateline that runs into the text: "NEWARK Wess Henry".
    titles = [_plain(word) for word in sentence.children(head, "nmod:desc", "compound")] if person else []
    # The last word is never a title: "Stephen King", "the President".
    for index in range(len(words) - 2, -1, -1) if person else ():
        if _plain(words[index]) in PEOPLE["titles"] and _plain(words[index + 1]) not in PEOPLE["suffixes"]:
            titles, words = [*titles, *map(_plain, words[: index + 1])], words[index + 1 :]
            break
    parts = tuple(map(_plain, words))
    genders = (*map(gender_of, titles), gender_of(parts[0], "_names"))
    span = Span.of(text, words[0].start, words[-1].end)
    return Name(span, parts, next(filter(None, genders), None), not PEOPLE["titles"].isdisjoint(titles))


def description(text: str, sentence: Sentence, head: Word) -> Span:
    """A common noun with the words that classify it: "FBI agents" of "the two young FBI agents"."""
    first = head
    for child in reversed(sentence.children(head, "compound", "amod")):
        words = sentence.subtree(child)
        counted = any(word.upos in ("NUM", "CCONJ") or word.text[0] in "0123456789," for word in words)
        classifies = child.relation == "compound" or (child.text[0].isupper() and child.index > 0)
        if classifies and not counted and words[-1].index == first.index - 1:
            first = words[0]
    while first.index > 1 and _is_hyphenated(*sentence.words[first.index - 2 : first.index + 1]):
        first = sentence.words[first.index - 2]
    return Span.of(text, first.start, head.end)


def _is_hyphenated(left: Word, middle: Word, right: Word) -> bool:
    return middle.text == "-" and left.end == middle.start and middle.end == right.start


def full_names(names: Iterable[Name]) -> dict[tuple[tuple[str, ...], str | None], Name]:
    """By ``Name.key``, the fullest name of each person. A short form that two people share stays apart."""
    distinct = {name.key: name for name in reversed(list(names))}
    bearers: defaultdict[str, list[Name]] = defaultdict(list)
    fullest = {}
    for key, name in sorted(distinct.items(), key=lambda item: (-len(item[1].parts), item[1].gender is None)):
        fuller = [other for other in bearers[name.parts[-1]][:20] if _shortens(name, other)]
        fullest[key] = fuller[0] if len(fuller) == 1 else name
        if not fuller:
            for part in set(name.parts):
                bearers[part].append(name)
    return fullest


def _shortens(short: Name, full: Name) -> bool:
    if short.gender and full.gender and short.gender != full.gender:
        return False
    parts = [part for part in full.parts if part not in PEOPLE["suffixes"]] or full.parts
    if len(short.parts) == 1:
        return short.parts[0] in (parts[0], parts[-1])
    remaining = iter(parts)
    return short.parts[-1] == parts[-1] and all(
        any(part in (other, other[0]) for other in remaining) for part in short.parts
    )


def _is_part(sentence: Sentence, word: Word, *, person: bool) -> bool:
    if word.relation == "flat" or (word.index > word.head and _plain(word) in PEOPLE["suffixes"]):
        return word.upos != "NUM" or not person
    if person and sentence.words[word.head].xpos != "NNPS":
        return word.relation == "compound" and word.upos == "PROPN" and word.kind in (None, "person")
    if word.deprel == "nmod":
        return word.upos == "PROPN" and [case.lemma for case in sentence.children(word, "case")] == ["of"]
    return word.relation in ("compound", "amod") and not word.text.islower()


def _plain(word: Word) -> str:
    return word.text.casefold().rstrip(".") or word.text
