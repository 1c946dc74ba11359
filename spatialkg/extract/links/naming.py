"""What the structure of noun phrases says: "the city of Kisumu", "Kenya's coast", "Yei, a town"."""

from collections.abc import Iterator

from spatialkg.extract.annotation import LinkType, Signal, Span
from spatialkg.extract.links.assertion import exists, is_asserted, is_past, is_unreal
from spatialkg.extract.links.atlas import Atlas, Fit
from spatialkg.extract.links.phrases import WORDS, Phrase, Phrases, Sort
from spatialkg.extract.links.relation import Offset, Relation
from spatialkg.extract.syntax import Word

__all__ = ["describe_names", "find_owners", "name_nouns"]

_TERRITORIAL = (Sort.SETTLEMENT, Sort.DIVISION, Sort.COUNTRY, Sort.CONTINENT)
_NAMED = 0.96
_DESCRIBED = 0.93
_OWNED = 0.93
_OWNED_FACILITY = 0.85
_EXAMPLE_WORDS = ("such", "like", "include", "including", "as")


def name_nouns(phrases: Phrases, atlas: Atlas) -> Iterator[Relation]:
    """Reads "the city of Kisumu", "the Lazio region" and "the river Thames". Sets ``stands_for``."""
    for noun in phrases:
        if noun.named:
            continue
        before, after = _compound_names(phrases, atlas, noun), _of_names(phrases, atlas, noun)
        if before and after:
            # In "the Pilsen district of Chicago" and "the Chicago district of Pilsen", the lesser is the name.
            one, other = before[0], after[0]
            fits = (atlas.fit(other, one), atlas.prominence(one)), (atlas.fit(one, other), atlas.prominence(other))
            before = [] if fits[0] > fits[1] else before
        noun.stands_for = before or after or _close_names(phrases, atlas, noun)
        if noun.stands_for and not noun.plural:
            yield Relation(noun, noun.stands_for[0], LinkType.EQ, _NAMED)


def describe_names(phrases: Phrases, atlas: Atlas) -> Iterator[Relation]:
    """Reads "Kisumu is a city" and "Kisumu, a port", either way round. Sets ``stands_for`` and ``examples``."""
    sentence = phrases.sentence
    for noun in phrases:
        if noun.named or noun.modifies or noun.stands_for:
            continue
        word, parent = noun.head, sentence.parent(noun.head)
        if noun.plural and parent and parent.lemma == "one":
            word = parent
        names = [_member(atlas, name, noun) for name in _equated(phrases, word)]
        names = [name for name in names if name is not noun and _describes(atlas, noun, name)]
        if noun.plural:
            noun.examples = list(_examples(phrases, noun))
        if names and (noun.plural or len(names) == 1) and not is_unreal(sentence, noun.head):
            noun.stands_for = names
            if not noun.plural:
                yield Relation(noun, names[0], LinkType.EQ, _DESCRIBED)


def find_owners(phrases: Phrases, atlas: Atlas) -> Iterator[Relation]:
    """Reads "Kenya's coast", "a Kenyan town", "a Nairobi hotel" and "the capital of Kenya"."""
    sentence = phrases.sentence
    for owner in phrases:
        word = owner.modifies or (sentence.parent(owner.head) if _follows_of(phrases, owner) else None)
        part = phrases.at(word.index) if word else None
        if part is None or part is owner or owner in part.stands_for or part in owner.stands_for:
            continue
        if owner.head.relation == "conj" or len(phrases.conjuncts(owner)) > 1 or owner.qualifies:
            continue
        if is_unreal(sentence, owner.head) or not exists(sentence, part.head):
            continue
        if part.head.lemma in WORDS["seats"] and is_past(sentence, part.head):
            continue
        if relation := _ownership(phrases, atlas, part, owner):
            yield relation


def _follows_of(phrases: Phrases, phrase: Phrase) -> bool:
    return phrases.text(phrase.first - 1) == "of" and phrase.head.relation == "nmod" and not phrase.modifies


def _determiners(phrases: Phrases, noun: Phrase) -> set[str]:
    return {word.lemma for word in phrases.sentence.children(noun.head, "det")}


