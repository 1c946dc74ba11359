"""The places that a name in a claim could mean."""

import math
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace

from spatialkg.check.knowledge import Bearer, Knowledge
from spatialkg.extract.annotation import Span
from spatialkg.files.data import read_toml
from spatialkg.gazetteer import Kind, NameKind
from spatialkg.gazetteer.names import fold

__all__ = ["KINDS", "Name", "Names"]

_WORDS = read_toml(__package__, "names.toml")
_GRAMMATICAL, _PRONOUNS, _PARTICLES = (
    set(_WORDS[key].split()) for key in ("grammatical", "pronouns", "particles")
)
_OTHER_SENSES = _WORDS["other_senses"]

KINDS = {
    noun.replace("_", " "): frozenset(Kind[kind.upper()] for kind in kinds.split())
    for kinds, nouns in _WORDS["kinds"].items()
    for noun in nouns.split()
}
"""The kinds of place that a common noun can mean."""

_NOUN = "|".join(map(re.escape, KINDS))
_WITH_NOUN = [
    re.compile(rf"(?:the )?(?P<noun>{_NOUN}) (?:of )?(?P<name>.+)", re.IGNORECASE),
    re.compile(rf"(?P<name>.+) (?P<noun>{_NOUN})", re.IGNORECASE),
]
_QUALIFIED = [
    re.compile(r"(?P<name>.+?)(?: ?, ?| in | \((?=[^()]+\)$))(?P<container>[^()]+)\)?"),
    re.compile(rf"the (?P<container>.+?) (?P<name>(?:{_NOUN}) of .+)", re.IGNORECASE),
    re.compile(r"(?P<container>.+?)['’]s (?P<name>.+)"),
]

# Prominence is about the logarithm of a population, so a gap of 1 is a factor of ten.
_COMPARABLE = 1.2
_FAMOUS = 5.3
_WELL_KNOWN = 4.2
_LISTED = (Kind.CONTINENT, Kind.COUNTRY, Kind.STATE)


@dataclass(frozen=True, slots=True)
class Name:
    """A name in a claim, and its bearers, most prominent first."""

    span: Span
    candidates: tuple[Bearer, ...] = ()
    settled: bool = False
    """Whether a namesake that is missing from the gazetteer can be ruled out as the place meant."""
    far_fetched: bool = False
    """Whether it is a "town, state" that more likely lists two states: "Delaware, Ohio"."""
    features: tuple[Bearer, ...] = ()
    """Rivers and the like that it would mean only after "the": "Colorado" is the state."""

    @property
    def likely(self) -> tuple[Bearer, ...]:
        """The bearers about as prominent as the first, and famous wide ones: Georgia the state, all Korea."""
        return tuple(
            each
            for each in self.candidates
            if each.prominence >= self.candidates[0].prominence - _COMPARABLE
            or (each.primary and each.prominence >= _FAMOUS and each.is_a(*_LISTED, Kind.REGION, Kind.ISLAND))
        )

    @property
    def famous(self) -> bool:
        """Whether its first bearer is known far and wide."""
        return self.candidates[0].prominence >= _FAMOUS

    def of_kind(self, kinds: Collection[Kind]) -> "Name":
        """The name, said to be that of a city, a river or some other kind of place."""
        kept = [each for each in (*self.candidates, *self.features) if each.is_a(*kinds)]
        # A store does not know what kind its own places are, and takes the claim's word for it.
        kept += (each for each in self.candidates if each.entry is None)
        found = _ranked(kept)
        settled = bool(found) and (_stands_out(found) or (self.settled and found[0] in self.likely))
        return replace(self, candidates=found, settled=settled)


