"""The places that a name in a claim could mean."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace

from spatialkg.check.knowledge import Candidate, Knowledge
from spatialkg.extract.annotation import Span
from spatialkg.extract.lang import en
from spatialkg.files.data import read_toml
from spatialkg.gazetteer import Kind, NameKind
from spatialkg.gazetteer.misspellings import suggestions
from spatialkg.gazetteer.namesakes import COMPARABLE, WELL_KNOWN, Descriptor, Namesake, Namesakes
from spatialkg.gazetteer.nesting import nest

__all__ = ["KINDS", "Name", "Names"]

_WORDS = read_toml(__package__, "claim_names.toml")
_GRAMMATICAL, _PRONOUNS, _PARTICLES = (
    set(_WORDS[key].split()) for key in ("grammatical", "pronouns", "particles")
)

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


@dataclass(frozen=True, slots=True)
class Name:
    """A name in a claim, and its candidates, most prominent first."""

    span: Span
    candidates: tuple[Candidate, ...] = ()
    settled: bool = False
    """Whether it is known to mean one of ``candidates``, as a name is that comes with its container."""
    far_fetched: bool = False
    """Whether it is a "town, state" that more likely lists two states: "Delaware, Ohio"."""
    features: tuple[Candidate, ...] = ()
    """Rivers and the like that it would mean only after "the": "Colorado" is the state."""
    kinds: frozenset[Kind] = frozenset()
    """The kinds of place that it is said to be."""
    description: Descriptor | None = None

    @property
    def namesakes(self) -> Namesakes:
        """The gazetteer's places among its candidates."""
        ranked = (Namesake(e.entry, e.prominence, e.primary) for e in self.candidates if e.entry)
        return Namesakes(
            self.span.text, tuple(ranked), self.kinds, self.settled, description=self.description
        )

    @property
    def likely(self) -> tuple[Candidate, ...]:
        """The candidates that the name alone could mean."""
        if not self.candidates:
            return ()
        first = self.candidates[0]
        near = [each for each in self.candidates if each.prominence > first.prominence - COMPARABLE]
        listed = {each.entry for each in self.namesakes.likely} if any(each.entry for each in near) else ()
        return tuple(each for each in self.candidates if each in near or each.entry in listed)

    @property
    def is_own(self) -> bool:
        """Whether it most likely means a place of the store that the gazetteer lacks."""
        return bool(self.candidates) and self.candidates[0].entry is None

    @property
    def plain(self) -> bool:
        """Whether a namesake that the gazetteer lacks can be ruled out as the place meant."""
        return self.is_own or self.namesakes.plain

    def described_as(self, noun: str) -> "Name":
        """The name, said to be that of a ``noun`` of ``KINDS``. If no candidate is one, all are kept."""
        fitting = self.of_kind(KINDS[noun])
        description = Descriptor(KINDS[noun], small=noun in en.table("cues")["small"])
        return replace(fitting if fitting.candidates else self, description=description)

    def as_feature(self) -> "Name":
        """The name of something that crosses places: of a river or the like, if any bears it."""
        rivers = tuple(each for each in self.candidates if each.is_a(Kind.RIVER))
        territory = bool(self.candidates) and self.candidates[0].is_division
        return replace(self, candidates=self.features or (rivers if territory else ()) or self.candidates)

    def of_kind(self, kinds: Collection[Kind]) -> "Name":
        """The name, said to be that of a city, a river or some other kind of place."""
        kept = [each for each in (*self.candidates, *self.features) if each.is_a(*kinds)]
        # A store does not know what kind its own places are, and takes the claim's word for it.
        kept += (each for each in self.candidates if each.entry is None)
        return replace(self, candidates=_ranked(kept), kinds=frozenset(kinds))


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
        found = tuple(Candidate.of(match.entry) for match in matches if match.kind is NameKind.DEMONYM)
        return Name(phrase, found, settled=True) if found else None

    def suggestions(self, name: Name) -> tuple[str, ...]:
        """The well-known names for which ``name`` may be a slip, unless it plainly means some place."""
        return () if name.plain else suggestions(self._knowledge.gazetteer, name.span.text)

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
        namesakes = self._namesakes(text, bare)
        entries = list(map(_candidate, namesakes.ranked))
        # "the netherlands" is a name, and "the village" is not.
        if bare.islower() and (cased or bare != text):
            entries = [each for each in entries if each.prominence >= WELL_KNOWN and not own]
        if not (own or entries):
            return None
        # What users name in their own tables is as prominent to them as anything.
        top = max((each.prominence for each in entries), default=0)
        own = [replace(e, prominence=max(e.prominence, top)) if e.document is None else e for e in own]
        features = tuple(map(_candidate, namesakes.features))
        return Name(phrase, _ranked([*own, *entries]), features=features, kinds=namesakes.kinds)

    def _namesakes(self, text: str, bare: str) -> Namesakes:
        """The gazetteer's places of a name, with those first that the store knows by it."""
        gazetteer, records = self._knowledge.gazetteer, self._knowledge.records
        namesakes = Namesakes(text) if gazetteer.is_demonym(text) else gazetteer.namesakes(text)
        nodes = [node for label in {text, bare} for node in records.places_named(label)] if records else []
        stored = (self._knowledge.candidate(node).entry for node in sorted(nodes, key=lambda node: node.iri))
        return namesakes.familiar_as(filter(None, stored))

    def _qualified(self, phrase: Span, text: str, cased: bool) -> Name | None:
        match = next(filter(None, (pattern.fullmatch(text) for pattern in _QUALIFIED)), None)
        if not match or "," in match["name"] or " in " in match["name"]:
            return None
        name = self._known(phrase, match["name"], cased)
        outer = match["container"]
        container = name and (self._known(phrase, outer, cased) or self.demonym(replace(phrase, text=outer)))
        if not (name and container):
            return None
        nesting = nest(self._knowledge.gazetteer, name.namesakes, container.namesakes)
        listed = {part for part, _ in nesting.pairs} if nesting.inside else ()
        stored = container.likely if self._knowledge.records else ()
        inside = tuple(
            place
            for place in name.candidates
            if place.entry in listed
            or any(place != each and self._knowledge.lies_in(place, each) for each in stored)
        )
        if not inside:
            return None
        first = name.candidates[0]
        return Name(phrase, inside, settled=True, far_fetched=first.is_division and first not in inside)


def _candidate(namesake: Namesake) -> Candidate:
    entry = namesake.entry
    return Candidate(entry.iri, entry.name, namesake.prominence, entry, primary=namesake.called)


def _ranked(candidates: Iterable[Candidate]) -> tuple[Candidate, ...]:
    return tuple(sorted(dict.fromkeys(candidates), key=lambda each: -each.prominence))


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
