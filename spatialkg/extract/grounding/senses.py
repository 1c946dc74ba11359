"""Grouping a document's names into senses, each of which gets one grounding, and reading their cues."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from operator import attrgetter

from spatialkg.extract.annotation import Document, Form, Place, Span, ZoneKind
from spatialkg.extract.generic_words import NOUNS, full_name, is_generic_name
from spatialkg.extract.lang import en
from spatialkg.gazetteer import Entry, Gazetteer, Kind, Match, NameKind
from spatialkg.gazetteer.entry import DIVISIONS
from spatialkg.gazetteer.namesakes import FAMOUS, HAMLET, Descriptor, Namesakes
from spatialkg.gazetteer.nesting import lies_in
from spatialkg.gazetteer.spelling import HEADS, fold
from spatialkg.values import value

__all__ = ["Sense", "Toponym", "find_senses"]

_CUES = en.table("cues")
_PREPOSITIONS, _OPENERS, _PARTS, _LOCAL = (
    frozenset(_CUES[key]) for key in ("prepositions", "openers", "parts", "local")
)
_ANY_NOUN = "|".join(sorted(map(re.escape, NOUNS), key=len, reverse=True))

_CAPITALISED = r"(?:(?:[A-Z]\.){2,}|(?:St|Mt|Ft)\. ?[A-Z]\w+|[A-ZÀ-ÞĀ-Ž]\w*(?:-\w+){0,4})"
_RUN = re.compile(
    rf"(?=[A-ZÀ-ÞĀ-Ž])\b{_CAPITALISED}(?: (?:(?:of|de|del|da|do|la|upon) )?{_CAPITALISED}){{0,5}}"
)
_WORD = re.compile(r"[\w.'’]+")
_WORD_BEFORE = re.compile(r"(\w+) (?:the )?$")
_ARTICLE_BEFORE = re.compile(r"\b[Tt]he\s$")
_NOUN_AFTER = re.compile(rf" ({_ANY_NOUN})\b", re.IGNORECASE)
_NOUN_BEFORE = re.compile(rf"\b({_ANY_NOUN}) of $", re.IGNORECASE)
_DEFINITION = re.compile(
    rf"(?: ?\([^\n]{{0,150}}?\))?(?:,| is| was) (?:an?|the) (?:[\w-]+ ){{0,3}}?({_ANY_NOUN})\b"
)
_JOINT = re.compile(r"\.?(?:,\s*|\s*\(|\s+(?:in|of)\s+(?:the )?(?:[a-z-]+ )?| |)")
_EXTENT = attrgetter("span.start", "span.end")
_DASH_AFTER = re.compile(r"(?:, [\w. ]{2,20})?(?: ?\(\w+\))? ?[-–—:]")


@value
class Toponym:
    """A name in the text. ``index`` is its place's, or None for a name that is read only as context."""

    span: Span
    index: int | None = None

    def __hash__(self) -> int:
        return self.span.start


@dataclass(slots=True, eq=False)
class Sense:
    """The mentions of one name that mean one place, with what the text says about it."""

    name: str
    matches: tuple[Match, ...]
    mentions: list[Toponym] = field(default_factory=list)
    given: Entry | None = None
    """Its entry, if the input has grounded it."""
    nouns: frozenset[Kind] = frozenset()
    """The kinds that fit a noun next to it: "Kano state", "the town of Kota"."""
    definition: frozenset[Kind] = frozenset()
    """The kinds that fit what it is said to be: "Kota is a town"."""
    small: bool = False
    """Whether it is said to be a village or the like."""
    definite: bool = False
    """Whether it follows "the", as the name of a river does."""
    listed: bool = False
    """Whether it surely means one of ``matches``, and no place that the gazetteer lacks."""
    dateline: bool = False
    followers: dict["Sense", None] = field(default_factory=dict)
    """The names joined on after it, which often contain it: "Bangor, Maine"."""
    containers: dict["Sense", None] = field(default_factory=dict)
    """The places that the text asserts it to be in."""
    embedded: "Sense | None" = None
    """A known name within this unknown one: "Leeds" in "Leeds General Infirmary"."""
    marked: bool = False
    """Whether it has a mention that is one of the places to ground."""

    def namesakes(self, gazetteer: Gazetteer) -> Namesakes:
        """Its matches, as the policy on namesakes ranks them."""
        if self.given:
            return Namesakes.exactly(self.name, self.given)
        if self.matches != gazetteer.lookup(self.name):
            return Namesakes.of(self.name, lambda _: self.matches)
        feature = self.definite or any(kind.sprawls for kind in self.nouns | self.definition)
        found = gazetteer.namesakes(self.name)
        found = gazetteer.namesakes(f"the {self.name}") if feature and found.features else found
        return (
            replace(found, description=Descriptor(self.definition, self.small)) if self.definition else found
        )