def _is_kind_of(atlas: Atlas, name: Phrase, noun: Phrase) -> bool:
    """Whether the name could be that of the sort of place that the noun says."""
    sorts = {noun.sort}
    if noun.head.lemma in ("region", "island", "isle", "peninsula", "archipelago"):
        sorts |= {Sort.DIVISION} if noun.head.lemma == "region" else {Sort.DIVISION, Sort.COUNTRY}
    if noun.head.lemma in WORDS["townlike"] or noun.head.lemma in ("district", "borough", "municipality"):
        sorts.add(Sort.SETTLEMENT)
    return any(atlas.could_be(name, sort) for sort in sorts)


def _compound_names(phrases: Phrases, atlas: Atlas, noun: Phrase) -> list[Phrase]:
    name, lemma = phrases.at(noun.start - 1), noun.head.lemma
    if name is None or not name.named or name.adjectival or lemma in WORDS["seats"]:
        return []
    if _determiners(phrases, noun) - {"the"} or name.sort is noun.sort or name.sort is Sort.DIVISION:
        return []
    if noun.sort not in (Sort.SETTLEMENT, Sort.DIVISION) and lemma not in WORDS["named_by_compound"]:
        return []
    if noun.plural:
        names = [one for one in phrases if one.modifies is noun.head and one.named and not one.adjectival]
        return names if len(names) > 1 and all(_is_kind_of(atlas, one, noun) for one in names) else []
    part_of_town = noun.sort is Sort.SETTLEMENT and lemma not in ("city", "town", "village")
    if (part_of_town or lemma == "district") and atlas.is_well_known(name) and atlas.level(name) == 2:
        return []
    bare_division = noun.sort is Sort.DIVISION and not _determiners(phrases, noun) and atlas.level(name) != 5
    return [name] if bare_division or _is_kind_of(atlas, name, noun) else []


def _of_names(phrases: Phrases, atlas: Atlas, noun: Phrase) -> list[Phrase]:
    lemma = noun.head.lemma
    name = phrases.starting(noun.end + 1) if phrases.text(noun.end) == "of" else None
    if name is None or not name.named or name.adjectival or name.modifies:
        return []
    modifiers = phrases.sentence.children(noun.head, "amod", "compound", "nmod:poss")
    port = lemma in WORDS["townlike"] and any(phrases.at(one.index) for one in modifiers)
    if noun.sort not in _TERRITORIAL and lemma not in WORDS["named_by_of"] and not port:
        return []
    if _determiners(phrases, noun) - {"the"} or any(one.xpos == "JJS" for one in modifiers):
        return []
    if any(grade.lemma in ("most", "least") for one in modifiers for grade in phrases.sentence.children(one)):
        return []
    names = phrases.conjuncts(name) if noun.plural else [name]
    if noun.plural and len(names) < 2:
        return []
    predicate = phrases.sentence.children(noun.head, "cop") or noun.head.relation == "appos"
    if lemma in WORDS["seats"] or lemma == "suburb":
        owned = any(phrases.at(one.index) or one.relation == "nmod" for one in modifiers)
        town = atlas.sort(name) is Sort.SETTLEMENT and lemma != "suburb"
        return names if not predicate and (owned or town) else []
    if name.mod or (predicate and atlas.is_territory(name) and noun.sort is not Sort.COUNTRY):
        return []
    plain = lemma in ("city", "town", "village", "state") and not noun.plural
    return names if plain or all(_is_kind_of(atlas, one, noun) for one in names) else []


def _close_names(phrases: Phrases, atlas: Atlas, noun: Phrase) -> list[Phrase]:
    name = phrases.at(noun.end)
    if name and name.named and not name.adjectival and not noun.plural and _is_kind_of(atlas, name, noun):
        joined = name.head.head == noun.head.index or noun.head.head == name.head.index
        return [name] if joined and name.head.relation not in ("nmod", "obl") else []
    return []


