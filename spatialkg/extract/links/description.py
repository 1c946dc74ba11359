"""Nouns that a copula or an apposition sets beside a name: "Kisumu is a city", "Kisumu, a port"."""

from collections.abc import Iterator

from spatialkg.extract.annotation import LinkType
from spatialkg.extract.links.assertion import is_asserted, is_unreal
from spatialkg.extract.links.atlas import Atlas
from spatialkg.extract.links.lexicon import WORDS
from spatialkg.extract.links.naming import could_name
from spatialkg.extract.links.phrases import TERRITORIAL, Phrase, Phrases, Sort
from spatialkg.extract.links.relation import Relation
from spatialkg.extract.syntax import Word

__all__ = ["find_descriptions"]

_CONFIDENCE = 0.93


def find_descriptions(phrases: Phrases, atlas: Atlas) -> Iterator[Relation]:
    """An EQ for each such noun. Sets its ``stands_for`` or, if that is doubtful, its ``examples``."""
    sentence = phrases.sentence
    for noun in phrases:
        if noun.proper or noun.modifies or noun.stands_for or is_unreal(sentence, noun.head):
            continue
        parent = sentence.parent(noun.head)
        among = parent and (parent.lemma == "one" or parent.xpos in ("JJS", "JJR"))
        word = parent if parent and among and noun.plural else noun.head
        equated = [_member(atlas, name, noun) for name in _equated(phrases, word) if name is not noun]
        names = [name for name in equated if _describes(atlas, noun, name)]
        noun.examples += [name for name in equated if name not in names and not name.adjectival]
        if noun.plural:
            noun.stands_for = names
            noun.examples += _examples(phrases, noun)
        elif len(names) == 1:
            noun.stands_for = names
            yield Relation(noun, names[0], LinkType.EQ, _CONFIDENCE)


def _equated(phrases: Phrases, word: Word) -> list[Phrase]:
    """The phrases that a copula or an apposition sets equal to ``word``."""
    sentence, parent = phrases.sentence, phrases.sentence.parent(word)
    bare = phrases.sentence.preposition(word) in (None, "among")
    if sentence.children(word, "cop"):
        return _subjects(phrases, word) if bare and is_asserted(sentence, word) else []
    predicative = parent and sentence.children(parent, "cop") and not phrases.sentence.preposition(parent)
    if parent and predicative and bare and word.relation == "conj":
        return _equated(phrases, parent)
    other = phrases.at(word.head)
    if other and other.name.named:
        if word.relation == "appos" and bare:
            return [other]
        if word.relation == "nsubj" and predicative:
            return [other] if is_asserted(sentence, other.head) else []
    names = [name for name in phrases.dependents(word, "appos") if name.named and not name.qualifies]
    return phrases.conjuncts(names[0]) if names else []


def _subjects(phrases: Phrases, predicate: Word) -> list[Phrase]:
    subjects, parent = phrases.dependents(predicate, "nsubj"), phrases.sentence.parent(predicate)
    if parent and predicate.relation == "conj" and not phrases.sentence.children(predicate, "nsubj"):
        subjects = phrases.dependents(parent, "nsubj")
    elif predicate.deprel == "acl:relcl" and not subjects and (host := phrases.at(predicate.head)):
        which = any(one.lemma in WORDS["relatives"] for one in phrases.sentence.children(predicate, "nsubj"))
        return [host] if which else []
    return [member for subject in subjects for member in phrases.conjuncts(subject)]


def _member(atlas: Atlas, phrase: Phrase, noun: Phrase) -> Phrase:
    """The name in a chain that the noun describes: "Bangor, Maine, a city", "Yei, South Sudan, a country"."""
    chain = phrase.name.chain()
    return next((one for one in chain if atlas.sort(one) is noun.sort), chain[0])


def _describes(atlas: Atlas, noun: Phrase, name: Phrase) -> bool:
    """Whether the two are one place, unlike "City Hall, Main Street" and "Kenya is a base for traders"."""
    lemma = noun.head.lemma
    if name.adjectival or noun.sort is Sort.UNKNOWN or lemma == "home":
        return False
    if name.sort in (Sort.COORDINATES, Sort.ROAD, Sort.WATER) or not name.named:
        return name.sort is noun.sort
    follows = name.head.relation == "appos"
    if noun.sort in (Sort.FACILITY, Sort.ROAD) and lemma not in WORDS["townlike"]:
        obscure = not atlas.is_well_known(name) and not follows
        return obscure or atlas.sort(name) in (noun.sort, Sort.UNKNOWN, Sort.LAND)
    stated = noun.sort in TERRITORIAL and noun.head.relation != "appos" and not follows
    return stated or could_name(atlas, name, noun) or (noun.sort is Sort.LAND and lemma != "area")


def _examples(phrases: Phrases, noun: Phrase) -> Iterator[Phrase]:
    """Reads "towns in Kenya, such as Kisumu and Lamu"."""
    hosts = [noun.head, *phrases.sentence.children(noun.head, "nmod")]
    for name in (one for host in hosts for one in phrases.dependents(host, "nmod")):
        if name.preposition in WORDS["exemplifying"]:
            yield from (one.name for one in phrases.conjuncts(name) if one.name.named)