def find_senses(
    gazetteer: Gazetteer, document: Document, places: Sequence[Place], containers: Iterable[tuple[int, int]]
) -> list[Sense]:
    """The senses of the named ``places``, and of other names in the text, in order of first mention."""
    text = document.text
    marked = [Toponym(place.span, index) for index, place in enumerate(places) if _is_name(place)]
    marked.sort(key=_EXTENT)
    if not marked:
        return []
    inner = {mention: span for mention in marked if (span := _unlisted_part(gazetteer, mention.span))}
    outer = sorted([*marked, *_unmarked(gazetteer, text, marked)], key=_EXTENT)
    by_index = {mention.index: mention for mention in marked}
    asserted = [(by_index[a], by_index[b]) for a, b in containers if a in by_index and b in by_index]
    joined = [(a, b) for a, b in pairwise(outer) if _joined(text, a.span, b.span)]
    qualifiers = {a: b.span.text for a, b in joined if _could_hold(gazetteer, b.span.text, a.span.text)}
    asserted += [
        (a, b) for a, b in joined if a in qualifiers and _is_address(gazetteer, text, a.span, b.span)
    ]
    qualifiers |= {a: b.span.text for a, b in asserted}
    holders = {b for a, b in joined + asserted if fold(a.span.text) == fold(b.span.text)}

    mentions = sorted([*outer, *map(Toponym, inner.values())], key=_EXTENT)
    sense_of = _group(gazetteer, text, mentions, places, qualifiers, holders)
    for a, b in joined + asserted:
        _append(sense_of[a].followers, sense_of[b], unless=sense_of[a])
    for a, b in asserted:
        _append(sense_of[a].containers, sense_of[b], unless=sense_of[a])
    for mention, span in inner.items():
        sense_of[mention].embedded = sense_of[Toponym(span)]
    for mention, sense in sense_of.items():
        _read_cues(sense, document, mention.span)
    return list(dict.fromkeys(sense_of.values()))


def _is_name(place: Place) -> bool:
    """Coordinates, and places that come with a position but no entry, need no grounding."""
    return place.form is Form.NAM and (place.gazref is not None or place.lat is None)


def _append(senses: dict[Sense, None], sense: Sense, unless: Sense) -> None:
    if sense is not unless:
        senses[sense] = None


def _joined(text: str, a: Span, b: Span) -> bool:
    if text.startswith(".", a.end) and fold(a.text) == fold(b.text):
        return False  # "It is in Kano. Kano is dry" names one place twice, and no town with its state.
    return 0 <= b.start - a.end < 30 and _JOINT.fullmatch(text, a.end, b.start) is not None


def _could_hold(gazetteer: Gazetteer, outer: str, inner: str) -> bool:
    holders = {match.entry.number for match in gazetteer.lookup(outer)[:5]}
    return any(not holders.isdisjoint(match.entry.setting.lineage) for match in gazetteer.lookup(inner))


def _is_address(gazetteer: Gazetteer, text: str, a: Span, b: Span) -> bool:
    """Whether two names are a town and its state, as in "Portland, Maine", and so no list of peers."""
    inner, outer = (gazetteer.lookup(span.text)[0].entry.kind for span in (a, b))
    return "," in text[a.end : b.start] and outer is Kind.STATE and inner not in (Kind.COUNTRY, Kind.STATE)


def _group(
    gazetteer: Gazetteer,
    text: str,
    mentions: list[Toponym],
    places: Sequence[Place],
    qualifiers: dict[Toponym, str],
    holders: set[Toponym],
) -> dict[Toponym, Sense]:
    """One sense for a name, unless the text tells two apart: by qualifier, by "state" or by given entry.

    A bare mention goes with the last qualified one, or else with the first to come.
    """
    names = {mention: full_name(text, mention.span) for mention in mentions}
    keys = {mention: fold(name) for mention, name in names.items()}
    latest = {keys[mention]: qualifiers[mention] for mention in reversed(mentions) if mention in qualifiers}
    senses: dict[tuple[object, ...], Sense] = {}
    sense_of = {}
    for mention in mentions:
        key, name = keys[mention], names[mention]
        gazref = None if mention.index is None else places[mention.index].gazref
        noun = _noun_beside(text, mention.span)
        division = mention in holders or Kind.STATE in noun
        is_qualified = mention in qualifiers and not division
        if is_qualified and not _is_wider(gazetteer, qualifiers[mention], latest[key]):
            latest[key] = qualifiers[mention]
        signature = key, gazref, division, None if division else fold(latest.get(key, ""))
        if signature not in senses:
            given = gazetteer.entry(gazref) if gazref else None
            matches = (Match(given, NameKind.PRIMARY),) if given else () if gazref else gazetteer.lookup(name)
            senses[signature] = Sense(name, matches, given=given)
        sense = sense_of[mention] = senses[signature]
        sense.mentions.append(mention)
        sense.marked |= mention.index is not None
        sense.nouns |= noun or (frozenset(DIVISIONS) if mention in holders else frozenset())
    return sense_of