def _equated(phrases: Phrases, word: Word) -> list[Phrase]:
    """The phrases that a copula or an apposition sets equal to ``word``."""
    sentence, parent = phrases.sentence, phrases.sentence.parent(word)
    if sentence.children(word, "cop"):
        if phrases.preposition(word) not in (None, "among") or not is_asserted(sentence, word):
            return []
        subjects = phrases.dependents(word, "nsubj")
        if parent and word.deprel == "acl:relcl" and not subjects:
            subjects = [host] if (host := phrases.at(parent.index)) else []
        return [member for subject in subjects for member in phrases.conjuncts(subject)]
    other = phrases.at(parent.index) if parent else None
    if parent and word.relation == "conj" and sentence.children(parent, "cop") and not phrases.preposition(word):
        return [] if phrases.preposition(parent) else _equated(phrases, parent)
    if parent and other and other.name.named:
        if word.relation == "appos" and not phrases.preposition(word):
            return [other]
        if word.relation == "nsubj" and sentence.children(parent, "cop") and not phrases.preposition(parent):
            return [other] if is_asserted(sentence, parent) else []
    names = [name for name in phrases.dependents(word, "appos") if name.named and not name.qualifies]
    return [member for name in names[:1] for member in phrases.conjuncts(name)]


def _member(atlas: Atlas, phrase: Phrase, noun: Phrase) -> Phrase:
    """The name in a chain that the noun describes: "Bangor, Maine, a city", "Yei, South Sudan, a country"."""
    chain = phrase.name.chain()
    return next((one for one in chain if atlas.sort(one) is noun.sort), chain[0])


def _describes(atlas: Atlas, noun: Phrase, name: Phrase) -> bool:
    if name.adjectival or name.sort is Sort.COORDINATES or noun.head.lemma == "home":
        return False
    stated = noun.sort in _TERRITORIAL and noun.head.relation != "appos" and name.head.relation != "appos"
    return stated or _is_kind_of(atlas, name, noun) or (noun.sort is Sort.LAND and noun.head.lemma != "area")


def _examples(phrases: Phrases, noun: Phrase) -> Iterator[Phrase]:
    """Reads "towns in Kenya, such as Kisumu and Lamu"."""
    hosts = [noun.head, *phrases.sentence.children(noun.head, "nmod")]
    for name in (one for host in hosts for one in phrases.dependents(host, "nmod")):
        if phrases.preposition(name.head) in _EXAMPLE_WORDS:
            yield from (one.name for one in phrases.conjuncts(name) if one.name.named)


def _ownership(phrases: Phrases, atlas: Atlas, part: Phrase, owner: Phrase) -> Relation | None:
    lemma, sort, owner_sort = part.head.lemma, atlas.sort(part), atlas.sort(owner)
    possessive = owner.head.deprel == "nmod:poss"
    if owner_sort in (Sort.WATER, Sort.ROAD, Sort.VEHICLE, Sort.COORDINATES) or part.adjectival:
        return None
    if not owner.named and not possessive and (owner.modifies or owner.sort is Sort.UNKNOWN):
        return None
    if lemma in WORDS["surroundings"] and not part.named and owner_sort is Sort.SETTLEMENT:
        return Relation(part, owner, Offset(near=True), _OWNED_FACILITY)
    continental = sort is Sort.COUNTRY and (owner_sort is Sort.CONTINENT or owner_sort is Sort.LAND)
    if not part.named and lemma in WORDS["outposts"] and not continental:
        return None
    grounded = sort in (Sort.SETTLEMENT, Sort.DIVISION) or lemma in WORDS["sited"] or continental
    nation = owner.adjectival or (owner_sort is Sort.COUNTRY and not possessive and owner.modifies is not None)
    if not grounded and (nation or (sort is Sort.UNKNOWN and not part.named)):
        needs = Fit.CONFIRMED
    else:
        needs = Fit.ELSEWHERE if grounded and not part.named else Fit.UNKNOWN
    marker = None if owner.modifies and not possessive else owner.end if possessive else owner.first - 1
    words = phrases.sentence.words[marker : marker + 1] if marker is not None else ()
    signals = tuple(Signal(Span(word.start, word.end, word.text)) for word in words)
    return Relation(part, owner, LinkType.IN, _OWNED if grounded else _OWNED_FACILITY, needs, signals)
