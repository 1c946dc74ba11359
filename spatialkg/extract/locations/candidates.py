"""The (entity, place, event) triples of a sentence that are worth a label."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from spatialkg.extract.annotation import Place
from spatialkg.extract.places.attributes import noun_type
from spatialkg.extract.syntax import Argument, Predicate, Sentence, Word
from spatialkg.extract.wordlists import word_lists

__all__ = ["Candidate", "noun_phrase", "place_words", "propose", "role_pairs"]

_LISTS = word_lists(__package__, "candidates.toml")
_INSIDE_PHRASE = ("det", "amod", "compound", "nummod", "flat", "fixed", "nmod:poss", "nmod:desc", "goeswith")
_CLAUSES = ("advcl", "xcomp", "conj", "acl")
_NOT_LOCATABLE = ("abstract", "time", "place")
_MOST_PER_SENTENCE = 48


@dataclass(frozen=True, slots=True)
class Candidate:
    """The head words of an entity and a place, and the word that names an event."""

    entity: Word
    place: Word
    event: Word


def role_pairs(sentence: Sentence) -> Iterator[tuple[Predicate, Argument, Predicate, Argument]]:
    """Algorithm 1 of Blanco and Vempala (2015): each numbered argument x with each ARGM-LOC y.

    Yields x's predicate, x, y's predicate and y, where neither argument contains the other.
    """
    arguments = [
        (predicate, argument) for predicate in sentence.predicates for argument in predicate.arguments
    ]
    for y_predicate, y in arguments:
        if y.role != "ARGM-LOC":
            continue
        for x_predicate, x in arguments:
            nested = (x.start <= y.start and y.end <= x.end) or (y.start <= x.start and x.end <= y.end)
            if _is_numbered(x) and not nested:
                yield x_predicate, x, y_predicate, y


def _is_numbered(argument: Argument) -> bool:
    return argument.role[3:].isdigit()


def noun_phrase(sentence: Sentence, head: Word, *, preposition: bool = False) -> tuple[int, int]:
    """The first word and the end of the phrase around ``head``, without what follows as a complement."""
    parts = [head]
    for child in sentence.children(head, *_INSIDE_PHRASE, *(["case"] if preposition else [])):
        if child.index < head.index or child.relation == "flat" or child.index == head.index + 1:
            parts += sentence.subtree(child)
    parts = [part for part in parts if part.upos != "PUNCT" or part is head]
    return min(part.index for part in parts), max(part.index for part in parts) + 1


def place_words(sentence: Sentence, places: Sequence[Place]) -> dict[Word, Place | None]:
    """The head of each phrase at which something could be, with its mention; "there" has none."""
    heads: dict[Word, Place | None] = {}
    for place in places:
        if words := sentence.covering(place.span.start, place.span.end):
            head = sentence.head_of(words[0].index, words[-1].index + 1)
            if not place.adjectival and place.mod not in ("BORDER", "NEAR"):
                heads[head] = place
    for word in sentence.words:
        if word.lemma in _LISTS["adverbs"] and word.upos == "ADV":
            heads[word] = None
    return heads


def propose(sentence: Sentence, places: dict[Word, Place | None]) -> list[Candidate]:
    """Each place, with the events that it is tied to and those who take part in them."""
    found: dict[Candidate, None] = {}
    for place in places:
        for event, holder in _ties(sentence, place, places):
            for entity in _participants(sentence, event, holder):
                mention = places.get(entity)
                mobile = mention and (mention.type == "VEHICLE" or entity.kind == "person")
                if entity not in places or (mobile and entity is not place):
                    found[Candidate(entity, place, event)] = None
    return [candidate for candidate in found if _apart(sentence, candidate)][:_MOST_PER_SENTENCE]


def _apart(sentence: Sentence, candidate: Candidate) -> bool:
    first, end = noun_phrase(sentence, candidate.entity)
    return not first <= candidate.place.index < end and candidate.entity is not candidate.event


def _prepositions(sentence: Sentence, word: Word) -> set[str]:
    return {case.lemma for case in sentence.children(word, "case")}


def _ties(
    sentence: Sentence, word: Word, places: dict[Word, Place | None]
) -> Iterator[tuple[Word, Word | None]]:
    """The events whose place ``word`` gives, each with the noun that the place hangs on, if any."""
    prepositions = _prepositions(sentence, word)
    if not prepositions.isdisjoint(_LISTS["apart"]):
        return
    parent = sentence.parent(word)
    if copulas := sentence.children(word, "cop"):
        if prepositions - {"of"} or word.upos == "ADV":
            yield copulas[0], None
    elif parent is None:
        return
    elif prepositions == {"of"} and (
        parent.lemma in _LISTS["parts"] or ((one := places.get(word)) and one.mod)
    ):
        yield from _ties(sentence, parent, places)
    elif parent.lemma in _LISTS["beside"]:
        return
    elif word.relation in ("obl", "obj", "advmod") or word.deprel == "nsubj:pass":
        yield _event_of(sentence, parent), None
    elif word.relation == "conj" and parent.upos != "VERB":
        yield from _ties(sentence, parent, places)
    elif word.relation == "appos" or (word.relation == "nmod" and parent in places):
        if prepositions <= _LISTS["holding"] and parent in places:
            yield from _ties(sentence, parent, places)
        elif prepositions & _LISTS["moving"]:
            yield from ((event, None) for event, _ in _ties(sentence, parent, places))
    elif word.relation == "nmod" and prepositions & (_LISTS["holding"] | _LISTS["moving"]):
        if "of" in prepositions and parent.kind != "event" and parent.lemma not in _LISTS["dwellers"]:
            return
        yield from _ties_through_noun(sentence, parent, places)
    for predicate in sentence.predicates:
        for argument in predicate.arguments:
            locative = argument.role in ("ARGM-LOC", "ARGM-DIR", "ARGM-GOL", "ARG2", "ARG3", "ARG4")
            inside = locative and argument.start <= word.index < argument.end
            if inside and not copulas and sentence.head_of(argument.start, argument.end) is word:
                yield sentence.words[predicate.word], None


def _ties_through_noun(
    sentence: Sentence, noun: Word, places: dict[Word, Place | None]
) -> Iterator[tuple[Word, Word | None]]:
    """For "her visit to Lima", "protesters in Cairo marched" and "died at a rally in Cairo"."""
    if noun.kind == "event" and any(predicate.word == noun.index for predicate in sentence.predicates):
        yield noun, None
    top = noun
    while top.relation in ("conj", "appos") and (parent := sentence.parent(top)):
        top = parent
    if top.relation in ("nsubj", "obj", "iobj", "obl") and (verb := sentence.parent(top)):
        yield _event_of(sentence, verb), noun
    elif top.relation == "nmod" and noun.kind in ("event", "organization", "object", "place"):
        yield from _ties(sentence, noun, places)


def _event_of(sentence: Sentence, head: Word) -> Word:
    """The word that names the event of a clause: its verb, or its copula."""
    while head.upos == "ADV" and not sentence.children(head, "cop") and (parent := sentence.parent(head)):
        head = parent  # "went back to Lima"
    return next(iter(sentence.children(head, "cop")), head)


def _participants(sentence: Sentence, event: Word, holder: Word | None) -> Iterator[Word]:
    """Those in the event itself, and the people in the clauses next to it."""
    clause = sentence.words[event.head] if event.relation == "cop" else event
    nearby = [child for child in sentence.children(clause, *_CLAUSES) if child.upos == "VERB"]
    if (clause.relation in _CLAUSES or clause.upos == "NOUN") and (parent := sentence.parent(clause)):
        # Who "vanished from a ship cruising in the Aegean" was where the ship was.
        carries = clause.relation == "acl" and noun_type(parent.lemma) == "VEHICLE"
        governor = sentence.parent(parent) if carries else parent
        nearby += [governor] if governor and governor.upos == "VERB" else []
    people = (word for verb in nearby for word in _arguments(sentence, verb) if word.kind == "person")
    for word in (*([holder] if holder else []), *_arguments(sentence, event), *people):
        for member in (word, *sentence.children(word, "conj")):
            if _is_locatable(sentence, member):
                yield member


def _arguments(sentence: Sentence, event: Word) -> Iterator[Word]:
    """The heads of an event's numbered roles, and of its subject and object, which the roles may miss."""
    for predicate in sentence.predicates:
        if predicate.word == event.index:
            for argument in predicate.arguments:
                if _is_numbered(argument) or argument.role == "ARGM-COM":
                    yield sentence.head_of(argument.start, argument.end)
    clause = sentence.words[event.head] if event.relation == "cop" else event
    yield from sentence.children(clause, "nsubj", "obj", "obl:agent", "nmod:poss")


def _is_locatable(sentence: Sentence, word: Word) -> bool:
    if word.upos == "PRON":
        vague = word.lemma in _LISTS["empty"] or word.xpos in ("WP", "WDT", "WP$") or word.relation == "expl"
        return not vague and word.kind not in _NOT_LOCATABLE
    if word.upos == "PROPN":
        return word.kind != "time"
    if word.kind == "abstract" and word.upos == "NOUN" and (verb := sentence.parent(word)):
        return verb.lemma in _LISTS["handling"] and word.deprel in ("obj", "nsubj:pass")
    return (
        word.upos in ("NOUN", "NUM")
        and word.kind not in _NOT_LOCATABLE
        and not sentence.children(word, "cop")
    )
