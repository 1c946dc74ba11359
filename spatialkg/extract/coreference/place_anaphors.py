"""The place that "there", "here", "home", "it" or "the town" stands for."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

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


class PlaceAnaphors:
    """Resolves the words that stand for places, in a parsed document whose places have been found.

    ``choose`` replaces the ranker.
    """

    def __init__(self, draft: Draft, choose: Chooser | None = None) -> None:
        self._draft, self._sentences, self._places = draft, draft.sentences, draft.annotation.places
        self._given_chooser = choose
        self._meant: dict[int, int | None] = {}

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
        for index, (number, word) in self._heads.items():
            sentence, place = self._sentences[number], self._places[index]
            is_definite = mention_syntax.determiner(sentence, word) in ("definite", "possessed")
            if place.form is Form.NAM or not is_definite or _name_beside(sentence, word):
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
        for index, place in sorted(enumerate(self._places), key=lambda item: item[1].span):
            if place.span.text and (found := word_at(self._sentences, place.span.end - 1)):
                sentence = self._sentences[found[0]]
                heads[index] = WordInText(found[0], sentence.head_of_span(place.span))
        return heads

    @cached_property
    def _order(self) -> list[int]:
        return list(self._heads)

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
        at = bisect_left(self._order, word.start, key=lambda index: self._places[index].span.start)
        earlier = self._order[max(at - _MENTIONS_BACK, 0) : at][::-1]
        ahead = [one for one in self._order[at : at + _MENTIONS_AHEAD] if self._heads[one].number == number]
        nearest: dict[PlaceChain, int] = {}
        for index in (*earlier, *ahead):
            if index in self._chains and self._heads[index].word is not word:
                nearest.setdefault(self._chains[index], index)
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

    def _features(self, anaphor: WordInText, chain: PlaceChain, index: int) -> Iterator[str]:
        (number, head), word = self._heads[index], anaphor.word
        sentence, back = self._sentences[number], anaphor.number - number
        yield from (
            f"place.back={bucket(back)}",
            f"place.mentions={bucket(bisect_left(chain.starts, word.start))}",
        )
        yield from (f"place.named={chain.name is not None}", f"place.form={self._places[index].form}")
        yield from (
            f"place.role={mention_syntax.role(sentence, head)}",
            f"place.case={sentence.preposition(head)}",
        )
        yield f"governor={mention_syntax.governor(sentence, head)}"
        yield from (f"place.{name}" for name, one in self._prominent.items() if one is chain)
        earlier = (self._heads[one] for one in chain.before(word.start))
        yield from sorted(
            {f"place.was={mention_syntax.role(self._sentences[at], one)}" for at, one in earlier}
        )
        before, after = (self._neighbour(index, step) for step in (-1, 1))
        first = self._heads[chain.indexes[0]]
        flags = {
            "adjectival": self._places[index].adjectival,
            "listed": head.relation == "conj" or sentence.children(head, "conj"),
            "inner": after and head in sentence.ancestors(after),
            "outer": before and before in sentence.ancestors(head),
            "opens": before is None,
            "closes": after is None,
            "presupposed": chain.name is None
            and mention_syntax.determiner(self._sentences[first.number], first.word) == "definite",
            "ahead": head.start > word.start,
        }
        yield from (f"place.{name}" for name, value in flags.items() if value)
        if back == 0:
            above = list(sentence.ancestors(word))
            yield f"place.words={bucket(abs(word.index - head.index))}"
            if head.head == word.head or head in above or word in sentence.ancestors(head):
                yield f"place.tied={head.head == word.head},{head in above}"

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
        start = self._places[index].span.start
        at = bisect_left(self._order, start, key=lambda one: self._places[one].span.start) + step
        other = self._heads[self._order[at]] if 0 <= at < len(self._order) else None
        return other.word if other and other.number == self._heads[index].number else None


def _name_beside(sentence: Sentence, noun: Word) -> Word | None:
    """What a noun describes in "the town of Voi", "Voi, a town" or "it is a town"."""
    names: Sequence[Word] = [
        child
        for child in sentence.children(noun, "nmod")
        if child.upos == "PROPN" and sentence.preposition(child) == "of" and noun.lemma in _NAMED_AS["of"]
    ]
    return names[0] if names else mention_syntax.described(sentence, noun)
