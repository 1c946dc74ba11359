"""Nouns that carry their name: "the city of Kisumu", "the Lazio region", "the river Thames"."""

from collections.abc import Iterator

from spatialkg.extract.annotation import LinkType
from spatialkg.extract.links.atlas import TOWN, Atlas
from spatialkg.extract.links.lexicon import WORDS
from spatialkg.extract.links.phrases import TERRITORIAL, Phrase, Phrases, Sort
from spatialkg.extract.links.relation import Relation

__all__ = ["could_name", "find_names"]

_CONFIDENCE = 0.96


def find_names(phrases: Phrases, atlas: Atlas) -> Iterator[Relation]:
    """An EQ for each such noun. Sets its ``stands_for`` or, if that is doubtful, its ``examples``."""
    for noun in phrases:
        if noun.named:
            continue
        before, after = _names_before(phrases, atlas, noun), _names_after_of(phrases, atlas, noun)
        # In "the Pilsen ward of Chicago" and "the Chicago ward of Pilsen" alike, the lesser is the name.
        if before and after and _is_lesser(atlas, after[0], before[0]):
            before = []
        noun.stands_for = before or after or _names_after(phrases, atlas, noun)
        modifier = _name(phrases.at(noun.start - 1))
        if noun.stands_for and not noun.plural:
            yield Relation(noun, noun.stands_for[0], LinkType.EQ, _CONFIDENCE)
        elif modifier and atlas.best(modifier) is None and phrases.determiners(noun) == {"the"}:
            noun.examples = [modifier]


def could_name(atlas: Atlas, name: Phrase, noun: Phrase) -> bool:
    """Whether ``name`` could be that of the sort of place that ``noun`` says."""
    lists = {Sort.SETTLEMENT: "townlike", Sort.DIVISION: "divisionlike", Sort.COUNTRY: "countrylike"}
    sorts = {noun.sort, *(sort for sort, nouns in lists.items() if noun.head.lemma in WORDS[nouns])}
    return any(atlas.could_be(name, sort) for sort in sorts)


def _name(phrase: Phrase | None) -> Phrase | None:
    return phrase if phrase and phrase.named and not phrase.adjectival else None


def _is_lesser(atlas: Atlas, one: Phrase, other: Phrase) -> bool:
    inside, outside = atlas.fit(one, other, any_bearer=True), atlas.fit(other, one, any_bearer=True)
    return (inside, atlas.prominence(other)) > (outside, atlas.prominence(one))


def _is_part_of_town(atlas: Atlas, noun: Phrase, name: Phrase) -> bool:
    return noun.head.lemma in WORDS["town_parts"] and atlas.is_well_known(name) and atlas.level(name) == TOWN


def _names_before(phrases: Phrases, atlas: Atlas, noun: Phrase) -> list[Phrase]:
    name, lemma, determiners = _name(phrases.at(noun.start - 1)), noun.head.lemma, phrases.determiners(noun)
    nameable = noun.sort in (Sort.SETTLEMENT, Sort.DIVISION) or lemma in WORDS["named_by_compound"]
    if not name or not nameable or lemma in WORDS["seats"] or determiners - {"the"}:
        return []
    if name.sort in (noun.sort, Sort.DIVISION) or (determiners and _is_part_of_town(atlas, noun, name)):
        return []
    if noun.plural:
        names = [one for one in phrases if one.modifies is noun.head and _name(one)]
        return names if len(names) > 1 and all(could_name(atlas, one, noun) for one in names) else []
    bare_division = noun.sort is Sort.DIVISION and not determiners and atlas.sort(name) is not Sort.COUNTRY
    return [name] if bare_division or could_name(atlas, name, noun) else []


def _names_after_of(phrases: Phrases, atlas: Atlas, noun: Phrase) -> list[Phrase]:
    sentence, lemma = phrases.sentence, noun.head.lemma
    name = _name(phrases.starting(noun.end + 1)) if phrases.text(noun.end) == "of" else None
    if not name or name.modifies or name.mod or _is_one_of_many(phrases, noun):
        return []
    modifiers = sentence.children(noun.head, "amod", "compound", "nmod:poss")
    owned = any(phrases.at(one.index) or one.deprel == "nmod:poss" for one in modifiers)
    equated = sentence.children(noun.head, "cop") or noun.head.relation == "appos"
    predicate = equated and not noun.preposition
    if lemma in WORDS["seats"] or lemma in WORDS["surroundings"]:
        town = lemma in WORDS["seats"] and atlas.sort(name) is Sort.SETTLEMENT
        return [name] if (owned or town) and not (predicate or noun.plural) else []
    if not (noun.sort in TERRITORIAL or lemma in WORDS["named_by_of"] or (owned and lemma in WORDS["ports"])):
        return []
    territory = atlas.is_territory(name)
    if _is_part_of_town(atlas, noun, name) or (predicate and territory and noun.sort is not Sort.COUNTRY):
        return []
    if noun.plural:
        names = phrases.conjuncts(name)
        return names if len(names) > 1 and all(could_name(atlas, one, noun) for one in names) else []
    plain = lemma in WORDS["always_named_by_of"] or (noun.sort is Sort.DIVISION and not territory)
    return [name] if plain or could_name(atlas, name, noun) else []


def _is_one_of_many(phrases: Phrases, noun: Phrase) -> bool:
    """Whether "of" names the whole, as in "a city of Kenya" and "the largest city of Kenya"."""
    sentence = phrases.sentence
    adjectives = [word for one in sentence.children(noun.head, "amod") for word in sentence.subtree(one)]
    ranked = any(word.xpos in ("JJS", "RBS") or word.lemma in WORDS["ranking"] for word in adjectives)
    return ranked or bool(phrases.determiners(noun) - {"the"})


def _names_after(phrases: Phrases, atlas: Atlas, noun: Phrase) -> list[Phrase]:
    name = _name(phrases.at(noun.end))
    if not name or noun.plural:
        return []
    apposed = name.head.head == noun.head.index and name.head.relation not in ("nmod", "obl")
    joined = apposed or noun.head.head == name.head.index
    return [name] if joined and could_name(atlas, name, noun) else []
