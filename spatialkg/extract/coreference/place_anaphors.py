"""The place that "there", "here", "home", "it" or "the town" stands for."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress

from spatialkg.extract.annotation import Form, Place, ZoneKind
from spatialkg.extract.coreference import mention_syntax
from spatialkg.extract.coreference.questions import (
    Chooser,
    Option,
    Question,
    RankerChooser,
    WordInText,
    bucket,
)
from spatialkg.extract.coreference.quotations import Quotations
from spatialkg.extract.draft import Draft
from spatialkg.extract.lang import en
from spatialkg.extract.places.attributes import noun_type
from spatialkg.extract.syntax import Sentence, Word, word_at
from spatialkg.values import value

__all__ = ["PlaceAnaphors", "PlaceChain"]

_NAMED_AS = en.word_lists("place_kinds")
_MENTIONS_BACK, _MENTIONS_AHEAD, _NEAREST, _FITTING = 40, 3, 10, 4


@dataclass(eq=False, slots=True)
class PlaceChain:
    """The mentions of one place."""

    starts: list[int] = field(default_factory=list)
    """Their offsets, in order."""
    indexes: list[int] = field(default_factory=list)
    """Their indexes in ``places``, in the same order."""
    name: int | None = None
    """The first that is a name."""
    nouns: set[str] = field(default_factory=set)
    """What it has been called."""

    def before(self, offset: int) -> list[int]:
        """The indexes of its last few mentions before an offset."""
        end = bisect_left(self.starts, offset)
        return self.indexes[max(end - _FITTING, 0) : end]


@value
class _Description:
    """What a mention is like, whichever anaphor asks."""

    role: str
    has_article: bool
    features: list[str]


class PlaceAnaphors:
    """Resolves the words that stand for places, in a parsed document whose places have been found.

    ``choose`` replaces the ranker.
    """

    def __init__(self, draft: Draft, choose: Chooser | None = None) -> None:
        self._draft, self._sentences, self._places = draft, draft.sentences, draft.annotation.places
        self._given_chooser = choose
        self._meant: dict[int, int | None] = {}
        self._described: dict[int, _Description] = {}

    def place_meant(self, sentence: Sentence, word: Word) -> int | None:
        """The index in ``places`` of what a pronoun or an adverb stands for, if that is probable.

        Links and groundings play no part, so the answer is the same before they are found and after.
        """
        if word.start not in self._meant:
            found = word_at(self._sentences, word.start)
            chain = self._ask(WordInText(*found), None) if found else None
            self._meant[word.start] = None if chain is None else self._representative(chain, word.start)
        return self._meant[word.start]

    def antecedents(self) -> Iterator[tuple[int, int]]:
        """In text order, each definite noun that refers back, with a mention of the place that it means."""
        if all(place.form is Form.NAM for place in self._places):
            return
        for index, (number, word) in self._heads.items():
            sentence, place = self._sentences[number], self._places[index]
            if place.form is Form.NAM or not _is_definite(sentence, word) or _name_beside(sentence, word):
                continue
            if chain := self._ask(WordInText(number, word), place):
                yield index, self._representative(chain, word.start)
                self._join(index, chain)

    @cached_property
    def _choose(self) -> Chooser:
        return self._given_chooser or RankerChooser.of(self._draft)

    @cached_property
    def _quotations(self) -> Quotations:
        return Quotations(self._draft.document.text, self._sentences)

    @cached_property
    def _heads(self) -> dict[int, WordInText]:
        """By its index, and in text order, the head of each mention."""
        heads = {}
        for *_, index in sorted((one.span.start, one.span.end, at) for at, one in enumerate(self._places)):
            span = self._places[index].span
            if span.text and (found := word_at(self._sentences, span.end - 1)):
                heads[index] = WordInText(found[0], self._sentences[found[0]].head_of_span(span))
        return heads

    @cached_property
    def _order(self) -> list[int]:
        return list(self._heads)

    @cached_property
    def _starts(self) -> list[int]:
        return [self._places[index].span.start for index in self._order]

    @cached_property
    def _chains(self) -> dict[int, PlaceChain]:
        """By index of mention. Equal names share one, as does a noun with the name that it describes."""
        named: dict[tuple[str, str | None], PlaceChain] = {}
        at: dict[int, PlaceChain] = {}
        for index, (_, word) in self._heads.items():
            if (place := self._places[index]).form is Form.NAM:
                at[word.start] = named.setdefault(
                    (place.span.text.casefold(), place.mod), PlaceChain(name=index)
                )
        chains = {}
        for index, (number, word) in self._heads.items():
            is_noun = self._places[index].form is Form.NOM
            name = _name_beside(self._sentences[number], word) if is_noun else word
            if name is None or name.upos != "PRON":  # In "it is a town" the noun brings in no other place.
                chain = chains[index] = (name and at.get(name.start)) or PlaceChain()
                chain.starts.append(self._places[index].span.start)
                chain.indexes.append(index)
                chain.nouns.update([word.lemma] if is_noun else self._places[index].span.text.lower().split())
        return chains

    @cached_property
    def _prominent(self) -> dict[str, PlaceChain]:
        """The first place named, and that of the dateline."""
        names = [index for index in self._chains if self._places[index].form is Form.NAM]
        found = {"first": self._chains[names[0]]} if names else {}
        for zone in [one for one in self._draft.document.zones if one.kind is ZoneKind.DATELINE][:1]:
            inside = [index for index in names if zone.start <= self._places[index].span.start < zone.end]
            found |= {"dateline": self._chains[inside[0]]} if inside else {}
        return found

    def _join(self, index: int, chain: PlaceChain) -> None:
        start = self._places[index].span.start
        at = bisect_left(chain.starts, start)
        chain.starts.insert(at, start)
        chain.indexes.insert(at, index)
        chain.nouns.add(self._heads[index].word.lemma)
        self._chains[index] = chain

    def _representative(self, chain: PlaceChain, offset: int) -> int:
        """The nearest mention by name, or else the nearest."""
        near = chain.before(offset)[::-1] or chain.indexes[:1]
        names = (index for index in near if self._places[index].form is Form.NAM)
        return next(names, near[0] if chain.name is None else chain.name)

    def _ask(self, anaphor: WordInText, noun: Place | None) -> PlaceChain | None:
        number, word = anaphor
        at = bisect_left(self._starts, word.start)
        earlier = self._order[max(at - _MENTIONS_BACK, 0) : at][::-1]
        ahead = [one for one in self._order[at : at + _MENTIONS_AHEAD] if self._heads[one].number == number]
        nearest: dict[PlaceChain, int] = {}
        chains, heads = self._chains, self._heads
        for index in (*earlier, *ahead):
            if (chain := chains.get(index)) and chain not in nearest and heads[index].word is not word:
                nearest[chain] = index
        for chain in self._prominent.values():
            if before := chain.before(word.start):
                nearest.setdefault(chain, before[-1])
        options, fitting, own = [], 0, self._last_place_of_subject(anaphor, earlier)
        for rank, (chain, index) in enumerate(nearest.items()):
            fits = noun is not None and self._fits(chain, word)
            is_kept = rank < _NEAREST or index in ahead or chain in self._prominent.values()
            is_own = own is not None and self._chains[own] is chain
            if is_kept or is_own or (fits and fitting < _FITTING):
                features = [f"place.rank={bucket(rank)}", *self._features(anaphor, chain, index)]
                features += [] if own is None else [f"place.own={is_own}"]
                if noun:
                    features += self._likeness(anaphor, chain, index)
                    features += [f"place.fitting={min(fitting, 2)}"] if fits else []
                anchor = self._heads[chain.indexes[0] if chain.name is None else chain.name]
                options.append(Option(chain, features, self._heads[index], anchor))
                fitting += fits
        shared = [*self._anaphor(anaphor, noun), f"is.fitted={min(fitting, 3)}"]
        return self._choose(Question(anaphor, shared, options)) if options else None

    def _last_place_of_subject(self, anaphor: WordInText, earlier: Sequence[int]) -> int | None:
        """The last of the mentions in an earlier sentence whose clause has the same name for its subject."""
        subject = mention_syntax.clause_subject(self._sentences[anaphor.number], anaphor.word)
        if subject is None or subject.upos != "PROPN":
            return None
        for index in earlier:
            number, head = self._heads[index]
            if number < anaphor.number and index in self._chains and head.relation in ("obl", "obj", "root"):
                other = mention_syntax.clause_subject(self._sentences[number], head)
                if other and other.text == subject.text:
                    return index
        return None

    def _fits(self, chain: PlaceChain, noun: Word) -> bool:
        """Whether the place has been called by the noun, or is of a type that the noun names."""
        if noun.lemma in chain.nouns or chain.name is None:
            return noun.lemma in chain.nouns
        return noun.lemma in _NAMED_AS.get(self._places[chain.name].type or "", ())

    def _anaphor(self, anaphor: WordInText, noun: Place | None) -> Iterator[str]:
        sentence, word = self._sentences[anaphor.number], anaphor.word
        yield from ("is.place", f"is.place={'noun' if noun else word.text.lower().removesuffix('s')}")
        yield from (f"is.role={mention_syntax.role(sentence, word)}", f"is.case={sentence.preposition(word)}")
        yield from (
            f"is.sentence={bucket(anaphor.number)}",
            f"is.governor={mention_syntax.governor(sentence, word)}",
        )
        if self._quotations.around(word):
            yield "is.quoted"
        if noun:
            yield from (f"is.noun={word.lemma}", f"is.type={noun_type(word.lemma)}", f"is.xpos={word.xpos}")
            yield from (f"is.det={child.lemma}" for child in sentence.children(word, "det"))
            yield f"is.determiner={mention_syntax.determiner(sentence, word)}"
            children = sentence.children(word, "nmod", "acl", "amod", "compound")
            yield from sorted({f"is.with={child.relation}" for child in children})
            yield from (f"is.modifier={child.lemma}" for child in children if child.upos == "ADJ")

    def _features(self, anaphor: WordInText, chain: PlaceChain, index: int) -> list[str]:
        (number, head), word = self._heads[index], anaphor.word
        sentence, back = self._sentences[number], anaphor.number - number
        features = [
            f"place.back={bucket(back)}",
            f"place.mentions={bucket(bisect_left(chain.starts, word.start))}",
            f"place.named={chain.name is not None}",
            *self._description(index).features,
        ]
        for name, one in self._prominent.items():
            if one is chain:
                features.append(f"place.{name}")
        for earlier in chain.before(word.start):
            if (role := f"place.was={self._description(earlier).role}") not in features:
                features.append(role)
        if chain.name is None and self._description(chain.indexes[0]).has_article:
            features.append("place.presupposed")
        if head.start > word.start:
            features.append("place.ahead")
        if back == 0:
            features.append(f"place.words={bucket(abs(word.index - head.index))}")
            is_above = sentence.dominates(head, word)
            if head.head == word.head or is_above or sentence.dominates(word, head):
                features.append(f"place.tied={head.head == word.head},{is_above}")
        return features

    def _description(self, index: int) -> _Description:
        if index not in self._described:
            (number, head), place = self._heads[index], self._places[index]
            sentence = self._sentences[number]
            before, after = self._neighbour(index, -1), self._neighbour(index, 1)
            flags = {
                "place.adjectival": place.adjectival,
                "place.listed": mention_syntax.is_listed(sentence, head),
                "place.inner": after and sentence.dominates(head, after),
                "place.outer": before and sentence.dominates(before, head),
                "place.opens": before is None,
                "place.closes": after is None,
            }
            role = mention_syntax.role(sentence, head)
            features = [
                *(
                    f"place.form={place.form}",
                    f"place.role={role}",
                    f"place.case={sentence.preposition(head)}",
                ),
                f"governor={mention_syntax.governor(sentence, head)}",
                *compress(flags, flags.values()),
            ]
            has_article = place.form is Form.NOM and mention_syntax.determiner(sentence, head) == "definite"
            self._described[index] = _Description(role, has_article, features)
        return self._described[index]

    def _likeness(self, anaphor: WordInText, chain: PlaceChain, index: int) -> list[str]:
        """How well a noun describes a place."""
        word, (number, head) = anaphor.word, self._heads[index]
        named = self._places[index if chain.name is None else chain.name]
        kind = "COUNTY" if named.type == "CIVIL" and named.county else named.type
        features = [f"place.type={kind}", f"place.types={noun_type(word.lemma)},{kind}"]
        features += [f"place.noun={word.lemma},{kind}", f"place.called={word.lemma in chain.nouns}"]
        if head.lemma == word.lemma:
            own = mention_syntax.modifiers(self._sentences[anaphor.number], word)
            its = mention_syntax.modifiers(self._sentences[number], head)
            features += [f"same.number={head.xpos.endswith('S') == word.xpos.endswith('S')}"]
            features += [f"modifiers={own <= its},{bool(its)}"]
        return features

    def _neighbour(self, index: int, step: int) -> Word | None:
        """The head of the mention before or after, if it is in the same sentence."""
        at = bisect_left(self._starts, self._places[index].span.start) + step
        other = self._heads[self._order[at]] if 0 <= at < len(self._order) else None
        return other.word if other and other.number == self._heads[index].number else None


def _is_definite(sentence: Sentence, noun: Word) -> bool:
    return mention_syntax.determiner(sentence, noun) in ("definite", "possessed")


def _name_beside(sentence: Sentence, noun: Word) -> Word | None:
    """What a noun describes in "the town of Voi", "Voi, a town" or "it is a town"."""
    for child in sentence.children(noun, "nmod") if noun.lemma in _NAMED_AS["of"] else ():
        if child.upos == "PROPN" and sentence.preposition(child) == "of":
            return child
    return mention_syntax.described(sentence, noun)