def _is_wider(gazetteer: Gazetteer, qualifier: str, earlier: str) -> bool:
    """Whether ``qualifier`` only says again where a place is: "Mexico, Missouri, is in the United States"."""
    inner, outer = gazetteer.namesakes(earlier), gazetteer.namesakes(qualifier)
    return any(lies_in(gazetteer, a.entry, b.entry) for a in inner.likely[:2] for b in outer.likely[:2])


def _noun_beside(text: str, span: Span) -> frozenset[Kind]:
    noun = _NOUN_AFTER.match(text, span.end)
    if not noun and " of " in text[max(0, span.start - 5) : span.start].lower():
        noun = _NOUN_BEFORE.search(text, max(0, span.start - 20), span.start)
    return NOUNS.get(noun[1].lower(), frozenset()) if noun else frozenset()


def _read_cues(sense: Sense, document: Document, span: Span) -> None:
    text = document.text
    if not sense.definition and (definition := _DEFINITION.match(text, span.end)):
        sense.definition, sense.small = NOUNS[definition[1]], definition[1] in _CUES["small"]
    sense.definite |= _ARTICLE_BEFORE.search(text, max(0, span.start - 5), span.start) is not None
    if span.start < 1000:
        zones = (zone for zone in document.zones if zone.kind is ZoneKind.DATELINE)
        shouted = span.text.isupper() and len(span.text) > 3 and _DASH_AFTER.match(text, span.end)
        sense.dateline |= bool(shouted) or any(zone.start <= span.start < zone.end for zone in zones)


def _unmarked(gazetteer: Gazetteer, text: str, marked: list[Toponym]) -> Iterator[Toponym]:
    """Capitalised names outside the marked spans that are probably places, or name things after places."""
    ends = [0]
    for mention in marked:
        ends.append(max(ends[-1], mention.span.end))
    starts = [mention.span.start for mention in marked]
    last_end = -9
    for run in _RUN.finditer(text):
        start, end = run.span()
        first, _, rest = run[0].partition(" ")
        if first.lower() in _OPENERS:
            start += len(first) + 1
        if end - start < 2 or ends[bisect_right(starts, end - 1)] > start:
            last_end = end if end - start > 1 else last_end
            continue
        span: Span | None = Span.of(text, start, end)
        follows_a_place = start - last_end == 2 and text[last_end] == ","
        if span and not (gazetteer.has_name(span.text) and _is_place(gazetteer, text, span, follows_a_place)):
            span = _unlisted_part(gazetteer, span) if rest and _has_generic_word(span.text) else None
        if span:
            last_end = end
            yield Toponym(span)


def _is_place(gazetteer: Gazetteer, text: str, span: Span, follows_a_place: bool) -> bool:
    if is_generic_name(span.text):
        return False
    before = _WORD_BEFORE.search(text, max(0, span.start - 20), span.start)
    cued = follows_a_place or (before and before[1].lower() in _PREPOSITIONS)
    if cued or _has_generic_word(span.text) or _noun_beside(text, span):
        return bool(gazetteer.lookup(span.text))
    famous = (best for best in gazetteer.lookup(span.text)[:1] if best.prominence >= FAMOUS)
    return any(best.kind in (NameKind.PRIMARY, NameKind.DEMONYM) for best in famous)


def _has_generic_word(name: str) -> bool:
    words = name.lower().split()
    return len(words) > 1 and any(word in _LOCAL or word in HEADS or word in _PARTS for word in words)


def _unlisted_part(gazetteer: Gazetteer, span: Span) -> Span | None:
    """The longest known name in a name of several words: at its start, or after "of" or a word of place."""
    words = [] if span.text.isalpha() else list(_WORD.finditer(span.text))
    if not 1 < len(words) < 10 or gazetteer.lookup(span.text):
        return None
    plain = [word[0].lower() for word in words]
    starts = [
        0,
        *(at + 1 for at, word in enumerate(plain[:-1]) if word in _PARTS or word in ("of", "the", "at")),
    ]
    for size in range(len(words) - 1, 0, -1):
        for first in (at for at in starts if at + size <= len(words)):
            start, end = words[first].start(), words[first + size - 1].end()
            name = span.text[start:end]
            matches = gazetteer.lookup(name) if not is_generic_name(name) and gazetteer.has_name(name) else ()
            if matches and matches[0].prominence > HAMLET:
                return Span(span.start + start, span.start + end, name)
    return None