class Names:
    """Looks names up in the gazetteer and the store."""

    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge = knowledge

    def read(self, phrase: Span, *, cased: bool = True) -> Name | None:
        """``phrase`` as a name: without candidates if it only looks like one, and None if it does not.

        It may say the kind of place ("the state of Georgia") and where it is ("Paris, Texas"). ``cased``
        tells that the writer uses capitals, so that "the village" is not The Village.
        """
        text = " ".join(phrase.text.split())
        if not (text[:1].isalnum() and (text[-1].isalnum() or text[-1] in ".)’")):
            return None
        return self._known(phrase, text, cased) or (Name(phrase) if _looks_like_name(text, cased) else None)

    def demonym(self, phrase: Span) -> Name | None:
        """The places whose adjective is ``phrase``, if there are any."""
        matches = self._knowledge.gazetteer.lookup(phrase.text) if phrase.text[-1].isalpha() else ()
        found = tuple(Bearer.of(match.entry) for match in matches if match.kind is NameKind.DEMONYM)
        return Name(phrase, found, settled=True) if found else None

    def _known(self, phrase: Span, text: str, cased: bool) -> Name | None:
        if name := self._plain(phrase, text, cased):
            return name
        for pattern in _WITH_NOUN:
            if (match := pattern.fullmatch(text)) and (name := self._plain(phrase, match["name"], cased)):
                name = name.of_kind(KINDS[match["noun"].lower()])
                if name.candidates:
                    return name
        return self._qualified(phrase, text, cased)

    def _plain(self, phrase: Span, text: str, cased: bool) -> Name | None:
        bare = re.sub(r"^the ", "", text, flags=re.IGNORECASE)
        own = self._knowledge.own_places(text) or self._knowledge.own_places(bare)
        if bare.lower().rstrip(".") in _PRONOUNS:  # A table's region may be called "A".
            return Name(phrase, tuple(own), settled=True) if own and bare.isupper() else None
        if not text.rstrip(".)’")[-1:].isalnum():
            return None
        entries = self._entries(text)
        if bare.islower() and (
            cased or bare != text
        ):  # "the netherlands" is a name, and "the village" is not.
            entries = [each for each in entries if each.prominence >= _FAMOUS and not own]
        if not (own or entries):
            return None
        top = max((each.prominence for each in entries), default=0)
        features = [each for each in entries if each.sprawls]
        others = [each for each in entries if not each.sprawls]
        unmeant = features if bare == text and others and others[0].prominence > top - _COMPARABLE else []
        meant = [each for each in entries if each not in unmeant]
        if bare != text and features and features[0].primary:
            meant.insert(0, replace(features[0], prominence=max(features[0].prominence, top - _COMPARABLE)))
        # What users name in their own tables is as prominent to them as anything.
        own = [replace(e, prominence=max(e.prominence, top)) if e.document is None else e for e in own]
        found = _ranked([*own, *meant])
        settled = _stands_out(found) or self._knowledge.gazetteer.dominant(text) is not None
        return Name(phrase, found, settled, features=tuple(unmeant))

    def _entries(self, text: str) -> list[Bearer]:
        lookup = self._knowledge.gazetteer.lookup
        matches = [match for match in lookup(text) if match.kind is not NameKind.DEMONYM]
        main = max((m.prominence for m in matches if m.kind is NameKind.PRIMARY), default=0)
        # An alias yields to a famous main name (Gold Coast was Ghana), or to one in full ("Nevada County").
        full = main > 0 and _WITH_NOUN[1].fullmatch(text)
        ceiling = main - _COMPARABLE - 0.1 if main >= _FAMOUS or full else math.inf
        senses = (match.entry for other in _OTHER_SENSES.get(text.lower(), ()) for match in lookup(other)[:1])
        bearers = [Bearer(entry.iri, entry.name, main - _COMPARABLE / 2, entry) for entry in senses]
        for match in matches:
            entry, alias = match.entry, match.kind is NameKind.ALTERNATE
            called = entry.prominence >= _FAMOUS or fold(text) in fold(entry.name)
            prominence = min(match.prominence, ceiling) if alias else match.prominence
            primary = match.kind is NameKind.PRIMARY and called
            if match.kind in (NameKind.CODE, NameKind.ABBREVIATION) and entry.kind in _LISTED:
                prominence, primary = entry.prominence, True  # "WA" means two states equally well.
            bearers.append(Bearer(entry.iri, entry.name, prominence, entry, primary=primary))
        return list(_ranked(bearers))

    def _qualified(self, phrase: Span, text: str, cased: bool) -> Name | None:
        match = next(filter(None, (pattern.fullmatch(text) for pattern in _QUALIFIED)), None)
        if not match or "," in match["name"] or " in " in match["name"]:
            return None
        name = self._known(phrase, match["name"], cased)
        outer = match["container"]
        container = name and (self._known(phrase, outer, cased) or self.demonym(replace(phrase, text=outer)))
        if not (name and container):
            return None
        inside = tuple(
            place
            for place in name.candidates
            if any(place != each and self._knowledge.lies_in(place, each) for each in container.likely)
        )
        if not inside:
            return None
        first = name.candidates[0]
        return Name(phrase, inside, settled=True, far_fetched=first.is_division and first not in inside)


def _ranked(bearers: Iterable[Bearer]) -> tuple[Bearer, ...]:
    return tuple(sorted(dict.fromkeys(bearers), key=lambda bearer: -bearer.prominence))


def _stands_out(ranked: tuple[Bearer, ...]) -> bool:
    """Lists of countries and states are complete, and the towns that the gazetteer lacks are tiny."""
    first, *others = ranked
    if first.entry is None or first.is_a(*_LISTED) or first.sprawls:
        return True
    if others and others[0].entry and first.entry.number in others[0].entry.setting.lineage:
        first = others.pop(0)  # The town for which the municipality is named.
    rivals = (each for each in others if each.prominence >= first.prominence - _COMPARABLE)
    return first.prominence >= _WELL_KNOWN and all(each.is_division or not each.primary for each in rivals)


def _looks_like_name(text: str, cased: bool) -> bool:
    """Whether it is a few capitalised words, or "the" and a few common ones."""
    words = re.findall(r"\w[\w'’.-]*|\S", text)
    if len(words) > 6 or any(word.lower() in _GRAMMATICAL | _PRONOUNS - _PARTICLES for word in words):
        return False
    if words[-1].lower() in _PARTICLES or any(word in ",;()" for word in words):
        return False
    if words[0].lower() in ("the", "my", "our") or not cased:
        return len(words) <= 3 or all(not word.islower() or word in _PARTICLES for word in words)
    return all(not word.islower() or word in _PARTICLES for word in words)
