"""Which mentions of a document are one place: "the city" and Kisumu, "a depot" and "the depot"."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from spatialkg.extract.annotation import Form, Link, LinkType, Place
from spatialkg.extract.coordinates import COORDINATE_TYPES
from spatialkg.extract.lang import en
from spatialkg.extract.syntax import Sentence, Word, word_at

__all__ = ["resolve_places"]

_DEFINITE = en.word_lists("mentions")["definite"]
_SENTENCES_BACK = 3
_TOWNS = ("PPL", "PPLA", "PPLC")

# The types of named place to which a noun can refer when the name does not hold the noun itself.
_NAMED_AS = {
    "city": _TOWNS,
    "town": _TOWNS,
    "village": ("PPL",),
    "capital": ("PPLC",),
    "country": ("COUNTRY",),
    "nation": ("COUNTRY",),
    "continent": ("CONTINENT",),
    "state": ("CIVIL",),
    "province": ("CIVIL",),
}


@dataclass(frozen=True, slots=True)
class _Noun:
    lemma: str
    plural: bool
    modifiers: frozenset[str]
    definite: bool
    restricted: bool
    """Whether its own phrase says which one is meant: "the clinic in Juba", "her house"."""


def resolve_places(
    places: Sequence[Place], links: Sequence[Link], sentences: Sequence[Sentence]
) -> tuple[Place, ...]:
    """``places`` with their antecedents; a nominal that refers to a named place takes its grounding."""
    resolved = list(places)
    equal = {
        one: other
        for link in links
        if link.type is LinkType.EQ
        for one, other in ((link.source, link.target), (link.target, link.source))
        if places[one].form is Form.NOM and places[other].form is Form.NAM
        if places[other].type not in COORDINATE_TYPES
    }
    named: dict[tuple[str, str | None], int] = {}
    for index, place in enumerate(places):
        if place.form is Form.NAM:
            first = named.setdefault((place.gazref or place.span.text.casefold(), place.mod), index)
            resolved[index] = replace(place, antecedent=None if first == index else first)
    nouns: dict[tuple[str, bool], list[tuple[int, _Noun]]] = {}
    for index, place in enumerate(places):
        if place.form is Form.NAM or not (found := word_at(sentences, place.span.end - 1)):
            continue
        number, word = found
        noun = _noun(sentences[number], word)
        earlier = nouns.setdefault((noun.lemma, noun.plural), [])
        antecedent = equal.get(index)
        if antecedent is None and noun.definite:
            antecedent = _same_noun(noun, earlier)
            if not noun.restricted and not noun.plural:
                horizon = sentences[max(number - _SENTENCES_BACK, 0)].start
                names = list(_names_before(places, index, horizon, noun.lemma))
                if names and (antecedent is None or names[0] > antecedent) and not noun.modifiers:
                    antecedent = _only(places, names)
        earlier.append((index, noun))
        if antecedent is not None and not place.mod:
            resolved[index] = _same_as(place, resolved[antecedent], antecedent)
    return tuple(resolved)


def _noun(sentence: Sentence, word: Word) -> _Noun:
    determiners = sentence.children(word, "det", "nmod:poss")
    modifiers = sentence.children(word, "amod", "compound", "nummod", "nmod", "appos")
    return _Noun(
        word.lemma,
        word.xpos in ("NNS", "NNPS"),
        frozenset(modifier.lemma for modifier in modifiers),
        any(determiner.lemma in _DEFINITE or determiner.deprel == "nmod:poss" for determiner in determiners),
        bool(sentence.children(word, "nmod", "acl", "appos", "compound")),
    )


def _same_noun(noun: _Noun, earlier: Sequence[tuple[int, _Noun]]) -> int | None:
    """The latest mention with the same noun of which this one says nothing new."""
    return next(
        (index for index, other in reversed(earlier[-50:]) if noun.modifiers <= other.modifiers), None
    )


def _names_before(places: Sequence[Place], index: int, horizon: int, noun: str) -> Iterator[int]:
    """The named places back to the offset ``horizon`` that the noun could mean, nearest first."""
    for earlier in range(index - 1, -1, -1):
        place = places[earlier]
        if place.span.start < horizon:
            return
        if place.form is Form.NAM and not place.adjectival and not place.mod:
            divided = place.type == "CIVIL" and place.county is not None
            if (
                noun in place.span.text.lower().split()[1:]
                or (place.type in _NAMED_AS.get(noun, ()) and not divided)
                or (place.type not in (None, *_TOWNS) and place.span.text.lower().startswith(noun + " "))
            ):
                yield earlier


def _only(places: Sequence[Place], names: Sequence[int]) -> int | None:
    """The nearest of ``names`` if they are all one place; to guess among several would invent facts."""
    distinct = {places[index].gazref or places[index].span.text.casefold() for index in names}
    return names[0] if len(distinct) == 1 else None


def _same_as(place: Place, other: Place, index: int) -> Place:
    return replace(
        other,
        span=place.span,
        form=place.form,
        name=place.name,
        adjectival=False,
        type=other.type or place.type,
        ctv=place.ctv or other.ctv,
        alternatives=(),
        antecedent=index if other.antecedent is None else other.antecedent,
        attributes=place.attributes,
    )
